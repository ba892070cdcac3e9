"""The judges of whole runs: the workflow (18-B-8), repairs (18-A-1) and verdicts (18-X-4)."""

from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

from course_lib import clinic, learner
from course_lib.checks.exercise import same
from course_lib.checks.typed import items, number, tidy
from course_lib.diagnosis.verdict import Diagnosis, diagnose
from course_lib.diagnostics.ess import mcse_mean, mcse_sd
from course_lib.diagnostics.summaries import hdi, map_estimate
from course_lib.inputs import Array, as_names
from course_lib.inputs.draws import move_rates, parameters
from course_lib.learner import Mistake
from course_lib.runs import Run

TOLERANCE = 5  # in MCSE


def _read(label: str, draws: Any) -> tuple[dict[str, Array], Diagnosis]:
    try:
        return parameters(draws), diagnose(draws)
    except (TypeError, ValueError) as error:
        raise Mistake(f"{label} cannot be read as a run: {error}") from None


def _require_truth(label: str, x: Array, mean: float, sd: float) -> None:
    errors = (x.mean() - mean) / mcse_mean(x), (x.std(ddof=1) - sd) / mcse_sd(x)
    if not np.abs(errors).max() < TOLERANCE:
        raise Mistake(
            f"{label} passes the diagnostics, but has mean {x.mean():.3f} and sd {x.std():.3f}, "
            f"where the truth is {mean:.3f} and {sd:.3f}. Is the target the right one?"
        )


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
    named, found = _read("posterior", posterior)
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
        _require_truth(name, x, truth["mean"], truth["sd"])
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
            _read(f"The bad run for '{fault}'", sick),
            _read(f"The repair of '{fault}'", cured),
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
        _require_truth(f"The repair of '{fault}'", y, 0, 1)
        lines.append(f"{fault}: from {errors[0]:.2f} to {errors[1]:.2f}")
    return (
        "Each bad run is bad, and each repair is good. The worst chain's true error, in mean or "
        f"sd, went as follows. {'; '.join(lines)}. The dialogue is for you to assess."
    )


DEAL = [
    "funnel",
    "hidden mode",
    "tiny steps",
    None,
    "improper posterior",
    "few draws",
    "biased sampler",
    "short warmup",
    None,
    "unidentified sum",
]


@cache
def _dealt() -> list[Run]:
    runs = [
        (clinic.CASES[name].run if name else clinic.healthy)(100 + i) for i, name in enumerate(DEAL)
    ]
    return [replace(run, names=as_names(None, run.samples.shape[2:]), settings={}) for run in runs]


def unlabelled_runs() -> dict[int, Run]:
    """Ten runs, numbered from 1: some healthy, and some from the clinic."""
    return {i: replace(run, samples=run.samples.copy()) for i, run in enumerate(_dealt(), start=1)}


def _trusts(verdict: Any) -> bool:
    word = tidy(str(verdict))
    if word not in ("true", "yes", "y", "trust", "1", "false", "no", "n", "distrust", "0"):
        raise Mistake(f"{word!r} is no verdict; give True to trust a run, and False not to.")
    return word in ("true", "yes", "y", "trust", "1")


def judge_verdicts(trusted: Any) -> str:
    verdicts = [_trusts(verdict) for verdict in items("The list of verdicts", trusted, len(DEAL))]
    lines, wrong = [], []
    for i, (name, run, trusts) in enumerate(zip(DEAL, _dealt(), verdicts), start=1):
        case, x = clinic.CASES[name] if name else None, next(iter(parameters(run).values()))
        mean, sd = (case.mean, case.sd) if case else (0, 1)
        truth = f"errors {x.mean() - mean:+.2f} in the mean and {x.std(ddof=1) - sd:+.2f} in the sd"
        if case and case.cause == "not identified":
            truth = "it has no true mean or sd to find"
        invisible = case is not None and case.cause is None
        if not invisible and trusts != (case is None):
            wrong.append(i)
        remark = " No diagnostic can see this, so either verdict counts." * invisible
        lines.append(f"Run {i}, {name or 'healthy'}: {truth}.{remark}")
    if wrong:
        raise Mistake("\n".join([f"The evidence was against you on run(s) {wrong}.", *lines]))
    return "\n".join(["Every verdict fits the evidence. Here is the truth.", *lines])
