"""Loads and stores of 1-D vectors."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irkit import ir
from irkit.dialects import llvm, memref, vector
from irkit.dialects.llvm import intrinsics
from irkit.dialects.vector.lowering.building import require_unmasked
from irkit.dialects.vector.shapes import has_contiguous_rows, minor_bits, storage_bits, vector_type
from irkit.ir.strides import row_major_strides
from irkit.lowerings.llvm.descriptors import (
    ALIGNED,
    ALLOCATED,
    OFFSET,
    Descriptor,
    size_field,
    stride_field,
)
from irkit.lowerings.llvm.from_vector.elements import require_one_row
from irkit.lowerings.llvm.from_vector.packing import (
    gap_between_lanes,
    repacked,
    spread,
    spread_type,
)
from irkit.rewrite import Decline, Declined, PatternSet, Rewrite, Rewriter

if TYPE_CHECKING:
    from irkit.lowerings.llvm.rewriter import LLVMRewriter

patterns = PatternSet()
vector_alignment = PatternSet()

Access = vector.Load | vector.Store | vector.MaskedAccess | vector.IndexedAccess


def _moved(op: Access) -> ir.Value:
    return (
        op.value
        if isinstance(op, vector.Store | vector.MaskedWrite | vector.Scatter)
        else op.results[0]
    )


def _preferred_alignment(type: ir.Type) -> int:
    """In bytes, under LLVM's default data layout."""
    bits = minor_bits(type) if isinstance(type, ir.VectorType) else storage_bits(type)
    if isinstance(type, ir.IntegerType):
        bits = min(bits, 64)
    return 1 << (max(bits - 1, 0) // 8).bit_length()


def _alignment(op: Access) -> int:
    return op.alignment or _preferred_alignment(ir.element_type(op.base.type))


@vector_alignment.add
def align_to_vector(op: Access, rewriter: Rewriter) -> None:
    """An access that names no alignment is taken to be aligned as its whole vector is."""
    if op.alignment is None and not isinstance(op, vector.ExpandLoad | vector.CompressStore):
        op.alignment = _preferred_alignment(_moved(op).type)


def _address(op: Access, rewriter: LLVMRewriter) -> ir.Value:
    """Of the first element, or for a gather or a scatter, a vector of each element's."""
    require_one_row(_moved(op))
    is_verified = isinstance(op, vector.Load | vector.Store)
    if not (is_verified or has_contiguous_rows(op.base.type)):
        raise Decline("its base is not a memref whose last dimension has stride 1")
    indices = op.offsets if isinstance(op, vector.IndexedAccess) else op.indices
    start = Descriptor.of(rewriter, op.base).element_pointer([*map(rewriter.converted, indices)])
    if not isinstance(op, vector.IndexedAccess):
        return start
    element = rewriter.type(ir.element_type(op.base.type))
    return rewriter.address(start, element, rewriter.converted(op.indices))


def _has_spare_bytes(op: Access) -> bool:
    """Between its lanes. They may never have been written, so a read must skip them."""
    return gap_between_lanes(vector_type(_moved(op)), op.base) >= 8


def _as_result(load: ir.Op, rewriter: LLVMRewriter) -> ir.Value:
    return repacked(rewriter.emit(load), rewriter.result_types[0], rewriter)


@patterns.add(benefit=2)
def load_lane_by_lane(op: vector.Load | vector.MaskedLoad, rewriter: LLVMRewriter) -> Rewrite:
    """load(m, i) -> masked.gather(&m[i] + [0, 1, ...]), for elements such as `i24`"""
    if not _has_spare_bytes(op):
        return Declined("no whole bytes lie between its lanes")
    (type,), start = rewriter.result_types, _address(op, rewriter)
    lanes = rewriter.emit(intrinsics.StepVector(result_types=[ir.with_element(type, ir.i64)]))
    addresses = rewriter.address(start, ir.element_type(type), lanes)
    if isinstance(op, vector.MaskedLoad):
        mask, others = rewriter.operands[-2:]
    else:
        mask, others = rewriter.filled(1, ir.with_element(type, ir.i1)), rewriter.poison(type)
    alignment = min(_alignment(op), _preferred_alignment(ir.element_type(type)))
    return intrinsics.MaskedGather(addresses, mask, alignment, [others], result_types=[type])


@patterns.add
def lower_load(op: vector.Load, rewriter: LLVMRewriter) -> Rewrite:
    """load(m, i) -> llvm.load(&m[i])"""
    (type,), address = rewriter.result_types, _address(op, rewriter)
    assert isinstance(type, ir.VectorType)
    types = [spread_type(type, op.base)]
    load = llvm.Load(
        address, alignment=_alignment(op), nontemporal=op.nontemporal, result_types=types
    )
    return _as_result(load, rewriter)


@patterns.add
def lower_store(op: vector.Store, rewriter: LLVMRewriter) -> Rewrite:
    """store(v, m, i) -> llvm.store(v, &m[i])"""
    address, value = _address(op, rewriter), spread(rewriter.converted(op.value), op.base, rewriter)
    return llvm.Store(value, address, alignment=_alignment(op), nontemporal=op.nontemporal)


@patterns.add
def lower_masked_load(op: vector.MaskedLoad, rewriter: LLVMRewriter) -> Rewrite:
    """maskedload(m, i, mask, v) -> masked.load(&m[i], mask, v)"""
    address, (*_, mask, pass_thru) = _address(op, rewriter), rewriter.operands
    others = spread(pass_thru, op.base, rewriter)
    load = intrinsics.MaskedLoad(address, mask, _alignment(op), others, result_types=[others.type])
    return _as_result(load, rewriter)


@patterns.add
def lower_gather(op: vector.Gather, rewriter: LLVMRewriter) -> Rewrite:
    """gather(m, i, at, mask, v) -> masked.gather(&m[i] + at, mask, v)"""
    require_unmasked(op)
    addresses, (*_, mask, pass_thru) = _address(op, rewriter), rewriter.operands
    return intrinsics.MaskedGather(
        addresses, mask, _alignment(op), [pass_thru], result_types=[pass_thru.type]
    )


@patterns.add
def lower_masked_store(op: vector.MaskedStore | vector.Scatter, rewriter: LLVMRewriter) -> Rewrite:
    """maskedstore or scatter(m, i, mask, v) -> masked.store or masked.scatter(v, address, mask)"""
    address, (*_, mask, value) = _address(op, rewriter), rewriter.operands
    if isinstance(op, vector.Scatter):  # each lane has an address of its own
        return intrinsics.MaskedScatter(value, address, mask, _alignment(op))
    return intrinsics.MaskedStore(spread(value, op.base, rewriter), address, mask, _alignment(op))


def _aligned_argument(op: ir.Op, position: int, alignment: int | None) -> ir.Op:
    if alignment is None or alignment == 1:
        return op
    arguments = [ir.DictionaryAttr(())] * len(op.operands)
    arguments[position] = ir.DictionaryAttr((("llvm.align", ir.IntegerAttr(ir.i64, alignment)),))
    return op.with_attributes({"arg_attrs": ir.ArrayAttr(tuple(arguments))})


@patterns.add
def lower_expand_load(op: vector.ExpandLoad, rewriter: LLVMRewriter) -> Rewrite:
    """expandload(m, i, mask, v) -> masked.expandload(&m[i], mask, v)"""
    address, (*_, mask, pass_thru) = _address(op, rewriter), rewriter.operands
    others = pass_thru if _has_spare_bytes(op) else spread(pass_thru, op.base, rewriter)
    load = intrinsics.ExpandLoad(address, mask, others, result_types=[others.type])
    return _as_result(_aligned_argument(load, 0, op.alignment), rewriter)


@patterns.add
def lower_compress_store(op: vector.CompressStore, rewriter: LLVMRewriter) -> Rewrite:
    """compressstore(m, i, mask, v) -> masked.compressstore(v, &m[i], mask)"""
    address, (*_, mask, value) = _address(op, rewriter), rewriter.operands
    store = intrinsics.CompressStore(spread(value, op.base, rewriter), address, mask)
    return _aligned_argument(store, 1, op.alignment)


@patterns.add
def lower_type_cast(op: vector.TypeCast, rewriter: LLVMRewriter) -> Rewrite:
    """type_cast(m) -> a descriptor of the new shape around the same pointers"""
    type = op.result.type
    assert isinstance(type, ir.MemRefType)
    source = Descriptor.of(rewriter, op.source)
    result = Descriptor.new(rewriter, type)
    for field in ALLOCATED, ALIGNED:
        result[field] = source[field]
    result[OFFSET] = 0
    if not isinstance(element := source.type.element, ir.VectorType):
        # LLVM would take the vector to be aligned as a whole, which an array of scalars is not.
        for user in op.result.users:
            if isinstance(user, memref.Load | memref.Store) and user.alignment is None:
                user.alignment = _preferred_alignment(element)
    for dim, stride in enumerate(row_major_strides(type.shape)):
        result[size_field(dim)], result[stride_field(dim)] = type.shape[dim], stride
    return result.value
