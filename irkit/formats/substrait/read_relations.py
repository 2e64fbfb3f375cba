"""Imports relations. What they have in common is found by reflection, and done in `relation`."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING, Any

from irkit import ir
from irkit.dialects import substrait as ops
from irkit.dialects.substrait import types
from irkit.formats.substrait import conventions
from irkit.formats.substrait.building import MAX_COLUMNS, take_enums
from irkit.formats.substrait.read_expressions import ExpressionReader
from irkit.formats.substrait.tree import Node, to_attribute
from irkit.formats.substrait.types import read_schema

if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

Fields = dict[str, Any]
_NO_COLUMNS = types.RelationType(())
_WIDEST_GUESS = 10_000


def _table(node: Node) -> ir.SymbolRefAttr:
    first, *others = node.take_or_imply("names", [""])
    return ir.SymbolRefAttr(first, tuple(others))


def _plain_count(node: Node | None) -> Any:
    """The number in an expression that is nothing but an i64 literal."""
    is_plain = node and list(node) == ["literal"] and list(node["literal"]) == ["i64"]
    return node["literal"]["i64"] if node and is_plain else -1


class RelationReader(ExpressionReader):
    def __init__(self, file: str, version: Sequence[int] | None, replaces: bool) -> None:
        super().__init__(file, version)
        self.replaces = replaces
        """Whether a Project replaces the columns of its input."""
        self.set_number: str | None = None
        """Where the producer has the number of a grouping set."""
        self.anchors: dict[ir.Value, int] = {}

    def referenced(self, ordinal: int) -> types.RelationType:
        raise NotImplementedError

    def relation(self, holder: Node | None) -> ops.RelationValue:
        if holder and "detached_rel_ordinal" in holder:
            if value := self.attached(holder, "rel", self.relation):
                return value
        if not holder or (kind := holder.which(conventions.RELATIONS)) is None:
            return self.opaque(ops.OpaqueRelation(result_types=[_NO_COLUMNS]), holder)
        node = holder.enter(kind)
        mapping, anchor = self._common(node)
        if (
            kind == "project"
            and "expressions" not in node
            and mapping is None
            and not self.replaces
        ):
            raise self.refuse("`ProjectRel` must have at least one expression", node)
        op = self._op(kind, node, mapping)
        self._regions(op, node, anchor)
        op.retype()
        if max(len(op.result.type.fields), len(mapping or ())) > MAX_COLUMNS:
            raise self.refuse(f"a relation has more than {MAX_COLUMNS} columns", node)
        self.carry(op, holder)
        value = self.place(op, node.path)
        if isinstance(op, ops.Project) and self.replaces:
            emit = ops.Emit.of(value, range(len(op.input.type.fields), len(value.type.fields)))
            emit.implied = True
            value = self.place(emit, node.path)
        elif mapping is not None:
            value = self.place(ops.Emit.of(value, mapping), f"{node.path}.common.emit")
        if anchor is not None:
            self.anchors[value] = anchor
        return value

    def _common(self, node: Node) -> tuple[list[int] | None, int | None]:
        """The output mapping and the anchor. Hints and the anchor are carried."""
        if "common" not in node:
            return None, None
        common = node.enter("common")
        if "direct" in common:
            common.enter("direct")
        mapping = common.enter("emit").pop("output_mapping", []) if "emit" in common else None
        return mapping, common.get("rel_anchor")

    def _op(self, kind: str, node: Node, mapping: Sequence[int] | None) -> ops.Relation:
        cls = conventions.RELATIONS[kind]
        fields: Fields = {"result_types": [_NO_COLUMNS]} | take_enums(cls, node)
        for field in cls.declaration.operands:
            if field.arity == "variadic":
                is_single = kind == "extension_single"
                inputs = [node.pop("input", None)] if is_single else node.pop(field.key, ())
                fields[field.name] = list(map(self.relation, inputs))
            elif field.arity == "one" or field.key in node:
                fields[field.name] = self.relation(node.pop(field.key, None))
        if "advanced_extension" in node:
            fields["advanced_extension"] = conventions.read_extension(
                node.enter("advanced_extension")
            )
        if cls is ops.Read:
            cls = conventions.READS.get(node.which(conventions.READS) or "", ops.UnknownTable)
            fields |= self._projection(node) | self._source(node)
        elif issubclass(cls, ops.Change):
            fields["field_names"], fields["schema"] = read_schema(node, "table_schema")
            if (key := conventions.table_field(kind)) in node:
                fields["table"] = _table(node.enter(key))
        elif issubclass(cls, ops.Custom):
            fields |= self._custom(node, fields["inputs"], mapping)
        elif cls is ops.Fetch:
            fields |= self._fetch(node)
        elif cls is ops.Aggregate:
            fields |= self._grouping_sets(node)
            if len(fields["grouping_sets"]) > 1:
                fields |= self._set_layout(node, mapping)
            elif repeated := self._set_layout(node, mapping).get("repeated"):
                fields["repeated"] = repeated
        elif cls is ops.Reference:
            fields["ordinal"] = node.pop("subtree_ordinal", 0)
            fields["result_types"] = [self.referenced(fields["ordinal"])]
        return cls(**fields)

    def _regions(self, op: ops.Relation, node: Node, anchor: int | None) -> None:
        inherited = self.anchors.get(op.operands[0]) if len(op.operands) == 1 else None
        anchors = [each for each in (anchor, inherited) if each is not None]
        fields = op.declaration.with_role("region")
        for field in sorted(fields, key=lambda field: field.key != "right"):  # it gives columns
            held = node.pop(field.key, None)
            if held is None and field.key != "right":
                continue
            read = self._reader(field.key, node)

            def values(*rows: ir.Value, held: Any = held, read: Any = read) -> list[ir.Value]:
                if len(rows) == 2:
                    return [read(item, *rows) for item in held]
                with self.in_row(rows[0] if rows else None, anchors):
                    return list(map(read, held if isinstance(held, list) else [held]))

            path = f"{node.path}.{field.key}"
            self.fill(getattr(op, field.name), op.row_types(field.name), path, values)

    def _reader(self, key: str, node: Node) -> Callable[..., ir.Value]:
        if key == "rows":
            return self._row
        readers: dict[str, Callable[..., ir.Value]] = {
            "Expression": self.expression,
            "Rel": self.relation,
            "SortField": self.sort_key,
            "Measure": self.measure,
            "WindowRelFunction": self.window_function,
            "ComparisonJoinKey": self.join_key,
            "ExpandField": self._expand_field,
            "TransformExpression": self._assignment,
        }
        return readers[node.descriptor.fields_by_name[key].message_type.name]

    def _row(self, node: Node) -> ir.Value:
        is_constant = node.descriptor.containing_type.name == "Literal"
        read = self.literal if is_constant else self.expression
        return self.record(list(map(read, node.pop("fields", ()))), node)

    def _expand_field(self, node: Node) -> ir.Value:
        if "switching_field" not in node:
            return self.one(node, "consistent_field")
        copies = self.many(node.enter("switching_field"), "duplicates")
        type = types.common_type(ir.types_of(copies))
        return self.add(ops.Switching(copies, result_types=[type]), node)

    def _assignment(self, node: Node) -> ir.Value:
        value = self.one(node, "transformation")
        return self.add(ops.Assign(value, node.pop("column_target", 0)), node)

    def _projection(self, node: Node) -> Fields:
        names, schema = read_schema(node, "base_schema")
        fields: Fields = {"field_names": names, "result_types": [schema]}
        if "select" in node.get("projection", ()):
            items = node.enter("projection").enter("select").enter_each("struct_items")
            fields |= {
                "base_schema": schema,
                "projection": [item.pop("field", 0) for item in items],
            }
            if any("child" in item for item in items):
                masks = [item.pop("child", None) for item in items]
                fields["masks"] = [ir.unit if m is None else to_attribute(m) for m in masks]
        return fields

    def _source(self, read: Node) -> Fields:
        if (kind := read.which(conventions.READS)) is None:
            return {}
        if kind == "iceberg_table":
            return {"table": to_attribute(read.pop(kind))}
        node = read.enter(kind)
        match kind:
            case "named_table":
                return {"table": _table(node)}
            case "local_files":
                return {"items": to_attribute(node.pop("items", []))}
            case "extension_table":
                return (
                    {"detail": conventions.read_packed(node["detail"])} if "detail" in node else {}
                )
        is_current = "expressions" in node
        if not (rows := node.pop("expressions" if is_current else "values", None)):
            return {}
        read["rows"] = rows  # for `_regions`
        return {"encoding": self.unusual("virtual table", "current" if is_current else "retired")}

    def _custom(self, node: Node, inputs: Sequence[Any], mapping: Sequence[int] | None) -> Fields:
        """The plan does not give its columns: guess its inputs', and as many as are emitted."""
        known = tuple(field for input in inputs for field in input.type.fields)
        width = min(max(mapping or [-1]) + 1, _WIDEST_GUESS)
        type = types.RelationType(known + (types.unknown,) * (width - len(known)))
        detail = conventions.read_packed(node["detail"]) if "detail" in node else None
        return {"detail": detail, "result_types": [type]}

    def _fetch(self, node: Node) -> Fields:
        has_expressions = "count_expr" in node or "offset_expr" in node
        is_old = conventions.usual_encoding("fetch", self.version) == "retired"
        if "count" in node or "offset" in node or (is_old and not has_expressions):
            absent = 0 if is_old and "count_expr" not in node else ops.ALL
            count, offset = node.take_or_imply("count", absent), node.take_nonzero("offset")
            return {"count": count, "offset": offset, "encoding": self.unusual("fetch", "retired")}
        fields: Fields = {"count": ops.ALL, "encoding": self.unusual("fetch", "current")}
        for name, least in ("count", 0), ("offset", 1):
            if _plain_count(node.get(f"{name}_expr")) >= least:
                fields[name] = _plain_count(node.pop(f"{name}_expr"))
        return fields

    def _set_layout(self, node: Node, mapping: Sequence[int] | None) -> Fields:
        if self.set_number != "before_measures":  # a mapping may well name the last column
            return {"set_number": self.set_number if mapping is None else None}
        first: dict[ir.Attribute, int] = {}
        listed = enumerate(map(to_attribute, node.get("grouping_expressions", ())))
        repeated = [i for i, spelling in listed if first.setdefault(spelling, i) != i]
        return {"set_number": self.set_number, "repeated": repeated}

    def _grouping_sets(self, node: Node) -> Fields:
        groupings, listed = node.enter_each("groupings"), node.get("grouping_expressions", [])
        if listed or any("expression_references" in grouping for grouping in groupings):
            sets = [grouping.pop("expression_references", []) for grouping in groupings]
            spelled = [[listed[i] for i in each if i < len(listed)] for each in sets]
            is_both = any(spelled) and spelled == [
                g.get("grouping_expressions", []) for g in groupings
            ]
            for grouping in groupings if is_both else ():
                grouping.pop("grouping_expressions", None)
            encoding = "both" if is_both else "current"
            order = list(dict.fromkeys(i for each in sets for i in each))
            is_plain = order == sorted(order)
        else:
            encoding, sets = "retired", []
            columns: dict[tuple[ir.Attribute, int], int] = {}
            for grouping in groupings:
                sets.append([])
                repeats = Counter[ir.Attribute]()  # `GROUP BY a, a` has two columns
                for expression in grouping.pop("grouping_expressions", ()):
                    repeats[spelling := to_attribute(expression)] += 1
                    sets[-1].append(columns.setdefault((spelling, repeats[spelling]), len(listed)))
                    listed += [expression] * (sets[-1][-1] == len(listed))
            if not listed:
                return {"grouping_sets": sets}
            node["grouping_expressions"] = listed
            is_plain = all(repeat == 1 for _, repeat in columns)
        unusual = self.unusual("groupings", encoding) if is_plain else encoding
        return {"grouping_sets": sets, "encoding": unusual}
