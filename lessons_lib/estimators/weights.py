"""Importance weights, taken as logarithms because the weights themselves often underflow."""

import numpy as np
from numpy.typing import ArrayLike

from lessons_lib.estimators.sums import blocks, sum_of_squares
from lessons_lib.inputs import Floats, as_data


def normalised_weights(log_weights: ArrayLike) -> Floats:
    """Weights that sum to 1. A log weight of -inf is a weight of 0.

    >>> normalised_weights([-1200, -1201, -1203]).round(3)
    array([0.705, 0.259, 0.035])
    """
    logs, largest = _with_largest(log_weights)
    weights, total = np.empty(logs.size), 0.0
    for block, place in zip(blocks(logs), blocks(weights), strict=True):
        total += np.exp(block - largest, out=place).sum()  # the shift cancels below
    weights /= total
    return weights


def effective_size(log_weights: ArrayLike) -> float:
    """sum(w)**2 / sum(w**2): N for equal weights, and 1 when a single draw has them all.

    >>> round(effective_size([-1200, -1201, -1203]), 3)
    1.766
    """
    logs, largest = _with_largest(log_weights)
    total = squares = 0.0
    for block in blocks(logs):
        weights = np.exp(block - largest)
        total, squares = total + weights.sum(), squares + float(sum_of_squares(weights))
    return float(total**2 / squares)


def _with_largest(log_weights: ArrayLike) -> tuple[Floats, float]:
    logs = as_data(log_weights, "log_weights", logs=True)
    largest = float(logs.max())
    if largest == -np.inf:
        raise ValueError("log_weights are all -inf, so every weight is zero")
    return logs, largest
