"""The parts of a line, other than the names of values, in which lines of one shape may differ."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, NamedTuple

from irkit import ir
from irkit.text.read.numbers import DIGITS, number_of_type
from irkit.text.read.scanner import NAME, SUFFIX

if TYPE_CHECKING:
    from irkit.text.read.parser import Parser

VALUE = "\n%"
"""Each hole is a newline, which no line holds, and then a character that tells its kind."""
BLOCK = re.compile(rf"\^{SUFFIX}", re.ASCII)
_around_number = re.compile(rf"({VALUE}[^-0-9%/\n]*+)(?<=[ (])(-?)({DIGITS})( : [^%]*+)").fullmatch
_around_symbol = re.compile(rf'([^@"/]*+)@({NAME})([^@"]*+)', re.ASCII).fullmatch
_new_tuple = tuple.__new__


class Holes(NamedTuple):
    rest: str
    """The line with its holes cut out."""
    location: int
    """Where a trailing `loc(...)` starts, counted back from the end. 0 if there is none."""
    number: re.Match[str] | None
    """Of a constant."""
    symbol: str | None
    has_blocks: bool


def find_holes(line: str) -> Holes:
    """`line` is without the names of its values."""
    location, number, symbol = 0, None, None
    if (cut := line.rfind(" loc(")) > 0 and line.endswith((")", ")\r")) and "%" not in line[cut:]:
        line, location = line[:cut] + "\nloc", len(line) - cut - 1
    if has_blocks := "^" in line:
        line = BLOCK.sub("\n^", line)
    elif number := _around_number(line):
        line = f"{number[1]}\n0{number[4]}"
    elif "@" in line and (found := _around_symbol(line)):
        line, symbol = f"{found[1]}\n@{found[3]}", found[2]
    return _new_tuple(Holes, (line, location, number, symbol, has_blocks))


def varying_attribute(op: ir.Op, holes: Holes) -> str | None:
    """The key of the attribute that the line's number or symbol went into, if that is certain."""
    if holes.number:
        is_number = isinstance(op._attributes.get(op.value_key), ir.IntegerAttr | ir.FloatAttr)
        return op.value_key if op.is_constant and is_number and len(op._attributes) == 1 else None
    if holes.symbol is None or not op.is_registered:
        return None
    spellings = ir.SymbolRefAttr(holes.symbol), ir.StringAttr(holes.symbol)
    keys = [key for key, value in op._attributes.items() if value in spellings]
    return keys[0] if len(keys) == 1 and keys[0] in op.declaration.attribute_keys else None


def vary(parser: Parser, learned: ir.Attribute, holes: Holes) -> ir.Attribute:
    """An attribute like the `learned` one, with this line's number or symbol."""
    if number := holes.number:
        return number_of_type(parser, bool(number[2]), number[3], learned.type, 0)  # type: ignore[attr-defined]
    return type(learned)(holes.symbol)  # type: ignore[call-arg]
