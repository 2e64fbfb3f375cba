"""Branches, and the selections and loops that give them structure."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, ClassVar, Self

from irkit import ir
from irkit.define import Branch as BranchInterface
from irkit.define import (
    HasParent,
    Invalid,
    Pure,
    ReturnLike,
    Terminator,
    Value,
    attribute,
    kinds,
    operand,
    region,
    signature_only,
    successor,
    variadic,
    variadic_returns,
)
from irkit.define.traits import KeepsBlocks
from irkit.dialects.cf.ops import CaseValues, Jump, Multiway, format_destination, parse_destination
from irkit.dialects.cf.ops import Switch as PlainSwitch
from irkit.dialects.spirv import enums
from irkit.dialects.spirv.arguments import Operand, with_kinds
from irkit.dialects.spirv.attributes import Int32Array
from irkit.dialects.spirv.constraints import AnyValue, Bool, Integer
from irkit.dialects.spirv.enum_kinds import Mask
from irkit.dialects.spirv.instruction import InFunction, Instruction
from irkit.text import Parser, Printer


class Branch(InFunction, Jump, Instruction, name="spirv.Branch"):
    """Goes to a block, passing values for its arguments."""

    arguments: Sequence[Value] = variadic(AnyValue, key="targetOperands", default=())
    example = "OP ^next(%a : i32)"


class BranchConditional(
    InFunction, Pure, BranchInterface, Instruction, name="spirv.BranchConditional"
):
    """Goes to the first block if the condition holds, and else to the second."""

    condition: Value = operand(Bool)
    true_dest: ir.Block = successor(key="trueTarget")
    true_arguments: Sequence[Value] = variadic(AnyValue, key="trueTargetOperands")
    false_dest: ir.Block = successor(key="falseTarget")
    false_arguments: Sequence[Value] = variadic(AnyValue, key="falseTargetOperands")
    branch_weights: Sequence[int] | None = attribute(Int32Array, default=None)
    example = "OP %c [3, 1], ^next(%a : i32), ^next(%b : i32)"

    def forwarded(self, position: int) -> Sequence[Value]:
        return self.false_arguments if position else self.true_arguments

    def forward(self, position: int, values: Sequence[Value]) -> None:
        setattr(self, ("true_arguments", "false_arguments")[position], values)

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        condition, weights = parser.resolve(parser.operand(), ir.i1), []
        if parser.peek("["):
            for punctuation in "[", ",":
                parser.expect(punctuation)
                weights.append(kinds.Int32.unwrap(kinds.Int32.parse(parser)))  # type: ignore[arg-type]
            parser.expect("]")
        edges: list[Any] = []
        for _ in range(2):
            parser.expect(",")
            block, uses, types = parse_destination(parser)
            edges += block, parser.resolve_all(uses, types)
        op = cls(condition, edges[0], edges[1], edges[2], edges[3], weights or None)
        return op.with_attributes(parser.attr_dict_with_keyword())

    def format(self, printer: Printer) -> str:
        weights = f" {list(self.branch_weights)}" if self.branch_weights else ""
        return (
            f" {printer.value(self.condition)}{weights}, "
            f"{format_destination(printer, self.true_dest, self.true_arguments)}, "
            f"{format_destination(printer, self.false_dest, self.false_arguments)}"
            + printer.attr_dict(self, ["branch_weights"], keyword=True)
        )

    @signature_only
    def verify(self) -> None:
        if (weights := self.branch_weights) is not None:
            if len(weights) != 2:
                raise Invalid("must have exactly two branch weights")
            if not any(weights):
                raise Invalid("branch weights cannot both be zero")


class Switch(InFunction, Multiway, Instruction, name="spirv.Switch"):
    """Goes to the block whose case equals the selector, or to the default."""

    flag: Value = operand(Integer, key="selector")
    case_values: ir.DenseElementsAttr | None = attribute(CaseValues, key="literals", default=None)
    syntax = PlainSwitch.syntax
    example = "OP %a : i32, [default: ^next(%a : i32), 7: ^next(%b : i32)]"

    @signature_only
    def verify(self) -> None:
        literals, count = self.case_values, len(self.case_dests)
        if literals is not None and literals.type.element is not self.flag.type:
            raise Invalid(
                f"'selector' type ('{self.flag.type}') should match "
                f"literals type ('{literals.type.element}')"
            )
        if (size := literals.type.size if literals else 0) != count:
            raise Invalid(f"number of literals ({size}) should match number of targets ({count})")


class Unreachable(InFunction, Terminator, Instruction, name="spirv.Unreachable"):
    """Ends a block that control never reaches."""

    syntax = "attr-dict"

    def verify(self) -> None:
        if self.block is not None and self.block.is_entry:
            raise Invalid("cannot be used in reachable block")


class Kill(Terminator, Instruction, name="spirv.Kill"):
    """Discards the fragment that is being shaded."""

    syntax = "attr-dict"


class Merge(HasParent, Pure, ReturnLike, name="spirv.mlir.merge"):
    """Leaves a selection or a loop, and gives it its results."""

    values: Sequence[Value] = variadic(key="operands", default=())
    parents = ("spirv.mlir.selection", "spirv.mlir.loop")
    syntax = "attr-dict ($values^ `:` type($values))?"


class Construct(InFunction, KeepsBlocks):
    """Blocks that control leaves through the last, the merge block, unless it returns."""

    body: ir.Region = region(default=None)
    outputs: Sequence[Value] = variadic_returns(key="results")
    control_type: ClassVar[type[Mask]]

    @classmethod
    def control_key(cls) -> str:
        return cls.control_type.mnemonic.removeprefix("spirv.")

    @property
    def control(self) -> Mask:
        control = self.attributes[self.control_key()]
        assert isinstance(control, Mask)
        return control

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        key, control = cls.control_key(), cls.control_type(frozenset())
        if parser.accept("control"):
            parser.expect("(")
            complaint = f"invalid {key} attribute specification: "
            control = cls.control_type.parse_keyword(parser, complaint, in_op=True)
            while parser.accept("|"):
                more = cls.control_type.parse_keyword(parser, complaint, in_op=True)
                control = control.replace(flags=control.flags | more.flags)
            parser.expect(")")
        types = parser.types() if parser.accept("->") else []
        attributes = parser.attr_dict_with_keyword({key: control})
        return cls.create((), types, attributes, [parser.region()])

    def format(self, printer: Printer) -> str:
        control = f" control({self.control.word})" if self.control.flags else ""
        types = f" -> {printer.types(self.results)}" if self.results else ""
        attributes = printer.attr_dict(self, [self.control_key()], keyword=True)
        return f"{control}{types}{attributes} {printer.region(self.body)}"

    def verify_regions(self) -> None:
        if self.body.is_empty:
            return
        *others, last = self.body.blocks
        if not isinstance(last.first, Merge):
            raise Invalid("last block must be the merge block with only one 'spirv.mlir.merge' op")
        if any(isinstance(block.last, Merge) for block in others):
            raise Invalid("should not have 'spirv.mlir.merge' op outside the merge block")


class Selection(Construct, name="spirv.mlir.selection"):
    """An `if` or a `switch`, whose first block chooses where to go.

    %r = spirv.mlir.selection -> i32 {
      spirv.BranchConditional %c, ^then, ^merge(%b : i32)
    ^then:
      spirv.Branch ^merge(%a : i32)
    ^merge(%chosen: i32):
      spirv.mlir.merge %chosen : i32
    }
    """

    selection_control: frozenset[str] = attribute(enums.SelectionControl.kind(), kw_only=True)
    control_type = enums.SelectionControl

    def verify_regions(self) -> None:
        if self.body.has_one_block:
            raise Invalid("must have a selection header block")


LOOP_HINT_KEY = "loop_control_operands"
"""A loop's attribute for the numbers that controls such as `DependencyLength` take."""


class Loop(Construct, name="spirv.mlir.loop"):
    """Its blocks are the entry, the header, any others, the one that continues, and the merge.

    spirv.mlir.loop {
      spirv.Branch ^header
    ^header:
      spirv.BranchConditional %c, ^continue, ^merge
    ^continue:
      spirv.Branch ^header
    ^merge:
      spirv.mlir.merge
    }
    """

    loop_control: frozenset[str] = attribute(enums.LoopControl.kind(), kw_only=True)
    control_type = enums.LoopControl

    def hints(self) -> list[Operand]:
        """The control, and the numbers that its cases take."""
        numbers = self.attributes.get(LOOP_HINT_KEY)
        arguments = numbers.items if isinstance(numbers, ir.ArrayAttr) else ()
        try:
            return with_kinds(["LoopControl"], [ir.StringAttr(self.control.word), *arguments])
        except Invalid:
            message = f"needs the numbers of the control '{self.control.word}' in {LOOP_HINT_KEY}"
            raise Invalid(message) from None

    def verify_regions(self) -> None:
        blocks, to_header = self.body.blocks, "to the loop header block"
        if not blocks:
            return
        if len(blocks) == 1:
            raise Invalid(f"must have an entry block branching {to_header}")
        if len(blocks) == 2:
            raise Invalid("must have a loop header block branched from the entry block")
        entry, header, *inner, _ = blocks
        if not isinstance(entry.first, Branch) or entry.first.dest is not header:
            raise Invalid("entry block must only have one 'spirv.Branch' op to the second block")
        if not inner:
            raise Invalid(f"requires a loop continue block branching {to_header}")
        if header not in inner[-1].successors:
            raise Invalid(
                f"second to last block must be the loop continue block that branches {to_header}"
            )
        if any(header in block.successors for block in inner[:-1]):
            raise Invalid(f"can only have the entry and loop continue block branching {to_header}")
