"""Ops that allocate and free buffers."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Self

from irkit import ir
from irkit.define import (
    AllocationScope,
    AnyMemRef,
    Edge,
    HasParent,
    ImplicitTerminator,
    Index,
    Invalid,
    NoRegionArguments,
    Op,
    Pure,
    RankedOrUnrankedMemRef,
    RecursiveEffects,
    RegionBranch,
    ReturnLike,
    Value,
    attribute,
    kinds,
    operand,
    optional,
    region,
    returns,
    runs_last,
    signature_only,
    variadic,
    variadic_returns,
)
from irkit.define.slices import verify_dynamic_sizes
from irkit.define.traits import NamesResult
from irkit.dialects.memref.types import (
    FlatMemRef,
    ranked,
    verify_same_storage,
)
from irkit.ir.strides import has_identity_layout, layout_map
from irkit.text import Parser, Printer


class Allocation(NamesResult):
    """Takes a size for each `?` in the shape, and a value for each symbol of the layout."""

    sizes: Sequence[Value] = variadic(Index, key="dynamicSizes", default=())
    symbols: Sequence[Value] = variadic(Index, key="symbolOperands", default=())
    alignment: int | None = attribute(kinds.Alignment, default=None)
    result: Value = returns(AnyMemRef, key="memref")
    syntax = "`(` $sizes `)` (`` `[` $symbols^ `]`)? attr-dict `:` type($result)"
    effects = ir.ALLOCATE

    @runs_last
    @signature_only
    def verify(self) -> None:
        type = ranked(self.result)
        verify_dynamic_sizes(type, self.sizes)
        expected = 0 if has_identity_layout(type) else layout_map(type).symbols
        if len(self.symbols) != expected:
            raise Invalid(
                "symbol operand count does not equal memref symbol count: "
                f"expected {expected}, got {len(self.symbols)}"
            )


class Alloc(Allocation, name="memref.alloc"):
    """An uninitialised buffer on the heap.

    %buffer = memref.alloc(%i) : memref<?x8xf32>
    """


class Alloca(Allocation, name="memref.alloca"):
    """An uninitialised buffer on the stack, which lasts until its function or scope ends.

    %buffer = memref.alloca() : memref<8xf32>
    """

    def verify(self) -> None:
        for op in self.ancestors():
            if isinstance(op, AllocationScope) or not op.is_registered:
                return
        raise Invalid("requires an ancestor op with AutomaticAllocationScope trait")


class Realloc(Op, name="memref.realloc"):
    """Frees a buffer, and gives one of another length that starts with the same elements.

    %longer = memref.realloc %row(%i) : memref<8xf32> to memref<?xf32>
    """

    source: Value = operand(FlatMemRef)
    size: Value | None = optional(Index, key="dynamicResultSize", default=None)
    alignment: int | None = attribute(kinds.Alignment, default=None)
    result: Value = returns(FlatMemRef)
    syntax = "$source (`(` $size^ `)`)? attr-dict `:` type($source) `to` type($result)"
    effects = ir.ALLOCATE | ir.FREE

    @signature_only
    def verify(self) -> None:
        source, result = ranked(self.source), ranked(self.result)
        for role, type in ("source", source), ("result", result):
            if not has_identity_layout(type):
                message = f"unsupported layout for {role} memref type '{type}'"
                raise Invalid(message, culprit=type, bare=True)
        verify_same_storage("source memref", source, result)
        if result.is_static != (self.size is None):
            fault = "missing" if self.size is None else "unnecessary"
            message = f"{fault} dimension operand for result type '{result}'"
            raise Invalid(message, culprit=self.size, bare=True)


class Dealloc(Op, name="memref.dealloc"):
    """Frees a buffer that came from `memref.alloc`.

    memref.dealloc %row : memref<8xf32>
    """

    memref: Value = operand(RankedOrUnrankedMemRef)
    syntax = "$memref attr-dict `:` type($memref)"
    effects = ir.FREE


class AllocaScope(
    AllocationScope,
    RegionBranch,
    ImplicitTerminator,
    RecursiveEffects,
    NoRegionArguments,
    name="memref.alloca_scope",
):
    """Runs its body, and then frees what `memref.alloca` allocated in it.

    memref.alloca_scope { %scratch = memref.alloca() : memref<8xf32> }
    """

    body: ir.Region = region("one", key="bodyRegion")
    outputs: Sequence[Value] = variadic_returns(key="results")
    terminator = "memref.alloca_scope.return"

    def edges(self) -> Iterator[Edge]:
        if isinstance(end := self.body.entry.last, ReturnLike):
            yield Edge(end, end.operands, None, self.outputs)

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        types = parser.optional_arrow_types()
        body = cls.terminate(parser.region())
        return cls.create((), types, parser.attr_dict(), [body])

    def format(self, printer: Printer) -> str:
        types = f" -> ({printer.types(self.outputs)})" if self.outputs else ""
        body = printer.region(self.body, implicit_terminator=True)
        return f" {types} {body}{printer.attr_dict(self)}"


class AllocaScopeReturn(HasParent, Pure, ReturnLike, name="memref.alloca_scope.return"):
    """Gives the results of a `memref.alloca_scope`.

    %r = memref.alloca_scope -> (f32) { memref.alloca_scope.return %x : f32 }
    """

    values: Sequence[Value] = variadic(key="results", default=())
    syntax = "attr-dict ($values^ `:` type($values))?"
    parents = ("memref.alloca_scope",)
