"""MaxWalkSAT (Kautz, Selman and Jiang, 1997), changed so that it does not stall on large models.

The classic walk keeps making random moves everywhere, so a large world is never good everywhere at
once. Here each try satisfies the hard factors by WalkSAT, anneals the noise away, and then takes
short walks from costly factors, undoing each back to the best world it met.
"""

from typing import Any

import numpy as np

from mln.compiled import helper, kernel, widen
from mln.inference.state import (
    State,
    assign,
    below,
    factors_of,
    is_costly,
    leads_out,
    move_cost,
    next_pending,
    refresh,
    seed_stream,
    sweep,
    uniform,
    variables_of,
)

NOISE = 0.3
LONGEST_WALK = 200
MOST_TRIES = 12
USUAL_WORK = 20_000_000
HOTTEST, COLDEST = 1.5, 0.05  # in units of a typical factor's cost


@kernel
def search(
    s: State, components: np.ndarray, ids: np.ndarray, seed: int, effort: float, solved: np.ndarray
) -> None:
    """Leave each component in the best world found. `solved` says if that breaks no hard factor."""
    for c in ids:
        seed_stream(s, components[c], seed)
        solved[c] = _search_component(s, components[c], effort)
        components[c].progress = 1.0


@helper
def _search_component(s: State, component: Any, effort: float) -> bool:
    """Small components get many tries, and stop once several agree. Work counts edges visited."""
    r, size = s.registers[0], component.size
    usual = min(5_000 + 300 * size, USUAL_WORK + 9 * size)
    per_try, tries = int(effort * usual), max(1, min(MOST_TRIES, USUAL_WORK // usual))
    typical, best, agreed = _typical_cost(s, component), np.inf, 0
    for attempt in range(tries):
        if not start(s, component, attempt > 0):
            continue
        _anneal(s, component, typical, per_try // 2, 0.5 / tries)
        _walk_about(s, component, typical, per_try // 2, 0.5 / tries)
        _descend(s, component, typical)
        agreed = 1 if r.cost < best else agreed + (r.cost == best)
        if r.cost < best:
            best = r.cost
            for v in variables_of(s, component):
                s.variables[v].best = s.variables[v].value
        if agreed >= min(effort, 1) * (5 if size < 300 else 2) or s.stop[0]:
            break
    for v in variables_of(s, component):
        s.variables[v].value = s.variables[v].best
    return best < np.inf


@helper
def start(s: State, component: Any, at_random: bool) -> bool:
    """Begin at a random world, or at the emptiest, and satisfy the hard factors by WalkSAT."""
    r = s.registers[0]
    for v in variables_of(s, component):
        variable = s.variables[v]
        variable.value = below(r, variable.values) if at_random else variable.values - 1
    refresh(s, component)
    limit = r.work + 200_000 + 100 * component.size
    while r.broken and r.work < limit and not s.stop[0]:
        v, value = _repair(s, next_pending(s, True), uniform(r) < NOISE)
        if v >= 0:
            assign(s, v, value)
    return r.broken == 0


@helper
def _typical_cost(s: State, component: Any) -> float:
    """The geometric mean, summed in integers so that the order of the factors does not matter."""
    exponents, count = 0, 0
    for f in factors_of(s, component):
        cost = abs(s.factors[f].cost)
        if 0 < cost < np.inf:
            exponents, count = exponents + int(np.log(cost) * 64), count + 1
    return np.exp(exponents / 64 / max(count, 1))


@helper
def _anneal(s: State, component: Any, typical: float, budget: int, share: float) -> None:
    r = s.registers[0]
    began, reported = r.work, component.progress
    while r.work - began < budget and not s.stop[0]:
        done = (r.work - began) / budget
        temperature = typical * HOTTEST * np.exp(np.log(COLDEST / HOTTEST) * done)
        sweep(s, component, 1 / temperature, s.options[:0])
        component.progress = reported + share * done
    _descend(s, component, typical)


@helper
def _descend(s: State, component: Any, typical: float) -> None:
    before = np.inf
    while s.registers[0].cost < before and not s.stop[0]:
        before = s.registers[0].cost
        sweep(s, component, 1e12 / typical, s.options[:0])


@helper
def _walk_about(s: State, component: Any, typical: float, budget: int, share: float) -> None:
    r, variables = s.registers[0], variables_of(s, component)
    began, reported = r.work, component.progress
    while r.work - began < budget and not s.stop[0]:
        v = variables[below(r, len(variables))]
        variable = s.variables[v]
        value = (variable.value + 1 + below(r, variable.values - 1)) % variable.values
        r.work += 8
        if _eases(s, variable, variable.value) or _eases(s, variable, value):
            # Mostly short walks, and now and then one long enough to turn a whole cluster over.
            _walk(s, v, value, min(int(3 / uniform(r)), LONGEST_WALK), typical)
            component.progress = reported + share * min((r.work - began) / budget, 1)


@helper
def _eases(s: State, variable: Any, value: int) -> bool:
    """Whether flipping this value's atom is a step out of some costly factor."""
    if value >= variable.atoms:
        return False
    atom = s.atoms[variable.first + value]
    for occurrence in range(atom.start, atom.end):
        factor = s.factors[s.atom_factors[occurrence]]
        change = s.atom_coefficients[occurrence] * (1 - 2 * atom.on)
        if is_costly(factor) and leads_out(factor, change):
            return True
    s.registers[0].work += atom.end - atom.start
    return False


@helper
def _walk(s: State, first: int, first_value: int, patience: int, typical: float) -> None:
    """Make a move, then mend what it broke, greedily and moving no variable twice."""
    r = s.registers[0]
    v, value = widen(first), widen(first_value)
    r.stamp += 1
    r.frontier, s.frontier[0], s.variables[v].queued = 1, v, r.stamp
    best_cost, best_steps, steps = r.cost, 0, 0
    while v >= 0:
        s.trail[2 * steps], s.trail[2 * steps + 1] = v, s.variables[v].value
        s.variables[v].tabu = r.stamp
        assign(s, v, value)
        steps += 1
        if r.broken == 0 and (r.cost < best_cost or (r.cost == best_cost and best_steps == 0)):
            best_cost, best_steps = r.cost, steps
        if steps - best_steps >= patience + (4 * patience if r.broken else 0):
            break
        if r.broken:
            v, value = _repair(s, next_pending(s, False), uniform(r) < NOISE / 2)
        else:
            v, value = _cheapest_on_frontier(s, typical)
    r.frontier = 0
    r.stamp += 1
    for step in range(steps - 1, best_steps - 1, -1):
        assign(s, widen(s.trail[2 * step]), widen(s.trail[2 * step + 1]))


@helper
def _cheapest_on_frontier(s: State, penalty: float) -> tuple[int, int]:
    r = s.registers[0]
    least, chosen, chosen_value = np.inf, -1, 0
    for v in s.frontier[: r.frontier]:
        variable = s.variables[v]
        if variable.tabu == r.stamp:
            continue
        for value in range(variable.values):
            if value != variable.value:
                breaks, delta = move_cost(s.atoms, variable, value)
                cost = delta + breaks * penalty
                if cost < least or (cost == least and v < chosen):
                    least, chosen, chosen_value = cost, v, value
        r.work += variable.values - 1
    return chosen, chosen_value


@helper
def _repair(s: State, f: int, at_random: bool) -> tuple[int, int]:
    """A move toward satisfying a hard factor: any, or the one that breaks and costs the least."""
    r, factor = s.registers[0], s.factors[f]
    fewest, least, chosen, chosen_value = 2**40, np.inf, -1, 0
    for edge in range(factor.start, factor.end):
        atom = s.atoms[s.factor_atoms[edge]]
        variable = s.variables[atom.variable]
        change = s.factor_coefficients[edge] * (1 - 2 * atom.on)
        if variable.tabu == r.stamp or not leads_out(factor, change):
            continue
        own = s.factor_atoms[edge] - variable.first
        for value in range(variable.values) if atom.on else range(own, own + 1):
            if value != variable.value:
                breaks, delta = (
                    (0, uniform(r)) if at_random else move_cost(s.atoms, variable, value)
                )
                if breaks < fewest or (breaks == fewest and delta < least):
                    fewest, least, chosen, chosen_value = breaks, delta, atom.variable, value
    r.work += 4 + factor.end - factor.start
    return chosen, chosen_value
