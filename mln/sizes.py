"""How large a ground network is, and which formulas make it so."""

from typing import NamedTuple

import numpy as np

from mln.model import Rule
from mln.network import Network


class RuleSize(NamedTuple):
    """A factor that several rules give counts for each. Rules grounded together share the time."""

    rule: Rule
    atoms: int
    factors: int
    seconds: float


def rule_sizes(network: Network) -> list[RuleSize]:
    numbers = np.array([feature.number for feature in network.features], np.int32)
    owners = numbers[network.terms.feature]
    order = np.argsort(owners, kind="stable")
    bounds = np.searchsorted(owners[order], np.arange(len(network.model.rules) + 1))
    sizes = []
    for number, rule in enumerate(network.model.rules):
        factors = np.unique(network.terms.factor[order[bounds[number] : bounds[number + 1]]])
        atoms = np.unique(network.graph.take_rows(factors).indices)
        sizes.append(RuleSize(rule, len(atoms), len(factors), float(network.seconds[number])))
    return sizes
