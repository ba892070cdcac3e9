"""Check and read what a caller passed in, so that the samplers and diagnostics need not."""

from course_lib.inputs.log_densities import as_log_density
from course_lib.inputs.values import (
    Array,
    LogDensity,
    Point,
    Shape,
    as_array,
    as_choice,
    as_count,
    as_names,
    as_number,
    as_size,
    as_warmup,
    as_widths,
)

__all__ = [
    "Array",
    "LogDensity",
    "Point",
    "Shape",
    "as_array",
    "as_choice",
    "as_count",
    "as_log_density",
    "as_names",
    "as_number",
    "as_size",
    "as_warmup",
    "as_widths",
]
