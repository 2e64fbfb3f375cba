"""Spells complex arithmetic with `arith` and `math` ops on the parts."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import Any

from irkit import ir
from irkit.dialects import arith, complex
from irkit.dialects.arith.attributes import FastMath, FloatPredicate
from irkit.dialects.complex import formulas
from irkit.dialects.complex.formulas import Term
from irkit.ir import registry
from irkit.rewrite import PatternSet, Rewrite, Rewriter, Target, convert, define_pass


class _Floats(formulas.Floats):
    def __init__(self, op: ir.Op, rewriter: Rewriter) -> None:
        super().__init__(op)
        self.rewriter = rewriter

    def constant(self, number: float) -> ir.Value:
        return self.rewriter.emit(arith.Constant.of(self.type, number))

    def emit(self, name: str, *operands: ir.Value) -> ir.Value:
        if name in FloatPredicate.cases:
            return self.rewriter.emit(arith.CmpF(name, *operands))  # type: ignore[arg-type]
        kind = registry.find_op(f"arith.{name}") or registry.find_op(f"math.{name}")
        assert kind is not None, name
        type = self.type if name == "sitofp" else operands[-1].type
        has_flags = issubclass(kind, arith.FloatUnary | arith.FloatBinary)
        attributes = {"fastmath": FastMath.wrap(self.flags)} if has_flags else {}
        return self.rewriter.emit(kind.create(operands, [type], attributes))


def _add(patterns: PatternSet, root: type[ir.Op], formula: Callable[..., Any]) -> None:
    def expand(op: ir.Op, rewriter: Rewriter) -> Rewrite:
        floats, parts = _Floats(op, rewriter), list[ir.Value]()
        for z in op.operands:
            is_complex = isinstance(z.type, ir.ComplexType)
            parts += map(rewriter.emit, (complex.Re(z), complex.Im(z))) if is_complex else [z]
        result = formula(floats, *[Term(floats, part) for part in parts])
        if isinstance(result, Term):
            return result.value
        return complex.Create.create([term.value for term in result], [op.results[0].type])

    expand.__doc__ = f"{root.name} -> arithmetic on the parts"
    patterns.add(root=root, name=f"expand_{root.name.partition('.')[2]}")(expand)


@cache
def _patterns(complex_range: str) -> PatternSet:
    patterns = PatternSet()
    for root, formula in formulas.for_range(complex_range).items():
        _add(patterns, root, formula)
    return patterns


@define_pass("convert-complex-to-standard")
def convert_complex_to_standard(op: ir.Op, *, complex_range: str = "improved") -> None:
    """Turn complex arithmetic into `arith` and `math`. `basic` and `none` divide by c*c + d*d."""
    target = Target(legal=("arith", "math", "complex"), illegal=tuple(formulas.FORMULAS))
    convert(op, _patterns(complex_range), target)
