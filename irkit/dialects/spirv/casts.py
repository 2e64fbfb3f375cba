"""Conversions between numbers and between pointers."""

from __future__ import annotations

from irkit import ir
from irkit.define import (
    Invalid,
    Op,
    Pure,
    SameOperandsAndResultShape,
    Value,
    operand,
    returns,
    signature_only,
)
from irkit.dialects.spirv.constraints import (
    AnyFloat,
    Float32,
    Int16,
    Integer,
    Integers,
    Pointer,
    Scalar,
    Vector,
    cooperative,
    scalars,
)
from irkit.dialects.spirv.instruction import Instruction, UsableInSpecConstant, length_of
from irkit.dialects.spirv.modules import Module
from irkit.dialects.spirv.types import PointerType

_IntegerValues = Integers | cooperative(Integer)
_FloatValues = scalars(AnyFloat) | cooperative(AnyFloat)


class Conversion(Instruction):
    value: Value = operand(key="operand")
    result: Value = returns()
    syntax = "$value attr-dict `:` type($value) `to` type($result)"


class NumberConversion(Conversion, Pure, SameOperandsAndResultShape):
    @signature_only
    def verify(self) -> None:
        source, target = self.value.type, self.result.type
        if isinstance(source, ir.ShapedType) and type(source) is not type(target):
            raise Invalid("incompatible operand and result types")


class FloatToInteger(NumberConversion):
    value: Value = operand(_FloatValues, key="operand")
    result: Value = returns(_IntegerValues)
    example = "%r = OP %x : f32 to i32"


class IntegerToFloat(NumberConversion):
    value: Value = operand(_IntegerValues, key="operand")
    result: Value = returns(_FloatValues)
    example = "%r = OP %a : i32 to f32"


class Resize(NumberConversion, UsableInSpecConstant):
    value: Value = operand(_IntegerValues, key="operand")
    result: Value = returns(_IntegerValues)
    example = "%r = OP %a : i32 to i64"

    @signature_only
    def verify(self) -> None:
        source, target = ir.element_type(self.value.type), ir.element_type(self.result.type)
        if bit_width(source) == bit_width(target):
            raise Invalid(
                "expected the different bit widths for operand type and result type, "
                f"but provided '{source}' and '{target}'"
            )


class ConvertFToU(FloatToInteger, name="spirv.ConvertFToU"):
    """A float as an unsigned integer, rounding towards zero."""


class ConvertFToS(FloatToInteger, name="spirv.ConvertFToS"):
    """A float as a signed integer, rounding towards zero."""


class ConvertSToF(IntegerToFloat, name="spirv.ConvertSToF"):
    """A signed integer as a float."""


class ConvertUToF(IntegerToFloat, name="spirv.ConvertUToF"):
    """An unsigned integer as a float."""


class UConvert(Resize, name="spirv.UConvert"):
    """Truncates an integer, or extends it with zeros."""


class SConvert(Resize, name="spirv.SConvert"):
    """Truncates an integer, or extends it with its sign."""


class FConvert(Resize, name="spirv.FConvert"):
    """A float in another width."""

    value: Value = operand(_FloatValues, key="operand")
    result: Value = returns(_FloatValues)
    example = "%r = OP %x : f32 to f16"


def bit_width(type: ir.Type) -> int:
    """The size of a number or a vector. A pointer counts as 64 bits."""
    element = ir.element_type(type)
    return (
        length_of(type) * element.width
        if isinstance(element, ir.IntegerType | ir.FloatType)
        else 64
    )


class Bitcast(Conversion, Pure, name="spirv.Bitcast"):
    """The same bits as another type."""

    value: Value = operand(Scalar | Vector | Pointer, key="operand")
    result: Value = returns(Scalar | Vector | Pointer)
    example = "%r = OP %x : f32 to i32"

    @signature_only
    def verify(self) -> None:
        source, target = self.value.type, self.result.type
        if source is target:
            raise Invalid("result type must be different from operand type", bare=True)
        kinds = [
            "pointer" if isinstance(t, PointerType) else "non-pointer" for t in (source, target)
        ]
        if kinds[0] != kinds[1]:
            message = "unhandled bit cast conversion from {} type to {} type".format(*kinds)
            raise Invalid(message, bare=True)
        if bit_width(source) != bit_width(target):
            raise Invalid(
                f"mismatch in result type bitwidth {bit_width(target)} "
                f"and operand type bitwidth {bit_width(source)}"
            )


def _verify_address(op: Op, number: ir.IntegerType, pointer: PointerType, role: str) -> None:
    if number.signedness:
        raise Invalid("result must be a scalar type of unsigned integer", bare=True)
    module = op.enclosing(Module)
    model = module and module.addressing_model
    is_buffer = pointer.storage_class == "PhysicalStorageBuffer"
    if model == "Logical" or (model == "PhysicalStorageBuffer64" and not is_buffer):
        raise Invalid(f"{role} must be a physical pointer", bare=True)


class ConvertPtrToU(Conversion, name="spirv.ConvertPtrToU"):
    """The address that a physical pointer holds."""

    value: Value = operand(Pointer, key="pointer")
    result: Value = returns(Integer)
    example = """%q = spirv.Undef : !spirv.ptr<f32, Generic>
        %r = OP %q : !spirv.ptr<f32, Generic> to i64"""

    def verify(self) -> None:
        _verify_address(self, self.result.type, self.value.type, "operand")


class ConvertUToPtr(Conversion, name="spirv.ConvertUToPtr"):
    """A physical pointer to an address."""

    value: Value = operand(Integer, key="operand")
    result: Value = returns(Pointer)
    example = "%r = OP %a : i32 to !spirv.ptr<f32, Generic>"

    def verify(self) -> None:
        _verify_address(self, self.value.type, self.result.type, "result")


_SPECIFIC = ("Workgroup", "CrossWorkgroup", "Function")
_MUST_BE_SPECIFIC = "must point to the Workgroup, CrossWorkgroup, or Function Storage Class"


class _StorageCast(Conversion, Pure):
    value: Value[PointerType] = operand(Pointer, key="pointer")
    result: Value[PointerType] = returns(Pointer)

    def verify_pointees(self) -> None:
        source, target = self.value.type.pointee, self.result.type.pointee
        if source is not target:
            raise Invalid(
                "pointer operand's pointee type must have the same as the op result type, "
                f"but found '{source}' vs '{target}'"
            )


class PtrCastToGeneric(_StorageCast, name="spirv.PtrCastToGeneric"):
    """Forgets which storage class a pointer is in."""

    example = """%q = spirv.Variable : !spirv.ptr<f32, Function>
        %r = OP %q : !spirv.ptr<f32, Function> to !spirv.ptr<f32, Generic>"""

    @signature_only
    def verify(self) -> None:
        if self.value.type.storage_class not in _SPECIFIC:
            raise Invalid(f"pointer {_MUST_BE_SPECIFIC}", bare=True)
        if self.result.type.storage_class != "Generic":
            raise Invalid("result type must be of storage class Generic", bare=True)
        self.verify_pointees()


class _FromGeneric(_StorageCast):
    example = """%q = spirv.Undef : !spirv.ptr<f32, Generic>
        %r = OP %q : !spirv.ptr<f32, Generic> to !spirv.ptr<f32, Function>"""

    @signature_only
    def verify(self) -> None:
        if self.value.type.storage_class != "Generic":
            raise Invalid("pointer type must be of storage class Generic", bare=True)
        if self.result.type.storage_class not in _SPECIFIC:
            raise Invalid(f"result {_MUST_BE_SPECIFIC}", bare=True)
        self.verify_pointees()


class GenericCastToPtr(_FromGeneric, name="spirv.GenericCastToPtr"):
    """Says which storage class a generic pointer is in."""


class GenericCastToPtrExplicit(_FromGeneric, name="spirv.GenericCastToPtrExplicit"):
    """Tries a generic pointer as one of a storage class, and gives null if it is not."""


class ConvertFToBF16(Conversion, SameOperandsAndResultShape, name="spirv.INTEL.ConvertFToBF16"):
    """The bits of the nearest `bf16`."""

    value: Value = operand(scalars(Float32), key="operand")
    result: Value = returns(scalars(Int16))
    example = "%r = OP %x : f32 to i16"


class ConvertBF16ToF(Conversion, SameOperandsAndResultShape, name="spirv.INTEL.ConvertBF16ToF"):
    """The value of the `bf16` that has the given bits."""

    value: Value = operand(scalars(Int16), key="operand")
    result: Value = returns(scalars(Float32))
    example = """%bits = spirv.Constant 16256 : i16
        %r = OP %bits : i16 to f32"""


class RoundFToTF32(Conversion, SameOperandsAndResultShape, name="spirv.INTEL.RoundFToTF32"):
    """Rounds to the precision of `tf32`."""

    value: Value = operand(scalars(Float32), key="operand")
    result: Value = returns(scalars(Float32))
    example = "%r = OP %x : f32 to f32"
