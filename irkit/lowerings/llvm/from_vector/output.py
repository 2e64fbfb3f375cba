"""`vector.print` becomes calls into MLIR's runtime library."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irkit import ir
from irkit.dialects import arith, llvm, vector
from irkit.rewrite import Decline, PatternSet, Rewrite

if TYPE_CHECKING:
    from irkit.lowerings.llvm.rewriter import LLVMRewriter

patterns = PatternSet()

_SMALL_FLOATS = {
    "f8E5M2": 7,
    "f8E5M2FNUZ": 8,
    "f8E4M3": 9,
    "f8E4M3FN": 10,
    "f8E4M3FNUZ": 11,
    "f8E4M3B11FNUZ": 12,
    "f8E3M4": 13,
    "f8E8M0FNU": 15,
    "f6E3M2FN": 16,
    "f6E2M3FN": 17,
    "f4E2M1FN": 18,
}
"""The number by which LLVM's `APFloat` knows each format."""


def _print_scalar(type: ir.Type, value: ir.Value, rewriter: LLVMRewriter) -> None:
    if type in (ir.f16, ir.bf16, ir.f32, ir.f64):
        if type in (ir.f16, ir.bf16):
            value = rewriter.emit(llvm.Bitcast(value, result_types=[ir.i16]))
        rewriter.call(f"print{str(type).upper()}", value)
        return
    if isinstance(type, ir.FloatType) and type.name in _SMALL_FLOATS:
        semantics = rewriter.integer(_SMALL_FLOATS[type.name], ir.i32)
        bits = rewriter.emit(llvm.ZExt(value, result_types=[ir.i64]))
        rewriter.call("printApFloat", semantics, bits)
        return
    if isinstance(type, ir.VectorType):
        raise Decline("it prints a whole vector: run convert-vector-to-scf first")
    if not isinstance(type, ir.IntegerType | ir.IndexType) or type.width > 64:
        raise Decline(f"the runtime library cannot print '{type}'")
    is_unsigned = isinstance(type, ir.IndexType) or type.signedness == "u"
    if value.type is not ir.i64:
        extend = arith.ExtUI if is_unsigned or type.width == 1 else arith.ExtSI
        value = rewriter.emit(extend(value, result_types=[ir.i64]))
    rewriter.call("printU64" if is_unsigned else "printI64", value)


@patterns.add
def lower_print(op: vector.Print, rewriter: LLVMRewriter) -> Rewrite:
    """print x -> call @printF32(x) or the like, then a call for the punctuation"""
    if op.source is not None:
        _print_scalar(op.source.type, rewriter.converted(op.source), rewriter)
    if op.string is not None:
        rewriter.print_line(op.string, "vector_print_str", "printString")
    elif op.punctuation != "no_punctuation":
        rewriter.call(f"print{op.punctuation.capitalize()}")
    return ()
