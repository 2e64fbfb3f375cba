"""Unfolds a plan's relations into a tree, and follows each column through it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irkit import ir
from irkit.dialects import substrait as ops
from irkit.dialects.substrait.names import count_names
from irkit.present.plan.model import Column, Operator, PlanTree

if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Sequence

    Rows = dict[ir.Value, list[Column]]

MAX_OPERATORS = 2000


def feeding(values: Iterable[ir.Value], only_values: bool = False) -> Iterator[ir.Op]:
    """The ops of some expressions from left to right, without those inside subqueries.

    `only_values` leaves out what merely partitions, orders, bounds or filters a call's rows.
    """
    pending, seen = list(values)[::-1], set[ir.Op]()
    while pending:
        if (op := pending.pop().op) and op not in seen and not isinstance(op, ops.Relation):
            seen.add(op)
            yield op
            inputs = (
                op.arguments if only_values and isinstance(op, ops.FunctionCall) else op.operands
            )
            pending += ops.yielded(op.body) if isinstance(op, ops.Lambda) else inputs[::-1]


def column_read(op: ir.Op | None, rows: Rows) -> Column | None:
    """The column that a `field_reference` reads all or part of."""
    if not isinstance(op, ops.FieldReference):
        return None
    row, position = rows.get(op.container, []), op.position[0]
    return row[position] if 0 <= position < len(row) else None


def _sources(value: ir.Value, operator: Operator) -> list[Column]:
    found = list(operator.rows.get(value, []))
    for op in feeding([value], only_values=True):
        if column := column_read(op, operator.rows):
            found.append(column)
        elif op in operator.subqueries and not isinstance(op, ops.SetPredicate):
            found += operator.subqueries[op].columns
        elif not isinstance(op, ops.FieldReference):
            found += [column for row in op.operands for column in operator.rows.get(row, [])]
    return list(dict.fromkeys(found))


class _Builder:
    def __init__(self, plan: ops.Plan) -> None:
        self.tree = PlanTree(plan)
        self.relations = plan.relations
        self.heads: dict[int, Operator] = {}

    def operator(self, op: ops.Relation | ops.PlanRelation) -> Operator:
        if len(self.tree.operators) == MAX_OPERATORS:
            raise ir.Error(f"the plan has more than {MAX_OPERATORS:,} operators")
        self.tree.operators.append(Operator(len(self.tree.operators), op))
        return self.tree.operators[-1]

    def column(
        self, origin: Operator, name: str | None = None, sources: Sequence[Column] = ()
    ) -> Column:
        self.tree.columns.append(Column(len(self.tree.columns), origin, name, sources=sources))
        return self.tree.columns[-1]

    def head(self, ordinal: int) -> Operator:
        """Within a cycle of references, it has no columns yet."""
        if ordinal not in self.heads:
            self.heads[ordinal] = head = self.operator(self.relations[ordinal])
            head.table = f"tree{ordinal}"
            head.inputs = [self.relation(self.relations[ordinal].root, {})]
            head.columns = head.computed = head.inputs[0].columns
        return self.heads[ordinal]

    def relation(self, value: ir.Value, outer: Rows) -> Operator:
        emits: list[ops.Emit] = []
        while isinstance(op := value.op, ops.Emit):
            emits.append(op)
            value = op.input
        if not isinstance(op, ops.Relation):
            raise ir.Error(f"the plan takes rows from '{op.name if op else 'a block argument'}'")
        operator = self.operator(op)
        operator.emits, operator.rows = emits[::-1], dict(outer)
        operator.inputs = [self.relation(input, outer) for input in op.operands]
        if isinstance(op, ops.Read | ops.Update):
            operator.stored = self.stored(operator, op.field_names, op.schema.fields)
        self.regions(operator, op)
        operator.columns = operator.computed = operator.computed or self.output(operator, op)
        for emit in operator.emits:
            operator.columns = self.picked(operator, operator.columns, emit.mapping)
        return operator

    def stored(
        self, operator: Operator, names: Sequence[str], fields: Sequence[ir.Type]
    ) -> list[Column]:
        columns, start = [], 0
        for type in fields:
            end = start + 1 + count_names(type)
            columns.append(self.column(operator, names[start] if start < len(names) else None))
            columns[-1].nested_names, start = names[start + 1 : end], end
        return columns

    def picked(
        self, operator: Operator, columns: list[Column], positions: Sequence[int]
    ) -> list[Column]:
        known = range(len(columns))
        return [columns[i] if i in known else self.column(operator, "missing") for i in positions]

    def regions(self, operator: Operator, op: ops.Relation) -> None:
        fields = zip(op.declaration.with_role("region"), op.regions, strict=True)
        regions = {field.name: region for field, region in fields if not region.is_empty}
        if isinstance(op, ops.LateralJoin):
            operator.rows[regions.pop("right").arguments[0]] = operator.inputs[0].columns
            operator.inputs.append(self.relation(op.sides[1], operator.rows))
        for name, region in regions.items():
            if name == "post_join_filter":
                operator.computed = self.output(operator, op)
            rows = self.seen_by(operator, name)
            operator.rows.update(zip(region.arguments, rows, strict=False))
            for inner in feeding(ops.yielded(region)):
                if isinstance(inner, ops.Subquery) and inner not in operator.subqueries:
                    operator.subqueries[inner] = self.relation(inner.query, operator.rows)

    def seen_by(self, operator: Operator, region: str) -> list[list[Column]]:
        if region == "post_join_filter":
            return [operator.computed]
        sides = [input.columns for input in operator.inputs] or [operator.stored]
        return sides if region == "keys" else [[column for side in sides for column in side]]

    def output(self, operator: Operator, op: ops.Relation) -> list[Column]:
        match op:
            case ops.Read() if op.projection is not None:
                columns = self.picked(operator, operator.stored, op.projection)
                for column, mask in zip(columns, op.masks or (), strict=False):
                    column.nested_names = column.nested_names if mask is ir.unit else ()
                return columns
            case ops.Read():
                return operator.stored
            case ops.Set() | ops.Reference():
                return self.merged(operator, op)
        inputs = operator.inputs
        if isinstance(op, ops.Cross | ops.Joining):
            # Each side's columns come whole, or not at all. Both sides may be one value.
            described, columns = op.columns(), list[Column]()
            for input in inputs[isinstance(op, ops.Joining) and op.kind in _RIGHT_ONLY :]:
                following = described[len(columns) : len(columns) + 1]
                columns += (
                    input.columns if any(c.source is input.relation for c in following) else ()
                )
            return columns + [
                self.column(operator, each.name) for each in described[len(columns) :]
            ]
        columns = []
        for _, source, position, name in op.columns():
            if source is None:
                columns.append(self.column(operator, name))
            elif position is None:
                columns.append(self.computed(operator, source))
            else:
                columns.append(inputs[0].columns[position])
        return columns

    def merged(self, operator: Operator, op: ops.Set | ops.Reference) -> list[Column]:
        inputs = operator.inputs
        if isinstance(op, ops.Reference):
            operator.table = f"tree{op.ordinal}"
            inputs = [self.head(op.ordinal)] if op.target else []
        elif op.kind.startswith("minus"):
            inputs = inputs[:1]
        return [
            self.column(operator, None, [c for input in inputs for c in input.columns[i : i + 1]])
            for i in range(len(op.result.type.fields))
        ]

    def computed(self, operator: Operator, value: ir.Value) -> Column:
        is_whole = isinstance(value.op, ops.FieldReference) and len(value.op.position) == 1
        if is_whole and (column := column_read(value.op, operator.rows)):
            return column
        column = self.column(operator, None, _sources(value, operator))
        column.value = value
        return column


_RIGHT_ONLY = "right_semi", "right_anti", "right_mark"


def _top_down(operators: Iterable[Operator]) -> Iterator[Operator]:
    pending = list(operators)[::-1]
    while pending:
        yield (operator := pending.pop())
        pending += [*operator.subqueries.values(), *operator.inputs][::-1]


def find_plan(module: ir.Op) -> ops.Plan:
    found = [module] if isinstance(module, ops.Plan) else module.children()
    if len(found) != 1 or not isinstance(plan := found[0], ops.Plan):
        raise ir.Error("expected a module that holds one 'substrait.plan' and nothing else")
    return plan


def build_tree(module: ir.Op) -> PlanTree:
    plan = find_plan(module)
    plan.verify()
    builder = _Builder(plan)
    tree = builder.tree
    tree.roots = [builder.head(ordinal) for ordinal in range(len(builder.relations))]
    tree.operators = list(_top_down(tree.roots))
    for index, operator in enumerate(tree.operators):
        operator.index = index
    subqueries = [query for operator in tree.operators for query in operator.subqueries.values()]
    for number, query in enumerate(sorted(subqueries, key=lambda query: query.index), 1):
        query.subquery_number = number
    return tree
