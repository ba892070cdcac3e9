"""Metropolis–Hastings, one step at a time."""

import math

import ipywidgets as widgets
import numpy as np

from course_lib import marks, mh_steps, targets
from course_lib.panels.canvas import new_axes
from course_lib.panels.shell import Panel, button, holding, log_slider, roomy, slider
from course_lib.samplers.mh import Step
from course_lib.style import DRAWS, EXACT, PROPOSAL, WRONG

STEPS = 300
TARGET = targets.normal()


def in_words(t: int, step: Step) -> str:
    r, u = math.exp(min(step.log_r, 700)), math.exp(step.log_u)
    if step.log_r >= 0:
        decision = "Uphill, so accept whatever u is: move to y and record it."
    elif step.accepted:
        decision = "Downhill, but u < r, so accept: move to y and record it."
    else:
        decision = "Downhill, and u ≥ r, so reject: stay at x and record it again."
    here, there = TARGET.pdf(np.array([step.x, step.y]))
    return (
        f"Step {t}: from x = {step.x:.2f}, propose y = {step.y:.2f}. "
        f"r = π(y)/π(x) = {there:.3g}/{here:.3g} = {r:.3g}, and u = {u:.3f}.\n{decision}"
    )


def step_viewer() -> Panel:
    axes = move_ax, test_ax, pile_ax, trace_ax = new_axes(
        "AB;CD", width_ratios=[1.7, 1], hspace=0.62, wspace=0.2, top=0.935, bottom=0.19
    )
    move_ax.set(title="1. Propose", ylabel="density", ylim=(0, 0.56))
    test_ax.set(title="2. Accept if u < r", xlim=(-0.02, 1.02), ylim=(0, 1), yticks=[])
    test_ax.spines["left"].set_visible(False)
    pile_ax.set(title="3. Record: repeats stack up", xlabel="x", ylabel="times recorded")
    trace_ax.set(title="The trace so far", xlabel="step", ylabel="x")

    def draw(t: int, proposal_sd: float, start: float, seed: int) -> str:
        steps = mh_steps(TARGET.log_density, start, STEPS, proposal_sd, seed)[:t]
        now = steps[-1]
        path = np.array([start] + [s.y if s.accepted else s.x for s in steps])
        tint, window = DRAWS if now.accepted else WRONG, holding((-6, 6), now.y, now.y)
        grid = np.linspace(*window, 400)

        marks.line(move_ax, grid, TARGET.pdf(grid), color=EXACT, label="target π")
        q = targets.normal(now.x, proposal_sd).pdf(grid)
        label = "proposal's shape"
        marks.band(move_ax, grid, 0, 0.15 * q / q.max(), color=PROPOSAL, alpha=0.3, label=label)
        heights = TARGET.pdf(np.array([now.x, now.y]))
        for name, x, height, colour in zip("xy", now, heights, (DRAWS, PROPOSAL)):
            marks.line(move_ax, [x, x], [0, height], color=colour, lw=3, marker="o", markevery=[1])
            side = "right" if x < (now.x + now.y) / 2 else "left"  # so that near labels part
            move_ax.text(x, height + 0.06, name, ha=side, fontsize=13)

        alpha, u = math.exp(min(now.log_r, 0)), math.exp(now.log_u)
        marks.band(test_ax, [0, alpha], 0, 0.4, color=DRAWS, alpha=0.55, label="accept")
        marks.band(test_ax, [alpha, 1], 0, 0.4, color=WRONG, alpha=0.55, label="reject")
        marks.line(test_ax, [u, u], [0, 0.55], color=EXACT, linewidth=3)
        outcome = f"u: {'accept' if now.accepted else 'reject'}"
        test_ax.text(np.clip(u, 0.2, 0.8), 0.62, outcome, ha="center", color=tint, fontsize=13)

        # Each record is a brick, laid on the earlier ones in its bin.
        bins = np.round(path * 4) / 4
        level = np.tril(bins == bins[:, None]).sum(axis=1)
        repeated = np.append(False, np.diff(path) == 0)
        for chosen, colour in ((~repeated, DRAWS), (repeated, WRONG)):
            tops = level[chosen]
            marks.stems(
                pile_ax, bins[chosen], tops, tops - 0.8, color=colour, lw=72 * 1.1 / np.ptp(window)
            )
        pile_ax.set_ylim(0, roomy(10, level.max()))
        for ax in (move_ax, pile_ax):
            ax.set_xlim(window)

        trace_ax.set_xlim(0, min(roomy(20, t), STEPS) + 1)
        trace_ax.set_ylim(-6, 6)
        marks.line(trace_ax, range(t + 1), path, color=DRAWS, linewidth=1.2)
        marks.line(trace_ax, [t], path[-1:], color=tint, marker="o")
        return f"{in_words(t, now)} Accepted so far: {sum(s.accepted for s in steps)} of {t}."

    controls = {
        "t": slider("step", 8, 1, STEPS),
        "proposal_sd": log_slider("proposal sd", 2, 0.1, 10),
        "start": slider("start", -3, -5, 5, 0.25),
    }
    position = controls["t"]
    play = widgets.Play(position.value, min=1, max=STEPS, interval=600, show_repeat=False)
    widgets.link((position, "value"), (play, "value"))
    buttons = [
        play,
        button("Rewind", lambda: setattr(position, "value", 1)),
        button("◀ Back", lambda: setattr(position, "value", position.value - 1)),
        button("Step ▶", lambda: setattr(position, "value", position.value + 1)),
    ]
    alt = "One step: the current point and the proposal on the density, the test, and the records."
    return Panel(axes, draw, controls, alt, seed=1, buttons=buttons, lines=3)
