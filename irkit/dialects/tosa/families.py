"""What all TOSA ops share: their syntax, and where their shape operands may come from."""

from __future__ import annotations

from typing import Self

from irkit import ir
from irkit.define import Invalid, Pure, attribute
from irkit.define.enums import Enum
from irkit.define.versions import Evolving
from irkit.dialects.tosa.attributes import ModeAttr, NanMode
from irkit.dialects.tosa.types import ShapeType
from irkit.ir.attributes import spell_entries
from irkit.text import Parser, Printer
from irkit.text.read.attributes import read_entries


class Functional(Evolving):
    """Written `%a, %b {attributes} : (A, B) -> R`. The case of an enumeration is a bare word."""

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        uses, entries = parser.operands(), dict[str, ir.Attribute]()
        enums = {f.key: f.kind.enum for f in cls.declaration.attributes if isinstance(f.kind, Enum)}

        def value(key: str) -> ir.Attribute:
            start = parser.pos
            if key not in enums or (case := parser.optional_keyword()) is None:
                return parser.attribute()
            if case not in enums[key].cases:
                what = "resize mode" if key == "mode" else key
                raise parser.op_error(f"invalid {what} value: {case}", start)
            return enums[key](case)

        if parser.peek("{"):
            read_entries(parser, entries, value)
        parser.expect(":")
        signature = parser.function_type()
        return cls.create(parser.resolve_all(uses, signature.inputs), signature.results, entries)

    def format(self, printer: Printer) -> str:
        defaults = self.declaration.default_values
        entries = [
            f"{key} = {value.case}"
            if isinstance(value, ModeAttr) and key in self.declaration.attribute_keys
            else spell_entries([(key, value)])
            for key, value in sorted(self.attributes.items())
            if value is not defaults.get(key)
        ]
        listed = f" {{{', '.join(entries)}}}" if entries else ""
        signature = printer.signature(self.operands, self.results)
        return f" {printer.values(self.operands)}{listed} : {signature}"


class Operator(Pure, Functional):
    pass


class TakesShapes(Operator):
    def verify(self) -> None:
        for value in self.operands:
            if isinstance(value.type, ShapeType) and not _gives_known_shape(value.op):
                raise Invalid("shape operand is not compile time resolvable", culprit=value)


def _gives_known_shape(op: ir.Op | None) -> bool:
    return isinstance(op, ShapeOperator) or (op is not None and not op.is_registered)


class ShapeOperator(TakesShapes):
    """Gives a shape that a compiler can work out."""


class WithNanMode(Operator):
    nan_mode: str = attribute(NanMode, default="PROPAGATE", kw_only=True)


class TwoResults(ir.Op):
    def result_names(self) -> list[str]:
        return [field.name for field in self.declaration.results]
