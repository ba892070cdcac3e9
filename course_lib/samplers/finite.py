"""Markov chains on the states 0, …, k − 1. P[i, j] is the probability of a step from i to j."""

from bisect import bisect_right
from itertools import accumulate
from typing import Any

import numpy as np

from course_lib.inputs import Array, as_array, as_count, as_probabilities, check_size
from course_lib.streams import Seed, as_stream


def stationary(P: Any) -> Array:
    """The distribution π with πP = π, which must be the only one."""
    from scipy.sparse.csgraph import connected_components

    P = as_probabilities("P", P, ndim=2)
    # Each class of communicating states that cannot be left has a stationary distribution.
    _, label = connected_components(P > 0, connection="strong")
    source, destination = label[np.argwhere(P > 0).T]
    closed = [
        np.flatnonzero(label == c) for c in np.setdiff1d(label, source[source != destination])
    ]
    if len(closed) > 1:
        raise ValueError(
            f"P has several stationary distributions: a chain never leaves the states "
            f"{closed[0].tolist()}, nor {closed[1].tolist()}. Allow a step between them."
        )
    # Remove the states one by one, rerouting their flow. With no subtraction, nothing cancels.
    A = P[np.ix_(closed[0], closed[0])]
    for k in range(len(A) - 1, 0, -1):
        A[:k, k] /= A[k, :k].sum()
        A[:k, :k] += np.outer(A[:k, k], A[k, :k])
    weights = np.ones(len(A))
    for k in range(1, len(A)):
        weights[k] = weights[:k] @ A[:k, k]
    pi = np.zeros(len(P))
    pi[closed[0]] = weights / weights.sum()
    return pi


def _distribution(name: str, value: Any, k: int) -> Array:
    """A distribution on k states; a single state stands for certainty of it."""
    if np.ndim(value) == 0:
        if as_count(name, value, least=0) >= k:
            raise ValueError(f"{name} is {value}; the states are 0 to {k - 1}.")
        return (np.arange(k) == value).astype(float)
    if len(value) != k:
        raise ValueError(f"{name} has {len(value)} entries; pass {k}, one for each state.")
    return as_probabilities(name, value)


def _pi(P: Array, pi: Any) -> Array:
    return stationary(P) if pi is None else _distribution("pi", pi, len(P))


def flows(P: Any, pi: Any = None) -> Array:
    """π(i)P(i, j), the probability that moves from i to j in a step. π defaults to stationary."""
    P = as_probabilities("P", P, ndim=2)
    return _pi(P, pi)[:, None] * P


def detailed_balance(P: Any, pi: Any = None) -> bool:
    """Whether (11.5) holds: every flow equals the flow back, up to rounding."""
    F = flows(P, pi)
    return bool(np.allclose(F, F.T, rtol=1e-9, atol=0))


def marginals(P: Any, start: Any, n_steps: int) -> Array:
    """The distributions of X₀, …, Xₙ, a row each. start is a state or a distribution."""
    P, n_steps = as_probabilities("P", P, ndim=2), as_count("n_steps", n_steps, least=0)
    check_size("n_steps", n_steps, n_steps * len(P))
    laws = np.empty((n_steps + 1, len(P)))
    laws[0] = _distribution("start", start, len(P))
    for t in range(n_steps):
        laws[t + 1] = laws[t] @ P
    return laws


def distance_to_stationary(P: Any, start: Any, n_steps: int, pi: Any = None) -> Array:
    """The total variation distance from the law of Xₜ to π, for t = 0, …, n."""
    P = as_probabilities("P", P, ndim=2)
    return np.abs(marginals(P, start, n_steps) - _pi(P, pi)).sum(axis=1) / 2


def simulate_chain(P: Any, start: Any, n_iter: int, rng: Seed = None) -> Array:
    """n_iter states, the start first. Each step is an inverse transform on a row of P."""
    P, n_iter = as_probabilities("P", P, ndim=2), as_count("n_iter", n_iter)
    check_size("n_iter", n_iter, n_iter)
    F = np.cumsum([*P, _distribution("start", start, len(P))], axis=1)  # the last row draws X₀
    rows = (F / F[:, -1:]).tolist()
    uniforms = as_stream(rng).random(n_iter).data
    path = accumulate(uniforms, lambda i, u: bisect_right(rows[i], u), initial=len(P))
    return np.fromiter(path, np.int64, n_iter + 1)[1:]


def mh_matrix(weights: Any, Q: Any) -> Array:
    """The exact Metropolis–Hastings matrix for the target π ∝ weights and the proposal Q."""
    Q, pi = as_probabilities("Q", Q, ndim=2), as_array("weights", weights)
    if pi.shape != (len(Q),) or (pi < 0).any() or not pi.any():
        raise ValueError(f"weights is {pi}; pass {len(Q)} non-negative numbers, not all 0.")
    proposed = pi[:, None] * Q
    alpha = np.divide(proposed.T, proposed, out=np.ones_like(Q), where=proposed > proposed.T)
    P = Q * alpha  # (11.6)
    return P + np.diag((Q - P).sum(axis=1))  # a rejected proposal stays put
