"""Make, label and show a matplotlib figure in the course's style, leaving all others alone."""

from io import BytesIO
from typing import Any

import matplotlib as mpl
import matplotlib.pyplot as plt
from cycler import cycler
from IPython.display import display
from matplotlib.axes import Axes
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.text import Text

from course_lib.style import CHAINS

with mpl.rc_context():  # it registers a font that has Japanese, and would make that the default
    import matplotlib_fontja  # noqa: F401

FONTS = ["DejaVu Sans", "IPAexGothic"]
STYLE: dict[Any, Any] = {
    "font.family": FONTS,
    "font.size": 11,
    "axes.titlesize": 12,
    "axes.titlelocation": "left",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.prop_cycle": cycler(color=CHAINS),
    "legend.frameon": False,
    "figure.figsize": (9, 3.2),
    "figure.constrained_layout.use": True,
}


class CourseAxes(Axes):
    """Titles and legends read matplotlib's defaults when they are added, so they need help."""

    def set_title(self, *arguments: Any, **options: Any) -> Text:
        with mpl.rc_context(STYLE):
            return super().set_title(*arguments, **options)

    def legend(self, *arguments: Any, **options: Any) -> Any:
        with mpl.rc_context(STYLE):
            return super().legend(*arguments, **options)


def row(n: int = 1, height: float = 3.2, **shared: Any) -> Any:
    """A new figure's axes: one, or an array of n side by side."""
    figure = plt.figure(figsize=(9, height), layout="constrained")
    with mpl.rc_context(STYLE):
        axes = figure.subplots(1, n, subplot_kw={"axes_class": CourseAxes}, **shared)
    for ax in figure.axes:
        ax.tick_params(labelsize=STYLE["font.size"], labelfontfamily=FONTS)
    return axes


def show(alt: str) -> None:
    """Display the current figure. alt says what it shows, for a reader who cannot see it."""
    figure, png = plt.gcf(), BytesIO()
    figure.savefig(png, format="png", dpi=150, bbox_inches=None, metadata={"Software": None})
    plt.close(figure)
    about = {"image/png": {"width": round(100 * figure.get_figwidth()), "alt": alt}}
    display({"image/png": png.getvalue(), "text/plain": alt}, raw=True, metadata=about)


def labelled(ax: Axes | None, title: str, xlabel: str, ylabel: str) -> Axes:
    """The axes, or new ones, with labels that stay text and may be Japanese."""
    ax = ax or row()
    ax.set_title(title, parse_math=False, fontfamily=FONTS)
    ax.set_xlabel(xlabel, parse_math=False, fontfamily=FONTS)
    ax.set_ylabel(ylabel, parse_math=False, fontfamily=FONTS)
    return ax


def add_legend(ax: Axes) -> None:
    """Name the labelled marks: below the figure, clear of the draws, if its layout makes room."""
    figure = ax.get_figure(root=True)
    assert figure is not None
    if not isinstance(figure.get_layout_engine(), ConstrainedLayoutEngine):
        if len(ax.get_legend_handles_labels()[0]) > 1:
            ax.legend(loc="upper right", fontsize="x-small", ncols=3, handlelength=1)
        return
    found = [zip(*other.get_legend_handles_labels()) for other in figure.axes]
    handles = {label: handle for pairs in found for handle, label in pairs}
    figure.legends[:] = [legend for legend in figure.legends if legend.get_gid() != __name__]
    if len(handles) > 1:
        with mpl.rc_context(STYLE):
            legend = figure.legend(handles.values(), handles, loc="outside lower center", ncols=6)
        legend.set_gid(__name__)
