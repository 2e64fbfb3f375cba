"""What the custom form of a transfer leaves unsaid: its map, its bounds and its mask's type."""

from __future__ import annotations

from irkit import ir
from irkit.define import (
    Value,
    kinds,
)
from irkit.define.accessors import SEGMENTS
from irkit.dialects.vector.shapes import (
    Dim,
    dims_of,
    vector_with,
)
from irkit.text import Parser
from irkit.text.read.parser import Use

BoolArray = kinds.ArrayOf(kinds.Bool, "1-bit boolean array attribute")

NO_MASKS = "does not support masks with vector element type"


def minor_identity(dims: int, results: int) -> ir.AffineMap:
    """The map that keeps the last dimensions."""
    return ir.AffineMap(dims, 0, ir.AffineMap.identity(dims).results[max(dims - results, 0) :])


def default_map(base: ir.RankedType, vector: ir.VectorType) -> ir.AffineMap:
    """The permutation map of a transfer that does not spell one."""
    return minor_identity(base.rank, vector.rank - len(dims_of(base.element)))


def transfer_mask_type(vector: ir.VectorType, map: ir.AffineMap) -> ir.VectorType:
    """A mask has the transferred dimensions in memory order, without the broadcast ones."""
    dims: dict[int, Dim] = {}
    for result, dim in zip(map.results, dims_of(vector), strict=False):
        if isinstance(result, ir.AffineDim):
            dims.setdefault(result.position, dim)
    return vector_with([dims[position] for position in sorted(dims)] or [Dim(1)], ir.i1)


class TransferTail:
    """What ends the custom form of both transfers: a mask, attributes and two types."""

    def __init__(self, parser: Parser, is_read: bool) -> None:
        self.parser = parser
        self.mask: Use | None = parser.operand() if parser.accept(",") else None
        self.attributes = parser.attr_dict()
        self.start = parser.pos
        parser.expect(":")
        if len(types := parser.types()) != 2:
            raise self.error("requires two types")
        base, vector = types if is_read else reversed(types)
        is_ranked = isinstance(base, ir.MemRefType | ir.TensorType)
        if not isinstance(vector, ir.VectorType) and (is_ranked or not is_read):
            raise self.error("requires vector type")
        if not isinstance(base, ir.MemRefType | ir.TensorType):
            raise self.error("requires memref or ranked tensor type")
        assert isinstance(vector, ir.VectorType)
        self.base, self.vector = base, vector
        self.map = self._map()
        self.attributes["permutation_map"] = self.map
        self.attributes.setdefault("in_bounds", BoolArray.wrap([False] * len(self.map.results)))

    def error(self, message: str) -> ir.Error:
        return self.parser.op_error(message, self.start)

    def _map(self) -> ir.AffineMap:
        map = self.attributes.get("permutation_map")
        if isinstance(map, ir.AffineMap):
            return map
        if map is not None:
            raise self.error("expected permutation_map to be an affine map")
        if not 0 <= self.vector.rank - len(dims_of(self.base.element)) <= self.base.rank:
            raise self.error(
                "expected a custom permutation_map when rank(source) != rank(destination)"
            )
        return default_map(self.base, self.vector)

    def finish(self, groups: list[list[Value]]) -> tuple[list[Value], dict[str, ir.Attribute]]:
        """The operands and attributes, given the operands of each field before the mask."""
        groups = [*groups, [] if self.mask is None else [self._resolve_mask(self.mask)]]
        self.attributes[SEGMENTS] = kinds.Dense32.wrap(map(len, groups))
        return [value for group in groups for value in group], self.attributes

    def _resolve_mask(self, mask: Use) -> Value:
        if isinstance(self.base.element, ir.VectorType):
            raise self.parser.op_error(NO_MASKS, mask[1])
        if self.vector.rank != len(self.map.results):
            raise self.error(
                "expected the same rank for the vector and the results of the permutation map"
            )
        return self.parser.resolve(mask, transfer_mask_type(self.vector, self.map))
