"""Why each link was made: what every formula would lose if that one decision were changed.

All other mentions keep their links meanwhile. The changes of a whole batch are the rows of one
sparse matrix, so two products with the ground network give every effect.
"""

from __future__ import annotations

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

import mln
from biodata.document import Annotation, Document
from biodata.explanation import Explanation, Reason, RunnerUp, Weight
from mln.syntax.writing import format_rule_body

if TYPE_CHECKING:
    from gn.network import ArticleNetwork, World

Floats = NDArray[np.float64]

_RUNNERS_UP, _WEIGHTS_SHOWN, _DECIMALS = 3, 3, 3


@dataclass(frozen=True)
class _Decision:
    """A mention's link, and the atoms to flip for each thing that might have been decided."""

    mention: int
    gene: int
    to_unlink: list[int]
    rivals: list[tuple[int, float, list[int]]]
    """Each with its gene and probability."""


def explained(
    network: ArticleNetwork, weights: Floats, world: World, chances: Floats
) -> list[Document]:
    """What `network.links` gives, with an explanation on each link."""
    decisions = list(_decisions(network.network, world, chances))
    changes = [flips for d in decisions for flips in (d.to_unlink, *(r[2] for r in d.rivals))]
    reasons = _reasons(network.network, weights, _effects(network.network, weights, world, changes))
    by_article = defaultdict(list)
    for decision in decisions:
        for_link = next(reasons)
        runners_up = tuple(
            RunnerUp(gene, network.kb[gene].symbol, chance, next(reasons))
            for gene, chance, _ in decision.rivals
        )
        end = network.mentions[decision.mention].end
        by_article[network.article_of[decision.mention]].append(
            (end, decision.gene, Explanation(for_link, runners_up))
        )
    return [
        document.with_annotations(_attach(link, by_article[index]) for link in document.annotations)
        for index, document in enumerate(network.links(world, chances))
    ]


def _attach(link: Annotation, decided: Sequence[tuple[int, int, Explanation]]) -> Annotation:
    """A link's span may be wider than its mention, and take in another one."""
    first, last = (bisect_right(decided, at, key=lambda d: d[0]) for at in (link.start, link.end))
    inside = decided[first : max(last, first + 1)]
    _, _, explanation = next((each for each in inside if each[1] in link.ids), inside[0])
    return replace(link, explanation=explanation)


def _decisions(network: mln.Network, world: World, chances: Floats) -> Iterator[_Decision]:
    # To unlink a mention is also to deny what else was inferred of it, such as HumanGene(x).
    inferred, candidates = defaultdict(list), defaultdict(list)
    for name, table in network.tables.items():
        if network.model.predicates[name].types.count("mention") == 1:
            true = table.take(world[table.ids] & network.optional[network.variable_of[table.ids]])
            for x, atom in zip(true.columns[0].tolist(), true.ids.tolist(), strict=True):
                inferred[x].append(atom)
    table = network.atoms("NormalizeTo")
    for (x, gene), atom in zip(table.rows(), table.ids.tolist(), strict=True):
        candidates[int(x)].append((-round(float(chances[atom]), 9), int(gene), atom))
    for x, options in sorted(candidates.items()):
        for gene, chosen in ((gene, atom) for _, gene, atom in options if world[atom]):
            rivals = [
                (other, round(-minus_chance, _DECIMALS), [chosen, atom])
                for minus_chance, other, atom in sorted(options)
                if atom != chosen
            ]
            yield _Decision(x, gene, inferred[x], rivals[:_RUNNERS_UP])


def _effects(
    network: mln.Network, weights: Floats, world: World, changes: Sequence[list[int]]
) -> csr_array:
    """Changes × features: how much more each feature costs once those atoms are flipped."""
    atoms = np.array([atom for change in changes for atom in change], np.intp)
    starts = np.cumsum([0, *map(len, changes)])
    flips = csr_array((1 - 2 * world[atoms], atoms, starts), (len(changes), network.atom_count))
    # Changes × factors: first how far each factor's sum moves, then whether that breaks it.
    moved = (flips @ network.graph.to_scipy().T).tocsr()
    factors = moved.indices
    sums = (network.graph @ world)[factors] + moved.data
    is_broken = (network.low[factors] <= sums) & (sums <= network.high[factors])
    moved.data = is_broken.astype(float) - network.broken(world)[factors]
    factor, feature, multiplier = network.terms
    costs = np.where(network.hard_features, 0, weights)[feature] * multiplier
    effects = moved @ csr_array((costs, (factor, feature)), (network.factor_count, len(weights)))
    effects.eliminate_zeros()
    return effects


def _reasons(
    network: mln.Network, weights: Floats, effects: csr_array
) -> Iterator[tuple[Reason, ...]]:
    """For each row, its features gathered by formula."""
    features, rules = network.features, network.model.rules
    formulas = [" ".join(format_rule_body(rule).split()) for rule in rules]
    cases = [", ".join(map(str, feature.constants)) for feature in features]
    row = np.repeat(np.arange(effects.shape[0]), np.diff(effects.indptr))
    rule = np.array([feature.number for feature in features], np.intp)[effects.indices]
    # Features are numbered as a batch meets them, so a tie must be settled by their names.
    rank = np.argsort(np.argsort(cases, kind="stable"))[effects.indices]
    order = np.lexsort((rank, -abs(effects.data).round(9), rule, row))
    row, rule, amounts = row[order], rule[order], effects.data[order]
    firsts = np.flatnonzero(np.diff(row * len(rules) + rule, prepend=-1))
    totals = _rounded(np.add.reduceat(amounts, firsts))
    parts = list(zip(effects.indices[order].tolist(), _rounded(amounts), strict=True))

    @cache
    def reason(number: int, total: float, heaviest: tuple[tuple[int, float], ...]) -> Reason:
        shown = (Weight(cases[each], float(weights[each]), effect) for each, effect in heaviest)
        return Reason(formulas[number], rules[number].group, total, tuple(shown))

    found: list[list[Reason]] = [[] for _ in range(effects.shape[0])]
    bounds = pairwise([*firsts.tolist(), len(order)])
    groups = zip(row[firsts].tolist(), rule[firsts].tolist(), totals, bounds, strict=True)
    for change, number, total, (first, last) in groups:
        if total:
            heaviest = tuple(parts[first : min(last, first + _WEIGHTS_SHOWN)])
            found[change].append(reason(number, total, heaviest))
    return (tuple(sorted(each, key=lambda reason: -abs(reason.effect))) for each in found)


def _rounded(values: Floats) -> list[float]:
    """Twice, so that the order of a sum cannot tip a value that ends in 5."""
    return (values.round(9).round(_DECIMALS) + 0.0).tolist()
