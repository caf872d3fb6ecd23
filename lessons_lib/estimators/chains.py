"""How much a Markov chain's dependent draws are worth, and whether several chains agree."""

import math
from dataclasses import dataclass

import numpy as np
import scipy
from numpy.typing import ArrayLike

from lessons_lib.estimators.mean import Estimate, mean_estimate
from lessons_lib.estimators.sums import Moments
from lessons_lib.inputs import Floats, as_data, as_floats
from lessons_lib.result import Row

MIN_DRAWS = 10
MAX_R_HAT = 1.01
MIN_EFFECTIVE_SIZE = 100  # below this, the error is itself too uncertain


@dataclass(frozen=True, repr=False, eq=False)
class ChainEstimate(Estimate):
    """A mean of dependent draws, with the two figures that decide whether it is reliable."""

    effective_size: float
    r_hat: float

    @property
    def interval(self) -> tuple[float, float]:
        """The 95% interval that as many independent draws would give, or NaN if unreliable."""
        if not self.reliable:
            return math.nan, math.nan
        return Estimate(self.value, self.standard_error, round(self.effective_size), True).interval

    def rows(self) -> list[Row]:
        size = Row("Effective size", f"{self.effective_size:,.0f}")
        return [*super().rows(), size, Row("R-hat", f"{self.r_hat:.3f}")]

    def _warning(self) -> Row:
        return Row("Unreliable: the chains disagree, or are too short")


def chain_estimate(chains: ArrayLike) -> ChainEstimate:
    """The mean of all draws, with the error of `chain_effective_size` independent ones.

    >>> chain_estimate(np.random.default_rng(1).normal([[0], [5]], size=(2, 1000))).reliable
    False
    """
    draws = _as_chains(chains)
    plain, halves = mean_estimate(draws.ravel()), _Halves(draws)
    effective = _effective_size(halves)
    error = plain.standard_error * math.sqrt(plain.size / effective)
    reliable = plain.reliable and halves.r_hat <= MAX_R_HAT and effective >= MIN_EFFECTIVE_SIZE
    return ChainEstimate(plain.value, error, plain.size, reliable, effective, halves.r_hat)


def split_r_hat(chains: ArrayLike) -> float:
    """The spread of all draws over the spread within half a chain: near 1 if the halves agree.

    >>> round(split_r_hat(np.arange(1000)), 1)
    2.6
    """
    return _Halves(_as_chains(chains)).r_hat


def chain_effective_size(chains: ArrayLike) -> float:
    """N / (1 + 2 * sum of autocorrelations): so many independent draws give as good a mean.

    >>> round(chain_effective_size(np.repeat(np.random.default_rng(1).random(1000), 10)), -3)
    1000.0
    """
    return _effective_size(_Halves(_as_chains(chains)))


class _Halves:
    """Each chain as two, so that a drift shows as disagreement. A middle draw is left out."""

    def __init__(self, chains: Floats) -> None:
        self.length = length = chains.shape[1] // 2
        even = np.delete(chains, length, axis=1) if chains.shape[1] % 2 else chains
        found = Moments(even.reshape(-1, length))
        self.draws, self.means = found.values, found.mean
        # The mean variance within a half, and an estimate that adds the variance between them.
        self.within = float(found.variance.mean())
        self.pooled = self.within * (length - 1) / length + float(self.means.var(ddof=1))
        self.r_hat = math.sqrt(self.pooled / self.within) if self.within else math.inf


def _effective_size(halves: _Halves) -> float:
    if halves.within == 0:  # chains that never moved have shown next to nothing
        return 1.0
    rho = 1 - (halves.within - _autocovariances(halves)) / halves.pooled
    rho[0] = 1
    # Far lags are only noise. True sums of neighbouring lags are positive and fall (Geyer),
    # so stop at the first sum that is not positive, and let none rise.
    pairs = rho[:-2:2] + rho[1:-1:2]
    stop = int(np.append(pairs[:-1] <= 0, True).argmax())
    last = rho[2 * stop] if pairs[stop] > 0 else max(rho[2 * stop], 0)
    time = 2 * np.minimum.accumulate(pairs[:stop]).sum() - 1 + last
    size = halves.draws.size
    return float(size / max(time, 1 / math.log10(size)))  # noise could make time 0


def _as_chains(chains: ArrayLike) -> Floats:
    draws = np.atleast_2d(as_floats(chains, "chains"))
    if draws.ndim != 2 or draws.shape[1] < max(MIN_DRAWS, len(draws)):
        raise ValueError(
            f"chains must be one chain or have shape (chains, draws), with {MIN_DRAWS} or more "
            f"draws and no fewer than chains, not {np.shape(chains)}: pass one coordinate at a time"
        )
    as_data(draws.ravel(), "chains")
    return draws


def _autocovariances(halves: _Halves) -> Floats:
    """At every lag, averaged over the halves. Padding keeps the transform from wrapping round."""
    length = halves.length
    padded = scipy.fft.next_fast_len(2 * length, real=True)
    spectra = scipy.fft.rfft(halves.draws - halves.means[:, None], padded)
    sums: Floats = scipy.fft.irfft(np.mean(np.abs(spectra) ** 2, axis=0), padded)
    return sums[:length] / float(length)
