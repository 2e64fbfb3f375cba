"""Reads the `{-# ... #-}` section of a file, which holds blobs and the settings of tools."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irkit.ir.elements import Resource
from irkit.ir.strings import quote
from irkit.text.read.elements import hex_bytes

if TYPE_CHECKING:
    from irkit.text.read.parser import Parser

_ENTRY_NOUNS = {"dialect_resources": "resource", "external_resources": "external_resources"}


def _key(parser: Parser, context: str) -> str:
    name = parser.string() if parser.peek('"') else parser.optional_keyword()
    if name is None:
        raise parser.error(f"expected identifier key {context}")
    parser.expect(":")
    return name


def _blob(parser: Parser, key: str) -> bytes:
    start, message = parser.pos, f"expected hex string blob for key '{key}'"
    if not parser.peek('"') or (blob := hex_bytes(parser.string())) is None:
        raise parser.error(message, start)
    message += " to encode alignment in first 4 bytes"
    if len(blob) < 4:
        raise parser.error(message, start)
    if (alignment := int.from_bytes(blob[:4], "little")).bit_count() > 1:
        raise parser.error(f"{message}, but got non-power-of-2 value: {alignment}", start)
    return blob


def _entry(parser: Parser, section: str, group: str) -> None:
    key = _key(parser, f"for '{_ENTRY_NOUNS[section]}' entry")
    if (section, group) == ("dialect_resources", "builtin"):
        parser.resources.setdefault(key, Resource(key)).blob = _blob(parser, key)
        return
    if not parser.peek(('"', "true", "false")):
        raise parser.error(f"expected string value for key '{key}'")
    value = quote(parser.string()) if parser.peek('"') else parser.keyword()
    parser.source.resources.setdefault(section, {}).setdefault(group, {})[key] = value


def _group(parser: Parser, section: str) -> None:
    group = _key(parser, "for 'resource' entry")
    parser.bracketed("{", lambda: _entry(parser, section, group), "}")


def _section(parser: Parser) -> None:
    start, section = parser.pos, _key(parser, "in file metadata dictionary")
    if section not in _ENTRY_NOUNS:
        raise parser.error(f"unknown key '{section}' in file metadata dictionary", start)
    parser.bracketed("{", lambda: _group(parser, section), "}")


def read_resources(parser: Parser) -> None:
    parser.expect("{-#")
    if not parser.peek("#-}"):
        parser.separated(lambda: _section(parser))
    if not parser.accept("#-}"):
        raise parser.unexpected("expected ',' or '#-}'")
