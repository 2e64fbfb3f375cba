"""The arguments of a general op or type: one attribute for each operand of its instruction.

What an attribute means depends on the kind of operand that the grammar expects in its place.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from irkit import ir
from irkit.dialects.spirv import grammar
from irkit.dialects.spirv.enum_kinds import Choice, Numbered
from irkit.dialects.spirv.grammar.operands import ENUMS, Expected, brought_by
from irkit.text import Parser

OPERAND = ir.unit
"""Stands for the op's next SSA operand."""

_WANTED = {
    "id": "a value, symbol, type, string or constant",
    "literal": "a 32-bit number",
    "string": "a string",
    "opcode": "the name of an instruction that computes a value",
}


class Operand(NamedTuple):
    kind: str
    """`id`, `literal`, `string`, `opcode`, or the name of an enumeration."""
    value: ir.Attribute
    """An enumeration's is `Numbered`. A case that irkit has no name for is a `literal`."""


def plain_kind(kind: str) -> str:
    return {"member": "id", "number": "literal"}.get(kind, kind)


def is_inline_constant(value: ir.Attribute) -> bool:
    if isinstance(value, ir.DenseElementsAttr):
        return isinstance(value.type, ir.VectorType)
    return isinstance(value, ir.IntegerAttr | ir.FloatAttr)


def _enumerant(enum: type[Numbered], argument: ir.Attribute) -> ir.Attribute | None:
    if isinstance(argument, ir.StringAttr):
        if not re.fullmatch("[0-9]{1,10}", argument.value):
            return enum.from_word(argument.value)
        argument = ir.IntegerAttr(ir.i64, int(argument.value))
    if not isinstance(argument, ir.IntegerAttr) or argument.value >> 32:
        return None
    if issubclass(enum, Choice) and argument.value not in enum.cases.values():
        return argument
    return enum.from_number(argument.value)


def _fits(kind: str, argument: ir.Attribute) -> bool:
    if kind == "id":
        named = ir.UnitAttr | ir.Type | ir.StringAttr | ir.SymbolRefAttr
        return isinstance(argument, named) or is_inline_constant(argument)
    if kind == "literal":
        return isinstance(argument, ir.IntegerAttr) and -(1 << 31) <= argument.value < 1 << 32
    return isinstance(argument, ir.StringAttr)


def computation(key: str | int) -> grammar.Form:
    """The instruction that an `OpSpecConstantOp` names."""
    form = grammar.find(key)
    if form is None or not form.has_type or {"opcode", "extended"}.intersection(form.operands):
        raise ir.Invalid(f"cannot compute a constant with {form.title if form else repr(key)}")
    return form


def take_operand(expected: Expected, kind: str, argument: ir.Attribute) -> Operand:
    """Check an argument, and tell `expected` of the operands that it brings with it."""
    value = _enumerant(ENUMS[kind], argument) if kind in ENUMS else argument
    if value is None or not (kind in ENUMS or _fits(kind, value)):
        given = "a value" if argument is OPERAND else argument
        raise ir.Invalid(f"has {given} where {_WANTED.get(kind, f'a valid {kind}')} belongs")
    if isinstance(value, Numbered):
        expected.add(brought_by(value))
    elif isinstance(value, ir.StringAttr) and kind == "opcode":
        expected.add(computation(value.value).operands)
    elif kind in ENUMS:
        expected.add(["literal*"] * (kind in ("Decoration", "ExecutionMode")))
        kind = "literal"
    return Operand(kind, value)


def with_kinds(kinds: Sequence[str], arguments: Sequence[ir.Attribute]) -> list[Operand]:
    """Raises `Invalid` if the arguments do not follow the grammar."""
    expected = Expected.by_word(kinds)
    operands = [take_operand(expected, plain_kind(expected.take()), each) for each in arguments]
    expected.finish()
    return operands


def parse_argument(parser: Parser) -> ir.Attribute:
    start, argument = parser.pos, parser.attribute()
    if argument is OPERAND:
        raise parser.error("expected an operand of an instruction", start)
    return argument


def spell_arguments(arguments: Sequence[ir.Attribute], values: Iterator[str]) -> str:
    texts = [next(values) if each is OPERAND else each.asm for each in arguments]
    for position, each in enumerate(arguments):
        if isinstance(each, ir.IntegerAttr) and each.type is ir.i64:
            texts[position] = str(each.value)
    return f"({', '.join(texts)})"
