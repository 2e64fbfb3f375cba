"""Ops for buffers whose owner is known only at run time."""

from __future__ import annotations

from collections.abc import Sequence

from irkit import ir
from irkit.define import (
    I1,
    InferType,
    Invalid,
    Op,
    RankedOrUnrankedMemRef,
    Value,
    operand,
    returns,
    signature_only,
    variadic,
    variadic_returns,
)


class Clone(Op, name="bufferization.clone"):
    """A buffer with the same contents, to be freed by itself. Neither may be written afterwards.

    %twin = bufferization.clone %row : memref<8xf32> to memref<8xf32>
    """

    source: Value = operand(RankedOrUnrankedMemRef, key="input")
    result: Value = returns(RankedOrUnrankedMemRef, key="output")
    syntax = "$source attr-dict `:` type($source) `to` type($result)"
    effects = ir.READ | ir.ALLOCATE


class Dealloc(InferType, name="bufferization.dealloc"):
    """Frees, once, each allocation whose condition holds and that no `retained` buffer views.
    A result says whether its retained buffer kept one from being freed.

    %owned = bufferization.dealloc (%row : memref<8xf32>) if (%c) retain (%m : memref<8x8xf32>)
    """

    memrefs: Sequence[Value] = variadic(RankedOrUnrankedMemRef, default=())
    conditions: Sequence[Value] = variadic(I1, default=())
    retained: Sequence[Value] = variadic(RankedOrUnrankedMemRef, default=())
    owned: Sequence[Value] = variadic_returns(I1, key="updatedConditions")
    syntax = """(` ` `(` $memrefs^ `:` type($memrefs) `)` `if` ` ` `(` $conditions `)`)?
        (`retain` ` ` `(` $retained^ `:` type($retained) `)`)? attr-dict"""

    def infer_types(self) -> Sequence[ir.Type]:
        return [ir.i1] * len(self.retained)

    @signature_only
    def verify(self) -> None:
        if len(self.memrefs) != len(self.conditions):
            raise Invalid("must have the same number of conditions as memrefs to deallocate")
        if len(self.retained) != len(self.owned):
            raise Invalid(
                "must have the same number of updated conditions (results) as retained operands"
            )
