"""Constants, with their numbers brought into the converted type."""

from __future__ import annotations

from irkit import ir
from irkit.dialects import arith, spirv
from irkit.lowerings.spirv.rewriter import SpirvRewriter
from irkit.rewrite import Decline, Declined, PatternSet, Rewrite

patterns = PatternSet()


def _retyped(raw: int, source: ir.Type, target: ir.Type) -> int:
    """An integer, or the bits of a float, as the target holds the same number."""
    if source is target:
        return raw
    if isinstance(source, ir.FloatType) and isinstance(target, ir.FloatType):
        return target.format.encode(source.format.decode(raw))
    assert isinstance(target, ir.IntegerType)
    if not -(1 << target.width - 1) <= raw < 1 << target.width:
        raise Decline(f"{raw} does not fit in '{target}'")
    return target.wrap(raw)


@patterns.add
def lower_constant(op: arith.Constant, rewriter: SpirvRewriter) -> Rewrite:
    """arith.constant c -> spirv.Constant c, where a tensor becomes a flat array"""
    value, written = op.value, op.result.type
    if isinstance(value, ir.DenseElementsAttr):
        data = value.data
    elif isinstance(value, ir.IntegerAttr | ir.FloatAttr):
        data = (value.value if isinstance(value, ir.IntegerAttr) else value.bits,)
    else:
        return Declined("its elements are not written out")
    source = ir.element_type(written)
    is_single = not isinstance(written, ir.RankedType) or written.size == 1
    element, type = rewriter.usable(source), rewriter.usable(source if is_single else written)
    if not isinstance(element, ir.IntegerType | ir.FloatType):
        return Declined(f"SPIR-V has no constants of '{source}'")
    data = tuple([_retyped(raw, source, element) for raw in data])
    if isinstance(type, ir.FloatType):
        return spirv.Constant(ir.FloatAttr(type, data[0]))
    if isinstance(type, ir.IntegerType):
        return spirv.Constant(ir.IntegerAttr(type, data[0]))
    shape = ir.TensorType((type.size,), element) if isinstance(type, spirv.ArrayType) else type
    assert isinstance(shape, ir.RankedType)
    return spirv.Constant(ir.DenseElementsAttr(shape, data), result_types=[type])
