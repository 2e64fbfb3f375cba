"""Shorthands for the ops that every lowering of vectors emits."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import product
from math import prod

from irkit import ir
from irkit.dialects import arith, memref, tensor, ub, vector
from irkit.dialects.vector.shapes import dims_of, vector_or_scalar, vector_type
from irkit.interpret.layouts import layout_of
from irkit.ir.elements import NUMBER_TYPES
from irkit.rewrite import Decline, Rewriter

_MOST_UNROLLED = 1 << 18
"""The most elements or rows that one op may be taken apart into."""

_HIGHEST_RANK = 64


def unrolled(count: int, rewriter: Rewriter) -> range:
    """`range(count)`, for a pattern that makes something for each."""
    if count > _MOST_UNROLLED:
        op = rewriter.root
        message = f"'{op.name}' is too large to lower: it would be split into {count} parts"
        raise ir.Error(ir.Diagnostic.at(op, message))
    return range(count)


def require_modest_rank(op: ir.Op, type: ir.VectorType) -> None:
    """For a pattern that recurses once for each dimension."""
    if type.rank > _HIGHEST_RANK:
        message = f"'{op.name}' is too large to lower: it has more than {_HIGHEST_RANK} dimensions"
        raise ir.Error(ir.Diagnostic.at(op, message))


def positions(shape: Sequence[int], rewriter: Rewriter) -> Iterator[tuple[int, ...]]:
    """Every position in a shape, in row-major order."""
    unrolled(prod(shape), rewriter)
    return product(*map(range, shape))


def rows(type: ir.VectorType, rewriter: Rewriter) -> range:
    """The indices of the first dimension. Ask before changing anything, as this may decline."""
    if type.scalable[0]:
        raise Decline("a scalable dimension cannot be unrolled")
    # The rows are split in their turn, so it is their total that must be bounded.
    unrolled(type.size // type.shape[-1], rewriter)
    return unrolled(type.shape[0], rewriter)


def row_type(type: ir.VectorType, depth: int = 1) -> ir.Type:
    """What is left after indexing the first dimensions."""
    return vector_or_scalar(dims_of(type)[depth:], type.element)


def extract(source: ir.Value, position: Sequence[ir.Value | int], rewriter: Rewriter) -> ir.Value:
    return rewriter.emit(vector.Extract.at(source, position))


def insert(
    value: ir.Value, dest: ir.Value, position: Sequence[ir.Value | int], rewriter: Rewriter
) -> ir.Value:
    return rewriter.emit(vector.Insert.at(value, dest, position))


def poison(type: ir.Type, rewriter: Rewriter) -> ir.Value:
    return rewriter.emit(ub.Poison(result_types=[type]))


def constant(type: ir.Type, number: int, rewriter: Rewriter) -> ir.Value:
    return rewriter.emit(arith.Constant.of(type, number))


def zeros(type: ir.VectorType, rewriter: Rewriter) -> ir.Value:
    """A vector to insert into. One of pointers has no zero, and is poison."""
    is_numeric = isinstance(type.element, NUMBER_TYPES)
    return constant(type, 0, rewriter) if is_numeric else poison(type, rewriter)


def spare_bits(element: ir.Type) -> int:
    """Those that follow a number in a memref, but not in a vector: 7 for an `i1`."""
    return 8 * layout_of(element).size - element.width if isinstance(element, NUMBER_TYPES) else 0


def dimension(base: ir.Value, dim: int, rewriter: Rewriter) -> ir.Value:
    """The size of one dimension of a memref or tensor."""
    measure = tensor.Dim if isinstance(base.type, ir.TensorType) else memref.Dim
    return rewriter.emit_folded(measure(base, constant(ir.index, dim, rewriter)))


def stack(
    blank: ir.Value, indices: range, make_row: Callable[[int], ir.Value], rewriter: Rewriter
) -> ir.Value:
    """`blank` with `make_row(i)` inserted at each index."""
    for index in indices:
        blank = insert(make_row(index), blank, [index], rewriter)
    return blank


def slice_of(
    source: ir.Value, offsets: Sequence[int], sizes: Sequence[int], rewriter: Rewriter
) -> ir.Value:
    return rewriter.emit(vector.ExtractStridedSlice.of(source, offsets, sizes))


def insert_slice(
    value: ir.Value, dest: ir.Value, offsets: Sequence[int], rewriter: Rewriter
) -> ir.Value:
    return rewriter.emit(vector.InsertStridedSlice(value, dest, offsets, [1] * len(offsets)))


def transposed(source: ir.Value, permutation: Sequence[int], rewriter: Rewriter) -> ir.Value:
    dims = dims_of(source.type)
    type = vector.vector_with([dims[dim] for dim in permutation], vector_type(source).element)
    return rewriter.emit(vector.Transpose(source, permutation, result_types=[type]))


def under_mask(op: ir.Op, mask: ir.Value | None, rewriter: Rewriter) -> ir.Value:
    """Emit an op, inside a `vector.mask` if there is a mask."""
    if mask is None:
        return rewriter.emit(op)
    body = vector.Mask.terminate(ir.Region(ir.Block((), [op])))
    return rewriter.emit(vector.Mask(mask, body, result_types=ir.types_of(op.results)))


def step_outside(op: vector.Maskable, rewriter: Rewriter) -> tuple[ir.Op, ir.Value | None]:
    """The op to replace, which new ops now go before, and its mask if it is a `vector.mask`."""
    if (masking := op.masking_op) is None:
        return op, None
    rewriter.go_to(masking)
    return masking, masking.mask


def require_unmasked(op: vector.Maskable) -> None:
    if op.masking_op is not None:
        raise Decline("it is inside a 'vector.mask'")
