"""A Monte Carlo estimate of a tail probability, as its draws accumulate."""

import numpy as np
from matplotlib.axes import Axes
from scipy.special import ndtr

from course_lib import marks, targets
from course_lib.inputs import Array
from course_lib.panels.canvas import new_axes
from course_lib.panels.shell import Panel, log_slider, slider
from course_lib.style import DRAWS, EXACT

MOST = 100_000


def running_estimate(ax: Axes, terms: Array, unit: float = 1.0) -> None:
    """Draw the mean of the first n terms against n, with two standard errors either side."""
    n = np.unique(np.geomspace(10, len(terms), 300).round().astype(int))
    mean = np.cumsum(terms)[n - 1] / n
    se = np.sqrt(np.maximum(np.cumsum(terms**2)[n - 1] / n - mean**2, 0) / (n - 1))
    low, high = (mean - 2 * se) / unit, (mean + 2 * se) / unit
    marks.band(ax, n, low, high, color=DRAWS, alpha=0.25, label="± 2 standard errors")
    marks.line(ax, n, mean / unit, color=DRAWS, label="estimate")


def estimate_axes(ax: Axes, most: int, top: float) -> None:
    ax.set(xscale="log", xlim=(10, most), ylim=(-0.05, top), xlabel="number of draws N")
    ticks = [10**k for k in range(1, len(str(most)))]
    ax.set_xticks(ticks, [f"{tick:,}" for tick in ticks])
    ax.minorticks_off()
    ax.set_ylabel("estimate / exact answer")
    ax.axhline(1, color=EXACT, linewidth=1, label="exact")


def monte_carlo() -> Panel:
    axes = density_ax, running_ax = new_axes("ABB", wspace=0.45, right=0.96)
    grid, normal = np.linspace(-4.5, 4.5, 200), targets.normal()
    density_ax.set(title="The event Z > c", xlabel="z", ylabel="density")
    density_ax.set(xlim=(-4.5, 4.5), ylim=(0, 0.42))
    density_ax.plot(grid, normal.pdf(grid), color=EXACT)
    running_ax.set_title("The error shrinks like 1/√N")
    estimate_axes(running_ax, MOST, 3)

    def draw(n: float, threshold: float, seed: int) -> str:
        N, p = round(n), ndtr(-threshold)
        hits = (np.random.default_rng(seed).standard_normal(N) > threshold).astype(float)
        tail = np.linspace(threshold, 4.5, 100)
        marks.band(density_ax, tail, 0, normal.pdf(tail), color=DRAWS, alpha=0.55)
        marks.stems(density_ax, [threshold], [0.4], color=DRAWS)
        running_estimate(running_ax, hits, p)
        return (
            f"{hits.sum():,.0f} of {N:,} draws exceed {threshold:g}: estimate {hits.mean():.3g} ± "
            f"{hits.std(ddof=1) / np.sqrt(N):.2g}, exact {p:.4g}.\n"
            f"The true relative error √((1 − p)/(Np)) is {np.sqrt((1 - p) / (N * p)):.3g}."
        )

    controls = {"n": log_slider("draws N", 10_000, 100, MOST)}
    controls["threshold"] = slider("threshold c", 2, 0, 4, 0.1)
    alt = "A normal tail, and a running estimate of its probability inside a narrowing error band."
    return Panel(axes, draw, controls, alt, seed=1)
