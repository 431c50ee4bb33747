"""Precision, recall and F of links, counted by document so that they can be resampled."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from biodata.document import HUMAN, Annotation, Document
from biodata.errors import InputError
from biodata.kb import KnowledgeBase
from biodata.text import Span

Link = tuple[int, int, int]
"""Start, end and gene ID."""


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
        wanted = links(document.genes, kb, human_only)
        given = links(by_id[document.id].genes, kb, human_only) if document.id in by_id else []
        wrong, missed = mistakes(wanted, given)
        marked = [(each.start, each.end) for each in document.genes]
        excused = {
            link
            for link in wrong
            if _touches(link, document.unscored)
            or (partly_annotated and not _touches(link, marked))
        }
        kept = [link for link in given if link not in excused]
        wanted_ids, kept_ids = ({gene for _, _, gene in side} for side in (wanted, kept))
        instance.append((len(wanted) - len(missed), len(kept), len(wanted)))
        per_document.append((len(wanted_ids & kept_ids), len(kept_ids), len(wanted_ids)))
    return Scores(*(Score(np.array(c, np.int64).reshape(-1, 3)) for c in (instance, per_document)))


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
        match = next((g for g in missed if g[2] == link[2] and _touches(link, [g[:2]])), None)
        if match:
            missed.remove(match)
        else:
            wrong.append(link)
    return wrong, missed


def _touches(link: Link, spans: Iterable[Span]) -> bool:
    return any(link[0] < end and start < link[1] for start, end in spans)
