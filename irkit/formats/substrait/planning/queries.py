"""Builds a plan that follows a query as it is written."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from irkit import ir
from irkit.dialects import substrait as ops
from irkit.dialects.builtin import Module
from irkit.dialects.substrait import types
from irkit.dialects.substrait.conformance import mark_faults
from irkit.formats.substrait.planning.expressions import Builder
from irkit.formats.substrait.planning.scopes import Field, Name, Scope, Table, matching
from irkit.formats.substrait.planning.selects import Select
from irkit.formats.substrait.planning.syntax import (
    Node,
    Unsupported,
    constant,
    expect,
    formula,
    invalid,
    walk,
)

if TYPE_CHECKING:
    from collections.abc import Iterator, Mapping, Sequence

    from irkit.formats.substrait.planning.session import Session

_SET_KINDS = {
    "UNION": ("union_distinct", "union_all"),
    "EXCEPT": ("minus_primary", "minus_primary_all"),
    "INTERSECT": ("intersection_multiset", "intersection_multiset_all"),
}
_JOIN_KINDS = {"FULL": "outer"} | {
    kind.upper(): kind for kind in ("inner", "outer", "left", "right", "semi", "anti")
}
_CLAUSES = "select_list from_table where_clause group_expressions group_sets aggregate_handling"


def _nested_names(arrow: Any) -> Iterator[str]:
    from pyarrow.types import is_map, is_struct

    inner = (
        [arrow.key_field, arrow.item_field]
        if is_map(arrow)
        else map(arrow.field, range(arrow.num_fields))
    )
    for field in inner:
        yield from [field.name] * is_struct(arrow)
        yield from _nested_names(field.type)


def _all_names(names: Sequence[str], arrows: Sequence[Any]) -> list[str]:
    return [
        n for name, arrow in zip(names, arrows, strict=True) for n in (name, *_nested_names(arrow))
    ]


def _fresh(value: ir.Value, names: Sequence[str], arrows: Sequence[Any], table: str = "") -> Table:
    named = [Name(table, name, Field(name)) for name in names]
    return Table(value, [each.field for each in named], arrows, named)


def _aliased(table: Table, name: str, columns: Sequence[str]) -> Table:
    if len(columns) > len(table.names):
        raise invalid(f"'{name}' has {len(table.names)} columns, not {len(columns)}")
    names = [*columns, *[each.name for each in table.names[len(columns) :]]]
    return _fresh(table.value, names, table.arrows, name)


def _is_random(node: Node) -> bool:
    return any(n.get("function_name", "").lower() in ("random", "uuid") for n in walk(node))


class _Planner:
    def __init__(self, schemas: Mapping[str, Any], session: Session) -> None:
        self.schemas, self.build = schemas, Builder(session, self.query)
        self._read: set[int] = set()

    def query(self, node: Node, outer: Scope) -> Table:
        for entry in node.get("cte_map", {}).get("map", ()):
            expect(entry["value"], "aliases query_node")
            known = {**outer.common_tables, entry["key"].lower(): (entry["value"], outer)}
            outer = replace(outer, common_tables=known)
        if node["type"] == "SELECT_NODE":
            expect(node, f"{_CLAUSES} having qualify modifiers cte_map")
            table = self.source(node["from_table"], outer)
        elif node.get("setop_type") in _SET_KINDS:
            expect(node, "setop_type setop_all children modifiers cte_map")
            table = self.set_operation(node, outer)
        else:
            raise Unsupported(
                str(node.get("setop_type", node["type"])).removesuffix("_NODE").replace("_", " ")
            )
        return Select(table, outer, self.build).run(node)

    def set_operation(self, node: Node, outer: Scope) -> Table:
        sides = [self.query(each, outer) for each in node["children"]]
        if len({len(side.arrows) for side in sides}) > 1:
            raise invalid(f"the sides of {node['setop_type']} differ in their number of columns")
        arrows = [
            self.build.common_type(each) for each in zip(*[s.arrows for s in sides], strict=True)
        ]
        inputs = [self.build.with_types(side, arrows) for side in sides]
        kind = _SET_KINDS[node["setop_type"]]["setop_all" in node]
        value = self.build.relation(ops.Set, inputs, kind)
        return _fresh(value, [each.name for each in sides[0].names], arrows)

    def source(self, node: Node, outer: Scope) -> Table:
        name = node.get("table_name", "")
        match node["type"]:
            case "JOIN":
                return self.join(node, outer)
            case "EMPTY":
                return self.values([[constant(1)]], outer)._replace(names=())
            case "EXPRESSION_LIST":
                expect(node, "values")
                table = self.values(node["values"], outer)
            case "SUBQUERY":
                expect(node, "subquery column_name_alias")
                table = self.query(node["subquery"]["node"], outer)
            case "BASE_TABLE" if name.lower() in outer.common_tables:
                expect(node, "table_name column_name_alias")
                definition, scope = outer.common_tables[name.lower()]
                if id(definition) in self._read and _is_random(definition):
                    raise Unsupported("a WITH query that is random and is read twice")
                self._read.add(id(definition))
                table = self.query(definition["query_node"], scope)
                table = _aliased(table, name, definition.get("aliases", ()))
            case "BASE_TABLE":
                expect(node, "table_name column_name_alias")
                table = self.read(name)
            case other:
                raise Unsupported(f"a {other.replace('_', ' ')} in FROM")
        return _aliased(table, node.get("alias") or name, node.get("column_name_alias", ()))

    def read(self, name: str) -> Table:
        if len(found := matching(name, known := list(self.schemas))) != 1:
            raise invalid(f"{'several tables are' if found else 'no table is'} named '{name}'")
        schema = self.schemas[known[found[0]]]
        fields = [self.build.session.type(field.type) for field in schema]
        read = ops.NamedTable(
            ir.SymbolRefAttr(known[found[0]]),
            field_names=_all_names(schema.names, schema.types),
            result_types=[types.RelationType(tuple(fields))],
        )
        return _fresh(self.build.add(read).result, schema.names, schema.types)

    def values(self, rows: Sequence[Sequence[Node]], outer: Scope) -> Table:
        build = self.build
        if len({len(row) for row in rows}) > 1:
            raise invalid("the rows of VALUES differ in length")
        with build.region() as region:
            cells = [[build.value(outer.bind(cell), outer) for cell in row] for row in rows]
            arrows = [
                build.common_type([c.arrow for c in column]) for column in zip(*cells, strict=True)
            ]
            type = types.RelationType(tuple(map(build.session.type, arrows)))
            casts = [list(map(build.cast, row, arrows)) for row in cells]
            build.give(
                [
                    build.add(ops.Nested(row, "struct", result_types=[type.row])).result
                    for row in casts
                ]
            )
        names = [f"column{i}" for i in range(1, len(arrows) + 1)]
        op = ops.VirtualTable(
            rows=region, field_names=_all_names(names, arrows), result_types=[type]
        )
        return _fresh(build.add(op).result, names, arrows)

    def join(self, node: Node, outer: Scope) -> Table:
        expect(node, "left right join_type ref_type condition using_columns")
        kind, build = _JOIN_KINDS.get(node["join_type"]), self.build
        if (
            kind is None
            or node["ref_type"] not in ("REGULAR", "CROSS", "NATURAL")
            or "alias" in node
        ):
            raise Unsupported(f"this {node['ref_type'] if kind else node['join_type']} JOIN")
        left = self.source(node["left"], outer)
        with build.region(left) as lateral:
            right = self.source(node["right"], outer.inner(left.names))
        is_lateral = bool(lateral.arguments[0].users)
        if is_lateral and kind in ("outer", "right"):
            raise Unsupported("a RIGHT or FULL JOIN that is LATERAL")
        for op in [] if is_lateral else lateral.entry.ops:
            build.add(op)
        pairs, scope = _shared(node, left, right), outer.inner([*left.names, *right.names])
        tests = [formula("{0} = {1}", a.node, b.node) for a, b in pairs]
        condition = scope.bind(node["condition"]) if "condition" in node else None
        if tests:
            condition = {"class": "CONJUNCTION", "type": "CONJUNCTION_AND", "children": tests}
        if condition is None and kind == "inner" and not is_lateral:
            value = build.relation(ops.Cross, left.value, right.value)
        else:
            with build.region(left, right) as on:
                build.give([build.condition(condition or constant("true", "BOOLEAN"), scope)])
            if is_lateral:
                lateral.entry.insert(ops.Yield([right.value]))
            made, other = (ops.LateralJoin, lateral) if is_lateral else (ops.Join, right.value)
            value = build.relation(made, kind, left.value, other, condition=on)
        if kind in ("semi", "anti"):
            return left._replace(value=value)
        both = Table(value, [*left.keys, *right.keys], [*left.arrows, *right.arrows], scope.names)
        return self.merged(both, kind, pairs, outer) if pairs else both

    def merged(
        self, table: Table, kind: str, pairs: Sequence[tuple[Name, Name]], outer: Scope
    ) -> Table:
        """A column of USING stands once in the place of the left one."""
        fields = {
            a.field: {"right": b.field, "outer": Field(a.name)}.get(kind, a.field) for a, b in pairs
        }
        either = {fields[a.field]: formula("coalesce({0}, {1})", a.node, b.node) for a, b in pairs}
        select, paired = Select(table, outer, self.build), {n.field for pair in pairs for n in pair}
        select.append(
            [{"class": "FIELD", "field": field} for field in either],
            lambda node, scope: self.build.value(either[node["field"]], scope),
        )
        names = list[Name]()
        for each in table.names:
            if each.is_bare and each.field in fields:
                names.append(Name("", each.name, fields[each.field]))
            names.append(each._replace(is_bare=False) if each.field in paired else each)
        return select.table._replace(names=names)


def _shared(join: Node, left: Table, right: Table) -> list[tuple[Name, Name]]:
    sides, names = (Scope(left.names), Scope(right.names)), join.get("using_columns", ())
    if join["ref_type"] == "NATURAL":
        names = [each.name for each in left.names if each.is_bare and sides[1].column(each.name)]
    pairs = [(a, b) for n in names if (a := sides[0].column(n)) and (b := sides[1].column(n))]
    if len(pairs) < len(names):
        raise invalid("a column of USING is not on both sides")
    return pairs


def plan_as_written(
    query: Node, schemas: Mapping[str, Any], session: Session, names: Sequence[str] | None
) -> ir.Op:
    """`names` are for the columns of the result."""
    planner = _Planner(schemas, session)
    table, build = planner.query(query, Scope()), planner.build
    if names is None or len(names) != len(table.names):
        names = [each.name for each in table.names]
    build.give([table.value])
    root = ops.PlanRelation(_all_names(names, table.arrows), ir.Region(build.block))
    for op in root.walk("post")[::-1]:
        if op.results and not op.results[0].users:
            op.erase()
    body = ir.Region(ir.Block(ops=[*build.declarations.values(), root]))
    plan = ops.Plan(version=(0, 85, 0), producer="irkit, with datafusion's functions", body=body)
    mark_faults(plan)
    module = Module(body=ir.Region(ir.Block(ops=[plan])))
    module.verify()
    return module
