"""The state of an import: where ops go, and which rows are in scope."""

from __future__ import annotations

from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, NamedTuple

from irkit import ir
from irkit.dialects import substrait as ops
from irkit.dialects.substrait import types
from irkit.dialects.substrait.syntax import Keyword
from irkit.formats.substrait.conventions import usual_encoding
from irkit.formats.substrait.encodings import file_error
from irkit.formats.substrait.tree import Node, to_attribute

if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Sequence

MAX_COLUMNS = 100_000
MAX_SPELLING = 1 << 24
"""A few relations that each use their input twice can double its width, or a struct's text."""


class Row(NamedTuple):
    value: ir.Value | None
    anchors: Sequence[int] = ()
    """By which an outer reference may find it."""


def take_enums(cls: type[ir.Op], node: Node) -> dict[str, Any]:
    """The values of the op's keyword fields that are named after fields of the message."""
    found = {}
    for field in cls.declaration.attributes:
        if isinstance(field.kind, Keyword) and field.key in node.descriptor.fields_by_name:
            case = node.pop(field.key) if node.get(field.key) in field.kind.cases else None
            found[field.name] = case or ("unspecified" if field.is_required else None)
    return found


class Builder:
    def __init__(self, file: str, version: Sequence[int] | None) -> None:
        self.file = ir.FileLocation(file, 0)
        self.version = version
        self.block = ir.Block()
        self.rows: list[Row] = []
        """One for each query, the innermost last."""
        self.lambdas: list[ir.Value] = []
        self.functions: dict[str, ops.ExtensionFunction] = {}
        """By symbol."""
        self.tree = Node(None, "")
        """The `PlanRel` that is being read."""

    def locate(self, op: ir.Op, path: str) -> None:
        op.location = ir.NameLocation(path, self.file)

    def carry(self, op: ops.SubstraitOp, node: Node) -> None:
        if left := node.leftover():
            op.carried = to_attribute(left)

    def refuse(self, message: str, node: Node) -> ir.Error:
        return file_error(self.file.file, f"{message}, at {node.path}")

    def place(self, op: ir.Op, path: str) -> ir.Value[Any]:
        self.locate(self.block.insert(op), path)
        return op.results[0]

    def add(self, op: ops.SubstraitOp, node: Node) -> ir.Value[Any]:
        """Insert the op for a message, with what is left of the message."""
        self.carry(op, node)
        return self.place(op, node.path)

    def opaque(self, op: ops.SubstraitOp, node: Node | None) -> ir.Value[Any]:
        if node is not None:
            op.carried = to_attribute(node.leftover())
        return self.place(op, (self.tree if node is None else node).path)

    def opaque_expression(self, node: Node | None) -> ir.Value:
        return self.opaque(ops.Opaque(result_types=[types.unknown]), node)

    def fill(
        self,
        region: ir.Region,
        arguments: Sequence[ir.Type],
        path: str,
        read: Callable[..., Sequence[ir.Value]],
    ) -> ir.Region:
        """Give a region a block, which yields what `read` gives for its arguments."""
        outer, self.block = self.block, region.insert(ir.Block(arguments))
        end = self.block.insert(ops.Yield(read(*self.block.arguments)))
        self.locate(end, path)
        for argument in self.block.arguments:
            argument.location = end.location
        self.block = outer
        return region

    @contextmanager
    def in_row(self, value: ir.Value | None, anchors: Sequence[int] = ()) -> Iterator[None]:
        self.rows.append(Row(value, anchors))
        yield
        self.rows.pop()

    def unusual(self, feature: str, encoding: str) -> str | None:
        return None if encoding == usual_encoding(feature, self.version) else encoding

    def attached(self, node: Node, noun: str, read: Callable[[Node], ir.Value]) -> ir.Value | None:
        """What a `detached_{noun}_ordinal` stands for, the first time that it is used."""
        ordinal, listed = node[f"detached_{noun}_ordinal"], self.tree.get(f"detached_{noun}s", ())
        if len(node) > 1 or ordinal >= len(listed) or listed[ordinal].is_entered:
            return None
        if f"detached_{noun}_ordinal" in (found := listed[ordinal]) or not found:
            return None
        listed[ordinal] = Node(None, "")
        listed[ordinal].is_entered = True
        op = (value := read(found)).op
        op = op.input.op if isinstance(op, ops.Emit) else op
        assert op is not None
        op.set_attribute("detached", ir.IntegerAttr(ir.i64, ordinal))
        return value

    def relation(self, node: Node | None) -> ops.RelationValue:
        raise NotImplementedError
