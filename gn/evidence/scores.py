"""The learned local scores as real-valued evidence."""

from collections import defaultdict
from math import exp, log

from gn.evidence.context import Context, Rows, predicate
from gn.mentions import LocalScores, Mention
from gn.spelling import fold

SCORE_PREDICATES = frozenset([
    "LocalScore", "LocalOdds", "DiscourseScore", "DiscourseOdds", "RepeatedScore", "RepeatedOdds",
    "Support",
])  # fmt: skip
_LEAST_SUPPORT, _LEAST_CHANCE = 0.1, 1e-3


@predicate
def local_score(context: Context) -> Rows:
    """The parts sum to the log of a candidate's share among those of its mention."""
    for x, scores in context.scores.items():
        for gene, parts in (scores.alone or scores).parts.items():
            yield from ((x, gene, name, value) for name, value in parts.items())


@predicate
def local_odds(context: Context) -> Rows:
    for x, scores in context.scores.items():
        yield from ((x, *part) for part in _odds(scores.alone or scores).items())


@predicate
def discourse_score(context: Context) -> Rows:
    for x, scores in context.scores.items():
        if alone := scores.alone:
            yield from ((x, g, scores.log_share(g) - alone.log_share(g)) for g in scores.parts)


@predicate
def discourse_odds(context: Context) -> Rows:
    for x, scores in context.scores.items():
        if scores.alone:
            alone = _odds(scores.alone)
            yield from ((x, part, value - alone[part]) for part, value in _odds(scores).items())


@predicate
def repeated_score(context: Context) -> Rows:
    for x, repeats in _repeats(context).items():
        scores = context.scores[x]
        yield from ((x, gene, repeats * scores.log_share(gene)) for gene in scores.parts)


@predicate
def repeated_odds(context: Context) -> Rows:
    for x, repeats in _repeats(context).items():
        yield x, "odds", repeats * sum(_odds(context.scores[x]).values())
        yield x, "constant", repeats


@predicate
def support(context: Context) -> Rows:
    """How surely another of the article's names stands for a gene."""
    chances: dict[int, dict[str, float]] = defaultdict(dict)
    for x, scores in context.scores.items():
        key = context.mentions[x].key
        for gene in scores.parts:
            chance = scores.gene * exp(scores.log_share(gene))
            if chance > chances[gene].get(key, _LEAST_SUPPORT):
                chances[gene][key] = chance

    def describe(mention: Mention) -> Rows:
        own = (mention.key, fold(mention.twin))
        for gene in mention.candidates:
            if others := [chance for key, chance in chances[gene].items() if key not in own]:
                yield gene, "whole" if gene in mention.sure_candidates else "partial", max(others)

    return context.each_name(describe)


def _repeats(context: Context) -> dict[int, float]:
    """The share of a mention's evidence that the other uses of its name also bring."""
    uses = {x: len(context.with_twin[context.mentions[x].key]) for x in context.scores}
    return {x: 1 - 1 / count for x, count in uses.items() if count > 1}


def _odds(scores: LocalScores) -> dict[str, float]:
    """The parts sum to the log odds that a mention is one gene, and of the wanted organism."""
    against = log(1 - scores.gene * scores.organism + _LEAST_CHANCE) / 2
    chances = {"names one gene": scores.gene, "species": scores.organism}
    return {part: log(chance + _LEAST_CHANCE) - against for part, chance in chances.items()}
