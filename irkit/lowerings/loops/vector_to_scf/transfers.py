"""The ways to spread a transfer over its rows, or over its elements."""

from __future__ import annotations

from functools import partial
from math import prod
from typing import NamedTuple

from irkit import ir
from irkit.define import AllocationScope
from irkit.dialects import memref, vector
from irkit.dialects.vector.lowering.building import (
    constant,
    extract,
    insert,
    require_modest_rank,
    require_unmasked,
    spare_bits,
    unrolled,
)
from irkit.dialects.vector.matching import broadcast_to
from irkit.dialects.vector.shapes import dims_of, has_contiguous_rows, vector_type, vector_with
from irkit.lowerings.loops.vector_to_scf.control import Values, bounds_of, guarded, loop
from irkit.lowerings.loops.vector_to_scf.parts import Part
from irkit.rewrite import Decline, PatternSet, Rewrite, Rewriter

by_element = PatternSet()


def _require_same_elements(op: vector.Transfer) -> None:
    require_unmasked(op)
    if vector.ranked_type(op.base).element is not vector_type(op.vector).element:
        raise Decline("the base and the vector have different elements")


def _padding(op: vector.TransferRead, type: ir.Type, rewriter: Rewriter) -> ir.Value:
    return rewriter.emit(broadcast_to(op.padding, type))


def _first_state(op: vector.Transfer, rewriter: Rewriter) -> Values:
    """What is updated row by row: the vector that is read, or the tensor that is written."""
    if isinstance(op, vector.TransferRead):
        return [_padding(op, op.result.type, rewriter)]
    return [op.base] * len(op.results)


@by_element.add
def transfer_elements(op: vector.Transfer, rewriter: Rewriter) -> Rewrite:
    """A 1-D transfer with a stride -> for i { if in bounds { load or store one element } }"""
    whole = Part.whole(op)
    if len(whole.dims) != 1 or not isinstance(op.base.type, ir.MemRefType):
        return None
    if op.is_minor_identity and op.indices and has_contiguous_rows(op.base.type):
        return None
    _require_same_elements(op)

    def step(index: ir.Value, state: Values) -> Values:
        def move() -> Values:
            if not state:
                element = extract(op.vector, [index], rewriter)
                return rewriter.insert(memref.Store(element, op.base, place)).results
            return [insert(rewriter.emit(memref.Load(op.base, place)), state[0], [index], rewriter)]

        place = whole.row(index, rewriter).indices
        return guarded(whole.condition(index, rewriter), state, move, rewriter)

    return loop(bounds_of(whole.dims[0], rewriter), _first_state(op, rewriter), step, rewriter)


def _unroll(
    part: Part, position: list[int], depth: int, state: Values, rewriter: Rewriter
) -> Values:
    """Transfer the part at a position, and return the new state."""

    def inside(number: int, index: ir.Value, state: Values) -> Values:
        row, at, value = part.row(index, rewriter), [*position, number], None
        if row.depth == depth and isinstance(row.op, vector.TransferWrite):
            value = extract(row.op.value, at, rewriter)
            value = value if row.dims else rewriter.emit(broadcast_to(value, row.type))
        if row.mask is not None and part.splits_mask:
            row = row._replace(mask=extract(row.mask, [number], rewriter))
        if row.depth < depth:
            return _unroll(row, at, depth, state, rewriter)
        if value is not None:
            return row.write(value, state, rewriter)
        value = row.read(rewriter)
        return [insert(value if row.dims else extract(value, [], rewriter), state[0], at, rewriter)]

    for number in range(part.dims[0].size):
        index = constant(ir.index, number, rewriter)
        then = partial(inside, number, index, state)
        state = guarded(part.condition(index, rewriter), state, then, rewriter)
    return state


def _allocate(value: ir.Value, rewriter: Rewriter) -> ir.Value:
    """Room on the stack for a vector."""
    scope = next((op for op in rewriter.root.ancestors() if isinstance(op, AllocationScope)), None)
    first = scope.regions[0].entry.first if scope else None
    with rewriter.at(first or rewriter.root):
        return rewriter.emit(memref.Alloca((), (), result_types=[ir.MemRefType((), value.type)]))


def _by_rows(buffer: ir.Value, rewriter: Rewriter) -> ir.Value:
    """A buffer of vectors, seen as a buffer of their rows."""
    type = vector.ranked_type(buffer)
    first, *rest = dims_of(type.element)
    rows = ir.MemRefType(
        (*type.shape, first.size), vector_with(rest, ir.element_type(type.element))
    )
    return rewriter.emit(vector.TypeCast(buffer, result_types=[rows]))


class _Slot(NamedTuple):
    """The place in a buffer that holds a part of the vector, or of the mask."""

    buffer: ir.Value
    indices: Values = ()

    def load(self, rewriter: Rewriter) -> ir.Value:
        return rewriter.emit(memref.Load(self.buffer, self.indices))

    def store(self, value: ir.Value, rewriter: Rewriter) -> Values:
        return rewriter.insert(memref.Store(value, self.buffer, self.indices)).results


def _loop_over_rows(
    part: Part, data: _Slot, mask: _Slot | None, depth: int, state: Values, rewriter: Rewriter
) -> Values:
    """Move a part between the base and its slot. The state is the tensor that is written."""
    op, data_rows = part.op, _by_rows(data.buffer, rewriter)
    mask_rows = _by_rows(mask.buffer, rewriter) if mask and part.splits_mask else None

    def step(index: ir.Value, state: Values) -> Values:
        slot, mask_slot = _Slot(data_rows, [*data.indices, index]), mask
        if mask and mask_rows:
            mask_slot = _Slot(mask_rows, [*mask.indices, index])

        def inside() -> Values:
            row = part.row(index, rewriter)
            is_write = row.depth == depth and isinstance(op, vector.TransferWrite)
            value = slot.load(rewriter) if is_write else None
            if mask_slot and row.mask is not None:
                row = row._replace(mask=mask_slot.load(rewriter))
            if row.depth < depth:
                return _loop_over_rows(row, slot, mask_slot, depth, state, rewriter)
            if value is not None:
                return row.write(value, state, rewriter)
            return slot.store(row.read(rewriter), rewriter)

        def outside() -> Values:
            if isinstance(op, vector.TransferRead):
                slot.store(_padding(op, ir.element_type(data_rows.type), rewriter), rewriter)
            return state

        return guarded(part.condition(index, rewriter), state, inside, rewriter, outside)

    return loop(bounds_of(part.dims[0], rewriter), state, step, rewriter)


def _through_buffer(op: vector.Transfer, depth: int, rewriter: Rewriter) -> Values:
    """A vector cannot be indexed by a counter in its outer dimensions, but memory can."""
    mask = None if op.mask is None else _Slot(_allocate(op.mask, rewriter))
    data, whole = _Slot(_allocate(op.vector, rewriter)), Part.whole(op)
    if mask and op.mask:
        mask.store(op.mask, rewriter)
        whole = whole._replace(mask=mask.load(rewriter))
    if isinstance(op, vector.TransferRead):
        _loop_over_rows(whole, data, mask, depth, (), rewriter)
        return [data.load(rewriter)]
    data.store(op.vector, rewriter)
    return _loop_over_rows(whole, data, mask, depth, _first_state(op, rewriter), rewriter)


def _lies_like_an_array(type: ir.VectorType) -> bool:
    """In memory, a vector's lanes are packed, and its rows are padded to a power of two."""
    return not spare_bits(type.element) and (type.rank == 1 or type.shape[-1].bit_count() == 1)


def by_row(target_rank: int, full_unroll: bool, lower_tensors: bool) -> PatternSet:
    """The pattern that leaves transfers of at most `target_rank` dimensions."""
    patterns = PatternSet()

    def depth_of(op: vector.Transfer) -> int:
        """How many dimensions are to go."""
        type, base = vector_type(op.vector), vector.ranked_type(op.base)
        if type.rank <= target_rank:
            raise Decline(f"its rank is not above {target_rank}")
        if not (depth := (*type.scalable[: type.rank - target_rank], True).index(True)):
            raise Decline("its first dimension is scalable")
        if isinstance(base, ir.TensorType) and not lower_tensors:
            raise Decline("it is on a tensor, and 'lower-tensors' is not set")
        _require_same_elements(op)
        require_modest_rank(op, type)
        return depth

    def unroll_transfer(op: vector.Transfer, rewriter: Rewriter) -> Rewrite:
        """An N-D transfer -> if in bounds { transfer row 0 }; if in bounds { row 1 }; ..."""
        depth = depth_of(op)
        unrolled(prod(vector_type(op.vector).shape[:depth]), rewriter)
        return _unroll(Part.whole(op), [], depth, _first_state(op, rewriter), rewriter)

    def transfer_rows(op: vector.Transfer, rewriter: Rewriter) -> Rewrite:
        """An N-D transfer -> for i { if in bounds { transfer row i, from or to a buffer } }"""
        depth, type = depth_of(op), vector_type(op.vector)
        if depth == type.rank and not _lies_like_an_array(type):
            return unroll_transfer(op, rewriter)
        return _through_buffer(op, depth, rewriter)

    patterns.add(unroll_transfer if full_unroll else transfer_rows)
    return patterns
