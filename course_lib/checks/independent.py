"""The judges of the exercises on independent draws: 11.1-X-1 and 11.1-X-4."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from scipy.special import ndtr, ndtri

from course_lib import learner
from course_lib.checks.evidence import LIMIT, SEED, require_own_rng, uniform, unrelated
from course_lib.checks.exercise import name_the_bug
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
    "inverted weights": "The weights are upside down. Use f/g: the target over the proposal.",
    "no weights": "You average the indicator without weights, so you estimate the proposal's "
    "probability. Multiply each term by f(Y)/g(Y).",
    "drew from f": "Almost no draw passes 4, so you are drawing from f. Draw from N(shift, 1).",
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


def judge_importance(estimator: Callable[..., Any], *, seed: int = SEED) -> str:
    def run(shift: float, n: int, rng: Any) -> Array:
        result = learner.call(estimator, shift, n, rng, max_lines=100 * n + 1000)
        return learner.numbers("The pair (estimate, standard error)", result, (2,))

    require_own_rng(partial(run, 4.0, 200), seed)
    p, n = ndtr(-4), 8000
    for shift in (4.0, 4.6):
        estimate, se = run(shift, n, np.random.default_rng(seed))
        exact_se = np.sqrt((np.exp(shift**2) * ndtr(-4 - shift) - p**2) / n)
        if abs(estimate - p) > LIMIT * exact_se:
            fits = {
                "inverted weights": estimate > 1000,
                "no weights": abs(estimate - ndtr(shift - 4)) < 0.04,
                "drew from f": 0 <= estimate < p / 100 or np.isin(round(estimate * n, 9), range(9)),
            }
            evidence = (
                f"With shift {shift} your estimate is {estimate:.3g}, which is too far from the "
                "truth to be chance. Average 1(Y > 4)·f(Y)/g(Y) over all n draws, as in (11.2)."
            )
            raise name_the_bug([bug for bug, fit in fits.items() if fit], ADVICE, evidence)
        if not 0.85 < se / exact_se < 1.15:
            raise Mistake(
                f"The estimate is right, but the standard error is {se / exact_se:.2g} times what "
                "it should be. It is the sd of all n weighted terms, zeros included, over √n."
            )
    if run(4.6, n, np.random.default_rng(seed + 1))[0] == estimate:
        raise Mistake("Two seeds give the same estimate. Compute it from draws made with rng.")
    return "Both the estimate and its standard error agree with the exact values."


def draw_importance(estimator: Callable[..., Any]) -> None:
    from course_lib import plots

    runs = [learner.call(estimator, 4.0, 1000, np.random.default_rng(seed)) for seed in range(20)]
    estimate, se = learner.numbers("The pairs (estimate, standard error)", runs, (20, 2)).T
    ax = plots.row()
    ax.errorbar(range(1, 21), estimate, 2 * np.abs(se), fmt="o", color=plots.DRAWS)
    ax.axhline(ndtr(-4), color=plots.EXACT)
    ax.set(
        title="About 19 of your 20 intervals should cover the exact line",
        xlabel="run",
        ylabel="estimate",
    )
    ax.set_xticks([1, 5, 10, 15, 20])
    plots.show("Twenty of your estimates with two standard errors, against the exact probability.")
