"""Which column of which input stands where, in a relation's result and in its regions' rows."""

from __future__ import annotations

from itertools import chain
from typing import TYPE_CHECKING, NamedTuple

from irkit import ir
from irkit.define import is_dead
from irkit.dialects.substrait.aggregate import Aggregate
from irkit.dialects.substrait.base import Relation
from irkit.dialects.substrait.expressions import Opaque
from irkit.dialects.substrait.joins import Cross, Joining
from irkit.dialects.substrait.newer_fields import may_mean_more
from irkit.dialects.substrait.references import FieldReference
from irkit.dialects.substrait.relations import Emit
from irkit.rewrite.patterns import Decline

if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from irkit.rewrite import Rewriter

_HARMLESS = {"base_schema", "count", "offset", "projection"}
"""Fields that a relation carries only to be exported as its producer spelled it."""

_FILTERABLE = {
    "inner": (0, 1),
    **dict.fromkeys(("left", "semi", "anti", "single", "left_mark"), (0,)),
    **dict.fromkeys(("right", "right_semi", "right_anti", "right_single", "right_mark"), (1,)),
}
"""The sides of a join that are never padded with nulls."""

_ONLY_MATCHED = {
    **dict.fromkeys(("inner", "semi", "right_semi"), (0, 1)),
    **dict.fromkeys(("left", "anti", "single"), (1,)),
    **dict.fromkeys(("right", "right_anti", "right_single"), (0,)),
}
"""The sides whose rows count for nothing unless they meet the join's condition."""


class Slot(NamedTuple):
    side: int | None
    """The number of the input, or None for a column that the relation computes."""
    position: int


_slots: dict[int | None, list[Slot]] = {}


def _first_slots(side: int | None, count: int) -> list[Slot]:
    """They are made once, since the rows of a long chain of joins are mostly the same slots."""
    known = _slots.setdefault(side, [])
    known += [Slot(side, position) for position in range(len(known), count)]
    return known[:count]


def input_slots(op: Relation) -> list[list[Slot]]:
    inputs = op.sides if isinstance(op, Joining) else op.operands
    return [_first_slots(side, len(input.type.fields)) for side, input in enumerate(inputs)]


def pair_slots(op: Relation) -> list[Slot]:
    """Those of all inputs, side by side."""
    return list(chain.from_iterable(input_slots(op)))


def result_slots(op: Relation) -> list[Slot]:
    """For an aggregate, or a relation that passes its inputs' columns on in their order."""
    if isinstance(op, Joining) and op.kind.endswith(("semi", "anti", "mark")):
        passed = input_slots(op)[op.kind.startswith("right")]
    else:
        passed = [] if isinstance(op, Aggregate) else pair_slots(op)
    if (computed := len(op.result.type.fields) - len(passed)) < 0:
        raise Decline("it does not have the columns that the spec gives it")
    return passed + _first_slots(None, computed)


def row_slots(op: Relation) -> Iterator[tuple[str, ir.BlockArgument, list[Slot]]]:
    """Each row that a region takes, with the region's name."""
    for field, region in zip(op.declaration.with_role("region"), op.regions, strict=True):
        for side, row in enumerate(region.arguments):
            if field.name == "keys":
                yield field.name, row, input_slots(op)[side]
            else:
                is_late = field.name == "post_join_filter"
                yield field.name, row, result_slots(op) if is_late else pair_slots(op)


def filterable_sides(op: Cross | Joining) -> Sequence[int]:
    sides = _FILTERABLE.get(op.kind if isinstance(op, Joining) else "inner", ())
    return [side for side in sides if side < len(op.operands)]  # lateral: only the left


def matched_sides(op: Joining) -> Sequence[int]:
    return _ONLY_MATCHED.get(op.kind, ())


def references_to(row: ir.Value) -> list[FieldReference]:
    """Those in subqueries too."""
    return [user for user in row.users if isinstance(user, FieldReference)]


def yield_only(region: ir.Region, values: Sequence[ir.Value]) -> None:
    """What is then unused goes at once, so that it keeps no column in use."""
    region.entry.terminator.set_operands(values)
    for op in reversed(region.entry.ops[:-1]):
        if is_dead(op):
            op.erase()


def has_hints(op: ir.Op | None) -> bool:
    """Whether something that irkit only carries may count on its columns or its rows."""
    if isinstance(op, Emit):
        return has_hints(op.input.op)
    if not isinstance(op, Relation):
        return False
    return bool(op.advanced_extension) or any(
        not isinstance(fields, ir.DictionaryAttr) or not _HARMLESS.issuperset(fields.mapping)
        for fields in (op.carried.mapping.values() if op.carried else ())
    )


def _is_within(positions: Sequence[int], width: int) -> bool:
    return not positions or 0 <= min(positions) <= max(positions) < width


def _is_unreadable(op: ir.Op) -> bool:
    return isinstance(op, Opaque) or may_mean_more(op)


def require_understood(op: Relation) -> None:
    """Decline, unless all that the relation does with its columns is in plain sight."""
    if has_hints(op):
        raise Decline(f"'{op.name}' has hints or extensions that may count on its columns")
    if isinstance(op, Emit) and not _is_within(op.mapping, len(op.input.type.fields)):
        raise Decline("the emit names a column that is not there")
    for user in [user for region in op.regions for row in region.arguments for user in row.users]:
        if not isinstance(user, FieldReference) or user.nonconforming or user.anchor is not None:
            raise Decline(f"'{op.name}' uses its row other than by plain field references")
    if any(map(_is_unreadable, op.walk())):
        raise Decline(f"'{op.name}' has an expression that irkit cannot read")


def require_only_user(op: Relation) -> None:
    """Decline, unless the relation can be changed to suit its one user."""
    if not op.result.has_one_use:
        raise Decline(f"'{op.name}' has other users")
    require_understood(op)


def restore_columns(op: Relation, mapping: Sequence[int], rewriter: Rewriter) -> None:
    """Give the users of a relation whose columns have changed what they had before."""
    op.retype()
    assert op.next is not None
    with rewriter.at(op.next):
        emit = rewriter.insert(Emit.of(op.result, mapping))
    op.result.replace_uses(emit.result, lambda user: user is not emit)
