"""The structured op that spells everything out."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Self

from irkit import ir
from irkit.define import (
    AnyShaped,
    RankedTensor,
    Value,
    attribute,
    kinds,
    region,
    variadic,
    variadic_returns,
)
from irkit.define.accessors import SEGMENTS, sizes_in
from irkit.dialects.linalg.attributes import IteratorTypeAttr, IteratorTypes, Maps
from irkit.dialects.linalg.structured import Structured
from irkit.dialects.linalg.syntax import format_attributes, format_operands, parse_operands
from irkit.ir.attributes import spell_entries
from irkit.text import Parser, Printer

_TRAITS = ("doc", "indexing_maps", "iterator_types", "library_call")


class Segmented(Structured):
    """A structured op that records how many of its operands are inputs."""

    inputs: Sequence[Value] = variadic()
    inits: Sequence[Value] = variadic(AnyShaped, key="outputs")
    body: ir.Region = region(key="region")
    outputs: Sequence[Value] = variadic_returns(RankedTensor, key="result_tensors")

    def init_positions(self) -> range:
        return range(sizes_in(self, SEGMENTS)[0], len(self._operands))


class Generic(Segmented, name="linalg.generic"):
    """Any structured op, given by its indexing maps, the kinds of its loops, and its body.

    linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
        outs(%row : memref<8xf32>) {
    ^bb0(%old: f32):
      %new = arith.addf %old, %old : f32
      linalg.yield %new : f32
    }
    """

    indexing_maps: Sequence[ir.AffineMap] = attribute(Maps)
    iterator_types: Sequence[str] = attribute(IteratorTypes)
    doc: str | None = attribute(kinds.String, default=None)
    library_call: str | None = attribute(kinds.String, default=None)

    def argument_names(self) -> Sequence[str]:
        return ["in"] * len(self.inputs) + ["out"] * len(self.inits)

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        start, traits = parser.pos, kinds.Dictionary.parse(parser)
        assert isinstance(traits, ir.DictionaryAttr)
        attributes = dict(traits.entries)
        if not isinstance(written := attributes.get("iterator_types"), ir.ArrayAttr):
            raise parser.op_error('expected "iterator_types" array attribute', start)
        names = [x.value if isinstance(x, ir.StringAttr) else str(x) for x in written.items]
        for name in names:
            if name not in IteratorTypeAttr.cases:
                raise parser.op_error(f"unexpected iterator_type ({name})")
        attributes["iterator_types"] = IteratorTypes.wrap(names)
        inputs, inits = parse_operands(parser, attributes)
        if parser.accept("attrs"):
            parser.expect("=")
            parser.attr_dict(attributes)
        body = parser.region()
        return cls.assemble(inputs, inits, attributes, body, parser.optional_arrow_types())

    def format(self, printer: Printer) -> str:
        traits = {key: self.attributes[key] for key in _TRAITS if key in self.attributes}
        traits["iterator_types"] = ir.ArrayAttr(tuple(map(ir.StringAttr, self.iterator_types)))
        text = f" {{{spell_entries(traits.items())}}}{format_operands(printer, self)}"
        if others := format_attributes(self, _TRAITS):
            text += f" attrs = {others}"
        return f"{text} {printer.region(self.body)}{printer.optional_arrow_types(self.outputs)}"
