"""Fooling R-hat: four faults, and which version of R-hat sees each."""

import numpy as np

from course_lib import marks, metropolis, targets
from course_lib.diagnosis.verdict import MAX_RHAT
from course_lib.diagnostics.rhat import rhat, rhat_classic, rhat_split
from course_lib.inputs import Array
from course_lib.panels.canvas import new_axes
from course_lib.panels.shell import Panel, choice, slider
from course_lib.style import DRAWS, EXACT, WRONG

N = 1000
FAULTS = ["all chains drift", "one chain is wider", "one chain is shifted", "a mode is missed"]
VERSIONS = {"classic": rhat_classic, "split": rhat_split, "rank": rhat}


def faulty_chains(fault: str, strength: float, seed: int) -> Array:
    """Four chains for a target with mean 0. At strength 0 nothing is wrong."""
    if fault == "a mode is missed":
        distance = 6 * strength
        starts = distance + np.array([-1, -0.5, 0.5, 1])
        return metropolis(targets.two_modes(distance).log_density, starts, 4 * N, 2, 0, seed).draws
    x = np.random.default_rng(seed).standard_normal((4, N))
    if fault == "all chains drift":
        x += strength * np.linspace(-3, 3, N)
    elif fault == "one chain is wider":
        x[0] *= 1 + 2 * strength
    else:
        x[0] += 3 * strength
    return x


def fooling_rhat() -> Panel:
    axes = trace_ax, bar_ax = new_axes("AAB", wspace=0.45)
    trace_ax.set(title="Four chains", xlabel="iteration", ylabel="x", ylim=(-11, 11))
    trace_ax.set_yticks(range(-10, 11, 5))
    trace_ax.axhline(0, color=EXACT, linewidth=1, label="true mean")
    bar_ax.set(title="Which R-hat notices?", ylabel="R-hat", xlim=(-0.6, 2.6), ylim=(0.98, 1.3))
    bar_ax.set_xticks(range(3), VERSIONS)
    bar_ax.axhline(MAX_RHAT, color=EXACT, linestyle="--", linewidth=1, label="1.01")

    def draw(fault: str, strength: float, seed: int) -> str:
        x = faulty_chains(fault, strength, seed)
        trace_ax.set_xlim(0, x.shape[1])
        marks.trace(trace_ax, x)
        values = {name: version(x) for name, version in VERSIONS.items()}
        for i, value in enumerate(values.values()):
            top, tint = min(value, 1.27), DRAWS if value < MAX_RHAT else WRONG
            marks.band(bar_ax, [i - 0.35, i + 0.35], 0, top, color=tint)
            label = f"{value:.2f}{'↑' * bool(value > top)}"
            bar_ax.text(i, max(top, MAX_RHAT) + 0.005, label, ha="center", va="bottom")
        return (
            " · ".join(
                f"{name} {value:.3f} ({'passes' if value < MAX_RHAT else 'alarm'})"
                for name, value in values.items()
            )
            + f" · mean {x.mean():.2f} (true 0)"
        )

    controls = {"fault": choice("fault", FAULTS), "strength": slider("strength", 0.5, 0, 1, 0.02)}
    alt = "Four faulty chains, and bars for classic, split and rank R-hat against the limit 1.01."
    return Panel(axes, draw, controls, alt, seed=1)
