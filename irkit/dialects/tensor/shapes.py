"""Asking for a tensor's shape, and changing what its type says."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Self

from irkit import define, ir
from irkit.define import (
    AnyFloat,
    AnyInteger,
    AnyTensor,
    Index,
    NoEffects,
    Pure,
    Value,
    integer_of,
    operand,
    returns,
    tensor_of,
)
from irkit.define.traits import NamesResult
from irkit.ir.shaped import compatible_shapes

_HasDimensions = AnyTensor.where(
    "non-0-ranked or unranked tensor",
    lambda type: not isinstance(type, ir.TensorType) or type.rank > 0,
)
_OfNumbers = tensor_of(
    (AnyInteger | AnyFloat).called(
        "signless integer or unsigned integer or signed integer or floating-point"
    )
)


class Dim(NoEffects, NamesResult, name="tensor.dim"):
    """The size of a dimension. One that the tensor lacks is undefined.

    %r = tensor.dim %t, %i : tensor<8x8xf32>
    """

    source: Value = operand(_HasDimensions)
    index: Value = operand(Index)
    result: Value = returns(Index)
    syntax = "attr-dict $source `,` $index `:` type($source)"

    def is_speculatable(self) -> bool:
        index, type = integer_of(self.index), self.source.type
        return index is not None and isinstance(type, ir.TensorType) and 0 <= index < type.rank


class Rank(Pure, NamesResult, name="tensor.rank"):
    """The number of dimensions.

    %r = tensor.rank %t : tensor<8x8xf32>
    """

    tensor: Value = operand(AnyTensor)
    result: Value = returns(Index)
    syntax = "$tensor attr-dict `:` type($tensor)"


class Retyping(Pure, define.Cast):
    source: Value = operand(AnyTensor)
    result: Value = returns(AnyTensor, key="dest")
    syntax = "$source attr-dict `:` type($source) `to` type($result)"

    @classmethod
    def of(cls, source: Value, type: ir.Type) -> Self:
        return cls(source, result_types=[type])


class Cast(Retyping, NamesResult, name="tensor.cast"):
    """The same tensor, with more or less of its shape in its type. A false size is undefined.

    %r = tensor.cast %t : tensor<8x8xf32> to tensor<?x8xf32>
    """

    @classmethod
    def can_cast(cls, inputs: Sequence[ir.Type], outputs: Sequence[ir.Type]) -> bool:
        types = [*inputs, *outputs]
        return len(set(map(ir.element_type, types))) == 1 and compatible_shapes(types)


class Bitcast(Retyping, name="tensor.bitcast"):
    """Reads the bits of each element as another type of the same width.

    %r = tensor.bitcast %t : tensor<8x8xf32> to tensor<8x8xui32>
    """

    source: Value = operand(_OfNumbers)
    result: Value = returns(_OfNumbers, key="dest")

    @classmethod
    def can_cast(cls, inputs: Sequence[ir.Type], outputs: Sequence[ir.Type]) -> bool:
        types = [*inputs, *outputs]
        elements = map(ir.element_type, types)
        widths = {e.width for e in elements if isinstance(e, ir.IntegerType | ir.FloatType)}
        return len(widths) == 1 and compatible_shapes(types)
