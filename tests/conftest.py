import os

import matplotlib
import pytest

matplotlib.use("agg")


@pytest.fixture(autouse=True)
def close_figures():
    yield
    from matplotlib import pyplot

    pyplot.close("all")


@pytest.fixture(scope="session")
def need():
    """Skip for want of a program, unless NO_SKIPS is set, as it is in CI."""

    def skip_if(problem):
        if problem:
            (pytest.fail if os.environ.get("NO_SKIPS") else pytest.skip)(problem)

    return skip_if
