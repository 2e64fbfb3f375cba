"""Softmax, rounded as its decomposition into structured ops is."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from irkit import ir
from irkit.dialects import linalg
from irkit.dialects.arith.semantics import addf, divf, maxnumf, subf
from irkit.interpret.errors import UndefinedBehavior, Unsupported
from irkit.interpret.layouts import MemRef
from irkit.interpret.scalars import scalars
from irkit.interpret.semantics import computes
from irkit.interpret.tensors import Tensor, load_tensor, store_tensor
from irkit.interpret.tensors.kernels import ArrayKernel
from irkit.interpret.tensors.reductions import fold

if TYPE_CHECKING:
    from irkit.interpret.machine import Machine
    from irkit.interpret.scalars import Kernel


def float_type(op: ir.Op) -> ir.FloatType:
    if not isinstance(element := ir.element_type(op.operands[0].type), ir.FloatType):
        raise Unsupported(f"has no defined meaning on '{element}'")
    return element


def binary(function: Kernel, element: ir.Type) -> ArrayKernel:
    return ArrayKernel.of_function(function, (element, element), (element,))


def require_same_shape(a: tuple[int, ...], b: tuple[int, ...]) -> None:
    if a != b:
        raise UndefinedBehavior(f"has shapes that disagree: {list(a)} and {list(b)}")


@computes(linalg.Softmax)
def softmax(machine: Machine, op: ir.Op, input: Any, output: Any, dimension: int) -> Tensor | None:
    element = float_type(op)
    source = load_tensor(machine, input, element) if isinstance(input, MemRef) else input
    require_same_shape(source.shape, output.sizes if isinstance(output, MemRef) else output.shape)

    def by_total(function: Kernel, rows: Tensor, combine: Kernel, start: float) -> Tensor:
        first = Tensor.full(start, element, rows.shape[1:])
        total = fold(machine, binary(combine, element), first, rows)
        return binary(function, element)(machine, [rows, total.broadcast(rows.shape)])[0]

    rows = source.moved(lambda array: np.moveaxis(array, dimension, 0))
    rows = by_total(subf, rows, maxnumf, -element.format.decode(element.format.largest))
    exp = scalars.find("math.exp")
    assert exp is not None
    [rows] = ArrayKernel.of_function(exp, (element,), (element,))(machine, [rows])
    result = by_total(divf, rows, addf, 0.0).moved(lambda array: np.moveaxis(array, 0, dimension))
    if isinstance(output, MemRef):
        store_tensor(machine, output, result)
    return result
