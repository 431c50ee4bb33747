"""Finds the names of a lexicon in running text."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from functools import lru_cache, partial

from gn.spelling import CACHED_WORDS
from gn.tokens import Tokens


class PrefixTree:
    """Longest match over folded names, which start and end at the edges of words.

    The tree is the sorted list of keys, in which the keys under one prefix lie together.
    That needs no nodes, so a quarter of a million names are ready in milliseconds.
    """

    def __init__(self, keys: Iterable[str]) -> None:
        # The sentinel sorts after every folded key and so ends each search.
        self._keys = [*sorted(keys), "~"]
        self._opening = lru_cache(CACHED_WORDS)(partial(_first_under, self._keys))

    def find(self, tokens: Tokens) -> list[tuple[int, int, str]]:
        """(first token, token after the last, key) of each match, with no overlaps."""
        if self not in tokens.found:
            tokens.found[self] = list(self._scan(tokens))
        return tokens.found[self]

    def _scan(self, tokens: Tokens) -> Iterator[tuple[int, int, str]]:
        words, joined, keys = tokens.keys, tokens.joined, self._keys
        resume = 0
        for first, place in enumerate(map(self._opening, words)):
            if place is None or first < resume or joined[first]:
                continue
            prefix, longest = words[first], ""
            for last in range(first + 1, tokens.sentence_ends[first] + 1):
                if len(keys[place]) == len(prefix) and words[last - 1] and not joined[last]:
                    longest, resume = prefix, last
                if last < len(words) and words[last]:
                    prefix += words[last]
                    place = bisect_left(keys, prefix, place)
                    if not keys[place].startswith(prefix):
                        break
            if longest:
                yield first, resume, longest


def _first_under(keys: list[str], prefix: str) -> int | None:
    place = bisect_left(keys, prefix)
    return place if prefix and keys[place].startswith(prefix) else None
