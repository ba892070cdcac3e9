"""The judge of 11.1-X-3: in a right Gibbs sweep, the conditional residuals are fresh noise."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from course_lib import learner
from course_lib.checks.exercise import name_the_bug
from course_lib.checks.judges.significance import SEED, require_own_rng, standard_normal, unrelated
from course_lib.checks.judges.walk_bugs import VALID
from course_lib.inputs import Array
from course_lib.learner import Mistake
from course_lib.targets import BivariateNormal

ADVICE = {
    "simultaneous update": "Both coordinates are drawn from the old state, which loses their "
    "correlation. The second draw must use the new value of the first.",
    "variance as sd": "You pass the variance, 1 − ρ², where rng.normal wants the sd. Take its "
    "root.",
    "wrong conditional mean": "The conditional mean is wrong. It is ρ times the other coordinate.",
    "shared noise": "Both coordinates share one random number. Draw a fresh one for each.",
    "one list appended": "Every row is the same, so one list or array is appended many times and "
    "then changed. Append a copy.",
    "integer array": "The state is kept in an integer array, as happens when the start is made "
    "of integers. Give it dtype=float.",
    "not a sweep": f"This sampler is {VALID}: the draws have the right distribution, but a row is "
    "not one sweep in a fixed order. Update each coordinate once, in turn, then record both.",
}


def _run(sampler: Callable[..., Any], rho: float, start: Any, n: int, rng: Any) -> Array:
    result = learner.call(sampler, rho, np.array(start), n, rng, max_lines=100 * n + 1000)
    return learner.numbers("The draws", result, (n, 2))


def _fresh(e1: Array, e2: Array, x: Array) -> bool:
    """Whether both residuals are standard normal, and unrelated to all that came before them."""
    past = [*x[:-1].T, np.append(0, e1[:-1]), np.append(0, e2[:-1])]
    independent = unrelated(e2, e1) and all(unrelated(e, p) for e in (e1, e2) for p in past)
    return standard_normal(e1) and standard_normal(e2) and independent


def _residuals(x: Array, rho: float, sd: float, simultaneous: bool = False) -> tuple[Array, Array]:
    old, new = x[:-1], x[1:]
    given = old[:, 0] if simultaneous else new[:, 0]
    return (new[:, 0] - rho * old[:, 1]) / sd, (new[:, 1] - rho * given) / sd


def _bugs(x: Array, rho: float) -> list[str]:
    """Each bug that explains the draws, taking the first column to be updated first."""
    tau = np.sqrt(1 - rho**2)
    e1, e2 = _residuals(x, rho, tau)
    fits = {
        "simultaneous update": _fresh(*_residuals(x, rho, tau, simultaneous=True), x),
        "variance as sd": _fresh(*_residuals(x, rho, tau**2), x),
        "shared noise": np.allclose(e1, e2) and standard_normal(e1),
    }
    if not any(fits.values()) and np.abs(x).max() < 1e6:
        # Let each mean be any linear function of what is known: is the noise then right?
        known = np.column_stack([np.ones(len(x) - 1), x[:-1], x[1:, 0]])
        pairs = [(known[:, :3], x[1:, 0]), (known, x[1:, 1])]
        left = [(y - X @ np.linalg.lstsq(X, y)[0]) / tau for X, y in pairs]
        fits["wrong conditional mean"] = all(map(standard_normal, left))
    return [bug for bug, fit in fits.items() if fit]


def _explain(x: Array, rho: float) -> Mistake:
    if (x[1:] == x[-1]).all():
        return name_the_bug(["one list appended"], ADVICE, "")
    if (x == x.round()).all():
        return name_the_bug(["integer array"], ADVICE, "")
    sds, correlation = x.std(axis=0), np.corrcoef(x.T).flat[1]
    bugs = _bugs(x, rho) + _bugs(x[:, ::-1], rho)
    bugs = [bug for bug in bugs if bug != "wrong conditional mean"] or bugs
    errors = [*x.mean(axis=0) / 3, *(sds - 1) / 2, correlation - rho]
    if not bugs and np.abs(errors).max() < 0.045:
        bugs = ["not a sweep"]
    evidence = (
        f"With ρ = {rho}, the draws have means {x[:, 0].mean():.2g} and {x[:, 1].mean():.2g}, sds "
        f"{sds[0]:.2g} and {sds[1]:.2g}, and correlation {correlation:.2g}, and the steps do not "
        "follow the full conditionals, N(ρ · other, 1 − ρ²)."
    )
    return name_the_bug(bugs, ADVICE, evidence)


def judge_gibbs(sampler: Callable[..., Any], *, seed: int = SEED) -> str:
    require_own_rng(partial(_run, sampler, 0.7, [0.5, -0.5], 50), seed)
    for rho, start, n in [(0.7, [0.5, -0.5], 8000), (-0.4, [1, -1], 2000)]:
        x = _run(sampler, rho, start, n, np.random.default_rng(seed))
        orders = (x, x[:, ::-1])
        if not any(_fresh(*_residuals(y, rho, np.sqrt(1 - rho**2)), y) for y in orders):
            raise _explain(x, rho)
    if _run(sampler, 0.9, [50.0, 50.0], 2, np.random.default_rng(seed))[0].min() < 30:
        raise Mistake("The chain does not begin at the start that is passed in.")
    return (
        "Each coordinate is drawn from its full conditional, given the newest value of the other."
    )


def draw_gibbs(sampler: Callable[..., Any]) -> None:
    from course_lib import plots

    x = _run(sampler, 0.8, [0.0, 0.0], 3000, np.random.default_rng(1))
    ax = plots.pairs(
        {"x₁": x[:, 0], "x₂": x[:, 1]}, title="The ellipse should hold 95% of your draws"
    )
    ax.plot(*BivariateNormal(0.8).contour(), color=plots.EXACT)
    plots.show("Your draws for ρ = 0.8, with the target's 95% ellipse.")
