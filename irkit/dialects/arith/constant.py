"""Numbers as values."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Self

from irkit import ir
from irkit.define import (
    ConstantLike,
    Invalid,
    SameType,
    Value,
    attribute,
    kinds,
    returns,
    signature_only,
)


class Constant(ConstantLike, name="arith.constant"):
    """An integer, a float, or a vector or tensor of them.

    %answer = arith.constant 42 : i32
    """

    value: ir.TypedAttribute = attribute(kinds.ConstantValue)
    result: Value = returns()
    syntax = "attr-dict $value"
    rules = (SameType("value", "result"),)

    @classmethod
    def of(cls, type: ir.Type, number: float) -> Self:
        """A number of the given type, repeated if that is a vector or tensor."""
        element = ir.element_type(type)
        scalar: ir.IntegerAttr | ir.FloatAttr
        if isinstance(element, ir.FloatType):
            scalar = ir.FloatAttr.of(element, number)
        elif isinstance(element, ir.IntegerType | ir.IndexType):
            scalar = ir.IntegerAttr(element, int(number))
        else:
            raise ir.Error(f"'{type}' does not hold numbers")
        return cls(
            ir.DenseElementsAttr.splat(type, scalar) if isinstance(type, ir.RankedType) else scalar
        )

    @classmethod
    def materialize(cls, value: ir.Attribute, type: ir.Type) -> Self | None:
        is_number = isinstance(value, ir.IntegerAttr | ir.FloatAttr | ir.ElementsAttr)
        if not (is_number and isinstance(value, ir.TypedAttribute)) or value.type is not type:
            return None
        return None if getattr(ir.element_type(type), "signedness", "") else cls(value)

    def result_names(self) -> Sequence[str]:
        value = self._attributes["value"]
        if not isinstance(value, ir.IntegerAttr):
            return ("cst",)
        if value.type is ir.i1:
            return ("true" if value.value else "false",)
        return (
            f"c{value.value}" if value.type is ir.index else f"c{value.value}_{value.type.asm}",
        )

    @signature_only
    def verify(self) -> None:
        value, type = self.value, self.result.type
        if isinstance(type, ir.IntegerType) and type.signedness:
            raise Invalid("integer return type must be signless")
        if not isinstance(value, ir.IntegerAttr | ir.FloatAttr | ir.ElementsAttr):
            raise Invalid("value must be an integer, float, or elements attribute")
        if isinstance(type, ir.VectorType) and type.is_scalable:
            if not (isinstance(value, ir.ElementsAttr) and value.is_splat):
                raise Invalid(  # the misspelling is MLIR's, and tests match on it
                    "intializing scalable vectors with elements attribute is not supported "
                    "unless it's a vector splat"
                )
