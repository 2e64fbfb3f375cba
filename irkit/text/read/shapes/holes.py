"""The parts of a line, other than the names of values, in which lines of one shape may differ."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from irkit import ir
from irkit.text.read.numbers import DIGITS, number_of_type
from irkit.text.read.scanner import NAME, SUFFIX, Token

if TYPE_CHECKING:
    from irkit.text.read.parser import Parser

VALUE = "\n%"
"""Each hole is a newline, which no line holds, and then a character that tells its kind."""
BLOCK = re.compile(rf"\^{SUFFIX}", re.ASCII)
_around_number = re.compile(rf"({VALUE}[^-0-9%/\n]*+)(?<=[ (])(-?)({DIGITS})( : [^%]*+)").fullmatch
_around_symbol = re.compile(rf'([^@"/]*+)@({NAME})([^@"]*+)', re.ASCII).fullmatch
_LITERAL = r'(?:dense|affine_map|affine_set)<(?:[^<>"/\n]++|(?<=-)>|[<>]=)*+>'
_AROUND_LITERAL = Token(rf"((?:{VALUE} = )?{NAME} )({_LITERAL})((?s:.*))")
_SUBSCRIPTS = rf"\[(?=[^\]0-9]*+[0-9])(?:{VALUE}|[-+*(), 0-9]++|mod|floordiv|ceildiv)++\]"
_AROUND_SUBSCRIPTS = Token(rf'([^\["/]*+)(?<={VALUE})({_SUBSCRIPTS})((?s:.*))')
_new_tuple = tuple.__new__


class Holes(NamedTuple):
    rest: str
    """The line with its holes cut out."""
    location: int
    """Where a trailing `loc(...)` starts, counted back from the end. 0 if there is none."""
    number: re.Match[str] | None
    """Of a constant."""
    symbol: str | None
    literal: str | None
    """How an attribute starts that follows the op's name, as `dense<` does, or its subscripts."""
    has_blocks: bool


@lru_cache(maxsize=1024)
def find_holes(line: str) -> Holes:
    """`line` is without the names of its values."""
    location, number, symbol, literal = 0, None, None, None
    if (cut := line.rfind(" loc(")) > 0 and line.endswith((")", ")\r")) and "%" not in line[cut:]:
        line, location = line[:cut] + "\nloc", len(line) - cut - 1
    if has_blocks := "^" in line:
        line = BLOCK.sub("\n^", line)
    elif "<" in line and (found := _AROUND_LITERAL.match(line, 0)):
        line, literal = f"{found[1]}\n<{found[3]}", found[2].partition("<")[0] + "<"
    elif VALUE + "[" in line and (found := _AROUND_SUBSCRIPTS.match(line, 0)):
        line, literal = f"{found[1]}\n[{VALUE * found[2].count(VALUE)}]{found[3]}", "["
    elif number := _around_number(line):
        line = f"{number[1]}\n0{number[4]}"
    elif "@" in line and (found := _around_symbol(line)):
        line, symbol = f"{found[1]}\n@{found[3]}", found[2]
    return _new_tuple(Holes, (line, location, number, symbol, literal, has_blocks))


def _names(attribute: ir.Attribute, symbol: str) -> bool:
    if type(attribute) is ir.StringAttr:
        return attribute.value == symbol and attribute.type is ir.none
    return type(attribute) is ir.SymbolRefAttr and attribute.root == symbol and not attribute.nested


def varying_attribute(op: ir.Op, holes: Holes) -> str | None:
    """The key of the attribute that the line's number, symbol or literal went into, if certain."""
    if holes.literal:
        fields = op.declaration.attributes if op.is_registered else []
        is_plain = len(fields) == 1 and op._attributes.keys() == {fields[0].key}
        return fields[0].key if is_plain and fields[0].kind.fingerprint else None
    if holes.number:
        is_number = isinstance(op._attributes.get(op.value_key), (ir.IntegerAttr, ir.FloatAttr))
        return op.value_key if op.is_constant and is_number and len(op._attributes) == 1 else None
    if holes.symbol is None or not op.is_registered:
        return None
    keys = [key for key, value in op._attributes.items() if _names(value, holes.symbol)]
    return keys[0] if len(keys) == 1 and keys[0] in op.declaration.attribute_keys else None


def look_alike(cls: type[ir.Op], first: ir.Attribute, second: ir.Attribute) -> bool:
    """To the parser and the checks of an op that has this one attribute."""
    fields = cls.declaration.attributes
    summarize = fields[0].kind.fingerprint if len(fields) == 1 else None
    return summarize is not None and summarize(first) == summarize(second)


def vary(
    parser: Parser, cls: type[ir.Op], learned: ir.Attribute, holes: Holes, start: int
) -> ir.Attribute:
    """An attribute like the `learned` one, from the hole of the line that begins at `start`."""
    if number := holes.number:
        return number_of_type(parser, bool(number[2]), number[3], learned.type, 0)  # type: ignore[attr-defined]
    if not holes.literal:
        return type(learned)(holes.symbol)  # type: ignore[call-arg]
    parser.pos = parser.text.index(holes.literal, start)
    attribute = cls.declaration.attributes[0].kind.parse(parser)
    if not look_alike(cls, learned, attribute):
        raise parser.error("the op may read this one otherwise")
    return attribute
