"""A complex number as one attribute."""

from __future__ import annotations

from irkit import ir
from irkit.text import Parser
from irkit.text.read.numbers import read_number


class NumberAttr(ir.TypedAttribute, name="complex.number"):
    """`#complex.number<:f32 1.0, 2.0>`"""

    type: ir.ComplexType
    real: ir.FloatAttr
    imaginary: ir.FloatAttr

    def spell_body(self) -> str:
        parts = [part.type.format.spell(part.bits) for part in (self.real, self.imaginary)]
        return f"<:{self.type.element.asm} {', '.join(parts)}> : {self.type.asm}"

    @classmethod
    def parse_body(cls, parser: Parser) -> ir.Attribute:
        parser.expect("<")
        if not isinstance(part := parser.colon_type(), ir.FloatType):
            raise ir.Invalid("element type of the complex attribute must be float like type.")
        real = read_number(parser, part)
        parser.expect(",")
        imaginary = read_number(parser, part)
        parser.expect(">")
        if parser.accept(":"):
            parser.type()  # MLIR too goes by the type inside the brackets
        assert isinstance(real, ir.FloatAttr)
        assert isinstance(imaginary, ir.FloatAttr)
        return cls(ir.ComplexType(part), real, imaginary)
