"""A thousand chains from one start: their histogram at step t is the law of Xₜ."""

import math
from functools import lru_cache
from operator import mul

import numpy as np
from scipy.special import gammainc

from course_lib import marks, mh_loop, targets
from course_lib.inputs import Array
from course_lib.panels.canvas import new_axes
from course_lib.panels.shell import Panel, choice, roomy, slider
from course_lib.style import DRAWS, EXACT, WRONG

CHAINS, STEPS, START, WIDTH = 1000, 60, 10.0, 0.5
TARGET = targets.gamma(3)
# The proposal is y = x·exp(WIDTH·z), for which q(y, x)/q(x, y) = y/x. These are its powers.
HASTINGS = {"correct": 1, "dropped": 0, "inverted": -1}


@lru_cache(maxsize=len(HASTINGS))
def crowd_paths(power: int, seed: int) -> Array:
    rng = np.random.default_rng(seed)
    factors = np.exp(WIDTH * rng.standard_normal((CHAINS, STEPS))).tolist()

    def log_hastings(x: float, y: float) -> float:
        return power * math.log(y / x)

    paths = [
        mh_loop(TARGET.log_density, START, mul, noise, u, log_hastings)[0]
        for noise, u in zip(factors, rng.random((CHAINS, STEPS)))
    ]
    return np.column_stack([np.full(CHAINS, START), paths])


def crowd() -> Panel:
    axes = law_ax, mean_ax = new_axes("AB")
    grid = np.linspace(0, 16, 200)
    law_ax.set(title=f"Where {CHAINS:,} chains are at step t", xlabel="x", ylabel="density")
    law_ax.set_xlim(0, 16)
    law_ax.plot(grid, TARGET.pdf(grid), color=EXACT, label="target, Gamma(3)")
    mean_ax.set(title="Their mean, and 5% to 95% of them", xlabel="step t", ylabel="x")
    mean_ax.set(xlim=(0, STEPS), ylim=(0, 13))
    mean_ax.axhline(TARGET.mean, color=EXACT)

    def draw(t: int, hastings: str, seed: int) -> str:
        paths, tint = (
            crowd_paths(HASTINGS[hastings], seed),
            DRAWS if hastings == "correct" else WRONG,
        )
        x, seen = np.sort(paths[:, t]), paths[:, : t + 1]
        top = marks.histogram(law_ax, x, (0, 16), color=tint, label=f"Hastings term {hastings}")
        law_ax.set_ylim(0, roomy(0.45, top))
        marks.band(
            mean_ax, range(t + 1), *np.quantile(seen, [0.05, 0.95], 0), color=tint, alpha=0.25
        )
        marks.line(mean_ax, range(t + 1), seen.mean(axis=0), color=tint, marker="o", markevery=[t])
        gap = np.abs((np.arange(CHAINS) + 0.5) / CHAINS - gammainc(3, x)).max() + 0.5 / CHAINS
        return (
            f"Step {t}: mean {x.mean():.2f} (target 3). The largest gap between the distribution "
            f"functions is {gap:.3f}; chance alone gives about {0.87 / np.sqrt(CHAINS):.3f}."
        )

    controls = {"t": slider("step t", 5, 0, STEPS), "hastings": choice("Hastings term", HASTINGS)}
    alt = "The histogram of a thousand chains on its way from their common start to the target."
    return Panel(axes, draw, controls, alt, seed=1)
