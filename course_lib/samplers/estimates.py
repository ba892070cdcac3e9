"""Expectations from independent draws: Monte Carlo (11.1) and importance sampling (11.2)."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from course_lib.inputs import as_count, check_size
from course_lib.samplers.densities import Draw, density, draw_from, evaluate, propose_from
from course_lib.streams import Seed, as_stream


@dataclass(frozen=True)
class Estimate:
    value: float
    se: float  # standard error
    weight_ess: float  # (Σw)²/Σw², which is n when the weights are equal

    def __repr__(self) -> str:
        return f"{self.value:.4g} ± {self.se:.2g} (standard error)"


def monte_carlo(h: Callable[..., Any], f: Any, n: int, rng: Seed = None) -> Estimate:
    """E h(X) from n draws of f, a distribution or a function draw(n, rng)."""
    check_size("n", n := as_count("n", n, least=2), n)
    terms = evaluate("h", h, draw_from("f", f, n, as_stream(rng)))
    return Estimate(float(terms.mean()), float(terms.std(ddof=1) / np.sqrt(n)), n)


def importance_sampling(
    h: Callable[..., Any],
    f: Any,
    g: Any,
    n: int,
    rng: Seed = None,
    *,
    draw: Draw | None = None,
    self_normalised: bool = False,
) -> Estimate:
    """E h(X) for X ~ f, from n draws of g. If self_normalised, f may lack its constant."""
    check_size("n", n := as_count("n", n, least=2), n)
    y = propose_from(g, draw, n, as_stream(rng))
    h_y, f_y, g_y = evaluate("h", h, y), density("f", f, y), density("g", g, y)
    if not g_y.all():
        raise ValueError(f"g is 0 at its own draw {y[g_y.argmin()]}; make g and draw agree.")
    w = f_y / g_y
    if not w.any():
        raise ValueError(f"f is 0 at all {n} draws of g; choose a g that covers f's support.")
    share = w / w.sum()
    if self_normalised:
        value = share @ h_y
        se = np.linalg.norm(share * (h_y - value))
    else:
        terms = h_y * w
        value, se = terms.mean(), terms.std(ddof=1) / np.sqrt(n)
    return Estimate(float(value), float(se), float(1 / (share @ share)))
