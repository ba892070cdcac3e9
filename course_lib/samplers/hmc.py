"""Hamiltonian Monte Carlo: propose by sliding a particle over the surface −log π."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from course_lib.inputs import Array, Point, as_count, as_log_density, as_widths, check_starts
from course_lib.runs import Block, Run, plan_run, run_chains
from course_lib.streams import Seed, as_stream

DIVERGENCE = 1000  # an error in the energy that means the path has broken down, as in Stan


def leapfrog(
    gradient: Callable[[Point], Point], x: Point, p: Point, step_size: Any, n_steps: int
) -> tuple[Point, Point]:
    """Follow position x and momentum p for n_steps. The map is reversible and keeps volume."""
    p = p + step_size / 2 * gradient(x)
    for _ in range(n_steps - 1):
        x = x + step_size * p
        p = p + step_size * gradient(x)
    x = x + step_size * p
    return x, p + step_size / 2 * gradient(x)


def hmc(
    log_density: Any,
    gradient: Callable[[Point], Any],
    starts: Any,
    n_iter: int = 2000,
    step_size: Any = 0.1,
    n_leapfrog: int = 10,
    warmup: int | None = None,
    rng: Seed = None,
    *,
    names: Iterable[str] | None = None,
) -> Run:
    """gradient(x) is the gradient of log_density. step_size is a number, or one per parameter."""
    plan, rng = plan_run(starts, n_iter, warmup, names), as_stream(rng)
    log_pi, grad = as_log_density(log_density, plan.shape), as_log_density(gradient, plan.shape)
    size, n_leapfrog = (
        as_widths("step_size", step_size, plan.shape),
        as_count("n_leapfrog", n_leapfrog),
    )
    check_starts(log_pi, plan.starts)
    for x in plan.starts:
        if np.shape(slope := grad(x)) != plan.shape or not np.isfinite(slope).all():
            raise ValueError(f"gradient is {slope} at {x}; return a finite number per parameter.")
    divergences = 0

    def force(x: Point) -> Array:
        return np.asarray(grad(x))

    def chain(x: Point, n_steps: int) -> Iterator[Block]:
        nonlocal divergences
        log_pi_x = log_pi(x)
        for t in range(1, n_steps + 1):
            p = rng.standard_normal(plan.shape or None)
            jitter = 0.5 + rng.random()  # so that no path keeps returning to where it began
            try:
                with np.errstate(all="ignore"):  # a divergent path may overflow
                    y, q = leapfrog(force, x, p, jitter * size, n_leapfrog)
                    log_pi_y = log_pi(y)
                    log_r = (log_pi_y - np.dot(q, q) / 2) - (log_pi_x - np.dot(p, p) / 2)
            except ArithmeticError:
                log_r = -np.inf
            diverged = not -DIVERGENCE < log_r < np.inf
            divergences += diverged and t >= plan.warmup
            if accepted := not diverged and np.log(rng.random()) < log_r:
                x, log_pi_x = y, log_pi_y
            yield [x], accepted

    run = run_chains(plan, chain, sampler="HMC", step_size=size.tolist(), n_leapfrog=n_leapfrog)
    return replace(run, divergences=divergences)
