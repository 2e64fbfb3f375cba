"""Imports a plan: its version, its declarations and its trees."""

from __future__ import annotations

from collections import Counter
from contextlib import suppress
from typing import Any

from irkit import ir
from irkit.dialects import substrait as ops
from irkit.dialects.substrait import types
from irkit.dialects.substrait.conformance import mark_faults
from irkit.dialects.substrait.names import count_names
from irkit.formats.substrait import conventions
from irkit.formats.substrait.building import Builder
from irkit.formats.substrait.encodings import file_error
from irkit.formats.substrait.read_relations import RelationReader
from irkit.formats.substrait.tree import Node, to_tree


def _version(node: Node) -> dict[str, Any]:
    if "version" not in node:
        return {"version": None}
    version = node.enter("version")
    numbers = [version.pop(f"{part}_number", 0) for part in ("major", "minor", "patch")]
    return {"version": numbers, **{key: version.pop(key, "") for key in ("git_hash", "producer")}}


def _projects(tree: Node) -> list[Node]:
    found, pending = [], [tree]
    while pending:
        for key, held in pending.pop().items():
            if type(held) is Node:
                pending.append(held)
                if key == "project":
                    found.append(held)
            elif type(held) is list and type(held[0]) is Node:
                pending += held
    return found


class _PlanReader(RelationReader):
    def __init__(self, node: Node, file: str, by_spec: bool) -> None:
        self.node = node
        self.plan = ops.Plan(**_version(node))
        may_replace = not by_spec and conventions.may_replace_columns(self.plan.producer)
        projects = _projects(node) if may_replace else []
        replaces = bool(projects) and not any("common" in project for project in projects)
        super().__init__(file, self.plan.version, replaces)
        if not by_spec:
            self.set_number = conventions.set_number_place(self.plan.producer, self.plan.version)
        self.symbols = Counter[str]()
        self.trees: list[tuple[ops.PlanRelation, Node]] = []

    def read(self) -> ops.Plan:
        node, plan = self.node, self.plan
        self.block = plan.body.insert(ir.Block())
        if "advanced_extensions" in node:
            plan.advanced_extension = conventions.read_extension(node.enter("advanced_extensions"))
        plan.expected_type_urls = node.pop("expected_type_urls", None)
        self._declarations()
        self.trees = [(self.block.insert(ops.PlanRelation()), n) for n in node.pop("relations", ())]
        for ordinal in range(len(self.trees)):
            self.referenced(ordinal)
        self._type_keys_as_substrait_mlir()
        self.carry(plan, node)
        self.locate(plan, "plan")
        mark_faults(plan)
        return plan

    def _type_keys_as_substrait_mlir(self) -> None:
        """It makes no grouping nullable. Its spelling is kept where nothing can rely on the type:
        at the top of a lone tree that is no root, in the one version that it writes."""
        plan, trees = self.plan, [tree for tree, _ in self.trees]
        is_its_own = tuple(plan.version or ())[:2] == (0, 42) and not plan.producer
        if is_its_own and len(trees) == 1 and (tree := trees[0]).field_names is None:
            if isinstance(op := tree.root.op, ops.Aggregate) and not op.repeated:
                keys = ir.types_of(ops.yielded(op.groupings))
                op.result.set_type(types.RelationType(keys + op.result.type.fields[len(keys) :]))

    def _symbol(self, kind: str, anchor: int) -> str:
        name = f"{kind}.{anchor}"
        self.symbols[name] += 1
        return name if self.symbols[name] == 1 else f"{name}.{self.symbols[name]}"

    def _declare(self, op: ops.Anchored, node: Node) -> None:
        self.carry(op, node)
        self.locate(self.block.insert(op), node.path)

    def _declarations(self) -> None:
        is_new = conventions.usual_encoding("urns", self.version) == "current"
        has_urns = "extension_urns" in self.node or (is_new and "extension_uris" not in self.node)
        for word, source in conventions.SOURCES.items():
            for node in self.node.pop(f"extension_{word}s", ()):
                name = self._symbol(f"extension_{word}", node.pop(f"extension_{word}_anchor", 0))
                self._declare(source(name, node.pop(word, "")), node)
        for holder in self.node.pop("extensions", ()):
            if (kind := holder.which(conventions.DECLARATIONS)) is None:
                message = f"{holder.path} declares no function, type or type variation"
                raise file_error(self.file.file, message)
            node = holder.enter(kind)
            by_urn = "extension_urn_reference" in node or (
                has_urns and "extension_uri_reference" not in node
            )
            prefix = "extension_urn" if by_urn else "extension_uri"
            home = f"{prefix}.{node.take_nonzero(f'{prefix}_reference')}"
            name = self._symbol(kind, node.pop(conventions.anchor_field(kind), 0))
            op = conventions.DECLARATIONS[kind](name, home, node.pop("name", ""))
            if isinstance(op, ops.ExtensionFunction):
                self.functions[name] = op
            self._declare(op, holder)

    def referenced(self, ordinal: int) -> types.RelationType:
        """The type of a tree. It is read when first needed, as a reference may come before it."""
        if not 0 <= ordinal < len(self.trees):
            return types.RelationType(())
        op, node = self.trees[ordinal]
        if op.body.is_empty:
            outer = self.tree, self.rows, self.lambdas
            self.tree, self.rows, self.lambdas = node, [], []
            holder, key = (node.enter("root"), "input") if "root" in node else (node, "rel")
            op.field_names = holder.pop("names", []) if "root" in node else None
            self.fill(op.body, (), node.path, lambda: [self.relation(holder.pop(key, None))])
            self.carry(op, node)
            self.locate(op, node.path)
            self.tree, self.rows, self.lambdas = outer
        is_read = isinstance(op.body.entry.last, ops.Yield)
        return op.root.type if is_read else types.RelationType(())


def _names_fit(plan: ops.Plan) -> bool:
    roots = [(op.field_names, op.root.type) for op in plan.relations if op.field_names is not None]
    return all(len(names) == count_names(type.row) for names, type in roots)


def read_plan(message: Any, file: str) -> ir.Op:
    reader = _PlanReader(to_tree(message), file, by_spec=False)
    plan = reader.read()
    # The plan may be from a later release of the producer, which follows the spec.
    if (reader.replaces or reader.set_number) and not _names_fit(plan):
        with suppress(ir.Error):
            by_spec = _PlanReader(to_tree(message), file, by_spec=True).read()
            return by_spec if _names_fit(by_spec) else plan
    return plan


def read_plan_version(message: Any, file: str) -> ir.Op:
    node = to_tree(message)
    if "version" not in node:
        raise file_error(file, "the plan gives no version")
    op, builder = ops.PlanVersion(**_version(node)), Builder(file, None)
    builder.locate(op, "version")
    return op
