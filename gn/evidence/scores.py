"""The learned local scores as real-valued evidence, and the ties along which they spread."""

import re
from collections import defaultdict
from collections.abc import Iterable
from math import exp, log
from statistics import fmean

from gn.evidence.context import Context, Rows, predicate
from gn.mentions import Mention
from gn.spelling import fold

SCORE_PREDICATES = frozenset(
    ["LocalScore", "LocalOdds", "RepeatedScore", "RepeatedOdds", "PooledOdds", "Support"]
)
_STEM = re.compile(r"(?<=[A-Z]{2})\d.*|(?<=[A-Z]{3})[A-Z]$")
_LEAST_SUPPORT = 0.1


@predicate
def local_score(context: Context) -> Rows:
    """The parts sum to the log of a candidate's share among those of its mention."""
    for x, scores in context.scores.items():
        for gene, parts in scores.parts.items():
            yield from ((x, gene, name, value) for name, value in parts.items())


@predicate
def local_odds(context: Context) -> Rows:
    """The parts sum to the log odds that the mention is one gene, and of the wanted organism."""
    for x, scores in context.scores.items():
        as_gene = _log_odds(scores.gene)
        yield x, "names one gene", as_gene
        yield x, "species", _log_odds(scores.gene * scores.organism) - as_gene


@predicate
def repeated_score(context: Context) -> Rows:
    for x, repeats in _repeats(context).items():
        for gene, parts in context.scores[x].parts.items():
            yield x, gene, repeats * sum(parts.values())


@predicate
def repeated_odds(context: Context) -> Rows:
    for x, repeats in _repeats(context).items():
        scores = context.scores[x]
        yield x, "odds", repeats * _log_odds(scores.gene * scores.organism)
        yield x, "constant", repeats


@predicate
def pooled_odds(context: Context) -> Rows:
    """How far the other uses of a name, and the article's other names, differ from a mention."""
    scores = context.scores
    gene = {x: _log_odds(each.gene) for x, each in scores.items()}
    species = {x: _log_odds(each.organism) for x, each in scores.items()}
    for key, uses in context.by_name.items() if scores else ():
        group = context.with_twin[key]
        pooled = [
            ("mean gene", gene, fmean(gene[x] for x in group)),
            ("top gene", gene, max(gene[x] for x in group)),
            ("first gene", gene, gene[min(group)]),
            ("mean species", species, fmean(species[x] for x in group)),
            ("top species", species, max(species[x] for x in group)),
            ("first species", species, species[min(group)]),
        ]
        for x in uses:
            yield from ((x, label, value - own[x]) for label, own, value in pooled)


@predicate
def support(context: Context) -> Rows:
    """How surely the article's other names stand for a gene, or for its partners or relatives."""
    chances: dict[int, dict[str, float]] = defaultdict(dict)
    for x, scores in context.scores.items():
        key = context.mentions[x].key
        for gene, parts in scores.parts.items():
            chance = scores.gene * exp(sum(parts.values()))
            if chance > max(chances[gene].get(key, 0), _LEAST_SUPPORT):
                chances[gene][key] = chance
    families = defaultdict(set)
    family_of = {g: _STEM.sub("", context.knowledge.gene(g).symbol) for g in context.names_of}
    for gene in chances:
        families[family_of[gene]].add(gene)

    def describe(mention: Mention) -> Rows:
        own = (mention.key, fold(mention.twin))

        def best(genes: Iterable[int]) -> float:
            found = (chances.get(gene, {}).items() for gene in genes)
            return max((p for each in found for key, p in each if key not in own), default=0)

        for gene in mention.candidates:
            firmness = "sure" if gene in mention.sure_candidates else "loose"
            yield gene, f"same gene, {firmness} match", best([gene])
            yield gene, f"relative, {firmness} match", best(families[family_of[gene]] - {gene})
            yield gene, "partner", best(context.partners_of[gene])

    return (row for row in context.each_name(describe) if row[-1])


def _repeats(context: Context) -> dict[int, float]:
    """The share of a mention's evidence that the other uses of its name also bring."""
    uses = {x: len(context.with_twin[context.mentions[x].key]) for x in context.scores}
    return {x: 1 - 1 / count for x, count in uses.items() if count > 1}


def _log_odds(chance: float) -> float:
    return log((chance + 1e-4) / (1 - chance + 1e-4))
