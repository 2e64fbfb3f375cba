"""Reading and writing elements. Every index is checked against its own dimension."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irkit import ir
from irkit.dialects import memref
from irkit.dialects.arith.semantics import combiner
from irkit.dialects.memref.semantics.direct import emit_direct_load, emit_direct_store
from irkit.interpret.errors import Unsupported, out_of_bounds
from irkit.interpret.layouts import layout_of
from irkit.interpret.loop_nests import index_maps
from irkit.interpret.runtime import copy_elements
from irkit.interpret.semantics import computes, emits, leave, nothing

if TYPE_CHECKING:
    from collections.abc import Sequence

    from irkit.interpret.compiler import Compiler, Operand
    from irkit.interpret.layouts import MemRef
    from irkit.interpret.machine import Machine

emits(memref.Prefetch, memref.DmaWait)(nothing)
emits(memref.AtomicYield)(leave)
for _cls in memref.Load, memref.Store:
    index_maps[_cls.name] = lambda op: [(ir.AffineMap.identity(len(op.indices)), op.indices)]


def emit_address(code: Compiler, base: ir.Value, indices: Sequence[Operand]) -> str:
    """`checked_address`, written out for speed. The expression is good until the next call."""
    code.forbid_poison([base, *indices])
    at = [code[index] for index in indices]
    sizes, strides = (", ".join([f"{stem}{i}" for i in range(len(at))]) for stem in ("n", "s"))
    code.add(f"_, aligned, offset, [{sizes}], [{strides}] = {code[base]}")
    if at:
        inside = " and ".join([f"0 <= {index} < n{i}" for i, index in enumerate(at)])
        fail = code.bind("out_of_bounds", out_of_bounds)
        code.add(f"if not ({inside}): {fail}([{', '.join(at)}], [{sizes}])")
    terms = "".join([f" + {index} * s{i}" for i, index in enumerate(at)])
    return f"aligned + (offset{terms}) * {layout_of(base.type.element).size}"


def emit_load(code: Compiler, base: ir.Value, indices: Sequence[Operand]) -> None:
    if not emit_direct_load(code, base, indices):
        code.give(code.load(emit_address(code, base, indices), base.type.element))


def emit_store(code: Compiler, base: ir.Value, indices: Sequence[Operand], value: ir.Value) -> None:
    if not emit_direct_store(code, base, indices, value):
        code.store(emit_address(code, base, indices), value.type, value)


@emits(memref.Load)
def load(op: memref.Load, code: Compiler) -> None:
    emit_load(code, op.memref, op.indices)


@emits(memref.Store)
def store(op: memref.Store, code: Compiler) -> None:
    emit_store(code, op.memref, op.indices, op.value)


@emits(memref.AtomicRMW)
def atomic_rmw(op: memref.AtomicRMW, code: Compiler) -> None:
    address, type = emit_address(code, op.memref, op.indices), op.result.type
    code.give(code.load(address, type))
    combine = code.bind("combine", combiner(op.kind, type))
    code.store(address, type, f"{combine}({code.join([op.result, op.value])})")


@emits(memref.GenericAtomicRMW)
def generic_atomic_rmw(op: memref.GenericAtomicRMW, code: Compiler) -> None:
    address, updated, type = code.temporary(), code.temporary(), op.result.type
    code.assign([address], [emit_address(code, op.memref, op.indices)])
    code.give(code.load(address, type))
    code.assign(op.body.arguments, op.results)
    code.region(op.body, [updated])
    code.store(address, type, updated)


@computes(memref.Copy)
def copy(machine: Machine, source: MemRef, target: MemRef, source_type: ir.MemRefType) -> None:
    copy_elements(machine, layout_of(source_type.element).size, source, target)


def emit_transfer(
    code: Compiler, ends: Sequence[tuple[ir.Value, Sequence[Operand]]], counts: Sequence[ir.Value]
) -> None:
    """A DMA from the first place to the second, which is over at once."""
    if len(counts) > 1:
        raise Unsupported("has strides, which cannot be run")
    source, target = code.temporary(), code.temporary()
    for name, (base, indices) in zip((source, target), ends, strict=True):
        code.assign([name], [emit_address(code, base, indices)])
    code.forbid_poison(counts)
    size = f"{code[counts[0]]} * {layout_of(ends[0][0].type.element).size}"
    code.add(f"{code.bind('copy', code.machine.memory.copy)}({target}, {source}, {size})")


@emits(memref.DmaStart)
def dma_start(op: memref.DmaStart, code: Compiler) -> None:
    transfer = op.transfer
    emit_transfer(code, [transfer.source, transfer.target], [transfer.length, *transfer.striding])
