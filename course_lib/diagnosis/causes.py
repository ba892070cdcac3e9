"""Why did a run fail its checks? Each rule looks for one pattern, and the first to match wins.

The thresholds here only choose the explanation. Whether a run passes is decided in diagnose.py.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from course_lib.diagnostics.ess import LEAST_DRAWS
from course_lib.diagnostics.ess import effective_size as ess
from course_lib.diagnostics.rhat import normal_scores, split, variance_ratio
from course_lib.inputs import Array


@dataclass(frozen=True)
class Finding:
    cause: str
    evidence: str
    advice: str

    def __str__(self) -> str:
        return f"{self.cause.capitalize()}: {self.evidence} {self.advice}"


@dataclass(frozen=True)
class Patient:
    """The parameter that did worst, and what is known of its run."""

    name: str
    x: Array  # (chain, draw)
    ess_bulk: float
    ess_tail: float
    others: dict[str, Array]
    moved: Array  # the share of steps in which each chain moved
    tuned: bool

    @property
    def step(self) -> float:
        """A typical step, as a share of the spread within a chain."""
        return float(np.diff(self.x).std() / np.sqrt(self.x.var(axis=1).mean()))


def late(x: Array) -> Array:
    return x[:, x.shape[1] // 2 :]


def listed(values: Array) -> str:
    return ", ".join(f"{v:.3g}" for v in values[:8]) + (", …" if len(values) > 8 else "")


def outlying_starts(x: Array) -> Array:
    """The chains whose first kept draw lies far outside all that the second halves visit."""
    low, high = late(x).min(), late(x).max()
    margin = (high - low) / 4
    outside = (x[:, 0] < low - margin) | (x[:, 0] > high + margin)
    return np.flatnonzero(outside & (margin > 0))


def ess_alone(x: Array) -> float:
    """The ESS of a typical chain, taken alone."""
    return float(np.median([ess(split(chain[None])) for chain in x[:8]]))


def settled_apart(x: Array) -> bool:
    """Each chain mixes well alone, yet they disagree."""
    return len(x) > 1 and variance_ratio(x) > 1.05 and ess_alone(x) > 30


def frozen(p: Patient) -> Finding | None:
    if (p.x != p.x[:, :1]).any():
        return None
    return Finding(
        "stuck chain",
        f"{p.name} never changes within a chain.",
        "If it is not meant to be constant, try much smaller steps, and check the log density.",
    )


def stuck_chain(p: Patient) -> Finding | None:
    moves = [np.flatnonzero(np.diff(chain, prepend=np.nan, append=np.nan)) for chain in p.x]
    waits = np.array([np.diff(times).max() for times in moves])
    c, best = waits.argmax(), p.moved.max()
    if waits[c] < p.x.shape[1] / 4 or waits[c] * best < 50:  # bad luck could explain that
        return None
    return Finding(
        "stuck chain",
        f"chain {c + 1} stays on one value for {waits[c]:,} draws, although the best chain moves "
        f"in {best:.0%} of its steps.",
        "Look for a spike or a wall in the density where it sits, then restart it elsewhere. "
        "Do not simply delete it.",
    )


def ridge(p: Patient) -> Finding | None:
    """The parameter wanders, yet a combination of it with others is pinned down and mixes."""
    if not p.others or p.x.shape[1] < 2 * LEAST_DRAWS:
        return None
    centred = [late(x) - late(x).mean(axis=1, keepdims=True) for x in (p.x, *p.others.values())]
    y, *rest = (x.ravel() / (x.std() or 1) for x in centred)
    nearest = np.argsort([-abs(y @ x) for x in rest])[:10]
    partners = np.array([rest[i] for i in nearest]).T
    slopes = np.linalg.lstsq(partners, y)[0]
    residual = (y - partners @ slopes).reshape(len(p.x), -1)
    # An exact function of the others leaves only rounding. A tuned run goes far along a ridge.
    rounding = 1e-26 if p.tuned else 1e-9
    if not rounding < residual.var() < 0.05 or not ess(split(residual)) > 3 * p.ess_bulk + 20:
        return None
    names = ", ".join(list(p.others)[i] for i, b in zip(nearest, slopes) if abs(b) > 0.1)
    return Finding(
        "not identified",
        f"{p.name} wanders along a ridge: {names} can account for all but "
        f"{residual.var():.2g} of its variance.",
        "The data fix a combination of these parameters, not each one. Sample that combination, "
        "or add a prior or a constraint that separates them.",
    )


def runaway(p: Patient) -> Finding | None:
    """Tuning should have cured a crawl. If it has not, there may be no scale to find."""
    if not (p.tuned and p.moved.mean() > 0.7):
        return None
    return Finding(
        "not identified",
        f"even after tuning, {p.moved.mean():.0%} of the steps are accepted, and {p.name} has "
        f"reached {p.x.flat[np.abs(p.x).argmax()]:.3g}.",
        "The density seems flat in some direction, so the posterior may be improper. "
        "Give every parameter a proper prior.",
    )


def crawl(p: Patient) -> Finding:
    return Finding(
        "steps too small",
        f"the chains move in {p.moved.mean():.0%} of their steps, but {p.name} moves only "
        f"{p.step:.2g} of its sd each time.",
        "Widen its proposal, or tune it. If the chains then range ever further, "
        "suspect an improper posterior.",
    )


def small_steps(p: Patient) -> Finding | None:
    repeats = p.moved.mean() < 1  # a sampler that never rejects says nothing by accepting
    crawls = p.moved.mean() > 0.8 and p.step < (0.55 if repeats else 0.1)
    return crawl(p) if crawls and not settled_apart(p.x) else None


def drift(p: Patient) -> Finding | None:
    means = np.array([part.mean(axis=1) for part in np.array_split(p.x, 4, axis=1)])
    change = means[-1] - means[0]
    steady = (np.diff(means, axis=0) * np.sign(change) > np.abs(change) / 30).all(axis=0)
    large = np.abs(change) > 0.2 * p.x.std(axis=1)
    if p.x.shape[1] < 100 or (steady & large).mean() < 0.75:
        return None
    c = np.abs(change).argmax()
    return Finding(
        "drift",
        f"{p.name} is still travelling; the quarters of chain {c + 1} have means "
        f"{listed(means[:, c])}.",
        "Start nearer, take larger steps or warm up for much longer. "
        "If it never settles, the posterior may be improper.",
    )


def short_warmup(p: Patient) -> Finding | None:
    chains = outlying_starts(p.x)
    if len(chains) == 0 or p.x.shape[1] < 2 * LEAST_DRAWS:
        return None
    if not ess(split(late(p.x))) > 5 * len(p.x):  # they must have settled
        return None
    low, high = late(p.x).min(), late(p.x).max()
    arrivals = ((low <= p.x[chains]) & (p.x[chains] <= high)).argmax(axis=1)
    c = chains[arrivals.argmax()]
    return Finding(
        "warmup too short",
        f"chain {c + 1} begins with {p.name} = {p.x[c, 0]:.3g} and needs {arrivals.max()} more "
        f"steps to reach the range {low:.3g} to {high:.3g}, where the chains end up.",
        f"Lengthen the warmup by {3 * arrivals.max()} or more, or start nearer.",
    )


def funnel(p: Patient) -> Finding | None:
    """The spread of one parameter depends strongly on the value of another."""

    def link(value: Array, spread: Array) -> float:
        a, b = normal_scores(value), normal_scores(np.abs(spread - np.median(spread)))
        # Two parameters that simply move together are no funnel.
        return abs(np.mean(a * b)) - abs(np.mean(a * normal_scores(spread))) / 2

    if p.moved.sum() * p.x.shape[1] < 500:
        return None
    for name, x in list(p.others.items())[:20]:
        for (neck, a), (body, b) in [((p.name, p.x), (name, x)), ((name, x), (p.name, p.x))]:
            a, b = late(a), late(b)  # the approach from afar is no evidence of the shape
            low, high = np.quantile(a, [0.2, 0.8])
            sds = np.array([b[a <= low].std(), b[a >= high].std()])
            if sds.max() > 3 * sds.min() and link(a, b) > 0.35:
                return Finding(
                    "funnel",
                    f"{body} has sd {sds[0]:.2g} where {neck} is low and {sds[1]:.2g} where it "
                    "is high, so no one step length suits both.",
                    f"Reparameterise: sample {body} divided by its scale.",
                )
    return None


def separate_modes(p: Patient) -> Finding | None:
    means, sd = p.x.mean(axis=1), np.sqrt(p.x.var(axis=1).mean())
    # Chains that do cross, but rarely, leave a deep valley between two hills.
    counts, _ = np.histogram(p.x, 15, tuple(np.quantile(p.x, [0.01, 0.99])))
    hills = np.minimum(np.maximum.accumulate(counts), np.maximum.accumulate(counts[::-1])[::-1])
    valley = ((counts < hills / 5) & (hills * p.moved.mean() > 100)).any()
    if not (settled_apart(p.x) or (valley and p.step > 0.05 and 0.1 < p.moved.mean() < 1)):
        return None
    return Finding(
        "separate modes",
        f"the chains seldom or never cross between regions of {p.name}; their means are "
        f"{listed(means)}, with sd {sd:.2g} within a chain.",
        "Use steps long enough to cross, or a model with one mode. "
        "The share of chains in a mode is not its probability.",
    )


def unequal_spread(p: Patient) -> Finding | None:
    sds, alone = p.x.std(axis=1), ess_alone(p.x)
    if not (alone > 30 and sds.max() > (1.1 + 4 / np.sqrt(alone)) * sds.min()):
        return None
    return Finding(
        "unequal spread",
        f"the chains agree on the centre of {p.name}, but their sds are {listed(sds)}.",
        "Some may be missing a tail or be held in a narrow region. Compare their rank plots, "
        "check that they share one target, and run for longer.",
    )


def large_steps(p: Patient) -> Finding | None:
    if p.moved.mean() > 0.1:
        return None
    return Finding(
        "steps too large",
        f"the chains move in only {p.moved.mean():.1%} of their steps.",
        "Narrow the proposal, or tune it.",
    )


def slow_parameter(p: Patient) -> Finding | None:
    return crawl(p) if p.step < 0.2 else None


def ties(p: Patient) -> Finding | None:
    if not (np.isnan(p.ess_tail) and p.ess_bulk > 400):
        return None
    return Finding(
        "tied draws",
        f"over 5% of the draws of {p.name} equal its largest value, so it has no tail ESS.",
        "That is natural for a discrete quantity; judge it by its bulk ESS and MCSE.",
    )


def few_draws(p: Patient) -> Finding:
    least = np.nanmin([p.ess_bulk, p.ess_tail, p.x.size])
    return Finding(
        "too few draws",
        f"the {p.x.size:,} draws of {p.name} are worth about {least:.0f} independent ones.",
        f"Run at least {max(2, np.ceil(800 / least)):.0f} times as long.",
    )


RULES: list[Callable[[Patient], Finding | None]] = [
    frozen,
    ridge,
    runaway,
    funnel,
    stuck_chain,
    small_steps,
    drift,
    short_warmup,
    separate_modes,
    unequal_spread,
    large_steps,
    slow_parameter,
    ties,
]


def likely_cause(patient: Patient) -> Finding:
    return next(filter(None, (rule(patient) for rule in RULES)), None) or few_draws(patient)
