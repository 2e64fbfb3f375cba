"""Constants."""

from __future__ import annotations

from typing import ClassVar, Self

from irkit import ir
from irkit.define import (
    ConstantLike,
    Invalid,
    Pure,
    Value,
    attribute,
    constant_of,
    exactly,
    returns,
    signature_only,
)
from irkit.dialects.llvm import types
from irkit.dialects.llvm.attributes import PoisonAttr, UndefAttr, ZeroAttr
from irkit.dialects.llvm.constraints import Compatible
from irkit.dialects.llvm.types import ArrayType, StructType


def _flatten(type: ir.Type) -> tuple[int, ir.Type, bool]:
    """How many scalars nested arrays and vectors hold, their type, and whether that scales."""
    count = 1
    while isinstance(type, ArrayType):
        count, type = count * type.size, type.element
    if isinstance(type, ir.VectorType):
        return count * type.size, type.element, any(type.scalable)
    return count, type, False


def _check_float(given: ir.FloatType, scalar: ir.Type) -> None:
    if isinstance(scalar, ir.FloatType):
        if scalar is not given:
            raise Invalid("attribute and type have different float semantics")
    elif isinstance(scalar, ir.IntegerType) and scalar.width != given.width:
        raise Invalid(f"expected integer type of width {given.width}")


def _check_elements(value: ir.ElementsAttr, type: ir.Type) -> None:
    count, scalar, is_scalable = _flatten(type)
    if is_scalable and not (isinstance(value, ir.DenseElementsAttr) and value.is_splat):
        raise Invalid("scalable vector type requires a splat attribute")
    if not isinstance(type, ir.VectorType | ArrayType):
        raise Invalid("expected vector or array type")
    if not is_scalable and count != value.type.size:
        raise Invalid(
            f"type and attribute have a different number of elements: {count} vs. {value.type.size}"
        )
    if isinstance(value.type.element, ir.FloatType):
        _check_float(value.type.element, scalar)
    elif isinstance(value.type.element, ir.IntegerType) and not isinstance(scalar, ir.IntegerType):
        raise Invalid("expected integer element type for integer elements attribute")


def _check_struct(value: ir.ArrayAttr, type: StructType) -> None:
    if len(value.items) != len(type.body):
        raise Invalid(f"expected array attribute of size {len(type.body)}")
    for i, (item, member) in enumerate(zip(value.items, type.body, strict=True)):
        if not isinstance(member, ir.IntegerType | ir.FloatType):
            raise Invalid("expected struct element types to be floating point type or integer type")
        if not isinstance(item, ir.IntegerAttr | ir.FloatAttr):
            raise Invalid("expected element of array attribute to be floating point or integer")
        if item.type is not member:
            raise Invalid(f"struct element at index {i} is of wrong type")


def _check_array(value: ir.ArrayAttr, type: ArrayType, dimension: int = 0) -> None:
    if len(value.items) != type.size:
        raise Invalid(
            f"array attribute size does not match array type size in dimension {dimension}: "
            f"{len(value.items)} vs. {type.size}"
        )
    element = type.element
    if not isinstance(element, ArrayType | StructType):
        raise Invalid("for array with an array attribute must have a struct element type")
    checked: set[ir.Attribute] = {ZeroAttr(), UndefAttr()}
    for i, item in enumerate(value.items):
        if item in checked:
            continue
        checked.add(item)
        if not isinstance(item, ir.ArrayAttr):
            where = (
                f"sub-array in dimension {dimension}"
                if isinstance(element, ArrayType)
                else "struct element"
            )
            raise Invalid(
                f"nested attribute for {where} at index {i} must be a zero, or undef, or "
                "array attribute"
            )
        if isinstance(element, ArrayType):
            _check_array(item, element, dimension + 1)
        elif len(item.items) != len(element.body):
            raise Invalid(
                f"nested array attribute size for struct element at index {i} must match struct "
                f"size: {len(item.items)} vs. {len(element.body)}"
            )


def string_type(text: str) -> ArrayType:
    """The array that holds a string's bytes."""
    return ArrayType(len(text.encode(errors="surrogateescape")), ir.i8)


class Constant(ConstantLike, name="llvm.mlir.constant"):
    """A number, string, vector or aggregate. An integer's own type need not be that of the result.

    %r = llvm.mlir.constant(42 : index) : i64
    """

    value: ir.Attribute = attribute()
    result: Value = returns(Compatible, key="res")
    syntax = "`(` $value `)` attr-dict `:` type($result)"

    @classmethod
    def of(cls, value: int | float, type: ir.IntegerType | ir.FloatType) -> Self:
        number = (
            ir.FloatAttr.of(type, value)
            if isinstance(type, ir.FloatType)
            else ir.IntegerAttr(type, int(value))
        )
        return cls(number, result_types=[type])

    @classmethod
    def materialize(cls, value: ir.Attribute, type: ir.Type) -> Self | None:
        is_number = isinstance(value, ir.IntegerAttr | ir.FloatAttr | ir.ElementsAttr)
        fits = is_number and getattr(value, "type", None) is type and types.is_compatible(type)
        return cls(value, result_types=[type]) if fits else None

    @signature_only
    def verify(self) -> None:
        value, type = self.value, self.result.type
        if isinstance(value, ir.StringAttr):
            if type is not (wanted := string_type(value.value)):
                raise Invalid(
                    f"expected array type of {wanted.size} i8 elements for the string constant"
                )
        elif isinstance(type, StructType):
            if not isinstance(value, ir.ArrayAttr):
                raise Invalid("expected array attribute for struct type")
            _check_struct(value, type)
        elif isinstance(type, types.TargetType):
            raise Invalid("does not support target extension type.")
        elif isinstance(value, ir.IntegerAttr):
            if not isinstance(type, ir.IntegerType):
                raise Invalid("expected integer type")
        elif isinstance(value, ir.FloatAttr):
            _check_float(value.type, _flatten(type)[1])
        elif isinstance(value, ir.ElementsAttr):
            _check_elements(value, type)
        elif not isinstance(value, ir.ArrayAttr):
            raise Invalid("only supports integer, float, string or elements attributes")
        elif isinstance(type, ArrayType):
            _check_array(value, type)
        else:
            raise Invalid("expected array or struct type for array attribute")


class _OfAnyType(ConstantLike):
    result: Value = returns(Compatible, key="res")
    syntax = "attr-dict `:` type($result)"
    stands_for: ClassVar[ir.Attribute]

    @classmethod
    def materialize(cls, value: ir.Attribute, type: ir.Type) -> Self | None:
        return cls(result_types=[type]) if value is cls.stands_for else None


class Undef(_OfAnyType, name="llvm.mlir.undef"):
    """A value that may be different bits at each use.

    %r = llvm.mlir.undef : i32
    """

    stands_for = UndefAttr()


class Poison(_OfAnyType, name="llvm.mlir.poison"):
    """A value that spoils whatever is computed from it.

    %r = llvm.mlir.poison : i32
    """

    stands_for = PoisonAttr()


class Zero(_OfAnyType, name="llvm.mlir.zero"):
    """The value whose bits are all clear, such as the null pointer.

    %r = llvm.mlir.zero : !llvm.ptr
    """

    stands_for = ZeroAttr()

    @signature_only
    def verify(self) -> None:
        type = self.result.type
        if isinstance(type, types.TargetType) and not type.name.startswith("spirv."):
            raise Invalid("target extension type does not support zero-initializer")


class NoneToken(Pure, name="llvm.mlir.none"):
    """The empty token.

    %r = llvm.mlir.none : !llvm.token
    """

    result: Value = returns(exactly(types.token, "LLVM token type"), key="res")
    syntax = "attr-dict `:` type($result)"


def constant_held(value: Value) -> ir.Attribute | None:
    """Like `constant_of`, but it also knows undef, poison and zero."""
    return value.op.stands_for if isinstance(value.op, _OfAnyType) else constant_of(value)


def resized(number: ir.IntegerAttr, type: ir.IntegerType) -> ir.IntegerAttr:
    """What a constant means in a type other than its own. Bits and unsigned types gain zeros."""
    return ir.IntegerAttr(type, number.unsigned if number.type is ir.i1 else number.value)


def known_integer(value: Value) -> ir.IntegerAttr | None:
    """The constant that a scalar equals, in the type of that scalar."""
    number, type = constant_of(value), value.type
    if isinstance(number, ir.IntegerAttr) and isinstance(type, ir.IntegerType):
        return resized(number, type)
    return None
