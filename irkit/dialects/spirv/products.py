"""Products of vectors and matrices."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irkit import ir
from irkit.define import (
    Commutative,
    Invalid,
    Pure,
    SameType,
    Value,
    attribute,
    operand,
    returns,
    signature_only,
)
from irkit.dialects.spirv import enums
from irkit.dialects.spirv.casts import bit_width
from irkit.dialects.spirv.composites import same_element
from irkit.dialects.spirv.constraints import (
    AnyFloat,
    Float,
    Integer,
    Integers,
    Matrix,
    cooperative,
    fixed_vector,
    vector,
)
from irkit.dialects.spirv.instruction import Instruction
from irkit.dialects.spirv.types import MatrixType

_FloatVector = fixed_vector(Float)
_FloatMatrix = Matrix.where(
    "Matrix of 16/32/64-bit float values", lambda t: Float.accepts(t.element)
)
_SQUARE = "!spirv.matrix<4 x vector<4xf32>>"


def _with_matrix(example: str) -> str:
    return f"%q = spirv.Undef : {_SQUARE}\n%r = OP {example.replace('M', _SQUARE)}"


def _require(*conditions: tuple[bool, str], bare: bool = True) -> None:
    for holds, complaint in conditions:
        if not holds:
            raise Invalid(complaint, bare=bare)


class Dot(Pure, Instruction, name="spirv.Dot"):
    """The dot product of two vectors of floats."""

    vector1: Value = operand(fixed_vector(AnyFloat))
    vector2: Value = operand(fixed_vector(AnyFloat))
    result: Value = returns(AnyFloat)
    syntax = "$vector1 `,` $vector2 attr-dict `:` type($vector1) `->` type($result)"
    rules = (SameType("vector1", "vector2"), same_element("vector1", "result"))
    example = "%r = OP %v, %w : vector<4xf32> -> f32"


_Scalable = vector(Float, 2, 3, 4)


class VectorTimesScalar(Pure, Instruction, name="spirv.VectorTimesScalar"):
    """Scales a vector."""

    vector: Value = operand(_Scalable)
    scalar: Value = operand(Float)
    result: Value = returns(_Scalable)
    syntax = "$vector `,` $scalar attr-dict `:` `(` type(operands) `)` `->` type($result)"
    example = "%r = OP %v, %x : (vector<4xf32>, f32) -> vector<4xf32>"

    @signature_only
    def verify(self) -> None:
        result = self.result.type
        _require(
            (self.vector.type is result, "vector operand and result type mismatch"),
            (self.scalar.type is result.element, "scalar operand and result element type match"),
            bare=False,
        )


class MatrixTimesScalar(Pure, Instruction, name="spirv.MatrixTimesScalar"):
    """Scales a matrix."""

    matrix: Value = operand(Matrix | cooperative(Float))
    scalar: Value = operand(Float)
    result: Value = returns(Matrix | cooperative(Float))
    syntax = "$matrix `,` $scalar attr-dict `:` type($matrix) `,` type($scalar)"
    rules = (SameType("matrix", "result"),)
    example = _with_matrix("%q, %x : M, f32")

    @signature_only
    def verify(self) -> None:
        if self.matrix.type.element is not self.scalar.type:
            message = "input matrix components' type and scaling value must have the same type"
            raise Invalid(message, bare=True)


class VectorTimesMatrix(Pure, Instruction, name="spirv.VectorTimesMatrix"):
    """A row vector times a matrix."""

    vector: Value = operand(_FloatVector)
    matrix: Value[MatrixType] = operand(_FloatMatrix)
    result: Value = returns(_FloatVector)
    syntax = "$vector `,` $matrix attr-dict `:` type($vector) `,` type($matrix) `->` type($result)"
    rules = (same_element("vector", "result"),)
    example = _with_matrix("%v, %q : vector<4xf32>, M -> vector<4xf32>")

    @signature_only
    def verify(self) -> None:
        matrix, result = self.matrix.type, self.result.type
        if matrix.rows != self.vector.type.size:
            raise Invalid(
                "number of components in vector must equal the number of components "
                "in each column in matrix"
            )
        if matrix.columns != result.size:
            raise Invalid(
                "number of columns in matrix must equal the number of components in result"
            )
        if matrix.element is not result.element:
            raise Invalid(
                "matrix must be a matrix with the same component type "
                "as the component type in result"
            )


class MatrixTimesVector(Pure, Instruction, name="spirv.MatrixTimesVector"):
    """A matrix times a column vector."""

    matrix: Value[MatrixType] = operand(_FloatMatrix)
    vector: Value = operand(_FloatVector)
    result: Value = returns(_FloatVector)
    syntax = "$matrix `,` $vector attr-dict `:` type($matrix) `,` type($vector) `->` type($result)"
    rules = (same_element("vector", "result"),)
    example = _with_matrix("%q, %v : M, vector<4xf32> -> vector<4xf32>")

    @signature_only
    def verify(self) -> None:
        matrix, size, result = self.matrix.type, self.vector.type.size, self.result.type
        if matrix.columns != size:
            raise Invalid(
                f"matrix columns ({matrix.columns}) must match vector operand size ({size})"
            )
        if matrix.rows != result.size:
            raise Invalid(f"result size ({result.size}) must match the matrix rows ({matrix.rows})")
        if matrix.element is not result.element:
            raise Invalid("matrix and result element types must match")


class MatrixTimesMatrix(Pure, Instruction, name="spirv.MatrixTimesMatrix"):
    """The product of two matrices."""

    lhs: Value[MatrixType] = operand(Matrix, key="leftmatrix")
    rhs: Value[MatrixType] = operand(Matrix, key="rightmatrix")
    result: Value[MatrixType] = returns(Matrix)
    syntax = "$lhs `,` $rhs attr-dict `:` type($lhs) `,` type($rhs) `->` type($result)"
    example = _with_matrix("%q, %q : M, M -> M")

    @signature_only
    def verify(self) -> None:
        left, right, result = self.lhs.type, self.rhs.type, self.result.type
        both, same = "and result matrices", "' component type must be the same"
        _require(
            (
                left.columns == right.rows,
                "left matrix columns' count must be equal to the right matrix rows' count",
            ),
            (right.columns == result.columns, f"right {both} must have equal columns' count"),
            (right.element is result.element, f"right {both}{same}"),
            (left.element is result.element, f"left {both}{same}"),
            (left.rows == result.rows, f"left {both} must have equal rows' count"),
        )


class Transpose(Pure, Instruction, name="spirv.Transpose"):
    """Swaps the rows and columns of a matrix."""

    matrix: Value[MatrixType] = operand(Matrix)
    result: Value[MatrixType] = returns(Matrix)
    syntax = "$matrix attr-dict `:` type($matrix) `->` type($result)"
    example = _with_matrix("%q : M -> M")

    @signature_only
    def verify(self) -> None:
        given, result = self.matrix.type, self.result.type
        counts = "input matrix {} count must be equal to output matrix {} count"
        _require(
            (given.rows == result.columns, counts.format("rows", "columns")),
            (given.columns == result.rows, counts.format("columns", "rows")),
            (
                given.element is result.element,
                "input and output matrices must have the same component type",
            ),
        )


class _IntegerProduct(Pure, Instruction):
    vector1: Value = operand(Integers)
    vector2: Value = operand(Integers)
    result: Value = returns(Integer)
    rules = (SameType("vector1", "vector2"),)

    if TYPE_CHECKING:

        @property
        def packing(self) -> str | None:
            """Each family declares it, since it comes after all operands in an instruction."""

    @signature_only
    def verify(self) -> None:
        factor, packing, result = self.vector1.type, self.packing, self.result.type
        if not isinstance(factor, ir.IntegerType):
            if packing:
                raise Invalid(
                    f"with invalid format attribute for vector operands of type '{factor}'"
                )
        elif not packing:
            raise Invalid("requires Packed Vector Format attribute for integer vector operands")
        elif factor.width != 32:
            raise Invalid(
                f"with specified Packed Vector Format ({packing}) requires integer vector operands "
                "to be 32-bits wide"
            )
        if bit_width(factor) > result.width:
            raise Invalid(
                f"result type has insufficient bit-width ({result.width} bits) "
                f"for the specified vector operand type ({bit_width(factor)} bits)"
            )


_Packed = enums.PackedVectorFormat.kind()
_PACKED_AND_TYPES = "(`,` $packing^)? attr-dict `:` type($vector1) `->` type($result)"


class IntegerDot(_IntegerProduct):
    packing: str | None = attribute(_Packed, key="format", default=None)
    syntax = "$vector1 `,` $vector2 " + _PACKED_AND_TYPES
    example = "%r = OP %a, %b, <PackedVectorFormat4x8Bit> : i32 -> i32"


class AccumulatingDot(_IntegerProduct):
    accumulator: Value = operand(Integer)
    packing: str | None = attribute(_Packed, key="format", default=None)
    syntax = "$vector1 `,` $vector2 `,` $accumulator " + _PACKED_AND_TYPES
    rules = (SameType("accumulator", "result"),)
    example = "%r = OP %a, %b, %a, <PackedVectorFormat4x8Bit> : i32 -> i32"


class SDot(IntegerDot, Commutative, name="spirv.SDot"):
    """The dot product of signed integers."""


class UDot(IntegerDot, Commutative, name="spirv.UDot"):
    """The dot product of unsigned integers."""


class SUDot(IntegerDot, name="spirv.SUDot"):
    """The dot product of signed with unsigned integers."""


class SDotAccSat(AccumulatingDot, name="spirv.SDotAccSat"):
    """Adds a signed dot product to a number, saturating."""


class UDotAccSat(AccumulatingDot, name="spirv.UDotAccSat"):
    """Adds an unsigned dot product to a number, saturating."""


class SUDotAccSat(AccumulatingDot, name="spirv.SUDotAccSat"):
    """Adds a dot product of signed with unsigned integers to a number, saturating."""
