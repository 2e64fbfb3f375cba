"""Branches between blocks."""

from __future__ import annotations

from collections.abc import Sequence

from irkit import ir
from irkit.define import (
    Branch,
    Invalid,
    Op,
    Pure,
    SignlessInteger,
    Value,
    attribute,
    operand,
    signature_only,
    variadic,
    variadic_groups,
    variadic_successors,
)
from irkit.dialects.cf.ops import (
    Fork,
    Jump,
    Multiway,
    Weighted,
    case_values,
    format_destination,
    parse_destination,
)
from irkit.dialects.llvm import metadata
from irkit.dialects.llvm.constraints import Compatible, Pointer
from irkit.text import Directive, Parser, Printer


class _Latch(Op):
    """A branch that may close a loop, and then carries the hints for that loop."""

    loop_annotation: ir.Attribute | None = attribute(
        metadata.kind("loop_annotation"), default=None, kw_only=True
    )


class Br(Jump, _Latch, name="llvm.br"):
    """Goes to a block, passing values for its arguments.

    llvm.br ^next(%a : i32)
    """

    arguments: Sequence[Value] = variadic(Compatible, key="destOperands", default=())


class CondBr(Fork, _Latch, name="llvm.cond_br"):
    """Goes to the first block if the condition holds, and else to the second.

    llvm.cond_br %c, ^next(%a : i32), ^next(%b : i32)
    """

    true_arguments: Sequence[Value] = variadic(Compatible, key="trueDestOperands")
    false_arguments: Sequence[Value] = variadic(Compatible, key="falseDestOperands")


def _transposed(destinations: Sequence[tuple[object, ...]]) -> tuple[object, ...]:
    """The blocks, their operands and the operands' types."""
    return tuple(zip(*destinations, strict=True)) or ((), (), ())


def _one_per_line(lines: Sequence[str]) -> str:
    return "[\n" + ",\n".join(lines) + "\n]" if lines else "[\n]"


class NumberedCases(Directive):
    @staticmethod
    def parse(parser: Parser, flag: ir.Type) -> tuple[object, ...]:
        numbers = []

        def case() -> tuple[object, ...]:
            numbers.append(parser.integer())
            parser.expect(":")
            return parse_destination(parser)

        destinations = parser.bracketed("[", case, "]")
        if not isinstance(flag, ir.IntegerType):
            raise parser.op_error(
                f"expected an integer to switch on, but got '{flag}'", parser.op_offset
            )
        return case_values(flag, numbers), *_transposed(destinations)

    @staticmethod
    def format(
        printer: Printer,
        _flag: ir.Type,
        numbers: ir.DenseElementsAttr | None,
        blocks: Sequence[ir.Block],
        arguments: Sequence[Sequence[Value]],
        _types: object,
    ) -> str:
        lines = []
        for i, (block, values) in enumerate(zip(blocks, arguments, strict=True)):
            assert numbers is not None
            number = numbers.item(i)
            assert isinstance(number, ir.IntegerAttr)
            lines.append(f"  {number.value}: {format_destination(printer, block, values)}")
        return _one_per_line(lines)


class Switch(Multiway, Weighted, name="llvm.switch"):
    """Goes to the block whose case equals the flag, or to the default.

    llvm.switch %a : i32, ^next(%a : i32) [7: ^next(%b : i32)]
    """

    flag: Value = operand(SignlessInteger, key="value")
    syntax = """$flag `:` type($flag) `,`
        $default_dest (`(` $default_arguments^ `:` type($default_arguments) `)`)?
        custom<NumberedCases>(ref(type($flag)), $case_values, $case_dests, $case_arguments,
            type($case_arguments)) attr-dict"""

    @signature_only
    def verify(self) -> None:
        values = self.case_values
        if (0 if values is None else values.type.size) != len(self.case_dests):
            raise Invalid("expects number of case values to match number of case destinations")
        if values is not None and values.type.element is not self.flag.type:
            raise Invalid("expects case value type to match condition value type", bare=True)


class Destinations(Directive):
    @staticmethod
    def parse(parser: Parser) -> tuple[object, ...]:
        return _transposed(parser.bracketed("[", lambda: parse_destination(parser), "]"))

    @staticmethod
    def format(
        printer: Printer,
        blocks: Sequence[ir.Block],
        arguments: Sequence[Sequence[Value]],
        _types: object,
    ) -> str:
        pairs = zip(blocks, arguments, strict=True)
        return _one_per_line([format_destination(printer, *pair) for pair in pairs])


class IndirectBr(Pure, Branch, name="llvm.indirectbr"):
    """Goes to the block at an address, which must be one of those listed.

    llvm.indirectbr %p : !llvm.ptr, [^next(%a : i32)]
    """

    address: Value = operand(Pointer, key="addr")
    dests: Sequence[ir.Block] = variadic_successors(key="successors")
    arguments: Sequence[Sequence[Value]] = variadic_groups(
        key="succOperands", sizes="indbr_operand_segments"
    )
    syntax = """$address `:` type($address) `,`
        custom<Destinations>($dests, $arguments, type($arguments)) attr-dict"""

    def forwarded(self, position: int) -> Sequence[Value]:
        groups = self.arguments
        return groups[position] if position < len(groups) else ()

    def forward(self, position: int, values: Sequence[Value]) -> None:
        groups = self.arguments
        self.arguments = [*groups[:position], values, *groups[position + 1 :]]
