"""The judge of 18-B-8, the workflow from a model to its estimates."""

from typing import Any

import numpy as np

from course_lib import hdi, learner, map_estimate
from course_lib.checks.exercise import same
from course_lib.checks.judges.convergence import read_run, require_truth
from course_lib.checks.readers.values import items, number
from course_lib.learner import Mistake


def _require_log_posterior(log_posterior: Any) -> None:
    from course_lib.models import normal_posterior

    points = np.array([[5, 0.7], [4, 0.2], [6.5, 1.5], [60, 3], [-90, 4.2]])
    values = [
        learner.numbers("log_posterior", learner.call(log_posterior, x.copy()), ()) for x in points
    ]
    excess = np.array(values) - normal_posterior()[0](points.T)
    if same(np.diff(excess + points[:, 1]), np.zeros(4), 1e-6):
        raise Mistake(
            "The Jacobian is missing: add η = log σ to the log posterior.", "missing Jacobian"
        )
    if not same(np.diff(excess), np.zeros(4), 1e-6):
        raise Mistake(
            "log_posterior differs from the model's by more than a constant. It takes (μ, log σ), "
            "and adds the log likelihood, both log priors and the log Jacobian."
        )


def judge_workflow(posterior: Any, estimates: Any, log_posterior: Any = None) -> str:
    from course_lib.models import normal_exact

    if log_posterior is not None:
        _require_log_posterior(log_posterior)
    named, found = read_run("posterior", posterior)
    if not all(name in named and named[name].shape == (4, 5000) for name in ("mu", "sigma")):
        raise Mistake('posterior should map "mu" and "sigma" to 4 chains of 5,000 kept draws each.')
    if not found.ok:
        raise Mistake(f"The run fails its checks. {found.findings[0]}")
    if abs(named["sigma"].mean() - np.log(2.1)) < 0.05:
        raise Mistake("Those are draws of log σ. Take their exponential.")
    by_rows = "mu" in getattr(getattr(estimates, "T", None), "columns", [])  # as a DataFrame may be
    table = estimates.T if by_rows else estimates
    for name, truth in normal_exact().iterrows():
        x = named[name]
        require_truth(name, x, truth["mean"], truth["sd"])
        try:
            row = table[name]
        except (KeyError, TypeError, IndexError):
            raise Mistake(f'estimates should have a row for "{name}".') from None
        row = list(row.values()) if isinstance(row, dict) else row
        # The MAP depends on the smoothing, so it has more room than the others.
        wanted = {"EAP": x.mean(), "MAP": map_estimate(x), "median": np.median(x)}
        wanted |= dict(zip(["HDI's lower end", "HDI's upper end"], hdi(x)))
        for (label, value), given in zip(wanted.items(), items(f"the row for {name}", row, 5)):
            if abs(number(label, given) - value) > (truth["sd"] / 2 if label == "MAP" else 0.0055):
                raise Mistake(
                    f"For {name}, the {label} of your draws is not {number(label, given):.3f}. "
                    "Give the EAP, MAP, median and cl.hdi, in that order. A central interval, or "
                    "one of 90%, is not the 95% HDI."
                )
    return (
        "The run passes its checks and matches the exact posterior, and your estimates are those "
        "of your draws. The plots are for you to judge."
    )
