"""A pipeline that changes a Substrait plan's rows, and ways to make a plan smaller."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from irkit import ir
from irkit.debug.hunt.blame.examiner import Examiner
from irkit.debug.hunt.reduce.edits import Edit, Select, among, erase_with_inputs
from irkit.debug.hunt.reduce.faults import Fault, does_not_hold
from irkit.debug.hunt.reduce.pipelines import Compiler
from irkit.debug.hunt.reduce.report import FILE, Report
from irkit.debug.hunt.reduce.results import ChangesResult, is_same_blame, judge
from irkit.debug.hunt.reduce.trial import Trial
from irkit.dialects import substrait as ops
from irkit.dialects.substrait import attributes, types
from irkit.dialects.substrait.names import count_names
from irkit.dialects.substrait.slots import references_to, result_slots, yield_only
from irkit.rewrite import Rewriter
from irkit.rewrite.patterns import Decline

if TYPE_CHECKING:
    from collections.abc import Sequence

    from irkit.debug.hunt.blame.judges import Verdict
    from irkit.debug.hunt.blame.report import Blame


def _retype(op: ir.Op) -> None:
    """After a change in what may be null, or in the columns at the end of a row."""
    names = [field.name for field in op.declaration.with_role("region")]
    for name, region in zip(names, op.regions, strict=False):
        if isinstance(op, ops.Relation) and not region.is_empty:
            for row, type in zip(region.arguments, op.row_types(name), strict=False):
                row.set_type(type)
        for inner in [] if region.is_empty else region.entry.ops:
            _retype(inner)
    if isinstance(op, ops.Relation):
        op.retype()
    elif isinstance(op, ops.Selection):
        op.result.set_type(op.infer_types()[0])
    elif isinstance(op, ops.PlanRelation) and op.field_names is not None:
        if len(op.field_names) != (needed := count_names(op.root.type.row)):
            op.field_names = [f"c{i}" for i in range(needed)]


def _substitute(old: ir.Value, new: ir.Value) -> None:
    assert old.op is not None
    tree = old.op.enclosing(ops.PlanRelation)
    old.replace_uses(new, lambda user: user is not new.op)
    erase_with_inputs(old.op)
    if tree:
        _retype(tree)


def _picked(relation: ops.RelationValue, mapping: Sequence[int], before: ir.Op) -> ir.Value:
    if isinstance(below := relation.op, ops.Emit):
        relation, mapping = below.input, [below.mapping[i] for i in mapping]
    if list(mapping) == list(range(len(relation.type.fields))):
        return relation
    return Rewriter(before).emit(ops.Emit.of(relation, mapping))


def _make_result(op: ir.Op) -> None:
    """Drop all that lies above a relation."""
    tree = op.enclosing(ops.PlanRelation)
    if tree is None or tree.root.op is op or tree.root.op is None:
        return
    needed, pending = set[ir.Op](), [op]
    while pending:
        needed.add(last := pending.pop())
        pending += [value.op for value in last.operands if value.op and value.op not in needed]
    old, end = tree.root.op, tree.body.entry.terminator
    for each in [each for each in tree.walk() if each in needed and each.parent is not tree]:
        each.move_before(end)
    end.set_operands(op.results)
    erase_with_inputs(old)
    _retype(tree)


def _used_columns(op: ops.Relation, or_shown: bool = True) -> set[int]:
    """Those that an expression above it reads, and perhaps those that reach the result."""
    used, everything = set[int](), set(range(len(op.result.type.fields)))
    for user in op.result.users:
        if isinstance(user.parent, ops.PlanRelation) and user.is_terminator and not or_shown:
            continue
        if not isinstance(user, ops.Unary | ops.Cross | ops.Joining):
            return everything
        columns = user.columns()
        passed = [columns[i] for i in _used_columns(user, or_shown) if i < len(columns)]
        for field, region in zip(user.declaration.with_role("region"), user.regions, strict=True):
            for row, seen in zip(region.arguments, user.row_columns(field.name), strict=False):
                passed += [c for each in references_to(row) for c in seen[each.position[0] :][:1]]
        used |= {c.position for c in passed if c.source is op.result and c.position is not None}
    return used


def _bypass(side: int, op: ir.Op) -> None:
    """Take one input for a relation. A column that it lacks gives way to another of its type."""
    assert isinstance(op, ops.Relation)
    input, used, mapping = op.operands[side], _used_columns(op, or_shown=False), list[int]()
    try:
        slots = result_slots(op) if isinstance(op, ops.Joining | ops.Cross) else []
    except Decline:
        return
    for i, (type, source, position, _) in enumerate(op.columns()):
        alike = [n for n, each in enumerate(input.type.fields) if types.are_alike([each], [type])]
        is_own = slots[i].side == side if slots else source is input or isinstance(op, ops.Set)
        if not input.type.fields or (not alike and i in used):
            return
        mapping.append(position if is_own and position is not None else [*alike, 0][0])
    for user in [user for user in op.result.users if isinstance(user, ops.Emit)]:
        _substitute(user.result, _picked(input, [mapping[i] for i in user.mapping], user))
    if op.block is not None:
        _substitute(op.result, _picked(input, mapping, op))


def _keep_half(is_first: bool, op: ir.Op) -> None:
    """Of the result's columns."""
    assert isinstance(op, ops.PlanRelation)
    root, end = op.root, op.body.entry.terminator
    if (width := len(root.type.fields)) > 1 and root.op:
        end.set_operands(
            [_picked(root, range(width // 2) if is_first else range(width // 2, width), end)]
        )
        erase_with_inputs(root.op)
        if isinstance(emit := op.root.op, ops.Emit):
            _drop_unused_picks(emit)
        _retype(op)


def _drop_unused_picks(op: ir.Op) -> None:
    """An emit takes a column that it needs anyway for one that nothing uses."""
    assert isinstance(op, ops.Emit)
    used, tree = _used_columns(op), op.enclosing(ops.PlanRelation)
    stand_in = op.mapping[min(used)] if used else 0
    op.mapping = [column if i in used else stand_in for i, column in enumerate(op.mapping)]
    if isinstance(op.input.op, ops.Project):
        _drop_unused_expressions(op.input.op)
    if tree:
        _retype(tree)


def _drop_unused_expressions(op: ir.Op) -> None:
    """Those of a Project that the emit above it leaves out."""
    assert isinstance(op, ops.Project)
    emits, first = (
        [user for user in op.result.users if isinstance(user, ops.Emit)],
        len(op.input.type.fields),
    )
    used, values = {i for emit in emits for i in emit.mapping}, ops.yielded(op.expressions)
    kept = [i for i in range(len(op.result.type.fields)) if i < first or i in used]
    if len(emits) == len(op.result.users) and first < len(kept) < first + len(values):
        yield_only(op.expressions, [values[i - first] for i in kept[first:]])
        for emit in emits:
            emit.mapping = [kept.index(i) for i in emit.mapping]
        op.retype()


def _drop_shown_expression(position: int, op: ir.Op) -> None:
    """Of a Project that is the result."""
    assert isinstance(op, ops.PlanRelation)
    if isinstance(root := op.root.op, ops.Project) and ops.yielded(root.expressions)[1:]:
        values = list(ops.yielded(root.expressions))
        del values[position]
        yield_only(root.expressions, values)
        _retype(op)


def _take_operand(position: int, op: ir.Op) -> None:
    [result] = op.results
    fitting = [value for value in op.operands if types.bare(value.type) is types.bare(result.type)]
    if position < len(fitting):
        _substitute(result, fitting[position])


def _take_literal(op: ir.Op) -> None:
    type = types.bare(op.results[0].type)
    value = ir.IntegerAttr(type, type.wrap(1)) if isinstance(type, ir.IntegerType) else None
    type = type if value else types.nullable(type)
    literal = ops.Literal(value or attributes.Null(type), result_types=[type])
    _substitute(op.results[0], Rewriter(op).emit(literal))


def _drop_read_filters(op: ir.Op) -> None:
    assert isinstance(op, ops.Read)
    for region in op.filter, op.best_effort_filter:
        if not region.is_empty:
            region.entry.erase()


def _has_input(side: int, op: ir.Op) -> bool:
    return isinstance(op, ops.Relation) and not isinstance(op, ops.Emit) and side < len(op.operands)


def _is_compound(op: ir.Op) -> bool:
    return isinstance(op, ops.FunctionCall | ops.Combination | ops.Cast)


def _of_kind(kind: type[ir.Op]) -> Select:
    return among(lambda op: isinstance(op, kind))


def _inputs_first(module: ir.Op) -> list[ir.Op]:
    return [op for op in module.walk() if isinstance(op, ops.Relation)]


PLAN_EDITS: list[tuple[Select, Edit]] = [
    (_inputs_first, _make_result),
    *[(_of_kind(ops.PlanRelation), partial(_keep_half, is_first)) for is_first in (True, False)],
    *[(among(partial(_has_input, side)), partial(_bypass, side)) for side in (0, 1)],
    *[(_of_kind(ops.PlanRelation), partial(_drop_shown_expression, end)) for end in (0, -1)],
    (_of_kind(ops.Project), _drop_unused_expressions),
    (_of_kind(ops.Emit), _drop_unused_picks),
    (_of_kind(ops.Read), _drop_read_filters),
    *[(among(_is_compound), partial(_take_operand, position)) for position in (0, 1, 2)],
    (among(_is_compound), _take_literal),
    (among(lambda op: isinstance(op, ops.Computed) and not op.is_used), erase_with_inputs),
]


class ChangesRows(ChangesResult):
    def __call__(self, module: ir.Op) -> bool:
        """It raises the error of a plan that cannot be run, or that leaves its rows open."""
        verdict = judge(Examiner(module, self.criteria), self.passes, module)
        return verdict is not None and verdict.status == "wrong"

    def fault_in(self, module: ir.Op) -> Fault:
        return _SameWrongRows(self, module)


class _SameWrongRows(Fault):
    """The same pass and pattern go wrong: in the rows, or by making the plan fail."""

    compiler: Compiler

    def __init__(self, given: ChangesRows, module: ir.Op) -> None:
        if not given(module):
            raise does_not_hold()
        self._given, self.compiler = given, Compiler(given.passes, module)
        self._first = self._blame(module, given.passes.pipeline)
        examine = Examiner(module, given.criteria)

        def after(row: tuple[str, ...]) -> Verdict | None:
            verdict = judge(examine, self.compiler[row], module)
            return verdict if verdict and verdict.status == "wrong" else None

        passes = self.compiler.up_to_fault(lambda row: after(row) is not None, None)
        super().__init__(Trial(module, passes=passes, verdict=after(passes)), given)

    def _blame(self, module: ir.Op, pipeline: str) -> Blame:
        tool = self.compiler.tool
        return self._given.blame(module, pipeline, (), tool.command if tool else None)

    def seen_in(self, trial: Trial) -> Trial | None:
        examine, first = Examiner(trial.module, self._given.criteria), self.start.verdict
        verdict = judge(examine, self.compiler[trial.passes], trial.module)
        if verdict is None or first is None or verdict.status != "wrong":
            return None
        return (
            trial._replace(verdict=verdict)
            if bool(verdict.differences) == bool(first.differences)
            else None
        )

    def confirms(self, trial: Trial, is_as_given: bool) -> bool:
        if is_as_given and not self._given(trial.module):
            return False
        pipeline = self._given.passes.pipeline if is_as_given else trial.pipeline
        return is_same_blame(self._first, self._blame(trial.module, pipeline))

    def report(self, trial: Trial) -> Report:
        assert trial.verdict is not None
        return Report(
            self._first.headline,
            trial.module,
            self.compiler.command(trial.passes, FILE),
            trial.pipeline,
            entry="",
            differences=trial.verdict.differences,
            failure="\n".join(map(str, trial.verdict.diagnostics)),
        )
