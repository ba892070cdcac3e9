"""From a key press to the new picture on screen, in real JupyterLab."""

import statistics
import tempfile
import time
from pathlib import Path

import nbformat

from course_lib import panels
from tests.benchmarks.timing import report
from tests.browser.lab import Lab, browser, server
from tests.reference import ROOT

PEERS = ["interact", "ipympl", "bqplot", "ready_made_images"]
# Note when the hand last acted, and when each change to a picture had been decoded and painted.
WATCH = """() => {
    window.painted = [];
    for (const kind of ['keydown', 'mouseup'])
        addEventListener(kind, event => { window.acted = event.timeStamp }, true);
    const record = () => painted.push(performance.now());
    const note = () => requestAnimationFrame(() => setTimeout(record));
    const area = document.querySelector('.jp-OutputArea');
    new MutationObserver(changes => {
        const images = changes.flatMap(c => c.attributeName === 'src' ? [c.target]
            : [...c.addedNodes].flatMap(node => [...node.querySelectorAll?.('img') ?? [], node]));
        for (const image of images) image.decode?.().then(note, () => {});
        if (changes.some(change => change.target instanceof SVGElement)) note();
    }).observe(area, {subtree: true, childList: true, attributeFilter: ['src', 'd', 'height']});
    const drawImage = CanvasRenderingContext2D.prototype.drawImage;
    CanvasRenderingContext2D.prototype.drawImage = function (...picture) {
        drawImage.apply(this, picture);
        note();
    };
}"""
# Once the picture has been still for a while: how long after the hand did it last change?
SETTLED = """async quiet => {
    while (!painted.length || performance.now() - Math.max(acted, painted.at(-1)) < quiet) {
        if (performance.now() - acted > 30000) throw new Error('the picture never settled');
        await new Promise(wake => setTimeout(wake, quiet / 2));
    }
    const result = [painted.at(-1) - acted, painted.length];
    painted.length = 0;
    return result;
}"""


def measure(chromium, info, code, presses=20, drag=False):
    cell = nbformat.v4.new_code_cell(code)
    notebook = nbformat.v4.new_notebook(
        cells=[cell], metadata={"kernelspec": {"name": "python3", "display_name": "Python"}}
    )
    nbformat.write(notebook, Path(info["root_dir"], "timed.ipynb"))
    lab = Lab(chromium, info, "timed.ipynb", size=(1400, 900))
    page = lab.page
    lab.run_all()
    handle = page.locator(".noUi-handle").first
    handle.focus()
    time.sleep(2)
    page.evaluate(WATCH)
    now, low, high = (
        float(handle.get_attribute(f"aria-value{end}")) for end in ("now", "min", "max")
    )
    times, upwards = [], now < (low + high) / 2
    for i in range(2 + presses):
        page.keyboard.press("ArrowRight" if (i % 8 < 4) == upwards else "ArrowLeft")
        times.append(page.evaluate(SETTLED, 350)[0])
    lag = None
    if drag:
        track = page.locator(".noUi-base").first.bounding_box()
        handle.hover()
        page.mouse.down()
        start = time.monotonic()
        while (share := (time.monotonic() - start) / 2) < 1:
            page.mouse.move(track["x"] + share * track["width"], track["y"])
            time.sleep(0.008)
        page.mouse.up()
        lag = page.evaluate(SETTLED, 1500)
    lab.close()
    return statistics.median(times[2:]), lag


def main():
    with tempfile.TemporaryDirectory() as home, browser() as chromium:
        env = {"PYTHONPATH": str(ROOT)}
        with server(Path(home, "workbook"), home, env=env) as info:
            ours = "from course_lib import panels\npanels.{}()"
            explorer, (lag, frames) = measure(chromium, info, ours.format("explorer"), drag=True)
            print(f"a two-second drag: {frames} pictures, the last {lag:.0f} ms after release")
            for peer in PEERS:
                code = f"from tests.benchmarks.peer_panels import *\nwith_{peer}()"
                report(f"explorer: {peer}", explorer, measure(chromium, info, code)[0])
            for name in panels.__all__:
                if name != "explorer":
                    other = measure(chromium, info, ours.format(name), presses=10)[0]
                    print(
                        f"{name:20} {other:5.0f} ms: {other / explorer:.2f} of the explorer's time",
                        flush=True,
                    )
