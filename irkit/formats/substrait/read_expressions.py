"""Imports expressions. Each method takes an `Expression` message, and the one inside it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from irkit import ir
from irkit.dialects import substrait as ops
from irkit.dialects.substrait import types
from irkit.dialects.substrait.call_types import derive_type
from irkit.formats.substrait.building import MAX_SPELLING, Builder, take_enums
from irkit.formats.substrait.conventions import CONTEXT_TYPES, SUBQUERIES
from irkit.formats.substrait.literals import flagged, read_literal
from irkit.formats.substrait.tree import Node, Omitted, to_attribute
from irkit.formats.substrait.types import imply_required, read_kind, read_type, read_types

if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

_SEGMENTS = "struct_field", "list_element", "map_key"
_NESTED = "struct", "list", "map"
_BOUNDS = "preceding", "following", "current_row", "unbounded"


def _truth(operands: Sequence[ir.Value]) -> list[ir.Type]:
    return [types.nullable(types.boolean, any(types.is_nullable(v.type) for v in operands))]


def _function(anchor: int | None) -> Any:
    return None if anchor is None else f"extension_function.{anchor}"


class ExpressionReader(Builder):
    def expression(self, node: Node | None) -> ir.Value:
        if node and "detached_expression_ordinal" in node:
            return self.attached(node, "expression", self.expression) or self.opaque_expression(
                node
            )
        kind = next(iter(node or ()), "")
        if node and (read := getattr(self, f"read_{kind}", None)) and (op := read(node[kind])):
            node[kind].is_entered = True
            return self.add(op, node)
        return self.opaque_expression(node)

    def one(self, node: Node, key: str) -> ir.Value:
        return self.expression(node.pop(key, None))

    def optional(self, node: Node, key: str) -> ir.Value | None:
        return self.one(node, key) if key in node else None

    def many(self, node: Node, key: str) -> list[ir.Value]:
        return list(map(self.expression, node.pop(key, ())))

    def literal(self, node: Node | None) -> ir.Value:
        return self.expression(None if node is None else node.wrapped("literal"))

    # Literals and nested values

    def read_literal(self, node: Node) -> ir.Op | None:
        if node.which(_NESTED):
            return self._nested(node, self.literal, constant=True)
        read = read_literal(node)
        return read and ops.Literal(read[0], result_types=[read[1]])

    def read_nested(self, node: Node) -> ir.Op | None:
        return self._nested(node, self.expression) if node.which(_NESTED) else None

    def _nested(
        self, node: Node, read: Callable[[Node | None], ir.Value], constant: bool = False
    ) -> ir.Op:
        inner = node.enter(kind := node.which(_NESTED) or "")
        pairs = inner.enter_each("key_values")
        parts = [read(pair.pop(key, None)) for pair in pairs for key in ("key", "value")]
        parts += map(read, inner.pop("fields", None) or inner.pop("values", ()))
        spelled = ir.types_of(parts if kind == "struct" else parts[:2])
        if sum([len(types.spell_short(type)) for type in spelled]) > MAX_SPELLING:
            raise self.refuse("the type is too large to be written out", node)
        type = flagged(ops.Nested.type_of(kind, ir.types_of(parts)), node)
        return ops.Nested(parts, kind, constant, result_types=[type])

    def record(self, parts: Sequence[ir.Value], node: Node) -> ir.Value:
        type = types.StructType(ir.types_of(parts))
        return self.add(ops.Nested(parts, "struct", result_types=[type]), node)

    # References

    def _root(self, node: Node) -> ir.Value | None:
        """The row or the parameters that a reference starts from, if they are in scope."""
        if (parameter := node.get("lambda_parameter_reference")) is not None:
            steps = parameter.get("steps_out", 0)
            return self.lambdas[-1 - steps] if steps < len(self.lambdas) else None
        if (outer := node.get("outer_reference")) is None:
            return self.rows[-1].value
        if "rel_reference" in outer:
            named = (row for row in reversed(self.rows) if outer["rel_reference"] in row.anchors)
            return next((row.value for row in named), None)
        steps = outer.get("steps_out", 0)
        return self.rows[-1 - steps].value if 0 < steps < len(self.rows) else None

    def read_selection(self, node: Node) -> ir.Op | None:
        segment = node.get("direct_reference")
        if not (segment and segment.which(_SEGMENTS)) and "masked_reference" not in node:
            return None
        if (value := self.optional(node, "expression") or self._root(node)) is None:
            return None
        flags: dict[str, Any] = {}
        if key := node.which(("root_reference", "outer_reference", "lambda_parameter_reference")):
            root = node.enter(key)
            root.pop("steps_out", None)
            flags["anchor"] = root.pop("rel_reference", None)
        if segment is None:
            return ops.MaskedReference(value, to_attribute(node.pop("masked_reference")), **flags)
        steps: list[tuple[str, Node]] = []
        while segment and (kind := segment.which(_SEGMENTS)):
            segment.is_entered = True
            steps.append((kind, segment.enter(kind)))
            segment = segment[kind].get("child")
        return self._segments(value, steps, flags)

    def _segments(self, value: ir.Value, steps: list[tuple[str, Node]], flags: Any) -> ir.Op:
        kind, step = steps.pop(0)
        op: ir.Op
        if kind == "list_element":
            op = ops.ListElement(value, step.pop("offset", 0), **flags)
        elif kind == "map_key":
            op = ops.MapValue(value, self.literal(step.pop("map_key", None)), **flags)
        else:
            position = [step.pop("field", 0)]
            while steps and steps[0][0] == kind:
                position.append(steps.pop(0)[1].pop("field", 0))
            op = ops.FieldReference(value, position, **flags)
        return (
            self._segments(self.place(op, step.path), steps, {"continues": True}) if steps else op
        )

    # Functions

    def _argument(self, node: Node) -> ir.Value:
        if "enum" in node:
            return self.place(ops.EnumArgument(node.pop("enum")), node.path)
        if "type" in node:
            return self.place(ops.TypeArgument(read_type(node["type"])), node.path)
        return self.one(node, "value")

    def read_enum(self, node: Node) -> ir.Op | None:
        return ops.EnumArgument(node.pop("specified"), "retired") if "specified" in node else None

    def _call_fields(self, node: Node) -> dict[str, Any]:
        is_retired = "args" in node and "arguments" not in node
        arguments = list(map(self._argument, node.enter_each("arguments")))
        return {
            "callee": _function(node.pop("function_reference", 0)),
            "arguments": self.many(node, "args") if is_retired else arguments,
            "sorts": list(map(self.sort_key, node.pop("sorts", ()))),
            "options": to_attribute(node.pop("options")) if "options" in node else None,
            "encoding": "retired" if is_retired else None,
            "result_types": [read_type(node.get("output_type"))],
        }

    def _typed(self, call: ops.FunctionCall, node: Node) -> ops.FunctionCall:
        if "output_type" not in node:
            call.result.set_type(derive_type(call, self.functions.get(call.callee)))
            call.derived = call.result.type is not types.unknown
        return call

    def read_scalar_function(self, node: Node) -> ir.Op:
        return self._typed(ops.Call(**self._call_fields(node)), node)

    def measure(self, node: Node) -> ir.Value:
        function = node.enter("measure")
        fields = self._call_fields(function)
        fields |= {key: function.take_enum(key) or "unspecified" for key in ("phase", "invocation")}
        call = ops.Call(**fields, filter=self.optional(node, "filter"))
        return self.add(self._typed(call, function), node)

    def read_window_function(self, node: Node) -> ops.FunctionCall:
        fields = self._call_fields(node) | take_enums(ops.Window, node)
        fields["partitions"] = self.many(node, "partitions")
        fields |= {key: self._bound(node, key) for key in ("lower_bound", "upper_bound")}
        return self._typed(ops.Window(**fields), node)

    def window_function(self, node: Node) -> ir.Value:
        return self.add(self.read_window_function(node), node)

    def _bound(self, holder: Node, key: str) -> ir.Value | None:
        if key not in holder or (kind := holder[key].which(_BOUNDS)) is None:
            return None
        inner = (node := holder.pop(key)).enter(kind)
        distance = self.optional(inner, "offset_expr")
        return self.add(ops.Bound(kind, inner.pop("offset", None), distance), node)

    def sort_key(self, node: Node) -> ir.Value:
        comparator = _function(node.pop("comparison_function_reference", None))
        value, direction = self.one(node, "expr"), node.take_enum("direction")
        return self.add(ops.SortKey(value, direction, comparator=comparator), node)

    def join_key(self, node: Node, left: ir.Value, right: ir.Value) -> ir.Value:
        sides = []
        for key, row in ("left", left), ("right", right):
            with self.in_row(row):
                sides.append(
                    self.expression(node.pop(key).wrapped("selection") if key in node else None)
                )
        simple = comparator = None
        if node.get("comparison"):
            simple = node.enter("comparison").take_enum("simple")
            comparator = _function(node["comparison"].pop("custom_function_reference", None))
        return self.add(ops.JoinKey(sides[0], sides[1], simple, comparator=comparator), node)

    def read_lambda(self, node: Node) -> ir.Op:
        def body(parameters: ir.Value) -> list[ir.Value]:
            self.lambdas.append(parameters)
            value = self.one(node, "body")
            self.lambdas.pop()
            return [value]

        parameters = types.StructType(())
        if "parameters" in node:
            imply_required(struct := node.enter("parameters"))
            parameters = types.StructType(read_types(struct, "types"))
        else:
            node["parameters"] = Omitted({"nullability": "required"})
        region = self.fill(ir.Region(), [parameters], node.path, body)
        type = types.FuncType(parameters, ops.yielded(region)[0].type)
        return ops.Lambda(region, result_types=[type])

    def read_named_lambda_reference(self, node: Node) -> ir.Op:
        return ops.LambdaReference(node.pop("lambda_reference", 0), result_types=[types.unknown])

    def read_lambda_invocation(self, node: Node) -> ir.Op | None:
        if (key := node.which(("lambda", "named_lambda"))) is None:
            return None
        kind = key if key == "lambda" else "named_lambda_reference"
        callee = self.expression(node.pop(key).wrapped(kind))
        type = callee.type.result if isinstance(callee.type, types.FuncType) else types.unknown
        return ops.Invoke(
            [callee, *self.many(node.enter("arguments"), "fields")], result_types=[type]
        )

    # The rest

    def read_cast(self, node: Node) -> ir.Op:
        type = read_type(node.get("type"))
        return ops.Cast(self.one(node, "input"), **take_enums(ops.Cast, node), result_types=[type])

    def _choice(
        self, cls: type[ops.Choice], node: Node, test: Callable[[Any], ir.Value], *first: ir.Value
    ) -> ir.Op:
        inputs = list(first)
        for clause in node.enter_each("ifs"):
            inputs += test(clause.pop("if", None)), self.one(clause, "then")
        inputs += filter(None, [self.optional(node, "else")])
        op = cls(inputs, result_types=[types.unknown])
        op.result.set_type(op.chosen_type())
        return op

    def read_if_then(self, node: Node) -> ir.Op:
        return self._choice(ops.IfThen, node, self.expression)

    def read_switch_expression(self, node: Node) -> ir.Op:
        return self._choice(ops.Switch, node, self.literal, self.one(node, "match"))

    def read_singular_or_list(self, node: Node) -> ir.Op:
        inputs = [self.one(node, "value"), *self.many(node, "options")]
        return ops.InList(inputs, result_types=_truth(inputs))

    def read_multi_or_list(self, node: Node) -> ir.Op:
        parts = self.many(node, "value")
        rows = [self.record(parts, Node(None, f"{node.path}.value"))]
        rows += [self.record(self.many(row, "fields"), row) for row in node.pop("options", ())]
        return ops.InRows(rows, result_types=_truth(parts))

    def read_dynamic_parameter(self, node: Node) -> ir.Op:
        type = read_type(node.get("type"))
        return ops.Parameter(node.pop("parameter_reference", 0), result_types=[type])

    def read_execution_context_variable(self, node: Node) -> ir.Op | None:
        if (kind := node.which(CONTEXT_TYPES)) is None:
            return None
        return ops.ContextVariable(kind, result_types=[read_kind(CONTEXT_TYPES[kind], node[kind])])

    def read_subquery(self, holder: Node) -> ir.Op | None:
        if (kind := holder.which(SUBQUERIES)) is None:
            return None
        node, (cls, query, operands) = holder.enter(kind), SUBQUERIES[kind]
        inputs = [self.one(node, operands)] if operands == "left" else self.many(node, operands)
        body = self.fill(ir.Region(), (), node.path, lambda: [self.relation(node.pop(query, None))])
        op = cls(inputs, body, **take_enums(cls, node), result_types=_truth(inputs))
        fields = op.query.type.fields
        if kind == "scalar":
            op.result.set_type(types.nullable(fields[0]) if fields else types.unknown)
        elif inputs:
            op.result.set_type(types.nullable(op.result.type, any(map(types.is_nullable, fields))))
        return op
