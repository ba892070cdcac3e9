"""Importance sampling for P(Z > 2), with the proposal's shift and scale in the reader's hands."""

import math

import numpy as np

from course_lib import marks, targets
from course_lib.panels.canvas import new_axes
from course_lib.panels.controls import Value
from course_lib.panels.digits import figures
from course_lib.panels.report import Key, Report
from course_lib.panels.shell import Panel, slider
from course_lib.panels.theory.monte_carlo import running_estimate, tail
from course_lib.style import EXACT, GREY, PROPOSAL

N, P = 10_000, tail(2)


def draws_needed(shift: float, scale: float) -> float:
    """The least N with relative error 0.1, from the exact integral of f²/g over x > 2."""
    a, b = 2 - 1 / scale**2, shift / scale**2  # f²/g ∝ exp(−a·x²/2 − b·x)
    if a <= 0:
        return math.inf
    z = (2 + b / a) * math.sqrt(a)
    # Far out, P(Z > z) underflows, but is very nearly φ(z)/(z + 1/z).
    far = z > 30
    log_tail = -z * z / 2 - math.log((z + 1 / z) * math.tau**0.5) if far else math.log(tail(z))
    log_integral = b * shift / 2 + b * b / (2 * a) + log_tail
    second_moment = scale / math.sqrt(a) * math.exp(min(log_integral, 600))
    return math.ceil((second_moment / P**2 - 1) / 0.1**2)


def importance(**values: Value) -> Panel:
    """Estimate P(Z > 2) with the proposal N(shift, scale²). Keywords: shift, scale, seed."""
    axes = density_ax, running_ax = new_axes("AB")
    grid, beyond, f = np.linspace(-3, 7, 300), np.linspace(2, 7, 100), targets.normal().pdf
    density_ax.set(title="A good g resembles |h|f", xlabel="x", ylabel="density")
    density_ax.set(xlim=(-3, 7), ylim=(0, 2.5))
    marks.band(density_ax, beyond, 0, f(beyond) / P, color=GREY, alpha=0.45, label="|h|f, rescaled")
    marks.line(density_ax, grid, f(grid), color=EXACT)
    marks.text(density_ax, 0, 0.4, "f", lift=0.9)
    running_ax.set(title="The running estimate", xlim=(10, N), ylim=(-0.05, 2.5))

    def draw(shift: float, scale: float, seed: int) -> Report:
        g = targets.normal(shift, scale).pdf
        y = np.random.default_rng(seed).normal(shift, scale, N)
        marks.line(density_ax, grid, g(grid), color=PROPOSAL, linewidth=3, label="proposal g")
        marks.bars(density_ax, y[:100], 0.08, width=0.02)
        keys = running_estimate(running_ax, (y > 2) * f(y) / g(y), P)
        needed, plain = float(draws_needed(shift, scale)), draws_needed(0, 1)
        shown = figures(needed, 6 if needed < 1e6 else 2)
        keys["needed"] = Key("draws for relative error 0.1", needed, shown, f"plain {plain:,}")
        if needed == math.inf:
            why = "The tail of g is too light, so the error bar is unsafe."
            return Report(keys, "The variance is infinite.", why, ok=False)
        return Report(keys, "The variance is finite.", "With enough draws, the error bar holds.")

    controls = {"shift": slider("shift", 2, -1, 5, 0.1), "scale": slider("scale", 1, 0.2, 3, 0.05)}
    alt = "A proposal moved over the normal tail, and the running estimate that it gives."
    return Panel(axes, draw, controls, alt, seed=1, call=["importance"], values=values)
