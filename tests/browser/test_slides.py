"""Step through the chapters as slides. Set SCREENSHOTS to a folder to keep a picture of each."""

import os
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.lab import NOTEBOOK, assert_maths_renders, press_and_see_change
from tests.notebooks.reading import CHAPTERS, read

ON_SCREEN = ".jp-Cell.jp-deck-mod-onscreen"
# How far the slide spills, in pixels: off the screen, or sideways out of one of its boxes.
OVERFLOW = """cells => {
    const boxes = cells.map(cell => cell.getBoundingClientRect());
    const inner = '.cm-scroller, .jp-RenderedMarkdown, .jp-OutputArea-output, mjx-container[display]';
    const parts = cells.flatMap(cell => [...cell.querySelectorAll(inner)]);
    return Math.round(Math.max(
        -boxes[0].top, boxes.at(-1).bottom - innerHeight, boxes.at(-1).bottom - boxes[0].top - innerHeight,
        ...parts.map(part => part.scrollWidth - part.clientWidth - 1),
    ));
}"""


@pytest.mark.parametrize(
    ("name", "theme"), list(zip(CHAPTERS, os.environ.get("THEMES", "Dark Light").split()))
)
def test_every_slide_fits_and_is_alive(open_lab, name, theme):
    cells = read(name).cells
    starts = [
        i
        for i, c in enumerate(cells)
        if c.metadata.get("slideshow", {}).get("slide_type") == "slide"
    ]
    lab = open_lab(name)
    page = lab.page
    lab.command("apputils:change-theme", theme=f"JupyterLab {theme}")
    page.wait_for_selector(f"body[data-jp-theme-name='JupyterLab {theme}']")
    page.wait_for_selector("#jupyterlab-splash", state="detached")
    lab.run_all(
        n_panels=sum(c.cell_type == "code" and c.source.startswith("panels.") for c in cells)
    )
    lab.command("application:toggle-presentation-mode")  # larger type, so the harder test
    page.evaluate(f"{NOTEBOOK}.content.activeCellIndex = 0")
    lab.command("deck:start")
    too_big = {}
    for number, first in enumerate(starts):
        expect(page.locator(".jp-Cell").nth(first)).to_contain_class("jp-deck-mod-onscreen")
        slide = page.locator(ON_SCREEN)
        for answer in slide.locator("details").all():
            answer.evaluate("details => details.open = true")
        assert_maths_renders(slide)
        expect(slide.get_by_text("Error displaying widget")).to_have_count(0)
        for panel in slide.locator(".jp-OutputArea-output > .widget-vbox").all():
            press_and_see_change(panel, panel.locator(".noUi-handle").first, "ArrowLeft")
            page.evaluate(f"{NOTEBOOK}.content.activeCell.node.focus()")
        page.evaluate(
            "() => new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"
        )
        if (spill := slide.evaluate_all(OVERFLOW)) > 0:
            too_big[f"{number}: {cells[first].source[:40]}"] = spill
        if folder := os.environ.get("SCREENSHOTS"):
            page.screenshot(path=Path(folder, f"{Path(name).stem}-{theme}-{number:02}.png"))
        page.keyboard.press("ArrowRight")
    lab.command("deck:stop")
    lab.close()
    assert too_big == {} and lab.outside == []
