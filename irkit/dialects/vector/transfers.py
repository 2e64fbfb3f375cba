"""Reads and writes that may permute, broadcast and run past the end of a memref or tensor."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Sequence
from typing import TYPE_CHECKING, Self

from irkit import ir
from irkit.define import (
    AnyShaped,
    AnyVector,
    Derived,
    Index,
    Invalid,
    RankedTensor,
    Value,
    attribute,
    kinds,
    operand,
    optional,
    optional_returns,
    returns,
    signature_only,
    variadic,
)
from irkit.define.accessors import SEGMENTS
from irkit.dialects.vector.masks import Maskable
from irkit.dialects.vector.memory import ranked_type, verify_index_count
from irkit.dialects.vector.shapes import (
    Dim,
    RankedMask,
    dims_of,
    minor_bits,
    storage_bits,
    vector_type,
    vector_with,
)
from irkit.text import Parser, Printer
from irkit.text.parser import Use

BoolArray = kinds.ArrayOf(kinds.Bool, "1-bit boolean array attribute")

_BROADCAST = ir.AffineConstant(0)
_NO_MASKS = "does not support masks with vector element type"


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


class Transfer(Maskable):
    """Moves a vector from or to the part of `base` that starts at `indices`."""

    if TYPE_CHECKING:
        # The members declare these fields, each in its own order.
        @property
        def base(self) -> Value: ...
        @property
        def indices(self) -> Sequence[Value]: ...
        @property
        def mask(self) -> Value | None: ...
        @property
        def permutation_map(self) -> ir.AffineMap: ...
        @property
        def in_bounds(self) -> Sequence[bool]: ...

    @property
    @abstractmethod
    def vector(self) -> Value:
        """The vector that is read or written."""

    @property
    def base_dims(self) -> list[int | None]:
        """For each dimension of the vector, that of `base`; None where it is broadcast."""
        results = self.permutation_map.results
        return [dim.position if isinstance(dim, ir.AffineDim) else None for dim in results]

    @property
    def is_minor_identity(self) -> bool:
        map = self.permutation_map
        return map is minor_identity(map.dims, len(map.results))

    def mask_type(self) -> ir.VectorType:
        return transfer_mask_type(vector_type(self.vector), self.permutation_map)

    def own_effects(self) -> int:
        return ir.NO_EFFECT if self.is_speculatable() else self.effects

    def is_speculatable(self) -> bool:
        return isinstance(self.base.type, ir.TensorType)

    def verify(self) -> None:
        if "masked" in self.attributes:
            raise Invalid("masked attribute has been removed. Use in_bounds instead.")

    def _verify_base(self) -> None:
        if not isinstance(self.base.type, ir.MemRefType | ir.TensorType):
            raise Invalid("requires source to be a memref or ranked tensor type", culprit=self.base)

    def _verify_types(self) -> None:
        self._verify_base()
        base, vector, map = ranked_type(self.base), vector_type(self.vector), self.permutation_map
        element, element_rank = base.element, len(dims_of(base.element))
        if isinstance(element, ir.VectorType):
            bits, unit = minor_bits(element), "minor 1-D vector of the source"
        else:
            bits, unit = storage_bits(element), "source element type"
        if bits and minor_bits(vector) % bits:
            raise Invalid(
                "requires the bitwidth of the minor 1-D vector to be an integral multiple of the "
                f"bitwidth of the {unit}"
            )
        if element_rank > vector.rank:
            raise Invalid("requires source vector element and vector result ranks to match.")
        if len(map.results) != vector.rank - element_rank:
            raise Invalid(
                "requires a permutation_map with result dims of the same rank as the vector type"
            )
        if self.mask is not None and isinstance(element, ir.VectorType):
            raise Invalid(_NO_MASKS, culprit=self.mask)
        if map.symbols:
            raise Invalid("requires permutation_map without symbols")
        if map.dims != base.rank:
            raise Invalid(
                "requires a permutation_map with input dims of the same rank as the source type"
            )
        if self.mask is not None and self.mask.type is not self.mask_type():
            raise Invalid(
                f"inferred mask type ('{self.mask_type()}') and mask operand type "
                f"('{self.mask.type}') don't match",
                culprit=self.mask,
            )
        if len(self.in_bounds) != len(map.results):
            raise Invalid(
                "expects the in_bounds attr of same rank as permutation_map results: "
                f"{map.spell()} vs inBounds of size: {len(self.in_bounds)}"
            )

    def _verify_permutation(self) -> None:
        seen: set[ir.AffineExpr] = set()
        for result in self.permutation_map.results:
            if result is _BROADCAST:
                continue
            if not isinstance(result, ir.AffineDim):
                raise Invalid(
                    "requires a projected permutation_map (at most one dim or the zero constant "
                    "can appear in each result)"
                )
            if result in seen:
                raise Invalid(
                    "requires a permutation_map that is a permutation "
                    "(found one dim used more than once)"
                )
            seen.add(result)

    def _format_place(self, printer: Printer) -> str:
        return f"{printer.value(self.base)}[{printer.values(self.indices)}]"

    def _format_options(self, printer: Printer) -> str:
        implied = ["permutation_map"] * self.is_minor_identity
        implied += ["in_bounds"] * (not any(self.in_bounds))
        mask = "" if self.mask is None else f", {printer.value(self.mask)}"
        return mask + printer.attr_dict(self, implied)


class _Tail:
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
            raise self.parser.op_error(_NO_MASKS, mask[1])
        if self.vector.rank != len(self.map.results):
            raise self.error(
                "expected the same rank for the vector and the results of the permutation map"
            )
        return self.parser.resolve(mask, transfer_mask_type(self.vector, self.map))


class TransferRead(Transfer, name="vector.transfer_read"):
    """Reads a vector from a memref or tensor. Elements out of bounds or masked off are `padding`.

    %r = vector.transfer_read %m[%i, %j], %x : memref<8x8xf32>, vector<2x4xf32>
    """

    base: Value = operand(AnyShaped)
    indices: Sequence[Value] = variadic(Index)
    permutation_map: ir.AffineMap = attribute(kinds.Map)
    padding: Value = operand()
    in_bounds: Sequence[bool] = attribute(BoolArray)
    mask: Value | None = optional(RankedMask, default=None)
    result: Value = returns(AnyVector, key="vector")
    effects = ir.READ
    supports_passthru = True

    @property
    def vector(self) -> Value:
        return self.result

    @signature_only
    def verify(self) -> None:
        if isinstance(self.base.type, ir.RankedType):
            verify_index_count(self.base, self.indices)
        self._verify_types()
        self._verify_padding(ranked_type(self.base).element, self.padding)
        self._verify_permutation()

    @staticmethod
    def _verify_padding(element: ir.Type, padding: Value) -> None:
        if isinstance(element, ir.VectorType):
            if padding.type is not element:
                message = "requires source element type and padding type to match."
                raise Invalid(message, culprit=padding)
            return
        try:
            ir.VectorType((), padding.type)
        except Invalid:
            raise Invalid("requires valid padding vector elemental type", culprit=padding) from None
        if padding.type is not element:
            message = "requires formal padding and source of the same elemental type"
            raise Invalid(message, culprit=padding)

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        base, indices = parser.operand(), parser.operands("[]")
        parser.expect(",")
        padding, tail = parser.operand(), _Tail(parser, is_read=True)
        operands, attributes = tail.finish(
            [
                [parser.resolve(base, tail.base)],
                parser.resolve_all(indices, ir.index),
                [parser.resolve(padding, tail.base.element)],
            ]
        )
        return cls.create(operands, [tail.vector], attributes)

    def format(self, printer: Printer) -> str:
        return (
            f" {self._format_place(printer)}, {printer.value(self.padding)}"
            f"{self._format_options(printer)} : {printer.types([self.base, self.result])}"
        )


def _updated(base: ir.Type) -> ir.Type | None:
    return base if isinstance(base, ir.TensorType) else None


class TransferWrite(Transfer, name="vector.transfer_write"):
    """Writes a vector to a memref, or to a copy of a tensor. Elements out of bounds or masked off
    are skipped.

    vector.transfer_write %grid, %m[%i, %j] : vector<2x4xf32>, memref<8x8xf32>
    """

    value: Value = operand(AnyVector, key="valueToStore")
    base: Value = operand(AnyShaped)
    indices: Sequence[Value] = variadic(Index)
    permutation_map: ir.AffineMap = attribute(kinds.Map)
    in_bounds: Sequence[bool] = attribute(BoolArray)
    mask: Value | None = optional(RankedMask, default=None)
    result: Value | None = optional_returns(RankedTensor)
    rules = (Derived("result", "base", _updated),)
    effects = ir.WRITE

    @property
    def vector(self) -> Value:
        return self.value

    @signature_only
    def verify(self) -> None:
        if isinstance(self.base.type, ir.RankedType):
            verify_index_count(self.base, self.indices)
        if _BROADCAST in self.permutation_map.results:
            raise Invalid("should not have broadcast dimensions")
        self._verify_types()
        self._verify_permutation()
        tensors = int(isinstance(self.base.type, ir.TensorType))
        if len(self.results) != tensors:
            raise Invalid(
                f"expected the number of tensor results ({len(self.results)}) to be equal to the "
                f"number of output tensors ({tensors})"
            )
        if self.result is not None and self.result.type is not self.base.type:
            raise Invalid(
                f"expected type of operand #1 ('{self.base.type}') to match type of "
                f"corresponding result ('{self.result.type}')"
            )

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        value = parser.operand()
        parser.expect(",")
        base, indices, tail = parser.operand(), parser.operands("[]"), _Tail(parser, is_read=False)
        operands, attributes = tail.finish(
            [
                [parser.resolve(value, tail.vector)],
                [parser.resolve(base, tail.base)],
                parser.resolve_all(indices, ir.index),
            ]
        )
        return cls.create(operands, [tail.base] if _updated(tail.base) else [], attributes)

    def format(self, printer: Printer) -> str:
        return (
            f" {printer.value(self.value)}, {self._format_place(printer)}"
            f"{self._format_options(printer)} : {printer.types([self.value, self.base])}"
        )
