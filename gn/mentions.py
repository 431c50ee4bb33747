"""Recognition, mapping and refinement: from a document to mentions with candidate genes."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import groupby, pairwise
from statistics import fmean

from biodata.document import GENE, Annotation, Document
from biodata.kb import KnowledgeBase
from biodata.text import Span
from gn.composites import split_composite
from gn.lexicon import PrefixTree
from gn.mapping import Mapper, Match
from gn.names import NameIndex
from gn.settings import MentionSettings
from gn.spelling import fold, terms
from gn.tagger.model import Tagger, Tagging
from gn.tokens import Tokens

REFINED, DOUBTFUL, MEMBER = "Refined", "Doubtful", "Member"
# How many times likelier an untagged span must be if the lexicon does not know it.
_UNKNOWN_NAME = 4
_LEAST_TO_LEND = 0.3

Tagged = tuple[int, int, str]
"""First token, token after the last, and origin."""
Spans = list[Tagged]


@dataclass(frozen=True)
class Mention:
    start: int
    end: int
    name: str
    """The text of the span; for the "5" of "SMAD1, 5 and 8" it is "SMAD5"."""
    origin: str
    """The tagger's type, `Refined`, `Doubtful`, or `Member` of a composite mention."""
    gene_probability: float
    other_probability: float
    """The tagger's belief that this names a family, a domain or another of its types."""
    matches: Mapping[int, Match]
    twin: str
    """Another name that the article gives it, such as an abbreviation's long form; or nothing."""
    twin_matches: Mapping[int, Match]

    @cached_property
    def candidates(self) -> tuple[int, ...]:
        return tuple(sorted({*self.matches, *self.twin_matches}))

    @cached_property
    def key(self) -> str:
        return fold(self.name)

    @property
    def is_plural(self) -> bool:
        return self.name.endswith("s") and not self.name.endswith(("ss", "is", "us", "as", "os"))


Choice = tuple[Mention, int, float | None]
"""A mention, its gene, and the probability of that if it is known."""


@dataclass(frozen=True)
class Article:
    """A document with its mentions, in reading order."""

    tokens: Tokens
    mentions: tuple[Mention, ...]

    @property
    def document(self) -> Document:
        return self.tokens.document

    def with_links(self, links: Iterable[Choice], kb: KnowledgeBase) -> Document:
        """The document, with these links as its only annotations."""
        text = self.document.text
        return self.document.with_annotations(
            Annotation(
                mention.start,
                mention.end,
                text[mention.start : mention.end],
                ids=(gene,),
                details={"symbol": kb.genes.symbol[kb.row_of[gene]]}
                | ({} if chance is None else {"probability": round(chance, 3)}),
            )
            for mention, gene, chance in links
        )


class MentionFinder:
    def __init__(self, tagger: Tagger, names: NameIndex, settings: MentionSettings) -> None:
        self._tagger = tagger
        self._names = names
        self._settings = settings
        self._mapper = Mapper(names, settings.partial_matches)

    def __call__(self, document: Document) -> Article:
        """Annotations that the document already has are not looked at."""
        tokens = Tokens.of(document)
        tagging = self._tagger.tag(tokens, self._names)
        spans = tagging.spans
        twins = _twins(tokens, spans)
        if self._settings.refine:
            spans = _with_free(spans, self._refine(tokens, spans, twins))
        spans = _with_free(spans, self._doubtful(tokens, tagging))
        mentions = []
        for first, last, kind in spans:
            gene = fmean(tagging.gene_probability[first:last])
            other = fmean(tagging.other_probability[first:last])
            for span, name, origin in self._members(tokens, first, last, kind):
                twin = twins.get(fold(name)) or _spelt_out(name, tokens)
                matches, twin_matches = self._map(name), self._map(twin)
                mentions.append(
                    Mention(*span, name, origin, gene, other, matches, twin, twin_matches)
                )
        return Article(tokens, tuple(_borrow(mentions) if self._settings.borrow else mentions))

    def _map(self, name: str) -> dict[int, Match]:
        return {match.gene: match for match in self._mapper.matches(name)} if name else {}

    def _members(
        self, tokens: Tokens, first: int, last: int, kind: str
    ) -> list[tuple[Span, str, str]]:
        text, span = tokens.text(first, last), tokens.span(first, last)
        if self._settings.split_composites and not self._mapper.is_known(text):
            members = split_composite(text, self._mapper.is_known)
            if members:
                return [((span[0] + a, span[0] + b), name, MEMBER) for (a, b), name in members]
        return [(span, text, kind)]

    def _refine(self, tokens: Tokens, spans: Spans, twins: Mapping[str, str]) -> Iterator[Tagged]:
        """Every use of the names that were tagged and mapped, and of their abbreviations."""
        wanted: dict[str, str] = {}
        for first, last, kind in spans:
            name = tokens.text(first, last)
            forms = [name, twins.get(fold(name), name)]
            if kind == GENE and any(map(self._mapper.is_known, forms)):
                wanted |= {fold(form): form for form in forms}
        for first, last, key in PrefixTree(wanted).find(tokens):
            text = tokens.text(first, last)
            # "WAS" in one sentence does not make a gene of "was" in the next.
            is_plain_word = len(key) < 6 and text.isalpha() and text[1:].islower()
            if text == wanted[key] or not is_plain_word:
                yield first, last, REFINED

    def _doubtful(self, tokens: Tokens, tagging: Tagging) -> Iterator[Tagged]:
        """Known names first, and then any run of words, that the tagger nearly tagged."""
        least, chances = self._settings.doubtful, tagging.gene_probability
        if least >= 1:
            return
        for first, last, _ in self._names.tree.find(tokens):
            if fmean(chances[first:last]) >= least:
                yield first, last, DOUBTFUL
        likely = [token for token, chance in enumerate(chances) if chance >= _UNKNOWN_NAME * least]
        for _, run in groupby(enumerate(likely), lambda pair: pair[1] - pair[0]):
            if words := [token for _, token in run if tokens.keys[token]]:
                yield words[0], words[-1] + 1, DOUBTFUL


def _with_free(spans: Spans, more: Iterable[Tagged]) -> Spans:
    """Adds each further span that overlaps nothing taken before it."""
    taken = {token for first, last, _ in spans for token in range(first, last)}
    kept = list(spans)
    for span in more:
        if taken.isdisjoint(inside := range(*span[:2])):
            taken.update(inside)
            kept.append(span)
    return sorted(kept)


def _borrow(mentions: list[Mention]) -> Iterator[Mention]:
    lenders = {
        mention.key: (frozenset(terms(mention.name)), mention.candidates)
        for mention in mentions
        if mention.candidates and mention.gene_probability >= _LEAST_TO_LEND
    }

    @cache
    def borrowed(name: str) -> dict[int, Match]:
        key, own = fold(name), frozenset(terms(name))
        return {
            gene: Match(gene, "borrowed", "alias")
            for other, (words, genes) in lenders.items()
            if len(key) > 1 and other != key and own and own < words
            for gene in genes
        }

    for mention in mentions:
        more = {
            g: match for g, match in borrowed(mention.name).items() if g not in mention.candidates
        }
        yield replace(mention, matches={**mention.matches, **more}) if more else mention


def _twins(tokens: Tokens, spans: Spans) -> dict[str, str]:
    """From a folded short form to its long one and back, and likewise for "KDR (VEGFR2)"."""
    pairs = [(each.short, each.long) for each in tokens.abbreviations]
    for (first, last, kind), (opening, closing, other) in pairwise(spans):
        around = tokens.words[last:opening] + tokens.words[closing : closing + 1]
        if kind == other == GENE and around == ["(", ")"]:
            pairs.append((tokens.text(first, last), tokens.text(opening, closing)))
    twins: dict[str, str] = {}
    for one, another in pairs:
        twins.setdefault(fold(one), another)
        twins.setdefault(fold(another), one)
    return twins


def _spelt_out(name: str, tokens: Tokens) -> str:
    """With an abbreviation inside it expanded, as in "PTH-related peptide"; or else nothing."""
    for each in tokens.abbreviations:
        before, found, after = name.partition(each.short)
        if found and not before[-1:].isalpha() and not after[:1].isupper():
            return f"{before}{each.long} {after}".strip()
    return ""
