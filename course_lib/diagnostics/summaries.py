"""Point estimates, intervals, and the table that puts them beside the diagnostics."""

import math
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from course_lib.diagnostics.ess import LEAST_DRAWS, ess, mcse, tail_ess
from course_lib.diagnostics.rhat import normal_scores, ranked_rhat, split
from course_lib.inputs import Array, as_number
from course_lib.inputs.draws import parameters, per_parameter

if TYPE_CHECKING:
    import pandas as pd


def hdi(draws: Any, prob: float = 0.95) -> Any:
    """The narrowest interval that holds this share of the draws, as (low, high)."""
    prob = as_number("prob", prob, above=0, below=1)

    def of(x: Array) -> tuple[float, float]:
        x, k = np.sort(x, axis=None), math.ceil(prob * x.size)
        if k >= x.size:
            raise ValueError(f"draws has {x.size} values, too few for prob={prob}. Run for longer.")
        i = np.argmin(x[k:] - x[:-k])
        return float(x[i]), float(x[i + k])

    return per_parameter(of, draws, least=1)


def kde(x: Array, widen: float = 1.0) -> tuple[Array, Array]:
    """A grid, and on it a kernel density estimate: a fine histogram, smoothed by a normal."""
    from scipy.ndimage import gaussian_filter1d

    centre = np.median(x)
    x = x - centre
    q1, q3 = np.quantile(x, [0.25, 0.75])
    spread = min(x.std(), (q3 - q1) / 1.34) or x.std()
    bandwidth = widen * 0.9 * spread * x.size**-0.2  # Silverman's rule
    # A few wild draws must not stretch the grid.
    low, high = max(x.min(), q1 - 500 * spread), min(x.max(), q3 + 500 * spread)
    counts, edges = np.histogram(x, math.ceil(20 * (high - low) / bandwidth), (low, high))
    width = edges[1] - edges[0]
    # Reflecting at the ends keeps a peak that lies on the edge of the support.
    density = gaussian_filter1d(counts / (x.size * width), bandwidth / width, mode="reflect")
    return centre + edges[:-1] + width / 2, density


def map_estimate(draws: Any) -> Any:
    """The peak of each parameter's kernel density estimate."""

    def of(x: Array) -> float:
        if x.min() == x.max():
            return float(x.min())
        grid, density = kde(x, widen=2)  # finding a peak takes more smoothing than a curve does
        return float(grid[density.argmax()])

    return per_parameter(of, draws, least=1)


class Measures(NamedTuple):
    q5: float
    median: float
    q95: float
    rhat: float
    ess_bulk: float
    ess_tail: float


def measure(x: Array) -> Measures:
    """R-hat and both ESS, sharing their quantiles and their scores."""
    q5, median, q95 = np.quantile(np.sort(x, axis=None), [0.05, 0.5, 0.95])
    z = normal_scores(split(x))
    rhat = ranked_rhat(z, np.abs(x - median))
    return Measures(q5, median, q95, rhat, ess(z), tail_ess(x, q5, q95))


def describe(x: Array) -> dict[str, float]:
    """One row of the summary."""
    m = measure(x)
    mad = 1.4826 * np.median(np.abs(x - m.median))
    centre = {"mean": x.mean(), "median": m.median, "sd": x.std(ddof=1), "mad": mad}
    return centre | m._asdict() | {"mcse_mean": mcse(x)}


def summary(draws: Any) -> "pd.DataFrame":
    """Estimates and diagnostics, with a row for each parameter."""
    import pandas as pd

    named = parameters(draws, LEAST_DRAWS)
    return pd.DataFrame([describe(x) for x in named.values()], index=list(named))
