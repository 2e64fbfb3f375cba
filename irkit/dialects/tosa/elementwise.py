"""Ops on each element by itself. Operands have one rank, and a size of 1 stretches."""

from __future__ import annotations

from collections.abc import Sequence

from irkit import ir
from irkit.define import (
    I8,
    Commutative,
    InferType,
    Invalid,
    Value,
    attribute,
    kinds,
    operand,
    returns,
    signature_only,
)
from irkit.define.traits import SameOperandsAndResultElement, SameOperandsAndResultShape
from irkit.define.versions import OnceValid
from irkit.dialects.tosa import checks
from irkit.dialects.tosa.attributes import Bound
from irkit.dialects.tosa.checks import broadcast, require
from irkit.dialects.tosa.families import Operator, WithNanMode
from irkit.dialects.tosa.types import (
    Floats,
    Tensor,
    Tensor1D,
    Truths,
    Words,
    ZeroPoint,
    element_of,
    scalar,
    shape_of,
    stored_in,
)
from irkit.ir.shaped import compatible_shapes, compatible_sizes, spell_size


def _spelled(shape: Sequence[int]) -> str:
    return f"'{'x'.join(map(spell_size, shape))}'"


class Broadcasting(Operator, InferType):
    def result_element(self) -> ir.Type:
        return element_of(self.operands[-1])

    def infer_types(self) -> Sequence[ir.Type]:
        shapes = [shape for value in self.operands if (shape := shape_of(value)) is not None]
        shape = broadcast(shapes) if len(shapes) == len(self.operands) else None
        element = self.result_element()
        return [ir.UnrankedTensorType(element) if shape is None else ir.TensorType(shape, element)]

    def are_compatible(self, inferred: Sequence[ir.Type], declared: Sequence[ir.Type]) -> bool:
        return True  # `verify` has said so, in other words

    @signature_only
    def verify(self) -> None:
        shapes = [shape for value in self.operands if (shape := shape_of(value)) is not None]
        if not shapes:
            return
        if (whole := broadcast(shapes)) is None:
            raise Invalid("operands don't have broadcast-compatible shapes")
        result = shape_of(self.results[0])
        if result is not None and not compatible_sizes(
            result[max(len(result) - len(whole), 0) :], whole
        ):
            raise Invalid(
                f"result type {_spelled(result)} not broadcast compatible with "
                f"broadcasted operands's shapes {_spelled(whole)}"
            )
        if len(set(map(len, shapes))) > 1:
            raise OnceValid("operands don't have matching ranks")
        if result is not None and len(result) != len(whole):
            raise Invalid("result type has different rank than operands")


class Unary(SameOperandsAndResultShape, SameOperandsAndResultElement, Broadcasting):
    input1: Value = operand(Tensor)
    output: Value = returns(Tensor)


class Activation(SameOperandsAndResultShape, SameOperandsAndResultElement, Broadcasting):
    input: Value = operand(Tensor)
    output: Value = returns(Tensor)


class Circular(Unary):
    input1: Value = operand(Floats)
    output: Value = returns(Floats)


class Binary(SameOperandsAndResultElement, Broadcasting):
    input1: Value = operand(Tensor)
    input2: Value = operand(Tensor)
    output: Value = returns(Tensor)


class Logical(Binary, Commutative):
    input1: Value = operand(Truths)
    input2: Value = operand(Truths)
    output: Value = returns(Truths)


class _SameOperandElements(ir.Op):
    @signature_only
    def verify(self) -> None:
        message = "requires the same element type for all operands"
        require(len(set(map(element_of, self.operands))) == 1, message)


class Comparison(_SameOperandElements, Broadcasting):
    input1: Value = operand(Tensor)
    input2: Value = operand(Tensor)
    output: Value = returns(Truths)

    def result_element(self) -> ir.Type:
        return ir.i1


class Clamp(WithNanMode, Activation, name="tosa.clamp"):
    """The nearest number from `min_val` to `max_val`."""

    min_val: ir.IntegerAttr | ir.FloatAttr = attribute(Bound)
    max_val: ir.IntegerAttr | ir.FloatAttr = attribute(Bound)

    @signature_only
    def verify(self) -> None:
        low, high, element = self.min_val, self.max_val, stored_in(self.input)
        message = "min/max attributes types are incompatible with input/output element types."
        require(low.type is element and high.type is element, message)
        a, b = (abs(x.value) if element is ir.i1 else x.value for x in (low, high))
        found = f"got min_val={low}, max_val={high}"
        require(a == a and b == b, f"min/max attributes should not be 'NaN', {found}")
        require(a <= b, f"expected min_val <= max_val, {found}")


class ArithmeticRightShift(Binary, name="tosa.arithmetic_right_shift"):
    """Shifts the sign in. With `round`, the last bit that is shifted out is added."""

    round: bool = attribute(kinds.Bool)


class IntDiv(Binary, name="tosa.intdiv"):
    """The quotient, rounded toward zero."""

    input1: Value = operand(Words)
    input2: Value = operand(Words)
    output: Value = returns(Words)


class LogicalNot(Unary, name="tosa.logical_not"):
    """True where the operand is false."""

    input1: Value = operand(Truths)
    output: Value = returns(Truths)


class Equal(Comparison, Commutative, name="tosa.equal"):
    """Whether the operands are equal. A NaN equals nothing."""

    def are_compatible(self, inferred: Sequence[ir.Type], declared: Sequence[ir.Type]) -> bool:
        return compatible_shapes([*inferred, *declared])


class Select(Broadcasting, name="tosa.select"):
    """`input2` where `input1` is true, and `input3` elsewhere."""

    input1: Value = operand(Truths)
    input2: Value = operand(Tensor)
    input3: Value = operand(Tensor)
    output: Value = returns(Tensor)

    @signature_only
    def verify(self) -> None:
        for side in self.input2, self.input3:
            checks.same_elements(side, self.output)


class Mul(Operator, name="tosa.mul"):
    """The product. One of `i32` may be shifted right, with rounding; narrower ones widen."""

    input1: Value = operand(Tensor)
    input2: Value = operand(Tensor)
    shift: Value = operand(scalar(I8))
    output: Value = returns(Tensor)

    def verify(self) -> None:
        a, b, result = map(element_of, (self.input1, self.input2, self.output))
        if isinstance(result, ir.IntegerType):
            a, b = stored_in(self.input1), stored_in(self.input2)
            message = "requires the same element type for all operands"
            require(a is b and isinstance(a, ir.IntegerType), message)
            assert isinstance(a, ir.IntegerType)
            require(a.width <= result.width, "invalid data type size for operands or result")
        else:
            require(a is b is result, "requires the same element type for all operands and results")
            require(not checks.constant_number(self.shift), "require shift to be 0 for float type")
        x, y, shape = map(shape_of, (self.input1, self.input2, self.output))
        if x is not None and y is not None:
            if len(x) != len(y):
                raise Invalid(
                    f"a and b operands don't have matching ranks, got {len(x)} and {len(y)}"
                )
            if broadcast([x, y]) is None:
                raise Invalid(
                    "a and b operands don't have broadcast-compatible shapes, "
                    f"got '{self.input1.type}' and '{self.input2.type}'"
                )
        for name, side in ("a", x), ("b", y):
            if side is not None and shape is not None and len(side) != len(shape):
                raise Invalid(
                    f"result type has different rank than {name}, got {len(shape)} vs {len(side)}"
                )


class Negate(Operator, name="tosa.negate"):
    """`output_zp - (input1 - input1_zp)`, which saturates."""

    input1: Value = operand(Tensor)
    input1_zp: Value = operand(ZeroPoint)
    output_zp: Value = operand(ZeroPoint)
    output: Value = returns(Tensor)

    def verify(self) -> None:
        checks.same_elements(self.input1, self.output)
        is_alike = compatible_shapes([self.input1.type, self.output.type])
        require(is_alike, "requires the same shape for input1 and output")
        checks.zero_point_type("input1", self.input1, self.input1_zp)
        checks.zero_point_type("output", self.output, self.output_zp)
        checks.zero_point_values(input1=self.input1_zp, output=self.output_zp)


class Table(Operator, name="tosa.table"):
    """Looks an `i8` up among 256 entries, or interpolates for an `i16` among 513."""

    input1: Value = operand(Tensor)
    table: Value = operand(Tensor1D)
    output: Value = returns(Tensor)

    @signature_only
    def verify(self) -> None:
        source, result = shape_of(self.input1), shape_of(self.output)
        if source is not None and result is not None:
            require(
                len(source) == len(result), "expected input tensor rank to equal result tensor rank"
            )
            for i, (a, b) in enumerate(zip(source, result, strict=True)):
                message = f"dim(result, {i}) = {b} doesn't match dim(input, {i}) = {a}"
                require(b in (a, ir.DYNAMIC), message)
