"""Uniforms carried through F, and what happens with F in the place of its inverse."""

import numpy as np
from scipy import stats

from course_lib import inverse_transform, marks
from course_lib.panels.canvas import new_axes
from course_lib.panels.shell import Panel, choice, log_slider, roomy, slider, switch
from course_lib.style import DRAWS, EXACT, PROPOSAL, WRONG

LAWS = {
    "exponential": (stats.expon(), (-0.5, 5.5)),
    "Weibull, shape 2": (stats.weibull_min(2), (-0.25, 2.75)),
    "Cauchy": (stats.cauchy(), (-8, 8)),
    "binomial(4, 0.4)": (stats.binom(4, 0.4), (-0.5, 4.5)),
}


def inverse() -> Panel:
    axes = cdf_ax, law_ax = new_axes("AB")
    cdf_ax.set(title="Across from u to F, then down", xlabel="x", ylabel="u", ylim=(0, 1.02))
    law_ax.set(title="Where the uniforms land", xlabel="x")

    def draw(law: str, u: float, n: float, forget: bool, seed: int) -> str:
        exact, window = LAWS[law]
        carry, tint = (exact.cdf, WRONG) if forget else (exact.ppf, DRAWS)
        grid = np.linspace(*window, 601)
        marks.line(cdf_ax, grid, exact.cdf(grid), color=EXACT, linewidth=2, label="exact")
        us = np.append(np.arange(0.05, 1, 0.1), u)
        for level, end in zip(us, carry(us)):
            style = {"color": tint, "linewidth": 1, "alpha": 0.6}
            marks.line(cdf_ax, [window[0], end, end], [level, level, 0], **style)
        route = [window[0], end, end], [u, u, 0]
        marks.line(cdf_ax, *route, color=PROPOSAL, linewidth=3, label="your u")

        x, discrete = inverse_transform(carry, round(n), seed), hasattr(exact, "pmf")
        top = marks.histogram(law_ax, x, window, 5 if discrete else 48, color=tint, label="draws")
        heights = exact.pmf(grid.round()) if discrete else exact.pdf(grid)
        marks.line(law_ax, grid, heights, color=EXACT, linewidth=2)
        law_ax.set_ylabel("probability" if discrete else "density")
        law_ax.set_ylim(0, roomy(1.5 * heights.max(), top))
        for ax in axes:
            ax.set_xlim(window)
        gap = np.abs(np.searchsorted(np.sort(x), grid, "right") / len(x) - exact.cdf(grid)).max()
        return (
            f"{'F' if forget else 'F⁻¹'}({u:g}) = {end:.3g}. The distribution function of the "
            f"{len(x):,} draws differs from F by up to {gap:.3f}."
        )

    controls = {
        "law": choice("law", LAWS),
        "u": slider("your u", 0.8, 0.01, 0.99, 0.01),
        "n": log_slider("draws", 1000, 10, 10_000),
        "forget": switch("break it: use F(U)"),
    }
    alt = "Evenly spaced levels carried through a distribution function, and the resulting draws."
    return Panel(axes, draw, controls, alt, seed=1)
