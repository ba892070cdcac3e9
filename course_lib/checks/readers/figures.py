"""Read the data out of a learner's figure, however it was drawn."""

import reprlib
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PathCollection, PolyCollection
from matplotlib.colors import to_hex
from matplotlib.container import BarContainer
from matplotlib.lines import Line2D
from matplotlib.patches import Rectangle

from course_lib.checks.exercise import same
from course_lib.inputs import Array
from course_lib.learner import Mistake, NotAttempted


class Series(NamedTuple):
    x: Array
    y: Array
    colour: str


def axes_of(figure: Any) -> list[Axes]:
    """The axes of a figure, or any list of figures and axes."""
    found: list[Axes] = []
    for part in np.ravel(np.array(figure, dtype=object)):
        axes = getattr(part, "axes", None)  # a figure's list, or an artist's own axes
        if not isinstance(axes, list | Axes):
            raise Mistake(f"Pass a matplotlib figure or its axes, not {reprlib.repr(figure)}.")
        found += axes if isinstance(axes, list) else [axes]
    if not any(ax.has_data() for ax in found):
        raise NotAttempted("The figure is still empty.")
    return list(dict.fromkeys(found))


def series(ax: Axes) -> Iterator[Series]:
    """Every line and every set of points, stems or bars, from back to front."""
    for artist in sorted([*ax.lines, *ax.collections], key=lambda a: a.get_zorder()):
        points: Any
        colours: Any
        if isinstance(artist, LineCollection | PolyCollection):
            paths = [np.asarray(path.vertices) for path in artist.get_paths()]
            own = np.resize(artist.get_edgecolor(), (len(paths), 4))
            points = np.concatenate([np.empty((0, 2)), *paths])
            colours = own.repeat([len(path) for path in paths], axis=0)
        elif isinstance(artist, PathCollection):
            points, colours = artist.get_offsets(), artist.get_facecolor()
        elif isinstance(artist, Line2D):
            points, colours = artist.get_xydata(), [artist.get_color()]
        else:
            continue
        names = np.resize([to_hex(colour) for colour in colours] or ["none"], len(points))
        if len(set(names)) > 10:  # a colour map, not a choice of colours
            names[:] = names[0]
        points = np.ma.filled(points, np.nan)
        for name in dict.fromkeys(names):
            x, y = points[(names == name) & np.isfinite(points).all(axis=1)].T
            yield Series(x, y, name)
    for bars in ax.containers:
        if isinstance(bars, BarContainer):
            centres = np.array([bar.get_center()[0] for bar in bars])
            yield Series(centres, np.array([bar.get_height() for bar in bars]), "bars")


def colours_along(ax: Axes, chain: Array) -> list[str]:
    """The colour in which each draw is traced at its own iteration, or "" if it is not."""
    colours = np.full(len(chain), "", dtype=object)
    for x, y, colour in series(ax):
        for first in (0, 1):  # iterations may be counted from either
            t = x.round().astype(int) - first
            if len(t) > 1 and t.min() >= 0 and t.max() < len(chain) and same(y, chain[t], 1e-6):
                colours[t] = colour
    return list(colours)


def histograms(ax: Axes) -> Iterator[tuple[Array, Array, Array]]:
    """Each histogram's left edges, right edges and heights."""
    for centres, heights, colour in series(ax):
        if colour == "bars" and len(centres) > 2:
            half = (centres[1] - centres[0]) / 2
            yield centres - half, centres + half, heights
    for patch in ax.patches:
        if not isinstance(patch, Rectangle):  # an outline, whose level stretches are the bins
            x, y = np.asarray(patch.get_path().vertices).T
            level = (np.diff(y) == 0) & (np.diff(x) > 0) & (y[1:] > 0)
            if level.sum() > 2:
                yield x[:-1][level], x[1:][level], y[1:][level]


def histogram_kind(ax: Axes, draws: Array) -> str | None:
    """Either "density" or "counts", if the axes hold a histogram of these draws."""
    ordered = np.sort(draws)
    for left, right, heights in histograms(ax):
        slack = (right - left) * 1e-6
        low = np.searchsorted(ordered, right - slack) - np.searchsorted(ordered, left + slack)
        high = np.searchsorted(ordered, right + slack) - np.searchsorted(ordered, left - slack)
        areas = heights * (right - left)
        readings = [
            ("counts", heights),
            ("density", areas * len(draws)),
            ("density", areas * high.sum()),
        ]
        for kind, counts in readings:
            if high.sum() > len(draws) / 2 and ((low - 1.5 < counts) & (counts < high + 1.5)).all():
                return kind
    return None


def shows_values(ax: Axes, values: Array, tolerance: float) -> bool:
    """Whether something is drawn at (k, values[k]) for every k from 1."""
    outlines = [
        np.asarray(p.get_path().vertices).T for p in ax.patches if not isinstance(p, Rectangle)
    ]
    x, y = np.hstack([np.empty((2, 0)), *outlines, *(np.array(s[:2]) for s in series(ax))])
    k = np.arange(1, len(values))[:, None]
    return bool(((np.abs(x - k) < 0.55) & (np.abs(y - values[k]) < tolerance)).any(axis=1).all())
