import pytest

from tests.browser import lab


@pytest.fixture(scope="module")
def chromium(need):
    need(not lab.CHROMIUM and "No browser: put chromium on PATH, or set CHROMIUM to its program.")
    with lab.browser() as chromium:
        yield chromium


@pytest.fixture(scope="module")
def open_lab(chromium, tmp_path_factory):
    """Opens a notebook in a new learner's workbook."""
    home = tmp_path_factory.mktemp("lab")
    with lab.server(home / "私の workbook", home) as info:
        yield lambda path, **options: lab.Lab(chromium, info, path, **options)
