"""Static figures. Each takes ax= and returns it; `show` displays the result with its alt text.

`parameter` is a name or a position, and defaults to the first.
"""

from collections.abc import Callable
from io import BytesIO
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from IPython.display import display
from matplotlib.axes import Axes

from course_lib import geometry, marks
from course_lib.diagnostics import ess, summaries
from course_lib.inputs import Array, as_count, as_warmup
from course_lib.inputs.draws import parameters
from course_lib.runs import Run
from course_lib.samplers.densities import density as density_at
from course_lib.style import DRAWS, EXACT, GREY, PROPOSAL, WRONG, colour

__all__ = ["DRAWS", "EXACT", "GREY", "PROPOSAL", "WRONG"]
__all__ += ["acf", "areas", "histogram", "pairs", "rank", "row", "show", "trace"]

Parameter = str | int


def row(n: int = 1, height: float = 3.2, **shared: Any) -> Any:
    """A new figure's axes: one, or n side by side."""
    return plt.subplots(1, n, figsize=(9, height), **shared)[1]


def show(alt: str) -> None:
    """Display the current figure. alt says what it shows, for a reader who cannot see it."""
    figure, png = plt.gcf(), BytesIO()
    figure.savefig(png, format="png", dpi=150, metadata={"Software": None})
    plt.close(figure)
    about = {"image/png": {"width": round(100 * figure.get_figwidth()), "alt": alt}}
    display({"image/png": png.getvalue(), "text/plain": alt}, raw=True, metadata=about)


def _pick(draws: Any, parameter: Parameter) -> tuple[str, Array]:
    named = parameters(draws)
    for i, (name, x) in enumerate(named.items()):
        if parameter in (i, name):
            return name, x
    raise ValueError(f"parameter is {parameter!r}; pass a position, or one of {list(named)[:20]}.")


def _labelled(ax: Axes | None, title: str, xlabel: str, ylabel: str) -> Axes:
    ax = ax or row()
    ax.set_title(title, parse_math=False)
    ax.set_xlabel(xlabel, parse_math=False)
    ax.set_ylabel(ylabel, parse_math=False)
    return ax


def _legend(ax: Axes) -> None:
    """Name the labelled marks below the figure, where the names cannot cover any draw."""
    figure = ax.get_figure(root=True)
    assert figure is not None
    found = [zip(*other.get_legend_handles_labels()) for other in figure.axes]
    handles = {label: handle for pairs in found for handle, label in pairs}
    figure.legends.clear()
    if len(handles) > 1:
        figure.legend(handles.values(), handles, loc="outside lower center", ncols=6)


def trace(
    draws: Any,
    parameter: Parameter = 0,
    *,
    warmup: int | None = None,
    first: int | None = None,
    title: str = "Trace",
    ax: Axes | None = None,
) -> Axes:
    """Each chain against time, with the warmup shaded. `first` zooms in on that many draws."""
    if isinstance(draws, Run):
        warmup = draws.warmup if warmup is None else warmup
        draws = draws.with_warmup(0)
    name, x = _pick(draws, parameter)
    warmup = as_warmup(warmup or 0, x.shape[1])
    x = x if first is None else x[:, : as_count("first", first, least=2)]
    ax = _labelled(ax, title, "iteration", name)
    low, high = geometry.padded(x.min(), x.max())
    if any(other.has_data() for other in ax.get_shared_y_axes().get_siblings(ax)):
        low, high = min(low, ax.get_ylim()[0]), max(high, ax.get_ylim()[1])
    ax.set(xlim=(-x.shape[1] / 100, x.shape[1]), ylim=(low, high))
    marks.trace(ax, x, warmup, long=10_000)
    _legend(ax)
    return ax


def histogram(
    draws: Any,
    density: Callable[[Array], Array] | Any = None,
    parameter: Parameter = 0,
    *,
    bins: int = 50,
    window: tuple[float, float] | None = None,
    title: str = "Histogram",
    ax: Axes | None = None,
) -> Axes:
    """All chains' draws, against the exact density: a function, or anything with a pdf."""
    name, x = _pick(draws, parameter)
    ax = _labelled(ax, title, name, "density")
    window = window or geometry.padded(x.min(), x.max())
    top = marks.histogram(ax, x, window, as_count("bins", bins), label="draws")
    ax.update_datalim([(window[0], 0), (window[1], top)])
    if density is not None:
        grid = np.linspace(*window, 500)
        ax.plot(grid, density_at("density", density, grid), color=EXACT, label="exact")
    ax.set_ymargin(0.05)
    ax.autoscale(axis="y")
    ax.set_ylim(bottom=0)
    ax.set_xlim(window)
    _legend(ax)
    return ax


def acf(
    draws: Any,
    max_lag: int = 50,
    parameter: Parameter = 0,
    *,
    title: str = "Autocorrelation",
    ax: Axes | None = None,
) -> Axes:
    """The autocorrelation at each lag."""
    name, x = _pick(draws, parameter)
    rho = ess.acf(x, max_lag)
    ax = _labelled(ax, title, "lag", f"autocorrelation of {name}")
    marks.stems(ax, np.arange(len(rho)), rho, linewidth=2.5)
    ax.axhline(0, color=EXACT, linewidth=0.8)
    ax.set(xlim=(-1, len(rho)), ylim=(min(-0.1, np.nan_to_num(rho).min() - 0.05), 1.05))
    return ax


def rank(
    draws: Any, parameter: Parameter = 0, *, title: str = "Rank plot", ax: Axes | None = None
) -> Axes:
    """Where each chain's draws rank among all draws. Chains that agree give flat histograms."""
    from scipy.stats import rankdata

    name, x = _pick(draws, parameter)
    ranks = (rankdata(x).reshape(x.shape) - 0.5) / x.size
    edges = np.linspace(0, 1, 21)
    heights = np.array([np.histogram(r, edges, density=True)[0] for r in ranks])
    unit = 0.9 / max(heights.max(), 1.5)
    ax = _labelled(ax, title, f"rank of {name} among all draws, as a share", "chain")
    for c, height in enumerate(heights):
        marks.band(
            ax, edges.repeat(2)[1:-1], c + 1, c + 1 + unit * height.repeat(2), color=colour(c)
        )
    ax.hlines(np.arange(len(x)) + 1 + unit, 0, 1, color=EXACT, linestyle="--", linewidth=1)
    ax.set(xlim=(0, 1), ylim=(1, len(x) + 1))
    ax.locator_params(axis="y", integer=True, prune="upper")
    return ax


def areas(
    draws: Any,
    parameter: Parameter = 0,
    *,
    prob: float = 0.95,
    title: str = "Posterior",
    ax: Axes | None = None,
) -> Axes:
    """The estimated density, with its highest-density interval shaded and its median marked."""
    name, x = _pick(draws, parameter)
    if x.min() == x.max():
        raise ValueError(f"every draw of {name} is {x.min()}, so there is no density to draw.")
    (low, high), median = summaries.hdi(x, prob), np.median(x)
    grid, height = summaries.kde(x, widen=1.5)
    inside = np.linspace(low, high, 300)
    ax = _labelled(ax, title, name, "density")
    ax.plot(grid, height, color=DRAWS)
    label = f"{100 * prob:g}% HDI"
    ax.fill_between(inside, np.interp(inside, grid, height), color=DRAWS, alpha=0.3, label=label)
    ax.vlines(median, 0, np.interp(median, grid, height), color=DRAWS, label="median")
    reach = 0.6 * (high - low) or x.std()
    ax.set(xlim=(max(grid[0], low - reach), min(grid[-1], high + reach)), ylim=(0, None))
    _legend(ax)
    return ax


def pairs(
    draws: Any,
    x: Parameter = 0,
    y: Parameter = 1,
    *,
    title: str = "Joint draws",
    ax: Axes | None = None,
) -> Axes:
    """One parameter against another, with a colour for each chain."""
    (x_name, xs), (y_name, ys) = _pick(draws, x), _pick(draws, y)
    ax = _labelled(ax, title, x_name, y_name)
    for c, points in enumerate(zip(xs, ys)):
        ax.plot(*points, ".", markersize=3, markeredgewidth=0, alpha=0.35, color=colour(c))
    return ax
