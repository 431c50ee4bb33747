"""Markov chains over worlds: Gibbs sampling, and MC-SAT (Poon and Domingos, 2006).

MC-SAT binds a random set of the satisfied factors and moves among the worlds that keep them.
SampleSAT, the usual move, is not uniform over those, which biases the marginals. Here the move is a
*push*: change a variable, then whichever others the bound factors force. A push is kept only if the
same push leads back, so the chain is reversible and exact. Gibbs sampling uses pushes too, to cross
hard factors that no change of a single variable can.
"""

from typing import Any

import numpy as np

from mln.compiled import helper, kernel, scramble, widen
from mln.inference.maxwalksat import start
from mln.inference.state import (
    LISTED,
    State,
    below,
    broken_at,
    factors_of,
    is_costly,
    leads_out,
    list_pending,
    next_pending,
    refresh,
    seed_stream,
    sweep,
    uniform,
    variables_of,
)

BOUND, WEIGHED = 2, 4
WARMING_SWEEPS = 40
MCSAT_PERIODS = {"gibbs": 0, "mcsat": 1, "auto": 8}


@kernel
def begin_chain(
    s: State, components: np.ndarray, ids: np.ndarray, seed: int, started: np.ndarray
) -> None:
    """Start at a random world, and bring the weights up from nearly nothing to their own size."""
    for c in ids:
        seed_stream(s, components[c], seed)
        started[c] = False
        for attempt in range(3):
            started[c] = started[c] or start(s, components[c], attempt < 2)
        for step in range(WARMING_SWEEPS):
            if started[c] and not s.stop[0]:
                sweep(s, components[c], ((step + 1) / WARMING_SWEEPS) ** 2, s.options[:0])


@kernel
def advance_chain(
    s: State,
    components: np.ndarray,
    ids: np.ndarray,
    seed: int,
    steps: np.ndarray,
    period: int,
    sums: np.ndarray,
    broken: np.ndarray,
) -> None:
    """Take `steps[c]` steps in component c, each of which ends with a pass of Gibbs sampling.

    One step in `period`, at random, begins with an MC-SAT move; none does if that is 0. Each adds
    the atoms' conditional probabilities to `sums`, and 1 to `broken` for each broken factor,
    unless these are empty.
    """
    for c in ids:
        component = components[c]
        seed_stream(s, component, seed)
        refresh(s, component)
        for _ in range(steps[c]):
            if s.stop[0]:
                return
            slicing = period > 0 and below(s.registers[0], period) == 0
            if slicing or component.hard:
                _bind(s, component, slicing)
                _push_about(s, component)
                refresh(s, component)
            sweep(s, component, 1.0, sums)
            if len(broken):
                for f in factors_of(s, component):
                    broken[f] += broken_at(s.factors[f], s.factors[f].total)


@helper
def _bind(s: State, component: Any, slicing: bool) -> None:
    """Mark each factor as bound, as weighed in the acceptance test, or as left out of this step."""
    r = s.registers[0]
    r.pending = 0
    for f in factors_of(s, component):
        factor = s.factors[f]
        if factor.cost == np.inf:
            s.marks[f] = BOUND
        elif not slicing or factor.end - factor.start == 1:
            s.marks[f] = WEIGHED
        else:
            bound = not is_costly(factor) and uniform(r) > np.exp(-abs(factor.cost))
            s.marks[f] = BOUND if bound else 0


@helper
def _push_about(s: State, component: Any) -> None:
    r, variables = s.registers[0], variables_of(s, component)
    # A fixed number of pushes that are all accepted could undo each other in every step.
    for _ in range(len(variables) // 32 + min(len(variables), 6) + below(r, 2)):
        # The chance of a length falls as its cost rises, so long pushes do not dominate the time.
        v, salt, longest = variables[below(r, len(variables))], below(r, 2**31), int(4 / uniform(r))
        if s.stop[0] or _partner(s.variables[v], salt) == s.variables[v].value:
            continue
        there, kept, cost = _push(s, v, salt, longest, s.trail)
        kept = kept and (cost <= 0 or uniform(r) <= np.exp(-cost))
        if kept and there > 1:
            stamp, way_back = r.stamp, s.trail[there:]
            for moved in s.trail[:there]:
                s.variables[moved].queued = stamp
            back, kept, _ = _push(s, v, salt, there, way_back)
            for moved in way_back[:back]:
                kept = kept and back == there and s.variables[moved].queued == stamp
                _swap(s, widen(moved), salt)
        if not kept:
            for moved in s.trail[:there]:
                _swap(s, widen(moved), salt)
        next_pending(s, False)


@helper
def _push(
    s: State, first: int, salt: int, longest: int, trail: np.ndarray
) -> tuple[int, bool, float]:
    """Gives the number of variables moved, whether all bound factors hold, and the added cost."""
    r = s.registers[0]
    r.stamp += 1
    v, length, cost = widen(first), 0, 0.0
    while v >= 0 and length < longest:
        cost += _swap(s, v, salt)
        s.variables[v].tabu, trail[length], length = r.stamp, v, length + 1
        f = next_pending(s, False)
        if f < 0:
            return length, True, cost
        v = _forced(s, f, salt)
    return length, False, cost


@helper
def _partner(variable: Any, salt: int) -> int:
    """The salt pairs off a variable's values. An even one pairs all variables' values alike."""
    if variable.values == 2:
        return 1 - variable.value
    own = widen(scramble(salt + variable.rank) >> np.uint64(33)) if salt & 1 else salt >> 1
    return (own - variable.value) % variable.values


@helper
def _forced(s: State, f: int, salt: int) -> int:
    """Of the unmoved variables that can mend a factor, the first in the salt's random order."""
    factor, chosen, highest = s.factors[f], -1, np.uint64(0)
    for edge in range(factor.start, factor.end):
        atom = s.atoms[s.factor_atoms[edge]]
        variable = s.variables[atom.variable]
        partner = _partner(variable, salt)
        flips = (s.factor_atoms[edge] - variable.first == partner) != (atom.on == 1)
        change = s.factor_coefficients[edge] * (1 - 2 * atom.on)
        if flips and variable.tabu != s.registers[0].stamp and leads_out(factor, change):
            priority = scramble((salt << 31) + variable.rank)
            if priority >= highest:
                chosen, highest = atom.variable, priority
    return chosen


@helper
def _swap(s: State, v: int, salt: int) -> float:
    """Move a variable to its partner value, updating totals only. Gives the weighed cost."""
    variable, cost = s.variables[v], 0.0
    partner = _partner(variable, salt)
    for value in (widen(variable.value), partner):
        if value == variable.atoms:
            continue
        atom = s.atoms[variable.first + value]
        step, atom.on = 1 - 2 * atom.on, 1 - atom.on
        for occurrence in range(atom.start, atom.end):
            f = s.atom_factors[occurrence]
            factor, was = s.factors[f], broken_at(s.factors[f], s.factors[f].total)
            factor.total += step * s.atom_coefficients[occurrence]
            if s.marks[f] == WEIGHED:
                cost += factor.cost * (broken_at(factor, factor.total) - was)
            elif s.marks[f] & (BOUND | LISTED) == BOUND and is_costly(factor):
                list_pending(s, f)
    variable.value = partner
    return cost
