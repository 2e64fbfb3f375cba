"""Loops, branches, calls and tuples."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Self

from irkit import ir
from irkit.define import (
    Function,
    Invalid,
    NoEffects,
    Pure,
    RecursiveEffects,
    ReturnLike,
    Value,
    attribute,
    kinds,
    operand,
    region,
    returns,
    variadic,
    variadic_regions,
    variadic_returns,
)
from irkit.define.interfaces import Edge, RegionFlow, choice_edges, while_edges
from irkit.dialects.stablehlo import fields
from irkit.dialects.stablehlo.families import Inferred, check_types, require, tensor
from irkit.dialects.stablehlo.fields import ScalarBoolean, ScalarInteger, Token, implied
from irkit.dialects.stablehlo.syntax import SIGNATURE
from irkit.text import Argument, Parser, Printer, Use

BOOLEAN = tensor((), ir.i1)


class Return(Pure, ReturnLike, name="stablehlo.return"):
    """Gives the results of a region."""

    values: Sequence[Value] = variadic(key="results")
    syntax = "$values attr-dict (`:` type($values)^)?"


def check_region(
    what: str, body: ir.Region, arguments: Sequence[ir.Type], results: Sequence[ir.Type]
) -> None:
    check_types(f"the arguments of {what}", body.arguments, arguments)
    check_types(f"the results of {what}", body.entry.terminator.operands, results)


class While(RegionFlow, RecursiveEffects, name="stablehlo.while"):
    """Runs `body` for as long as `cond` gives true.

    %r = stablehlo.while(%now = %s) : tensor<f32>
    cond {
      stablehlo.return %pred : tensor<i1>
    } do {
      %root = stablehlo.sqrt %now : tensor<f32>
      stablehlo.return %root : tensor<f32>
    }
    """

    inputs: Sequence[Value] = variadic(key="operand")
    cond: ir.Region = region("one")
    body: ir.Region = region("one")
    outputs: Sequence[Value] = variadic_returns()

    def edges(self) -> Iterable[Edge]:
        return while_edges(self)

    def argument_names(self) -> Sequence[str]:
        return ["iterArg"] * len(self._operands)

    def verify_regions(self) -> None:
        types = ir.types_of(self._operands)
        check_types("its results", self._results, types)
        check_region("its condition", self.cond, types, [BOOLEAN])
        check_region("its body", self.body, types, types)

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        def carried() -> tuple[Argument, Use]:
            argument = parser.argument(ir.none)
            parser.expect("=")
            return argument, parser.operand()

        pairs, types = parser.bracketed("(", carried, ")"), list[ir.Type]()
        if pairs:
            parser.expect(":")
            types = parser.types()
        inputs = parser.resolve_all([use for _, use in pairs], types)
        arguments = [pair[0].typed(type) for pair, type in zip(pairs, types, strict=True)]
        attributes, regions = parser.attr_dict_with_keyword(), []
        for keyword in ("cond", "do"):
            parser.expect(keyword)
            regions.append(parser.region(arguments))
        return cls.create(inputs, types, attributes, regions)

    def format(self, printer: Printer) -> str:
        pairs = zip(self.body.arguments, self._operands, strict=True)
        text = ", ".join([f"{printer.value(a)} = {printer.value(b)}" for a, b in pairs])
        types = f" : {printer.types(self._operands)}" * bool(self._operands)
        cond, body = (printer.region(part, entry_arguments=False) for part in self._regions)
        return f"({text}){types}{printer.attr_dict(self, keyword=True)}\ncond {cond} do {body}"


class Branching(RegionFlow, RecursiveEffects):
    outputs: Sequence[Value] = variadic_returns()

    def edges(self) -> Iterable[Edge]:
        return choice_edges(self)

    def verify_regions(self) -> None:
        require(self._regions, "expects at least one branch")
        for number, branch in enumerate(self._regions):
            check_region(f"branch {number}", branch, (), ir.types_of(self._results))


class If(Branching, name="stablehlo.if"):
    """Runs one of two regions.

    %r = "stablehlo.if"(%pred) ({
      stablehlo.return %s : tensor<f32>
    }, {
      stablehlo.return %s : tensor<f32>
    }) : (tensor<i1>) -> tensor<f32>
    """

    pred: Value = operand(ScalarBoolean)
    true_branch: ir.Region = region("one")
    false_branch: ir.Region = region("one")


class Case(Branching, name="stablehlo.case"):
    """Runs the branch at `index`, or the last one if there is none there.

    %r = "stablehlo.case"(%k) ({
      stablehlo.return %s : tensor<f32>
    }) : (tensor<i32>) -> tensor<f32>
    """

    index: Value = operand(ScalarInteger)
    branches: Sequence[ir.Region] = variadic_regions("one")

    def region_title(self, position: int) -> str | None:
        return f"case {position}" + ", default" * (position == len(self.regions) - 1)


class Composite(ir.Op, name="stablehlo.composite"):
    """A named operation, which means what the function `decomposition` computes.

    %r = stablehlo.composite "my.identity" %a {decomposition = @identity} : (i32) -> i32
    """

    inputs: Sequence[Value] = variadic()
    composite_name: str = attribute(kinds.String, key="name")
    decomposition: str = attribute(kinds.FlatSymbolRef)
    composite_attributes: ir.DictionaryAttr = implied(kinds.Dictionary, ir.DictionaryAttr(()))
    version: int = implied(kinds.Int32, 0)
    composite_regions: Sequence[ir.Region] = variadic_regions(default=())
    outputs: Sequence[Value] = variadic_returns()
    syntax = "$composite_name $inputs (` ` `(` $composite_regions^ `)`)?" + SIGNATURE

    def verify_symbols(self, symbols: ir.SymbolTables) -> None:
        function = symbols.lookup(self, self.decomposition)
        if not isinstance(function, Function):
            raise Invalid(f"'{self.decomposition}' does not reference a valid function")
        check_types("its operands", self._operands, function.signature.inputs)
        check_types("its results", self._results, function.signature.results)


class CustomCall(ir.Op, name="stablehlo.custom_call"):
    """Calls something outside StableHLO, by name.

    %r = stablehlo.custom_call @my_kernel(%u) : (tensor<4xf32>) -> tensor<4xf32>
    """

    inputs: Sequence[Value] = variadic()
    call_target_name: str = attribute(kinds.SymbolName)
    has_side_effect: bool = implied(kinds.Bool, False)
    backend_config: ir.Attribute | None = implied(kinds.AnyAttribute)
    api_version: int = implied(kinds.Int32, 1)
    called_computations: Sequence[ir.Attribute] = implied(kinds.Array, ())
    operand_layouts: Sequence[ir.Attribute] | None = implied(kinds.Array)
    result_layouts: Sequence[ir.Attribute] | None = implied(kinds.Array)
    output_operand_aliases: Sequence[ir.Attribute] = implied(kinds.Array, ())
    outputs: Sequence[Value] = variadic_returns()
    syntax = "$call_target_name `(` $inputs `)`" + SIGNATURE

    def own_effects(self) -> int:
        return ir.ANY_EFFECT if self.has_side_effect else ir.NO_EFFECT


class OptimizationBarrier(NoEffects, Inferred, name="stablehlo.optimization_barrier"):
    """Gives its operands back, and keeps a compiler from moving work across it.

    %r = stablehlo.optimization_barrier %u : tensor<4xf32>
    """

    inputs: Sequence[Value] = variadic(key="operand")
    outputs: Sequence[Value] = variadic_returns(key="result")
    syntax = """attr-dict ($inputs^ `:` custom<PairwiseTypes>(type($inputs), type($outputs)))
        : (`(` `)`)?"""

    def infer(self) -> Sequence[ir.Type]:
        return ir.types_of(self._operands)


class Tuple(Pure, Inferred, name="stablehlo.tuple"):
    """Packs values into one.

    %r = stablehlo.tuple %u, %k : tuple<tensor<4xf32>, tensor<i32>>
    """

    inputs: Sequence[Value] = variadic(key="val")
    result: Value = returns(fields.Tuple)
    syntax = "$inputs attr-dict `:` custom<TupleTypes>(type($inputs), type($result))"

    def infer(self) -> ir.Type:
        return ir.TupleType(ir.types_of(self._operands))


class GetTupleElement(Pure, Inferred, name="stablehlo.get_tuple_element"):
    """One member of a tuple.

    %one = stablehlo.tuple %s : tuple<tensor<f32>>
    %r = stablehlo.get_tuple_element %one[0] : (tuple<tensor<f32>>) -> tensor<f32>
    """

    input: Value = operand(fields.Tuple, key="operand")
    index: int = attribute(kinds.Int32)
    result: Value = returns()
    syntax = "$input `[` $index `]`" + SIGNATURE

    def infer(self) -> ir.Type:
        packed = self.input.type
        assert isinstance(packed, ir.TupleType)
        require(0 <= self.index < len(packed.types), f"finds no member {self.index} in '{packed}'")
        return packed.types[self.index]


class CreateToken(Pure, name="stablehlo.create_token"):
    """A token that comes after nothing.

    %r = stablehlo.create_token : !stablehlo.token
    """

    result: Value = returns(Token, key="output")
    syntax = "attr-dict `:` type($result)"


class AfterAll(Pure, name="stablehlo.after_all"):
    """A token that comes after all of its operands.

    %r = stablehlo.after_all %after, %after : !stablehlo.token
    """

    inputs: Sequence[Value] = variadic(Token)
    result: Value = returns(Token)
    syntax = "$inputs attr-dict `:` custom<TokenTypes>(ref($inputs), type($inputs), type($result))"
