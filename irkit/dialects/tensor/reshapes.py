"""The same elements in another shape."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Self

from irkit import ir
from irkit.define import (
    AnyTensor,
    Invalid,
    Pure,
    SignlessIntegerOrIndex,
    Value,
    operand,
    returns,
    signature_only,
    tensor_of,
)
from irkit.define.reshapes import Collapsing, Expanding, Groups, Reassociating, merged_shape
from irkit.define.slices import Mixed
from irkit.define.traits import NamesResult
from irkit.dialects.tensor.types import ranked
from irkit.text import split_indices

_Sizes = tensor_of(SignlessIntegerOrIndex).where(
    "1D tensor of signless integer or index values",
    lambda type: isinstance(type, ir.TensorType) and type.rank == 1,
)


class Reshape(Pure, NamesResult, name="tensor.reshape"):
    """The same elements in a shape that is read from a tensor.

    %shape = tensor.from_elements %i, %j : tensor<2xindex>
    %r = tensor.reshape %t(%shape) : (tensor<8x8xf32>, tensor<2xindex>) -> tensor<?x?xf32>
    """

    source: Value = operand(AnyTensor)
    shape: Value = operand(_Sizes)
    result: Value = returns(AnyTensor)
    syntax = "$source `(` $shape `)` attr-dict `:` functional-type(operands, results)"

    @signature_only
    def verify(self) -> None:
        source, result = self.source.type, self.result.type
        if ir.element_type(source) is not ir.element_type(result):
            raise Invalid("element types of source and destination tensor types should be the same")
        if not isinstance(result, ir.TensorType):
            return
        is_static = isinstance(source, ir.TensorType) and source.is_static and result.is_static
        if is_static and ranked(self.source).size != result.size:
            raise Invalid("source and destination tensor should have the same number of elements")
        if (length := ranked(self.shape).shape[0]) != result.rank:
            raise Invalid(
                "cannot use shape operand with dynamic length to reshape to statically-ranked "
                "tensor type"
                if length == ir.DYNAMIC
                else "length of shape operand differs from the result's tensor rank",
                culprit=self.shape,
            )


def _verify_groups(groups: Groups, rank: int) -> None:
    """The groups hold each of `rank` dimensions, in order."""
    used = 1 + max((dimension for group in groups for dimension in group), default=0)
    if groups and used != rank:
        raise Invalid(
            "expected reassociation map #0 to have size equal to the expanded rank "
            f"({rank}), but it is  {used}."
        )
    covered = 0
    for position, group in enumerate(groups):
        if list(group) != list(range(covered, covered + len(group))):
            raise Invalid(f"expected reassociation map #{position} to be valid and contiguous.")
        covered += len(group)


def _verify_merged_sizes(collapsed: Sequence[int], merged: Sequence[int]) -> None:
    for position, (size, expected) in enumerate(zip(collapsed, merged, strict=True)):
        if size != expected:
            raise Invalid(
                f"expected dimension {position} of collapsed type to be "
                + (
                    "dynamic since one or more of the corresponding dimensions in the expanded "
                    "type is dynamic"
                    if expected == ir.DYNAMIC
                    else f"static value of {expected}"
                )
            )


class Regrouping(Pure, NamesResult, Reassociating):
    source: Value = operand(AnyTensor, key="src")
    result: Value = returns(AnyTensor)

    def _verify_types(self, expanded: ir.TensorType, collapsed: ir.TensorType) -> None:
        groups = self.reassociation
        if expanded.rank < collapsed.rank:
            raise Invalid(
                f"expected the expanded type, '{expanded}' to have a higher (or same) rank "
                f"than the collapsed type, '{collapsed}'."
            )
        if collapsed.rank != len(groups):
            raise Invalid(
                f"expected collapsed rank ({collapsed.rank}) to equal the number of "
                f"reassociation maps ({len(groups)})."
            )
        _verify_groups(groups, expanded.rank)
        _verify_merged_sizes(collapsed.shape, merged_shape(expanded.shape, groups))
        if collapsed.element is not expanded.element:
            expected = ir.TensorType(collapsed.shape, expanded.element)
            raise Invalid(f"expected collapsed type to be '{expected}', but got '{collapsed}'")


class ExpandShape(Expanding, Regrouping, name="tensor.expand_shape"):
    """Splits each dimension into a group of them. Sizes that do not multiply out are undefined.

    %r = tensor.expand_shape %t [[0, 1], [2]] output_shape [2, 4, 8]
        : tensor<8x8xf32> into tensor<2x4x8xf32>
    """

    result_name = "expanded"

    @classmethod
    def of(cls, source: Value, groups: Groups, sizes: Mixed) -> Self:
        dynamic, static = split_indices(sizes)
        type = ranked(source).replace(shape=static)
        return cls(source, groups, dynamic, static, result_types=[type])

    @signature_only
    def verify(self) -> None:
        self.verify_sizes(ranked(self.result).rank, "dims")
        self._verify_types(ranked(self.result), ranked(self.source))


class CollapseShape(Collapsing, Regrouping, name="tensor.collapse_shape"):
    """Merges each group of dimensions into one.

    %r = tensor.collapse_shape %t [[0, 1]] : tensor<8x8xf32> into tensor<64xf32>
    """

    result_name = "collapsed"

    @classmethod
    def of(cls, source: Value, groups: Groups) -> Self:
        type = ranked(source)
        type = type.replace(shape=merged_shape(type.shape, groups))
        return cls(source, groups, result_types=[type])

    @signature_only
    def verify(self) -> None:
        if not all(self.reassociation):
            raise Invalid("reassociation indices must not be empty")
        self._verify_types(ranked(self.source), ranked(self.result))
