"""Special functions that NumPy lacks, on arrays of doubles."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from irkit.interpret.tensors.numbers import Array

_BERNOULLI = 1 / 6, -1 / 30, 1 / 42, -1 / 30, 5 / 66, -691 / 2730, 7 / 6, -3617 / 510
"""B2, B4 and so on, for the tails of asymptotic series."""
_FAR = 16
"""From this argument on, those series are exact in double precision."""
_MOST_TERMS = 1000


def _each(function: Callable[[float], float], x: Array) -> Array:
    return np.fromiter(map(function, x.ravel().tolist()), np.float64, x.size).reshape(x.shape)


def _is_pole(x: Array) -> Any:
    return (x <= 0) & (x == np.floor(x))


def lgamma(x: Array) -> Array:
    is_infinite = _is_pole(x) | (x > 2.5e305)
    return np.where(is_infinite, np.inf, _each(math.lgamma, np.where(is_infinite, 1, x)))


def digamma(x: Array) -> Array:
    is_reflected = x < 0.5
    near = np.where(is_reflected, 1 - x, x)
    far = near + _FAR
    tail = sum(b / (2 * k) * far ** (-2 * k) for k, b in enumerate(_BERNOULLI, 1))
    found = np.log(far) - 0.5 / far - tail - sum(1 / (near + k) for k in range(_FAR))
    reflected = found - np.pi / np.tan(np.pi * (x - np.rint(x)))
    return np.where(_is_pole(x), np.nan, np.where(is_reflected, reflected, found))


def zeta(s: Array, q: Array) -> Array:
    """The first terms one by one, and the rest by Euler and Maclaurin's formula."""
    lowest = float(np.min(q, initial=0, where=np.isfinite(q)))
    count = min(_FAR + math.ceil(-lowest), _MOST_TERMS)
    far = q + count
    factor, tail = s / far / 2, far / (s - 1) + 0.5
    for k, b in enumerate(_BERNOULLI, 1):
        tail = tail + b * factor
        factor = factor * (s + 2 * k - 1) * (s + 2 * k) / (far * far * (2 * k + 1) * (2 * k + 2))
    weight = far**-s
    found = sum((q + k) ** -s for k in range(count)) + np.where(weight == 0, 0, weight * tail)
    found = np.where(_is_pole(q), np.where(s % 2 == 0, np.inf, np.nan), found)
    is_outside = (s < 1) | ((q <= 0) & (s % 1 != 0))
    return np.where(s == 1, np.inf, np.where(is_outside, np.nan, found))


def polygamma(n: Array, x: Array) -> Array:
    found = np.where(n % 2 == 1, 1, -1) * np.exp(lgamma(n + 1)) * zeta(n + 1, x)
    return np.where(n == 0, digamma(x), np.where((n < 0) | (n != np.floor(n)), np.nan, found))


def erf_inv(x: Array) -> Array:
    """Winitzki's estimate, and then Halley's method."""
    y = np.abs(x)
    log = np.log1p(-y * y)
    middle = 2 / (np.pi * 0.147) + log / 2
    root = np.sqrt(-log / 0.147 / (np.sqrt(middle * middle - log / 0.147) + middle))
    is_small = y < 0.5
    for _ in range(3):
        error = np.empty_like(y)
        error[is_small] = _each(math.erf, root[is_small]) - y[is_small]
        error[~is_small] = 1 - y[~is_small] - _each(math.erfc, root[~is_small])
        root = root - error / (2 / math.sqrt(math.pi) * np.exp(-root * root) + root * error)
    return np.copysign(np.where(y == 1, np.inf, root), x)


def bessel_i1e(x: Array) -> Array:
    """The power series near zero, and the asymptotic one beyond."""
    y = np.abs(x)
    near = term = y / 2
    for k in range(1, 50):
        term = term * (y * y / 4) / (k * (k + 1))
        near = near + term
    far = term = 1 / np.sqrt(2 * np.pi * y)
    for k in range(1, 25):
        term = term * ((2 * k - 1) ** 2 - 4) / (8 * k * y)
        far = far + term
    return np.copysign(np.where(y < 20, near * np.exp(-y), far), x)
