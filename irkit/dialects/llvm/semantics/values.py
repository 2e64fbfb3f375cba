"""Types, constants and aggregates. `undef` is taken for poison, so that a use of it shows."""

from __future__ import annotations

from itertools import cycle
from typing import TYPE_CHECKING, Any

from irkit import ir
from irkit.dialects import llvm
from irkit.dialects.ub.semantics import poison
from irkit.interpret.casts import regroup
from irkit.interpret.constants import value_of
from irkit.interpret.layouts import (
    POINTER,
    Layout,
    filled,
    has_lanes,
    layouts,
    member_types,
    reinterpret,
)
from irkit.interpret.numbers import from_bits, to_bits
from irkit.interpret.semantics import computes, emits

if TYPE_CHECKING:
    from collections.abc import Sequence

    from irkit.interpret.compiler import Compiler

layouts["llvm.ptr"] = lambda type: POINTER
layouts["llvm.array"] = lambda type: Layout.of_array(type.element, type.size)
layouts["llvm.struct"] = lambda type: Layout.of_struct(type.members, type.is_packed)

emits(llvm.Poison, llvm.Undef)(poison)


@emits(llvm.Zero)
def zero(op: ir.Op, code: Compiler) -> None:
    code.give_constant(filled(op.results[0].type, poison=False))


def innermost(type: ir.Type) -> ir.Type:
    while isinstance(type, llvm.ArrayType | ir.VectorType):
        type = type.element
    return type


def constant_value(constant: ir.Attribute, type: ir.Type) -> Any:
    """The attribute's own type need not be the one wanted."""
    if isinstance(constant, llvm.ZeroAttr | llvm.UndefAttr | llvm.PoisonAttr):
        return filled(type, not isinstance(constant, llvm.ZeroAttr))
    if isinstance(constant, ir.StringAttr):
        return tuple([from_bits(b, ir.i8) for b in constant.value.encode(errors="surrogateescape")])
    if isinstance(constant, ir.ArrayAttr):
        return tuple(map(constant_value, constant.items, member_types(type) or ()))
    found = value_of(constant)
    numbers = found if isinstance(found, list) else [found]
    given, wanted = ir.element_type(getattr(constant, "type", type)), innermost(type)
    if given is not wanted:
        keeps_sign = not isinstance(given, ir.FloatType) and given is not ir.i1
        numbers = [from_bits(n if keeps_sign else to_bits(n, given), wanted) for n in numbers]
    return regroup(cycle(numbers), type)


@emits(llvm.Constant)
def constant(op: llvm.Constant, code: Compiler) -> None:
    code.give_constant(constant_value(op.value, op.result.type))


@emits(llvm.ExtractValue)
def extract_value(op: llvm.ExtractValue, code: Compiler) -> None:
    code.give(code[op.container] + "".join([f"[{index}]" for index in op.position]))


@computes(llvm.InsertValue)
def insert_value(container: Any | None, value: Any | None, position: Sequence[int]) -> Any:
    if not position or container is None:
        return value
    at = position[0]
    if len(position) > 1:
        value = insert_value(container[at], value, position[1:])
    return (*container[:at], value, *container[at + 1 :])


@computes(llvm.Freeze)
def freeze(value: Any | None, value_type: ir.Type) -> Any:
    if isinstance(value, list):
        return [freeze(lane, ir.element_type(value_type)) for lane in value]
    if isinstance(value, tuple):
        return tuple(map(freeze, value, member_types(value_type) or ()))
    return filled(value_type, poison=False) if value is None else value


@computes(llvm.Bitcast)
def bitcast(value: Any | None, value_type: ir.Type, result_type: ir.Type) -> Any:
    given = value if isinstance(value, list) else [value]
    lanes = reinterpret(given, ir.element_type(value_type), ir.element_type(result_type))
    return lanes if has_lanes(result_type) else lanes[0]
