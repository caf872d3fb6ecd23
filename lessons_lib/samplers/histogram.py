"""A histogram's CDF is straight across each bin, so its inverse is too."""

import numpy as np
from numpy.typing import ArrayLike

from lessons_lib.inputs import Floats, as_data
from lessons_lib.result import Row
from lessons_lib.samplers.discrete import as_masses, running_shares
from lessons_lib.samplers.guide import Guide
from lessons_lib.samplers.quantile_sampler import QuantileSampler

MAX_EDGE = 1e307  # so that no width overflows


class Histogram(QuantileSampler):
    """Falls between edges[i] and edges[i + 1] with probabilities[i], and evenly within."""

    def __init__(self, counts: Floats, edges: Floats) -> None:
        self.edges, self.probabilities = edges, counts / counts.sum()
        self._cdf = np.append(0.0, running_shares(counts))
        self._guide = Guide(self._cdf[1:])

    def _invert(self, u: Floats) -> Floats:
        index = self._guide.find(u)
        left, right = self.edges.take(index), self.edges[1:].take(index)
        below, above = self._cdf.take(index), self._cdf[1:].take(index)
        across = (u - below) / (above - below)
        x: Floats = np.minimum(left + across * (right - left), right)  # rounding may overshoot
        return x

    def rows(self) -> list[Row]:
        return [
            Row("Bins", f"{self.probabilities.size:,}"),
            Row("Range", f"[{self.edges[0]:.6g}, {self.edges[-1]:.6g}]"),
            Row("Median", f"{self.quantile(0.5):.6g}"),
        ]


def from_histogram(counts: ArrayLike, edges: ArrayLike) -> Histogram:
    """Draws from a histogram. A count is its bin's mass, not its height, however wide the bin.

    >>> from_histogram([30, 10], [0, 2, 10]).quantile([0.375, 0.75, 0.875])
    array([1., 2., 6.])
    """
    counts, edges = as_masses(counts, "counts"), as_data(edges, "edges")
    if edges.size != counts.size + 1:
        raise ValueError(f"{counts.size} counts need {counts.size + 1} edges, not {edges.size}")
    if np.abs(edges).max() > MAX_EDGE:
        raise ValueError(f"edges must lie within ±{MAX_EDGE:g}")
    rising = np.diff(edges) > 0
    if not rising.all():
        raise ValueError(f"edges must rise, but do not after position {rising.argmin()}")
    return Histogram(counts, edges.copy())
