"""Figures for lesson 10, sampling from tables and data."""

from collections.abc import Callable
from functools import cache

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import NDArray

from lessons_lib.display import plots, style
from lessons_lib.display.languages import tr
from lessons_lib.display.picture import panels
from lessons_lib.explorers.penguins import BODY_MASS_GRAMS
from lessons_lib.inputs import Floats

AliasTable = tuple[Floats, NDArray[np.intp]]

SPAN = (min(BODY_MASS_GRAMS), max(BODY_MASS_GRAMS))
BIN_COUNTS = (1, 2, 3, 5, 8, 12, 20, 30, 50, 100)
SPLITS = 200


def spikes(ax: Axes, values: Floats, counts: Floats) -> None:
    """How many birds have each mass."""
    ax.vlines(values, 0, counts, color=style.DRAWS, linewidth=2.5)
    ax.set(ylim=(0, counts.max() + 1), xlabel=tr("mass (g)"), ylabel=tr("number of penguins"))


def pouring(ax: Axes, table: Callable[[int], AliasTable], moves: int = 0) -> str:
    """An alias table after so many moves. `table(moves)` gives its heights and aliases."""
    keep, alias = table(moves)
    columns = np.arange(keep.size)
    closed = alias != columns
    x = np.repeat(np.add.outer(columns, [-0.4, 0.4]), 2)
    outline = np.tile([0, 1, 1, 0], keep.size)
    plots.area(
        ax, x, outline * np.repeat(closed, 4), color=style.PROPOSAL, label=tr("poured from alias")
    )
    plots.area(ax, x, outline * np.repeat(keep, 4), label=tr("own liquid"))
    for i in columns[closed]:
        ax.text(i, 1.05, f"↓{alias[i]}", ha="center", fontsize=14)
    limits = (-0.6, keep.size - 0.4)
    ax.plot(limits, [1, 1], "--", color=style.TARGET, linewidth=1)
    ax.set(xlim=limits, ylim=(0, 1.08 * table(0)[0].max()))
    ax.set(xlabel=tr("column"), ylabel=tr("height"))

    newly_closed = columns[alias != table(max(moves - 1, 0))[1]]
    if not newly_closed.size:
        return tr("Columns below the dashed line are short, and the rest are tall.")
    i = newly_closed[0]
    return tr(
        "Column {short} takes {amount:.2f} from column {donor}, which is left with {rest:.2f}.",
        short=i,
        amount=1 - keep[i],
        donor=alias[i],
        rest=keep[alias[i]],
    )


def stepped(ax: Axes, draws: Floats, edges: Floats, density: Floats, wrong: bool = False) -> None:
    """Draws, under the density of a histogram with these edges."""
    plots.histogram(
        ax, draws, limits=SPAN, bins=72, top=1.15 * density.max(), xlabel=tr("mass (g)")
    )
    ax.stairs(density, edges, color=style.TARGET, linewidth=2, label=tr("histogram of the data"))
    if wrong:
        ax.patches[0].set(facecolor=style.REJECTED, alpha=0.6)


@panels(2)
def fidelity(axes: list[Axes], bins: int = 5) -> str:
    """Left: a histogram of half of the birds. Right: how well such histograms fit each half."""
    left, right = axes
    used, held_back = _halves()[0]
    counts, edges = np.histogram(used, bins, SPAN)
    heights = counts / (used.size * np.diff(edges) / 1000)
    plots.area(left, np.repeat(edges / 1000, 2)[1:-1], np.repeat(heights, 2))
    marks = np.unique(held_back) / 1000
    left.plot(marks, np.full(marks.size, -0.06), "|", color=style.PROPOSAL)
    left.set(xlim=(2.6, 6.4), ylim=(-0.12, 1.5), xlabel=tr("mass (kg)"), ylabel=tr("density"))

    # The curves stop at the slider, so that they do not give the prediction away.
    gaps = _mean_gaps(bins)
    earlier = {count: pair for count, pair in _usual_gaps().items() if count < bins}
    so_far, (own, other) = [*earlier, bins], np.transpose([*earlier.values(), gaps])
    right.plot(np.log10(so_far), own, color=style.DRAWS, label=tr("birds used"))
    right.plot(np.log10(so_far), other, color=style.PROPOSAL, label=tr("birds held back"))
    plots.dots(right, np.log10([bins, bins]), gaps, color=style.TARGET, size=8)
    ticks = [1, 3, 10, 30, 100]
    right.set_xticks(np.log10(ticks), [str(tick) for tick in ticks])
    right.set(xlim=(-0.1, 2.1), ylim=(0, 0.22), xlabel=tr("bins"), ylabel=tr("largest gap in CDF"))

    scores = tr(
        "Average gap: {own:.3f} to the birds used, {other:.3f} to those held back.",
        own=gaps[0],
        other=gaps[1],
    )
    holes = tr(
        "In the split shown, empty bins hold {missed} of the {total} birds held back.",
        missed=np.histogram(held_back, edges)[0][counts == 0].sum(),
        total=held_back.size,
    )
    return f"{scores}\n{holes}"


@cache
def _halves() -> Floats:
    """The masses split at random again and again: shape (splits, 2, birds), each half sorted."""
    copies = np.tile(np.array(BODY_MASS_GRAMS, dtype=float), (SPLITS, 1))
    return np.sort(np.random.default_rng(0).permuted(copies, axis=1).reshape(SPLITS, 2, -1))


@cache
def _usual_gaps() -> dict[int, Floats]:
    return {bins: _mean_gaps(bins) for bins in BIN_COUNTS}


def _mean_gaps(bins: int) -> Floats:
    """The largest gap from the first half's histogram to each half's CDF, averaged over splits."""
    halves, edges = _halves(), np.linspace(*SPAN, bins + 1)
    size = halves.shape[2]
    after_step = np.arange(1, size + 1) / size
    bounds = np.r_[edges[:-1], np.inf]  # the last bin holds its right edge too
    cdf = np.array([np.interp(pair, edges, pair[0].searchsorted(bounds)) for pair in halves]) / size
    gaps = np.maximum(after_step - cdf, cdf - after_step + 1 / size)
    return np.asarray(gaps.max(axis=2).mean(axis=0))


def platform(ax: Axes, totals: Floats, limit: float) -> None:
    """The masses of groups in kilograms, with the most that the platform can read."""
    # The edges fall between recorded values, so that every bin holds equally many of those.
    span = (11.0125, 24.0125)
    plots.histogram(ax, totals, limits=span, bins=65, xlabel=tr("mass of four penguins (kg)"))
    ax.axvline(limit, color=style.REJECTED, linestyle="--", label=tr("the sensor's limit"))


def expeditions(ax: Axes, shares: Floats) -> None:
    """The share of groups overloaded, as each resample of the birds would have it."""
    plots.histogram(ax, 100 * shares, limits=(0, 7), bins=28, xlabel=tr("groups overloaded (%)"))
    ax.patches[0].set_label(tr("imaginary expeditions"))
