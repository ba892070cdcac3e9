"""Apply the course's checks to a run, and say in plain words what they found."""

from dataclasses import dataclass
from html import escape
from typing import Any

import numpy as np

from course_lib.diagnosis.causes import Finding, Patient, likely_cause, outlying_starts
from course_lib.diagnostics.ess import LEAST_DRAWS
from course_lib.diagnostics.summaries import Measures, measure
from course_lib.inputs.draws import move_rates, parameters, read
from course_lib.runs import Chain, Run
from course_lib.samplers.metropolis import RANDOM_WALK

MAX_RHAT = 1.01
MIN_ESS = 400
GOOD_RATES = (0.2, 0.5)  # for a random walk only


@dataclass(frozen=True, repr=False)
class Diagnosis:
    """ok means that no check failed. That is evidence of convergence, never proof."""

    failures: tuple[str, ...]  # the checks that failed, with their numbers
    findings: tuple[str, ...]  # likely causes with their remedies, then advice that fails nothing
    cause: str | None  # the short name of the likeliest
    rhat: float  # these three are of whichever parameter did worst
    ess_bulk: float
    ess_tail: float

    @property
    def ok(self) -> bool:
        return not self.failures

    def __repr__(self) -> str:
        if self.ok:
            verdict = (
                f"Verdict: no problem detected. R-hat is at most {self.rhat:.3f}, and ESS at "
                f"least {self.ess_bulk:.0f} (bulk) and {self.ess_tail:.0f} (tail)."
            )
        else:
            shown = [*self.failures[:6], f"and {len(self.failures) - 6} more"][: len(self.failures)]
            verdict = f"Verdict: do not trust this run: {'; '.join(shown)}."
        return "\n".join([verdict, *self.findings])

    def _repr_html_(self) -> str:
        parts = (escape(line).partition(":") for line in repr(self).split("\n"))
        lines = "<br>".join(f"<b>{head}{colon}</b>{rest}" for head, colon, rest in parts)
        return f'<p class="mathjax_ignore tex2jax_ignore">{lines}</p>'


def failed_checks(name: str, m: Measures) -> list[str]:
    """A NaN fails, because no comparison with it is true."""
    checks = [
        (m.rhat < MAX_RHAT, f"R-hat of {name} is {m.rhat:.3f}, not below {MAX_RHAT}"),
        (m.ess_bulk > MIN_ESS, f"bulk ESS of {name} is {m.ess_bulk:.0f}, not above {MIN_ESS}"),
        (m.ess_tail > MIN_ESS, f"tail ESS of {name} is {m.ess_tail:.0f}, not above {MIN_ESS}"),
    ]
    return [message for passed, message in checks if not passed]


def diagnose(draws: Any) -> Diagnosis:
    """Check R-hat, both ESS, the first kept draws and divergences, and explain any failure."""
    named = parameters(draws, LEAST_DRAWS)
    settings = draws.settings if isinstance(draws, Run) else {}
    measures = {name: measure(x) for name, x in named.items()}
    failed = {name: failed_checks(name, m) for name, m in measures.items()}
    for name, x in named.items():
        if len(outlying_starts(x)):  # ranks hide a short approach from afar, but the mean feels it
            failed[name].append(f"the first kept draws of {name} lie far outside the later ones")
    failures = [message for messages in failed.values() for message in messages]

    findings = []
    if divergences := read(draws).divergences:
        failures.insert(0, f"{divergences} transitions diverged")
        findings.append(
            Finding(
                "divergences",
                "the path broke down where the density curves sharply, so draws avoid that region.",
                "Lower the step size (in Stan, raise adapt_delta), or reparameterise.",
            )
        )
    worst = min(named, key=lambda name: (not failed[name], np.nan_to_num(measures[name].ess_bulk)))
    x, m = named[worst], measures[worst]
    moved = move_rates(x)
    if failed[worst]:
        others = {name: y for name, y in named.items() if name != worst and y.shape == x.shape}
        patient = Patient(
            worst, x, m.ess_bulk, m.ess_tail, others, moved, bool(settings.get("tune"))
        )
        findings.append(likely_cause(patient))

    is_walk = isinstance(draws, Chain) or settings.get("sampler") == RANDOM_WALK
    rate, (low, high) = moved.mean(), GOOD_RATES
    explained = any(f.cause.startswith(("steps", "stuck", "not identified")) for f in findings)
    if is_walk and not explained and not low <= round(rate, 2) <= high:
        evidence = (
            f"{rate:.0%} of the proposals are accepted; {low:.0%} to {high:.0%} is efficient."
        )
        advice = f"A {'wider' if rate > high else 'narrower'} proposal usually gives more ESS."
        findings.append(Finding("tuning", evidence, advice))
    if len(x) == 1:
        evidence = "R-hat could only compare its two halves."
        findings.append(Finding("one chain", evidence, "Run four, from dispersed starts."))

    rhats, bulks, tails = np.array([(m.rhat, m.ess_bulk, m.ess_tail) for m in measures.values()]).T
    extremes = map(float, (rhats.max(), bulks.min(), tails.min()))
    cause = findings[0].cause if failures else None
    return Diagnosis(tuple(failures), tuple(map(str, findings)), cause, *extremes)
