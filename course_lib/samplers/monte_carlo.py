"""Monte Carlo integration (chapter 11.1, section 1)."""

import numpy as np

from course_lib.estimates import Estimate, with_error_bar
from course_lib.inputs import as_size
from course_lib.inputs.functions import evaluate
from course_lib.inputs.laws import Distribution, Function
from course_lib.inputs.proposals import Draw, Source
from course_lib.streams import Seed, as_stream


def monte_carlo(
    h: Function, f: Distribution | Draw, n: int, rng: Seed = None, *, vectorised: bool = False
) -> Estimate:
    """(11.1): the mean of h(X) over n draws of f, a distribution or a function draw(n, rng)."""
    source = Source("f", f, as_stream(rng))
    n = as_size("n", n, each=source.size, least=2)
    terms = evaluate("h", h, source.draw(n), vectorised)
    return with_error_bar(terms.mean(), terms.std(ddof=1) / np.sqrt(n), terms, weight_ess=n)
