"""A quiz: clickable when live, and a plain question when there is no kernel."""

from html import escape
from typing import Any

from course_lib import clinic
from course_lib.checks.checker import check, find
from course_lib.checks.questions import QUESTIONS
from course_lib.inputs import as_choice


class Quiz:
    def __init__(self, id: str) -> None:
        import ipywidgets as widgets

        self.id, self.question = id, as_choice("id", id, QUESTIONS)
        options = [(f"{key}. {text}", key) for key, text in self.question.lettered.items()]
        self.choice = widgets.RadioButtons(options=options, value=None, layout={"width": "auto"})
        self.feedback = widgets.HTML()
        self.choice.observe(self._answer, "value")
        heading = widgets.HTML(f"<b>{escape(self.question.text)}</b>")
        self.widget = widgets.VBox([heading, self.choice, self.feedback])

    def _answer(self, change: Any) -> None:
        self.feedback.value = check(self.id, change.new)._repr_html_()

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        lines = [line for line, _ in self.choice.options]
        plain = {
            "text/markdown": f"**{self.question.text}**\n\n" + "  \n".join(lines),
            "text/plain": "\n".join([self.question.text, *lines]),
        }
        return self.widget._repr_mimebundle_() | plain


def quiz(id: str) -> Quiz:
    """Show one of the questions 18-C-1 to 18-C-8."""
    id, _ = find(id)
    if id == "18-C-5":
        from course_lib import plots

        for i, (width, ax) in enumerate(zip([0.05, 2.4], plots.row(2, sharey=True)), start=1):
            plots.trace(
                clinic.walk(n_iter=2000, proposal_sd=width, warmup=0)(1), title=f"Run {i}", ax=ax
            )
        plots.show("Run 1 has four thin, slowly winding lines. Run 2 has one dense, level band.")
    return Quiz(id)
