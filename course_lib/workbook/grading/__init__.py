"""Mark a folder of submissions."""

from course_lib.workbook.grading.marking import grade
from course_lib.workbook.grading.watching import Limits

__all__ = ["Limits", "grade"]
