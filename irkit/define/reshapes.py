"""What tensors and memrefs share about splitting and merging neighbouring dimensions."""

from __future__ import annotations

import math
from collections.abc import Sequence

from irkit import ir
from irkit.define import kinds
from irkit.define.constraints import AnyShaped, Index
from irkit.define.fields import attribute, operand, returns, variadic
from irkit.ir import Invalid, Value
from irkit.text.syntax.index_lists import merge_indices

Groups = Sequence[Sequence[int]]
"""For each dimension of the collapsed shape, the dimensions of the expanded one that make it up."""

Reassociation = kinds.ArrayOf(kinds.Int64Array, "Array of 64-bit integer array attributes")


def merged_size(sizes: Sequence[int]) -> int:
    return ir.DYNAMIC if ir.DYNAMIC in sizes else ir.i64.wrap(math.prod(sizes))


def merged_shape(shape: Sequence[int], groups: Groups) -> tuple[int, ...]:
    return tuple(merged_size([shape[dimension] for dimension in group]) for group in groups)


class Reassociating(ir.Op):
    source: Value = operand(AnyShaped, key="src")
    reassociation: Groups = attribute(Reassociation)
    result: Value = returns(AnyShaped)


class Collapsing(Reassociating):
    syntax = "$source $reassociation attr-dict `:` type($source) `into` type($result)"


class Expanding(Reassociating):
    sizes: Sequence[Value] = variadic(Index, key="output_shape")
    static_sizes: Sequence[int] = attribute(kinds.Dense64, key="static_output_shape")
    syntax = """$source $reassociation `output_shape`
        custom<DynamicIndexList>($sizes, $static_sizes) attr-dict
        `:` type($source) `into` type($result)"""

    @property
    def mixed_sizes(self) -> list[Value | int]:
        return merge_indices(self.sizes, self.static_sizes)

    def verify_sizes(self, rank: int, noun: str) -> None:
        static = self.static_sizes
        if len(static) != rank:
            raise Invalid(
                f"expected number of static shape {noun} to be equal to the output rank "
                f"({rank}) but found {len(static)} inputs instead"
            )
        if (dynamic := static.count(ir.DYNAMIC)) != len(self.sizes):
            raise Invalid(
                "mismatch in dynamic dims in output_shape and static_output_shape: "
                f"static_output_shape has {dynamic} dynamic dims "
                f"while output_shape has {len(self.sizes)} values"
            )
