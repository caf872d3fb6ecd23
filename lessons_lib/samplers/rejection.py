"""Rejection sampling: scatter points under bound * proposal, and keep those under the target."""

import math
import numbers
from dataclasses import dataclass
from typing import Any

import numpy as np
import scipy

from lessons_lib.inputs import (
    Distribution,
    Floats,
    Function,
    Rng,
    Size,
    Source,
    as_rng,
    check_proposal,
    evaluate,
    open_uniforms,
)
from lessons_lib.result import Result, Row, with_error
from lessons_lib.samplers.batches import Candidates, fill_accepted

ROUNDING = 1e-6  # how far the target may top the envelope, relatively, before the bound is blamed


@dataclass(frozen=True, repr=False, eq=False)
class RejectionSample(Result):
    """The draws, and how many proposals it took to get them."""

    samples: Floats
    proposals: int

    @property
    def acceptance_rate(self) -> float:
        """Estimates the target's area over the bound. It is NaN if nothing was drawn."""
        return self.samples.size / self.proposals if self.proposals else math.nan

    @property
    def standard_error(self) -> float:
        """The standard error of the acceptance rate."""
        rate = self.acceptance_rate
        return math.sqrt(rate * (1 - rate) / self.proposals) if self.proposals else math.nan

    def rows(self) -> list[Row]:
        return [
            Row("Draws", f"{self.samples.size:,}"),
            Row("Proposals", f"{self.proposals:,}"),
            Row("Acceptance rate", with_error(self.acceptance_rate, self.standard_error)),
        ]


def rejection_sample(
    target: Function, proposal: Distribution, bound: float, size: Size, *, rng: Rng = None
) -> RejectionSample:
    """Draws from the density `target`, normalised or not, where the proposal has mass.

    It needs target(x) <= bound * proposal.pdf(x), and checks that at every proposal.

    >>> from scipy import stats
    >>> result = rejection_sample(lambda x: 1.5 * x**2, stats.uniform(-1, 2), 3, 10_000, rng=1)
    >>> result.samples.shape, round(result.acceptance_rate, 1)
    ((10000,), 0.3)
    """
    check_proposal(proposal)
    if not isinstance(bound, numbers.Real):
        raise TypeError(f"bound must be a number, not {type(bound).__name__}")
    if not 0 < bound < math.inf:
        raise ValueError(f"bound must be positive and finite, not {bound}")
    source, pdf = as_rng(rng), _density_of(proposal)

    def propose(count: int) -> Candidates:
        x, u = _points_and_uniforms(proposal, count, source)
        density, envelope = evaluate(target, x, "target"), bound * pdf(x)
        _check_covered(x, density, envelope, bound)
        return x, u * envelope < density

    advice = "the target has little or no mass under the proposal, or the bound is far too high"
    return RejectionSample(*fill_accepted(propose, size, advice))


def _density_of(proposal: Any) -> Function:
    """SciPy's `pdf` costs more than the draws do, so the two usual proposals are written out."""
    family = type(getattr(proposal, "dist", None))
    if family is type(scipy.stats.uniform):
        low, high = proposal.support()
        return lambda x: np.full(x.size, 1 / (high - low))
    if family is type(scipy.stats.norm):
        mean, sd = proposal.mean(), proposal.std()
        return lambda x: np.exp(-0.5 * ((x - mean) / sd) ** 2) / (sd * math.sqrt(2 * math.pi))
    return proposal.pdf  # type: ignore[no-any-return]


def _points_and_uniforms(proposal: Distribution, count: int, rng: Source) -> tuple[Floats, Floats]:
    if isinstance(rng, np.random.Generator):
        return proposal.rvs(size=count, random_state=rng), rng.random(count)
    # SciPy cannot drive an LCG, so invert. Uniforms pair up as they would in a plain loop.
    across, up = open_uniforms((count, 2), rng).T
    return proposal.ppf(across), up


def _check_covered(x: Floats, density: Floats, envelope: Floats, bound: float) -> None:
    if density.min() < 0:
        raise ValueError(f"target is negative at x = {x[density.argmin()]:.6g}")
    above = density > envelope * (1 + ROUNDING)
    if above.any():
        with np.errstate(divide="ignore", over="ignore"):
            needed = bound * density[above] / envelope[above]
        raise ValueError(
            f"bound {bound:.7g} is too low: at x = {x[above][needed.argmax()]:.6g} "
            f"the target needs a bound of at least {needed.max():.7g}"
        )
