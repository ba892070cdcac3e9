"""Hamiltonian Monte Carlo (chapter U18, section 9): slide a puck in the bowl −log π."""

from collections.abc import Callable, Iterable
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from course_lib.inputs import Point, as_count, as_widths
from course_lib.inputs.laws import Density
from course_lib.inputs.log_densities import as_continuous_target, as_gradient, as_log_value
from course_lib.running import Block, Plan, run_chains
from course_lib.runs import Run
from course_lib.streams import Seed, as_stream

DIVERGENCE = 1000  # a rise in the energy that means the path has broken down, as in Stan


def leapfrog(
    gradient: Callable[..., Point], x: Point, p: Point, step_size: Point, n_steps: int
) -> tuple[Point, Point]:
    """Follow position x and momentum p for n_steps. The map is reversible and keeps volume."""
    slope = gradient(x)
    for _ in range(n_steps):
        p = p + step_size / 2 * slope  # half a step for the momentum,
        x = x + step_size * p  # a whole one for the position,
        slope = gradient(x)
        p = p + step_size / 2 * slope  # and the other half for the momentum
    return x, p


def hmc(
    log_density: Density,
    gradient: Callable[..., ArrayLike],
    starts: ArrayLike,
    n_iter: int = 2000,
    step_size: ArrayLike = 0.1,
    n_leapfrog: int = 10,
    warmup: int | None = None,
    rng: Seed = None,
    *,
    names: Iterable[str] | None = None,
) -> Run:
    """Give x a random momentum p, follow its path, and propose the point where it ends.

    The energy is H = −log π(x) + |p|²/2, and the path is made by leapfrog: see `cl.leapfrog??`.
    gradient(x) is the gradient of log_density. step_size is a number, or one per parameter.
    """
    plan, rng = Plan(starts, n_iter, warmup, names), as_stream(rng)
    log_pi = as_continuous_target(log_density, plan.starts)
    size = as_widths("step_size", step_size, plan.shape)
    n_leapfrog = as_count("n_leapfrog", n_leapfrog)
    slope = as_gradient(gradient, log_pi, plan.starts, size)
    diverged: list[bool] = []

    def advance(x: Point, n: int) -> Block:
        states, accepted, log_pi_x = [], 0, log_pi(x)
        for _ in range(n):
            # 1. Propose. The step's length varies, so that no path keeps returning to its start.
            p = rng.standard_normal(plan.shape or None)
            H_before = -log_pi_x + np.dot(p, p) / 2
            step = (0.5 + rng.random()) * (size if plan.shape else size.item())
            try:
                y, p = leapfrog(slope, x, p, step, n_leapfrog)
                log_pi_y = as_log_value(log_pi(y), y)
                H_after = -log_pi_y + np.dot(p, p) / 2
            except (ValueError, ArithmeticError):  # the path overflowed, or left the support
                H_after = np.inf

            # 2. Decide: accept with probability min{1, exp(H_before − H_after)}.
            diverged.append(not H_after - H_before < DIVERGENCE)
            if not diverged[-1] and np.log(rng.random()) < H_before - H_after:
                x, log_pi_x = y, log_pi_y
                accepted += 1

            # 3. Record, whether or not the chain moved.
            states.append(x)
        return states, accepted

    settings = {"sampler": "HMC", "step_size": size.tolist(), "n_leapfrog": n_leapfrog}
    with np.errstate(all="ignore"):
        run = run_chains(plan, advance, settings, log_pi)  # calls advance from each start
    by_chain = np.reshape(diverged, (len(plan.starts), -1))
    return replace(run, diverged=np.pad(by_chain, [(0, 0), (1, 0)]))  # no step leads to a start
