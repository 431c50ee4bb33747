"""Soft evidence. In Tuffy `0.7 P(A)` is a prior; in pracmln it fixes the posterior."""

import numpy as np

from mln.errors import ContradictionError
from mln.inference.marginals import marginals
from mln.network import SOFT_EVIDENCE, Network

_MOST_ROUNDS = 60
_EXACT_TOLERANCE = 1e-7


def effective_weights(network: Network) -> np.ndarray | None:
    """For pracmln, weights under which each soft atom has its stated probability; else `None`.

    Each round corrects the log odds, as iterative proportional fitting does, and Anderson
    acceleration over the rounds allows for the atoms' pull on each other.
    """
    soft = np.array([feature.rule.group == SOFT_EVIDENCE for feature in network.features], bool)
    if network.model.dialect != "pracmln" or not soft.any():
        return None
    network.factor_costs()  # refuses a formula that has no weight
    terms, weights = soft[network.terms.feature], network.weights
    features = network.terms.feature[terms]
    atoms = network.graph.indices[network.graph.indptr[network.terms.factor[terms]]]
    for lost in np.setdiff1d(np.flatnonzero(soft), features):
        cause = "the hard formulas or other evidence settle this atom, so it cannot be soft"
        raise ContradictionError(cause, network.features[lost].rule.place)
    wanted = weights[features]
    tried, residuals = [], []
    for _ in range(_MOST_ROUNDS):
        found = marginals(network, weights)
        chances = found.probabilities[atoms].clip(1e-12, 1 - 1e-12)
        misses = abs(chances - 1 / (1 + np.exp(-wanted))) - 3 * found.errors[atoms]
        if misses.max() < (0.005 if found.samples else _EXACT_TOLERANCE):
            return weights
        residuals.append(wanted - np.log(chances / (1 - chances)))
        tried.append(weights[features] + residuals[-1] / 2)
        changes = np.diff(residuals[-6:], axis=0).T
        mix = np.linalg.lstsq(changes, residuals[-1], rcond=1e-6)[0]
        step = tried[-1] - mix @ np.diff(tried[-6:], axis=0) - weights[features]
        weights[features] += step.clip(-5, 5)
    cause = f"no distribution gives {network.atom_name(atoms[misses.argmax()])} this probability"
    place = network.features[features[misses.argmax()]].rule.place
    raise ContradictionError(f"{cause}, with the other evidence and the hard formulas", place)
