"""Pseudo-likelihood (Besag, 1975): each variable's probability given all the others."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import torch

from mln.graph import Graph
from mln.learning.learner import Example, Learner, Weights
from mln.progress import Progress


@dataclass(kw_only=True)
class PseudoLikelihood(Learner):
    """Needs no inference, so is the fastest learner.

    It sees only changes of one variable, so learns nothing of what hard formulas tie together, and
    overrates formulas that link atoms which are nearly always equal.
    """

    l2: float = 0.01
    iterations: int = 300

    def _fit(self, example: Example, progress: Progress) -> np.ndarray:
        network, (variable, changes) = example.network, example.alternatives
        start = network.weights
        weights = Weights(network, start, natural_units(example, start, self.l2), self.device)
        matrices = [Graph.from_matrix(m).to_torch(self.device) for m in (changes, changes.T)]
        owners = torch.as_tensor(variable, device=self.device)

        def loss() -> torch.Tensor:
            gains = _SparseProduct.apply(weights(), *matrices)
            return _log_sum_exp(gains, owners, len(network.optional)).sum()

        return self.minimize(weights, loss, self.iterations, progress)


def natural_units(example: Example, weights: np.ndarray, l2: float) -> np.ndarray:
    """About each weight's standard deviation, from the curvature of the pseudo-likelihood."""
    variable, changes = example.alternatives
    gains, owners = torch.from_numpy(changes @ weights), torch.from_numpy(variable)
    chances = (gains - _log_sum_exp(gains, owners, len(example.network.optional))[owners]).exp()
    return 1 / np.sqrt(chances.numpy() @ changes.power(2) / 2 + max(l2, 0.1))


def _log_sum_exp(values: torch.Tensor, owners: torch.Tensor, count: int) -> torch.Tensor:
    """For each owner. The observed value gains 0, so no maximum is below that."""
    zeros = values.new_zeros(count)
    highest = zeros.scatter_reduce(0, owners, values.detach(), "amax")
    return highest + zeros.index_add(0, owners, (values - highest[owners]).exp()).log()


class _SparseProduct(torch.autograd.Function):
    """A CSR matrix times a vector. PyTorch's own backward pass would transpose it every time."""

    @staticmethod
    def forward(
        ctx: Any, vector: torch.Tensor, matrix: torch.Tensor, transposed: torch.Tensor
    ) -> Any:
        ctx.transposed = transposed
        return matrix @ vector

    @staticmethod
    def backward(ctx: Any, *gradients: torch.Tensor) -> Any:
        return ctx.transposed @ gradients[0].contiguous(), None, None
