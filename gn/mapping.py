"""From a name in the text to the genes that it may stand for."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from gn.names import NameIndex
from gn.spelling import CACHED_WORDS, fold, loose_key

# What authors attach to a name: "hRad9", "p-Akt", "Cdc42p", "MMPs", "hormone (LH) receptor".
_TRIMMINGS = {
    "human_prefix": re.compile(
        r"^(?:r?h|[hH][su]|[hH]um|hsa)-?(?=[A-Z]|mi)|^[hH]-?(?=[a-zA-Z]{3})"
    ),
    "species_prefix": re.compile(r"^(?:[mrdxzyb]|[A-Z][a-z]|[DX])-?(?=[A-Z][A-Za-z])"),
    "prefix": re.compile(r"^(?:(?:pro|pre|prepro|phospho|anti|si|sh|wt)-?|[a-zP]-|[a-z](?=[A-Z]))"),
    "yeast_suffix": re.compile(r"(?<=\d)p$"),
    "plural": re.compile(r"(?<=[A-Z\d])s$"),
    "brackets": re.compile(r"\s*\([^()]*\)?"),
    "isoform": re.compile(r"(?<=\w{3})[- ]?(?:(?<=[A-Z\d])[a-z]|(?<=\d)[A-Z]|alpha|beta|[αβ])$"),
    "number": re.compile(r"(?<=[A-Za-z]{3})[- ]?1$"),
}
_PART = re.compile(r"\bp\d+|\w*[A-Z]\w*[A-Z\d]\w*(?:-\d+)?")
_PROTEIN_SIZE = re.compile(r"^(p\d+)(?=[A-Za-z]{3})")
_MICRO_RNA = re.compile(r"^mi(?:cro)?-?R(?:NA)?-?\s?(\d+[a-z]?)(?:-[35]p)?$", re.IGNORECASE)
_MIR = r"MIR\1"
_PARTIAL_MARGIN = 0.15
WIDER, APPOSED, BORROWED = "wider", "apposed", "borrowed"
_STRENGTHS = {
    **dict.fromkeys(["identical", "folded", "variant", WIDER], "exact"),
    **dict.fromkeys(["part", "partial", APPOSED, BORROWED], "partial"),
}


@dataclass(frozen=True, slots=True)
class Match:
    gene: int
    how: str
    """identical, folded, variant, a kind of trimming, numbered, part or partial; or from the
    article, wider (with the words around it), apposed or borrowed."""
    kind: str
    """Which of the gene's names matched, such as its symbol or an alias."""
    similarity: float = 1.0

    @property
    def strength(self) -> str:
        return _STRENGTHS.get(self.how, "trimmed")


class Mapper:
    """Maps each distinct name once. Looser methods run only where stricter ones find nothing."""

    def __init__(self, names: NameIndex, partial_matches: int) -> None:
        self._names = names
        self._partial_matches = partial_matches
        self.matches = lru_cache(CACHED_WORDS)(self._matches)
        self.whole_matches = lru_cache(CACHED_WORDS)(self._whole_matches)

    def is_known(self, name: str) -> bool:
        return any(match.strength != "partial" for match in self.matches(name))

    def _matches(self, name: str) -> tuple[Match, ...]:
        """The best match with each gene, strictest first."""
        found = list(self._exact(name))
        if not found or name[0] == "h":
            found += self._trimmed(name)
        if not found:
            found += [*self._parts(name), *self._partial(name)]
        best: dict[int, Match] = {}
        for match in found:
            best.setdefault(match.gene, match)
        return tuple(best.values())

    def _whole_matches(self, name: str) -> tuple[Match, ...]:
        """Cheap enough to try on every stretch of words around a mention."""
        found = list(self._exact(name))
        for how in () if found else ("human_prefix", "brackets"):
            if (rest := _TRIMMINGS[how].sub("", name)) != name:
                found += self._exact(rest)
        return tuple(Match(match.gene, WIDER, match.kind) for match in reversed(found))

    def _exact(self, name: str, how: str = "") -> Iterator[Match]:
        index = self._names
        name = _MICRO_RNA.sub(_MIR, name)
        folded = [index.name(row) for row in index.folded[fold(name)].tolist()]
        for known in folded:
            # A gene's names come in order of rank, and the rank says more than the case does.
            same = any(other.text == name for other in folded if other.gene == known.gene)
            yield Match(known.gene, how or ("identical" if same else "folded"), known.kind)
        for known in map(index.name, index.loose[loose_key(name)].tolist()):
            yield Match(known.gene, how or "variant", known.kind)

    def _trimmed(self, name: str) -> Iterator[Match]:
        for how, pattern in _TRIMMINGS.items():
            rest = pattern.sub("", name)
            if rest != name and len(rest) > 1:
                yield from self._exact(rest, how)
        # The first of a family is often named before it has a number.
        for suffix in ("1", "A") if len(name) > 2 else ():
            if name[-1].isalpha() or suffix == "A" or _MICRO_RNA.match(name):
                yield from self._exact(f"{_MICRO_RNA.sub(_MIR, name)}-{suffix}", "numbered")

    def _parts(self, name: str) -> Iterator[Match]:
        for part in _PART.findall(_PROTEIN_SIZE.sub(r"\1 ", name)):
            if len(part) > 2:
                yield from self._exact(part, "part")

    def _partial(self, name: str) -> list[Match]:
        nearest: dict[int, Match] = {}
        similar = self._names.similar(name, 3 * self._partial_matches)
        for row, similarity in similar:
            if similarity >= similar[0][1] - _PARTIAL_MARGIN:
                known = self._names.name(row)
                nearest.setdefault(known.gene, Match(known.gene, "partial", known.kind, similarity))
        return list(nearest.values())[: self._partial_matches]
