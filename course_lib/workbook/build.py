"""Regenerate each .ipynb from its percent-format source, by running it."""

import sys
from collections.abc import Iterator
from pathlib import Path

import jupytext
import nbformat
from nbclient import NotebookClient
from nbformat import NotebookNode

from course_lib import stan
from course_lib.workbook.blanks import learner_copy
from course_lib.workbook.saving import strip_widgets

METADATA = {
    "kernelspec": {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "file_extension": ".py", "pygments_lexer": "ipython3"},
}


def unrun_notebooks(root: Path) -> Iterator[tuple[Path, NotebookNode]]:
    """Every notebook's path, and the cells that its source says it should have."""
    for source in sorted([*root.glob("notebooks/*.py"), *root.glob("solutions/*.py")]):
        notebook = jupytext.read(source, fmt="py:percent")
        for number, cell in enumerate(notebook.cells):
            cell.id = f"cell-{number}"
            cell.metadata.pop("lines_to_next_cell", None)
        path = source.with_suffix(".ipynb")
        yield path, notebook
        if source.parent.name == "solutions":
            yield root / "exercises" / path.name, learner_copy(notebook)


def build(root: Path, names: list[str]) -> None:
    # Read them all first, since running a notebook changes it in place.
    notebooks = list(unrun_notebooks(root))
    known = sorted({path.stem for path, _ in notebooks})
    if unknown := [name for name in names if name not in known]:
        sys.exit(f"There is no notebook called {unknown[0]}; choose from {', '.join(known)}.")
    for path, notebook in notebooks:
        if names and path.stem not in names:
            continue
        label = path.relative_to(root).as_posix()
        if path.stem == "U18_stan" and stan.missing():
            print(f"{label}: not rebuilt. {stan.missing()}")
            continue
        path.parent.mkdir(exist_ok=True)
        client = NotebookClient(notebook, timeout=600, record_timing=False, coalesce_streams=True)
        client.extra_arguments = ["--IPKernelApp.log_level=ERROR"]
        client.execute(cwd=str(path.parent))
        notebook.metadata = nbformat.from_dict(METADATA)
        strip_widgets(notebook)
        text = (nbformat.writes(notebook) + "\n").encode()
        if changed := not path.exists() or path.read_bytes() != text:
            path.write_bytes(text)
        print(f"{label}: {'written' if changed else 'unchanged'}", flush=True)
