"""Drawing the same function again and again, quickly.

Most of a figure's cost is its background: the layout, ticks, labels and legend. So we keep one
figure, keep its background as pixels, and draw only what the draw function added on top. A frame
must never depend on the one before it, and the rest of this file sees to that.
"""

import io
from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.container import Container
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.spines import Spine
from matplotlib.text import Text
from matplotlib.transforms import Bbox

from lessons_lib.display.picture import Draw, Picture

# Methods whose effect outlasts a frame. We note each call, since undoing them all is slow.
AXES_SETTINGS = (
    "axis grid label_outer locator_params margins minorticks_off minorticks_on set_aspect "
    "set_axis_off set_box_aspect set_facecolor set_frame_on set_xlabel set_xmargin set_xscale "
    "set_xticklabels set_xticks set_ylabel set_ymargin set_yscale set_yticklabels set_yticks "
    "tick_params ticklabel_format"
)
AXIS_SETTINGS = (
    "grid set_label_position set_major_formatter set_major_locator set_minor_formatter "
    "set_minor_locator set_ticks set_ticks_position set_units set_visible"
)
SPINE_SETTINGS = "set_color set_position set_visible"

# A browser can decode a JPEG straight to half size only if it is made of whole blocks.
# On an ordinary screen that saves more time than the drawing takes.
JPEG_BLOCK = 16


class Frames:
    """Turns settings of a draw function's parameters into pictures."""

    def __init__(self, draw: Draw) -> None:
        self._start_afresh(draw)

    def render(self, parameters: dict[str, Any]) -> tuple[bytes, str]:
        """One frame as a JPEG, which encodes six times faster than a PNG, and its read-out."""
        read_out = self.paint(parameters)
        file = io.BytesIO()
        self.picture.pixels().save(file, "JPEG", quality=80)
        return file.getvalue(), read_out

    def paint(self, parameters: dict[str, Any]) -> str:
        """Bring the canvas to this setting, and return the read-out."""
        read_out = self._call_draw(parameters)
        if self._added_to_figure():
            # A colour bar or a twin axis: we cannot take those apart, so draw everything.
            self.picture.figure.set_layout_engine("constrained")
            self.picture.add_legend()
            self.picture.canvas.draw()  # type: ignore[no-untyped-call]
            self._reusable = False
            return read_out
        foreground = [artist for ax in self.picture.axes for artist in _foreground(ax)]
        self._lay_background(foreground)
        for artist in foreground:
            self.picture.figure.draw_artist(artist)
        return read_out

    def _start_afresh(self, draw: Draw) -> None:
        self.picture = Picture(draw)
        figure = self.picture.figure
        blocks = np.ceil(np.divide(figure.bbox.size, JPEG_BLOCK))
        figure.set_size_inches(*blocks * JPEG_BLOCK / figure.dpi)
        self._calls: list[tuple[object, ...]] = []
        self._kinds_of_call: set[object] | None = None
        self._reusable = True
        self._furniture = set(figure.get_children())
        self._background: Any = None
        self._axes_key: object = None
        self._legend_key: object = None
        self._layout_key: object = None
        self._room: list[int] = []
        for ax in self.picture.axes:
            self._furniture.update(ax.get_children())
            self._note_calls(ax, AXES_SETTINGS)
            for axis in (ax.xaxis, ax.yaxis):
                self._note_calls(axis, AXIS_SETTINGS)
            for spine in ax.spines.values():
                self._note_calls(spine, SPINE_SETTINGS)

    def _note_calls(self, owner: Artist, names: str) -> None:
        def noted(name: str, method: Callable[..., Any]) -> Callable[..., Any]:
            def call(*args: Any, **kwargs: Any) -> Any:
                # Locators and formatters are new objects each time; their ticks speak for them.
                details = "" if name.endswith(("locator", "formatter")) else repr((args, kwargs))
                self._calls.append(((id(owner), name, len(args), *kwargs), details))
                return method(*args, **kwargs)

            return call

        for name in names.split():
            setattr(owner, name, noted(name, getattr(owner, name)))

    def _call_draw(self, parameters: dict[str, Any]) -> str:
        if not self._reusable or self._has_categories():
            self._start_afresh(self.picture.draw)
        for ax in self.picture.axes:
            self._wipe(ax)
        self._calls.clear()
        self._reusable = False  # stays so if the draw function raises
        read_out = self.picture.paint(**parameters)
        kinds = {kind for kind, _ in self._calls}
        if self._kinds_of_call and not self._kinds_of_call <= kinds:
            # The last frame set something that this one does not, such as a log scale.
            return self._call_draw(parameters)
        self._kinds_of_call, self._reusable = kinds, True
        return read_out

    def _wipe(self, ax: Axes) -> None:
        """Undo the last frame's plotting: far cheaper than `ax.clear()`, which remakes ticks."""
        for artist in _foreground(ax):
            if artist not in self._furniture:
                artist.remove()
            elif isinstance(artist, Text):
                artist.set_text("")
        ax.containers.clear()
        ax.set_prop_cycle(None)
        ax.dataLim.set_points(Bbox.null().get_points())
        ax.relim()
        for set_limits, scale in ((ax.set_xlim, ax.get_xscale()), (ax.set_ylim, ax.get_yscale())):
            set_limits((0, 1) if scale == "linear" else (0.1, 0.9), auto=True)

    def _has_categories(self) -> bool:
        """An axis remembers every name or date that was ever plotted on it."""
        return any(axis.have_units() for axis in self._axis_list())

    def _added_to_figure(self) -> bool:
        figure = self.picture.figure
        return not self._furniture.issuperset(set(figure.get_children()) - set(figure.legends))

    def _axis_list(self) -> list[Axis]:
        return [axis for ax in self.picture.axes for axis in (ax.xaxis, ax.yaxis)]

    def _lay_background(self, foreground: list[Artist]) -> None:
        """Put back the remembered background, or draw a new one if anything in it has changed."""
        picture = self.picture
        legend = [(label, _look(handle)) for label, handle in picture.labelled().items()]
        if legend != self._legend_key:
            picture.add_legend()
        elif self._describe_axes() == self._axes_key:
            picture.canvas.restore_region(self._background)  # type: ignore[no-untyped-call]
            return
        self._lay_out()
        shown = [artist for artist in foreground if artist.get_visible()]
        for artist in shown:
            artist.set_visible(False)
        picture.canvas.draw()  # type: ignore[no-untyped-call]
        for artist in shown:
            artist.set_visible(True)
        self._background = picture.canvas.copy_from_bbox(picture.figure.bbox)  # type: ignore[no-untyped-call]
        # Taken only now, since a new layout can change the ticks.
        self._axes_key, self._legend_key = self._describe_axes(), legend

    def _describe_axes(self) -> object:
        """All that the panels' share of the background depends on."""
        views = [(ax.get_xlim(), ax.get_ylim(), bool(ax.get_title())) for ax in self.picture.axes]
        return views, [_tick_labels(axis) for axis in self._axis_list()], list(self._calls)

    def _lay_out(self) -> None:
        """Place the panels again only if they need more room, so that a drag does not shake."""
        figure, axes = self.picture.figure, self.picture.axes
        words = [ax.get_title() for ax in axes] + [a.get_label_text() for a in self._axis_list()]
        key = (
            [len(text.splitlines()) for text in words],
            [round(legend.get_window_extent().height / figure.dpi, 1) for legend in figure.legends],
            self._kinds_of_call,
        )
        needed = [max(map(len, _tick_labels(ax.yaxis)), default=0) for ax in axes]
        if key == self._layout_key:
            if all(need <= room for need, room in zip(needed, self._room, strict=True)):
                return
            needed = list(map(max, needed, self._room))
        engine = ConstrainedLayoutEngine()
        figure.set_layout_engine(engine)
        engine.execute(figure)
        figure.set_layout_engine("none")
        self._layout_key, self._room = key, needed


def _foreground(ax: Axes) -> list[Artist]:
    """What a draw function adds to a panel, and its titles, in the order of drawing."""
    children = [child for child in ax.get_children() if child is not ax.patch]
    added = [child for child in children if not isinstance(child, Axis | Spine)]
    return sorted(added, key=lambda artist: artist.get_zorder())


def _tick_labels(axis: Axis) -> list[str]:
    return axis.get_major_formatter().format_ticks(list(axis.get_majorticklocs()))


def _look(handle: Any) -> str:
    """Enough of an artist's style to tell whether its key in the legend has changed."""
    artist = handle[0] if isinstance(handle, Container) and handle else handle
    getters = ("get_color", "get_facecolor", "get_linestyle", "get_marker")
    return str([getattr(artist, name)() for name in getters if hasattr(artist, name)])
