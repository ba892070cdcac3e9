"""Rejection sampling (chapter 11.1, section 4)."""

from dataclasses import dataclass, field

import numpy as np

from course_lib.inputs import Array, as_number, as_size
from course_lib.inputs.functions import density, progress_bar
from course_lib.inputs.laws import Density
from course_lib.inputs.proposals import Draw, as_proposal
from course_lib.inputs.supports import Given, check_envelope, check_patience, check_support
from course_lib.streams import Seed, as_stream


@dataclass(frozen=True, eq=False)
class Accepted:
    """The output of rejection sampling, and the number of trials that each draw took."""

    samples: Array = field(repr=False)
    trials: Array = field(repr=False)
    accept_rate: float


def rejection_sample(
    f: Density,
    g: Density,
    M: float,
    n: int,
    rng: Seed = None,
    *,
    draw: Draw | None = None,
    vectorised: bool = False,
) -> Accepted:
    """n draws from f, which may lack its constant, given that f ≤ M·g everywhere.

    A trial draws Y from g and a uniform U, and keeps Y if U < f(Y)/(M·g(Y)).
    """
    M, rng = as_number("M", M, above=0), as_stream(rng)
    proposal = as_proposal(g, draw, rng)
    n = as_size("n", n, each=proposal.size)
    check_support(Given("f", f, vectorised), Given("g", g, vectorised), proposal)
    kept, successes = [], []  # the accepted proposals, and the trials at which they came
    found, tried, batch = 0, 0, 1000  # trials are made in growing batches, which is quicker
    with progress_bar(n, "draw") as bar:
        while found < n:
            Y, U = proposal.draw(batch), rng.random(batch)
            f_Y, envelope = density("f", f, Y, vectorised), M * density("g", g, Y, vectorised)
            check_envelope(M, Y, f_Y, envelope)
            accepted = np.flatnonzero(U * envelope < f_Y)[: n - found]

            kept.append(Y[accepted])
            successes.append(tried + 1 + accepted)
            found, tried, batch = found + len(accepted), tried + batch, min(2 * batch, 2**15)
            bar.update(len(accepted))
            check_patience(M, n, found, tried)
    trials = np.diff(np.concatenate(successes), prepend=0)
    return Accepted(np.concatenate(kept), trials, float(n / trials.sum()))
