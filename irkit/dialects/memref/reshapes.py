"""Views that split or merge neighbouring dimensions."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Self

from irkit import ir
from irkit.define import Invalid, Value, operand, signature_only
from irkit.define.reshapes import Collapsing, Expanding, Groups, Reassociating, merged_size
from irkit.dialects.memref.types import StridedMemRef, agree, ranked, strided_layout
from irkit.dialects.memref.views import StridedView
from irkit.ir.strides import has_identity_layout, multiply_sizes
from irkit.text import split_indices


def _verify_groups(collapsed: Sequence[int], expanded: Sequence[int], groups: Groups) -> None:
    if len(groups) != len(collapsed):
        raise Invalid(
            f"invalid number of reassociation groups: "
            f"found {len(groups)}, expected {len(collapsed)}"
        )
    covered = 0
    for position, (size, group) in enumerate(zip(collapsed, groups, strict=True)):
        for dimension in group:
            if dimension != covered:
                raise Invalid("reassociation indices must be contiguous")
            if dimension >= len(expanded):
                raise Invalid(f"reassociation index {dimension} is out of bounds")
            covered += 1
        merged = merged_size([expanded[dimension] for dimension in group])
        if (size == ir.DYNAMIC) != (merged == ir.DYNAMIC):
            raise Invalid(
                f"collapsed dim ({position}) must be dynamic if and only if "
                "reassociation group is dynamic"
            )
        if size != merged:
            raise Invalid(
                f"collapsed dim size ({size}) must equal reassociation group size ({merged})"
            )
    if not collapsed:
        if any(size != 1 for size in expanded):
            raise Invalid("rank 0 memrefs can only be extended/collapsed with/from ones")
    elif covered != len(expanded):
        raise Invalid(
            f"expanded rank ({len(expanded)}) inconsistent with "
            f"number of reassociation indices ({covered})"
        )


def expanded_type(source: ir.MemRefType, shape: Sequence[int], groups: Groups) -> ir.MemRefType:
    if has_identity_layout(source):
        return source.replace(shape=tuple(shape), layout=None)
    layout, strides = strided_layout(source), [1] * len(shape)
    for stride, group in zip(layout.strides, groups, strict=True):
        for dimension in reversed(group):
            strides[dimension] = stride
            stride = multiply_sizes(stride, shape[dimension])
    return source.replace(shape=tuple(shape), layout=layout.replace(strides=tuple(strides)))


def _merged_stride(sizes: Sequence[int], strides: Sequence[int]) -> int:
    """The stride of merged dimensions. Raises `Invalid` if they are known to leave gaps."""
    if not sizes:
        return 1
    # A dimension of size 1 can have any stride, and a dynamic one may turn out to be such.
    inner = max((i for i, size in enumerate(sizes) if size != 1), default=0)
    merged = expected = ir.DYNAMIC if inner and sizes[inner] == ir.DYNAMIC else strides[inner]
    for i in reversed(range(len(sizes) - 1)):
        expected = multiply_sizes(expected, sizes[i + 1])
        if sizes[i] != 1 and not agree(expected, strides[i]):
            raise Invalid("invalid source layout map or collapsing non-contiguous dims")
    return merged


def collapsed_type(source: ir.MemRefType, groups: Groups) -> ir.MemRefType:
    def grouped(values: Sequence[int]) -> list[list[int]]:
        return [[values[dimension] for dimension in group] for group in groups]

    sizes = grouped(source.shape)
    shape = tuple(map(merged_size, sizes))
    if has_identity_layout(source):
        return source.replace(shape=shape, layout=None)
    layout = strided_layout(source)
    strides = tuple(map(_merged_stride, sizes, grouped(layout.strides)))
    return source.replace(shape=shape, layout=layout.replace(strides=strides))


class Regrouping(StridedView, Reassociating):
    source: Value = operand(StridedMemRef, key="src")

    def _wrong_direction(self, what: str, relation: str) -> Invalid:
        source, result = ranked(self.source).rank, ranked(self.result).rank
        return Invalid(
            f"has source rank {source} and result rank {result}. "
            f"This is not {what} ({source} {relation} {result})."
        )

    def _verify_result(self, what: str, expected: ir.MemRefType) -> None:
        if (found := self.result.type) is not expected:
            message = f"expected {what} type to be '{expected}' but found '{found}'"
            raise Invalid(message, culprit=found)


class ExpandShape(Expanding, Regrouping, name="memref.expand_shape"):
    """Splits each dimension into a group of them.

    %r = memref.expand_shape %row [[0, 1]] output_shape [2, 4] : memref<8xf32> into memref<2x4xf32>
    """

    @classmethod
    def of(cls, source: Value, groups: Groups, sizes: Sequence[Value | int]) -> Self:
        dynamic, static = split_indices(sizes)
        type = expanded_type(ranked(source), static, groups)
        return cls(source, groups, dynamic, static, result_types=[type])

    @signature_only
    def verify(self) -> None:
        source, result, static = ranked(self.source), ranked(self.result), self.static_sizes
        if source.rank > result.rank:
            raise self._wrong_direction("an expansion", ">")
        _verify_groups(source.shape, result.shape, self.reassociation)
        self._verify_result("expanded", expanded_type(source, result.shape, self.reassociation))
        self.verify_sizes(result.rank, "bounds")
        for position, size in enumerate(result.shape):
            if size not in (ir.DYNAMIC, static[position]):
                raise Invalid(f"invalid output shape provided at pos {position}")


class CollapseShape(Collapsing, Regrouping, name="memref.collapse_shape"):
    """Merges each group of dimensions, which must be contiguous in memory, into one.

    %flat = memref.collapse_shape %m [[0, 1]] : memref<8x8xf32> into memref<64xf32>
    """

    @classmethod
    def of(cls, source: Value, groups: Groups) -> Self:
        return cls(source, groups, result_types=[collapsed_type(ranked(source), groups)])

    @signature_only
    def verify(self) -> None:
        source, result = ranked(self.source), ranked(self.result)
        if source.rank < result.rank:
            raise self._wrong_direction("a collapse", "<")
        _verify_groups(result.shape, source.shape, self.reassociation)
        self._verify_result("collapsed", collapsed_type(source, self.reassociation))
