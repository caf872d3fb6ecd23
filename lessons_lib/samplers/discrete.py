"""Discrete inversion: u picks the first outcome whose running sum of probabilities reaches it."""

import functools
import math
from collections.abc import Collection
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lessons_lib.inputs import STEP, Floats, as_data, check_count, likely_shape
from lessons_lib.result import Row
from lessons_lib.samplers.guide import Guide
from lessons_lib.samplers.quantile_sampler import QuantileSampler


class Discrete(QuantileSampler):
    """Gives values[i] with probabilities[i]."""

    values: NDArray[Any]
    probabilities: Floats

    def rows(self) -> list[Row]:
        return [
            Row("Outcomes", f"{self.values.size:,}"),
            Row("Largest probability", f"{self.probabilities.max():.4g}"),
        ]


class Weighted(Discrete):
    """With no `values`, an outcome is its own position."""

    def __init__(self, weights: Floats, values: NDArray[Any] | None) -> None:
        self._weights, self._given, self._outcomes = weights, values, values
        if values is not None and values.dtype.kind in "biuf":  # the quantiles of numbers must rise
            order = np.argsort(values, kind="stable")
            weights, self._outcomes = weights.take(order), values.take(order)
        self._guide = Guide(running_shares(weights))

    def _invert(self, u: Floats) -> NDArray[Any]:
        index = self._guide.find(u)
        return index if self._outcomes is None else self._outcomes.take(index)

    @functools.cached_property
    def values(self) -> NDArray[Any]:  # type: ignore[override]
        return np.arange(self._weights.size) if self._given is None else self._given

    @functools.cached_property
    def probabilities(self) -> Floats:  # type: ignore[override]
        return self._weights / self._weights.sum()  # type: ignore[no-any-return]


class Empirical(Discrete):
    """The running sums of n equal weights are 1/n, 2/n, ..., so no search is needed."""

    def __init__(self, data: NDArray[Any]) -> None:
        self._sorted = np.sort(data)

    def _invert(self, u: Floats) -> NDArray[Any]:
        # The nudge gives u = k/n to the kth value, whichever way the product rounds.
        return self._sorted.take((u * (self._sorted.size * (1 - 4 * STEP))).astype(np.intp))

    @functools.cached_property
    def values(self) -> NDArray[Any]:  # type: ignore[override]
        return np.unique(self._sorted)

    @functools.cached_property
    def probabilities(self) -> Floats:  # type: ignore[override]
        return np.unique(self._sorted, return_counts=True)[1] / self._sorted.size


def from_weights(weights: ArrayLike, values: Collection[Any] | None = None) -> Discrete:
    """Draws each of `values` (by default 0, 1, 2, ...) in proportion to its weight.

    >>> from_weights([1, 0, 3], ["rain", "snow", "sun"]).sample(4, rng=1).tolist()
    ['sun', 'sun', 'rain', 'sun']
    """
    weights = as_masses(weights, "weights")
    return Weighted(weights, None if values is None else _as_row(values, weights.size))


def from_data(values: ArrayLike) -> Discrete:
    """The empirical distribution: each measurement is as likely as any other.

    >>> from_data([7, 2, 7, 5]).quantile([0.25, 0.5, 0.75])
    array([2, 5, 7])
    """
    data, given = as_data(values, "values"), np.asarray(values)
    return Empirical(given if given.dtype.kind in "biu" else data)


def as_masses(values: ArrayLike, name: str) -> Floats:
    """Checked weights, scaled by a power of two: that is exact, and their sum cannot overflow."""
    masses = as_data(values, name)
    if masses.min() < 0:
        raise ValueError(f"{name} is negative, {masses.min():g}, at position {masses.argmin()}")
    if masses.max() == 0:
        raise ValueError(f"{name} are all zero")
    return np.ldexp(masses, -math.frexp(masses.max())[1])


def running_shares(masses: Floats) -> Floats:
    """Running sums over their own last one, so that rounding cannot leave the end short of 1."""
    sums = np.cumsum(masses)
    sums /= sums[-1]
    return sums


def _as_row(values: Collection[Any], count: int) -> NDArray[Any]:
    """A new array with one item a value. NumPy alone would unpack tuples, or turn 1 into "1"."""
    if isinstance(values, set | frozenset) or not isinstance(values, Collection):
        raise TypeError(f"values must be a list or an array, not {type(values).__name__}")
    check_count(getattr(values, "shape", likely_shape(values)[:1]), "values")
    if len(values) != count:
        raise ValueError(f"values has {len(values):,} items, but weights has {count:,}")
    if hasattr(values, "__array__"):
        values = np.array(values)
        if values.ndim == 1:
            return values
    types = set(map(type, values))
    if types <= {int, float} or (len(types) == 1 and np.isscalar(next(iter(values)))):
        return np.array(list(values))
    return np.fromiter(values, dtype=object)
