from __future__ import annotations

from irkit.dialects.substrait.base import yielded
from irkit.dialects.substrait.plan import Reference
from irkit.dialects.substrait.relations import Emit, Project
from irkit.rewrite import Folded, folds


@folds.add
def compose_emits(op: Emit) -> None:
    """emit outer from (emit inner from x) -> emit inner[outer] from x"""
    inner = op.input.op
    if isinstance(inner, Emit) and all(0 <= i < len(inner.mapping) for i in op.mapping):
        op.input, op.implied = inner.input, False
        op.mapping = list(map(inner.mapping.__getitem__, op.mapping))
        op.nonconforming = inner.nonconforming and any(op.faults())


@folds.add
def drop_identity_emit(op: Emit) -> Folded:
    """emit [0, 1, ..., n] from x -> x"""
    is_identity = list(op.mapping) == list(range(len(op.input.type.fields)))
    return op.input if is_identity and op.result.type is op.input.type else None


@folds.add
def drop_empty_project(op: Project) -> Folded:
    """project x {} -> x"""
    # A reference has no `RelCommon`, so an emit needs the project to hold its mapping.
    is_needed = op.carried or op.advanced_extension or isinstance(op.input.op, Reference)
    return None if is_needed or yielded(op.expressions) else op.input
