"""The judge of 11.1-X-4, importance sampling."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from scipy.special import ndtr

from course_lib import learner
from course_lib.checks.exercise import name_the_bug
from course_lib.checks.judges.significance import LIMIT, SEED, require_own_rng
from course_lib.inputs import Array
from course_lib.learner import Mistake

ADVICE = {
    "inverted weights": "The weights are upside down. Use f/g: the target over the proposal.",
    "no weights": "You average the indicator without weights, so you estimate the proposal's "
    "probability. Multiply each term by f(Y)/g(Y).",
    "drew from f": "Almost no draw passes 4, so you are drawing from f. Draw from N(shift, 1).",
}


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
