"""The exercises of chapter 11.1."""

import math
from functools import partial
from typing import Any

import numpy as np
from scipy.special import ndtr

from course_lib import stationary, targets
from course_lib.checks.exercise import Exercise, self_assessed
from course_lib.checks.judges import (
    formulas,
    gibbs,
    importance,
    lognormal_walk,
    random_walk,
    rejection,
)
from course_lib.checks.readers.values import expect, number
from course_lib.learner import Mistake

PROOF = "The proof is not checked: compare yours with the solution's list of points."


def judge_inverse(inverse: Any) -> str:
    formulas.require_quantile(inverse)
    return f"Your F⁻¹ is right. {PROOF}"


def judge_beta(M: Any, threshold: Any, acceptance: Any, mean: Any, variance: Any) -> str:
    if number("M", M) < 1.499:
        raise Mistake(
            "That M is too small: f rises above M·g in the middle of (0, 1).", "M too small"
        )
    expect("The least M", M, 3 / 2, "That envelope works, but a lower one touches f.")
    cases = [(0.1,), (0.5,), (0.77,)]
    formulas.require_formula("threshold", threshold, lambda y: 4 * y * (1 - y), cases, [])
    expect("The acceptance probability", acceptance, 2 / 3, "Let x → ∞ in (11.3).")
    advice = "The number of trials is geometric, on 1, 2, 3, …"
    expect("The mean", mean, 3 / 2, advice, [(1 / 2, "That counts the rejections only.")])
    expect("The variance", variance, 3 / 4, advice, [(math.sqrt(3 / 4), "That is the sd.")])
    return f"All five results are right. {PROOF}"


def judge_two_states(pi: Any, power: Any) -> str:
    def matrix(a: float, b: float) -> Any:
        return np.array([[1 - a, a], [b, 1 - b]])

    def exact_power(a: float, b: float, n: int) -> Any:
        return np.linalg.matrix_power(matrix(a, b), n)

    cases = [(0.1, 0.3, 1), (0.9, 0.6, 3), (0.25, 0.05, 8), (0.7, 0.8, 2)]
    pairs = [case[:2] for case in cases]
    formulas.require_formula("pi", pi, lambda a, b: stationary(matrix(a, b)), pairs, [])
    formulas.require_formula("power", power, exact_power, cases, [])
    return f"Your π and Pⁿ are right at every a, b and n tried. {PROOF}"


def judge_sample_size(N: Any) -> str:
    p, given = ndtr(-2), number("N", N)
    bound = (1 - p) / (p * 0.1**2)
    if given != math.ceil(bound):
        reason = "Set the relative error √((1 − p)/(Np)) to 0.1, and solve for N."
        if abs(given - bound) < 1:
            reason = "N is a whole number, and must meet the bound: round up."
        elif abs(given - bound / (1 - p)) < 1:
            reason = "You have dropped the factor 1 − p."
        raise Mistake(f"N is not {given:g}. {reason}")
    return "That is the least N. The derivation is for you to compare with the solution's."


EXERCISES = {
    "11.1-1": Exercise(
        "Exponential draws",
        judge_inverse,
        [
            "Start from P(−log(U)/λ ≤ x), and rearrange the event until U stands alone.",
            "For F⁻¹, solve u = 1 − exp(−λx). Then ask how U and 1 − U are related.",
        ],
    ),
    "11.1-2": Exercise(
        "Beta(2, 2) by rejection",
        judge_beta,
        [
            "With g = 1, the least M is the maximum of f.",
            "The threshold is f(y)/(M·g(y)). Each trial succeeds with probability p = 1/M.",
            "A geometric count of trials has mean 1/p and variance (1 − p)/p².",
        ],
    ),
    "11.1-3": Exercise(
        "The two-state chain",
        judge_two_states,
        [
            "Write out one component of πP = π. It is already the detailed balance equation.",
            "Let Π be the matrix whose rows are both π. Show that P − Π is a multiple of I − Π.",
            "Π(I − Π) = 0, and Π and I − Π are their own squares. So the power has no cross terms.",
        ],
    ),
    "11.1-4": Exercise(
        "Gibbs as Metropolis–Hastings",
        self_assessed,
        [
            "Write down q for the move from (x₁, x₂) to (y₁, x₂), and for the move back.",
            "Replace each conditional density by a joint density over the marginal π₂(x₂).",
        ],
    ),
    "11.1-5": Exercise(
        "Draws for a small probability",
        judge_sample_size,
        [
            "The estimate is a binomial count over N. What is its sd, divided by p?",
            "Solve (1 − p)/(Np) ≤ 0.1² for N.",
        ],
    ),
    "11.1-X-1": Exercise(
        "Write a rejection sampler",
        rejection.judge_rejection,
        [
            "You cannot know the number of trials in advance, so use a while loop.",
            "Each trial needs two random numbers: y = draw_g(rng) and u = rng.random().",
            "Append y if u ≤ f(y) / (M * g(y)), and otherwise append nothing.",
        ],
        rejection.draw_rejection,
    ),
    "11.1-X-2": Exercise(
        "Write MH with an asymmetric proposal",
        lognormal_walk.judge_lognormal_walk,
        [
            "Propose y = x * np.exp(sigma * rng.standard_normal()).",
            "q(x, y) is 1/y times something symmetric in x and y. What is q(y, x)/q(x, y)?",
            "Add log y − log x to the difference of the log densities.",
        ],
        partial(random_walk.draw_walk, target=targets.gamma(3), width=1.0),
    ),
    "11.1-X-3": Exercise(
        "Write a Gibbs sampler",
        gibbs.judge_gibbs,
        [
            "Given the other coordinate, each is normal with mean ρ · other and variance 1 − ρ².",
            "Overwrite x1 first, then draw x2 from the new x1, and only then record the pair.",
        ],
        gibbs.draw_gibbs,
    ),
    "11.1-X-4": Exercise(
        "A far tail by importance sampling",
        importance.judge_importance,
        [
            "Draw y from N(shift, 1), and form the n terms 1(y > 4) · f(y)/g(y).",
            "The weight simplifies to exp(shift²/2 − shift · y).",
            "The estimate is the terms' mean, and its standard error is their sd over √n.",
        ],
        importance.draw_importance,
    ),
}
