"""From a CDF to a sampler: its inverse as a table of polynomials, each checked against the CDF."""

import numpy as np
import scipy
from numpy.polynomial import chebyshev, polynomial

from lessons_lib.inputs import STEP, Floats, Function
from lessons_lib.result import Row
from lessons_lib.samplers.guide import Guide
from lessons_lib.samplers.quadrature import points_within, quarters, rounding
from lessons_lib.samplers.quantile_sampler import QuantileSampler

DEGREE = 3
NODES = (1 + chebyshev.chebpts2(DEGREE + 1)[:, None]) / 2
POWERS = np.arange(DEGREE + 1)[:, None]
TO_BERNSTEIN = scipy.special.comb(POWERS, POWERS.T) / scipy.special.comb(DEGREE, POWERS.T)
AIM = 1e-10  # for the u-error: a tenth of the promise, as we measure it only at some points
MAX_STEP = 4e-10  # the most mass that may lie between two neighbouring doubles
NEGLIGIBLE = 1e-14  # a piece with less mass is left out, which also cuts off the far tails
MAX_FITS = 1_000_000


class NumericalSampler(QuantileSampler):
    """Has `.pieces`, `.area` (None for a CDF) and `.u_error`: the largest |F(Q(u)) - u| seen."""

    def __init__(self, cdf: Function, x: Floats, u: Floats) -> None:
        """`cdf` takes arrays, and u holds its values, from 0 to 1, on a fine grid x."""
        self.area: float | None = None
        # Start with pieces that thin out towards both tails, and that end where a gap begins.
        level = np.floor(8 * scipy.special.logit(np.clip(u, STEP, 1 - STEP)))
        rising = np.diff(u, prepend=0, append=1) > 0
        is_edge = (np.diff(level, prepend=level[0]) != 0) | (rising[:-1] != rising[1:])
        # Of points with next to no mass between them, one is check enough.
        needed = is_edge | (np.diff(np.floor(u / (AIM / 10)), prepend=0) > 0)
        x, u, is_edge = x[needed], u[needed], is_edge[needed]
        while True:
            starts, self._table, error = _fit_all(cdf, x[is_edge])
            self._starts = np.append(0, starts[1:])
            masses = np.diff(self._starts, append=1)
            self._table /= masses**POWERS  # now polynomials in u - start
            self._guide = Guide(np.append(starts[1:], 1))
            # A narrow wiggle can slip between a piece's test points, but not past the grid.
            errors = np.abs(cdf(self._invert(u)) - u)
            missed = errors > error + AIM
            if not (missed & ~is_edge).any():
                break
            is_edge |= missed
        self.pieces, self.u_error = starts.size, max(error, float(errors.max()))

    def _invert(self, u: Floats) -> Floats:
        piece = self._guide.find(u)
        offset = u - self._starts.take(piece)
        x: Floats = self._table[-1].take(piece)
        for coefficients in self._table[-2::-1]:  # Horner's rule
            x *= offset
            x += coefficients.take(piece)
        return x

    def rows(self) -> list[Row]:
        rows = [Row("Pieces", f"{self.pieces:,}"), Row("u-error", f"{self.u_error:.0e}")]
        return rows if self.area is None else [*rows, Row("Area", f"{self.area:.9g}")]


def _fit_all(cdf: Function, edges: Floats) -> tuple[Floats, Floats, float]:
    """Splits pieces until all fit. Gives their first u, their polynomials and the worst error."""
    left, right = edges[:-1], edges[1:]
    finished = []
    fits = 0
    while left.size:
        if (fits := fits + left.size) > MAX_FITS:
            raise ValueError(f"the CDF is too rough or noisy to invert, near x = {left[0]:.6g}")
        x = points_within(left, right, NODES)
        u = cdf(x)
        check_rising(x, u)
        live = u[-1] - u[0] > NEGLIGIBLE
        left, right, x, u = left[live], right[live], x[:, live], u[:, live]
        width, mass = right - left, u[-1] - u[0]
        step = mass * (rounding(left, right) / width)
        if (step > MAX_STEP).any():
            raise ValueError(
                f"doubles are too coarse near x = {left[step.argmax()]:.9g}: shift that point "
                "to 0 or, if the CDF jumps there, use from_weights for the jumps"
            )
        t = (u - u[0]) / mass
        table = width * _rising_polynomials(t, (x - left) / width)
        table[0] = left
        between = (t[:-1] + t[1:]) / 2  # interpolation is at its worst between the nodes
        reached = cdf(polynomial.polyval(np.clip(between, 0, 1), table, tensor=False))
        errors = np.abs(reached - (u[0] + mass * between)).max(axis=0)
        done = errors <= AIM + step
        finished.append((u[0, done], table[:, done], errors[done]))
        left, right = quarters(left[~done], right[~done])
    starts, table, errors = (np.hstack(parts) for parts in zip(*finished, strict=True))
    order = np.argsort(table[0])
    starts, table = starts[order], table.take(order, 1)
    # Noise in the CDF must not put the pieces out of order.
    clear = starts < np.minimum.accumulate(np.append(starts[1:], 1)[::-1])[::-1]
    return starts[clear], table.compress(clear, axis=1), float(errors.max())


def _rising_polynomials(t: Floats, s: Floats) -> Floats:
    """Coefficients of the curve through each column of points, from (0, 0) to (1, 1)."""
    newton, curves = s.copy(), np.zeros_like(s)
    with np.errstate(all="ignore"):  # equal values of t give NaN, which fails the test below
        for k in range(1, DEGREE + 1):  # Newton's divided differences
            newton[k:] = (newton[k:] - newton[k - 1 : -1]) / (t[k:] - t[:-k])
        for k in range(DEGREE, -1, -1):  # multiplied out into powers of t
            curves = np.vstack([newton[k], curves[:-1]]) - t[k] * curves
        # A polynomial rises if its Bernstein coefficients do. Otherwise try a straight line.
        rises = (np.diff(TO_BERNSTEIN @ curves, axis=0) > 0.01).all(axis=0)
    curves = np.where(rises, curves, POWERS == 1)
    curves /= (1 + 1e-13) * curves.sum(axis=0)  # a hair short, so as never to pass the next piece
    return curves


def check_rising(x: Floats, u: Floats) -> None:
    """Refuses a CDF that falls by more than rounding can explain."""
    if (u[:-1] <= u[1:]).all():
        return
    fall = np.maximum.accumulate(u) - u
    if fall.max() > AIM:
        raise ValueError(f"cdf must never fall, but it does before x = {x.flat[fall.argmax()]:.6g}")
