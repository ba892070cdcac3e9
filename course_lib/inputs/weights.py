"""Check an independence sampler's target and proposal against each other, and at its starts."""

from collections.abc import Callable, Sequence

import numpy as np

from course_lib.inputs import laws
from course_lib.inputs.functions import each_point, evaluate
from course_lib.inputs.laws import Density
from course_lib.inputs.log_densities import as_target, log_function
from course_lib.inputs.proposals import Source
from course_lib.inputs.supports import Given, check_support
from course_lib.inputs.values import Array, Point


def as_log_weight(
    log_density: Density, log_g: Density, g: Source, starts: Sequence[Point], vectorised: bool
) -> Callable[[Array], Array]:
    """The function that gives log w = log π − log g at each of many points."""
    log_pi, log_proposal = log_function("log_density", log_density), log_function("log_g", log_g)
    first = np.array(starts)
    if first.shape[1:] != g.shape:
        raise ValueError(
            f"the proposal drew {g.examples[0]}, but a start is {first[0]}; give them one shape."
        )
    if g.examples.dtype.kind in "biu":
        if (first != first.astype(g.examples.dtype)).any():
            raise ValueError(f"starts is {first}, but the proposal is discrete; pass its values.")
        first = first.astype(g.examples.dtype)

    def log_w(points: Array) -> Array:
        heights = evaluate("log_density", log_pi, points, vectorised, least=-np.inf)
        return heights - evaluate("log_g", log_proposal, points, vectorised)

    check_support(
        Given("log_density", log_density, vectorised, is_log=True),
        Given("log_g", log_g, vectorised, is_log=True),
        g,
    )
    log_w(first)
    many = vectorised and laws.law_of(log_pi) is None
    as_target((lambda x: log_pi(np.array([x]))) if many else log_pi, each_point(first))
    return log_w
