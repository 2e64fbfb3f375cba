"""Ops that say which buffer a tensor has."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Self

from irkit import ir
from irkit.define import (
    AnyShaped,
    AnyTensor,
    Holds,
    Index,
    Invalid,
    Op,
    Pure,
    RankedOrUnrankedMemRef,
    Value,
    attribute,
    kinds,
    operand,
    optional,
    optional_returns,
    returns,
    signature_only,
    variadic,
)
from irkit.define.slices import verify_dynamic_sizes
from irkit.ir.shaped import compatible_sizes
from irkit.text import Parser, Printer

_TensorLike = AnyTensor.called("TensorLikeType instance")
_BufferLike = RankedOrUnrankedMemRef.called("BufferLikeType instance")


def shape_or_none(type: ir.Type) -> tuple[int, ...] | None:
    return type.shape if isinstance(type, ir.RankedType) else None


class Border(Op):
    """Has a tensor on one side, and on the other a buffer of the same shape and elements."""

    @signature_only
    def verify(self) -> None:
        source, result = self.operands[0].type, self.results[0].type
        then = "failed to verify that specified tensor and buffer types match"
        if shape_or_none(source) != shape_or_none(result):
            raise Invalid("shapes do not match", bare=True, then=then)
        if source.element is not result.element:
            raise Invalid("element types do not match", bare=True, then=then)


class ToTensor(Border, name="bufferization.to_tensor"):
    """What a buffer holds now. `restrict` promises that no other tensor comes from that buffer,
    and `writable` lets bufferization write to it.

    %held = bufferization.to_tensor %row restrict writable : memref<8xf32> to tensor<8xf32>
    """

    buffer: Value = operand(_BufferLike)
    restrict: bool = attribute(kinds.Unit, default=False)
    writable: bool = attribute(kinds.Unit, default=False)
    result: Value = returns(_TensorLike)
    syntax = """$buffer (`restrict` $restrict^)? (`writable` $writable^)? attr-dict
        `:` type($buffer) `to` type($result)"""
    effects = ir.READ


class ToBuffer(Pure, Border, name="bufferization.to_buffer"):
    """The buffer that holds a tensor. `read_only` promises that nothing writes to it.

    %buffer = bufferization.to_buffer %t read_only : tensor<8x8xf32> to memref<8x8xf32>
    """

    tensor: Value = operand(_TensorLike)
    read_only: bool = attribute(kinds.Unit, default=False)
    result: Value = returns(_BufferLike, key="buffer")
    syntax = "$tensor (`read_only` $read_only^)? attr-dict `:` type($tensor) `to` type($result)"


class AllocTensor(Op, name="bufferization.alloc_tensor"):
    """A tensor that gets a buffer of its own: a `copy` of another, or one of unknown contents.

    %own = bufferization.alloc_tensor() copy(%t) : tensor<8x8xf32>
    """

    sizes: Sequence[Value] = variadic(Index, key="dynamic_sizes", default=())
    copy: Value | None = optional(AnyTensor, default=None)
    size_hint: Value | None = optional(Index, default=None)
    memory_space: ir.Attribute | None = attribute(default=None)
    result: Value = returns(AnyTensor)

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        sizes, copy, hint = parser.resolve_all(parser.operands("()"), ir.index), None, None
        if parser.accept("copy"):
            parser.expect("(")
            copy = parser.operand()
            parser.expect(")")
        if parser.accept("size_hint"):
            parser.expect("=")
            hint = parser.resolve(parser.operand(), ir.index)
        attributes, type = parser.attr_dict(), parser.colon_type()
        source = None if copy is None else parser.resolve(copy, type)
        return cls(sizes, source, hint, result_types=[type]).with_attributes(attributes)

    def format(self, printer: Printer) -> str:
        copy = f" copy({printer.value(self.copy)})" if self.copy else ""
        hint = f" size_hint={printer.value(self.size_hint)}" if self.size_hint else ""
        sizes, type = printer.values(self.sizes), self.result.type.asm
        return f"({sizes}){copy}{hint}{printer.attr_dict(self)} : {type}"

    @signature_only
    def verify(self) -> None:
        type = self.result.type
        if self.copy is None:
            if not isinstance(type, ir.TensorType):
                raise Invalid("needs a ranked result, unless it copies a tensor", culprit=type)
            verify_dynamic_sizes(type, self.sizes)
        elif self.sizes:
            raise Invalid("dynamic sizes not needed when copying a tensor", bare=True)
        elif self.copy.type is not type:
            raise Invalid("expected that `copy` and return type match", bare=True)


class DeallocTensor(Op, name="bufferization.dealloc_tensor"):
    """Frees the buffer that a tensor gets.

    bufferization.dealloc_tensor %t : tensor<8x8xf32>
    """

    tensor: Value = operand(AnyTensor)
    syntax = "$tensor attr-dict `:` type($tensor)"


class MaterializeInDestination(Op, name="bufferization.materialize_in_destination"):
    """Puts a tensor in a memref, or in the very buffer that another tensor gets.

    %same = bufferization.materialize_in_destination %t in %t
        : (tensor<8x8xf32>, tensor<8x8xf32>) -> tensor<8x8xf32>
    """

    source: Value = operand(AnyTensor)
    dest: Value = operand(AnyShaped)
    restrict: bool = attribute(kinds.Unit, default=False)
    writable: bool = attribute(kinds.Unit, default=False)
    result: Value | None = optional_returns(AnyTensor)
    syntax = """$source `in` (`restrict` $restrict^)? (`writable` $writable^)? $dest
        attr-dict `:` functional-type(operands, results)"""
    rules = (
        Holds(
            "all of {source, dest} have same element type",
            lambda op: op.source.type.element is op.dest.type.element,
        ),
    )

    def own_effects(self) -> int:
        return ir.WRITE if isinstance(self.dest.type, ir.BaseMemRefType) else ir.NO_EFFECT

    @signature_only
    def verify(self) -> None:
        dest = self.dest.type
        is_memref = isinstance(dest, ir.BaseMemRefType)
        if not is_memref and not isinstance(dest, ir.BaseTensorType):
            raise Invalid("'dest' must be a tensor or a memref", culprit=self.dest)
        if is_memref and self.result is not None:
            raise Invalid("memref 'dest' implies zero results")
        if not is_memref:
            if self.result is None:
                raise Invalid("tensor 'dest' implies exactly one tensor result")
            if self.result.type is not dest:
                raise Invalid("result and 'dest' types must match")
            if self.restrict:
                raise Invalid("'restrict' is valid only for memref destinations")
        if self.writable != is_memref:
            raise Invalid(
                "'writable' must be specified if and only if the destination is of memref type"
            )
        given, wanted = shape_or_none(self.source.type), shape_or_none(dest)
        if given is None and wanted is None:
            return
        if given is not None and wanted is not None and len(given) != len(wanted):
            raise Invalid("rank mismatch between source and destination shape")
        if given is None or wanted is None or not compatible_sizes(given, wanted):
            raise Invalid("source/destination shapes are incompatible")
