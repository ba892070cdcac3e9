"""Run a learner's code so that its failures become messages that point to their line."""

import dis
import reprlib
import sys
import sysconfig
import time
import traceback
import warnings
from collections.abc import Callable, Iterator
from functools import lru_cache
from pathlib import Path
from types import CodeType, FrameType
from typing import Any

import numpy as np

from course_lib.inputs import Array, LogDensity

PATIENCE = 10.0  # seconds; the course's tasks take a hundredth of this
_INSTALLED = [sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")]
_NOT_THEIRS = (str(Path(__file__).parent), *_INSTALLED, "<frozen", "numpy/")


class Mistake(Exception):
    """Something in the learner's answer, worded so that they can act on it."""

    def __init__(self, message: str, bug: str | None = None) -> None:
        super().__init__(message)
        self.bug = bug  # its short name, if we are sure of it


class NotAttempted(Mistake):
    """The answer is still the blank that the exercise came with."""


class Malformed(Mistake):
    """A result of the wrong shape, or one that is not finite."""


class _Endless(BaseException):
    """Not an Exception, so that a learner's `except Exception` cannot swallow it."""


def _where(error: BaseException) -> str:
    frames = traceback.extract_tb(error.__traceback__)
    theirs = [f for f in frames if not f.filename.startswith(_NOT_THEIRS)]
    if not theirs:
        return ""
    frame = theirs[-1]
    return f" at line {frame.lineno} in {frame.name}" + (f": `{frame.line}`" if frame.line else "")


@lru_cache
def _jumps_to_itself(code: CodeType) -> bool:
    """A one-line `while True: pass` never starts a new line, so it needs closer watching."""
    return any("JUMP" in i.opname and i.argval == i.offset for i in dis.get_instructions(code))


def located(function: Any) -> str:
    """Where to look when the fault is in what a function returns."""
    code = getattr(function, "__code__", None)
    return f" (See {code.co_name}, from line {code.co_firstlineno}.)" if code else ""


def call(function: Callable[..., Any], *arguments: Any, max_lines: int = 2_000_000) -> Any:
    """function(*arguments), stopped if it has run max_lines lines of its own, or for too long."""
    if not callable(function):
        raise Mistake(
            f"The answer is {reprlib.repr(function)}, but a function is needed. "
            "Pass its name alone, without calling it."
        )
    deadline, lines = time.monotonic() + PATIENCE, 0

    def count_lines(frame: FrameType, event: str, _: Any) -> Any:
        nonlocal lines
        lines += 1
        if lines > max_lines or (lines % 256 == 0 and time.monotonic() > deadline):
            raise _Endless
        return count_lines

    def watch(frame: FrameType, event: str, _: Any) -> Any:
        if frame.f_code.co_filename.startswith(_NOT_THEIRS):
            return None
        if _jumps_to_itself(frame.f_code):
            frame.f_trace_opcodes = True
        return count_lines

    previous = sys.gettrace()
    try:
        with warnings.catch_warnings(action="ignore"):
            sys.settrace(watch)
            result = function(*arguments)
            if isinstance(result, Iterator):
                result = list(result)
    except _Endless as error:
        raise Mistake(
            f"Your function did not finish, and was stopped{_where(error)}. Look for a loop that "
            "can never end, or whose length is fixed instead of coming from the arguments."
        ) from None
    except NotImplementedError:
        raise NotAttempted("The function is still blank.") from None
    except Mistake:
        raise
    except (Exception, SystemExit) as error:
        if isinstance(error, TypeError) and not _where(error):
            raise Mistake(
                f"Your function was called with the task's {len(arguments)} argument(s), but: "
                f"{error}."
            ) from error
        raise Mistake(
            f"Your code raised {type(error).__name__} ({error}){_where(error)}."
        ) from error
    finally:
        sys.settrace(previous)
    if result is ... or (result is None and lines <= 2):  # or a body of `pass`
        raise NotAttempted("The function is still blank.")
    if result is None:
        raise Mistake("Your function returned None. Does it end with a return statement?")
    return result


def numbers(what: str, value: Any, shape: tuple[int, ...]) -> Array:
    """The value as finite floats of this shape. An axis of length 1 makes no difference."""
    try:
        array = np.array(value, dtype=float).squeeze()
    except (TypeError, ValueError, OverflowError):
        wanted = f"an array of numbers of shape {shape}" if shape else "one number"
        raise Malformed(
            f"{what} should be {wanted} and nothing else, but got {reprlib.repr(value)}."
        ) from None
    if array.shape != np.empty(shape).squeeze().shape:
        advice = ""
        if array.ndim == len(shape) > 0 and abs(len(array) - shape[0]) == 1:
            advice = " That is one out: count your first entry too."
        elif array.size <= 4 < np.prod(shape):
            advice = " Is a return or an append indented wrongly?"
        raise Malformed(f"{what} should have shape {shape}, but got shape {array.shape}.{advice}")
    if not np.isfinite(array).all():
        i = int(np.isfinite(array).argmin())
        raise Malformed(
            f"{what} should be finite, but {f'entry {i}' if shape else 'it'} is {array.flat[i]}. "
            "Look for 0/0, the log of a negative number, or a place that is never filled in."
        )
    return array.reshape(shape)


def walk(
    sampler: Callable[..., Any], log_density: LogDensity, start: Any, sd: float, n: int, rng: Any
) -> Any:
    """Call a sampler with the signature of 18-X-1, capping its use of the target."""
    calls = 0

    def capped(x: Any) -> float:
        nonlocal calls
        if (calls := calls + 1) > 12 * n + 100:
            raise _Endless
        return log_density(x)

    result = call(sampler, capped, start, sd, n, rng, max_lines=150 * n + 1000)
    return getattr(result, "samples", result)
