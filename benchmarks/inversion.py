"""The accuracy of numerical inversion, beside SciPy's: `python -m benchmarks.inversion`."""

import itertools
import warnings
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy import optimize, stats
from scipy.stats.sampling import UNURANError

from benchmarks.rivals import polynomial_inversion
from lessons_lib.inputs import Function
from lessons_lib.samplers.numerical import from_cdf, from_pdf

PROMISE = 1e-9
MAX_CALLS = 100_000  # SciPy asks for one point at a time, and some set-ups run for minutes
SCALES = (1e-6, 1.0, 1e6)
TAIL = np.geomspace(1e-13, 1e-3, 500)
LEVELS = np.sort(np.concatenate([TAIL, np.linspace(0, 1, 20_001), 1 - TAIL]))

SHAPES: dict[str, tuple[float, ...]] = {
    "arcsine": (),
    "beta": (0.5, 3),
    "betaprime": (5, 6),
    "burr12": (10, 4),
    "cauchy": (),
    "chi2": (1,),
    "cosine": (),
    "dgamma": (0.5,),
    "dweibull": (2,),
    "expon": (),
    "f": (5, 2),
    "fisk": (3,),
    "gamma": (0.1,),
    "genextreme": (-0.2,),
    "gennorm": (0.5,),
    "gompertz": (1,),
    "gumbel_r": (),
    "invgamma": (2,),
    "invgauss": (0.2,),
    "laplace": (),
    "levy": (),
    "logistic": (),
    "lognorm": (3,),
    "loguniform": (0.001, 1000),
    "maxwell": (),
    "nakagami": (5,),
    "norm": (),
    "pareto": (0.5,),
    "rayleigh": (),
    "semicircular": (),
    "t": (2.5,),
    "trapezoid": (0.2, 0.8),
    "triang": (0.3,),
    "uniform": (),
    "weibull_min": (0.5,),
}
# In equal shares: each part's family, location and scale.
MIXTURES: dict[str, list[tuple[Any, float, float]]] = {
    "Normals at 0 and 40": [(stats.norm, 0, 1), (stats.norm, 40, 1)],
    "Normals at 0 and ±1,000": [(stats.norm, mean, 1) for mean in (-1000, 0, 1000)],
    "Normals at 1 and 10⁶, sd 1% of that": [(stats.norm, 1, 0.01), (stats.norm, 1e6, 1e4)],
    "Cauchy at 0, normal at 500": [(stats.cauchy, 0, 1), (stats.norm, 500, 1)],
    "Uniforms on [0, 1] and [4, 5]": [(stats.uniform, 0, 1), (stats.uniform, 4, 1)],
}


class Target(NamedTuple):
    pdf: Function
    cdf: Function
    low: float
    high: float


def mixture(parts: Sequence[Any]) -> Target:
    """Equal shares of some frozen SciPy distributions."""
    ends = np.array([part.support() for part in parts])
    return Target(
        lambda x: sum(part.pdf(x) for part in parts) / len(parts),
        lambda x: sum(part.cdf(x) for part in parts) / len(parts),
        ends.min(),
        ends.max(),
    )


def target_named(name: str, scale: float) -> Target:
    if name in SHAPES:
        return mixture([getattr(stats, name)(*SHAPES[name], scale=scale)])
    return mixture([family(scale * at, scale * width) for family, at, width in MIXTURES[name]])


def u_error(quantile: Function, cdf: Function) -> float:
    """Measured against the true CDF, at levels that the sampler has not seen."""
    return float(np.abs(cdf(quantile(LEVELS)) - LEVELS).max())


def scipy_given_median(target: Target) -> Any:
    median = optimize.brentq(
        lambda x: target.cdf(x) - 0.5, max(target.low, -1e13), min(target.high, 1e13), maxiter=500
    )
    calls = itertools.count()

    def pdf(x: float) -> Any:
        if next(calls) > MAX_CALLS:
            raise TimeoutError
        return target.pdf(x)

    return polynomial_inversion(pdf, target.low, target.high, median).ppf


METHODS: dict[str, Callable[[Target], Function]] = {
    "`from_pdf`": lambda t: from_pdf(t.pdf, t.low, t.high).quantile,
    "`from_cdf`": lambda t: from_cdf(t.cdf, t.low, t.high).quantile,
    "SciPy": scipy_given_median,
}


def verdict(method: Callable[[Target], Function], name: str) -> str:
    """The worst u-error over the scales, then any scales at which the method misses."""
    errors, misses, refusals = [], [], []
    for scale in SCALES:
        target = target_named(name, scale)
        try:
            error = u_error(method(target), target.cdf)
        except (ValueError, OverflowError, UNURANError):
            refusals.append(f"{scale:g}")
            continue
        except TimeoutError:
            misses.append(f"stopped at {scale:g}")
            continue
        if error < PROMISE:
            errors.append(error)
        else:
            misses.append(f"**{error:.0e}** at {scale:g}")
    if len(refusals) == len(SCALES):
        return "refuses"
    if refusals:
        misses.append(f"refuses at {' and '.join(refusals)}")
    return ", ".join(([f"{max(errors):.0e}"] if errors else []) + misses)


def main() -> None:
    print("| Target |", " | ".join(METHODS), "|\n|---|---|---|---|")
    for name in [*SHAPES, *MIXTURES]:
        shapes = ", ".join(map(str, SHAPES.get(name, ())))
        label = f"`{name}({shapes})`" if name in SHAPES else name
        cells = [verdict(method, name) for method in METHODS.values()]
        print(f"| {label} |", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    warnings.simplefilter("ignore", RuntimeWarning)  # the table reports what goes wrong
    main()
