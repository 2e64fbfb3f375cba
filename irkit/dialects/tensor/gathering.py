"""Reading and replacing the parts at a list of coordinates."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from typing import Self

from irkit import ir
from irkit.define import (
    Invalid,
    Pure,
    RankedTensor,
    SignlessIntegerOrIndex,
    Value,
    attribute,
    kinds,
    operand,
    returns,
    signature_only,
)
from irkit.define.traits import NamesResult
from irkit.dialects.tensor.types import ranked

_Coordinates = RankedTensor.where(
    "ranked tensor of signless integer or index values",
    lambda type: SignlessIntegerOrIndex.accepts(type.element),
)


def gathered_type(
    whole: Value, indices: Value, dims: Sequence[int], is_reduced: bool = False
) -> ir.TensorType:
    """One part for each coordinate. The indexed dimensions have size 1, or are left out."""
    type = ranked(whole)
    part = [
        1 if i in dims else n for i, n in enumerate(type.shape) if not is_reduced or i not in dims
    ]
    return type.replace(shape=(*ranked(indices).shape[:-1], *part))


def _verify_dims(key: str, dims: Sequence[int], role: str, whole: Value, indices: Value) -> None:
    rank = ranked(whole).rank
    faults = {
        "must be non-empty": not dims,
        f"overflow {role} rank": len(dims) > rank,
        "length must match the size of last dimension of indices": (
            ranked(indices).shape[-1:] != (len(dims),)
        ),
        "value must be non-negative": any(dim < 0 for dim in dims),
        f"value must be smaller than {role} rank": any(dim >= rank for dim in dims),
        "values must be strictly increasing": any(a >= b for a, b in pairwise(dims)),
    }
    for fault, is_found in faults.items():
        if is_found:
            raise Invalid(f"{key} {fault}")


def _verify_parts(
    role: str, parts: Value, whole: Value, indices: Value, dims: Sequence[int]
) -> None:
    full, reduced = (gathered_type(whole, indices, dims, flag) for flag in (False, True))
    if parts.type not in (full, reduced):
        raise Invalid(
            f"{role} type mismatch: expected '{full}' or its rank-reduced variant '{reduced}' "
            f"(got: '{parts.type}')"
        )


class Gather(Pure, NamesResult, name="tensor.gather"):
    """The parts at the coordinates along the last dimension of `indices`.

    %rows = tensor.from_elements %i, %j : tensor<2x1xindex>
    %r = tensor.gather %t[%rows] gather_dims([0])
        : (tensor<8x8xf32>, tensor<2x1xindex>) -> tensor<2x8xf32>
    """

    source: Value = operand(RankedTensor)
    indices: Value = operand(_Coordinates)
    dims: Sequence[int] = attribute(kinds.Dense64, key="gather_dims")
    unique: bool = attribute(kinds.Unit, default=False)
    result: Value = returns(RankedTensor)
    syntax = """$source `[` $indices `]` `gather_dims` `(` $dims `)` (`unique` $unique^)?
        attr-dict `:` functional-type(operands, results)"""

    @classmethod
    def of(cls, source: Value, indices: Value, dims: Sequence[int]) -> Self:
        return cls(source, indices, dims, result_types=[gathered_type(source, indices, dims)])

    @signature_only
    def verify(self) -> None:
        _verify_dims("gather_dims", self.dims, "source", self.source, self.indices)
        _verify_parts("result", self.result, self.source, self.indices, self.dims)


class Scatter(Pure, NamesResult, name="tensor.scatter"):
    """`dest` with the parts at some coordinates replaced. Equal coordinates are undefined.

    %rows = tensor.from_elements %i, %j : tensor<2x1xindex>
    %parts = tensor.splat %x : tensor<2x8xf32>
    %r = tensor.scatter %parts into %t[%rows] scatter_dims([0]) unique
        : (tensor<2x8xf32>, tensor<8x8xf32>, tensor<2x1xindex>) -> tensor<8x8xf32>
    """

    source: Value = operand(RankedTensor)
    dest: Value = operand(RankedTensor)
    indices: Value = operand(_Coordinates)
    dims: Sequence[int] = attribute(kinds.Dense64, key="scatter_dims")
    unique: bool = attribute(kinds.Unit, default=False)
    result: Value = returns(RankedTensor)
    syntax = """$source `into` $dest `[` $indices `]` `scatter_dims` `(` $dims `)`
        (`unique` $unique^)? attr-dict `:` functional-type(operands, results)"""

    @classmethod
    def of(cls, source: Value, dest: Value, indices: Value, dims: Sequence[int]) -> Self:
        return cls(source, dest, indices, dims, unique=True, result_types=[dest.type])

    @signature_only
    def verify(self) -> None:
        _verify_dims("scatter_dims", self.dims, "dest", self.dest, self.indices)
        if not self.unique:
            raise Invalid("requires 'unique' attribute to be set")
        _verify_parts("source", self.source, self.dest, self.indices, self.dims)
