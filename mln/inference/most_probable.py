"""The most probable world: each component by the cheapest method that is right for it."""

from dataclasses import dataclass
from time import monotonic

import numpy as np

from mln.errors import MlnError
from mln.inference.elimination import SOLVED, eliminate
from mln.inference.feasibility import feasible_world
from mln.inference.layout import Layout
from mln.inference.maxwalksat import search
from mln.network import Network
from mln.progress import Progress, silent

METHODS = ("auto", "maxwalksat", "exact")
_TOLERANCE = 1e-6
_SEARCH_WORK = 1500  # about what search spends on each edge of a small component


@dataclass(frozen=True)
class Solution:
    """`exact` of the `components` are proven optimal.

    `gap` is the most by which another world's log probability can be higher: 0 when all are proven,
    a bound under `method="exact"`, and otherwise infinite.
    """

    world: np.ndarray
    components: int
    exact: int
    gap: float


def most_probable(
    network: Network,
    weights: np.ndarray | None = None,
    *,
    method: str = "auto",
    effort: float = 1.0,
    time_limit: float = 60.0,
    seed: int = 0,
    jobs: int | None = None,
    progress: Progress = silent,
) -> Solution:
    """The best world found. It always keeps the hard formulas and the functional arguments.

    `auto` solves narrow components by elimination and searches the rest, for a time that `effort`
    scales. `exact` goes on to integer programming, for `time_limit` seconds in all.
    """
    if method not in METHODS:
        raise MlnError(f"{method} does not find the most probable world; use {', '.join(METHODS)}")
    if not effort > 0 or not time_limit > 0:
        raise MlnError("the effort and the time limit must be above 0")
    layout = Layout(network, jobs, progress)
    layout.set_costs(network.factor_costs(weights))
    return solve(layout, method, effort, time_limit, seed)


def solve(
    layout: Layout,
    method: str = "auto",
    effort: float = 1.0,
    time_limit: float = 60.0,
    seed: int = 0,
) -> Solution:
    """As `most_probable`, at the costs that a layout has been given."""
    deadline, count = monotonic() + time_limit, len(layout.components)
    statuses, nothing = np.zeros(count, np.int8), np.empty(0)
    if method != "maxwalksat":
        # Elimination is worth trying as long as it costs no more than search would.
        budgets = np.minimum(
            50_000 + _SEARCH_WORK * effort * layout.components["size"], 2e7 * effort
        )
        budgets = budgets.clip(1e8 if method == "exact" else 0)
        arguments = (layout.state, budgets, statuses, np.zeros(count), nothing, nothing)
        work = budgets.sum() / max(layout.components["size"].sum(), 1)
        layout.run("eliminating", eliminate, np.arange(count), arguments, work_per_edge=work)
    wide = np.flatnonzero(statuses != SOLVED)
    feasible = np.ones(count, bool)
    settings = (layout.state, seed % 2**63, float(effort), feasible)
    layout.run("searching", search, wide, settings, work_per_edge=_SEARCH_WORK * effort)
    for component in np.flatnonzero(~feasible).tolist():
        layout.set_world(layout.state, component, feasible_world(layout, component))

    gaps = np.where(statuses == SOLVED, 0.0, np.inf)
    stuck = wide if method == "exact" else np.flatnonzero(~feasible)
    for done, component in enumerate(stuck[np.argsort(layout.components["size"][stuck])]):
        layout.progress("proving", done / len(stuck))
        gaps[component] = _improve_and_bound(layout, component, deadline - monotonic())
    return Solution(layout.world(), count, int((gaps == 0).sum()), float(gaps.sum()))


def _improve_and_bound(layout: Layout, component: int, seconds: float) -> float:
    from mln.inference import integer_program

    atoms = layout.network.component_of == component
    part = layout.network.subset(atoms)
    costs = layout.state.factors["cost"][layout.factors_of(component)]
    cost, bound = costs[part.broken(layout.world()[atoms])].sum(), costs[costs < 0].sum()
    if seconds > 0:
        world, bound = integer_program.solve(part, costs, seconds)
        if world is not None and costs[part.broken(world)].sum() < cost:
            cost = costs[part.broken(world)].sum()
            layout.set_world(layout.state, component, world)
    return float(cost - bound) if cost - bound > _TOLERANCE * (1 + abs(cost) / 1000) else 0.0
