"""The independence sampler (chapter 11.1, section 6): MH whose proposals ignore where it is."""

from collections.abc import Iterable
from operator import attrgetter
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from course_lib.inputs import Point
from course_lib.inputs.functions import each_point
from course_lib.inputs.laws import Density
from course_lib.inputs.proposals import Draw, as_proposal
from course_lib.inputs.weights import as_log_weight
from course_lib.running import Block, Plan, run_chains
from course_lib.runs import Run
from course_lib.samplers.mh import mh_loop
from course_lib.streams import Seed, as_stream


class Weighted(NamedTuple):
    point: Point
    log_w: float


def independence_sampler(
    log_density: Density,
    log_g: Density,
    starts: ArrayLike,
    n_iter: int = 5000,
    warmup: int | None = None,
    rng: Seed = None,
    *,
    draw: Draw | None = None,
    vectorised: bool = False,
    names: Iterable[str] | None = None,
) -> Run:
    """Propose y from g, and accept with probability min{1, w(y)/w(x)}, where w = π/g.

    That is mh_loop with w in the place of π: see `cl.mh_loop??`.
    log_g is a distribution, or a log density that comes with draw(n, rng).
    """
    plan, rng = Plan(starts, n_iter, warmup, names), as_stream(rng)
    g = as_proposal(log_g, draw, rng)
    log_w = as_log_weight(log_density, log_g, g, plan.starts, vectorised)  # of many points

    def advance(x: Point, n: int) -> Block:
        y = g.draw(n)  # no proposal depends on the chain, so all can be drawn and weighed first
        proposals = map(Weighted, each_point(y), log_w(y).tolist())
        current = Weighted(x, log_w(np.array([x], dtype=y.dtype)).item())
        path, accepted = mh_loop(attrgetter("log_w"), current, _take, proposals, rng.random(n))
        return [state.point for state in path], accepted

    return run_chains(plan, advance, {"sampler": "independence sampler"})


def _take(current: Weighted, proposal: Weighted) -> Weighted:
    """The proposal rule: take the next draw of g, wherever the chain is."""
    return proposal
