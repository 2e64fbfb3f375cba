"""The parser's hot loop: reads an op by the shape of its line where it can, else in full."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from irkit import ir
from irkit.ir import registry
from irkit.ir.op import Attributes
from irkit.text.read.memory import Memory
from irkit.text.read.ops import place_implied_terminators
from irkit.text.read.shapes.ahead import AheadReader
from irkit.text.read.shapes.holes import (
    BLOCK,
    VALUE,
    Holes,
    find_holes,
    look_alike,
    vary,
    varying_attribute,
)
from irkit.text.read.shapes.shape import (
    Shape,
    circumstances,
    is_open_ended,
    learn,
    split_at_values,
    whole_line,
)
from irkit.text.read.signatures import Claim
from irkit.text.read.tolerance import Tolerance

if TYPE_CHECKING:
    import re
    from collections.abc import Hashable

_new = object.__new__
_set_item = dict.__setitem__


class LineReader(AheadReader):
    def __init__(self, source: ir.Source, allow_unregistered: bool, tolerance: Tolerance) -> None:
        super().__init__(source, allow_unregistered, tolerance)
        self._memories: dict[str, Memory[Shape]] = {}
        """By default dialect."""
        self._spellings: dict[str, str] = {}
        """Each function of printed IR uses the same names, which then share one string."""

    def ops_into(self, block: ir.Block, ends: tuple[str, ...]) -> None:
        text, source, dialect = self.text, self.source, self.default_dialect
        if (memory := self._memories.get(dialect)) is None:
            memory = self._memories[dialect] = Memory(
                dialect, self.allow_unregistered, self.tolerance
            )
        shapes, values, undefined = memory.lasting, self.scopes.values, self.scopes.undefined
        misfits, spellings, vouch_for = self.misfits, self._spellings, self.sound.add
        while True:
            start = self.pos
            if (line := whole_line(text, start)) is None:
                if self._is_at(ends):
                    return
                self._in_full(block)
                continue
            items = split_at_values(line[1])
            key = VALUE.join(items[::2])
            shape = shapes.get(key) or self._find(memory, line, items, key)
            if shape is None:
                self._learn(memory, block, line, items, key)
                continue
            types, body, location = shape.result_types, shape.body, shape.location
            name = items[1] if types else ""
            offset = start + len(name) + shape.name_offset
            operands: tuple[ir.Value, ...] = ()
            regions: Any = ()
            for item, wanted in shape.operands:
                if (value := values.get(items[item])) is None or value._type is not wanted:
                    regions = None
                    break
                operands += (value,)
            if name in values or "#" in name or name in undefined or offset in misfits:
                regions = None
            elif body is None:
                self.pos = line.end()
            elif regions is not None:
                regions, location = self._regions(shape.cls, body, line, items)
            if regions is None:
                self.pos = start
                self._in_full(block)
                continue
            op = _new(shape.cls)
            op._initialize(
                operands, types, shape.attributes, regions, shape.successors, block, source, offset
            )
            if name:
                values[name] = result = op._results[0]
                result.name = spellings.setdefault(name, name)
            if shape.is_sound:
                vouch_for(op)
            elif regions:
                place_implied_terminators(op)
            elif shape.claimed:
                self.claims.append(Claim(op, shape.claimed))
            if location is not None:
                self.locate(op, location)

    def _in_full(self, block: ir.Block) -> ir.Op | None:
        self._reads, self.merges_repeated_names = [], False
        return self.op_into(block)

    def _find(
        self, memory: Memory[Shape], line: re.Match[str], items: list[str], key: str
    ) -> Shape | None:
        """A shape that holds only in this text or in these circumstances, or that has holes."""
        if shape := memory.own.get(key):
            return shape
        holes = find_holes(key)
        this: Hashable = key
        alike: Hashable = holes.rest
        if (shape := memory.find(alike)) is None:
            this, alike = (key, special := circumstances(line, items)), (alike, special)
            if shape := memory.find(this):
                return shape
            if (shape := memory.find(alike)) is None:
                return None
        if this == alike:
            return shape
        depth = self.depth
        try:
            shape = self._fill(shape, holes, line)
        except ir.Error:  # the op's own parser will say where
            self.depth = depth
            return None
        if (holes.number or holes.literal) and not holes.location:
            # Lines that are equal then share their attributes.
            memory.keep(this, shape, alike in memory.lasting and memory.has_met(key))
        return shape

    def _fill(self, shape: Shape, holes: Holes, line: re.Match[str]) -> Shape:
        attributes, is_sound = shape.attributes, shape.is_sound
        if varying := shape.varying:
            attributes, learned = Attributes(attributes), attributes[varying]
            varied = vary(self, shape.cls, learned, holes, line.start())
            is_sound = is_sound and (bool(holes.literal) or look_alike(shape.cls, learned, varied))
            _set_item(attributes, varying, varied)
        location = holes.location and self._location(line.end(1) - holes.location, line.end())
        successors: tuple[ir.Block, ...] = ()
        if shape.successor_places:
            names = list(BLOCK.finditer(self.text, *line.span(1)))
            refer = self.scopes.refer_to_block
            blocks = [refer((name[0], name.start())) for name in names]
            successors = tuple([blocks[position] for position in shape.successor_places])
        return Shape(
            shape.cls,
            shape.operands,
            shape.result_types,
            attributes,
            shape.name_offset,
            shape.body,
            (),
            None,
            shape.claimed,
            successors,
            location or None,
            is_sound,
        )

    def _learn(
        self,
        memory: Memory[Shape],
        block: ir.Block,
        line: re.Match[str],
        items: list[str],
        key: str,
    ) -> None:
        """Read a line in full, and remember what came of it."""
        self.pos, warned = line.start(), self.times_warned
        op, holes = self._in_full(block), find_holes(key)
        if warned != self.times_warned:
            return  # a line that is read by its shape would get no warning of its own
        if op is not None and (holes.number or holes.symbol or holes.literal):
            if not varying_attribute(op, holes):
                holes = Holes(key, 0, None, None, None, False)
        # Most lines that occur once never occur again, so learning waits for a second.
        if op is None or not memory.has_met(holes.rest):
            return
        if (shape := learn(self, op, line, items, holes, self._reads)) is None:
            return
        names, body = items[1::2], shape.body
        has_repeats = self.merges_repeated_names or len(set(names)) < len(names)
        is_special = has_repeats or is_open_ended(op, line)
        written = holes.rest + "".join([then for _, then, _ in body.regions] if body else [])
        lasts = registry.is_shipped(type(op)) and op.is_registered
        memory.keep(
            (holes.rest, circumstances(line, items)) if is_special else holes.rest,
            shape,
            lasts and self.holds_in_any_text(written),
        )
