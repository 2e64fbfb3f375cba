"""Ops that make a tensor from sizes and scalars."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Self

from irkit import ir
from irkit.define import (
    Derived,
    HasParent,
    ImplicitTerminator,
    Index,
    Invalid,
    Pure,
    RankedTensor,
    RecursiveEffects,
    ReturnLike,
    Value,
    operand,
    region,
    returns,
    signature_only,
    variadic,
)
from irkit.define.slices import Mixed, verify_dynamic_sizes
from irkit.define.traits import NamesResult
from irkit.dialects.tensor.types import ranked
from irkit.text import merge_indices, split_indices

_StaticTensor = RankedTensor.where(
    "statically shaped tensor of any type values", lambda type: type.is_static
)


class Sized(ir.Op):
    """Has an operand for each `?` in the shape of its result."""

    sizes: Sequence[Value] = variadic(Index, key="dynamicSizes")
    result: Value = returns(RankedTensor)

    @property
    def mixed_sizes(self) -> list[Value | int]:
        return merge_indices(self.sizes, ranked(self.result).shape)

    @signature_only
    def verify(self) -> None:
        verify_dynamic_sizes(ranked(self.result), self.sizes)


class Empty(Pure, Sized, name="tensor.empty"):
    """A tensor that has only a shape. Its elements are poison.

    %r = tensor.empty(%i) : tensor<?x8xf32>
    """

    syntax = "`(` $sizes `)` attr-dict `:` type($result)"

    @classmethod
    def of(cls, sizes: Mixed, element: ir.Type, encoding: ir.Attribute | None = None) -> Self:
        dynamic, static = split_indices(sizes)
        return cls(dynamic, result_types=[ir.TensorType(static, element, encoding)])


class _OfScalar(ir.Op):
    input: Value = operand()


class Splat(Pure, NamesResult, Sized, _OfScalar, name="tensor.splat"):
    """A tensor with one value in every element.

    %r = tensor.splat %x[%i] : tensor<?x8xf32>
    """

    result: Value = returns(RankedTensor, key="aggregate")
    rules = (
        Derived("input", "result", ir.element_type, "operand type matches element type of result"),
    )
    syntax = "$input (`[` $sizes^ `]`)? attr-dict `:` type($result)"

    @classmethod
    def of(cls, input: Value, sizes: Mixed) -> Self:
        dynamic, static = split_indices(sizes)
        return cls(input, dynamic, result_types=[ir.TensorType(static, input.type)])


class FromElements(Pure, NamesResult, name="tensor.from_elements"):
    """A tensor of the given elements, in row-major order.

    %r = tensor.from_elements %x, %y : tensor<2x1xf32>
    """

    elements: Sequence[Value] = variadic()
    result: Value = returns(_StaticTensor)
    rules = (Derived("elements", "result", ir.element_type),)
    syntax = "$elements attr-dict `:` type($result)"

    @classmethod
    def of(cls, elements: Sequence[Value], shape: Sequence[int] | None = None) -> Self:
        """With one dimension, unless a shape is given."""
        shape = (len(elements),) if shape is None else tuple(shape)
        return cls(elements, result_types=[ir.TensorType(shape, elements[0].type)])

    @signature_only
    def verify(self) -> None:
        type, given = ranked(self.result), ir.types_of(self.elements)
        if len(given) != type.size or set(given) - {type.element}:
            raise Invalid("failed to verify that operand types match result element type")


class Yield(HasParent, Pure, ReturnLike, name="tensor.yield"):
    """Gives one element of a `tensor.generate`, or of the border of a `tensor.pad`."""

    value: Value = operand()
    syntax = "$value attr-dict `:` type($value)"
    parents = ("tensor.generate", "tensor.pad")


class Generate(RecursiveEffects, NamesResult, ImplicitTerminator, Sized, name="tensor.generate"):
    """A tensor whose region computes each element from its indices.

    %r = tensor.generate %i {
    ^bb0(%k: index, %l: index):
      tensor.yield %k : index
    } : tensor<?x8xindex>
    """

    sizes: Sequence[Value] = variadic(Index, key="dynamicExtents")
    body: ir.Region = region("one")
    syntax = "$sizes $body attr-dict `:` type($result)"
    terminator = "tensor.yield"
    result_name = "generated"

    def verify_regions(self) -> None:
        type, arguments = ranked(self.result), self.body.arguments
        if any(argument.type is not ir.index for argument in arguments):
            raise Invalid("all body arguments must be index", bare=True)
        if len(arguments) != type.rank:
            raise Invalid("must have one body argument per input dimension", bare=True)
        if ir.types_of(self.body.entry.terminator.operands) != (type.element,):
            raise Invalid(
                "body must be terminated with a `yield` operation of the tensor element type"
            )
