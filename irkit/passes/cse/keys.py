"""What two ops must share to be equal."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from irkit import ir

if TYPE_CHECKING:
    from collections.abc import Hashable


def signature(op: ir.Op, operands: tuple[Any, ...]) -> tuple[Any, ...]:
    inputs = frozenset(operands) if op.is_commutative and len(operands) == 2 else operands
    attributes = frozenset(op._attributes.items()) if op._attributes else None
    types = op._results[0]._type if len(op._results) == 1 else ir.types_of(op._results)
    return type(op), inputs, attributes, types


def contents(op: ir.Op) -> Hashable:
    """The structure of an op's regions, with the values defined in them numbered in order.

    Regions with branches are not compared: such an op equals only itself.
    """
    local: dict[Any, int] = {}
    parts: list[Hashable] = []
    for nested in op.walk():
        if nested is not op:
            parts.append(signature(nested, tuple([local.get(v, v) for v in nested._operands])))
        for region in nested._regions:
            if region._first is not region._last:
                return op
            parts.append(tuple([(ir.types_of(b.arguments), len(b.ops)) for b in region]))
            for block in region:
                for argument in block.arguments:
                    local[argument] = len(local)
        for result in nested._results:
            local[result] = len(local)
    return tuple(parts)
