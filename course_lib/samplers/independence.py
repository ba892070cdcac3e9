"""The independence sampler: Metropolis–Hastings whose proposals ignore the current point."""

from collections.abc import Iterable
from functools import partial
from typing import Any

import numpy as np

from course_lib.inputs import Array, Point, as_log_density, check_starts
from course_lib.runs import Block, Run, in_blocks, plan_run, run_chains
from course_lib.samplers.densities import Draw, evaluate, propose_from
from course_lib.samplers.mh import mh_loop
from course_lib.streams import Seed, as_stream


def independence_sampler(
    log_density: Any,
    log_g: Any,
    starts: Any,
    n_iter: int = 5000,
    warmup: int | None = None,
    rng: Seed = None,
    *,
    draw: Draw | None = None,
    names: Iterable[str] | None = None,
) -> Run:
    """Propose from g and accept with min{1, w(y)/w(x)}, where w = π/g.

    log_g is a distribution, or a log density that comes with draw(n, rng).
    """
    plan, rng = plan_run(starts, n_iter, warmup, names), as_stream(rng)
    check_starts(as_log_density(log_density, plan.shape), plan.starts)
    log_pi, log_proposal = as_log_density(log_density), as_log_density(log_g)

    def advance(x: Point, n: int) -> Block:
        y = propose_from(log_g, draw, n, rng)
        if y.shape[1:] != plan.shape:
            raise ValueError(f"the proposal drew {y[0]}, but a start is {x}; give them one shape.")
        # No proposal depends on the chain, so all the weights can be found first.
        points: Array = np.concatenate([[x], y])
        log_w = evaluate("log_density", log_pi, points, least=-np.inf)
        log_w = log_w - evaluate("log_g", log_proposal, points)
        # The chain then moves among the points' indices, with j proposed at step j.
        path, accepted = mh_loop(log_w.item, 0, lambda i, j: j, range(1, n + 1), rng.random(n))
        return points[path], accepted

    return run_chains(plan, partial(in_blocks, advance), sampler="independence sampler")
