"""What the parser remembers of a line, to read at once another that differs only in its names.

Large modules repeat a few hundred such shapes. The first lines of a shape go through the op's own
parser, and what came out is kept. That works in any syntax while knowing nothing of any, provided
that a `parse` depends on nothing but the text and the operands' types.
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, NamedTuple

from irkit import ir
from irkit.define.traits import ImplicitTerminator
from irkit.ir.op import Attributes
from irkit.text.read_numbers import DIGITS
from irkit.text.scanner import SPACE, SUFFIX
from irkit.text.templates import template_of

if TYPE_CHECKING:
    from collections.abc import Sequence

    from irkit.text.parser import Argument

_RESULT = rf"%{SUFFIX}(?::[0-9]+)?"
_OP_NAME = r'"?[A-Za-z_]\w*+\.[A-Za-z_]|return\b|call @'
_NEXT_OP = rf"(?=%{SUFFIX} =|[}}^]|{_RESULT}(?:, {_RESULT})*+ =|{_OP_NAME})"

whole_line = re.compile(rf"(?![}}^])([^\n]{{1,1000}}+)\n *+(?:|{SPACE}){_NEXT_OP}", re.ASCII).match
"""Matches a line that the next one cannot be a continuation of."""

next_op = re.compile(rf"(?:(?<=\s)|\r?\n{SPACE}){_NEXT_OP}", re.ASCII).match

split_at_values = re.compile(r"(%[A-Za-z0-9_$.#-]++)", re.ASCII).split
"""The names of values are the odd items; the even ones make up the shape."""

around_number = re.compile(rf"([^-0-9]*+)(?<=[ (])(-?)({DIGITS})( : .*)").match
"""Constants differ in their number too, so it is left out of their shape."""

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


Shape = tuple[type[ir.Op], Picks, tuple[ir.Type, ...], Attributes, int, bool, Body | None]
"""The class, operands, result types and attributes; the distance from the result's name to the
op's; whether no name may repeat; the regions. A plain tuple, because those unpack fastest."""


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
        if (
            "%" in then
            or "\n" in then
            or any(a.name not in position or a.location for a in read.arguments)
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


def learn(
    op: ir.Op,
    line: re.Match[str],
    items: list[str],
    end: int,
    reads: Sequence[RegionRead],
    merges_repeated_names: bool,
) -> Shape | None:
    """The shape of the line that `op` started on, if other lines can be read by it."""
    names = items[1::2]
    has_result = len(op._results) == 1 and not items[0] and items[2].lstrip().startswith("=")
    if op._successors or op._location or len(op._results) != has_result:
        return None
    if template_of(op) and (op._regions or op.is_used):
        return None  # its arguments depend on what is in scope, and its type on earlier uses
    position = {name: 2 * i + 1 for i, name in enumerate(names)}
    used = {operand.name for operand in op._operands}
    declared = {argument.name for read in reads for argument in read.arguments}
    if len(position) != len(names) or used | declared != set(names[has_result:]):
        return None  # a name is repeated, or is no value's: it may be inside a string
    body = _body(op, reads, position, line, end) if op._regions else None
    if body is None and (op._regions or end != line.end()):
        return None
    return (
        type(op),
        tuple([(position[operand.name or ""], operand._type) for operand in op._operands]),
        tuple([result._type for result in op._results]),
        op._attributes,
        op._offset - line.start() - (len(items[1]) if has_result else 0),
        merges_repeated_names,
        body,
    )
