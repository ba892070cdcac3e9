"""Random walk, Gibbs and HMC on one correlated normal, each with the same budget."""

import numpy as np

from course_lib import marks, metropolis
from course_lib.diagnostics.ess import ess_bulk
from course_lib.panels.canvas import new_axes
from course_lib.panels.shell import Panel, slider
from course_lib.runs import Run
from course_lib.samplers.gibbs import gibbs
from course_lib.samplers.hmc import hmc
from course_lib.style import DRAWS, EXACT, PROPOSAL
from course_lib.targets import BivariateNormal

BUDGET = 4000  # evaluations of the density, of a conditional or of the gradient
SHOWN = 20


def three_runs(rho: float, seed: int) -> dict[str, tuple[Run, int]]:
    """Each sampler's run, and its evaluations per iteration. Steps suit the narrow direction."""
    target, start = BivariateNormal(rho), [[0, 0]]
    narrow, long = np.sqrt(1 - rho), np.sqrt(1 + rho)  # the sds along the two axes
    step = 0.9 * narrow
    leaps = round(1.6 * long / step)  # about a quarter of an orbit along the long axis
    walk = metropolis(target.log_density, start, BUDGET, 1.7 * np.sqrt(narrow * long), 0, seed)
    sweeps = gibbs(target.conditionals, start, BUDGET // 2, 0, seed)
    cost = leaps + 2  # a gradient at each point of the path, and the density at its end
    paths = hmc(target.log_density, target.gradient, start, BUDGET // cost, step, leaps, 0, seed)
    return {"Random walk": (walk, 1), "Gibbs": (sweeps, 2), "HMC": (paths, cost)}


def three_samplers() -> Panel:
    axes = new_axes("ABC", left=0.07, wspace=0.2)
    for ax, name in zip(axes, ["Random walk", "Gibbs", "HMC"]):
        ax.set(title=name, xlabel="x₁", xlim=(-4, 4), ylim=(-4, 4))
    axes[0].set_ylabel("x₂")

    def draw(rho: float, seed: int) -> str:
        lines = []
        for ax, (name, (run, cost)) in zip(axes, three_runs(rho, seed).items()):
            x = run.draws[0]
            dots = {"marker": ".", "linestyle": "", "markeredgewidth": 0, "markersize": 4}
            marks.line(ax, *x.T, color=DRAWS, alpha=0.4, label="draws", **dots)
            marks.line(ax, *BivariateNormal(rho).contour(), color=EXACT, label="95% of the target")
            marks.line(ax, *x[: SHOWN + 1].T, color=PROPOSAL, label=f"first {SHOWN} iterations")
            ess = ess_bulk(x[:, 0])
            lines.append(f"{name} {ess / (cost * len(x)):.3f} (ESS {ess:.0f} of {len(x):,})")
        return f"ESS of x₁ per evaluation, with {BUDGET:,} evaluations each:\n" + " · ".join(lines)

    alt = "Draws of three samplers on a narrow diagonal ellipse; HMC takes the longest strides."
    return Panel(axes, draw, {"rho": slider("correlation ρ", 0.99, 0, 0.995, 0.005)}, alt, seed=1)
