"""R-hat: do the chains agree? In these files x is one parameter's (chain, draw) array."""

from typing import Any

import numpy as np
from scipy.special import ndtri

from course_lib.inputs import Array
from course_lib.inputs.draws import per_parameter


def split(x: Array) -> Array:
    """Treat each half of a chain as a chain. An odd length loses its middle draw."""
    n = x.shape[1] // 2
    return np.concatenate([x[:, :n], x[:, -n:]])


def normal_scores(x: Array) -> Array:
    """Replace each draw by the normal quantile of its rank among all draws."""
    order = np.argsort(x, axis=None)
    ordered = x.ravel()[order]
    # Equal draws fill the places from one edge to the next, and share their average rank.
    edges = np.flatnonzero(np.concatenate([[True], ordered[1:] != ordered[:-1], [True]]))
    ranks = (edges[:-1] + edges[1:] + 1) / 2
    z = np.empty(x.size)
    z[order] = np.repeat(ndtri((ranks - 3 / 8) / (x.size + 1 / 4)), np.diff(edges))
    return z.reshape(x.shape)


def variances(x: Array) -> tuple[float, float]:
    """W, the variance within chains, and V̂, which adds the variance between them."""
    n = x.shape[1]
    W = x.var(axis=1, ddof=1).mean()
    return W, (n - 1) / n * W + x.mean(axis=1).var(ddof=1)


def variance_ratio(x: Array) -> float:
    """√(V̂/W): NaN if all draws are equal, and infinite if each chain sits on its own value."""
    if (x == x[:, :1]).all():
        return np.nan if (x == x[0, 0]).all() else np.inf
    W, V_hat = variances(x)
    return float(np.sqrt(V_hat / W))


def ranked_rhat(z: Array, distance: Array) -> float:
    """The larger R-hat of the scores z and of the draws' distances from their median."""
    return float(np.maximum(variance_ratio(z), variance_ratio(normal_scores(split(distance)))))


def rhat(draws: Any) -> Any:
    """Split, rank-normalised and folded R-hat. Aim below 1.01."""

    def of(x: Array) -> float:
        return ranked_rhat(normal_scores(split(x)), np.abs(x - np.median(x)))

    return per_parameter(of, draws, least=4)


def rhat_split(draws: Any) -> Any:
    """R-hat of the half-chains, without ranks."""
    return per_parameter(lambda x: variance_ratio(split(x)), draws, least=4)


def rhat_classic(draws: Any) -> Any:
    """√(V̂/W) of the whole chains, without ranks."""

    def of(x: Array) -> float:
        if len(x) < 2:
            raise ValueError("draws holds 1 chain; classic R-hat compares two or more. Use rhat.")
        return variance_ratio(x)

    return per_parameter(of, draws, least=2)
