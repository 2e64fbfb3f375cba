"""Sequential loops."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Self

from irkit import ir
from irkit.define import (
    AllocationScope,
    Edge,
    ImplicitTerminator,
    Invalid,
    Loop,
    RecursiveEffects,
    RegionBranch,
    SignlessIntegerOrIndex,
    SingleBlock,
    Value,
    attribute,
    integer_of,
    kinds,
    operand,
    region,
    signature_only,
    variadic,
    variadic_returns,
)
from irkit.define.effects import contents_are_speculatable
from irkit.define.interfaces import edge_mismatch, verify_carried
from irkit.define.rules import Derived
from irkit.dialects.scf.terminators import Condition, Yield
from irkit.text import Argument, Parser, Printer
from irkit.text.syntax.loops import bind_assignments, format_assignments, parse_assignments

_Bound = SignlessIntegerOrIndex.shared()


class For(AllocationScope, Loop, ImplicitTerminator, RecursiveEffects, name="scf.for"):
    """Counts from `lower` up to `upper`, exclusive, carrying values between iterations.

    %sum = scf.for %k = %i to %j step %i iter_args(%so_far = %a) -> (i32) {
      %next = arith.addi %so_far, %b : i32
      scf.yield %next : i32
    }
    """

    lower: Value = operand(_Bound, key="lowerBound")
    upper: Value = operand(_Bound, key="upperBound")
    step: Value = operand(_Bound)
    inits: Sequence[Value] = variadic(key="initArgs")
    body: ir.Region = region("one", key="region")
    is_unsigned: bool = attribute(kinds.Unit, key="unsignedCmp", default=False)
    outputs: Sequence[Value] = variadic_returns(key="results")
    rules = (Derived("outputs", "inits", tuple),)
    terminator = "scf.yield"

    @property
    def counter(self) -> ir.BlockArgument:
        return self.body.arguments[0]

    def carries(self) -> tuple[Sequence[Value], Sequence[Value]]:
        return self.inits, self.carried

    @property
    def carried(self) -> Sequence[ir.BlockArgument]:
        return self.body.arguments[1:]

    def is_speculatable(self) -> bool:
        return integer_of(self.step) == 1 and contents_are_speculatable(self)

    @signature_only
    def verify(self) -> None:
        if len(self._operands) - 3 != len(self._results):
            raise Invalid("mismatch in number of loop-carried values and defined values")

    def verify_regions(self) -> None:
        arguments, end = self.body.arguments, self.body.entry.terminator
        verify_carried(self.inits, arguments[1:], end.operands, self.results)
        if not arguments or arguments[0].type is not self.lower.type:
            raise Invalid("expected induction variable to be same type as bounds and step")
        if self.results and not end.operands:
            raise edge_mismatch(self, Edge(end, (), self.body, arguments[1:]))

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        attributes: dict[str, ir.Attribute] = (
            {"unsignedCmp": ir.unit} if parser.accept("unsigned") else {}
        )
        counter, bounds = parser.argument(ir.index), []
        for word in "=", "to", "step":
            parser.expect(word)
            bounds.append(parser.operand())
        arguments, inits, types = list[Argument](), list[Value](), list[ir.Type]()
        if parser.accept("iter_args"):
            assignments = parse_assignments(parser)
            parser.expect("->")
            types = parser.result_types()
            arguments, inits = bind_assignments(parser, assignments, types)
        if parser.accept(":"):
            counter = counter.typed(parser.type())
        body = cls.terminate(parser.region([counter, *arguments]))
        operands = parser.resolve_all(bounds, counter.type) + inits
        return cls.create(operands, types, parser.attr_dict(attributes), [body])

    def format(self, printer: Printer) -> str:
        names, (counter, *carried), inits = printer.names, self.body.arguments, self.inits
        lower, upper, step = names[self.lower], names[self.upper], names[self.step]
        text = f"{' unsigned' * self.is_unsigned} {names[counter]} = {lower} to {upper} step {step}"
        if inits:
            assignments = format_assignments(printer, carried, inits)
            text += f" iter_args{assignments} -> ({printer.types(inits)})"
        if counter.type is not ir.index:
            text += f"  : {counter.type.asm}"
        body = printer.region(self.body, entry_arguments=False, implicit_terminator=True)
        return f"{text} {body}{printer.attr_dict(self, ['unsignedCmp'])}"


class While(RegionBranch, Loop, RecursiveEffects, SingleBlock, name="scf.while"):
    """Runs `before`, which ends in a condition, then `after`, and again until the condition fails.

    %last = scf.while (%n = %a) : (i32) -> i32 {
      %more = arith.cmpi slt, %n, %b : i32
      scf.condition(%more) %n : i32
    } do {
    ^bb0(%n: i32):
      %twice = arith.addi %n, %n : i32
      scf.yield %twice : i32
    }
    """

    inits: Sequence[Value] = variadic()
    before: ir.Region = region("one")
    after: ir.Region = region("one")
    outputs: Sequence[Value] = variadic_returns(key="results")

    @property
    def test(self) -> Condition:
        end = self.before.entry.terminator
        assert isinstance(end, Condition)
        return end

    def edges(self) -> Iterator[Edge]:
        end = self.after.entry.terminator
        yield Edge(None, self.inits, self.before, self.before.arguments)
        yield Edge(self.test, self.test.values, None, self.outputs)
        yield Edge(self.test, self.test.values, self.after, self.after.arguments)
        yield Edge(end, end.operands, self.before, self.before.arguments)

    def verify(self) -> None:
        for name, kind in ("before", Condition), ("after", Yield):
            if not isinstance(end := getattr(self, name).entry.last, kind):
                message = f"expects the '{name}' region to terminate with '{kind.name}'"
                raise Invalid(message, notes=[("terminator here", end)])

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        assignments = parse_assignments(parser) if parser.peek("(") else []
        start = parser.pos
        parser.expect(":")
        signature = parser.function_type()
        if len(signature.inputs) != len(assignments):
            raise parser.op_error(
                "expected as many input types as operands "
                f"(expected {len(assignments)} got {len(signature.inputs)})",
                start,
            )
        arguments, inits = bind_assignments(parser, assignments, signature.inputs)
        before = parser.region(arguments)
        parser.expect("do")
        after = parser.region()
        return cls.create(
            inits, signature.results, parser.attr_dict_with_keyword(), [before, after]
        )

    def format(self, printer: Printer) -> str:
        assignments = format_assignments(printer, self.before.arguments, self.inits)
        return (
            f"{' ' + assignments if self.inits else ''} "
            f": {printer.signature(self.inits, self.outputs)} "
            f"{printer.region(self.before, entry_arguments=False)} do {printer.region(self.after)}"
            f"{printer.attr_dict(self, keyword=True)}"
        )
