"""The course's colours and fonts. Importing this sets matplotlib's defaults."""

import matplotlib as mpl
import matplotlib_fontja  # noqa: F401 (registers a font that has Japanese)
from cycler import cycler

# Okabe and Ito's palette, which suits colour-blind readers.
EXACT = "black"  # the true answer
DRAWS = "#0072B2"  # draws, estimates, accepted points
WRONG = "#D55E00"  # rejected points, broken methods, failed checks
PROPOSAL = "#E69F00"  # proposals and envelopes
GREY = "#999999"  # warmup and other background
CHAINS = [DRAWS, PROPOSAL, "#009E73", "#CC79A7", "#56B4E9", WRONG, "#7B3294", "#8C6D31"]

mpl.rcParams.update(
    {
        "font.family": ["DejaVu Sans", "IPAexGothic"],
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
)


def colour(chain: int) -> str:
    return CHAINS[chain % len(CHAINS)]
