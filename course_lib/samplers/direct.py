"""Exact, independent draws: the inverse transform and rejection sampling."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from tqdm import tqdm

from course_lib.inputs import Array, as_count, as_number, as_probabilities, check_size
from course_lib.samplers.densities import Draw, density, evaluate, propose_from
from course_lib.streams import Seed, as_stream

PATIENCE = 10**6  # trials after which a hopeless rejection loop is given up
MAX_TRIALS = 10**9


def inverse_transform(quantile: Any, n: int, rng: Seed = None) -> Array:
    """F⁻¹(U), n times. quantile is the function F⁻¹, or a distribution that has one."""
    check_size("n", n := as_count("n", n), n)
    inverse = getattr(quantile, "ppf", getattr(quantile, "icdf", quantile))
    return evaluate("quantile", inverse, as_stream(rng).random(n))


def inverse_transform_discrete(
    probabilities: Any, n: int, rng: Seed = None, *, values: Any = None
) -> Array:
    """n draws of the values 0, 1, 2, … (or of `values`) with these probabilities."""
    check_size("n", n := as_count("n", n), n)
    F = np.cumsum(as_probabilities("probabilities", probabilities))
    if values is not None and len(values) != len(F):
        raise ValueError(f"values has {len(values)} entries; pass {len(F)}, one per probability.")
    k = np.searchsorted(F / F[-1], 1 - as_stream(rng).random(n))  # the least k with F(k) ≥ U > 0
    return k if values is None else np.asarray(values)[k]


@dataclass(frozen=True, eq=False)
class Accepted:
    """The output of rejection sampling, and the number of trials that each draw took."""

    samples: Array = field(repr=False)
    trials: Array = field(repr=False)
    accept_rate: float


def rejection_sample(
    f: Any, g: Any, M: float, n: int, rng: Seed = None, *, draw: Draw | None = None
) -> Accepted:
    """n draws from f, which may lack its constant, given that f ≤ M·g everywhere."""
    M, n, rng = as_number("M", M, above=0), as_count("n", n), as_stream(rng)
    check_size("n", n, n)
    kept, successes = [], []  # the accepted proposals, and the trials at which they came
    found, tried, batch = 0, 0, 1000
    with tqdm(total=n, delay=2, leave=False, unit="draw") as progress:
        while found < n:
            y = propose_from(g, draw, batch, rng)
            check_size("n", n, n * y[0].size)
            f_y, envelope = density("f", f, y), M * density("g", g, y)
            if (above := f_y > envelope * (1 + 1e-12)).any():
                i = above.argmax()
                raise ValueError(
                    f"M is {M:g}, but at {y[i]} f is {f_y[i]:.6g} and M·g only {envelope[i]:.6g}. "
                    "Raise M, or choose a g with heavier tails."
                )
            hits = np.flatnonzero(rng.random(batch) * envelope < f_y)[: n - found]
            kept.append(y[hits])
            successes.append(tried + 1 + hits)
            found, tried = found + len(hits), tried + batch
            progress.update(len(hits))
            if tried >= PATIENCE and n * tried > found * MAX_TRIALS:
                raise ValueError(
                    f"M is {M:g}, and only {found} of {tried:,} proposals were accepted: "
                    f"{n:,} draws would take too long. Lower M, or choose a g closer to f."
                )
            batch = min(2 * batch, 2**15)
    trials = np.diff(np.concatenate(successes), prepend=0)
    return Accepted(np.concatenate(kept), trials, float(n / trials.sum()))
