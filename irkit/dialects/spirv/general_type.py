"""The general type, for a type instruction that no other type can stand for."""

from __future__ import annotations

from collections.abc import Callable

from irkit import ir
from irkit.dialects.spirv import grammar
from irkit.dialects.spirv.arguments import OPERAND, parse_argument, spell_arguments, with_kinds
from irkit.dialects.spirv.structs import Decorations, parse_decoration, spell_decorations
from irkit.dialects.spirv.types import SpirvType
from irkit.text import Parser


class GeneralType(SpirvType, name="spirv.type"):
    """Any type instruction, such as `!spirv.type<"OpTypeSampler">`. MLIR 22 lacks it."""

    instruction: str
    arguments: tuple[ir.Attribute, ...] = ()
    decorations: Decorations = ()

    @property
    def form(self) -> grammar.Form:
        return grammar.titled(self.instruction)

    def verify(self) -> None:
        try:
            if not (self.form.is_type and self.form.has_result):
                raise ir.Invalid(f"names {self.instruction}, which does not declare a type")
            if OPERAND in self.arguments:
                raise ir.Invalid("cannot depend on a value")
            with_kinds(self.form.operands, self.arguments)
        except ir.Invalid as fault:
            raise ir.Invalid(f"the type {fault.message}", advice=fault.advice) from None

    def map_parts(self, change: Callable[[ir.Type], ir.Type]) -> ir.Type:
        parts = [change(each) if isinstance(each, ir.Type) else each for each in self.arguments]
        return self.replace(arguments=tuple(parts))

    def spell_body(self) -> str:
        arguments = spell_arguments(self.arguments, iter(())) if self.arguments else ""
        parts = [f'"{self.instruction}"{arguments}', *spell_decorations(self.decorations)]
        return f"<{', '.join(parts)}>"

    @classmethod
    def parse_body(cls, parser: Parser) -> ir.Attribute:
        parser.expect("<")
        instruction, arguments, decorations = parser.string(), [], []
        if parser.peek("("):
            arguments = parser.bracketed("(", lambda: parse_argument(parser), ")")
        while parser.accept(","):
            decorations.append(parse_decoration(parser))
        parser.expect(">")
        return cls(instruction, tuple(arguments), tuple(decorations))
