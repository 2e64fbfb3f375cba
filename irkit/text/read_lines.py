"""The parser's hot loop: reads an op by the shape of its line where it can, else in full."""

from __future__ import annotations

from collections import defaultdict
from typing import TYPE_CHECKING, Any

from irkit import ir
from irkit.ir.op import Attributes
from irkit.text import line_shapes
from irkit.text.line_shapes import Body, RegionRead, Shape
from irkit.text.parser import Argument
from irkit.text.read_numbers import number_of_type
from irkit.text.read_ops import GiveUp, OpReader, place_implied_terminators

if TYPE_CHECKING:
    import re
    from collections.abc import Sequence

_LONG_TEXT = 50_000
_new = object.__new__
_set_item = dict.__setitem__
_new_tuple = tuple.__new__


class LineReader(OpReader):
    def __init__(self, source: ir.Source, allow_unregistered: bool) -> None:
        super().__init__(source, allow_unregistered)
        self._shapes: dict[str, dict[str, Shape | None]] = defaultdict(dict)
        """By default dialect, then by the line without its names. None has been seen once."""
        self._reads: list[RegionRead] = []
        """The regions that the current op's own parser has asked for."""
        self._read_ahead: dict[int, tuple[ir.Region | ir.Error, int]] = {}
        """Regions, by start, of an op that turned out not to have the shape of its first line."""

    def region(self, arguments: Sequence[Argument] = ()) -> ir.Region:
        start, reads, merges = self.pos, self._reads, self.merges_repeated_names
        if start in self._read_ahead:
            region, self.pos = self._read_ahead.pop(start)
            if isinstance(region, ir.Error):
                raise region
        else:
            region = super().region(arguments)
        self._reads, self.merges_repeated_names = reads, merges
        last = None if region._last is None else region._last._last
        reads.append(RegionRead(start, self.pos, arguments, self.default_dialect, region, last))
        return region

    def _ops(self, block: ir.Block) -> None:
        text, source, shapes = self.text, self.source, self._shapes[self.default_dialect]
        values, undefined = self.scopes.values, self.scopes.undefined
        whole_line, split_at_values = line_shapes.whole_line, line_shapes.split_at_values
        while True:
            start = self.pos
            if (line := whole_line(text, start)) is None:
                if text.startswith(("}", "^"), start):
                    return
                self._in_full(block)
                continue
            items = split_at_values(line[1])
            shape = shapes.get(key := "%".join(items[::2]))
            if shape is None and (shape := self._constant(block, line, items, key)) is None:
                continue
            cls, picks, result_types, attributes, name_offset, needs_distinct_names, body = shape
            name = items[1] if result_types else ""
            operands: tuple[ir.Value, ...] = ()
            regions: Any = ()
            for item, type in picks:
                if (value := values.get(items[item])) is None or value._type is not type:
                    regions = None
                    break
                operands += (value,)
            if (
                name in values
                or "#" in name
                or (undefined and name in undefined)
                or (needs_distinct_names and len(set(operands)) != len(operands))
            ):
                regions = None
            elif body is None:
                self.pos = line.end()
            elif regions is not None:
                regions = self._regions(cls, body, line, items)
            if regions is None:
                self.pos = start
                self._in_full(block)
                continue
            op = _new(cls)
            offset = start + len(name) + name_offset
            op._initialize(operands, result_types, attributes, regions, (), block, source, offset)
            if name:
                values[name] = result = op._results[0]
                result.name = name
            if regions and not name:
                place_implied_terminators(op)

    def _in_full(self, block: ir.Block) -> ir.Op | None:
        self._reads, self.merges_repeated_names = [], False
        return self.op_into(block)

    def _constant(
        self, block: ir.Block, line: re.Match[str], items: list[str], key: str
    ) -> Shape | None:
        """The shape of a constant, with this line's number. Any other line is read in full."""
        shapes, numberless = self._shapes[self.default_dialect], key
        if len(items) == 3 and not items[0] and (found := line_shapes.around_number(items[2])):
            before, minus, digits, after = found.groups()
            if shape := shapes.get(numberless := f"{before}\n{after}"):
                cls, _, types, others, name_offset, _, _ = shape
                try:
                    value = number_of_type(self, bool(minus), digits, others["value"].type, 0)  # type: ignore[attr-defined]
                except ir.Error:
                    pass  # the op's own parser will say where
                else:
                    attributes = Attributes(others)
                    _set_item(attributes, "value", value)
                    shapes[key] = shape = cls, (), types, attributes, name_offset, False, None
                    return shape
        late = len(self.late_locations)
        op = self._in_full(block)
        if op is None or (len(self.late_locations) > late and self.late_locations[-1][0] is op):
            return None
        if op.is_constant and not op._regions:
            if isinstance(op._attributes.get("value"), ir.IntegerAttr | ir.FloatAttr):
                key = numberless
        # In a short text, most shapes that occur once never occur again, so wait for a second.
        may_repeat = key in shapes or (len(self.text) > _LONG_TEXT and not op.is_isolated)
        details = line, items, self.pos, self._reads, self.merges_repeated_names
        shapes[key] = line_shapes.learn(op, *details) if may_repeat else None
        return None

    def _regions(
        self, cls: Any, body: Body, line: re.Match[str], items: list[str]
    ) -> tuple[ir.Region, ...] | None:
        """Read the regions that a shape expects. None if the text turns out otherwise."""
        text, outer = self.text, self.default_dialect
        self.default_dialect, self.pos = body.dialect, line.end(1) - body.brace
        read: dict[int, tuple[ir.Region | ir.Error, int]] = {}
        regions: tuple[ir.Region, ...] = ()
        for picks, then, is_implied in body.regions:
            start, arguments = self.pos, []
            for item, type in picks:
                offset = line.start() + len("".join(items[:item]))
                arguments.append(_new_tuple(Argument, (items[item], offset, type, None)))
            try:
                region = OpReader.region(self, arguments)
            except GiveUp:
                raise
            except ir.Error as error:
                read[start] = error, self.pos
                break
            read[start] = region, self.pos
            last = None if region._last is None else region._last._last
            is_terminated = last is not None and last.is_terminator
            if not text.startswith(then, self.pos) or is_terminated == is_implied:
                break
            regions += (region,)
            self.pos += len(then)
        self.default_dialect = outer
        end = line_shapes.next_op(text, self.pos)
        uses_own_result = len(items) > 1 and items[1] in self.scopes.undefined
        if not end or len(regions) != len(body.regions) or uses_own_result:
            self._read_ahead.update(read)
            return None
        self.pos = end.end()
        for position, region in enumerate(regions):
            if body.regions[position][2]:
                cls.terminate(region)
        for _ in range(body.empty_regions):
            regions += (ir.Region(),)
        return regions
