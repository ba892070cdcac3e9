"""Turn a panel's figure into a picture, quickly.

Frames, ticks and labels take matplotlib far longer to draw than the data do. So this
furniture is drawn once and kept as pixels, until a limit or a label changes.
"""

from collections import OrderedDict
from collections.abc import Hashable
from io import BytesIO
from itertools import count
from textwrap import fill
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.figure import Figure
from PIL import Image

import course_lib.style  # noqa: F401 (sets the fonts)

WIDTH, HEIGHT = 900, 400  # on screen; with its controls, a panel then fits a 1280×720 slide
SCALE = 1.5  # pixels drawn for each on screen: just what that slide needs on a 1080p projector
DPI, COLUMNS, ROWS = (round(SCALE * size) for size in (100, WIDTH, HEIGHT))

# All panels share one drawing surface and one store, so that a new panel costs little memory.
_surface = RendererAgg(COLUMNS, ROWS, DPI)
_backgrounds: OrderedDict[Hashable, Any] = OrderedDict()
_serial = count()
KEPT = 8


def _figure(height: float) -> Figure:
    figure = Figure((WIDTH / 100, height / 100), DPI)
    figure.set_layout_engine("none")  # the axes hold still
    return figure


def new_axes(layout: str = "A", **grid: Any) -> list[Axes]:
    """A new figure's axes, in alphabetical order. "AB;CC" puts two above one."""
    figure = _figure(HEIGHT)
    margins = {"left": 0.08, "right": 0.975, "top": 0.925, "bottom": 0.2, "wspace": 0.25}
    named = figure.subplot_mosaic(layout, gridspec_kw=margins | grid)
    for ax in named.values():
        ax.set_autoscale_on(False)
        ax.set_title("", y=1)  # a fixed place saves matplotlib from measuring the ticks
    return [named[key] for key in sorted(named)]


class Canvas:
    """Whatever is on the axes when the canvas is made stays; the rest lasts for one frame."""

    def __init__(self, axes: list[Axes]) -> None:
        figure = axes[0].get_figure(root=True)
        assert figure is not None
        self.figure, self.axes, self._serial = figure, axes, next(_serial)
        self._fixed = {artist for ax in axes for artist in ax.get_children()}

    def _marks(self) -> list[Artist]:
        return [a for ax in self.axes for a in ax.get_children() if a not in self._fixed]

    def clear(self) -> None:
        for artist in self._marks():
            artist.remove()

    def _paint(self) -> Image.Image:
        marks = sorted(self._marks(), key=Artist.get_zorder)
        labelled = (a for ax in self.axes for a in (*ax.lines, *ax.patches))
        legend = {str(a.get_label()): a for a in labelled if str(a.get_label() or "_")[0] != "_"}
        key = (self._serial, *legend, *map(_furniture, self.axes))
        if key in _backgrounds:
            _backgrounds.move_to_end(key)
            _surface.restore_region(_backgrounds[key])
        else:
            self._paint_background(marks, legend)
            _backgrounds[key] = _surface.copy_from_bbox(self.figure.bbox)
            if len(_backgrounds) > KEPT:
                _backgrounds.popitem(last=False)
        for artist in marks:
            artist.draw(_surface)
        return _pixels(_surface)

    def _paint_background(self, marks: list[Artist], legend: dict[str, Artist]) -> None:
        self.figure.legends.clear()
        if legend:
            self.figure.legend(
                legend.values(),
                legend,
                loc="lower center",
                ncols=len(legend),
                borderaxespad=0,
                columnspacing=1,
                handlelength=1.2 if len(legend) < 8 else 0.6,
                handletextpad=0.4,
                fontsize=11 if len(legend) < 8 else 9,
            )
        for artist in marks:
            artist.set_animated(True)  # which leaves it out of the figure's own drawing
        self.figure.draw(_surface)

    def frame(self) -> bytes:
        """The picture as a JPEG, which encodes several times faster than a PNG."""
        return _encode(self._paint(), "jpeg", quality=90)

    def still(self, caption: str) -> bytes:
        """The picture as a PNG, with the caption beneath it."""
        lines = "\n".join(fill(line, 112) for line in caption.split("\n"))
        height = round(SCALE * (10 + 18 * (lines.count("\n") + 1)))
        strip = _figure(height / SCALE)
        strip.text(0.01, 0.9, lines, va="top", fontsize=10, parse_math=False)
        strip.draw(surface := RendererAgg(COLUMNS, height, DPI))
        whole = Image.new("RGB", (COLUMNS, ROWS + height))
        whole.paste(self._paint())
        whole.paste(_pixels(surface), (0, ROWS))
        return _encode(whole, "png")


def _furniture(ax: Axes) -> Hashable:
    return ax.get_xlim(), ax.get_ylim(), ax.get_title("left"), ax.get_xlabel(), ax.get_ylabel()


def _pixels(surface: RendererAgg) -> Image.Image:
    size = int(surface.width), int(surface.height)
    return Image.frombuffer("RGBX", size, surface.buffer_rgba(), "raw", "RGBX", 0, 1)


def _encode(image: Image.Image, kind: str, **options: Any) -> bytes:
    image.save(file := BytesIO(), kind, **options)
    return file.getvalue()
