"""The Gibbs sampler (chapter 11.1, section 7)."""

from collections.abc import Callable, Iterable, Sequence

from numpy.typing import ArrayLike

from course_lib.inputs import Array, as_choice
from course_lib.inputs.conditionals import as_updates
from course_lib.running import Block, Plan, run_chains
from course_lib.runs import Run
from course_lib.streams import Seed, as_stream


def gibbs(
    conditionals: Sequence[Callable[..., ArrayLike]],
    starts: ArrayLike,
    n_iter: int = 5000,
    warmup: int | None = None,
    rng: Seed = None,
    *,
    order: str = "fixed",
    names: Iterable[str] | None = None,
) -> Run:
    """Redraw one coordinate at a time from its full conditional, given the newest of the others.

    conditionals[i](x, rng) draws coordinate i. One that returns k values draws the next k
    coordinates together. An iteration is a sweep of one update for each conditional: in turn, or
    picked independently and uniformly if order is "random".
    """
    plan, rng = Plan(starts, n_iter, warmup, names), as_stream(rng)
    at_random = as_choice("order", order, {"fixed": False, "random": True})
    updates = as_updates(conditionals, plan.starts[0], rng)  # (coordinates, conditional) pairs
    d = len(updates)

    def advance(x: Array, n: int) -> Block:
        states = []
        for _ in range(n):
            x = x.copy()
            sweep = [updates[int(d * u)] for u in rng.random(d)] if at_random else updates
            for i, conditional in sweep:
                x[i] = conditional(x, rng)  # x already holds every update made so far
            states.append(x)
        return states, n  # Gibbs accepts all n moves

    return run_chains(plan, advance, {"sampler": "Gibbs", "order": order})
