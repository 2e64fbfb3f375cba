"""Elementwise ops that broadcast their operands as NumPy does."""

from __future__ import annotations

import types
from collections.abc import Sequence
from typing import ClassVar

from irkit import ir
from irkit.define import Enum, Invalid, NoEffects, Value, attribute, operand, returns
from irkit.dialects import stablehlo
from irkit.dialects.chlo.ops import NextAfter, Polygamma, Zeta
from irkit.dialects.stablehlo.attributes import Axes, Choice, ComparisonTypeAttr, DirectionAttr
from irkit.dialects.stablehlo.elementwise import Uniform
from irkit.dialects.stablehlo.families import (
    Inferred,
    check_axes,
    check_elements,
    check_lengths,
    element,
    shape,
    spell_shape,
    tensor,
)
from irkit.dialects.stablehlo.fields import Booleans, Dims, Tensor
from irkit.dialects.stablehlo.syntax import SIGNATURE


class ChloDirectionAttr(Choice, name="chlo.comparison_direction"):
    """What a comparison asks."""

    cases = DirectionAttr.cases


class ChloComparisonTypeAttr(Choice, name="chlo.comparison_type"):
    """The order that a comparison goes by."""

    cases = ComparisonTypeAttr.cases


def placement(rank: int, full_rank: int, given: Axes | None) -> Axes:
    """The dimensions of the result that an operand's become: the last, unless they are given."""
    return given if given and rank < full_rank else tuple(range(full_rank - rank, full_rank))


def broadcast_shape(shapes: Sequence[Axes], given: Axes | None = None) -> list[int]:
    found = [1] * max(map(len, shapes))
    for sizes in shapes:
        axes = placement(len(sizes), len(found), given) if sizes else ()
        check_lengths(len(sizes), broadcast_dimensions=axes)
        check_axes("broadcast_dimensions", axes, len(found))
        for axis, size in zip(axes, sizes, strict=True):
            if found[axis] == 1 or (found[axis] == ir.DYNAMIC and size != 1):
                found[axis] = size
            elif size not in (1, ir.DYNAMIC, found[axis]):
                raise Invalid(f"cannot broadcast {' with '.join(map(spell_shape, shapes))}")
    return found


class Broadcasting(NoEffects, Inferred):
    """Broadcasts its operands to one shape, and then does what `plain` does."""

    plain: ClassVar[type[Uniform]]
    lhs: Value = operand(Tensor)
    rhs: Value = operand(Tensor)
    broadcast_dimensions: Axes | None = attribute(Dims, default=None, kw_only=True)
    result: Value = returns(Tensor)
    syntax = "$lhs `,` $rhs" + SIGNATURE

    def infer(self) -> ir.Type:
        check_elements("its operands", self.lhs, self.rhs)
        sizes = broadcast_shape([shape(self.lhs), shape(self.rhs)], self.broadcast_dimensions)
        return tensor(sizes, self.plain.result_element(element(self.lhs)))


class BroadcastCompare(Broadcasting, name="chlo.broadcast_compare"):
    """`stablehlo.compare`, with broadcasting.

    %r = chlo.broadcast_compare %u, %s {comparison_direction = #chlo<comparison_direction LT>}
        : (tensor<4xf32>, tensor<f32>) -> tensor<4xi1>
    """

    plain = stablehlo.Compare
    comparison_direction: str = attribute(Enum(ChloDirectionAttr, "a direction"))
    compare_type: str | None = attribute(Enum(ChloComparisonTypeAttr, "an order"), default=None)


class BroadcastSelect(NoEffects, Inferred, name="chlo.broadcast_select"):
    """`stablehlo.select`, with broadcasting.

    %r = chlo.broadcast_select %pred, %u, %s
        : (tensor<i1>, tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
    """

    pred: Value = operand(Booleans)
    on_true: Value = operand(Tensor)
    on_false: Value = operand(Tensor)
    result: Value = returns(Tensor)
    syntax = "$pred `,` $on_true `,` $on_false" + SIGNATURE

    def infer(self) -> ir.Type:
        check_elements("both choices", self.on_true, self.on_false)
        return tensor(broadcast_shape(list(map(shape, self._operands))), element(self.on_true))


def _broadcasting(plain: type[Uniform]) -> type[Broadcasting]:
    name = "chlo.broadcast_" + plain.name.partition(".")[2]
    is_on_bits = issubclass(plain, stablehlo.Bitwise | stablehlo.Shift)
    operands, type = ("%n, %k", ir.i32) if is_on_bits else ("%u, %s", ir.f32)
    signature = f"(tensor<4x{type}>, tensor<{type}>) -> tensor<4x{plain.result_element(type)}>"
    summary = f"`{plain.name}`, with broadcasting.\n\n%r = {name} {operands} : {signature}"
    body = {"plain": plain, "__doc__": summary, "__module__": __name__}
    return types.new_class(
        f"Broadcast{plain.__name__}", (Broadcasting,), {"name": name}, lambda ns: ns.update(body)
    )


BROADCASTING = {
    plain: _broadcasting(plain)
    for plain in (
        *(stablehlo.Add, stablehlo.Subtract, stablehlo.Multiply, stablehlo.Divide),
        *(stablehlo.Remainder, stablehlo.Power, stablehlo.Maximum, stablehlo.Minimum),
        *(stablehlo.And, stablehlo.Or, stablehlo.Xor, stablehlo.Atan2, stablehlo.Complex),
        *(stablehlo.ShiftLeft, stablehlo.ShiftRightArithmetic, stablehlo.ShiftRightLogical),
        *(NextAfter, Polygamma, Zeta),
    )
}
"""The broadcasting form of each op that has one."""
