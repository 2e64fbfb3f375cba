"""The modes of TOSA's ops, and the kinds of its attribute fields."""

from __future__ import annotations

from irkit import ir
from irkit.define import kinds
from irkit.define.enums import Enum, EnumAttr

__all__ = ["BlockSizeAttr", "NanModeAttr", "ResizeModeAttr", "RoundingModeAttr"]


class ModeAttr(EnumAttr):
    """In the attribute dictionary of a custom form, it is a bare word."""


class NanModeAttr(ModeAttr, name="tosa.nan_mode"):
    """Whether a NaN wins a comparison, or is passed over."""

    cases = "PROPAGATE", "IGNORE"
    mlir_name = "::mlir::tosa::NanPropagationMode"


class RoundingModeAttr(ModeAttr, name="tosa.rounding_mode"):
    """How a scaled integer is rounded."""

    cases = "SINGLE_ROUND", "INEXACT_ROUND", "DOUBLE_ROUND"
    mlir_name = "::mlir::tosa::RoundingMode"


class ResizeModeAttr(ModeAttr, name="tosa.resize_mode"):
    """How an image is sampled."""

    cases = "NEAREST_NEIGHBOR", "BILINEAR"
    mlir_name = "::mlir::tosa::ResizeMode"


class BlockSizeAttr(ModeAttr, name="tosa.block_size"):
    """How many numbers share one scale."""

    cases = ("BLOCK_SIZE_32",)
    mlir_name = "::mlir::tosa::BlockSize"


BLOCK = 32
NanMode = Enum(NanModeAttr, "Supported NaN propagation strategies")
RoundingMode = Enum(RoundingModeAttr, "Supported rounding modes")
ResizeMode = Enum(ResizeModeAttr, "Supported resize/upsampling strategies")
BlockSize = Enum(BlockSizeAttr, "Block size for the block_scaled formats")

Accumulator = kinds.AnyTypeAttribute.requiring(
    "type attribute of 32-bit signless integer or 48-bit signless integer or 16-bit float "
    "or 32-bit float",
    lambda type: str(type) in ("i32", "i48", "f16", "f32"),
)
Bound = kinds.Kind("arbitrary integer attribute or arbitrary float attribute")
Bound = Bound.requiring(Bound.summary, lambda a: isinstance(a, ir.IntegerAttr | ir.FloatAttr))
Indices = kinds.Kind("index elements attribute", ir.DenseElementsAttr).requiring(
    "index elements attribute", lambda attribute: attribute.type.element is ir.index
)


def numbers(count: int) -> kinds.Kind:
    return kinds.Dense64.where(f"with exactly {count} elements", lambda some: len(some) == count)
