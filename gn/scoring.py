"""Precision, recall and F of links, counted by document so that they can be resampled."""

from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from biodata.document import HUMAN, Annotation, Document
from biodata.errors import InputError
from biodata.kb import KnowledgeBase
from biodata.text import Span

Link = tuple[int, int, int]
"""Start, end and gene ID."""
Counts = tuple[int, int, int]
"""Right, predicted and gold."""


@dataclass(frozen=True, eq=False)
class Score:
    counts: NDArray[np.int64]
    """A row for each gold document: right, predicted and gold."""

    @property
    def precision(self) -> float:
        right, predicted, _ = self.counts.sum(axis=0).tolist()
        return right / max(predicted, 1)

    @property
    def recall(self) -> float:
        right, _, gold = self.counts.sum(axis=0).tolist()
        return right / max(gold, 1)

    @property
    def f(self) -> float:
        right, predicted, gold = self.counts.sum(axis=0).tolist()
        return 2 * right / max(predicted + gold, 1)


@dataclass(frozen=True)
class Scores:
    instance: Score
    """Of (span, ID) pairs: right if a gold mention with that ID overlaps, each used once."""
    document: Score
    """Of the distinct IDs in each document."""


def score(
    gold: Sequence[Document],
    predicted: Iterable[Document],
    kb: KnowledgeBase,
    *,
    human_only: bool = True,
    partly_annotated: bool = False,
) -> Scores:
    """Score links, after bringing replaced IDs up to date on both sides.

    With `partly_annotated`, a wrong link counts only where it overlaps a gold mention.
    """
    by_id = {document.id: document for document in predicted}
    if strays := by_id.keys() - {document.id for document in gold}:
        raise InputError(f"document {min(strays)} has predictions but no gold annotations")
    instance, per_document = [], []
    for document in gold:
        genes = by_id[document.id].genes if document.id in by_id else ()
        found = compare(
            document, genes, kb, human_only=human_only, partly_annotated=partly_annotated
        )
        instance.append(found.counts)
        per_document.append(found.document_counts)
    return Scores(*(Score(np.array(c, np.int64).reshape(-1, 3)) for c in (instance, per_document)))


@dataclass(frozen=True)
class Comparison:
    """One document's gold links, the given ones that are scored, and where the two differ."""

    wanted: list[Link]
    given: list[Link]
    wrong: list[Link]
    missed: list[Link]

    @property
    def counts(self) -> Counts:
        return len(self.wanted) - len(self.missed), len(self.given), len(self.wanted)

    @property
    def document_counts(self) -> Counts:
        return set_counts(*({gene for _, _, gene in side} for side in (self.wanted, self.given)))


def compare(
    gold: Document,
    predicted: Iterable[Annotation],
    kb: KnowledgeBase,
    *,
    human_only: bool = True,
    partly_annotated: bool = False,
) -> Comparison:
    wanted, given = (links(side, kb, human_only) for side in (gold.genes, predicted))
    return _compare(gold, wanted, given, partly_annotated)


def compare_mentions(
    gold: Document,
    predicted: Iterable[Annotation],
    kb: KnowledgeBase,
    *,
    partly_annotated: bool = False,
) -> Comparison:
    """Recognition alone: a span is right if it overlaps a mention of a human gene, any one."""
    wanted = {(start, end, 0) for start, end, _ in links(gold.genes, kb, human_only=True)}
    given = {(each.start, each.end, 0) for each in predicted}
    return _compare(gold, sorted(wanted), sorted(given), partly_annotated)


def _compare(
    gold: Document, wanted: list[Link], given: list[Link], partly_annotated: bool
) -> Comparison:
    wrong, missed = mistakes(wanted, given)
    marked = [(each.start, each.end) for each in gold.genes]
    excused = {
        link
        for link in wrong
        if touches(link, gold.unscored) or (partly_annotated and not touches(link, marked))
    }
    given, wrong = ([link for link in side if link not in excused] for side in (given, wrong))
    return Comparison(wanted, given, wrong, missed)


def span_errors(gold: Document, predicted: Iterable[Span]) -> tuple[list[Span], list[Span]]:
    """Wrong and missed spans, with exact boundaries, as in BioCreative II's gene mention task.

    A gold mention is found by its own span, or by an accepted alternative that overlaps it. A
    predicted span that is neither a mention nor an alternative is wrong.
    """
    given, wanted = set(predicted), {(each.start, each.end) for each in gold.genes}
    accepted = given.intersection(gold.alternatives)
    missed = [span for span in wanted - given if not touches(span, accepted)]
    return sorted(given - wanted - accepted), sorted(missed)


def span_counts(gold: Document, predicted: Iterable[Span]) -> Counts:
    wrong, missed = span_errors(gold, predicted)
    wanted = len({(each.start, each.end) for each in gold.genes})
    return wanted - len(missed), wanted - len(missed) + len(wrong), wanted


def set_counts(wanted: Set[object], given: Set[object]) -> Counts:
    return len(wanted & given), len(given), len(wanted)


def links(annotations: Iterable[Annotation], kb: KnowledgeBase, human_only: bool) -> list[Link]:
    """The distinct links, in order. A human gene is one that the knowledge base lists as such."""
    found = {(each.start, each.end, kb.current_id(id)) for each in annotations for id in each.ids}
    return sorted(link for link in found if not human_only or is_human(link[2], kb))


def is_human(gene: int, kb: KnowledgeBase) -> bool:
    return gene in kb and kb.genes.taxon[kb.row_of[gene]] == HUMAN


def mistakes(wanted: Sequence[Link], given: Sequence[Link]) -> tuple[list[Link], list[Link]]:
    """The given links that are wrong, and the wanted ones that are missed."""
    wrong, missed = [], list(wanted)
    for link in given:
        match = next((g for g in missed if g[2] == link[2] and touches(link, [g[:2]])), None)
        if match:
            missed.remove(match)
        else:
            wrong.append(link)
    return wrong, missed


def touches(link: Link | Span, spans: Iterable[Span]) -> bool:
    return any(link[0] < end and start < link[1] for start, end in spans)
