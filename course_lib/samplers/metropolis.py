"""Random-walk Metropolis (chapter U18, section 2): MH that proposes y = x + a normal jump."""

from collections.abc import Iterable
from operator import add

import numpy as np
from numpy.typing import ArrayLike

from course_lib.inputs import Array, Point, as_number, as_size, as_widths
from course_lib.inputs.laws import Density
from course_lib.inputs.log_densities import as_continuous_target
from course_lib.running import Block, Plan, in_blocks, run_chains
from course_lib.runs import Chain, Run
from course_lib.samplers.mh import Step, mh_loop
from course_lib.samplers.tuning import tuned_schedule
from course_lib.streams import Seed, as_stream, normals_and_uniforms
from course_lib.targets import normal

RANDOM_WALK = "random-walk Metropolis"


def metropolis(
    log_density: Density,
    starts: ArrayLike,
    n_iter: int = 5000,
    proposal_sd: ArrayLike = 1.0,
    warmup: int | None = None,
    rng: Seed = None,
    *,
    tune: bool = False,
    names: Iterable[str] | None = None,
) -> Run:
    """Random-walk Metropolis, with one chain from each start.

    A step proposes y = x + proposal_sd · z, where z is standard normal. It moves to y if a uniform
    u is below π(y)/π(x), and otherwise records x again. That loop is mh_loop: see `cl.mh_loop??`.

    n_iter counts the start and the warmup, which is half of it by default. proposal_sd is one
    width, or one per parameter. With tune=True it is a first guess, improved during warmup.
    """
    plan, rng = Plan(starts, n_iter, warmup, names), as_stream(rng)
    log_pi = as_continuous_target(log_density, plan.starts)
    sd = as_widths("proposal_sd", proposal_sd, plan.shape)

    def walk(x: Point, n: int, scale: Array = sd) -> Block:
        z, u = normals_and_uniforms(rng, n, plan.shape)
        jumps = z @ scale.T if scale.ndim == 2 else z * scale  # tuning may make the scale a matrix
        return mh_loop(log_pi, x, propose=add, noise=jumps if plan.shape else jumps.tolist(), u=u)

    schedule = tuned_schedule(sd, plan.warmup) if tune else in_blocks
    settings = {"sampler": RANDOM_WALK, "proposal_sd": sd.tolist(), "tune": tune}
    return run_chains(plan, walk, settings, log_pi, schedule)  # calls walk from each start


def mh_sample(
    n_iter: int = 5000,
    start: float = 0.0,
    proposal_sd: float = 1.0,
    target_mean: float = 0.0,
    target_sd: float = 1.0,
    rng: Seed = None,
) -> Chain:
    """One chain of `metropolis` on a normal target, with nothing dropped."""
    target = normal(as_number("target_mean", target_mean), as_number("target_sd", target_sd, 0))
    run = metropolis(target.log_density, [as_number("start", start)], n_iter, proposal_sd, 0, rng)
    return Chain(run.samples[0], float(run.accept_rate[0]))


def mh_steps(
    log_density: Density, start: float, n_steps: int, proposal_sd: float = 1.0, rng: Seed = None
) -> list[Step]:
    """A random walk on a line that reports every proposal and decision."""
    x, sd = as_number("start", start), as_number("proposal_sd", proposal_sd, above=0)
    log_pi = as_continuous_target(log_density, [x])
    n = as_size("n_steps", n_steps, each=len(Step._fields))
    z, u = normals_and_uniforms(as_stream(rng), n, shape=())
    steps: list[Step] = []
    mh_loop(log_pi, x, propose=add, noise=np.multiply(z, sd).tolist(), u=u, steps=steps)
    return steps
