"""Model-written answers to 11.1-X-1, 11.1-X-3 and 11.1-X-4."""

import math
from itertools import count, islice

import numpy as np
from scipy import stats


def rejection(test=lambda f, g, M, y, u: u <= f(y) / (M * g(y))):
    def sampler(f, g, draw_g, M, n, rng):
        proposals = (draw_g(rng) for _ in count())
        return list(islice((y for y in proposals if test(f, g, M, y, rng.random())), n))

    return sampler


def in_batches(f, g, draw_g, M, n, rng):
    kept = np.empty(0)
    while len(kept) < n:
        y = np.array([draw_g(rng) for _ in range(n)])
        kept = np.append(kept, y[rng.uniform(0, M * g(y)) < f(y)])
    return kept[:n]


def nested(f, g, draw_g, M, n, rng):
    out = np.zeros(n)
    for i in range(n):
        while True:
            u, out[i] = rng.uniform(), draw_g(rng)
            if math.log(u) + math.log(M * g(out[i])) < math.log(f(out[i])):
                break
    return out


def n_trials(f, g, draw_g, M, n, rng):
    return [y for y in (draw_g(rng) for _ in range(n)) if rng.random() <= f(y) / (M * g(y))]


def repeats(f, g, draw_g, M, n, rng):
    out = [draw_g(rng)]
    for _ in range(n - 1):
        y = draw_g(rng)
        out.append(y if rng.random() <= f(y) / (M * g(y)) else out[-1])
    return out


RIGHT_REJECTION = [rejection(), in_batches, nested]
WRONG_REJECTION = [
    ("M too small", rejection(lambda f, g, M, y, u: u <= f(y) / g(y))),
    ("M too small", rejection(lambda f, g, M, y, u: u <= f(y) / (M / 2 * g(y)))),
    ("g left out", rejection(lambda f, g, M, y, u: u <= f(y) / M)),
    ("Y reused as U", rejection(lambda f, g, M, y, u: y <= f(y) / (M * g(y)))),
    ("flipped comparison", rejection(lambda f, g, M, y, u: u > f(y) / (M * g(y)))),
    ("n trials", n_trials),
    ("repeated values", repeats),
    ("missing brackets", rejection(lambda f, g, M, y, u: u <= f(y) / M * g(y))),
    (None, lambda *arguments: sorted(nested(*arguments))),
]


def gibbs(sweep):
    def sampler(rho, start, n_iter, rng):
        out = [tuple(start)]
        for _ in range(n_iter - 1):
            out.append(sweep(*out[-1], rho, math.sqrt(1 - rho**2), *rng.standard_normal(2)))
        return out

    return sampler


def in_place(rho, start, n_iter, rng, keep=list, order=lambda rng: (1, 0), first=list):
    x, out = first(start), []
    for _ in range(n_iter):
        for i in order(rng):
            x[i] = rng.normal(rho * x[1 - i], (1 - rho**2) ** 0.5)
        out.append(keep(x))
    return np.array(out)


def preallocated(rho, start, n_iter, rng):
    x = rng.normal(0, np.sqrt(1 - rho * rho), (n_iter, 2))
    x[0] = start
    for t in range(1, n_iter):
        x[t, 0] += rho * x[t - 1, 1]
        x[t, 1] += rho * x[t, 0]
    return x


RIGHT_GIBBS = [
    gibbs(lambda a, b, r, s, z, w: (c := r * b + s * z, r * c + s * w)),
    in_place,
    preallocated,
]
WRONG_GIBBS = [
    ("simultaneous update", gibbs(lambda a, b, r, s, z, w: (r * b + s * z, r * a + s * w))),
    ("variance as sd", gibbs(lambda a, b, r, s, z, w: (c := r * b + s * s * z, r * c + s * s * w))),
    ("wrong conditional mean", gibbs(lambda a, b, r, s, z, w: (r * a + s * z, r * b + s * w))),
    ("wrong conditional mean", gibbs(lambda a, b, r, s, z, w: (c := b + s * z, c + s * w))),
    (
        "wrong conditional mean",
        gibbs(lambda a, b, r, s, z, w: (c := -r * b + s * z, -r * c + s * w)),
    ),
    ("shared noise", gibbs(lambda a, b, r, s, z, w: (c := r * b + s * z, r * c + s * z))),
    ("one list appended", lambda *a: in_place(*a, keep=lambda x: x)),
    ("integer array", lambda *a: in_place(*a, first=np.array)),
    ("not a sweep", lambda *a: in_place(*a, order=lambda rng: [rng.integers(2)])),
    ("not a sweep", lambda *a: in_place(*a, order=lambda rng: rng.permutation(2))),
    (None, gibbs(lambda a, b, r, s, z, w: (c := r * b + z, r * c + w))),
]


def importance(weight=lambda f, g: f / g, centre=lambda shift: shift, root=np.sqrt):
    def estimator(shift, n, rng):
        y = rng.normal(centre(shift), 1, n)
        terms = (y > 4) * weight(stats.norm.pdf(y), stats.norm.pdf(y - shift))
        return terms.mean(), terms.std() / root(n)

    return estimator


def running_sums(shift, n, rng):
    total = squares = 0.0
    for _ in range(n):
        if (y := shift + rng.standard_normal()) > 4:
            w = math.exp(shift**2 / 2 - shift * y)
            total, squares = total + w, squares + w * w
    return [total / n, math.sqrt((squares / n - (total / n) ** 2) / (n - 1))]


def with_logs(shift, n, rng):
    g = stats.norm(shift)
    y = g.rvs(n, random_state=rng)
    terms = np.where(y >= 4, np.exp(stats.norm.logpdf(y) - g.logpdf(y)), 0)
    return np.array([np.average(terms), stats.sem(terms)])


RIGHT_IMPORTANCE = [importance(), running_sums, with_logs]
WRONG_IMPORTANCE = [
    ("inverted weights", importance(lambda f, g: g / f)),
    ("no weights", importance(lambda f, g: 1)),
    ("drew from f", importance(centre=lambda shift: 0)),
    ("drew from f", importance(lambda f, g: 1, lambda shift: 0)),
    (None, importance(root=lambda n: 1)),
    (None, importance(lambda f, g: f)),
    (None, lambda shift, n, rng: (stats.norm.sf(4), 1e-6)),
]
