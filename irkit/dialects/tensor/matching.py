"""Small questions about tensors that folds and patterns share."""

from __future__ import annotations

from collections.abc import Sequence

from irkit import ir
from irkit.define import constant_of
from irkit.define.slices import Slicing
from irkit.dialects import tensor
from irkit.dialects.arith.sizes import Size, known
from irkit.dialects.tensor.types import keeps_static_sizes


def before_forgetting(value: ir.Value) -> ir.Value:
    """The source of a cast that only forgets sizes, or else the value itself."""
    cast = value.op
    forgets = isinstance(cast, tensor.Cast) and keeps_static_sizes(value.type, cast.source.type)
    return cast.operands[0] if cast and forgets else value


def as_type(value: ir.Value, type: ir.Type) -> ir.Value:
    """A cast, if one is needed. It is in no block: it is for a pattern to return."""
    return value if value.type is type else tensor.Cast.of(value, type).result


def dense_of(value: ir.Value) -> ir.DenseElementsAttr | None:
    constant = constant_of(value)
    return constant if isinstance(constant, ir.DenseElementsAttr) else None


def static_type(value: ir.Value) -> ir.TensorType | None:
    type = value.type
    return type if isinstance(type, ir.TensorType) and type.is_static else None


def same_sizes(some: Sequence[Size], others: Sequence[Size]) -> bool:
    return [*map(known, some)] == [*map(known, others)]


def same_place(a: Slicing, b: Slicing) -> bool:
    return all(map(same_sizes, a.mixed_lists, b.mixed_lists))
