"""Put draws on given axes. The static figures and the panels share these."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import PathPatch, Rectangle
from matplotlib.path import Path

from course_lib.geometry import bars, envelope
from course_lib.inputs import Array
from course_lib.style import DRAWS, GREY, colour


def line(ax: Axes, x: Any, y: Any, **style: Any) -> None:
    """Like ax.plot, but quicker, because it leaves the limits alone."""
    ax.add_artist(Line2D(x, y, **style))


def band(ax: Axes, x: Any, low: Any, high: Any, **style: Any) -> None:
    """Like ax.fill_between, and quicker for the same reason."""
    x, low, high = np.broadcast_arrays(x, low, high)
    outline = np.column_stack([np.concatenate([x, x[::-1]]), np.concatenate([high, low[::-1]])])
    ax.add_artist(PathPatch(Path(outline), **{"linewidth": 0, "snap": False} | style))


def trace(ax: Axes, chains: Array, warmup: int = 0, long: int = 800) -> None:
    """Draw each chain against time; past `long` draws, its envelope. Set the y limits first."""
    if warmup:
        shade = Rectangle((0, 0), warmup, 1, transform=ax.get_xaxis_transform(), label="warmup")
        ax.add_artist(shade).set(color=GREY, alpha=0.3, linewidth=0)
    columns = min(400, int(ax.bbox.width / ax.figure.dpi * 80))  # each over a screen pixel wide
    thickness = np.ptp(ax.get_ylim()) / 250  # keeps a stuck stretch as visible as a line
    for c, chain in enumerate(chains):
        style = {"color": colour(c), "alpha": 0.75, "label": f"chain {c + 1}" if c < 8 else None}
        if len(chain) <= long:
            line(
                ax,
                np.arange(len(chain)),
                chain,
                linewidth=1.3 if len(chain) < 300 else 0.7,
                **style,
            )
        else:
            edges, low, high = envelope(chain, columns)
            sides = edges.repeat(2)[1:-1]
            band(ax, sides, low.repeat(2) - thickness, high.repeat(2) + thickness, **style)


def histogram(ax: Axes, x: Any, window: tuple[float, float], bins: int = 40, **style: Any) -> float:
    """Draw the density of x, and return its top. Draws outside the window still count."""
    edges, heights = bars(x, window, bins)
    style = {"color": DRAWS, "alpha": 0.55} | style
    band(ax, edges.repeat(2)[1:-1], 0, heights.repeat(2), **style)
    return float(heights.max())


def stems(ax: Axes, x: Any, heights: Any, base: Any = 0, **style: Any) -> None:
    """A bar from the base to each height."""
    ends = np.column_stack([base + np.zeros(len(x)), heights, np.full(len(x), np.nan)]).ravel()
    line(ax, np.repeat(x, 3), ends, **{"color": DRAWS, "solid_capstyle": "butt"} | style)
