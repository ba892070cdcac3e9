"""The judges of 18-B-1 to 18-B-7, whose runs all use seed 42."""

from functools import cache
from typing import Any

import numpy as np

from course_lib import RStream, acf, mh_sample, targets
from course_lib.checks.exercise import same
from course_lib.checks.judges import formulas
from course_lib.checks.readers import figures
from course_lib.checks.readers.values import expect, items, number
from course_lib.inputs import Array
from course_lib.inputs.draws import move_rates
from course_lib.learner import Mistake

WARMUP, WIDTHS = 1000, (0.05, 1, 30)
# Each chain's start, width, target mean and target sd.
RUNS: dict[int, list[tuple[float, float, float, float]]] = {
    1: [(10, 1, 0, 1)],
    3: [(0, width, 0, 1) for width in WIDTHS],
    4: [(20, 1, 0, 1)],
    5: [(start, 1.5, 3, 1.5) for start in (-15, -5, 5, 15)],
}
SETTINGS = "Check the order, the slices and the settings. Seed 42 is rng=cl.RStream(42)."
RESTARTED = "Make one RStream(42) before the loop and share it; you restart it for each chain."


@cache
def chains(exercise: int, restarted: bool = False) -> Array:
    shared = RStream(42)
    runs = [mh_sample(5000, *run, RStream(42) if restarted else shared) for run in RUNS[exercise]]
    return np.array([run.samples for run in runs])


def judge_moments(mean: Any, sd: Any) -> str:
    x = chains(1)[0]
    kept, whole = x[WARMUP:], "That includes the warmup; drop the first 1,000 draws."
    expect("The mean", mean, kept.mean(), SETTINGS, [(x.mean(), whole)])
    slips = [(x.std(ddof=1), whole), (kept.var(ddof=1), "That is the variance.")]
    expect("The sd", sd, kept.std(ddof=1), SETTINGS, slips)
    return "Both agree with R's. Now say how far they are from 0 and 1, in MCSE."


def judge_two_colours(figure: Any) -> str:
    found = [figures.colours_along(ax, chains(1)[0]) for ax in figures.axes_of(figure)]
    colours = min(found, key=lambda colours: colours.count(""))
    if not any(colours):
        raise Mistake("No line has the iterations as its x values and `samples` as its y values.")
    if "" in colours:
        raise Mistake(
            f"Draw {colours.index('')} is missing, or is not at its own iteration. Give each part "
            "its x values, so that the kept draws begin where the warmup ends."
        )
    warmup, kept = set(colours[: WARMUP - 1]), set(colours[WARMUP + 1 :])
    if len(warmup) > 1 or len(kept) > 1 or warmup == kept:
        raise Mistake(
            "The trace is right. Now give its first 1,000 draws one colour, and the rest another."
        )
    return "The whole chain is traced, and its colour changes where the warmup ends."


def _traced(axes: list[Any], exercise: int, labels: list[str]) -> list[tuple[Any, str]]:
    """The axes and the colour of each chain's trace, with or without its warmup."""

    def find(chain: Array) -> tuple[Any, str] | None:
        for ax in axes:
            for colours in (
                figures.colours_along(ax, chain)[WARMUP:],
                figures.colours_along(ax, chain[WARMUP:]),
            ):
                if all(colours):
                    return ax, colours[-1]
        return None

    found = []
    for label, chain, restarted in zip(labels, chains(exercise), chains(exercise, True)):
        if not (place := find(chain)):
            advice = RESTARTED if find(restarted) else SETTINGS
            raise Mistake(f"No line traces the chain with {label}. {advice}")
        found.append(place)
    return found


def judge_widths(rates: Any, figure: Any = None) -> str:
    exact, restarted = move_rates(chains(3)), move_rates(chains(3, True))
    given = [number("A rate", rate) for rate in items("rates", rates, 3)]
    if max(given) > 1:  # percentages
        given = [rate / 100 for rate in given]
    for width, rate, right, wrong in zip(WIDTHS, given, exact, restarted):
        expect(f"The rate for width {width}", rate, right, SETTINGS, [(wrong, RESTARTED)])
    if figure is None:
        return "The three rates agree with R's. To check the traces too, pass figure=."
    places = _traced(figures.axes_of(figure), 3, [f"width {width}" for width in WIDTHS])
    if len({ax for ax, _ in places}) < 3:
        raise Mistake("The traces are right. Give each its own axes, with ax.plot, not plt.plot.")
    return "The three rates agree with R's, and all three traces are drawn."


def judge_histograms(figure: Any) -> str:
    axes, x = figures.axes_of(figure), chains(4)[0]
    for label, draws in (("all 5,000 draws", x), ("the draws after warmup", x[WARMUP:])):
        kinds = {figures.histogram_kind(ax, draws): ax for ax in axes}
        if "density" not in kinds and "counts" in kinds:
            raise Mistake(
                f"The histogram of {label} shows counts. Pass density=True, so that its area is 1."
            )
        if "density" not in kinds:
            raise Mistake(f"There is no histogram of {label}, with bins of equal width. {SETTINGS}")
        curves = [(x[y > 0], y[y > 0]) for x, y, _ in figures.series(kinds["density"])]
        pdf = targets.normal().pdf
        if not any(len(x) > 10 and y.max() > 0.3 and same(y, pdf(x), 1e-3) for x, y in curves):
            raise Mistake(
                f"The histogram of {label} is right, but no curve over it is the N(0, 1) density."
            )
    return "Both histograms are right, and each has the exact density."


def judge_four_traces(figure: Any) -> str:
    axes, colours = zip(
        *_traced(figures.axes_of(figure), 5, [f"start {run[0]}" for run in RUNS[5]])
    )
    if len(set(axes)) > 1:
        raise Mistake("The traces are right. Draw them on one axes, so that they can be compared.")
    if len(set(colours)) < 4:
        raise Mistake("The traces are right. Give each its own colour.")
    return "All four chains are traced on one axes."


def judge_rhat(rhat: Any, B: Any = None, W: Any = None, V_hat: Any = None) -> str:
    formulas.require_rhat(rhat)
    x = chains(5)[:, WARMUP:]
    between = x.mean(axis=1).var(ddof=1)
    within = x.var(axis=1, ddof=1).mean()
    pooled = 3999 / 4000 * within + between
    advice = "Use the kept draws of 18-B-5, and ddof=1."
    slips = [(between, "Multiply by n."), (0.75 * 4000 * between, "Use ddof=1.")]
    parts = {"B": (B, 4000 * between, slips), "W": (W, within, []), "V_hat": (V_hat, pooled, [])}
    for name, (value, exact, known) in parts.items():
        if value is not None:
            expect(name, value, exact, advice, known)
    if unchecked := [name for name, part in parts.items() if part[0] is None]:
        return f"Your function gives classic R-hat. Pass {', '.join(unchecked)} to check those too."
    return "Your function gives classic R-hat, and B, W and V̂ agree with R's."


def judge_acfs(figure: Any) -> str:
    axes = figures.axes_of(figure)
    for width, chain, restarted in zip(WIDTHS, chains(3), chains(3, True)):
        options = {
            "": chain[WARMUP:],
            "Drop the warmup first.": chain,
            RESTARTED: restarted[WARMUP:],
        }
        shown = [
            why
            for why, x in options.items()
            if any(figures.shows_values(ax, acf(x), 0.015) for ax in axes)
        ]
        if "" not in shown:
            advice = shown[0] if shown else "Plot it against the lags 0 to 50."
            raise Mistake(f"The ACF for width {width} is missing or wrong. {advice}")
    return "All three autocorrelation functions are right, up to lag 50."
