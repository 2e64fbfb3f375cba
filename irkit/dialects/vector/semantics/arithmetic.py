"""Products and reductions. Lanes are combined in order, starting from the accumulator."""

from __future__ import annotations

import math
from functools import reduce
from itertools import compress, repeat
from typing import TYPE_CHECKING, Any

from irkit import ir
from irkit.define.enums import promises_of
from irkit.dialects import vector
from irkit.dialects.arith.semantics import combiner, neutral
from irkit.dialects.math.semantics import fma
from irkit.dialects.vector.semantics.elements import outer_mask, strided
from irkit.interpret.lanes import check_mask
from irkit.interpret.layouts import dense_strides
from irkit.interpret.scalars import BROKEN_BY, kernel, scalar
from irkit.interpret.semantics import computes

if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from irkit.interpret.layouts import Lanes
    from irkit.interpret.machine import Machine

scalar(vector.FMA)(fma)


def _lanes(value: Any) -> Lanes:
    return value if isinstance(value, list) else [value]


def _along(shape: Sequence[int], dims: Sequence[int]) -> list[int]:
    """For each point of a shape, its place in a vector that has only some of the dimensions."""
    strides = dict(zip(dims, dense_strides([shape[dim] for dim in dims]), strict=True))
    return strided(tuple(shape), tuple([strides.get(dim, 0) for dim in range(len(shape))]))


def _accumulate(
    kind: str,
    acc: Any,
    type: ir.Type,
    updates: Iterable[tuple[int, Any]],
    active: Lanes | None,
) -> Any:
    """Combine each update into its place in the accumulator, where the mask is on."""
    combine, totals = combiner(kind, ir.element_type(type)), _lanes(acc).copy()
    for place, lane in updates if active is None else compress(updates, check_mask(active)):
        totals[place] = combine(totals[place], lane)
    return totals if isinstance(type, ir.VectorType) else totals[0]


@computes(vector.Reduction, active=outer_mask)
def reduction(
    machine: Machine, op: vector.Reduction, source: Lanes, acc: Any | None, active: Lanes | None
) -> Any:
    machine.charge(len(source))
    kind, type = op.kind, op.result.type
    taken = source if active is None else list(compress(source, check_mask(active)))
    total = reduce(combiner(kind, type), taken, neutral(kind, type) if op.acc is None else acc)
    if total is None or not taken or not isinstance(type, ir.FloatType):
        return total
    tests = [test for flag, test in BROKEN_BY.items() if flag in promises_of(op)]
    numbers = [*taken, total, acc or 0.0]
    return None if any(test(x) for test in tests for x in numbers) else total


@computes(vector.MultiReduction, active=outer_mask)
def multi_reduction(
    machine: Machine,
    op: vector.MultiReduction,
    source: Lanes,
    acc: Any | None,
    active: Lanes | None,
) -> Any:
    machine.charge(len(source))
    shape = op.source.type.shape
    places = _along(shape, [dim for dim in range(len(shape)) if dim not in op.reduction_dims])
    return _accumulate(op.kind, acc, op.result.type, zip(places, source, strict=True), active)


@computes(vector.Contract, active=outer_mask, shape=lambda op: [dim.size for dim in op.loop_dims])
def contract(
    machine: Machine,
    op: vector.Contract,
    lhs: Lanes,
    rhs: Lanes,
    acc: Any | None,
    active: Lanes | None,
    shape: Sequence[int],
    operand_loops: list[list[int]],
) -> Any:
    machine.charge(2 * math.prod(shape))
    machine.memory.require(100 * math.prod(shape))
    multiply = combiner("mul", ir.element_type(op.result.type))
    places = zip(*[_along(shape, loops) for loops in operand_loops], strict=True)
    updates = ((place, multiply(lhs[i], rhs[j])) for i, j, place in places)
    return _accumulate(op.kind, acc, op.result.type, updates, active)


@computes(vector.OuterProduct, active=outer_mask)
def outer_product(
    op: vector.OuterProduct, lhs: Lanes, rhs: Any | None, acc: Lanes | None, active: Lanes | None
) -> Any:
    type, pairs = op.result.type, [(x, y) for x in lhs for y in _lanes(rhs)]
    element = type.element
    if acc is not None and op.kind == "add" and isinstance(element, ir.FloatType):
        fused = kernel(fma, (element,) * 3, (element,))
        lanes = zip(pairs, acc, check_mask(active) if active else repeat(-1), strict=False)
        return [fused(x, y, total) if is_on else total for (x, y), total, is_on in lanes]
    multiply = combiner("mul", element)
    products = [multiply(x, y) for x, y in pairs]
    return products if acc is None else _accumulate(op.kind, acc, type, enumerate(products), active)


@computes(vector.Scan)
def scan(op: vector.Scan, source: Lanes, initial_value: Lanes) -> tuple[Lanes, Lanes]:
    """As in MLIR's lowering, the second result is the last slice of the first."""
    shape, dim = op.source.type.shape, op.reduction_dim
    combine, stride = combiner(op.kind, op.source.type.element), dense_strides(shape)[dim]
    result, last = source.copy(), initial_value.copy()
    for i, place in enumerate(_along(shape, [d for d in range(len(shape)) if d != dim])):
        if i // stride % shape[dim]:
            result[i] = combine(last[place], source[i if op.inclusive else i - stride])
        elif not op.inclusive:
            result[i] = last[place]
        last[place] = result[i]
    return result, last
