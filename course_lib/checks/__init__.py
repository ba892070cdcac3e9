"""Check answers, ask for hints, take quizzes and see your progress."""

from course_lib.checks.checker import check, hint, progress
from course_lib.checks.judges.trust import unlabelled_runs
from course_lib.checks.quiz import quiz

__all__ = ["check", "hint", "progress", "quiz", "unlabelled_runs"]
