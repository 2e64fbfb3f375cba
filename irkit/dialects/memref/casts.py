"""Ops that change what is known of a buffer, but not its elements or where they lie."""

from __future__ import annotations

from collections.abc import Sequence

from irkit import define, ir
from irkit.define import (
    AnyMemRef,
    InferType,
    Invalid,
    Pure,
    RankedOrUnrankedMemRef,
    SameOperandsAndResultShape,
    SameOperandsAndResultType,
    Value,
    attribute,
    kinds,
    operand,
    returns,
    signature_only,
    variadic,
    variadic_returns,
)
from irkit.define.traits import NamesResult
from irkit.dialects.memref.types import agree
from irkit.ir.shaped import compatible_sizes
from irkit.ir.strides import strides_and_offset


def _layouts_agree(a: ir.MemRefType, b: ir.MemRefType) -> bool:
    if a.layout is b.layout:
        return True
    first, second = strides_and_offset(a), strides_and_offset(b)
    if first is None or second is None:
        return False
    return agree(first[1], second[1]) and compatible_sizes(first[0], second[0])


class MemRefCast(define.Cast, Pure, SameOperandsAndResultShape):
    source: Value = operand(RankedOrUnrankedMemRef)
    result: Value = returns(RankedOrUnrankedMemRef, key="dest")
    syntax = "$source attr-dict `:` type($source) `to` type($result)"


class Cast(MemRefCast, NamesResult, name="memref.cast"):
    """Forgets or asserts the rank, sizes, strides or offset. A false assertion is undefined.

    %any = memref.cast %row : memref<8xf32> to memref<?xf32>
    """

    @classmethod
    def can_cast(cls, inputs: Sequence[ir.Type], outputs: Sequence[ir.Type]) -> bool:
        match [*inputs, *outputs]:
            case [ir.BaseMemRefType() as a, ir.BaseMemRefType() as b]:
                if a.element is not b.element or a.memory_space is not b.memory_space:
                    return False
                if isinstance(a, ir.MemRefType) and isinstance(b, ir.MemRefType):
                    return compatible_sizes(a.shape, b.shape) and _layouts_agree(a, b)
                return type(a) is not type(b)
        return False


class MemorySpaceCast(MemRefCast, name="memref.memory_space_cast"):
    """The same buffer, addressed through another memory space.

    %shared = memref.memory_space_cast %row : memref<8xf32> to memref<8xf32, 1>
    """

    def result_names(self) -> Sequence[str]:
        return ("memspacecast",)

    @classmethod
    def can_cast(cls, inputs: Sequence[ir.Type], outputs: Sequence[ir.Type]) -> bool:
        match [*inputs, *outputs]:
            case [ir.BaseMemRefType() as a, ir.BaseMemRefType() as b]:
                return a.replace(memory_space=b.memory_space) is b
        return False


class AssumeAlignment(Pure, SameOperandsAndResultType, name="memref.assume_alignment"):
    """The same buffer, with a promise that its address is a multiple of so many bytes.

    %aligned = memref.assume_alignment %row, 16 : memref<8xf32>
    """

    memref: Value = operand(AnyMemRef)
    alignment: int = attribute(kinds.Int32.where("whose value is positive", lambda n: n > 0))
    result: Value = returns(AnyMemRef)
    syntax = "$memref `,` $alignment attr-dict `:` type($memref)"

    def result_names(self) -> Sequence[str]:
        return ("assume_align",)

    @signature_only
    def verify(self) -> None:
        if self.alignment.bit_count() != 1:
            raise Invalid("alignment must be power of 2")


class DistinctObjects(Pure, InferType, name="memref.distinct_objects"):
    """The same buffers, with a promise that no two of them overlap. A run checks it.

    %apart:2 = memref.distinct_objects %row, %m : memref<8xf32>, memref<8x8xf32>
    """

    inputs: Sequence[Value] = variadic(AnyMemRef, key="operands")
    outputs: Sequence[Value] = variadic_returns(AnyMemRef, key="results")
    syntax = "$inputs attr-dict `:` type($inputs)"

    def infer_types(self) -> Sequence[ir.Type]:
        return ir.types_of(self.inputs)

    def is_speculatable(self) -> bool:
        return False  # the promise may hold only where it is made

    @signature_only
    def verify(self) -> None:
        if ir.types_of(self.inputs) != ir.types_of(self.outputs):
            raise Invalid("operand types and result types must match")
        if not self.inputs:
            raise Invalid("expected at least one operand")
