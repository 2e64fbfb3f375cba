"""The ops that apply a region to elements: reductions, `map` and `sort`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Self

from irkit import ir
from irkit.define import (
    Invalid,
    RecursiveEffects,
    Value,
    attribute,
    kinds,
    operand,
    region,
    returns,
    variadic,
    variadic_returns,
)
from irkit.dialects.stablehlo.attributes import Axes, spell
from irkit.dialects.stablehlo.control import BOOLEAN, Return, check_region
from irkit.dialects.stablehlo.elementwise import Binary, bit_width
from irkit.dialects.stablehlo.families import (
    Checked,
    check_axes,
    check_elements,
    check_types,
    common_shape,
    element,
    require,
    shape,
    tensor,
    without,
)
from irkit.dialects.stablehlo.fields import Dims, Pairs, Scalar, Tensor, implied
from irkit.dialects.stablehlo.windows import Padding, Window
from irkit.ir import registry
from irkit.text import Parser, Printer, Use


def scalar_types(values: Sequence[Value]) -> list[ir.Type]:
    return [tensor((), element(value)) for value in values]


def check_combiner(body: ir.Region, inputs: Sequence[Value], results: Sequence[Value]) -> None:
    """It takes two scalars for each result, which may be wider than the input, and gives one."""
    for old, new in zip(map(element, inputs), map(element, results), strict=True):
        is_wider = type(old) is type(new) and (bit_width(old) or 0) <= (bit_width(new) or 0)
        require(is_wider, f"cannot accumulate elements of type '{old}' in '{new}'")
    check_region("its body", body, scalar_types(results) * 2, scalar_types(results))


def check_shapes(values: Sequence[Value], sizes: Sequence[int]) -> None:
    common_shape("the inferred and the declared result shape", sizes, *map(shape, values))


class Reducing(RecursiveEffects, Checked):
    """Its operands are tensors of one shape, and then an initial value for each."""

    arguments: Sequence[Value] = variadic(Tensor)
    body: ir.Region = region("one")
    outputs: Sequence[Value] = variadic_returns(Tensor)

    @property
    def inputs(self) -> Sequence[Value]:
        return self._operands[: len(self._operands) // 2]

    @property
    def init_values(self) -> Sequence[Value]:
        return self._operands[len(self._operands) // 2 :]

    def input_shape(self) -> Axes:
        is_paired = len(self._operands) == 2 * len(self._results) > 0
        require(is_paired, "expects an input and an initial value for each of its results")
        for pair in zip(self.inputs, self.init_values, strict=True):
            check_elements("an input and its initial value", *pair)
        return common_shape("the shapes of its inputs", *map(shape, self.inputs))

    def verify_regions(self) -> None:
        inits = ir.types_of(self.init_values)
        if all(map(Scalar.accepts, inits)):
            check_combiner(self.body, self.inputs, self._results)
        else:  # older programs may reduce whole rows at a time
            check_region("its body", self.body, inits * 2, inits)


class Reduce(Reducing, name="stablehlo.reduce"):
    """Combines the elements along some dimensions, in any order.

    %r = stablehlo.reduce(%u init: %s) applies stablehlo.add across dimensions = [0]
        : (tensor<4xf32>, tensor<f32>) -> tensor<f32>
    """

    dimensions: Axes = attribute(Dims)

    def check(self) -> None:
        sizes = self.input_shape()
        check_axes("dimensions", self.dimensions, len(sizes))
        check_shapes(self._results, without(sizes, self.dimensions))

    def applied_op(self) -> ir.Op | None:
        """The commutative op that is the whole body, if the short syntax can say so."""
        block = self.body.entry
        inner, end = block.first, block.last
        if not (isinstance(inner, Binary) and inner.is_commutative and inner._next is end):
            return None
        is_plain = isinstance(end, Return) and not inner._attributes and not end._attributes
        is_direct = inner.operands == block.arguments and block.terminator.operands == inner.results
        types = set(ir.types_of((*block.arguments, inner.result)))
        return inner if is_plain and is_direct and [*types] == scalar_types(self.inputs) else None

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        def pair() -> tuple[Use, Use]:
            parser.expect("(")
            input = parser.operand()
            parser.expect("init")
            parser.expect(":")
            init = parser.operand()
            parser.expect(")")
            return input, init

        pairs, applied = parser.separated(pair), None
        if parser.accept("applies"):
            start, applied = parser.pos, registry.find_op(parser.keyword())
            if applied is None or not issubclass(applied, Binary) or len(pairs) > 1:
                raise parser.op_error("expected a binary op of StableHLO, on one input", start)
        for literal in ("across", "dimensions", "="):
            parser.expect(literal)
        attributes = parser.attr_dict({"dimensions": Dims.parse(parser)})
        parser.expect(":")
        signature = parser.function_type()
        operands = parser.resolve_all([p[side] for side in (0, 1) for p in pairs], signature.inputs)
        if applied is None:
            parser.expect("reducer")
            named = [parser.bracketed("(", parser.argument, ")") for _ in pairs]
            if any(len(two) != 2 for two in named):
                raise parser.op_error("expected two arguments for each input")
            body = parser.region([two[side] for side in (0, 1) for two in named])
        else:
            types = scalar_types(operands[:1])
            body = ir.Region(block := ir.Block(types * 2))
            block.insert(Return(block.insert(applied.create(block.arguments, types)).results))
        return cls.create(operands, signature.results, attributes, [body])

    def format(self, printer: Printer) -> str:
        pairs = zip(self.inputs, self.init_values, strict=True)
        text = ", ".join([f"({printer.value(a)} init: {printer.value(b)})" for a, b in pairs])
        if applied := self.applied_op():
            text += f" applies {applied.name}"
        text += f" across dimensions = {spell(self.dimensions)}"
        text += f"{printer.attr_dict(self, ('dimensions',))} : "
        text += printer.signature(self._operands, self._results)
        if applied:
            return text
        arguments, count = self.body.arguments, len(self.inputs)
        for first, second in zip(arguments[:count], arguments[count:], strict=True):
            text += "\n reducer" * (first is arguments[0])
            text += f"({printer.argument(first)}, {printer.argument(second)}) "
        return f"{text} {printer.region(self.body, entry_arguments=False)}"


def _check_pooling(window: Window) -> Window:
    if min(window.sizes, default=1) < 1:
        raise Invalid(f"expects positive window_dimensions, but got {spell(window.sizes)}")
    return window


class ReduceWindow(Reducing, name="stablehlo.reduce_window"):
    """Reduces each place of a sliding window. Padding and holes hold the initial value.

    %r = "stablehlo.reduce_window"(%u, %s) ({
    ^bb0(%one: tensor<f32>, %other: tensor<f32>):
      %sum = stablehlo.add %one, %other : tensor<f32>
      stablehlo.return %sum : tensor<f32>
    }) {window_dimensions = array<i64: 2>} : (tensor<4xf32>, tensor<f32>) -> tensor<3xf32>
    """

    window_dimensions: Axes = attribute(Dims)
    window_strides: Axes | None = implied(Dims)
    base_dilations: Axes | None = implied(Dims)
    window_dilations: Axes | None = implied(Dims)
    padding: Padding | None = implied(Pairs)

    @property
    def window(self) -> Window:
        sizes, dilations = self.window_dimensions, (self.base_dilations, self.window_dilations)
        rank = len(shape(self._operands[0]))
        return Window.of(rank, sizes, self.window_strides, self.padding, *dilations)

    def check(self) -> None:
        sizes = self.input_shape()
        check_shapes(self._results, _check_pooling(self.window).places(sizes))


class SelectAndScatter(RecursiveEffects, Checked, name="stablehlo.select_and_scatter"):
    """Picks an element in each window, and combines the window's `source` into that place.

    %r = "stablehlo.select_and_scatter"(%u, %u, %s) ({
    ^bb0(%one: tensor<f32>, %other: tensor<f32>):
      %first = stablehlo.compare GT, %one, %other : (tensor<f32>, tensor<f32>) -> tensor<i1>
      stablehlo.return %first : tensor<i1>
    }, {
    ^bb0(%one: tensor<f32>, %other: tensor<f32>):
      %sum = stablehlo.add %one, %other : tensor<f32>
      stablehlo.return %sum : tensor<f32>
    }) {window_dimensions = array<i64: 1>}
        : (tensor<4xf32>, tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
    """

    input: Value = operand(Tensor, key="operand")
    source: Value = operand(Tensor)
    init_value: Value = operand(Scalar)
    select: ir.Region = region("one")
    scatter: ir.Region = region("one")
    window_dimensions: Axes | None = implied(Dims)
    window_strides: Axes | None = implied(Dims)
    padding: Padding | None = implied(Pairs)
    result: Value = returns(Tensor)

    @property
    def window(self) -> Window:
        rank = len(shape(self.input))
        return Window.of(rank, self.window_dimensions, self.window_strides, self.padding)

    def check(self) -> None:
        check_elements("source and init_value", self.source, self.init_value)
        places = _check_pooling(self.window).places(shape(self.input))
        common_shape("the windows and the shape of source", places, shape(self.source))
        check_shapes(self._results, shape(self.input))

    def verify_regions(self) -> None:
        check_region("select", self.select, scalar_types([self.input]) * 2, [BOOLEAN])
        check_combiner(self.scatter, [self.source], self._results)


class Map(RecursiveEffects, Checked, name="stablehlo.map"):
    """Applies a region to the elements at each place.

    %r = "stablehlo.map"(%u, %u) ({
    ^bb0(%one: tensor<f32>, %other: tensor<f32>):
      %sum = stablehlo.add %one, %other : tensor<f32>
      stablehlo.return %sum : tensor<f32>
    }) {dimensions = array<i64: 0>} : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
    """

    inputs: Sequence[Value] = variadic(Tensor)
    computation: ir.Region = region("one")
    dimensions: Axes = attribute(Dims)
    result: Value = returns(Tensor)

    def check(self) -> None:
        sizes = common_shape("its shapes", *map(shape, (*self.inputs, self.result)))
        is_all = self.dimensions == tuple(range(len(sizes)))
        require(is_all, f"expects all dimensions in order, but got {spell(self.dimensions)}")

    def verify_regions(self) -> None:
        check_region("its body", self.computation, *map(scalar_types, (self.inputs, self._results)))


class Sort(RecursiveEffects, Checked, name="stablehlo.sort"):
    """Sorts tensors together along a dimension. The region says whether one goes before another.

    %r = "stablehlo.sort"(%u) ({
    ^bb0(%one: tensor<f32>, %other: tensor<f32>):
      %first = stablehlo.compare GT, %one, %other : (tensor<f32>, tensor<f32>) -> tensor<i1>
      stablehlo.return %first : tensor<i1>
    }) : (tensor<4xf32>) -> tensor<4xf32>
    """

    inputs: Sequence[Value] = variadic(Tensor)
    comparator: ir.Region = region("one")
    dimension: int = implied(kinds.Int64, -1)
    is_stable: bool = implied(kinds.Bool, False)
    outputs: Sequence[Value] = variadic_returns(Tensor)

    def check(self) -> None:
        require(self.inputs, "expects at least one operand")
        rank = len(common_shape("the shapes of its inputs", *map(shape, self.inputs)))
        require(-rank <= self.dimension < rank, f"expects dimension to be in [{-rank}, {rank})")
        check_types("its results", self._results, ir.types_of(self._operands))

    def verify_regions(self) -> None:
        pairs = [type for type in scalar_types(self.inputs) for _ in range(2)]
        check_region("its comparator", self.comparator, pairs, [BOOLEAN])
