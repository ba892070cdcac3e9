"""Find the notebooks' panels, and put a live one in the place of each still picture."""

import ast
from collections.abc import Iterator, Mapping
from html import escape

from nbformat import NotebookNode
from nbformat.v4 import new_output

from course_lib.panels.frame import NO_MATHS
from course_lib.workbook.saving import PANEL_STILL
from course_lib.workbook.site import needs
from course_lib.workbook.site.trial import NOT_LAST, Candidate, Outcome, try_out

STAYS_STILL = "This panel is a still picture here, because {obstacle}. It is live in the notebook."
NO_SCRIPTS = "This is a still picture, because the browser does not run scripts."


def enliven(notebooks: Mapping[str, NotebookNode]) -> list[str]:
    """Change the notebooks in place, and return the modules that the browser will load."""
    found = [(page, *panel) for page, notebook in notebooks.items() for panel in _panels(notebook)]
    outcomes, used = try_out([candidate for _, _, candidate in found])
    for (page, cell, _), outcome in zip(found, outcomes):
        if outcome.obstacle and _stills(cell):
            call = cell.source.strip().splitlines()[-1]
            print(f"{page}: {call} stays a still picture, because {outcome.obstacle}.")
        _show(cell, outcome)
    return used


def _stills(cell: NotebookNode) -> list[NotebookNode]:
    outputs = cell.get("outputs", [])
    return [out for out in outputs if PANEL_STILL.search(out.get("data", {}).get("text/html", ""))]


def _panels(notebook: NotebookNode) -> Iterator[tuple[NotebookNode, Candidate]]:
    """Each cell that has a panel's still or, if it was saved without one, looks like a panel's."""
    earlier: list[ast.stmt] = []
    for cell in notebook.cells:
        own = needs.statements(cell.source) if cell.cell_type == "code" else []
        stills = _stills(cell)
        if own and (stills or ast.unparse(own[-1]).startswith("panels.")):
            codes = [needs.needed(earlier, own, thorough) for thorough in (False, True)]
            stored = stills[-1].data.get("text/plain", "") if stills else ""
            yield cell, Candidate(list(dict.fromkeys(codes)), stored)
        earlier += own


def _show(cell: NotebookNode, outcome: Outcome) -> None:
    if outcome.html:
        html = (
            f'<div class="mw-live {NO_MATHS}" data-code="{escape(outcome.code)}">{outcome.html}'
            f'<noscript><p class="mw-why">{NO_SCRIPTS}</p></noscript></div>'
        )
        printed = [
            out for out in cell.get("outputs", []) if out.output_type in ("stream", "display_data")
        ]
        cell.outputs = [*printed, new_output("display_data", {"text/html": html})]
    for still in _stills(cell):
        why = STAYS_STILL.format(obstacle=outcome.obstacle or NOT_LAST)
        still.data["text/html"] += f'<p class="mw-why">{escape(why)}</p>'
