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
from irkit.dialects.vector.masks import Maskable
from irkit.dialects.vector.memory import ranked_type, verify_index_count
from irkit.dialects.vector.shapes import (
    RankedMask,
    dims_of,
    minor_bits,
    storage_bits,
    vector_type,
)
from irkit.dialects.vector.transfer_syntax import (
    NO_MASKS,
    BoolArray,
    TransferTail,
    minor_identity,
    transfer_mask_type,
)
from irkit.text import Parser, Printer

_BROADCAST = ir.AffineConstant(0)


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
    def mask_dims(self) -> list[int]:
        """For each dimension of a mask, that of the vector."""
        moving = [(along, dim) for dim, along in enumerate(self.base_dims) if along is not None]
        return [dim for _, dim in sorted(moving)]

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

    def _verify_place(self) -> None:
        if not isinstance(self.base.type, ir.MemRefType | ir.TensorType):
            raise Invalid("requires source to be a memref or ranked tensor type", culprit=self.base)
        verify_index_count(self.base, self.indices)

    def _verify_types(self) -> None:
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
            raise Invalid(NO_MASKS, culprit=self.mask)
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
        self._verify_place()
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
        padding, tail = parser.operand(), TransferTail(parser, is_read=True)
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
        self._verify_place()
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
        base, indices, tail = (
            parser.operand(),
            parser.operands("[]"),
            TransferTail(parser, is_read=False),
        )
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
