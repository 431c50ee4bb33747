"""A source file as rows, with the place of the current row at hand for messages."""

import csv
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from biodata.errors import InputError
from biodata.files import read_lines

# NCBI's older files name their columns in one space-separated comment.
_OLD_HEADER = re.compile(r"#Format: (.*?)(?: \(.*)?$")


class Source:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.line = 0

    def lines(self) -> Iterator[str]:
        for number, line in read_lines(self.path):
            self.line = number
            if line.strip():
                yield line

    def rows(self, width: int, *, commas: bool = False) -> Iterator[list[str]]:
        """Rows of at least `width` cells."""
        lines = self.lines()
        for row in csv.reader(lines) if commas else (line.split("\t") for line in lines):
            if len(row) < width:
                raise self.error(f"expected {width} columns, found {len(row)}")
            yield row

    def columns(self, *names: str) -> Iterator[list[str]]:
        """The named columns of each row, with "" for `-`.

        Case and punctuation of the header do not matter, and `a|b` gives two names for a column.
        """
        lines = self.lines()
        first = next(lines)
        old = _OLD_HEADER.match(first)
        header = [_plain(name) for name in (old[1].split() if old else first.split("\t"))]
        places = [self._place(name, header) for name in names]
        for line in lines:
            row = line.split("\t")
            if len(row) <= max(places):
                raise self.error(f"expected {len(header)} columns with tabs, found {len(row)}")
            yield ["" if (cell := row[place].strip()) == "-" else cell for place in places]

    def number(self, cell: str) -> int:
        if not (cell.isdecimal() and len(cell) <= 10 and int(cell) < 2**31 - 1):
            raise self.error(f"expected a numeric ID, found {cell!r}")
        return int(cell)

    def error(self, cause: str) -> InputError:
        return InputError(cause, self.path, self.line)

    def _place(self, name: str, header: Sequence[str]) -> int:
        for option in map(_plain, name.split("|")):
            if option in header:
                return header.index(option)
        raise self.error(f"the header has no column {name.split('|')[0]!r}")


def pmids_in(cell: str) -> set[int]:
    """Lists have `|` or commas. A longer number is two PMIDs run together, split either way."""
    found = set()
    for digits in re.findall(r"\d+", cell):
        halves = [digits] if len(digits) <= 9 else [digits[:8], digits[8:], digits[:7], digits[7:]]
        found |= {int(half) for half in halves if len(half) <= 9}
    return found


def _plain(name: str) -> str:
    """`NCBI Gene ID(supplied by NCBI)` and `ncbi_gene_id` are the same column."""
    return re.sub(r"\(.*?\)|[\W_]", "", name).lower()
