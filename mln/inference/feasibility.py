"""When search finds no world that keeps the hard formulas: find one, or name those in conflict."""

import numpy as np

from mln.errors import ContradictionError
from mln.inference.layout import Layout
from mln.network import Network
from mln.syntax.writing import format_rule_body

_ATOMS_NAMED = 6
_MOST_CHECKS = 100


def feasible_world(layout: Layout, component: int) -> np.ndarray:
    """A world over one component's atoms that breaks no hard factor."""
    part = layout.network.subset(layout.network.component_of == component)
    hard = part.with_terms(part.hard_features[part.terms.feature])
    world = _satisfy(hard)
    if world is None:
        raise _conflict(hard)
    return world


def _satisfy(hard: Network) -> np.ndarray | None:
    from mln.inference.integer_program import solve

    return solve(hard, np.full(hard.factor_count, np.inf)).world


def _conflict(hard: Network) -> ContradictionError:
    """Drop each formula that the conflict can do without, then ever smaller runs of factors."""
    for feature in np.unique(hard.terms.feature):
        without = hard.with_terms(hard.terms.feature != feature)
        if _satisfy(without) is None:
            hard = without
    share, checks = 2, 0
    while share < 2 * hard.factor_count and checks + share <= _MOST_CHECKS:
        part, kept = np.arange(hard.factor_count) * share // hard.factor_count, hard
        dropped = np.zeros(share, bool)
        for index in np.unique(part):
            dropped[index] = True
            without = hard.with_terms(~dropped[part][hard.terms.factor])
            dropped[index] = _satisfy(without) is None
            kept = without if dropped[index] else kept
        hard, checks, share = kept, checks + share, max(2, 2 * int((~dropped).sum()))
    *others, last = hard.hard_rules(np.arange(hard.factor_count))
    cause = f"the hard formula {format_rule_body(last)} cannot hold"
    if others:
        named = (format_rule_body(r) + (f" ({r.place})" if r.place else "") for r in others)
        cause += f" together with {' and '.join(named)}"
    involved = np.unique(hard.graph.indices)
    atoms = [hard.atom_name(atom) for atom in involved[:_ATOMS_NAMED]]
    more = f" and {len(involved) - len(atoms):,} more" if len(involved) > len(atoms) else ""
    cause += f", given the evidence; the conflict is over {', '.join(atoms)}{more}"
    return ContradictionError(cause, last.place)
