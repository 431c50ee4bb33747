"""Compiled decoding of a linear-chain CRF."""

import numpy as np
from numpy.typing import NDArray

from mln.compiled import kernel

Floats = NDArray[np.floating]
Integers = NDArray[np.integer]


@kernel
def decode(windows: Floats, breaks: Integers, transitions: Floats) -> tuple[Integers, Floats]:
    """The best label of each token, and the probability of every label there.

    `windows[t, k, label]` is what token `t` adds to `label` at the token that sees it in slot `k`
    of its window.
    """
    tokens, slots, labels = windows.shape
    best = np.zeros(tokens, np.int64)
    probabilities = np.zeros((tokens, labels))
    for sentence in range(len(breaks) - 1):
        first, last = breaks[sentence], breaks[sentence + 1]
        if first == last:
            continue
        scores = np.zeros((last - first, labels))
        for token in range(first, last):
            for slot in range(slots):
                seen = token + slot - slots // 2
                if first <= seen < last:
                    for label in range(labels):
                        scores[token - first, label] += windows[seen, slot, label]
        _forward_backward(scores, transitions, probabilities[first:last])
        _viterbi(scores, transitions, best[first:last])
    return best, probabilities


@kernel
def _viterbi(scores: Floats, transitions: Floats, path: Integers) -> None:
    length, labels = scores.shape
    totals = scores.copy()
    came_from = np.zeros((length, labels), np.int64)
    for token in range(1, length):
        for label in range(labels):
            top = -np.inf
            for before in range(labels):
                total = totals[token - 1, before] + transitions[before, label]
                if total > top:
                    top, came_from[token, label] = total, before
            totals[token, label] += top
    path[length - 1] = np.argmax(totals[length - 1])
    for token in range(length - 1, 0, -1):
        path[token - 1] = came_from[token, path[token]]


@kernel
def _forward_backward(scores: Floats, transitions: Floats, marginals: Floats) -> None:
    """Each step is rescaled to sum to one, which keeps long sentences from overflowing."""
    length, labels = scores.shape
    emit, step = np.exp(scores), np.exp(transitions)
    for token in range(length):
        for label in range(labels):
            arriving = 1.0 if token == 0 else 0.0
            for before in range(labels if token else 0):
                arriving += marginals[token - 1, before] * step[before, label]
            marginals[token, label] = arriving * emit[token, label]
        _rescale(marginals[token])
    backward = np.ones((length, labels))
    for token in range(length - 2, -1, -1):
        for label in range(labels):
            leaving = 0.0
            for after in range(labels):
                leaving += step[label, after] * emit[token + 1, after] * backward[token + 1, after]
            backward[token, label] = leaving
            marginals[token, label] *= leaving
        _rescale(backward[token])
        _rescale(marginals[token])


@kernel
def _rescale(values: Floats) -> None:
    total = values.sum()
    for index in range(len(values)):
        values[index] /= total
