"""Builds the ops of a query's expressions."""

from __future__ import annotations

import re
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

import pyarrow

from irkit import ir
from irkit.dialects import substrait as ops
from irkit.dialects.substrait import attributes, types
from irkit.formats.substrait.planning import formulas
from irkit.formats.substrait.planning.functions import option
from irkit.formats.substrait.planning.scopes import Scope, Table
from irkit.formats.substrait.planning.session import Session, Typed
from irkit.formats.substrait.planning.syntax import (
    Node,
    Unsupported,
    arguments,
    essence,
    expect,
    invalid,
)
from irkit.formats.substrait.sql.functions import constant, function_name

if TYPE_CHECKING:
    from collections.abc import Callable, Hashable, Iterator, Sequence

_Op = TypeVar("_Op", bound=ir.Op)


class _Row(NamedTuple):
    argument: ir.Value
    positions: dict[Hashable, int]
    arrows: Sequence[Any]


def _is_null(value: ir.Value) -> bool:
    return isinstance(value.op, ops.Literal) and isinstance(value.op.value, attributes.Null)


def _number(value: ir.Value) -> float | None:
    """That of a literal decimal, or of a literal text with an exponent."""
    if isinstance(value.op, ops.Literal) and isinstance(value.op.value, attributes.Decimal):
        return float(value.op.value.text)
    text = str(constant(value))
    return float(text) if re.fullmatch(r"-?(\d+\.?\d*|\.\d+)[eE][-+]?\d+", text) else None


def _may_wrap(call: ir.Op) -> bool:
    """DuckDB counts a substring's negative start from the end."""
    assert isinstance(call, ops.FunctionCall)
    if not function_name(call, call.callee, ir.SymbolTables()).startswith("substr"):
        return False
    return not isinstance(start := constant(call.arguments[1]), int) or start < 0


class _Operands:
    """Those of one expression, which DataFusion gets as the columns `c0`, `c1`, ..."""

    def __init__(self, build: Builder, scope: Scope) -> None:
        self._build, self._scope = build, scope
        self.values: list[Typed] = []
        self.functions = build.session.functions

    def common_type(self, arrows: Sequence[Any]) -> Any:
        return self._build.common_type(arrows)

    def _named(self, value: Typed) -> formulas.Operand:
        self.values.append(value)
        return formulas.Operand(f"c{len(self.values) - 1}", value.arrow)

    def text(self, node: Node) -> str:
        ready = self._build.ready(node, self._scope)
        return self._named(ready).text if ready else formulas.spell(node, self)

    def typed(self, node: Node) -> formulas.Operand:
        if node["class"] == "CONSTANT":
            return formulas.literal(node)
        return self._named(self._build.value(node, self._scope))

    def planned(self, text: str) -> tuple[ir.Op, Any]:
        return self._build.session.expression(text, [each.arrow for each in self.values])


class Builder:
    """Adds ops to `block`. DataFusion decides on each expression's functions, casts and type."""

    def __init__(self, session: Session, plan_query: Callable[[Node, Scope], Table]) -> None:
        self.session, self._plan_query = session, plan_query
        self.block = ir.Block()
        self.declarations: dict[str, ops.ExtensionFunction] = {}
        self._rows: list[_Row] = []
        self._essences: dict[int, tuple[Node, Hashable]] = {}

    def add(self, op: _Op) -> _Op:
        return self.block.insert(op)

    def relation(
        self, kind: type[ops.Relation], *operands: Any, **fields: Any
    ) -> ops.RelationValue:
        """Its type follows from its inputs and regions."""
        make: Callable[..., ops.Relation] = kind
        if not issubclass(kind, ops.KeepsColumns):
            fields["result_types"] = [types.RelationType(())]
        op = self.add(make(*operands, **fields))
        op.retype()
        return op.result

    @contextmanager
    def region(self, *tables: Table) -> Iterator[ir.Region]:
        """One that sees a row of these tables side by side; or none, without tables."""
        row = types.StructType(tuple([type for each in tables for type in each.value.type.fields]))
        outer, self.block = self.block, ir.Block([row] if tables else [])
        keys = [key for table in tables for key in table.keys]
        arrows = [arrow for table in tables for arrow in table.arrows]
        depth = len(self._rows)
        self._rows += [
            _Row(a, {k: i for i, k in enumerate(keys)}, arrows) for a in self.block.arguments
        ]
        try:
            yield ir.Region(self.block)
        finally:
            self.block, self._rows[depth:] = outer, []

    def give(self, values: Sequence[ir.Value]) -> None:
        self.add(ops.Yield(values))

    def column(self, position: int, row: _Row | None = None) -> Typed:
        row = row or self._rows[-1]
        return Typed(
            self.add(ops.FieldReference(row.argument, [position])).result, row.arrows[position]
        )

    def is_outer(self, field: Hashable) -> bool:
        return field not in self._rows[-1].positions

    def ready(self, node: Node, scope: Scope) -> Typed | None:
        """A column, or else a subquery."""
        if node["class"] != "CONSTANT":
            key = essence(node, self._essences)
            for row in self._rows[::-1] if "field" in node else self._rows[-1:]:
                if key in row.positions:
                    return self.column(row.positions[key], row)
        if "field" in node:
            raise invalid(
                f"'{node['field'].label}' must be in GROUP BY or in an aggregate function"
            )
        if self.is_aggregate(node) or node["class"] == "WINDOW":
            raise invalid(f"'{node['function_name']}' is not allowed in this clause")
        return self._subquery(node, scope) if node["class"] == "SUBQUERY" else None

    def is_aggregate(self, node: Node) -> bool:
        return (
            node.get("class") == "FUNCTION"
            and formulas.function_name(node["function_name"]) in self.session.aggregates
        )

    def null(self, type: ir.Type) -> ir.Value:
        type = types.nullable(
            types.si32 if isinstance(types.bare(type), types.UserDefinedType) else type
        )
        return self.add(ops.Literal(attributes.Null(type), result_types=[type])).result

    def _copy(self, value: ir.Value, operands: Sequence[Typed]) -> ir.Value:
        """From one of DataFusion's plans."""
        op = value.op
        assert op is not None
        if isinstance(op, ops.FieldReference):
            return operands[op.position[0]].value
        if isinstance(op, ops.Cast) and types.bare(value.type) is ir.f64:
            if (number := _number(op.input)) is not None:
                literal = ops.Literal(ir.FloatAttr.of(ir.f64, number), result_types=[ir.f64])
                return self.add(literal).result
        if _is_null(value) or (isinstance(op, ops.Cast) and _is_null(op.input)):
            return self.null(value.type)
        if isinstance(op, ops.Cast) and isinstance(
            types.bare(op.input.type), types.UserDefinedType
        ):
            return self.null(value.type)  # of a column of bare NULLs
        copy = op.clone()
        copy.set_operands([self._copy(each, operands) for each in op.operands])
        if isinstance(copy, ops.FunctionCall):
            copy.callee = self._declare(op, copy.callee)
            if _may_wrap(op):
                copy.options = [option("negative_start", "WRAP_FROM_END")]
        return self.add(copy).results[0]

    def _declare(self, call: ir.Op, symbol: str) -> str:
        found = ir.SymbolTables().lookup(call, symbol)
        assert isinstance(found, ops.ExtensionFunction)
        if (name := found.declared_name) not in self.declarations:
            self.declarations[name] = found.clone()
            self.declarations[name].sym_name = f"extension_function.{len(self.declarations)}"
        return self.declarations[name].sym_name

    def value(self, node: Node, scope: Scope) -> Typed:
        operands = _Operands(self, scope)
        if (text := operands.text(node)) == "c0":
            return operands.values[0]
        plan, arrow = operands.planned(text)
        [project] = [op for op in plan.walk() if isinstance(op, ops.Project)]
        result = self._copy(ops.yielded(project.expressions)[0], operands.values)
        if result.type is types.unknown:
            result.set_type(self.session.type(arrow))
        return Typed(result, arrow)

    def call(
        self, name: str, nodes: list[Node], scope: Scope, over: str = ""
    ) -> tuple[str, list[ir.Value], Any]:
        """The symbol, the arguments and the type of an aggregate or window function."""
        operands = _Operands(self, scope)
        plan, arrow = operands.planned(formulas.aggregated(name, nodes, operands) + over)
        call = next(op for op in plan.walk() if isinstance(op, ops.FunctionCall) and op.phase)
        values = [self._copy(each, operands.values) for each in call.arguments]
        is_count = arrow == pyarrow.uint64() and all(o.arrow != arrow for o in operands.values)
        return self._declare(call, call.callee), values, pyarrow.int64() if is_count else arrow

    def common_type(self, arrows: Sequence[Any]) -> Any:
        distinct = list(dict.fromkeys(arrows))
        if any(map(pyarrow.types.is_floating, distinct)):
            distinct = [each for each in distinct if not pyarrow.types.is_decimal(each)]
        if len(distinct := [each for each in distinct if str(each) != "null"] or distinct) == 1:
            return distinct[0]
        text = ", ".join([f"c{i}" for i in range(len(distinct))])
        return self.session.expression(f"coalesce({text})", distinct)[1]

    def cast(self, typed: Typed, arrow: Any) -> ir.Value:
        if typed.arrow == arrow:
            return typed.value
        type = self.session.type(arrow)
        if str(typed.arrow) == "null":
            return self.null(type)
        return self.add(ops.Cast(typed.value, "throw_exception", result_types=[type])).result

    def with_types(self, table: Table, arrows: Sequence[Any]) -> ops.RelationValue:
        if list(table.arrows) == list(arrows):
            return table.value
        with self.region(table) as region:
            self.give([self.cast(self.column(i), arrow) for i, arrow in enumerate(arrows)])
        both = self.relation(ops.Project, table.value, region)
        return self.picked(both, range(len(arrows), 2 * len(arrows)))

    def picked(self, relation: ops.RelationValue, mapping: Sequence[int]) -> ops.RelationValue:
        """A plan cannot hold an emit of an emit."""
        if isinstance(below := relation.op, ops.Emit):
            relation, mapping = below.input, [below.mapping[i] for i in mapping]
        is_identity = list(mapping) == list(range(len(relation.type.fields)))
        return relation if is_identity else self.add(ops.Emit.of(relation, list(mapping))).result

    def condition(self, node: Node, scope: Scope) -> ir.Value:
        if str((typed := self.value(node, scope)).arrow) not in ("bool", "null"):
            raise invalid(f"a condition is of the type {typed.arrow}")
        return self.cast(typed, pyarrow.bool_())

    def _subquery(self, node: Node, scope: Scope) -> Typed:
        expect(node, "subquery subquery_type child comparison_type")
        kind, child = node["subquery_type"], node.get("child")
        is_row = child is not None and child.get("function_name") == "row"
        needles = (
            [self.value(each, scope) for each in (arguments(child) if is_row else [child]) if each]
            if child
            else []
        )
        with self.region() as body:
            table = self._plan_query(node["subquery"]["node"], scope)
            if kind != "EXISTS" and len(table.arrows) != (len(needles) or 1):
                raise invalid(
                    f"a subquery has {len(table.arrows)} columns, not {len(needles) or 1}"
                )
            common = [
                self.common_type([n.arrow, a]) for n, a in zip(needles, table.arrows, strict=False)
            ]
            self.give([self.with_types(table, common) if needles else table.value])
        values = [self.cast(needle, arrow) for needle, arrow in zip(needles, common, strict=True)]
        maybe, comparison = (
            [types.nullable(types.boolean)],
            formulas.COMPARISONS.get(node.get("comparison_type", ""), ("", ""))[1],
        )
        op: ops.Subquery
        if kind == "SCALAR":
            type = types.nullable(table.value.type.fields[0])
            op = ops.ScalarSubquery([], body=body, result_types=[type])
            return Typed(self.add(op).result, table.arrows[0])
        if kind == "EXISTS":
            op = ops.SetPredicate([], body=body, kind="exists", result_types=[types.boolean])
        elif kind == "ANY" and comparison == "eq":
            op = ops.InSubquery(values, body=body, result_types=maybe)
        elif kind == "ANY" and comparison and len(values) == 1:
            op = ops.SetComparison(
                values, body=body, comparison=comparison, reduction="any", result_types=maybe
            )
        else:
            raise Unsupported("this comparison with a subquery")
        return Typed(self.add(op).result, pyarrow.bool_())
