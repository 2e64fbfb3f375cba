"""Exports relations. What they have in common is found by reflection, and done in `relation`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from irkit import ir
from irkit.dialects import substrait as ops
from irkit.formats.substrait import conventions
from irkit.formats.substrait.anchors import Anchors
from irkit.formats.substrait.descriptors import message_class
from irkit.formats.substrait.tree import Tree, from_attribute
from irkit.formats.substrait.types import write_schema
from irkit.formats.substrait.write_expressions import ExpressionWriter, write_enums

if TYPE_CHECKING:
    from collections.abc import Callable

_KINDS: dict[type, str] = {cls: kind for kind, cls in conventions.RELATIONS.items()}
_COPIES_PER_OP = 100


def _table(table: ir.SymbolRefAttr) -> Tree:
    return {"names": [table.root, *table.nested]}


def _only_replaces(project: ops.Project) -> bool:
    """Whether it is still used as its producer meant it: for its new columns and no others."""
    new = tuple(range(len(project.input.type.fields), len(project.result.type.fields)))
    users = project.result.users
    return all(isinstance(u, ops.Emit) and u.implied and u.mapping == new for u in users)


class RelationWriter(ExpressionWriter):
    def __init__(self, plan: ops.Plan) -> None:
        everything = plan.walk()
        super().__init__(Anchors(plan), _COPIES_PER_OP * (len(everything) + 200))
        self.version = plan.version
        self.replaces = conventions.may_replace_columns(plan.producer) and all(
            _only_replaces(op) for op in everything if isinstance(op, ops.Project)
        )
        """Whether Projects go without mappings. All or none do, or the plan is ambiguous."""
        self.messages = message_class("Rel").DESCRIPTOR.fields_by_name

    def relation(self, value: ir.Value) -> Any:
        emit = value.op if isinstance(value.op, ops.Emit) else None
        source = emit.input if emit else value
        if isinstance(source.op, ops.Emit):
            raise ir.Invalid(
                "has 'input' that already has 'emit' message (try running canonicalization?)",
                at=emit,
                notes=[("op exported to 'input' message", source.op)],
            )
        tree = self.message(source, ops.Relation, "a relation", lambda op: self._whole(op, emit))
        return self.detach(source.op, "rel", tree)

    def _whole(self, op: ops.Relation, emit: ops.Emit | None) -> Tree | None:
        kind = "read" if isinstance(op, ops.Read) else _KINDS.get(type(op))
        fields = self.messages[kind].message_type.fields_by_name if kind else {}
        if emit and "common" not in fields:
            message = f"cannot be exported: '{op.name}' has no output mapping in a plan"
            raise ir.Invalid(message, at=emit, advice="put an empty 'project' between them")
        if kind is None:
            return None
        if isinstance(op, ops.Project) and not emit and not ops.yielded(op.expressions):
            raise ir.Invalid("not supported for export: no expressions")
        tree = write_enums(op) | self._inputs(op) | self._regions(op, fields)
        tree["advanced_extension"] = conventions.write_extension(op.advanced_extension)
        if "common" in fields and not (kind == "project" and self.replaces):
            mapping = emit and {"emit": {"output_mapping": list(emit.mapping)}}
            tree["common"] = mapping or {"direct": {}}
        return {kind: tree | self._particulars(op, kind, tree)}

    def _inputs(self, op: ops.Relation) -> Tree:
        if isinstance(op, ops.ExtensionSingle):
            return {"input": self.relation(op.inputs[0])}
        tree: Tree = {}
        for field in op.declaration.operands:
            if held := getattr(op, field.name):
                is_many = field.arity == "variadic"
                tree[field.key] = list(map(self.relation, held)) if is_many else self.relation(held)
        return tree

    def _regions(self, op: ops.Relation, fields: Any) -> Tree:
        writers: dict[str, Callable[[ir.Value], Any]] = {
            "Expression": self.expression,
            "Rel": self.relation,
            "SortField": self.sort_key,
            "Measure": self.measure,
            "WindowRelFunction": self.window_function,
            "ComparisonJoinKey": self.join_key,
            "ExpandField": self._expand_field,
            "TransformExpression": self._assignment,
        }
        tree: Tree = {}
        for field, region in zip(op.declaration.with_role("region"), op.regions, strict=True):
            if field.key in fields and (values := ops.yielded(region)):
                self.rows.append(region.arguments)
                written = list(map(writers[fields[field.key].message_type.name], values))
                self.rows.pop()
                tree[field.key] = written if fields[field.key].is_repeated else written[0]
        return tree

    def _expand_field(self, value: ir.Value) -> Any:
        def build(op: ops.Switching) -> Tree:
            return {"switching_field": {"duplicates": self.many(op.inputs)}}

        if isinstance(value.op, ops.Switching):
            return self.message(value, ops.Switching, "a field", build)
        return {"consistent_field": self.expression(value)}

    def _assignment(self, value: ir.Value) -> Any:
        def build(op: ops.Assign) -> Tree:
            return {"transformation": self.expression(op.value), "column_target": op.column}

        return self.message(value, ops.Assign, "an 'assign'", build)

    def _particulars(self, op: ops.Relation, kind: str, tree: Tree) -> Tree:
        match op:
            case ops.Read():
                schema = write_schema(op.field_names, op.schema, self.anchors.of_type)
                return {"base_schema": schema, "projection": _projection(op)} | self._source(op)
            case ops.Change():
                schema = write_schema(op.field_names, op.schema, self.anchors.of_type)
                table = op.table and _table(op.table)
                return {"table_schema": schema, conventions.table_field(kind): table}
            case ops.Custom():
                return {"detail": conventions.write_packed(op.detail)}
            case ops.Reference():
                return {"subtree_ordinal": op.ordinal}
            case ops.Fetch():
                return self._fetch(op, tree)
            case ops.Aggregate():
                return self._groupings(op, tree.get("grouping_expressions", []))
        return {}

    def _encoding(self, op: ops.Fetch | ops.Aggregate | ops.VirtualTable, feature: str) -> str:
        return op.encoding or conventions.usual_encoding(feature, self.version)

    def _source(self, op: ops.Read) -> Tree:
        match op:
            case ops.NamedTable():
                return {"named_table": _table(op.table)}
            case ops.ExtensionTable():
                return {"extension_table": {"detail": conventions.write_packed(op.detail)}}
            case ops.LocalFiles():
                return {"local_files": {"items": list(map(from_attribute, op.items))}}
            case ops.IcebergTable():
                return {"iceberg_table": from_attribute(op.table)}
            case ops.VirtualTable():
                is_retired = self._encoding(op, "virtual table") == "retired"
                write = self.literal if is_retired else self.expression
                self.rows.append(())
                rows = [self.record(row, write) for row in ops.yielded(op.rows)]
                self.rows.pop()
                return {"virtual_table": {"values" if is_retired else "expressions": rows}}
        return {}

    def _fetch(self, op: ops.Fetch, tree: Tree) -> Tree:
        if self._encoding(op, "fetch") == "retired":
            return {"count": op.count, "offset": op.offset or None}
        numbers = {"count_expr": op.count} if op.count != ops.ALL else {}
        numbers |= {"offset_expr": op.offset} if op.offset else {}
        if numbers.keys() & tree.keys():
            raise ir.Invalid("cannot be exported: it has both a number and a region for it")
        return {key: {"literal": {"i64": number}} for key, number in numbers.items()}

    def _groupings(self, op: ops.Aggregate, listed: list[Tree]) -> Tree:
        encoding = self._encoding(op, "groupings")
        if encoding == "retired" and not op.encoding and len(set(map(repr, listed))) < len(listed):
            raise ir.Invalid(
                "cannot be exported: values yielded from 'groupings' region are not all distinct "
                "after CSE"
            )
        groupings = [
            {
                "grouping_expressions": [listed[i] for i in references if 0 <= i < len(listed)]
                * (encoding != "current"),
                "expression_references": list(references) * (encoding != "retired"),
            }
            for references in op.grouping_sets
        ]
        return {"groupings": groupings, "grouping_expressions": listed * (encoding != "retired")}


def _projection(op: ops.Read) -> Tree | None:
    if op.projection is None:
        return None
    items: list[Tree] = [{"field": position} for position in op.projection]
    for item, mask in zip(items, op.masks or (), strict=False):
        item["child"] = None if mask is ir.unit else from_attribute(mask)
    return {"select": {"struct_items": items}}
