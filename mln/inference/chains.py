"""Several Markov chains over some components, run until their estimates are precise enough."""

from typing import NamedTuple

import numpy as np

from mln.inference.feasibility import feasible_world
from mln.inference.layout import Layout
from mln.inference.sampling import MCSAT_PERIODS, advance_chain, begin_chain

_BATCHES = 4
_MOST_EDGE_VISITS = 5e8  # for each chain and component, unless the caller names a number of steps


class Estimate(NamedTuple):
    """For each atom: its probability, the standard error, and whether the chains disagree."""

    probabilities: np.ndarray
    errors: np.ndarray
    disagree: np.ndarray
    samples: int


class Chains:
    def __init__(
        self, layout: Layout, chosen: np.ndarray, count: int, method: str, seed: int
    ) -> None:
        self.layout, self.chosen, self.period = layout, chosen, MCSAT_PERIODS[method]
        self.states = [layout.fork() for _ in range(count)]
        self.seeds = np.random.default_rng(seed % 2**63)
        started = np.ones((count, len(layout.components)), bool)
        calls = (
            (state, self._seed(), flags) for state, flags in zip(self.states, started, strict=True)
        )
        layout.run(None, begin_chain, chosen, *calls)
        for component in np.flatnonzero(~started.all(axis=0)).tolist():
            world = feasible_world(layout, component)
            for chain in np.flatnonzero(~started[:, component]):
                layout.set_world(self.states[chain], component, world)

    def _seed(self) -> int:
        return int(self.seeds.integers(2**62))

    def advance(
        self,
        chosen: np.ndarray,
        steps: np.ndarray,
        sums: np.ndarray,
        broken: np.ndarray | None = None,
    ) -> None:
        """`sums` and `broken` have a row for each chain; see `advance_chain`."""
        counts = np.empty((len(self.states), 0)) if broken is None else broken
        rows = zip(self.states, sums, counts, strict=True)
        calls = ((state, self._seed(), steps, self.period, *totals) for state, *totals in rows)
        self.layout.run(None, advance_chain, chosen, *calls)

    def estimate(self, precision: float, most_steps: int | None = None) -> Estimate:
        """Double each component's run until every atom's standard error is within `precision`.

        The errors come from the means of four batches in each chain, so allow for autocorrelation.
        """
        layout, chains = self.layout, len(self.states)
        owner, sizes = layout.network.component_of, layout.components["size"]
        limits = np.broadcast_to(most_steps or _MOST_EDGE_VISITS / (sizes + 1000), sizes.shape)
        # Short batches could all miss a rare world, so small components start with long ones.
        steps = (
            np.minimum((50_000 // sizes).clip(16, 512), limits // _BATCHES).clip(1).astype(np.int64)
        )
        sums = np.zeros((_BATCHES, chains, len(owner)))
        active, filled = self.chosen, 0
        self.advance(active, steps, np.empty((chains, 0)))
        while len(active):
            for batch in range(filled, _BATCHES):
                self.advance(active, steps, sums[batch])
            means = sums / steps[owner]
            errors = means.std(axis=(0, 1), ddof=1) / np.sqrt(_BATCHES * chains)
            worst = np.zeros(len(sizes))
            np.maximum.at(worst, owner, errors)
            needed = np.minimum(steps * (worst / precision) ** 2, limits / _BATCHES).clip(steps)
            layout.progress(
                "sampling", float((steps * sizes)[active].sum() / (needed * sizes)[active].sum())
            )
            active = active[(worst > precision)[active] & (2 * _BATCHES * steps <= limits)[active]]
            steps[active] *= 2
            atoms, filled = layout.atoms_of(active), _BATCHES // 2
            sums[:filled, :, atoms] = sums[0::2, :, atoms] + sums[1::2, :, atoms]
            sums[filled:, :, atoms] = 0
        return _summarize(means, errors, int(steps[self.chosen].max()) * _BATCHES * chains)


def _summarize(means: np.ndarray, errors: np.ndarray, samples: int) -> Estimate:
    """Chains disagree when they lie further apart than the spread within each can explain."""
    by_chain = means.mean(axis=0)
    within = np.sqrt(means.var(axis=0, ddof=1).mean(axis=0) / _BATCHES)
    disagree = np.ptp(by_chain, axis=0) > np.maximum(8 * within, 0.05)
    between = by_chain.std(axis=0, ddof=1) / np.sqrt(len(by_chain))
    return Estimate(by_chain.mean(axis=0), np.where(disagree, between, errors), disagree, samples)
