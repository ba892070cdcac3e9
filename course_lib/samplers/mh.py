"""Metropolis–Hastings: one loop, and the samplers that differ only in how they propose."""

from collections.abc import Callable, Iterable, Iterator
from copy import copy
from functools import partial
from itertools import repeat
from math import inf, isfinite
from operator import add
from typing import Any, NamedTuple

import numpy as np

from course_lib.inputs import (
    Array,
    LogDensity,
    Point,
    as_count,
    as_log_density,
    as_number,
    as_widths,
    check_size,
    check_starts,
)
from course_lib.runs import Block, Chain, Run, in_blocks, plan_run, run_chains
from course_lib.samplers.tuning import tuned_chain
from course_lib.streams import Seed, Stream, as_stream, normals_and_uniforms
from course_lib.targets import normal

RANDOM_WALK = "random-walk Metropolis"


class Step(NamedTuple):
    """One iteration: from x, the proposal y was accepted if log_u < log_r."""

    x: Point
    y: Point
    log_r: float
    log_u: float
    accepted: bool


def mh_loop(
    log_pi: LogDensity,
    x: Point,
    propose: Callable[[Point, Any], Point],
    noise: Iterable[Any],
    u: Array,
    log_hastings: Callable[[Point, Point], float] | None = None,
    steps: list[Step] | None = None,
) -> Block:
    """Take one step for each uniform in u, accepting with the probability α of (11.6)."""
    states, accepted = [], 0
    log_pi_x = log_pi(x)
    for z, log_u in zip(noise, np.log(u).data):  # .data yields plain floats, which are quick
        y = propose(x, z)
        log_pi_y = log_pi(y)
        if not log_pi_y < inf:  # NaN or +inf
            raise ValueError(
                f"log_density is {log_pi_y} at the proposal {y}; "
                "make it return -inf outside the support, and a finite number inside."
            )
        log_r = log_pi_y - log_pi_x
        if log_hastings is not None and log_r > -inf:
            log_r += log_hastings(x, y)  # log q(y, x) − log q(x, y)
        if steps is not None:
            steps.append(Step(x, y, log_r, log_u, log_u < log_r))
        if log_u < log_r:
            x, log_pi_x = y, log_pi_y
            accepted += 1
        states.append(x)  # after a rejection, x is recorded again
    return states, accepted


def random_walk(
    log_pi: LogDensity, rng: Stream, scale: Array, x: Point, n: int, steps: list[Step] | None = None
) -> Block:
    """Take n steps that propose x + scale · z, where z is standard normal."""
    z, u = normals_and_uniforms(rng, n, np.shape(x))
    jumps = z @ scale.T if scale.ndim == 2 else z * scale  # a matrix correlates the jumps
    return mh_loop(log_pi, x, add, jumps.data if z.ndim == 1 else jumps, u, steps=steps)


def metropolis(
    log_density: Any,
    starts: Any,
    n_iter: int = 5000,
    proposal_sd: Any = 1.0,
    warmup: int | None = None,
    rng: Seed = None,
    *,
    tune: bool = False,
    names: Iterable[str] | None = None,
) -> Run:
    """Random-walk Metropolis, with one chain from each start.

    n_iter counts the start and the warmup, which is half of it by default. proposal_sd is one
    width, or one per parameter. With tune=True it is a first guess, improved during warmup.
    """
    plan, rng = plan_run(starts, n_iter, warmup, names), as_stream(rng)
    log_pi = as_log_density(log_density, plan.shape)
    sd = as_widths("proposal_sd", proposal_sd, plan.shape)
    check_starts(log_pi, plan.starts)
    walk = partial(random_walk, log_pi, rng)

    def chain(x: Point, n_steps: int) -> Iterator[Block]:
        if tune:
            return tuned_chain(walk, sd, plan.warmup, x, n_steps)
        return in_blocks(partial(walk, sd), x, n_steps)

    return run_chains(plan, chain, sampler=RANDOM_WALK, proposal_sd=sd.tolist(), tune=tune)


def mh_sample(
    n_iter: int = 5000,
    start: float = 0.0,
    proposal_sd: float = 1.0,
    target_mean: float = 0.0,
    target_sd: float = 1.0,
    rng: Seed = None,
) -> Chain:
    """One random-walk chain on a normal target, with nothing dropped."""
    target = normal(as_number("target_mean", target_mean), as_number("target_sd", target_sd, 0))
    run = metropolis(target.log_density, [as_number("start", start)], n_iter, proposal_sd, 0, rng)
    return Chain(run.samples[0], float(run.accept_rate[0]))


def mh_steps(
    log_density: Any, start: float, n_steps: int, proposal_sd: float = 1.0, rng: Seed = None
) -> list[Step]:
    """A random walk on a line that reports every proposal and decision."""
    log_pi, x = as_log_density(log_density), as_number("start", start)
    sd, n = as_number("proposal_sd", proposal_sd, above=0), as_count("n_steps", n_steps)
    check_size("n_steps", n, n * len(Step._fields))
    check_starts(log_pi, [x])
    steps: list[Step] = []
    random_walk(log_pi, as_stream(rng), np.array(sd), x, n, steps)
    return steps


def metropolis_hastings(
    log_density: Any,
    starts: Any,
    propose: Callable[[Point, Stream], Point],
    log_q: Callable[[Point, Point], float],
    n_iter: int = 5000,
    warmup: int | None = None,
    rng: Seed = None,
    *,
    names: Iterable[str] | None = None,
) -> Run:
    """MH with any proposal: propose(x, rng) draws y, and log_q(x, y) is its log density."""
    plan, rng = plan_run(starts, n_iter, warmup, names), as_stream(rng)
    log_pi = as_log_density(log_density, plan.shape)
    check_starts(log_pi, plan.starts)

    def checked_propose(x: Point, rng: Stream) -> Point:
        y = np.array(propose(copy(x), rng), dtype=float)
        if y.shape != plan.shape:
            raise ValueError(f"propose returned {y} from {x}; return one point of the same shape.")
        return y if plan.shape else y.item()

    def log_hastings(x: Point, y: Point) -> float:
        there, back = log_q(x, y), log_q(y, x)
        if not (isfinite(there) and back < inf):
            raise ValueError(
                f"log_q is {there} from {x} to {y}, and {back} on the way back; "
                "log_q(x, y) must be the log density with which propose draws y from x."
            )
        return back - there

    def advance(x: Point, n: int) -> Block:
        return mh_loop(log_pi, x, checked_propose, repeat(rng), rng.random(n), log_hastings)

    return run_chains(plan, partial(in_blocks, advance), sampler="Metropolis–Hastings")
