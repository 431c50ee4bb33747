"""Stretches of text that the tagger missed or cut short, for the network to decide on."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby, product
from statistics import fmean

from gn.lexicon import PrefixTree
from gn.names import NameIndex
from gn.spelling import fold, terms
from gn.tagger.model import Tagging
from gn.tokens import Tokens

DOUBTFUL = "Doubtful"
_NOTATION = re.compile(
    r"\d+\.\d+E[+−-]\d+|(?:Fig(?:ure)?s?\.?|Tables?) S?\d+[A-Za-z]?\b"
    r"|(?:5['′][- ]?)?(?:[ACGT]{3} ?){4,}[ACGT]*(?:[- ]?3['′])?"
)
# How many times likelier an untagged span must be if the lexicon does not know it.
_UNKNOWN_NAME = 10
_WORDS_TO_WIDEN = 4
_LEAST_TO_WIDEN = 0.004
_ITEM = r"-?(?:[A-Z]?\d{1,3}[A-Za-z]?|[A-Z]|[IVX]+|alpha|beta|gamma|delta|epsilon|zeta|[α-ω])\d?"
_MORE_ITEMS = re.compile(rf"(?:(?:,? and |,? or |, ?|/){_ITEM}(?![\w%]|[.‐‑–-]\w))+")

Tagged = tuple[int, int, str]
"""First token, token after the last, and origin."""
Spans = list[Tagged]


def with_free(spans: Spans, more: Iterable[Tagged]) -> Spans:
    """Adds each further span that overlaps nothing taken before it."""
    taken = {token for first, last, _ in spans for token in range(first, last)}
    kept = list(spans)
    for span in more:
        if taken.isdisjoint(inside := range(*span[:2])):
            taken.update(inside)
            kept.append(span)
    return sorted(kept)


def without_notation(tokens: Tokens, spans: Spans) -> Spans:
    """Less the numbers, primers and pointers of a full text, which the tagger has never met."""
    found = _NOTATION.finditer(tokens.document.text)
    inside = {token for match in found for token in tokens.within(*match.span())}
    return [span for span in spans if not inside.issuperset(range(*span[:2]))]


def doubtful(tokens: Tokens, tagging: Tagging, names: NameIndex, least: float) -> Iterator[Tagged]:
    """Known names first, and then any run of words, that the tagger nearly tagged."""
    if least >= 1:
        return
    chances = tagging.gene_probability
    for first, last, _ in names.tree.find(tokens):
        if fmean(chances[first:last]) >= least:
            yield first, last, DOUBTFUL
    for bound in (4 * _UNKNOWN_NAME * least, _UNKNOWN_NAME * least):
        likely = [token for token, chance in enumerate(chances) if chance >= bound]
        for _, run in groupby(enumerate(likely), lambda pair: pair[1] - pair[0]):
            if words := [token for _, token in run if tokens.keys[token]]:
                first, last = _whole_words(tokens, words[0], words[-1] + 1)
                if terms(tokens.text(first, last)):
                    yield first, last, DOUBTFUL


def _whole_words(tokens: Tokens, first: int, last: int) -> tuple[int, int]:
    while tokens.joined[first]:
        first -= 1
    while tokens.joined[last]:
        last += 1
    return first, last


def cut_at_brackets(tokens: Tokens, spans: Spans) -> Iterator[Tagged]:
    """A span that ends inside a bracket, as "DNA helicase II (HDH II" does, is two names."""
    for first, last, kind in spans:
        words = tokens.words[first:last]
        if words.count("(") == 1 and ")" not in words and 0 < words.index("(") < len(words) - 1:
            bracket = first + words.index("(")
            if tokens.starts[bracket] > tokens.ends[bracket - 1]:
                yield from ((first, bracket, kind), (bracket + 1, last, kind))
                continue
        yield first, last, kind


def with_short_forms(tokens: Tokens, spans: Spans) -> Spans:
    """Adds each use of an abbreviation whose long form has a span, in place of its fragments."""
    marked = {token for first, last, _ in spans for token in range(first, last)}
    defined = {
        fold(each.short): each.short
        for each in tokens.abbreviations
        if not marked.isdisjoint(tokens.within(*each.long_span))
    }
    owner = {token: span for span in spans for token in range(*span[:2])}
    uses = [
        (first, last, DOUBTFUL)
        for first, last, key in PrefixTree(defined).find(tokens)
        if tokens.text(first, last) == defined[key]
        and all(
            first <= start and end <= last and end - start < last - first
            for start, end, _ in filter(None, map(owner.get, range(first, last)))
        )
    ]
    return with_free(uses, spans)


def list_end(tokens: Tokens, last: int) -> int:
    """The token after a list that goes on from a name, as ", 5 and 8" does from "SMAD1"."""
    items = _MORE_ITEMS.match(tokens.document.text, tokens.ends[last - 1])
    return tokens.within(*items.span()).stop if items else last


def widest_name(
    tokens: Tokens, tagging: Tagging, first: int, last: int, is_known: Callable[[str], object]
) -> tuple[int, int] | None:
    """The longest known name around a span, among the words that the tagger finds plausible."""
    stop = tokens.sentence_ends[first]
    before = range(first - 1, -1, -1)
    starts = [first, *_edges(tokens, tagging, before, stop, 0)]
    ends = [last, *_edges(tokens, tagging, range(last, stop), stop, 1)]
    for start, end in sorted(product(starts, ends), key=lambda span: span[0] - span[1])[:-1]:
        text = tokens.text(start, end)
        if text.count("(") == text.count(")") and is_known(text):
            return start, end
    return None


def _edges(tokens: Tokens, tagging: Tagging, outward: range, stop: int, side: int) -> Iterator[int]:
    """Where the span could start (`side` 0) or end (1) instead."""
    words = 0
    for token in outward:
        chance = tagging.gene_probability[token] + tagging.other_probability[token]
        is_plausible = chance >= _LEAST_TO_WIDEN or words == 0
        if tokens.sentence_ends[token] != stop or words == _WORDS_TO_WIDEN or not is_plausible:
            return
        if tokens.words[token] in (",", ";", "and", "or", "/"):
            return
        if tokens.keys[token] and not tokens.joined[token + side]:
            words += 1
            yield token + side
