"""Keep a workbook's own answers off a site that is to have no solutions."""

import re
from collections.abc import Mapping

from nbformat import NotebookNode

from course_lib.workbook import course
from course_lib.workbook.blanks import PLACE_TO_WRITE
from course_lib.workbook.cells import parse
from course_lib.workbook.saving import choices_in

VERDICT = re.compile(r"\b(passed|failed|self-assessed)\b")


def without_answers(notebooks: Mapping[str, NotebookNode]) -> dict[str, NotebookNode]:
    """Exercises that have been worked on give way to the course's blank ones, if it has them."""
    kept, known = dict(notebooks), course.names()
    for page in filter(lambda page: page.startswith("exercises/"), notebooks):
        blank = parse(course.read(page)) if page in known else None
        if not _is_answered(notebooks[page], blank):
            continue
        if blank:
            print(f"{page} may hold answers, so the site has the course's blank copy instead.")
            kept[page] = blank
        else:
            print(f"{page} holds answers, so it is left out.")
            del kept[page]
    return kept


def _is_answered(notebook: NotebookNode, blank: NotebookNode | None) -> bool:
    if blank and _places_to_write(notebook) != _places_to_write(blank):
        return True
    outputs = (output for cell in notebook.cells for output in cell.get("outputs", []))
    said = (output.get("data", {}).get("text/plain", "") for output in outputs)
    return bool(choices_in(notebook)) or any(map(VERDICT.search, said))


def _places_to_write(notebook: NotebookNode) -> list[str]:
    cells = (c for c in notebook.cells if c.cell_type == "code" or c.source == PLACE_TO_WRITE)
    return [cell.source for cell in cells if cell.source.strip()]
