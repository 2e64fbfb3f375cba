"""Ops that put tensors into a larger one."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from typing import Self

from irkit import ir
from irkit.define import (
    ImplicitTerminator,
    Index,
    Invalid,
    Pure,
    RankedTensor,
    Value,
    attribute,
    kinds,
    operand,
    region,
    returns,
    signature_only,
    variadic,
)
from irkit.define.slices import Mixed
from irkit.define.traits import NamesResult
from irkit.dialects.tensor.creation import Yield
from irkit.dialects.tensor.types import ranked
from irkit.ir.shaped import compatible_sizes
from irkit.ir.strides import add_sizes
from irkit.text import merge_indices, split_indices
from irkit.text.syntax.index_lists import verify_index_list


def concatenated_type(dim: int, inputs: Sequence[Value]) -> ir.TensorType:
    types = list(map(ranked, inputs))
    shape = []
    for i, sizes in enumerate(zip(*(type.shape for type in types), strict=True)):
        if i != dim and len(set(sizes) - {ir.DYNAMIC}) > 1:
            raise Invalid(
                f"static concatenation size mismatch along non-concatenated dimension {i}"
            )
        shape.append(reduce(add_sizes, sizes) if i == dim else max(sizes))
    return ir.TensorType(tuple(shape), types[0].element)


class Concat(Pure, NamesResult, name="tensor.concat"):
    """Joins tensors along one dimension. Other sizes that disagree are undefined.

    %r = tensor.concat dim(0) %t, %t : (tensor<8x8xf32>, tensor<8x8xf32>) -> tensor<16x8xf32>
    """

    dim: int = attribute(kinds.Int64)
    inputs: Sequence[Value] = variadic(RankedTensor)
    result: Value = returns(RankedTensor)
    syntax = "`dim` `(` $dim `)` $inputs attr-dict `:` functional-type(operands, results)"

    @classmethod
    def of(cls, dim: int, inputs: Sequence[Value]) -> Self:
        return cls(dim, inputs, result_types=[concatenated_type(dim, inputs)])

    @signature_only
    def verify(self) -> None:
        types, result = list(map(ranked, self.inputs)), ranked(self.result)
        if not types:
            raise Invalid("requires at least one input")
        if any(type.rank != result.rank for type in types):
            raise Invalid("rank of concatenated inputs must match result rank")
        if any(type.element is not result.element for type in types):
            raise Invalid("inputs and result element type must match")
        if not 0 <= self.dim < result.rank:
            raise Invalid("concatenation dim must be less than the tensor rank")
        inferred = concatenated_type(self.dim, self.inputs)
        if not compatible_sizes(inferred.shape, result.shape):
            raise Invalid(
                f"result type '{result}'does not match inferred shape '{inferred}' static sizes"
            )


def padded_type(source: ir.TensorType, low: Sequence[int], high: Sequence[int]) -> ir.TensorType:
    sizes = zip(source.shape, low, high, strict=True)
    return ir.TensorType(tuple(reduce(add_sizes, parts) for parts in sizes), source.element)


class Pad(Pure, NamesResult, ImplicitTerminator, name="tensor.pad"):
    """A tensor with a border, whose elements the region computes from their indices.

    %r = tensor.pad %t low[1, %i] high[1, 0] {
    ^bb0(%k: index, %l: index):
      tensor.yield %x : f32
    } : tensor<8x8xf32> to tensor<10x?xf32>
    """

    source: Value = operand(RankedTensor)
    low: Sequence[Value] = variadic(Index)
    high: Sequence[Value] = variadic(Index)
    static_low: Sequence[int] = attribute(kinds.Dense64)
    static_high: Sequence[int] = attribute(kinds.Dense64)
    body: ir.Region = region("one", key="region")
    nofold: bool = attribute(kinds.Unit, default=False)
    result: Value = returns(RankedTensor)
    syntax = """$source (`nofold` $nofold^)?
        `low` `` custom<DynamicIndexList>($low, $static_low)
        `high` `` custom<DynamicIndexList>($high, $static_high)
        $body attr-dict `:` type($source) `to` type($result)"""
    terminator = "tensor.yield"
    result_name = "padded"

    @classmethod
    def of(
        cls,
        source: Value,
        low: Mixed,
        high: Mixed,
        border: Value | ir.Region,
        type: ir.Type | None = None,
        nofold: bool = False,
    ) -> Self:
        """With one value all round, or a region. The type is inferred unless it is given."""
        if isinstance(border, Value):
            block = ir.Block([ir.index] * len(low))
            block.insert(Yield(border))
            border = ir.Region(block)
        (lows, static_low), (highs, static_high) = split_indices(low), split_indices(high)
        type = type or padded_type(ranked(source), static_low, static_high)
        return cls(
            source, lows, highs, static_low, static_high, border, nofold, result_types=[type]
        )

    @property
    def mixed_low(self) -> list[Value | int]:
        return merge_indices(self.low, self.static_low)

    @property
    def mixed_high(self) -> list[Value | int]:
        return merge_indices(self.high, self.static_high)

    @property
    def padding_value(self) -> Value | None:
        """The value of the whole border, if it is a constant or comes from outside the region."""
        block = self.body.entry
        [value] = block.terminator.operands
        if value.op is None:
            return None if value in block.arguments else value
        return value if value.op.is_constant or value.op.block is not block else None

    @signature_only
    def verify(self) -> None:
        source, result = ranked(self.source), ranked(self.result)
        if not source.rank == len(self.static_low) == len(self.static_high):
            raise Invalid(
                f"failed to infer expectedType from sourceType '{source}', "
                f"specified resultType is '{result}'",
                bare=True,
            )
        expected = padded_type(source, self.static_low, self.static_high)
        sizes = zip(expected.shape, result.shape, strict=False)
        if result.rank != source.rank or any(a not in (b, ir.DYNAMIC) for a, b in sizes):
            message = f"specified type '{result}' does not match the inferred type '{expected}'"
            raise Invalid(message, bare=True)
        for what, dynamic, static in (
            ("low", self.low, self.static_low),
            ("high", self.high, self.static_high),
        ):
            verify_index_list(what, source.rank, dynamic, static)

    def verify_regions(self) -> None:
        result, arguments = ranked(self.result), self.body.arguments
        if len(arguments) != result.rank:
            raise Invalid(f"expected the block to have {result.rank} arguments", bare=True)
        for number, argument in enumerate(arguments, 1):
            if argument.type is not ir.index:
                raise Invalid(f"expected block argument {number} to be an index")
        if ir.types_of(self.body.entry.terminator.operands) != (result.element,):
            raise Invalid("expected yield type to match shape element type")
