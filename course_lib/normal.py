"""The normal quantile function for large arrays, from the standard library's."""

from statistics import NormalDist

import numpy as np
from numpy.polynomial import Chebyshev

from course_lib.inputs import Array

# In the lower half, Φ⁻¹(p) is so smooth in log(−log p) that one polynomial gives it to 10⁻¹².
_CURVE = Chebyshev.interpolate(
    lambda s: np.array([NormalDist().inv_cdf(p) for p in np.exp(-np.exp(s))]),
    deg=14,
    domain=np.log(-np.log([0.5, 1e-9])),
)


def normal_quantile(p: Array) -> Array:
    """Φ⁻¹(p), for p from 10⁻⁹ to 1 − 10⁻⁹."""
    return np.copysign(_CURVE(np.log(-np.log(np.minimum(p, 1 - p)))), p - 0.5)
