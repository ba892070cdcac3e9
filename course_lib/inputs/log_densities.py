"""Check a log density, and its gradient, before any sampling."""

import math
import reprlib
from collections.abc import Callable, Iterator, Sequence
from copy import copy

import numpy as np

from course_lib.inputs import laws
from course_lib.inputs.functions import (
    DENSITY_NAMES,
    as_function,
    failure_at,
    one_number,
    quietly,
)
from course_lib.inputs.laws import Density, Function
from course_lib.inputs.values import Array, LogDensity, Point, Shape, as_floats

FAR = 1e9  # a distance at which any ordinary density has vanished


def log_function(name: str, given: Density) -> Function:
    """The function that gives a log density: one's own, a distribution's or a Target's."""
    own = laws.density_method(given, log=True) or laws.method(given, "log_density")
    function = as_function(name, own or given)
    if (kind := getattr(function, "__name__", None)) in DENSITY_NAMES:
        raise ValueError(
            f"{name} is a {kind}, not a log density: did you forget the log? "
            f"Pass log{kind}, or the distribution itself."
        )
    return function


def as_log_density(log_density: Density, shape: Shape = ()) -> LogDensity:
    """A function of one point of this shape, which cannot change the caller's point."""
    function = log_function("log_density", log_density)
    laws.check_dimension("log_density", log_density, shape, "starts")
    return (lambda x: function(x.copy())) if shape else function


def as_log_value(value: object, point: object) -> float:
    """What a log density returned: a number below +inf."""
    if isinstance(value, bool | np.bool_):
        raise TypeError(f"log_density returned {value} at {point}; return a number, or -inf.")
    if not (number := one_number("log_density", value, point)) < math.inf:
        raise ValueError(
            f"log_density is {number} at the proposal {point}; "
            "make it return -inf outside the support, and a finite number inside."
        )
    return number


def as_target(log_density: Density, starts: Sequence[Point]) -> LogDensity:
    """The log density of a target, checked at every start."""
    log_pi = as_log_density(log_density, np.shape(starts[0]))
    heights = [_at_start(log_pi, x) for x in starts]
    if max(heights) > 0 and _vanishes_far_away(log_pi, starts[0]):
        raise ValueError(
            "log_density is positive at a start and falls to 0 far from it, as a density does: did "
            "you forget the log? A log density falls to -inf."
        )
    return log_pi


def _at_start(log_pi: LogDensity, start: Point) -> float:
    try:
        value = log_pi(start)
    except (TypeError, ValueError, LookupError, AttributeError, ArithmeticError) as error:
        raise ValueError(
            f"log_density raised {type(error).__name__} ({error}) at the start {start}. Each entry "
            "of starts is one chain's start, inside the support: [0, 1] starts two chains on a "
            "line, and [[0, 1]] one chain in a plane. A function gets one point at a time, unless "
            "the sampler has the option vectorised=True and you pass it."
        ) from error
    if not math.isfinite(one_number("log_density", value, f"the start {start}")):
        raise ValueError(
            f"log_density is {value} at the start {start}; "
            "choose starts where the target's density is positive and finite."
        )
    return as_log_value(value, start)


def _vanishes_far_away(log_pi: LogDensity, x: Point) -> bool:
    """A proper log density cannot tend to 0. On one side it may have no value."""
    far = [quietly(log_pi, x + side * FAR) for side in (1, -1)]
    return any(0 <= value < 1e-12 for value in far) and not any(-math.inf < v < 0 for v in far)


def as_continuous_target(log_density: Density, starts: Sequence[Point]) -> LogDensity:
    """The same, for a sampler whose steps can land anywhere."""
    log_pi = None if laws.is_discrete(log_density) else as_target(log_density, starts)
    if log_pi is None or _is_isolated(log_pi, starts[0]):
        raise ValueError(
            "log_density is of a discrete law, which a continuous step always leaves. Use "
            "metropolis_hastings with steps of ±1, independence_sampler or gibbs."
        )
    return log_pi


def _along_each_axis(x: Point) -> Iterator[tuple[float, Point]]:
    """Each coordinate of x, with the unit step that changes it alone."""
    if not isinstance(x, np.ndarray):
        yield x, 1.0
        return
    for i, value in enumerate(x.tolist()):
        yield value, np.eye(1, len(x), i)[0]


def _is_isolated(log_pi: LogDensity, x: Point) -> bool:
    """Whether some coordinate is a whole number, with no density just beside it on either side."""
    for value, unit in _along_each_axis(x):
        hair = 4 * math.ulp(max(abs(value), 1))
        beside = (quietly(log_pi, x + side * hair * unit) for side in (1, -1))
        if value % 1 == 0 and all(height == -math.inf for height in beside):
            return True
    return False


def as_gradient(
    gradient: Function, log_pi: LogDensity, starts: Sequence[Point], step_size: Array
) -> Callable[[Point], Point]:
    """The gradient, checked against the slopes of log_pi at the starts and near them."""
    function, shape = as_function("gradient", gradient), np.shape(starts[0])

    def checked(x: Point) -> Point:
        if shape:
            return np.asarray(function(copy(x)), dtype=float)
        return one_number("gradient", function(float(x)), x)

    rng = np.random.default_rng(0)
    # At a start such as 0, many a wrong gradient is right by symmetry.
    nearby = [x + (step_size * rng.standard_normal(shape)).tolist() for x in starts[:4]]
    for x in [*starts, *(y for y in nearby if math.isfinite(quietly(log_pi, y)))]:
        try:
            slope = as_floats("gradient", function(copy(x)))
        except (ValueError, LookupError, ArithmeticError) as error:
            raise failure_at("gradient", x, error) from error
        if slope.size != np.size(x) or slope.ndim > 1 or not np.isfinite(slope).all():
            raise ValueError(
                f"gradient is {reprlib.repr(slope.tolist())} at {x}; "
                "return one finite number for each parameter."
            )
        _check_slopes(log_pi, x, slope.ravel(), np.broadcast_to(step_size, slope.size).tolist())
    return checked


def _check_slopes(log_pi: LogDensity, x: Point, slopes: Array, steps: list[float]) -> None:
    """A true slope lies between the chords to the left and to the right, even at a kink."""
    here = quietly(log_pi, x)
    for i, (_, unit) in enumerate(_along_each_axis(x)):
        for h in (steps[i] * 1e-3, steps[i] * 1e-6, steps[i] * 3e-2):  # rounding may spoil some
            left = (here - quietly(log_pi, x - h * unit)) / h
            right = (quietly(log_pi, x + h * unit) - here) / h
            slack = 1e-3 * abs(slopes[i]) + 1e-7 / steps[i]
            if not (slopes[i] + slack < np.minimum(left, right)) | (
                slopes[i] - slack > np.maximum(left, right)
            ):
                break
        else:
            raise ValueError(
                f"gradient gives {slopes[i]:.4g} for coordinate {i} at {x}, but by finite "
                f"differences log_density has the slope {(left + right) / 2:.4g} there. "
                "Return the gradient of log_density itself, with its sign and all its terms."
            )
