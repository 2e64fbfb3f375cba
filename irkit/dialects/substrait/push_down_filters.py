"""Moves each term of a filter's condition towards the reads, one relation at a time."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING

from irkit import ir
from irkit.dialects import substrait as ops
from irkit.dialects.substrait import types
from irkit.dialects.substrait.long_moves import Moves, find_moves, make_moves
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
    examine,
    plain_column,
    set_terms,
    terms_of,
)
from irkit.rewrite import Declined, PatternSet, Rewrite, Rewriter, apply_greedily, define_pass, step
from irkit.rewrite.patterns import Decline

if TYPE_CHECKING:
    from collections.abc import Callable, Collection, Mapping, Sequence

    from irkit.dialects.substrait.terms import Columns

    Objection = Callable[[Term], str | None]

patterns = PatternSet()

_MOST_MERGED = 100
"""Each merge writes the whole conjunction again, so a tall stack would take quadratic time."""

_LARGEST_INLINED, _HIGHEST_INLINED = 200, 12
"""In ops. Each move copies the whole term, which a tall stack of projections would keep growing."""


def _split(op: ops.Filter | ops.Joining, objection: Objection) -> tuple[list[Term], list[Term]]:
    """The terms that may move, and the others. Declines if none may."""
    require_understood(op)
    if op.enclosing(ops.Plan) is None:
        raise Decline("it is in no plan")
    moving, staying, reasons = list[Term](), list[Term](), list[str]()
    for term in terms_of(op.condition):
        overtakes = "it may fail without the terms before it" if term.may_fail and staying else None
        reason = term.obstacle or objection(term) or overtakes
        (staying if reason else moving).append(term)
        reasons += [reason] if reason else []
    if not moving:
        raise Decline("; ".join(dict.fromkeys(reasons)) or "it has no condition")
    return moving, staying


def _filter_inputs(
    op: ops.Relation, terms: Mapping[int, Sequence[Term]], columns: Columns, rewriter: Rewriter
) -> None:
    """`terms` has those for each side that gets any."""
    inputs = list(op.operands)
    for side, moving in terms.items():
        with rewriter.at(op):
            filter = rewriter.insert(ops.Filter(inputs[side]))
        add_terms(filter, [(term, columns) for term in moving], rewriter)
        inputs[side] = filter.result
    op.set_operands(inputs)


def _keep(filter: ops.Filter, terms: Sequence[Term], rewriter: Rewriter) -> Rewrite:
    if not terms:
        return filter.input
    set_terms(filter.condition, [term.value for term in terms], rewriter)
    return None


def _push(
    filter: ops.Filter,
    rewriter: Rewriter,
    objection: Objection = lambda _: None,
    columns: Columns = int,
    sides: Collection[int] = (0,),
) -> Rewrite:
    """Filter some inputs of the relation below, by the terms to which there is no objection."""
    op = filter.input.op
    assert isinstance(op, ops.Relation)
    require_only_user(op)
    moving, staying = _split(filter, objection)
    _filter_inputs(op, dict.fromkeys(sides, moving), columns, rewriter)
    return _keep(filter, staying, rewriter)


def _meets_new_rows(term: Term) -> str | None:
    return "it may fail on rows that would have been dropped first" if term.may_fail else None


def _equals_are_same(type: ir.Type) -> bool:
    """Not so for 0.0 and -0.0, which fall in one group though a condition can tell them apart."""
    if types.bare(type) in (ir.f32, ir.f64) or types.is_opaque(type):
        return False
    return all(map(_equals_are_same, types.members(type)))


def _splits_groups(filter: ops.Filter, term: Term, keys: Collection[int]) -> str | None:
    fields = filter.input.type.fields
    if not all(column in keys for column in term.columns):
        return "it reads a column that differs within a group, or that is computed from one"
    is_exact = all(_equals_are_same(fields[column]) for column in term.columns)
    return None if is_exact else "it may tell apart values that count as equal, like 0.0 and -0.0"


def _cannot_inline(term: Term, region: ir.Region, first: int) -> str | None:
    """For a region that computes the columns from `first` on."""
    values = ops.yielded(region)
    for column, uses in Counter(column for column in term.columns if column >= first).items():
        value = values[column - first]
        if obstacle := examine(value, region).obstacle:
            return f"it reads a column that cannot be computed twice: {obstacle}"
        is_free = isinstance(value.op, ops.FieldReference | ops.Literal)
        if not is_free and uses > 1:
            return "it would repeat a computation, and such repeats multiply"
        if not is_free and (term.size > _LARGEST_INLINED or term.height > _HIGHEST_INLINED):
            return f"it has grown to over {_LARGEST_INLINED} ops or {_HIGHEST_INLINED} levels"
    return None


def _key_columns(op: ops.Relation, partitions: Sequence[Sequence[ir.Value]]) -> set[int]:
    """The columns of the result that hold a key of every partition, as it came from the input."""
    wanted = set.intersection(*[{plain_column(key, op) for key in keys} for keys in partitions])
    computed = [plain_column(value, op) for value in ops.yielded(op.regions[0])]
    sources = [*range(len(op.operands[0].type.fields)), *computed]
    return {column for column, at in enumerate(sources) if at is not None and at in wanted}


@patterns.add
def push_far(filter: ops.Filter, rewriter: Rewriter) -> None:
    """filter (a (b (... x))) by p -> a (b (... (filter x by p))), for a long run of relations"""
    if filter.enclosing(ops.Plan):
        make_moves(find_moves(filter), rewriter)


@patterns.add
def push_through_emit(filter: ops.Filter, rewriter: Rewriter) -> Rewrite:
    """filter (emit m from x) by p -> emit m from (filter x by p)"""
    if not isinstance(emit := filter.input.op, ops.Emit):
        return None
    outcome = _push(filter, rewriter, columns=emit.mapping.__getitem__)
    emit.implied = emit.nonconforming = False
    return outcome


@patterns.add
def push_through_sort(filter: ops.Filter, rewriter: Rewriter) -> Rewrite:
    """filter (sort x) by p -> sort (filter x by p)"""
    if isinstance(filter.input.op, ops.Fetch | ops.TopN):
        return Declined("filtering first would change which rows are fetched")
    return _push(filter, rewriter) if isinstance(filter.input.op, ops.Sort) else None


@patterns.add
def push_through_project(filter: ops.Filter, rewriter: Rewriter) -> Rewrite:
    """filter (project x { c = e }) by p(c) -> project (filter x by p(e)) { c = e }

    Below window functions, it may only drop whole partitions.
    """
    if not isinstance(op := filter.input.op, ops.Project | ops.PartitionWindow):
        return None
    region, width = op.regions[0], len(op.input.type.fields)
    if isinstance(op, ops.PartitionWindow):
        partitions = [ops.yielded(op.partitions)]
    else:
        partitions = [(*w.partitions,) for w in op.children() if isinstance(w, ops.Window)]
    keys = _key_columns(op, partitions) if partitions else None

    def objection(term: Term) -> str | None:
        splits = None if keys is None else _splits_groups(filter, term, keys)
        return splits or _cannot_inline(term, region, width)

    values = ops.yielded(region)
    return _push(filter, rewriter, objection, lambda i: i if i < width else values[i - width])


@patterns.add
def push_through_aggregate(filter: ops.Filter, rewriter: Rewriter) -> Rewrite:
    """filter (aggregate x by k) by p(k) -> aggregate (filter x by p(k)) by k"""
    if not isinstance(op := filter.input.op, ops.Aggregate):
        return None
    if op.repeated or (op.nonconforming and not op.set_number):
        return Declined("its columns are not laid out as the spec says")
    if not op.grouping_sets or not all(op.grouping_sets):
        return Declined("an aggregate without keys gives a row even if its input has none")
    keys = set(op.grouping_sets[0]).intersection(*op.grouping_sets)

    def objection(term: Term) -> str | None:
        return _splits_groups(filter, term, keys) or _cannot_inline(term, op.groupings, 0)

    return _push(filter, rewriter, objection, ops.yielded(op.groupings).__getitem__)


@patterns.add
def push_through_set(filter: ops.Filter, rewriter: Rewriter) -> Rewrite:
    """filter (union x, y) by p -> union (filter x by p), (filter y by p)

    The rows of a difference or an intersection are among its first input's, so only that changes.
    """
    if not isinstance(op := filter.input.op, ops.Set) or op.nonconforming:
        return None
    is_union, columns = op.kind.startswith("union"), range(len(op.result.type.fields))

    def objection(term: Term) -> str | None:
        splits = None if op.kind == "union_all" else _splits_groups(filter, term, columns)
        return splits or (None if is_union else _meets_new_rows(term))

    return _push(filter, rewriter, objection, sides=range(len(op.inputs) if is_union else 1))


def _side_of(term: Term, slots: Sequence[Slot], allowed: Sequence[int]) -> int | None:
    fits = (side for side in allowed if all(slots[i].side == side for i in term.columns))
    return next(fits, None)


def _filter_sides(
    source: ops.Filter | ops.Joining,
    join: ops.Relation,
    slots: Sequence[Slot],
    allowed: Sequence[int],
    rewriter: Rewriter,
) -> list[Term]:
    """Move the terms that read only one of the allowed sides there, and return the others."""

    def objection(term: Term) -> str | None:
        if _side_of(term, slots, allowed) is not None:
            return _meets_new_rows(term)
        if _side_of(term, slots, (0, 1)) is None:
            return "it reads more than one side"
        return "this kind of join would give other rows if that side were filtered first"

    moving, staying = _split(source, objection)
    by_side = {
        side: terms
        for side in allowed
        if (terms := [term for term in moving if _side_of(term, slots, allowed) == side])
    }
    _filter_inputs(join, by_side, lambda i: slots[i].position, rewriter)
    return staying


@patterns.add
def push_into_join_sides(filter: ops.Filter, rewriter: Rewriter) -> Rewrite:
    """filter (join x, y) by p(x) -> join (filter x by p), y, unless x may be padded with nulls"""
    if not isinstance(op := filter.input.op, ops.Cross | ops.Joining):
        return None
    require_only_user(op)
    sides = filterable_sides(op)
    return _keep(filter, _filter_sides(filter, op, result_slots(op), sides, rewriter), rewriter)


@patterns.add
def merge_into_join(filter: ops.Filter, rewriter: Rewriter) -> Rewrite:
    """filter (cross x, y) by p(x, y) -> join inner x, y on p, and so for an inner join"""
    op = filter.input.op
    if not isinstance(op, ops.Cross | ops.Join) or getattr(op, "kind", "inner") != "inner":
        return None
    require_only_user(op)
    moving, staying = _split(filter, _meets_new_rows)
    if isinstance(op, ops.Cross):
        with rewriter.at(op):
            join = ops.Join("inner", op.left, op.right, result_types=[op.result.type])
            rewriter.replace(op, join)
        op = join
    add_terms(op, [(term, int) for term in moving], rewriter)
    return _keep(filter, staying, rewriter)


@patterns.add
def push_join_condition(op: ops.Join | ops.NestedLoopJoin, rewriter: Rewriter) -> Rewrite:
    """join x, y on p(y) and q -> join x, (filter y by p) on q, unless y's unmatched rows count"""
    terms = terms_of(op.condition)
    if all(not term.columns for term in terms):
        return None
    staying = _filter_sides(op, op, pair_slots(op), matched_sides(op), rewriter)
    set_terms(op.condition, [term.value for term in staying], rewriter)
    return None


@patterns.add
def merge_filters(filter: ops.Filter, rewriter: Rewriter) -> Rewrite:
    """filter (filter x by p) by q -> filter x by p and q"""
    if not isinstance(inner := filter.input.op, ops.Filter):
        return None
    require_only_user(inner)
    if len(conjuncts(inner.condition)) >= _MOST_MERGED:
        return Declined(f"the filter below has {_MOST_MERGED} terms or more")
    moving, staying = _split(filter, _meets_new_rows)
    add_terms(inner, [(term, int) for term in moving], rewriter)
    return _keep(filter, staying, rewriter)


@step
def push_all_far(top: ops.Relation, moves: Moves) -> None:
    """The terms of a run of filters and joins that have far to go are taken there together."""
    make_moves(moves, Rewriter(top))


@define_pass("substrait-push-down-filters")
def push_down_filters(op: ir.Op) -> None:
    """Drop rows as early as possible."""
    seen = set[ir.Op]()
    for top in reversed(op.walk()):  # a relation's user comes after it
        if isinstance(top, ops.Relation) and top not in seen and top.enclosing(ops.Plan):
            if moves := find_moves(top, seen):
                push_all_far(top, moves)
    apply_greedily(op, patterns, max_sweeps=-1, may_loop=False)
