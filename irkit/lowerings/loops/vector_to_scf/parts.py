"""What is left of a transfer as its dimensions are taken off, one by one."""

from __future__ import annotations

from typing import NamedTuple

from irkit import ir
from irkit.define import integer_of
from irkit.dialects import affine, arith, vector
from irkit.dialects.affine.applied import AppliedMap
from irkit.dialects.affine.compose import compose
from irkit.dialects.vector.lowering.building import dimension, extract
from irkit.dialects.vector.lowering.permutations import map_onto
from irkit.dialects.vector.shapes import Dim, dims_of, vector_type, vector_with
from irkit.lowerings.loops.vector_to_scf.control import Values
from irkit.rewrite import Rewriter

_SUM = ir.AffineMap(2, 0, (ir.AffineDim(0) + ir.AffineDim(1),))


def _add(a: ir.Value, b: ir.Value, rewriter: Rewriter) -> ir.Value:
    # Which inputs are symbols depends on where the op is, so it is composed once in place.
    total = rewriter.insert(affine.Apply(map=_SUM, inputs=[a, b]))
    total.map, total.inputs = compose(AppliedMap(_SUM, (a, b)), total)
    return total.result


class Part(NamedTuple):
    """The elements of a transfer's vector that have given indices in its first dimensions."""

    op: vector.Transfer
    indices: Values
    """Where in the base the part starts."""
    mask: ir.Value | None
    depth: int = 0

    @classmethod
    def whole(cls, op: vector.Transfer) -> Part:
        return cls(op, op.indices, op.mask)

    @property
    def dims(self) -> list[Dim]:
        return dims_of(self.op.vector.type)[self.depth :]

    @property
    def type(self) -> ir.VectorType:
        return vector_with(self.dims, vector_type(self.op.vector).element)

    @property
    def base_dim(self) -> int | None:
        """That along which its first dimension runs. None if that is broadcast."""
        return self.op.base_dims[self.depth]

    @property
    def splits_mask(self) -> bool:
        """Whether each row has a row of the mask, rather than one bit or all of it."""
        return self.base_dim is not None and self.mask is not None and self.mask.type.rank > 1

    def condition(self, index: ir.Value, rewriter: Rewriter) -> ir.Value | None:
        """Whether a row is in bounds and not masked off. None if it is sure to be."""
        dim, condition = self.base_dim, None
        if dim is not None and not self.op.in_bounds[self.depth]:
            size = dimension(self.op.base, dim, rewriter)
            # A start near the greatest index wraps, and MLIR 22 then takes the row to be inside.
            start = integer_of(self.indices[dim])
            predicate = "sgt" if start is not None and start < 1 << 30 else "ugt"
            place = _add(self.indices[dim], index, rewriter)
            condition = rewriter.emit(arith.CmpI(predicate, size, place))
        if self.mask is None or self._row_keeps_mask:
            return condition
        bit = extract(self.mask, [0 if dim is None else index], rewriter)
        return bit if condition is None else rewriter.emit(arith.AndI(condition, bit))

    @property
    def _row_keeps_mask(self) -> bool:
        return any(dim is not None for dim in self.op.base_dims[self.depth + 1 :])

    def row(self, index: ir.Value, rewriter: Rewriter) -> Part:
        """It has this part's mask, if any, which the caller narrows if it `splits_mask`."""
        indices = list(self.indices)
        if (dim := self.base_dim) is not None:
            indices[dim] = _add(indices[dim], index, rewriter)
        return Part(self.op, indices, self.mask if self._row_keeps_mask else None, self.depth + 1)

    def read(self, rewriter: Rewriter) -> ir.Value:
        op = self.op
        assert isinstance(op, vector.TransferRead)
        map, in_bounds = map_onto(op.base, op.base_dims[self.depth :]), op.in_bounds[self.depth :]
        return rewriter.emit(
            vector.TransferRead(
                op.base,
                self.indices,
                map,
                op.padding,
                in_bounds,
                self.mask,
                result_types=[self.type],
            )
        )

    def write(self, value: ir.Value, tensors: Values, rewriter: Rewriter) -> Values:
        """`tensors` holds the tensor as written so far, and is empty for a memref."""
        op, base = self.op, tensors[0] if tensors else self.op.base
        map, in_bounds = map_onto(base, op.base_dims[self.depth :]), op.in_bounds[self.depth :]
        write = vector.TransferWrite(value, base, self.indices, map, in_bounds, self.mask)
        return rewriter.insert(write).results
