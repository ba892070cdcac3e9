"""The Gibbs sampler: redraw one coordinate at a time from its full conditional."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from math import isfinite
from numbers import Real
from typing import Any

from course_lib.inputs import Array
from course_lib.runs import Block, Run, in_blocks, plan_run, run_chains
from course_lib.streams import Seed, Stream, as_stream

Conditional = Callable[[Array, Stream], float]


def gibbs(
    conditionals: Sequence[Conditional],
    starts: Any,
    n_iter: int = 5000,
    warmup: int | None = None,
    rng: Seed = None,
    *,
    order: str = "fixed",
    names: Iterable[str] | None = None,
) -> Run:
    """conditionals[i](x, rng) draws coordinate i given the others.

    An iteration makes d updates: of each coordinate in turn, or of coordinates picked
    independently and uniformly if order is "random".
    """
    plan, rng, d = plan_run(starts, n_iter, warmup, names), as_stream(rng), len(conditionals)
    if plan.shape != (d,):
        raise ValueError(
            f"starts begins with {plan.starts[0]}; pass a list with one start for each chain, "
            f"each a vector with one value for each of the {d} conditionals."
        )
    if order not in ("fixed", "random"):
        raise ValueError(f"order is {order!r}; pass 'fixed' or 'random'.")

    def advance(x: Array, n: int) -> Block:
        states = []
        for _ in range(n):
            x = x.copy()
            for i in range(d) if order == "fixed" else (d * rng.random(d)).astype(int).tolist():
                value = conditionals[i](x.copy(), rng)  # sees every update made so far
                if not (isinstance(value, float | Real) and isfinite(value)):
                    raise ValueError(
                        f"conditionals[{i}] returned {value!r} at {x}; "
                        "it must draw and return one finite number."
                    )
                x[i] = value
            states.append(x)
        return states, n

    return run_chains(plan, partial(in_blocks, advance), sampler="Gibbs", order=order)
