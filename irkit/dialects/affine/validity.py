"""Which values may stand for the dimensions and symbols of a map.

A symbol is fixed throughout an affine scope. A dimension may also vary with the affine loops.
"""

from __future__ import annotations

import math
from enum import IntEnum
from typing import TYPE_CHECKING

from irkit import ir
from irkit.define import AffineScope, effects_of, integer_of
from irkit.define.stages import run_memo
from irkit.text.syntax.index_lists import merge_indices

if TYPE_CHECKING:
    from collections.abc import Sequence

_LOOPS = ("affine.for", "affine.parallel")
_INDEX_ARITHMETIC = ("affine.apply", "affine.delinearize_index", "affine.linearize_index")
_SIZED_BY_OPERANDS = ("memref.alloc", "memref.view", "memref.subview")
_FOREIGN_DIALECTS = ("gpu", "index", "shape", "sparse_tensor", "tensor")
"""Dialects of MLIR, not shipped here, that have affine scopes or pure ops on indices."""


class Role(IntEnum):
    """The most that a value can be used as: every symbol is also a valid dimension."""

    NEITHER = 0
    DIMENSION = 1
    SYMBOL = 2


def _is_foreign(op: ir.Op) -> bool:
    """MLIR knows the traits of this op and irkit does not, so it gets the benefit of the doubt."""
    return not op.is_registered and op.dialect in _FOREIGN_DIALECTS


def _is_scope(op: ir.Op | None) -> bool:
    return op is not None and (isinstance(op, AffineScope) or _is_foreign(op))


def is_top_level(value: ir.Value) -> bool:
    """Whether it is defined directly in some affine scope."""
    return value.block is not None and _is_scope(value.block.parent)


def is_induction_variable(value: ir.Value) -> bool:
    block = value.owner
    if not isinstance(block, ir.Block) or (loop := block.parent) is None or loop.name not in _LOOPS:
        return False
    return loop.name == "affine.parallel" or value is block.arguments[0]


def scope_of(op: ir.Op) -> ir.Region | None:
    """The region of the nearest enclosing affine scope."""
    block = op.block
    while block is not None and (parent := block.parent) is not None:
        if _is_scope(parent):
            return block.region
        block = parent.block
    return None


def _dynamic_sizes(maker: ir.Op) -> Sequence[ir.Value]:
    if maker.name == "memref.view":
        return maker.operands[2:]
    segments = maker.attributes["operandSegmentSizes"]
    assert isinstance(segments, ir.DenseArrayAttr)
    return maker.operands[0 if maker.name == "memref.alloc" else 1 + segments.values[1] :]


class Roles:
    """Classifies values for one scope. It remembers its answers, so drop it when the IR changes."""

    def __init__(self, scope: ir.Region | None, patience: float = math.inf) -> None:
        """Once `patience` values have been looked at, a role that is not evident is `NEITHER`."""
        self._patience = patience
        self._known: dict[ir.Value, Role] = {}
        self._uncast: dict[ir.Value, ir.Op | None] = {}
        self._outer_regions: set[ir.Region] = set()
        while scope is not None:
            self._outer_regions.add(scope)
            owner = scope.parent
            scope = owner.block.region if owner and owner.block and not owner.is_isolated else None

    @classmethod
    def at(cls, op: ir.Op) -> Roles:
        """For the scope around an op. The checks of one verification share their answers."""
        if (memo := run_memo.get()) is None:
            return cls(scope_of(op))
        by_place: dict[ir.Block | ir.Region | None, Roles] = memo.setdefault(cls, {})
        if (roles := by_place.get(op._parent)) is None:
            outer = op.parent
            if outer is not None and outer._parent in by_place and not _is_scope(outer):
                roles = by_place[outer._parent]  # spares each level of a nest the climb
            else:
                scope = scope_of(op)
                roles = by_place[scope] = by_place.get(scope) or cls(scope)
            by_place[op._parent] = roles
        return roles

    def of(self, value: ir.Value) -> Role:
        known = self._known
        if value in known:
            return known[value]
        pending: list[tuple[ir.Value, bool]] = [(value, False)]
        while pending:
            current, has_sources = pending.pop()
            if has_sources:
                known[current] = self._derived_role(current)
            elif current not in known:
                role = self._evident_role(current)
                known[current] = role or Role.NEITHER  # also the answer on a cycle of uses
                if role is None and len(known) < self._patience:
                    pending.append((current, True))
                    pending += [(source, False) for source in self._sources(current)]
        return known[value]

    def _evident_role(self, value: ir.Value) -> Role | None:
        """None if it depends on the roles of other values."""
        if value.type is not ir.index:
            return Role.NEITHER
        if value.block is not None and value.block.region in self._outer_regions:
            return Role.SYMBOL
        if (op := value.op) is None:
            return Role.DIMENSION if is_induction_variable(value) else Role.NEITHER
        if op.is_constant or _is_foreign(op):
            return Role.SYMBOL
        if op.name == "memref.dim":
            size = self._size_read_by(op)
            return size if isinstance(size, Role) else None
        return None if op.is_speculatable() and not effects_of(op) else Role.NEITHER

    def _derived_role(self, value: ir.Value) -> Role:
        role = min(map(self._known.__getitem__, self._sources(value)), default=Role.SYMBOL)
        keeps_dimensions = value.op is not None and value.op.name in _INDEX_ARITHMETIC
        return role if role is Role.SYMBOL or keeps_dimensions else Role.NEITHER

    def _sources(self, value: ir.Value) -> Sequence[ir.Value]:
        op = value.op
        assert op is not None
        if op.name == "memref.dim" and isinstance(size := self._size_read_by(op), ir.Value):
            return (size,)
        return op.operands

    def _size_read_by(self, dim: ir.Op) -> ir.Value | Role:
        """The value that a `memref.dim` is known to equal, or else its role."""
        source, axis = dim.operands[0], integer_of(dim.operands[1])
        if is_top_level(source):
            return Role.SYMBOL
        maker = self._maker(source)
        if maker is None or maker.name not in _SIZED_BY_OPERANDS or axis is None:
            return Role.NEITHER
        sizes = merge_indices(_dynamic_sizes(maker), maker.results[0].type.shape)
        if not 0 <= axis < len(sizes):
            return Role.NEITHER
        size = sizes[axis]
        return Role.SYMBOL if isinstance(size, int) else size

    def _maker(self, memref: ir.Value) -> ir.Op | None:
        """The op that made a memref, looking through casts from ranked types."""
        casts, op = [], memref.op
        while op is not None and op.name == "memref.cast":
            if memref in self._uncast:
                op = self._uncast[memref]
                break
            self._uncast[memref] = None  # ends a cycle of casts
            casts.append(memref)
            memref = op.operands[0]
            op = memref.op if isinstance(memref.type, ir.MemRefType) else None
        self._uncast.update(dict.fromkeys(casts, op))
        return op


def verify_inputs(op: ir.Op, inputs: Sequence[ir.Value], dims: int) -> None:
    """The first `dims` inputs must be valid dimensions, and the others valid symbols."""
    roles = Roles.at(op)
    for position, value in enumerate(inputs):
        if roles.of(value) < (Role.DIMENSION if position < dims else Role.SYMBOL):
            use = "dimension id" if position < dims else "symbol"
            raise ir.Invalid(f"operand cannot be used as a {use}", culprit=value)


def verify_subscripts(op: ir.Op, indices: Sequence[ir.Value], prefix: str = "") -> None:
    """The laxer rule of prefetches and transfers, where a dimension may stand for a symbol."""
    roles = Roles.at(op)
    for value in indices:
        if value.type is not ir.index:
            message = f"{prefix}index to {op.name.partition('.')[2]} must have 'index' type"
            raise ir.Invalid(message, culprit=value)
        if roles.of(value) is Role.NEITHER:
            message = f"{prefix}index must be a valid dimension or symbol identifier"
            raise ir.Invalid(message, culprit=value)
