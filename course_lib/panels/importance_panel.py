"""Importance sampling for P(Z > 2), with the proposal's shift and scale in the reader's hands."""

import math

import numpy as np
from scipy.special import log_ndtr, ndtr

from course_lib import marks, targets
from course_lib.panels.canvas import new_axes
from course_lib.panels.monte_carlo_panel import estimate_axes, running_estimate
from course_lib.panels.shell import Panel, slider
from course_lib.style import DRAWS, EXACT, PROPOSAL

N, P = 10_000, float(ndtr(-2))


def draws_needed(shift: float, scale: float) -> float:
    """The least N with relative error 0.1, from the exact integral of f²/g over x > 2."""
    a, b = 2 - 1 / scale**2, shift / scale**2  # f²/g ∝ exp(−a·x²/2 − b·x)
    if a <= 0:
        return math.inf
    log_integral = b * shift / 2 + b * b / (2 * a) + log_ndtr(-(2 + b / a) * math.sqrt(a))
    second_moment = scale / math.sqrt(a) * math.exp(log_integral)
    return math.ceil((second_moment / P**2 - 1) / 0.1**2)


def importance() -> Panel:
    axes = density_ax, running_ax = new_axes("AB", right=0.965)
    grid, f = np.linspace(-3, 7, 300), targets.normal().pdf
    density_ax.set(title="A good g resembles |h|f", xlabel="x", ylabel="density")
    density_ax.set(xlim=(-3, 7), ylim=(0, 2.5))
    density_ax.plot(grid, f(grid), color=EXACT)
    density_ax.text(-0.2, 0.47, "f")
    tail = np.linspace(2, 7, 200)
    marks.band(density_ax, tail, 0, f(tail) / P, color=EXACT, alpha=0.2, label="|h|f, rescaled")
    running_ax.set_title("The running estimate")
    estimate_axes(running_ax, N, 2.5)

    def draw(shift: float, scale: float, seed: int) -> str:
        g = targets.normal(shift, scale).pdf
        y = np.random.default_rng(seed).normal(shift, scale, N)
        terms = (y > 2) * f(y) / g(y)
        marks.line(density_ax, grid, g(grid), color=PROPOSAL, linewidth=2.5, label="proposal g")
        marks.stems(density_ax, y[:100], np.full(100, 0.08), color=DRAWS, linewidth=0.7)
        running_estimate(running_ax, terms, P)
        needed = draws_needed(shift, scale)
        cost = (
            "The tail of g is too light: the variance is infinite, and the error bar is unsafe."
            if needed == math.inf
            else f"Relative error 0.1 needs {needed:,.6g} draws; plain Monte Carlo needs "
            f"{draws_needed(0, 1):,}."
        )
        se = terms.std(ddof=1) / np.sqrt(N)
        return f"Estimate {terms.mean():.4g} ± {se:.2g} from {N:,} draws, exact {P:.4g}.\n{cost}"

    controls = {"shift": slider("shift", 2, -1, 5, 0.1), "scale": slider("scale", 1, 0.2, 3, 0.05)}
    alt = "A proposal moved over the normal tail, and the running estimate that it gives."
    return Panel(axes, draw, controls, alt, seed=1)
