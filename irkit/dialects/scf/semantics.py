"""Structured control flow becomes Python's own. Parallel loops run in order."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irkit import ir
from irkit.dialects import scf
from irkit.interpret.errors import UndefinedBehavior
from irkit.interpret.loop_nests import index_maps
from irkit.interpret.loops import Counts, carry_through, grid_loop
from irkit.interpret.numbers import signed, width_of
from irkit.interpret.semantics import emits, leave

if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from irkit.interpret.compiler import Compiler, Operand
    from irkit.interpret.loop_nests import Applied

emits(scf.Yield, scf.Condition, scf.Reduce, scf.ReduceReturn)(leave)


@emits(scf.If)
def if_(op: scf.If, code: Compiler) -> None:
    code.forbid_poison([op.condition], "branches on")
    code.if_else(code[op.condition], op.then, op.otherwise)


@emits(scf.IndexSwitch)
def index_switch(op: scf.IndexSwitch, code: Compiler) -> None:
    regions = [op.default, *op.case_regions]
    for position in code.switch(op.selector, op.cases):
        code.region(regions[position], op.outputs)


@emits(scf.ExecuteRegion)
def execute_region(op: scf.ExecuteRegion, code: Compiler) -> None:
    code.region(op.body, op.outputs)


def _signed_range(lower: int, upper: int, step: int) -> range:
    if step <= 0 and lower < upper:
        raise UndefinedBehavior(f"has the step {step}, which is not positive")
    return range(lower, upper, max(step, 1))


def _unsigned_range(width: int, *bounds: int) -> Iterator[int]:
    return (signed(i, width) for i in _signed_range(*[bound % (1 << width) for bound in bounds]))


def _range(code: Compiler, bounds: Sequence[Operand], unsigned_width: int = 0) -> Counts:
    code.forbid_poison(bounds, "has a bound that is")
    if unsigned_width:
        return Counts(code.call(_unsigned_range, unsigned_width, *bounds))
    start, stop, step = map(code.term, bounds)
    counter = range if isinstance(step, int) and step > 0 else _signed_range
    return Counts.between(code.call(counter, *bounds), start, stop, step)


@emits(scf.For)
def for_(op: scf.For, code: Compiler) -> None:
    counts = _range(code, [op.lower, op.upper, op.step], op.is_unsigned * width_of(op.step.type))
    carry_through(code, op.body, op.inits, counts)


def _bounds(op: scf.For) -> list[Applied]:
    if op.is_unsigned or op.step.type is not ir.index:
        return []
    return [(ir.AffineMap.identity(1), [bound]) for bound in (op.lower, op.upper, op.step)]


index_maps[scf.For.name] = _bounds


@emits(scf.While)
def while_(op: scf.While, code: Compiler) -> None:
    going = code.temporary()
    code.assign(op.before.arguments, op.inits)
    with code.loop("while True"):
        code.region(op.before, [going, *op.after.arguments])
        code.op = op.test
        code.forbid_poison([going], "branches on")
        code.op = op
        code.add(f"if not {going}: break")
        code.region(op.after, op.before.arguments)
    code.assign(op.outputs, op.after.arguments)


@emits(scf.Parallel)
def parallel(op: scf.Parallel, code: Compiler) -> None:
    ranges = [_range(code, axis) for axis in zip(op.lowers, op.uppers, op.steps, strict=True)]
    parts = [code.temporary() for _ in op.outputs]
    code.assign(op.outputs, op.inits)
    with grid_loop(code, op.body.arguments, ranges):
        code.region(op.body, parts)
        reductions = op.body.entry.terminator.regions
        for total, part, reduction in zip(op.outputs, parts, reductions, strict=True):
            code.assign(reduction.arguments, [total, part])
            code.region(reduction, [total])


@emits(scf.Forall)
def forall(op: scf.Forall, code: Compiler) -> None:
    rank = len(op.static_lowers)
    counters, shared = op.body.arguments[:rank], op.body.arguments[rank:]
    ranges = [_range(code, axis) for axis in zip(*op.bounds, strict=True)]
    code.assign(shared, op.shared)
    with grid_loop(code, counters, ranges):
        code.region(op.body)
    code.assign(op.outputs, shared)


@emits(scf.InParallel)
def in_parallel(op: scf.InParallel, code: Compiler) -> None:
    for update in op.body.entry:
        code.run(update)
