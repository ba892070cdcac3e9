import os
import shutil
import subprocess
import sys
import zipfile

import nbformat
import pytest

from course_lib.workbook import start
from course_lib.workbook.cli import main
from tests.reference import ROOT

CHAPTER = "notebooks/U18_practice.ipynb"


def files(folder):
    return {
        p.relative_to(folder).as_posix(): p.read_bytes() for p in folder.rglob("*") if p.is_file()
    }


def copy(folder, *options):
    main(["start", str(folder), "--no-launch", *options])


def test_starting_again_keeps_every_file_and_adds_the_missing(tmp_path, capsys):
    copy(tmp_path)
    whole = files(tmp_path)
    assert {CHAPTER, "notebooks/normal.stan", "solutions/U18_exercises.ipynb"} <= whole.keys()
    mine = {CHAPTER: b"my work", "notes.txt": b"mine", "exercises/U18_exercises.ipynb": b""}
    for name, content in mine.items():
        (tmp_path / name).write_bytes(content)
    shutil.rmtree(tmp_path / "solutions")
    copy(tmp_path)
    assert files(tmp_path) == whole | mine
    assert "fresh copy" in capsys.readouterr().out


def test_default_folder_and_no_solutions(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    main(["start", "--no-launch", "--no-solutions"])
    assert {p.name for p in (tmp_path / "my-workbook").iterdir()} == {
        "notebooks",
        "exercises",
        "docs",
    }


def test_an_interrupted_copy_leaves_no_half_notebook(tmp_path, monkeypatch):
    def interrupted(source, destination):
        destination.write_bytes(source.read_bytes()[:100])
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(start.shutil, "copyfile", interrupted)
        copy(tmp_path / "a")
    copy(tmp_path / "a")
    copy(tmp_path / "b")
    assert files(tmp_path / "a") == files(tmp_path / "b")


def test_a_folder_that_cannot_be_written(tmp_path):
    (tmp_path / "file").write_bytes(b"mine")
    with pytest.raises(SystemExit, match="Cannot copy the course to .*write to"):
        copy(tmp_path / "file" / "workbook")


@pytest.mark.parametrize("slip", ["--no-solution", "second-folder"])
def test_a_slip_copies_nothing(tmp_path, slip):
    with pytest.raises(SystemExit):
        main(["start", str(tmp_path), slip])
    assert not files(tmp_path)


@pytest.mark.parametrize(
    "env",
    [{"PYTHONIOENCODING": "ascii"}, {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}],
)
def test_japanese_folder_without_utf8(tmp_path, env):
    folder = tmp_path / "私の ノート"
    command = [sys.executable, "-m", "course_lib.workbook", "start", folder, "--no-launch"]
    subprocess.run(command, env=os.environ | env, check=True, capture_output=True)
    assert (folder / CHAPTER).read_bytes() == (ROOT / CHAPTER).read_bytes()


def test_the_wheel_carries_the_whole_course(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(site := tmp_path / "site")
    code = "import course_lib.workbook.cli as c; print(c.COURSE); c.main()"
    command = [sys.executable, "-c", code, "start", tmp_path / "wheel", "--no-launch"]
    assert str(site) in subprocess.check_output(command, cwd=site, text=True)
    copy(tmp_path / "clone")
    assert files(tmp_path / "wheel") == files(tmp_path / "clone")


def test_building_twice_changes_nothing(tmp_path, capsys):
    from course_lib.workbook.build import build

    for name in ("notebooks/00_start_here.py", "solutions/11_1_exercises.py"):
        (tmp_path / name).parent.mkdir()
        shutil.copy(ROOT / name, tmp_path / name)
    build(tmp_path, [])
    first = files(tmp_path)
    build(tmp_path, [])
    assert files(tmp_path) == first and capsys.readouterr().out.count("unchanged") == 3
    nbformat.validate(nbformat.read(tmp_path / "exercises/11_1_exercises.ipynb", 4))
