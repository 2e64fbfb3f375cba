"""Constants."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Self

from irkit import ir
from irkit.define import (
    ConstantLike,
    InferType,
    Invalid,
    Pure,
    Value,
    attribute,
    returns,
    signature_only,
)
from irkit.dialects.spirv.constraints import AnyValue, Composite
from irkit.dialects.spirv.instruction import Instruction
from irkit.dialects.spirv.structs import is_composite, part_count, part_type
from irkit.dialects.spirv.types import ArrayType, CooperativeMatrixType
from irkit.text import Parser, Printer


def _verify_constant(value: ir.Attribute, type: ir.Type) -> None:
    if isinstance(type, CooperativeMatrixType):
        if not (isinstance(value, ir.DenseElementsAttr) and value.is_splat):
            raise Invalid(
                "expected a splat dense attribute for cooperative matrix constant, "
                f"but found {value}"
            )
    if isinstance(value, ir.IntegerAttr | ir.FloatAttr):
        if value.type is not type:
            raise Invalid(f"result type ('{type}') does not match value type ('{value.type}')")
    elif isinstance(value, ir.DenseElementsAttr | ir.SparseElementsAttr):
        if value.type is not type:
            _verify_flattened(value.type, type)
    elif not isinstance(value, ir.ArrayAttr):
        raise Invalid(f"cannot have attribute: {value}")
    elif not isinstance(type, ArrayType):
        raise Invalid("must have spirv.array result type for array value")
    else:
        for item in dict.fromkeys(value.items):
            _verify_constant(item, type.element)


def _verify_flattened(given: ir.RankedType, type: ir.Type) -> None:
    """Nested arrays of numbers may take their elements from a tensor of any shape."""
    if not isinstance(type, ArrayType):
        raise Invalid(
            f"result or element type ('{type}') does not match value type ('{given}'), "
            "must be the same or spirv.array"
        )
    count = 1
    while isinstance(type, ArrayType):
        count, type = count * type.size, type.element
    if not isinstance(type, ir.IntegerType | ir.FloatType):
        raise Invalid("only support nested array result type")
    if type is not given.element:
        raise Invalid(
            f"result element type ('{type}') does not match value element type ('{given.element}')"
        )
    if count != given.size:
        raise Invalid(
            f"result number of elements ({count}) does not match "
            f"value number of elements ({given.size})"
        )


def type_of_value(value: ir.Attribute) -> ir.Type:
    return value.type if isinstance(value, ir.TypedAttribute | ir.StringAttr) else ir.none


class Constant(ConstantLike, InferType, name="spirv.Constant"):
    """A number, a vector or an array. An array's elements are a tensor or a list.

    %r = spirv.Constant dense<[1, 2]> : tensor<2xi32> : !spirv.array<2 x i32>
    """

    value: ir.Attribute = attribute()
    result: Value = returns(AnyValue, key="constant")

    @classmethod
    def materialize(cls, value: ir.Attribute, type: ir.Type) -> Self | None:
        try:
            _verify_constant(value, type)
        except Invalid:
            return None
        return cls(value, result_types=[type]) if AnyValue.accepts(type) else None

    def infer_types(self) -> Sequence[ir.Type]:
        return [type_of_value(self.value)]

    def are_compatible(self, inferred: Sequence[ir.Type], declared: Sequence[ir.Type]) -> bool:
        return True  # `verify` has compared them, and knows of arrays

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        value = parser.attribute()
        type = type_of_value(value)
        if isinstance(type, ir.NoneType | ir.TensorType) or parser.peek(":"):
            type = parser.colon_type()
        return cls.create((), [type], parser.attr_dict_with_keyword({"value": value}))

    def format(self, printer: Printer) -> str:
        type = f" : {self.result.type.asm}" if isinstance(self.result.type, ArrayType) else ""
        return f" {self.value.asm}{type}{printer.attr_dict(self, ['value'], keyword=True)}"

    @signature_only
    def verify(self) -> None:
        _verify_constant(self.value, self.result.type)

    def result_names(self) -> Sequence[str]:
        value, type = self.value, self.result.type
        if isinstance(value, ir.IntegerAttr):
            if value.type.width == 1:
                return ["true" if value.value else "false"]
            return [f"cst{value.value}_{type}"]
        if isinstance(type, ir.VectorType):
            return [f"cst_vec_{type.shape[0]}x{type.element}"]
        return [f"cst_{type}" if isinstance(type, ir.FloatType) else "cst"]


class Undef(Pure, Instruction, name="spirv.Undef"):
    """Some value of a type, which may differ at each use."""

    result: Value = returns(AnyValue)
    syntax = "attr-dict `:` type($result)"
    example = "%r = OP : f32"


class ConstantCompositeReplicate(Pure, Instruction, name="spirv.EXT.ConstantCompositeReplicate"):
    """A composite whose parts are all one constant."""

    value: ir.Attribute = attribute()
    result: Value = returns(Composite, key="replicated_constant")
    syntax = "` ` `[` $value `]` `:` type($result) attr-dict"
    example = "%r = OP [1 : i32] : vector<2xi32>"

    @property
    def value_type(self) -> ir.Type:
        def type_of(value: ir.Attribute) -> ir.Type:
            if isinstance(value, ir.ArrayAttr) and value.items:
                return ArrayType(len(value.items), type_of(value.items[0]))
            if not isinstance(value, ir.TypedAttribute):
                raise Invalid("unknown value attribute type", bare=True)
            return value.type

        return type_of(self.value)

    @signature_only
    def verify(self) -> None:
        given, type, choices = self.value_type, self.result.type, []
        while is_composite(type) and part_count(type) != 0:
            choices.append(type := part_type(type, 0))
        if given not in choices:
            expected = " or ".join(f"'{choice}'" for choice in choices)
            message = f"expected value attribute type {expected}, but got: '{given}'"
            raise Invalid(message, bare=True)


def constant_integer(value: Value) -> int | None:
    """The integer that a `spirv.Constant` gives."""
    constant = value.op.value if isinstance(value.op, Constant) else None
    return constant.value if isinstance(constant, ir.IntegerAttr) else None
