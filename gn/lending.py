"""Candidates that a mention gets from the other names in its article."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Protocol

from gn.mapping import APPOSED, BORROWED, Match
from gn.spelling import terms

_LEAST_TO_LEND = 0.2
# In a full text, "receptor" resembles a hundred names, and inference pays for every candidate.
_MOST_LOANS = 12
_ALIAS_BETWEEN = re.compile(
    r"(?: (?:gene|protein|locus))?(?: ?[(\[]|/|,? ?\(?(?:(?:also|previously|formerly|now) )?"
    r"(?:known as|called|termed|named|designated|referred to as|for|encod(?:ing|es)(?: the)?) )"
)


class Named(Protocol):
    @property
    def start(self) -> int: ...
    @property
    def end(self) -> int: ...
    @property
    def name(self) -> str: ...
    @property
    def key(self) -> str: ...
    @property
    def gene_probability(self) -> float: ...
    @property
    def sure_candidates(self) -> frozenset[int]: ...
    @property
    def candidates(self) -> tuple[int, ...]: ...


def loans(mentions: Sequence[Named], text: str) -> dict[str, dict[int, Match]]:
    """By folded name, the genes of the names that it stands beside as an alias, or resembles."""
    lent: dict[str, dict[int, Match]] = defaultdict(dict)
    for one, other in pairwise(mentions):
        if other.start - one.end < 40 and _ALIAS_BETWEEN.fullmatch(text, one.end, other.start):
            for lender, borrower in (one, other), (other, one):
                if text[one.end] != "/" or not borrower.sure_candidates:
                    genes = lender.sure_candidates or lender.candidates
                    lent[borrower.key] |= {gene: Match(gene, APPOSED, "alias") for gene in genes}
    words = {each.key: frozenset(terms(each.name)) for each in mentions}
    lenders = {
        each.key: {*(each.sure_candidates or each.candidates), *lent[each.key]}
        for each in mentions
        if each.gene_probability >= _LEAST_TO_LEND
    }
    lending = {key: words[key] for key, genes in lenders.items() if genes}
    for key, is_known in {each.key: bool(each.sure_candidates) for each in mentions}.items():
        for likeness, name in sorted(_alike(key, words[key], is_known, lending), reverse=True):
            if len(lent[key]) >= _MOST_LOANS:
                break
            for gene in sorted(lenders[name]):
                lent[key].setdefault(gene, Match(gene, BORROWED, "alias", likeness))
    return lent


def _alike(
    key: str, own: frozenset[str], is_known: bool, words: dict[str, frozenset[str]]
) -> Iterator[tuple[float, str]]:
    """Fuller names; and for a name that is not known, any that has half of its words."""
    for other, theirs in words.items() if len(key) > 1 and own else ():
        if other == key or (own.isdisjoint(theirs) and key not in other and other not in key):
            continue
        shared = sum(map(len, own & theirs)) / sum(map(len, own | theirs))
        if own < theirs or (not is_known and shared >= 0.5):
            yield shared, other
        elif not is_known and min(len(key), len(other)) > 2 and (key in other or other in key):
            yield min(len(key), len(other)) / max(len(key), len(other)), other
