"""Evidence on whether a mention names one gene at all."""

from math import log, log1p
from statistics import fmean

from gn.evidence.context import Context, Rows, predicate
from gn.knowledge import SPECIES
from gn.mentions import Mention
from gn.spelling import fold, shape

_LEAST_PROBABILITY = 0.002


@predicate
def tagged_as(context: Context) -> Rows:
    return ((x, mention.origin) for x, mention in context.mentions.items())


@predicate
def tagger_belief(context: Context) -> Rows:
    """The tagger's probabilities here, and over all uses of the name and its abbreviation."""
    mentions = context.mentions
    for key, uses in context.by_name.items():
        group = [mentions[x] for x in context.with_twin[key]]
        mean = fmean(each.gene_probability for each in group)
        shared = {
            "mean gene": _log_odds(mean),
            "top gene": _log_odds(max(each.gene_probability for each in group)),
            "mean other": _log_odds(fmean(each.other_probability for each in group)),
            "uses": log1p(len(group)),
            "length": log(len(key) + 1) - 1.5,
        }
        for x in uses:
            yield x, "gene", _log_odds(mentions[x].gene_probability)
            yield x, "other", _log_odds(mentions[x].other_probability)
            yield from ((x, label, value) for label, value in shared.items())


@predicate
def own_belief(context: Context) -> Rows:
    """The tagger's probabilities for this use of the name alone."""
    for x, mention in context.mentions.items():
        yield x, "gene", _log_odds(mention.gene_probability)
        yield x, "other", _log_odds(mention.other_probability)
        yield x, "other chance", mention.other_probability
        yield x, "length", log(len(mention.key) + 1) - 1.5


def _log_odds(probability: float) -> float:
    """Scaled to about the range of the other evidence."""
    return log((probability + _LEAST_PROBABILITY) / (1 - probability + _LEAST_PROBABILITY)) / 3


@predicate
def also_names(context: Context) -> Rows:
    """The span is also a tissue, a cell line or a chromosome location."""
    for x, mention in context.mentions.items():
        for entity in context.entities_beside[x]:
            if entity.kind != SPECIES and entity.start <= mention.start < mention.end <= entity.end:
                yield x, entity.kind


@predicate
def name_form(context: Context) -> Rows:
    families = context.knowledge.family_keys

    def describe(mention: Mention) -> Rows:
        yield (f"shape {shape(mention.name)[:5]}",)
        for role, name in ("name", mention.name), ("twin", mention.twin):
            if fold(name) in families:
                yield (f"{role} is a family",)
            if " " in name:
                yield (f"{role} ends {name.rsplit(maxsplit=1)[-1].lower()}",)
        if mention.is_plural:
            yield ("plural",)

    return context.each_name(describe)


@predicate
def spelled(context: Context) -> Rows:
    return ((x, mention.key) for x, mention in context.mentions.items())


@predicate
def beside(context: Context) -> Rows:
    """The word on each side of the mention."""
    tokens = context.article.tokens
    for x, inside in context.tokens_of.items():
        after = tokens.words[inside.stop : inside.stop + 2]
        before = tokens.words[max(inside.start - 1, 0) : inside.start]
        yield x, f"after {' '.join(after if after[:1] in (['-'], ['(']) else after[:1]).lower()}"
        yield x, f"before {' '.join(before).lower()}"
        if tokens.joined[inside.start] or tokens.joined[inside.stop]:
            yield x, "inside a word"
