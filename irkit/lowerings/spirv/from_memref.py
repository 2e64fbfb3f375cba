"""Memrefs become pointers to flat arrays. Integers too narrow to be stored share a word."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from irkit import ir
from irkit.dialects import memref, spirv
from irkit.ir.symbols import nearest_symbol_table
from irkit.lowerings.spirv.rewriter import SpirvRewriter, lower_to_spirv
from irkit.lowerings.spirv.types import Options, static_strides, storage_of
from irkit.rewrite import Decline, Declined, PatternSet, Rewrite, define_pass

if TYPE_CHECKING:
    from collections.abc import Sequence

patterns = PatternSet()

_SCOPES = {"StorageBuffer": "Device", "Workgroup": "Workgroup"}
_ATOMICS: dict[str, type[spirv.AtomicUpdate]] = {
    "addi": spirv.AtomicIAdd,
    "maxs": spirv.AtomicSMax,
    "maxu": spirv.AtomicUMax,
    "mins": spirv.AtomicSMin,
    "minu": spirv.AtomicUMin,
    "ori": spirv.AtomicOr,
    "andi": spirv.AtomicAnd,
    "xori": spirv.AtomicXor,
}


class Place:
    """Where an element of a memref lies. Making one only checks; `locate` emits the index."""

    index: ir.Value

    def __init__(self, base: ir.Value, indices: Sequence[ir.Value], rewriter: SpirvRewriter):
        rewriter.checked()
        self.rewriter, self.type, self.indices = rewriter, base.type, indices
        self.base, self.is_kernel = rewriter.converted(base), "Kernel" in rewriter.environment
        layout, cell = static_strides(self.type), rewriter.types.cell(self.type)
        if layout is None or cell is None:
            raise Decline("its strides and offset are not constants")
        self.layout, self.cell = layout, cell
        self.bits = rewriter.types.stored_bits(element := self.type.element)
        self.sharers = spirv.bit_width(cell) // self.bits
        if self.sharers > 1 and (self.is_kernel or not isinstance(element, ir.IntegerType)):
            raise Decline(f"the target cannot store a '{element}'")
        if self.sharers == 1 and element is not ir.i1 and rewriter.type(element) is not cell:
            raise Decline(f"the target can store a '{element}', but not compute with it")

    def locate(self) -> Place:
        rewriter, (strides, offset) = self.rewriter, self.layout
        type = rewriter.types.index
        self.path = [] if self.is_kernel else [rewriter.filled(0, type)]
        reuses_zero = self.path and not strides and not offset
        self.index = self.path[0] if reuses_zero else rewriter.filled(offset, type)
        for index, stride in zip(self.indices, strides, strict=True):
            step = rewriter.filled(stride, type)
            term = rewriter.folded(spirv.IMul, rewriter.converted(index), step)
            self.index = rewriter.folded(spirv.IAdd, term, self.index)
        return self

    def pointer(self, ahead: int = 0) -> ir.Value:
        """To the cell that holds the element, or one that many elements further on."""
        rewriter, index = self.rewriter, self.index
        if ahead:
            index = rewriter.folded(spirv.IAdd, index, rewriter.filled(ahead, index.type))
        if self.sharers > 1:
            index = rewriter.folded(spirv.SDiv, index, rewriter.filled(self.sharers, index.type))
        if self.is_kernel and not self.type.is_static:
            return rewriter.make(spirv.PtrAccessChain, self.base, index, to=self.base.type)
        return rewriter.emit(spirv.AccessChain.into(self.base, [*self.path, index]))

    def shift(self) -> ir.Value:
        """How many bits into its cell the element starts."""
        rewriter, type = self.rewriter, self.index.type
        sharers, bits = rewriter.filled(self.sharers, type), rewriter.filled(self.bits, type)
        return rewriter.folded(spirv.IMul, rewriter.folded(spirv.UMod, self.index, sharers), bits)

    def scope(self) -> str:
        if (storage := storage_of(self.type)) not in _SCOPES:
            raise Decline(f"it needs atomics, which {storage} storage does not have")
        return _SCOPES[storage]

    def update(self, kind: type[spirv.AtomicUpdate], pointer: ir.Value, by: ir.Value) -> ir.Value:
        ordering = frozenset({"AcquireRelease"})
        return self.rewriter.emit(kind(pointer, self.scope(), ordering, by))

    def hints(self, op: Any) -> dict[str, Any]:
        """What a load or a store says of its access, as arguments for its counterpart."""
        alignment = op.alignment
        if alignment is None and storage_of(self.type) == "PhysicalStorageBuffer":
            alignment = spirv.bit_width(ir.element_type(self.cell)) // 8
        if alignment and alignment >> 31:
            alignment = 1 << 30
        flags = ["Nontemporal"] * op.nontemporal + ["Aligned"] * bool(alignment)
        return {"memory_access": frozenset(flags) or None, "alignment": alignment}


@patterns.add
def lower_load(op: memref.Load, rewriter: SpirvRewriter) -> Rewrite:
    """m[i, j] -> Load(AccessChain(m, 0, i * stride + j)), shifted out of a shared word"""
    place, type = Place(op.memref, op.indices, rewriter).locate(), rewriter.result_types[0]
    value = rewriter.emit(spirv.Load(place.pointer(), **place.hints(op)))
    if place.sharers > 1:
        value = rewriter.folded(spirv.ShiftRightArithmetic, value, place.shift())
        value = rewriter.sign_extended(rewriter.low_bits(value, place.bits), place.bits)
    if type is ir.i1:
        return rewriter.make(spirv.IEqual, value, rewriter.filled(1, value.type))
    return value if value.type is type else rewriter.make(spirv.SConvert, value, to=type)


@patterns.add
def lower_store(op: memref.Store, rewriter: SpirvRewriter) -> Rewrite:
    """m[i, j] = x -> Store(AccessChain(m, 0, i * stride + j), x), or atomics on a shared word"""
    place = Place(op.memref, op.indices, rewriter)
    value, cell = rewriter.operands[0], place.cell
    if place.sharers == 1:
        pointer = place.locate().pointer()
        value = rewriter.from_bool(value, cell) if value.type is ir.i1 else value
        return spirv.Store(pointer, value, **place.hints(op))
    place.scope()
    shift, mask = place.locate().shift(), rewriter.filled((1 << place.bits) - 1, cell)
    others = rewriter.folded(spirv.Not, rewriter.folded(spirv.ShiftLeftLogical, mask, shift))
    if value.type is ir.i1:
        value = rewriter.from_bool(value, cell)
    else:
        value = value if value.type is cell else rewriter.make(spirv.UConvert, value, to=cell)
        value = rewriter.folded(spirv.BitwiseAnd, value, mask)
    value, pointer = rewriter.folded(spirv.ShiftLeftLogical, value, shift), place.pointer()
    place.update(spirv.AtomicAnd, pointer, others)
    place.update(spirv.AtomicOr, pointer, value)
    return ()


@patterns.add
def lower_atomic_rmw(op: memref.AtomicRMW, rewriter: SpirvRewriter) -> Rewrite:
    """atomic_rmw kind x, m[i] -> the atomic instruction for that kind"""
    place = Place(op.memref, op.indices, rewriter)
    if op.kind not in _ATOMICS or place.cell is not op.value.type:
        return Declined(f"SPIR-V has no atomic {op.kind} of '{op.value.type}'")
    place.scope()
    return place.update(_ATOMICS[op.kind], place.locate().pointer(), rewriter.operands[0])


def _require_fixed(type: ir.Type, storage: str) -> None:
    if not (isinstance(type, ir.MemRefType) and type.is_static and storage_of(type) == storage):
        raise Decline(f"it is not of a static shape in {storage} storage")


@patterns.add
def lower_alloca(op: memref.Alloca, rewriter: SpirvRewriter) -> Rewrite:
    """alloca() in Function storage -> spirv.Variable"""
    _require_fixed(op.result.type, "Function")
    return spirv.Variable("Function", result_types=[rewriter.usable(op.result.type)])


@patterns.add
def lower_alloc(op: memref.Alloc, rewriter: SpirvRewriter) -> Rewrite:
    """alloc() in Workgroup storage -> the address of a new global variable"""
    _require_fixed(op.result.type, "Workgroup")
    rewriter.require_function()
    type, module = rewriter.usable(op.result.type), nearest_symbol_table(op)
    if module is None:
        return Declined("it is not inside a module")
    assert isinstance(type, spirv.PointerType)
    name, body = rewriter.unused_name(module, "__workgroup_mem__"), module.regions[0].entry
    with rewriter.at(body.first or body):
        rewriter.insert(spirv.GlobalVariable(type, name))
    return spirv.AddressOf(name, result_types=[type])


@patterns.add
def drop_dealloc(op: memref.Dealloc, rewriter: SpirvRewriter) -> Rewrite:
    """dealloc(m) in Workgroup storage -> nothing"""
    _require_fixed(op.memref.type, "Workgroup")
    return ()


@patterns.add
def drop_cast(op: memref.Cast | memref.ReinterpretCast, rewriter: SpirvRewriter) -> Rewrite:
    """cast(m) -> m, where both types become the same pointer"""
    if rewriter.type(op.source.type) is not rewriter.type(op.result.type):
        return Declined("the pointers have different types")
    return rewriter.converted(op.source)


@patterns.add
def drop_distinct_objects(op: memref.DistinctObjects, rewriter: SpirvRewriter) -> Rewrite:
    """distinct_objects a, b -> a, b"""
    return rewriter.checked()


@define_pass("convert-memref-to-spirv", toward="spirv")
def convert_memref_to_spirv(
    op: ir.Op, *, bool_num_bits: int = 8, use_64bit_index: bool = False
) -> None:
    """Turn accesses and allocations into `spirv` ops, where the memref has a storage class."""
    lower_to_spirv(op, patterns, Options(use_64bit_index=use_64bit_index, bool_bits=bool_num_bits))
