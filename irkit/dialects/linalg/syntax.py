"""The `ins(...) outs(...)` that all structured ops are written with."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irkit import ir
from irkit.ir.attributes import spell_entries

if TYPE_CHECKING:
    from collections.abc import Collection

    from irkit.dialects.linalg.structured import Structured
    from irkit.text import Parser, Printer

MEMOIZED_MAPS = "linalg.memoized_indexing_maps"
"""Where MLIR caches a named op's maps. It shows in the generic form; irkit never reads it."""


def _parse_group(parser: Parser, word: str) -> list[ir.Value]:
    if not parser.accept(word):
        return []
    parser.expect("(")
    uses = parser.operands()
    parser.expect(":")
    types = parser.types()
    parser.expect(")")
    return parser.resolve_all(uses, types)


def parse_operands(
    parser: Parser, attributes: dict[str, ir.Attribute]
) -> tuple[list[ir.Value], list[ir.Value]]:
    """The inputs and the inits. Attributes that come before them are added to `attributes`."""
    if parser.accept("<"):
        parser.attr_dict(attributes)
        parser.expect(">")
    parser.attr_dict(attributes)
    return _parse_group(parser, "ins"), _parse_group(parser, "outs")


def format_operands(printer: Printer, op: Structured) -> str:
    return "".join(
        f" {word}({printer.values(values)} : {printer.types(values)})"
        for word, values in (("ins", op.inputs), ("outs", op.inits))
        if values
    )


def format_attributes(op: ir.Op, elide: Collection[str] = ()) -> str:
    """Unlike `attr-dict`, it shows an attribute that is set to its default."""
    hidden = {*elide, *op.declaration.size_keys, MEMOIZED_MAPS}
    entries = [entry for entry in op.attributes.items() if entry[0] not in hidden]
    return f" {{{spell_entries(entries)}}}" if entries else ""
