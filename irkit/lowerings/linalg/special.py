"""The special functions of CHLO that `math` lacks, as formulas without branches on `f64`."""

from __future__ import annotations

import math
from itertools import accumulate
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from collections.abc import Sequence

    from irkit.lowerings.linalg.scalars import Scalar

_BERNOULLI = {2: 1 / 6, 4: -1 / 30, 6: 1 / 42, 8: -1 / 30, 10: 5 / 66, 12: -691 / 2730, 14: 7 / 6}
_SHIFT = 10
"""From here on, the asymptotic series in `_BERNOULLI` are as exact as `f64`."""


def _polynomial(x: Scalar, coefficients: Sequence[float]) -> Scalar:
    """The constant term comes first."""
    total = x.like(coefficients[-1])
    for coefficient in reversed(coefficients[:-1]):
        total = total * x + coefficient
    return total


def _is_whole(x: Scalar) -> Scalar:
    return x.equals(x.apply("floor"))


def _is_even(x: Scalar) -> Scalar:
    """An infinity is not."""
    return (x - (x * 0.5).apply("floor") * 2).equals(0)


def _angle(x: Scalar) -> Scalar:
    """pi * x, less the nearest multiple of pi, which would drown it."""
    return (x - x.apply("roundeven")) * math.pi


def erf_inv(y: Scalar) -> Scalar:
    """Winitzki's approximation, which has three digits, and then three steps of Halley's method."""
    size, shape = abs(y), 0.147
    rest = 1 - size
    logarithm = (rest * (1 + size)).apply("log")
    middle = logarithm * 0.5 + 2 / (math.pi * shape)
    x = ((middle * middle - logarithm / shape).apply("sqrt") - middle).apply("sqrt")
    is_central = size < 0.5
    x = (size < 1e-3).choose(size, x)
    for _ in range(3):
        error = is_central.choose(x.apply("erf") - size, rest - x.apply("erfc"))
        step = error * (x * x).apply("exp") * (math.sqrt(math.pi) / 2)
        x = x - step / (1 + x * step)
    return size.equals(1).choose(math.inf, x).apply("copysign", y)


def lgamma(x: Scalar) -> Scalar:
    """Stirling's series, after a shift upwards. A negative argument is reflected."""
    is_reflected = x < 0
    z = is_reflected.choose(1 - x, x)
    product, is_small = z, z < _SHIFT
    for i in range(1, _SHIFT):
        product = product * (z + i)
    z = is_small.choose(z + _SHIFT, z)
    series = _polynomial(1 / (z * z), [b / (n * (n - 1)) for n, b in _BERNOULLI.items()]) / z
    result = (z - 0.5) * (z.apply("log") - 1) + (math.log(2 * math.pi) - 1) / 2 + series
    result = result - is_small.choose(abs(product).apply("log"), 0)
    mirrored = math.log(math.pi) - abs(_angle(x).apply("sin")).apply("log") - result
    result = (x.equals(1) | x.equals(2)).choose(0, is_reflected.choose(mirrored, result))
    return abs(x).equals(math.inf).choose(math.inf, result)


def digamma(x: Scalar) -> Scalar:
    """The derivative of the formula of `lgamma`."""
    is_reflected = x <= 0
    z = is_reflected.choose(1 - x, x)
    shifted = z + _SHIFT
    series = _polynomial(1 / (shifted * shifted), [0, *[b / n for n, b in _BERNOULLI.items()]])
    result = shifted.apply("log") - 0.5 / shifted - series
    for i in range(_SHIFT):
        result = result - 1 / (z + i)
    mirrored = _is_whole(x).choose(math.nan, result - math.pi / _angle(x).apply("tan"))
    return is_reflected.choose(mirrored, result)


def _tail(x: Scalar, q: Scalar) -> Scalar:
    """The first terms of the sum of (q + i) ** -x, and the Euler-Maclaurin formula for the rest."""
    power, end = -x, q + _SHIFT
    rest, factor = end / (x - 1) + 0.5, x / end
    for n, bernoulli in _BERNOULLI.items():
        rest = rest + factor * (bernoulli / math.factorial(n))
        factor = factor * (x + (n - 1)) * (x + n) / (end * end)
    last = end.apply("pow", power)
    result = last.equals(0).choose(0, last * rest)
    for i in reversed(range(_SHIFT)):
        result = result + (q + i).apply("pow", power)
    return result


def zeta(x: Scalar, q: Scalar) -> Scalar:
    """Of a negative q, the terms below 0 are the difference of two sums that start above it."""
    is_even, is_positive, fraction = _is_even(x), q > 0, q - q.apply("floor")
    result = _tail(x, is_positive.choose(q, fraction))
    below = _tail(x, 1 - fraction) - _tail(x, 1 - q)
    at_pole = is_even.choose(math.inf, x.like(math.nan))
    off_pole = _is_whole(x).choose(result + is_even.choose(below, -below), math.nan)
    result = is_positive.choose(result, _is_whole(q).choose(at_pole, off_pole))
    return x.equals(1).choose(math.inf, (x < 1).choose(math.nan, result))


def polygamma(n: Scalar, x: Scalar) -> Scalar:
    """(-1) ** (n + 1) * n! * zeta(n + 1, x)"""
    size = lgamma(n + 1).apply("exp") * zeta(n + 1, x)
    result = n.equals(0).choose(digamma(x), _is_even(n).choose(-size, size))
    return (_is_whole(n) & (n >= 0)).choose(result, math.nan)


def bessel_i1e(x: Scalar) -> Scalar:
    """The power series up to 20, and the asymptotic one beyond."""
    size = abs(x)
    rising = [1 / (math.factorial(k) * math.factorial(k + 1)) for k in range(36)]
    near = _polynomial(size * size * 0.25, rising) * size * 0.5 * (-size).apply("exp")
    falling = accumulate(
        range(1, 22), lambda c, k: c * ((2 * k - 1) ** 2 - 4) / (8 * k), initial=1.0
    )
    far = _polynomial(1 / size, list(falling)) * (size * (2 * math.pi)).apply("rsqrt")
    return (size <= 20).choose(near, far).apply("copysign", x)
