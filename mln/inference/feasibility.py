"""When search finds no world that keeps the hard formulas: find one, or name those in conflict."""

import numpy as np

from mln.errors import ContradictionError
from mln.inference.layout import Layout
from mln.network import Network
from mln.syntax.writing import format_rule_body

_ATOMS_NAMED = 6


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
    """Drop each formula that the conflict can do without, then the components that are fine."""
    for feature in np.unique(hard.terms.feature):
        without = hard.with_terms(hard.terms.feature != feature)
        if _satisfy(without) is None:
            hard = without
    while hard.component_count > 1:
        half = hard.component_of < hard.component_count // 2
        hard = hard.subset(half if _satisfy(hard.subset(half)) is None else ~half)
    *others, last = hard.hard_rules(np.arange(hard.factor_count))
    cause = f"the hard formula {format_rule_body(last)} cannot hold"
    if others:
        named = (format_rule_body(r) + (f" ({r.place})" if r.place else "") for r in others)
        cause += f" together with {' and '.join(named)}"
    atoms = [hard.atom_name(atom) for atom in range(min(hard.atom_count, _ATOMS_NAMED))]
    more = f" and {hard.atom_count - len(atoms):,} more" if hard.atom_count > len(atoms) else ""
    cause += f", given the evidence; the conflict is over {', '.join(atoms)}{more}"
    return ContradictionError(cause, last.place)
