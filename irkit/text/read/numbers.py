"""Reads numbers, and fits them to a type."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irkit import ir
from irkit.text.read.scanner import SPACE, token

if TYPE_CHECKING:
    from irkit.text.read.parser import Parser

DIGITS = r"0x[0-9A-Fa-f]+|[0-9]+(?:\.[0-9]*(?:[eE][-+]?[0-9]+)?)?"
NUMBER = token(rf"(-?){SPACE}({DIGITS})")
_INTEGER_TYPES = ir.IntegerType, ir.IndexType


def integer_value(
    parser: Parser, negative: bool, digits: str, type: ir.IntegerType | ir.IndexType, at: int
) -> int | None:
    """The value as the type holds it, or None if it does not fit."""
    magnitude, width = parser.to_integer(digits, at), type.width
    signedness = "s" if isinstance(type, ir.IndexType) else type.signedness
    if negative:
        fits = width > 0 and magnitude > 0 and (magnitude - 1).bit_length() < width
    else:
        fits = magnitude.bit_length() <= width - (signedness == "s" and width > 0)
    return type.wrap(-magnitude if negative else magnitude) if fits else None


def float_bits(parser: Parser, negative: bool, digits: str, type: ir.FloatType, at: int) -> int:
    if "." in digits:
        return type.format.encode(-float(digits) if negative else float(digits))
    if not digits.startswith("0x"):
        error = parser.error("unexpected decimal integer literal for a floating point value", at)
        advice = "add a trailing dot to make the literal a float"
        error.diagnostics[0].notes.append(ir.Diagnostic(advice, parser.source, at, severity="note"))
        raise error
    if negative:
        raise parser.error("hexadecimal float literal should not have a leading minus", at)
    if (bits := int(digits, 16)).bit_length() > type.width:
        raise parser.error("hexadecimal float constant out of range for type", at)
    return bits


def read_number(parser: Parser, type: ir.Type | None) -> ir.Attribute:
    if not (found := parser.match(NUMBER)):
        parser.accept("-")
        raise parser.unexpected("expected constant integer or floating point value")
    negative, digits, at = bool(found[1]), found[2], found.start(2)
    if type is None:
        type = parser.type() if parser.accept(":") else ir.f64 if "." in digits else ir.i64
    return number_of_type(parser, negative, digits, type, at)


def number_of_type(
    parser: Parser, negative: bool, digits: str, type: ir.Type, at: int
) -> ir.Attribute:
    if isinstance(type, ir.FloatType):
        return ir.FloatAttr(type, float_bits(parser, negative, digits, type, at))
    if "." in digits:
        error = parser.error("floating point value not valid for specified type")
        error.diagnostics[0].span = at, at + len(digits)
        raise error
    if not isinstance(type, _INTEGER_TYPES):
        raise parser.error("integer literal not valid for specified type", at)
    if negative and isinstance(type, ir.IntegerType) and type.signedness == "u":
        raise parser.error("negative integer literal not valid for unsigned integer type", at)
    if (value := integer_value(parser, negative, digits, type, at)) is None:
        raise parser.error("integer constant out of range for attribute", at)
    return ir.IntegerAttr(type, value)
