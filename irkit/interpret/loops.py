"""Emitting counted loops, for the dialects that have them."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from irkit import ir
    from irkit.interpret.compiler import Compiler


def carry_through(code: Compiler, body: ir.Region, inits: Sequence[ir.Value], counts: str) -> None:
    """A loop whose body takes the counter, then the values that it carries."""
    counter, *carried = body.arguments
    code.assign(carried, inits)
    with code.block(f"for {code[counter]} in {counts}"):
        code.region(body, carried)
    code.assign(code.op.results, carried)


def grid_header(code: Compiler, counters: Sequence[ir.Value], ranges: Sequence[str]) -> str:
    """The head of one loop over every point of several ranges."""
    return f"for [{code.join(counters)}] in {code.bind('grid', _grid)}({', '.join(ranges)})"


def _grid(*ranges: range) -> Iterator[list[int]]:
    """Unlike `itertools.product`, this does not write the ranges out, and they may be vast."""
    if not all(ranges):
        return
    point = [axis.start for axis in ranges]
    while True:
        yield point
        for position in reversed(range(len(ranges))):
            axis = ranges[position]
            point[position] += axis.step
            if point[position] < axis.stop:
                break
            point[position] = axis.start
        else:
            return
