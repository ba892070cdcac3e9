"""The Gibbs sampler's zigzag, and the update that looks the same but is wrong."""

from functools import lru_cache

import numpy as np

from course_lib import marks
from course_lib.diagnostics.ess import acf
from course_lib.inputs import Array
from course_lib.panels.canvas import new_axes
from course_lib.panels.shell import Panel, slider, switch
from course_lib.samplers.gibbs import gibbs
from course_lib.style import DRAWS, EXACT, PROPOSAL, WRONG
from course_lib.targets import BivariateNormal

N, START, LAGS = 2000, [-2.5, 2.5], 20


@lru_cache(maxsize=1)
def sweeps(rho: float, simultaneous: bool, seed: int) -> Array:
    conditionals = BivariateNormal(rho).conditionals
    if not simultaneous:
        return gibbs(conditionals, [START], N, 0, seed).draws[0]
    rng, states = np.random.default_rng(seed), [np.array(START)]
    for _ in range(N - 1):  # the fault: both draws see the old state
        states.append(np.array([conditional(states[-1], rng) for conditional in conditionals]))
    return np.array(states)


def gibbs_zigzag() -> Panel:
    axes = plane_ax, acf_ax = new_axes("AB")
    plane_ax.set(title="One coordinate at a time", xlabel="x₁", ylabel="x₂")
    plane_ax.set(xlim=(-4.2, 4.2), ylim=(-4.2, 4.2))
    acf_ax.set(title="Autocorrelation of x₁", xlabel="lag k, in sweeps", xticks=range(0, 21, 5))
    acf_ax.set(xlim=(-1, LAGS + 1), ylim=(-0.2, 1.05))
    acf_ax.axhline(0, color=EXACT, linewidth=0.8)

    def draw(rho: float, shown: int, simultaneous: bool, seed: int) -> str:
        x, tint = sweeps(rho, simultaneous, seed), WRONG if simultaneous else DRAWS
        dots = {"marker": ".", "linestyle": "", "markeredgewidth": 0, "markersize": 5}
        marks.line(plane_ax, *x.T, color=tint, alpha=0.35, label="draws", **dots)
        marks.line(plane_ax, *BivariateNormal(rho).contour(), color=EXACT, label="exact")
        a, b = x[: shown + 1].T
        route = (a, b) if simultaneous else (a.repeat(2)[1:], b.repeat(2)[:-1])
        marks.line(plane_ax, *route, color=PROPOSAL, linewidth=2, label="first sweeps")
        lags, measured = np.arange(LAGS + 1), acf(x[:, 0], LAGS)
        marks.stems(acf_ax, lags, measured, color=tint, linewidth=6)
        marks.line(acf_ax, lags, rho ** (2 * lags), color=EXACT)
        return (
            f"correlation {np.corrcoef(x.T).flat[1]:.2f} (target {rho:.2f}) · "
            f"sds {x[:, 0].std():.2f} and {x[:, 1].std():.2f} (target 1) · "
            f"lag-1 autocorrelation {measured[1]:.2f} (ρ² = {rho**2:.2f})"
        )

    controls = {
        "rho": slider("correlation ρ", 0.8, -0.99, 0.99, 0.01),
        "shown": slider("sweeps shown", 10, 1, 50),
        "simultaneous": switch("break it: update both at once"),
    }
    alt = "A zigzag path of horizontal and vertical moves in an ellipse, and its autocorrelation."
    return Panel(axes, draw, controls, alt, seed=1)
