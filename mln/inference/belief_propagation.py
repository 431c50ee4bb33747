"""Loopy belief propagation: exact on trees, and on other graphs an approximation with no bound.

A message is a log ratio on each edge: the atom's being true, against its variable's taking a value
outside the factor. A factor sums over its variables by dynamic programming on its running total,
so a cardinality constraint costs its length times its bound, and a clause its length.
"""

from typing import Any

import numpy as np

from mln.compiled import helper, kernel, widen
from mln.inference.state import OPEN_END, State, factors_of, variables_of

MOST_PASSES = 500
TOLERANCE = 1e-8
DAMPING = 0.3
_SMALLEST = 1e-200


@kernel
def propagate(
    s: State,
    components: np.ndarray,
    ids: np.ndarray,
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
            cells = max(cells, (length + 1) * (_shifted_range(s, s.factors[f])[2] + 2))
        work, cavity = np.empty(2 * cells), np.empty((3, longest + 1))
        converged[c] = False
        for done in range(MOST_PASSES):
            change = 0.0
            for f in factors_of(s, component):
                if not s.stop[0]:
                    change = max(
                        change, _update(s, s.factors[f], messages, work, cavity, done > 20)
                    )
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
def _shifted_range(s: State, factor: Any) -> tuple[int, int, int]:
    """A sign that bounds the broken range above, and that range once no variable adds below 0."""
    sign, first, base = -1 if factor.high == OPEN_END else 1, widen(factor.start), 0
    while first < factor.end:
        first, least = _run(s, factor, first, sign)
        base += least
    low, high = (factor.low, factor.high) if sign > 0 else (-factor.high, -factor.low)
    return sign, low - base, max(high - base, -1)


@helper
def _update(
    s: State, factor: Any, messages: np.ndarray, work: np.ndarray, cavity: np.ndarray, damped: bool
) -> float:
    """Renew a factor's messages. Gives the largest change, as a probability."""
    sign, low, high = _shifted_range(s, factor)
    past, width = high + 1, high + 2  # every total past the broken range is one state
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
        costly = (low <= total <= high) == (factor.cost > 0)
        after[runs * width + total] = np.exp(-abs(factor.cost)) if costly else 1.0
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
