"""Finds the names of a lexicon in running text."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator

from gn.tokens import Tokens


class PrefixTree:
    """Longest match over folded names, which start and end at the edges of words.

    The tree is the sorted list of keys, in which the keys under one prefix lie together.
    That needs no nodes, so a quarter of a million names are ready in milliseconds.
    """

    def __init__(self, keys: Iterable[str]) -> None:
        # The sentinel sorts after every folded key and so ends each search.
        self._keys = [*sorted(keys), "~"]

    def find(self, tokens: Tokens) -> list[tuple[int, int, str]]:
        """(first token, token after the last, key) of each match, with no overlaps."""
        if self not in tokens.found:
            tokens.found[self] = list(self._scan(tokens))
        return tokens.found[self]

    def _scan(self, tokens: Tokens) -> Iterator[tuple[int, int, str]]:
        words, joined, keys = tokens.keys, tokens.joined, self._keys
        resume = 0
        for sentence in tokens.sentences:
            for first in range(sentence.start, sentence.stop):
                if first < resume or joined[first] or not words[first]:
                    continue
                prefix, place, longest = "", 0, ""
                for last in range(first, sentence.stop):
                    if not words[last]:
                        continue
                    prefix += words[last]
                    place = bisect_left(keys, prefix, place)
                    if not keys[place].startswith(prefix):
                        break
                    if len(keys[place]) == len(prefix) and not joined[last + 1]:
                        longest, resume = prefix, last + 1
                if longest:
                    yield first, resume, longest
