"""Rejection sampling of N(0, I) under N(0, s²I), with an envelope that may be too low."""

import numpy as np
from scipy.special import chdtr, chdtrc, gammaln, xlogy

from course_lib import marks
from course_lib.inputs import Array
from course_lib.panels.canvas import new_axes
from course_lib.panels.shell import Panel, roomy, slider
from course_lib.style import DRAWS, EXACT, PROPOSAL, WRONG

S, N, SHOWN = 1.5, 20_000, 1000


def radial(r: Array, d: int, sd: float) -> Array:
    """The density of the distance from 0 under N(0, sd² · I) in d dimensions."""
    z = r / sd
    return np.exp(xlogy(d - 1, z) - z * z / 2 - (d / 2 - 1) * np.log(2) - gammaln(d / 2)) / sd


def exact_acceptance(M: float, d: int) -> float:
    """∫ min(f, Mg) / M. The envelope is the lower of the two inside the radius found here."""
    r2 = max(2 * np.log(S**d / M) / (1 - S**-2), 0)
    return float(chdtr(d, r2 / S**2) + chdtrc(d, r2) / M)


def rejection() -> Panel:
    axes = dart_ax, kept_ax = new_axes("AB")
    dart_ax.set(title="Keep the points that fall under f", ylabel="height U · M · g")
    kept_ax.set(title="The kept points against f", ylabel="density")

    def draw(ratio: float, d: int, seed: int) -> str:
        M, rng = ratio * S**d, np.random.default_rng(seed)
        # f/g depends on the distance from 0 alone, so beyond one dimension that is what we draw.
        r = S * np.sqrt(rng.chisquare(d, N))
        x, half = (r * rng.choice([-1, 1], N), 0.5) if d == 1 else (r, 1)
        height = rng.random(N) * M * half * radial(r, d, S)
        kept = height <= half * radial(r, d, 1)
        window = (-5, 5) if d == 1 else (0, 11)
        grid = np.linspace(*window, 300)
        f, envelope = half * radial(abs(grid), d, 1), M * half * radial(abs(grid), d, S)
        for chosen, tint, label, mark in (
            (~kept, WRONG, "rejected", "x"),
            (kept, DRAWS, "kept", "o"),
        ):
            points = x[:SHOWN][chosen[:SHOWN]], height[:SHOWN][chosen[:SHOWN]]
            marks.line(dart_ax, *points, ls="", marker=mark, ms=2.5, color=tint, label=label)
        marks.line(dart_ax, grid, envelope, color=PROPOSAL, linewidth=2.5, label="envelope M · g")
        top = marks.histogram(kept_ax, x[kept], window, 50) if kept.any() else 0
        for ax in axes:
            marks.line(ax, grid, f, color=EXACT, linewidth=2, label="target f")
            ax.set_xlim(window)
            ax.set_xlabel("x" if d == 1 else "distance from 0")
        dart_ax.set_ylim(0, roomy(0.85, envelope.max()))
        kept_ax.set_ylim(0, roomy(0.5 if d == 1 else 0.9, top))
        verdict = (
            "f ≤ M·g holds, so the kept points follow f, and acceptance is 1/M."
            if ratio > 0.999
            else "M is too small: the kept points follow min(f, M·g), which is not f."
        )
        square = f"{np.mean(x[kept] ** 2):.2f}" if kept.any() else "unknown"
        return (
            f"M = {M:.4g} · kept {kept.sum():,} of {N:,}, or {kept.mean():.2%} (exact "
            f"{exact_acceptance(M, d):.2%}) · mean of |x|² {square} (target {d})\n{verdict}"
        )

    controls = {"ratio": slider("M / best M", 1, 0.2, 2, 0.05), "d": slider("dimension", 1, 1, 20)}
    alt = "Points under an envelope, kept where they lie under the target, and their histogram."
    return Panel(axes, draw, controls, alt, seed=1)
