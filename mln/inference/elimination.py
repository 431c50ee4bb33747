"""Exact inference on narrow components, by bucket elimination (Dechter, 1999).

Step i eliminates one variable. Its table spans that variable, last, and its remaining neighbours,
and its message, the table with the variable minimised or summed out, goes to a later step.
"""

from heapq import heappop, heappush
from typing import Any, NamedTuple

import numpy as np

from mln.compiled import helper, kernel, widen
from mln.inference.state import State, broken_at, factors_of, variables_of

TOO_WIDE, SOLVED, IMPOSSIBLE = range(3)
MOST_AXES = 24
LARGEST_TOTAL = 2**25


class Buckets(NamedTuple):
    """Lists, each with a start for each step: the table's axes, the factors, and the messages."""

    axis_starts: np.ndarray
    axes: np.ndarray
    factor_starts: np.ndarray
    factors: np.ndarray
    child_starts: np.ndarray
    children: np.ndarray
    table_starts: np.ndarray


class Links(NamedTuple):
    """For each variable, a linked list of the axes on which it appears in earlier steps."""

    head: np.ndarray
    following: np.ndarray
    step: np.ndarray
    consumed: np.ndarray
    seen: np.ndarray
    neighbours: np.ndarray


@kernel
def eliminate(
    s: State,
    components: np.ndarray,
    ids: np.ndarray,
    budgets: np.ndarray,
    statuses: np.ndarray,
    energies: np.ndarray,
    probabilities: np.ndarray,
    broken: np.ndarray,
) -> None:
    """Solve each component that needs at most its budget of table operations.

    If `probabilities` is empty, the variables get their best values, and `energies` the least cost.
    Otherwise it gets the marginals, `energies` minus log Z, and `broken`, unless it is empty, the
    probability that each factor is broken.
    """
    for c in ids:
        component, statuses[c] = components[c], TOO_WIDE
        if 8 * component.size > budgets[c] or s.stop[0]:
            continue
        count = component.last_variable - component.first_variable
        room = count * min(count, MOST_AXES) + MOST_AXES
        buckets = Buckets(
            np.zeros(count + 1, np.int64),
            np.empty(room, np.int32),
            np.zeros(count + 1, np.int64),
            np.empty(component.last_factor - component.first_factor, np.int32),
            np.zeros(count + 1, np.int64),
            np.empty(count, np.int32),
            np.zeros(count + 1, np.int64),
        )
        largest = _plan(s, component, buckets, budgets[c])
        if largest:
            tables = np.empty(buckets.table_starts[count])
            messages = np.empty(buckets.table_starts[count])
            index = np.empty(largest, np.int64)
            shifts = np.empty(component.size + count, np.int64)
            summing = len(probabilities) > 0
            energies[c] = _collect(s, buckets, tables, messages, index, shifts, summing)
            statuses[c] = SOLVED if energies[c] < np.inf else IMPOSSIBLE
            if statuses[c] == SOLVED and summing:
                _distribute(s, buckets, tables, messages, index, shifts, probabilities, broken)
            elif statuses[c] == SOLVED:
                _decode(s, buckets, tables)
        component.progress = 1.0


@kernel
def _plan(s: State, component: Any, buckets: Buckets, budget: float) -> int:
    """Order the variables, smallest table first. Gives the largest table, or 0 if over budget."""
    variables = variables_of(s, component)
    count = len(variables)
    links = Links(
        np.zeros(count, np.int64),
        np.empty(len(buckets.axes) + 1, np.int64),
        np.empty(len(buckets.axes) + 1, np.int64),
        np.zeros(count, np.int64),
        np.zeros(count, np.int64),
        np.empty(count, np.int64),
    )
    for f in factors_of(s, component):
        s.marks[f] = 0
    # A variable with too many neighbours is not looked at again until enough of them have gone.
    sizes, surplus = np.zeros(count), np.zeros(count, np.int64)
    queue = [(0.0, rank) for rank in range(count)]
    work, largest, step, visit = 0.0, 1, 0, 0
    while len(queue):
        size, rank = heappop(queue)
        if size != sizes[rank]:
            continue
        visit += 1
        degree, true_size, effort = _neighbourhood(s, buckets, links, variables[rank], visit)
        work += effort
        if size != true_size:
            sizes[rank], surplus[rank] = true_size, degree + 1 - MOST_AXES
            heappush(queue, (true_size, rank))
            continue
        if degree >= MOST_AXES or buckets.table_starts[step] + size > LARGEST_TOTAL:
            return 0
        work += size * (2 + _fill_bucket(s, buckets, links, variables[rank], degree, step))
        if work > budget or s.stop[0]:
            return 0
        buckets.table_starts[step + 1] = buckets.table_starts[step] + int(size)
        sizes[rank], largest, step = -1.0, max(largest, int(size)), step + 1
        for v in links.neighbours[:degree]:
            other = widen(s.variables[v].rank)
            surplus[other] -= 1
            if surplus[other] <= 0 and sizes[other] != 0:
                sizes[other] = 0.0
                heappush(queue, (0.0, other))
    return largest


@helper
def _neighbourhood(
    s: State, b: Buckets, links: Links, v: int, visit: int
) -> tuple[int, float, int]:
    """List a variable's neighbours. Gives their number, its table's size, and the work."""
    variable = s.variables[v]
    links.seen[variable.rank] = visit
    degree, size, work = 0, float(variable.values), 0
    for occurrence in range(
        s.atoms[variable.first].start, s.atoms[variable.first + variable.atoms - 1].end
    ):
        factor = s.factors[s.atom_factors[occurrence]]
        work += 1
        if not s.marks[s.atom_factors[occurrence]]:
            work += factor.end - factor.start
            for a in s.factor_atoms[factor.start : factor.end]:
                degree = _note(s.variables, links, s.atoms[a].variable, visit, degree)
    link = links.head[variable.rank]
    while link:
        step, link, work = links.step[link], links.following[link], work + 1
        if not links.consumed[step]:
            for other in b.axes[b.axis_starts[step] : b.axis_starts[step + 1] - 1]:
                degree = _note(s.variables, links, other, visit, degree)
    for other in links.neighbours[:degree]:
        size = min(size * s.variables[other].values, 1e18)
    return degree, size + 1e18 * (degree >= MOST_AXES), work


@helper
def _note(variables: np.ndarray, links: Links, v: int, visit: int, degree: int) -> int:
    if links.seen[variables[v].rank] == visit:
        return degree
    links.seen[variables[v].rank], links.neighbours[degree] = visit, v
    return degree + 1


@helper
def _fill_bucket(s: State, b: Buckets, links: Links, v: int, degree: int, step: int) -> int:
    """Give a step all that still mentions its variable. Gives the number of those terms."""
    variable, axis = s.variables[v], b.axis_starts[step]
    for other in links.neighbours[:degree]:
        rank, b.axes[axis] = s.variables[other].rank, other
        axis += 1
        links.following[axis], links.step[axis], links.head[rank] = links.head[rank], step, axis
    b.axes[axis], b.axis_starts[step + 1] = v, axis + 1
    factors, children = b.factor_starts[step], b.child_starts[step]
    for occurrence in range(
        s.atoms[variable.first].start, s.atoms[variable.first + variable.atoms - 1].end
    ):
        f = s.atom_factors[occurrence]
        if not s.marks[f]:
            s.marks[f], b.factors[factors], factors = 1, f, factors + 1
    link = links.head[variable.rank]
    while link:
        child, link = links.step[link], links.following[link]
        if not links.consumed[child]:
            links.consumed[child], b.children[children], children = 1, child, children + 1
    b.factor_starts[step + 1], b.child_starts[step + 1] = factors, children
    return factors - b.factor_starts[step] + children - b.child_starts[step]


@helper
def _index(s: State, b: Buckets, step: int, term: int, shifts: np.ndarray, out: np.ndarray) -> None:
    """For each cell of a step's table: a factor's total or, for `~child`, its message's cell."""
    axes = b.axes[b.axis_starts[step] : b.axis_starts[step + 1]]
    out[0], size = 0, 1
    for position in range(len(axes) - 1, -1, -1):
        variable = s.variables[axes[position]]
        stride = _stride(s.variables, b, ~term, axes[position]) if term < 0 else 0
        for value in range(variable.values):
            shifts[value] = value * stride
        if term >= 0:
            for edge in range(s.factors[term].start, s.factors[term].end):
                if 0 <= s.factor_atoms[edge] - variable.first < variable.atoms:
                    shifts[s.factor_atoms[edge] - variable.first] = s.factor_coefficients[edge]
        for value in range(variable.values - 1, -1, -1):
            for cell in range(size):
                out[value * size + cell] = out[cell] + shifts[value]
        size *= variable.values


@helper
def _stride(variables: np.ndarray, b: Buckets, step: int, v: int) -> int:
    """How far apart a variable's values lie in a step's message; 0 if it is not an axis."""
    stride = 1
    for axis in range(b.axis_starts[step + 1] - 2, b.axis_starts[step] - 1, -1):
        if b.axes[axis] == v:
            return stride
        stride *= variables[b.axes[axis]].values
    return 0


@helper
def _collect(
    s: State,
    b: Buckets,
    tables: np.ndarray,
    messages: np.ndarray,
    index: np.ndarray,
    shifts: np.ndarray,
    summing: bool,
) -> float:
    """Fill the tables with costs. When summing, leave them as conditional probabilities."""
    steps = len(b.children)
    for step in range(steps):
        table = tables[b.table_starts[step] : b.table_starts[step + 1]]
        for cell in range(len(table)):
            table[cell] = 0.0
        for f in b.factors[b.factor_starts[step] : b.factor_starts[step + 1]]:
            if s.stop[0]:
                return np.inf
            _index(s, b, step, widen(f), shifts, index)
            factor = s.factors[f]
            for cell in range(len(table)):
                table[cell] += factor.cost if broken_at(factor, index[cell]) else 0.0
        for child in b.children[b.child_starts[step] : b.child_starts[step + 1]]:
            _index(s, b, step, ~widen(child), shifts, index)
            for cell in range(len(table)):
                table[cell] += messages[b.table_starts[child] + index[cell]]
        values = s.variables[b.axes[b.axis_starts[step + 1] - 1]].values
        for row in range(len(table) // values):
            cells, least, total = table[row * values : (row + 1) * values], np.inf, 0.0
            for cost in cells:
                least = min(least, cost)
            if summing:
                for value in range(values):
                    cells[value] = np.exp(least - cells[value]) if least < np.inf else 1.0
                    total += cells[value]
                for value in range(values):
                    cells[value] /= total
                least -= np.log(total)
            messages[b.table_starts[step] + row] = least
    return messages[b.table_starts[steps - 1]]


@helper
def _decode(s: State, b: Buckets, tables: np.ndarray) -> None:
    """Among values of equal cost the last wins, so that an atom is false unless it gains."""
    for step in range(len(b.children) - 1, -1, -1):
        row = 0
        for v in b.axes[b.axis_starts[step] : b.axis_starts[step + 1] - 1]:
            row = row * s.variables[v].values + s.variables[v].value
        variable = s.variables[b.axes[b.axis_starts[step + 1] - 1]]
        cells, variable.value = tables[b.table_starts[step] + row * variable.values :], 0
        for value in range(variable.values):
            if cells[value] <= cells[variable.value]:
                variable.value = value


@helper
def _distribute(
    s: State,
    b: Buckets,
    tables: np.ndarray,
    messages: np.ndarray,
    index: np.ndarray,
    shifts: np.ndarray,
    probabilities: np.ndarray,
    broken: np.ndarray,
) -> None:
    """From the last step back, turn each table into its axes' joint distribution."""
    steps = len(b.children)
    for cell in range(len(messages)):
        messages[cell] = 0.0
    messages[b.table_starts[steps - 1]] = 1.0
    for step in range(steps - 1, -1, -1):
        table = tables[b.table_starts[step] : b.table_starts[step + 1]]
        variable = s.variables[b.axes[b.axis_starts[step + 1] - 1]]
        for value in range(variable.values):
            total = 0.0
            for row in range(len(table) // variable.values):
                table[row * variable.values + value] *= messages[b.table_starts[step] + row]
                total += table[row * variable.values + value]
            if value < variable.atoms:
                probabilities[variable.first + value] = total
        for child in b.children[b.child_starts[step] : b.child_starts[step + 1]]:
            _index(s, b, step, ~widen(child), shifts, index)
            for cell in range(len(table)):
                messages[b.table_starts[child] + index[cell]] += table[cell]
        for f in b.factors[b.factor_starts[step] : b.factor_starts[step + 1]]:
            if not len(broken) or s.stop[0]:
                break
            _index(s, b, step, widen(f), shifts, index)
            factor, total = s.factors[f], 0.0
            for cell in range(len(table)):
                total += table[cell] * broken_at(factor, index[cell])
            broken[f] = total
