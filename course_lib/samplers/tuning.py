"""Tune a random walk's proposal during warmup, then freeze it.

A proposal that depends on the past breaks the Markov property, so no kept draw may come from one.
"""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from course_lib.inputs import Array, Point
from course_lib.runs import Block, in_blocks

BATCH = 25  # steps between adjustments of the width
LEAST_WARMUP = 200


def tuned_chain(
    walk: Callable[[Array, Point, int], Block], sd: Array, warmup: int, x: Point, n_steps: int
) -> Iterator[Block]:
    """Run walk(scale, x, n), learning the scale from this chain's first warmup − 1 steps."""
    if warmup < LEAST_WARMUP:
        raise ValueError(f"warmup is {warmup}; tune=True needs at least {LEAST_WARMUP}.")
    d = np.size(x)
    goal = 0.234 + 0.206 / d  # the best acceptance rate falls from 0.44 towards 0.234 with d
    scale = np.diag(np.broadcast_to(sd, d)) if np.ndim(x) else sd
    # Each stage ends by learning the target's shape; the last one settles the width alone.
    ends = (np.array([0, 0.1, 0.2, 0.3, 0.5, 0.8, 1]) * (warmup - 1)).astype(int).tolist()
    for begin, end in zip(ends, ends[1:]):
        visited, moves = np.empty((end - begin, *np.shape(x))), 0.0
        for k, t in enumerate(range(0, end - begin, BATCH), start=1):
            states, accepted = walk(scale, x, min(BATCH, end - begin - t))
            yield states, accepted
            x, visited[t : t + BATCH], moves = states[-1], states, moves + accepted
            rate = (accepted + goal) / (len(states) + 1)  # never exactly 0 or 1
            # On a normal target the width is proportional to 1 / tan(π · rate / 2).
            ratio = np.tan(np.pi * rate / 2) / np.tan(np.pi * goal / 2)
            scale = scale * ratio ** (1 / k if 0 < accepted < len(states) else 1 / 2)
            if np.abs(scale).max() > 1e100:
                raise ValueError(
                    f"tune=True widened the proposal past 1e100 and the chain ran off to {x}; "
                    "log_density looks improper, so give every parameter a proper prior."
                )
        if d > 1 and end < ends[-1] and moves > 2 * d:
            scale = 2.38 / np.sqrt(d) * _reshape(scale, visited, moves)
    yield from in_blocks(partial(walk, scale), x, n_steps - (warmup - 1))


def _reshape(scale: Array, visited: Array, moves: float) -> Array:
    """A square root of the points' covariance. After few moves it stays near the old shape."""
    d = len(scale)
    z = np.linalg.solve(scale, (visited - visited[0]).T)  # the points, in units of the old scale
    doubt = d**2 / (d**2 + moves)
    correlation = (1 - doubt) * np.corrcoef(z) + doubt * np.eye(d)
    return scale @ (z.std(axis=1)[:, None] * np.linalg.cholesky(correlation))
