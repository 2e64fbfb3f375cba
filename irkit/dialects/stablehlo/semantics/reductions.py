"""Reductions and pooling."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from irkit import ir
from irkit.dialects import stablehlo as hlo
from irkit.dialects.stablehlo.families import element, without
from irkit.dialects.stablehlo.semantics.calls import built_in
from irkit.dialects.stablehlo.semantics.casts import convert
from irkit.dialects.stablehlo.semantics.running import (
    Body,
    LiftedBody,
    emit_call,
    integers_in,
    runs,
)
from irkit.dialects.stablehlo.semantics.shapes import checked
from irkit.interpret.errors import Unsupported
from irkit.interpret.semantics import function_named
from irkit.interpret.tensors.arranging import concatenate
from irkit.interpret.tensors.convolving import slide, transpose
from irkit.interpret.tensors.kernels import ArrayKernel
from irkit.interpret.tensors.numbers import NATIVE_FLOATS, wrap
from irkit.interpret.tensors.reductions import fold, folds_quickly
from irkit.interpret.tensors.values import Tensor, make_room

if TYPE_CHECKING:
    from irkit.interpret.compiler import Compiler
    from irkit.interpret.machine import Machine

_MOST_IN_TURN = 16
"""Up to so many rows, any body takes them one after another. More are combined in pairs."""
_MOST_ADDED_IN_TURN = 4096
"""A longer sum of floats would lose too many digits that way."""


def sole_kernel(body: Body) -> ArrayKernel | None:
    """If the body is one commutative op on its two arguments."""
    if not isinstance(body, LiftedBody) or len(steps := body.lifted.steps) != 1:
        return None
    op, compute = steps[0]
    is_direct = {*op.operands} == {*body.block.arguments} and op.results == body.lifted.yielded
    return compute if is_direct and op.is_commutative and isinstance(compute, ArrayKernel) else None


def sole_ufunc(body: Body, *tensors: Tensor) -> np.ufunc | None:
    """If NumPy can stand in for the body on these."""
    kernel = sole_kernel(body)
    if kernel is None or kernel.form is None or any(x.poison is not None for x in tensors):
        return None
    type = kernel.outputs[0]
    return kernel.form.ufunc if type in NATIVE_FLOATS or isinstance(type, ir.IntegerType) else None


def fitted(data: Any, type: ir.Type) -> Tensor:
    """From what `sole_ufunc` gave."""
    return Tensor(wrap(data, type) if data.dtype.kind == "i" else data, type)


def widened(machine: Machine, tensors: Sequence[Tensor], op: ir.Op) -> list[Tensor]:
    """In the element types of the results."""
    return [convert(machine, x, element(y)) for x, y in zip(tensors, op.results, strict=True)]


def _each(tensors: Sequence[Tensor], *index: Any) -> list[Tensor]:
    return [tensor.part(index) for tensor in tensors]


def fold_rows(
    machine: Machine, body: Body, totals: Sequence[Tensor], rows: Sequence[Tensor]
) -> list[Tensor]:
    """Combine along the first dimension. A strict run goes in the order that loops would."""
    totals = [total.broadcast(rows[0].shape[1:]) for total in totals]
    kernel = sole_kernel(body)
    kernel = kernel if kernel and folds_quickly(kernel) else None
    most = _MOST_ADDED_IN_TURN if kernel else _MOST_IN_TURN
    while (count := rows[0].shape[0]) > most and not machine.is_strict:
        pairs = body(*_each(rows, slice(0, count - 1, 2)), *_each(rows, slice(1, count, 2)))
        rests = _each(rows, slice(count - count % 2, count))
        joined = zip(pairs, rests, strict=True)
        rows = [concatenate(machine, parts, 0) for parts in joined] if count % 2 else pairs
    if kernel:
        return [fold(machine, kernel, totals[0], rows[0])]
    for number in range(count):
        totals = body(*totals, *_each(rows, number))
    return totals


def _halves(machine: Machine, op: ir.Op, operands: Sequence[Tensor]) -> list[list[Tensor]]:
    count = len(operands) // 2
    return [widened(machine, half, op) for half in (operands[:count], operands[count:])]


@runs(hlo.Reduce)
def reduce(machine: Machine, op: hlo.Reduce, body: Body, *operands: Tensor) -> list[Tensor]:
    inputs, inits = _halves(machine, op, operands)
    shape, axes = inputs[0].shape, sorted(op.dimensions)
    order = [*axes, *without(range(len(shape)), axes)]
    sizes = (math.prod([shape[axis] for axis in axes]), *without(shape, axes))
    return fold_rows(machine, body, inits, [transpose(x, order).reshaped(sizes) for x in inputs])


def _running_total(window: hlo.Window, body: Body, input: Tensor, init: Tensor) -> Tensor | None:
    """JAX spells a cumulative sum as a window as long as the dimension, which is quadratic work."""
    wide = [axis for axis, size in enumerate(window.sizes) if size > 1]
    ufunc = sole_ufunc(body, input, init)
    if ufunc is None or len(wide) != 1 or init.data != ufunc.identity:
        return None
    [axis], steps = wide, {*window.strides, *window.base_dilations, *window.dilations}
    size, edges = input.shape[axis], window.padding[axis]
    is_plain = steps == {1} and sum(map(any, window.padding)) == 1 and window.sizes[axis] == size
    if not (is_plain and sorted(edges) == [0, size - 1]) or (edges[1] and body.machine.is_strict):
        return None
    body.machine.charge_array(input.size)
    flipped = () if edges[0] else (axis,)
    with np.errstate(all="ignore"):
        rows = ufunc(init.data, np.flip(input.data, flipped))
        return fitted(np.flip(ufunc.accumulate(rows, axis, rows.dtype), flipped), input.element)


@runs(hlo.ReduceWindow)
def reduce_window(machine: Machine, op: hlo.ReduceWindow, body: Body, *operands: Tensor) -> Any:
    return _pool(machine, op, op.window, body, operands)


def _exported_reduce_window(op: hlo.CustomCall, code: Compiler) -> None:
    """For symbolic shapes. The window is the last five operands, and the body a function."""
    count, callee = 2 * len(op.outputs), [*op.called_computations, None][0]
    if len(op.inputs) != count + 5 or not isinstance(callee, ir.SymbolRefAttr):
        raise Unsupported("does not have the operands and the body of a reduce_window")

    def run(machine: Machine, _: ir.Op, body: Body, *operands: Tensor) -> Any:
        lists = [integers_in(machine, x, "its window").tolist() for x in operands[count:]]
        sizes, strides, spread, gaps, padding = lists
        window = checked(
            hlo.Window.of, len(operands[0].shape), sizes, strides, padding, spread, gaps
        )
        return _pool(machine, op, window, body, operands[:count])

    emit_call(op, code, run, function_named(op, callee.root, code).regions)


built_in["stablehlo.dynamic_reduce_window"] = _exported_reduce_window


def _pool(
    machine: Machine, op: ir.Op, window: hlo.Window, body: Body, operands: Sequence[Tensor]
) -> Any:
    inputs, totals = _halves(machine, op, operands)
    if total := _running_total(window, body, inputs[0], totals[0]):
        return total
    views = [slide(machine, x, init, *window) for x, init in zip(inputs, totals, strict=True)]
    rank, count = len(window.sizes), math.prod(window.sizes)
    places = make_room(machine, views[0].shape[:rank], totals[0].element)
    views = [transpose(view, [*range(rank, 2 * rank), *range(rank)]) for view in views]
    if count > math.prod(places):
        make_room(machine, views[0].shape, totals[0].element)
        return fold_rows(machine, body, totals, [x.reshaped((count, *places)) for x in views])
    for offset in np.ndindex(*window.sizes):
        totals = body(*totals, *_each(views, *offset))
    return totals


@runs(hlo.Map)
def map_(machine: Machine, op: hlo.Map, body: Body, *inputs: Tensor) -> list[Tensor]:
    return body(*inputs)
