"""Figures for lesson 11, tails and truncation."""

from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Polygon
from scipy import special, stats

from lessons_lib.display import plots, style
from lessons_lib.display.languages import tr
from lessons_lib.display.picture import panels
from lessons_lib.inputs import Floats

Invert = Callable[[float, float, Floats], Floats]  # (a, b, uniforms) to draws between a and b

EVEN = (np.arange(1000) + 0.5) / 1000  # evenly spaced stand-ins for uniforms


@panels(2)
def partial_sum(axes: list[Axes], series: Callable[[Floats, int], Floats], terms: int = 3) -> str:
    """The first terms of the quantile's series. Left: its values. Right: its error."""
    left, right = axes
    u = special.ndtr(np.linspace(-4, 4, 201))
    left.plot(u, special.ndtri(u), color=style.TARGET, label=tr("exact quantile"))
    left.plot(u, series(u, terms), color=style.DRAWS, label=tr("series"))
    left.set(xlim=(-0.02, 1.02), ylim=(-4, 4), xlabel="u", ylabel="Q(u)")

    tail = np.geomspace(1e-6, 0.49, 200)
    error = abs(series(1 - tail, terms) - special.ndtri(1 - tail))
    right.plot(np.log10(tail), np.log10(np.maximum(error, 1e-16)), color=style.DRAWS)
    right.set(xlim=(0, -6), ylim=(-12, 1), xlabel="u", ylabel=tr("error"))
    # Plain axes with these labels redraw far faster than logarithmic ones.
    right.set_xticks(np.log10([0.5, 1e-2, 1e-4, 1e-6]), ["0.5", "0.99", "0.9999", "0.999999"])
    right.set_yticks([-12, -8, -4, 0], ["10⁻¹²", "10⁻⁸", "10⁻⁴", "1"])

    near, far = series(np.array([0.975, 0.999999]), terms)
    return tr(
        "The series gives Q(0.975) ≈ {near:.3f} and Q(0.999999) ≈ {far:.3f}.", near=near, far=far
    )


def errors(ax: Axes, u: Floats, curves: dict[str, Floats]) -> str:
    """The errors of some approximations to the quantile, by name."""
    looks = [(style.REJECTED, ":"), (style.PROPOSAL, "--"), (style.DRAWS, "-")]
    for (name, error), (colour, dashes) in zip(curves.items(), looks, strict=True):
        ax.loglog(u, error, color=colour, linestyle=dashes, label=name)
    ax.set(xlim=(u[0], 1), ylim=(1e-6, 10), xlabel="u", ylabel=tr("error"))
    largest = tr(", ").join(f"{error.max():.2g}" for error in curves.values())
    return tr("Largest errors, in the same order: {largest}", largest=largest)


@panels(2)
def interval(axes: list[Axes], invert: Invert, a: float = 1.0, b: float = 2.0) -> str:
    """The normal cut to (a, b]. Left: the heights of the CDF that lead there. Right: draws."""
    left, right = axes
    x = np.linspace(-4.5, 4.5, 181)
    left.plot(x, special.ndtr(x), color=style.TARGET)
    left.set(xlim=(-4.5, 4.5), ylim=(-0.03, 1.03), xlabel="x", ylabel="F(x)")
    right.plot(x, stats.norm.pdf(x), "--", color=style.GUIDE, label=tr("whole normal"))
    right.set(xlim=(-4.5, 4.5), ylim=(0, 4.6), xlabel="x", ylabel=tr("density"))
    if a >= b:
        return tr("This interval is empty. Move b above a.")

    below, up_to = special.ndtr([a, b])
    mass = up_to - below
    inside = np.linspace(a, b, 81)
    heights = special.ndtr(inside)
    band = np.column_stack([np.r_[-4.5, inside, -4.5], np.r_[below, heights, up_to]])
    left.add_artist(Polygon(band, color=style.PROPOSAL, alpha=0.6, label=tr("range of V")))
    plots.area(left, inside, heights)

    draws = invert(a, b, np.random.default_rng(0).random(5000))
    density, edges = np.histogram(draws, round(10 * (b - a)), (a, b), density=True)
    plots.area(right, np.repeat(edges, 2)[1:-1], np.repeat(density, 2), label=tr("draws"))
    exact = np.r_[0, stats.norm.pdf(inside) / mass, 0]
    right.plot(np.r_[a, inside, b], exact, color=style.TARGET, linewidth=1.4, label=tr("exact"))
    return tr(
        "The mass is {mass:.3g}. Tries for one draw: {tries:,.1f} by rejection, 1 by inversion.",
        mass=mass,
        tries=1 / mass,
    )


def rounding(ax: Axes, method: Invert, a: float = 7.75) -> str:
    """What a method makes of each uniform on (a, a + 1], against the exact curve."""
    y = np.linspace(0, 1, 401) ** 2  # close together near 0, where a far tail has its mass
    share = -np.expm1(special.log_ndtr(-a - y) - special.log_ndtr(-a))
    draws = method(a, a + 1, EVEN)
    finite = np.isfinite(draws)
    # Scaling by a keeps the curve about the same size, however far out the interval lies.
    ax.plot(EVEN, a * (draws - a), color=style.FILL, linewidth=6, label=tr("computed"))
    ax.plot(share / share[-1], a * y, color=style.TARGET, linewidth=1.4, label=tr("exact"))
    lost = np.where(finite, np.nan, 4.8)
    ax.plot(EVEN, lost, color=style.REJECTED, linewidth=6, label=tr("infinite"))
    ax.set(xlim=(0, 1), ylim=(-0.4, 5), xlabel=tr("uniform u"), ylabel="a (Y \N{MINUS SIGN} a)")
    return tr(
        "From 1,000 evenly spaced uniforms. Distinct finite draws: {distinct:,}. "
        "Infinite draws: {lost:,}.",
        distinct=np.unique(draws[finite]).size,
        lost=np.sum(~finite),
    )


@panels(2)
def excesses(axes: list[Axes], load: Any, excess: dict[int, Floats]) -> None:
    """By how much the load passes each of two limits, under the exact density."""
    for ax, (limit, draws) in zip(axes, excess.items(), strict=True):

        def pdf(y: Floats, limit: int = limit) -> Any:
            return load.pdf(limit + y) / load.sf(limit)

        label = tr("excess over {limit} kN", limit=limit)
        plots.histogram(ax, draws, pdf, limits=(0, 50), top=0.17, xlabel=label)
