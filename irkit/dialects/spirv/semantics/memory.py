"""Layouts, variables, pointers and atomics."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from irkit import ir
from irkit.dialects import spirv
from irkit.dialects.arith.semantics import combiner
from irkit.dialects.spirv.semantics.values import specialized
from irkit.interpret.layouts import POINTER, Layout, layout_of, layouts
from irkit.interpret.semantics import computes, emits, forward

if TYPE_CHECKING:
    from collections.abc import Sequence

    from irkit.interpret.compiler import Compiler
    from irkit.interpret.machine import Machine


def _pitch(type: ir.Type) -> int:
    """The bytes from one part of an array, a matrix or a vector to the next."""
    return getattr(type, "stride", 0) or layout_of(spirv.part_type(type, 0)).size


def _array_layout(type: ir.Type) -> Layout:
    element, count = spirv.part_type(type, 0), spirv.part_count(type) or 0
    return Layout(_pitch(type) * count, layout_of(element).alignment, [(0, element)], count)


def _struct_layout(type: spirv.StructType) -> Layout:
    natural = Layout.of_struct(type.members)
    if not type.body or type.body[0].offset is None:
        return natural
    members = [(m.offset or 0, part) for m, part in zip(type.body, type.members, strict=True)]
    return Layout(max([at + layout_of(m).size for at, m in members]), natural.alignment, members)


layouts["spirv.ptr"] = lambda type: POINTER
layouts["spirv.struct"] = _struct_layout
layouts.update(dict.fromkeys(["spirv.array", "spirv.rtarray", "spirv.matrix"], _array_layout))


def _offset(struct: ir.Type, member: int) -> int:
    return (layout_of(struct).members or ())[member][0]


def initialize(variable: spirv.GlobalVariable, machine: Machine) -> None:
    if variable.initializer is not None:
        value = specialized(variable.initializer, variable, machine)
        machine.memory.store(address_of(variable, machine), variable.type.pointee, value)


def address_of(variable: spirv.GlobalVariable, machine: Machine) -> int:
    if variable not in machine.globals:
        size = layout_of(variable.type.pointee).size
        machine.globals[variable] = machine.memory.allocate(size, "global", variable)
        initialize(variable, machine)
    return int(machine.globals[variable])


@emits(spirv.AddressOf)
def global_address(op: spirv.AddressOf, code: Compiler) -> None:
    variable = code.machine.symbols.lookup(op, op.variable)
    assert isinstance(variable, spirv.GlobalVariable)
    code.give_constant(address_of(variable, code.machine))


@emits(spirv.Variable)
def local_variable(op: spirv.Variable, code: Compiler) -> None:
    type, allocate = op.result.type.pointee, code.bind("allocate", code.machine.memory.allocate)
    # One in a loop is still made once a call: the Python variable is unbound only the first time.
    code.add(f"try: {code[op.result]}")
    made = f"{allocate}({layout_of(type).size}, 'stack', {code.bind('site', op)})"
    code.add(f"except NameError: {code[op.result]} = {made}")
    if op.initializer is not None:
        code.store(code[op.result], type, op.initializer)


def _reach(start: str, type: ir.Type, indices: Sequence[ir.Value], code: Compiler) -> None:
    code.forbid_poison(code.op.operands, "addresses with")
    for index in indices:
        if isinstance(type, spirv.StructType):
            member = spirv.constant_integer(index) or 0
            start, type = f"{start} + {_offset(type, member)}", type.members[member]
        else:
            start, type = f"{start} + {code[index]} * {_pitch(type)}", spirv.part_type(type, 0)
    code.give(start)


@emits(spirv.AccessChain)
def access_chain(op: spirv.AccessChain, code: Compiler) -> None:
    _reach(code[op.base], op.base.type.pointee, op.indices, code)


@emits(spirv.PtrAccessChain, spirv.InBoundsPtrAccessChain)
def offset_chain(op: spirv.OffsetChain, code: Compiler) -> None:
    type = op.base.type.pointee
    _reach(f"{code[op.base]} + {code[op.element]} * {layout_of(type).size}", type, op.indices, code)


emits(spirv.PtrCastToGeneric, spirv.GenericCastToPtr)(forward)


@emits(spirv.Load, spirv.AtomicLoad)
def load(op: spirv.Load, code: Compiler) -> None:
    code.forbid_poison([op.pointer], "addresses with")
    code.give(code.load(code[op.pointer], op.result.type))


@emits(spirv.Store, spirv.AtomicStore)
def store(op: spirv.Store, code: Compiler) -> None:
    code.forbid_poison([op.pointer], "addresses with")
    code.store(code[op.pointer], op.value.type, op.value)


@computes(spirv.CopyMemory)
def copy(machine: Machine, target: int, source: int, source_type: spirv.PointerType) -> None:
    machine.charge((size := layout_of(source_type.pointee).size) // 8)
    machine.memory.copy(target, source, size)


@computes(spirv.ArrayLength)
def array_length(machine: Machine, pointer: int, pointer_type: Any, member: int) -> int:
    struct = pointer_type.pointee
    room = machine.memory.size_at(pointer) - _offset(struct, member)
    return max(room, 0) // max(_pitch(struct.members[member]), 1)


_UPDATES: dict[type[ir.Op], str] = {
    **dict.fromkeys([spirv.AtomicIAdd, spirv.AtomicISub, spirv.AtomicFAdd], "add"),
    spirv.AtomicSMax: "maxsi",
    spirv.AtomicSMin: "minsi",
    spirv.AtomicUMax: "maxui",
    spirv.AtomicUMin: "minui",
    spirv.AtomicAnd: "and",
    spirv.AtomicOr: "or",
    spirv.AtomicXor: "xor",
    spirv.AtomicExchange: "assign",
}


@computes(*_UPDATES)
def update(op: ir.Op, machine: Machine, pointer: int, value: Any | None) -> Any:
    element = op.results[0].type
    if isinstance(op, spirv.AtomicISub | spirv.AtomicIDecrement):
        value = value and -value
    old = machine.memory.load(pointer, element)
    if old is None and isinstance(op, spirv.AtomicAnd) and value is not None:
        # This is how a narrow element of a shared word is stored. The other bits may be anything.
        machine.memory.store(pointer, element, 0)
        return None
    machine.memory.store(
        pointer, element, combiner(_UPDATES.get(type(op), "add"), element)(old, value)
    )
    return old


computes(spirv.AtomicIIncrement, spirv.AtomicIDecrement, value=lambda op: 1)(update)


@computes(spirv.AtomicCompareExchange, spirv.AtomicCompareExchangeWeak)
def compare_exchange(
    machine: Machine, pointer: int, value: Any | None, comparator: int, value_type: ir.Type
) -> Any:
    if (old := machine.memory.load(pointer, value_type)) == comparator:
        machine.memory.store(pointer, value_type, value)
    return old
