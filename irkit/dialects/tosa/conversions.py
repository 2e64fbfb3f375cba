"""Constants, and ops that change the type or the scale of numbers."""

from __future__ import annotations

from irkit import ir
from irkit.define import (
    I8,
    ConstantLike,
    Constraint,
    Elementwise,
    Holds,
    Invalid,
    Value,
    attribute,
    kinds,
    operand,
    returns,
    signature_only,
    vector_of,
)
from irkit.define.traits import SameOperandsAndResultShape
from irkit.define.versions import Evolving
from irkit.dialects.tosa.attributes import BLOCK, BlockSize, RoundingMode
from irkit.dialects.tosa.checks import agree, constant_number, is_integer, known, require
from irkit.dialects.tosa.families import Operator, TwoResults
from irkit.dialects.tosa.types import (
    BlockData,
    BlockScale,
    Integer,
    Multipliers,
    Shifts,
    Tensor,
    WithAxes,
    ZeroPoint,
    element_of,
    shape_of,
    sizes_of,
    stored_in,
    tensor,
    with_axes,
)
from irkit.ir.shaped import compatible_shapes, compatible_sizes


class Const(ConstantLike, Evolving, name="tosa.const"):
    """A tensor of given numbers. It has only the generic form.

    %r = "tosa.const"() <{values = dense<[1, 2]> : tensor<2xi8>}> : () -> tensor<2xi8>
    """

    values: ir.ElementsAttr = attribute(kinds.Elements)
    output: Value = returns(Tensor)
    rules = (
        Holds(
            "all of {values, output} have same shape",
            lambda op: op.values.type.shape == shape_of(op.output),
        ),
    )

    @signature_only
    def verify(self) -> None:
        type = self.values.type
        require(isinstance(type, ir.TensorType), "expected tensors for attr/result type")
        is_alike = type.element in (element_of(self.output), stored_in(self.output))
        require(is_alike, "expected same attr/result element types")


class Cast(Operator, SameOperandsAndResultShape, name="tosa.cast"):
    """Converts each number. A float rounds to the nearest integer, ties to even, and saturates."""

    input: Value = operand(Tensor)
    output: Value = returns(Tensor)


class Rescale(Operator, name="tosa.rescale"):
    """`(input - input_zp) * multiplier >> shift`, rounded, plus `output_zp`, which saturates."""

    input: Value = operand(Tensor)
    multiplier: Value = operand(Multipliers)
    shift: Value = operand(Shifts)
    input_zp: Value = operand(ZeroPoint)
    output_zp: Value = operand(ZeroPoint)
    scale32: bool = attribute(kinds.Bool)
    rounding_mode: str = attribute(RoundingMode)
    per_channel: bool = attribute(kinds.Bool)
    input_unsigned: bool = attribute(kinds.Bool)
    output_unsigned: bool = attribute(kinds.Bool)
    output: Value = returns(Tensor)

    def verify(self) -> None:
        sides = (
            ("input", stored_in(self.input), self.input_zp, self.input_unsigned),
            ("output", stored_in(self.output), self.output_zp, self.output_unsigned),
        )
        for name, element, _, _ in sides:
            require(
                is_integer(element), f"expect {name} to have integer element type, got '{element}'"
            )
        for name, element, zero, _ in sides:
            assert isinstance(element, ir.IntegerType)
            require(
                is_integer(stored_in(zero), element.width),
                f"expected {name} and {name}_zp to both be integer of the same bitwidth, "
                f"but got '{element}' vs. '{stored_in(zero)}'",
            )
        for name, element, zero, is_unsigned in sides:
            assert isinstance(element, ir.IntegerType)
            if (number := int(constant_number(zero) or 0)) and element.width != 8:
                half = 1 << element.width - 1
                number = number % (2 * half) if is_unsigned else (number + half) % (2 * half) - half
                is_u16 = is_unsigned and element.width == 16
                allowed = f"0 or 32768 for unsigned int16 {name}" if is_u16 else "0"
                require(is_u16 and number == half, f"expect {name}_zp of {allowed}, got {number}")
        wanted, found = ir.i32 if self.scale32 else ir.i16, element_of(self.multiplier)
        message = (
            f"expect {wanted} element type for multiplier for scale32={str(self.scale32).lower()}"
        )
        require(found is wanted, f"{message}, got '{found}'")
        if (shape := shape_of(self.input)) is None:
            return
        message = "requires input to be at least rank 1 when per_channel is true, but got rank 0"
        require(shape or not self.per_channel, message)
        count = shape[-1] if self.per_channel else 1
        for name, value in ("multiplier", self.multiplier), ("shift", self.shift):
            [size] = sizes_of(value, 1)
            message = f"expect shape of {{ {count} }} for {name} input, got {{ {size} }}"
            require(size in (count, ir.DYNAMIC), message)


def _like(element: Constraint, summary: str) -> Constraint:
    lanes = vector_of(element).where("", lambda type: type.rank > 0)
    return (element | lanes | tensor(element)).called(summary)


_IntegerLike = _like(Integer, "signless-integer-like")


class ApplyScale(Operator, Elementwise, name="tosa.apply_scale"):
    """`value * multiplier >> shift`, rounded. The lowering of `rescale` uses it on scalars."""

    value: Value = operand(_IntegerLike)
    multiplier: Value = operand(_IntegerLike)
    shift: Value = operand(_like(I8, "signless-integer-8-bit-like"))
    rounding_mode: str = attribute(RoundingMode)
    output: Value = returns(_IntegerLike)


def _verify_blocks(source: Value, result: Value, scale: Value, side: str) -> None:
    """The numbers that are in blocks are those of the `side` "input" or "output"."""
    if not compatible_shapes([source.type, result.type]):
        raise Invalid(
            f"require compatible shapes for input_data ('{source.type}') and "
            f"output_data ('{result.type}')"
        )
    last = sizes_of(source, 1)[-1]
    message = (
        f"expect last dimension of input_data ({last}) to be divisible by block_size ({BLOCK})"
    )
    require(last % BLOCK == 0, message)
    data = source if side == "input" else result
    if (shape := shape_of(data)) and (scales := shape_of(scale)):
        require(
            compatible_sizes(shape[:-1], scales[:-1]),
            f"require compatible shapes for {side}_data ('{data.type}') and "
            f"{side}_scale ('{scale.type}') except for the last dimension",
        )
        require(
            not known(shape[-1]) or agree(shape[-1] // BLOCK, scales[-1]),
            f"expect last dimension of {side}_scale ({scales[-1]}) to be equal to last dimension "
            f"of {side}_data / block_size ({shape[-1] // BLOCK})",
        )


class CastFromBlockScaled(Operator, name="tosa.cast_from_block_scaled"):
    """Multiplies each block along the last axis by its scale."""

    input_data: Value = operand(with_axes(BlockData))
    input_scale: Value = operand(with_axes(BlockScale))
    block_size: str = attribute(BlockSize)
    output_data: Value = returns(WithAxes)

    @signature_only
    def verify(self) -> None:
        _verify_blocks(self.input_data, self.output_data, self.input_scale, "input")


class CastToBlockScaled(Operator, TwoResults, name="tosa.cast_to_block_scaled"):
    """Splits each block along the last axis into a power of two and small numbers."""

    input_data: Value = operand(WithAxes)
    block_size: str = attribute(BlockSize)
    output_data: Value = returns(with_axes(BlockData))
    output_scale: Value = returns(with_axes(BlockScale))

    @signature_only
    def verify(self) -> None:
        _verify_blocks(self.input_data, self.output_data, self.output_scale, "output")
