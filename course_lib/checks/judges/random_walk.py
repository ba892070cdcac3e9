"""The judge of 18-X-1. The transition law decides; the probes only explain."""

from collections.abc import Sized
from contextlib import suppress
from dataclasses import replace
from functools import partial

import numpy as np

from course_lib import learner, targets
from course_lib.checks.judges import walk_bugs
from course_lib.checks.judges.significance import SEED, require_own_rng
from course_lib.checks.judges.walk_bugs import ADVICE
from course_lib.checks.judges.walk_law import Sampler, Trial
from course_lib.learner import Mistake

MAIN = Trial(mean=1.3, sd=0.8, start=1.7, width=1.9, n=10_000)
SHORT = replace(MAIN, n=100)
FAR = replace(SHORT, start=9.5, width=0.3)
OTHER = Trial(mean=-0.5, sd=1.1, start=1, width=0.3, n=5000)  # note the integer start
WALLED = replace(MAIN, floor=1.0, n=2000)
LOWERED = replace(MAIN, shift=-2000, n=1000)
OFF_THE_LAW = "This is not the chain that was asked for"
UNDERFLOW = (
    "Your sampler works until the log density is lowered by 2,000, which should change nothing. "
    "The densities underflow to 0: subtract the logs, instead of dividing their exponentials."
)


def _require(trial: Trial, sampler: Sampler, seed: int, setting: str = "") -> None:
    draws = trial.draws(sampler, seed)
    if (draws == draws.round()).all() and np.ptp(draws) > 0:
        raise Mistake(
            "Every draw is a whole number, so they are stored in an integer array. An array "
            "made from an integer start does that: give it dtype=float.",
            "integer array",
        )
    if draws[-1] == 0:
        raise Mistake(
            "The last draw is exactly 0, so its place is never filled. Check your indices."
        )
    if violation := trial.violation(draws):
        raise Mistake(f"{OFF_THE_LAW}{setting}. {violation}")


def require_law(sampler: Sampler, seed: int) -> None:
    require_own_rng(partial(SHORT.run, sampler), seed)
    try:
        _require(MAIN, sampler, seed)
    except Mistake as mistake:
        bug = None
        if not mistake.bug:
            with suppress(Mistake):
                bug = walk_bugs.walk_bug(sampler, seed)
        if bug is None:
            raise
        also = "" if str(mistake).startswith(OFF_THE_LAW) else f" {mistake}"
        raise type(mistake)(ADVICE[bug] + also, bug) from None
    if abs(FAR.draws(sampler, seed)[0] - FAR.start) > 7 * FAR.width:
        raise Mistake("The chain does not begin at the start that is passed in.")
    _require(OTHER, sampler, seed + 1, ", on a second target")
    _require(WALLED, sampler, seed + 2, ", on a target whose log density is -inf in places")
    try:
        _require(LOWERED, sampler, seed + 3)
    except Mistake:
        raise Mistake(UNDERFLOW, "underflow") from None


def judge_walk(sampler: Sampler, *, seed: int = SEED) -> str:
    require_law(sampler, seed)
    return "On every target tried, your steps follow the exact transition law."


def draw_walk(sampler: Sampler, target: targets.Target, width: float) -> None:
    from course_lib import plots

    result = learner.walk(sampler, target.log_density, 1.0, width, 20_000, np.random.default_rng(1))
    # A run that came out short is still worth seeing.
    length = max(2, len(result)) if isinstance(result, Sized) else 20_000
    draws = learner.numbers("The draws", result, (length,))
    left, right = plots.row(2)
    plots.trace(draws[:300], title="Your first 300 draws", ax=left)
    plots.histogram(draws, target, title=f"Your draws against {target.name}", ax=right)
    plots.show(f"The trace of your sampler, and its histogram against {target.name}.")
