"""Articles as frozen values. Every offset counts characters of `Document.text`, end exclusive."""

from bisect import bisect_right
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

from biodata.text import Span, split_sentences

HUMAN = 9606
GENE, FAMILY, DOMAIN, SPECIES = "Gene", "FamilyName", "DomainMotif", "Species"


@dataclass(frozen=True, slots=True)
class Section:
    """A stretch of text. `kind` is lower case: title, abstract, intro, methods, results..."""

    kind: str
    start: int
    text: str

    @property
    def end(self) -> int:
        return self.start + len(self.text)


@dataclass(frozen=True, slots=True)
class Sentence:
    start: int
    end: int
    section: int
    """Index into `Document.sections`."""


@dataclass(frozen=True, slots=True)
class Annotation:
    """A marked span: a corpus's gold mention, or a link to be written out."""

    start: int
    end: int
    text: str
    type: str = GENE
    ids: tuple[int, ...] = ()
    """Entrez Gene IDs, or taxonomy IDs for a species. Several for "SMAD1, 5 and 8"."""
    taxa: tuple[int | None, ...] = ()
    """The organism of each ID, None where the file is silent; empty if it is silent on all."""
    details: Mapping[str, str | float] = field(default_factory=dict, hash=False)
    """Anything else to carry along, such as `symbol`; in BioC these are the infons."""


@dataclass(frozen=True, slots=True)
class Relation:
    """A document-level relation between two identifiers, spelt as in the file."""

    type: str
    first: str
    second: str


@dataclass(frozen=True)
class Document:
    """An article. Sections are in order and do not overlap; spaces fill the gaps between them."""

    id: str
    sections: tuple[Section, ...]
    annotations: tuple[Annotation, ...] = ()
    relations: tuple[Relation, ...] = ()
    alternatives: tuple[Span, ...] = ()
    """Other spans that the annotators accept for its mentions, as BC2GM gives them."""
    unscored: tuple[Span, ...] = ()
    """Spans where a wrong link is not counted: NLM-Gene's families and complexes."""

    @classmethod
    def from_parts(cls, id: str, parts: Iterable[tuple[str, str]]) -> Self:
        """Join (kind, text) parts with one space between them."""
        sections, start = [], 0
        for kind, text in parts:
            sections.append(Section(kind, start, text))
            start += len(text) + 1
        return cls(id, tuple(sections))

    @classmethod
    def from_abstract(cls, id: str, title: str, abstract: str) -> Self:
        return cls.from_parts(id, [("title", title), ("abstract", abstract)])

    @cached_property
    def text(self) -> str:
        pieces, end = [], 0
        for section in self.sections:
            pieces += [" " * (section.start - end), section.text]
            end = section.end
        return "".join(pieces)

    @cached_property
    def sentences(self) -> tuple[Sentence, ...]:
        return tuple(
            Sentence(section.start + start, section.start + end, index)
            for index, section in enumerate(self.sections)
            for start, end in split_sentences(section.text)
        )

    @property
    def pmid(self) -> int | None:
        return int(self.id) if self.id.isdecimal() and len(self.id) < 10 else None

    @property
    def genes(self) -> tuple[Annotation, ...]:
        """The annotations of genes, without families, domains and other entities."""
        return tuple(annotation for annotation in self.annotations if annotation.type == GENE)

    def section_at(self, offset: int) -> int:
        """Index of the section that holds this offset."""
        return max(bisect_right(self.sections, offset, key=lambda section: section.start) - 1, 0)

    def sentence_at(self, offset: int) -> int:
        """Index of the sentence that holds this offset."""
        return max(bisect_right(self.sentences, offset, key=lambda sentence: sentence.start) - 1, 0)

    def with_annotations(self, annotations: Iterable[Annotation]) -> Self:
        return replace(self, annotations=tuple(annotations))
