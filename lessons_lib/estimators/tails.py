"""Whether the terms of a mean are tame enough for its standard error to be believed."""

import math

import numpy as np

from lessons_lib.estimators.mean import MIN_TERMS
from lessons_lib.estimators.sums import Moments, blocks, sum_of_squares
from lessons_lib.estimators.weights import normalised_weights
from lessons_lib.inputs import Floats

MIN_SHARING = 5
MAX_SHAPE = 0.5  # a Pareto tail has a finite variance only below this


def has_steady_variance(terms: Floats) -> bool:
    """False if a handful of terms supply the variance, or if their tail looks too heavy."""
    if np.count_nonzero(terms != 0) < MIN_TERMS:
        return False
    found = Moments(terms)
    fourth = sum(sum_of_squares((block - found.mean) ** 2) for block in blocks(found.values))
    sharing = ((terms.size - 1) * found.variance) ** 2 / fourth  # how many terms carry the variance
    return bool(sharing >= MIN_SHARING and tail_shape(terms) < MAX_SHAPE)


def tail_shape(terms: Floats) -> float:
    """The k for which P(|term| > s) falls as s**(-1/k); 0 or less for a light or bounded tail.

    It fits a generalised Pareto law to the largest values by Zhang and Stephens's method:
    average theta = k/scale over a grid, weighted by likelihood. Each theta has a best k.
    """
    nonzero = np.count_nonzero(terms != 0)
    count = int(min(nonzero / 5, 3 * math.sqrt(nonzero)))
    sizes = np.abs(terms)
    sizes.partition(-count - 1)
    largest = np.sort(sizes[-count - 1 :])
    excess = largest / largest[-1] - largest[0] / largest[-1]
    excess = excess[excess > 1e-9]  # ties, to within rounding, say nothing of a tail
    if excess.size < 5:
        return -math.inf
    spread = np.sqrt(60 / (np.arange(60) + 0.5)) - 1
    theta = spread / (3 * excess[excess.size // 4]) - 1 / excess[-1]
    shapes = np.log1p(np.outer(theta, excess)).mean(axis=1)
    log_likelihood = excess.size * (np.log(theta / shapes) - shapes - 1)
    return float(np.log1p(normalised_weights(log_likelihood) @ theta * excess).mean())
