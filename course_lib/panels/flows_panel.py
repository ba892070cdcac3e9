"""Probability flowing between three states, and its distance from π over time."""

import numpy as np

from course_lib import marks
from course_lib.inputs import Array
from course_lib.panels.canvas import new_axes
from course_lib.panels.shell import Panel, choice, slider
from course_lib.samplers import finite
from course_lib.style import DRAWS, EXACT, GREY

STEPS = 30
EVEN = np.full(3, 1 / 3)
TURN = np.roll(np.eye(3), 1, axis=1)
# Each chain's matrix, and a stationary distribution.
CHAINS: dict[str, tuple[Array, Array]] = {
    "reversible": (np.array([[7, 2, 1], [4, 4, 2], [2, 2, 6]]) / 10, np.array([2, 1, 1]) / 4),
    "circulating": (0.8 * TURN + 0.1 * TURN.T + 0.1 * np.eye(3), EVEN),
    "periodic": (TURN, EVEN),
    "reducible": (np.array([[6, 4, 0], [4, 6, 0], [0, 0, 10]]) / 10, EVEN),
}
PLACES = np.array([[0, 1], [0.95, -0.6], [-0.95, -0.6]])


def flows() -> Panel:
    axes = graph_ax, law_ax, distance_ax = new_axes("AAABBCC", left=0.01, wspace=1.7)
    graph_ax.set(title="Flows in the next step", xlim=(-1.4, 1.4), ylim=(-1.1, 1.3))
    graph_ax.set_axis_off()
    for state, place in enumerate(PLACES):
        graph_ax.plot(*place, "o", markersize=30, color=GREY, alpha=0.4, markeredgewidth=0)
        graph_ax.text(place[0], place[1], str(state), ha="center", va="center", fontsize=14)
    law_ax.set(title="The law at step t", xlabel="state", ylabel="probability", xticks=range(3))
    law_ax.set(xlim=(-0.6, 2.6), ylim=(0, 1.02))
    distance_ax.set(
        title="Distance to π", xlabel="step t", xlim=(-1, STEPS + 1), ylim=(-0.02, 0.72)
    )

    def draw(chain: str, t: int, lazy: float) -> str:
        P, pi = CHAINS[chain]
        P = lazy * np.eye(3) + (1 - lazy) * P  # staying put more often leaves π as it is
        laws = finite.marginals(P, 0, STEPS)
        flow = finite.flows(P, laws[t])
        for i, j in np.argwhere((flow > 0.0005) & (np.eye(3) == 0)):
            along = PLACES[j] - PLACES[i]
            side = np.array([-along[1], along[0]]) / 18
            tail, head = PLACES[i] + side + 0.2 * along, PLACES[i] + side + 0.8 * along
            barbs = [head - 0.08 * along + 0.8 * side, head, head - 0.08 * along - 0.8 * side]
            arrow = np.array([tail, head, [np.nan] * 2, *barbs])
            marks.line(graph_ax, *arrow.T, color=DRAWS, linewidth=1 + 9 * flow[i, j])
            label = (tail + head) / 2 + 2.1 * side
            graph_ax.text(
                label[0], label[1], f"{flow[i, j]:.2f}", ha="center", va="center", fontsize=10
            )
        marks.stems(law_ax, range(3), laws[t], linewidth=26, alpha=0.55)
        marks.line(law_ax, range(3), pi, ls="", marker="_", ms=22, mew=2.5, color=EXACT, label=" π")
        distance = finite.distance_to_stationary(P, 0, STEPS, pi)
        marks.line(distance_ax, range(STEPS + 1), distance, color=DRAWS, label="law at step t")
        marks.line(distance_ax, [t], [distance[t]], color=DRAWS, marker="o", markersize=9)
        average = np.abs(np.cumsum(laws, axis=0) / np.arange(1, STEPS + 2)[:, None] - pi).sum(1) / 2
        marks.line(
            distance_ax, range(STEPS + 1), average, color=GREY, ls="--", label="time average"
        )
        balance = "holds" if finite.detailed_balance(P, pi) else "fails"
        return (
            f"From state 0, after {t} steps: distance to π {distance[t]:.3f}, and {average[t]:.3f} "
            f"for the time average.\nπ = {pi.round(3).tolist()} is stationary; "
            f"detailed balance {balance}."
        )

    controls = {
        "chain": choice("chain", CHAINS),
        "t": slider("step t", 2, 0, STEPS),
        "lazy": slider("extra staying", 0, 0, 0.9, 0.05),
    }
    alt = "Arrows of probability between three states, their law, and its distance to π over time."
    return Panel(axes, draw, controls, alt)
