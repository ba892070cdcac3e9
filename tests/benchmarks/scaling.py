"""Every public function at course size and at 10 and 100 times that; memory; and leaks."""

import gc
import tracemalloc
from contextlib import redirect_stderr
from functools import partial
from io import StringIO

import numpy as np
import psutil
from matplotlib import pyplot
from scipy import signal, stats

import course_lib as cl
from course_lib import panels, plots
from tests.benchmarks.timing import once

GAMMA, PAIR = cl.targets.gamma(3).log_density, cl.targets.BivariateNormal(0.6)
RING = 0.5 * (np.eye(5) + np.roll(np.eye(5), 1, axis=1))


def chains(*shape):
    return signal.lfilter([1], [1, -0.8], np.random.default_rng(3).standard_t(5, shape), axis=1)


def matrix(k):
    return np.random.default_rng(3).dirichlet(np.ones(size := round(30 * k**0.5)), size)


def drawn(plot, x):
    plot(x).figure.canvas.draw()
    pyplot.close()


def jobs(k):
    """Each job, k times the size that the course uses."""
    n, starts, x = 5000 * k, [1, 2, 3, 4], chains(4, 4000 * k)
    yield "mh_sample", partial(cl.mh_sample, n, rng=cl.RStream(1))
    yield "mh_steps", partial(cl.mh_steps, GAMMA, 1, 300 * k)
    yield "metropolis", partial(cl.metropolis, GAMMA, starts, n)
    yield (
        "  tuned, 2 parameters",
        partial(cl.metropolis, PAIR.log_density, [[0, 0]] * 4, n, tune=True),
    )
    yield "  more chains", partial(cl.metropolis, GAMMA, starts * k, 5000)
    yield (
        "  more parameters",
        partial(cl.metropolis, lambda x: -x @ x, np.ones((4, 2 * k)), 5000, 0.1),
    )
    yield (
        "  more parameters, tuned",
        partial(cl.metropolis, lambda x: -x @ x, np.ones((4, 2 * k)), tune=True),
    )
    yield "  scipy.stats, 500 steps", partial(cl.metropolis, stats.gamma(3), [1], n // 10)
    walk = (lambda x, rng: x + rng.normal()), (lambda x, y: 0.0)
    yield "metropolis_hastings", partial(cl.metropolis_hastings, GAMMA, [1], *walk, n)
    yield (
        "independence_sampler",
        partial(cl.independence_sampler, stats.gamma(3), stats.expon(0, 3), starts, n),
    )
    yield "gibbs", partial(cl.gibbs, PAIR.conditionals, [[0, 0]], n)
    yield "hmc", partial(cl.hmc, PAIR.log_density, PAIR.gradient, [[0, 0]], n // 5, 0.3, 5)
    yield "monte_carlo", partial(cl.monte_carlo, np.cos, stats.t(4), 4 * n)
    yield (
        "importance_sampling",
        partial(cl.importance_sampling, np.cos, stats.norm(), stats.t(4), 4 * n),
    )
    yield "inverse_transform", partial(cl.inverse_transform, stats.weibull_min(2), 4 * n)
    yield "inverse_transform_discrete", partial(cl.inverse_transform_discrete, RING[0], 4 * n)
    yield (
        "rejection_sample",
        partial(cl.rejection_sample, stats.norm(), stats.laplace(), 1.4, 4 * n),
    )
    yield "simulate_chain", partial(cl.simulate_chain, RING, 0, 4 * n)
    yield "distance_to_stationary", partial(cl.distance_to_stationary, RING, 0, 100 * k)
    P = matrix(k)
    yield "detailed_balance, by entries", partial(cl.detailed_balance, P)
    yield "mh_matrix, by entries", partial(cl.mh_matrix, P[0], P)
    names = "rhat rhat_classic ess_bulk ess_tail mcse_mean mcse_sd acf hdi map_estimate summary"
    for name in [*names.split(), "diagnose", "assistant_prompt", "to_arviz"]:
        yield name, partial(getattr(cl, name), x)
    yield "summary, more parameters", partial(cl.summary, chains(4, 4000, 2 * k))
    yield "diagnose, more parameters", partial(cl.diagnose, chains(4, 4000, 2 * k).cumsum(axis=1))
    yield "diagnose, more chains", partial(cl.diagnose, chains(4 * k, 4000).cumsum(axis=1))
    for plot in (plots.trace, plots.histogram, plots.acf, plots.rank, plots.areas):
        yield f"plots.{plot.__name__}", partial(drawn, plot, x)
    yield "plots.pairs", partial(drawn, plots.pairs, chains(4, 4000 * k, 2))


def memory():
    for n, starts in [(5000, [1] * 4), (500_000, [1] * 4), (5000, np.ones((4, 50)))]:
        tracemalloc.start()
        run = cl.metropolis(lambda x: -np.dot(x, x), starts, n, rng=1)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        print(f"draws {run.draws.shape}: peak memory {peak / run.draws.nbytes:.2f}× their size")


def leaks():
    panel, rng = panels.explorer(), np.random.default_rng(1)
    panel.widget  # noqa: B018 (makes the host, which then receives every frame)
    for moves in (200, 1000):
        for _ in range(moves):
            panel.set(proposal_sd=10 ** rng.uniform(-1.5, 2), start=rng.uniform(-15, 25))
        gc.collect()
        megabytes = psutil.Process().memory_info().rss / 1e6
        print(f"after {moves} more moves: {megabytes:.0f} MB, {len(gc.get_objects()):,} objects")


def main():
    times = {}
    with redirect_stderr(StringIO()):  # progress bars
        for k in (1, 1, 10, 100):  # the first pass pays for imports
            for name, job in jobs(k):
                times.setdefault(name, []).append(once(job))
        print(f"{'milliseconds at':30} {'1×':>8} {'10×':>8} {'100×':>8}  last step")
        for name, (_, a, b, c) in times.items():
            print(f"{name:30} {a:8.1f} {b:8.1f} {c:8.1f}  {c / b:5.1f}×")
        memory()
    leaks()
