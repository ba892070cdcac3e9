"""The judge of 18-X-4: which of ten unlabelled runs can be trusted?"""

from dataclasses import replace
from functools import cache
from typing import Any

from course_lib import clinic
from course_lib.checks.readers.values import items, tidy
from course_lib.inputs import as_names
from course_lib.inputs.draws import parameters
from course_lib.learner import Mistake
from course_lib.runs import Run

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
