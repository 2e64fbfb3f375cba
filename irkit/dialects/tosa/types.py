"""TOSA's types, and the constraints on its operands."""

from __future__ import annotations

import re

from irkit import ir
from irkit.define import I1, I8, I16, I32, I64, AnyFloat, Constraint, Invalid, Value, instance_of

_QUANTIZED = re.compile(r"!quant\.(?:uniform|any)<\s*([iu])(\d+)")
_QUANTIZED_WIDTHS = "4", "8", "16", "32"
_BLOCK_DATA = "f8E4M3FN", "f8E5M2", "f4E2M1FN", "f6E2M3FN", "f6E3M2FN", "!tosa.mxint8"


class ShapeType(ir.Type, name="tosa.shape"):
    """A list of `rank` sizes, offsets or counts."""

    rank: int

    def verify(self) -> None:
        if self.rank < 0:
            raise Invalid(f"invalid rank (must be >= 0): {self.rank}")


class MXInt8Type(ir.Type, name="tosa.mxint8"):
    """An 8-bit integer that counts in 64ths, for the block-scaled ops."""


def storage_of(element: ir.Type) -> ir.Type:
    """The integer type that holds a number of the `quant` dialect. Any other type is its own."""
    found = isinstance(element, ir.OpaqueType) and _QUANTIZED.match(element.spell())
    if not found:
        return element
    return ir.IntegerType(int(found[2]), "u" if found[1] == "u" else "")


def is_quantized(element: ir.Type) -> bool:
    return storage_of(element) is not element


def element_of(value: Value) -> ir.Type:
    return ir.element_type(value.type)


def stored_in(value: Value) -> ir.Type:
    return storage_of(element_of(value))


def shape_of(value: Value) -> tuple[int, ...] | None:
    """None for an unranked tensor."""
    return value.type.shape if isinstance(value.type, ir.RankedType) else None


def sizes_of(value: Value, rank: int) -> tuple[int, ...]:
    """The shape of an operand whose rank is fixed by the op."""
    return shape_of(value) or (ir.DYNAMIC,) * rank


def length_of(shape: Value) -> int:
    assert isinstance(shape.type, ShapeType)
    return shape.type.rank


Integer = Constraint(
    "unsigned integer or signless integer",
    lambda type: isinstance(type, ir.IntegerType) and type.signedness != "s",
)
_Quantized = Constraint(
    "quantized", lambda t: is_quantized(t) and str(storage_of(t)).lstrip("ui") in _QUANTIZED_WIDTHS
)
Number = (Integer | _Quantized | AnyFloat | instance_of(MXInt8Type, "")).called("number")
BlockData = Constraint("micro-scaling format number", lambda type: str(type) in _BLOCK_DATA)
BlockScale = Constraint("micro-scaling format scale number", lambda t: str(t) == "f8E8M0FNU")


def tensor(element: Constraint) -> Constraint:
    """No size of a TOSA tensor is 0."""
    return Constraint(
        f"tosa-conformant tensor of {element.summary} values",
        lambda type: (
            isinstance(type, ir.BaseTensorType)
            and element.accepts(type.element)
            and not (isinstance(type, ir.TensorType) and 0 in type.shape)
        ),
    )


def _unranked(element: Constraint) -> Constraint:
    return tensor(element).where(
        f"tosa-conformant unranked tensor of {element.summary} values",
        lambda type: isinstance(type, ir.UnrankedTensorType),
    )


def of_rank(rank: int, element: Constraint, unranked: Constraint | None = None) -> Constraint:
    return _unranked(unranked or element) | tensor(element).where(
        f"{rank}D tensor of {element.summary} values",
        lambda type: isinstance(type, ir.TensorType) and type.rank == rank,
    )


def scalar(element: Constraint, unranked: Constraint | None = None) -> Constraint:
    return _unranked(unranked or element) | tensor(element).where(
        f"tosa-conformant scalar tensor of {element.summary} values",
        lambda type: isinstance(type, ir.TensorType) and type.shape == (1,),
    )


def with_axes(element: Constraint) -> Constraint:
    return tensor(element).where(
        "tosa-conformant tensor of at least rank 1",
        lambda type: not isinstance(type, ir.TensorType) or type.rank > 0,
    )


def row(element: Constraint) -> Constraint:
    return Constraint(
        f"1D tensor of {element.summary} values",
        lambda t: isinstance(t, ir.TensorType) and t.rank == 1 and element.accepts(t.element),
    )


def shape_of_length(length: int) -> Constraint:
    return Shape.where(f"Tosa shape type of rank {length}", lambda type: type.rank == length)


Shape = instance_of(ShapeType, "Shape with static rank and Index element type")
Tensor, Truths, Floats, Words = map(tensor, (Number, I1, AnyFloat, I32 | I64))
Tensor1D, Tensor3D, Tensor4D, Tensor5D = (
    of_rank(rank, Number).called(f"{rank}-d tosa-conformant tensor") for rank in (1, 3, 4, 5)
)
WithAxes = with_axes(Number)
ZeroPoint = scalar(Integer | AnyFloat)
Multipliers, Shifts = row(I16 | I32), row(I8)
