"""Figures for lesson 03, testing randomness."""

import itertools
import math
from collections.abc import Callable
from functools import cache

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Polygon
from numpy.typing import ArrayLike

from lessons_lib.display import plots, style
from lessons_lib.display.languages import tr
from lessons_lib.display.picture import panels
from lessons_lib.inputs import Floats
from lessons_lib.uniform import KNOWN_LCGS, LCG, autocorrelation, chi_square, normalised_moments

ALARM = 4  # standard errors: the largest of 99 honest z-scores seldom gets this far
EDGE = 8  # z-scores beyond this are drawn on the panel's edge

GENERATORS: dict[str, Callable[[int], Floats]] = {
    "lesson 02": lambda size: LCG(12345).random(size),
    "NumPy": lambda size: np.random.default_rng(12345).random(size),
    "slight bias": lambda size: LCG(12345).random(size) ** 1.03,
    "small multiplier": lambda size: LCG(12345, a=41, c=1).random(size),
    "short period": lambda size: LCG(12345, a=25173, c=13849, m=2**16).random(size),
    "RANDU": lambda size: LCG(12345, **KNOWN_LCGS["RANDU"]).random(size),
}

# RANDU's planes are edge-on when the line of sight is at right angles to (9, -6, 1). We look
# down by just the tilt that makes this happen at a whole degree, where a slider can stop.
EDGE_ON = 58
TILT = math.atan(6 * math.sin(math.radians(EDGE_ON)) - 9 * math.cos(math.radians(EDGE_ON)))


@panels(4, height=2.7)
def first_values(axes: list[Axes], streams: dict[str, Floats]) -> None:
    """The start of each of four streams."""
    for ax, (name, u) in zip(axes, streams.items(), strict=True):
        plots.dots(ax, np.arange(200), u[:200])
        ax.set(title=name, xlim=(0, 200), ylim=(0, 1), yticks=[0, 0.5, 1], xlabel=tr("position i"))
    axes[0].set(ylabel=tr("value u"))


def bin_counts(ax: Axes, counts: Floats) -> None:
    """A histogram on [0, 1], with the scatter that chance gives each count."""
    expected = counts.mean()
    error = math.sqrt(expected * (1 - 1 / counts.size))
    edges = np.linspace(0, 1, counts.size + 1)
    _band(ax, [0, 1], expected, 2 * error)
    ax.stairs(counts, edges, baseline=None, color=style.DRAWS, linewidth=2, label=tr("observed"))
    ax.set(xlim=(0, 1), xlabel=tr("value u"), ylabel=tr("count in the bin"))


def moments(ax: Axes, values: ArrayLike, errors: Floats) -> None:
    """Normalised moments from order 1, in their band."""
    _series(ax, values, 1, errors)
    ax.set(xlabel=tr("order n"), ylabel=tr("normalised moment"))


def lags(ax: Axes, values: ArrayLike, expected: float, error: float) -> None:
    """Mean products from lag 1, in their band."""
    _series(ax, values, expected, error)
    ax.set(xlabel=tr("lag k"), ylabel=tr("mean product"))


def _series(ax: Axes, values: ArrayLike, expected: float, errors: Floats | float) -> None:
    x = np.arange(1, np.size(values) + 1)
    _band(ax, x, expected, 2 * errors)
    plots.dots(ax, x, values, size=5, label=tr("observed"))
    ax.set(xlim=(0, x.size + 1))
    ax.margins(y=0.12)


def _band(ax: Axes, x: ArrayLike, centre: float, reach: Floats | float) -> None:
    line = np.full(np.size(x), float(centre))
    label = tr("±2 standard errors")
    ax.fill_between(x, line - reach, line + reach, color=style.BAND, linewidth=0, label=label)
    ax.plot(x, line, color=style.TARGET, linewidth=1.2, label=tr("expected"))


@panels(3, height=3.3)
def three_tests(axes: list[Axes], u: Floats) -> str:
    """The histogram, moment and lag tests of any stream, as z-scores."""
    histogram, powers = chi_square(u), normalised_moments(u, 99)
    products = autocorrelation(u, 99, centred=True)
    expected = histogram.counts.mean()
    bin_z = (histogram.counts - expected) / math.sqrt(expected * (1 - 1 / histogram.counts.size))
    _z_scores(axes[0], bin_z, tr("bin"), alarm=False)
    _z_scores(axes[1], powers.z_scores, tr("order n"), alarm=True)
    _z_scores(axes[2], products.z_scores, tr("lag k"), alarm=True)
    axes[0].set(ylabel=tr("z-score"))

    moment_z, lag_z = abs(powers.z_scores).max(), abs(products.z_scores).max()
    failure = tr("too even") if histogram.too_even else tr("too uneven")
    numbers = tr(
        "χ² = {statistic:.1f}. Largest |z|: {moment:.1f} for moments, {lag:.1f} for lags.",
        statistic=histogram.statistic,
        moment=moment_z,
        lag=lag_z,
    )
    verdicts = tr(
        "Histogram: {histogram}. Moments: {moments}. Lags: {lags}.",
        histogram=tr("pass") if histogram.passed else failure,
        moments=tr("pass") if moment_z < ALARM else tr("fail"),
        lags=tr("pass") if lag_z < ALARM else tr("fail"),
    )
    return f"{numbers}\n{verdicts}"


@panels(3, height=3.3)
def generators(axes: list[Axes], generator: str = "lesson 02", N: int = 5000) -> str:
    """The three tests, on the first N numbers of a named generator."""
    return three_tests(axes, GENERATORS[generator](N))


def _z_scores(ax: Axes, z: Floats, xlabel: str, *, alarm: bool) -> None:
    x = np.arange(1, z.size + 1)
    corners = [(0, -2), (101, -2), (101, 2), (0, 2)]
    ax.add_artist(Polygon(corners, color=style.BAND, label=tr("±2 standard errors")))
    if alarm:
        ends, heights = [0, 101, np.nan, 0, 101], [ALARM, ALARM, np.nan, -ALARM, -ALARM]
        ax.plot(ends, heights, "--", color=style.REJECTED, linewidth=1.2, label=tr("alarm"))
    plots.dots(ax, x, z.clip(-EDGE, EDGE), size=4, label=tr("observed"))
    ax.set(xlim=(-3, 103), ylim=(-EDGE - 0.5, EDGE + 0.5), xlabel=xlabel)


@panels(2, height=4.2)
def two_cubes(axes: list[Axes], angle: int = 25) -> None:
    """Triples from lesson 02's generator and from RANDU, turned together."""
    for ax, name, title in zip(
        axes, ("lesson 02", "RANDU"), (tr("lesson 02"), tr("RANDU")), strict=True
    ):
        cube(ax, GENERATORS[name](6000), angle)
        ax.set_title(title)


@panels(4, height=2.6)
def edge_on(axes: list[Axes], streams: dict[str, Floats]) -> None:
    """Four streams' triples, from the direction that shows RANDU's planes."""
    for ax, (name, u) in zip(axes, streams.items(), strict=True):
        cube(ax, u[:2400], EDGE_ON, size=1.8)
        ax.set_title(name)


def cube(ax: Axes, u: Floats, angle: float = EDGE_ON, size: float = 2) -> None:
    """Up to 2,000 separate triples of u in the unit cube, turned about its upright axis."""
    triples = u[: 3 * min(u.size // 3, 2000)].reshape(-1, 3)
    ax.plot(*project(_cube_edges(), angle), color=style.GUIDE, linewidth=1)
    plots.dots(ax, *project(triples, angle), size=size)
    ax.set(xlim=(-0.75, 0.75), ylim=(-0.72, 0.72), aspect="equal")
    ax.set_axis_off()


def project(points: Floats, angle: float) -> tuple[Floats, Floats]:
    """Where points of the unit cube fall on the page. Without perspective, planes stay parallel."""
    turn = math.radians(angle)
    x, y, z = (points - 0.5).T
    across = y * math.cos(turn) - x * math.sin(turn)
    towards = x * math.cos(turn) + y * math.sin(turn)
    return across, z * math.cos(TILT) - towards * math.sin(TILT)


@cache
def _cube_edges() -> Floats:
    """The twelve edges, as one line broken by NaNs."""
    pairs = itertools.combinations(itertools.product((0, 1), repeat=3), 2)
    return np.concatenate([[a, b, [np.nan] * 3] for a, b in pairs if math.dist(a, b) == 1])
