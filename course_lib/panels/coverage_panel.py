"""How often error bars cover the truth, with and without allowing for autocorrelation."""

import numpy as np

from course_lib import marks, metropolis, targets
from course_lib.diagnostics.ess import mcse
from course_lib.panels.canvas import new_axes
from course_lib.panels.shell import Panel, log_slider, roomy
from course_lib.style import DRAWS, EXACT, WRONG

RUNS, N = 100, 1000


def coverage() -> Panel:
    axes = new_axes("AB", wspace=0.2)
    for ax, title in zip(axes, ["Naive: ± 1.96 sd/√N", "With ESS: ± 1.96 sd/√ESS"]):
        ax.set(title=title, xlabel="run", xlim=(0, RUNS + 1))
        ax.axhline(0, color=EXACT, linewidth=1, label="true mean")
    axes[0].set_ylabel("estimate of the mean")

    def draw(proposal_sd: float, seed: int) -> str:
        rng = np.random.default_rng(seed)
        starts = rng.standard_normal(RUNS)  # from the target itself, so no warmup is needed
        x = metropolis(targets.normal().log_density, starts, N, proposal_sd, 0, rng).draws
        means, naive = x.mean(axis=1), x.std(axis=1, ddof=1) / np.sqrt(N)
        honest = np.array([mcse(chain[None]) for chain in x])
        counts, reach = [], roomy(0.75, np.abs(means).max())
        for ax, se in zip(axes, (naive, honest)):
            covers = np.abs(means) <= 1.96 * se
            for chosen, tint, label in ((covers, DRAWS, "covers"), (~covers, WRONG, "misses")):
                runs, centre, half = np.flatnonzero(chosen) + 1, means[chosen], 1.96 * se[chosen]
                marks.stems(ax, runs, centre + half, centre - half, color=tint, label=label, lw=2)
            counts.append(covers.sum())
            ax.set_ylim(-reach, reach)
        return (
            f"Of {RUNS} runs of {N:,} draws, the naive interval covers the truth in {counts[0]}, "
            f"and the ESS-based one in {counts[1]}. About 95 should."
        )

    alt = "A hundred naive intervals, most missing the truth, beside wider ones based on ESS."
    return Panel(axes, draw, {"proposal_sd": log_slider("proposal sd", 1, 0.1, 20)}, alt, seed=1)
