"""Products of matrices, and Fourier transforms."""

from __future__ import annotations

from irkit import ir
from irkit.define import Invalid, Value, attribute, kinds, operand, returns, signature_only
from irkit.define.traits import SameOperandsAndResultElement, SameOperandsAndResultShape
from irkit.dialects.tosa import checks
from irkit.dialects.tosa.attributes import BLOCK, BlockSize
from irkit.dialects.tosa.checks import agree, first_known, known, listed, require
from irkit.dialects.tosa.families import Operator, TwoResults
from irkit.dialects.tosa.types import (
    BlockData,
    BlockScale,
    Tensor3D,
    ZeroPoint,
    element_of,
    is_quantized,
    of_rank,
    shape_of,
    sizes_of,
    stored_in,
)
from irkit.ir.shaped import compatible_shapes, compatible_sizes, spell_size


class MatMul(Operator, name="tosa.matmul"):
    """A batch of matrix products, `(a - a_zp) @ (b - b_zp)`."""

    a: Value = operand(Tensor3D)
    b: Value = operand(Tensor3D)
    a_zp: Value = operand(ZeroPoint)
    b_zp: Value = operand(ZeroPoint)
    output: Value = returns(Tensor3D)

    def verify(self) -> None:
        a, b = element_of(self.a), element_of(self.b)
        message = "expect operands to be both quantized or both not quantized"
        require(is_quantized(a) == is_quantized(b), f"{message}, got '{a}' and '{b}'")
        if is_quantized(a):
            x, y = (str(stored_in(side)).lstrip("ui") for side in (self.a, self.b))
            require(x == y, f"expect quantized operands to have same widths, got {x} and {y}")
        for name, side, zero in ("a", self.a, self.a_zp), ("b", self.b, self.b_zp):
            require(
                stored_in(side) is stored_in(zero),
                f"expect input {name} and {name}_zp have the same element type, "
                f"got '{stored_in(side)}' and '{stored_in(zero)}'",
            )
        checks.zero_point_values(a=self.a_zp, b=self.b_zp)


class MatMulTBlockScaled(Operator, name="tosa.matmul_t_block_scaled"):
    """A batch of products `a @ transpose(b)`, where each block of a row has a scale."""

    a_data: Value = operand(of_rank(3, BlockData))
    a_scale: Value = operand(of_rank(3, BlockScale))
    b_data: Value = operand(of_rank(3, BlockData))
    b_scale: Value = operand(of_rank(3, BlockScale))
    block_size: str = attribute(BlockSize)
    output_data: Value = returns(Tensor3D)

    @signature_only
    def verify(self) -> None:
        checks.same_elements(self.a_data, self.b_data, "A_data", "B_data")
        layouts = {
            "a_data": {"N": "batch", "H": "height", "C": "channels"},
            "a_scale": {"N": "batch", "H": "height", "blocks": "C/block_size"},
            "b_data": {"D": "batch", "W": "width", "C": "channels"},
            "b_scale": {"D": "batch", "W": "width", "blocks": "C/block_size"},
        }
        sizes: dict[str, int] = {}
        for (name, axes), value in zip(layouts.items(), self.operands, strict=True):
            for (axis, noun), size in zip(axes.items(), sizes_of(value, 3), strict=True):
                old = sizes[axis] = first_known(sizes.get(axis, size), size)
                require(
                    agree(old, size), f"expected {noun} of {name} to match size {old}, got {size}"
                )
        n, d, c, blocks = (sizes[axis] for axis in ("N", "D", "C", "blocks"))
        message = "expect B matrix batch size to be broadcast compatible with A"
        require(d == 1 or agree(n, d), f"{message}, got D={d} vs N={n}")
        message = f"expect C to be a multiple of block size, got C={c}, block_size={BLOCK}"
        require(c % BLOCK == 0, message)
        message = f"expect scale operands dimension 2 to equal C/block_size ({c}/{BLOCK})"
        require(not known(c, blocks) or c // BLOCK == blocks, f"{message}, got {blocks}")
        expected, result = (
            (first_known(n, d), sizes["H"], sizes["W"]),
            sizes_of(self.output_data, 3),
        )
        if not compatible_sizes(expected, result):
            raise Invalid(
                f"expected output shape {listed(map(spell_size, result))} to be compatible with "
                f"expected output shape {listed(map(spell_size, expected))}"
            )


class _Transform(Operator, TwoResults):
    input_real: Value = operand(Tensor3D)
    local_bound: bool = attribute(kinds.Bool, default=False, stored=False, kw_only=True)
    output_real: Value = returns(Tensor3D)
    output_imag: Value = returns(Tensor3D)

    @signature_only
    def verify(self) -> None:
        if not isinstance(element_of(self.output_real), ir.FloatType):
            raise Invalid("requires a floating point type")

    def verify_powers(self) -> None:
        shapes = [sizes_of(value, 3) for value in self.operands]
        for axis, name in (1, "height"), (2, "width"):
            size = first_known(*[shape[axis] for shape in shapes])
            message = f"expected {name} to be a power of two, got {size}"
            require(not known(size) or size.bit_count() == 1, message)


class FFT2d(
    SameOperandsAndResultElement, SameOperandsAndResultShape, _Transform, name="tosa.fft2d"
):
    """The Fourier transform of a batch of complex matrices. The inverse is not scaled."""

    input_imag: Value = operand(Tensor3D)
    inverse: bool = attribute(kinds.Bool)

    @signature_only
    def verify(self) -> None:
        if all(map(shape_of, self.operands)):
            self.verify_powers()


class RFFT2d(SameOperandsAndResultElement, _Transform, name="tosa.rfft2d"):
    """The Fourier transform of a batch of real matrices, without the columns that mirror others."""

    @signature_only
    def verify(self) -> None:
        real, imag = self.output_real.type, self.output_imag.type
        message = f"expected output shapes to match, got '{real}', '{imag}'"
        require(compatible_shapes([real, imag]), message)
        self.verify_powers()
        source, result = sizes_of(self.input_real, 3), sizes_of(self.output_real, 3)
        require(
            compatible_sizes(source[:2], result[:2]),
            "expected batch and height dimensions of input/output to match, "
            f"got input='{self.input_real.type}' output='{real}'",
        )
        require(
            not known(source[2]) or agree(source[2] // 2 + 1, result[2]),
            f"expected output width to be equal to input_width / 2 + 1, got {result[2]}",
        )
