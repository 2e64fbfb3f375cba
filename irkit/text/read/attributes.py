"""Reads the builtin attributes and locations."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from irkit import ir
from irkit.ir.locations import fuse
from irkit.text.read import elements as read_elements
from irkit.text.read.affine import read_map_or_set
from irkit.text.read.dialect import read_dialect_attribute
from irkit.text.read.numbers import read_number
from irkit.text.read.types import starts_type

if TYPE_CHECKING:
    from collections.abc import Callable

    from irkit.text.read.parser import Parser
    from irkit.text.read.scanner import Item

_SYMBOL_START = re.compile('@[A-Za-z_"]')
_WORDS = {"true": ir.true, "false": ir.false, "unit": ir.unit}


def read_attribute(parser: Parser, type: ir.Type | None) -> ir.Attribute:
    first = parser.text[parser.pos : parser.pos + 1]
    if first and first in "-0123456789":
        return read_number(parser, type)
    if first == "#":
        return read_dialect_attribute(parser, type)
    if first == '"':
        return ir.StringAttr(
            parser.string(), type or (parser.type() if parser.accept(":") else ir.none)
        )
    if first == "[":
        return ir.ArrayAttr(tuple(read_list(parser, parser.attribute)))
    if first == "{":
        return ir.DictionaryAttr.of(parser.attr_dict())
    if first == "@":
        return _symbol_reference(parser)
    word = parser.peek_keyword() or ""
    if word in _WORDS:
        return _WORDS[parser.keyword()]
    if word in _READERS:
        opener, if_missing, reader = _READERS[parser.keyword()]
        if not parser.accept(opener):
            raise parser.unexpected(if_missing)
        return reader(parser, type)
    if not starts_type(parser):
        raise parser.unexpected("expected attribute value")
    return parser.type()


def read_list(parser: Parser, item: Callable[[], Item]) -> list[Item]:
    """`[a, b]`, in the words that MLIR has for a bad array or list of successors."""
    parser.expect("[")
    items = [] if parser.peek("]") else parser.separated(item)
    if not parser.accept("]"):
        raise parser.unexpected("expected ',' or ']'")
    return items


def _symbol_reference(parser: Parser) -> ir.Attribute:
    names: list[str] = []
    while not names or parser.accept("::"):
        if not parser.peek("@"):
            raise parser.error("expected nested symbol reference identifier")
        if not _SYMBOL_START.match(parser.text, parser.pos):
            raise parser.error("@ identifier expected to start with letter or '_'")
        names.append(parser.symbol_name())
    return ir.SymbolRefAttr(names[0], tuple(names[1:]))


def read_entries(
    parser: Parser,
    entries: dict[str, ir.Attribute],
    read_value: Callable[[str], ir.Attribute] | None = None,
) -> None:
    """`read_value` gets the key, for syntax that spells some values in its own way."""

    def entry() -> None:
        start = parser.pos
        name = parser.string() if parser.peek('"') else parser.optional_keyword()
        if name is None:
            raise parser.unexpected("expected attribute name")
        if not name:
            raise parser.error("expected valid attribute name", start)
        if name in entries:
            raise parser.error(f"duplicate key '{name}' in dictionary attribute", start)
        if not parser.accept("="):
            entries[name] = ir.unit
        else:
            entries[name] = read_value(name) if read_value else parser.attribute()

    parser.bracketed("{", entry, "}", "in attribute dictionary")


def _affine(
    kind: type[ir.Attribute], noun: str, other: str
) -> Callable[[Parser, object], ir.Attribute]:
    def read(parser: Parser, _: object) -> ir.Attribute:
        start, attribute = parser.pos, read_map_or_set(parser)
        if not isinstance(attribute, kind):
            raise parser.error(f"expected {kind.__name__}, but got {other}", start)
        parser.expect(">", f"in {noun}")
        return attribute

    return read


def _strided(parser: Parser, _: object) -> ir.Attribute:
    def size() -> int:
        start = parser.pos
        if parser.accept("?"):
            return ir.DYNAMIC
        if (value := parser.optional_integer()) is None or abs(value) >= 1 << 63:
            raise parser.error("expected a 64-bit signed integer or '?'", start)
        return value

    strides, offset = parser.bracketed("[", size, "]"), 0
    if not parser.peek(">"):
        parser.expect(",")
        if not parser.accept("offset"):
            raise parser.unexpected("expected 'offset' after comma")
        parser.expect(":", "after 'offset'")
        offset = size()
    parser.expect(">")
    return ir.StridedLayout(tuple(strides), offset)


def _distinct(parser: Parser, type: ir.Type | None) -> ir.Attribute:
    start = parser.pos
    if parser.peek("-") or (number := parser.optional_integer()) is None:
        raise parser.unexpected("expected distinct ID")
    if number >> 64:
        raise parser.error("expected an unsigned 64-bit integer", start)
    parser.expect("]", "to close distinct ID")
    parser.expect("<", "after distinct ID")
    value = ir.unit if parser.peek(">") else parser.attribute(type)
    parser.expect(">", "to close distinct attribute")
    known = parser.distinct.setdefault(number, ir.DistinctAttr.new(value))
    if known.value is not value:
        message = f"referenced attribute does not match previous definition: {known.value}"
        raise parser.error(message, start)
    return known


def _position(parser: Parser, what: str) -> int:
    start = parser.pos
    if (number := parser.optional_integer()) is None or not 0 <= number < 1 << 32:
        raise parser.error(f"expected integer {what} number in FileLineColRange", start)
    return number


def _file_or_name(parser: Parser) -> ir.Location:
    name = parser.string()
    if parser.accept("("):
        child = read_location(parser)
        parser.expect(")", "after child location of NameLoc")
        return ir.NameLocation(name, child)
    if not parser.accept(":"):
        return ir.NameLocation(name)
    line = _position(parser, "line")
    if not parser.accept(":"):
        return ir.FileLocation(name, line)
    column = _position(parser, "column")
    if not parser.accept("to"):
        return ir.FileLocation(name, line, column)
    end_line = _position(parser, "line") if parser.peek(tuple("0123456789")) else line
    if not parser.accept(":"):
        raise parser.unexpected("expected either integer or `:` post `to` in FileLineColRange")
    return ir.FileLocation(name, line, column, (end_line, _position(parser, "column")))


def _compound_location(parser: Parser) -> ir.Location:
    if parser.accept("callsite"):
        parser.expect("(", "in callsite location")
        callee = read_location(parser)
        if not parser.accept("at"):
            raise parser.unexpected("expected 'at' in callsite location")
        caller = read_location(parser)
        parser.expect(")", "in callsite location")
        return ir.CallSiteLocation(callee, caller)
    if not parser.accept("fused"):
        raise parser.unexpected("expected location instance")
    metadata = None
    if parser.accept("<"):
        metadata = parser.attribute()
        parser.expect(">", "after fused location metadata")
    return fuse(
        parser.bracketed("[", lambda: read_location(parser), "]", "in fused location"), metadata
    )


def read_location(parser: Parser) -> ir.Location:
    """What stands inside `loc(...)`."""
    if parser.accept("unknown"):
        return ir.unknown_location
    if parser.peek("#"):
        start, attribute = parser.pos, read_dialect_attribute(parser, ir.none)
        if not isinstance(attribute, ir.Location):
            raise parser.error(f"expected location attribute, but got{attribute}", start)
        return attribute
    parser.descend()
    location = _file_or_name(parser) if parser.peek('"') else _compound_location(parser)
    parser.depth -= 1
    return location


def _location(parser: Parser, _: object) -> ir.Attribute:
    location = read_location(parser)
    parser.expect(")", "in inline location")
    return location


_READERS: dict[str, tuple[str, str, Callable[[Parser, ir.Type | None], ir.Attribute]]] = {
    "affine_map": (
        "<",
        "expected '<' in affine map",
        _affine(ir.AffineMap, "affine map", "IntegerSet"),
    ),
    "affine_set": (
        "<",
        "expected '<' in integer set",
        _affine(ir.IntegerSet, "integer set", "AffineMap"),
    ),
    "array": ("<", "expected '<' after 'array'", read_elements.read_dense_array),
    "dense": ("<", "expected '<' after 'dense'", read_elements.read_dense),
    "dense_resource": ("<", "expected '<' after 'dense_resource'", read_elements.read_resource),
    "distinct": ("[", "expected '[' after 'distinct'", _distinct),
    "loc": ("(", "expected '(' in inline location", _location),
    "sparse": ("<", "Expected '<' after 'sparse'", read_elements.read_sparse),
    "strided": ("<", "expected '<' after 'strided'", _strided),
}
