"""The parser's short cut: a line that differs from an earlier one only in its value names.

Large modules repeat a few hundred such shapes. The first lines of a shape go through the op's
own parser; what came out is remembered, and later lines only look up their operands. This works
for every op without regions or successors, in any syntax, and knows nothing about any of them.
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, NamedTuple

from irkit.text.scanner import SPACE, SUFFIX

if TYPE_CHECKING:
    from irkit import ir
    from irkit.ir.op import Attributes

_RESULT = rf"%{SUFFIX}(?::[0-9]+)?"
_NEXT_OP = rf'[}}^]|{_RESULT}(?:, {_RESULT})*+ =|"?[A-Za-z_]\w*+\.[A-Za-z_]|return\b|call @'

whole_line = re.compile(
    rf"(?![}}^])([^\n]{{1,1000}}+)(?<!\{{)\n{SPACE}(?={_NEXT_OP})", re.ASCII
).match
"""Matches a line that the next one cannot be a continuation of."""

split_at_values = re.compile(rf"(%{SUFFIX}(?:#[0-9]+)?)", re.ASCII).split
"""The names of values are the odd items; the even ones make up the shape."""


class Shape(NamedTuple):
    cls: type[ir.Op]
    operands: tuple[tuple[int, ir.Type], ...]
    """For each operand, the item that names it and the type it must have."""
    result_types: tuple[ir.Type, ...]
    attributes: Attributes
    name_offset: int
    """From the end of the result's name, or the start of the line, to the op's name."""
    needs_distinct_names: bool


def learn(op: ir.Op, items: list[str], start: int, merges_repeated_names: bool) -> Shape | None:
    """The shape of the line that `op` was read from, if other lines can be read by it."""
    names = items[1::2]
    has_result = len(op._results) == 1 and not items[0] and items[2].lstrip().startswith("=")
    if op._regions or op._successors or op._location or len(op._results) != has_result:
        return None
    position = {name: 2 * i + 1 for i, name in enumerate(names)}
    used = {operand.name for operand in op._operands}
    if len(position) != len(names) or used != set(names[has_result:]):
        return None  # a name is repeated, or is not an operand: it may be inside a string
    return Shape(
        type(op),
        tuple([(position[operand.name or ""], operand._type) for operand in op._operands]),
        tuple([result._type for result in op._results]),
        op._attributes,
        op._offset - start - (len(items[1]) if has_result else 0),
        merges_repeated_names,
    )
