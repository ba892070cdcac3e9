"""How long each check takes, and how often a right answer fails under other seeds."""

import inspect
import os
import runpy
from concurrent.futures import ProcessPoolExecutor
from contextlib import redirect_stdout
from functools import partial
from io import StringIO
from unittest.mock import patch

import numpy as np

from course_lib import checks
from course_lib.checks.checker import EXERCISES, check
from course_lib.learner import Mistake
from tests.answers import RIGHT, WRONG
from tests.benchmarks.timing import once
from tests.reference import ROOT

SEEDS = range(1000)


def false_alarm(id, seed):
    """The styles of answer take turns."""
    try:
        with np.errstate(all="ignore"):
            EXERCISES[id].judge(RIGHT[id][seed % len(RIGHT[id])], seed=10 * seed)
    except Mistake:
        return True
    return False


def main():
    times = []

    def timed_check(id, *answer, **parts):
        times.append((once(partial(check, id, *answer, **parts)), id))
        return check(id, *answer, **parts)

    with patch.object(checks, "check", timed_check), redirect_stdout(StringIO()):
        for source in ROOT.glob("solutions/*.py"):
            runpy.run_path(str(source))
    for id in RIGHT:
        for answer in RIGHT[id] + [answer for _, answer in WRONG[id]]:
            timed_check(id, answer)
    print("slowest of {} checks: {:.0f} ms, for {}".format(len(times), *max(times)), flush=True)
    with ProcessPoolExecutor(os.cpu_count()) as pool:
        for id in RIGHT:
            if "seed" in inspect.signature(EXERCISES[id].judge).parameters:
                alarms = sum(pool.map(partial(false_alarm, id), SEEDS, chunksize=25))
                print(f"{id:10} false alarms in {len(SEEDS)} seeds: {alarms}", flush=True)
