"""Numerical inversion: searches a range for the mass of a density or CDF, and vets it."""

import math

import numpy as np
from numpy.typing import ArrayLike

from lessons_lib.inputs import (
    BLOCK,
    STEP,
    Floats,
    Function,
    as_data,
    as_floats,
    as_limits,
    call_at,
    check_function,
)
from lessons_lib.samplers.polynomials import AIM, NumericalSampler, check_rising
from lessons_lib.samplers.quadrature import TINY, integrate

FAR, NEAR = 1e60, 1e-280  # the mass must lie between these distances from 0
HORIZON = 1e100  # stands for infinity: well past FAR, so that we see any mass out there
USUAL = 1e15  # the fine search goes past this, or inside its reciprocal, only if the mass does
MAX_BREAKPOINTS = 10_000


def from_pdf(
    pdf: Function, low: float, high: float, *, breakpoints: ArrayLike = ()
) -> NumericalSampler:
    """A sampler for a density, normalised or not, with a u-error under 1e-9.

    It finds any feature wider than 1/1000 of a finite range or, on an infinite one, 1/1000 of
    its distance from 0. Mark narrower ones with `breakpoints`.

    >>> bell = from_pdf(lambda x: np.exp(-((x - 300) ** 2) / 8), -np.inf, np.inf)
    >>> print(bell.quantile(0.975).round(6))
    303.919928
    """
    low, high = _limits(low, high)
    marks = as_data(as_floats(breakpoints, "breakpoints").ravel(), "breakpoints", at_least=0)
    if marks.size > MAX_BREAKPOINTS or ((marks < low) | (marks > high)).any():
        raise ValueError(f"breakpoints must lie from low to high, {MAX_BREAKPOINTS:,} at most")
    probe = _Probe(pdf, "pdf")
    for reach in (USUAL, HORIZON):
        edges = _grid(low, high, marks, 1 / 135, reach)  # a cell's nodes are then 1/1000 apart
        with np.errstate(over="ignore", invalid="ignore"):  # an infinite area is refused below
            integral = integrate(lambda x: probe(x, fallback=0), edges)
        area = float(integral.before[-1])
        if not area < math.inf:
            raise ValueError("pdf is not integrable, or so large that its area overflows")
        if area > 0 and _mass_outside(integral.up_to, low, high, 1 / reach, reach) < 1e-6 * area:
            break
    if area < TINY / AIM:
        probe.refuse_failures(probe.failures)
        raise ValueError(
            "pdf is 0, or next to it, wherever we looked: check low and high, mark a narrow peak "
            "with breakpoints, or multiply a tiny density by a constant"
        )

    def cdf(x: Floats) -> Floats:
        return integral.up_to(x) / area

    x = np.union1d(integral.left, integral.right)
    u = integral.before[np.searchsorted(integral.right, x, side="right")] / area
    probe.check_mass(cdf, x, u)
    for end in x[[0, -1]]:
        if low < 2 * end < high:
            _check_tail(pdf, cdf, end)
    if integral.error > 3 * AIM * area:
        peak = x[np.argmax(np.diff(u) / np.diff(x) * np.abs(x[1:]))]
        raise ValueError(
            f"doubles are too coarse to integrate pdf near x = {peak:.9g}: "
            "shift a pole or a narrow peak to 0"
        )
    sampler = NumericalSampler(cdf, x, u)
    sampler.area, sampler.u_error = area, sampler.u_error + integral.error / area
    return sampler


def from_cdf(cdf: Function, low: float, high: float) -> NumericalSampler:
    """A sampler for a continuous CDF, cut to (low, high], with a u-error under 1e-9.

    >>> print(from_cdf(lambda x: x**2, 0, 1).quantile(0.25).round(6))
    0.5
    """
    probe = _Probe(cdf, "cdf")
    x = _grid(*_limits(low, high), np.empty(0), 1 / 2001, USUAL)  # two points in any gap
    values = probe(x, fallback=np.nan)
    x, values = x[~np.isnan(values)], values[~np.isnan(values)]
    if x.size == 0 or values.min() == values.max():
        probe.refuse_failures(probe.failures)
        raise ValueError("cdf does not rise from low to high, so there is no mass to draw from")
    changes = np.diff(values) != 0
    needed = np.append(changes, True) | np.append(True, changes)  # of a flat stretch, the two ends
    x, values = x[needed], values[needed]
    rise = values[-1] - values[0]
    if STEP * np.abs(values).max() > AIM / 4 * np.ptp(values):
        raise ValueError("cdf rises too little from low to high for doubles: try from_pdf")
    check_rising(x, values / np.ptp(values))
    grid, u = x, np.clip(np.maximum.accumulate((values - values[0]) / rise), 0, 1)

    def scaled(x: Floats) -> Floats:
        found: Floats = (probe(x, fallback=np.nan) - values[0]) / rise
        failed = np.isnan(found)
        found[failed] = np.interp(x[failed], grid, u)
        return found

    probe.check_mass(scaled, x, u)
    return NumericalSampler(scaled, _pin_gaps(scaled, x, u), u)


def _limits(low: float, high: float) -> tuple[float, float]:
    low, high = as_limits(low, high)
    for name, end in (("low", low), ("high", high)):
        if FAR < abs(end) < math.inf:
            raise ValueError(f"{name} must be infinite or within ±{FAR:g}, not {end}")
    return low, high


def _grid(low: float, high: float, marks: Floats, spacing: float, reach: float) -> Floats:
    """Points across the range, which also close in on 0, on the ends and on each mark."""
    if math.isfinite(high - low):
        fine = np.linspace(low, high, math.ceil(1 / spacing) + 1)
    else:
        fine = np.exp(np.arange(-math.log(reach), math.log(reach), math.log1p(spacing)))
        fine = np.concatenate([-fine[::-1], fine])
    low, high = max(low, -HORIZON), min(high, HORIZON)
    decades = np.geomspace(TINY, HORIZON, 401)
    steps = 8.0 ** np.arange(-17, 0)
    ladders = np.outer([low, high, *marks], 1 + np.concatenate([-steps, [0], steps]))
    others = np.concatenate([-decades, [0], decades, ladders.ravel()])
    x = np.sort(np.append(fine, others), kind="stable")  # this kind is quick on sorted stretches
    return x[(x >= low) & (x <= high) & (np.diff(x, prepend=-np.inf) > 0)]


def _mass_outside(cdf: Function, low: float, high: float, near: float, far: float) -> float:
    """The mass that is closer to 0 than `near`, or further than `far`."""
    bounds = np.clip([-HORIZON, -far, -near, near, far, HORIZON], low, high)
    return float(np.diff(cdf(bounds))[::2].sum())


def _check_tail(pdf: Function, cdf: Function, end: float) -> None:
    """Refuses a heavy tail that ends only because it overflows, as x**9 / (1 + x**10) does."""
    if abs(end) > USUAL and np.ptp(cdf(np.array([end / 2, end]))) > AIM:
        strict = _Probe(np.errstate(over="raise")(pdf), "pdf")
        if np.isnan(strict(np.array([2 * end]), fallback=np.nan)).any():
            raise ValueError(
                f"pdf overflows past x = {end:.3g}, before its tail has died away: "
                "it is not integrable, or needs rescaling"
            )


def _pin_gaps(cdf: Function, x: Floats, u: Floats) -> Floats:
    """Moves the ends of each flat stretch out to the last doubles at which it is still flat."""
    rising = np.diff(u) > 0
    ends = 1 + np.flatnonzero(rising[:-1] != rising[1:])
    flat, beyond = x[ends], x[np.where(rising[ends], ends + 1, ends - 1)]
    for _ in range(55):  # bisection
        middle = (flat + beyond) / 2
        same = cdf(middle) == u[ends]
        flat, beyond = np.where(same, middle, flat), np.where(same, beyond, middle)
    x = x.copy()
    x[ends] = flat
    return x


class _Probe:
    """Calls a user's function, and notes where it fails rather than stopping there.

    Sound formulas fail at points that do not matter: sin(x)/x at 0, or exp(x) at 1000.
    """

    def __init__(self, function: Function, name: str) -> None:
        check_function(function, name)
        self.function, self.name = function, name
        self.failures = np.empty((0, 2))  # the first and last x of each failed stretch
        self.swept = False

    def __call__(self, x: Floats, *, fallback: float) -> Floats:
        blocks = (x.ravel()[start : start + BLOCK] for start in range(0, x.size or 1, BLOCK))
        y = np.concatenate([call_at(self._guarded, b, self.name) for b in blocks]).reshape(x.shape)
        failed = ~np.isfinite(y)
        if not self.swept and failed.any():  # the first call sweeps the range, column by column
            turns = np.flatnonzero(np.diff(failed.T.ravel(), prepend=False, append=False))
            self.failures = x.T.flat[turns.reshape(-1, 2) - np.array([0, 1])]
        self.swept, y[failed] = True, fallback
        return y

    def _guarded(self, x: Floats | float) -> object:
        try:
            return self.function(x)
        except (ArithmeticError, ValueError):  # overflow, or math.log(0); an array goes singly
            return math.nan

    def check_mass(self, cdf: Function, x: Floats, u: Floats) -> None:
        """Refuses a law with mass beside a stretch of failures, or where doubles run out."""
        first, last = self.failures.T
        margin = np.minimum(last - first, np.ptp(np.interp([0.25, 0.75], u, x)))
        after, before = (np.clip(end, x[0], x[-1]) for end in (last + margin, first - margin))
        self.refuse_failures(self.failures[cdf(after) - cdf(before) > AIM])
        if _mass_outside(cdf, x[0], x[-1], NEAR, FAR) > AIM:
            raise ValueError(
                f"{self.name} has mass beyond ±{FAR:g} or within {NEAR:g} of 0: it is not "
                "integrable, or has a jump, pole or tail too extreme for doubles"
            )

    def refuse_failures(self, stretches: Floats) -> None:
        if stretches.size:
            first, last = stretches[0]
            raise ValueError(
                f"{self.name} gives NaN, infinity or an error from x = {first:.6g} to {last:.6g}"
            )
