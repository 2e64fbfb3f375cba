"""Reads `dense<...>`, `sparse<...>`, `dense_resource<...>` and `array<...>`."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Any

from irkit import ir
from irkit.ir.attributes import is_bit
from irkit.ir.elements import NUMBER_TYPES, Resource, unpack
from irkit.text.read.numbers import DIGITS, float_bits, integer_value
from irkit.text.read.scanner import SPACE, Token, token

if TYPE_CHECKING:
    from collections.abc import Sequence

    from irkit.text.read.parser import Parser

MAX_CONSTANT_BYTES = 1 << 30
"""A few digits can stand for an element that is millions of bits wide."""

_SCALAR = token(rf"(?:(-?){SPACE}({DIGITS})|(true|false))")
_ONE = rf"(?:-?(?:{DIGITS})|true|false)"
_PLAIN_ROW = token(rf"\[({_ONE}(?:, ?{_ONE})*+)\]")
_SHORT_DECIMALS = Token(r"(?:(?:0|-?[1-9][0-9]{0,17}+),?+)++\Z")


class _Literal:
    """Nested lists of elements, read before their type is known."""

    def __init__(self, parser: Parser) -> None:
        self.parser = parser
        self.start = parser.pos
        self.items: list[str] = []
        """Numbers as spelled, and strings behind a `"`. A complex number takes two."""
        self.shape: tuple[int, ...] | None = None if parser.peek(">") else self._read()

    def _read(self) -> tuple[int, ...]:
        parser = self.parser
        if row := parser.match(_PLAIN_ROW):
            items = row[1].replace(" ", "").split(",")
            self.items += items
            return (len(items),)
        if not parser.peek("["):
            self._element()
            return ()
        parser.descend()
        shapes = parser.bracketed("[", self._read, "]")
        parser.depth -= 1
        if len(set(shapes)) > 1:
            raise parser.error(
                "tensor literal is invalid; ranks are not consistent between elements"
            )
        return (len(shapes), *(shapes[0] if shapes else ()))

    def _element(self) -> None:
        parser = self.parser
        if parser.accept("("):
            self.items.append(_scalar(parser))
            parser.expect(",", "between complex elements")
            self.items.append(_scalar(parser))
            parser.expect(")", "after complex elements")
        else:
            self.items.append('"' + parser.string() if parser.peek('"') else _scalar(parser))

    def build(self, type: ir.RankedType) -> ir.DenseElementsAttr:
        parser, items, element = self.parser, self.items, type.element
        is_numeric = isinstance(element, (*NUMBER_TYPES, ir.ComplexType))
        if is_numeric and self.shape == () and items[0].startswith('"'):
            return self._from_hex(type)
        if self.shape and self.shape != type.shape:
            found, wanted = (", ".join(map(str, shape)) for shape in (self.shape, type.shape))
            message = (
                f"inferred shape of elements literal ([{found}]) does not match type ([{wanted}])"
            )
            raise parser.error(message, self.start)
        if not items and type.size:
            message = f"parsed zero elements, but type ('{type}') expected at least 1"
            raise parser.error(message, self.start)
        if not is_numeric:
            if wrong := next((item for item in items if not item.startswith('"')), None):
                raise parser.error(f"expected string token, got {wrong}", self.start)
            return ir.DenseElementsAttr(type, tuple([item[1:] for item in items]))
        parts = 2 if isinstance(element, ir.ComplexType) else 1
        count, whole = (parts, element) if self.shape == () else (parts * type.size, type)
        if len(items) != count:
            wanted = f"type ('{whole}') expected {count} elements"
            message = f"parsed {len(items)} elements, but {wanted}"
            raise parser.error(message, self.start)
        if isinstance(element, ir.ComplexType):
            data = _convert(parser, items, element.element, self.start)
            return ir.DenseElementsAttr(type, tuple(zip(data[::2], data[1::2], strict=True)))
        return ir.DenseElementsAttr(type, _convert(parser, items, element, self.start))

    def _from_hex(self, type: ir.RankedType) -> ir.DenseElementsAttr:
        if (raw := hex_bytes(self.items[0][1:])) is None:
            message = "expected string containing hex digits starting with `0x`"
            raise self.parser.error(message, self.start)
        if (data := unpack(raw, type.element, type.size)) is None:
            message = f"elements hex data size is invalid for provided type: '{type}'"
            raise self.parser.error(message, self.start)
        return ir.DenseElementsAttr(type, data)


def hex_bytes(text: str) -> bytes | None:
    is_hex = re.fullmatch("0x[0-9A-Fa-f]*", text) and len(text) % 2 == 0
    return bytes.fromhex(text[2:]) if is_hex else None


def _scalar(parser: Parser) -> str:
    if not (found := parser.match(_SCALAR)):
        if parser.accept("-"):
            raise parser.error("expected integer or floating point literal")
        raise parser.error("expected element literal of primitive type")
    return found[3] or found[1] + found[2]


def _are_decimal_fractions(items: Sequence[str]) -> bool:
    written = "".join(items)
    return '"' not in written and written.count(".") == len(items)


def _small_integers(items: Sequence[str], type: Any) -> tuple[int, ...] | None:
    """If all are decimal, and the type holds them as they are written."""
    if not (items and _SHORT_DECIMALS.match(",".join(items), 0)):
        return None
    numbers = tuple(map(int, items))
    low, high = min(numbers), max(numbers)
    return numbers if type.wrap(low) == low and type.wrap(high) == high else None


def _convert(parser: Parser, items: Sequence[str], type: ir.Type, at: int) -> tuple[Any, ...]:
    def convert(item: str) -> int:
        negative, digits = item[0] == "-", item.lstrip("-")
        if isinstance(type, ir.FloatType):
            if not digits[0].isdigit():
                raise parser.error("expected floating point literal", at)
            return float_bits(parser, negative, digits, type, at)
        assert isinstance(type, ir.IntegerType | ir.IndexType)
        if item[0] == '"':
            raise parser.error("integer constant out of range for type", at, "it is a string")
        if item in ("true", "false"):
            if not is_bit(type):
                raise parser.error("expected i1 type for 'true' or 'false' values", at)
            return type.wrap(int(item == "true"))
        if "." in digits:
            raise parser.error("expected integer elements, but parsed floating-point", at)
        if negative and isinstance(type, ir.IntegerType) and type.signedness == "u":
            raise parser.error("expected unsigned integer elements, but parsed negative value", at)
        if (value := integer_value(parser, negative, digits, type, at)) is None:
            raise parser.error("integer constant out of range for type", at)
        return value

    if isinstance(type, NUMBER_TYPES) and len(items) * type.width > 8 * MAX_CONSTANT_BYTES:
        raise parser.error(f"the constant takes more than {MAX_CONSTANT_BYTES:,} bytes", at)
    if isinstance(type, ir.FloatType) and _are_decimal_fractions(items):
        return type.format.encode_all(list(map(float, items)))
    if not isinstance(type, ir.FloatType) and (numbers := _small_integers(items, type)):
        return numbers
    values = {item: convert(item) for item in dict.fromkeys(items)}
    return tuple(map(values.__getitem__, items))


def _shaped_type(parser: Parser, type: ir.Type | None) -> ir.RankedType:
    parser.expect(">")
    if type is None:
        parser.expect(":")
    start = parser.pos
    type = type or parser.type()
    if not isinstance(type, ir.ShapedType):
        raise parser.error("elements literal must be a shaped type", start)
    if not isinstance(type, ir.RankedType) or not type.is_static:
        raise parser.error("elements literal type must have static shape", start)
    return type


def read_dense(parser: Parser, type: ir.Type | None) -> ir.Attribute:
    literal = _Literal(parser)
    return literal.build(_shaped_type(parser, type))


def read_sparse(parser: Parser, type: ir.Type | None) -> ir.Attribute:
    indices = _Literal(parser)
    if indices.shape is not None:
        parser.expect(",")
        if parser.peek(">"):
            raise parser.error("expected element literal of primitive type")
    values = _Literal(parser)
    shaped = _shaped_type(parser, type)
    index_shape = indices.shape or (int(indices.shape is not None), shaped.rank)
    return ir.SparseElementsAttr(
        shaped,
        indices.build(ir.TensorType(index_shape, ir.i64)),
        values.build(ir.TensorType(values.shape or index_shape[:1], shaped.element)),
    )


def read_resource(parser: Parser, type: ir.Type | None) -> ir.Attribute:
    key = parser.string() if parser.peek('"') else parser.optional_keyword()
    if key is None:
        raise parser.error("expected identifier key for 'resource' entry")
    parser.expect(">")
    if type is None:
        parser.expect(":")
    start = parser.pos
    if not isinstance(type := type or parser.type(), ir.RankedType):
        raise parser.error("`dense_resource` expected a shaped type", start)
    return ir.ResourceElementsAttr(type, parser.resources.setdefault(key, Resource(key)))


def _array_element(parser: Parser, type: ir.IntegerType | ir.FloatType) -> int:
    start, found = parser.pos, parser.match(_SCALAR)
    negative, digits, truth = found.groups("") if found else ("", "", "")
    if isinstance(type, ir.FloatType):
        if not digits:
            raise parser.error("expected floating point literal", start)
        return float_bits(parser, bool(negative), digits, type, start)
    if truth:
        return int(_convert(parser, [truth], type, start)[0])
    if not digits or "." in digits:
        raise parser.error("expected integer literal", start)
    if is_bit(type):
        raise parser.error("expected 'true' or 'false' values for i1 type", start)
    if (value := integer_value(parser, bool(negative), digits, type, start)) is None:
        raise parser.error("integer constant out of range", start)
    return value


def read_dense_array(parser: Parser, _: ir.Type | None) -> ir.Attribute:
    start, element = parser.pos, parser.type()
    if not isinstance(element, ir.IntegerType | ir.FloatType):
        raise parser.error(f"expected integer or float type, got: '{element}'", start)
    if not is_bit(element) and element.width % 8:
        raise parser.error("element type bitwidth must be a multiple of 8", start)
    values: list[int] = []
    if not parser.peek(">"):
        parser.expect(":", "after dense array type")
        values = parser.separated(lambda: _array_element(parser, element))
    parser.expect(">", "to close an array attribute")
    return ir.DenseArrayAttr(element, tuple(values))
