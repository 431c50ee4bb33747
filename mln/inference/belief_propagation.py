"""Loopy belief propagation: exact on trees, and on other graphs an approximation with no bound.

A message is a log ratio on each edge: the atom's being true, against its variable's taking a value
outside the factor. A factor sums over its variables by dynamic programming on its running total,
so a cardinality constraint costs its length times its bound, and a clause its length. Factors
on the same sum, such as the two halves of `<=>` or of EXACTLY, act as one: apart they are a loop.
"""

from typing import Any

import numpy as np

from mln.compiled import helper, kernel, widen
from mln.graph import Graph
from mln.inference.state import OPEN_END, State, broken_at, factors_of, variables_of

MOST_PASSES = 500
TOLERANCE = 1e-8
DAMPING = 0.3
_SMALLEST = 1e-200


def find_twins(graph: Graph) -> np.ndarray:
    """Rows: each factor's next twin, or -1; and whether it is the first, which acts for all."""
    sums = abs(graph @ np.random.default_rng(0).uniform(1, 2, graph.column_count))
    order = np.argsort(sums, kind="stable")
    same = np.flatnonzero(np.diff(sums[order]) == 0)
    twins = np.array([np.full(len(order), -1), np.ones(len(order))], np.int64)
    twins[0, order[same]], twins[1, order[same + 1]] = order[same + 1], False
    return twins


@kernel
def propagate(
    s: State,
    components: np.ndarray,
    ids: np.ndarray,
    twins: np.ndarray,
    messages: np.ndarray,
    probabilities: np.ndarray,
    converged: np.ndarray,
) -> None:
    """An atom's `delta` holds the sum of its messages."""
    for c in ids:
        component, longest, cells = components[c], 0, 0
        for f in factors_of(s, component):
            length = s.factors[f].end - s.factors[f].start
            longest = max(longest, length)
            cells = max(cells, (length + 1) * (_shifted_range(s, twins, widen(f))[2] + 1))
        work, cavity = np.empty(2 * cells), np.empty((3, longest + 1))
        converged[c] = False
        for done in range(MOST_PASSES):
            change = 0.0
            for f in factors_of(s, component):
                if twins[1, f] and not s.stop[0]:
                    moved = _update(s, twins, widen(f), messages, work, cavity, done > 20)
                    change = max(change, moved)
            converged[c], component.progress = change < TOLERANCE, done / MOST_PASSES
            if converged[c]:
                break
        for v in variables_of(s, component):
            variable = s.variables[v]
            _beliefs(s, variable)
            for value in range(variable.atoms):
                probabilities[variable.first + value] = s.options[value]
        component.progress = 1.0


@helper
def _beliefs(s: State, variable: Any) -> None:
    """A variable's distribution, into `options`."""
    highest, total = -np.inf, 0.0
    for value in range(variable.values):
        s.options[value] = s.atoms[variable.first + value].delta if value < variable.atoms else 0.0
        highest = max(highest, s.options[value])
    for value in range(variable.values):
        s.options[value] = np.exp(s.options[value] - highest)
        total += s.options[value]
    for value in range(variable.values):
        s.options[value] /= total


@helper
def _run(s: State, factor: Any, first: int, sign: int) -> tuple[int, int]:
    """The end of the edges that share a variable with edge `first`, and their least addition."""
    v, end, least = s.atoms[s.factor_atoms[first]].variable, first, 0
    while end < factor.end and s.atoms[s.factor_atoms[end]].variable == v:
        least, end = min(least, sign * s.factor_coefficients[end]), end + 1
    return end, least


@helper
def _shifted_range(s: State, twins: np.ndarray, f: int) -> tuple[int, int, int]:
    """A sign for the sum, its least value, and how far above that all totals become alike."""
    factor = s.factors[f]
    sign, first, base = -1 if factor.high == OPEN_END else 1, widen(factor.start), 0
    while first < factor.end:
        first, least = _run(s, factor, first, sign)
        base += least
    past, twin = 0, f
    while twin >= 0:
        for bound in (s.factors[twin].low, s.factors[twin].high):
            if abs(bound) != OPEN_END:
                past = max(past, sign * _direction(s, f, twin) * bound - base + 1)
        twin = twins[0, twin]
    return sign, base, past


@helper
def _direction(s: State, f: int, twin: int) -> int:
    return s.factor_coefficients[s.factors[twin].start] // s.factor_coefficients[s.factors[f].start]


@helper
def _potential(s: State, twins: np.ndarray, f: int, total: int) -> float:
    cost, twin = 0.0, f
    while twin >= 0:
        factor = s.factors[twin]
        if broken_at(factor, total * _direction(s, f, twin)) == (factor.cost > 0):
            cost += abs(factor.cost)
        twin = twins[0, twin]
    return np.exp(-cost)


@helper
def _update(
    s: State,
    twins: np.ndarray,
    f: int,
    messages: np.ndarray,
    work: np.ndarray,
    cavity: np.ndarray,
    damped: bool,
) -> float:
    """Renew a factor's messages. Gives the largest change, as a probability."""
    factor = s.factors[f]
    sign, base, past = _shifted_range(s, twins, f)
    width = past + 1
    inside, outside, firsts = cavity[0], cavity[1], cavity[2]
    before, after = work[: len(work) // 2], work[len(work) // 2 :]
    for total in range(width):
        before[total] = total == 0
    first, runs = widen(factor.start), 0
    while first < factor.end:
        end, least = _run(s, factor, first, sign)
        firsts[runs], outside[runs] = (
            first,
            _cavity(s, first, end, messages, inside[first - factor.start :]),
        )
        row, runs = runs * width, runs + 1
        for total in range(width):
            before[row + width + total] = 0.0
        for edge in range(first, end + 1):
            shift = sign * s.factor_coefficients[edge] - least if edge < end else -least
            chance = inside[edge - factor.start] if edge < end else outside[runs - 1]
            for total in range(width):
                before[row + width + min(total + shift, past)] += before[row + total] * chance
        first = end

    for total in range(width):
        after[runs * width + total] = _potential(s, twins, f, sign * (total + base))
    change = 0.0
    for run in range(runs - 1, -1, -1):
        first, row, rest = widen(firsts[run]), run * width, 1.0
        end, least = _run(s, factor, first, sign)
        for total in range(width):
            after[row + total] = 0.0
        for edge in range(end, first - 1, -1):
            shift = sign * s.factor_coefficients[edge] - least if edge < end else -least
            chance, expected = (
                inside[edge - factor.start] if edge < end else outside[run],
                _SMALLEST,
            )
            for total in range(width):
                later = after[row + width + min(total + shift, past)]
                after[row + total] += later * chance
                expected += before[row + total] * later
            if edge == end:
                rest = expected
                continue
            old, new = messages[edge], np.log(expected / rest)
            change = max(change, abs(1 / (1 + np.exp(new)) - 1 / (1 + np.exp(old))))
            messages[edge] = new + DAMPING * (old - new) if damped else new
            s.atoms[s.factor_atoms[edge]].delta += messages[edge] - old
    return change


@helper
def _cavity(s: State, first: int, end: int, messages: np.ndarray, inside: np.ndarray) -> float:
    """Take some edges' messages out of their variable's belief, for as long as it is computed.

    The chance of each edge's atom goes to `inside`; gives the chance of any other value.
    """
    variable = s.variables[s.atoms[s.factor_atoms[first]].variable]
    for edge in range(first, end):
        s.atoms[s.factor_atoms[edge]].delta -= messages[edge]
    _beliefs(s, variable)
    for edge in range(first, end):
        value = s.factor_atoms[edge] - variable.first
        s.atoms[s.factor_atoms[edge]].delta += messages[edge]
        inside[edge - first], s.options[value] = s.options[value], 0.0
    outside = 0.0
    for value in range(variable.values):
        outside += s.options[value]
    return outside
