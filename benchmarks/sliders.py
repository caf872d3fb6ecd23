"""Slider to paint in real JupyterLab, for every explorer: `explore` beside `interact`.

Run `python -m benchmarks.sliders`, perhaps with some lessons' numbers.
"""

import json
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from statistics import median
from typing import NamedTuple

import matplotlib
import nbformat
from playwright.sync_api import Locator

from benchmarks.lab import Lab, running_lab
from benchmarks.moves import Move, cheapest_and_dearest, explorers_of
from benchmarks.running import LESSONS
from lessons_tools.editions.edition import KERNEL

LANGUAGES = ("en", "fa")
PRESSES = 7
SETUP = f"""
import sys
sys.path.insert(0, {str(Path(__file__).parent.parent)!r})
from benchmarks.moves import *
from lessons_lib import explore
"""
CELLS = [
    "draw = to_and_fro(moves.pop(0), language)",
    "explore(draw, step=(0, 20))",
    "with_pyplot(draw, step=(0, 20))",
    "floor()",
]

# Press an arrow key, and ask Chromium's Element Timing when the new picture reached the screen.
ONE_MOVE = """async (cell, key) => {
    const picture = () => cell.querySelector(".jp-OutputArea img");
    const label = () => cell.querySelector(".widget-vbox > .widget-label");
    const shown = () => picture()?.src ?? label()?.textContent;
    const before = shown(), start = performance.now();
    const painted = new Promise(resolve => new PerformanceObserver((entries, observer) => {
        observer.disconnect();
        resolve(entries.getEntries().at(-1).renderTime);
    }).observe({type: "element"}));
    const watcher = new MutationObserver(() => {
        if (!shown() || shown() === before) return;
        watcher.disconnect();
        // Text is timed only on its first paint, so the floor's label gets a new element beside it.
        const dot = Object.assign(document.createElement("div"), {textContent: "."});
        dot.style.position = "absolute";
        const timed = picture() ?? label().parentNode.appendChild(dot);
        timed.setAttribute("elementtiming", "move");
    });
    watcher.observe(cell, {subtree: true, childList: true, attributes: true});
    const handle = cell.querySelector(".noUi-handle");
    handle.dispatchEvent(new KeyboardEvent("keydown", {key}));
    return await painted - start;
}"""


class Timing(NamedTuple):
    """Median milliseconds for one move, and how far the page below our explorer jumped."""

    new: float
    back: float
    interact: float
    floor: float
    jump: float


def time_move(lab: Lab) -> Timing:
    """Show the next move in both ways, and time them one straight after the other."""
    lab.page.evaluate("() => { jupyterapp.shell.currentWidget.content.activeCellIndex = 1 }")
    lab.command("notebook:run-all-below")
    ours, theirs, floor = lab.page.locator(".jp-CodeCell").all()[2:5]
    new, back = _presses(ours, "ArrowRight"), _presses(ours, "ArrowLeft")
    rivals = [_presses(cell, "ArrowRight") for cell in (theirs, floor)]
    heights = [*new[1], *back[1]]
    return Timing(*(median(t) for t, _ in (new, back, *rivals)), max(heights) - min(heights))  # type: ignore[call-arg]


def _presses(cell: Locator, key: str) -> tuple[list[float], list[float]]:
    """The time to paint after each press, and the cell's height."""
    cell.locator(".noUi-handle").wait_for()
    cell.scroll_into_view_if_needed()
    cell.page.wait_for_timeout(200)
    times, heights = [], []
    for press in range(PRESSES):
        cell.page.wait_for_timeout(70 + 17 * press / PRESSES)  # at every phase of the refresh
        times.append(float(cell.evaluate(ONE_MOVE, key)))
        heights.append(float(cell.evaluate("cell => cell.offsetHeight")))
    return times, heights


def time_moves(moves: list[Move], language: str) -> list[Timing]:
    """Time each move, in a JupyterLab of its own for this language."""
    sources = [f"{SETUP}moves, language = {moves!r}, {language!r}", *CELLS]
    cells = [nbformat.v4.new_code_cell(source) for source in sources]  # type: ignore[no-untyped-call]
    notebook = nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": KERNEL})  # type: ignore[no-untyped-call]
    with tempfile.TemporaryDirectory() as home, running_lab(Path(home)) as lab:
        (lab.folder / "sliders.ipynb").write_text(json.dumps(notebook), encoding="utf-8")
        lab.open("sliders.ipynb")
        lab.command("notebook:run-cell")
        return [time_move(lab) for _ in moves]


def report(names: list[str], timings: list[list[Timing]]) -> None:
    """Print a row for each explorer, and then the figures that have targets."""
    heads = [f"{cost}, {code}" for code in LANGUAGES for cost in ("Cheapest", "Dearest")]
    print(f"| Explorer | {' | '.join(heads)} | Going back |\n|---|{'--:|' * (len(heads) + 1)}")
    for name, row in zip(names, timings, strict=True):
        cells = [f"{t.new:.0f} / {t.interact:.0f} = {t.interact / t.new:.1f}x" for t in row]
        print(f"| {name} | {' | '.join(cells)} | {median(t.back for t in row):.0f} |")
    floor = median(t.floor for row in timings for t in row)
    print(f"\nThe floor: {floor:.1f} ms")
    for head, column in zip(heads, zip(*timings, strict=True), strict=True):
        ratios = [t.interact / t.new for t in column]
        print(f"{head}: median {median(ratios):.1f}x `interact`, least {min(ratios):.1f}x")
    backs = [median(t.back for t in row) / floor for row in timings]
    print(f"Going back: median {median(backs):.2f}x the floor, most {max(backs):.2f}x")
    jumped = [name for name, row in zip(names, timings, strict=True) if any(t.jump for t in row)]
    print(f"Explorers whose height changed: {', '.join(jumped) or 'none'}")


def main(wanted: Sequence[str] = ()) -> None:
    """Time the explorers of the lessons whose names start so, or of all."""
    matplotlib.use("agg")
    names, moves = [], []
    for lesson in (name for name in LESSONS if name.startswith(tuple(wanted) or "")):
        for number, explorer in enumerate(explorers_of(lesson, "en")):
            names.append(f"{lesson[:2]} `{explorer.draw.__name__}`")
            moves += [*cheapest_and_dearest(lesson, number)]
    columns = [time_moves(moves, language) for language in LANGUAGES]
    rows = [[t for c in columns for t in c[2 * row : 2 * row + 2]] for row in range(len(names))]
    report(names, rows)


if __name__ == "__main__":
    main(sys.argv[1:])
