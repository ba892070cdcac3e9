"""Slider panels. Each function returns a Panel, which shows itself as a cell's last value."""

from course_lib.panels.coverage_panel import coverage
from course_lib.panels.crowd_panel import crowd
from course_lib.panels.explorer_panel import explorer
from course_lib.panels.flows_panel import flows
from course_lib.panels.gibbs_panel import gibbs_zigzag
from course_lib.panels.importance_panel import importance
from course_lib.panels.inverse_panel import inverse
from course_lib.panels.monte_carlo_panel import monte_carlo
from course_lib.panels.race_panel import three_samplers
from course_lib.panels.rejection_panel import rejection
from course_lib.panels.rhat_panel import fooling_rhat
from course_lib.panels.step_panel import step_viewer
from course_lib.panels.width_panel import width_curve

__all__ = [
    "coverage",
    "crowd",
    "explorer",
    "flows",
    "fooling_rhat",
    "gibbs_zigzag",
    "importance",
    "inverse",
    "monte_carlo",
    "rejection",
    "step_viewer",
    "three_samplers",
    "width_curve",
]
