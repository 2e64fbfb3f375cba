"""The general sum of products, of which dot and matrix products are cases."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Self

from irkit import ir
from irkit.define import (
    Derived,
    Invalid,
    Pure,
    Value,
    attribute,
    kinds,
    operand,
    returns,
    signature_only,
)
from irkit.dialects.vector.attributes import (
    CombiningKind,
    IteratorTypeAttr,
    IteratorTypes,
    can_combine,
)
from irkit.dialects.vector.masks import Maskable
from irkit.dialects.vector.shapes import (
    Dim,
    RankedVector,
    dims_of,
    same_element,
    vector_type,
    vector_with,
)
from irkit.ir.attributes import spell_entries
from irkit.text import Parser, Printer

_TRAITS = ("indexing_maps", "iterator_types", "kind")


def _loops_of(map: ir.AffineMap) -> list[int]:
    return [result.position for result in map.results if isinstance(result, ir.AffineDim)]


class Contract(Pure, Maskable, name="vector.contract"):
    """A nest of loops that combines `lhs * rhs` into `acc`. The maps say which loops index which
    operand, and `reduction` loops are summed over.

    %r = vector.contract {iterator_types = ["reduction"], indexing_maps = [
        affine_map<(k) -> (k)>, affine_map<(k) -> (k)>, affine_map<(k) -> ()>]}
        %v, %w, %x : vector<4xf32>, vector<4xf32> into f32
    """

    lhs: Value = operand(RankedVector)
    rhs: Value = operand(RankedVector)
    acc: Value = operand()
    indexing_maps: Sequence[ir.AffineMap] = attribute(kinds.Array)
    iterator_types: Sequence[str] = attribute(IteratorTypes)
    kind: str = attribute(CombiningKind, default="add")
    result: Value = returns()
    rules = (
        same_element("lhs", "rhs", "lhs and rhs"),
        same_element("acc", "result", "third operand acc and result"),
        Derived("result", "acc", lambda type: type),
    )

    @property
    def operand_loops(self) -> list[list[int]]:
        """For `lhs`, `rhs` and `acc`, the loop that runs along each dimension."""
        return [_loops_of(map) for map in self.indexing_maps]

    @property
    def loop_dims(self) -> list[Dim]:
        """How far each loop runs."""
        lhs, rhs = self._extents()
        return [dim for _, dim in sorted((lhs | rhs).items())]

    def _extents(self) -> list[dict[int, Dim]]:
        return [
            dict(zip(loops, dims_of(value.type), strict=True))
            for loops, value in zip(self.operand_loops, (self.lhs, self.rhs), strict=False)
        ]

    def mask_type(self) -> ir.VectorType:
        return vector_with(self.loop_dims, ir.i1)

    @signature_only
    def verify(self) -> None:
        element = vector_type(self.lhs).element
        if isinstance(element, ir.IntegerType) and element.signedness:
            raise Invalid("only supports signless integer types")
        self._verify_maps()
        lhs, rhs = self._extents()
        shared = lhs.keys() & rhs.keys()
        iterators = self.iterator_types
        summed = {loop for loop in shared if iterators[loop] == "reduction"}
        if not summed:
            raise Invalid("expected at least one contracting dimension pair")
        for what, loops in ("contracting", summed), ("batch", shared - summed):
            if any(lhs[loop].size != rhs[loop].size for loop in loops):
                raise Invalid(f"invalid {what} dimension map")
        extents = rhs | lhs
        self._verify_output(extents, is_scalar=extents.keys() == summed)
        result = self.result.type
        if not can_combine(self.kind, result.element if dims_of(result) else result):
            raise Invalid("unsupported contraction type")
        if len(extents) != len(iterators):
            results = tuple([result for map in self.indexing_maps for result in map.results])
            joined = ir.AffineMap(len(iterators), 0, results).spell_body()
            raise Invalid(f"invalid indexing maps are non-invertible: ({joined})")

    def _verify_maps(self) -> None:
        if len(self.indexing_maps) != 3:
            raise Invalid("expected an indexing map for each vector operand")
        loops = len(self.iterator_types)
        for number, (map, value) in enumerate(zip(self.indexing_maps, self.operands, strict=True)):
            expected, rank = f"expected indexing map {number} to", len(dims_of(value.type))
            if not isinstance(map, ir.AffineMap):
                raise Invalid(f"{expected} be an affine map")
            if map.symbols:
                raise Invalid(f"{expected} have no symbols")
            if map.dims != loops:
                raise Invalid(f"{expected} have {loops} number of inputs")
            if len(map.results) != rank:
                raise Invalid(f"{expected} have {rank} number of outputs")
            if len(set(_loops_of(map))) != rank:
                raise Invalid(f"{expected} be a projected permutation of its inputs")

    def _verify_output(self, extents: dict[int, Dim], is_scalar: bool) -> None:
        acc, result = self.acc.type, self.result.type
        invalid = "invalid accumulator/result vector shape"
        if any(isinstance(type, ir.VectorType) == is_scalar for type in (acc, result)):
            raise Invalid(invalid)
        if not isinstance(result, ir.VectorType):
            return
        if len(extents) != len(self.iterator_types):
            raise Invalid("expected all dimensions to be either a LHS or a RHS dimension")
        shape = tuple([extents[loop].size for loop in self.operand_loops[2]])
        scalable = (result.scalable + (False,) * len(shape))[: len(shape)]
        expected = ir.VectorType(shape, result.element, scalable)
        if acc is not expected or result is not expected:
            raise Invalid(f"{invalid}, expected: '{expected}'")

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        start, traits = parser.pos, kinds.Dictionary.parse(parser)
        assert isinstance(traits, ir.DictionaryAttr)
        uses = [parser.operand()]
        for _ in "rhs", "acc":
            parser.expect(",")
            uses.append(parser.operand())
        if parser.peek(","):
            raise parser.op_error("expected zero or exactly 2 vector mask operands", start)
        attributes = parser.attr_dict() | dict(traits.entries)
        types = [parser.colon_type()]
        parser.expect(",")
        types.append(parser.types()[0])  # MLIR ignores any further types
        parser.expect("into")
        result = parser.type()
        operands = parser.resolve_all(uses, [*types, result])
        attributes["iterator_types"] = _read_iterators(parser, attributes, start)
        return cls.create(operands, [result], attributes)

    def format(self, printer: Printer) -> str:
        traits = {key: self.attributes[key] for key in _TRAITS if key in self.attributes}
        traits["iterator_types"] = ir.ArrayAttr(tuple(map(ir.StringAttr, self.iterator_types)))
        return (
            f" {{{spell_entries(traits.items())}}} {printer.values(self.operands)}"
            f"{printer.attr_dict(self, _TRAITS)} : {printer.types(self.operands[:2])}"
            f" into {self.result.type.asm}"
        )


def _read_iterators(parser: Parser, attributes: dict[str, ir.Attribute], at: int) -> ir.Attribute:
    """The custom form writes the iterator types as strings."""
    written = attributes.get("iterator_types")
    if not isinstance(written, ir.ArrayAttr):
        raise parser.op_error('expected "iterator_types" array attribute', at)
    names = [item.value if isinstance(item, ir.StringAttr) else str(item) for item in written.items]
    for name in names:
        if name not in IteratorTypeAttr.cases:
            raise parser.op_error(f"unexpected iterator_type ({name})", at)
    return IteratorTypes.wrap(names)
