"""Autocorrelation, and what it costs: effective sample size and Monte Carlo standard error."""

from typing import Any

import numpy as np
from scipy import fft

from course_lib.diagnostics.rhat import normal_scores, split
from course_lib.inputs import Array, as_count
from course_lib.inputs.draws import per_parameter

LEAST_DRAWS = 12  # a chain's halves must reach the first pair of lags


def autocovariance(x: Array, n_lags: int) -> Array:
    """The chains' average autocovariance, dividing by n, at lags 0 to n_lags − 1."""
    m, n = x.shape
    size = fft.next_fast_len(n + n_lags, real=True)  # padding stops the lags wrapping round
    spectrum = fft.rfft(x - x.mean(axis=1, keepdims=True), size)
    power = (spectrum.real**2 + spectrum.imag**2).sum(axis=0)
    return fft.irfft(power, size)[:n_lags] / (m * n)


def acf(x: Any, max_lag: int = 50) -> Array:
    """Autocorrelation at lags 0 to max_lag. Several chains pool their autocovariances."""
    n_lags = as_count("max_lag", max_lag, least=0) + 1

    def of(x: Array) -> Array:
        if x.shape[1] < n_lags:
            raise ValueError(f"max_lag is {max_lag}; it must be below the {x.shape[1]} draws.")
        if (x == x[:, :1]).all():
            return np.full(n_lags, np.nan)
        gamma = autocovariance(x, n_lags)
        return gamma / gamma[0]

    return per_parameter(of, x, least=2)


def ess(x: Array) -> float:
    """S/τ for chains that are already split, where τ = 1 + 2(ρ₁ + ρ₂ + …)."""
    if x.min() == x.max():
        return np.nan
    n, S = x.shape[1], x.size
    for n_lags in (min(n, 6 + n // 8), n):  # the sum nearly always stops among the early lags
        gamma = autocovariance(x, n_lags)
        W, V_hat = gamma[0] * n / (n - 1), gamma[0] + x.mean(axis=1).var(ddof=1)
        rho = 1 - (W - gamma) / V_hat
        rho[0] = 1
        # Geyer's rule: add pairs of lags while they are positive; what follows is noise.
        pairs = rho[:-1:2] + rho[1::2]
        stops = (pairs <= 0) | (2 * np.arange(len(pairs)) >= n - 5)
        if stops.any():
            break
    k = stops.argmax()
    last = rho[2 * k] if rho[2 * k] > 0 or pairs[k] >= 0 else 0
    tau = -1 + 2 * np.minimum.accumulate(pairs[:k]).sum() + last
    return float(S / max(tau, 1 / np.log10(S)))


def tail_ess(x: Array, q5: float, q95: float) -> float:
    return float(np.min([ess(split(x <= q).astype(float)) for q in (q5, q95)]))


def mcse(x: Array) -> float:
    return float(x.std(ddof=1) / np.sqrt(ess(split(x))))


def ess_bulk(draws: Any) -> Any:
    """How many independent draws would locate the centre as well. Aim above 400."""
    return per_parameter(lambda x: ess(normal_scores(split(x))), draws, LEAST_DRAWS)


def ess_tail(draws: Any) -> Any:
    """The same for the 5% and 95% quantiles, whichever is worse."""
    return per_parameter(lambda x: tail_ess(x, *np.quantile(x, [0.05, 0.95])), draws, LEAST_DRAWS)


def mcse_sd(draws: Any) -> Any:
    """The Monte Carlo standard error of the sd: that of the variance, over twice the sd."""
    return per_parameter(lambda x: mcse((x - x.mean()) ** 2) / (2 * x.std()), draws, LEAST_DRAWS)


def mcse_mean(draws: Any) -> Any:
    """The Monte Carlo standard error of the mean, sd/√ESS."""
    return per_parameter(mcse, draws, LEAST_DRAWS)
