"""The general ops, for an instruction that no other op can stand for."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Self

from irkit import ir
from irkit.define import (
    Invalid,
    Op,
    Symbol,
    Value,
    attribute,
    kinds,
    optional_returns,
    signature_only,
    variadic,
)
from irkit.dialects.spirv import grammar
from irkit.dialects.spirv.arguments import (
    OPERAND,
    Operand,
    parse_argument,
    spell_arguments,
    with_kinds,
)
from irkit.dialects.spirv.instruction import InFunction, InModule
from irkit.ir.attributes import spell_symbol
from irkit.ir.strings import quote
from irkit.text import Parser, Printer, Use

_STRUCTURAL = frozenset(
    """OpFunction OpFunctionParameter OpFunctionEnd OpLabel OpPhi OpBranch OpBranchConditional
    OpSwitch OpLoopMerge OpSelectionMerge OpExtInst OpExtInstImport OpMemoryModel OpName
    OpMemberName OpDecorate OpDecorateId OpDecorateString OpMemberDecorate OpMemberDecorateString
    OpDecorationGroup OpGroupDecorate OpGroupMemberDecorate OpConstantCompositeContinuedINTEL
    OpSpecConstantCompositeContinuedINTEL""".split()  # noqa: SIM905
)
"""The dialect says these with its functions, blocks and attributes, or cannot keep their place."""
_SPELLED = ("instruction", "arguments")


class General(Op):
    instruction: str = attribute(kinds.String)
    arguments: Sequence[ir.Attribute] = attribute(kinds.Array)

    @property
    def form(self) -> grammar.Form:
        return grammar.titled(self.instruction)

    def instruction_operands(self) -> list[Operand]:
        return with_kinds(self.form.operands, self.arguments)

    @classmethod
    def _parse_instruction(cls, parser: Parser, attributes: dict[str, ir.Attribute]) -> list[Use]:
        uses: list[Use] = []

        def argument() -> ir.Attribute:
            if not parser.peek("%"):
                return parse_argument(parser)
            uses.append(parser.operand())
            return OPERAND

        attributes["instruction"] = ir.StringAttr(parser.string())
        attributes["arguments"] = ir.ArrayAttr(tuple(parser.bracketed("(", argument, ")")))
        parser.attr_dict(attributes)
        return uses

    def _format_instruction(self, printer: Printer, *spelled: str) -> str:
        arguments = spell_arguments(self.arguments, map(printer.value, self.operands))
        attributes = printer.attr_dict(self, _SPELLED + spelled)
        return f" {quote(self.instruction)}{arguments}{attributes}"

    @signature_only
    def verify(self) -> None:
        if self.instruction in _STRUCTURAL or self.form.is_type:
            raise Invalid(f"cannot stand for {self.instruction}")
        if (places := list(self.arguments).count(OPERAND)) != len(self.operands):
            raise Invalid(f"has {len(self.operands)} values, but arguments for {places}")
        try:
            self.instruction_operands()
        except Invalid as fault:
            raise Invalid(f"{self.instruction} {fault.message}") from None

    def verify_symbols(self, symbols: ir.SymbolTables) -> None:
        for argument in self.arguments:
            if isinstance(argument, ir.SymbolRefAttr) and not symbols.lookup(self, argument):
                raise Invalid(f"refers to {argument}, which is not in the module")


class GeneralOp(InFunction, General, name="spirv.Op"):
    """Any instruction in a function, by its name and operands. MLIR 22 lacks it.

    %r = spirv.Op "OpGroupNonUniformBroadcastFirst"(3 : i32, %x) : (f32) -> f32
    """

    values: Sequence[Value] = variadic(default=())
    result: Value | None = optional_returns()

    @property
    def is_terminator(self) -> bool:  # type: ignore[override]
        name = self.attributes.get("instruction")
        form = isinstance(name, ir.StringAttr) and grammar.find(name.value.removeprefix("Op"))
        return bool(form and form.ends_block)

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        attributes: dict[str, ir.Attribute] = {}
        uses = cls._parse_instruction(parser, attributes)
        signature = parser.function_type() if parser.accept(":") else ir.FunctionType((), ())
        return cls.create(parser.resolve_all(uses, signature.inputs), signature.results, attributes)

    def format(self, printer: Printer) -> str:
        text = self._format_instruction(printer)
        if self.operands or self.results:
            text += f" : {printer.signature(self.operands, self.results)}"
        return text

    def verify(self) -> None:
        form = self.form
        if self.results and not form.has_result:
            raise Invalid(f"cannot have a result, since {form.title} has none")
        if form.has_result and not form.has_type:
            raise Invalid(f"cannot stand for {form.title}, which belongs outside functions")
        if form.ends_block and self.next is not None:
            raise Invalid("must be the last operation in the parent block")


class GlobalOp(InModule, Symbol, General, name="spirv.GlobalOp"):
    """Any instruction outside functions. One with a result is a symbol. MLIR 22 lacks it.

    spirv.GlobalOp @zeros "OpConstantNull"() : !spirv.array<64 x f32>
    """

    sym_name: str | None = attribute(kinds.SymbolName, default=None)
    type: ir.Type | None = attribute(kinds.AnyTypeAttribute, default=None)

    @property
    def value_type(self) -> ir.Type:
        return self.type or ir.none

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        attributes = {"sym_name": kinds.SymbolName.parse(parser)} if parser.peek("@") else {}
        start = parser.pos
        if cls._parse_instruction(parser, attributes):
            raise parser.op_error("cannot use values, but only symbols", start)
        if parser.accept(":"):
            attributes["type"] = parser.type()
        return cls.create((), (), attributes)

    def format(self, printer: Printer) -> str:
        name = "" if self.sym_name is None else " " + spell_symbol(self.sym_name)
        type = f" : {self.type.asm}" if self.type else ""
        return name + self._format_instruction(printer, "sym_name", "type") + type

    def verify(self) -> None:
        form = self.form
        if form.ends_block:
            raise Invalid(f"cannot stand for {form.title}, which belongs in a function")
        if form.has_result != (self.sym_name is not None):
            raise Invalid(f"{'needs a' if form.has_result else 'takes no'} name for {form.title}")
        if self.type and not form.has_type:
            raise Invalid(f"cannot have a type, since {form.title} has none")
