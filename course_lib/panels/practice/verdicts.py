"""The explorer's report. Unlike `diagnose`, it knows the target, and compares the draws with it."""

import math
from statistics import NormalDist

import numpy as np

from course_lib import diagnose, mcse_mean
from course_lib.diagnosis.findings import explanation
from course_lib.diagnosis.verdict import MAX_RHAT, MIN_ESS, Diagnosis
from course_lib.inputs import Array
from course_lib.inputs.draws import move_rates
from course_lib.panels.digits import measured, rounded, written
from course_lib.panels.practice.scenes import Scene
from course_lib.panels.report import Key, Report
from course_lib.runs import Run

SHARES = np.array([0.025, 0.1, 0.25, 0.4, 0.6, 0.75, 0.9, 0.975])
STRAY = 5  # standard errors, which is further than chance takes a sound run


def moment(label: str, value: float, target: float | None, centre: float, scale: float) -> Key:
    """To three or four figures of the scale, or of the moment's distance from the centre."""
    unit = scale / 200
    if target is None:
        return Key(label, value, measured(value, unit))
    if math.isnan(target):
        return Key(label, value, measured(value, unit), "target has none")
    unit = max(unit, abs(target - centre) / 1000)
    return Key(label, value, measured(value, unit), f"target {written(rounded(target, unit))}")


def misplaced_mass(x: Array, scene: Scene, ess: float) -> str:
    """Where the draws disagree with the target by more than chance allows, if anywhere."""
    points = scene.law.quantile(SHARES)
    found = np.array([np.count_nonzero(x < point) for point in points]) / x.size
    errors = np.abs(found - SHARES) / np.sqrt(SHARES * (1 - SHARES) / ess)
    i = errors.argmax()
    if errors[i] < STRAY:
        return ""
    below = (x < points[i]).astype(float)  # this share may mix more slowly than the run as a whole
    if 0 < found[i] < 1 and abs(found[i] - SHARES[i]) < STRAY * mcse_mean(below):
        return ""
    point = measured(points[i], scene.scale / 20)
    return f"{found[i]:.1%} of the draws lie below {point}, but {SHARES[i]:.1%} of the target does."


def walk_acceptance(scene: Scene, width: float) -> float:
    """How often a normal random walk moves in the long run: the mean of min(1, π(y)/π(x))."""
    x = scene.law.quantile((np.arange(200) + 0.5) / 200)[:, None]
    z = np.array([NormalDist().inv_cdf((k + 0.5) / 200) for k in range(200)])
    return float(np.minimum(scene.law.pdf(x + width * z) / scene.law.pdf(x), 1).mean())


def check(label: str, value: float, unit: float, ok: bool) -> Key:
    """A diagnostic that does not exist, as when nothing moves, neither passes nor fails."""
    shown = measured(value, unit if value < 100 else 1)
    return Key(label, value, shown, ok=None if math.isnan(value) else ok)


def key_numbers(run: Run, found: Diagnosis, scene: Scene) -> dict[str, Key]:
    x, rate, law = run.draws, float(run.accept_rate.mean()), scene.law
    return {
        "acceptance": Key("acceptance", rate, f"{rate:.1%}"),
        "rhat": check("R-hat", found.rhat, 0.001, found.rhat < MAX_RHAT),
        "ess_bulk": check("bulk ESS", found.ess_bulk, 1, found.ess_bulk > MIN_ESS),
        "ess_tail": check("tail ESS", found.ess_tail, 1, found.ess_tail > MIN_ESS),
        "mean": moment("mean", x.mean(), law.mean, float(law.quantile(0.5)), scene.scale),
        "sd": moment("sd", x.std(ddof=1), law.sd, 0, scene.scale),
    }


def cause(found: Diagnosis) -> str:
    """Why the run failed. Draws alone may leave open that the target is improper, but it is not."""
    finding, left = found.findings[0], [id for id in found.candidates if id != "not identified"]
    return explanation(str(finding.facts["sign"]), left, dict(finding.facts)) if left else finding


def report(run: Run, scene: Scene, width: float, asked: int, own_sampler: bool) -> Report:
    """`asked` is the number of draws that each chain should have."""
    found = diagnose(run)
    keys = key_numbers(run, found, scene)

    def verdict(headline: str, *sentences: str, ok: bool = False) -> Report:
        return Report(keys, headline, " ".join(filter(None, [*sentences, scene.note])), ok)

    if scene.forgot_log:
        return verdict(
            "Did you forget the log?",
            "Your function rises from 0 and falls back to 0, as a density does. It is read as a "
            "log density, so the chains aim at the curve shown, which is its exponential.",
        )
    if (n := run.samples.shape[1]) != asked:
        return verdict(
            "Verdict: your sampler returns the wrong number of draws.",
            f"It was asked for {asked:,} draws, and returned {n:,} for its shortest chain.",
            "Record one draw in every iteration, moved or not, and count the start as one.",
        )
    if not found.ok:
        return verdict("Verdict: do not trust this run.", cause(found))

    wrong = "Verdict: the checks pass, but the run is wrong."
    misplaced = misplaced_mass(run.draws, scene, np.fmin(found.ess_bulk, found.ess_tail))
    rate = float(move_rates(run.draws).mean()) if own_sampler else math.nan
    if own_sampler and abs(rate - (due := walk_acceptance(scene, width))) > 0.05:
        return verdict(
            wrong if misplaced else "Verdict: the checks pass, but this is another sampler.",
            misplaced,
            f"Your chains move in {rate:.0%} of their steps, but on this target random-walk "
            f"Metropolis of this width moves in {due:.0%}.",
            "Is the current point recorded again after a rejection?" if rate == 1 else "",
        )
    if misplaced:
        return verdict(wrong, misplaced, "R-hat and ESS see only where the chains have been.")
    return verdict("Verdict: no problem detected.", *found.findings[:1], ok=True)
