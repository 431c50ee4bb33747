"""Learned local scores: what each mention's own evidence says, before the network weighs them all.

A link needs two things at once, which no single weighted sum can express: the name must denote
that gene, and the gene must be of the wanted organism. So each has a log-linear model of its own.
Mentions of mouse genes then teach what a gene's name looks like, and are not counted against it.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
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
from gn.formula_sets import DECLARATIONS
from gn.knowledge import Knowledge
from gn.mentions import Article, LocalScores
from gn.storage import read_arrays, write_arrays

GENE_MODEL, HUMAN_MODEL, OTHER_MODEL = "gene", "human", "other"
BIAS = "Bias"
"""The name under which a model keeps its constant term."""

_FORMAT = "genelogic local scores 1"
_RIVALS = "all candidates"
# The network is spared the names that no use makes this likely to be one gene.
LEAST_CHANCE = 0.02

Feature = tuple[int | None, str, float]
"""A candidate gene, or None for the mention as a whole; a trait; and its value."""
Table = Mapping[str, Mapping[str, float]]
"""Weights by predicate and trait."""


def features(context: Context, name: str) -> Iterator[tuple[Sequence[int], list[Feature]]]:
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
        judged, species = self._genes(context), self.species(context)
        worthwhile = {
            key
            for key, uses in context.with_twin.items()
            if any(judged[x][1] >= LEAST_CHANCE for x in uses)
        }
        scored = {
            id(mention): replace(
                mention,
                scores=LocalScores(*judged[x], *species[x]),
                is_ruled_out=mention.key not in worthwhile,
            )
            for x, mention in context.mentions.items()
        }
        return replace(article, mentions=tuple(scored.get(id(m), m) for m in article.mentions))

    def species(self, context: Context) -> dict[int, tuple[float, float]]:
        """For each mention, if it is a gene: the chances that it is human, and that it is other."""
        human, other = self.models[HUMAN_MODEL], self.models[OTHER_MODEL]
        totals = {x: [human[BIAS][""], other[BIAS][""]] for x in context.mentions}
        for name in sorted(human.keys() - {BIAS}):
            for mentions, found in features(context, name):
                for index, weights in enumerate((human[name], other[name])):
                    amount = sum([weights.get(trait, 0) * value for _, trait, value in found])
                    for x in mentions:
                        totals[x][index] += amount
        return {x: (_logistic(first), _logistic(second)) for x, (first, second) in totals.items()}

    def _genes(self, context: Context) -> dict[int, tuple[dict[int, dict[str, float]], float]]:
        """What each predicate adds to each candidate, and the chance that any one is meant."""
        table = self.models[GENE_MODEL]
        common = dict.fromkeys(context.mentions, table[BIAS][""])
        parts: dict[int, dict[int, dict[str, float]]] = {
            x: {gene: {} for gene in each.candidates} for x, each in context.mentions.items()
        }
        for name in sorted(table.keys() - {BIAS}):
            weights = table[name]
            for mentions, found in features(context, name):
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


def _logistic(value: float) -> float:
    return 1 / (1 + exp(-max(value, -30)))


def _log_sum_exp(values: Iterable[float]) -> float:
    top = max(values := list(values))
    return top + log(sum(exp(value - top) for value in values))
