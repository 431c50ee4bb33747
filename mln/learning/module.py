"""A ground network as a differentiable PyTorch module."""

import numpy as np
import torch

from mln.errors import MlnError
from mln.inference.chains import Chains
from mln.inference.layout import Layout
from mln.inference.marginals import sum_exactly
from mln.inference.most_probable import solve
from mln.network import Network

EXPECTATIONS = ("auto", "exact", "sampled")


class MarkovLogicLayer(torch.nn.Module):
    """The formula weights are its parameter, and a neural network can add a score to each atom.

    Calling it gives minus the log-likelihood of a world. For narrow components that is exact. The
    others keep `chains` Markov chains, which take `steps` steps in each call: the gradient is then
    an estimate, and the value only a stand-in with that gradient. Inference runs on the CPU.
    """

    def __init__(
        self,
        network: Network,
        weights: np.ndarray | None = None,
        *,
        expectations: str = "auto",
        chains: int = 2,
        steps: int = 5,
        seed: int = 0,
        jobs: int | None = None,
    ) -> None:
        super().__init__()
        if expectations not in EXPECTATIONS:
            raise MlnError(f"expectations are one of {', '.join(EXPECTATIONS)}, not {expectations}")
        self.network, self.steps, self.seed = network, steps, seed
        self.layout = Layout(network.with_atom_factors(), jobs)
        weights = network.weights if weights is None else weights
        self.weights = torch.nn.Parameter(torch.tensor(weights, dtype=torch.float64))
        soft = ~network.hard[network.terms.factor]
        fixed = np.array([feature.rule.fixed for feature in network.features], bool)
        for name, column in zip(network.terms._fields, network.terms, strict=True):
            self.register_buffer(name, torch.from_numpy(column[soft]), persistent=False)
        self.register_buffer("fixed", torch.from_numpy(fixed), persistent=False)

        # Components of one size would share their random numbers, and their noise not cancel.
        every = self.layout.components["stream"] = np.arange(network.component_count)
        budgets = {
            "auto": 20_000 + 400 * self.layout.components["size"],
            "exact": 4e9,
            "sampled": 0,
        }
        self.budget = budgets[expectations]
        self.layout.set_costs(self.layout.network.factor_costs(weights))
        wide, _ = sum_exactly(
            self.layout, every, self.budget, np.zeros(network.atom_count), np.empty(0)
        )
        if len(wide) and expectations == "exact":
            raise MlnError(f"{len(wide)} components are too wide for exact expectations")
        self.narrow = np.setdiff1d(every, wide)
        self.chains = Chains(self.layout, wide, chains, "auto", seed) if len(wide) else None

    @property
    def is_exact(self) -> bool:
        return self.chains is None

    def forward(
        self,
        world: np.ndarray,
        scores: torch.Tensor | None = None,
        weights: torch.Tensor | None = None,
    ) -> torch.Tensor:
        """`scores` holds, for each atom, what its being true adds to a world's log probability."""
        costs = self._costs(scores, weights)
        observed = self.layout.network.broken(world)
        if (observed & self.layout.network.hard).any():
            self.network.check_world(world)
        expected, log_z, narrow_part = self._expect(costs.detach().cpu().numpy())
        gradient = torch.from_numpy(observed - expected).to(costs)
        # The product has the right gradient; the constants make its value right where it is exact.
        return costs @ gradient + (log_z + narrow_part)

    def most_probable(self, scores: torch.Tensor | None = None) -> np.ndarray:
        self._set_costs(self._costs(scores, None).detach().cpu().numpy())
        return solve(self.layout, seed=self.seed).world

    def probabilities(self, scores: torch.Tensor | None = None) -> np.ndarray:
        """Each atom's marginal probability."""
        self._set_costs(self._costs(scores, None).detach().cpu().numpy())
        found = np.zeros(self.network.atom_count)
        sum_exactly(self.layout, self.narrow, self.budget, found, np.empty(0))
        return found + self.chains.estimate(0.005).probabilities if self.chains else found

    def _costs(self, scores: torch.Tensor | None, weights: torch.Tensor | None) -> torch.Tensor:
        weights = self.weights if weights is None else weights
        weights = torch.where(self.get_buffer("fixed"), weights.detach(), weights)
        factor, feature, multiplier = map(self.get_buffer, self.network.terms._fields)
        amounts = multiplier * weights.index_select(0, feature)
        costs = amounts.new_zeros(self.network.factor_count).index_add(0, factor, amounts)
        if scores is None:
            scores = costs.new_zeros(self.network.atom_count)
        elif scores.shape != (self.network.atom_count,):
            raise MlnError(f"give one score for each of the {self.network.atom_count} atoms")
        return torch.cat([costs, -scores.to(costs)])

    def _set_costs(self, costs: np.ndarray) -> None:
        if not np.isfinite(costs).all():
            raise MlnError("the weights and scores must be finite")
        states = self.chains.states if self.chains else ()
        self.layout.set_costs(np.where(self.layout.network.hard, np.inf, costs), states)

    def _expect(self, costs: np.ndarray) -> tuple[np.ndarray, float, float]:
        """The chance that each factor is broken; the narrow components' log Z and expected cost."""
        self._set_costs(costs)
        expected, atoms = np.zeros(len(costs)), np.zeros(self.network.atom_count)
        _, log_z = sum_exactly(self.layout, self.narrow, self.budget, atoms, expected)
        narrow_part = float((costs * expected).sum())
        if self.chains:
            count = len(self.chains.states)
            broken, steps = (
                np.zeros((count, len(costs))),
                np.full(len(self.layout.components), self.steps),
            )
            self.chains.advance(self.chains.chosen, steps, np.empty((count, 0)), broken)
            expected += broken.mean(axis=0) / self.steps
        return expected, log_z, narrow_part
