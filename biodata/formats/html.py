"""One self-contained page, with the genes marked and linked to NCBI Gene. It has no script."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from jinja2 import Environment, StrictUndefined

from biodata.document import Annotation, Document, Passage
from biodata.formats.text import REASONS_AGAINST_RUNNER_UP, REASONS_SHOWN

_TEMPLATE = Path(__file__).with_name("page.html")


@dataclass(frozen=True)
class Link:
    number: int
    gene: int
    annotation: Annotation

    @property
    def symbol(self) -> str:
        return str(self.annotation.details.get("symbol", self.gene))

    @property
    def probability(self) -> float | None:
        stated = self.annotation.details.get("probability")
        return None if stated is None else float(stated)


Piece = tuple[str, list[Link]]
"""A stretch of text, and the links that it is the mention of."""


@dataclass(frozen=True)
class Article:
    id: str
    passages: list[tuple[str, Passage, list[Piece]]]
    """Each after the kind of its section."""
    links: list[Link]

    @property
    def genes(self) -> list[list[Link]]:
        """The links of each gene, for the gene with most first."""
        by_gene = defaultdict(list)
        for link in self.links:
            by_gene[link.gene].append(link)
        return sorted(by_gene.values(), key=len, reverse=True)


def write(documents: Iterable[Document], out: IO[str]) -> None:
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    template = environment.from_string(_TEMPLATE.read_text(encoding="utf-8"))
    limits = {"reasons_shown": REASONS_SHOWN, "reasons_against": REASONS_AGAINST_RUNNER_UP}
    out.writelines(template.generate(articles=map(_article, documents), **limits))


def _article(document: Document) -> Article:
    genes = sorted(document.genes, key=lambda gene: (gene.start, -gene.end))
    pairs = ((id, gene) for gene in genes for id in gene.ids)
    links = [Link(number, *pair) for number, pair in enumerate(pairs)]
    waiting, passages = links[::-1], []
    for section in document.sections:
        for passage in section.passages:
            inside = []
            while waiting and waiting[-1].annotation.start < passage.end:
                inside.append(waiting.pop())
            passages.append((section.kind, passage, list(_pieces(passage, inside))))
    return Article(document.id, passages, links)


def _pieces(passage: Passage, links: Sequence[Link]) -> Iterator[Piece]:
    """Mentions that overlap share one mark, which ends where the first of them does."""
    position = 0
    marked: list[Link] = []
    for link in links:
        start, end = (at - passage.start for at in (link.annotation.start, link.annotation.end))
        if marked and start < position:
            marked.append(link)
            continue
        start, marked = max(start, 0), [link]
        yield passage.text[position:start], []
        yield passage.text[start:end], marked
        position = end
    yield passage.text[position:], []
