"""Acceptance and ESS against the width of the proposal."""

import numpy as np

from course_lib import ess_bulk, exact, marks, metropolis, targets
from course_lib.panels.canvas import new_axes
from course_lib.panels.controls import Value
from course_lib.panels.digits import measured
from course_lib.panels.report import Key, Report
from course_lib.panels.shell import Panel, log_slider
from course_lib.style import EXACT, GREY

N, SHOWN = 4000, 200


def width_curve(**values: Value) -> Panel:
    """A random walk of width s on N(0, 1). Keywords: s, seed."""
    axes = rate_ax, ess_ax, trace_ax = new_axes("ABC")
    control = log_slider("width s", 1, 0.05, 50)
    widths = np.array(control.stops)  # so that the exact ESS at every stop is worked out here
    rate_ax.set(title="Acceptance only falls", ylabel="acceptance rate", ylim=(0, 1.03))
    ess_ax.set(title="ESS has a peak", ylabel=f"ESS of {N:,} draws", ylim=(-30, 1300))
    sizes = N * np.array([exact.walk_efficiency(s) for s in control.stops])
    curves = np.asarray(exact.walk_acceptance(widths)), sizes
    good = 2 / np.tan(np.pi / 2 * np.array([0.5, 0.2]))  # the widths that accept 50% and 20%
    for ax, curve in zip(axes, curves):
        ax.set(xscale="log", xlim=(0.038, 66), xlabel="proposal sd / target sd")
        marks.band(ax, good, *ax.limits()[1], color=GREY, alpha=0.2, label="20–50% accepted")
        marks.line(ax, widths, curve, color=EXACT, label="exact")
    trace_ax.set(title=f"The first {SHOWN} draws", xlabel="iteration", ylabel="x")
    trace_ax.set(xlim=(0, SHOWN), ylim=(-4, 4))

    def draw(s: float, seed: int) -> Report:
        run = metropolis(targets.normal().log_density, [0], N, s, 0, seed)
        rate, ess = run.accept_rate[0], ess_bulk(run)
        for ax, value in ((rate_ax, rate), (ess_ax, ess)):
            marks.dots(ax, s, value, linewidth=13, label="this run")
        marks.line(trace_ax, range(SHOWN), run.draws[0, :SHOWN], linewidth=1.3)
        true_rate, true_ess = exact.walk_acceptance(s), N * exact.walk_efficiency(s)
        keys = {
            "acceptance": Key("acceptance", rate, f"{rate:.1%}", f"exact {true_rate:.1%}"),
            "ess": Key("estimated ESS", ess, measured(ess, 1), f"exact {true_ess:.1f}"),
        }
        return Report(keys)

    alt = "As the proposal widens, acceptance falls, while ESS rises to a peak and falls again."
    return Panel(axes, draw, {"s": control}, alt, seed=1, call=["width_curve"], values=values)
