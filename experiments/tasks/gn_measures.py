"""The ways to score a document's links, and its errors as the report shows them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import gn
from biodata.document import Document
from biodata.kb import KnowledgeBase
from experiments.results import Mistake
from gn.error_analysis import find_errors
from gn.interactions import pair_counts, stated_pair_counts
from gn.scoring import Comparison, Counts, compare, compare_mentions, touches

_CONTEXT = 70

MEASURES = {
    "links": "Precision, recall and F of links to human genes: a (span, ID) pair is right if a "
    "gold mention with that ID overlaps it.",
    "title_links": "Links to human genes, in titles only.",
    "all_species_links": "Links to the genes of any species.",
    "document_ids": "The distinct human gene IDs of each document.",
    "mentions": "Recognition, whatever the ID: a span is right if it overlaps a gold mention of a "
    "human gene.",
    "pairs": "Pairs of human genes that are linked in one sentence, against the document's "
    "annotated relations.",
    "stated_pairs": "The annotated relations whose two human genes share a sentence, against the "
    "pairs of IDs that those gold mentions were given.",
}


@dataclass(frozen=True)
class Gold:
    """A document to be scored. Each of `MEASURES` is a method."""

    document: Document
    kb: KnowledgeBase
    partly_annotated: bool = False

    def links(self, linked: Document) -> Counts:
        return self._compare(linked).counts

    def title_links(self, linked: Document) -> Counts:
        titles = Gold(_title_only(self.document), self.kb, self.partly_annotated)
        return titles.links(_title_only(linked))

    def all_species_links(self, linked: Document) -> Counts:
        return self._compare(linked, human_only=False).counts

    def document_ids(self, linked: Document) -> Counts:
        return self._compare(linked).document_counts

    def mentions(self, linked: Document) -> Counts:
        partly = self.partly_annotated
        return compare_mentions(
            self.document, linked.genes, self.kb, partly_annotated=partly
        ).counts

    def pairs(self, linked: Document) -> Counts:
        if self.partly_annotated:
            marked = [(each.start, each.end) for each in self.document.genes]
            kept = (each for each in linked.genes if touches((each.start, each.end), marked))
            linked = linked.with_annotations(kept)
        return pair_counts(self.document, linked, self.kb)

    def stated_pairs(self, linked: Document) -> Counts:
        return stated_pair_counts(self.document, linked, self.kb)

    def mistakes(self, article: gn.Article, linked: Document) -> Iterator[Mistake]:
        for error in find_errors(article, linked, self.kb, partly_annotated=self.partly_annotated):
            given, wanted = self._named(error.given), self._named(error.wanted)
            yield in_context(error.kind.value, self.document, error.start, error.end, given, wanted)

    def _compare(self, linked: Document, human_only: bool = True) -> Comparison:
        partly = self.partly_annotated
        return compare(
            self.document, linked.genes, self.kb, human_only=human_only, partly_annotated=partly
        )

    def _named(self, genes: Iterable[int]) -> str:
        kb = self.kb
        names = (f"{kb.genes.symbol[kb.row_of[g]]} ({g})" if g in kb else str(g) for g in genes)
        return ", ".join(names)


def in_context(
    kind: str, document: Document, start: int, end: int, given: str, wanted: str
) -> Mistake:
    """With the whole words that stand near it."""
    text = document.text
    before, after = text[max(start - _CONTEXT, 0) : start], text[end : end + _CONTEXT]
    if start > _CONTEXT:
        before = "…" + before.partition(" ")[2]
    if end + _CONTEXT < len(text):
        after = after.rpartition(" ")[0] + "…"
    return Mistake(kind, document.id, before, text[start:end], after, given, wanted)


def _title_only(document: Document) -> Document:
    sections, at = document.sections, document.section_at
    return document.with_annotations(
        each for each in document.annotations if sections[at(each.start)].kind == "title"
    )
