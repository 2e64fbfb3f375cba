"""Ops that build vectors and move their elements."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irkit import ir
from irkit.dialects import llvm, vector
from irkit.dialects.llvm import intrinsics
from irkit.dialects.vector.lowering.building import positions, unrolled
from irkit.dialects.vector.lowering.masks import lanes_below
from irkit.dialects.vector.matching import has_exact_type
from irkit.dialects.vector.shapes import POISON_INDEX, minor_size, vector_type
from irkit.lowerings.llvm.elementwise import require_few_rows, require_native_floats
from irkit.rewrite import Decline, PatternSet, Rewrite

if TYPE_CHECKING:
    from irkit.lowerings.llvm.rewriter import LLVMRewriter

patterns = PatternSet()


def require_one_row(value: ir.Value) -> None:
    if vector_type(value).rank > 1:
        raise Decline(f"'{value.type}' has more than one dimension")


def _split_position(
    op: vector.Extract | vector.Insert, whole: ir.Value
) -> tuple[list[int], ir.Value | int | None]:
    """The position among the arrays, and the lane if the op reaches into a row."""
    position, rank = op.position, vector_type(whole).rank
    lane = None if len(position) < rank else position.pop() if rank else 0
    outer = [index for index in position if isinstance(index, int) and index != POISON_INDEX]
    if len(outer) < len(position):
        raise Decline("only the last dimension can have a dynamic index")
    return outer, lane


def _lane(lane: ir.Value | int, rewriter: LLVMRewriter) -> ir.Value:
    return rewriter.integer(lane, ir.i64) if isinstance(lane, int) else rewriter.converted(lane)


@patterns.add
def lower_extract(op: vector.Extract, rewriter: LLVMRewriter) -> Rewrite:
    """v[i, j] -> extractelement(extractvalue(v, i), j)"""
    (outer, lane), type = _split_position(op, op.source), rewriter.type(op.result.type)
    result = rewriter.operands[0]
    if outer:
        result = rewriter.member(result, outer)
    if lane is not None:
        result = rewriter.emit(llvm.ExtractElement(result, _lane(lane, rewriter)))
    if has_exact_type(op):
        return result
    if lane is None:
        return llvm.ExtractElement(result, _lane(0, rewriter))
    return llvm.InsertElement(rewriter.poison(type), result, _lane(0, rewriter))


@patterns.add
def lower_insert(op: vector.Insert, rewriter: LLVMRewriter) -> Rewrite:
    """v[i, j] = x -> insertvalue(v, insertelement(extractvalue(v, i), x, j), i)"""
    outer, lane = _split_position(op, op.dest)
    value, dest, *_ = rewriter.operands
    if lane is not None:
        row = rewriter.member(dest, outer) if outer else dest
        value = rewriter.emit(llvm.InsertElement(row, value, _lane(lane, rewriter)))
    return rewriter.with_member(dest, outer, value) if outer else value


@patterns.add
def lower_from_elements(op: vector.FromElements, rewriter: LLVMRewriter) -> Rewrite:
    """from_elements(x, y, ...) -> an insertelement for each"""
    require_one_row(op.result)
    elements, result = rewriter.operands, rewriter.poison(rewriter.type(op.result.type))
    for lane, element in enumerate(elements):
        result = rewriter.emit(llvm.InsertElement(result, element, _lane(lane, rewriter)))
    return result


@patterns.add
def lower_to_elements(op: vector.ToElements, rewriter: LLVMRewriter) -> None:
    """to_elements(v) -> an extractelement for each result that is used"""
    require_one_row(op.source)
    (source,) = rewriter.operands
    for lane, result in enumerate(op.results):
        if result.is_used:
            element = rewriter.emit(llvm.ExtractElement(source, _lane(lane, rewriter)))
            rewriter.replace_value(result, element)
    op.erase()


@patterns.add
def lower_broadcast(op: vector.Broadcast, rewriter: LLVMRewriter) -> Rewrite:
    """broadcast(x) -> shufflevector(insertelement(poison, x, 0), [0, 0, ...]), in every row"""
    if isinstance(op.source.type, ir.VectorType):
        raise Decline("its source is not a scalar")
    type = vector_type(op.result)
    whole, (scalar,) = rewriter.type(type), rewriter.operands
    row_type = ir.VectorType((minor_size(type),), scalar.type, type.scalable[-1:])
    mask = [0] * len(unrolled(row_type.size, rewriter))
    result = rewriter.poison(whole)
    blank = rewriter.poison(row_type) if type.rank > 1 else result
    row = rewriter.emit(llvm.InsertElement(blank, scalar, rewriter.integer(0, ir.i32)))
    if type.rank < 2:
        # MLIR 22 takes vector<[1]xT> for one element too, and leaves its other lanes poison.
        is_full = type.size == 1 and not type.is_scalable
        return row if is_full else llvm.ShuffleVector(row, blank, mask)
    row = rewriter.emit(llvm.ShuffleVector(row, row, mask))
    for position in positions(type.shape[:-1], rewriter):
        result = rewriter.with_member(result, position, row)
    return result


@patterns.add
def lower_shuffle(op: vector.Shuffle, rewriter: LLVMRewriter) -> Rewrite:
    """shuffle(a, b) -> shufflevector if a and b are alike and 1-D, or else a move of each part"""
    type, (lhs, rhs) = vector_type(op.lhs), rewriter.operands
    if type.rank < 2 and type is op.rhs.type:
        return llvm.ShuffleVector(lhs, rhs, op.mask)
    result, length = rewriter.poison(rewriter.type(op.result.type)), type.shape[0]
    for place, index in enumerate(op.mask):
        if index == POISON_INDEX:
            continue
        source, index = (lhs, index) if index < length else (rhs, index - length)
        if type.rank > 1:
            result = rewriter.with_member(result, [place], rewriter.member(source, [index]))
        else:
            element = rewriter.emit(llvm.ExtractElement(source, rewriter.index(index)))
            result = rewriter.emit(llvm.InsertElement(result, element, rewriter.index(place)))
    return result


@patterns.add
def lower_interleave(op: vector.Interleave, rewriter: LLVMRewriter) -> Rewrite:
    """interleave(a, b) -> shufflevector(a, b, [0, n, 1, n + 1, ...]), or interleave2"""
    require_one_row(op.result)
    type, (lhs, rhs) = vector_type(op.lhs), rewriter.operands
    if type.is_scalable:
        return intrinsics.Interleave(lhs, rhs)
    mask = [lane + start for lane in unrolled(type.size, rewriter) for start in (0, type.size)]
    return llvm.ShuffleVector(lhs, rhs, mask)


@patterns.add
def lower_deinterleave(op: vector.Deinterleave, rewriter: LLVMRewriter) -> Rewrite:
    """deinterleave(v) -> a shufflevector each for the even and odd lanes, or deinterleave2"""
    require_one_row(op.source)
    type, (source,) = vector_type(op.source), rewriter.operands
    if type.is_scalable:
        pair = llvm.StructType(tuple(rewriter.result_types))
        return rewriter.members(rewriter.emit(intrinsics.Deinterleave(source, result_types=[pair])))
    lanes, unused = unrolled(type.size, rewriter), rewriter.poison(source.type)
    return [rewriter.emit(llvm.ShuffleVector(source, unused, lanes[odd::2])) for odd in (0, 1)]


@patterns.add
def lower_bitcast(op: vector.BitCast, rewriter: LLVMRewriter) -> Rewrite:
    """vector.bitcast v -> llvm.bitcast v"""
    require_one_row(op.result)
    return llvm.Bitcast(rewriter.operands[0], result_types=rewriter.result_types)


@patterns.add
def lower_fma(op: vector.FMA, rewriter: LLVMRewriter) -> Rewrite:
    """vector.fma a, b, c -> intr.fma a, b, c"""
    require_few_rows(op, op.result.type)
    require_one_row(op.result)
    require_native_floats(op)
    # MLIR 22 takes `fmuladd`, which LLVM is free to round twice.
    return intrinsics.MULTIPLY_ADD["fma"].create(rewriter.operands, rewriter.result_types)


@patterns.add
def lower_scalable_extract(op: vector.ScalableExtract, rewriter: LLVMRewriter) -> Rewrite:
    """scalable.extract v[i] -> intr.vector.extract v[i]"""
    (source,) = rewriter.operands
    return intrinsics.VectorExtract(source, op.pos, result_types=rewriter.result_types)


@patterns.add
def lower_scalable_insert(op: vector.ScalableInsert, rewriter: LLVMRewriter) -> Rewrite:
    """scalable.insert x, v[i] -> intr.vector.insert x, v[i]"""
    value, dest = rewriter.operands
    return intrinsics.VectorInsert(dest, value, op.pos)


@patterns.add
def lower_vscale(op: vector.VScale, rewriter: LLVMRewriter) -> Rewrite:
    """vector.vscale -> intr.vscale"""
    return intrinsics.VScale(result_types=rewriter.result_types)


@patterns.add
def lower_scalable_step(op: vector.Step, rewriter: LLVMRewriter) -> Rewrite:
    """step -> stepvector"""
    if not vector_type(op.result).is_scalable:
        raise Decline("a step of fixed length becomes a constant")
    return intrinsics.StepVector(result_types=rewriter.result_types)


def scalable_masks_in(lane_type: ir.IntegerType) -> PatternSet:
    """The pattern for scalable masks, which numbers lanes in the given type."""
    masks = PatternSet()

    @masks.add
    def lower_scalable_mask(op: vector.CreateMask, rewriter: LLVMRewriter) -> Rewrite:
        """create_mask(n) -> stepvector < n"""
        require_one_row(op.result)
        if not (type := vector_type(op.result)).is_scalable:
            raise Decline("a mask of fixed length is compared with a constant")
        lanes = intrinsics.StepVector(result_types=[type.replace(element=lane_type)])
        return lanes_below(rewriter.emit(lanes), op.sizes[0], rewriter)

    return masks
