"""Turns what users pass (sizes, generators, functions, data) into one checked form each."""

import math
import numbers
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, Protocol, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

MAX_SIZE = 10**8  # for draws, data and tables alike: 800 MB of doubles
MAX_AXES = 32
MAX_DIGITS = 1000  # for whole numbers that have no limit of their own, such as seeds
TOO_LARGE = 10**MAX_DIGITS
BLOCK = 2**15  # long arrays are worked through in pieces that fit the processor's cache
STEP = 2.0**-53  # the gap between 1 and the double below it

Floats: TypeAlias = NDArray[np.float64]
Size: TypeAlias = float | Sequence[float]
Function: TypeAlias = Callable[[Any], Any]


class UniformSource(ABC):
    """A generator of our own, which samplers accept in place of NumPy's."""

    @abstractmethod
    def random(self, size: Size) -> Floats:
        """The next uniforms in [0, 1), in the order that they are made."""


Source: TypeAlias = np.random.Generator | UniformSource
Rng: TypeAlias = Source | int | None


class Distribution(Protocol):
    """What we use of a frozen SciPy distribution, such as `stats.norm(0, 2)`."""

    def pdf(self, x: Floats, /) -> Any: ...
    def logpdf(self, x: Floats, /) -> Any: ...
    def ppf(self, u: Floats, /) -> Any: ...
    def rvs(self, *, size: int, random_state: np.random.Generator) -> Any: ...


def whole_number(value: Any, name: str, low: int = 0, high: float = math.inf) -> int:
    """A Python integer, which cannot overflow as NumPy's do. A float such as 1e5 will do."""
    if isinstance(value, bool) or not isinstance(value, int | numbers.Real):
        raise TypeError(f"{name} must be a whole number, not {type(value).__name__}")
    if isinstance(value, int) and abs(value) >= TOO_LARGE:
        raise ValueError(f"{name} must be at most {MAX_DIGITS:,} digits long")
    exact = int(value) if isinstance(value, int | np.integer) else float(value)
    if not low <= exact <= high:
        limits = f"at least {low}" if high == math.inf else f"from {low} to {high:,}"
        raise ValueError(f"{name} must be {limits}, not {value}")
    if exact % 1 != 0:
        raise ValueError(f"{name} must be a whole number, not {value}")
    if isinstance(exact, float) and exact > 2**53:
        raise ValueError(f"{name} is too large to be exact as a float: write it as an integer")
    return int(exact)


def as_shape(size: Size) -> tuple[int, ...]:
    """The shape of array that `size` asks for."""
    lengths = size if isinstance(size, tuple | list) else [size]
    if len(lengths) > MAX_AXES:
        raise ValueError(f"size must be at most {MAX_AXES} lengths, not {len(lengths):,}")
    shape = tuple(whole_number(length, "size", 0, MAX_SIZE) for length in lengths)
    check_count(shape, "size")
    return shape


def check_count(shape: tuple[int, ...], name: str) -> None:
    """Refuses an array that is too large, before any memory is spent on it."""
    if math.prod(filter(None, shape)) > MAX_SIZE:
        raise ValueError(f"{name} must be at most {MAX_SIZE:,} numbers, not of shape {shape}")


def as_rng(rng: Rng) -> Source:
    """The generator itself, or a new one from a seed."""
    if isinstance(rng, np.random.Generator | UniformSource):
        return rng
    if not (rng is None or isinstance(rng, numbers.Real)):
        raise TypeError(f"rng must be None, a seed, a Generator or an LCG, not {type(rng)}")
    return np.random.default_rng(None if rng is None else whole_number(rng, "a seed for rng"))


def open_uniforms(shape: int | tuple[int, ...], rng: Source) -> Floats:
    """Uniforms with any exact 0 moved one step up, as a quantile may be infinite there."""
    u = rng.random(shape)
    u[u < STEP] = STEP
    return u


def check_proposal(proposal: Distribution, name: str = "proposal") -> None:
    """Refuses anything but one continuous distribution on the line."""
    if not all(hasattr(proposal, method) for method in ("pdf", "logpdf", "ppf", "rvs")):
        raise TypeError(
            f"{name} must be a frozen SciPy distribution, continuous and in one dimension, "
            f"such as stats.norm(0, 2), not {type(proposal).__name__}"
        )
    with np.errstate(invalid="ignore"):
        median = proposal.ppf(np.array([0.5]))
    if median.shape != (1,) or not np.isfinite(median[0]):
        raise ValueError(f"{name} needs one valid number for each parameter (is scale above 0?)")


def as_floats(values: ArrayLike, name: str) -> Floats:
    """An array of doubles, from real numbers or booleans."""
    check_count(likely_shape(values), name)
    try:
        array = np.asarray(values)
        if array.dtype == object:
            return np.vectorize(float, otypes=[float])(array)  # type: ignore[no-any-return]
        return array.astype(float, casting="same_kind", copy=False)
    except (TypeError, ValueError, OverflowError) as error:
        raise TypeError(f"{name} must be real numbers: {error}") from None


def likely_shape(values: Any) -> tuple[int, ...]:
    """The shape, going by first items. `np.shape` would build all of range(10**12) to find it."""
    shape: list[int] = []
    while isinstance(values, Sequence) and not isinstance(values, str) and len(shape) < MAX_AXES:
        try:
            shape.append(len(values))
        except OverflowError:  # a range can be longer than `len` can say
            shape.append(sys.maxsize)
        values = next(iter(values), None)
    return (*shape, *getattr(values, "shape", ()))


def as_limits(low: float, high: float) -> tuple[float, float]:
    """The two ends of an interval, which may be infinite."""
    first, last = as_floats(low, "low"), as_floats(high, "high")
    if first.ndim or last.ndim:
        raise TypeError("low and high must be one number each")
    if not first < last:
        raise ValueError(f"low must be below high, but they are {low} and {high}")
    return float(first), float(last)


def as_data(values: ArrayLike, name: str, *, at_least: int = 1, logs: bool = False) -> Floats:
    """A row of finite numbers, from a list, array or Series. With `logs`, -inf is valid too."""
    data = as_floats(values, name)
    if data.ndim != 1 or data.size < at_least:
        raise ValueError(
            f"{name} must be a row of {at_least} or more numbers, but has shape {data.shape}"
        )
    valid = data < np.inf if logs else np.isfinite(data)
    if not valid.all():
        raise ValueError(f"{name} holds {data[valid.argmin()]} at position {valid.argmin()}")
    return data


def check_function(function: Function, name: str) -> None:
    if not callable(function):
        raise TypeError(f"{name} must be a function, not {type(function).__name__}")


def evaluate(function: Function, x: Floats, name: str, *, logs: bool = False) -> Floats:
    """A user's function at each of the points x. It must be finite, or -inf with `logs`."""
    check_function(function, name)
    y = call_at(function, x, name)
    valid = y < np.inf if logs else np.isfinite(y)
    if not valid.all():
        raise ValueError(f"{name} gave {y[valid.argmin()]} at {x[valid.argmin()]:.6g}")
    return y


def call_at(function: Function, x: Floats, name: str) -> Floats:
    """One number for each of the points x, whether or not the function can take an array."""
    # A copy, in case the function changes it. The spare point stops an array of one from
    # passing for a number.
    points = np.concatenate([x, x[:1]])
    with np.errstate(all="ignore"):  # np.where computes both branches; we check what comes out
        try:
            answers = function(points)
        except (TypeError, ValueError, AttributeError):  # `math.exp` or `if` met an array
            answers = None
        # One answer may be a constant, or a sum over all points: only asking singly is safe.
        if likely_shape(answers) != points.shape:
            answers = list(map(function, x.tolist()))
    y = as_floats(answers, f"the values of {name}")[: x.size]
    if y.shape != x.shape:
        raise ValueError(f"{name} must give one number for each point, not shape {y.shape[1:]}")
    return y
