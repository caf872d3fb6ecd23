"""Sliders for a draw function."""

import base64
import inspect
from contextlib import suppress
from decimal import Decimal
from functools import lru_cache
from numbers import Real
from typing import Any

import ipywidgets as widgets
import numpy as np
from IPython.display import display
from traitlets import TraitError

from lessons_lib.display.frames import Frames
from lessons_lib.display.languages import tr
from lessons_lib.display.markup import in_direction, text_as_html
from lessons_lib.display.picture import Draw, Picture

REMEMBERED_FRAMES = 200


def explore(draw: Draw, /, **ranges: Any) -> None:
    """Show `draw(axes, **parameters)` with a control for each of the given ranges.

    Ranges are written as for `ipywidgets.interact`: `(low, high)` or `(low, high, step)` for a
    slider, a list or dictionary for a choice, True or False for a tick box, or any widget.
    A list of numbers makes a slider over just those, and a function is passed on unchanged.
    Controls start at the draw function's defaults.

    A setting that was drawn before is shown from memory, so seed any random draws inside `draw`.
    """
    bundle, metadata = Explorer(draw, ranges).output()
    display(bundle, metadata=metadata, raw=True)  # type: ignore[no-untyped-call]


class Explorer:
    """The controls, the picture and the read-out of one `explore` call."""

    def __init__(self, draw: Draw, ranges: dict[str, Any]) -> None:
        self.draw = draw
        self.frames = Frames(draw)
        defaults = _defaults(draw, ranges)
        self.controls = {name: _control(name, ranges[name], defaults[name]) for name in ranges}
        self._frame = lru_cache(REMEMBERED_FRAMES)(self._render)
        address, read_out = self._frame(self._positions())
        width = self.frames.picture.page_size()["width"]
        self.image = widgets.Image(
            value=address, format="url", layout={"width": f"{width}px", "max_width": "100%"}
        )
        self.read_out = widgets.HTML()
        self._most_lines = 0
        self._say(read_out)
        for control in self.movable().values():
            control.observe(self._follow, names="value")
        rows = [_row(name, control) for name, control in self.movable().items()]
        bar = widgets.Box(rows, layout={"flex_flow": "row wrap"})
        self.widget = widgets.VBox(
            [bar, self.image, self.read_out], layout={"max_width": f"{width + 10}px"}
        )

    def parameters(self) -> dict[str, Any]:
        """What the controls now say."""
        return {name: control.value for name, control in self.controls.items()}

    def settings(self) -> str:
        """The same, in words."""
        shown = {name: c for name, c in self.movable().items() if c.layout.visibility != "hidden"}
        listed = tr(", ").join(_setting(*item) for item in shown.items())
        return tr(listed)  # marks the direction of the line as a whole

    def still(self) -> tuple[Picture, bytes, str]:
        """This setting for a reader who has no kernel: the picture, its PNG and its footer."""
        picture = Picture(self.draw)
        read_out = picture.paint(**self.parameters())
        invitation = tr(
            "Run this cell to get the sliders. Shown: {settings}", settings=self.settings()
        )
        footer = f"{read_out}\n{invitation}".strip()
        return picture, picture.finish(footer), footer

    def output(self) -> tuple[dict[str, Any], dict[str, Any]]:
        """One output and its metadata: a viewer shows the live widget if it can, else the PNG."""
        picture, png, footer = self.still()
        view = {"version_major": 2, "version_minor": 0, "model_id": self.widget.model_id}
        bundle = {
            "application/vnd.jupyter.widget-view+json": view,
            "image/png": png,
            "text/plain": f"<Explorer> {footer}",
        }
        return bundle, {"image/png": picture.page_size()}

    def stop_following(self) -> None:
        """Let the controls move without redrawing."""
        for control in self.movable().values():
            control.unobserve(self._follow, names="value")

    def movable(self) -> dict[str, Any]:
        """The controls that a reader can move."""
        return {name: c for name, c in self.controls.items() if not isinstance(c, widgets.fixed)}

    def _positions(self) -> tuple[object, ...]:
        # A choice may be a list or an array, so it is remembered by its place in the menu.
        return tuple(getattr(c, "index", c.value) for c in self.movable().values())

    def _render(self, positions: tuple[object, ...]) -> tuple[bytes, str]:
        jpeg, read_out = self.frames.render(self.parameters())
        # A browser loads a picture that is spelt out in its address sooner than a file.
        return b"data:image/jpeg;base64," + base64.b64encode(jpeg), read_out

    def _follow(self, change: object) -> None:
        try:
            self.image.value, read_out = self._frame(self._positions())
            self.image.layout.visibility = None
        except Exception as error:
            # Jupyter hides a callback's errors, and the old picture would pass for the new one.
            self.image.layout.visibility = "hidden"
            problem = f"{type(error).__name__}: {error}"
            read_out = tr("This setting could not be drawn. `{problem}`", problem=problem)
        self._say(read_out)

    def _say(self, read_out: str) -> None:
        """A shorter read-out keeps the room of the longest, so that the page below stays still."""
        lines = read_out.splitlines()
        self._most_lines = max(self._most_lines, len(lines))
        blanks = ["\N{NO-BREAK SPACE}"] * (self._most_lines - len(lines))
        self.read_out.value = read_out_html("\n".join(lines + blanks))


def _defaults(draw: Draw, ranges: dict[str, Any]) -> dict[str, Any]:
    signature = inspect.signature(draw)
    try:
        signature.bind("axes", **ranges)
    except TypeError as error:
        raise TypeError(f"draw{signature} must take the Axes, then the ranges: {error}") from None
    known = signature.parameters
    return {n: known[n].default if n in known else inspect.Parameter.empty for n in ranges}


def _control(name: str, values: Any, default: Any) -> Any:
    """The widget that `interact` would make, with its choices in the notebook's language."""
    if callable(values):
        return widgets.fixed(values)
    if isinstance(values, range | np.ndarray):
        values = np.asarray(values).tolist()
    if isinstance(values, list) and values and all(isinstance(v, Real) for v in values):
        options = [(f"{v:,}" if isinstance(v, int) else f"{v:g}", v) for v in values]
        return widgets.SelectionSlider(
            options=options, value=default if default in values else values[0]
        )
    if isinstance(values, list) and all(isinstance(v, str) for v in values):
        values = {v: v for v in values}
    if isinstance(values, dict):
        values = [(tr(str(label)), value) for label, value in values.items()]
    if isinstance(values, list) and values:
        menu = widgets.Dropdown(options=values, equals=_same)
        if default is not None:
            with suppress(TraitError):  # the default need not be on the menu
                menu.value = default
        return menu
    control = widgets.interactive.widget_from_abbrev(values, default)
    if control is None:
        raise ValueError(f"{name} must be a range such as (0, 10) or a list, not {values!r}")
    if isinstance(control, widgets.FloatSlider) and control is not values:
        decimals = max(0, -int(Decimal(f"{control.step:.6g}").as_tuple().exponent))
        control.readout_format = f".{decimals}f"  # the default shows a step of 0.001 as 0.00
    return control


def _same(first: Any, second: Any) -> bool:
    """Choices may hold arrays, for which `==` has no one answer."""
    try:
        return first is second or bool(first == second)
    except ValueError:
        return False


def _label(name: str) -> str:
    return tr(name.replace("_", " "))


def _row(name: str, control: Any) -> Any:
    """A control beside its name. An animation also gets a slider, to step through by hand."""
    parts = [control]
    if isinstance(control, widgets.Play):
        slider = widgets.IntSlider(control.value, control.min, control.max, control.step)
        widgets.jslink((control, "value"), (slider, "value"))
        parts.append(slider)
    parts[-1].description = parts[-1].description or _label(name)
    parts[-1].style.description_width = "initial"
    parts[-1].layout.width = "auto" if isinstance(control, widgets.Checkbox) else "370px"
    parts[-1].layout.max_width = "100%"
    return widgets.HBox(parts, layout={"margin": "0 20px 0 0", "max_width": "100%"})


def _setting(name: str, control: Any) -> str:
    choice = control.options[control.index] if hasattr(control, "options") else control.value
    value = choice[0] if isinstance(choice, tuple) else choice
    if isinstance(value, bool):
        value = tr("yes") if value else tr("no")
    label = control.description or _label(name)
    return f"{label} = {f'{value:g}' if isinstance(value, float) else value}"


def read_out_html(text: str) -> str:
    """The text that a draw function returned, as it shows under the picture."""
    style = "text-align:center;font-size:1.15em;line-height:1.5"
    return in_direction(text_as_html(text), style)
