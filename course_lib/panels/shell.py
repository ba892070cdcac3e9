"""What every panel shares: controls above, one picture, and its key numbers below."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from html import escape
from math import log10
from typing import Any

import ipywidgets as widgets
import numpy as np
from matplotlib.axes import Axes

from course_lib.learner import Mistake
from course_lib.panels.canvas import HEIGHT, WIDTH, Canvas

_CELL = {
    "layout": {"flex": "1 1 270px", "max_width": "440px", "width": "auto"},
    "style": {"description_width": "initial"},
}


def decimals(step: float) -> str:
    """The format that shows every digit of a multiple of step."""
    return f".{len(np.format_float_positional(step).partition('.')[2])}f"


def slider(label: str, value: float, low: float, high: float, step: float = 1) -> Any:
    """A slider, of whole numbers if the step is an int."""
    if isinstance(step, int):
        return widgets.IntSlider(value, low, high, step, description=label, **_CELL)
    return widgets.FloatSlider(
        value,
        min=low,
        max=high,
        step=step,
        description=label,
        readout_format=decimals(step),
        **_CELL,
    )


def log_slider(label: str, value: float, low: float, high: float) -> Any:
    """A slider on which each step multiplies the value by about 1.12."""
    digits = ",.0f" if low >= 10 else ".3g"
    # The browser snaps a value to a whole number of steps from the end, so the ends must suit it.
    bottom, top = (log10(value) + round(20 * log10(end / value)) / 20 for end in (low, high))
    ends = {"min": bottom, "max": top, "step": 1 / 20}
    return widgets.FloatLogSlider(value, description=label, readout_format=digits, **ends, **_CELL)


def choice(label: str, options: Iterable[Any], value: Any = None) -> Any:
    options = list(options)
    value = options[0] if value is None else value
    return widgets.Dropdown(options=options, value=value, description=label, **_CELL)


def switch(label: str) -> Any:
    return widgets.Checkbox(False, description=label, indent=False, layout=_CELL["layout"])


def button(label: str, action: Callable[[], None]) -> Any:
    widget = widgets.Button(description=label, layout={"width": "auto"})
    widget.on_click(lambda _: action())
    return widget


class Panel:
    """Calls draw(**values of the controls) whenever one moves.

    draw puts marks on the axes and returns the key numbers as text. If a seed is given here, draw
    receives it too, and a button moves on to the next one.
    """

    def __init__(
        self,
        axes: list[Axes],
        draw: Callable[..., str],
        controls: dict[str, Any],
        alt: str,
        seed: int | None = None,
        buttons: Iterable[Any] = (),
        lines: int = 2,
    ) -> None:
        self.controls, self.alt, self.seed = controls, alt, seed
        self.canvas, self._draw = Canvas(axes), draw
        self.text = ""
        self.error: Exception | None = None
        self._first_seed, self._first = seed, self.values
        self._drawn: Any = None
        self._held = False

        size = {"max_width": "100%", "height": "auto", "margin": "0"}
        self.image = widgets.Image(format="jpeg", width=WIDTH, height=HEIGHT, layout=size)
        # Room for the longest text, so that a centred slide does not jump under the hand.
        self.readout = widgets.HTML(layout={"min_height": f"{21 * lines}px", "margin": "0 8px"})
        self.buttons = [*buttons, button("Reset", self.reset)]
        if seed is not None:
            self.buttons.insert(-1, button("New seed", self.new_seed))
        top = widgets.Box([*controls.values(), widgets.HBox(self.buttons)])
        top.layout.flex_flow = "row wrap"
        self.widget = widgets.VBox([top, self.image, self.readout])
        self.widget.layout.max_width = f"{WIDTH + 10}px"
        for control in controls.values():
            control.observe(lambda _: self.redraw(), "value")
        self.redraw()

    @property
    def values(self) -> dict[str, Any]:
        return {name: control.value for name, control in self.controls.items()}

    def set(self, **values: Any) -> None:
        """Move several controls, then redraw once."""
        if unknown := [name for name in values if name not in self.controls]:
            raise ValueError(f"{unknown[0]} is not a control here; try {list(self.controls)}.")
        self._held = True
        try:
            for name, value in 2 * list(values.items()):  # one control can limit another's range
                self.controls[name].value = value
        finally:
            self._held = False
        self.redraw()

    def reset(self) -> None:
        self.seed = self._first_seed
        self.set(**self._first)

    def new_seed(self) -> None:
        self.seed = (self.seed or 0) + 1
        self.redraw()

    def redraw(self) -> None:
        values = self.values | ({} if self.seed is None else {"seed": self.seed})
        if self._held or values == self._drawn:
            return
        self._drawn = values
        self.canvas.clear()
        try:
            self.text, self.error = self._draw(**values), None
            self.image.value = self.canvas.frame()
        except Exception as error:  # a widget callback has nowhere else to show it
            kind = "" if isinstance(error, Mistake) else f"{type(error).__name__}: "
            self.text, self.error = f"{kind}{error}", error
            self.canvas.clear()
            with suppress(ValueError, OverflowError):  # even empty axes fail with limits like 1e308
                self.image.value = self.canvas.frame()
        tint = "var(--jp-error-color1)" if self.error else "inherit"
        self.readout.value = (
            f'<div class="mathjax_ignore" style="white-space: pre-wrap; font-size: 15px; '
            f'line-height: 1.35; color: {tint}">{escape(self.text)}</div>'
        )

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        """The live widget, and a picture and text for where there is no kernel."""
        still = {"image/png": self.canvas.still(self.text), "text/plain": self.text}
        about = {"image/png": {"width": WIDTH, "alt": self.alt}}
        return self.widget._repr_mimebundle_() | still, about

    def __repr__(self) -> str:
        return self.text


def roomy(usual: float, needed: float) -> float:
    """An axis limit that holds still: the usual one, doubled as often as the data need."""
    while usual < needed:
        usual *= 2
    return usual


def holding(window: tuple[float, float], low: float, high: float) -> tuple[float, float]:
    """The window, widened in a few large steps if the data from low to high would leave it."""
    a, b = window
    return b - roomy(b - a, b - low), a + roomy(b - a, high - a)
