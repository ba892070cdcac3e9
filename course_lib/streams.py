"""Sources of random numbers: NumPy's generators, and one that repeats R's."""

from typing import Any

import numpy as np
from scipy.special import ndtri

from course_lib.inputs import Array, as_count

Size = int | tuple[int, ...] | None


class RStream:
    """The numbers that R's runif and rnorm give after set.seed(seed)."""

    def __init__(self, seed: int) -> None:
        s = as_count("seed", seed, least=-(2**31)) % 2**32
        scrambled = [s := (69069 * s + 1) % 2**32 for _ in range(51 + 624)]
        self._bits = np.random.MT19937(0)
        key = np.array(scrambled[51:], dtype=np.uint32)
        self._bits.state = {"bit_generator": "MT19937", "state": {"key": key, "pos": 624}}

    def random(self, size: Size = None) -> Any:
        u = np.maximum(self._bits.random_raw(size) * 2.0**-32, 0.5 / (2**32 - 1))  # never 0
        return float(u) if size is None else u

    def standard_normal(self, size: Size = None) -> Any:
        z = _invert(self.random(2 if size is None else (*np.atleast_1d(size), 2)))
        return float(z) if size is None else z

    def uniform(self, low: Any = 0.0, high: Any = 1.0, size: Size = None) -> Any:
        return low + np.subtract(high, low) * self.random(_size(size, low, high))

    def normal(self, loc: Any = 0.0, scale: Any = 1.0, size: Size = None) -> Any:
        if np.any(np.less(scale, 0)):
            raise ValueError(f"scale is {scale}; a standard deviation cannot be negative.")
        return loc + np.multiply(scale, self.standard_normal(_size(size, loc, scale)))


def _invert(u: Array) -> Array:
    """R makes each normal from a pair of uniforms, to reach further into the tails."""
    return ndtri((np.floor(2**27 * u[..., 0]) + u[..., 1]) / 2**27)


def _size(size: Size, *parameters: Any) -> Size:
    return (np.broadcast(*parameters).shape or None) if size is None else size


Stream = np.random.Generator | RStream
Seed = int | Stream | None


def as_stream(rng: Seed) -> Stream:
    """A seed starts a new NumPy generator; a stream carries on from where it is."""
    if isinstance(rng, Stream):
        return rng
    if rng is None or (isinstance(rng, int | np.integer) and rng >= 0):
        return np.random.default_rng(rng)
    raise TypeError(f"rng is {rng!r}; pass a whole number from 0, a Generator or an RStream.")


def normals_and_uniforms(rng: Stream, n: int, shape: tuple[int, ...]) -> tuple[Array, Array]:
    """The noise for n iterations, each of which takes normals of this shape, then a uniform."""
    if isinstance(rng, RStream):  # keep the order in which a plain loop would draw them
        u = rng.random((n, 2 * int(np.prod(shape)) + 1))
        return _invert(u[:, :-1].reshape(n, *shape, 2)), u[:, -1]
    return rng.standard_normal((n, *shape)), rng.random(n)
