import doctest
import re
import subprocess
import sys

import pytest

import course_lib as cl
from course_lib import panels
from tests.reference import ROOT


@pytest.mark.parametrize("page", ["library.md", "diagnose.md", "panels.md", "checks.md"])
def test_examples_run(page):
    result = doctest.testfile(str(ROOT / "docs" / page), module_relative=False, encoding="utf-8")
    assert result.attempted > 0 and result.failed == 0


def test_the_reference_has_every_public_name():
    text = "".join(page.read_text(encoding="utf-8") for page in ROOT.glob("docs/*.md"))
    assert [
        name for name in cl.__all__ + panels.__all__ if not re.search(rf"`(cl\.)?{name}\b", text)
    ] == []


def test_a_handout_keeps_its_pictures(tmp_path):
    chapter = ROOT / "notebooks/U18_practice.ipynb"
    command = [sys.executable, "-m", "nbconvert", "--to", "html", "--output-dir", tmp_path, chapter]
    subprocess.run(command, check=True, capture_output=True)
    html = (tmp_path / "U18_practice.html").read_text(encoding="utf-8")
    stored = chapter.read_text(encoding="utf-8").count('"image/png": "')
    assert len(re.findall(r'<img [^>]*src="data:image/png', html)) == stored > 10
    assert len(re.findall(r'<img [^>]*src="data:image/svg', html)) == 6  # its panels
