"""Ops that put elements in, or take them all out."""

from __future__ import annotations

from irkit.dialects import vector
from irkit.dialects.vector.matching import splat_source
from irkit.dialects.vector.parts import Writer
from irkit.rewrite import Folded, folds


@folds.add(benefit=2)
def replace_everything(op: Writer) -> Folded:
    """insert(x, v) -> x, if x is as large as v"""
    return op.value if op.value.type is op.result.type else None


@folds.add
def skip_overwritten_insert(op: vector.Insert) -> None:
    """insert(y, insert(x, v, i), i) -> insert(y, v, i)"""
    earlier = op.dest.op
    if isinstance(earlier, vector.Insert) and earlier.position == op.position:
        op.dest = earlier.dest


@folds.add
def take_given_elements(op: vector.ToElements) -> Folded:
    """to_elements(from_elements(xs)) -> xs"""
    given = op.source.op
    return given.elements if isinstance(given, vector.FromElements) else None


@folds.add
def take_splat_elements(op: vector.ToElements) -> Folded:
    """to_elements(broadcast(x)) -> x, x, ..."""
    scalar = splat_source(op.source)
    return None if scalar is None else [scalar] * len(op.elements)


@folds.add
def reassemble_elements(op: vector.FromElements) -> Folded:
    """from_elements(to_elements(v)) -> v"""
    taken = op.elements[0].op
    if isinstance(taken, vector.ToElements) and taken.source.type is op.result.type:
        return taken.source if taken.results == op.operands else None
    return None
