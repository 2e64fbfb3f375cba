"""Builds the relations of one SELECT, from its WHERE to its LIMIT."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from irkit import ir
from irkit.dialects import substrait as ops
from irkit.formats.substrait.planning import functions
from irkit.formats.substrait.planning.scopes import Field, Name, Scope, Table, matching
from irkit.formats.substrait.planning.syntax import (
    Node,
    Unsupported,
    constant,
    essence,
    expect,
    formula,
    integer,
    invalid,
    walk,
)

if TYPE_CHECKING:
    from collections.abc import Callable, Hashable, Iterable, Sequence

    from irkit.formats.substrait.planning.expressions import Builder
    from irkit.formats.substrait.planning.session import Typed

_MODIFIERS = {
    "DISTINCT_MODIFIER": "distinct_on_targets",
    "ORDER_MODIFIER": "orders",
    "LIMIT_MODIFIER": "limit offset limit_type",
}


def _distinct(nodes: Iterable[Node]) -> dict[Hashable, Node]:
    return {essence(node): node for node in nodes}


def _inside(nodes: Iterable[Node], is_wanted: Callable[[Node], bool]) -> list[Node]:
    return [each for node in nodes for each in walk(node, into_queries=False) if is_wanted(each)]


def _whole_number(node: Node | None, otherwise: int) -> int:
    if node is None or node.get("literal", {}).get("kind") == "NULL_LITERAL":
        return otherwise
    if (number := integer(node)) is None or not 0 <= number < 2**63:
        raise Unsupported("a LIMIT or OFFSET that is no plain number")
    return number


class Select:
    """`table` is the relation so far. Names keep their meaning while columns come and go."""

    def __init__(self, table: Table, outer: Scope, build: Builder) -> None:
        self.table, self.scope, self.build = table, outer.inner(table.names), build
        self.items: list[Node] = []

    def where(self, condition: Node | None) -> None:
        if condition:
            with self.build.region(self.table) as region:
                self.build.give([self.build.condition(condition, self.scope)])
            self.table = self.table._replace(
                value=self.build.relation(ops.Filter, self.table.value, region)
            )

    def append(
        self, nodes: Iterable[Node], make: Callable[[Node, Scope], Typed] | None = None
    ) -> None:
        """A column for each of these expressions that has none yet."""
        table, known = self.table, set(self.table.keys)
        if new := {key: node for key, node in _distinct(nodes).items() if key not in known}:
            with self.build.region(table) as region:
                made = [(make or self.build.value)(node, self.scope) for node in new.values()]
                self.build.give([each.value for each in made])
            value = self.build.relation(ops.Project, table.value, region)
            self.table = Table(
                value, [*table.keys, *new], [*table.arrows, *[m.arrow for m in made]], ()
            )

    def windows(self, nodes: Iterable[Node]) -> None:
        found = _inside(nodes, lambda node: node.get("class") == "WINDOW")
        for each in filter(None, map(functions.group_numbers, found)), found:
            self.append(each, lambda node, scope: functions.window(node, scope, self.build))

    def group(
        self, keys: Sequence[Node], sets: Sequence[Sequence[int]], calls: Sequence[Node]
    ) -> None:
        groupings, measures, build = _distinct(keys), _distinct(calls), self.build
        place = {key: i for i, key in enumerate(groupings)}
        sets = [sorted({place[essence(keys[i])] for i in members}) for members in sets]
        regions, made = list[ir.Region](), list["Typed"]()
        for nodes, make in (
            (groupings, build.value),
            (measures, lambda n, s: functions.measure(n, s, build)),
        ):
            with build.region(self.table) as region:
                made += (typed := [make(node, self.scope) for node in nodes.values()])
                build.give([each.value for each in typed])
            regions.append(region if nodes else ir.Region())
        value = build.relation(
            ops.Aggregate, self.table.value, sets, groupings=regions[0], measures=regions[1]
        )
        number = [Field("the grouping set")] * (len(sets) > 1)
        arrows = [each.arrow for each in made] + [
            build.session.expression("1::INT", [])[1] for _ in number
        ]
        self.table = Table(value, [*groupings, *measures, *number], arrows, ())
        self._sets = place, sets, number

    def _grouping(self, call: Node, scope: Scope) -> Typed:
        """A bit for each argument that the row's set leaves out."""
        place, sets, number = self._sets
        if not all(essence(each) in place for each in call["children"]):
            raise invalid("an argument of GROUPING is not in GROUP BY")
        bits = [place[essence(each)] for each in reversed(call["children"])]
        masks = [sum((key not in members) << i for i, key in enumerate(bits)) for members in sets]
        cases = "".join([f" WHEN {{0}} = {n} THEN {mask}" for n, mask in enumerate(masks)])
        fields = [{"class": "FIELD", "field": each} for each in number]
        return self.build.value(
            formula(f"CASE{cases} END", *fields) if number else constant(masks[0]), scope
        )

    def output(self, node: Node, *, alias_first: bool = True) -> Node:
        """What an entry of ORDER BY or GROUP BY stands for, which may be an item of the list."""
        if (number := integer(node)) is not None:
            if not 1 <= number <= len(self.items):
                raise invalid(f"there is no column number {number}")
            return self.items[number - 1]
        path = node.get("column_names", ())
        if alias_first and len(path) == 1:
            named = [
                self.items[i] for i in matching(path[0], [n.get("alias", "") for n in self.items])
            ]
            if len(_distinct(named)) > 1:
                raise invalid(f"the name '{path[0]}' is ambiguous")
            if named:
                return named[0]
        return self.scope.bind(node)  # type: ignore[no-any-return]

    def _orders(self, orders: Sequence[Node]) -> list[Node]:
        if len(orders) == 1 and orders[0]["expression"].keys() == {"class", "type", "columns"}:
            return [{**orders[0], "expression": item} for item in self.items]  # ORDER BY ALL
        return [{**order, "expression": self.output(order["expression"])} for order in orders]

    def _aggregate(self, query: Node, later: Sequence[Node]) -> None:
        calls = _inside(later, self.build.is_aggregate)
        keys = [self.output(each, alias_first=False) for each in query.get("group_expressions", ())]
        sets = query.get("group_sets") or [range(len(keys))]
        if query.get("aggregate_handling") == "FORCE_AGGREGATES":  # GROUP BY ALL
            keys = [item for item in self.items if not _inside([item], self.build.is_aggregate)]
            sets = [range(len(keys))]
        if not keys and not calls and ("group_sets" in query or "having" in query):
            calls = [{"class": "FUNCTION", "function_name": "count"}]  # a plan needs some column
        if keys or calls:
            self.group(keys, sets, calls)
            self.append(
                _inside(later, lambda n: n.get("type") == "GROUPING_FUNCTION"), self._grouping
            )

    def _keep_first(self, targets: Sequence[Node], orders: Sequence[Node]) -> None:
        rank = {
            "class": "WINDOW",
            "function_name": "row_number",
            "partitions": list(targets),
            "orders": list(orders),
        }
        rank |= {"start": "UNBOUNDED_PRECEDING", "end": "UNBOUNDED_FOLLOWING"}
        self.windows([rank])
        self.where(formula("{0} = 1", rank))

    def _bind_items(self, nodes: Sequence[Node]) -> None:
        aliases = dict[str, Node]()
        self.scope = replace(self.scope, aliases=aliases)
        for node in nodes:
            self.items += (
                self.scope.star(node) if node["class"] == "STAR" else [self.scope.bind(node)]
            )
            if "alias" in node:
                aliases[node["alias"].lower()] = self.items[-1]

    def run(self, query: Node) -> Table:
        """For a set operation, `table` is its result, and only its modifiers are left to do."""
        modifiers: dict[str, Any] = {}
        for modifier in query.get("modifiers", ()):
            if (
                modifier["type"] not in _MODIFIERS
                or modifier.get("limit_type", "ROW_COUNT") != "ROW_COUNT"
            ):
                raise Unsupported("a LIMIT in percent")
            expect(modifier, _MODIFIERS[modifier["type"]])
            modifiers |= {**modifier, modifier["type"]: True}
        self._bind_items(query.get("select_list") or [{"class": "STAR"}])
        condition, having, qualify = (
            self.scope.bind(query.get(k)) for k in ("where_clause", "having", "qualify")
        )
        orders = self._orders(modifiers.get("orders", ()))
        targets = [self.output(each) for each in modifiers.get("distinct_on_targets", ())]
        sorted_by = [order["expression"] for order in orders]
        later = [*self.items, *sorted_by, *targets, *filter(None, [qualify])]
        self.where(condition)
        self._aggregate(query, [*later, *filter(None, [having])])
        self.where(having)
        self.windows(later)
        self.where(qualify)
        # Each item that is computed has a column of its own, since it may be random.
        results = [
            n if "field" in n else {"class": "FIELD", "field": Field("")} for n in self.items
        ]
        computed = {essence(new): old for new, old in zip(results, self.items, strict=True)}
        same = {essence(old): new for new, old in zip(results[::-1], self.items[::-1], strict=True)}
        self.append(results, lambda node, scope: self.build.value(computed[essence(node)], scope))
        orders = [{**o, "expression": same.get(essence(e := o["expression"]), e)} for o in orders]
        if targets:
            self._keep_first([same.get(essence(each), each) for each in targets], orders)
        elif "DISTINCT_MODIFIER" in modifiers:
            if not all(essence(each) in same for each in sorted_by):
                raise Unsupported("SELECT DISTINCT with an ORDER BY that is not in its list")
            self.group(results, [range(len(results))], [])
        return self._finish(results, orders, modifiers)

    def _finish(self, results: Sequence[Node], orders: Sequence[Node], modifiers: Node) -> Table:
        build, table = self.build, self.table
        value = table.value
        if orders:
            with build.region(table) as region:
                build.give(functions.sort_keys(orders, self.scope, build))
            value = build.relation(ops.Sort, value, region)
        if "LIMIT_MODIFIER" in modifiers:
            count = _whole_number(modifiers.get("limit"), ops.ALL)
            value = build.relation(
                ops.Fetch, value, count, _whole_number(modifiers.get("offset"), 0)
            )
        place = {key: i for i, key in enumerate(table.keys)}
        mapping = [place[essence(each)] for each in results]
        labels = [item.get("alias", f"column{i}") for i, item in enumerate(self.items, 1)]
        names = [Name("", label, Field(label)) for label in labels]
        arrows = [table.arrows[i] for i in mapping]
        return Table(build.picked(value, mapping), [each.field for each in names], arrows, names)
