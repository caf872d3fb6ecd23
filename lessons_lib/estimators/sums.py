"""Sums over long arrays, kept quick and within a float's range."""

import math
from collections.abc import Iterator

import numpy as np

from lessons_lib.inputs import BLOCK, Floats


def blocks(values: Floats) -> Iterator[Floats]:
    """Views of a few columns at a time. Work on a short array stays in the processor's cache."""
    width = max(BLOCK * values.shape[-1] // values.size, 1024)
    return (values[..., start : start + width] for start in range(0, values.shape[-1], width))


def sum_of_squares(values: Floats) -> Floats:
    """Along each row, with no array of the squares."""
    sums: Floats = np.einsum("...i,...i", values, values)
    return sums


class Moments:
    """The mean and variance of each row of `values`, which are the data over 2**`power`.

    The power is 0 unless squares would vanish or overflow. Scaling by it is exact.
    """

    def __init__(self, data: Floats) -> None:
        self.values, self.power = data, 0
        with np.errstate(all="ignore"):
            self.mean, self.variance = _mean_and_variance(data)
        if not 1e-100 < self.variance.max() < 1e100:
            _, self.power = math.frexp(max(data.max(), -data.min()))
            self.values = np.ldexp(data, -self.power)
            self.mean, self.variance = _mean_and_variance(self.values)


def _mean_and_variance(values: Floats) -> tuple[Floats, Floats]:
    """In one pass. Measuring from a row's first value keeps a large offset from costing digits."""
    n, first = values.shape[-1], values[..., :1]
    total = squares = np.zeros(values.shape[:-1])
    for block in blocks(values):
        gaps = block - first
        total, squares = total + gaps.sum(axis=-1), squares + sum_of_squares(gaps)
    return (n * first[..., 0] + total) / n, (squares - total**2 / n) / (n - 1)
