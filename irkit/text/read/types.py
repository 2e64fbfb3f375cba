"""Reads the builtin types."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from irkit import ir
from irkit.ir.bulk import MAX_NESTING
from irkit.ir.floats import FORMATS
from irkit.text.read.dialect import read_dialect_type
from irkit.text.read.scanner import Token, token
from irkit.text.read.suggestions import did_you_mean

if TYPE_CHECKING:
    from collections.abc import Callable

    from irkit.text.read.parser import Parser

_INTEGER_TYPE = re.compile(r"([su]?)i([0-9]+)")
_SIZE = token(r"([0-9]+|\?)")
_PLAIN_SHAPE = Token(r"((?:[0-9]{1,18}+|\?)(?:x(?:[0-9]{1,18}+|\?)){0,99}+)x(?=[a-z!])")
_TIMES = token("x")
_VECTOR_SIZE_STARTS = tuple("[0123456789")
_SIMPLE: dict[str, ir.Type] = {
    "index": ir.index,
    "none": ir.none,
    **{name: ir.FloatType(name) for name in FORMATS},
}


def starts_type(parser: Parser) -> bool:
    word = parser.peek_keyword()
    if word is None:
        return parser.peek(("(", "!"))
    return word in _SIMPLE or word in _COMPOUND or bool(_INTEGER_TYPE.fullmatch(word))


def read_type(parser: Parser) -> ir.Type:
    start = parser.pos
    if (word := parser.optional_keyword()) is None:
        if parser.peek("("):
            return ir.FunctionType(*read_signature(parser))
        if parser.peek("!"):
            return read_dialect_type(parser)
    elif word in _COMPOUND:
        parser.expect("<", f"in {word} type")
        type = _COMPOUND[word](parser)
        parser.expect(">", f"in {word} type")
        return type
    elif word in _SIMPLE:
        return _SIMPLE[word]
    elif integer := _INTEGER_TYPE.fullmatch(word):
        return ir.IntegerType(parser.to_integer(integer[2], start), integer[1])  # type: ignore[arg-type]
    parser.pos = start
    error = parser.unexpected("expected non-function type")
    known = [*_SIMPLE, *_COMPOUND, "i1", "i8", "i16", "i32", "i64"]
    error.diagnostics[0].suggest(did_you_mean(word or "", known))
    raise error


def read_signature(parser: Parser) -> tuple[tuple[ir.Type, ...], tuple[ir.Type, ...]]:
    inputs = parser.bracketed("(", parser.type, ")")
    parser.expect("->", "in function type")
    return tuple(inputs), tuple(parser.result_types())


def _times(parser: Parser, rank: int = 0) -> None:
    if rank > MAX_NESTING:
        raise parser.error(f"more than {MAX_NESTING} dimensions")
    if not parser.match(_TIMES):
        raise parser.unexpected("expected 'x' in dimension list")


def _size(parser: Parser, found: re.Match[str]) -> int:
    size = ir.DYNAMIC if found[1] == "?" else parser.to_integer(found[1], found.start())
    if size >= 1 << 63:
        raise parser.error("invalid dimension", found.start())
    return size


def read_shape(parser: Parser) -> tuple[int, ...] | None:
    """`4x?x`, or None for `*x`."""
    if parser.accept("*"):
        _times(parser)
        return None
    if plain := parser.match(_PLAIN_SHAPE):
        return tuple([ir.DYNAMIC if size == "?" else int(size) for size in plain[1].split("x")])
    shape = []
    while found := parser.match(_SIZE):
        shape.append(_size(parser, found))
        _times(parser, len(shape))
    return tuple(shape)


def _vector(parser: Parser) -> ir.Type:
    shape, scalable = [], []
    while parser.peek(_VECTOR_SIZE_STARTS):
        scalable.append(parser.accept("["))
        if parser.peek("?") or not (found := parser.match(_SIZE)):
            raise parser.error("invalid dimension")
        shape.append(_size(parser, found))
        if scalable[-1] and not parser.accept("]"):
            raise parser.unexpected("missing ']' closing scalable dimension")
        _times(parser, len(shape))
    return ir.VectorType(tuple(shape), parser.type(), tuple(scalable))


def _tensor(parser: Parser) -> ir.Type:
    shape, element = read_shape(parser), parser.type()
    encoding = parser.attribute() if parser.accept(",") and not parser.peek(">") else None
    if shape is not None:
        return ir.TensorType(shape, element, encoding)
    if encoding is not None:
        raise parser.error("cannot apply encoding to unranked tensor")
    return ir.UnrankedTensorType(element)


def _memref(parser: Parser) -> ir.Type:
    shape, element = read_shape(parser), parser.type()
    layout = space = None
    if not parser.peek((",", ">")):
        raise parser.unexpected("expected ',' or '>' in memref type")
    while parser.accept(","):
        if parser.peek(">"):
            raise parser.unexpected("expected list element")
        attribute = parser.attribute()
        if not isinstance(attribute, ir.AffineMap | ir.StridedLayout):
            if space is not None:
                raise parser.error("multiple memory spaces specified in memref type")
            space = attribute
        elif shape is None:
            raise parser.error("cannot have affine map for unranked memref type")
        elif space is not None:
            raise parser.error("expected memory space to be last in memref type")
        else:
            layout = attribute
    if shape is None:
        return ir.UnrankedMemRefType(element, space)
    return ir.MemRefType(shape, element, layout, space)


_COMPOUND: dict[str, Callable[[Parser], ir.Type]] = {
    "vector": _vector,
    "tensor": _tensor,
    "memref": _memref,
    "complex": lambda parser: ir.ComplexType(parser.type()),
    "tuple": lambda parser: ir.TupleType(() if parser.peek(">") else tuple(parser.types())),
}
