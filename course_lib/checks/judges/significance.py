"""Statistical tests for a learner's draws.

A check makes some tens of these tests, each of which a correct answer fails with probability
about LEVEL. So a correct answer fails a check less than once in a million.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.special import kolmogorov, ndtr, ndtri

from course_lib.inputs import Array
from course_lib.learner import Mistake

SEED = 2021  # fixed, so that a check always gives the same result
LEVEL = 1e-8
LIMIT = -ndtri(LEVEL / 2)  # the same level, in standard errors


def uniform(u: Array) -> bool:
    """The Kolmogorov–Smirnov test of independent values against U(0, 1)."""
    n = len(u)
    if n == 0:
        return True
    gap = np.abs(np.sort(u) - (np.arange(n) + 0.5) / n).max() + 0.5 / n
    return bool(kolmogorov(np.sqrt(n) * gap) > LEVEL)


def standard_normal(z: Array) -> bool:
    """Shape, mean and variance; the cube root makes a chi-square nearly normal."""
    if (n := len(z)) < 30:
        return uniform(ndtr(z))
    spread = (np.cbrt(np.mean(z**2)) - 1 + 2 / (9 * n)) / np.sqrt(2 / (9 * n))
    return uniform(ndtr(z)) and abs(z.sum()) < LIMIT * np.sqrt(n) and abs(spread) < LIMIT


def unrelated(z: Array, earlier: Array) -> bool:
    """Whether standard normal noise is uncorrelated with something known before it was drawn."""
    return bool(abs(z @ earlier) <= LIMIT * np.linalg.norm(earlier))


def calibrated(happened: Any, p: Array, weight: Any = 1.0) -> bool:
    """Whether events came about as often as their probabilities p say. |weight| ≤ 1."""
    # Bernstein's allowance keeps this safe when the events are rare.
    allowance = LIMIT * np.sqrt(np.sum(weight**2 * p * (1 - p))) + LIMIT**2 / 6
    return bool(abs(np.sum(weight * (happened - p))) <= allowance)


def require_own_rng(run: Callable[[np.random.Generator], Any], seed: int) -> None:
    """The result must depend on the generator passed in, and on nothing else."""
    results = (run(np.random.default_rng(s)) for s in (seed, seed, seed + 1))
    first, again, other = (list(map(repr, np.ravel(np.array(r, dtype=object)))) for r in results)
    if len(again) > len(first) and again[: len(first)] == first:
        raise Mistake("Your function keeps its draws between calls. Create the list inside it.")
    if first != again or (first == other and len(set(first)) > 10):
        seen = "the same seed gave two results" if first != again else "two seeds gave one result"
        raise Mistake(
            f"Your function ignores rng: {seen}. Take every random number from the rng that is "
            "passed in, not from np.random or a new generator.",
            "ignoring rng",
        )
