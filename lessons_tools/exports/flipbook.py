"""An explorer for a page with no Python: its frames, drawn beforehand.

Each choice in its first menu is a scene. In a scene, each slider has a track of frames, along which
the other sliders stay where they start. This runs in the lesson's kernel, in place of `explore`.
"""

import base64
import io
import math
from typing import Any

import ipywidgets as widgets
import numpy as np
from IPython.display import display

import lessons_lib
from lessons_lib.display.explorer import Explorer, read_out_html
from lessons_lib.display.languages import tr
from lessons_lib.display.picture import Draw

FLIPBOOK = "application/vnd.lessons.flipbook+json"
MOST_FRAMES = 61  # enough to feel smooth; each is a file of about 50 kB
BUDGET = 130  # frames, about, that all the tracks of one explorer share


def first_cell(most_frames: int) -> str:
    """The code that makes a notebook's explorers into flipbooks."""
    return f"import {__name__}; {__name__}.install({most_frames})"


def install(most_frames: int) -> None:
    """Replace `explore` before the lesson imports it."""

    def explore(draw: Draw, /, **ranges: Any) -> None:
        explorer = Explorer(draw, ranges)
        bundle, metadata = explorer.output()
        bundle[FLIPBOOK] = _flipbook(explorer, most_frames)
        display(bundle, metadata=metadata, raw=True)  # type: ignore[no-untyped-call]

    lessons_lib.explore = explore


def _flipbook(explorer: Explorer, most_frames: int) -> dict[str, Any]:
    explorer.stop_following()
    menus = [control for control in explorer.movable().values() if _is_menu(control)]
    menu = menus[0] if menus and most_frames > 1 else widgets.Dropdown(options=[""])
    choices, start = _positions(menu)
    scenes = []
    for choice in choices:
        _move(menu, choice)
        tracks = _tracks(explorer, most_frames, BUDGET // len(choices))
        scenes.append({"name": _choice_name(menu), "tracks": tracks})
    limit = tr("Here, moving one slider puts the others back. In the notebook, they move freely.")
    return {"menu": menu.description, "scenes": scenes, "start": start, "limit": limit}


def _tracks(explorer: Explorer, most_frames: int, budget: int) -> list[dict[str, Any]]:
    sliders = [
        control
        for control in explorer.movable().values()
        if not _is_menu(control) and control.layout.visibility != "hidden"
    ]
    tracks = []
    for slider in sliders if most_frames > 1 else []:
        most = max(2, min(most_frames, budget // len(sliders)))
        values, start = _thinned(*_positions(slider), most)
        frames = []
        for value in values:
            _move(slider, value)
            frames.append(_frame(explorer))
        _move(slider, values[start])
        tracks.append({"name": slider.description, "start": start, "frames": frames})
    return tracks or [{"name": "", "start": 0, "frames": [_frame(explorer)]}]


def _is_menu(control: Any) -> bool:
    has_choices = hasattr(control, "options") or isinstance(control.value, bool)
    return has_choices and not isinstance(control, widgets.SelectionSlider)


def _choice_name(menu: Any) -> str:
    if hasattr(menu, "options"):
        return str(menu.label)
    return tr("yes") if menu.value else tr("no")


def _move(control: Any, position: Any) -> None:
    setattr(control, "index" if hasattr(control, "options") else "value", position)


def _positions(control: Any) -> tuple[list[Any], int]:
    """Everywhere that a control can stand, and which of those it stands at."""
    if hasattr(control, "options"):
        return list(range(len(control.options))), control.index
    if isinstance(control.value, bool):
        return [False, True], int(control.value)
    if not hasattr(control, "max") or isinstance(control.value, tuple):
        return [control.value], 0
    values = np.arange(control.min, control.max + control.step / 1e6, control.step).round(12)
    if isinstance(control, widgets.FloatLogSlider):
        values = control.base**values
    return values.tolist(), int(abs(values - control.value).argmin())


def _thinned(values: list[Any], start: int, most: int) -> tuple[list[Any], int]:
    """Evenly spaced values that include the starting one and both ends."""
    stride = max(1, math.ceil((len(values) - 1) / (most - 1)))
    kept = sorted({0, len(values) - 1, *range(start % stride, len(values), stride)})
    return [values[index] for index in kept], kept.index(start)


def _frame(explorer: Explorer) -> dict[str, str]:
    read_out = explorer.frames.paint(explorer.parameters())
    file = io.BytesIO()
    explorer.frames.picture.pixels().convert("RGB").save(file, "WEBP", quality=70, method=0)
    return {
        "picture": base64.b64encode(file.getvalue()).decode(),
        "setting": explorer.settings(),
        "readOut": read_out_html(read_out),
    }
