"""Ops that combine the elements of one vector."""

from __future__ import annotations

from collections.abc import Sequence

from irkit import ir
from irkit.define import (
    AnyVector,
    Derived,
    Invalid,
    Pure,
    SameType,
    Value,
    attribute,
    kinds,
    operand,
    optional,
    returns,
    signature_only,
)
from irkit.dialects.arith.attributes import FastMath
from irkit.dialects.vector.attributes import CombiningKind, can_combine
from irkit.dialects.vector.masks import Maskable
from irkit.dialects.vector.shapes import (
    RankedVector,
    dims_of,
    mask_for,
    same_element,
    vector_or_scalar,
    vector_type,
)


class Reduction(Pure, Maskable, name="vector.reduction"):
    """Combines all elements of a 1-D or 0-D vector, and the accumulator if there is one.

    %r = vector.reduction <add>, %v, %x : vector<4xf32> into f32
    """

    kind: str = attribute(CombiningKind)
    source: Value = operand(AnyVector, key="vector")
    acc: Value | None = optional(default=None)
    fastmath: frozenset[str] = attribute(FastMath, default=frozenset())
    result: Value = returns(key="dest")
    rules = (
        same_element("source", "result", "source operand and result"),
        SameType("result", "acc", summary="dest and acc have the same type"),
        Derived("result", "source", ir.element_type),
    )
    syntax = """$kind `,` $source (`,` $acc^)? (`fastmath` `` $fastmath^)? attr-dict
        `:` type($source) `into` type($result)"""

    def mask_type(self) -> ir.VectorType:
        return mask_for(self.source)

    @signature_only
    def verify(self) -> None:
        if (rank := vector_type(self.source).rank) > 1:
            raise Invalid(f"unsupported reduction rank: {rank}", culprit=self.source)
        if not can_combine(self.kind, self.result.type):
            raise Invalid(
                f"unsupported reduction type ''{self.result.type}'' for kind '{self.kind}'"
            )


class MultiReduction(Pure, Maskable, name="vector.multi_reduction"):
    """Combines along the listed dimensions, starting from the accumulator.

    %r = vector.multi_reduction <add>, %grid, %v [0] : vector<2x4xf32> to vector<4xf32>
    """

    kind: str = attribute(CombiningKind)
    source: Value = operand(RankedVector)
    acc: Value = operand()
    reduction_dims: Sequence[int] = attribute(kinds.Dense64)
    result: Value = returns(key="dest")
    rules = (
        SameType("result", "acc"),
        same_element("source", "result", "source operand and result"),
    )
    syntax = """$kind `,` $source `,` $acc attr-dict $reduction_dims
        `:` type($source) `to` type($result)"""

    @property
    def kept_dims(self) -> list[int]:
        reduced = set(self.reduction_dims)
        return [dim for dim in range(vector_type(self.source).rank) if dim not in reduced]

    def mask_type(self) -> ir.VectorType:
        return mask_for(self.source)

    @signature_only
    def verify(self) -> None:
        source, result = vector_type(self.source), self.result.type
        dims = dims_of(source)
        if result is not vector_or_scalar([dims[dim] for dim in self.kept_dims], source.element):
            raise Invalid(
                f"destination type '{result}' is incompatible with source type '{source}'",
                culprit=result,
            )


class Scan(Pure, name="vector.scan"):
    """The running combination along one dimension, and its last value.

    %sums, %last = vector.scan <add>, %grid, %v {inclusive = true, reduction_dim = 0 : i64}
        : vector<2x4xf32>, vector<4xf32>
    """

    kind: str = attribute(CombiningKind)
    source: Value = operand(RankedVector)
    initial_value: Value = operand(AnyVector)
    reduction_dim: int = attribute(kinds.Int64)
    inclusive: bool = attribute(kinds.Bool)
    dest: Value = returns(RankedVector)
    accumulated_value: Value = returns(AnyVector)
    rules = (SameType("source", "dest"), SameType("initial_value", "accumulated_value"))
    syntax = """$kind `,` $source `,` $initial_value attr-dict
        `:` type($source) `,` type($initial_value)"""

    def result_names(self) -> Sequence[str | None]:
        return ("dest", "accumulated_value")

    @signature_only
    def verify(self) -> None:
        source, initial = vector_type(self.source), vector_type(self.initial_value)
        scanned = self.reduction_dim
        if scanned >= source.rank:
            raise Invalid(f"reduction dimension {scanned} has to be less than {source.rank}")
        if initial.rank != source.rank - 1:
            raise Invalid(f"initial value rank {initial.rank} has to be equal to {source.rank - 1}")
        others = tuple([size for dim, size in enumerate(source.shape) if dim != scanned])
        if initial.shape != others:
            raise Invalid("incompatible input/initial value shapes", culprit=self.initial_value)
        if not can_combine(self.kind, source.element):
            raise Invalid(f"unsupported reduction type '{source.element}' for kind '{self.kind}'")
