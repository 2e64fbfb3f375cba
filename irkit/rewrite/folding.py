"""Running folds, and turning the constants that they give into ops."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from irkit import ir
from irkit.define import Cast, Commutative, ConstantLike
from irkit.ir import journal, registry
from irkit.rewrite.patterns import Folded, Pattern, folds
from irkit.rewrite.steps import mark

_COMMON_CONSTANTS = ("arith.constant", "ub.poison")


class Fold(NamedTuple):
    pattern: Pattern
    results: Sequence[ir.Value | ir.Attribute] | None
    """None if the op was changed in place, which is already marked as a step."""


def _is_constant(value: ir.Value) -> bool:
    return value.op is not None and value.op.is_constant


@folds.add(benefit=0)
def move_constants_right(op: Commutative) -> None:
    """c + x -> x + c"""
    for value in op._operands[:-1]:
        if (source := value.op) is not None and source.is_constant:
            op.set_operands(sorted(op._operands, key=_is_constant))
            return


@folds.add(benefit=0)
def drop_identity_cast(op: Cast) -> Folded:
    """cast(x : T to T) -> x"""
    return op.operands if ir.types_of(op.operands) == ir.types_of(op.results) else None


def try_folds(op: ir.Op) -> Fold | None:
    """The first fold that applies. The caller replaces the op."""
    changes = journal.active.get()
    if changes is None:
        with journal.recording([]):
            return try_folds(op)
    return first_fold(folds.matching(type(op)), op, changes)


def _as_results(folded: Folded) -> tuple[ir.Value | ir.Attribute, ...]:
    if isinstance(folded, (ir.Value, ir.Attribute)):
        return (folded,)
    if not isinstance(folded, Sequence):
        raise TypeError(
            f"a fold returns None, or a value or an attribute per result, not {folded!r}"
        )
    return tuple(folded)


def first_fold(patterns: Sequence[Pattern], op: ir.Op, changes: journal.Journal) -> Fold | None:
    start = len(changes)
    for pattern in patterns:
        try:
            if (folded := pattern.function(op)) is not None:
                if (results := _as_results(folded)) != op._results:
                    return Fold(pattern, results)
        except Exception as error:
            mark(start, pattern, op, even_if_empty=True)
            error.add_note(f"in the fold `{pattern.name}`, on '{op.name}'")
            raise
        if len(changes) > start:
            mark(start, pattern, op)
            return Fold(pattern, None)
    return None


@lru_cache(maxsize=64)
def _own_constants(dialect: str, version: int) -> list[str]:
    return [n for n, cls in registry.ops.items() if cls.is_constant and n.startswith(dialect + ".")]


def make_constant(value: ir.Attribute, type: ir.Type, dialect: str = "arith") -> ir.Op | None:
    """An op, in no block, for a constant: one of the dialect's own if it has one that fits."""
    for name in (*_own_constants(dialect, registry.version()), *_COMMON_CONSTANTS):
        cls = registry.find_op(name)
        if cls and issubclass(cls, ConstantLike) and (op := cls.materialize(value, type)):
            return op
    return None


def materialize(op: ir.Op, results: Sequence[ir.Value | ir.Attribute]) -> list[ir.Value] | None:
    """Values for what a fold gave. New constants are in no block yet. None if one has no op."""
    values = []
    for folded, result in zip(results, op._results, strict=True):
        if isinstance(folded, ir.Attribute):
            if (constant := make_constant(folded, result._type, op.dialect)) is None:
                return None
            folded = constant._results[0]
        values.append(folded)
    return values
