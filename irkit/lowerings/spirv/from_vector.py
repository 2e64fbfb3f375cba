"""Vectors of one dimension and a length that SPIR-V has. One of a single lane is a scalar."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irkit import ir
from irkit.dialects import arith, spirv, ub, vector
from irkit.lowerings.spirv.from_arith.casts import lower_bitcast
from irkit.lowerings.spirv.from_arith.operators import extremum
from irkit.lowerings.spirv.from_memref import Place
from irkit.lowerings.spirv.rewriter import SpirvRewriter, lower_to_spirv
from irkit.rewrite import Decline, Declined, PatternSet, Rewrite, define_pass

if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

patterns = PatternSet()
patterns.add(root=vector.BitCast)(lower_bitcast)

_OPERATORS: dict[str, tuple[type[ir.Op], type[ir.Op]]] = {
    "add": (spirv.IAdd, spirv.FAdd),
    "mul": (spirv.IMul, spirv.FMul),
}
_BITWISE = {"and": spirv.BitwiseAnd, "or": spirv.BitwiseOr, "xor": spirv.BitwiseXor}


def _lanes(value: ir.Value, rewriter: SpirvRewriter) -> list[ir.Value]:
    return [rewriter.part(value, lane) for lane in range(spirv.length_of(value.type))]


@patterns.add
def lower_poison(op: ub.Poison, rewriter: SpirvRewriter) -> Rewrite:
    """ub.poison -> spirv.Undef"""
    return spirv.Undef(result_types=[rewriter.usable(op.result.type)])


@patterns.add
def lower_broadcast(op: vector.Broadcast, rewriter: SpirvRewriter) -> Rewrite:
    """broadcast x -> CompositeConstruct x, x, ..."""
    (source,), (type,) = rewriter.checked(), rewriter.result_types
    return source if source.type is type else rewriter.gathered([source] * spirv.length_of(type))


@patterns.add
def lower_from_elements(op: vector.FromElements, rewriter: SpirvRewriter) -> Rewrite:
    """from_elements x, y -> CompositeConstruct x, y"""
    return rewriter.gathered(rewriter.checked())


@patterns.add
def lower_to_elements(op: vector.ToElements, rewriter: SpirvRewriter) -> Rewrite:
    """to_elements v -> CompositeExtract v[i], for each lane that is used"""
    (source,) = rewriter.checked()
    return [rewriter.part(source, i) if r.is_used else source for i, r in enumerate(op.results)]


@patterns.add
def lower_step(op: vector.Step, rewriter: SpirvRewriter) -> Rewrite:
    """step -> CompositeConstruct 0, 1, ..."""
    lanes = range(spirv.length_of(rewriter.usable(op.result.type)))
    return rewriter.gathered([rewriter.filled(lane, rewriter.types.index) for lane in lanes])


@patterns.add
def drop_shape_cast(op: vector.ShapeCast, rewriter: SpirvRewriter) -> Rewrite:
    """shape_cast v -> v, since both types become the same one"""
    return rewriter.checked()


def _lane_at(position: Sequence[ir.Value | int], size: int, to: SpirvRewriter) -> ir.Value | int:
    """The position -1 stands for poison, and must not become an access out of bounds."""
    index = position[0]
    if not isinstance(index, int) and isinstance(known := to.constant_of(index), ir.IntegerAttr):
        index = known.value
    if isinstance(index, int):
        return index if 0 <= index < size else 0
    index = to.converted(index)
    if size.bit_count() == 1:
        return to.low_bits(index, size.bit_length() - 1)
    is_poison = to.make(spirv.IEqual, index, to.filled(-1, index.type))
    return to.make(spirv.Select, is_poison, to.filled(0, index.type), index)


@patterns.add
def lower_extract(op: vector.Extract, rewriter: SpirvRewriter) -> Rewrite:
    """v[i] -> CompositeExtract v[i], or VectorExtractDynamic if i is computed"""
    source, (type,) = rewriter.checked()[0], rewriter.result_types
    if source.type is type:
        return source
    lane = _lane_at(op.position, source.type.size, rewriter)
    if isinstance(lane, int):
        return rewriter.part(source, lane)
    return rewriter.make(spirv.VectorExtractDynamic, source, lane, to=type)


@patterns.add
def lower_insert(op: vector.Insert, rewriter: SpirvRewriter) -> Rewrite:
    """v[i] = x -> CompositeInsert x, v[i], or VectorInsertDynamic if i is computed"""
    value, dest = rewriter.checked()[:2]
    if value.type is dest.type:
        return value
    lane = _lane_at(op.position, dest.type.size, rewriter)
    if isinstance(lane, int):
        return spirv.CompositeInsert(value, dest, [lane])
    return rewriter.make(spirv.VectorInsertDynamic, dest, value, lane, to=dest.type)


def _shuffle(lhs: ir.Value, rhs: ir.Value, lanes: Iterable[int], to: SpirvRewriter) -> ir.Value:
    """Lanes of two vectors laid end to end. Any of the three may be a scalar."""
    picks, split = list(lanes), spirv.length_of(lhs.type)
    if len(picks) > 1 and split > 1 and spirv.length_of(rhs.type) > 1:
        type = lhs.type.replace(shape=(len(picks),))
        return to.emit(spirv.VectorShuffle(lhs, rhs, picks, result_types=[type]))
    return to.gathered(
        [to.part(lhs, max(i, 0)) if i < split else to.part(rhs, i - split) for i in picks]
    )


@patterns.add
def lower_shuffle(op: vector.Shuffle, rewriter: SpirvRewriter) -> Rewrite:
    """shuffle v, w [mask] -> VectorShuffle [mask] v, w"""
    lhs, rhs = rewriter.checked()
    return _shuffle(lhs, rhs, op.mask, rewriter)


@patterns.add
def lower_interleave(op: vector.Interleave, rewriter: SpirvRewriter) -> Rewrite:
    """interleave v, w -> VectorShuffle [0, n, 1, n + 1, ...] v, w"""
    lhs, rhs = rewriter.checked()
    size = spirv.length_of(lhs.type)
    return _shuffle(lhs, rhs, [i // 2 + i % 2 * size for i in range(2 * size)], rewriter)


@patterns.add
def lower_deinterleave(op: vector.Deinterleave, rewriter: SpirvRewriter) -> Rewrite:
    """deinterleave v -> VectorShuffle [0, 2, ...] v, v and VectorShuffle [1, 3, ...] v, v"""
    (source,) = rewriter.checked()
    return [_shuffle(source, source, range(i, source.type.size, 2), rewriter) for i in (0, 1)]


def _first(numbers: Sequence[int]) -> int:
    if not numbers:
        raise Decline("it names no dimension")
    return numbers[0]


@patterns.add
def lower_extract_slice(op: vector.ExtractStridedSlice, rewriter: SpirvRewriter) -> Rewrite:
    """v[a : a + n] -> VectorShuffle [a, a + 1, ...] v, v"""
    (source,), start = rewriter.checked(), _first(op.offsets)
    return _shuffle(source, source, range(start, start + op.result.type.size), rewriter)


@patterns.add
def lower_insert_slice(op: vector.InsertStridedSlice, rewriter: SpirvRewriter) -> Rewrite:
    """v[a : a + n] = w -> a VectorShuffle of v and w"""
    (value, dest), start = rewriter.checked(), _first(op.offsets)
    size, count = spirv.length_of(dest.type), spirv.length_of(value.type)
    if count == 1:
        return value if size == 1 else spirv.CompositeInsert(value, dest, [start])
    lanes = [size + i - start if start <= i < start + count else i for i in range(size)]
    return _shuffle(dest, value, lanes, rewriter)


@patterns.add
def lower_fma(op: vector.FMA, rewriter: SpirvRewriter) -> Rewrite:
    """vector.fma a, b, c -> the library's fma"""
    return rewriter.make(rewriter.library("Fma", "fma"), *rewriter.numbers())


def _reduced(op: vector.Reduction, rewriter: SpirvRewriter) -> Sequence[ir.Value]:
    if isinstance(op.parent, vector.Mask):
        raise Decline("it is masked")
    return rewriter.numbers()


@patterns.add(benefit=2)
def reduce_by_dot(op: vector.Reduction, rewriter: SpirvRewriter) -> Rewrite:
    """sum(v * w) -> Dot(v, w), and sum(v) -> Dot(v, 1), for floats that may be reordered"""
    source, *start = _reduced(op, rewriter)
    if op.kind != "add" or not isinstance(op.result.type, ir.FloatType):
        return Declined("it is not a sum of floats")
    if not isinstance(source.type, ir.VectorType):
        return rewriter.make(spirv.FAdd, start[0], source) if start else source
    if "reassoc" not in op.fastmath:
        return Declined("Dot may add in any order, and reassoc is not on")
    if isinstance(product := op.source.op, arith.MulF):
        factors = list(map(rewriter.converted, product.operands))
    else:
        factors = [source, rewriter.filled(1, source.type)]
    total = rewriter.make(spirv.Dot, *factors, to=source.type.element)
    return rewriter.make(spirv.FAdd, start[0], total) if start else total


@patterns.add
def reduce_lanes(op: vector.Reduction, rewriter: SpirvRewriter) -> Rewrite:
    """reduction <kind> v, a -> a kind v[0] kind v[1] kind ..."""
    operands, is_float = _reduced(op, rewriter), isinstance(op.result.type, ir.FloatType)
    if op.result.type is ir.i1:
        return Declined("SPIR-V has no arithmetic on booleans")
    operator = _OPERATORS[op.kind][is_float] if op.kind in _OPERATORS else _BITWISE.get(op.kind)
    if operator is None:
        rewriter.library("FMax", "fmax")
        operands = [rewriter.extended(value, op.kind.endswith("si")) for value in op.operands]
    lanes = [lane for value in operands for lane in _lanes(value, rewriter)]
    if is_float and operator and op.acc is not None:  # each step rounds, so the order matters
        lanes.insert(0, lanes.pop())
    total, *rest = lanes
    for lane in rest:
        if operator is None:
            total = extremum(op.kind, total, lane, "nnan" in op.fastmath, rewriter)
        else:
            total = rewriter.make(operator, total, lane)
    return total


def _pointers(op: vector.Load | vector.Store, type: ir.Type, to: SpirvRewriter) -> list[ir.Value]:
    """One pointer to the whole vector, or one for each lane: a shader cannot cast pointers."""
    place = Place(op.base, op.indices, to)
    if place.sharers > 1 or place.cell not in (type, ir.element_type(type)):
        raise Decline("the lanes are not stored one to a cell")
    first = place.locate().pointer()
    if place.cell is type:
        return [first]
    if place.is_kernel:
        return [to.make(spirv.Bitcast, first, to=first.type.replace(pointee=type))]
    return [first, *map(place.pointer, range(1, spirv.length_of(type)))]


@patterns.add
def lower_load(op: vector.Load, rewriter: SpirvRewriter) -> Rewrite:
    """vector.load m[i] -> a Load of the vector, or of each lane"""
    pointers = _pointers(op, rewriter.result_types[0], rewriter)
    return rewriter.gathered([rewriter.emit(spirv.Load(pointer)) for pointer in pointers])


@patterns.add
def lower_store(op: vector.Store, rewriter: SpirvRewriter) -> Rewrite:
    """vector.store v, m[i] -> a Store of the vector, or of each lane"""
    value = rewriter.converted(op.value)
    pointers = _pointers(op, value.type, rewriter)
    parts = _lanes(value, rewriter) if len(pointers) > 1 else [value]
    for pointer, part in zip(pointers, parts, strict=True):
        rewriter.insert(spirv.Store(pointer, part))
    return ()


@define_pass("convert-vector-to-spirv", toward="spirv")
def convert_vector_to_spirv(op: ir.Op) -> None:
    """Turn ops on short vectors of one dimension into `spirv` ops."""
    lower_to_spirv(op, patterns)
