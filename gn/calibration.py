"""Whether links that are given a probability of 0.8 are right eight times in ten."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from biodata.document import Document
from biodata.errors import InputError
from biodata.kb import KnowledgeBase
from gn.scoring import compare


def judged_links(
    gold: Sequence[Document], linked: Iterable[Document], kb: KnowledgeBase
) -> Iterator[tuple[float, bool]]:
    """The probability of each scored link to a human gene, and whether it is right."""
    for document, predicted in zip(gold, linked, strict=True):
        chances = {
            (link.start, link.end, kb.current_id(link.ids[0])): float(link.details["probability"])
            for link in predicted.genes
        }
        found = compare(document, predicted.genes, kb)
        yield from ((chances[link], link not in found.wrong) for link in found.given)


def calibration_error(judged: Iterable[tuple[float, bool]], bins: int = 10) -> float:
    """The expected gap between confidence and accuracy, over bins of equal width."""
    chances, outcomes = np.array(list(judged), float).reshape(-1, 2).T
    if not len(chances):
        raise InputError("there are no links whose calibration could be measured")
    bin_of = (chances * bins).astype(int).clip(max=bins - 1)
    return float(abs(np.bincount(bin_of, chances - outcomes)).sum() / len(chances))
