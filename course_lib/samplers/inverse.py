"""The inverse transform (chapter 11.1, section 3): F⁻¹(U) has the distribution function F."""

import numpy as np
from numpy.typing import ArrayLike

from course_lib.inputs import Array, as_size, laws
from course_lib.inputs.functions import evaluate
from course_lib.inputs.laws import Density
from course_lib.inputs.values import as_probabilities
from course_lib.streams import Seed, as_stream


def inverse_transform(
    quantile: Density, n: int, rng: Seed = None, *, vectorised: bool = False
) -> Array:
    """F⁻¹(U), n times. quantile is the function F⁻¹, or a distribution that has one."""
    F_inverse = laws.method(quantile, "ppf", "icdf") or quantile
    U = as_stream(rng).random(as_size("n", n))
    return evaluate("quantile", F_inverse, U, vectorised)


def inverse_transform_discrete(
    probabilities: ArrayLike, n: int, rng: Seed = None, *, values: ArrayLike | None = None
) -> Array:
    """n draws of the values 0, 1, 2, … (or of `values`) with these probabilities."""
    F = np.cumsum(as_probabilities("probabilities", probabilities))
    outcomes = np.arange(len(F)) if values is None else np.atleast_1d(values)
    if len(outcomes) != len(F):
        raise ValueError(f"values has {len(outcomes)} entries; pass {len(F)}, one per probability.")
    U = 1 - as_stream(rng).random(as_size("n", n, each=outcomes[:1].size))  # never 0
    return outcomes[np.searchsorted(F / F[-1], U)]  # the first outcome with F ≥ U
