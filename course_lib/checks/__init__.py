"""Check answers, ask for hints, take quizzes and see your progress."""

from course_lib.checks.checker import check, hint, progress
from course_lib.checks.judges.trust import unlabelled_runs
from course_lib.checks.quiz import quiz
from course_lib.checks.readers import figures

__all__ = ["check", "figures", "hint", "progress", "quiz", "unlabelled_runs"]
