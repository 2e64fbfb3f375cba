"""A complex number becomes a struct of its parts. Functions need `convert-complex-to-standard`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

from irkit import ir
from irkit.dialects import complex, llvm
from irkit.dialects.arith.attributes import FloatPredicate
from irkit.dialects.complex import formulas
from irkit.dialects.complex.formulas import Term
from irkit.ir import registry
from irkit.lowerings.llvm.rewriter import LLVMRewriter, lower_to_llvm
from irkit.lowerings.llvm.types import is_emulated_float
from irkit.rewrite import Declined, PatternSet, Rewrite, define_pass

_NAMES = {
    **{f"{name}f": f"f{name}" for name in ("add", "sub", "mul", "div", "neg")},
    "andi": "and",
    "ori": "or",
    "select": "select",
    "absf": "intr.fabs",
    "sqrt": "intr.sqrt",
    "copysign": "intr.copysign",
}


class _Floats(formulas.Floats):
    def __init__(self, op: ir.Op, rewriter: LLVMRewriter) -> None:
        super().__init__(op)
        self.rewriter = rewriter

    def constant(self, number: float) -> ir.Value:
        return self.rewriter.emit(llvm.Constant.of(number, self.type))

    def emit(self, name: str, *operands: ir.Value) -> ir.Value:
        if name in FloatPredicate.cases:
            return self.rewriter.emit(llvm.FCmp(name, operands[0], operands[1]))
        kind = registry.ops[f"llvm.{_NAMES[name]}"]
        has_flags = self.flags and issubclass(kind, llvm.FastMath)
        attributes = {"fastmathFlags": llvm.FastMathAttr(self.flags)} if has_flags else {}
        return self.rewriter.emit(kind.create(operands, [operands[-1].type], attributes))


def _joined(parts: Sequence[ir.Value], rewriter: LLVMRewriter) -> ir.Value:
    struct = rewriter.poison(rewriter.result_types[0])
    for position, part in enumerate(parts):
        struct = rewriter.with_member(struct, (position,), part)
    return struct


_structure = PatternSet()


@_structure.add
def lower_constant(op: complex.Constant, rewriter: LLVMRewriter) -> Rewrite:
    """complex.constant [x, y] -> llvm.mlir.constant([x, y])"""
    return llvm.Constant.create((), rewriter.result_types, op.attributes)


@_structure.add
def lower_create(op: complex.Create, rewriter: LLVMRewriter) -> Rewrite:
    """create(x, y) -> {x, y}"""
    return _joined(rewriter.operands, rewriter)


@_structure.add
def lower_part(op: complex.Re | complex.Im, rewriter: LLVMRewriter) -> Rewrite:
    """re(z) -> z[0], im(z) -> z[1]"""
    return rewriter.member(rewriter.operands[0], (int(isinstance(op, complex.Im)),))


def _add(patterns: PatternSet, root: type[ir.Op], formula: Callable[..., Any]) -> None:
    def lower(op: ir.Op, rewriter: LLVMRewriter) -> Rewrite:
        floats = _Floats(op, rewriter)
        if is_emulated_float(floats.type):
            return Declined(f"LLVM cannot compute with '{floats.type}'")
        parts = [Term(floats, part) for z in rewriter.operands for part in rewriter.members(z)]
        if isinstance(result := formula(floats, *parts), Term):
            return result.value
        return _joined([term.value for term in result], rewriter)

    lower.__doc__ = f"{root.name} -> arithmetic on the members"
    patterns.add(root=root, name=f"lower_{root.name.partition('.')[2]}")(lower)


@cache
def _patterns(complex_range: str) -> PatternSet:
    patterns, known = PatternSet(_structure), formulas.for_range(complex_range)
    for root in complex.Add, complex.Sub, complex.Mul, complex.Div, complex.Abs:
        _add(patterns, root, known[root])
    return patterns


patterns = _patterns("improved")


@define_pass("convert-complex-to-llvm", toward="llvm")
def convert_complex_to_llvm(op: ir.Op, *, complex_range: str = "improved") -> None:
    """Turn parts, constants, `abs` and the four basic operations into `llvm` ops."""
    lower_to_llvm(op, _patterns(complex_range))
