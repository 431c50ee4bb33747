"""A user's own names for genes, from a list as people type it or a spreadsheet saves it."""

import csv
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

from biodata.document import HUMAN
from biodata.errors import InputError
from biodata.files import StrPath, read_lines
from biodata.kb import KnowledgeBase

MAX_LINES, MAX_LINE = 200_000, 10_000

Row = tuple[int, list[str]]
"""A line's number, and its cells."""

_BULLET = re.compile(r"^\s*(?:[-*•]|\d+[.)]) +")
_COMMENT = re.compile(r"(?:^|\s)(?:#|//).*")
_CELL = re.compile(
    r"""\s*(?:["“](?P<quoted>[^"”]*)["”]|(?P<bare>.*?))\s*(?:[-=]>|[\t,;|=→]|:\s|$)"""
)
_ID = re.compile(r"(?:(?:ncbi|entrez)? ?(?:gene)? ?(?:id)?:? ?)(\d{1,10})(?:\.0+)?", re.I)
_GENE_LAST = re.compile(r"(.+?)\s+\(?([^\s()]+)\)?")
_ID_HEADER = re.compile(r"(?:ncbi|entrez)?(?:gene)?id|(?:ncbi|entrez)(?:gene)?")
_SYMBOL_HEADER = re.compile(r"(?:official|approved|hgnc)?(?:gene)?symbol|gene")
_NAME_HEADER = re.compile(
    r"(?:my|our|lab|own|other|gene)?(?:name|synonym|term|alias)(?P<plural>e?s)?"
)


def read_gene_names(file: StrPath, kb: KnowledgeBase) -> list[tuple[str, int]]:
    """(name, Entrez Gene ID) pairs. The list gives each gene by ID or official human symbol."""
    lines = []
    for number, line in read_lines(file):
        if number > MAX_LINES or len(line) > MAX_LINE:
            cause = f"a list is limited to {MAX_LINES:,} lines of {MAX_LINE:,} characters"
            raise InputError(cause, file, number)
        if "\0" in line:
            raise InputError("this is not UTF-8 text; save it as UTF-8", file)
        if not line.startswith("```"):
            lines.append((number, re.sub(r"[^\S\t]+", " ", line)))
    genes = _Genes(kb, file)
    pairs = []
    table = _table(lines, genes)
    for number, gene, names in _without_header(lines, genes) if table is None else table:
        id = genes.require(gene, number)
        if not names:
            raise InputError(f"{gene} is given no name; write one beside it", file, number)
        for name in names:
            if not re.search("[a-zα-ω]", name.lower()):
                raise InputError(
                    f"{name!r} is not a name: it has no Latin or Greek letter", file, number
                )
            pairs.append((" ".join(name.split()), id))
    if not pairs:
        raise InputError("there is no gene name here; write lines such as `TP53: p53`", file)
    return list(dict.fromkeys(pairs))


class _Genes:
    def __init__(self, kb: KnowledgeBase, file: StrPath) -> None:
        self.kb, self.file = kb, file

    @cached_property
    def _by_symbol(self) -> dict[str, list[int]]:
        genes, ids = self.kb.genes, defaultdict(list)
        for id, taxon, symbol in zip(genes.id.tolist(), genes.taxon, genes.symbol, strict=True):
            if taxon == HUMAN:
                ids[symbol.upper()].append(id)
        return dict(ids)

    def find(self, cell: str) -> list[int]:
        if not self.is_id(cell):
            return self._by_symbol.get(cell.upper(), [])
        gene = self.kb.current_id(int(_ID.sub(r"\1", cell)))
        return [gene] if gene in self.kb else []

    def is_id(self, cell: str) -> bool:
        """Not "ID2", which is a symbol."""
        return bool(_ID.fullmatch(cell)) and cell.upper() not in self._by_symbol

    def require(self, cell: str, line: int) -> int:
        if not cell:
            raise InputError("this line has no gene beside its name", self.file, line)
        ids = self.find(cell)
        if len(ids) > 1:
            cause = f"{cell} is the symbol of genes {ids[0]} and {ids[1]}; give the ID"
            raise InputError(cause, self.file, line)
        if not ids:
            cause = f"{cell!r} is not the ID or official symbol of a gene in the knowledge base"
            raise InputError(cause, self.file, line)
        return ids[0]


Entry = tuple[int, str, list[str]]
"""A line's number, its gene as written, and the names."""


def _table(lines: Sequence[tuple[int, str]], genes: _Genes) -> list[Entry] | None:
    """None, unless a header names a column of genes and one of names. A title may precede it."""
    for index, (_, line) in enumerate(lines[:20]):
        for separator in "\t,;|":
            header = [re.sub("[^a-z]", "", cell.lower()) for cell in line.split(separator)]
            kinds = (_ID_HEADER, _SYMBOL_HEADER)
            ids = [i for kind in kinds for i, cell in enumerate(header) if kind.fullmatch(cell)]
            names = {i: m for i, cell in enumerate(header) if (m := _NAME_HEADER.fullmatch(cell))}
            if ids and names:
                rows = _rows(lines[index + 1 :], separator, len(header), genes.file)
                return [_entry(row, ids, names, genes) for row in rows]
    return None


def _rows(
    lines: Sequence[tuple[int, str]], separator: str, width: int, file: StrPath
) -> Iterator[Row]:
    for number, line in lines:
        (row,) = csv.reader([line], delimiter=separator, skipinitialspace=True)
        cells = [cell.strip() for cell in row]
        if any(cells) and not cells[0].startswith(("#", "//")):
            if any(cells[width:]):
                cause = f"the header has {width} columns; quote a cell that holds {separator!r}"
                raise InputError(cause, file, number)
            yield number, cells + [""] * (width - len(cells))


def _entry(row: Row, ids: Sequence[int], names: dict[int, re.Match[str]], genes: _Genes) -> Entry:
    number, cells = row
    found: list[str] = []
    for column, header in names.items():
        found += re.split(r"[,;|]", cells[column]) if header["plural"] else [cells[column]]
    gene, *others = [cells[column] for column in ids if cells[column]] or [""]
    for other in others:
        if (meant := genes.find(other)) and (wanted := genes.require(gene, number)) not in meant:
            symbol = genes.kb.genes.symbol[genes.kb.genes.id.tolist().index(wanted)]
            if symbol.upper() != other.upper():
                cause = f"{gene} is the gene {symbol}, not {other}; correct or remove one column"
                raise InputError(cause, genes.file, number)
    return number, gene, [name for name in map(str.strip, found) if name not in ("", "-")]


def _without_header(lines: Sequence[tuple[int, str]], genes: _Genes) -> Iterator[Entry]:
    rows = [(number, cells) for number, line in lines if (cells := _cells(line, genes))]
    side = _side_of_symbols([row for row in rows if not any(map(genes.is_id, row[1]))], genes)
    for number, cells in rows:
        gene = next(filter(genes.is_id, cells), cells[side])
        names = list(cells)
        # A symbol by itself asks that it always be taken for its gene.
        if len(cells) > 1 or genes.is_id(gene):
            names.remove(gene)
        yield number, gene, names


def _cells(line: str, genes: _Genes) -> list[str]:
    line = re.sub(r"\s{2,}", "\t", _BULLET.sub("", _COMMENT.sub("", line)))
    cells = [cell for match in _CELL.finditer(line) if (cell := match["quoted"] or match["bare"])]
    if len(cells) == 1 and (spaced := _GENE_LAST.fullmatch(cells[0])):
        is_last = genes.is_id(spaced[2]) and not genes.is_id(cells[0].split()[0])
        is_first = not is_last and genes.find(cells[0].split()[0])
        return cells[0].split(maxsplit=1) if is_first else list(spaced.groups())
    return cells


def _side_of_symbols(rows: Sequence[Row], genes: _Genes) -> int:
    """Whether a list puts its symbols first (0) or last (-1). It must keep to one or the other."""
    pairs = [(number, cells) for number, cells in rows if len(cells) > 1]
    first, last = (sum(bool(genes.find(cells[side])) for _, cells in pairs) for side in (0, -1))
    for number, cells in pairs if first == last == len(pairs) else ():
        if genes.find(cells[0]) != genes.find(cells[-1]):
            cause = f"{cells[0]} and {cells[-1]} are both symbols; give the gene by its ID"
            raise InputError(cause, genes.file, number)
    return 0 if first > last else -1
