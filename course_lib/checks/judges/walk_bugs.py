"""Explain a random-walk sampler that has already failed, by watching what it asks of its target.

The probe target is a ripple, so that even a chain that runs away keeps meeting hills and valleys.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import expit, ndtr

from course_lib import learner
from course_lib.checks.judges.significance import calibrated, standard_normal, uniform
from course_lib.checks.judges.walk_law import Sampler
from course_lib.inputs import Array, LogDensity

START, WIDTH, N = 4.5, 0.4, 2500
VALID = "valid, but not what was asked"
ADVICE = {
    "dropped rejections": "After a rejection, record the current point again. Yours records a "
    "point only when the chain moves, which undercounts the places that are hard to leave.",
    "retried rejections": "After a rejection, record the current point again. Yours retries "
    "until a proposal is accepted, which undercounts the places that are hard to leave.",
    "stored proposal": "You are storing the proposal even when it is rejected. Record the "
    "current point, after the decision.",
    "inverted ratio": "The ratio is inverted, so the chain prefers to go downhill. The "
    "proposal's density goes on top: log r = log_density(proposal) − log_density(current).",
    "flipped comparison": "The comparison is flipped: you accept when u > r. Accept when u < r.",
    "log mixed with plain": "You are mixing a log with a plain value, by comparing u with log r. "
    "Compare log u with log r.",
    "always accepts": "Every proposal is accepted. One cause is mixing a log with a plain value: "
    "log u < r is always true. Compare log u with log r, and stay put if the test fails.",
    "divided logs": "You are dividing the log densities. The log of a ratio is their difference.",
    "no ratio": "The test does not use the ratio of the two densities. "
    "Use log r = log_density(proposal) − log_density(current).",
    "uphill only": "The chain moves only uphill. Accept a downhill step too, with probability r.",
    "stale density": "The proposal is compared with a stale log density, not the current point's. "
    "If you cache it, update it when a proposal is accepted, and only then.",
    "one u reused": "One u is reused for every decision. Draw a new u inside the loop.",
    "variance as sd": "The steps have the wrong size, as if a variance and an sd were confused. "
    "The width is already an sd, which is what rng.normal takes: do not square it or take its "
    "root.",
    "ignored width": "The steps have sd 1, whatever width is passed in. Use that argument.",
    "wrong centre": "The proposal has the wrong centre. Centre it on the current point.",
    "ignored target": "Your sampler never calls log_density. Use the one that is passed in.",
    "barker": f"This sampler is {VALID}: it uses Barker's acceptance, r/(1 + r). Use min(1, r).",
    "uniform proposal": f"This sampler is {VALID}: its steps are uniform. Make them normal.",
}


def ripple(x: Any) -> Any:
    return 2.5 * np.sin(9 * x) + 0.4


def slope(x: Any) -> Any:
    return x - 10_000


@dataclass(frozen=True)
class Record:
    """A run, with the new points at which it evaluated the target: its proposals, in order."""

    draws: Array
    proposals: Array

    def steps(self) -> tuple[Array, Array, Array] | None:
        """Each step's current point, proposal and decision, if they can be matched for certain."""
        for lag in (0, 1):  # the start may have been left out
            y = self.proposals[lag : lag + len(self.draws) - 1]
            x, after = self.draws[:-1], self.draws[1:]
            if len(y) == len(x) >= len(self.proposals) - 2 and ((after == y) | (after == x)).all():
                return x, y, after == y
        return None


def record(
    sampler: Sampler, log_density: LogDensity, start: float, width: float, seed: int
) -> Record:
    seen = {start: None}

    def watched(x: Any) -> Any:
        seen.update(dict.fromkeys(np.ravel(x).tolist()))
        return log_density(x)

    result = learner.walk(sampler, watched, start, width, N, np.random.default_rng(seed))
    try:
        draws = np.array(result, dtype=float).ravel()
    except (TypeError, ValueError):
        draws = np.empty(0)
    return Record(draws, np.array(list(seen)[1:], dtype=float))


def recording_bug(run: Record) -> str | None:
    """Faults in what is stored, which stop the steps from being matched."""
    draws, proposals = run.draws[1:], run.proposals
    if len(proposals) == 0:
        return "ignored target" if len(set(draws)) > 1 else None
    proposed = np.isin(draws, proposals)
    if proposed.sum() < 20:
        return None
    if proposed.all() and len(set(draws)) == len(draws):
        if len(draws) < 0.95 * N and len(proposals) <= N + 2:
            return "dropped rejections"
        if len(proposals) > 1.05 * N:
            return "retried rejections" if len(draws) < N + 2 else None
        # If all were truly accepted, each would be one fresh step from the last.
        if np.corrcoef(np.diff(draws)[:-1], np.diff(draws)[1:])[0, 1] < -0.15:
            return "stored proposal"
    # The places of rejected steps may be left as the array was made: 0, NaN or the start.
    moves, gaps = draws[proposed], draws[~proposed]
    many = np.mean(~proposed[proposed.argmax() :]) > 0.1 and len(np.unique(gaps)) <= 3
    walks_on = START not in gaps or moves.std() > 5 * WIDTH  # rather than going back to the start
    return "dropped rejections" if many and walks_on and len(set(moves)) == len(moves) else None


def proposal_bug(x: Array, y: Array) -> str | None:
    """The empty name if the proposals are as asked, and None if their fault has no name."""
    step = y - x
    sizes = {"": [WIDTH], "variance as sd": [WIDTH**2, WIDTH**0.5], "ignored width": [1]}
    for bug, sds in sizes.items():
        if any(standard_normal(step / sd) for sd in sds):
            return bug
    if any(
        standard_normal((y - centre) / WIDTH) for centre in (0, START, np.append(START, y[:-1]))
    ):
        return "wrong centre"
    if uniform((1 + step / np.abs(step).max()) / 2) and not uniform(ndtr(step / step.std())):
        return "uniform proposal"
    return None


def threshold(log_r: Array, accepted: Array) -> tuple[float, float] | None:
    """The gap that separates all rejected log ratios from all accepted ones, if there is one."""
    if accepted.all() or not accepted.any() or log_r[~accepted].max() > log_r[accepted].min():
        return None
    return log_r[~accepted].max(), log_r[accepted].min()


def fitting_rules(x: Array, y: Array, accepted: Array, log_density: Any) -> set[str]:
    """The rules that could explain the decisions: "" for the right one."""
    old, new = log_density(x), log_density(y)
    first, r = log_density(np.array([START])), np.exp(new - old)
    rules = [
        ("", r),
        ("barker", expit(new - old)),
        ("inverted ratio", 1 / r),
        ("flipped comparison", 1 - r),
        ("log mixed with plain", new - old),
        ("always accepts", np.ones_like(r)),
        ("divided logs", new / old),
        ("divided logs", np.exp(new / old)),
        ("flipped comparison", np.where(r >= 1, 1, 1 - r)),
        ("no ratio", np.exp(new)),
        ("no ratio", np.exp(new + old)),
        ("no ratio", np.exp(new) - np.exp(old)),
        ("uphill only", r >= 1),
        ("stale density", np.exp(new - np.append(first, old[:-1]))),
        ("stale density", np.exp(new - first)),
        ("stale density", np.exp(new - np.append(first, new[:-1]))),
    ]
    bands = [np.digitize(new - old, [-2, -1, -0.3, 0, 0.5, 1]) == k for k in range(7)]
    fits = set()
    for bug, chance in rules:
        p = np.clip(np.asarray(chance, dtype=float), 0, 1)
        possible = (np.where(accepted, p, 1 - p) > 1e-9)[1:].all()
        if possible and all(calibrated(accepted, p, w) for w in [*bands, 1, p, old > 0]):
            fits.add(bug)
    return fits


def walk_bug(sampler: Sampler, seed: int) -> str | None:
    """The name of the sampler's bug, if we can be sure of it."""
    run = record(sampler, ripple, START, WIDTH, seed)
    if bug := recording_bug(run):
        return bug
    if len(run.draws) < N / 2 or (steps := run.steps()) is None:
        return None
    x, y, accepted = steps
    proposal, fits = proposal_bug(x, y), fitting_rules(x, y, accepted, ripple)
    # A chain that climbs to a crest and stays there shows little. Give it an endless slope.
    if len(fits) > 1 and (climb := record(sampler, slope, START, WIDTH, seed).steps()):
        fits &= fitting_rules(*climb, slope)
    decision = fits.pop() if len(fits) == 1 else None
    if decision is None and (gap := threshold(ripple(y) - ripple(x), accepted)):
        # A fixed threshold is the same under another seed; a reused u is not.
        for other in (seed + 1, seed + 2):
            if again := record(sampler, ripple, START, WIDTH, other).steps():
                moved_gap = threshold(ripple(again[1]) - ripple(again[0]), again[2])
                if moved_gap and (moved_gap[0] > gap[1] or moved_gap[1] < gap[0]):
                    decision = "one u reused"
    if decision == "always accepts" and proposal != "":
        return None  # a stored proposal would look like this too
    faults = [bug for bug in (decision, proposal) if bug and VALID not in ADVICE[bug]]
    if faults:
        return faults[0]
    return None if None in (decision, proposal) else decision or proposal or None
