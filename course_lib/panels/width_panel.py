"""Acceptance and ESS against the width of the proposal."""

import numpy as np

from course_lib import exact, marks, metropolis, targets
from course_lib.diagnostics.ess import ess_bulk
from course_lib.panels.canvas import new_axes
from course_lib.panels.shell import Panel, log_slider
from course_lib.style import DRAWS, EXACT, GREY

N = 4000


def width_curve() -> Panel:
    axes = rate_ax, ess_ax, trace_ax = new_axes("ABC", wspace=0.36, left=0.07)
    widths = np.geomspace(0.05, 50, 31)
    rate_ax.set(title="Acceptance only falls", ylabel="acceptance rate", ylim=(0, 1.02))
    rate_ax.plot(widths, exact.walk_acceptance(widths), color=EXACT, label="exact")
    ess_ax.set(title="ESS has a peak", ylabel=f"ESS of {N:,} draws", ylim=(0, 1300))
    ess_ax.plot(widths, [N * exact.walk_efficiency(s) for s in widths], color=EXACT)
    for ax in (rate_ax, ess_ax):
        ax.set(xscale="log", xlim=(0.04, 62), xlabel="proposal sd / target sd")
        ax.set_xticks([0.1, 1, 10], ["0.1", "1", "10"])
        band = 2 / np.tan(np.pi / 2 * np.array([0.5, 0.2]))
        ax.axvspan(*band, color=GREY, alpha=0.3, linewidth=0, label="20–50% accepted")
    trace_ax.set(title="The first 200 draws", xlabel="iteration", xlim=(0, 200), ylim=(-4, 4))

    def draw(s: float, seed: int) -> str:
        run = metropolis(targets.normal().log_density, [0], N, s, 0, seed)
        rate, ess = run.accept_rate[0], ess_bulk(run)
        for ax, value in ((rate_ax, rate), (ess_ax, ess)):
            marks.line(ax, [s], [value], marker="o", markersize=10, color=DRAWS, label="this run")
        marks.line(trace_ax, np.arange(200), run.draws[0, :200], color=DRAWS, linewidth=1)
        return (
            f"s = {s:.3g} · acceptance {rate:.1%} (exact {exact.walk_acceptance(s):.1%}) · "
            f"estimated ESS {ess:.0f} (exact {N * exact.walk_efficiency(s):.1f})"
        )

    alt = "As the proposal widens, acceptance falls, while ESS rises to a peak and falls again."
    return Panel(axes, draw, {"s": log_slider("width s", 1, 0.05, 50)}, alt, seed=1)
