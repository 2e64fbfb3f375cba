"""The default syntax of a dialect's attribute or type: its fields, as `<3, "a", [f32]>`."""

from __future__ import annotations

import sys
from collections.abc import Mapping
from functools import reduce
from operator import or_
from typing import TYPE_CHECKING, Any, get_args, get_origin

from irkit import ir
from irkit.ir.strings import quote
from irkit.support.hints import Unbound, alternatives

if TYPE_CHECKING:
    from irkit.text.read.parser import Parser

_HOLDERS: dict[type, type[ir.IntegerAttr | ir.FloatAttr | ir.StringAttr]] = {
    int: ir.IntegerAttr,
    float: ir.FloatAttr,
    str: ir.StringAttr,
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


def _is_instance(attribute: ir.Attribute, wanted: object) -> bool:
    if isinstance(wanted, Unbound):  # a class that is local to a function, or is defined later
        return any(x.__name__ == wanted.text.rpartition(".")[2] for x in type(attribute).__mro__)
    if not (isinstance(wanted, type) and issubclass(wanted, ir.Attribute)):
        return False
    # By its name too, since its cell may have run again.
    return isinstance(attribute, wanted) or "" != wanted.mnemonic == attribute.mnemonic


def _parse(parser: Parser, annotation: Any, scope: Mapping[str, Any]) -> Any:
    start, members = parser.pos, alternatives(annotation, scope)
    sequence = next((member for member in members if get_origin(member) is tuple), None)
    if sequence and parser.peek("["):
        item = reduce(or_, [x for x in get_args(sequence) if x is not ...])
        return tuple(parser.bracketed("[", lambda: _parse(parser, item, scope), "]"))
    if parser.accept("?"):
        if None in members:
            return None
    else:
        attribute = parser.attribute()
        if any(_is_instance(attribute, member) for member in members):
            return attribute
        if bool in members and attribute in (ir.true, ir.false):
            return attribute is ir.true
        for plain, holder in _HOLDERS.items():
            if plain in members and isinstance(attribute, holder):
                return attribute.value
    written = annotation.__name__ if type(annotation) is type else annotation
    raise parser.error(f"expected a parameter of type {written}", start)


def parse_parameters(cls: type[ir.Attribute], parser: Parser) -> ir.Attribute:
    annotations = {
        name: (annotation, getattr(sys.modules.get(base.__module__), "__dict__", {}))
        for base in reversed(cls.__mro__)
        for name, annotation in getattr(base, "__annotations__", {}).items()
    }
    values = []
    for position, name in enumerate(cls._fields):
        if hasattr(cls, name) and not parser.peek("," if position else "<"):
            break
        parser.expect("," if position else "<")
        values.append(_parse(parser, *annotations[name]))
    if values:
        parser.expect(">")
    return cls(*values)
