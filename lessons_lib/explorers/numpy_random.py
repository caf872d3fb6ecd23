"""Figures for lesson 08, sampling with NumPy."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import ipywidgets as widgets
import numpy as np
from matplotlib.axes import Axes
from numpy.typing import NDArray
from scipy import stats

from lessons_lib.display import plots, style
from lessons_lib.display.languages import tr
from lessons_lib.display.picture import panels
from lessons_lib.inputs import Floats

Pair = tuple[NDArray[Any], Any]  # draws, and the SciPy distribution to compare them with
Window = tuple[float, float, float, float]  # left, right, bottom, top

EXPERIMENTS = 40_000
MOST_SIMULATIONS = 100


@panels(2, height=2.6)
def two_laws(axes: list[Axes], **laws: Pair) -> None:
    """Each named sample against its exact law."""
    _compare_all(axes, laws)


@panels(3, height=2.6)
def three_laws(axes: list[Axes], **laws: Pair) -> None:
    """Each named sample against its exact law."""
    _compare_all(axes, laws)


@panels(3, height=3.3)
def three_vector_laws(axes: list[Axes], **laws: Pair) -> None:
    """The first two entries of each named sample, against its exact law."""
    _compare_all(axes, laws)


@panels(2, 2, height=4.4)
def four_mistakes(axes: list[Axes], **laws: Pair) -> None:
    """Each named sample against the law that was meant."""
    _compare_all(axes, laws)
    for ax in axes:
        for line in ax.lines:
            line.set_label(tr("the law that we meant"))


def _compare_all(axes: list[Axes], laws: dict[str, Pair]) -> None:
    for ax, (name, (draws, law)) in zip(axes, laws.items(), strict=True):
        _compare(ax, draws, law, _window(draws, law))
        ax.set_title(name)
        if draws.dtype.kind == "i":
            ax.locator_params(axis="x", integer=True)


def _window(draws: NDArray[Any], law: Any) -> Window:
    """Limits that hold the law and nearly all of the draws."""
    if draws.ndim == 2:
        low, high = draws[:, :2].min(axis=0), draws[:, :2].max(axis=0)
        if np.allclose(draws.sum(axis=1), total := draws[0].sum()):
            low, high = np.zeros(2), np.full(2, total)
        low, high = low - 0.08 * (high - low), high + 0.08 * (high - low)
        return low[0], high[0], low[1], high[1]
    left, right = np.quantile(draws, [0.02, 0.98])
    left, right = min(left, law.ppf(0.001)), max(right, law.ppf(0.999))
    if draws.dtype.kind == "i":
        return left - 0.7, right + 0.7, 0, 1.15 * law.pmf(np.arange(right + 1)).max()
    margin = 0.05 * (right - left)
    return left - margin, right + margin, 0, 1.35 * law.pdf(np.linspace(left, right, 401)).max()


def _compare(ax: Axes, draws: NDArray[Any], law: Any, window: Window) -> None:
    """Choose the picture by the kind of draws: whole or real, numbers or vectors."""
    whole = draws.dtype.kind == "i"
    if draws.ndim == 2:
        if whole:
            _discs(ax, draws, law, window)
        else:
            _cloud(ax, draws, law)
        ax.plot([], [], color=style.TARGET, label=tr("exact law"))  # for the legend
        ax.set(xlabel=tr("first entry"), ylabel=tr("second entry"))
    elif whole:
        _bars(ax, draws, law, window)
        ax.set(xlabel="x", ylabel=tr("probability"))
    else:
        _density(ax, draws, law, window)
    ax.axis(window)


def _density(ax: Axes, draws: Floats, law: Any, window: Window) -> None:
    # The bins stop where the law does, or the bar across its end would look too low.
    start, end = law.support()
    plots.histogram(ax, draws, limits=(max(start, window[0]), min(end, window[1])), bins=40)
    x = np.linspace(window[0], window[1], 1000)[1:-1]  # a density may be infinite at an end
    ax.plot(x, law.pdf(x), color=style.TARGET, label=tr("exact law"))


def _bars(ax: Axes, draws: NDArray[Any], law: Any, window: Window) -> None:
    k = np.arange(int(window[1]) + 1)
    shares = np.bincount(draws, minlength=k.size)[: k.size] / draws.size
    x, y = np.add.outer(k, [-0.4, -0.4, 0.4, 0.4]), np.outer(shares, [0, 1, 1, 0])
    plots.area(ax, x.ravel(), y.ravel(), label=tr("draws"))
    exact = law.pmf(k)
    plots.dots(
        ax, k[exact > 0], exact[exact > 0], color=style.TARGET, size=6, label=tr("exact law")
    )


def _discs(ax: Axes, draws: NDArray[Any], law: Any, window: Window) -> None:
    """Three counts with a fixed sum. Areas are shares of the draws, and exact probabilities."""
    n = draws[0].sum()
    x, y = np.array([(i, j) for i in range(n + 1) for j in range(n + 1 - i)]).T
    seen = np.bincount(draws[:, 0] * (n + 1) + draws[:, 1], minlength=(n + 1) ** 2)
    exact = law.pmf(np.column_stack([x, y, n - x - y]))
    area = (140 / (window[3] - window[2])) ** 2 / exact.max()
    ax.scatter(x, y, area * seen[x * (n + 1) + y] / len(draws), style.FILL, linewidths=0)
    ax.scatter(x, y, area * exact, "none", edgecolors=style.TARGET, linewidths=1)
    plots.dots(ax, [], [], label=tr("draws"))


def _cloud(ax: Axes, draws: Floats, law: Any) -> None:
    """Points, under the contours that hold 50% and 90% of the law."""
    plots.dots(ax, draws[:, 0], draws[:, 1], size=2.5, label=tr("draws"))
    if draws.shape[1] == 3:  # shares, of which the third is what the others leave
        ax.plot([0, 1, 0, 0], [0, 0, 1, 0], color=style.GUIDE, linewidth=1)
        steps = np.linspace(0.004, 0.996, 80)
        x, along = np.meshgrid(steps, steps)
        y = along * (1 - x)  # a square grid, squeezed into the triangle
        density = law.pdf(np.array([x, y, 1 - x - y]).reshape(3, -1)).reshape(x.shape)
        mass = density * (1 - x)
    else:
        steps = np.linspace(-4, 4, 80)
        grid = law.mean + np.dstack(np.meshgrid(steps, steps)) @ np.linalg.cholesky(law.cov).T
        x, y = grid[..., 0], grid[..., 1]
        mass = density = law.pdf(grid)
    levels = np.quantile(density, [0.1, 0.5], weights=mass, method="inverted_cdf")
    ax.contour(x, y, density, np.unique(levels), colors=style.TARGET, linewidths=1.6, zorder=3)


@dataclass(frozen=True)
class Exhibit:
    """One of NumPy's methods: its sliders' values, its exact law and its fixed axes."""

    sliders: dict[str, Sequence[float]]
    exact: Callable[..., Any]  # takes NumPy's arguments
    window: Window
    arguments: Callable[..., dict[str, Any]] | None = None  # if the sliders are only parts of them


def _first_and_rest(first: float, count: int) -> list[float]:
    return [first] + [(1 - first) / (count - 1)] * (count - 1)


STOPS = 9  # on every slider; each starts at the middle one
SHAPES = (0.5, 0.75, 1, 2, 3, 4, 5, 6, 8)
SCALES = (0.5, 0.6, 0.7, 0.8, 1, 1.25, 1.5, 2, 3)
CHANCES = (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)
CENTRES = (-2, -1.5, -1, -0.5, 0, 0.5, 1, 1.5, 2)
WEIGHTS = (1, 1.5, 2, 3, 4, 6, 10, 15, 25)

GALLERY = {
    "uniform": Exhibit(
        {"low": [k / 4 - 2 for k in range(STOPS)], "high": [k / 4 + 1 for k in range(STOPS)]},
        lambda low, high: stats.uniform(low, high - low),
        (-2.5, 3.5, 0, 1.3),
    ),
    "normal": Exhibit({"loc": CENTRES, "scale": SCALES}, stats.norm, (-8, 8, 0, 0.9)),
    "lognormal": Exhibit(
        {"mean": [k / 4 for k in range(STOPS)], "sigma": [k / 10 for k in range(3, 12)]},
        lambda mean, sigma: stats.lognorm(sigma, scale=np.exp(mean)),
        (0, 12, 0, 1.5),
    ),
    "exponential": Exhibit({"scale": SCALES}, stats.expon, (0, 8, 0, 2.1)),
    "gamma": Exhibit(
        {"shape": SHAPES, "scale": SCALES},
        lambda shape, scale: stats.gamma(shape, scale=scale),
        (0, 16, 0, 1.05),
    ),
    "weibull": Exhibit({"a": SHAPES}, lambda a: stats.weibull_min(a), (0, 3, 0, 3.2)),
    "binomial": Exhibit(
        {"n": (1, 2, 3, 5, 10, 15, 20, 25, 30), "p": CHANCES}, stats.binom, (-1, 31, 0, 0.95)
    ),
    "poisson": Exhibit(
        {"lam": (0.5, 1, 2, 3, 4, 6, 10, 15, 20)}, lambda lam: stats.poisson(lam), (-1, 35, 0, 0.65)
    ),
    "choice": Exhibit(
        {"a": range(2, 11), "p[0]": CHANCES},
        lambda a, p: stats.rv_discrete(values=(range(a), p)),
        (-0.7, 9.7, 0, 0.95),
        lambda a, first: {"a": a, "p": _first_and_rest(first, a)},
    ),
    "beta": Exhibit({"a": SHAPES, "b": SHAPES}, stats.beta, (0, 1, 0, 5)),
    "chisquare": Exhibit({"df": (1, 2, 3, 4, 5, 7, 10, 15, 20)}, stats.chi2, (0, 35, 0, 0.55)),
    "multinomial": Exhibit(
        {"n": range(2, 11), "pvals[0]": CHANCES},
        lambda n, pvals: stats.multinomial(n, pvals),
        (-0.7, 10.7, -0.7, 10.7),
        lambda n, first: {"n": n, "pvals": _first_and_rest(first, 3)},
    ),
    "dirichlet": Exhibit(
        {"alpha[0]": WEIGHTS, "alpha[1]": WEIGHTS, "alpha[2]": WEIGHTS},
        stats.dirichlet,
        (-0.03, 1.03, -0.03, 1.03),
        lambda *alpha: {"alpha": list(alpha)},
    ),
    "multivariate_normal": Exhibit(
        {
            "mean[0]": CENTRES,
            "cov[0][0]": (1, 1.25, 1.5, 1.75, 2, 3, 4, 6, 9),
            "cov[0][1]": (-0.95, -0.75, -0.5, -0.25, 0, 0.25, 0.5, 0.75, 0.95),
        },
        stats.multivariate_normal,
        (-11, 11, -4, 4),
        lambda centre, variance, c: {"mean": [centre, 0], "cov": [[variance, c], [c, 1]]},
    ),
}


def _labels() -> dict[str, tuple[str, ...]]:
    """Each law's name in the menu, and then its sliders' names, in the notebook's language."""
    return {
        "uniform": (tr("uniform"), tr("left end (low)"), tr("right end (high)")),
        "normal": (tr("normal"), tr("mean (loc)"), tr("sd (scale)")),
        "lognormal": (tr("lognormal"), tr("log's mean"), tr("log's sd (sigma)")),
        "exponential": (tr("exponential"), tr("scale")),
        "gamma": (tr("gamma"), tr("shape"), tr("scale")),
        "weibull": (tr("Weibull"), tr("shape (a)")),
        "binomial": (tr("binomial"), tr("trials (n)"), tr("chance (p)")),
        "poisson": (tr("Poisson"), tr("mean (lam)")),
        "choice": (tr("choice from a list"), tr("values (a)"), tr("first chance")),
        "beta": (tr("beta"), tr("shape (a)"), tr("shape (b)")),
        "chisquare": (tr("chi-square"), tr("degrees of freedom")),
        "multinomial": (tr("multinomial"), tr("trials (n)"), tr("first chance")),
        "dirichlet": (tr("Dirichlet"), tr("first weight"), tr("second weight"), tr("third weight")),
        "multivariate_normal": (
            tr("multivariate normal"),
            tr("first mean"),
            tr("first variance"),
            tr("covariance"),
        ),
    }


def gallery_controls() -> tuple[Any, list[Any]]:
    """A menu of the laws, and three sliders that take the chosen law's names and values."""
    labels = _labels()
    menu = widgets.Dropdown(options=[(labels[law][0], law) for law in GALLERY], value="gamma")
    sliders = [widgets.SelectionSlider(options=range(STOPS), value=STOPS // 2) for _ in range(3)]

    def relabel(change: object = None) -> None:
        parameters = GALLERY[menu.value].sliders.values()
        for slider, name, values in zip(sliders, labels[menu.value][1:], parameters, strict=False):
            slider.description = name
            slider.options = [(f"{value:g}", stop) for stop, value in enumerate(values)]
            slider.value = STOPS // 2
        for place, slider in enumerate(sliders):
            slider.layout.visibility = None if place < len(parameters) else "hidden"

    menu.observe(relabel, names="value")
    relabel()
    return menu, sliders


def gallery(ax: Axes, law: str, first: int, second: int, third: int) -> str:
    """Draws from one of NumPy's methods. The numbers are positions on its sliders."""
    exhibit = GALLERY[law]
    stops = zip(exhibit.sliders.items(), (first, second, third), strict=False)
    chosen = {name: values[stop] for (name, values), stop in stops}
    arguments = exhibit.arguments(*chosen.values()) if exhibit.arguments else chosen
    size = 600 if law in ("dirichlet", "multivariate_normal") else 10_000
    draws = getattr(np.random.default_rng(0), law)(**arguments, size=size)
    exact = exhibit.exact(**arguments)
    _compare(ax, draws, exact, exhibit.window)
    written = ", ".join(f"{name}={_written(value)}" for name, value in arguments.items())
    call = f"rng.{law}({written}, size={size})"
    if draws.ndim == 2:
        return call
    moments = tr("Exact mean {mean:.3g}, sd {sd:.3g}.", mean=exact.mean(), sd=exact.std())
    return f"{call}\n{moments}"


def _written(value: Any) -> str:
    return f"[{', '.join(map(_written, value))}]" if isinstance(value, list) else f"{value:.3g}"


@cache
def _counts_so_far() -> NDArray[np.uint8]:
    """Row n - 1 holds b after n simulations, for many experiments with a true null hypothesis."""
    values = np.random.default_rng(0).random((MOST_SIMULATIONS + 1, EXPERIMENTS))
    return np.cumsum(values[1:] >= values[0], axis=0, dtype=np.uint8)


def false_alarms(ax: Axes, n: int = 40) -> str:
    """How often each form of the p-value is at most α, when there is nothing to find."""
    b = np.arange(n + 1)
    shares = np.cumsum(np.bincount(_counts_so_far()[n - 1], minlength=n + 1)) / EXPERIMENTS
    ax.plot([0, 1], [0, 1], color=style.TARGET, linewidth=1, label=tr("the promise"))
    rates = []
    for p, colour, dashes, label in (
        (b / n, style.REJECTED, "--", "b/n"),
        ((b + 1) / (n + 1), style.DRAWS, "-", "(b + 1)/(n + 1)"),
    ):
        ax.step(np.r_[0, p], np.r_[0, shares], dashes, where="post", color=colour, label=label)
        rates.append(shares[p <= 0.05].max(initial=0))
    ax.axvline(0.05, color=style.GUIDE, linewidth=1)
    ax.set(xlim=(0, 0.2), ylim=(0, 0.35), xlabel=tr("level α"), ylabel=tr("share of false alarms"))
    return tr(
        "False alarms at the level 0.05: {plain:.1%} for the plain share, {valid:.1%} with the "
        "added 1.",
        plain=rates[0],
        valid=rates[1],
    )


def shuffles(ax: Axes, simulated: Floats, every_gap: Floats, observed: float) -> None:
    """The gaps of random shuffles, against those of all the possible ones."""
    plots.histogram(ax, simulated, limits=(0, 100), bins=25, xlabel=tr("gap between the means"))
    heights, edges = np.histogram(every_gap, 25, range=(0, 100), density=True)
    ax.stairs(heights, edges, baseline=None, color=style.TARGET, linewidth=2, label=tr("exact law"))
    ax.axvline(observed, color=style.REJECTED, linestyle="--", label=tr("observed gap"))
