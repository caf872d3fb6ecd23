"""A distribution cut to an interval, by inverting its CDF between the two ends.

In a far tail the CDF rounds to 0 or 1, but the log density stays exact. So there we scale the
density up to a height near 1, and invert that numerically, which is also faster.
"""

import functools
import math
from typing import Any

import numpy as np

from lessons_lib.inputs import Floats, Function, Rng, Size, as_limits, as_shape, check_proposal
from lessons_lib.result import Row
from lessons_lib.samplers.numerical import FAR, from_pdf
from lessons_lib.samplers.quantile_sampler import QuantileSampler

TAIL = 0.05  # an interval with less mass than this counts as a tail
TOP = 0.99  # a probability above this has lost digits, so we count down from 1 instead
MANY = 200_000  # from this many draws on, a table pays for itself


class Truncated(QuantileSampler):
    """Lives on [low, high], to which the whole distribution gave probability exp(log_mass)."""

    def __init__(self, inverse: Function, log_mass: float, low: float, high: float) -> None:
        self._inverse, self.log_mass, self.low, self.high = inverse, log_mass, low, high

    def _invert(self, u: Floats) -> Floats:
        x: Floats = np.clip(self._inverse(u), self.low, self.high)
        x[u == 0], x[u == 1] = self.low, self.high
        return x

    def rows(self) -> list[Row]:
        return [
            Row("Range", f"[{self.low:.6g}, {self.high:.6g}]"),
            Row("Median", f"{self.quantile(0.5):.6g}"),
            Row("Logarithm of the mass", f"{self.log_mass:.6g}"),
        ]


class ByCdf(Truncated):
    """Inverts with the distribution's own `ppf`. That can be slow, so many draws use a table."""

    def __init__(self, dist: Any, low: float, high: float) -> None:
        self._dist, self._below, self._above = dist, dist.cdf(low), dist.sf(high)
        self._mass = _mass(dist, low, high)
        super().__init__(self._by_ppf, float(np.log(self._mass)), low, high)

    def _by_ppf(self, u: Floats) -> Floats:
        p = self._below + u * self._mass
        x: Floats = self._dist.ppf(np.minimum(p, TOP))
        top = np.flatnonzero(p > TOP)
        x[top] = self._dist.isf(self._above + (1 - u[top]) * self._mass)
        return x

    def sample(self, size: Size, *, rng: Rng = None) -> Floats:
        if math.prod(as_shape(size)) >= MANY and self._table:
            return self._table.sample(size, rng=rng)
        return super().sample(size, rng=rng)

    @functools.cached_property
    def _table(self) -> Truncated | None:
        """None if the density cannot be inverted, or if the search missed some of its mass."""
        try:
            with np.errstate(all="ignore"):
                table = _by_density(self._dist, self.low, self.high)
        except ValueError:
            return None
        return table if abs(table.log_mass - self.log_mass) < 1e-10 else None


def truncated(dist: Any, low: float, high: float) -> Truncated:
    """A frozen, continuous SciPy distribution, given that it lies from low to high.

    >>> from scipy import stats
    >>> truncated(stats.norm(), 40, 41)
    Range: [40, 41]
    Median: 40.0173
    Logarithm of the mass: -804.608
    """
    low, high = _within_support(dist, low, high)
    with np.errstate(all="ignore"):
        plain = ByCdf(dist, low, high)
        if plain.log_mass > math.log(TAIL):
            return plain
        try:
            return _by_density(dist, low, high)
        except ValueError as error:
            if _round_trips(dist, plain):  # beside a pole, say, the CDF is the better guide
                return plain
            raise ValueError(
                f"dist has no mass from low = {low:.9g} to high = {high:.9g} that SciPy can "
                "compute accurately in doubles"
            ) from error


def _within_support(dist: Any, low: float, high: float) -> tuple[float, float]:
    if hasattr(dist, "pmf") and not hasattr(dist, "pdf"):
        raise TypeError("dist is discrete: use from_weights(dist.pmf(k), k) on the k to keep")
    check_proposal(dist, "dist")
    low, high = as_limits(low, high)
    first, last = dist.support()
    if high <= first or low >= last:
        raise ValueError(f"dist has no mass from low to high: it lives on [{first:g}, {last:g}]")
    return float(max(low, first)), float(min(high, last))


def _mass(dist: Any, low: float, high: Floats | float) -> Any:
    """Subtracts whichever probabilities are small, as those keep their digits."""
    return dist.cdf(high) - dist.cdf(low) if dist.cdf(low) < 0.5 else dist.sf(low) - dist.sf(high)


def _round_trips(dist: Any, sampler: Truncated) -> bool:
    """Whether the CDF undoes the quantile, to 1e-9 or to the next few doubles."""
    u = np.arange(1, 31) / 31
    x = sampler.quantile(u)
    nearby = x + np.outer([-4, 4], np.spacing(np.abs(x)))
    least, most = _mass(dist, sampler.low, nearby) / np.exp(sampler.log_mass)
    return bool(np.all((least - 1e-9 <= u) & (u <= most + 1e-9)))


def _by_density(dist: Any, low: float, high: float) -> Truncated:
    """Works in y = (x - anchor) / scale, where the mass lies at a distance near 1 from 0."""
    ends = [end for end in (low, high) if math.isfinite(end)] or [dist.median()]
    anchor = max(ends, key=dist.logpdf)
    scale, log_height = _bulk(dist, anchor, low, high)

    def density(y: Floats) -> Any:
        return np.exp(dist.logpdf(anchor + scale * y) - log_height)

    first, last = ((end - anchor) / scale for end in (low, high))
    table = from_pdf(density, first if first > -FAR else -np.inf, last if last < FAR else np.inf)
    assert table.area is not None
    log_mass = log_height + math.log(scale) + math.log(table.area)
    return Truncated(lambda u: anchor + scale * table.quantile(u), log_mass, low, high)


def _bulk(dist: Any, anchor: float, low: float, high: float) -> tuple[float, float]:
    """The power of ten away from the anchor that holds the most mass, and the log density there."""
    steps = np.outer([-1, 1], 10.0 ** np.arange(-300, 300)).ravel()
    x = anchor + steps
    logs = dist.logpdf(x)
    known = np.isfinite(logs)
    log_masses = np.where(known & (low < x) & (x < high), logs + np.log(np.abs(steps)), -np.inf)
    best = log_masses.argmax()
    # Some of SciPy's log densities are just log(pdf), which loses its digits and stops near -745.
    if log_masses[best] == -np.inf or logs[best] < min(-600, logs[known].min() + 40):
        raise ValueError("the density is 0, or underflows")
    if np.spacing(abs(logs[best])) > 1e-9:
        raise ValueError("the log density is so large that rounding hides its shape")
    return float(abs(steps[best])), float(logs[best])
