"""Constraints on the types of SPIR-V values. A plural name takes a scalar or a vector of them."""

from __future__ import annotations

from functools import reduce
from operator import or_

from irkit import ir
from irkit.define import Constraint, exactly, instance_of
from irkit.dialects.spirv import types
from irkit.dialects.spirv.general_type import GeneralType
from irkit.dialects.spirv.structs import StructType


def vector(element: Constraint, *lengths: int) -> Constraint:
    lengths = lengths or types.VECTOR_LENGTHS
    return instance_of(ir.VectorType, "").where(
        f"vector of {element.summary} values of length {'/'.join(map(str, lengths))}",
        lambda t: t.rank > 0 and t.size in lengths and element.accepts(t.element),
    )


def fixed_vector(element: Constraint) -> Constraint:
    vectors = vector(element)
    return vectors.where(f"fixed-length {vectors.summary}", lambda t: not t.is_scalable)


def scalars(element: Constraint) -> Constraint:
    return element | fixed_vector(element)


def cooperative(element: Constraint) -> Constraint:
    return CooperativeMatrix.where(
        f"Cooperative Matrix of {element.summary} values", lambda t: element.accepts(t.element)
    )


def _spirv(kind: type[ir.Type], noun: str) -> Constraint:
    return instance_of(kind, f"any SPIR-V {noun} type")


Bool = exactly(ir.i1, "bool")
Int16, Int32 = exactly(ir.i16, "Int16"), exactly(ir.i32, "Int32")
Float32 = exactly(ir.f32, "Float32")
Integer = Constraint(
    "8/16/32/64-bit integer",
    lambda t: isinstance(t, ir.IntegerType) and t.width in types.INTEGER_WIDTHS,
    kind=ir.IntegerType,
)
Unsigned = Integer.where("8/16/32/64-bit signless/unsigned integer", lambda t: t.signedness != "s")
Unsigned32 = Unsigned.where("32-bit signless/unsigned integer", lambda t: t.width == 32)
Float = Constraint("16/32/64-bit float", lambda t: t in (ir.f16, ir.f32, ir.f64))
AnyFloat = Float | exactly(ir.bf16, "BFloat16")
Number = Integer | AnyFloat
Scalar = Number | Bool
Bools, Integers, Floats = scalars(Bool), scalars(Integer), scalars(Float)
Vector = vector(Bool | Number)

Pointer = _spirv(types.PointerType, "pointer")
Struct = _spirv(StructType, "struct")
Matrix = _spirv(types.MatrixType, "matrix")
CooperativeMatrix = _spirv(types.CooperativeMatrixType, "cooperative matrix")
Image = _spirv(types.ImageType, "image")
SampledImage = _spirv(types.SampledImageType, "sampled image")
_Aggregate = reduce(
    or_,
    [
        _spirv(types.ArrayType, "array"),
        _spirv(types.RuntimeArrayType, "runtime array"),
        *(Struct, CooperativeMatrix, Matrix),
    ],
)
_Tensor = Constraint("any SPIR-V tensorArm type", lambda _: False)  # only named in messages
Composite = Vector | _Aggregate | _Tensor
_Plain = exactly(ir.none, "void") | Bool | Number | Vector
_Known = _Plain | Pointer | _Aggregate | SampledImage | Image | _Tensor
AnyValue = (_Known | instance_of(GeneralType, "")).called(_Known.summary)
