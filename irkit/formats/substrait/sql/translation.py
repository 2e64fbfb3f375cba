"""Gives each relation of a plan its step, when it is first asked for."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

from irkit import ir
from irkit.dialects import substrait as ops
from irkit.dialects.substrait import types
from irkit.dialects.substrait.conformance import diagnose_at
from irkit.dialects.substrait.newer_fields import may_mean_more
from irkit.formats.substrait.sql import (
    aggregates,
    grouping,
    joins,
    reads,
    relations,
    scalars,
    values,
)
from irkit.formats.substrait.sql.building import Builder
from irkit.formats.substrait.sql.functions import function_name
from irkit.formats.substrait.sql.steps import Column, Step, clause
from irkit.formats.substrait.sql.terms import Names, Term, Untranslatable, is_spellable
from irkit.ir.bulk import deep_recursion

Tables = Callable[[ops.NamedTable], tuple[str, Sequence[Column]]]
"""What SQL calls the table of a read, and the table's column for each of the read's schema."""

_WRITERS: dict[type[ir.Op], tuple[str, Callable[[Any, Builder], None]]] = {
    ops.NamedTable: ("scan", reads.named_table),
    ops.VirtualTable: ("values", reads.virtual_table),
    ops.Reference: ("reference", relations.reference),
    ops.Emit: ("", relations.emit),
    ops.Filter: ("filter", relations.filter_),
    ops.Project: ("project", relations.project),
    ops.PartitionWindow: ("window", relations.partition_window),
    ops.Sort: ("sort", relations.sort),
    ops.Fetch: ("limit", relations.fetch),
    ops.TopN: ("top", relations.top_n),
    ops.Expand: ("expand", relations.expand),
    ops.Exchange: ("exchange", relations.exchange),
    ops.Set: ("set", relations.set_),
    ops.Aggregate: ("aggregate", grouping.aggregate),
    ops.Cross: ("cross", joins.cross),
    **dict.fromkeys(
        [ops.Join, ops.HashJoin, ops.MergeJoin, ops.NestedLoopJoin, ops.LateralJoin],
        ("join", joins.join),
    ),
}
_NOUNS = {"multiply": "product", "divide": "ratio", "add": "total", "subtract": "difference"}


def _inputs(op: ir.Op) -> Sequence[ir.Value]:
    return [*filter(None, [op.target])] if isinstance(op, ops.Reference) else op.operands


def _result_names(plan: ops.Plan) -> dict[ir.Value, str]:
    """The expressions that compute the columns of a result, with the names that those have."""
    found = dict[ir.Value, str]()
    for tree in plan.relations:
        named = values.members(tree.root.type.row, tree.field_names or ())
        wanted = {i: name for i, (name, _, _) in enumerate(named) if name.isidentifier()}
        pending: list[tuple[ir.Value, dict[int, str]]] = [(tree.root, wanted)]
        seen = set[ir.Value]()
        while pending:
            relation, wanted = pending.pop()
            if relation in seen or not isinstance(op := relation.op, ops.Relation):
                continue
            seen.add(relation)
            columns, below = op.columns(), dict[ir.Value, dict[int, str]]()
            for i, name in wanted.items():
                _, source, position, _ = (
                    columns[i] if i < len(columns) else ops.Column(types.unknown)
                )
                read = source.op if source and position is None else None
                if isinstance(read, ops.FieldReference) and len(read.position) == 1:
                    if isinstance(op, ops.Unary) and op.contains(read.container):
                        source, position = op.input, read.position[0]
                if source and position is None:
                    found.setdefault(source, name)
                elif source and position is not None and position >= 0:
                    below.setdefault(source, {}).setdefault(position, name)
            pending += below.items()
    return found


class Translation:
    """Of a verified plan, which must not change meanwhile."""

    def __init__(self, plan: ops.Plan, tables: Tables | None = None) -> None:
        self.plan, self.tables, self.symbols = plan, tables, ir.SymbolTables()
        self.producer = next(
            (p for p in ("datafusion", "duckdb") if p in plan.producer.lower()), ""
        )
        self.result_names = _result_names(plan)
        taken = list(self.result_names.values())
        self._newer = dict[ir.Op | None, ir.Op]()
        for op in plan.walk():
            if may_mean_more(op):
                around = (x for x in (op, *op.ancestors()) if isinstance(x, ops.Relation))
                self._newer[next(around, None)] = op
            taken += op.field_names if isinstance(op, ops.Read) else ()
            taken += (op.table.root, *op.table.nested) if isinstance(op, ops.NamedTable) else ()
        self.names = Names(taken)
        """The made-up names differ from each other and from all of the plan's."""
        self.outer_rows: dict[ir.Value, Sequence[Term]] = {}
        """How a subquery writes the columns of each row."""
        self._steps: dict[ir.Value, Step] = {}
        self._open: set[ir.Value] = set()

    def type(self, type: ir.Type) -> ir.Type:
        """Without nullability and variation, except for DataFusion's first variation: that of an
        integer is unsigned, and that of a map is a column of categories."""
        inner, bare = type.inner if isinstance(type, types.NullableType) else type, types.bare(type)
        if isinstance(bare, types.UserDefinedType) and self.producer == "datafusion":
            declared = self.symbols.lookup(self.plan.relations[0], bare.declaration.root)
            if isinstance(declared, ops.ExtensionType) and declared.declared_name == "null":
                return types.unknown  # of a bare NULL
        if self.producer != "datafusion" or inner is not types.VariationType(bare, 1):
            return bare
        return (
            self.type(bare.value)
            if isinstance(bare, types.MapType)
            else values.UNSIGNED.get(bare, bare)
        )

    def noun(self, value: ir.Value) -> str:
        """A word for what an expression computes."""
        while isinstance(value.op, ops.Cast):
            value = value.op.input
        if not isinstance(op := value.op, ops.FunctionCall):
            return "case" if isinstance(op, ops.Choice) else "value"
        name = function_name(op, op.callee, self.symbols)
        return (
            _NOUNS.get(name, name)
            if name in scalars.FUNCTIONS or name in aggregates.WINDOWS
            else "value"
        )

    def step(self, relation: ir.Value) -> Step:
        """One with a `refusal`, if SQL cannot say what the relation or one of its inputs means."""
        pending = [(relation, False)]
        while pending:
            value, is_ready = pending.pop()
            assert value.op is not None
            if is_ready:
                self._steps[value] = self._translate(value.op)
                self._open.discard(value)
            elif value in self._open:
                self._steps[value] = self._refused(value.op, Untranslatable("it refers to itself"))
            elif value not in self._steps:
                self._open.add(value)
                pending += [(value, True), *[(each, False) for each in _inputs(value.op)[::-1]]]
        return self._steps[relation]

    def nested_step(self, relation: ir.Value) -> Step:
        """For a relation that may be in a subquery, whose outer rows must be known first."""
        around, op = list[ops.Relation](), relation.op
        while op and (op := op.parent):
            around += [op] if isinstance(op, ops.Relation) else []
        with deep_recursion():
            for outer in reversed(around):
                self.step(outer.result)
            return self.step(relation)

    def _refused(self, op: ir.Op, refusal: Untranslatable) -> Step:
        fault = ir.Invalid(f"cannot be written as SQL: {refusal.reason}")
        return Step("", op, refusal=diagnose_at(refusal.op or op, fault))

    def _translate(self, op: ir.Op) -> Step:
        if isinstance(op, ops.Read | ops.Change) and type(op) not in _WRITERS:
            deed = "changes a table" if isinstance(op, ops.Change) else "reads no named table"
            reason = f"it {deed}, and irkit only queries the tables that you pass"
            return self._refused(op, Untranslatable(reason))
        if type(op) not in _WRITERS or not isinstance(op, ops.Relation):
            return self._refused(op, Untranslatable("only its engine knows what it gives"))
        if op.advanced_extension and op.advanced_extension.enhancement:
            return self._refused(op, Untranslatable("an enhancement changes what it means"))
        if newer := self._newer.get(op):
            reason = "it has a field that is newer than irkit, which may change what it means"
            return self._refused(newer, Untranslatable(reason))
        stem, write = _WRITERS[type(op)]
        build = Builder(self, Step(stem and self.names.numbered(stem), op))
        try:
            write(op, build)
        except Untranslatable as refusal:
            return self._refused(op, refusal)
        except ir.Error as error:
            return Step("", op, refusal=error.diagnostics[0])
        return build.step

    @cached_property
    def result(self) -> tuple[Step, list[str], str]:
        """The step of the plan's one root, the names of its columns, and the SELECT of those."""
        trees = self.plan.relations
        roots = [tree for tree in trees if tree.field_names is not None] or trees
        if len(roots) != 1:
            raise ir.Error(f"one query needs a plan with one result, and this has {len(roots)}")
        if (step := self.nested_step(roots[0].root)).refusal:
            raise ir.Error(step.refusal)
        row = types.StructType(tuple([column.term.type for column in step.columns]))
        given = list(roots[0].field_names or ())
        is_flat = len(given) == len(step.columns)
        named = (
            [(n, t, ()) for n, t in zip(given, row.fields, strict=True)]
            if is_flat
            else values.members(row, given)
        )
        names, items = list[str](), list[str]()
        for column, (name, type, inner) in zip(step.columns, named, strict=True):
            try:
                term = values.renamed(
                    column.seen_from(), values.field_names(type, inner or column.term.fields)
                )
            except Untranslatable:
                term = column.seen_from()
            names.append(name if name or is_flat else column.name)
            items.append(Column(name if is_spellable(name) else column.name, term).item)
        select = clause("SELECT", items or ["NULL AS nothing"]).lstrip()
        return step, names, f"{select}\nFROM {step.name}{step.order_by(step.name)}"
