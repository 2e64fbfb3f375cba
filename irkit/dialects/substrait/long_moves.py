"""Takes terms down a long run of relations at once.

One relation at a time, n terms would be copied n times each on their way through n joins.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from irkit import ir
from irkit.dialects import substrait as ops
from irkit.dialects.substrait.slots import (
    Slot,
    filterable_sides,
    matched_sides,
    pair_slots,
    require_only_user,
    require_understood,
    result_slots,
)
from irkit.dialects.substrait.terms import (
    Term,
    add_terms,
    conjuncts,
    plain_column,
    set_terms,
    terms_of,
)
from irkit.rewrite.patterns import Decline

if TYPE_CHECKING:
    from collections.abc import Collection, Sequence

    from irkit.rewrite import Rewriter

FAR = 16
"""A term that passes fewer relations goes step by step, which reads better in a trace."""


class _Traveller(NamedTuple):
    term: Term
    source: ops.Filter | ops.Joining
    depth: int
    """Of its source."""
    place: int
    """Among its source's terms."""


Party = dict[tuple[int, ...], list[_Traveller]]
"""By where the columns that they read now are."""
Moves = dict[tuple[ops.Relation, int], list[tuple[tuple[int, ...], _Traveller]]]
"""The terms that end up on each input of a relation, with their columns there."""


def _columns(term: Term) -> tuple[int, ...]:
    return tuple(dict.fromkeys(term.columns))


def _ways(op: ops.Relation) -> tuple[Sequence[Slot], Collection[int]]:
    """Where each column comes from, and the inputs that a term which cannot fail may go into."""
    if not isinstance(op, ops.Emit | ops.Project | ops.Sort | ops.Filter | ops.Cross | ops.Joining):
        return (), ()
    try:
        require_only_user(op)
        if isinstance(op, ops.Emit):
            return [Slot(0, position) for position in op.mapping], [0]
        slots = result_slots(op)
    except Decline:
        return (), ()
    if isinstance(op, ops.Project):
        if any(isinstance(each, ops.Window) for each in op.children()):
            return (), ()
        read = [plain_column(value, op) for value in ops.yielded(op.expressions)]
        picked = [Slot(None, 0) if position is None else Slot(0, position) for position in read]
        slots = [*slots[: len(op.input.type.fields)], *picked]
    return slots, filterable_sides(op) if isinstance(op, ops.Cross | ops.Joining) else [0]


def _route(
    party: Party, slots: Sequence[Slot], sides: Collection[int], onward: list[Party]
) -> Party:
    """Those that cannot go on."""
    stopped: Party = {}
    for columns, travellers in party.items():
        side = slots[columns[0]].side if sides else None
        if side is None or side not in sides or any(slots[i].side != side for i in columns[1:]):
            stopped[columns] = travellers
        elif (
            others := onward[side].setdefault(tuple([slots[i][1] for i in columns]), travellers)
        ) is not travellers:
            others += travellers
    return stopped


def _set_out(op: ops.Relation, depth: int, onward: list[Party]) -> None:
    if not isinstance(op, ops.Filter | ops.Join | ops.NestedLoopJoin):
        return
    try:
        require_understood(op)
    except Decline:
        return
    party: Party = {}
    for place, term in enumerate(terms_of(op.condition)):
        if term.columns and not term.obstacle and not term.may_fail:
            party.setdefault(_columns(term), []).append(_Traveller(term, op, depth, place))
    if party:
        _route(
            party, pair_slots(op), [0] if isinstance(op, ops.Filter) else matched_sides(op), onward
        )


def find_moves(top: ops.Relation, seen: set[ir.Op] | None = None) -> Moves:
    """With `seen`, also for the terms of the relations on the way, which are added to it."""
    moves: Moves = {}
    pending: list[tuple[ops.Relation, int, Party, int]] = []

    def leave(op: ops.Relation, onward: list[Party], depth: int) -> None:
        if op is top or (seen is not None and op.result.has_one_use):
            _set_out(op, depth, onward)
            if seen is not None:
                seen.add(op)
        # If a pattern counted filters, those of a tall stack would overtake each other forever.
        depth += op is top or seen is not None or not isinstance(op, ops.Filter)
        pending.extend((op, side, party, depth) for side, party in enumerate(onward) if party)

    leave(top, [{} for _ in top.operands], 0)
    while pending:
        user, side, party, depth = pending.pop()
        if isinstance(op := user.operands[side].op, ops.Relation):
            onward: list[Party] = [{} for _ in op.operands]
            party = _route(party, *_ways(op), onward)
            leave(op, onward, depth)
        far = [(at, each) for at in party for each in party[at] if depth - each.depth > FAR]
        if far:
            moves[user, side] = sorted(far, key=lambda pair: (-pair[1].depth, pair[1].place))
    return moves


def make_moves(moves: Moves, rewriter: Rewriter) -> None:
    gone = dict[ops.Filter | ops.Joining, set[ir.Value]]()
    for (user, side), arrivals in moves.items():
        with rewriter.at(user):
            filter = rewriter.insert(ops.Filter(user.operands[side]))
        user.set_operand(side, filter.result)
        if isinstance(user, ops.Emit):
            user.implied = user.nonconforming = False
        places = [dict(zip(_columns(each.term), at, strict=True)) for at, each in arrivals]
        terms = [
            (each.term, to.__getitem__) for (_, each), to in zip(arrivals, places, strict=True)
        ]
        add_terms(filter, terms, rewriter)
        for _, traveller in arrivals:
            gone.setdefault(traveller.source, set()).add(traveller.term.value)
    for source, values in gone.items():
        staying = [value for value in conjuncts(source.condition) if value not in values]
        if staying or not isinstance(source, ops.Filter):
            set_terms(source.condition, staying, rewriter)
        else:
            source.replace_with([source.input])
