"""Pseudo-likelihood (Besag, 1975): each variable's probability given all the others."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from scipy import sparse

from mln.graph import Graph, offsets
from mln.learning.learner import Example, Learner, Weights, free_features
from mln.progress import Progress

_MOST_DECORRELATED = 600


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
    """The inverse square root of the pseudo-likelihood's curvature; its diagonal if it is large."""
    network, (variable, changes) = example.network, example.alternatives
    gains, owners = torch.from_numpy(changes @ weights), torch.from_numpy(variable)
    chances = (gains - _log_sum_exp(gains, owners, len(network.optional))[owners]).exp().numpy()
    changes = changes @ sparse.diags_array(free_features(network) * 1.0)
    weighted = sparse.diags_array(chances) @ changes
    starts = offsets(np.bincount(variable, minlength=len(network.optional)))
    means = sparse.csr_array((np.ones(len(variable)), np.arange(len(variable)), starts)) @ weighted
    floor = max(l2, 0.1)
    if len(weights) > _MOST_DECORRELATED:
        variances = (changes * weighted).sum(axis=0) - means.power(2).sum(axis=0)
        return 1 / np.sqrt(variances.clip(0) + floor)
    values, vectors = np.linalg.eigh((changes.T @ weighted - means.T @ means).toarray())
    return vectors / np.sqrt(values.clip(0) + floor) @ vectors.T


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
