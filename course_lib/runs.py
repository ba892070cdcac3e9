"""What every Markov chain sampler shares: running chains in blocks, and storing them."""

import reprlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from tqdm import tqdm

from course_lib.inputs import Array, Point, as_array, as_count, as_names, as_warmup, check_size

Block = tuple[Any, float]  # some consecutive states, and how many moves were accepted
Advance = Callable[[Point, int], Block]  # takes n steps from the state x
BLOCK_SIZE = 1000  # changing this changes the draws that a NumPy seed gives


@dataclass(frozen=True, eq=False)
class Chain:
    """One chain, with its start as the first sample."""

    samples: Array = field(repr=False)
    accept_rate: float


@dataclass(frozen=True, eq=False, repr=False)
class Run:
    """Several chains. The arrays are (chain, draw), or (chain, draw, parameter)."""

    samples: Array  # every state, the start and the warmup included
    warmup: int
    accept_rate: Array  # of each chain, over all its steps
    names: tuple[str, ...] = ("x",)
    settings: dict[str, Any] = field(default_factory=dict)
    divergences: int = 0  # after warmup; only HMC has them

    @property
    def draws(self) -> Array:
        """The states after warmup."""
        return self.samples[:, self.warmup :]

    def with_warmup(self, warmup: int) -> "Run":
        """The same chains, with another number of states dropped."""
        return replace(self, warmup=as_warmup(warmup, self.samples.shape[1]))

    def __repr__(self) -> str:
        chains, draws = self.draws.shape[:2]
        return f"Run({chains} × {draws} draws of {', '.join(self.names)}; warmup {self.warmup})"


@dataclass
class Plan:
    """The checked starts, length and names of a run that is about to be made."""

    starts: list[Point]
    shape: tuple[int, ...]  # of one point
    n_iter: int
    warmup: int
    names: tuple[str, ...]


def plan_run(starts: Any, n_iter: int, warmup: int | None, names: Iterable[str] | None) -> Plan:
    array = np.atleast_1d(as_array("starts", starts))
    if array.size == 0 or array.ndim > 2:
        raise ValueError(
            f"starts is {reprlib.repr(starts)}; pass one number or one vector for each chain."
        )
    n_iter = as_count("n_iter", n_iter, least=2)
    warmup = n_iter // 2 if warmup is None else as_warmup(warmup, n_iter)
    check_size("n_iter", n_iter, n_iter * array.size)
    points = array.tolist() if array.ndim == 1 else list(array.copy())
    return Plan(points, array.shape[1:], n_iter, warmup, as_names(names, array.shape[1:]))


def in_blocks(advance: Advance, x: Point, n_steps: int) -> Iterator[Block]:
    """Take n_steps from x a block at a time, which keeps the noise drawn ahead small."""
    for done in range(0, n_steps, BLOCK_SIZE):
        states, accepted = advance(x, min(BLOCK_SIZE, n_steps - done))
        x, states = states[-1], np.array(states)
        yield states, accepted


def run_chains(plan: Plan, chain: Callable[[Point, int], Iterator[Block]], **settings: Any) -> Run:
    """Store chain(start, n_steps) for each start in turn. Progress shows after two seconds."""
    samples = np.empty((len(plan.starts), plan.n_iter, *plan.shape))
    accepted = np.zeros(len(plan.starts))
    n_steps = plan.n_iter - 1
    with tqdm(total=len(plan.starts) * n_steps, delay=2, leave=False, unit="step") as progress:
        for c, start in enumerate(plan.starts):
            samples[c, 0], t = start, 1
            for states, n_accepted in chain(start, n_steps):
                samples[c, t : t + len(states)] = states
                accepted[c] += n_accepted
                t += len(states)
                progress.update(len(states))
    return Run(samples, plan.warmup, accepted / n_steps, plan.names, settings)
