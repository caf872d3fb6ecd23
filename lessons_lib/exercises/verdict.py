"""What `check` says, and how that looks in a notebook."""

import contextlib
import html
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

from IPython.display import display

from lessons_lib.display import style
from lessons_lib.display.languages import tr
from lessons_lib.display.markup import in_direction, text_as_html
from lessons_lib.display.picture import show

Plot = Callable[[Any], object]


class Stop(BaseException):
    """Ends a check. Not an Exception, so that a student's `except Exception` lets it through."""


class NotAttempted(Stop):
    """The gap in the exercise has not been filled."""


class Wrong(Stop):
    """A wrong answer: its diagnosis, and perhaps a draw function that shows the fault."""

    def __init__(self, message: str, plot: Plot | None = None) -> None:
        super().__init__(message)
        self.message, self.plot = message, plot


@dataclass(frozen=True, repr=False)
class Verdict:
    """The outcome of a check. `printed` is the start of whatever the solution printed."""

    status: Literal["right", "wrong", "not attempted"]
    message: str
    plot: Plot | None = None
    printed: str = ""

    @property
    def passed(self) -> bool:
        """True only for a right answer."""
        return self.status == "right"

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        return self.message

    def as_html(self) -> str:
        """The message, with a mark as well as a colour, on a tint that suits any theme."""
        mark, colour = {
            "right": ("✓", style.EXTRA),
            "wrong": ("✗", style.REJECTED),
            "not attempted": ("○", style.GUIDE),
        }[self.status]
        content = f"<strong>{mark}</strong> {text_as_html(self.message)}"
        if self.printed:
            content += f"<br>{tr('Your code printed:')}"
            content += f'<pre dir="ltr">{html.escape(self.printed)}</pre>'
        box = f"border:2px solid {colour};border-radius:6px;padding:0.5em 0.8em;max-width:56em"
        return in_direction(content, f"{box};line-height:1.6")

    def _ipython_display_(self) -> None:
        display({"text/html": self.as_html(), "text/plain": self.message}, raw=True)  # type: ignore[no-untyped-call]
        if self.plot is not None:
            # A wild answer may be impossible to draw, and the message stands without its picture.
            with contextlib.suppress(Exception), warnings.catch_warnings(action="ignore"):
                show(self.plot)
