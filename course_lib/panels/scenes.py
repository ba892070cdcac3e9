"""The explorer's targets, each with its range of starts. One may be the reader's own."""

import math
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from course_lib import targets
from course_lib.inputs import Array, LogDensity
from course_lib.targets import Target

NAME = "your density"
DEPTH = 8  # the window ends where the density has fallen to e⁻⁸ of its peak
SPREAD = np.array([0.375, 0.625, 0.875, 0.25, 0.75, 0.5, 0.05])  # other starts, along the range


class Scene(NamedTuple):
    target: Target
    low: float  # the range of starts
    high: float

    def dispersed(self) -> list[float]:
        """Starts for the other chains, each moved into the support if need be."""
        points = self.low + (self.high - self.low) * SPREAD
        grid = np.linspace(*self.target.window, 200)
        inside = grid[self.target.pdf(grid) > 0]
        nearest = inside[np.abs(inside - points[:, None]).argmin(axis=1)]
        return np.where(
            _scan(self.target.log_density, points) > -math.inf, points, nearest
        ).tolist()


SCENES = [
    Scene(targets.normal(5, 2), -15, 25),
    Scene(targets.normal(0, 1), -20, 20),
    Scene(targets.two_modes(6), -20, 20),
    Scene(targets.gamma(3), 0.5, 25),
]


def _scan(log_density: LogDensity, grid: Array) -> Array:
    values = np.full(len(grid), -math.inf)
    with np.errstate(all="ignore"):
        for i, x in enumerate(grid.tolist()):
            with suppress(ArithmeticError, ValueError):  # the scan goes where no chain would
                values[i] = log_density(x)
    return np.where(np.isfinite(values), values, -math.inf)


def own_target(log_pi: LogDensity, near: float = 0.0) -> Target:
    """Find where a log density has its mass, and integrate it there."""
    grid = near + 1e-6 * np.sinh(np.linspace(-35, 35, 2001))  # fine nearby, and reaching far
    for attempt in range(6):
        log_p = _scan(log_pi, grid)
        if log_p.max() == -math.inf:
            log_pi(near)  # if it always raises, its own error says more than ours
            raise ValueError(
                f"log_density is not finite anywhere tried around {near}; check the function, "
                "and pass a start= inside its support."
            )
        # Judge each point by its mass, so that a pole at the edge cannot pass for the whole.
        log_mass = log_p + np.log(np.gradient(grid))
        first, last = np.flatnonzero(log_mass > log_mass.max() - DEPTH)[[0, -1]]
        if attempt == 0 and (first == 0 or last == len(grid) - 1):
            raise ValueError("log_density does not fall away in both tails; pass a proper density.")
        if attempt > 0 and last - first > len(grid) / 3:
            break
        grid = np.linspace(grid[max(first - 1, 0)], grid[min(last + 1, len(grid) - 1)], 1001)
        grid = (grid[1:] + grid[:-1]) / 2
    else:
        log_p, first, last = _scan(log_pi, grid), 0, len(grid) - 1
    p = np.exp(log_p - log_p.max())
    p /= p.sum()
    mean, heights = p @ grid, p / (grid[1] - grid[0])
    sd = math.sqrt(p @ (grid - mean) ** 2)
    mean = round(mean, 6 - math.floor(math.log10(sd))) + 0.0  # 0, rather than 1e-15

    def pdf(x: Array) -> Array:
        return np.interp(x, grid, heights, left=0, right=0)

    return Target(NAME, log_pi, pdf, mean, sd, (grid[first], grid[last]))


def own_scene(log_pi: LogDensity, near: float) -> Scene:
    """Starts range beyond the density's window, on each side where its support allows."""
    target = own_target(log_pi, near)
    wider = np.add(target.window, 0.75 * np.ptp(target.window) * np.array([-1, 1]))
    low, high = np.where(_scan(log_pi, wider) > -math.inf, wider, target.window).tolist()
    return Scene(target, low, high)
