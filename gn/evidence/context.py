"""What the evidence predicates share about one article, each part worked out when first needed."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from gn.knowledge import Entity, Knowledge
from gn.mentions import Article, LocalScores, Mention
from gn.spelling import fold, stems

_OTHER_NAMES = 2

Rows = Iterable[tuple[Any, ...]]
Predicate = Callable[["Context"], Rows]

PREDICATES: dict[str, Predicate] = {}
"""What lists the true atoms of each evidence predicate. A real-valued row ends with its value."""


@dataclass(frozen=True)
class Shared:
    """Rows that several mentions have in common, each given once and without its mention."""

    groups: Sequence[tuple[Sequence[int], Sequence[tuple[Any, ...]]]]

    def __iter__(self) -> Iterator[tuple[Any, ...]]:
        return ((x, *row) for mentions, rows in self.groups for x in mentions for row in rows)


def predicate(function: Predicate) -> Predicate:
    """Registers `most_go_terms` as `MostGOTerms`: names match without case and underscores."""
    PREDICATES[function.__name__.replace("_", "")] = function
    return function


@dataclass(frozen=True)
class Context:
    article: Article
    knowledge: Knowledge
    first_mention: int
    first_section: int
    """Numbers run on through a batch, so that its articles share no atom."""
    own_pmid: int | None
    """The article's PMID if what was curated from it must be left out of the evidence."""

    @cached_property
    def mentions(self) -> dict[int, Mention]:
        """The mentions that may yet be linked, by number."""
        linkable = (m for m in self.article.mentions if m.candidates and not m.is_ruled_out)
        return dict(enumerate(linkable, self.first_mention))

    @cached_property
    def scores(self) -> dict[int, LocalScores]:
        return {x: each.scores for x, each in self.mentions.items() if each.scores}

    @cached_property
    def candidates(self) -> list[tuple[int, Mention, int]]:
        return [(x, each, gene) for x, each in self.mentions.items() for gene in each.candidates]

    @cached_property
    def section_of(self) -> dict[int, int]:
        at = self.article.document.section_at
        return {x: self.first_section + at(each.start) for x, each in self.mentions.items()}

    @cached_property
    def sentence_of(self) -> dict[int, int]:
        at = self.article.document.sentence_at
        return {x: at(each.start) for x, each in self.mentions.items()}

    @cached_property
    def tokens_of(self) -> dict[int, range]:
        within = self.article.tokens.within
        return {x: within(each.start, each.end) for x, each in self.mentions.items()}

    @cached_property
    def by_name(self) -> dict[str, list[int]]:
        """The mentions of each folded name."""
        groups = defaultdict(list)
        for x, mention in self.mentions.items():
            groups[mention.key].append(x)
        return dict(groups)

    @cached_property
    def with_twin(self) -> dict[str, list[int]]:
        """The mentions of each folded name, and then those of its twin."""
        return {
            key: uses + self.by_name.get(fold(self.mentions[uses[0]].twin), [])
            for key, uses in self.by_name.items()
        }

    @cached_property
    def names_of(self) -> dict[int, set[str]]:
        """The folded names that have each gene as a candidate."""
        names = defaultdict(set)
        for _, mention, gene in self.candidates:
            names[gene].add(mention.key)
        return dict(names)

    @cached_property
    def partners_of(self) -> dict[int, set[int]]:
        """Each candidate's interaction partners among the article's candidates."""
        genes = set(self.names_of)
        return {gene: self.knowledge.partners(gene, self.own_pmid) & genes for gene in genes}

    @cached_property
    def rival_pairs(self) -> list[tuple[int, int]]:
        """Each mention after the latest of its own name, and of others that share a candidate."""
        return self._pairs(lambda gene: (gene,))

    @cached_property
    def partner_pairs(self) -> list[tuple[int, int]]:
        """Likewise for the names that have a partner of one of its candidates."""
        return self._pairs(self.partners_of.__getitem__)

    def _pairs(self, related: Callable[[int], Iterable[int]]) -> list[tuple[int, int]]:
        latest: dict[str, int] = {}
        pairs = []
        for y, mention in self.mentions.items():
            genes = {other for gene in mention.candidates for other in related(gene)}
            names = {name for gene in genes for name in self.names_of[gene]}
            others = sorted(latest[name] for name in names - {mention.key} if name in latest)
            own = [latest[mention.key]] if mention.key in names and mention.key in latest else []
            pairs += [(x, y) for x in sorted(others[-_OTHER_NAMES:] + own)]
            latest[mention.key] = y
        return pairs

    @cached_property
    def go_terms_named(self) -> dict[int, set[int]]:
        """By section."""
        named: dict[int, set[int]] = defaultdict(set)
        for offset, term in self.knowledge.go_terms_in(self.article.tokens):
            named[self.first_section + self.article.document.section_at(offset)].add(term)
        return named

    @cached_property
    def entities(self) -> list[Entity]:
        return self.knowledge.entities(self.article.tokens)

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset(stems(self.article.document.text))

    def entities_between(self, start: int, end: int) -> list[Entity]:
        """Those that start in this stretch of text."""
        starts = self._entity_starts
        return self.entities[bisect_left(starts, start) : bisect_left(starts, end)]

    @cached_property
    def _entity_starts(self) -> list[int]:
        return [entity.start for entity in self.entities]

    @cached_property
    def entities_beside(self) -> dict[int, list[Entity]]:
        """Those in each mention's sentence."""
        sentences = self.article.document.sentences
        by_sentence = [self.entities_between(each.start, each.end) for each in sentences]
        return {x: by_sentence[sentence] for x, sentence in self.sentence_of.items()}

    def each_name(self, describe: Callable[[Mention], Rows]) -> Shared:
        """Rows that depend only on a mention's name: described once, and listed for every use."""
        return Shared([(uses, list(describe(self.mentions[uses[0]]))) for uses in self._readings])

    @cached_property
    def _readings(self) -> list[list[int]]:
        groups = defaultdict(list)
        for x, mention in self.mentions.items():
            groups[mention.name, mention.wider_name].append(x)
        return list(groups.values())
