"""Conversions between types."""

from __future__ import annotations

from irkit import ir
from irkit.define import Invalid, Pure, Value, attribute, kinds, operand, returns, signature_only
from irkit.dialects.llvm.attributes import Dereferenceable, MayOverflow
from irkit.dialects.llvm.constraints import Floats, Integers, NonAggregate, Pointers
from irkit.dialects.llvm.types import PointerType, bit_width


class Conversion(Pure):
    """Converts integers to integers, unless a member says otherwise."""

    value: Value = operand(Integers, key="arg")
    result: Value = returns(Integers, key="res")
    syntax = "$value attr-dict `:` type($value) `to` type($result)"


class _FromUnsigned(Conversion):
    """With `nneg`, an operand whose top bit is set gives poison."""

    is_non_negative: bool = attribute(kinds.Unit, key="nonNeg", default=False, kw_only=True)
    syntax = "(`nneg` $is_non_negative^)? $value attr-dict `:` type($value) `to` type($result)"


class _Extension(Conversion):
    @signature_only
    def verify(self) -> None:
        source, target = self.value.type, self.result.type
        if isinstance(source, ir.VectorType):
            if not isinstance(target, ir.VectorType):
                raise Invalid("input type is a vector but output type is an integer", bare=True)
            if (source.shape, source.scalable) != (target.shape, target.scalable):
                raise Invalid("input and output vectors are of incompatible shape", bare=True)
        elif isinstance(target, ir.VectorType):
            raise Invalid("input type is an integer but output type is a vector", bare=True)
        if bit_width(target) <= bit_width(source):
            message = (
                "integer width of the output type is smaller or equal to the integer width "
                "of the input type"
            )
            raise Invalid(message, bare=True)


class SExt(_Extension, name="llvm.sext"):
    """Widens an integer, copying its sign bit.

    %r = llvm.sext %a : i32 to i64
    """


class ZExt(_Extension, _FromUnsigned, name="llvm.zext"):
    """Widens an integer with zeros.

    %r = llvm.zext %a : i32 to i64
    """


class Trunc(Conversion, MayOverflow, name="llvm.trunc"):
    """Keeps the low bits of an integer.

    %r = llvm.trunc %a : i32 to i8
    """

    syntax = "$value ($overflow^)? attr-dict `:` type($value) `to` type($result)"


class SIToFP(Conversion, name="llvm.sitofp"):
    """The float nearest to a signed integer.

    %r = llvm.sitofp %a : i32 to f32
    """

    result: Value = returns(Floats, key="res")


class UIToFP(_FromUnsigned, name="llvm.uitofp"):
    """The float nearest to an unsigned integer.

    %r = llvm.uitofp %a : i32 to f32
    """

    result: Value = returns(Floats, key="res")


class FPToSI(Conversion, name="llvm.fptosi"):
    """Rounds a float towards zero, to a signed integer.

    %r = llvm.fptosi %x : f32 to i32
    """

    value: Value = operand(Floats, key="arg")


class FPToUI(Conversion, name="llvm.fptoui"):
    """Rounds a float towards zero, to an unsigned integer.

    %r = llvm.fptoui %x : f32 to i32
    """

    value: Value = operand(Floats, key="arg")


class FPExt(Conversion, name="llvm.fpext"):
    """Widens a float.

    %r = llvm.fpext %x : f32 to f64
    """

    value: Value = operand(Floats, key="arg")
    result: Value = returns(Floats, key="res")


class FPTrunc(Conversion, name="llvm.fptrunc"):
    """Rounds a float to a narrower type.

    %r = llvm.fptrunc %x : f32 to f16
    """

    value: Value = operand(Floats, key="arg")
    result: Value = returns(Floats, key="res")


class PtrToInt(Conversion, name="llvm.ptrtoint"):
    """The address that a pointer holds.

    %r = llvm.ptrtoint %p : !llvm.ptr to i64
    """

    value: Value = operand(Pointers, key="arg")


class IntToPtr(Conversion, name="llvm.inttoptr"):
    """The pointer to an address.

    %r = llvm.inttoptr %a : i32 to !llvm.ptr
    """

    result: Value = returns(Pointers, key="res")
    dereferenceable: ir.Attribute | None = attribute(Dereferenceable, default=None, kw_only=True)
    syntax = """$value (`dereferenceable` `` $dereferenceable^)? attr-dict
        `:` type($value) `to` type($result)"""


class AddrSpaceCast(Conversion, name="llvm.addrspacecast"):
    """The same pointer in another address space.

    %r = llvm.addrspacecast %p : !llvm.ptr to !llvm.ptr<1>
    """

    value: Value = operand(Pointers, key="arg")
    result: Value = returns(Pointers, key="res")


class Bitcast(Conversion, name="llvm.bitcast"):
    """The same bits as another type.

    %r = llvm.bitcast %x : f32 to i32
    """

    value: Value = operand(NonAggregate, key="arg")
    result: Value = returns(NonAggregate, key="res")

    @signature_only
    def verify(self) -> None:
        source, target = ir.element_type(self.value.type), ir.element_type(self.result.type)
        if isinstance(source, PointerType) != isinstance(target, PointerType):
            raise Invalid("can only cast pointers from and to pointers")
        if not isinstance(source, PointerType):
            return
        from_vector, to_vector = source is not self.value.type, target is not self.result.type
        if to_vector and not from_vector:
            raise Invalid("cannot cast pointer to vector of pointers")
        if from_vector and not to_vector:
            raise Invalid("cannot cast vector of pointers to pointer")
        if source is not target:
            raise Invalid(
                "cannot cast pointers of different address spaces, use 'llvm.addrspacecast' instead"
            )
