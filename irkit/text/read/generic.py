"""Reads the generic form, `"dialect.op"(%a) <{...}> ({...}) {...} : (i32) -> i32`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irkit import ir
from irkit.define.accessors import SEGMENTS
from irkit.define.kinds import Dense32
from irkit.ir.op import UNKNOWN_PROPERTIES
from irkit.text.read.attributes import read_list
from irkit.text.read.scanner import SPACE, token

if TYPE_CHECKING:
    from irkit.text.read.parser import Parser

_NO_SUCCESSORS = token(rf"\[{SPACE}\]")


def _add_properties(
    parser: Parser, cls: type[ir.Op], properties: ir.Attribute, attributes: dict[str, ir.Attribute]
) -> None:
    if not cls.is_registered:
        attributes[UNKNOWN_PROPERTIES] = properties
        return
    if fault := _fault_in_properties(cls, properties):
        raise ir.Invalid(f"invalid properties {properties} for op {cls.name}: {fault}")
    assert isinstance(properties, ir.DictionaryAttr)
    attributes.update({**properties.mapping, **attributes})


def _fault_in_properties(cls: type[ir.Op], properties: ir.Attribute) -> str | None:
    if not isinstance(properties, ir.DictionaryAttr):
        return "expected DictionaryAttr to set properties"
    given, declaration = properties.mapping, cls.declaration
    wrong = [
        field.key
        for field in declaration.attributes
        if field.key in given and not field.kind.stores(given[field.key])
    ]
    if wrong:
        return f"Invalid attribute `{min(wrong)}` in property conversion: {given[min(wrong)]}"
    if SEGMENTS in declaration.size_keys and SEGMENTS in given:
        sizes, count = given[SEGMENTS], len(declaration.operands)
        if not (isinstance(sizes, ir.DenseArrayAttr) and sizes.element is ir.i32):
            return "expected DenseI32ArrayAttr for key `value`"
        if len(sizes.values) != count:
            return f"size mismatch in attribute conversion: {len(sizes.values)} vs {count}"
    return None


def _normalize_segments(cls: type[ir.Op], attributes: dict[str, ir.Attribute]) -> None:
    """Like MLIR, take sizes that are missing or do not fit the op as all zero."""
    count = len(cls.declaration.operands)
    sizes = attributes.pop("operand_segment_sizes", attributes.get(SEGMENTS))
    values = (
        sizes.values if isinstance(sizes, ir.DenseArrayAttr) and sizes.element is ir.i32 else ()
    )
    attributes[SEGMENTS] = Dense32.wrap(values if len(values) == count else [0] * count)


def read_generic(parser: Parser, cls: type[ir.Op]) -> ir.Op:
    start = parser.op_offset
    parser.expect("(", "to start operand list")
    uses = parser.operands()
    parser.expect(")", "to end operand list")
    if _NO_SUCCESSORS.match(parser.text, parser.pos):
        raise parser.error("expected list element", parser.pos + 1)
    successors = read_list(parser, parser.successor) if parser.peek("[") else []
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
