"""Removes the casts that conversions leave at their borders, once both sides are converted."""

from __future__ import annotations

from irkit import ir
from irkit.dialects.builtin import UnrealizedConversionCast
from irkit.rewrite import define_pass, step


@step
def cancel_cast_chain(op: ir.Op, originals: tuple[ir.Value, ...]) -> None:
    """cast(...cast(x : A to B)... to A) -> x"""
    op.replace_with(originals)


@step
def erase_unused_casts(root: ir.Op, casts: list[ir.Op]) -> None:
    """Casts that only other unused casts need are erased."""
    for cast in casts:
        cast.drop_uses()
    for cast in reversed(casts):
        cast.erase()


def _originals(op: ir.Op) -> tuple[ir.Value, ...] | None:
    """The nearest values up a chain of casts that have the types of this one's results."""
    wanted, values, seen = ir.types_of(op.results), op.operands, {op}
    while values:
        source = values[0].op
        if ir.types_of(values) == wanted:
            return None if any(value.op is op for value in values) else values
        # In a graph region a chain can be a cycle.
        if (
            type(source) is not UnrealizedConversionCast
            or source.results != values
            or source in seen
        ):
            break
        seen.add(source)
        values = source.operands
    return None


@define_pass("reconcile-unrealized-casts")
def reconcile_unrealized_casts(op: ir.Op) -> None:
    """Remove chains of casts that end in the types they began with, and casts that are unused."""
    casts: dict[ir.Op, None] = {c: None for c in op.walk() if type(c) is UnrealizedConversionCast}
    for cast in reversed(list(casts)):
        if (originals := _originals(cast)) is not None:
            cancel_cast_chain(cast, originals)
            del casts[cast]
    needed = [c for c in casts if any(user not in casts for r in c.results for user in r.users)]
    while needed:
        if (cast := needed.pop()) in casts:
            del casts[cast]
            needed += [value.op for value in cast.operands if value.op is not None]
    erase_unused_casts(op, list(casts))
