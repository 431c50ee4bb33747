"""The genes of organisms other than human, linked by a model that was trained on human ones.

The network is solved once for each organism, with that organism's genes as the candidates and
`HumanGene` read as "a gene of this organism". So "human and mouse p53" can have two links.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import replace
from functools import cached_property
from math import exp, log

from biodata.document import HUMAN
from biodata.errors import InputError
from biodata.kb import KnowledgeBase
from gn.cues import ORGANISMS, OTHER_ORGANISM, TAXON_CUES, VIRUS
from gn.evidence import Context
from gn.evidence.species import stated_organisms
from gn.knowledge import CELL_LINE, SPECIES, Entity, Knowledge
from gn.local_scores import LEAST_CHANCE, SURE, LocalScorer
from gn.mapping import Match
from gn.mentions import Article, LocalScores, Mention
from gn.spelling import fold, loose_key

_PREFIX = re.compile(r"^(?:[a-z]|[A-Z][a-z]|[DX])-?(?=[A-Z])")
# How much a cue counts towards one organism rather than another, as against 1 anywhere at all.
_IN_TITLE, _IN_SENTENCE = 2, 4
_UNNAMED = {"mouse": 0.3, OTHER_ORGANISM: 0.1}
_NOT_OTHER = ("human", "mammal", VIRUS)

Species = str | Collection[int]
"""`human`, `all`, or NCBI taxonomy IDs, which may also be written `9606,10090`."""


def chosen_taxa(species: Species, kb: KnowledgeBase) -> tuple[int, ...]:
    """`all` is human and every organism in the knowledge base."""
    if species == "human":
        return (HUMAN,)
    known = {HUMAN, *kb.genes.taxon.tolist()}
    if species == "all":
        return tuple(sorted(known))
    items = species.split(",") if isinstance(species, str) else list(map(str, species))
    if not items or not all(item.strip().isdecimal() for item in items):
        raise InputError(f"species must be human, all, or NCBI taxonomy IDs, not {species!r}")
    taxa = set(map(int, items))
    if missing := taxa - known:
        raise InputError(
            f"the knowledge base has no genes of taxon {min(missing)}; "
            "`genelogic data build` makes one from that organism's gene_info file"
        )
    return tuple(sorted(taxa))


class Organism:
    """One organism's genes in a knowledge base."""

    def __init__(self, taxon: int, knowledge: Knowledge) -> None:
        self.taxon, self.knowledge = taxon, knowledge

    def reading(self, article: Article, human: Knowledge, scorer: LocalScorer) -> Article:
        """A scored article, with this organism's candidates and scores in place of the human."""
        chances = [self._chances(mention, human.kb) for mention in article.mentions]
        if not any(chances):
            return replace(article, mentions=())
        mentions = [
            replace(m, matches=self._matches(m, by_gene), twin_matches={}, is_ruled_out=False)
            for m, by_gene in zip(article.mentions, chances, strict=True)
        ]
        context = Context(replace(article, mentions=tuple(mentions)), human, 0, 0, None)
        other, shares = scorer.other_species(context), self._shares(context)
        linkable = (place for place, by_gene in enumerate(chances) if by_gene)
        for x, place in enumerate(linkable):
            total = sum(chances[place].values())
            parts = {gene: {"name": log(p / total)} for gene, p in chances[place].items()}
            named = stated_organisms(context, x)
            if any(self._is_named_by(entity, context) for entity in named):
                organism = SURE
            else:
                organism = other[x] * shares[x] * (1 - SURE if named else 1)
            scores = LocalScores(parts, total, organism)
            mentions[place] = replace(mentions[place], scores=scores)
        return replace(article, mentions=tuple(mentions))

    def _chances(self, mention: Mention, human: KnowledgeBase) -> dict[int, float]:
        """A human candidate's chance passes to its namesake. What is left goes by the name."""
        chances: dict[int, float] = defaultdict(float)
        belief = mention.gene_probability
        if scores := mention.scores:
            belief = max(belief * (0.5 if mention.sure_candidates else 1), scores.gene)
            for gene in scores.parts:
                for namesake, kind in self._named(human[gene].symbol).items():
                    if kind == "symbol":
                        chances[namesake] += scores.gene * exp(scores.log_share(gene))
        rest = max(belief - sum(chances.values()), 0)
        names = (mention.name, mention.twin, _PREFIX.sub("", mention.name))
        fits: Counter[int] = Counter()
        for name in filter(None, dict.fromkeys(names)):
            for gene, kind in self._named(name).items():
                is_identical = self.knowledge.gene(gene).symbol == name
                fits[gene] += 1 + 2 * (kind == "symbol") + 4 * is_identical
        for gene, fit in fits.items():
            chances[gene] += rest * fit / (fits.total() + 0.2)
        return {gene: chance for gene, chance in chances.items() if chance >= LEAST_CHANCE}

    def _matches(self, mention: Mention, genes: Collection[int]) -> dict[int, Match]:
        own = self._named(mention.name)
        return {
            g: Match(g, "folded" if g in own else "variant", own.get(g, "alias")) for g in genes
        }

    def _named(self, name: str) -> dict[int, str]:
        """The genes of this name, and which kind of name it is to each."""
        return self._index.get(fold(name)) or self._index.get(loose_key(name), {})

    @cached_property
    def _index(self) -> dict[str, dict[int, str]]:
        genes, names = self.knowledge.kb.genes, self.knowledge.kb.names
        own = set(genes.id[genes.taxon == self.taxon].tolist())
        index: dict[str, dict[int, str]] = defaultdict(dict)
        for gene, text, kind in zip(names.gene.tolist(), names.text, names.kind, strict=True):
            if gene in own:
                for key in filter(None, {fold(text), loose_key(text) if " " in text else ""}):
                    if kind == "symbol" or gene not in index[key]:
                        index[key][gene] = kind
        return dict(index)

    def _shares(self, context: Context) -> dict[int, float]:
        """For each mention, this organism's share of the cues to any but human."""

        def count(entities: list[Entity], weight: float) -> tuple[float, float]:
            cues = [
                e for e in entities if e.kind in (SPECIES, CELL_LINE) and e.value not in _NOT_OTHER
            ]
            return weight * sum(self._is_named_by(e, context) for e in cues), weight * len(cues)

        if not context.mentions:
            return {}
        title = context.entities_between(0, context.article.document.sections[0].end)
        prior = _UNNAMED.get(ORGANISMS.get(self.taxon, ""), 0), sum(_UNNAMED.values())
        whole = (prior, count(context.entities, 1), count(title, _IN_TITLE))
        shares = {}
        for x, beside in context.entities_beside.items():
            own, every = map(sum, zip(*whole, count(beside, _IN_SENTENCE), strict=True))
            shares[x] = own / every
        return shares

    def _is_named_by(self, entity: Entity, context: Context) -> bool:
        if self.taxon in ORGANISMS:
            return entity.value == ORGANISMS[self.taxon]
        return fold(context.article.document.text[entity.start : entity.end]) in self._own_names

    @cached_property
    def _own_names(self) -> frozenset[str]:
        lexicons = (self.knowledge.kb.species, KnowledgeBase.load().species)
        pairs = [
            pair for each in lexicons for pair in zip(each.text, each.id.tolist(), strict=True)
        ]
        return frozenset(
            fold(n) for n, taxon in (*pairs, *TAXON_CUES.items()) if taxon == self.taxon
        )
