"""Each op as a formula of floats, which the lowerings emit in their own dialects.

The formulas avoid overflow and cancellation where the result itself is representable.
"""

from __future__ import annotations

import math
from abc import abstractmethod
from collections.abc import Callable
from typing import Any

from irkit import ir
from irkit.define.enums import promises_of
from irkit.dialects import complex

RANGES = "improved", "basic", "none"


class Floats:
    """Emits ops on floats of one type."""

    def __init__(self, op: ir.Op) -> None:
        type = complex.part_type(op.operands[0].type)
        assert isinstance(type, ir.FloatType)
        self.type = type
        # A longer formula meets infinities on its way, and depends on the order of its steps.
        is_direct = isinstance(op, complex.Add | complex.Sub | complex.Mul)
        self.flags = promises_of(op) if is_direct else promises_of(op) & {"contract", "afn"}

    @abstractmethod
    def emit(self, name: str, *operands: ir.Value) -> ir.Value:
        """`name` is that of an `arith` or `math` op, or a predicate of `arith.cmpf`."""

    @abstractmethod
    def constant(self, number: float) -> ir.Value: ...

    def __call__(self, name: str, *terms: Term | float) -> Term:
        values = [x.value if isinstance(x, Term) else self.constant(x) for x in terms]
        return Term(self, self.emit(name, *values))


def _operator(name: str) -> Callable[[Term, Term | float], Term]:
    return lambda self, other: self.floats(name, self, other)


class Term:
    """A value whose operators emit ops."""

    def __init__(self, floats: Floats, value: ir.Value) -> None:
        self.floats, self.value = floats, value

    __add__, __sub__, __mul__, __truediv__ = map(_operator, ("addf", "subf", "mulf", "divf"))
    __and__, __or__, __lt__, __gt__ = map(_operator, ("andi", "ori", "olt", "ogt"))
    equals = _operator("oeq")

    def __neg__(self) -> Term:
        return self.floats("negf", self)

    def __abs__(self) -> Term:
        return self.floats("absf", self)

    def choose(self, yes: Term | float, no: Term | float) -> Term:
        return self.floats("select", self, yes, no)

    def choose_pair(self, yes: tuple[Term | float, Term | float], no: Pair) -> Pair:
        return self.choose(yes[0], no[0]), self.choose(yes[1], no[1])


Pair = tuple[Term, Term]


def _largest(f: Floats) -> float:
    return f.type.format.decode(f.type.format.largest)


def _is_infinite(a: Term, b: Term) -> Term:
    return abs(a).equals(math.inf) | abs(b).equals(math.inf)


def _polar_size(f: Floats, a: Term, b: Term) -> Pair:
    """The larger part's size, and the square of the smaller one's share of it."""
    x, y = abs(a), abs(b)
    large, small = (x < y).choose_pair((y, x), (x, y))
    ratio = large.equals(small).choose(1, small / large)  # also of two zeros or infinities
    return large, ratio * ratio


def _abs(f: Floats, a: Term, b: Term) -> Term:
    large, share = _polar_size(f, a, b)
    return _is_infinite(a, b).choose(math.inf, large * f("sqrt", share + 1))


def _mul(f: Floats, a: Term, b: Term, c: Term, d: Term) -> Pair:
    return a * c - b * d, a * d + b * c


def _divide_plainly(f: Floats, a: Term, b: Term, c: Term, d: Term) -> Pair:
    norm = c * c + d * d
    return (a * c + b * d) / norm, (b * c - a * d) / norm


def _div(f: Floats, a: Term, b: Term, c: Term, d: Term) -> Pair:
    """Smith's method, and then C's rules for zeros and infinities."""
    top, bottom = abs(a) + abs(b), abs(c) + abs(d)
    scale = (top + bottom > _largest(f)).choose(0.5, 1)
    is_steep = abs(c) < abs(d)
    p, q = (x * scale for x in is_steep.choose_pair((b, -a), (a, b)))
    r, s = (x * scale for x in is_steep.choose_pair((d, -c), (c, d)))
    ratio = s / r
    norm = r + s * ratio
    x, y = (p + q * ratio) / norm, (q - p * ratio) / norm

    def tamed(u: Term, v: Term) -> Pair:
        units = [f("copysign", abs(w).equals(math.inf).choose(1, 0), w) for w in (u, v)]
        return _is_infinite(u, v).choose_pair((units[0], units[1]), (u, v))

    grows, shrinks = _is_infinite(a, b), _is_infinite(c, d)
    (p, q), (r, s) = tamed(a, b), tamed(c, d)
    scale = grows.choose(shrinks.choose(math.nan, math.inf), shrinks.choose(0, math.nan))
    limit = scale * (p * r + q * s), scale * (q * r - p * s)
    limit = bottom.equals(0).choose_pair((a / c, b / c), limit)
    return (f("uno", x, x) & f("uno", y, y)).choose_pair(limit, (x, y))


def _sign(f: Floats, a: Term, b: Term) -> Pair:
    large = (abs(a) < abs(b)).choose(abs(b), abs(a))
    scale = (large < math.inf).choose(large, 1)
    x, y = a / scale, b / scale
    size = _abs(f, x, y)
    return (a.equals(0) & b.equals(0)).choose_pair((a, b), (x / size, y / size))


def _sqrt(f: Floats, a: Term, b: Term) -> Pair:
    large, share = _polar_size(f, a, b)
    lean = abs(a).equals(large).choose(1, abs(a) / large)
    major = f("sqrt", large) * f("sqrt", (lean + f("sqrt", share + 1)) * 0.5)
    major = abs(a).equals(math.inf).choose(math.inf, major)
    minor = (a.equals(0) & b.equals(0)).choose(0, abs(b) / (major * 2))
    x, y = (a < 0).choose_pair((minor, major), (major, minor))
    x, y = abs(b).equals(math.inf).choose_pair((math.inf, math.inf), (x, y))
    return x, f("copysign", y, b)


def _rsqrt(f: Floats, a: Term, b: Term) -> Pair:
    one, zero = (Term(f, f.constant(number)) for number in (1, 0))
    return _div(f, one, zero, *_sqrt(f, a, b))


def _grown(f: Floats, exponent: Term, factor: Term, share: Term | float = 1) -> Term:
    """exp(exponent) * share * factor, which may be finite although the power is not."""
    whole, root = f("exp", exponent), f("exp", exponent * 0.5)
    product = whole.equals(math.inf).choose(root * share * factor * root, whole * share * factor)
    return factor.equals(0).choose(factor * share, product)


def _is_lost(f: Floats, size: Term, angle: Term) -> Term:
    """An infinite size at no known angle, where C still gives a part or two of the result."""
    return abs(size).equals(math.inf) & f("ueq", abs(angle), math.inf)


def _exp(f: Floats, a: Term, b: Term) -> Pair:
    power = _grown(f, a, f("cos", b)), _grown(f, a, f("sin", b))
    limit = f("exp", a), (a < 0).choose(f("copysign", 0, b), math.nan)
    return _is_lost(f, a, b).choose_pair(limit, power)


def _expm1(f: Floats, a: Term, b: Term) -> Pair:
    (x, y), half = _exp(f, a, b), f("sin", b * 0.5)
    return (abs(a) < 1).choose(f("expm1", a) * f("cos", b) - half * half * 2, x - 1), y


def _log(f: Floats, a: Term, b: Term) -> Pair:
    large, share = _polar_size(f, a, b)
    size = f("log", large) + f("log1p", share) * 0.5
    return _is_infinite(a, b).choose(math.inf, size), f("atan2", b, a)


def _log1p(f: Floats, a: Term, b: Term) -> Pair:
    far, angle = _log(f, a + 1, b)
    near = f("log1p", a * (a + 2) + b * b) * 0.5
    return ((abs(a) < 0.5) & (abs(b) < 0.5)).choose(near, far), angle


def _hyperbolic(f: Floats, x: Term, even: Term, odd: Term) -> Pair:
    """cosh(x) * even, and sinh(x) * odd. A zero outweighs a NaN, as in C."""
    size, sign = abs(x), f("copysign", 1, x)
    twice = f("expm1", size * -2)
    cosh, sinh = _grown(f, size, even, (twice + 2) * 0.5), _grown(f, size, odd, twice * sign * -0.5)
    is_zero = x.equals(0) & f("uno", odd, odd) | odd.equals(0) & f("uno", x, x)
    return even.equals(0).choose(even, cosh), is_zero.choose(0, sinh)


def _sin(f: Floats, a: Term, b: Term) -> Pair:
    parts = _hyperbolic(f, b, f("sin", a), f("cos", a))
    return _is_lost(f, b, a).choose_pair((math.nan, math.inf), parts)


def _cos(f: Floats, a: Term, b: Term) -> Pair:
    parts = _hyperbolic(f, b, f("cos", a), -f("sin", a))
    return _is_lost(f, b, a).choose_pair((math.inf, math.nan), parts)


def _tanh(f: Floats, a: Term, b: Term) -> Pair:
    """(sinh 2a + i sin 2b) / (cosh 2a + cos 2b), with both scaled by exp(-2|a|)."""
    b = _is_lost(f, a, b).choose(f("copysign", 0, b), b)
    exponent, cosine = abs(a) * -2, f("cos", b)
    less, weight = f("expm1", exponent), f("exp", exponent) * cosine * 4
    norm = less * less + weight * cosine
    x, y = f("copysign", less * (less + 2) / norm, a), weight * f("sin", b) / norm
    return a.equals(0).choose(a, x), b.equals(0).choose(b, y)


def _tan(f: Floats, a: Term, b: Term) -> Pair:
    y, x = _tanh(f, b, a)
    return x, y


def _pow(f: Floats, a: Term, b: Term, c: Term, d: Term) -> Pair:
    power = _exp(f, *_mul(f, c, d, *_log(f, a, b)))
    power = (a.equals(0) & b.equals(0) & (c > 0)).choose_pair((0, 0), power)
    return (c.equals(0) & d.equals(0)).choose_pair((1, 0), power)


def _powi(f: Floats, a: Term, b: Term, n: Term) -> Pair:
    return _pow(f, a, b, f("sitofp", n), Term(f, f.constant(0)))


def _atan2(f: Floats, a: Term, b: Term, c: Term, d: Term) -> Pair:
    """Only the ratio counts, so an exact scale keeps the squares in range."""
    reach, size = math.frexp(_largest(f))[1] // 2, abs(a) + abs(b) + abs(c) + abs(d)
    scale = (size < 2.0 ** (2 - reach)).choose(2.0 ** (1.5 * reach), 1)
    scale = (size > 2.0 ** (reach - 1)).choose(2.0 ** (-reach - 3), scale)
    a, b, c, d = (x * scale for x in (a, b, c, d))
    (p, q), (r, s) = _mul(f, a, b, a, b), _mul(f, c, d, c, d)
    size, angle = _log(f, *_div(f, c - b, d + a, *_sqrt(f, p + r, q + s)))
    return angle, -size


FORMULAS: dict[type[ir.Op], Callable[..., Any]] = {
    complex.Equal: lambda f, a, b, c, d: a.equals(c) & b.equals(d),
    complex.NotEqual: lambda f, a, b, c, d: f("une", a, c) | f("une", b, d),
    complex.Abs: _abs,
    complex.Angle: lambda f, a, b: f("atan2", b, a),
    complex.Add: lambda f, a, b, c, d: (a + c, b + d),
    complex.Sub: lambda f, a, b, c, d: (a - c, b - d),
    complex.Mul: _mul,
    complex.Div: _div,
    complex.Pow: _pow,
    complex.PowI: _powi,
    complex.Atan2: _atan2,
    complex.Neg: lambda f, a, b: (-a, -b),
    complex.Conj: lambda f, a, b: (a, -b),
    complex.Sign: _sign,
    complex.Sqrt: _sqrt,
    complex.Rsqrt: _rsqrt,
    complex.Exp: _exp,
    complex.Expm1: _expm1,
    complex.Log: _log,
    complex.Log1p: _log1p,
    complex.Sin: _sin,
    complex.Cos: _cos,
    complex.Tan: _tan,
    complex.Tanh: _tanh,
}
"""Each takes the parts of its operands, and gives a pair or one term."""


def for_range(complex_range: str) -> dict[type[ir.Op], Callable[..., Any]]:
    if complex_range not in RANGES:
        raise ir.Error(f"complex-range is one of {', '.join(RANGES)}, not '{complex_range}'")
    return FORMULAS if complex_range == "improved" else FORMULAS | {complex.Div: _divide_plainly}
