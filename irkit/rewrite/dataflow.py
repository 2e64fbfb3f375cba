"""A look back along operands that is short enough for a pattern to afford."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from collections.abc import Iterable

    from irkit import ir

_HORIZON = 64


def nearby_sources(values: Iterable[ir.Value]) -> set[ir.Value]:
    """The values, and the nearest few dozen that they are computed from."""
    queue = list(values)
    found, limit = set(queue), len(queue) + _HORIZON
    for value in queue:
        if value.op is not None and len(queue) < limit:
            queue += [operand for operand in value.op.operands if operand not in found]
            found.update(value.op.operands)
    return found


def users_inside(value: ir.Value, op: ir.Op) -> list[ir.Op]:
    """The ops nested in `op` that use a value, newest use first if there are few."""
    if len(value._users) > _HORIZON:
        return [nested for nested in op.walk()[1:] if value in nested.operands]
    return [user for user in reversed(value._users) if user is not op and op.contains(user)]


def substitute(user: ir.Op, old: ir.Value, new: ir.Value) -> None:
    user.set_operands([new if value is old else value for value in user.operands])
