"""Judge a random-walk sampler by its transition law, which is known exactly on a normal target."""

from collections.abc import Callable
from dataclasses import dataclass
from math import inf
from typing import Any

import numpy as np
from scipy.special import log_ndtr, ndtr, ndtri

from course_lib import learner
from course_lib.checks.judges.significance import calibrated, standard_normal, unrelated
from course_lib.inputs import Array

Sampler = Callable[..., Any]


def moved_below(y: Any, x: Array, s: float) -> Array:
    """P(a walk of width s on N(0, 1) moves from x to a point below y)."""
    a, shrink = np.abs(x), 1 + s * s
    # Downhill, beyond ±|x|, the proposal times the ratio is itself a multiple of a normal density.
    centre, sd = x / shrink, s / np.sqrt(shrink)
    log_height = x * (x - centre) / 2 - np.log(shrink) / 2

    def tail(z: Array) -> Array:
        return np.exp(log_height + log_ndtr(z / sd))

    left = tail(np.minimum(y, -a) - centre)
    uphill = ndtr((np.clip(y, -a, a) - x) / s) - ndtr((-a - x) / s)
    return left + uphill + tail(centre - a) - tail(centre - np.maximum(y, a))


@dataclass(frozen=True)
class Trial:
    """One run on N(mean, sd²), perhaps cut off below `floor`, with `shift` added to its log."""

    mean: float
    sd: float
    start: float
    width: float
    n: int
    floor: float = -inf
    shift: float = 0.0

    def log_density(self, x: Any) -> Any:
        z = (x - self.mean) / self.sd
        if self.floor == -inf:
            return self.shift - z * z / 2
        return np.where(x > self.floor, self.shift - z * z / 2, -inf)[()]

    def run(self, sampler: Sampler, rng: Any) -> Any:
        return learner.walk(sampler, self.log_density, self.start, self.width, self.n, rng)

    def draws(self, sampler: Sampler, seed: int) -> Array:
        return learner.numbers(
            "The draws", self.run(sampler, np.random.default_rng(seed)), (self.n,)
        )

    def violation(self, draws: Array) -> str | None:
        """How the steps depart from the law, if they do."""
        if draws.min() <= self.floor:
            return "It records points at which the target's density is 0."
        z, s = (draws - self.mean) / self.sd, self.width / self.sd
        x, y = z[:-1], z[1:]
        cut = moved_below((self.floor - self.mean) / self.sd, x, s)
        p, moved = np.clip(moved_below(inf, x, s) - cut, 0, 1), y != x
        if not calibrated(moved, p):
            return (
                f"It moves in {moved.mean():.0%} of its steps, where it should in {p.mean():.0%}."
            )
        # Given that it moved, the law turns each new point into a standard normal score.
        share = (moved_below(y, x, s) - cut) / p
        score = np.where(moved, ndtri(np.clip(share, 1e-300, 1 - 1e-16)), 0)
        # Nothing from the step before may tell us anything more about this one.
        previous = np.append(x[0], x[:-1])
        past = [np.append(0, (moved - p)[:-1]), np.tanh(previous - x), np.tanh(previous**2 - x**2)]
        regions = [x < -1, (-1 <= x) & (x < 0), (0 <= x) & (x < 1), x >= 1]
        if not all(calibrated(moved, p, weight) for weight in regions + past):
            return "It moves as often as it should overall, but at the wrong times."
        if not all(standard_normal(score[moved & region]) for region in [*regions, True]):
            return "It moves as often as it should, but to the wrong places."
        clues = [np.sign(x), np.sign(np.append(0, score[:-1])), *past]
        if not all(unrelated(score[moved], clue[moved]) for clue in clues):
            return "Its steps lean one way, or depend on the step before."
        return None
