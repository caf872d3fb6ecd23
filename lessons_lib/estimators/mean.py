"""The plain Monte Carlo estimate: a mean, and an error that falls as 1/sqrt(N)."""

import math
from dataclasses import dataclass

import numpy as np
import scipy
from numpy.typing import ArrayLike

from lessons_lib.estimators.sums import Moments
from lessons_lib.inputs import Floats, as_data
from lessons_lib.result import Result, Row, with_error

MIN_TERMS = 30  # fewer draws than this cannot show how a mean varies


@dataclass(frozen=True, repr=False, eq=False)
class Estimate(Result):
    """An estimate from `size` draws. If `reliable` is false, do not believe its error."""

    value: float
    standard_error: float
    size: int
    reliable: bool

    @property
    def interval(self) -> tuple[float, float]:
        """The 95% interval, by Student's t: 1.96 standard errors each way for large sizes."""
        reach = float(scipy.special.stdtrit(self.size - 1, 0.975)) * self.standard_error
        return self.value - reach, self.value + reach

    def rows(self) -> list[Row]:
        draws, error = Row("Draws", f"{self.size:,}"), self.standard_error
        if not self.reliable:
            return [Row("Estimate", f"{self.value:.5g}"), self._warning(), draws]
        decimals = 1 - math.floor(math.log10(error)) if error else 15  # two digits of the error
        low, high = (round(end, decimals) for end in self.interval)
        return [
            Row("Estimate", with_error(self.value, error)),
            Row("95% interval", f"[{low:z.15g}, {high:z.15g}]"),
            draws,
        ]

    def _warning(self) -> Row:
        return Row("Unreliable: too few draws carry the estimate to judge its error")


def mean_estimate(values: ArrayLike) -> Estimate:
    """The mean of independent values. Its error means something if their variance is finite.

    >>> mean_estimate([1, 0, 0, 1] * 100)
    Estimate: 0.500 ± 0.025
    95% interval: [0.451, 0.549]
    Draws: 400
    """
    found = Moments(as_data(values, "values", at_least=2))
    size, power = found.values.size, found.power
    error = math.sqrt(found.variance / size)
    reliable = not _is_rare_event(found.values)
    return Estimate(math.ldexp(found.mean, power), math.ldexp(error, power), size, reliable)


def _is_rare_event(values: Floats) -> bool:
    """Whether a long run of values is all the same but for a handful."""
    if values.size < 10 * MIN_TERMS:
        return False
    usual = np.sort(values[: 2 * MIN_TERMS])[MIN_TERMS]  # a handful cannot move this median
    return bool(np.count_nonzero(values != usual) < MIN_TERMS)
