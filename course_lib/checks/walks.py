"""The judges of 18-X-1 and 11.1-X-2. The transition law decides; the probes only explain."""

from collections.abc import Sized
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from scipy.special import ndtr

from course_lib import learner, targets
from course_lib.checks import walk_bugs
from course_lib.checks.evidence import require_own_rng, uniform
from course_lib.checks.walk_bugs import ADVICE
from course_lib.checks.walk_law import Sampler, Trial
from course_lib.learner import Mistake, NotAttempted

SEED = 2021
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


def _require_law(sampler: Sampler, seed: int) -> None:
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
    _require_law(sampler, seed)
    return "On every target tried, your steps follow the exact transition law."


def on_log_scale(sampler: Sampler) -> Sampler:
    """A log-normal walk on x is a plain walk on z = log x, whose density gains a factor x."""

    def as_walk(log_density: Any, start: float, sd: float, n: int, rng: Any) -> Any:
        x0 = round(np.exp(start)) if isinstance(start, int) else float(np.exp(start))

        def log_z(x: Any) -> Any:
            return np.where(
                np.equal(x, x0), np.log(x0) if isinstance(start, int) else start, np.log(x)
            )[()]

        def log_density_x(x: Any) -> Any:
            return np.where(x > 0, log_density(log_z(x)) - np.log(x), -np.inf)[()]

        result = learner.walk(sampler, log_density_x, x0, sd, n, rng)
        with suppress(TypeError, ValueError):
            return log_z(np.asarray(result, dtype=float))
        return result

    return as_walk


def _boundary_bug(sampler: Sampler, seed: int) -> Mistake | None:
    """If the steps are added instead of multiplied, say how they treat the edge at 0."""
    far = walk_bugs.record(sampler, lambda x: 0.0 * x, 1000.0, 0.1, seed).draws
    if len(far) < 2 or not 0.08 < np.diff(far).std() < 0.12:
        return None
    near_edge = Trial(mean=0.6, sd=0.5, start=0.5, width=1.0, n=0, floor=0).log_density
    run = walk_bugs.record(sampler, near_edge, 0.5, 1.0, seed)
    remedy = "Propose y = x·exp(sigma·z), which is always positive."
    if (
        len(run.proposals) < 0.9 * walk_bugs.N
        and 0 <= run.draws.min() < 1e-3
        and (np.mean(run.draws == run.draws.min()) > 0.05)
    ):
        return Mistake(
            f"Clipping proposals at the boundary piles draws up there. {remedy}", "clipping"
        )
    if (steps := run.steps()) and (steps[1] > 0).all():
        x, y, accepted = steps
        redrawn = uniform((ndtr(y - x) - ndtr(-x)) / ndtr(x))
        odds_against_reflecting = -np.sum(np.log(ndtr(x)) + np.log1p(np.exp(-2 * x * y)))
        uncorrected = "" in walk_bugs.fitting_rules(x, y, accepted, near_edge)
        if redrawn and odds_against_reflecting > 5 and uncorrected:
            return Mistake(
                "Redrawing a negative proposal makes the proposal asymmetric, and you do not "
                f"correct for that. {remedy}",
                "redrawing",
            )
    return Mistake(f"Your steps are added to x, which is not what was asked. {remedy}")


def judge_lognormal_walk(sampler: Sampler, *, seed: int = SEED) -> str:
    require_own_rng(
        partial(learner.walk, sampler, targets.gamma().log_density, 2.0, 0.5, 100), seed
    )
    walk = on_log_scale(sampler)
    try:
        _require_law(walk, seed)
    except NotAttempted:
        raise
    except Mistake as mistake:
        with suppress(Mistake):
            mistake = _boundary_bug(sampler, seed) or _hastings_bug(walk, seed) or mistake
        raise mistake from None
    return "Your steps follow the exact transition law, Hastings term included."


def _hastings_bug(walk: Sampler, seed: int) -> Mistake | None:
    """Each power of y/x that is lacking moves the log-scale target down by its variance."""
    draws = MAIN.draws(walk, seed)
    if MAIN.violation(draws):
        for power, how in ((1, "missing"), (2, "inverted")):
            if not replace(MAIN, mean=MAIN.mean - power * MAIN.sd**2).violation(draws):
                return Mistake(
                    f"The Hastings correction is {how}, so the chain settles too low. "
                    "Multiply the ratio by q(y, x)/q(x, y): the way back goes on top.",
                    f"correction {how}",
                )
    return None


def draw_walk(sampler: Sampler, target: targets.Target, width: float) -> None:
    from course_lib import plots

    result = learner.walk(sampler, target.log_density, 1.0, width, 20_000, np.random.default_rng(1))
    length = (
        max(2, len(result)) if isinstance(result, Sized) else 20_000
    )  # a short run is worth seeing
    draws = learner.numbers("The draws", result, (length,))
    left, right = plots.row(2)
    plots.trace(draws[:300], title="Your first 300 draws", ax=left)
    plots.histogram(draws, target, title=f"Your draws against {target.name}", ax=right)
    plots.show(f"The trace of your sampler, and its histogram against {target.name}.")
