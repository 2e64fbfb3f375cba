"""Loads, stores, atomics and copies."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irkit import ir
from irkit.dialects import llvm, memref
from irkit.dialects.llvm import intrinsics
from irkit.dialects.memref.types import strided_layout
from irkit.ir.strides import has_identity_layout
from irkit.lowerings.llvm.descriptors import ALIGNED, OFFSET, Descriptor, copy_bytes, size_field
from irkit.lowerings.llvm.rewriter import LLVMRewriter
from irkit.rewrite import Declined, PatternSet, Rewrite

if TYPE_CHECKING:
    from collections.abc import Sequence

patterns = PatternSet()

_ATOMIC_UPDATES = {
    "addf": "fadd",
    "addi": "add",
    "andi": "_and",
    "assign": "xchg",
    "maximumf": "fmaximum",
    "maxnumf": "fmax",
    "maxs": "max",
    "maxu": "umax",
    "minimumf": "fminimum",
    "minnumf": "fmin",
    "mins": "min",
    "minu": "umin",
    "ori": "_or",
    "xori": "_xor",
}


def _element_pointer(
    rewriter: LLVMRewriter, buffer: ir.Value, indices: Sequence[ir.Value], in_bounds: bool = False
) -> ir.Value:
    """The indices are the root's last operands."""
    operands = rewriter.operands
    converted = operands[len(operands) - len(indices) :]
    return Descriptor.of(rewriter, buffer).element_pointer(converted, in_bounds)


@patterns.add
def lower_load(op: memref.Load, rewriter: LLVMRewriter) -> Rewrite:
    """load m[i, j] -> llvm.load (m.aligned + m.offset + i * m.strides[0] + j * m.strides[1])"""
    return llvm.Load(
        _element_pointer(rewriter, op.memref, op.indices, in_bounds=True),
        alignment=op.alignment,
        nontemporal=op.nontemporal,
        result_types=rewriter.result_types,
    )


@patterns.add
def lower_store(op: memref.Store, rewriter: LLVMRewriter) -> Rewrite:
    """store x, m[i] -> llvm.store x, (m.aligned + m.offset + i * m.strides[0])"""
    address = _element_pointer(rewriter, op.memref, op.indices, in_bounds=True)
    value = rewriter.operands[0]
    return llvm.Store(value, address, alignment=op.alignment, nontemporal=op.nontemporal)


@patterns.add
def lower_prefetch(op: memref.Prefetch, rewriter: LLVMRewriter) -> Rewrite:
    """prefetch m[i] -> llvm.intr.prefetch &m[i]"""
    address = _element_pointer(rewriter, op.memref, op.indices)
    return intrinsics.Prefetch(address, int(op.is_write), op.locality, int(op.is_data))


@patterns.add
def lower_atomic_rmw(op: memref.AtomicRMW, rewriter: LLVMRewriter) -> Rewrite:
    """atomic_rmw kind x, m[i] -> llvm.atomicrmw kind &m[i], x"""
    if op.kind not in _ATOMIC_UPDATES:
        return Declined(f"LLVM has no atomic {op.kind}")
    address = _element_pointer(rewriter, op.memref, op.indices)
    return llvm.AtomicRMW(_ATOMIC_UPDATES[op.kind], address, rewriter.operands[0], "acq_rel")


@patterns.add
def lower_generic_atomic_rmw(op: memref.GenericAtomicRMW, rewriter: LLVMRewriter) -> Rewrite:
    """generic_atomic_rmw m[i] { f } -> x = m[i]; until cmpxchg(&m[i], x, f(x)) { x = m[i] }"""
    body, (type,) = op.body.entry, rewriter.result_types
    for inner in body.ops[:-1]:
        if not rewriter.can_legalize(inner):
            return Declined(f"'{inner.name}' in its body would not be converted")
    rewriter.type(op.memref.type)

    def bitcast(value: ir.Value, to: ir.Type) -> ir.Value:
        return value if value.type is to else rewriter.emit(llvm.Bitcast(value, result_types=[to]))

    done = rewriter.split_block()
    assert done.region is not None
    retry = done.region.insert(ir.Block([type]), done)
    address = _element_pointer(rewriter, op.memref, op.indices)
    rewriter.insert(llvm.Br(retry, [rewriter.load(address, type)]))
    rewriter.go_to(retry)
    (expected,) = retry.arguments
    (wanted,) = rewriter.inline_body(body, [rewriter.cast(expected, op.result.type)])
    bits = ir.IntegerType(llvm.bit_width(type))  # LLVM does not exchange floats
    pair = [bitcast(value, bits) for value in (expected, rewriter.cast(wanted, type))]
    exchange = llvm.CmpXchg(address, pair[0], pair[1], "acq_rel", "monotonic")
    found, is_stored = rewriter.members(rewriter.emit(exchange))
    found = bitcast(found, type)
    rewriter.insert(llvm.CondBr(is_stored, done, (), retry, [found]))
    return found


def _is_contiguous(type: ir.Type) -> bool:
    if not isinstance(type, ir.MemRefType):
        return False
    if has_identity_layout(type):
        return True
    if not type.is_static or type.size == 0:
        return False
    dimensions, count = list(zip(type.shape, strided_layout(type).strides, strict=True)), 1
    while dimensions and dimensions[-1][1] == count:
        count *= dimensions.pop()[0]
    return all(size == 1 for size, _ in dimensions)


@patterns.add(benefit=2)
def lower_contiguous_copy(op: memref.Copy, rewriter: LLVMRewriter) -> Rewrite:
    """copy a, b -> memcpy(b, a, size), where neither has gaps"""
    for buffer in op.operands:
        rewriter.type(buffer.type)
        if not _is_contiguous(buffer.type):
            return Declined(f"'{buffer.type}' is not known to be contiguous")
    source, target = (Descriptor.of(rewriter, buffer) for buffer in (op.source, op.target))
    count, element = rewriter.index(1), rewriter.type(source.type.element)
    for dimension in range(op.source.type.rank):
        count = rewriter.emit(llvm.Mul(count, source[size_field(dimension)]))
    size = rewriter.emit(llvm.Mul(count, rewriter.size_of(element)))
    read, write = (rewriter.address(d[ALIGNED], element, d[OFFSET]) for d in (source, target))
    copy_bytes(rewriter, write, read, size)
    return ()


@patterns.add
def lower_copy(op: memref.Copy, rewriter: LLVMRewriter) -> Rewrite:
    """copy a, b -> memrefCopy(the size of an element, &a, &b), from MLIR's runtime library"""

    def unranked(type: ir.Type, descriptor: ir.Value) -> ir.Value:
        if not isinstance(type, ir.MemRefType):
            return descriptor
        fields = rewriter.integer(type.rank, rewriter.types.index), rewriter.spill(descriptor)
        return Descriptor.new(rewriter, ir.UnrankedMemRefType(type.element), fields).value

    operands = rewriter.operands
    top = rewriter.emit(intrinsics.StackSave(result_types=[llvm.ptr]))
    descriptors = list(map(unranked, ir.types_of(op.operands), operands))
    one = rewriter.index(1)
    addresses = [rewriter.spill(descriptor, one) for descriptor in descriptors]
    element_bytes = rewriter.size_of(rewriter.type(op.source.type.element))
    rewriter.call("memrefCopy", element_bytes, *addresses)
    return intrinsics.POINTER_MARKER["stackrestore"](top)
