"""Evaluate and draw from the reader's densities: plain functions or scipy.stats distributions."""

import reprlib
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np

from course_lib.inputs import Array
from course_lib.streams import RStream, Stream

Draw = Callable[[int, Stream], Array]  # draw(n, rng) gives n points


def evaluate(name: str, f: Any, points: Array, least: float | None = None) -> Array:
    """f at every point: in one call if it takes arrays, otherwise a point at a time.

    The values must be finite; or, if `least` is given, at least that and below +inf.
    """
    if not callable(f):
        raise TypeError(f"{name} is {reprlib.repr(f)}; pass a function or a distribution.")
    values = np.empty(0)
    if points.shape != (len(points),) * 2:  # in a square array, rows could pass for coordinates
        with suppress(TypeError, ValueError, IndexError):
            values = np.asarray(f(points), dtype=float)
    if values.shape != (len(points),):
        values = np.array([f(y) for y in points], dtype=float)
    if values.shape != (len(points),):
        raise ValueError(f"{name} returned {values[0]} at {points[0]}; it must return one number.")
    good = np.isfinite(values) if least is None else (least <= values) & (values < np.inf)
    if not good.all():
        i = good.argmin()
        remedy = "" if least is None else f", or {least} outside the support"
        raise ValueError(f"{name} is {values[i]} at {points[i]}; return a finite number{remedy}.")
    return values


def density(name: str, f: Any, points: Array) -> Array:
    """A density's values at the points."""
    return evaluate(name, getattr(f, "pdf", getattr(f, "pmf", f)), points, least=0)


def draw_from(name: str, source: Any, n: int, rng: Stream) -> Array:
    """n points from a scipy.stats distribution, or from a function draw(n, rng)."""
    if hasattr(source, "rvs") or hasattr(source, "sample"):
        if isinstance(rng, RStream):
            raise TypeError(f"rng is an RStream, which SciPy cannot use for {name}; pass a seed.")
        if hasattr(source, "rvs"):
            points = source.rvs(size=n + (n == 1), random_state=rng)[:n]  # size=1 drops an axis
        else:
            points = source.sample(n, rng=rng)
    elif callable(source):
        points = source(n, rng)
    else:
        raise TypeError(f"{name} is {source!r}; pass a distribution or a function draw(n, rng).")
    if np.shape(points)[:1] != (n,):
        raise ValueError(f"{name} gave shape {np.shape(points)}; it must give n = {n} points.")
    return np.asarray(points)


def propose_from(g: Any, draw: Draw | None, n: int, rng: Stream) -> Array:
    """n proposals. A plain density cannot draw from itself, so it comes with `draw`."""
    if draw is None and not (hasattr(g, "rvs") or hasattr(g, "sample")):
        raise TypeError(
            f"the proposal is {reprlib.repr(g)}, which cannot draw; "
            "also pass draw=lambda n, rng: ..., or use a scipy.stats distribution."
        )
    return draw_from("the proposal", g if draw is None else draw, n, rng)
