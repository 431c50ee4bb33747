"""A document cut into tokens, once, for every stage that reads words."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import Self

from biodata.document import Document
from biodata.text import TOKEN, Span
from gn.abbreviations import Abbreviation, find_abbreviations
from gn.spelling import fold


@dataclass(frozen=True, eq=False)
class Tokens:
    document: Document
    words: list[str]
    starts: list[int]
    ends: list[int]
    found: dict[object, list[tuple[int, int, str]]] = field(default_factory=dict, repr=False)
    """What each lexicon has found here, as more than one stage asks."""

    @classmethod
    def of(cls, document: Document) -> Self:
        matches = list(TOKEN.finditer(document.text))
        return cls(
            document,
            [match[0] for match in matches],
            [match.start() for match in matches],
            [match.end() for match in matches],
        )

    @cached_property
    def breaks(self) -> list[int]:
        """The first token of each sentence, and then the number of tokens."""
        firsts = [bisect_left(self.starts, each.start) for each in self.document.sentences]
        return [*firsts, len(self.words)]

    @cached_property
    def sentences(self) -> list[slice]:
        return [slice(first, last) for first, last in pairwise(self.breaks)]

    @cached_property
    def sentence_ends(self) -> list[int]:
        """For each token, the token after its sentence."""
        return [last for first, last in pairwise(self.breaks) for _ in range(first, last)]

    @cached_property
    def keys(self) -> list[str]:
        """Each word folded; empty for punctuation."""
        return list(map(fold, self.words))

    @cached_property
    def joined(self) -> list[bool]:
        """Whether a token continues the one before, as the 4 of "Smad4" does. One extra False."""
        keys = self.keys
        inner = [
            end == start and bool(before and key)
            for end, start, before, key in zip(
                self.ends, self.starts[1:], keys, keys[1:], strict=False
            )
        ]
        return [False, *inner, False]

    @cached_property
    def abbreviations(self) -> list[Abbreviation]:
        return find_abbreviations(self.document)

    def within(self, start: int, end: int) -> range:
        """The tokens that overlap these characters."""
        return range(bisect_right(self.ends, start), bisect_left(self.starts, end))

    def span(self, first: int, last: int) -> Span:
        """The characters of the tokens from `first` up to, but without, `last`."""
        return self.starts[first], self.ends[last - 1]

    def text(self, first: int, last: int) -> str:
        return self.document.text[self.starts[first] : self.ends[last - 1]]
