"""Applies ops on scalars and 1-D vectors to N-D vectors, which are arrays of rows in LLVM."""

from __future__ import annotations

import math
from functools import lru_cache
from itertools import product
from typing import TYPE_CHECKING

from irkit import ir
from irkit.dialects import arith, llvm
from irkit.lowerings.llvm.types import is_emulated_float
from irkit.rewrite import Decline, PatternSet, Rewrite

if TYPE_CHECKING:
    from collections.abc import Callable, Mapping, Sequence

    from irkit.lowerings.llvm.rewriter import LLVMRewriter

MAX_ROWS = 1 << 16
"""Of one vector, since each row takes several ops."""

_COMMON_TYPES = frozenset([ir.index, ir.i1, ir.i8, ir.i16, ir.i32, ir.i64, ir.f32, ir.f64])
"""These need no checks and no unrolling."""


def require_few_rows(op: ir.Op, type: ir.Type) -> None:
    if isinstance(type, ir.VectorType) and (rows := math.prod(type.shape[:-1])) > MAX_ROWS:
        message = f"'{op.name}' is too large to lower: it would be split into {rows} rows"
        raise ir.Error(ir.Diagnostic.at(op, message))


def unroll(
    rewriter: LLVMRewriter, build: Callable[[Sequence[ir.Value], ir.Type], ir.Value]
) -> ir.Value:
    """The converted result of an elementwise root, from `build(operands, result_type)`.

    That is called for each row if the first operand is an N-D vector, and otherwise once.
    """
    original = rewriter.root.operands[0].type
    row = type = rewriter.type(rewriter.root.results[0].type)
    if not isinstance(type, llvm.ArrayType) or not isinstance(original, ir.VectorType):
        return build(rewriter.operands, type)
    require_few_rows(rewriter.root, original)
    operands = rewriter.operands
    while isinstance(row, llvm.ArrayType):
        row = row.element
    result = rewriter.poison(type)
    for position in product(*map(range, original.shape[:-1])):
        rows = [rewriter.member(operand, position) for operand in operands]
        result = rewriter.with_member(result, position, build(rows, row))
    return result


def flat_type(value: ir.Value, rewriter: LLVMRewriter) -> ir.Type:
    """The converted type, for an op that has several results and so is not unrolled."""
    if isinstance(type := rewriter.type(value.type), llvm.ArrayType):
        require_few_rows(rewriter.root, value.type)
        raise Decline("it has several results that are N-D vectors")
    return type


def require_native_floats(op: ir.Op) -> None:
    for value in (*op.operands, *op.results):
        if is_emulated_float(value.type):
            raise Decline(f"LLVM cannot compute with '{ir.element_type(value.type)}'")


def llvm_attributes(op: ir.Op, target: type[ir.Op]) -> Mapping[str, ir.Attribute]:
    """An op's attributes, with its flags spelled as `target` spells them, if it has any."""
    return _respell(tuple(op._attributes.items()), target)


@lru_cache(maxsize=1024)
def _respell(
    entries: tuple[tuple[str, ir.Attribute], ...], target: type[ir.Op]
) -> Mapping[str, ir.Attribute]:
    attributes: dict[str, ir.Attribute] = {}
    for key, value in entries:
        if key == "fastmath" and issubclass(target, llvm.FastMath):
            assert isinstance(value, arith.FastMathAttr)
            attributes["fastmathFlags"] = llvm.FastMathAttr(value.flags)
        elif key == "overflowFlags" and isinstance(value, arith.OverflowAttr):
            attributes[key] = llvm.Overflow.wrap(value.flags)
        else:
            attributes[key] = value
    # An op that has only its defaults shares them with all others of its kind.
    defaults = target.declaration.default_attributes
    return {key: value for key, value in attributes.items() if defaults.get(key) is not value}


def add_one_to_one(
    patterns: PatternSet, source: type[ir.Op], target: type[ir.Op], computes: bool = True
) -> None:
    """Add the pattern that turns an elementwise op into another with the same operands.

    An op that only moves bits, and `computes` nothing, may also have floats that LLVM lacks.
    """

    def lower(op: ir.Op, rewriter: LLVMRewriter) -> Rewrite:
        attributes = llvm_attributes(op, target)
        type = op._results[0]._type
        if type in _COMMON_TYPES and op._operands[0]._type in _COMMON_TYPES:
            return rewriter.emit(
                target.create(rewriter.operands, (rewriter.type(type),), attributes)
            )
        if computes:
            require_native_floats(op)
        return unroll(
            rewriter,
            lambda operands, type: rewriter.emit(target.create(operands, (type,), attributes)),
        )

    operands = ", ".join("xyz"[: len(source.declaration.operands)])
    lower.__doc__ = f"{source.name} {operands} -> {target.name} {operands}"
    patterns.add(root=source, name=f"lower_{source.name.partition('.')[2]}")(lower)
