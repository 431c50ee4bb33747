"""Learned local scores: what each mention's own evidence says, before the network weighs them all.

A link needs two things at once, which no single weighted sum can express: the name must denote
that gene, and the gene must be of the wanted organism. So each has a log-linear model of its own.
Mentions of mouse genes then teach what a gene's name looks like, and are not counted against it.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from math import exp, log
from pathlib import Path
from typing import Any, Self

import numpy as np

import mln
from biodata.errors import InputError, unknown
from gn.evidence import PREDICATES, Context
from gn.evidence.context import Shared
from gn.evidence.scores import SCORE_PREDICATES
from gn.evidence.species import stated_organisms
from gn.formula_sets import DECLARATIONS
from gn.knowledge import Knowledge
from gn.mentions import Article, LocalScores
from gn.storage import read_arrays, write_arrays

GENE_MODEL, HUMAN_MODEL, OTHER_MODEL = "gene", "human", "other"
ALONE = " alone"
"""Ends the names of the models that do not hear the article's other mentions."""
BIAS = "Bias"
"""The name under which a model keeps its constant term."""

_FORMAT = "genelogic local scores 1"
_RIVALS = "all candidates"
# Heard alone, a mention has next to no reason to take a candidate that another one lent it.
_LENT = -4.0
# The network is spared the names that no use makes this likely to be one gene.
LEAST_CHANCE = 0.02
SURE = 0.97

Feature = tuple[int | None, str, float]
"""A candidate gene, or None for the mention as a whole; a trait; and its value."""
Group = tuple[Sequence[int], list[Feature]]
Groups = Callable[[str], list[Group]]
Table = Mapping[str, Mapping[str, float]]
"""Weights by predicate and trait."""


def features(context: Context, name: str) -> Iterator[Group]:
    """A predicate's atoms, in groups of mentions that have the same ones."""
    has_gene, has_trait, is_real = layout(name)
    found = PREDICATES[name.lower()](context)
    if not isinstance(found, Shared):
        by_mention = defaultdict(list)
        for row in found:
            by_mention[row[0]].append(row[1:])
        found = Shared([((x,), rows) for x, rows in by_mention.items()])
    for mentions, rows in found.groups:
        yield (
            mentions,
            [
                (
                    row[0] if has_gene else None,
                    row[has_gene] if has_trait else "",
                    row[-1] if is_real else 1.0,
                )
                for row in rows
            ],
        )


@cache
def layout(name: str) -> tuple[bool, bool, bool]:
    """Whether a predicate has a gene, a trait and a value, after its mention."""
    usable = _usable_predicates()
    if name not in usable:
        raise InputError(unknown("predicate of one mention", name, usable))
    return "gene" in usable[name].types, "trait" in usable[name].types, bool(usable[name].returns)


@cache
def _usable_predicates() -> dict[str, Any]:
    return {
        name: declared
        for name, declared in mln.read_model([DECLARATIONS]).predicates.items()
        if name.lower() in PREDICATES
        and declared.types[0] == "mention"
        and set(declared.types[1:]) <= {"gene", "trait"}
        and name not in SCORE_PREDICATES
    }


@dataclass(frozen=True, eq=False)
class LocalScorer:
    """With no models, it leaves articles as they are."""

    models: Mapping[str, Table]

    def __call__(self, article: Article, knowledge: Knowledge, pmid: int | None = None) -> Article:
        """With scores on the mentions. `pmid` leaves out what was curated from that article."""
        if not self.models:
            return article
        context = Context(article, knowledge, 0, 0, pmid)
        groups = _kept_features(context)
        judged, alone = (self._genes(context, groups, GENE_MODEL + end) for end in ("", ALONE))
        human, human_alone = (
            self._species(context, groups, HUMAN_MODEL + end) for end in ("", ALONE)
        )
        worthwhile = {
            key
            for key, uses in context.with_twin.items()
            if any(judged[x][1] >= LEAST_CHANCE for x in uses)
        }
        scored = {}
        for x, mention in context.mentions.items():
            own = LocalScores(*alone[x], human_alone[x])
            scores = LocalScores(*judged[x], human[x], own)
            is_ruled_out = mention.key not in worthwhile
            scored[id(mention)] = replace(mention, scores=scores, is_ruled_out=is_ruled_out)
        return replace(article, mentions=tuple(scored.get(id(m), m) for m in article.mentions))

    def other_species(self, context: Context) -> dict[int, float]:
        """For each mention, the chance that it is not only human, if it is a gene."""
        return self._species(context, _kept_features(context), OTHER_MODEL)

    def _species(self, context: Context, groups: Groups, model: str) -> dict[int, float]:
        table = self.models[model]
        totals = dict.fromkeys(context.mentions, table[BIAS][""])
        for name in sorted(table.keys() - {BIAS}):
            weights = table[name]
            for mentions, found in groups(name):
                amount = sum([weights.get(trait, 0) * value for _, trait, value in found])
                for x in mentions:
                    totals[x] += amount
        chances = {x: _logistic(total) for x, total in totals.items()}
        # What the text says outright is not left to the article's other cues.
        for x, chance in chances.items() if model != OTHER_MODEL else ():
            if stated := {each.value for each in stated_organisms(context, x)}:
                chances[x] = max(chance, SURE) if "human" in stated else min(chance, 1 - SURE)
        return chances

    def _genes(
        self, context: Context, groups: Groups, model: str
    ) -> dict[int, tuple[dict[int, dict[str, float]], float]]:
        """What each predicate adds to each candidate, and the chance that any one is meant."""
        table = self.models[model]
        common = dict.fromkeys(context.mentions, table[BIAS][""])
        parts: dict[int, dict[int, dict[str, float]]] = {
            x: {gene: {} for gene in each.candidates} for x, each in context.mentions.items()
        }
        for name in sorted(table.keys() - {BIAS}):
            weights = table[name]
            for mentions, found in groups(name):
                amounts: dict[int | None, float] = {}
                for gene, trait, value in found:
                    amounts[gene] = amounts.get(gene, 0) + weights.get(trait, 0) * value
                for gene, amount in amounts.items():
                    for x in mentions:
                        if gene is None:
                            common[x] += amount
                        else:
                            parts[x][gene][name] = amount
        judged = {}
        for x, by_gene in parts.items():
            if model.endswith(ALONE):
                lent = filter(context.mentions[x].is_lent, list(by_gene))
                by_gene |= {gene: {"lent by another name": _LENT} for gene in lent}
            total = _log_sum_exp([sum(each.values()) for each in by_gene.values()])
            for each in by_gene.values():
                each[_RIVALS] = -total
            judged[x] = by_gene, _logistic(common[x] + total)
        return judged

    def save(self, path: Path) -> None:
        weights = {
            f"{model}\t{name}\t{' '.join(trait.splitlines())}": weight
            for model, table in self.models.items()
            for name, traits in table.items()
            for trait, weight in traits.items()
        }
        write_arrays(path, _FORMAT, names=list(weights), weights=np.array([*weights.values()]))

    @classmethod
    def load(cls, path: Path) -> Self:
        stored = read_arrays(path, _FORMAT)
        models: dict[str, dict[str, dict[str, float]]] = {}
        for key, weight in zip(stored["names"], stored["weights"].tolist(), strict=True):
            model, name, trait = key.split("\t", 2)
            models.setdefault(model, {}).setdefault(name, {})[trait] = weight
        return cls(models)


NO_SCORER = LocalScorer({})


def _kept_features(context: Context) -> Groups:
    """Several models read each predicate."""
    return cache(lambda name: list(features(context, name)))


def _logistic(value: float) -> float:
    return 1 / (1 + exp(-max(value, -30)))


def _log_sum_exp(values: Iterable[float]) -> float:
    top = max(values := list(values))
    return top + log(sum(exp(value - top) for value in values))
