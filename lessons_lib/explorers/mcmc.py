"""Figures for lesson 14, Markov chain Monte Carlo."""

import math
from collections.abc import Callable

import numpy as np
from matplotlib.axes import Axes

from lessons_lib.display import plots, style
from lessons_lib.display.languages import tr
from lessons_lib.display.picture import panels
from lessons_lib.display.plots import Curve
from lessons_lib.estimators import chain_effective_size, chain_estimate
from lessons_lib.inputs import Floats
from lessons_lib.result import with_error
from lessons_lib.samplers import metropolis

CHAIN_COLOURS = (style.DRAWS, style.PROPOSAL, style.EXTRA, style.REJECTED)
WARM_UP = 100


def counts(ax: Axes, minutes: Floats, clicks: Floats) -> None:
    """The counter's record."""
    plots.dots(ax, minutes, clicks, color=style.TARGET, size=6, label=tr("simulated counts"))
    ax.set(xticks=minutes[::5], ylim=(0, 1.3 * clicks.max()))
    ax.set(xlabel=tr("minute t"), ylabel=tr("clicks a minute"))


@panels(2, widths=(3, 2))
def trace(axes: list[Axes], chain: Floats, pdf: Curve) -> None:
    """The start of a chain, and the histogram of all of it."""
    _traces(axes[0], chain[:150], reach=4)
    plots.histogram(axes[1], chain, pdf, limits=(-4, 4), bins=40)


def warm_up(ax: Axes, chains: Floats) -> None:
    """Several chains on their way in from distant starts."""
    _traces(ax, chains, reach=1.05 * abs(chains).max())


def _traces(ax: Axes, chains: Floats, reach: float, every: int = 1) -> None:
    """Up to four chains against the step number."""
    rows = np.atleast_2d(chains)
    steps = np.arange(1, rows.shape[1] + 1)
    for row, colour in zip(rows, CHAIN_COLOURS, strict=False):
        ax.plot(steps[::every], row[::every], color=colour, linewidth=1.2)
    ax.set(xlim=(0, steps[-1]), ylim=(-reach, reach), xlabel=tr("step number"), ylabel="x")


@panels(2, widths=(3, 2))
def step_size(axes: list[Axes], log_f: Curve, step: float = 0.3) -> str:
    """A random walk's trace and autocorrelations."""
    left, right = axes
    walk = metropolis(log_f, 0.0, step, 4000, rng=0)
    chain = walk.chain
    _traces(left, chain[:300], reach=4)
    centred, lags = chain - chain.mean(), np.arange(61)
    products = np.array([centred[k:] @ centred[: chain.size - k] for k in lags])
    plots.area(right, lags, products / products[0])
    right.plot(lags, products / products[0], color=style.DRAWS)
    right.set(xlim=(0, 60), ylim=(-0.2, 1.05))
    right.set(xlabel=tr("steps apart, k"), ylabel=tr("autocorrelation"))
    return tr(
        "Accepted {share:.0%}. Effective size: {effective:,.0f} of {size:,}.",
        share=walk.acceptance_rate,
        effective=chain_effective_size(chain),
        size=chain.size,
    )


@panels(2, widths=(2, 3))
def staircase(
    axes: list[Axes],
    gibbs: Callable[[float, int, np.random.Generator], Floats],
    correlation: float = 0.8,
) -> str:
    """The path of a Gibbs sampler over a correlated normal, and the trace of x."""
    left, right = axes
    chain = gibbs(correlation, 2000, np.random.default_rng(0))
    radius, angle = math.sqrt(-2 * math.log(0.05)), np.linspace(0, 2 * np.pi, 101)
    ellipse = radius * np.cos([angle, angle - math.acos(correlation)])
    left.plot(*ellipse, color=style.TARGET, label=tr("95% of the target"))
    x, y = np.repeat(chain[:30], 2, axis=0).T
    left.plot(x[1:], y[:-1], color=style.PROPOSAL, linewidth=1.2, label=tr("first 30 sweeps"))
    plots.dots(left, x[::2], y[::2], size=4)
    left.set(xlim=(-4, 4), ylim=(-4, 4), xlabel="x", ylabel="y")
    _traces(right, chain[:200, 0], reach=4)
    right.set(xlabel=tr("sweep number"))
    return tr(
        "Effective size for x: {effective:,.0f} of {size:,}.",
        effective=chain_effective_size(chain[:, 0]),
        size=len(chain),
    )


@panels(2, widths=(3, 2))
def two_modes(axes: list[Axes], gap: float = 4, starts: str = "all on the left") -> str:
    """Four chains on an equal mixture of two unit normals, with the diagnostics' verdict."""
    left, right = axes
    chains = _four_chains(gap, starts == "all on the left")
    _traces(left, chains, reach=14, every=40)
    left.set(xlabel=tr("step number (every 40th is shown)"))

    def pdf(x: Floats) -> Floats:
        return np.asarray(np.exp(-((abs(x) - gap / 2) ** 2) / 2) * (1 + np.exp(-gap * abs(x))))

    area = 2 * math.sqrt(2 * math.pi)
    plots.histogram(right, chains.ravel(), lambda x: pdf(x) / area, limits=(-14, 14), top=0.45)
    mean = chain_estimate(chains)
    diagnostics = tr(
        "R-hat: {r_hat:.3f}. Effective size: {effective:,.0f}.",
        r_hat=mean.r_hat,
        effective=mean.effective_size,
    )
    if not mean.reliable:
        return f"{diagnostics}\n{tr('Flagged as unreliable.')}"
    estimate = with_error(mean.value, mean.standard_error)
    verdict = tr("No warning. Estimated mean: {estimate}. True mean: 0.", estimate=estimate)
    return f"{diagnostics}\n{verdict}"


def _four_chains(gap: float, together: bool) -> Floats:
    def log_f(x: float) -> float:
        distance = abs(float(x))  # the nearer mode is factored out, so nothing underflows
        return -((distance - gap / 2) ** 2) / 2 + math.log1p(math.exp(-gap * distance))

    rng = np.random.default_rng(0)
    sides = [-1, -1, -1, -1] if together else [-1, -1, 1, 1]
    walks = [metropolis(log_f, side * gap / 2, 2.4, WARM_UP + 2000, rng=rng) for side in sides]
    return np.array([walk.chain[WARM_UP:] for walk in walks])


@panels(2)
def posterior(
    axes: list[Axes], minutes: Floats, clicks: Floats, points: Floats, truth: tuple[float, float]
) -> None:
    """Draws of (A, rate, B): as curves through the counts, and as points beside the truth."""
    left, right = axes
    t = np.linspace(minutes[0], minutes[-1], 60)
    for strength, rate, background in points[:: len(points) // 15]:
        left.plot(t, strength * np.exp(-rate * t) + background, color=style.FILL, linewidth=1)
    counts(left, minutes, clicks)
    shown = points[:: len(points) // 400]
    plots.dots(right, shown[:, 1], shown[:, 2], label=tr("posterior draws"))
    right.plot(*truth, "X", color=style.REJECTED, markersize=12, label=tr("true values"))
    right.set(xlabel=tr("decay rate λ"), ylabel=tr("background B"))
