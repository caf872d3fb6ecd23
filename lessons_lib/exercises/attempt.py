"""A student's answer, as a checker sees it. The faults that any exercise can have end here."""

import reprlib
from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lessons_lib.display.languages import tr
from lessons_lib.exercises.guard import STEPS, run_guarded
from lessons_lib.exercises.uniforms import Uniforms
from lessons_lib.exercises.verdict import NotAttempted, Wrong
from lessons_lib.inputs import Floats

Shape = int | tuple[int, ...]

STEPS_A_DRAW = 100


class Attempt:
    """Wraps a function or a value. Each method returns something usable or raises `Wrong`."""

    def __init__(self, solution: Any, seed: int) -> None:
        self.solution = solution
        self._seeds = np.random.SeedSequence(seed)

    def seed(self) -> np.random.SeedSequence:
        """A new seed. All the chance in a check starts here."""
        return self._seeds.spawn(1)[0]

    def rng(self) -> np.random.Generator:
        """A new generator for the checker's own test data."""
        return np.random.default_rng(self.seed())

    def uniforms(self, first: ArrayLike = ()) -> Uniforms:
        """A new `rng` for the student's sampler, which starts with the values in `first`."""
        return Uniforms(self.seed(), first)

    def value(self) -> Any:
        """An answer that is a value, such as a number or a list."""
        if callable(self.solution):
            raise Wrong(tr("This exercise asks for a value, and `check` was given a function."))
        return _filled_in(self.solution)

    def value_as_number(self) -> float:
        """An answer that is one finite number."""
        return float(as_array(self.value(), ()))

    def call(self, *args: Any, steps: int = STEPS, endless: str = "") -> Any:
        """What the function returns. `endless` names this exercise's usual cause of a runaway."""
        if not callable(_filled_in(self.solution)):
            raise Wrong(tr("Give `check` the function itself: its name, with no brackets."))
        given = [arg.copy() if isinstance(arg, np.ndarray) else arg for arg in args]
        stopped = tr("Your function did not finish, so I stopped it.")
        endless = f"{stopped} {endless or tr('Can its loop ever end?')}"
        result = run_guarded(self._finish, given, steps=steps, endless=endless)
        for before, after in zip(args, given, strict=True):
            if isinstance(before, np.ndarray) and not np.array_equal(before, after):
                raise Wrong(
                    tr(
                        "Your function changed the array that it was given. `x.sort()` and "
                        "`x *= 2` work in place, and `y = x` makes no copy: use `x.copy()`."
                    )
                )
        if result is None:
            raise Wrong(tr("Your function returned `None`. Is a `return` missing?"))
        return _filled_in(result)

    def number(self, *args: Any, finite: bool = True, endless: str = "") -> float:
        """The function's result, which must be one number."""
        return float(as_array(self.call(*args, endless=endless), (), finite=finite))

    def array(self, *args: Any, shape: Shape | None, finite: bool = True) -> Floats:
        """The function's result as an array of that shape, or of any shape for None."""
        return as_array(self.call(*args), shape, finite=finite)

    def sample(self, *args: Any, size: int, endless: str = "") -> Any:
        """What `solution(*args, size, rng)` returns, once we know that its chance comes from rng.

        Pass the result to `as_array`, after any diagnosis that rests on its shape or its NaNs.
        """
        seed = self.seed()
        trials = [Uniforms(seed), Uniforms(seed)]
        results = [self.call(*args, 20, rng, endless=endless) for rng in trials]
        first, second = (as_array(result, None, finite=False) for result in results)
        if not np.array_equal(first, second, equal_nan=True) or not trials[0].used:
            raise Wrong(
                tr(
                    "Take every random number from the `rng` that is passed in, and none from "
                    "`np.random` or a new generator. Otherwise a seed cannot repeat your draws."
                )
            )
        steps = STEPS + STEPS_A_DRAW * size
        return self.call(*args, size, self.uniforms(), steps=steps, endless=endless)

    def draws(self, *args: Any, size: int, endless: str = "") -> Floats:
        """`size` finite draws from `solution(*args, size, rng)`."""
        return as_array(self.sample(*args, size=size, endless=endless), size)

    def _finish(self, args: list[Any]) -> Any:
        """Call the solution. One that yields its values does its work only when they are read."""
        result = self.solution(*args)
        return list(islice(result, STEPS)) if isinstance(result, Iterator) else result


def _filled_in(answer: Any) -> Any:
    if answer is Ellipsis:
        raise NotAttempted
    return answer


def as_array(answer: Any, shape: Shape | None, *, finite: bool = True) -> Floats:
    """An answer as real numbers of the given shape: `()` for one number, None for any shape."""
    try:
        if answer is None or isinstance(answer, str) or np.iscomplexobj(answer):
            raise TypeError
        values = np.asarray(answer, dtype=float)
    except (TypeError, ValueError, OverflowError):
        raise Wrong(
            tr("I expected real numbers, and got `{answer}`.", answer=reprlib.repr(answer))
        ) from None
    wanted = (shape,) if isinstance(shape, int) else shape
    if wanted is not None and values.shape != wanted:
        raise Wrong(
            tr("I expected {wanted}, and got {got}.", wanted=_say(wanted), got=_say(values.shape))
        )
    if finite and not np.isfinite(values).all():
        raise Wrong(
            tr(
                "Your answer holds NaN or infinity. Look for a division by 0, the logarithm of a "
                "number that is not positive, or the square root of a negative one."
            )
        )
    return values


def _say(shape: tuple[int, ...]) -> str:
    if not shape:
        return tr("one number")
    if len(shape) == 1:
        return tr("an array of length {length:,}", length=shape[0])
    return tr("an array of shape `{shape}`", shape=shape)
