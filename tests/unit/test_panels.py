import gc
import io
import itertools
import math

import numpy as np
import pytest
from PIL import Image
from scipy import integrate, stats

from course_lib import panels
from course_lib.panels import explorer_panel
from course_lib.panels.importance_panel import draws_needed
from course_lib.panels.rejection_panel import exact_acceptance
from course_lib.panels.scenes import own_target
from tests.answers import walks

pytestmark = pytest.mark.filterwarnings("error")


def ends(control):
    if hasattr(control, "options"):
        return list(control.options)
    if hasattr(control, "base"):
        return [10**control.min, 10**control.max]
    return [control.min, control.max] if hasattr(control, "min") else [True, False]


@pytest.mark.parametrize("name", panels.__all__)
def test_both_ends_of_every_control(name):
    panel = getattr(panels, name)()
    first = panel.text, panel.image.value
    for control in panel.controls.values():
        pictures = set()
        for value in ends(control):
            control.value = value
            assert panel.error is None, panel.text
            pictures.add(panel.image.value)
        assert len(pictures) == len(ends(control))
        panel.reset()
        assert (panel.text, panel.image.value) == first


@pytest.mark.parametrize("name", panels.__all__)
def test_corners(name):
    panel = getattr(panels, name)()
    corners = list(itertools.product(*map(ends, panel.controls.values())))
    for i in np.random.default_rng(0).permutation(len(corners))[:40]:
        panel.set(**dict(zip(panel.controls, corners[i])))
        assert panel.error is None, (panel.values, panel.text)
    for button in panel.buttons:
        getattr(button, "click", lambda: None)()
        assert panel.error is None


def test_explorer_controls(monkeypatch):
    runs, metropolis = [], explorer_panel.metropolis
    monkeypatch.setattr(
        explorer_panel, "metropolis", lambda *a: runs.append(a[1]) or metropolis(*a)
    )
    panel = panels.explorer()
    assert list(panel.controls)[:3] == ["proposal_sd", "start", "warmup"]
    text = panel.text
    panel.controls["warmup"].value = 0
    assert len(runs) == 1 and panel.text != text
    panel.controls["start"].value = 22
    assert runs == [(-10, 0, 10, 20), (22, 0, 10, 20)]
    panel.set(warmup=4900, n_iter=200)
    assert panel.controls["warmup"].max == panel.controls["warmup"].value == 100
    panel.reset()
    assert panel.text == text
    panel.new_seed()
    assert panel.text != text


@pytest.mark.parametrize(
    ("log_density", "law"),
    [
        (lambda x: -abs(x), stats.laplace()),
        (stats.beta(2, 5), stats.beta(2, 5)),
        (lambda x: -x if x > 0 else -math.inf, stats.expon()),
        (lambda x: -(((x - 1000) / 0.01) ** 2) / 2, stats.norm(1000, 0.01)),
        (lambda x: 3 * x - math.exp(x), stats.loggamma(3)),
        (lambda x: 0.0 if 2 < x < 3 else -math.inf, stats.uniform(2)),
    ],
)
def test_own_density(log_density, law):
    target = own_target(getattr(log_density, "logpdf", log_density))
    assert abs(target.mean - law.mean()) < 0.02 * law.std()
    assert target.sd == pytest.approx(law.std(), rel=0.02)
    panel = panels.explorer(log_density)
    for value in ends(panel.controls["start"]):
        panel.set(start=value, n_iter=400)
        assert panel.error is None, panel.text


def test_an_error_shows_in_place_and_the_panel_recovers():
    def fussy(log_density, start, proposal_sd, n_iter, rng):
        if proposal_sd > 10:
            raise KeyError("<b>幅</b>")
        return walks.plain(log_density, start, proposal_sd, n_iter, rng)

    panel = panels.explorer(sampler=fussy)
    panel.set(proposal_sd=20)
    assert "KeyError" in str(panel.error) and "&lt;b&gt;幅" in panel.readout.value
    panel.set(proposal_sd=2)
    assert panel.error is None and "R-hat" in panel.readout.value


@pytest.mark.parametrize(
    ("log_density", "says"), [(lambda x: 1 / 0, "ZeroDivision"), (lambda x: 0.0, "proper density")]
)
def test_a_broken_density_shows_in_place(log_density, says):
    panel = panels.explorer(log_density)
    assert panel.error and says in panel.readout.value
    panel.set(target="Gamma(3)")
    assert panel.error is None


def test_the_explorer_shows_a_learners_bug():
    assert "acceptance 100.0%" in panels.explorer(sampler=walks.retries).text


def test_the_explorer_follows_a_chain_that_runs_far_away():
    panel = panels.explorer(sampler=lambda f, start, sd, n, rng: 1e6 * np.arange(n))
    assert panel.error is None and "do not trust" in panel.text


def test_still_picture():
    panel = panels.step_viewer()
    data, about = panel._repr_mimebundle_()
    assert data["text/plain"] == panel.text and about["image/png"]["alt"]
    assert "application/vnd.jupyter.widget-view+json" in data
    assert np.asarray(Image.open(io.BytesIO(data["image/png"]))).std() > 20


def test_step_viewer_buttons():
    panel = panels.step_viewer()
    play, rewind, back, step, *_ = panel.buttons
    for action, t in [(rewind.click, 1), (step.click, 2), (step.click, 3), (back.click, 2)]:
        action()
        assert panel.text.startswith(f"Step {t}:")
    play.value = 40
    assert panel.text.startswith("Step 40:")


def test_moving_a_slider_leaves_nothing_behind():
    def census():
        gc.collect()
        return len(gc.get_objects())

    panel = panels.explorer()
    counts = []
    for _ in range(3):
        for width in np.geomspace(0.1, 50, 30):
            panel.set(proposal_sd=width)
        counts.append(census())
    assert counts[2] - counts[1] < 300  # one leaked mark a move would add thousands of objects


def test_exact_numbers_in_the_panels():
    assert (draws_needed(2, 1), draws_needed(0, 1), draws_needed(2, 0.7)) == (235, 4296, math.inf)
    f, g = stats.norm(), stats.norm(1, 1.4)
    moment = integrate.quad(lambda x: f.pdf(x) ** 2 / g.pdf(x), 2, 20)[0]
    assert draws_needed(1, 1.4) == math.ceil(100 * (moment / f.sf(2) ** 2 - 1))
    low = integrate.quad(lambda x: min(f.pdf(x), 0.9 * f.pdf(x / 1.5) / 1.5), -12, 12, limit=200)[0]
    assert exact_acceptance(0.9, 1) == pytest.approx(low / 0.9)
    assert exact_acceptance(1.5**7, 7) == pytest.approx(1.5**-7)
