"""Copy the course to a learner's folder, and open JupyterLab there."""

import os
import shutil
import tempfile
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries the course inside the package; a clone has it beside the package.
COURSE = _PACKAGE / "course" if (_PACKAGE / "course" / "notebooks").is_dir() else _PACKAGE.parent
PARTS = ["notebooks/*.ipynb", "notebooks/*.stan", "exercises/*.ipynb", "docs/*.md", "docs/*.png"]
START_PAGE = "notebooks/00_start_here.ipynb"


def copy_course(folder: Path, solutions: bool = True) -> tuple[int, int]:
    """Add the files that the folder lacks, and never touch another. Return (added, kept)."""
    folder.mkdir(parents=True, exist_ok=True)
    tempfile.TemporaryFile(dir=folder).close()  # fail now, not at the learner's first save
    patterns = PARTS + ["solutions/*.ipynb"] * solutions
    sources = [source for pattern in patterns for source in sorted(COURSE.glob(pattern))]
    added = 0
    for source in sources:
        copy = folder / source.relative_to(COURSE)
        if not os.path.lexists(copy):
            copy.parent.mkdir(exist_ok=True)
            # An interrupted copy must not leave half a notebook under the real name.
            partial = copy.with_name(f".{copy.name}.partial")
            shutil.copyfile(source, partial)
            partial.replace(copy)
            added += 1
    return added, len(sources) - added


def launch(folder: Path, options: list[str]) -> None:
    """Run JupyterLab until it is stopped. Its token and its loopback address stay as they are."""
    from jupyterlab.labapp import LabApp

    LabApp.launch_instance(
        [
            f"--ServerApp.root_dir={folder}",
            f"--LabApp.default_url=/lab/tree/{START_PAGE}",
            "--FileContentsManager.pre_save_hook=course_lib.workbook.saving.before_save",
            *options,
        ]
    )
