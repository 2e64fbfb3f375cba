"""Conditions, loops, and operators that a backend defines."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import Self

from irkit import ir
from irkit.define import (
    ImplicitTerminator,
    Invalid,
    Loop,
    Pure,
    RecursiveEffects,
    Terminator,
    Value,
    attribute,
    kinds,
    operand,
    region,
    variadic,
    variadic_returns,
)
from irkit.define.interfaces import Edge, RegionFlow, choice_edges, while_edges
from irkit.define.versions import Evolving
from irkit.dialects.tosa.checks import is_integer, require, same_types
from irkit.dialects.tosa.families import Functional
from irkit.dialects.tosa.types import Tensor, Truths, element_of
from irkit.ir.types import spell_result_types
from irkit.text import Parser, Printer
from irkit.text.syntax.loops import (
    Assignment,
    bind_assignments,
    format_assignments,
    parse_assignments,
)


class Yield(Pure, Terminator, name="tosa.yield"):
    """Ends a region of `tosa.cond_if` or `tosa.while_loop`."""

    inputs: Sequence[Value] = variadic(Tensor)
    syntax = "$inputs attr-dict `:` type($inputs)"


class Custom(Functional, name="tosa.custom"):
    """An operator that the specification does not have."""

    operator_name: str = attribute(kinds.String)
    domain_name: str = attribute(kinds.String)
    implementation_attrs: str = attribute(kinds.String)
    input_list: Sequence[Value] = variadic(Tensor)
    output_list: Sequence[Value] = variadic_returns(Tensor)


def _same_lists(first: str, some: Sequence[Value], second: str, others: Sequence[Value]) -> None:
    message = (
        f"require same number of values in {first} ({len(some)}) and '{second}' ({len(others)})"
    )
    require(len(some) == len(others), message)
    for a, b in zip(some, others, strict=True):
        same_types(first, a.type, f"'{second}'", b.type)


def _require_single(what: str, value: Value) -> None:
    type = value.type
    if isinstance(type, ir.RankedType) and type.is_static and type.size != 1:
        raise Invalid(f"{what} must be a size 1 tensor, got '{type}'")


def _signature(parser: Parser, assignments: Sequence[Assignment]) -> ir.FunctionType:
    start, signature = parser.pos, parser.function_type()
    if len(signature.inputs) != len(assignments):
        counts = f"(expected {len(assignments)} got {len(signature.inputs)})"
        raise parser.op_error(f"expected as many input types as operands {counts}", start)
    return signature


class _Control(RegionFlow, RecursiveEffects, ImplicitTerminator, Evolving):
    terminator = "tosa.yield"

    def yielded(self, graph: ir.Region) -> Iterator[Sequence[Value]]:
        """Nothing if the region lacks its terminator, which is reported afterwards."""
        if isinstance(end := graph.entry.last, Yield):
            yield end.operands


class If(_Control, name="tosa.cond_if"):
    """Runs one of two regions, whose arguments are the inputs.

    %flag = tensor.splat %c : tensor<i1>
    %r = tosa.cond_if %flag : tensor<i1> -> tensor<8x8xf32> {
      %abs = tosa.abs %t : (tensor<8x8xf32>) -> tensor<8x8xf32>
      tosa.yield %abs : tensor<8x8xf32>
    } else {
      tosa.yield %t : tensor<8x8xf32>
    }
    """

    condition: Value = operand(Truths)
    input_list: Sequence[Value] = variadic(Tensor)
    then_graph: ir.Region = region("one")
    else_graph: ir.Region = region("one")
    output_list: Sequence[Value] = variadic_returns(Tensor)

    def edges(self) -> Iterable[Edge]:
        return choice_edges(self, self.input_list)

    def verify(self) -> None:
        graphs = {"'then_graph'": self.then_graph, "'else_graph'": self.else_graph}
        for name, graph in graphs.items():
            _same_lists(f"{name} arguments", graph.arguments, "input_list", self.input_list)
        for name, graph in graphs.items():
            for values in self.yielded(graph):
                _same_lists(f"{name} results", values, "output_list", self.output_list)
        _require_single("'condition'", self.condition)

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        use, has_inputs = parser.operand(), parser.peek("(")
        assignments = parse_assignments(parser) if has_inputs else []
        condition = parser.resolve(use, parser.colon_type())
        if has_inputs:
            signature = _signature(parser, assignments)
        else:
            signature = ir.FunctionType((), tuple(parser.optional_arrow_types()))
        _, inputs = bind_assignments(parser, assignments, signature.inputs)
        regions = [parser.region(), parser.region() if parser.accept("else") else ir.Region()]
        return cls.create([condition, *inputs], signature.results, parser.attr_dict(), regions)

    def format(self, printer: Printer) -> str:
        names = types = ""
        if inputs := self.input_list:
            pairs = zip(self.then_graph.arguments, inputs, strict=True)
            names = ", ".join([f"{printer.value(a)} = {printer.value(x)}" for a, x in pairs])
            names, types = f" ({names})", f" ({printer.types(inputs)})"
        return (
            f" {printer.value(self.condition)}{names} : {self.condition.type.asm}{types} -> "
            f"{spell_result_types(ir.types_of(self.results))} {printer.region(self.then_graph)} "
            f"else {printer.region(self.else_graph)}{printer.attr_dict(self)}"
        )


class While(_Control, Loop, name="tosa.while_loop"):
    """Runs `body_graph` on its own results for as long as `cond_graph` yields true for them.

    %one = arith.constant dense<1> : tensor<i32>
    %limit = tensor.splat %a : tensor<i32>
    %r = tosa.while_loop (%n = %one) : (tensor<i32>) -> tensor<i32> {
      %more = tosa.greater %limit, %n : (tensor<i32>, tensor<i32>) -> tensor<i1>
      tosa.yield %more : tensor<i1>
    } do {
    ^bb0(%n: tensor<i32>):
      %twice = tosa.add %n, %n : (tensor<i32>, tensor<i32>) -> tensor<i32>
      tosa.yield %twice : tensor<i32>
    }
    """

    input_list: Sequence[Value] = variadic(Tensor)
    cond_graph: ir.Region = region("one")
    body_graph: ir.Region = region("one")
    output_list: Sequence[Value] = variadic_returns(Tensor)

    def edges(self) -> Iterable[Edge]:
        return while_edges(self)

    def verify(self) -> None:
        inputs = self.input_list
        _same_lists("'input_list'", inputs, "output_list", self.output_list)
        _same_lists("'cond_graph' arguments", self.cond_graph.arguments, "input_list", inputs)
        _same_lists("'body_graph' arguments", self.body_graph.arguments, "input_list", inputs)
        for values in self.yielded(self.body_graph):
            _same_lists("'body_graph' results", values, "input_list", inputs)
        for values in self.yielded(self.cond_graph):
            require(len(values) == 1, "require 'cond_graph' only have one result")
            _require_single("'cond_graph' result", values[0])
            message = f"'cond_graph' result must be a boolean tensor, got '{values[0].type}'"
            require(is_integer(element_of(values[0]), 1), message)

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        assignments = parse_assignments(parser) if parser.peek("(") else []
        parser.expect(":")
        signature = _signature(parser, assignments)
        arguments, inputs = bind_assignments(parser, assignments, signature.inputs)
        test = parser.region(arguments)
        parser.expect("do")
        regions = [test, parser.region()]
        return cls.create(inputs, signature.results, parser.attr_dict_with_keyword(), regions)

    def format(self, printer: Printer) -> str:
        inputs = self.input_list
        assignments = format_assignments(printer, self.cond_graph.arguments, inputs)
        return (
            f"{' ' + assignments if inputs else ''} : {printer.signature(inputs, self.results)} "
            f"{printer.region(self.cond_graph, entry_arguments=False)} "
            f"do {printer.region(self.body_graph)}{printer.attr_dict(self, keyword=True)}"
        )
