import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats

import course_lib as cl
from course_lib import geometry, plots
from course_lib.checks import figures

NAME = r"$\bad{ <平均> $"
RUN = cl.metropolis(lambda x: -x @ x / 2, [[0, 1], [2, 3]], 600, rng=1, names=[NAME, "b"])


@pytest.mark.filterwarnings("error")  # a missing glyph warns
@pytest.mark.parametrize(
    "plot", [plots.trace, plots.histogram, plots.acf, plots.rank, plots.areas, plots.pairs]
)
def test_plots_take_an_axes_and_keep_labels_as_text(plot):
    ax = plots.row()
    assert plot(RUN, title=NAME, ax=ax) is ax
    ax.figure.canvas.draw()
    assert NAME in ax.get_xlabel() + ax.get_ylabel()


def test_trace_has_every_draw_and_the_warmup():
    ax = plots.trace(RUN, "b")
    assert_array_equal([line.get_ydata() for line in ax.lines], RUN.samples[..., 1])
    assert ax.patches[0].get_width() == 300


def test_histogram_is_a_density_beside_the_exact_one():
    ax = plots.histogram(RUN, stats.norm(), "b")
    assert figures.histogram_kind(ax, RUN.draws[..., 1].ravel()) == "density"
    assert_allclose(ax.lines[0].get_ydata(), stats.norm.pdf(ax.lines[0].get_xdata()))


def test_areas_shades_the_hdi():
    x = plots.areas(RUN, "b", prob=0.8).collections[0].get_paths()[0].vertices[:, 0]
    assert_allclose([x.min(), x.max()], cl.hdi(RUN, 0.8)[1])


def test_unknown_parameter():
    with pytest.raises(ValueError, match="parameter is 'c'"):
        plots.trace(RUN, "c")


@pytest.mark.parametrize("seed", range(20))
def test_envelope_is_exactly_the_range_of_each_column(seed):
    rng = np.random.default_rng(seed)
    chain = rng.standard_cauchy(rng.integers(801, 30_000))
    edges, low, high = geometry.envelope(chain, 400)
    pieces = [chain[int(a) : int(b) + 1] for a, b in zip(edges, edges[1:])]
    assert (edges[0], edges[-1]) == (0, len(chain) - 1)
    assert_array_equal([low, high], [[p.min() for p in pieces], [p.max() for p in pieces]])


def test_a_spike_and_a_stuck_stretch_are_visible_in_a_long_trace():
    chain = np.random.default_rng(1).uniform(-1, 1, 200_000)
    chain[50_000], chain[100_000:120_000] = 5, 3
    ax = plots.trace(chain)
    ax.figure.canvas.draw()
    pixels = np.asarray(ax.figure.canvas.buffer_rgba())[::-1, :, 0]

    def darkest(t, x):
        i, j = ax.transData.transform((t, x)).round().astype(int)
        return pixels[j - 2 : j + 3, i - 3 : i + 4].min()

    assert darkest(50_000, 4.8) < 160 and darkest(110_000, 3) < 160
    assert darkest(110_000, 0) == 255
