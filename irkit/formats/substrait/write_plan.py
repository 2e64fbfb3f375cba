"""Exports a plan: its version, its declarations and its trees."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irkit import ir
from irkit.dialects import substrait as ops
from irkit.formats.substrait import conventions
from irkit.formats.substrait.write_expressions import with_carried
from irkit.formats.substrait.write_relations import RelationWriter

if TYPE_CHECKING:
    from irkit.formats.substrait.anchors import Anchors
    from irkit.formats.substrait.tree import Tree

_MAX_DETACHED = 1_000_000


def write_version(op: ops.Versioned) -> Tree:
    if op.version is None and not op.git_hash and not op.producer:
        return {}
    parts = zip(("major", "minor", "patch"), op.version or (), strict=False)
    numbers = {f"{part}_number": number for part, number in parts}
    return {"version": {**numbers, "git_hash": op.git_hash, "producer": op.producer}}


def _declaration(op: ops.Declaration, anchors: Anchors) -> Tree:
    kind = anchors.kinds[op.sym_name]
    by_urn = anchors.kinds.get(op.source, op.source).startswith("extension_urn")
    source = "extension_urn" if by_urn else "extension_uri"
    fields = {
        f"{source}_reference": anchors.of(source, op.source) or None,
        conventions.anchor_field(kind): anchors.of(kind, op.sym_name),
        "name": op.declared_name,
    }
    return {kind: fields}


def _tree(op: ops.PlanRelation, writer: RelationWriter) -> Tree:
    writer.detached = {}
    root = writer.relation(op.root)
    is_root = op.field_names is not None
    tree: Tree = {"root": {"input": root, "names": op.field_names}} if is_root else {"rel": root}
    for noun, found in writer.detached.items():
        if not 0 <= min(found) <= max(found) < _MAX_DETACHED:
            raise ir.Invalid("cannot be exported: a 'detached' ordinal is out of range", at=op)
        tree[f"detached_{noun}s"] = [found.get(ordinal) for ordinal in range(max(found) + 1)]
    return tree


def write_plan(plan: ops.Plan) -> Tree:
    writer, tree = RelationWriter(plan), write_version(plan)
    for op in plan.children():
        if isinstance(op, ops.ExtensionSource):
            kind = writer.anchors.kinds[op.sym_name]
            anchor, word = writer.anchors.of(kind, op.sym_name), kind.removeprefix("extension_")
            key, item = f"{kind}s", {f"{kind}_anchor": anchor, word: op.address}
        elif isinstance(op, ops.Declaration):
            key, item = "extensions", _declaration(op, writer.anchors)
        elif isinstance(op, ops.PlanRelation):
            key, item = "relations", _tree(op, writer)
        else:
            raise ir.Invalid("cannot be exported: a plan holds declarations and relations", at=op)
        tree.setdefault(key, []).append(with_carried(op, item))
    tree["advanced_extensions"] = conventions.write_extension(plan.advanced_extension)
    tree["expected_type_urls"] = plan.expected_type_urls
    return dict(with_carried(plan, tree))
