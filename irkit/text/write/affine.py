"""Prints affine expressions."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irkit.ir.affine_expr import (
    AffineBinary,
    AffineConstant,
    AffineDim,
    AffineExpr,
    AffineSymbol,
    constant_value,
    with_constant,
)

if TYPE_CHECKING:
    from collections.abc import Sequence


def format_expr(root: AffineExpr, dims: Sequence[str], symbols: Sequence[str]) -> str:
    def spell(expr: AffineExpr, enclose: bool = False) -> str:
        if isinstance(expr, AffineConstant):
            return str(expr.value)
        if isinstance(expr, AffineDim):
            return dims[expr.position] if dims else f"d{expr.position}"
        if isinstance(expr, AffineSymbol):
            return symbols[expr.position] if symbols else f"s{expr.position}"
        assert isinstance(expr, AffineBinary)
        if expr.operator == "+":
            text = f"{spell(expr.lhs)} {addend(expr.rhs)}"
        elif expr.operator == "*" and constant_value(expr.rhs) == -1:
            text = "-" + spell(expr.lhs, True)
        else:
            text = f"{spell(expr.lhs, True)} {expr.operator} {spell(expr.rhs, True)}"
        return f"({text})" if enclose else text

    def addend(expr: AffineExpr) -> str:
        term, factor = with_constant(expr, "*") or (expr, 1)
        if factor == -1:
            return "- " + spell(term, isinstance(term, AffineBinary) and term.operator == "+")
        if factor < -1:
            return f"- {spell(term, True)} * {-factor}"
        if (value := constant_value(expr) or 0) < 0:
            return f"- {-value}"
        return "+ " + spell(expr)

    return spell(root)
