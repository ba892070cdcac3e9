"""The explorer: tune a random walk, and judge the run."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np

from course_lib import geometry, learner, marks, metropolis, targets
from course_lib.diagnosis.verdict import diagnose
from course_lib.diagnostics.ess import acf
from course_lib.inputs import as_log_density, as_number
from course_lib.inputs.draws import move_rates
from course_lib.panels.canvas import new_axes
from course_lib.panels.scenes import NAME, SCENES, SPREAD, Scene, own_scene
from course_lib.panels.shell import Panel, choice, decimals, holding, log_slider, roomy, slider
from course_lib.runs import Run
from course_lib.style import EXACT

LEAST_KEPT = 100


def explorer(
    log_density: Any = None,
    *,
    start: float | None = None,
    sampler: Callable[..., Any] | None = None,
) -> Panel:
    """Pass your own log_density of one number, or your own sampler from exercise 18-X-1."""
    start = None if start is None else as_number("start", start)
    own, fault = [], None
    if log_density is not None:
        log_density = as_log_density(log_density)
        try:
            own = [own_scene(log_density, start or 0.0)]
        except Exception as error:  # shown in the panel, where the other targets still work
            own, fault = [Scene(replace(targets.normal(), name=NAME), -20, 20)], error
    first, *rest = own + SCENES
    if start is None:
        start = first.dispersed()[-1] if own else -10
    first = Scene(first.target, min(first.low, start), max(first.high, start))
    scenes = {scene.target.name: scene for scene in [first, *rest]}
    others = {name: scene.dispersed() for name, scene in scenes.items()}

    width = float(f"{0.75 * first.target.sd:.2g}")
    controls = {
        "proposal_sd": log_slider("proposal sd", width, width / 50, width * 200 / 3),
        "start": slider("start", start, start, start, 0.5),
        "warmup": slider("warmup", 1000, 0, 5000 - LEAST_KEPT, 10),
        "n_iter": slider("iterations", 5000, 200, 20_000, 200),
        "chains": slider("chains", 4, 1, 1 + len(SPREAD)),
        "target": choice("target", scenes),
        "zoom": choice("zoom to step", [25, 50, 100, 250, 500], 50),
    }

    def fit_starts(_: Any = None) -> None:
        _, low, high = scenes[controls["target"].value]
        control = controls["start"]
        with control.hold_trait_notifications():
            control.min, control.max = low, high
            control.step = float(f"{(high - low) / 80:.1g}")
            control.readout_format = decimals(control.step)
            control.value = np.clip(control.value, low, high)

    def fit_warmup(_: Any) -> None:
        controls["warmup"].max = controls["n_iter"].value - LEAST_KEPT

    fit_starts()
    controls["target"].observe(fit_starts, "value")
    controls["n_iter"].observe(fit_warmup, "value")

    @lru_cache(maxsize=1)  # so that moving the warmup or the zoom does not resample
    def sample(target: str, starts: tuple[float, ...], sd: float, n_iter: int, seed: int) -> Run:
        log_pi, rng = scenes[target].target.log_density, np.random.default_rng(seed)
        if sampler is None:
            return metropolis(log_pi, starts, n_iter, sd, 0, rng)
        chains = [learner.walk(sampler, log_pi, x, sd, n_iter, rng) for x in starts]
        samples = np.array([learner.numbers("The draws", chain, (n_iter,)) for chain in chains])
        return Run(samples, 0, move_rates(samples))

    axes = new_axes(
        "AABBBB;CCCDDD",
        height_ratios=[3, 2],
        hspace=0.72,
        wspace=1.1,
        left=0.07,
        top=0.935,
        bottom=0.19,
    )
    zoom_ax, trace_ax, histogram_ax, acf_ax = axes
    zoom_ax.set(title="The first steps", xlabel="iteration", ylabel="x")
    trace_ax.set(title="The whole trace", xlabel="iteration")
    histogram_ax.set(title="Kept draws against the target", xlabel="x", ylabel="density")
    acf_ax.set(title="Autocorrelation", xlabel="lag", xlim=(-1, 51), ylim=(-0.25, 1.05))
    acf_ax.axhline(0, color=EXACT, linewidth=0.8)

    def draw(
        proposal_sd: float,
        start: float,
        warmup: int,
        n_iter: int,
        chains: int,
        target: str,
        zoom: int,
        seed: int,
    ) -> str:
        if fault and target == NAME:
            raise fault
        exact, low, high = scenes[target]
        starts = (start, *others[target][: chains - 1])
        run = sample(target, starts, proposal_sd, n_iter, seed).with_warmup(warmup)
        x = run.draws
        view = geometry.padded(min(low, exact.window[0]), max(high, exact.window[1]))
        view = holding(view, run.samples.min(), run.samples.max())
        for ax, n in ((zoom_ax, min(zoom, n_iter)), (trace_ax, n_iter)):
            ax.set_xlim(-n / 100, n)
            ax.set_ylim(view)
            marks.trace(ax, run.samples[:, : n + 1], warmup)

        a, b = geometry.padded(*exact.window)
        spill = (x < a).mean() + (x > b).mean()  # a few draws in a far tail do not move the axis
        window = (a, b) if spill < 0.001 else view
        grid = np.concatenate([window[:1], np.linspace(a, b, 300), window[1:]])
        heights = exact.pdf(grid)
        top = marks.histogram(histogram_ax, x, window, 50)
        marks.line(histogram_ax, grid, heights, color=EXACT, label="exact")
        histogram_ax.set_xlim(window)
        histogram_ax.set_ylim(0, roomy(1.4 * heights.max(), top))
        rho = acf(x, 50)
        acf_ax.set_ylim(-1.05 if (rho < -0.25).any() else -0.25, 1.05)
        marks.stems(acf_ax, np.arange(51), rho, linewidth=3)

        found = diagnose(run)
        source = "grid" if target == NAME else "exact"
        verdict = "no problem detected" if found.ok else "do not trust this run"
        advice = f" {found.findings[0]}" if found.findings else ""
        return (
            f"acceptance {run.accept_rate.mean():.1%} · R-hat {found.rhat:.3f} · "
            f"ESS {found.ess_bulk:.0f} (tail {found.ess_tail:.0f}) · "
            f"mean {x.mean():.4g} ({source} {exact.mean:.4g}) · sd {x.std(ddof=1):.3g} "
            f"({source} {exact.sd:.3g})\nVerdict: {verdict}.{advice}"
        )

    alt = "The chains' first steps and whole traces, their histogram and their autocorrelation."
    return Panel(axes, draw, controls, alt, seed=1, lines=4)
