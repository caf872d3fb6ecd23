"""From a density to the area under it: a polynomial on each cell, split until it fits."""

from typing import NamedTuple

import numpy as np
from numpy.polynomial import chebyshev

from lessons_lib.inputs import Floats, Function

# Both ends of a cell are nodes, so a jump cannot hide just inside one. No two are over 0.13 apart.
NODES = (1 + chebyshev.chebpts2(13)[:, None]) / 2
TO_SERIES = np.linalg.inv(chebyshev.chebvander(2 * NODES.ravel() - 1, NODES.size - 1))
TO_INTEGRAL = chebyshev.chebint(TO_SERIES, lbnd=-1, scl=0.5)
WEIGHTS = TO_INTEGRAL.sum(axis=0)
CELL_ERROR = 1e-14  # as a share of the whole area
MAX_SPLITS = 200_000
TINY = 1e-300  # not far below this, doubles start to lose digits


class Integral(NamedTuple):
    """The cells that hold any area, in order, each with a Chebyshev series for its part."""

    left: Floats
    right: Floats
    series: Floats
    before: Floats  # the area left of each cell, then the whole area
    error: float

    def up_to(self, x: Floats) -> Floats:
        """The area left of each x."""
        cell = np.searchsorted(self.left[1:], x, side="right")
        left, right = self.left[cell], self.right[cell]
        across = (np.clip(x, left, right) - left) / (right - left)
        part = chebyshev.chebval(2 * across - 1, self.series.take(cell, 1), tensor=False)
        return np.asarray(self.before[cell] + part)


def points_within(left: Floats, right: Floats, shares: Floats) -> Floats:
    """A column of points for each interval, at shares from 0 to 1 of the way across."""
    points = shares * (right - left)
    points += left
    points[-1] = right  # rounding must not carry a point out of the range
    return points


def quarters(left: Floats, right: Floats) -> tuple[Floats, Floats]:
    """The ends of each interval's four parts, less any that round to nothing."""
    cuts = points_within(left, right, np.linspace(0, 1, 5)[:, None])
    real = cuts[:-1] < cuts[1:]
    return cuts[:-1][real], cuts[1:][real]


def rounding(left: Floats, right: Floats) -> Floats:
    """The widest gap between neighbouring doubles in each interval."""
    return np.spacing(np.maximum(np.abs(left), np.abs(right)))


def integrate(pdf: Function, edges: Floats) -> Integral:
    """Integrates `pdf` over the cells between the edges, splitting those where it is rough."""
    left, right = edges[:-1], edges[1:]
    finished = []
    area = error = 0.0
    splits = 0
    while left.size:
        heights = pdf(points_within(left, right, NODES))
        live = heights.any(axis=0)
        left, right, heights = left[live], right[live], heights.compress(live, axis=1)
        width, gap = right - left, rounding(left, right)
        if (heights < 0).any():
            _check_sign(heights, left, width, area)
            heights = np.maximum(heights, 0)
        lowest, highest = heights.min(axis=0), heights.max(axis=0)
        areas = width * (WEIGHTS @ heights)
        # A series that has died away by its last terms is a good fit.
        errors = width * np.abs(TO_SERIES[-3:] @ heights).sum(axis=0)
        # A cell with a zero in it shrinks until it can be dropped, which keeps draws out of gaps.
        whole = lowest > 0
        errors = np.where(whole, errors, areas)
        allowed = CELL_ERROR * (area + width @ lowest)  # a pole cannot inflate this lower bound
        # Rounding x moves the heights, and no split can cure that.
        done = (errors <= allowed + gap * (highest - lowest)) | (width < TINY)
        kept = done & whole
        series = width[kept] * (TO_INTEGRAL @ heights.compress(kept, axis=1))
        finished.append((left[kept], right[kept], areas[kept], series))
        area, error = area + areas[kept].sum(), error + errors[done].sum()
        if (splits := splits + int((~done).sum())) > MAX_SPLITS:
            raise ValueError(
                f"pdf is too rough to integrate, near x = {left[errors.argmax()]:.6g}: it is "
                "noisy (as float32 is), or has too many jumps or oscillations"
            )
        left, right = quarters(left[~done], right[~done])
    left, right, areas, series = (np.hstack(parts) for parts in zip(*finished, strict=True))
    order = np.argsort(left)
    before = np.append(0, np.cumsum(areas[order]))
    return Integral(left[order], right[order], series.take(order, 1), before, float(error))


def _check_sign(heights: Floats, left: Floats, width: Floats, area: float) -> None:
    """Refuses negative heights, unless they are as slight as rounding leaves them."""
    below = -width * heights.min(axis=0)
    if (below > CELL_ERROR * (area + width @ np.abs(heights).mean(axis=0))).any():
        raise ValueError(f"pdf is negative near x = {left[below.argmax()]:.6g}")
