"""What the parser remembers of a line, to read at once another that differs only in its names.

Modules repeat a few hundred such shapes. The first lines of a shape go through the op's own
parser, and what came out is kept. That works in any syntax while knowing nothing of any, provided
that a `parse` depends on nothing but the text and the operands' types.
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Any, NamedTuple

from irkit import ir
from irkit.define.checks import is_valid_anywhere
from irkit.define.traits import ImplicitTerminator
from irkit.define.versions import Tightened
from irkit.ir.op import Attributes
from irkit.text.read.scanner import SPACE, SUFFIX
from irkit.text.read.shapes.holes import BLOCK, varying_attribute
from irkit.text.syntax.templates import template_of

if TYPE_CHECKING:
    from collections.abc import Sequence

    from irkit.text.read.ops import OpReader
    from irkit.text.read.parser import Argument
    from irkit.text.read.shapes.holes import Holes

_HOLE_STARTS = frozenset("%^@\n")
_RESULT = rf"%{SUFFIX}(?::[0-9]+)?"
_OP_NAME = r'"?[A-Za-z_]\w*+\.[A-Za-z_]|return\b|call @'
_NEXT_OP = rf"(?=%{SUFFIX} =|[}}^]|{_RESULT}(?:, {_RESULT})*+ =|{_OP_NAME})"

whole_line = re.compile(
    rf"(?![}}^#!{{])([^\n]{{1,1000}}+)\n *+(?:|{SPACE}){_NEXT_OP}", re.ASCII
).match
"""Matches a line that the next one cannot be a continuation of."""

next_op = re.compile(rf"(?:(?<=\s)|\r?\n{SPACE}|\Z)(?:{_NEXT_OP}|\Z)", re.ASCII).match
"""Matches where an op cannot go on, since another starts or the text ends."""

split_at_values = re.compile(r"(%[A-Za-z0-9_$.#-]++)", re.ASCII).split
"""The names of values are the odd items; the even ones make up the shape."""

Picks = tuple[tuple[int, ir.Type], ...]
"""For each value, the item of the line that names it, and its type."""


class Body(NamedTuple):
    regions: tuple[tuple[Picks, str, bool], ...]
    """For each: its arguments, the text that follows, and whether its terminator is implied."""
    brace: int
    """Where the first opens, counted back from the end of the line."""
    dialect: str
    empty_regions: int
    """How many more the op has, which the text leaves out."""


class Shape:
    def __init__(
        self,
        cls: type[ir.Op],
        operands: Picks,
        result_types: tuple[ir.Type, ...],
        attributes: Attributes,
        name_offset: int,
        body: Body | None,
        successor_places: tuple[int, ...] = (),
        varying: str | None = None,
        claimed: Sequence[ir.Type] = (),
        successors: tuple[ir.Block, ...] = (),
        location: Any = None,
        is_sound: bool = False,
    ) -> None:
        self.cls, self.operands, self.result_types = cls, operands, result_types
        self.attributes, self.body = attributes, body
        self.name_offset = name_offset
        """The distance from the result's name to the op's."""
        self.successor_places = successor_places
        """Of each successor, among the blocks that the line names."""
        self.varying = varying
        """The key of the attribute that the line's number, symbol or literal goes into."""
        self.claimed = claimed
        """The types that the text of an unknown op gives."""
        self.successors, self.location = successors, location
        """Those of one line, once its holes are filled."""
        self.is_sound = is_sound
        """Whether an op of this shape is valid wherever it stands."""


class RegionRead(NamedTuple):
    start: int
    end: int
    arguments: Sequence[Argument]
    dialect: str
    region: ir.Region
    last: ir.Op | None
    """The last op that was written in it."""


def _body(
    op: ir.Op, reads: Sequence[RegionRead], position: dict[str, int], line: re.Match[str], end: int
) -> Body | None:
    if [read.region for read in reads] != list(op._regions[: len(reads)]):
        return None
    if not reads or any(region._first for region in op._regions[len(reads) :]):
        return None
    if line.string[reads[0].start : line.end(1)].rstrip() != "{":
        return None
    regions = []
    for read, following in zip(reads, [*reads[1:], None], strict=True):
        then = line.string[read.end : following.start if following else end]
        then = then if following else then.rstrip()
        if not _HOLE_STARTS.isdisjoint(then) or any(
            argument.location for argument in read.arguments
        ):
            return None
        arguments = tuple([(position[argument.name], argument.type) for argument in read.arguments])
        added = read.region._last and read.region._last._last
        adds_terminator = added is not read.last
        if adds_terminator and not (
            isinstance(op, ImplicitTerminator) and added and not added._operands
        ):
            return None
        regions.append((arguments, then, adds_terminator))
    brace = line.end(1) - reads[0].start
    return Body(tuple(regions), brace, reads[0].dialect, len(op._regions) - len(reads))


def circumstances(line: re.Match[str], items: list[str]) -> tuple[int, ...]:
    """Whether a line is the last of its region, and where each name in it first stands."""
    names = items[1::2]
    return line.string[line.end()] == "}", *map(names.index, names)


def is_open_ended(op: ir.Op, line: re.Match[str]) -> bool:
    """As a bare `return` is, which would take a result on the next line for its operand."""
    is_bare = not (op._regions or op._successors or ":" in line[1])
    return is_bare and line.string[line.end()] != "%"


def _accounts_for(names: list[str], op: ir.Op, reads: Sequence[RegionRead], line: str) -> bool:
    """Whether each name is a value's. One that is not may be inside a string or a comment."""
    values = [operand.name or "" for operand in op._operands]
    values += [argument.name for read in reads for argument in read.arguments]
    if len(set(names)) == len(names) or (op.is_registered and '"' not in line and "//" not in line):
        return set(values) == set(names)
    return sorted(values) == sorted(names)


def _successor_places(reader: OpReader, op: ir.Op, line: str) -> tuple[int, ...] | None:
    blocks = list(map(reader.scopes.block_called, BLOCK.findall(line)))
    if len(set(blocks)) != len(blocks) or set(blocks) != set(op._successors):
        return None
    return tuple(map(blocks.index, op._successors))


def learn(
    reader: OpReader,
    op: ir.Op,
    line: re.Match[str],
    items: list[str],
    holes: Holes,
    reads: Sequence[RegionRead],
) -> Shape | None:
    """The shape of the line that `op` has just been read from, if others can be read by it."""
    names = items[1::2]
    has_result = len(op._results) == 1 and not items[0] and items[2].lstrip().startswith("=")
    if len(op._results) != has_result or not _accounts_for(names[has_result:], op, reads, line[1]):
        return None
    if template_of(op) and (op._regions or op.is_used):
        return None  # its arguments depend on what is in scope, and its type on earlier uses
    if op._regions and isinstance(op, Tightened) and reader.text.startswith('"', op._offset):
        return None  # its version may show only in its blocks' arguments, on later lines
    position = {name: 2 * i + 1 for i, name in enumerate(names)}
    body = _body(op, reads, position, line, reader.op_end) if op._regions else None
    end = line.end(1) - holes.location if holes.location else line.end()
    if body is None and (op._regions or reader.op_end != end or reader.pos != line.end()):
        return None
    if is_open_ended(op, line) and not reader.peek("}"):
        return None
    successors = _successor_places(reader, op, line[1]) if holes.has_blocks else ()
    if successors is None or len(successors) != len(op._successors):
        return None
    return Shape(
        type(op),
        tuple([(position[operand.name or ""], operand._type) for operand in op._operands]),
        tuple([result._type for result in op._results]),
        op._attributes,
        op._offset - line.start() - (len(items[1]) if has_result else 0),
        body,
        successors,
        varying_attribute(op, holes),
        reader.claims[-1].types if reader.claims and reader.claims[-1].about is op else (),
        is_sound=is_valid_anywhere(op),
    )
