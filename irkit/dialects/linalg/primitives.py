"""`map`, `reduce`, `transpose` and `broadcast`: structured ops that work on any rank."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import ClassVar, Self

from irkit import ir
from irkit.define import (
    AnyMemRef,
    AnyTensor,
    Invalid,
    RankedTensor,
    Value,
    attribute,
    kinds,
    operand,
    region,
    variadic,
    variadic_returns,
)
from irkit.dialects.linalg.maps import element_of, projection, shape_of
from irkit.dialects.linalg.structured import Structured, Yield
from irkit.dialects.linalg.syntax import format_attributes, format_operands, parse_operands
from irkit.ir import registry
from irkit.ir.attributes import spell_entries
from irkit.ir.op import unknown_op_class
from irkit.text import Parser, Printer

_Array = AnyMemRef | RankedTensor


def _listed(numbers: Iterable[int]) -> str:
    return ", ".join(map(str, numbers))


class Primitive(Structured):
    """Its custom form leaves out the result types, and may end in a list of dimensions."""

    outputs: Sequence[Value] = variadic_returns(AnyTensor, key="result")
    list_key: ClassVar[str] = ""
    result_name: ClassVar[str]

    def init_positions(self) -> range:
        return range(len(self._operands) - 1, len(self._operands))

    @property
    def iterator_types(self) -> Sequence[str]:
        return ("parallel",) * len(shape_of(self._operands[-1]))

    def result_names(self) -> Sequence[str]:
        return (self.result_name,)

    @classmethod
    def parse_head(cls, parser: Parser) -> tuple[list[Value], list[Value], dict[str, ir.Attribute]]:
        attributes: dict[str, ir.Attribute] = {}
        inputs, inits = parse_operands(parser, attributes)
        if cls.list_key:
            parser.expect(cls.list_key)
            parser.expect("=")
            attributes[cls.list_key] = kinds.Dense64.parse(parser)
        return inputs, inits, parser.attr_dict(attributes)

    def format_head(self, printer: Printer) -> str:
        text, key = format_operands(printer, self), self.list_key
        if key:
            text += f" {key} = {self.declaration.fields[key].kind.format(self.attributes[key])} "
        return text + format_attributes(self, (key,))


class WithPayload(Primitive):
    """A body of one op is written as that op's name."""

    @classmethod
    def payload_operands(cls, arguments: Sequence[Value]) -> tuple[Value, ...]:
        return tuple(arguments[:-1])

    def argument_names(self) -> Sequence[str]:
        return ["in"] * len(self.inputs) + ["init"] * len(self.inits)

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        name, payload_attributes = "", {}
        if parser.accept("{"):
            name, payload_attributes = parser.keyword(), parser.attr_dict()
            parser.expect("}")
        inputs, inits, attributes = cls.parse_head(parser)
        if not name:
            body = parser.region(parser.bracketed("(", parser.argument, ")"))
        elif not inits:
            raise parser.op_error("expected 'outs'")
        else:
            block = ir.Block(map(element_of, [*inputs, *inits]))
            payload = (registry.find_op(name) or unknown_op_class(name)).create(
                cls.payload_operands(block.arguments), [element_of(inits[-1])], payload_attributes
            )
            block.insert(Yield(block.insert(payload).results))
            body = ir.Region(block)
        return cls.assemble(inputs, inits, attributes, body)

    def _payload(self) -> ir.Op | None:
        ops = self.body.entry.ops
        if len(ops) != 2 or ops[0].regions or not ops[0].is_registered:
            return None
        payload, end = ops
        takes_all = tuple(payload.operands) == self.payload_operands(self.body.arguments) != ()
        gives_all = len(end.operands) == 1 and tuple(end.operands) == tuple(payload.results)
        return payload if takes_all and gives_all else None

    def format(self, printer: Printer) -> str:
        if (payload := self._payload()) is None:
            arguments = ", ".join(map(printer.argument, self.body.arguments))
            body = printer.region(self.body, entry_arguments=False, indent="  ")
            return f"{self.format_head(printer)}\n  ({arguments}) {body}"
        defaults = payload.declaration.default_values
        entries = [
            (key, value)
            for key, value in payload.attributes.items()
            if key != "fastmath" or value is not defaults.get(key)
        ]
        attributes = f" {{{spell_entries(entries)}}}" if entries else ""
        return f" {{ {payload.name}{attributes} }}{self.format_head(printer)}"


class Map(WithPayload, name="linalg.map"):
    """Applies its body to the elements of operands that have one shape.

    linalg.map { math.exp } ins(%row : memref<8xf32>) outs(%row : memref<8xf32>)
    """

    inputs: Sequence[Value] = variadic(_Array)
    init: Value = operand(_Array)
    body: ir.Region = region("one", key="mapper")
    result_name = "mapped"

    @property
    def indexing_maps(self) -> Sequence[ir.AffineMap]:
        return [ir.AffineMap.identity(len(shape_of(self.init)))] * len(self._operands)

    def version_fault(self) -> str | None:
        if len(self._regions) == 1 and self.body.has_one_block:
            if len(self.body.arguments) == len(self._operands) - 1:
                return "the mapper has no argument for the init, as in MLIR 21 and older"
        return super().version_fault()

    def verify(self) -> None:
        arguments = self.body.arguments
        if len(self.operands) != len(arguments):
            raise Invalid(
                "expects number of operands to match the arity of mapper, but got: "
                f"{len(self.operands)} and {len(arguments)}"
            )
        for value, argument in zip(self.inputs, arguments, strict=False):
            if element_of(value) is not argument.type:
                raise Invalid(
                    f"expected element type of input '{element_of(value)}' to match bbArg type "
                    f"'{argument.type}'"
                )
        for value in self.inputs:
            if shape_of(value) != shape_of(self.init):
                raise Invalid(
                    f"expected shape of input ({_listed(shape_of(value))}) to match shape of "
                    f"output ({_listed(shape_of(self.init))})"
                )


class Reduce(WithPayload, name="linalg.reduce"):
    """Folds some `dimensions` of each input into its init.

    linalg.reduce { arith.addf } ins(%m : memref<8x8xf32>) outs(%row : memref<8xf32>)
        dimensions = [0]
    """

    arrays: Sequence[Value] = variadic(_Array)
    dimensions: Sequence[int] = attribute(
        kinds.Dense64.where(
            "should be in increasing order", lambda all: not any(a >= b for a, b in pairwise(all))
        )
    )
    body: ir.Region = region("one", key="combiner")
    list_key, result_name = "dimensions", "reduced"

    def init_positions(self) -> range:
        return range(len(self._operands) // 2, len(self._operands))

    @classmethod
    def payload_operands(cls, arguments: Sequence[Value]) -> tuple[Value, ...]:
        return (*arguments[1:], *arguments[:1])

    @property
    def iterator_types(self) -> Sequence[str]:
        loops = range(len(shape_of(self._operands[0])))
        return ["reduction" if loop in self.dimensions else "parallel" for loop in loops]

    @property
    def indexing_maps(self) -> Sequence[ir.AffineMap]:
        rank, count = len(self.iterator_types), len(self.inits)
        kept = projection(rank, [loop for loop in range(rank) if loop not in self.dimensions])
        return [ir.AffineMap.identity(rank)] * count + [kept] * count

    def verify(self) -> None:
        if not self.arrays or len(self.arrays) % 2:
            raise Invalid("expected as many inits as inputs, and at least one")
        for what, values in ("input", self.inputs), ("output", self.inits):
            for i, value in enumerate(values):
                if shape_of(value) != shape_of(values[0]):
                    raise Invalid(
                        f"expects all {what}s to have the same shapes. Shape at {what}-index {i} "
                        f"is not equal to the shape at {what}-index 0."
                    )
        shape, init = shape_of(self.inputs[0]), shape_of(self.inits[0])
        if not all(0 <= dimension < len(shape) for dimension in self.dimensions):
            raise Invalid(f"dimensions for reduction should be in the range [0, {len(shape) - 1}].")
        kept = tuple([size for i, size in enumerate(shape) if i not in self.dimensions])
        if len(kept) != len(init):
            raise Invalid(
                f"number of dimensions after reduction {len(kept)} doesn't match the init rank "
                f"{len(init)}"
            )
        if kept != init:
            raise Invalid(
                f"init dimensions [{_listed(init)}] doesn't match input dimensions after "
                f"reduction [{_listed(kept)}]"
            )
        if len(self.body.arguments) != len(self.arrays):
            raise Invalid("mismatching number of operands and block arguments")
        for i, (value, argument) in enumerate(zip(self.arrays, self.body.arguments, strict=True)):
            if element_of(value) is not argument.type:
                raise Invalid(
                    f"{'output' if i in self.init_positions() else 'input'} element type "
                    f"'{element_of(value)}' does not match corresponding block argument type "
                    f"'{argument.type}'"
                )


class Rearranging(Primitive):
    """Copies elements without changing them."""

    input: Value = operand(_Array)
    init: Value = operand(_Array)
    body: ir.Region = region("one", key="region")

    def complete(self) -> None:
        block = self.body.insert(ir.Block(map(element_of, self.operands)))
        block.insert(Yield(block.arguments[:1]))

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        return cls.assemble(*cls.parse_head(parser))

    def format(self, printer: Printer) -> str:
        return self.format_head(printer)


class Transpose(Rearranging, name="linalg.transpose"):
    """Dimension `i` of the result is dimension `permutation[i]` of the input.

    %new = memref.alloc() : memref<8x8xf32>
    linalg.transpose ins(%m : memref<8x8xf32>) outs(%new : memref<8x8xf32>) permutation = [1, 0]
    """

    permutation: Sequence[int] = attribute(kinds.Dense64)
    list_key, result_name = "permutation", "transposed"

    @property
    def indexing_maps(self) -> Sequence[ir.AffineMap]:
        rank = len(order := self.permutation)
        return [projection(rank, map(order.index, range(rank))), ir.AffineMap.identity(rank)]

    def verify(self) -> None:
        order, shape, init = self.permutation, shape_of(self.input), shape_of(self.init)
        if sorted(order) != list(range(len(order))):
            raise Invalid("permutation is not valid")
        if len(shape) != len(init):
            raise Invalid(f"input rank {len(shape)} does not match init rank {len(init)}")
        if len(order) != len(shape):
            raise Invalid(
                f"size of permutation {len(order)} does not match the argument rank {len(shape)}"
            )
        for i, source in enumerate(order):
            if init[i] != shape[source]:
                raise Invalid(
                    f"dim(result, {i}) = {init[i]} doesn't match "
                    f"dim(input, permutation[{i}]) = {shape[source]}"
                )


class Broadcast(Rearranging, name="linalg.broadcast"):
    """Repeats the input along the `dimensions` of the init that it lacks.

    linalg.broadcast ins(%row : memref<8xf32>) outs(%m : memref<8x8xf32>) dimensions = [0]
    """

    dimensions: Sequence[int] = attribute(kinds.Dense64)
    list_key, result_name = "dimensions", "broadcasted"

    @property
    def kept(self) -> list[int]:
        """The dimension of the init that each one of the input becomes."""
        return [i for i in range(len(shape_of(self.init))) if i not in self.dimensions]

    @property
    def indexing_maps(self) -> Sequence[ir.AffineMap]:
        rank = len(shape_of(self.init))
        return [projection(rank, self.kept), ir.AffineMap.identity(rank)]

    def verify(self) -> None:
        added, shape, init = self.dimensions, shape_of(self.input), shape_of(self.init)
        if len(shape) + len(added) != len(init):
            raise Invalid(
                "input rank plus added dimensions does not match init rank. input rank: "
                f"{len(shape)}, dimensions size: {len(added)}, init rank: {len(init)}"
            )
        for i, dimension in enumerate(added):
            if not 0 <= dimension < len(init):
                raise Invalid(
                    f"dimension {i} is out of range. expected range: [0, {len(init) - 1}], "
                    f"got: {dimension}"
                )
        for i, (size, kept) in enumerate(zip(shape, self.kept, strict=False)):
            if size != init[kept]:
                raise Invalid(
                    f"input dim {i} should match init dim {kept}. input: {size}, init: {init[kept]}"
                )
