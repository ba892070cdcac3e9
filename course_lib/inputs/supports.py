"""Does a proposal cover its target? No draw of it could tell where it never goes."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from course_lib.inputs import laws
from course_lib.inputs.functions import as_density, as_function, each_point, quietly
from course_lib.inputs.laws import Density, Function
from course_lib.inputs.log_densities import log_function
from course_lib.inputs.proposals import Source
from course_lib.inputs.values import Array, Point

PATIENCE = 10**6  # trials after which a hopeless rejection loop is given up
MAX_TRIALS = 10**9


@dataclass(frozen=True)
class Given:
    """A density as the caller gave it."""

    name: str
    density: Density
    vectorised: bool = False
    is_log: bool = False

    def log_at(self, points: Array) -> Array:
        """The log density, with NaN where the caller's formula breaks down or is negative."""
        log_method = laws.density_method(laws.law_of(self.density), log=True)
        frozen = log_method is not None and not callable(self.density)
        if self.is_log or frozen:  # SciPy's own logs do not underflow in the tails
            return _try(log_function(self.name, self.density), points, self.vectorised)
        with np.errstate(all="ignore"):
            return np.log(_try(as_density(self.name, self.density), points, self.vectorised))


def _try(function: Function, points: Array, vectorised: bool) -> Array:
    if laws.takes_many(function, points):
        return function(points)
    if vectorised:
        return np.array([quietly(function, point[None].copy()) for point in points])
    return np.array([quietly(function, point) for point in each_point(points)])


def missed_point(f: Given, g: Given, proposal: Source, h: Function | None = None) -> Point | None:
    """A point where f, or h·f, has mass and g has none, if the arguments show one."""
    laws.check_dimension(f.name, f.density, proposal.shape, "the proposal")
    f_law, g_law = laws.law_of(f.density), laws.law_of(g.density)
    if None not in (f_law, g_law) and laws.is_discrete(f_law) != laws.is_discrete(g_law):
        raise ValueError(
            f"one of {f.name} and {g.name} is discrete and the other continuous, so their ratio "
            "has no meaning. Pass two of the same kind."
        )

    has_ends = laws.is_frozen(g_law) and hasattr(g_law, "support")
    if has_ends and g_law.support() == (-math.inf, math.inf):
        return None

    def log_mass(points: Array) -> Array:
        sizes = 1 if h is None else np.abs(_try(as_function("h", h), points, f.vectorised))
        with np.errstate(all="ignore"):
            return f.log_at(points) + np.log(sizes)

    # A plain density that is 0 may only have underflowed, so it is asked nearer home.
    if laws.is_frozen(f_law):
        points = laws.landmarks(f_law)
        points = points if g_law is not None or g.is_log else points[laws.BODY]
        outside = points[g.log_at(points) == -math.inf]
        if len(outside) and len(missed := outside[log_mass(outside) > -math.inf]):
            return _rounded(missed[len(missed) // 2])
    return _beyond_the_ends(log_mass, g) if has_ends else None


def _rounded(point: Array) -> Point:
    return float(f"{point:.7g}") if point.ndim == 0 else point


def _beyond_the_ends(log_mass: Callable[[Array], Array], g: Given) -> Point | None:
    """Look outwards from each end of g's support.

    A formula such as exp(−x) or x(1 − x) often holds only on the support. Outside, it grows for
    ever or turns negative, which no density does. So only a tail that dies away counts as mass.
    """
    law = laws.law_of(g.density)
    low, high = law.support()
    inside = laws.landmarks(law)[laws.BODY]
    with np.errstate(all="ignore"):
        log_total = np.logaddexp.reduce(log_mass(inside) - g.log_at(inside)) - np.log(len(inside))
    distances = (np.ptp(inside) or 1) * np.geomspace(1e-4, 1e3, 43)
    if laws.is_discrete(law):
        distances = np.unique(np.ceil(distances)).astype(np.int64)
    for end, side in [(low, -1), (high, 1)]:
        if math.isfinite(end):
            points = (int(end) if end % 1 == 0 else end) + side * distances
            shares = log_mass(points) + np.log(np.diff(distances, prepend=0)) - log_total
            if shares.max() > math.log(laws.TAIL) and shares[-1] < shares.max() - 3:
                return _rounded(points[shares.argmax()])
    return None


def check_support(f: Given, g: Given, proposal: Source, h: Function | None = None) -> None:
    if (point := missed_point(f, g, proposal, h)) is not None:
        raise ValueError(
            f"{g.name} never proposes {point}, where {f.name} has mass, so the answer would be "
            f"wrong. Choose a proposal that covers the support. If you meant to cut {f.name} off "
            "there, write that into it: a density is 0 outside its support, and a log density -inf."
        )


def importance_gap(
    f: Given, g: Given, proposal: Source, h: Function, self_normalised: bool
) -> Point | None:
    """Refuse a g that misses mass which the estimate needs, or return a point to warn of.

    A formula without its constant is a sound target when cut down to g's support too.
    """
    if self_normalised and laws.law_of(f.density) is None:
        return missed_point(f, g, proposal)
    check_support(f, g, proposal, None if self_normalised else h)
    return None


def check_weights(Y: Array, f_Y: Array, g_Y: Array) -> None:
    if not g_Y.all():
        raise ValueError(f"g is 0 at its own draw {Y[g_Y.argmin()]}; make g and draw agree.")
    if not f_Y.any():
        raise ValueError(f"f is 0 at all {len(Y)} draws of g; choose a g that covers f's support.")


def check_envelope(M: float, Y: Array, f_Y: Array, envelope: Array) -> None:
    if (above := f_Y > envelope * (1 + 1e-12)).any():
        i = above.argmax()
        raise ValueError(
            f"M is {M:g}, but at {Y[i]} f is {f_Y[i]:.6g} and M·g only {envelope[i]:.6g}. "
            "Raise M, or choose a g with heavier tails."
        )


def check_patience(M: float, n: int, found: int, tried: int) -> None:
    if tried >= PATIENCE and n * tried > found * MAX_TRIALS:
        raise ValueError(
            f"M is {M:g}, and only {found} of {tried:,} proposals were accepted: "
            f"{n:,} draws would take too long. Lower M, or choose a g closer to f."
        )
