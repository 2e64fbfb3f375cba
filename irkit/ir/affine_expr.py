"""Affine expressions. Their operators simplify as MLIR's do, which decides how maps print."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, ClassVar, Literal

from irkit.ir.interned import Interned
from irkit.support.caching import cached_property

if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

Operator = Literal["+", "*", "mod", "floordiv", "ceildiv"]


class AffineExpr(Interned):
    """Built with `+ - * % //` and `ceildiv`, from `AffineDim`, `AffineSymbol` and integers."""

    if TYPE_CHECKING:

        @property
        def is_symbolic(self) -> bool:
            """Whether it is free of dimensions."""

    @property
    def known_divisor(self) -> int:
        """The largest number that is known to divide every value of the expression."""
        return 1

    def walk(self) -> Iterator[AffineExpr]:
        """Every subexpression, operands first."""
        yield self

    def substitute(self, dims: Sequence[AffineExpr], symbols: Sequence[AffineExpr]) -> AffineExpr:
        """Replace dimensions and symbols by position; those past the lists' ends stay."""
        return self

    def spell(self, dims: Sequence[str] = (), symbols: Sequence[str] = ()) -> str:
        """The assembly, with the given names in place of `d0` and `s0`."""
        raise NotImplementedError

    def __repr__(self) -> str:
        return self.spell()

    def __add__(self, other: AffineExpr | int) -> AffineExpr:
        other = as_expr(other)
        return _simplify_add(self, other) or AffineBinary("+", *_ordered(self, other))

    def __mul__(self, other: AffineExpr | int) -> AffineExpr:
        other = as_expr(other)
        return _simplify_mul(self, other) or AffineBinary("*", *_ordered(self, other))

    def __floordiv__(self, other: AffineExpr | int) -> AffineExpr:
        other = as_expr(other)
        return _simplify_division("floordiv", self, other) or AffineBinary("floordiv", self, other)

    def ceildiv(self, other: AffineExpr | int) -> AffineExpr:
        other = as_expr(other)
        return _simplify_division("ceildiv", self, other) or AffineBinary("ceildiv", self, other)

    def __mod__(self, other: AffineExpr | int) -> AffineExpr:
        other = as_expr(other)
        return _simplify_mod(self, other) or AffineBinary("mod", self, other)

    def __neg__(self) -> AffineExpr:
        return self * -1

    def __sub__(self, other: AffineExpr | int) -> AffineExpr:
        return self + -as_expr(other)

    def __rsub__(self, other: int) -> AffineExpr:
        return -self + other

    __radd__ = __add__
    __rmul__ = __mul__


class AffineDim(AffineExpr):
    position: int
    is_symbolic: ClassVar[bool] = False

    def substitute(self, dims: Sequence[AffineExpr], symbols: Sequence[AffineExpr]) -> AffineExpr:
        return dims[self.position] if self.position < len(dims) else self

    def spell(self, dims: Sequence[str] = (), symbols: Sequence[str] = ()) -> str:
        return dims[self.position] if dims else f"d{self.position}"


class AffineSymbol(AffineExpr):
    position: int
    is_symbolic: ClassVar[bool] = True

    def substitute(self, dims: Sequence[AffineExpr], symbols: Sequence[AffineExpr]) -> AffineExpr:
        return symbols[self.position] if self.position < len(symbols) else self

    def spell(self, dims: Sequence[str] = (), symbols: Sequence[str] = ()) -> str:
        return symbols[self.position] if symbols else f"s{self.position}"


class AffineConstant(AffineExpr):
    value: int
    is_symbolic: ClassVar[bool] = True

    @property
    def known_divisor(self) -> int:
        return abs(self.value)

    def spell(self, dims: Sequence[str] = (), symbols: Sequence[str] = ()) -> str:
        return str(self.value)


class AffineBinary(AffineExpr):
    operator: Operator
    lhs: AffineExpr
    rhs: AffineExpr

    @cached_property
    def is_symbolic(self) -> bool:
        return self.lhs.is_symbolic and self.rhs.is_symbolic

    @cached_property
    def known_divisor(self) -> int:
        if self.operator == "*":
            return self.lhs.known_divisor * self.rhs.known_divisor
        if self.operator in ("+", "mod"):
            return math.gcd(self.lhs.known_divisor, self.rhs.known_divisor)
        divisor = constant_value(self.rhs)
        if divisor and self.lhs.known_divisor % divisor == 0:
            return abs(self.lhs.known_divisor // divisor)
        return 1

    def walk(self) -> Iterator[AffineExpr]:
        yield from self.lhs.walk()
        yield from self.rhs.walk()
        yield self

    def substitute(self, dims: Sequence[AffineExpr], symbols: Sequence[AffineExpr]) -> AffineExpr:
        lhs, rhs = self.lhs.substitute(dims, symbols), self.rhs.substitute(dims, symbols)
        return self if lhs is self.lhs and rhs is self.rhs else combine(self.operator, lhs, rhs)

    def spell(self, dims: Sequence[str] = (), symbols: Sequence[str] = ()) -> str:
        if self.operator == "+":
            return f"{self.lhs.spell(dims, symbols)} {_spell_addend(self.rhs, dims, symbols)}"
        lhs = _spell_factor(self.lhs, dims, symbols)
        if self.operator == "*" and constant_value(self.rhs) == -1:
            return "-" + lhs
        return f"{lhs} {self.operator} {_spell_factor(self.rhs, dims, symbols)}"


def _spell_factor(expr: AffineExpr, dims: Sequence[str], symbols: Sequence[str]) -> str:
    text = expr.spell(dims, symbols)
    return f"({text})" if type(expr) is AffineBinary else text


def _spell_addend(expr: AffineExpr, dims: Sequence[str], symbols: Sequence[str]) -> str:
    """With its sign."""
    if type(expr) is AffineConstant and expr.value < 0:
        return f"- {-expr.value}"
    term, factor = with_constant(expr, "*") or (expr, 1)
    if factor >= 0:
        return "+ " + expr.spell(dims, symbols)
    if factor < -1:
        return f"- {_spell_factor(term, dims, symbols)} * {-factor}"
    text = term.spell(dims, symbols)
    return f"- ({text})" if type(term) is AffineBinary and term.operator == "+" else f"- {text}"


_INPUTS = AffineDim, AffineSymbol
_OPERATORS = {
    "+": AffineExpr.__add__,
    "*": AffineExpr.__mul__,
    "mod": AffineExpr.__mod__,
    "floordiv": AffineExpr.__floordiv__,
    "ceildiv": AffineExpr.ceildiv,
}


def combine(operator: str, lhs: AffineExpr, rhs: AffineExpr) -> AffineExpr:
    return _OPERATORS[operator](lhs, rhs)


def as_expr(value: AffineExpr | int) -> AffineExpr:
    return AffineConstant(value) if isinstance(value, int) else value


def constant_value(expr: AffineExpr) -> int | None:
    return expr.value if type(expr) is AffineConstant else None


def with_constant(expr: AffineExpr, operator: Operator) -> tuple[AffineExpr, int] | None:
    """(x, c) if the expression is `x operator c`."""
    if type(expr) is AffineBinary and expr.operator == operator:
        if type(expr.rhs) is AffineConstant:
            return expr.lhs, expr.rhs.value
    return None


def _unless_overflow(value: int) -> AffineExpr | None:
    return AffineConstant(value) if -(1 << 63) <= value < 1 << 63 else None


def _ordered(a: AffineExpr, b: AffineExpr) -> tuple[AffineExpr, AffineExpr]:
    if isinstance(a, _INPUTS) and isinstance(b, _INPUTS):
        if (a.is_symbolic, a.position) > (b.is_symbolic, b.position):
            return b, a
    return a, b


def _simplify_add(lhs: AffineExpr, rhs: AffineExpr) -> AffineExpr | None:
    left, right = constant_value(lhs), constant_value(rhs)
    if left is not None and right is not None:
        return _unless_overflow(left + right)
    if left is not None or (lhs.is_symbolic and not rhs.is_symbolic):
        return rhs + lhs
    if right == 0:
        return lhs
    offset = with_constant(lhs, "+")
    if offset and right is not None:
        total = _unless_overflow(offset[1] + right)
        return total and offset[0] + total
    a, a_factor = with_constant(lhs, "*") or (lhs, 1)
    b, b_factor = with_constant(rhs, "*") or (rhs, 1)
    if a is b and (factor := _unless_overflow(a_factor + b_factor)):
        return a * factor
    if offset:
        return offset[0] + rhs + offset[1]
    return _as_remainder(lhs, rhs)


def _as_remainder(lhs: AffineExpr, rhs: AffineExpr) -> AffineExpr | None:
    """x - (x floordiv q) * q -> x mod q"""
    match rhs:
        case AffineBinary("*", AffineBinary("*", product, factor), AffineConstant(-1)):
            return lhs % factor if product is AffineBinary("floordiv", lhs, factor) else None
        case AffineBinary("*", AffineBinary("floordiv", dividend, divisor), factor):
            if dividend is lhs and (constant_value(divisor) or 0) > 0 and divisor is -factor:
                return lhs % divisor
            if isinstance(lhs, AffineBinary) and lhs.operator == "+":
                last = _simplify_add(lhs.rhs, rhs)
                return last and lhs.lhs + last
    return None


def _simplify_mul(lhs: AffineExpr, rhs: AffineExpr) -> AffineExpr | None:
    left, right = constant_value(lhs), constant_value(rhs)
    if left is not None and right is not None:
        return _unless_overflow(left * right)
    if not (lhs.is_symbolic or rhs.is_symbolic):
        return None
    if left is not None or not rhs.is_symbolic:
        return rhs * lhs
    if right in (0, 1):
        return lhs if right else rhs
    if scaled := with_constant(lhs, "*"):
        if right is None:
            return scaled[0] * rhs * scaled[1]
        factor = _unless_overflow(scaled[1] * right)
        return factor and scaled[0] * factor
    return None


def _simplify_division(operator: Operator, lhs: AffineExpr, rhs: AffineExpr) -> AffineExpr | None:
    left, divisor = constant_value(lhs), constant_value(rhs)
    if not divisor:
        return None
    if left is not None:
        return _unless_overflow(left // divisor if operator == "floordiv" else -(-left // divisor))
    if divisor == 1:
        return lhs
    if (scaled := with_constant(lhs, "*")) and scaled[1] % divisor == 0:
        return scaled[0] * (scaled[1] // divisor)
    if operator == "floordiv" and isinstance(lhs, AffineBinary) and lhs.operator == "+":
        if lhs.lhs.known_divisor % divisor == 0 or lhs.rhs.known_divisor % divisor == 0:
            return lhs.lhs // divisor + lhs.rhs // divisor
    return None


def _simplify_mod(lhs: AffineExpr, rhs: AffineExpr) -> AffineExpr | None:
    left, modulus = constant_value(lhs), constant_value(rhs)
    if modulus is None or modulus < 1:
        return None
    if left is not None:
        return AffineConstant(left % modulus)
    if lhs.known_divisor % modulus == 0:
        return AffineConstant(0)
    if isinstance(lhs, AffineBinary) and lhs.operator == "+":
        if lhs.lhs.known_divisor % modulus == 0:
            return lhs.rhs % modulus
        if lhs.rhs.known_divisor % modulus == 0:
            return lhs.lhs % modulus
    if (inner := with_constant(lhs, "mod")) and inner[1] >= 1 and inner[1] % modulus == 0:
        return inner[0] % modulus
    return None
