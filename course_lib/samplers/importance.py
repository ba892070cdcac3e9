"""Importance sampling (chapter 11.1, section 2)."""

import numpy as np

from course_lib.estimates import Estimate, with_error_bar
from course_lib.inputs import as_size
from course_lib.inputs.functions import density, evaluate
from course_lib.inputs.laws import Density, Function
from course_lib.inputs.proposals import Draw, as_proposal
from course_lib.inputs.supports import Given, check_weights, importance_gap
from course_lib.streams import Seed, as_stream


def importance_sampling(
    h: Function,
    f: Density,
    g: Density,
    n: int,
    rng: Seed = None,
    *,
    draw: Draw | None = None,
    self_normalised: bool = False,
    vectorised: bool = False,
) -> Estimate:
    """(11.2): E h(X) for X ~ f, as the mean of h(Y)·w(Y) over n draws Y of g, where w = f/g.

    If self_normalised, the sum is divided by Σw instead of n, and f may lack its constant.
    """
    proposal = as_proposal(g, draw, as_stream(rng))
    n = as_size("n", n, each=proposal.size, least=2)
    f_and_g = Given("f", f, vectorised), Given("g", g, vectorised)
    gap = importance_gap(*f_and_g, proposal, h, self_normalised)

    Y = proposal.draw(n)
    f_Y, g_Y = density("f", f, Y, vectorised), density("g", g, Y, vectorised)
    check_weights(Y, f_Y, g_Y)
    h_Y, w = evaluate("h", h, Y, vectorised), f_Y / g_Y
    W = w / w.sum()
    if self_normalised:
        value = W @ h_Y
        terms = W * (h_Y - value)
        se = np.sqrt(terms @ terms)
    else:
        terms = h_Y * w
        value, se = terms.mean(), terms.std(ddof=1) / np.sqrt(n)
    return with_error_bar(value, se, terms, weight_ess=1 / (W @ W), gap=gap)
