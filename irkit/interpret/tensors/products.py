"""Matrix products that are added to a first value, and round as loops would."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from irkit import ir
from irkit.interpret.scalars import scalars
from irkit.interpret.tensors.kernels import ArrayKernel
from irkit.interpret.tensors.reductions import fold
from irkit.interpret.tensors.sweeps import MOST_ORDERED
from irkit.interpret.tensors.values import Tensor

if TYPE_CHECKING:
    from collections.abc import Sequence

    from irkit.interpret.machine import Machine

_MOST_TERMS = 1 << 18
"""How many products are held at once."""


def kernel_named(
    name: str, inputs: Sequence[ir.Type], output: ir.Type, **fields: Any
) -> ArrayKernel:
    """What an elementwise op such as `arith.addf` computes."""
    function = scalars.find(name)
    assert function is not None
    signature = tuple(inputs), (output,), frozenset[str](), tuple(fields.items())
    return ArrayKernel.of_function(function, *signature)


def arithmetic(name: str, element: ir.Type) -> ArrayKernel:
    """The "add" or "mul" of integers, floats or complex numbers."""
    if isinstance(element, ir.ComplexType):
        return kernel_named(f"complex.{name}", [element] * 2, element)
    suffix = "f" if isinstance(element, ir.FloatType) else "i"
    return kernel_named(f"arith.{name}{suffix}", [element] * 2, element)


def keeps_order(element: ir.Type, products: int) -> bool:
    """Integers have no need to, and large sums of floats that BLAS takes would be too slow."""
    is_large = products > MOST_ORDERED and element in (ir.f32, ir.f64)
    return isinstance(element, ir.FloatType) and not is_large


def add_in_order(machine: Machine, total: Tensor, lhs: Tensor, rhs: Tensor) -> Tensor:
    """`total + lhs @ rhs`, one product at a time. Both are batches of matrices with elements."""
    add, multiply = (arithmetic(name, total.element) for name in ("add", "mul"))
    columns = lhs.moved(lambda array: array.transpose(2, 0, 1)[..., None])
    rows = rhs.moved(lambda array: array.swapaxes(0, 1)[:, :, None])
    step = max(_MOST_TERMS // (lhs.shape[0] * lhs.shape[1] * rhs.shape[2]), 1)
    for first in range(0, lhs.shape[2], step):
        factors = [side.part((slice(first, first + step),)) for side in (columns, rows)]
        total = fold(machine, add, total, *multiply(machine, factors))
    return total
