"""Drive real JupyterLab, started by `mcmc-workbook start`, in Chromium."""

import json
import os
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

CHROMIUM = os.environ.get("CHROMIUM") or shutil.which("chromium")
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]
NOTEBOOK = "window.jupyterapp.shell.currentWidget"


@contextmanager
def server(folder, home, *options, env=None):
    """Yield the running server's own description: url, port, token and so on."""
    no_news = Path(home, "settings/@jupyterlab/apputils-extension/notification.jupyterlab-settings")
    no_news.parent.mkdir(parents=True, exist_ok=True)
    no_news.write_text('{"fetchNews": "false"}', encoding="utf-8")
    places = {
        "JUPYTER_CONFIG_DIR": "config",
        "JUPYTER_DATA_DIR": "data",
        "JUPYTER_RUNTIME_DIR": "runtime",
        "JUPYTERLAB_SETTINGS_DIR": "settings",
        "JUPYTERLAB_WORKSPACES_DIR": "workspaces",
    }
    env = os.environ | {key: str(Path(home, name)) for key, name in places.items()} | (env or {})
    command = [sys.executable, "-m", "course_lib.workbook", "start", str(folder), "--no-browser"]
    command += ["--allow-root", "--LabApp.expose_app_in_browser=True", *options]
    log = Path(home, "server.log")
    with log.open("wb") as output:
        process = subprocess.Popen(command, env=env, stdout=output, stderr=output)
    try:
        deadline = time.monotonic() + 90
        while b"Control-C" not in log.read_bytes():
            assert process.poll() is None and time.monotonic() < deadline, log.read_bytes()
            time.sleep(0.1)
        time.sleep(0.3)
        yield json.loads(next(Path(home, "runtime").glob("jpserver-*.json")).read_bytes())
    finally:
        process.terminate()
        process.wait(60)


@contextmanager
def browser():
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)
        yield chromium
        chromium.close()


class Lab:
    """One notebook, open in one tab."""

    def __init__(self, chromium, info, path, size=(1280, 720)):
        self.page = chromium.new_page(viewport={"width": size[0], "height": size[1]})
        self.page.set_default_timeout(60_000)
        self.outside = []  # requests to anywhere but the server
        self.page.on("request", lambda request: self._note(request.url, info["url"]))
        self.page.goto(f"{info['url']}lab/tree/{path}?reset&token={info['token']}")
        self.page.wait_for_function(
            f"window.jupyterapp && {NOTEBOOK}?.sessionContext?.session?.kernel?.status === 'idle'"
        )
        self.page.wait_for_selector("#jupyterlab-splash", state="detached")

    def _note(self, url, home):
        if url.startswith("http") and not url.startswith(home):
            self.outside.append(url)

    def command(self, name, **arguments):
        script = "async ([n, a]) => { await window.jupyterapp.commands.execute(n, a) }"
        self.page.evaluate(script, [name, arguments])

    def run_all(self, n_panels=None):
        self.command("notebook:run-all-cells")
        if n_panels is not None:
            expect(self.page.locator("img.widget-image")).to_have_count(n_panels, timeout=60_000)

    def panel(self, label):
        """The panel that has a control with this label."""
        control = self.page.get_by_text(label, exact=True)
        return self.page.locator(".jp-OutputArea-output > .widget-vbox").filter(has=control).first

    def close(self):
        self.page.evaluate(f"{NOTEBOOK}.sessionContext.shutdown()")
        self.page.close()


def handle(panel, label):
    return panel.locator(".widget-slider").filter(has_text=label).first.locator(".noUi-handle")


def press_and_see_change(panel, slider, key):
    """Press a key on a slider, and wait for a new picture and new numbers."""
    image, readout = panel.locator("img.widget-image"), panel.locator(".widget-html-content")
    slider.scroll_into_view_if_needed()
    source, pixels, text = image.get_attribute("src"), image.screenshot(), readout.text_content()
    slider.press(key)
    expect(image).not_to_have_attribute("src", source, timeout=20_000)
    expect(readout).not_to_have_text(text, timeout=20_000)
    image.evaluate("image => image.decode()")
    assert image.screenshot() != pixels
    assert "Error" not in readout.text_content()


def assert_maths_renders(page, cells=".jp-Cell"):
    """No TeX may be left outside code, and MathJax must have understood all of it."""
    rendered = r"""cells => [...document.querySelectorAll(cells)].every(cell => {
        const copy = cell.cloneNode(true);
        copy.querySelectorAll('code').forEach(code => code.remove());
        return !/\$|\\[a-z]{2}/.test(copy.textContent);
    })"""
    page.wait_for_function(rendered, arg=f"{cells} .jp-RenderedMarkdown", timeout=30_000)
    expect(page.locator("mjx-merror, mjx-mtext[style*=red]")).to_have_count(0)
