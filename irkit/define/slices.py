"""What slices of tensors and of memrefs share: offsets, sizes and strides."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Sequence

from irkit import ir
from irkit.define import kinds
from irkit.define.constraints import AnyShaped, Index
from irkit.define.fields import attribute, operand, variadic
from irkit.define.stages import signature_only
from irkit.define.versions import OnceValid
from irkit.ir import Invalid, Value
from irkit.text.syntax.index_lists import merge_indices, verify_index_list

SLICE_SYNTAX = """`` custom<DynamicIndexList>($offsets, $static_offsets)
    custom<DynamicIndexList>($sizes, $static_sizes)
    custom<DynamicIndexList>($strides, $static_strides)"""

Mixed = Sequence[Value | int]


def _verify_same_length(name: str, a: Sequence[int], other_name: str, b: Sequence[int]) -> None:
    if len(a) != len(b):
        raise Invalid(
            f"expected mixed {name} rank to match mixed {other_name} rank ({len(a)} vs {len(b)}) "
            "so the rank of the result type is well-formed.",
            bare=True,
        )


class HasSource(ir.Op):
    """A family that derives from this and follows `Slicing` puts its operands before the lists."""

    source: Value = operand(AnyShaped)


class Slicing(HasSource):
    """Each static list has `DYNAMIC` wherever the next value of its operands stands."""

    offsets: Sequence[Value] = variadic(Index)
    sizes: Sequence[Value] = variadic(Index)
    strides: Sequence[Value] = variadic(Index)
    static_offsets: Sequence[int] = attribute(kinds.Dense64)
    static_sizes: Sequence[int] = attribute(kinds.Dense64)
    static_strides: Sequence[int] = attribute(kinds.Dense64)

    @property
    @abstractmethod
    def list_lengths(self) -> tuple[int, int]:
        """How many offsets there must be, and how many sizes and strides."""

    @property
    def mixed_offsets(self) -> list[Value | int]:
        return merge_indices(self.offsets, self.static_offsets)

    @property
    def mixed_sizes(self) -> list[Value | int]:
        return merge_indices(self.sizes, self.static_sizes)

    @property
    def mixed_strides(self) -> list[Value | int]:
        return merge_indices(self.strides, self.static_strides)

    @property
    def mixed_lists(self) -> tuple[Mixed, Mixed, Mixed]:
        return self.mixed_offsets, self.mixed_sizes, self.mixed_strides

    @signature_only
    def verify(self) -> None:
        offsets, sizes, strides = self.static_offsets, self.static_sizes, self.static_strides
        lists = {
            "size": (self.sizes, sizes),
            "stride": (self.strides, strides),
            "offset": (self.offsets, offsets),
        }
        for what, (dynamic, static) in lists.items():
            if len(dynamic) != (count := static.count(ir.DYNAMIC)):
                raise (OnceValid if -1 in static else Invalid)(  # -1 once stood for `?`
                    f"expected the number of '{what}s' to match the number of dynamic entries "
                    f"in 'static_{what}s' ({len(dynamic)} vs {count})",
                    bare=True,
                )
        offset_count, rank = self.list_lengths
        if not len(offsets) == offset_count == 1:
            _verify_same_length("offsets", offsets, "sizes", sizes)
        _verify_same_length("sizes", sizes, "strides", strides)
        verify_index_list("offset", offset_count, self.offsets, offsets)
        verify_index_list("size", rank, self.sizes, sizes)
        for what, numbers in ("offsets", offsets), ("sizes", sizes):
            for number in numbers:
                if ir.DYNAMIC < number < 0:
                    message = f"expected {what} to be non-negative, but got {number}"
                    raise Invalid(message, bare=True)


def dropped_ones(full: Sequence[int], reduced: Sequence[int]) -> set[int] | None:
    """Which dimensions of size 1 `reduced` lacks. None if the shapes differ in any other way."""
    dropped, kept = set(), 0
    for dimension, size in enumerate(full):
        if kept < len(reduced) and size == reduced[kept]:
            kept += 1
        elif size == 1:
            dropped.add(dimension)
        else:
            return None
    return dropped if kept == len(reduced) else None


def bounds_fault(
    shape: Sequence[int], offsets: Sequence[int], sizes: Sequence[int], strides: Sequence[int]
) -> str | None:
    """How a slice is known to run past the end of a shape, if it is."""
    lists = shape, offsets, sizes, strides
    for i, (bound, offset, size, stride) in enumerate(zip(*lists, strict=True)):
        if ir.DYNAMIC in (bound, offset):
            continue
        if offset >= bound:
            return f"offset {i} is out-of-bounds: {offset} >= {bound}"
        last = offset + (size - 1) * stride
        if ir.DYNAMIC not in (size, stride) and last >= bound:
            return f"slice along dimension {i} runs out-of-bounds: {last} >= {bound}"
    return None


def verify_dynamic_sizes(type: ir.RankedType, sizes: Sequence[Value]) -> None:
    expected = type.shape.count(ir.DYNAMIC)
    if len(sizes) != expected:
        raise Invalid(f"incorrect number of dynamic sizes, has {len(sizes)}, expected {expected}")
