"""What the names in a query stand for."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

from irkit.formats.substrait.planning.syntax import Node, constant, expect, formula, invalid

if TYPE_CHECKING:
    from collections.abc import Hashable, Mapping, Sequence

    from irkit import ir

_CLOCKS = "current_date", "current_timestamp"


@dataclass(eq=False)
class Field:
    """One column of one use of a table."""

    label: str


class Name(NamedTuple):
    table: str
    name: str
    field: Field
    is_bare: bool = True
    """It can be named without its table, and `*` has it. USING takes that from one side."""

    @property
    def node(self) -> Node:
        return {"class": "FIELD", "field": self.field, "alias": self.name}


class Table(NamedTuple):
    """A relation in the making."""

    value: ir.Value[Any]
    keys: Sequence[Hashable]
    """What each column holds: a `Field`, or the `essence` of an expression."""
    arrows: Sequence[Any]
    names: Sequence[Name]


def matching(name: str, known: Sequence[str]) -> list[int]:
    """Case does not count, except that a name in small letters goes before others."""
    alike = [i for i, each in enumerate(known) if each.lower() == name.lower()]
    return [i for i in alike if known[i] == name and name.islower()] or alike


@dataclass
class Scope:
    names: Sequence[Name] = ()
    outer: Scope | None = None
    common_tables: Mapping[str, tuple[Node, Scope]] = field(default_factory=dict)
    aliases: Mapping[str, Node] = field(default_factory=dict)
    """Those of a SELECT's list, already bound."""

    def inner(self, names: Sequence[Name]) -> Scope:
        return Scope(names, self, self.common_tables)

    def column(self, name: str, table: str | None = None) -> Name | None:
        wanted = table and table.lower()
        seen = [
            n for n in self.names if (n.is_bare if table is None else n.table.lower() == wanted)
        ]
        if len(found := matching(name, [each.name for each in seen])) > 1:
            raise invalid(f"the name '{name}' is ambiguous")
        return seen[found[0]] if found else None

    def _resolve(self, path: Sequence[str]) -> Node:
        scope: Scope | None = self
        while scope:
            found = scope.column(path[1], path[0]) if len(path) > 1 else None
            inside = path[2:] if found else path[1:]
            if found := found or scope.column(path[0]):
                node = found.node
                for name in inside:
                    node = formula("get_field({0}, {1})", node, constant(name, "STRING"))
                return {**node, "alias": inside[-1] if inside else found.name}
            if len(path) == 1 and path[0].lower() in scope.aliases:
                return scope.aliases[path[0].lower()]
            scope = scope.outer
        if len(path) == 1 and path[0].lower() in _CLOCKS:
            return formula(path[0])
        raise invalid(f"there is no column '{'.'.join(path)}'")

    def bind(self, node: Any) -> Any:
        """With its names resolved. Those in a subquery wait until that is planned."""
        if isinstance(node, list):
            return [self.bind(each) for each in node]
        if not isinstance(node, dict):
            return node
        if node.get("class") != "COLUMN_REF":
            return {k: v if k == "subquery" else self.bind(v) for k, v in node.items()}
        expect(node, "column_names")
        bound = self._resolve(node["column_names"])
        return {**bound, "alias": node["alias"]} if "alias" in node else bound

    def star(self, node: Node) -> list[Node]:
        expect(node, "relation_name exclude_list")
        table = node.get("relation_name", "").lower()
        excluded = {name.lower() for name in node.get("exclude_list", ())}
        found = [n for n in self.names if (n.table.lower() == table if table else n.is_bare)]
        if not found or not excluded <= {each.name.lower() for each in found}:
            raise invalid(
                f"'{table}{'.' * bool(table)}*' names a table or column that is not there"
            )
        return [each.node for each in found if each.name.lower() not in excluded]
