"""The judge of 18-A-1, and what it shares with 18-B-8: is a run healthy, and right?"""

from typing import Any

import numpy as np

from course_lib import mcse_mean, mcse_sd
from course_lib.checks.readers.values import items
from course_lib.diagnosis.verdict import Diagnosis, diagnose
from course_lib.inputs import Array
from course_lib.inputs.draws import move_rates, parameters
from course_lib.learner import Mistake

TOLERANCE = 5  # in MCSE


def read_run(label: str, draws: Any) -> tuple[dict[str, Array], Diagnosis]:
    try:
        return parameters(draws), diagnose(draws)
    except (TypeError, ValueError) as error:
        raise Mistake(f"{label} cannot be read as a run: {error}") from None


def require_truth(label: str, x: Array, mean: float, sd: float) -> None:
    errors = (x.mean() - mean) / mcse_mean(x), (x.std(ddof=1) - sd) / mcse_sd(x)
    if not np.abs(errors).max() < TOLERANCE:
        raise Mistake(
            f"{label} passes the diagnostics, but has mean {x.mean():.3f} and sd {x.std():.3f}, "
            f"where the truth is {mean:.3f} and {sd:.3f}. Is the target the right one?"
        )


FAULTS = {
    "tiny width": lambda x: move_rates(x).mean() > 0.9,
    "short warmup": lambda x: np.abs(x[:, 0]).max() > 20,
    "too few draws": lambda x: x.size <= 2000,
}


def judge_repairs(bad: Any, repaired: Any) -> str:
    lines = []
    in_order = [list(runs.values()) if isinstance(runs, dict) else runs for runs in (bad, repaired)]
    for (fault, shows), sick, cured in zip(
        FAULTS.items(), items("bad", in_order[0], 3), items("repaired", in_order[1], 3)
    ):
        (before, found), (after, again) = (
            read_run(f"The bad run for '{fault}'", sick),
            read_run(f"The repair of '{fault}'", cured),
        )
        x, y = next(iter(before.values())), next(iter(after.values()))
        errors = [
            max(np.abs(z.mean(axis=1)).max(), np.abs(z.std(axis=1) - 1).max()) for z in (x, y)
        ]
        if not shows(x):
            raise Mistake(
                f"The bad run for '{fault}' does not have that fault. Keep the task's order."
            )
        if found.ok or errors[0] < 0.05:
            raise Mistake(f"The bad run for '{fault}' is not bad enough. Make its fault worse.")
        if not again.ok:
            raise Mistake(f"The repair of '{fault}' still fails. {again.findings[0]}")
        require_truth(f"The repair of '{fault}'", y, 0, 1)
        lines.append(f"{fault}: from {errors[0]:.2f} to {errors[1]:.2f}")
    return (
        "Each bad run is bad, and each repair is good. The worst chain's true error, in mean or "
        f"sd, went as follows. {'; '.join(lines)}. The dialogue is for you to assess."
    )
