"""Reads the generic form, `"dialect.op"(%a) <{...}> ({...}) {...} : (i32) -> i32`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irkit import ir
from irkit.define.accessors import SEGMENTS
from irkit.define.kinds import Dense32
from irkit.ir.op import UNKNOWN_PROPERTIES

if TYPE_CHECKING:
    from irkit.text.parser import Parser


def _add_properties(
    parser: Parser, cls: type[ir.Op], properties: ir.Attribute, attributes: dict[str, ir.Attribute]
) -> None:
    if not cls.is_registered:
        attributes[UNKNOWN_PROPERTIES] = properties
        return
    fault = "expected DictionaryAttr to set properties"
    if isinstance(properties, ir.DictionaryAttr):
        given = properties.mapping
        wrong = [
            f.key
            for f in cls.declaration.attributes
            if f.key in given and not f.kind.stores(given[f.key])
        ]
        if not wrong:
            attributes.update({**given, **attributes})
            return
        fault = f"Invalid attribute `{min(wrong)}` in property conversion: {given[min(wrong)]}"
    raise ir.Invalid(f"invalid properties {properties} for op {cls.name}: {fault}")


def _normalize_segments(cls: type[ir.Op], attributes: dict[str, ir.Attribute]) -> None:
    count = len(cls.declaration.operands)
    older = attributes.pop("operand_segment_sizes", None)
    sizes = attributes.setdefault(SEGMENTS, older or Dense32.wrap([0] * count))
    if isinstance(sizes, ir.DenseArrayAttr) and len(sizes.values) != count:
        raise ir.Invalid(f"size mismatch in attribute conversion: {len(sizes.values)} vs {count}")


def read_generic(parser: Parser, cls: type[ir.Op]) -> ir.Op:
    start = parser.op_offset
    parser.expect("(", "to start operand list")
    uses = parser.operands()
    parser.expect(")", "to end operand list")
    successors = parser.bracketed("[", parser.successor, "]") if parser.peek("[") else []
    if successors and cls.is_registered and not cls.is_terminator:
        raise parser.error("successors in non-terminator", start)
    properties = None
    if parser.accept("<"):
        properties = parser.attribute()
        parser.expect(">", "to close properties")
    regions = []
    if parser.accept("("):
        regions = parser.separated(parser.region)
        parser.expect(")", "to end region list")
    attributes = parser.attr_dict()
    parser.expect(":", "followed by operation type")
    type_offset, type = parser.pos, parser.type()
    if not isinstance(type, ir.FunctionType):
        raise parser.error("expected function type", type_offset)
    if len(type.inputs) != len(uses):
        plural = "s" * (len(uses) != 1)
        message = f"expected {len(uses)} operand type{plural} but had {len(type.inputs)}"
        raise parser.error(message, type_offset)
    operands = parser.resolve_all(uses, type.inputs)
    if properties is not None:
        _add_properties(parser, cls, properties, attributes)
    if SEGMENTS in cls.declaration.size_keys:
        _normalize_segments(cls, attributes)
    return cls.create(operands, type.results, attributes, regions, successors)
