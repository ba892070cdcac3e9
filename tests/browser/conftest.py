import pytest

from tests.browser import lab


@pytest.fixture(scope="module")
def chromium(need):
    need(not lab.CHROMIUM and "No browser: put chromium on PATH, or set CHROMIUM to its program.")
    with lab.browser() as chromium:
        yield chromium


@pytest.fixture(scope="module")
def lab_server(chromium, tmp_path_factory):
    """JupyterLab on a new learner's workbook."""
    home = tmp_path_factory.mktemp("lab")
    with lab.server(home / "私の workbook", home) as info:
        yield info


@pytest.fixture(scope="module")
def open_lab(chromium, lab_server):
    """Opens a notebook of that workbook."""
    return lambda path, **options: lab.Lab(chromium, lab_server, path, **options)
