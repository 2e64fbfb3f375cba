"""Allocations and globals."""

from __future__ import annotations

from typing import TYPE_CHECKING, cast

from irkit import ir
from irkit.dialects import memref
from irkit.interpret.constants import store_elements, value_of
from irkit.interpret.errors import UndefinedBehavior, Unsupported
from irkit.interpret.layouts import MemRef, extent, layout_of, placement
from irkit.interpret.runtime import allocate, copy_bytes
from irkit.interpret.semantics import computes, emits, leave
from irkit.interpret.variables import Variable, variables

if TYPE_CHECKING:
    from collections.abc import Sequence

    from irkit.interpret.allocation import Kind
    from irkit.interpret.compiler import Compiler
    from irkit.interpret.machine import Machine

emits(memref.AllocaScopeReturn)(leave)


def shape_of(type: ir.MemRefType, dynamic_sizes: Sequence[int]) -> tuple[int, ...]:
    dynamic = iter(dynamic_sizes)
    return checked_shape([next(dynamic) if size == ir.DYNAMIC else size for size in type.shape])


def checked_shape(sizes: Sequence[int]) -> tuple[int, ...]:
    if min(sizes, default=0) < 0:
        raise UndefinedBehavior(f"has the shape {list(sizes)}, in which a size is negative")
    return tuple(sizes)


def _new(
    machine: Machine, site: ir.Op | None, type: ir.MemRefType, sizes: Sequence[int], kind: Kind
) -> MemRef:
    shape = shape_of(type, sizes)
    strides, offset = placement(type, shape)
    address = allocate(
        machine, extent(shape, strides, offset) * layout_of(type.element).size, site, kind
    )
    return MemRef(address, address, offset, shape, strides)


@computes(memref.Alloc)
def alloc(machine: Machine, op: ir.Op, result_type: ir.MemRefType, sizes: Sequence[int]) -> MemRef:
    return _new(machine, op, result_type, sizes, "heap")


@computes(memref.Alloca)
def alloca(machine: Machine, op: ir.Op, result_type: ir.MemRefType, sizes: Sequence[int]) -> MemRef:
    return _new(machine, op, result_type, sizes, "stack")


@computes(memref.Dealloc)
def dealloc(machine: Machine, memref: MemRef) -> None:
    machine.memory.free(memref.allocated)


@computes(memref.Realloc)
def realloc(
    machine: Machine, op: ir.Op, source: MemRef, size: int, result_type: ir.MemRefType
) -> MemRef:
    moved = _new(machine, op, result_type, [size], "heap")
    kept = min(source.sizes[0], moved.sizes[0]) * layout_of(result_type.element).size
    copy_bytes(machine, moved.aligned, source.aligned, kept)
    machine.memory.free(source.allocated)
    return moved


@emits(memref.AllocaScope)
def alloca_scope(op: memref.AllocaScope, code: Compiler) -> None:
    with code.stack_frame():
        code.region(op.body, op.outputs)


def _initialize(
    machine: Machine, made: MemRef, type: ir.MemRefType, contents: ir.ElementsAttr
) -> None:
    if type.layout is None:
        store_elements(machine.memory, made.aligned, contents)
        return
    addresses = made.addresses(layout_of(type.element).size)
    for address, number in zip(addresses, value_of(contents), strict=True):
        machine.memory.store(address, type.element, number)


def _global(symbol: memref.Global, machine: Machine) -> MemRef:
    if symbol not in machine.globals:
        if symbol.initial_value is None:
            raise Unsupported(f"refers to @{symbol.sym_name}, which is defined elsewhere")
        is_given = isinstance(symbol.initial_value, ir.ElementsAttr)
        made = _new(machine, None if is_given else symbol, symbol.type, (), "global")
        if isinstance(symbol.initial_value, ir.ElementsAttr):
            _initialize(machine, made, symbol.type, symbol.initial_value)
        if symbol.constant:
            machine.memory.protect(made.aligned)
        machine.globals[symbol] = made
    return cast("MemRef", machine.globals[symbol])


@emits(memref.GetGlobal)
def get_global(op: memref.GetGlobal, code: Compiler) -> None:
    symbol = code.machine.symbols.lookup(op, op.symbol)
    assert isinstance(symbol, memref.Global)
    code.give_constant(_global(symbol, code.machine))


def _shared_type(op: memref.Global) -> ir.Type | None:
    is_own = op.initial_value is not None and not op.constant
    return op.type if is_own and op.visibility == "public" else None


variables[memref.Global.name] = Variable(_shared_type, lambda op, run: _global(op, run).aligned)
