"""Reading and replacing one element."""

from __future__ import annotations

from collections.abc import Sequence

from irkit import ir
from irkit.define import (
    Derived,
    Index,
    Invalid,
    Pure,
    RankedTensor,
    SameType,
    Value,
    operand,
    returns,
    signature_only,
    variadic,
)
from irkit.define.traits import NamesResult
from irkit.dialects.tensor.types import ranked


class Extract(Pure, NamesResult, name="tensor.extract"):
    """One element. An index out of bounds is undefined.

    %r = tensor.extract %t[%i, %j] : tensor<8x8xf32>
    """

    tensor: Value = operand(RankedTensor)
    indices: Sequence[Value] = variadic(Index, default=())
    result: Value = returns()
    rules = (
        Derived("result", "tensor", ir.element_type, "result type matches element type of tensor"),
    )
    syntax = "$tensor `[` $indices `]` attr-dict `:` type($tensor)"
    result_name = "extracted"

    @signature_only
    def verify(self) -> None:
        if len(self.indices) != ranked(self.tensor).rank:
            raise Invalid("incorrect number of indices for extract_element")


class Insert(Pure, NamesResult, name="tensor.insert"):
    """A tensor that differs from `dest` in one element. An index out of bounds is undefined.

    %r = tensor.insert %x into %t[%i, %j] : tensor<8x8xf32>
    """

    scalar: Value = operand()
    dest: Value = operand(RankedTensor)
    indices: Sequence[Value] = variadic(Index, default=())
    result: Value = returns(RankedTensor)
    rules = (
        SameType("dest", "result", summary="result type matches type of dest"),
        Derived("scalar", "dest", ir.element_type, "scalar type matches element type of dest"),
    )
    syntax = "$scalar `into` $dest `[` $indices `]` attr-dict `:` type($dest)"
    result_name = "inserted"

    @signature_only
    def verify(self) -> None:
        if len(self.indices) != ranked(self.dest).rank:
            raise Invalid("incorrect number of indices")
