"""Reads what starts with `#` or `!`: aliases, and the attributes and types of dialects."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from irkit import ir
from irkit.ir import registry
from irkit.ir.bulk import MAX_NESTING
from irkit.ir.strings import quote, unquote
from irkit.text.read.scanner import STRING, SUFFIX
from irkit.text.read.suggestions import did_you_mean

if TYPE_CHECKING:
    from irkit.text.read.parser import Parser

_NAME = re.compile(f"[#!]{SUFFIX}", re.ASCII)
_BODY_TOKEN = re.compile(rf'{STRING}|->|[#!][\w$-]++(?![.<])|[<>(){{}}\[\]"\x00-\x08]', re.ASCII)
CLOSERS = {"<": ">", "(": ")", "[": "]", "{": "}"}


def read_balanced(parser: Parser, start: int) -> tuple[str | ir.Attribute, ...]:
    """The text from `start` to the end of the bracket at `pos`, split around aliases."""
    text, parts = parser.text, list[str | ir.Attribute]()
    openers: list[str] = []
    for found in _BODY_TOKEN.finditer(text, parser.pos):
        piece = found[0]
        if piece in CLOSERS:
            openers.append(piece)
        elif piece in parser.aliases:
            parts += text[start : found.start()], parser.aliases[piece]
            start = found.end()
        elif piece == ">" and text.startswith("=", found.end()) and openers[-1] != "<":
            continue
        elif piece in CLOSERS.values():
            if CLOSERS[openers[-1]] != piece:
                break
            openers.pop()
            if not openers:
                parser.skip_to(found.end())
                return _dedented(parser, (*parts, text[start : found.end()]))
        elif len(piece) == 1:
            raise parser.error("expected '\"' in string literal", found.start())
        elif not piece.isprintable():  # a raw control character could pass for a printer's marker
            parts.append(text[start : found.start()] + quote(unquote(piece)))
            start = found.end()
    raise parser.error(f"unbalanced '{openers[-1]}' character in pretty dialect name")


def _dedented(
    parser: Parser, parts: tuple[str | ir.Attribute, ...]
) -> tuple[str | ir.Attribute, ...]:
    """The printer indents each line of an op as it does the first."""
    if not any(isinstance(part, str) and "\n" in part for part in parts):
        return parts
    margin = re.compile(rf"\r?\n[ \t]{{0,{parser.indentation(parser.op_offset)}}}")
    return tuple([margin.sub("\n", part) if isinstance(part, str) else part for part in parts])


def _read(parser: Parser, noun: str) -> ir.Attribute | tuple[str | ir.Attribute, ...]:
    start = parser.pos
    if not (found := _NAME.match(parser.text, start)):
        raise parser.error(f"invalid {noun} {'identifier' if noun == 'type' else 'name'}")
    name, has_body = found[0], parser.text.startswith("<", found.end())
    parser.skip_to(found.end())
    if "." not in name and not has_body:
        if name not in parser.aliases:
            message = f"undefined symbol alias id '{name[1:]}'"
            raise parser.error(message, start, did_you_mean(name, parser.aliases))
        return parser.aliases[name]
    dialect = registry.dialect_of(name)
    if "-" in dialect:
        raise parser.error(f"invalid dialect namespace '\"{dialect}\"'", start)
    if "." not in name and registry.load_dialect(dialect):  # the long form, `!llvm<ptr>`
        parser.expect("<")
        if cls := registry.find_attribute(f"{name}.{parser.optional_keyword()}"):
            attribute = cls.parse_body(parser)
            parser.expect(">")
            return attribute
        parser.pos = found.end()
    elif cls := registry.find_attribute(name):
        return cls.parse_body(parser) if has_body else _without_body(parser, cls)
    if dialect in registry.shipped_dialects() and not registry.is_open(dialect):
        message = f"unknown {noun} `{name[1:].partition('.')[2]}` in dialect `{dialect}`"
        if not any(known.startswith(f"{name[0]}{dialect}.") for known in registry.attributes):
            message = f"dialect '{dialect}' provides no {noun} parsing hook"
        raise parser.error(message, start, did_you_mean(name, registry.attributes))
    return _respelled(read_balanced(parser, start) if has_body else (name,))


def _without_body(parser: Parser, cls: type[ir.Attribute]) -> ir.Attribute:
    """Hide what follows, which belongs to something else even if it is a `<`."""
    text, pos = parser.text, parser.pos
    parser.text = ""
    try:
        return cls.parse_body(parser)
    except ir.Error:
        raise ir.Invalid("expected '<'") from None
    finally:
        parser.text, parser.pos = text, pos


_EITHER_FORM = re.compile(r"([#!][\w$]+)(?:<(.*)>|\.(.*))", re.ASCII | re.DOTALL)
_FITS_SHORT_FORM = re.compile(r"[A-Za-z][\w.]*(?:<.*>)?", re.ASCII | re.DOTALL)


def _respelled(parts: tuple[str | ir.Attribute, ...]) -> tuple[str | ir.Attribute, ...]:
    """`!foo<bar<1>>` is printed as `!foo.bar<1>`, and `!foo.1` as `!foo<1>`."""
    if len(parts) > 1 or not (found := _EITHER_FORM.fullmatch(str(parts[0]))):
        return parts
    dialect, body = found[1], found[2] or found[3] or ""
    return (f"{dialect}.{body}" if _FITS_SHORT_FORM.fullmatch(body) else f"{dialect}<{body}>",)


def _read_or_keep(parser: Parser, noun: str) -> ir.Attribute | tuple[str | ir.Attribute, ...]:
    """A lenient parser keeps as text what another version of MLIR spells otherwise."""
    name = _NAME.match(parser.text, parser.pos)
    if not name or not parser.tolerance.admits_respelled(registry.dialect_of(name[0])):
        return _read(parser, noun)
    depth, has_body = parser.depth, parser.text.startswith("<", name.end())
    try:
        read = _read(parser, noun)
        if not has_body or parser.pos > name.end():
            return read
    except ir.Error:
        if depth >= MAX_NESTING or not (has_body or "." in name[0]):
            raise
    parser.depth = depth
    parser.warn(
        f"'{name[0]}' is kept as text, since MLIR 22 does not spell it so", name.start(), None
    )
    parser.skip_to(name.end())
    return read_balanced(parser, name.start()) if has_body else (name[0],)


def read_dialect_type(parser: Parser) -> ir.Type:
    read = _read_or_keep(parser, "type")
    type = ir.OpaqueType(read) if isinstance(read, tuple) else read
    assert isinstance(type, ir.Type)
    return type


def read_dialect_attribute(parser: Parser, type: ir.Type | None) -> ir.Attribute:
    read = _read_or_keep(parser, "attribute")
    if not isinstance(read, tuple):
        return read
    return ir.OpaqueAttr(type or (parser.type() if parser.accept(":") else ir.none), read)
