"""Loads, stores and prefetches with affine subscripts."""

from __future__ import annotations

from collections.abc import Sequence
from typing import ClassVar, Self

from irkit import ir
from irkit.define import (
    AnyMemRef,
    AnyVector,
    Derived,
    Index,
    Invalid,
    Value,
    attribute,
    kinds,
    operand,
    returns,
    signature_only,
    variadic,
)
from irkit.dialects.affine.applied import AppliedMap, Subscripts, format_inline, parse_inline
from irkit.dialects.affine.validity import verify_inputs, verify_subscripts
from irkit.dialects.memref.access import Locality, PrefetchHints
from irkit.text import Parser, Printer, Use

_Vector = AnyVector.where(AnyVector.summary, lambda type: type.rank > 0)


def _parse_memref(
    parser: Parser, memref: Use, indices: Sequence[Use], has_vector: bool = False
) -> tuple[list[Value], ir.Type]:
    """Read the types after the colon. Returns the operands, and the type that is transferred."""
    parser.expect(":")
    type = parser.type_of_kind(ir.MemRefType)
    transferred = type.element
    if has_vector:
        parser.expect(",")
        transferred = parser.type_of_kind(ir.VectorType)
    return [parser.resolve(memref, type), *parser.resolve_all(indices, ir.index)], transferred


class Subscripted(ir.Op):
    """Refers to the element of `memref` at `map(indices)`."""

    memref: Value[ir.MemRefType] = operand(AnyMemRef)
    indices: Sequence[Value] = variadic(Index)
    map: ir.AffineMap = attribute(Subscripts)

    @property
    def subscripts(self) -> AppliedMap:
        return AppliedMap(self.map, self.indices)

    def _format_element(self, printer: Printer) -> str:
        return f"{printer.names[self.memref]}[{format_inline(printer, self.map, self.indices)}]"


class _FitsMemRef(Subscripted):
    @signature_only
    def verify(self) -> None:
        if len(self.map.results) != self.memref.type.rank:
            raise Invalid("affine map num results must equal memref rank", culprit=self.memref)
        if self.map.inputs != len(self.indices):
            raise Invalid("expects as many subscripts as affine map inputs")


class Access(_FitsMemRef):
    """A load or a store, of an element or of a vector that starts at it."""

    is_vector: ClassVar[bool] = False

    @property
    def transferred(self) -> Value:
        """The value that is loaded or stored."""
        return (self.results or self.operands)[0]

    def verify(self) -> None:
        verify_inputs(self, self.indices, self.map.dims)
        if self.is_vector and self.transferred.type.element is not self.memref.type.element:
            raise Invalid("requires memref and vector types of the same elemental type")

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        stored = None
        if cls.effects == ir.WRITE:
            stored = parser.operand()
            parser.expect(",")
        memref = parser.operand()
        map, indices = parse_inline(parser)
        attributes = parser.attr_dict({"map": map})
        operands, type = _parse_memref(parser, memref, indices, cls.is_vector)
        if stored is None:
            return cls.create(operands, [type], attributes)
        return cls.create([parser.resolve(stored, type), *operands], (), attributes)

    def format(self, printer: Printer) -> str:
        stored = "" if self._results else f" {printer.names[self._operands[0]]},"
        vector = f", {self.transferred.type.asm}" if self.is_vector else ""
        return (
            f"{stored} {self._format_element(printer)}{printer.attr_dict(self, ['map'])}"
            f" : {self.memref._type.asm}{vector}"
        )


class _OneElement(ir.Op):
    @signature_only
    def verify(self) -> None:
        assert isinstance(self, Access)
        if self.transferred.type is not self.memref.type.element:
            raise Invalid(
                "result type must match element type of memref"
                if self.results
                else "value to store must have the same type as memref element type"
            )


class _StoredValue(ir.Op):
    value: Value = operand()


class Load(_OneElement, Access, name="affine.load"):
    """Reads one element.

    %r = affine.load %m[%i + 1, symbol(%j) mod 8] : memref<8x8xf32>
    """

    result: Value = returns()
    rules = (Derived("result", "memref", ir.element_type),)
    effects = ir.READ


class Store(_OneElement, Access, _StoredValue, name="affine.store"):
    """Writes one element.

    affine.store %x, %row[%i * 2] : memref<8xf32>
    """

    effects = ir.WRITE


class VectorLoad(Access, name="affine.vector_load"):
    """Reads a vector whose first element is at the subscripts.

    %r = affine.vector_load %m[%i, 4] : memref<8x8xf32>, vector<4xf32>
    """

    result: Value[ir.VectorType] = returns(_Vector)
    effects = ir.READ
    is_vector = True


class VectorStore(Access, _StoredValue, name="affine.vector_store"):
    """Writes a vector, with its first element at the subscripts.

    affine.vector_store %v, %m[%i, 4] : memref<8x8xf32>, vector<4xf32>
    """

    value: Value[ir.VectorType] = operand(_Vector)
    effects = ir.WRITE
    is_vector = True


class Prefetch(Subscripted, name="affine.prefetch"):
    """Hints that an element will be needed soon. A `locality` of 3 asks to keep it cached longest.

    affine.prefetch %row[%i + 4], read, locality<3>, data : memref<8xf32>
    """

    is_write: bool = attribute(kinds.Bool, key="isWrite")
    locality: int = attribute(Locality, key="localityHint")
    is_data_cache: bool = attribute(kinds.Bool, key="isDataCache")

    def verify(self) -> None:
        if len(self.map.results) != self.memref.type.rank:
            raise Invalid("affine.prefetch affine map num results must equal memref rank")
        if self.map.inputs != len(self.indices):
            raise Invalid("too few operands")
        verify_subscripts(self, self.indices)

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        memref = parser.operand()
        map, indices = parse_inline(parser)
        parser.expect(",")
        is_write, locality, is_data = PrefetchHints.parse(parser)
        attributes = parser.attr_dict({"map": map, "localityHint": locality})
        operands, _ = _parse_memref(parser, memref, indices)
        attributes["isWrite"] = kinds.Bool.wrap(is_write)
        attributes["isDataCache"] = kinds.Bool.wrap(is_data)
        return cls.create(operands, (), attributes)

    def format(self, printer: Printer) -> str:
        hints = PrefetchHints.format(printer, self.is_write, self.locality, self.is_data_cache)
        return (
            f" {self._format_element(printer)}, {hints}"
            f"{printer.attr_dict(self, self.declaration.attribute_keys)} : {self.memref.type.asm}"
        )
