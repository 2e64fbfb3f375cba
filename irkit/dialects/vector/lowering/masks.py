"""Masks and index sequences become constants and comparisons."""

from __future__ import annotations

from irkit import ir
from irkit.define import integer_of
from irkit.dialects import arith, vector
from irkit.dialects.vector.lowering.building import constant, row_type, rows, stack, unrolled
from irkit.dialects.vector.matching import broadcast_to
from irkit.dialects.vector.shapes import vector_type
from irkit.rewrite import PatternSet, Rewrite, Rewriter

patterns = PatternSet()


def _counting(type: ir.VectorType, rewriter: Rewriter) -> arith.Constant:
    return arith.Constant(ir.DenseElementsAttr.of(type, unrolled(type.size, rewriter)))


def lanes_below(lanes: ir.Value, bound: ir.Value, rewriter: Rewriter) -> ir.Op:
    """Compares a vector of integers with an index."""
    type = vector_type(lanes)
    narrowed = rewriter.emit(arith.IndexCast(bound, result_types=[type.element]))
    return arith.CmpI("slt", lanes, rewriter.emit(broadcast_to(narrowed, type)))


@patterns.add
def write_out_step(op: vector.Step, rewriter: Rewriter) -> Rewrite:
    """step -> [0, 1, 2, ...]"""
    type = vector_type(op.result)
    return None if type.is_scalable else _counting(type, rewriter)


@patterns.add
def write_out_constant_mask(op: vector.ConstantMask, rewriter: Rewriter) -> Rewrite:
    """constant_mask [2] -> [true, true, false, ...], row by row"""
    type, (count, *sizes) = vector_type(op.result), op.sizes
    if op.is_all_on or not count:
        return arith.Constant.of(type, bool(count))
    indices = rows(type, rewriter)
    if not sizes:
        return arith.Constant(ir.DenseElementsAttr.of(type, [i < count for i in indices]))
    row = rewriter.emit(vector.ConstantMask(sizes, result_types=[row_type(type)]))
    return stack(constant(type, 0, rewriter), indices[:count], lambda _: row, rewriter)


@patterns.add
def unroll_create_mask(op: vector.CreateMask, rewriter: Rewriter) -> Rewrite:
    """create_mask(m, n)[i] = create_mask(n) if i < m, else all off"""
    if (type := vector_type(op.result)).rank < 2:
        return None
    indices, (count, *sizes) = rows(type, rewriter), op.sizes
    on = rewriter.emit(vector.CreateMask(sizes, result_types=[row_type(type)]))
    off = constant(on.type, 0, rewriter)

    def row(index: int) -> ir.Value:
        is_on = rewriter.emit(arith.CmpI("slt", constant(ir.index, index, rewriter), count))
        return rewriter.emit(arith.Select(is_on, on, off))

    return stack(constant(type, 0, rewriter), indices, row, rewriter)


@patterns.add
def broadcast_chosen_bit(op: arith.Select, rewriter: Rewriter) -> Rewrite:
    """select(c, [true], [false]) -> broadcast(c)"""
    if op.result.type is not ir.VectorType((1,), ir.i1) or op.condition.type is not ir.i1:
        return None
    is_identity = integer_of(op.true_value) and integer_of(op.false_value) == 0
    return broadcast_to(op.condition, op.result.type) if is_identity else None


def comparing_in(lane_type: ir.IntegerType) -> PatternSet:
    """The pattern for 1-D masks, which numbers lanes in the given type."""
    comparing = PatternSet()

    @comparing.add
    def compare_lanes(op: vector.CreateMask, rewriter: Rewriter) -> Rewrite:
        """create_mask(n) -> [0, 1, 2, ...] < n"""
        type = vector_type(op.result)
        if type.rank > 1 or type.is_scalable:
            return None
        lanes = rewriter.emit(_counting(type.replace(element=lane_type), rewriter))
        return lanes_below(lanes, op.sizes[0], rewriter)

    return comparing
