"""Figures for lesson 01, why we sample."""

from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import NDArray
from scipy import stats

from lessons_lib.display import plots, style
from lessons_lib.display.languages import tr
from lessons_lib.display.picture import panels
from lessons_lib.inputs import Floats

Sampler = Callable[[int, np.random.Generator], Floats]

LAWS: dict[str, Any] = {"normal": stats.norm(), "exponential": stats.expon()}
LIMITS = (-4.0, 4.0)
GRID = np.linspace(*LIMITS, 801)


def _curves(law: str) -> tuple[Floats, Floats]:
    """The density and the CDF on the grid."""
    return LAWS[law].pdf(GRID), LAWS[law].cdf(GRID)


@panels(height=4.4)
def darts(ax: Axes, x: Floats, y: Floats, inside: NDArray[np.bool]) -> None:
    """Darts in the unit square, marked by which side of the quarter circle they fall."""
    angle = np.linspace(0, np.pi / 2, 101)
    plots.dots(ax, x[inside], y[inside], size=4, label=tr("inside"))
    ax.plot(x[~inside], y[~inside], "x", color=style.REJECTED, markersize=4, label=tr("outside"))
    ax.plot(np.cos(angle), np.sin(angle), color=style.TARGET)
    ax.plot([0, 1, 1], [1, 1, 0], color=style.GUIDE, linewidth=1, clip_on=False)
    ax.set(xlim=(0, 1), ylim=(0, 1), xlabel="x", ylabel="y", aspect="equal")


@panels(2, 2, height=4.6)
def marked(axes: list[Axes], normal: Floats, exponential: Floats) -> None:
    """Each density over a tick for every draw: the first 10 above, and all of them below."""
    columns = [
        ("normal", normal, (-4, 4), tr("normal")),
        ("exponential", exponential, (-1, 7), tr("exponential")),
    ]
    for column, (law, draws, limits, name) in enumerate(columns):
        x = np.linspace(*limits, 801)
        density = LAWS[law].pdf(x)
        top = 1.1 * density.max()
        for ax, shown in zip(axes[column::2], (draws[:10], draws), strict=True):
            ax.plot(x, density, color=style.TARGET, label=tr("exact density"))
            ticks = _uprights(shown, 0, top / 5)
            ax.plot(*ticks, color=style.DRAWS, linewidth=1.2, label=tr("draws"))
            title = tr("{law}, {count} draws", law=name, count=shown.size)
            ax.set(xlim=limits, ylim=(0, top), ylabel=tr("density"), title=title)
        axes[2 + column].set(xlabel="x")


def _uprights(x: Floats, low: Floats | float, high: Floats | float) -> tuple[Floats, Floats]:
    """Vertical strokes as one line broken by NaNs, which is quick to draw."""
    ends = np.column_stack(np.broadcast_arrays(low, high, np.full(x.size, np.nan)))
    return np.repeat(x, 3), ends.ravel()


@panels(2)
def area_so_far(axes: list[Axes], x: float = -1.0) -> str:
    """The normal density shaded up to x, and that area as a height on the CDF."""
    left, right = axes
    density, cdf = _curves("normal")
    area = np.interp(x, GRID, cdf)
    shaded = np.linspace(LIMITS[0], x, 201)
    plots.area(left, shaded, np.interp(shaded, GRID, density), label=tr("area up to x"))
    left.plot(GRID, density, color=style.TARGET)
    left.set(xlim=LIMITS, ylim=(0, 0.44), xlabel="x", ylabel=tr("density f"))
    right.plot(GRID, cdf, color=style.TARGET)
    right.plot([LIMITS[0], x, x], [area, area, 0], color=style.GUIDE, linestyle="--")
    plots.dots(right, [x], [area], size=10, label="F(x)")
    right.set(xlim=LIMITS, ylim=(0, 1.05), xlabel="x", ylabel=tr("CDF F"))
    return tr("The shaded area is F({x:z.1f}) = {area:.3f}.", x=x, area=area)


def _first_draws(law: str, size: int) -> tuple[Floats, float]:
    """The start of one fixed stream, sorted, and the largest gap between its CDF and the law's."""
    draws = np.sort(LAWS[law].rvs(size, random_state=np.random.default_rng(0)))
    return draws, float(stats.ks_1samp(draws, LAWS[law].cdf, method="asymp").statistic)


@panels(2)
def filling_in(axes: list[Axes], N: int = 30, law: str = "normal") -> str:
    """N draws as a histogram under the density, and as a staircase beside the CDF."""
    left, right = axes
    draws, gap = _first_draws(law, N)
    density, cdf = _curves(law)
    plots.histogram(left, draws, limits=LIMITS, bins=16, top=max(0.85, 1.3 * density.max()))
    left.plot(GRID, density, color=style.TARGET, label=tr("exact"))
    staircase = np.searchsorted(draws, GRID, side="right") / N
    right.plot(GRID, cdf, color=style.TARGET)
    right.plot(GRID, staircase, color=style.DRAWS, label=tr("empirical CDF"))
    right.set(xlim=LIMITS, ylim=(0, 1.05), xlabel="x", ylabel=tr("CDF F"))
    return tr("The largest gap between the two CDFs is {gap:.3f}.", gap=gap)


def error_law(ax: Axes, sizes: Floats, errors: Floats, sigma: float) -> None:
    """The measured size of the error against N, and the line that the theorem predicts."""
    ax.plot(sizes, sigma / np.sqrt(sizes), color=style.TARGET, label="σ / √N")
    plots.dots(ax, sizes, errors, size=9, label=tr("measured"))
    ax.set(xscale="log", yscale="log", xlabel=tr("number of darts N"), ylabel=tr("typical error"))


def intervals(ax: Axes, N: int = 100, seed: int = 1) -> str:
    """The 95% intervals for π of 100 people, who throw N darts each."""
    # A person's estimate and error depend only on the number of hits, which is binomial.
    hits = np.random.default_rng(seed).binomial(N, np.pi / 4, 100)
    estimate, reach, covers = _interval(hits, N)
    person = np.arange(1.0, 101)
    for chosen, color, marker, width, label in [
        (covers, style.DRAWS, "o", 1.2, tr("covers π")),
        (~covers, style.REJECTED, "X", 2.6, tr("misses π")),
    ]:
        x, centre, half = person[chosen], estimate[chosen], reach[chosen]
        ax.plot(*_uprights(x, centre - half, centre + half), color=color, linewidth=width)
        ax.plot(x, centre, marker, color=color, markersize=3 * width, mew=0, label=label)
    ax.axhline(np.pi, color=style.TARGET, linewidth=1.2, label="π")
    ax.set(xlim=(0, 101), ylim=(_floor(N), 4.5), xlabel=tr("person"), ylabel=tr("estimate of π"))
    ax.yaxis.set_major_formatter("{x:.1f}")  # the same width whichever ticks the layout leads to
    return tr(
        "{count} of these 100 intervals cover π. In the long run, {share:.1%} would.",
        count=covers.sum(),
        share=_coverage(N),
    )


def _interval(hits: NDArray[np.integer], size: int) -> tuple[Floats, Floats, NDArray[np.bool]]:
    """For each count of hits: the estimate, 1.96 standard errors, and whether that reaches π."""
    share = hits / size
    reach = 1.96 * 4 * np.sqrt(share * (1 - share) / (size - 1))
    return 4 * share, reach, abs(4 * share - np.pi) <= reach


def _floor(size: int) -> float:
    """The foot of the axis: the same for every seed, and lowered only when few darts need it."""
    fewest_hits = np.array([stats.binom.ppf(1e-6, size, np.pi / 4)], dtype=int)
    estimate, reach, _ = _interval(fewest_hits, size)
    return min(1.8, float(estimate[0] - reach[0]))


def _coverage(size: int) -> float:
    """The exact chance that an interval covers π."""
    hits = np.arange(size + 1)
    *_, covers = _interval(hits, size)
    return float(stats.binom.pmf(hits[covers], size, np.pi / 4).sum())


@panels(2)
def running_means(axes: list[Axes], sampler: Sampler, seed: int = 1) -> str:
    """The mean of the first N draws against N: four normal runs, and four of a Cauchy sampler."""
    rng = np.random.default_rng(seed)
    runs, size = 4, 10_000
    cauchy = sampler(runs * size, rng).reshape(runs, size)
    normal = rng.normal(size=(runs, size))
    counts = np.unique(np.geomspace(1, size, 400).round().astype(int))
    colors = [style.DRAWS, style.PROPOSAL, style.EXTRA, style.REJECTED]
    titles = [tr("normal draws"), tr("Cauchy draws")]
    for ax, draws, title in zip(axes, (normal, cauchy), titles, strict=True):
        means = np.cumsum(draws, axis=1)[:, counts - 1] / counts
        for run, color in zip(means, colors, strict=True):
            ax.plot(np.log10(counts), run, color=color, linewidth=1.6)
        ax.set_xticks(range(5), [f"{10**power:,}" for power in range(5)])
        ax.set(xlim=(0, 4), ylim=(-6, 6), title=title, xlabel=tr("number of draws N"))
    axes[0].set(ylabel=tr("running mean"))
    return tr(
        "The Cauchy means end at {means}. The farthest draw was {distance:,.0f} from 0.",
        means=tr(", ").join(f"{mean:z.1f}" for mean in cauchy.mean(axis=1)),
        distance=abs(cauchy).max(),
    )
