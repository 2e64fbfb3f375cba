"""Loops whose iterations may run in any order."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Self

from irkit import ir
from irkit.define import (
    AllocationScope,
    Derived,
    GraphRegions,
    HasParent,
    ImplicitTerminator,
    Index,
    Invalid,
    Loop,
    NoTerminator,
    Pure,
    RankedTensor,
    RecursiveEffects,
    SingleBlock,
    Terminator,
    Value,
    attribute,
    integer_of,
    kinds,
    operand,
    region,
    variadic,
    variadic_regions,
    variadic_returns,
)
from irkit.define.interfaces import Edge, HoldsParallelUpdates, ParallelUpdate, RegionFlow
from irkit.text import Argument, DynamicIndexList, Parser, Printer, merge_indices
from irkit.text.syntax.index_lists import verify_index_list
from irkit.text.syntax.loops import bind_assignments, format_assignments, parse_assignments

_DeviceMapping = kinds.Kind("device mapping attribute", ir.OpaqueAttr)


def _counters(parser: Parser) -> list[Argument]:
    return parser.bracketed("(", lambda: parser.argument(ir.index), ")", "in argument list")


class ReduceReturn(HasParent, Pure, Terminator, name="scf.reduce.return"):
    """Gives the combination of the two arguments of a region of `scf.reduce`."""

    value: Value = operand(key="result")
    syntax = "$value attr-dict `:` type($value)"
    parents = ("scf.reduce",)

    def verify(self) -> None:
        assert self.block is not None
        if not self.block.arguments:
            return  # `scf.reduce` reports that
        expected = self.block.arguments[0].type
        if self.value.type is not expected:
            raise Invalid(f"must have type '{expected}' (the type of the reduction inputs)")


class Reduce(Terminator, HasParent, RecursiveEffects, name="scf.reduce"):
    """Ends an `scf.parallel`. Each region says how to fold one value into one result."""

    values: Sequence[Value] = variadic(key="operands", default=())
    reductions: Sequence[ir.Region] = variadic_regions("one", default=())
    syntax = "(`(` $values^ `:` type($values) `)`)? $reductions attr-dict"
    parents = ("scf.parallel",)

    def verify_regions(self) -> None:
        if len(self.values) != len(self.reductions):
            raise Invalid(
                f"expects number of reduction regions: {len(self.reductions)} to be the same as "
                f"number of reduction operands: {len(self.values)}"
            )
        for i, (value, body) in enumerate(zip(self.values, self.reductions, strict=True)):
            if ir.types_of(body.arguments) != (value.type, value.type):
                raise Invalid(
                    f"expected two block arguments with type '{value.type}' "
                    f"in the {i}-th reduction region"
                )
            if not isinstance(body.entry.last, ReduceReturn):
                raise Invalid("reduction bodies must be terminated with an 'scf.reduce.return' op")


class Parallel(
    AllocationScope, Loop, RegionFlow, RecursiveEffects, ImplicitTerminator, name="scf.parallel"
):
    """A nest of counted loops, whose results are reductions over all iterations.

    %sum = scf.parallel (%k) = (%i) to (%j) step (%i) init (%a) -> i32 {
      scf.reduce(%b : i32) {
      ^bb0(%lhs: i32, %rhs: i32):
        %r = arith.addi %lhs, %rhs : i32
        scf.reduce.return %r : i32
      }
    }
    """

    lowers: Sequence[Value] = variadic(Index, key="lowerBound")
    uppers: Sequence[Value] = variadic(Index, key="upperBound")
    steps: Sequence[Value] = variadic(Index, key="step")
    inits: Sequence[Value] = variadic(key="initVals")
    body: ir.Region = region("one", key="region")
    outputs: Sequence[Value] = variadic_returns(key="results")
    rules = (Derived("outputs", "inits", tuple),)
    terminator = "scf.reduce"

    def edges(self) -> Iterator[Edge]:
        end = self.body.entry.terminator
        yield from [Edge(at, (), to, ()) for at in (None, end) for to in (self.body, None)]
        parts = zip(self.inits, end.operands, end.regions, self.results, strict=True)
        for init, value, reduction, result in parts:
            (so_far, item), combined = reduction.arguments, reduction.entry.terminator
            yield Edge(None, [init], reduction, [so_far])
            yield Edge(end, [value], reduction, [item])
            yield Edge(combined, combined.operands, reduction, [so_far])
            yield Edge(combined, combined.operands, None, [result])

    def verify(self) -> None:
        counters, end = self.body.arguments, self.body.entry.last
        if not self.steps:
            raise Invalid("needs at least one tuple element for lowerBound, upperBound and step")
        if any(step is not None and step <= 0 for step in map(integer_of, self.steps)):
            raise Invalid("constant step operand must be positive")
        if not len(counters) == len(self.steps) == len(self.lowers) == len(self.uppers):
            raise Invalid(
                f"expects the same number of induction variables: {len(counters)} "
                f"as bound and step values: {len(self.steps)}"
            )
        if any(counter.type is not ir.index for counter in counters):
            raise Invalid("expects arguments for the induction variable to be of index type")
        if not isinstance(end, Reduce):
            raise Invalid(
                "expects body to terminate with 'scf.reduce'", notes=[("terminator here", end)]
            )
        for what, count in ("reductions", len(end.reductions)), ("initial values", len(self.inits)):
            if len(self.outputs) != count:
                raise Invalid(
                    f"expects number of results: {len(self.outputs)} to be the same as "
                    f"number of {what}: {count}"
                )
        for i, (result, value) in enumerate(zip(self.outputs, end.values, strict=False)):
            if result.type is not value.type:
                raise Invalid(
                    f"expects type of {i}-th reduction operand: '{value.type}' to be the same as "
                    f"the {i}-th result type: '{result.type}'",
                    at=end,
                )

    def verify_regions(self) -> None:
        if ir.types_of(self.inits) != ir.types_of(self.outputs):
            raise Invalid("expects initial values to have the types of the results")

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        counters, bounds = _counters(parser), []
        for word in "=", "to", "step":
            parser.expect(word)
            start, uses = parser.pos, parser.operands("()")
            if len(uses) != len(counters):
                raise parser.op_error(f"expected {len(counters)} operands", start)
            bounds.append(parser.resolve_all(uses, ir.index))
        uses = parser.operands("()") if parser.accept("init") else []
        inits = parser.resolve_all(uses, parser.optional_arrow_types())
        lowers, uppers, steps = bounds
        op = cls(lowers, uppers, steps, inits, cls.terminate(parser.region(counters)))
        return op.with_attributes(parser.attr_dict())

    def format(self, printer: Printer) -> str:
        lists = self.body.arguments, self.lowers, self.uppers, self.steps
        text = " ({}) = ({}) to ({}) step ({})".format(*map(printer.values, lists))
        if self.inits:
            text += f" init ({printer.values(self.inits)})"
        body = printer.region(self.body, entry_arguments=False)
        return f"{text}{printer.optional_arrow_types(self.outputs)} {body}{printer.attr_dict(self)}"


class InParallel(
    Pure,
    Terminator,
    HasParent,
    NoTerminator,
    SingleBlock,
    GraphRegions,
    HoldsParallelUpdates,
    name="scf.forall.in_parallel",
):
    """Ends an `scf.forall`, with the ops that write each iteration's part of the results."""

    body: ir.Region = region("one", key="region")
    syntax = "$body attr-dict"
    parents = ("scf.forall",)

    def verify(self) -> None:
        assert self.block is not None
        for op in self.body.entry:
            if isinstance(op, ParallelUpdate):
                if op.updated not in self.block.arguments:
                    raise Invalid("may only insert into an output block argument", at=op)
            elif op.is_registered:
                raise Invalid("expected only ParallelCombiningOpInterface ops")


class Forall(
    AllocationScope, Loop, RegionFlow, RecursiveEffects, ImplicitTerminator, name="scf.forall"
):
    """One thread for each point of a grid. The threads share the tensors in `shared`.

    scf.forall (%k, %l) in (4, %j) { }
    """

    dynamic_lowers: Sequence[Value] = variadic(Index, key="dynamicLowerBound")
    static_lowers: Sequence[int] = attribute(kinds.Dense64, key="staticLowerBound")
    dynamic_uppers: Sequence[Value] = variadic(Index, key="dynamicUpperBound")
    static_uppers: Sequence[int] = attribute(kinds.Dense64, key="staticUpperBound")
    dynamic_steps: Sequence[Value] = variadic(Index, key="dynamicStep")
    static_steps: Sequence[int] = attribute(kinds.Dense64, key="staticStep")
    shared: Sequence[Value] = variadic(RankedTensor, key="outputs")
    body: ir.Region = region("one", key="region")
    mapping: Sequence[ir.Attribute] | None = attribute(
        kinds.ArrayOf(_DeviceMapping, "Device Mapping array attribute"), default=None
    )
    outputs: Sequence[Value] = variadic_returns(key="results")
    rules = (Derived("outputs", "shared", tuple),)
    terminator = "scf.forall.in_parallel"

    @classmethod
    def make_terminator(cls) -> ir.Op:
        return InParallel(ir.Region(ir.Block()))

    def edges(self) -> Iterator[Edge]:
        end, shared = self.body.entry.terminator, self.body.arguments[len(self.static_lowers) :]
        yield Edge(None, self.shared, self.body, shared)
        yield Edge(None, self.shared, None, self.results)
        yield Edge(end, (), self.body, ())
        yield Edge(end, shared, None, self.results)
        for update in end.children():
            if isinstance(update, ParallelUpdate):
                result = self.results[shared.index(update.updated)]
                yield Edge(update, update.operands, None, [result] * len(update.operands))

    def _lists(self) -> dict[str, tuple[Sequence[Value], Sequence[int]]]:
        return {
            "lower bound": (self.dynamic_lowers, self.static_lowers),
            "upper bound": (self.dynamic_uppers, self.static_uppers),
            "step": (self.dynamic_steps, self.static_steps),
        }

    @property
    def bounds(self) -> list[list[Value | int]]:
        """The lower bounds, the upper bounds and the steps."""
        return [merge_indices(*pair) for pair in self._lists().values()]

    def verify(self) -> None:
        rank, arguments = len(self.static_lowers), self.body.arguments
        if len(self.outputs) != len(self.shared):
            raise Invalid(
                f"produces {len(self.outputs)} results, but has only {len(self.shared)} outputs"
            )
        if len(arguments) != rank + len(self.shared):
            raise Invalid(f"region expects {rank} arguments")
        for i, argument in enumerate(arguments):
            if i < rank and argument.type is not ir.index:
                raise Invalid(f"expects {i}-th block argument to be an index")
            if i >= rank and argument.type is not self.shared[i - rank].type:
                raise Invalid(
                    f"type mismatch between {i - rank}-th output and corresponding block argument"
                )
        if self.mapping and len(self.mapping) != rank:
            raise Invalid("mapping attribute size must match op rank")
        for what, (dynamic, static) in self._lists().items():
            verify_index_list(what, rank, dynamic, static)

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        counters = _counters(parser)

        def bounds(word: str) -> tuple[list[Value], Sequence[int]]:
            parser.expect(word)
            uses, static = DynamicIndexList.parse(parser, "()")
            return parser.resolve_all(uses, ir.index), static

        none = list[Value]()
        if parser.peek_keyword() == "in":
            lowers, uppers, steps = (
                (none, [0] * len(counters)),
                bounds("in"),
                (none, [1] * len(counters)),
            )
        else:
            lowers, uppers, steps = bounds("="), bounds("to"), bounds("step")  # type: ignore[assignment]
        arguments, shared = list[Argument](), none
        if parser.accept("shared_outs"):
            assignments = parse_assignments(parser)
            arguments, shared = bind_assignments(parser, assignments, parser.optional_arrow_types())
        body = cls.terminate(parser.region(counters + arguments))
        return cls(*lowers, *uppers, *steps, shared, body).with_attributes(parser.attr_dict())

    def format(self, printer: Printer) -> str:
        rank, arguments = len(self.static_lowers), self.body.arguments
        lowers, uppers, steps = (
            DynamicIndexList.format(printer, *pair, "()") for pair in self._lists().values()
        )
        is_normal = not any(self.static_lowers) and set(self.static_steps) <= {1}
        text = f" ({printer.values(arguments[:rank])}) "
        text += f"in {uppers}" if is_normal else f"= {lowers} to {uppers} step {steps}"
        if self.shared:
            text += f" shared_outs{format_assignments(printer, arguments[rank:], self.shared)}"
            text += f" -> ({printer.types(self.outputs)})"
        end = self.body.entry.terminator
        is_implied = not self.shared and not end.children()
        body = printer.region(self.body, entry_arguments=False, implicit_terminator=is_implied)
        spelled = "staticLowerBound", "staticUpperBound", "staticStep"
        return f"{text} {body}{printer.attr_dict(self, spelled)}"
