"""`check`, and the register of exercises that it looks in."""

import difflib
import importlib
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from lessons_lib.display.languages import tr
from lessons_lib.exercises.attempt import Attempt
from lessons_lib.exercises.guard import summary
from lessons_lib.exercises.quiet import FirstLines, quietly
from lessons_lib.exercises.verdict import NotAttempted, Verdict, Wrong

# A checker raises Wrong, or returns a sentence on what the right answer has shown.
Checker = Callable[[Attempt], str]

_checkers: dict[str, Checker] = {}


def exercise(name: str) -> Callable[[Checker], Checker]:
    """Decorate a checker, so that `check(name, solution)` finds it."""

    def register(checker: Checker) -> Checker:
        _checkers[name] = checker
        return checker

    return register


@cache
def exercise_modules() -> dict[str, str]:
    """The module of each exercise. Found by reading, so that a check loads only its own lesson."""
    return {
        name: f"{__package__}.{path.stem}"
        for path in sorted(Path(__file__).parent.glob("*.py"))
        for name in re.findall(r'^@exercise\("(.+?)"\)', path.read_text("utf-8"), re.MULTILINE)
    }


def check(name: str, solution: Any, *, seed: int = 0) -> Verdict:
    """Try an answer to the named exercise, and say what is right or wrong with it.

    The same answer always gets the same verdict. Another `seed` tries other random inputs.

    >>> check("rejection", ...).passed
    False
    """
    checker, attempt, printed = _find(name), Attempt(solution, seed), FirstLines()
    try:
        with quietly(printed):
            remark = checker(attempt)
    except NotAttempted:
        return Verdict(
            "not attempted",
            tr("Not attempted yet. Replace the `...` above, run that cell, then run this one."),
        )
    except Wrong as fault:
        return Verdict("wrong", fault.message, fault.plot, printed.shown())
    except Exception as error:  # an answer so strange that the checker's own sums failed on it
        message = tr(
            "I could not judge your answer: working with it raised `{problem}`. Try it on a "
            "small input, and compare the result with what the exercise asks for.",
            problem=summary(error),
        )
        return Verdict("wrong", message, None, printed.shown())
    return Verdict("right", f"{tr('Right.')} {remark}", None, printed.shown())


def _find(name: str) -> Checker:
    if not isinstance(name, str):
        raise TypeError('name must be text, and comes first: check("rejection", my_function)')
    modules = exercise_modules()
    if name in modules:
        importlib.import_module(modules[name])
    if name not in _checkers:
        nearest = difflib.get_close_matches(name, modules, n=1, cutoff=0)
        raise ValueError(f"name {name!r} is not an exercise; the nearest is {nearest[0]!r}")
    return _checkers[name]
