"""The judge of 11.1-X-1, rejection sampling."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from scipy.special import ndtri

from course_lib import learner
from course_lib.checks.exercise import name_the_bug
from course_lib.checks.judges.significance import SEED, require_own_rng, uniform, unrelated
from course_lib.inputs import Array
from course_lib.learner import Mistake

GRID = (np.arange(4000) + 0.5) / 4000
ADVICE = {
    "M too small": "Your test uses too small an M, or none, so the draws follow min(f, M·g) and "
    "the peak is cut off. Accept when U ≤ f(Y)/(M·g(Y)), with the M that is passed in.",
    "g left out": "g is left out of your test. Divide f(Y) by M·g(Y), not by M alone.",
    "missing brackets": "Your test multiplies by g. Write f(y) / (M * g(y)), with the brackets.",
    "Y reused as U": "Y is reused as U. The test needs a fresh uniform, independent of Y.",
    "flipped comparison": "The comparison is flipped, so you keep the points above f.",
    "n trials": "You make n trials and keep what survives. Go on until n have been accepted.",
    "repeated values": "Values repeat, as in Metropolis–Hastings. Here a rejection records "
    "nothing: just try again.",
}


@dataclass(frozen=True)
class Problem:
    """A target on (0, 1), under the proposal g(x) = k·xᵏ⁻¹."""

    f: Callable[[Any], Any]
    k: float
    M: float

    def g(self, x: Any) -> Any:
        return self.k * x ** (self.k - 1)

    def run(self, sampler: Callable[..., Any], n: int, rng: Any) -> Any:
        def draw_g(rng: Any, size: Any = None) -> Any:
            return rng.random(size) ** (1 / self.k)

        draw_g.__qualname__ = "draw_g"  # as an error message should call it
        return learner.call(sampler, self.f, self.g, draw_g, self.M, n, rng, max_lines=300 * n)

    def draws(self, sampler: Callable[..., Any], n: int, seed: int) -> Array:
        result = self.run(sampler, n, np.random.default_rng(seed))
        if (
            hasattr(result, "__len__")
            and np.array(result, dtype=object).ndim
            and 10 < len(result) < 0.9 * n
        ):
            raise name_the_bug(["n trials"], ADVICE, "")
        return learner.numbers("The draws", result, (n,))


PROBLEMS = [
    Problem(lambda x: 280 * x**4 * (1 - x) ** 3, k=2, M=2.2),
    Problem(lambda x: 20 * x * (1 - x) ** 3, k=0.5, M=2.8),
]


def _levels(x: Array, heights: Array) -> Array:
    """The distribution function of this density on the grid, at x."""
    return np.interp(
        x, np.linspace(0, 1, len(GRID) + 1), np.append(0, heights.cumsum()) / heights.sum()
    )


def judge_rejection(sampler: Callable[..., Any], *, seed: int = SEED) -> str:
    require_own_rng(partial(PROBLEMS[0].run, sampler, 60), seed)
    for problem in PROBLEMS:
        x = problem.draws(sampler, 8000, seed)
        if np.mean((np.diff(x) == 0) & (x[1:] != 0)) > 0.05 and np.ptp(x) > 0:
            raise name_the_bug(["repeated values"], ADVICE, "")
        f, g, M = problem.f(GRID), problem.g(GRID), problem.M
        if not uniform(u := _levels(x, f)):
            outputs = [("M too small", np.minimum(f, m * g)) for m in np.linspace(0.5, M, 20)]
            outputs += [
                ("g left out", g * np.minimum(1, f / M)),
                ("Y reused as U", g * (f / (M * g) >= GRID)),
                ("flipped comparison", M * g - f),
                ("missing brackets", g * np.minimum(1, f / M * g)),
            ]
            fits = [bug for bug, heights in outputs if uniform(_levels(x, heights))]
            mean, sd = f @ GRID / f.sum(), np.sqrt(np.cov(GRID, aweights=f))
            evidence = (
                f"The draws do not follow f: they have mean {x.mean():.3f} and sd {x.std():.3f}, "
                f"where f has {mean:.3f} and {sd:.3f}."
            )
            raise name_the_bug(fits, ADVICE, evidence)
        z = ndtri(np.clip(u, 1e-12, 1 - 1e-12))
        if len(set(x)) < 0.99 * len(x) or not unrelated(z[1:], z[:-1]):
            raise Mistake("The draws follow f, but they are not independent of one another.")
    return "On both targets tried, your draws are independent and follow f."


def draw_rejection(sampler: Callable[..., Any]) -> None:
    from course_lib import plots

    x = PROBLEMS[0].draws(sampler, 8000, 1)
    plots.histogram(x, PROBLEMS[0].f, window=(0, 1), title="Your draws against Beta(5, 4)")
    plots.show("The histogram of your draws, with the target's density.")
