from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate

from irkit import ir
from irkit.define import (
    I1,
    AnyInteger,
    Branch,
    Invalid,
    Op,
    Pure,
    Value,
    attribute,
    kinds,
    operand,
    runs_first,
    signature_only,
    successor,
    variadic,
    variadic_groups,
    variadic_successors,
)
from irkit.text import Directive, Parser, Printer, Use

CaseValues = kinds.Kind("integer elements attribute", ir.DenseElementsAttr).requiring(
    "integer elements attribute",
    lambda values: isinstance(values.type.element, ir.IntegerType | ir.IndexType),
)


class Assert(Op, name="cf.assert"):
    """Stops the program with a message unless the condition holds.

    cf.assert %c, "the buffer is empty"
    """

    condition: Value = operand(I1, key="arg")
    message: str = attribute(kinds.String, key="msg")
    syntax = "$condition `,` $message attr-dict"
    effects = ir.WRITE


class Jump(Pure, Branch):
    """A branch with one destination."""

    dest: ir.Block = successor()
    arguments: Sequence[Value] = variadic(key="destOperands", default=())
    syntax = "$dest (`(` $arguments^ `:` type($arguments) `)`)? attr-dict"

    def forwarded(self, position: int) -> Sequence[Value]:
        return self._operands

    def forward(self, position: int, values: Sequence[Value]) -> None:
        self.arguments = values


class Br(Jump, name="cf.br"):
    """Goes to a block, passing values for its arguments.

    cf.br ^next(%a : i32)
    """


class Weighted(Op):
    """A branch that may say how likely each successor is."""

    branch_weights: Sequence[int] | None = attribute(kinds.Dense32, default=None, kw_only=True)

    @signature_only
    def verify(self) -> None:
        weights, count = self.branch_weights, len(self.successors)
        if weights and len(weights) != count:
            raise Invalid(
                "expects number of branch weights to match number of successors: "
                f"{len(weights)} vs {count}",
                bare=True,
            )
        if weights and not any(weights):
            raise Invalid("branch weights cannot all be zero", bare=True)


class Fork(Pure, Branch, Weighted):
    """A branch on a condition."""

    condition: Value = operand(I1)
    true_dest: ir.Block = successor(key="trueDest")
    true_arguments: Sequence[Value] = variadic(key="trueDestOperands")
    false_dest: ir.Block = successor(key="falseDest")
    false_arguments: Sequence[Value] = variadic(key="falseDestOperands")
    syntax = """$condition (`weights` `(` $branch_weights^ `)`)? `,`
        $true_dest (`(` $true_arguments^ `:` type($true_arguments) `)`)? `,`
        $false_dest (`(` $false_arguments^ `:` type($false_arguments) `)`)? attr-dict"""

    def forwarded(self, position: int) -> Sequence[Value]:
        return self.false_arguments if position else self.true_arguments

    def forward(self, position: int, values: Sequence[Value]) -> None:
        setattr(self, "false_arguments" if position else "true_arguments", values)


class CondBr(Fork, name="cf.cond_br"):
    """Goes to the first block if the condition holds, and else to the second.

    cf.cond_br %c, ^next(%a : i32), ^next(%b : i32)
    """


def parse_destination(parser: Parser) -> tuple[ir.Block, list[Use], list[ir.Type]]:
    """`^block` or `^block(%a, %b : i32, i32)`."""
    block, uses, types = parser.successor(), list[Use](), list[ir.Type]()
    if parser.accept("("):
        if uses := parser.operands():
            parser.expect(":")
            types = parser.types()
        parser.expect(")")
    return block, uses, types


def format_destination(printer: Printer, block: ir.Block, values: Sequence[Value]) -> str:
    arguments = f"({printer.values(values)} : {printer.types(values)})" if values else ""
    return printer.value(block) + arguments


def case_values(type: ir.Type, numbers: Sequence[int]) -> ir.DenseElementsAttr | None:
    return (
        ir.DenseElementsAttr.of(ir.VectorType((len(numbers),), type), numbers) if numbers else None
    )


class SwitchCases(Directive):
    @staticmethod
    def parse(parser: Parser, flag: ir.Type) -> tuple[object, ...]:
        parser.expect("default")
        parser.expect(":")
        default, numbers, cases = parse_destination(parser), [], []
        while parser.accept(","):
            numbers.append(parser.integer())
            parser.expect(":")
            cases.append(parse_destination(parser))
        blocks, uses, types = zip(*cases, strict=True) if cases else ((), (), ())
        return *default, case_values(flag, numbers), blocks, uses, types

    @staticmethod
    def format(
        printer: Printer,
        _flag: ir.Type,
        default: ir.Block,
        default_arguments: Sequence[Value],
        _default_types: object,
        numbers: ir.DenseElementsAttr | None,
        blocks: Sequence[ir.Block],
        arguments: Sequence[Sequence[Value]],
        _types: object,
    ) -> str:
        lines = [f"  default: {format_destination(printer, default, default_arguments)}"]
        if numbers is None:
            return lines[0]
        for i, (block, values) in enumerate(zip(blocks, arguments, strict=True)):
            number = numbers.item(i)
            assert isinstance(number, ir.IntegerAttr)
            lines.append(f"  {number.unsigned}: {format_destination(printer, block, values)}")
        return ",\n".join(lines) + "\n"


@lru_cache(maxsize=8)
def _group_starts(sizes: ir.DenseArrayAttr) -> list[int]:
    """Cached, or asking about each case of a large switch in turn would be quadratic."""
    return list(accumulate(sizes.values, initial=0))


class Multiway(Pure, Branch):
    """A branch on the value of an integer."""

    flag: Value = operand(AnyInteger)
    default_dest: ir.Block = successor(key="defaultDestination")
    default_arguments: Sequence[Value] = variadic(key="defaultOperands")
    case_values: ir.DenseElementsAttr | None = attribute(CaseValues, default=None)
    case_dests: Sequence[ir.Block] = variadic_successors(key="caseDestinations", default=())
    case_arguments: Sequence[Sequence[Value]] = variadic_groups(
        key="caseOperands", sizes="case_operand_segments", default=()
    )

    def case_number(self, position: int) -> int | None:
        if self.case_values is None or not 0 < position <= self.case_values.type.size:
            return None
        number = self.case_values.item(position - 1)
        assert isinstance(number, ir.IntegerAttr)
        return number.unsigned if number.type is ir.i1 else number.value

    def forwarded(self, position: int) -> Sequence[Value]:
        if not position:
            return self.default_arguments
        starts = _group_starts(self.attributes["case_operand_segments"])
        first = len(self.operands) - starts[-1]
        return self.operands[first + starts[position - 1] : first + starts[position]]

    def forward(self, position: int, values: Sequence[Value]) -> None:
        if position:
            groups = self.case_arguments
            self.case_arguments = [*groups[: position - 1], values, *groups[position:]]
        else:
            self.default_arguments = values

    @runs_first
    def verify(self) -> None:
        sizes = self.attributes.get("case_operand_segments")
        if isinstance(sizes, ir.DenseArrayAttr) and len(sizes.values) != len(self.case_dests):
            raise Invalid("expected one group of operands for each case destination")


class Switch(Multiway, name="cf.switch"):
    """Goes to the block whose case equals the flag, or to the default.

    cf.switch %a : i32, [default: ^next(%a : i32), 7: ^next(%b : i32)]
    """

    syntax = r"""$flag `:` type($flag) `,` `[` `\n`
        custom<SwitchCases>(ref(type($flag)), $default_dest, $default_arguments,
            type($default_arguments), $case_values, $case_dests, $case_arguments,
            type($case_arguments))
        `]` attr-dict"""

    @signature_only
    def verify(self) -> None:
        values, count = self.case_values, len(self.case_dests)
        if values is not None and values.type.element is not self.flag.type:
            raise Invalid(
                f"'flag' type ('{self.flag.type}') should match "
                f"case value type ('{values.type.element}')"
            )
        if (size := 0 if values is None else values.type.size) != count:
            raise Invalid(
                f"number of case values ({size}) should match number of case destinations ({count})"
            )
