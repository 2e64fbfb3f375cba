"""The default syntax of a dialect's attribute or type: its fields, as `<3, "a", [f32]>`."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Any

from irkit import ir
from irkit.ir.strings import quote

if TYPE_CHECKING:
    from irkit.text.read.parser import Parser

_TUPLE = re.compile(r"tuple\[(.*)\]")
_HOLDERS: dict[str, type[ir.IntegerAttr | ir.FloatAttr | ir.StringAttr]] = {
    "int": ir.IntegerAttr,
    "float": ir.FloatAttr,
    "str": ir.StringAttr,
}


def _format(value: Any) -> str:
    if isinstance(value, tuple):
        return f"[{', '.join(map(_format, value))}]"
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, ir.Attribute):
        return value.asm
    return "?" if value is None else quote(value) if isinstance(value, str) else str(value)


def format_parameters(attribute: ir.Attribute) -> str:
    values = [_format(getattr(attribute, name)) for name in attribute._fields]
    return f"<{', '.join(values)}>" if values else ""


def _parse(parser: Parser, annotation: str) -> Any:
    """A value that fits the annotation, which is read as text since its names may be unbound."""
    start, sequence = parser.pos, _TUPLE.search(annotation)
    if sequence and parser.peek("["):
        return tuple(parser.bracketed("[", lambda: _parse(parser, sequence[1]), "]"))
    words = set(re.findall(r"\w+", _TUPLE.sub("", annotation)))
    if parser.accept("?"):
        if not words.isdisjoint(("None", "Optional")):
            return None
    else:
        attribute = parser.attribute()
        if any(base.__name__ in words for base in type(attribute).__mro__):
            return attribute
        if "bool" in words and attribute in (ir.true, ir.false):
            return attribute is ir.true
        for word, holder in _HOLDERS.items():
            if word in words and isinstance(attribute, holder):
                return attribute.value
    raise parser.error(f"expected a parameter of type {annotation}", start)


def parse_parameters(cls: type[ir.Attribute], parser: Parser) -> ir.Attribute:
    annotations = {
        name: annotation.__name__ if type(annotation) is type else str(annotation)
        for base in reversed(cls.__mro__)
        for name, annotation in getattr(base, "__annotations__", {}).items()
    }
    values = []
    for position, name in enumerate(cls._fields):
        if hasattr(cls, name) and not parser.peek("," if position else "<"):
            break
        parser.expect("," if position else "<")
        values.append(_parse(parser, annotations[name]))
    if values:
        parser.expect(">")
    return cls(*values)
