"""Spells affine expressions out as `arith` ops."""

from __future__ import annotations

from functools import reduce
from typing import TYPE_CHECKING

from irkit import ir
from irkit.dialects import arith
from irkit.dialects.affine.overflow import Intervals
from irkit.ir.affine_expr import constant_value
from irkit.rewrite import Decline

if TYPE_CHECKING:
    from collections.abc import Iterable

    from irkit.dialects.affine.applied import AppliedMap
    from irkit.rewrite import Rewriter

_LEAST_OF_ANY_WIDTH = -128
"""A later pass chooses how many bits an index has."""


def require_positive_divisors(exprs: Iterable[ir.AffineExpr]) -> None:
    """Decline unless the expressions can be expanded. A pattern calls this before it builds."""
    for expr in exprs:
        for part in expr.walk():
            if isinstance(part, ir.AffineBinary) and part.operator not in ("+", "*"):
                if (divisor := constant_value(part.rhs)) is not None and divisor <= 0:
                    action = "modulo" if part.operator == "mod" else "division"
                    raise Decline(f"{action} by non-positive value is not supported")


class Expander:
    """Computes with indices, or with vectors or tensors of them.

    `arith` divides towards zero, so each division has a second case for negative dividends.
    """

    def __init__(self, rewriter: Rewriter, type: ir.Type = ir.index) -> None:
        self._emit = rewriter.emit
        self._type = type

    def constant(self, number: int) -> ir.Value:
        return self._emit(arith.Constant.of(self._type, number))

    def results(self, applied: AppliedMap) -> list[ir.Value]:
        require_positive_divisors(applied.map.results)
        return [self.expr(result, applied) for result in applied.map.results]

    def greatest(self, applied: AppliedMap) -> ir.Value:
        return reduce(lambda a, b: self._emit(arith.MaxSI(a, b)), self.results(applied))

    def least(self, applied: AppliedMap) -> ir.Value:
        return reduce(lambda a, b: self._emit(arith.MinSI(a, b)), self.results(applied))

    def expr(self, expr: ir.AffineExpr, applied: AppliedMap) -> ir.Value:
        if isinstance(expr, ir.AffineConstant):
            return self.constant(expr.value)
        if not isinstance(expr, ir.AffineBinary):
            return applied.value_of(expr)
        lhs, rhs = self.expr(expr.lhs, applied), self.expr(expr.rhs, applied)
        match expr.operator:
            case "+":
                return self._emit(arith.AddI(lhs, rhs))
            case "*":
                return self._emit(arith.MulI(lhs, rhs, overflow=("nsw",)))
            case "mod":
                return self.mod(lhs, rhs)
            case "floordiv":
                return self._floordiv(lhs, rhs)
        if Intervals(applied).of(expr.lhs)[0] > _LEAST_OF_ANY_WIDTH:
            return self._ceildiv_by_negating(lhs, rhs)
        return self._ceildiv(lhs, rhs)

    def mod(
        self, a: ir.Value, b: ir.Value, zero: ir.Value | None = None, overflow: tuple[str, ...] = ()
    ) -> ir.Value:
        """r = a rem b; r < 0 ? r + b : r"""
        emit = self._emit
        remainder = emit(arith.RemSI(a, b))
        is_negative = emit(arith.CmpI("slt", remainder, zero or self.constant(0)))
        raised = emit(arith.AddI(remainder, b, overflow=overflow))
        return emit(arith.Select(is_negative, raised, remainder))

    def _floordiv(self, a: ir.Value, b: ir.Value) -> ir.Value:
        """a < 0 ? -1 - (-1 - a) / b : a / b"""
        emit, zero, minus_one = self._emit, self.constant(0), self.constant(-1)
        is_negative = emit(arith.CmpI("slt", a, zero))
        dividend = emit(arith.Select(is_negative, emit(arith.SubI(minus_one, a)), a))
        quotient = emit(arith.DivSI(dividend, b))
        return emit(arith.Select(is_negative, emit(arith.SubI(minus_one, quotient)), quotient))

    def _ceildiv(self, a: ir.Value, b: ir.Value) -> ir.Value:
        """a <= 0 ? a / b : (a - 1) / b + 1"""
        emit, zero, one = self._emit, self.constant(0), self.constant(1)
        rounds_up = emit(arith.CmpI("sle", a, zero))
        quotient = emit(arith.DivSI(emit(arith.Select(rounds_up, a, emit(arith.SubI(a, one)))), b))
        return emit(arith.Select(rounds_up, quotient, emit(arith.AddI(quotient, one))))

    def _ceildiv_by_negating(self, a: ir.Value, b: ir.Value) -> ir.Value:
        """a <= 0 ? -(-a / b) : (a - 1) / b + 1, as in MLIR. The least index has no negation."""
        emit, zero, one = self._emit, self.constant(0), self.constant(1)
        flips = emit(arith.CmpI("sle", a, zero))
        dividend = emit(arith.Select(flips, emit(arith.SubI(zero, a)), emit(arith.SubI(a, one))))
        quotient = emit(arith.DivSI(dividend, b))
        negated, raised = emit(arith.SubI(zero, quotient)), emit(arith.AddI(quotient, one))
        return emit(arith.Select(flips, negated, raised))
