"""Reading and replacing a part that is given by offsets, sizes and strides."""

from __future__ import annotations

from abc import abstractmethod
from typing import Self

from irkit import ir
from irkit.define import (
    Invalid,
    Pure,
    RankedTensor,
    SameType,
    Value,
    operand,
    returns,
    signature_only,
)
from irkit.define.interfaces import ParallelUpdate
from irkit.define.slices import SLICE_SYNTAX, HasSource, Mixed, Slicing, bounds_fault, dropped_ones
from irkit.define.traits import NamesResult
from irkit.define.versions import OnceValid, Tightened
from irkit.dialects.tensor.types import ranked
from irkit.text import split_indices


class Slice(Slicing, Tightened):
    """Relates a tensor to a part of it. The part's type may leave out dimensions of size 1."""

    source: Value = operand(RankedTensor)

    @property
    @abstractmethod
    def whole(self) -> Value: ...

    @property
    @abstractmethod
    def part(self) -> Value: ...

    @property
    def list_lengths(self) -> tuple[int, int]:
        rank = ranked(self.whole).rank
        return rank, rank

    @property
    def full_type(self) -> ir.TensorType:
        """What the part's type would be with no dimension left out."""
        return ranked(self.whole).replace(shape=tuple(self.static_sizes))

    @property
    def dropped(self) -> set[int]:
        """The dimensions of the whole that the part leaves out: the first, if there is a choice."""
        last = len(self.static_sizes) - 1
        found = dropped_ones(self.static_sizes[::-1], ranked(self.part).shape[::-1])
        return {last - dimension for dimension in found or ()}

    @signature_only
    def verify(self) -> None:
        full, part = self.full_type, ranked(self.part)
        static = self.static_offsets, self.static_sizes, self.static_strides
        if part.rank > full.rank:
            fault = "expected rank to be smaller or equal to the other rank. "
        elif dropped_ones(full.shape, part.shape) is None:
            fault = f"expected type to be '{full}' or a rank-reduced version. (size mismatch) "
        elif part.element is not full.element:
            fault = f"expected element type to be '{full.element}'"
        elif overrun := bounds_fault(ranked(self.whole).shape, *static):
            raise OnceValid(overrun, bare=True)
        else:
            return
        raise Invalid(fault, bare=True)


class ExtractSlice(Pure, NamesResult, Slice, name="tensor.extract_slice"):
    """A rectangular part of a tensor. One that runs out of bounds is undefined.

    %r = tensor.extract_slice %t[%i, 0] [1, 4] [1, 2] : tensor<8x8xf32> to tensor<4xf32>
    """

    result: Value = returns(RankedTensor)
    syntax = f"$source {SLICE_SYNTAX} attr-dict `:` type($source) `to` type($result)"
    result_name = "extracted_slice"

    @classmethod
    def of(
        cls,
        source: Value,
        offsets: Mixed,
        sizes: Mixed,
        strides: Mixed,
        type: ir.Type | None = None,
    ) -> Self:
        """From lists that mix values and integers. The type is inferred unless it is given."""
        dynamic, static = zip(*map(split_indices, (offsets, sizes, strides)), strict=True)
        type = type or ranked(source).replace(shape=static[1])
        return cls(source, *dynamic, *static, result_types=[type])

    @property
    def whole(self) -> Value:
        return self.source

    @property
    def part(self) -> Value:
        return self.result


class _HasDestination(HasSource):
    dest: Value = operand(RankedTensor)


class Insertion(Slice, _HasDestination):
    syntax = f"$source `into` $dest {SLICE_SYNTAX} attr-dict `:` type($source) `into` type($dest)"

    @classmethod
    def of(cls, source: Value, dest: Value, offsets: Mixed, sizes: Mixed, strides: Mixed) -> Self:
        """From lists that mix values and integers."""
        dynamic, static = zip(*map(split_indices, (offsets, sizes, strides)), strict=True)
        return cls(source, dest, *dynamic, *static)

    @property
    def whole(self) -> Value:
        return self.dest

    @property
    def part(self) -> Value:
        return self.source


class InsertSlice(Pure, NamesResult, Insertion, name="tensor.insert_slice"):
    """`dest` with a rectangular part replaced. One that runs out of bounds is undefined.

    %part = tensor.splat %x : tensor<4xf32>
    %r = tensor.insert_slice %part into %t[%i, 0] [1, 4] [1, 2] : tensor<4xf32> into tensor<8x8xf32>
    """

    result: Value = returns(RankedTensor)
    rules = (SameType("dest", "result", summary="expected result type to match dest type"),)
    result_name = "inserted_slice"


class ParallelInsertSlice(ParallelUpdate, Insertion, name="tensor.parallel_insert_slice"):
    """Writes one thread's part of a result of the `scf.forall` around it.

    %r = scf.forall (%k) in (8) shared_outs(%out = %t) -> tensor<8x8xf32> {
      %part = tensor.splat %x : tensor<8xf32>
      scf.forall.in_parallel {
        tensor.parallel_insert_slice %part into %out[%k, 0] [1, 8] [1, 1]
            : tensor<8xf32> into tensor<8x8xf32>
      }
    }
    """

    @property
    def updated(self) -> Value:
        return self.dest
