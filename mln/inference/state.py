"""A world under local change. Each atom knows at all times what flipping it would cost.

Variable value i means that its atom i is true; one more value, if it is optional, that none is.
"""

from typing import Any, NamedTuple

import numpy as np

from mln.compiled import helper, inline, kernel, scramble, widen


def _record(**fields: str) -> np.dtype:
    return np.dtype(list(fields.items()), align=True)


# `start` and `end` delimit edges. A hard factor's cost is infinite.
FACTOR = _record(cost="f8", total="i4", low="i4", high="i4", reach="i4", start="i4", end="i4")
# Flipping an atom changes the soft cost by `delta`, and the broken hard factors by `breaks`.
ATOM = _record(delta="f8", breaks="i4", on="i4", variable="i4", start="i4", end="i4")
# A variable is `entangled` if some factor holds two of its atoms. `rank` is within its component.
VARIABLE = _record(
    **dict.fromkeys(("first", "atoms", "values", "value", "best", "rank", "entangled"), "i4"),
    tabu="i8",
    queued="i8",
)
COMPONENT = _record(
    **dict.fromkeys(("first_variable", "last_variable", "first_factor", "last_factor"), "i8"),
    size="i8",
    stream="i8",
    hard="i8",
    progress="f8",
)
REGISTERS = _record(
    cost="f8",
    random="u8",
    **dict.fromkeys(("broken", "work", "pending", "frontier", "stamp"), "i8"),
)

OPEN_END = 2**30
LISTED = 1


class State(NamedTuple):
    """All that a kernel reads and writes. Threads share the records, and not the scratch space."""

    factors: np.ndarray
    atoms: np.ndarray
    variables: np.ndarray
    marks: np.ndarray
    factor_atoms: np.ndarray
    factor_coefficients: np.ndarray
    atom_factors: np.ndarray
    atom_coefficients: np.ndarray
    member_variables: np.ndarray
    member_factors: np.ndarray
    stop: np.ndarray
    registers: np.ndarray
    pending: np.ndarray
    frontier: np.ndarray
    trail: np.ndarray
    options: np.ndarray


@kernel
def describe_factors(s: State, indptr: np.ndarray, low: np.ndarray, high: np.ndarray) -> None:
    """Fill in the factors' records, and mark the entangled variables."""
    for f in range(len(s.factors)):
        factor, least, most, previous = s.factors[f], 0, 0, -1
        factor.start, factor.end = indptr[f], indptr[f + 1]
        for edge in range(factor.start, factor.end):
            coefficient, v = s.factor_coefficients[edge], s.atoms[s.factor_atoms[edge]].variable
            least, most = least + min(coefficient, 0), most + max(coefficient, 0)
            factor.reach = max(factor.reach, abs(coefficient))
            if v == previous:
                s.variables[v].entangled = True
            previous = v
        factor.low = low[f] if low[f] > least else -OPEN_END
        factor.high = high[f] if high[f] < most else OPEN_END


@inline
def variables_of(s: State, component: Any) -> np.ndarray:
    return s.member_variables[component.first_variable : component.last_variable]


@inline
def factors_of(s: State, component: Any) -> np.ndarray:
    return s.member_factors[component.first_factor : component.last_factor]


@helper
def seed_stream(s: State, component: Any, seed: int) -> None:
    s.registers[0].random = scramble(scramble(seed) + np.uint64(component.stream))


@helper
def random_bits(r: Any) -> Any:
    r.random += np.uint64(0x9E3779B97F4A7C15)
    return scramble(r.random)


@helper
def uniform(r: Any) -> float:
    """In (0, 1]."""
    return (widen(random_bits(r) >> np.uint64(11)) + 1) * 2.0**-53


@helper
def below(r: Any, count: int) -> int:
    return (widen(random_bits(r) >> np.uint64(33)) * count) >> 31


@helper
def broken_at(factor: Any, total: int) -> int:
    return widen((factor.low <= total) & (total <= factor.high))


@helper
def is_costly(factor: Any) -> bool:
    """Broken, if that costs; or whole, if breaking it is rewarded."""
    return broken_at(factor, factor.total) == (factor.cost > 0)


@helper
def leads_out(factor: Any, change: int) -> bool:
    """Whether a change of a costly factor's total is a step toward its cheaper state."""
    if factor.cost > 0:
        return factor.high != OPEN_END if change > 0 else change < 0 and factor.low != -OPEN_END
    return change > 0 if factor.total < factor.low else change < 0


@helper
def list_pending(s: State, f: int) -> None:
    if not s.marks[f] & LISTED:
        s.marks[f] |= LISTED
        s.pending[s.registers[0].pending] = f
        s.registers[0].pending += 1


@helper
def next_pending(s: State, at_random: bool) -> int:
    """A listed factor that is still costly, or -1. Those that are not leave the list."""
    r = s.registers[0]
    while r.pending:
        position = below(r, r.pending) if at_random else r.pending - 1
        f = s.pending[position]
        if is_costly(s.factors[f]):
            return f
        r.pending -= 1
        s.pending[position] = s.pending[r.pending]
        s.marks[f] &= ~LISTED
    return -1


@helper
def refresh(s: State, component: Any) -> None:
    """Recompute totals, costs and the list of broken hard factors from the variables' values."""
    r = s.registers[0]
    r.cost, r.broken, r.pending, r.frontier = 0.0, 0, 0, 0
    for v in variables_of(s, component):
        variable = s.variables[v]
        variable.tabu = variable.queued = -1
        for value in range(variable.atoms):
            atom = s.atoms[variable.first + value]
            atom.on, atom.delta, atom.breaks = value == variable.value, 0.0, 0
    for f in factors_of(s, component):
        factor, total = s.factors[f], 0
        for edge in range(factor.start, factor.end):
            total += s.factor_coefficients[edge] * s.atoms[s.factor_atoms[edge]].on
        factor.total, broken, hard = total, broken_at(factor, total), factor.cost == np.inf
        s.marks[f] = 0
        if broken and hard:
            r.broken += 1
            list_pending(s, f)
        elif broken:
            r.cost += factor.cost
        for edge in range(factor.start, factor.end):
            atom = s.atoms[s.factor_atoms[edge]]
            change = broken_at(factor, total + s.factor_coefficients[edge] * (1 - 2 * atom.on))
            if hard:
                atom.breaks += change - broken
            else:
                atom.delta += (change - broken) * factor.cost
    r.work += 2 * component.size


@helper
def flip(s: State, a: int) -> None:
    """Flip an atom. Variables that became cheaper to change join the frontier."""
    r, flipped = s.registers[0], s.atoms[a]
    step = 1 - 2 * flipped.on
    r.cost += flipped.delta
    r.broken += flipped.breaks
    work = flipped.end - flipped.start + 4
    for occurrence in range(flipped.start, flipped.end):
        f = s.atom_factors[occurrence]
        factor = s.factors[f]
        old = factor.total
        new = factor.total = old + step * s.atom_coefficients[occurrence]
        if min(old, new) > factor.high + factor.reach or max(old, new) < factor.low - factor.reach:
            continue
        was, now, hard = broken_at(factor, old), broken_at(factor, new), factor.cost == np.inf
        if hard and now:
            list_pending(s, f)
        work += factor.end - factor.start
        for edge in range(factor.start, factor.end):
            if s.factor_atoms[edge] == a:
                continue
            other = s.atoms[s.factor_atoms[edge]]
            move = s.factor_coefficients[edge] * (1 - 2 * other.on)
            change = broken_at(factor, new + move) - now - broken_at(factor, old + move) + was
            if hard:
                other.breaks += change
                continue
            other.delta += change * factor.cost
            if r.frontier and change * factor.cost < 0:
                neighbour = s.variables[other.variable]
                if neighbour.queued != r.stamp:
                    neighbour.queued, s.frontier[r.frontier] = r.stamp, other.variable
                    r.frontier += 1
    flipped.on, flipped.delta, flipped.breaks = 1 - flipped.on, -flipped.delta, -flipped.breaks
    r.work += work


@helper
def assign(s: State, v: int, value: int) -> None:
    variable = s.variables[v]
    if value != variable.value:
        if variable.value < variable.atoms:
            flip(s, variable.first + variable.value)
        if value < variable.atoms:
            flip(s, variable.first + value)
        variable.value = value


@helper
def move_cost(atoms: np.ndarray, variable: Any, value: int) -> tuple[int, float]:
    """The change in broken hard factors and in cost; an estimate if the variable is entangled."""
    breaks, delta = 0, 0.0
    for index in (widen(variable.value), widen(value)):
        if index < variable.atoms and value != variable.value:
            breaks += atoms[variable.first + index].breaks
            delta += atoms[variable.first + index].delta
    return breaks, delta


@helper
def sweep(s: State, component: Any, coldness: float, sums: np.ndarray) -> None:
    """Draw each variable given the others, within the hard factors: one pass of Gibbs sampling.

    If `sums` is not empty, each atom's conditional probability is added to it.
    """
    r = s.registers[0]
    for v in variables_of(s, component):
        variable = s.variables[v]
        if variable.atoms > 1 or variable.values == 1:
            _draw_among_many(s, widen(v), coldness, sums)
            continue
        atom = s.atoms[variable.first]
        energy = atom.delta * coldness
        chance = 0.0 if atom.breaks > 0 or energy > 20 else 1 / (1 + np.exp(energy))
        if len(sums):
            sums[variable.first] += 1 - chance if atom.on else chance
        if chance > 0 and uniform(r) <= chance:
            flip(s, widen(variable.first))
            variable.value = 1 - variable.value
    r.work += 3 * (component.last_variable - component.first_variable)


@helper
def _draw_among_many(s: State, v: int, coldness: float, sums: np.ndarray) -> None:
    r, variable, chances = s.registers[0], s.variables[v], s.options
    if variable.entangled:
        assign(s, v, widen(variable.atoms))
    least, total = np.inf, 0.0
    for value in range(variable.values):
        breaks, delta = move_cost(s.atoms, variable, value)
        chances[value] = np.inf if r.broken + breaks > 0 else delta
        least = min(least, chances[value])
    for value in range(variable.values):
        energy = (chances[value] - least) * coldness
        chances[value] = np.exp(-energy) if energy < 20 else 0.0
        total += chances[value]
    left, chosen = uniform(r) * total, 0
    for value in range(variable.values):
        if left > 0 and chances[value] > 0:
            left, chosen = left - chances[value], value
        if len(sums) and value < variable.atoms:
            sums[variable.first + value] += chances[value] / total
    assign(s, v, chosen)
    r.work += 3 * variable.values
