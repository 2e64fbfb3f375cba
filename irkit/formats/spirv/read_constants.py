"""Reads constants. The dialect has no global values, so each is rebuilt where it is used."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from irkit import ir
from irkit.dialects import spirv
from irkit.formats.spirv.words import Cursor

MAX_PARTS = 1 << 20
"""As with types, a few words can describe a constant whose text is exponentially long."""


@dataclass(frozen=True, eq=False)
class Global:
    """What an id outside functions stands for. With no field but the first two, `cursor` is the
    instruction that computes it."""

    type: ir.Type
    cursor: Cursor
    value: ir.Attribute | None = None
    """For what `spirv.Constant` can hold."""
    parts: Sequence[Global] | None = None
    """For any composite constant."""
    symbol: ir.Op | None = None
    size: int = 1

    @property
    def is_nameable(self) -> bool:
        """Whether a specialization constant can stand for it."""
        if self.parts is None:
            is_number = isinstance(self.value, ir.IntegerAttr | ir.FloatAttr)
            return is_number or isinstance(self.symbol, spirv.SpecializationConstant)
        return all(part.is_nameable for part in self.parts)


def checked_size(size: int, cursor: Cursor) -> int:
    if size > MAX_PARTS:
        raise cursor.error("what it describes is too large to be written out")
    return size


def composite(type: ir.Type, cursor: Cursor, parts: Sequence[Global]) -> Global:
    count = 1 if isinstance(type, spirv.CooperativeMatrixType) else spirv.part_count(type)
    if (
        not spirv.is_composite(type)
        or count != len(parts)
        or any(p.type is not spirv.part_type(type, i) for i, p in enumerate(parts))
    ):
        raise ir.Invalid(f"the constituents do not make up a '{type}'")
    size = checked_size(1 + sum(part.size for part in parts), cursor)
    values = [part.value for part in parts if part.value is not None]
    value: ir.Attribute | None = None
    if len(values) == count and isinstance(type, spirv.ArrayType):
        value = ir.ArrayAttr(tuple(values))
    elif len(values) == count and isinstance(type, ir.RankedType):
        numbers = [v for v in values if isinstance(v, ir.IntegerAttr | ir.FloatAttr)]
        data = [n.bits if isinstance(n, ir.FloatAttr) else n.value for n in numbers]
        value = ir.DenseElementsAttr(type, tuple(data))
    return Global(type, cursor, value, parts, size=size)


def replicated(type: ir.Type, cursor: Cursor, parts: Sequence[Global]) -> Global:
    """`parts` should be the one that fills the composite."""
    count = spirv.part_count(type) or 1
    checked_size(count * sum(part.size for part in parts), cursor)
    return composite(type, cursor, [*parts] * count)


def null(type: ir.Type, cursor: Cursor) -> Global:
    if isinstance(type, ir.IntegerType):
        return Global(type, cursor, ir.IntegerAttr(type, 0))
    if isinstance(type, ir.FloatType):
        return Global(type, cursor, ir.FloatAttr(type, 0))
    if isinstance(type, spirv.StructType):
        members, size = [], 0
        for member in type.members:
            members.append(null(member, cursor))
            size = checked_size(size + members[-1].size, cursor)
        return composite(type, cursor, members)
    if not spirv.is_composite(type) or isinstance(type, spirv.RuntimeArrayType):
        raise ir.Invalid(f"a null constant of type '{type}' is not supported")
    part, count = null(spirv.part_type(type, 0), cursor), spirv.part_count(type) or 1
    if isinstance(type, spirv.ArrayType) and spirv.is_scalar(part.type) and count > 16:
        zeros = ir.DenseElementsAttr(ir.TensorType((count,), part.type), (0,))
        return Global(type, cursor, zeros)
    return replicated(type, cursor, [part])
