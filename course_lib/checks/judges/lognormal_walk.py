"""The judge of 11.1-X-2, which turns the learner's sampler into a plain random walk."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from scipy.special import ndtr

from course_lib import learner, targets
from course_lib.checks.judges import walk_bugs
from course_lib.checks.judges.random_walk import MAIN, require_law
from course_lib.checks.judges.significance import SEED, require_own_rng, uniform
from course_lib.checks.judges.walk_law import Sampler, Trial
from course_lib.learner import Mistake


def on_log_scale(sampler: Sampler) -> Sampler:
    """A log-normal walk on x is a plain walk on z = log x, whose density gains a factor x."""

    def as_walk(log_density: Any, start: float, sd: float, n: int, rng: Any) -> Any:
        x0 = float(np.exp(start))
        if isinstance(start, int):  # keep it whole, to expose an integer array
            x0 = round(x0)
            start = np.log(x0)

        def log_z(x: Any) -> Any:  # log(exp(start)) need not be exactly start
            return np.where(np.equal(x, x0), start, np.log(x))[()]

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
        require_law(walk, seed)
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
