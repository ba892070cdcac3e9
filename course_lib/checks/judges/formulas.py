"""Judges that compare a learner's function with a formula, and with its usual wrong versions."""

import inspect
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from course_lib import acf, learner, mh_sample, rhat_classic
from course_lib.checks.exercise import name_the_bug, same
from course_lib.inputs import Array

Formula = Callable[..., Any]
Slip = tuple[str, Formula]  # a bug's name, and what an answer with that bug computes

MAX_LINES = 3_000_000  # room for sums written as plain loops
ADVICE = {
    "F for its inverse": "That is F itself. Solve u = F(x) for x.",
    "rate for scale": "λ is a rate, so it divides. You have used it as a scale.",
    "sign": "The sign is wrong: the log of a number below 1 is negative, but x must be positive.",
    "decreasing": "−log(u)/λ has the right law, but it decreases in u, so it is not F⁻¹.",
    "ddof": "A variance divides by the wrong count. Use ddof=1 for both W and B.",
    "axis": "An axis is wrong. Each row is a chain, so a chain's mean and variance use axis=1.",
    "missing n": "The factor n is missing from B, or is not the number of draws in a chain.",
    "missing root": "That is V̂/W. R-hat is its square root.",
    "sd for variance": "You use an sd where the formula has a variance.",
    "pooled W": "W is the variance of all the draws pooled. It should be the mean of the chains' "
    "own variances.",
    "wrong V-hat": "V̂ is wrong: it is (n − 1)/n times W, plus B/n.",
    "not centred": "The draws are not centred. Subtract their mean before you multiply.",
    "not normalised": "Those are covariances or sums. Divide by the value at lag 0.",
    "lag shift": "The lags are shifted by one. Entry 0 is lag 0, where the value is 1.",
    "unpadded FFT": "The end of the chain wraps round to its start, as with an unpadded FFT or "
    "np.roll. Pad with zeros, or pair x[:N − k] with x[k:].",
    "other estimator": "That is another estimator, which treats each lag's N − k pairs on their "
    "own. The task uses one mean and one divisor for all lags.",
    "missing factor 2": "The factor 2 before the sum is missing.",
    "lag 0 counted": "Your sum counts lag 0. It starts at lag 1.",
    "all lags summed": "You sum all the lags, which always gives −1/2. Stop before the first "
    "negative one.",
    "capped lags": "Your sum never goes past a fixed lag. A slow chain needs far more: go on until "
    "the first negative one, however late it comes.",
    "wrong stop": "The sum stops in the wrong place. Add every lag before the first negative one, "
    "and none from there on.",
}


def require_formula(
    name: str, function: Formula, exact: Formula, cases: list[tuple[Any, ...]], slips: list[Slip]
) -> None:
    """The function must equal the formula at every case."""
    wanted = [exact(*case) for case in cases]
    given = []
    for case, value in zip(cases, wanted):
        copies = [np.copy(a) if isinstance(a, np.ndarray) else a for a in case]
        result = learner.call(function, *copies, max_lines=MAX_LINES)
        given.append(learner.numbers(f"The result of {name}", result, np.shape(value)))
    if wrong := [i for i in range(len(cases)) if not same(given[i], wanted[i])]:
        fits = [bug for bug, f in slips if all(same(g, f(*c), 1e-7) for g, c in zip(given, cases))]
        i = wrong[0]
        j = np.unravel_index(np.argmax(np.abs(given[i] - wanted[i])), given[i].shape)
        arguments = zip(inspect.signature(exact).parameters, cases[i])
        where = ", ".join(f"{key} = {value}" for key, value in arguments if np.ndim(value) == 0)
        entry = f" in entry {list(map(int, j))}" if j else ""
        evidence = (
            f"For {where or 'a test array'}, {name} gives {given[i][j]:.8g}{entry}, "
            f"but should give {np.asarray(wanted[i])[j]:.8g}."
        )
        if all(same(g, w, 0.005) for g, w in zip(given, wanted)):
            evidence += " That is close: do not round the result."
        raise name_the_bug(fits, ADVICE, evidence)


def require_quantile(inverse: Formula) -> None:
    slips: list[Slip] = [
        ("F for its inverse", lambda u, lam: 1 - np.exp(-lam * u)),
        ("rate for scale", lambda u, lam: -np.log(1 - u) * lam),
        ("sign", lambda u, lam: np.log(1 - u) / lam),
        ("sign", lambda u, lam: np.log(u) / lam),
        ("decreasing", lambda u, lam: -np.log(u) / lam),
    ]
    cases = [(0.2, 3.0), (0.9, 0.4), (0.55, 1.7)]
    require_formula("the inverse", inverse, lambda u, lam: -np.log(1 - u) / lam, cases, slips)


def _rhat(x: Array, **changes: Any) -> float:
    """Classic R-hat, with any of its ingredients replaced."""
    n = x.shape[1]
    W = changes.get("W", x.var(axis=1, ddof=1).mean())
    B = changes.get("B", n * x.mean(axis=1).var(ddof=1))
    return np.sqrt((changes.get("share", (n - 1) / n) * W + B / changes.get("n", n)) / W)


def require_rhat(rhat: Formula) -> None:
    def W(x: Array, ddof: int = 1, axis: int = 1) -> float:
        return x.var(axis=axis, ddof=ddof).mean()

    def B(x: Array, ddof: int = 1, axis: int = 1) -> float:
        return x.shape[1] * x.mean(axis=axis).var(ddof=ddof)

    def sd_W(x: Array) -> float:
        return x.std(axis=1, ddof=1).mean()

    def sd_B(x: Array) -> float:
        return x.shape[1] * x.mean(axis=1).std(ddof=1)

    slips: list[Slip] = [
        ("ddof", lambda x: _rhat(x, W=W(x, 0))),
        ("ddof", lambda x: _rhat(x, B=B(x, 0))),
        ("ddof", lambda x: _rhat(x, W=W(x, 0), B=B(x, 0))),
        ("axis", lambda x: _rhat(x.T)),
        ("axis", lambda x: _rhat(x, W=W(x, axis=0))),
        ("axis", lambda x: _rhat(x, B=B(x, axis=0))),
        ("axis", lambda x: _rhat(x, W=W(x, axis=0), B=B(x, axis=0))),
        ("missing n", lambda x: _rhat(x, B=B(x) / x.shape[1])),
        ("missing n", lambda x: _rhat(x, B=B(x) / x.shape[1] * len(x))),
        ("missing n", lambda x: _rhat(x, share=1 - 1 / len(x))),
        ("missing root", lambda x: _rhat(x) ** 2),
        ("sd for variance", lambda x: _rhat(x, W=sd_W(x))),
        ("sd for variance", lambda x: _rhat(x, W=sd_W(x) ** 2)),
        ("sd for variance", lambda x: _rhat(x, B=sd_B(x))),
        ("sd for variance", lambda x: _rhat(x, W=sd_W(x), B=sd_B(x))),
        ("pooled W", lambda x: _rhat(x, W=x.var(ddof=1))),
        ("pooled W", lambda x: _rhat(x, W=x.var())),
        ("wrong V-hat", lambda x: _rhat(x, share=1)),
        ("wrong V-hat", lambda x: _rhat(x, n=1)),
    ]
    # Short chains with unequal means and spreads set the wrong formulas far apart.
    rng = np.random.default_rng(6)
    chains = [rng.normal(np.arange(m), 1 + np.arange(m), (n, m)).T for m, n in [(4, 7), (3, 10)]]
    require_formula("your R-hat", rhat, rhat_classic, [(x,) for x in chains], slips)


def _products(x: Array, max_lag: int) -> Array:
    return np.correlate(x, x, "full")[len(x) - 1 : len(x) + max_lag]


def _ess(x: Array, factor: int = 2, first: int = 1, beyond: int = 0, cap: int = 999) -> float:
    rho = acf(x, len(x) - 1)
    return len(x) / (1 + factor * rho[first : min((rho < 0).argmax() + beyond, cap + 1)].sum())


def require_acf_and_ess(my_acf: Formula, my_ess: Formula) -> None:
    chains = [mh_sample(n, 3, w, 3, 2, rng=n).samples for n, w in [(200, 2.0), (150, 5.0)]]

    def circular(x: Array, k: int) -> Array:
        return np.array([np.corrcoef(x, np.roll(x, lag))[0, 1] for lag in range(k + 1)])

    slips: list[Slip] = [
        ("not centred", lambda x, k: _products(x, k) / (x @ x)),
        ("not centred", lambda x, k: _products(x, k) / (len(x) * x.var())),
        ("not normalised", lambda x, k: _products(x - x.mean(), k)),
        ("not normalised", lambda x, k: _products(x - x.mean(), k) / len(x)),
        ("lag shift", lambda x, k: acf(x, k + 1)[1:]),
        ("unpadded FFT", circular),
        ("other estimator", lambda x, k: acf(x, k) * len(x) / (len(x) - np.arange(k + 1))),
        (
            "other estimator",
            lambda x, k: [np.corrcoef(x[j:], x[: len(x) - j])[0, 1] for j in range(k + 1)],
        ),
    ]
    require_formula("your ACF", my_acf, acf, list(zip(chains, [20, 7])), slips)

    def finite_ess(x: Array) -> Any:  # summing every lag divides by zero, or nearly
        value = learner.call(my_ess, x, max_lines=MAX_LINES)
        return 1e12 if isinstance(value, float) and abs(value) > 1e12 else value

    slips = [
        ("missing factor 2", lambda x: _ess(x, factor=1)),
        ("lag 0 counted", lambda x: _ess(x, first=0)),
        ("all lags summed", lambda x: 1e12),
        *(("capped lags", partial(_ess, cap=cap)) for cap in (20, 25, 30, 40, 50, 100)),
        ("wrong stop", lambda x: _ess(x, beyond=1)),
        ("wrong stop", lambda x: _ess(x, beyond=-1)),
        ("wrong stop", lambda x: len(x) / (1 + 2 * acf(x, len(x) - 1)[1:].clip(0).sum())),
    ]
    chains.append(np.arange(330) + np.resize(chains[0], 330))  # a drift, correlated past lag 100
    require_formula("your ESS", finite_ess, _ess, [(x,) for x in chains], slips)
