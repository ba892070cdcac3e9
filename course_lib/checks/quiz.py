"""A quiz: clickable when live, and a plain question with its verdict when there is no kernel."""

from html import escape
from typing import TYPE_CHECKING

from course_lib import clinic
from course_lib.checks import record
from course_lib.checks.checker import check, find
from course_lib.checks.questions import QUESTIONS
from course_lib.inputs import as_choice
from course_lib.storage import METADATA_KEY, WIDGET_VIEW

if TYPE_CHECKING:
    from IPython.display import DisplayHandle
    from ipywidgets import Widget

UNANSWERED = "Run this cell and click an option."
# ipywidgets gives each option one line's height, however many lines it wraps to.
STYLE = """<style>
.quiz .widget-radio-box label {
  height: auto; line-height: 1.4; padding: 3px 0 3px 24px; position: relative; cursor: pointer
}
.quiz .widget-radio-box input { position: absolute; left: 0; top: 3px; height: 1.4em; margin: 0 }
.quiz .widget-html-content, .quiz.widget-html > .widget-html-content { line-height: 1.4 }
</style>"""


def _view(widget: "Widget") -> dict[str, object]:
    return {WIDGET_VIEW: {"model_id": widget.model_id, "version_major": 2, "version_minor": 0}}


class Quiz:
    """Two outputs: the question, and a verdict that each click replaces.

    The verdict's output also holds the choice, so a notebook handed in alone still has it.
    """

    def __init__(self, id: str, answer: str | None = None) -> None:
        import ipywidgets as widgets

        self.id, self.question = id, as_choice("id", id, QUESTIONS)
        options = [(f"{key}. {text}", key) for key, text in self.question.lettered.items()]
        self.choice = widgets.RadioButtons(options=options, value=None, layout={"width": "auto"})
        heading = widgets.HTML(f"{STYLE}<b>{escape(self.question.text)}</b>")
        self.widget = widgets.VBox([heading, self.choice]).add_class("quiz")
        self.feedback = widgets.HTML().add_class("quiz")
        self._still = {"text/html": f"<i>{UNANSWERED}</i>", "text/plain": UNANSWERED}
        self._shown: list[DisplayHandle] = []
        self.choice.observe(lambda change: self._answer(change.new), "value")
        if answer is not None:
            letters = {key: key for key in self.question.lettered}
            self.choice.value = as_choice("answer", str(answer).strip().upper(), letters)
        elif (saved := record.choices().get(id)) in self.question.lettered:
            self.choice.value = saved

    def _answer(self, letter: str) -> None:
        result, chosen = check(self.id, letter), f"Chosen: {letter}."
        self.feedback.value = result._repr_html_()
        self._still = {
            "text/html": f"<p>{chosen}</p>{self.feedback.value}",
            "text/plain": f"{chosen}\n{result!r}",
        }
        for output in self._shown:
            output.update(_view(self.feedback) | self._still, raw=True, metadata=self._metadata())

    def _metadata(self) -> dict[str, object]:
        choices = {self.id: self.choice.value} if self.choice.value else {}
        return {METADATA_KEY: {"choices": choices}}

    def _repr_mimebundle_(self, **_: object) -> dict[str, object]:
        lines = [line for line, _ in self.choice.options]
        return _view(self.widget) | {
            "text/markdown": f"**{self.question.text}**\n\n" + "  \n".join(lines),
            "text/plain": "\n".join([self.question.text, *lines]),
        }

    def _ipython_display_(self) -> None:
        from IPython.display import display

        display(self._repr_mimebundle_(), raw=True, metadata={METADATA_KEY: {}})
        verdict = _view(self.feedback) | self._still
        self._shown.append(display(verdict, raw=True, metadata=self._metadata(), display_id=True))


def quiz(id: str, answer: str | None = None) -> Quiz:
    """Show one of the questions 18-C-1 to 18-C-8. A letter as answer stands for a click."""
    id, _ = find(id)
    if id == "18-C-5":
        from course_lib import plots

        for i, (width, ax) in enumerate(zip([0.05, 2.4], plots.row(2, sharey=True)), start=1):
            plots.trace(
                clinic.walk(n_iter=2000, proposal_sd=width, warmup=0)(1), title=f"Run {i}", ax=ax
            )
        plots.show("Run 1 has four thin, slowly winding lines. Run 2 has one dense, level band.")
    return Quiz(id, answer)
