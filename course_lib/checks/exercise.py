"""What an exercise is, and what checking one gives."""

from collections.abc import Callable
from dataclasses import dataclass, field
from html import escape
from typing import Any

import numpy as np

from course_lib.learner import Mistake, NotAttempted

MARKS = {"passed": "✓", "failed": "✗", "not attempted": "○", "self-assessed": "✎"}
TINTS = {"passed": "#009E73", "failed": "#D55E00"}


@dataclass(frozen=True)
class Exercise:
    """judge takes the parts of an answer, and returns a message or raises a Mistake."""

    title: str
    judge: Callable[..., str]
    hints: list[str]
    picture: Callable[..., None] | None = None  # draws the answer's result against the target

    @property
    def status(self) -> str:
        """What an answer earns if the judge finds no mistake."""
        return "self-assessed" if self.judge is self_assessed else "passed"


@dataclass(frozen=True, repr=False)
class Result:
    id: str
    status: str
    message: str
    bug: str | None = None
    _picture: Callable[[], None] | None = field(default=None, compare=False)

    def plot(self) -> None:
        """Draw what the answer produces against the target."""
        if self._picture is None:
            print(f"There is nothing to draw for {self.id}.")
            return
        try:
            self._picture()
        except Mistake as mistake:
            print(f"There is nothing to draw yet. {mistake}")

    def __repr__(self) -> str:
        return f"{self.id}: {self.status}. {self.message}"

    def _repr_html_(self) -> str:
        edge = f"border-left: 4px solid {TINTS.get(self.status, '#999999')}; padding-left: 8px"
        message = escape(self.message).replace("\n", "<br>")
        return (
            f'<div class="mathjax_ignore" style="{edge}">'
            f"<b>{MARKS[self.status]} {self.id}: {self.status}.</b> {message}</div>"
        )


def same(a: Any, b: Any, tolerance: float = 1e-9) -> bool:
    """Equal in shape, and in value up to rounding."""
    return np.shape(a) == np.shape(b) and np.allclose(a, b, rtol=tolerance, atol=tolerance)


def name_the_bug(matches: list[str], advice: dict[str, str], evidence: str) -> Mistake:
    """Name a bug only if it alone fits what was seen; otherwise report the evidence."""
    if len(set(matches)) == 1:
        return Mistake(advice[matches[0]], matches[0])
    return Mistake(evidence)


def self_assessed(done: Any) -> str:
    """The judge of a proof or an essay, which no program here can mark."""
    if done is False:
        raise NotAttempted("Set done = True when you have written your answer.")
    return "Nothing was checked. Compare your answer with the solution's list of points."
