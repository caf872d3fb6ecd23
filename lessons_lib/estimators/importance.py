"""Importance sampling: draw from a proposal, and weight each draw by target over proposal."""

import math
from dataclasses import dataclass

import numpy as np

from lessons_lib.estimators.mean import MIN_TERMS, Estimate, mean_estimate
from lessons_lib.estimators.sums import blocks, sum_of_squares
from lessons_lib.estimators.tails import has_steady_variance
from lessons_lib.estimators.weights import normalised_weights
from lessons_lib.inputs import (
    Distribution,
    Floats,
    Function,
    Rng,
    Size,
    Source,
    as_rng,
    as_shape,
    check_proposal,
    evaluate,
    open_uniforms,
    whole_number,
)
from lessons_lib.result import Row

ROUNDING = 1e-12  # weights made from logs carry about this much relative error at worst


@dataclass(frozen=True, repr=False, eq=False)
class ImportanceEstimate(Estimate):
    """An estimate, with the draws and their weights."""

    draws: Floats
    weights: Floats
    effective_size: float

    def rows(self) -> list[Row]:
        return [*super().rows(), Row("Effective size", f"{self.effective_size:,.0f}")]


def importance_estimate(
    h: Function,
    log_target: Function,
    proposal: Distribution,
    size: Size,
    *,
    normalised: bool,
    rng: Rng = None,
) -> ImportanceEstimate:
    """The mean of h under the target, from draws of the proposal.

    `normalised=True` says that exp(log_target) integrates to 1, and gives the plain, unbiased
    estimate. `False` divides by the sum of the weights, so that any constant cancels.

    >>> from scipy import stats
    >>> tail = importance_estimate(
    ...     lambda x: x > 8, stats.norm.logpdf, stats.norm(8), 100_000, normalised=True, rng=1
    ... )
    >>> f"{tail.value:.0e}", tail.reliable
    ('6e-16', True)
    """
    if not isinstance(normalised, bool | np.bool_):
        raise TypeError(f"normalised must be True or False, not {normalised!r}")
    check_proposal(proposal)
    count = whole_number(math.prod(as_shape(size)), "size", 2)
    draws = _draw(proposal, count, as_rng(rng))
    log_weights, heights = _weigh(h, log_target, proposal, draws)
    if log_weights.max() == -np.inf:
        raise ValueError("log_target is -inf at every draw: the proposal misses the target")
    weights = normalised_weights(log_weights)
    if normalised:
        terms = _plain_terms(heights, log_weights)
        mean = mean_estimate(terms)
        value, error = mean.value, mean.standard_error
    else:
        value = float(np.sum(weights * heights))
        terms = count * weights * (heights - value)  # to first order, the ratio errs as their mean
        error = mean_estimate(terms).standard_error
    if error < ROUNDING * abs(value):
        # No spread at all. Equal plain terms mean a perfect proposal. But a ratio also has none
        # if one draw took all the weight, or if h never met the place where it changes.
        error, reliable = ROUNDING * abs(value), bool(normalised and count >= MIN_TERMS)
    else:
        reliable = has_steady_variance(terms)
    effective = float(1 / sum_of_squares(weights))
    return ImportanceEstimate(value, error, count, reliable, draws, weights, effective)


def _draw(proposal: Distribution, count: int, rng: Source) -> Floats:
    if isinstance(rng, np.random.Generator):
        return np.asarray(proposal.rvs(size=count, random_state=rng))
    return np.asarray(proposal.ppf(open_uniforms(count, rng)))  # SciPy cannot drive an LCG


def _weigh(
    h: Function, log_target: Function, proposal: Distribution, draws: Floats
) -> tuple[Floats, Floats]:
    """The log weight and h at each draw. h need not exist outside the target, and is 0 there."""
    log_weights, heights = np.empty(draws.size), np.zeros(draws.size)
    for x, logs, y in zip(blocks(draws), blocks(log_weights), blocks(heights), strict=True):
        logs[:] = evaluate(log_target, x, "log_target", logs=True) - proposal.logpdf(x)
        inside = logs > -np.inf
        if inside.any():
            y[inside] = evaluate(h, x[inside], "h")
    return log_weights, heights


def _plain_terms(heights: Floats, log_weights: Floats) -> Floats:
    """h times the weight. The weight goes in as two factors, in case it alone is out of range."""
    terms = heights.copy()
    with np.errstate(over="ignore"):
        for block, logs in zip(blocks(terms), blocks(log_weights), strict=True):
            root = np.exp(np.minimum(logs / 2, 709))
            block[:] = block * root * root
    if not 1e-304 < max(terms.max(), -terms.min()) < 1e304 and heights.any():
        peak = np.max(np.log(np.abs(heights[heights != 0])) + log_weights[heights != 0])
        raise ValueError(
            f"h times the weight peaks at exp({peak:.0f}), beyond a float's range. "
            "If log_target lacks its constant, pass normalised=False"
        )
    return terms
