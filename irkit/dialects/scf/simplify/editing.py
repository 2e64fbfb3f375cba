"""Helpers for ops whose regions are single blocks."""

from __future__ import annotations

from typing import TYPE_CHECKING, TypeVar

from irkit import ir

if TYPE_CHECKING:
    from collections.abc import Iterable

OpT = TypeVar("OpT", bound=ir.Op)


def yielded(region: ir.Region) -> tuple[ir.Value, ...]:
    return () if region.is_empty else region.entry.terminator.operands


def only_yields(region: ir.Region) -> bool:
    return region.is_empty or region.entry.first is region.entry.last


def only_op(region: ir.Region) -> ir.Op | None:
    """The op before the terminator, if there is no other."""
    op = region.entry.terminator.prev
    return op if op is region.entry.first else None


def rebuilt(op: OpT, result_types: Iterable[ir.Type]) -> OpT:
    """An op like this one but for its results, which takes over its regions."""
    regions = [region.take() for region in op.regions]
    return type(op).create(op.operands, result_types, op.attributes, regions)
