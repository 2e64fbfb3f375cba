"""An operator's own IR and protobuf, without those of its inputs."""

from __future__ import annotations

import json
from functools import cached_property
from typing import TYPE_CHECKING, Any

from irkit import ir
from irkit.dialects import substrait as ops
from irkit.formats.substrait import encodings
from irkit.formats.substrait.conventions import usual_encoding
from irkit.formats.substrait.write_relations import RelationWriter
from irkit.ir.bulk import deep_recursion
from irkit.text.write.layout import lay_out
from irkit.text.write.printer import PrintOptions

if TYPE_CHECKING:
    from irkit.formats.substrait.tree import Tree
    from irkit.present.plan.model import Operator, PlanTree
    from irkit.text.write.layout import Listing

_LINE = 80


def _json_lines(value: Any, indent: str = "", key: str = "") -> list[str]:
    """Indented, but with whatever fits on one line left on it."""
    flat = json.dumps(value)
    if len(flat) <= _LINE or not isinstance(value, dict | list):
        return [indent + key + flat]
    entries = value.items() if isinstance(value, dict) else [(None, item) for item in value]
    lines = [indent + key + flat[0]]
    for name, item in entries:
        lines += _json_lines(item, indent + "  ", "" if name is None else f"{json.dumps(name)}: ")
        lines[-1] += ","
    return [*lines[:-1], lines[-1][:-1], indent + flat[-1]]


class _ShallowWriter(RelationWriter):
    """Keeps each relation's message, and leaves an empty one in its place."""

    def __init__(self, plan: ops.Plan) -> None:
        super().__init__(plan)
        self.written: dict[ir.Value, Tree] = {}

    def relation(self, value: ir.Value) -> Tree:
        self.written[value] = super().relation(value)
        return {}

    def detach(self, op: ir.Op | None, noun: str, tree: Any) -> Any:
        return tree


class Details:
    def __init__(self, tree: PlanTree) -> None:
        self.tree = tree

    @cached_property
    def _listing(self) -> Listing:
        return lay_out(self.tree.plan.parent or self.tree.plan, PrintOptions())

    def assembly(self, operator: Operator) -> list[tuple[int, str]]:
        """Lines of the module, and their numbers."""
        own: set[object] = {operator.op, *operator.emits}
        lines, owners = self._listing
        found = [index for index, owner in enumerate(owners) if owner in own]
        if not isinstance(operator.op, ops.PlanRelation):
            span = [index for index in found if owners[index] is operator.op]
            found = sorted({*found, *range(span[0], span[-1])})
        margin = min(len(lines[index]) - len(lines[index].lstrip()) for index in found)
        return [(index + 1, lines[index][margin:]) for index in found]

    @cached_property
    def _messages(self) -> dict[ir.Value, Tree]:
        writer = _ShallowWriter(self.tree.plan)
        with deep_recursion():
            for head in self.tree.roots:
                writer.relation(head.relation)
        return writer.written

    def protobuf(self, operator: Operator) -> list[str]:
        """The message that export writes, as JSON. A relation inside it is `{}`."""
        try:
            message: Tree
            if not isinstance(op := operator.op, ops.PlanRelation):
                kind, message = "Rel", self._messages[operator.relation] or {}
            elif op.field_names is None:
                kind, message = "PlanRel", {"rel": {}}
            else:
                kind, message = "PlanRel", {"root": {"input": {}, "names": op.field_names}}
            is_old = usual_encoding("join names", self.tree.plan.version) == "retired"
            with deep_recursion():
                data = encodings.encode(message, "json", kind, "old" if is_old else "new")
                return _json_lines(json.loads(data))
        except ir.Invalid as fault:
            raise ir.Error(f"the plan has an op that {fault.message}") from None
