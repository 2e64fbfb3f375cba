"""Emitting counted loops, for the dialects that have them."""

from __future__ import annotations

import math
from contextlib import nullcontext
from typing import TYPE_CHECKING, NamedTuple

from irkit.define import Call
from irkit.interpret.compiler import cost_of
from irkit.interpret.loop_nests import emit_attempt
from irkit.interpret.terms import bounds_of

if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence
    from contextlib import AbstractContextManager

    from irkit import ir
    from irkit.interpret.compiler import Compiler
    from irkit.interpret.terms import Bounds, Term

_FEW_TRIPS = 12
"""Fewer are charged sooner one by one."""


class Counts(NamedTuple):
    """What a counter runs through."""

    expression: str
    bounds: Bounds | None = None
    """Known only if the expression gives a `range`."""
    trips: int | None = None

    @classmethod
    def between(cls, expression: str, start: Term | int, stop: Term | int, step: object) -> Counts:
        """For an expression that is like `range(start, stop, step)`, and counts up."""
        first, last = bounds_of(start), bounds_of(stop)
        if not (first and last and first[0] < last[1]):
            return cls(expression)
        if not (isinstance(start, int) and isinstance(step, int) and step > 0):
            return cls(expression, (first[0], last[1] - 1))
        trips = -((start - last[1]) // step)
        return cls(expression, (start, start + (trips - 1) * step), trips)


def _note_counter(code: Compiler, counter: ir.Value, counts: Counts) -> None:
    code.facts.defined.add(code[counter])
    if counts.bounds:
        code.facts.bounds[code[counter]] = counts.bounds


def carry_through(
    code: Compiler, body: ir.Region, inits: Sequence[ir.Value], counts: Counts
) -> None:
    """A loop whose body takes the counter, then the values that it carries."""
    counter, *carried = body.arguments
    code.assign(carried, inits)
    _note_counter(code, counter, counts)
    expression = counts.expression
    is_plain = not any(op.regions or isinstance(op, Call) for op in body.entry)
    if is_plain and counts.bounds and (counts.trips or _FEW_TRIPS) >= _FEW_TRIPS:
        code.prepaid.add(body.entry)
        expression = code.call(code.machine.prepay, expression, cost_of(body.entry))
    attempt = emit_attempt(code)
    otherwise = code.block(f"if not {attempt}") if attempt else nullcontext()
    with otherwise, code.loop(f"for {code[counter]} in {expression}", counts.trips):
        code.region(body, carried)
    code.assign(code.op.results, carried)


def grid_loop(
    code: Compiler, counters: Sequence[ir.Value], axes: Sequence[Counts]
) -> AbstractContextManager[None]:
    """One loop over every point of several ranges."""
    for counter, counts in zip(counters, axes, strict=True):
        _note_counter(code, counter, counts)
    points = code.call(_grid, *[axis.expression for axis in axes])
    trips = math.prod([axis.trips or 0 for axis in axes]) or None
    return code.loop(f"for [{code.join(counters)}] in {points}", trips)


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
