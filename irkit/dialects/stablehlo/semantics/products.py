"""Matrix products and convolutions."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from irkit import ir
from irkit.dialects import stablehlo as hlo
from irkit.dialects.stablehlo.families import element, part_type, without
from irkit.dialects.stablehlo.semantics.casts import convert
from irkit.dialects.stablehlo.semantics.running import integers_in, numbers_in, plans, runs
from irkit.dialects.stablehlo.semantics.shapes import flip
from irkit.interpret.errors import UndefinedBehavior
from irkit.interpret.tensors.convolving import convolve, matmul, transpose, zeros
from irkit.interpret.tensors.values import Tensor, from_array

if TYPE_CHECKING:
    from irkit.interpret.machine import Machine
    from irkit.interpret.tensors.numbers import Array


def _sum_type(op: Any) -> ir.Type:
    """Floats have at least single precision."""
    type = element(op.result)
    if not isinstance(part_type(type), ir.FloatType):
        return ir.i64 if type is ir.i1 else type
    parts = {part_type(element(each)) for each in (op.result, *op.operands)}
    wide = ir.f64 if ir.f64 in parts else ir.f32
    return ir.ComplexType(wide) if isinstance(type, ir.ComplexType) else wide


def _accumulating(machine: Machine, op: Any, *factors: Tensor) -> list[Tensor]:
    return [convert(machine, factor, _sum_type(op)) for factor in factors]


def _start(machine: Machine, factor: Tensor) -> Tensor | None:
    """With one, sums are taken in the order of loops. That is slow, and suits a strict run."""
    return zeros(factor.element) if machine.is_strict else None


def _grouping(shape: Sequence[int], *groups: Sequence[int]) -> Callable[[Array], Array]:
    """Makes one dimension of each group."""
    sizes = [math.prod([shape[axis] for axis in group]) for group in groups]
    order = [axis for group in groups for axis in group]
    return lambda array: array.transpose(order).reshape(sizes)


@plans(hlo.DotGeneral, hlo.Dot)
def dot_general(machine: Machine, op: Any) -> Callable[[Tensor, Tensor], Tensor]:
    numbers, (first, second) = op.dot_dimension_numbers, [x.type.shape for x in op.operands]
    batch = numbers.lhs_batching_dimensions, numbers.rhs_batching_dimensions
    summed = numbers.lhs_contracting_dimensions, numbers.rhs_contracting_dimensions
    rows = without(range(len(first)), batch[0] + summed[0])
    columns = without(range(len(second)), batch[1] + summed[1])
    left = _grouping(first, batch[0], rows, summed[0])
    right = _grouping(second, batch[1], summed[1], columns)
    shape = [*[first[i] for i in (*batch[0], *rows)], *[second[i] for i in columns]]
    wide, target = _sum_type(op), element(op.result)

    def run(lhs: Tensor, rhs: Tensor) -> Tensor:
        lhs, rhs = convert(machine, lhs, wide).moved(left), convert(machine, rhs, wide).moved(right)
        found = matmul(machine, lhs, rhs, _start(machine, lhs))
        return convert(machine, found.reshaped(shape), target)

    return run


@runs(hlo.Einsum, hlo.UnaryEinsum)
def einsum(machine: Machine, op: Any, *operands: Tensor) -> Tensor:
    factors = _accumulating(machine, op, *operands)
    try:
        with np.errstate(all="ignore"):
            found = np.einsum(op.einsum_config, *map(numbers_in, factors), optimize=True)
    except ValueError:
        shapes = " and ".join([str(list(x.shape)) for x in factors])
        raise UndefinedBehavior(f"has a formula that does not fit {shapes}") from None
    machine.charge_array(found.size + sum(x.size for x in factors), 4)
    result = convert(machine, from_array(np.asarray(found), factors[0].element), element(op.result))
    return result.poisoned() if any(x.report_poison(machine) for x in factors) else result


def _split(tensor: Tensor, axis: int, count: int) -> Tensor:
    """The groups along one dimension become a new first dimension."""
    shape = (*tensor.shape[:axis], count, tensor.shape[axis] // count, *tensor.shape[axis + 1 :])
    return tensor.reshaped(shape).moved(lambda array: np.moveaxis(array, axis, 0))


@runs(hlo.Convolution, hlo.DynamicConv)
def convolution(machine: Machine, op: Any, lhs: Tensor, rhs: Tensor, *given: Tensor) -> Tensor:
    padding = integers_in(machine, given[0], "its padding").tolist() if given else op.padding
    window, (lhs, rhs) = op.window_for(rhs.shape, padding), _accumulating(machine, op, lhs, rhs)
    (batch, feature, *space), (inputs, outputs, *taps), order = op.dimension_numbers.orders
    source, kernel = (
        transpose(lhs, [batch, *space, feature]),
        transpose(rhs, [*taps, inputs, outputs]),
    )
    kernel = flip(kernel, [axis for axis, is_on in enumerate(op.window_reversal or ()) if is_on])
    groups, last = op.feature_group_count * op.batch_group_count, len(space) + 1
    source = _split(source, 0 if op.batch_group_count > 1 else last, groups)
    kernel, start = _split(kernel, last, groups), _start(machine, lhs)
    start = start and start.broadcast((groups, 1, kernel.shape[-1]))
    _, strides, edges, spread, gaps = window
    found = convolve(machine, source, kernel, strides, edges, spread, gaps, start)
    others = [[axis] for axis in range(2, last + 1)]
    found = found.moved(_grouping(found.shape, [1], [0, last + 1], *others))
    return convert(machine, transpose(found, np.argsort(order).tolist()), element(op.result))
