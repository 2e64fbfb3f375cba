"""Copies between memrefs that run in the background."""

from __future__ import annotations

from collections.abc import Sequence
from typing import ClassVar, NamedTuple, Self

from irkit import ir
from irkit.define import Invalid, Value, variadic
from irkit.dialects.affine.applied import AppliedMap, format_inline, parse_inline
from irkit.dialects.affine.validity import verify_subscripts
from irkit.text import Parser, Printer, Use


class Place(NamedTuple):
    """An element of a memref."""

    memref: Value
    subscripts: AppliedMap


class Dma(ir.Op):
    """The operands are a memref and its indices for each of `roles`, and then the counts.

    Only the maps tell where each group ends. They are plain attributes, as they are in MLIR.
    """

    arguments: Sequence[Value] = variadic()
    roles: ClassVar[tuple[str, ...]]
    effects = ir.READ | ir.WRITE

    @classmethod
    def build(cls, places: Sequence[Place], counts: Sequence[Value]) -> Self:
        operands = [value for memref, at in places for value in (memref, *at.inputs)]
        maps = {f"{r}_map": p.subscripts.map for r, p in zip(cls.roles, places, strict=True)}
        return cls.create([*operands, *counts], (), maps)

    def _split(self) -> tuple[list[Place], Sequence[Value]]:
        places, rest = [], self.operands
        for role in self.roles:
            map = self.attributes.get(f"{role}_map")
            if not isinstance(map, ir.AffineMap):
                raise Invalid(f"requires an affine map attribute named '{role}_map'")
            if len(rest) <= map.inputs:
                raise Invalid("incorrect number of operands")
            places.append(Place(rest[0], AppliedMap(map, rest[1 : 1 + map.inputs])))
            rest = rest[1 + map.inputs :]
        return places, rest

    @property
    def places(self) -> list[Place]:
        return self._split()[0]

    @property
    def counts(self) -> Sequence[Value]:
        """The number of elements. A strided copy adds the stride and the elements per stride."""
        return self._split()[1]

    @property
    def tag(self) -> Place:
        """The element through which the end of the copy is signalled."""
        return self.places[-1]

    @classmethod
    def _parse_places(cls, parser: Parser) -> list[tuple[Use, ir.AffineMap, list[Use]]]:
        places = []
        for _ in cls.roles:
            places.append((parser.operand(), *parse_inline(parser)))
            parser.expect(",")
        return places

    @classmethod
    def _resolve(
        cls,
        parser: Parser,
        written: Sequence[tuple[Use, ir.AffineMap, list[Use]]],
        types: Sequence[ir.Type],
        counts: Sequence[Use],
    ) -> Self:
        places = [
            Place(parser.resolve(memref, type), AppliedMap(map, parser.resolve_all(uses, ir.index)))
            for (memref, map, uses), type in zip(written, types, strict=True)
        ]
        return cls.build(places, parser.resolve_all(counts, ir.index))

    def format(self, printer: Printer) -> str:
        places, counts = self._split()
        elements = [f"{printer.value(m)}[{format_inline(printer, *at)}], " for m, at in places]
        types = printer.types(place.memref for place in places)
        return f" {''.join(elements)}{printer.values(counts)} : {types}"


class DmaStart(Dma, name="affine.dma_start"):
    """Starts to copy a number of elements from the first place to the second. The third is the tag.

    affine.dma_start %m[%i, 0], %row[0], %row[7], %j : memref<8x8xf32>, memref<8xf32>, memref<8xf32>
    """

    roles = ("src", "dst", "tag")

    @property
    def source(self) -> Place:
        return self.places[0]

    @property
    def destination(self) -> Place:
        return self.places[1]

    def verify(self) -> None:
        places, counts = self._split()
        for noun, (memref, _) in zip(("source", "destination", "tag"), places, strict=True):
            if not isinstance(memref.type, ir.MemRefType):
                raise Invalid(f"expected DMA {noun} to be of memref type", culprit=memref)
        if len(counts) not in (1, 3):
            raise Invalid("incorrect number of operands")
        for role, place in zip(self.roles, places, strict=True):
            verify_subscripts(self, place.subscripts.inputs, f"{role} ")

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        places, counts = cls._parse_places(parser), [parser.operand()]
        if parser.accept(","):  # nothing need follow it
            counts += parser.operands()
        if len(counts) not in (1, 3):
            raise parser.op_error("expected two stride related operands", parser.op_offset)
        parser.expect(":")
        if len(types := parser.types()) != 3:
            raise parser.op_error("expected three types", parser.op_offset)
        return cls._resolve(parser, places, types, counts)


class DmaWait(Dma, name="affine.dma_wait"):
    """Waits for the copy that was started with the same tag.

    affine.dma_wait %row[7], %j : memref<8xf32>
    """

    roles = ("tag",)

    def verify(self) -> None:
        memref, subscripts = self.tag
        if not isinstance(memref.type, ir.MemRefType):
            raise Invalid("expected DMA tag to be of memref type", culprit=memref)
        verify_subscripts(self, subscripts.inputs)
        if len(self.counts) != 1:
            raise Invalid("incorrect number of operands")

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        places, count, type = cls._parse_places(parser), parser.operand(), parser.colon_type()
        op = cls._resolve(parser, places, [type], [count])
        if not isinstance(type, ir.MemRefType):
            op.drop_uses()
            raise parser.op_error("expected tag to be of memref type", parser.op_offset)
        return op
