"""Step through the chapters as slides. Set SCREENSHOTS to a folder to keep a picture of each."""

import os
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.lab import NOTEBOOK, PanelView, assert_maths_renders
from tests.notebooks.reading import CHAPTERS, read

ACTIVE = f"{NOTEBOOK}.content.activeCellIndex"
ON_SCREEN = ".jp-Cell.jp-deck-mod-onscreen"
# How far the slide spills, in pixels: off the screen, or sideways out of one of its boxes.
OVERFLOW = """cells => {
    const {top} = cells[0].getBoundingClientRect(), {bottom} = cells.at(-1).getBoundingClientRect();
    const boxes = '.cm-scroller, .jp-RenderedMarkdown, .jp-OutputArea-output, [display=true]';
    const sideways = cells.flatMap(cell => [...cell.querySelectorAll(boxes)])
        .map(box => box.scrollWidth - box.clientWidth - 1);
    return Math.round(Math.max(-top, bottom - innerHeight, ...sideways));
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
    lab.theme(theme)
    lab.run_all(
        n_panels=sum(c.cell_type == "code" and c.source.startswith("panels.") for c in cells)
    )
    page.locator(".jp-RenderedMarkdown h1").click()
    lab.command("deck:start")
    too_big = {}
    for number, first in enumerate(starts):
        while (active := page.evaluate(ACTIVE)) < first:  # each press moves on by one cell
            page.keyboard.press("Space")
            page.wait_for_function(f"{ACTIVE} > {active}", timeout=10_000)
        expect(page.locator(".jp-Cell").nth(first)).to_contain_class("jp-deck-mod-onscreen")
        slide = page.locator(ON_SCREEN)
        for answer in slide.locator("details").all():
            answer.evaluate("details => details.open = true")
        assert_maths_renders(page, ON_SCREEN)
        expect(slide.get_by_text("Error displaying widget")).to_have_count(0)
        for panel in map(PanelView, slide.locator(".mw-panel").all()):
            with panel.redrawn():
                panel.root.locator(".noUi-handle").first.press("ArrowLeft")
            expect(panel.said).not_to_contain_text("Error")
        page.evaluate(
            "() => new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"
        )
        if (spill := slide.evaluate_all(OVERFLOW)) > 0:
            too_big[f"{number}: {cells[first].source[:40]}"] = spill
        if folder := os.environ.get("SCREENSHOTS"):
            page.screenshot(path=Path(folder, f"{Path(name).stem}-{theme}-{number:02}.png"))
    lab.command("deck:stop")
    lab.close()
    assert not too_big, str(too_big)
    assert lab.outside == []
