import socket
import urllib.error
import urllib.request

import pytest
from playwright.sync_api import expect

from tests.browser.lab import Lab, assert_maths_renders, handle, press_and_see_change, server
from tests.notebooks.reading import NAMES, output_text, read

CHAPTER = "notebooks/U18_practice.ipynb"


def pictures_in(name):
    return sum(
        "image/png" in o.get("data", {}) for c in read(name).cells for o in c.get("outputs", [])
    )


def assert_shows_pictures(lab, name):
    expect(lab.page.locator(".jp-RenderedImage img")).to_have_count(
        pictures_in(name), timeout=30_000
    )
    expect(lab.page.get_by_text("Error displaying widget")).to_have_count(0)


@pytest.mark.parametrize("name", [name for name in NAMES if not name.startswith("exercises")])
def test_unrun_notebooks_show_their_pictures_and_maths(open_lab, name):
    lab = open_lab(name)
    assert_shows_pictures(lab, name)
    assert_maths_renders(lab.page)
    lab.close()


def test_run_move_save_and_reopen(open_lab):
    lab = open_lab(CHAPTER)
    lab.run_all(n_panels=6)
    explorer = lab.panel("zoom to step")
    stored = next(c for c in read(CHAPTER).cells if c.source == "panels.explorer()")
    lab.page.wait_for_timeout(500)  # a slider that snapped to another value would have redrawn
    expect(explorer).to_contain_text(output_text(stored).split("\n")[0])
    for label, key in [("proposal sd", "ArrowRight"), ("start", "End"), ("warmup", "Home")]:
        press_and_see_change(explorer, handle(explorer, label), key)
    lab.command("docmanager:save")
    lab.close()
    again = open_lab(CHAPTER)
    assert_shows_pictures(again, CHAPTER)
    again.close()


def test_a_quiz_can_be_clicked(open_lab):
    lab = open_lab("exercises/U18_exercises.ipynb")
    expect(lab.page.get_by_text("B. To save memory.")).to_have_count(1)
    lab.run_all(n_panels=1)
    lab.page.get_by_label("B. To save memory.").click()
    expect(lab.page.get_by_text("Memory is no concern")).to_be_visible()
    lab.close()


def test_the_step_viewer_plays(open_lab):
    lab = open_lab("notebooks/11_1_theory.ipynb")
    lab.run_all(n_panels=8)
    viewer = lab.panel("step")
    viewer.get_by_role("button", name="Rewind").click()
    expect(viewer).to_contain_text("Step 1:")
    viewer.locator(".widget-play button").first.click()
    expect(viewer).to_contain_text("Step 3:", timeout=20_000)
    lab.close()


def test_a_busy_port_and_an_ascii_locale(chromium, tmp_path):
    ascii_locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    with socket.create_server(("127.0.0.1", 0)) as busy:
        port = busy.getsockname()[1]
        with server(
            tmp_path / "私の ノート", tmp_path, "--port", str(port), env=ascii_locale
        ) as info:
            assert info["port"] != port and info["hostname"] == "localhost"
            with pytest.raises(urllib.error.HTTPError, match="403"):  # no token, no entry
                urllib.request.urlopen(f"{info['url']}api/contents")
            with urllib.request.urlopen(f"{info['url']}?token={info['token']}") as page:
                assert "00_start_here.ipynb" in page.url
            lab = Lab(chromium, info, "notebooks/00_start_here.ipynb")
            lab.run_all(n_panels=1)
            lab.command("docmanager:save")
            lab.close()
