"""Running a student's function so that an error or an endless loop becomes feedback.

Loops are stopped by counting lines with `sys.settrace`, which works on Windows too.
"""

import dis
import sys
import sysconfig
import time
import traceback
import weakref
from collections.abc import Callable
from functools import cache
from pathlib import Path
from types import CodeType, FrameType
from typing import Any

from lessons_lib.display.languages import tr
from lessons_lib.exercises.verdict import NotAttempted, Wrong

STEPS = 2_000_000  # lines of the student's own code, in one call
SECONDS = 4  # of the processor's time, for a loop whose every turn is slow
PATIENCE = 30  # seconds on the clock, for a loop that only waits

_LIBRARIES = (
    "<frozen",
    str(Path(__file__).parent.parent),
    sysconfig.get_path("stdlib"),
    sysconfig.get_path("purelib"),
)


def run_guarded(function: Callable[..., Any], *args: Any, steps: int, endless: str) -> Any:
    """Return `function(*args)`, or raise `Wrong`: with the message `endless` if it runs away."""
    watchers: list[Any] = []
    started, work = time.monotonic(), time.thread_time()
    looked, look_at, stride = started, steps, 1

    def count_line(frame: FrameType, event: str, argument: Any) -> Any:
        nonlocal steps, looked, look_at, stride
        steps -= 1
        if steps < look_at:
            if steps < 0:
                raise stop(endless, frame)
            now = time.monotonic()
            if now - started > SECONDS and (
                time.thread_time() - work > SECONDS or now - started > PATIENCE
            ):
                slow = tr(
                    "If it is only slow, work on whole arrays rather than one value at a time."
                )
                raise stop(f"{endless} {slow}", frame)
            # While lines are quick, look at the clock less often.
            stride = 0 if now - looked > 0.001 else stride + (stride < 16)
            looked, look_at = now, steps - stride
        return count_line

    def stop(message: str, frame: FrameType) -> Wrong:
        # Raising ends the tracing. If a bare `except:` discards the error, we start it again.
        error = Wrong(message)
        watchers.append(weakref.finalize(error, resume, frame))
        return error

    def resume(frame: FrameType) -> None:
        frame.f_trace = count_line
        sys.settrace(enter_function)

    def enter_function(frame: FrameType, event: str, argument: Any) -> Any:
        if frame.f_code.co_filename.startswith(_LIBRARIES):
            return None
        frame.f_trace_opcodes = _jumps_to_itself(frame.f_code)
        return count_line

    previous = sys.gettrace()
    sys.settrace(enter_function)
    try:
        return function(*args)
    except NotImplementedError:
        raise NotAttempted from None
    except (Exception, SystemExit) as error:
        raise Wrong(_describe(error)) from None
    finally:
        sys.settrace(previous)
        for watcher in watchers:
            watcher.detach()


@cache
def _jumps_to_itself(code: CodeType) -> bool:
    """On Python 3.11, `while True: pass` never starts a new line, so lines cannot count it."""
    steps = dis.get_instructions(code)
    return any(step.opcode in dis.hasjrel and step.argval == step.offset for step in steps)


def _describe(error: BaseException) -> str:
    """The error, the student's own line that led to it, and the usual cause if it has one."""
    problem = f"{type(error).__name__}: {error}".replace("`", "'")[:300]
    parts = [tr("Your code raised `{problem}`.", problem=problem)]
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if frame.line and not frame.filename.startswith(_LIBRARIES)]
    if own:
        parts.append(tr("The line was `{line}`.", line=own[-1].line))
    if isinstance(error, NameError):
        parts.append(tr("Check the spelling, and that the cells above have been run."))
    elif "truth value of an array" in problem or "converted to Python scalars" in problem:
        parts.append(
            tr("`if`, `and` and `math` take one number at a time. For arrays, use NumPy and masks.")
        )
    return " ".join(parts)
