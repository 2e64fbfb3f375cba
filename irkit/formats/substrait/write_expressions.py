"""Exports expressions. A value that is used twice is written twice, since a plan is a tree."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from irkit import ir
from irkit.dialects import substrait as ops
from irkit.dialects.substrait.call_types import derive_type
from irkit.dialects.substrait.extensions.derivation import are_same
from irkit.dialects.substrait.syntax import Keyword
from irkit.formats.substrait.conventions import CONTEXT_TYPES, SUBQUERIES
from irkit.formats.substrait.literals import write_flags, write_literal
from irkit.formats.substrait.tree import Tree, from_attribute, merged
from irkit.formats.substrait.types import write_kind, write_type

if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Sequence

    from irkit.formats.substrait.anchors import Anchors

_NOT_IN_MESSAGES = "encoding", "set_number"
_SUBQUERY_KINDS = {cls: kind for kind, (cls, _, _) in SUBQUERIES.items()}


def write_enums(op: ir.Op) -> Tree:
    """The keyword fields, under their keys."""
    fields = [f for f in op.declaration.attributes if isinstance(f.kind, Keyword)]
    cases = {f.key: getattr(op, f.name) for f in fields if f.key not in _NOT_IN_MESSAGES}
    return {key: case for key, case in cases.items() if case != "unspecified"}


def with_carried(op: ops.SubstraitOp, tree: Tree | None) -> Any:
    return tree if op.carried is None else merged(tree or {}, from_attribute(op.carried))


def _is_as_derived(op: ops.FunctionCall) -> bool:
    """A type that someone has since edited is written. A pass may have changed its nullability."""
    return op.derived and are_same(derive_type(op, op.function()), op.result.type)


class ExpressionWriter:
    def __init__(self, anchors: Anchors, budget: int) -> None:
        self.anchors = anchors
        self.budget = budget
        """How many more ops may be written."""
        self.rows: list[Sequence[ir.Value]] = []
        """The arguments of the region that each query is in, the innermost last."""
        self.lambdas: list[ir.Value] = []
        self.detached: dict[str, dict[int, Tree]] = {}

    def relation(self, value: ir.Value) -> Any:
        raise NotImplementedError

    def message(self, value: ir.Value, kind: Any, noun: str, build: Callable[[Any], Any]) -> Any:
        """The message for the op that defines a value, which must be of this kind."""
        if not isinstance(op := value.op, kind):
            place = op or (value.block.parent if value.block else None)
            whose = "" if op else "its argument "
            raise ir.Invalid(f"cannot be exported: {whose}is used as {noun}, but is none", at=place)
        self.budget -= 1
        try:
            if self.budget < 0:
                raise ir.Invalid(
                    "cannot be exported: shared values would make the plan's tree huge"
                )
            return with_carried(op, build(op))
        except ir.Invalid as fault:
            fault.at = fault.at or op
            raise

    def detach(self, op: ir.Op | None, noun: str, tree: Any) -> Any:
        if not isinstance(ordinal := op and op.attributes.get("detached"), ir.IntegerAttr):
            return tree
        if self.detached.setdefault(noun, {}).setdefault(ordinal.value, tree) != tree:
            return tree  # a copy of the op has taken the ordinal
        return {f"detached_{noun}_ordinal": ordinal.value}

    def type(self, type: ir.Type) -> Tree | None:
        return write_type(type, self.anchors.of_type)

    def expression(self, value: ir.Value | None) -> Any:
        if value is None:
            return None
        tree = self.message(value, ops.Expression | ops.EnumArgument, "an expression", self._build)
        return self.detach(value.op, "expression", tree)

    def many(self, values: Iterable[ir.Value]) -> list[Any]:
        return list(map(self.expression, values))

    def only(self, kind: str, value: ir.Value) -> Any:
        """The message inside an expression that has to be of this kind."""
        if (tree := self.expression(value)) and kind not in tree:
            raise ir.Invalid(f"cannot be exported: the spec allows only a {kind} here", at=value.op)
        return tree and tree[kind]

    def literal(self, value: ir.Value) -> Any:
        return self.only("literal", value)

    def record(self, value: ir.Value, write: Callable[[ir.Value], Any]) -> Any:
        def build(op: ops.Nested) -> Tree:
            return {"fields": list(map(write, op.inputs))}

        return self.message(value, ops.Nested, "a 'nested struct'", build)

    def _build(self, op: ir.Op) -> Tree | None:
        type = op.results[0].type
        match op:
            case ops.Selection():
                return {"selection": self._selection(op)}
            case ops.Literal():
                return {"literal": write_literal(op.value, type, self.anchors.of_type)}
            case ops.Call() if not op.is_aggregate:
                return {"scalar_function": self._call(op)}
            case ops.Window():
                return {"window_function": self._window(op)}
            case ops.Cast():
                cast = {"type": self.type(type), "input": self.expression(op.input)}
                return {"cast": cast | write_enums(op)}
            case ops.Nested():
                return {
                    "literal" if op.constant else "nested": self._nested(op) | write_flags(type)
                }
            case ops.IfThen():
                return {"if_then": self._choice(op, self.expression)}
            case ops.Switch():
                match = {"match": self.expression(op.inputs[0])}
                return {"switch_expression": match | self._choice(op, self.literal)}
            case ops.InList():
                value, *options = self.many(op.inputs)
                return {"singular_or_list": {"value": value, "options": options}}
            case ops.InRows():
                value, *options = [self.record(row, self.expression) for row in op.inputs]
                return {"multi_or_list": {"value": value["fields"], "options": options}}
            case ops.Subquery():
                return {"subquery": self._subquery(op)}
            case ops.Parameter():
                parameter = {"type": self.type(type), "parameter_reference": op.reference}
                return {"dynamic_parameter": parameter}
            case ops.ContextVariable() if op.kind in CONTEXT_TYPES:
                written = write_kind(CONTEXT_TYPES[op.kind], type, self.anchors.of_type)
                return {"execution_context_variable": {op.kind: written}}
            case ops.Lambda():
                return {"lambda": self._lambda(op)}
            case ops.LambdaReference():
                return {"named_lambda_reference": {"lambda_reference": op.reference}}
            case ops.Invoke():
                return {"lambda_invocation": self._invocation(op)}
            case ops.EnumArgument():
                return {"enum": {"specified": op.value}}
            case ops.Opaque():
                return None
        raise ir.Invalid("cannot be exported: the spec has no such expression in this place")

    def _nested(self, op: ops.Nested) -> Tree:
        parts = list(map(self.literal if op.constant else self.expression, op.inputs))
        if op.kind != "map":
            return {op.kind: {"fields" if op.kind == "struct" else "values": parts}}
        pairs = zip(parts[::2], parts[1::2], strict=True)
        return {"map": {"key_values": [{"key": key, "value": value} for key, value in pairs]}}

    def _choice(self, op: ops.Choice, test: Callable[[ir.Value], Any]) -> Tree:
        clauses = [{"if": test(case), "then": self.expression(value)} for case, value in op.cases]
        return {"ifs": clauses, "else": self.expression(op.otherwise)}

    def _root(self, op: ops.Selection) -> Tree:
        if (root := op.container).op is not None:
            return {"expression": self.expression(root)}
        if root in self.lambdas:
            return {"lambda_parameter_reference": {"steps_out": self.lambdas[::-1].index(root)}}
        if op.anchor is not None:
            return {"outer_reference": {"rel_reference": op.anchor}}
        for steps, row in enumerate(reversed(self.rows)):
            if root in row:
                return (
                    {"outer_reference": {"steps_out": steps}} if steps else {"root_reference": {}}
                )
        raise ir.Invalid("cannot be exported: it selects from a value that is no query's row")

    def _selection(self, op: ops.Selection) -> Tree:
        if isinstance(op, ops.MaskedReference):
            return {"masked_reference": from_attribute(op.mask)} | self._root(op)
        segment: Tree | None = None
        while True:
            if isinstance(op, ops.FieldReference):
                for index in reversed(op.position):
                    segment = {"struct_field": {"field": index, "child": segment}}
            elif isinstance(op, ops.ListElement):
                segment = {"list_element": {"offset": op.offset, "child": segment}}
            elif isinstance(op, ops.MapValue):
                segment = {"map_key": {"map_key": self.literal(op.key), "child": segment}}
            inner = op.container.op
            if not op.continues or not isinstance(
                inner, ops.FieldReference | ops.ListElement | ops.MapValue
            ):
                return {"direct_reference": segment} | self._root(op)
            op = inner

    def _argument(self, value: ir.Value) -> Tree:
        if isinstance(op := value.op, ops.EnumArgument) and op.encoding != "retired":
            return {"enum": op.value}
        if isinstance(op, ops.TypeArgument):
            return {"type": self.type(op.value)}
        return {"value": self.expression(value)}

    def _call(self, op: ops.FunctionCall) -> Tree:
        is_retired = op.encoding == "retired"
        write = self.expression if is_retired else self._argument
        return write_enums(op) | {
            "function_reference": self.anchors.of_function(op.callee) or None,
            "args" if is_retired else "arguments": list(map(write, op.arguments)) or None,
            "options": op.options and list(map(from_attribute, op.options)),
            "output_type": None if _is_as_derived(op) else self.type(op.result.type),
            "sorts": list(map(self.sort_key, op.sorts)) or None,
        }

    def measure(self, value: ir.Value) -> Any:
        def build(op: ops.Call) -> Tree:
            return {"measure": self._call(op), "filter": self.expression(op.filter)}

        return self.message(value, ops.Call, "a measure", build)

    def _window(self, op: ops.Window) -> Tree:
        def bound(op: ops.Bound) -> Tree:
            return {op.kind: {"offset": op.offset, "offset_expr": self.expression(op.distance)}}

        ends = {"lower_bound": op.lower_bound, "upper_bound": op.upper_bound}
        bounds = {k: v and self.message(v, ops.Bound, "a bound", bound) for k, v in ends.items()}
        return self._call(op) | bounds | {"partitions": self.many(op.partitions) or None}

    def window_function(self, value: ir.Value) -> Any:
        return self.message(value, ops.Window, "a window function", self._window)

    def _comparator(self, op: ops.Comparing) -> int | None:
        return None if op.comparator is None else self.anchors.of_function(op.comparator)

    def sort_key(self, value: ir.Value) -> Any:
        def build(op: ops.SortKey) -> Tree:
            order = {
                "direction": op.direction,
                "comparison_function_reference": self._comparator(op),
            }
            return {"expr": self.expression(op.value), **order}

        return self.message(value, ops.SortKey, "a sort key", build)

    def join_key(self, value: ir.Value) -> Any:
        def build(op: ops.JoinKey) -> Tree:
            how = {"simple": op.comparison, "custom_function_reference": self._comparator(op)}
            left, right = (self.only("selection", side) for side in op.operands)
            is_given = op.comparison or op.comparator
            return {"left": left, "right": right, "comparison": how if is_given else None}

        return self.message(value, ops.JoinKey, "a join key", build)

    def _lambda(self, op: ops.Lambda) -> Tree:
        self.lambdas.append(parameters := op.body.arguments[0])
        body = self.expression(ops.yielded(op.body)[0])
        self.lambdas.pop()
        return {
            "parameters": write_kind("struct", parameters.type, self.anchors.of_type),
            "body": body,
        }

    def _invocation(self, op: ops.Invoke) -> Tree:
        callee, *arguments = op.inputs
        is_named = isinstance(callee.op, ops.LambdaReference)
        function = self.only("named_lambda_reference" if is_named else "lambda", callee)
        key = "named_lambda" if is_named else "lambda"
        return {key: function, "arguments": {"fields": self.many(arguments)}}

    def _subquery(self, op: ops.Subquery) -> Tree:
        _, query, operands = SUBQUERIES[kind := _SUBQUERY_KINDS[type(op)]]
        tree, inputs = write_enums(op), self.many(op.inputs)
        if inputs:
            tree[operands] = inputs[0] if operands == "left" else inputs
        return {kind: tree | {query: self.relation(op.query)}}
