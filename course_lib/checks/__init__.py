"""Check answers, ask for hints, take quizzes and see your progress."""

from course_lib.checks.checker import check, hint, progress
from course_lib.checks.quiz import quiz
from course_lib.checks.runs import unlabelled_runs

__all__ = ["check", "hint", "progress", "quiz", "unlabelled_runs"]
