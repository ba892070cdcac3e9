"""Check what a caller passed in, so that the samplers and diagnostics need not."""

import math
import reprlib
from collections.abc import Callable, Iterable, Mapping
from numbers import Real
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Point = Any  # a float, or an array with one entry per parameter
LogDensity = Callable[[Point], float]

T = TypeVar("T")

MAX_VALUES = 10**8


def as_number(name: str, value: Any, above: float = -math.inf, below: float = math.inf) -> float:
    """A finite number strictly between the bounds."""
    if isinstance(value, bool) or not isinstance(value, Real):
        raise TypeError(f"{name} is {reprlib.repr(value)}; pass a single number.")
    if not above < float(value) < below:
        bounds = [f" above {above:g}"] * (above > -math.inf)
        bounds += [f" below {below:g}"] * (below < math.inf)
        raise ValueError(f"{name} is {value}; pass a finite number{' and'.join(bounds)}.")
    return float(value)


def as_count(name: str, value: Any, least: int = 1) -> int:
    """A whole number, which may be written 1e4."""
    if not as_number(name, value).is_integer() or value < least:
        raise ValueError(f"{name} is {value}; pass a whole number, at least {least}.")
    return int(value)


def as_warmup(warmup: Any, n_iter: int) -> int:
    if as_count("warmup", warmup, least=0) >= n_iter:
        raise ValueError(f"warmup is {warmup}; it must be below n_iter, {n_iter}, which counts it.")
    return int(warmup)


def as_array(name: str, value: Any) -> Array:
    """An array of finite floats."""
    try:
        array = np.asarray(value, dtype=float)
    except (TypeError, ValueError) as error:
        raise ValueError(
            f"{name} is {reprlib.repr(value)}; pass numbers only, in rows of equal length."
        ) from error
    if not np.isfinite(array).all():
        where = np.argwhere(~np.isfinite(array))[0].tolist()
        raise ValueError(f"{name}{where or ''} is {array[tuple(where)]}; pass finite numbers only.")
    return array


def as_widths(name: str, value: Any, shape: tuple[int, ...]) -> Array:
    """One positive step length, or one for each parameter of a point of this shape."""
    widths = as_array(name, value)
    if (widths <= 0).any() or widths.shape not in ((), shape):
        raise ValueError(f"{name} is {value}; pass a positive number, or one for each parameter.")
    return widths


def as_names(names: Iterable[str] | None, shape: tuple[int, ...]) -> tuple[str, ...]:
    """One name for each parameter of a point of this shape."""
    if names is None:
        return tuple(f"x[{i}]" for i in range(shape[0])) if shape else ("x",)
    names = (names,) if isinstance(names, str) else tuple(map(str, names))
    if not len(names) == len(set(names)) == math.prod(shape):
        raise ValueError(f"names is {names}; pass {math.prod(shape)} different names.")
    return names


def as_log_density(log_density: Any, shape: tuple[int, ...] = ()) -> LogDensity:
    """A function of one point, from a function or a scipy.stats distribution."""
    function = getattr(log_density, "logpdf", getattr(log_density, "logpmf", log_density))
    if not callable(function):
        raise TypeError(
            f"log_density is {reprlib.repr(log_density)}; "
            "pass a function of one point, or a scipy.stats distribution."
        )
    # A function that changes its argument must not change the chain.
    return (lambda x: function(x.copy())) if shape else function


def check_size(name: str, value: int, n_values: int) -> None:
    """Refuse a job that would store more than MAX_VALUES numbers."""
    if n_values > MAX_VALUES:
        raise ValueError(
            f"{name} is {value:,}, which asks for {n_values:,} values; "
            f"one run holds at most {MAX_VALUES:,}. Lower {name}."
        )


def check_starts(log_density: LogDensity, starts: Iterable[Point]) -> None:
    """Every chain must start where the target has a positive, finite density."""
    for start in starts:
        value = log_density(start)
        if np.size(value) != 1 or np.asarray(value).dtype.kind not in "fiu":
            raise TypeError(
                f"log_density returned {reprlib.repr(value)} at the start {start}; it must "
                "return one number. For a data set, sum the log likelihoods."
            )
        if not np.isfinite(value):
            raise ValueError(
                f"log_density is {value} at the start {start}; "
                "choose starts where the target's density is positive and finite."
            )


def as_probabilities(name: str, value: Any, ndim: int = 1) -> Array:
    """A distribution on finitely many states, or with ndim=2 a square matrix with one per row."""
    p = as_array(name, value)
    if p.ndim != ndim or p.size == 0 or len(set(p.shape)) > 1:
        wanted = "a list of probabilities" if ndim == 1 else "a square matrix"
        raise ValueError(f"{name} has shape {p.shape}; pass {wanted}.")
    rows = np.atleast_2d(p)
    for i in np.flatnonzero((rows < 0).any(axis=1) | (np.abs(rows.sum(axis=1) - 1) > 1e-9)):
        raise ValueError(
            f"{name if ndim == 1 else f'row {i} of {name}'} is {rows[i]}, with sum "
            f"{rows[i].sum():.10g}; probabilities must be non-negative and sum to 1."
        )
    return p


def as_choice(name: str, value: Any, choices: Mapping[str, T]) -> T:
    """The choice with this key."""
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"{name} is {value!r}; pass one of {list(choices)[:20]}.")
    return choices[value]
