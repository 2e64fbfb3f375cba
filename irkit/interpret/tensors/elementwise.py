"""An elementwise op whose operands are tensors."""

from __future__ import annotations

from functools import lru_cache
from typing import TYPE_CHECKING, Any

from irkit import ir
from irkit.interpret.errors import UndefinedBehavior
from irkit.interpret.numbers import width_of
from irkit.interpret.tensors.kernels import ArrayKernel
from irkit.interpret.tensors.values import Tensor, fitting, require_room

if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from irkit.interpret.compiler import Compiler
    from irkit.interpret.machine import Machine
    from irkit.interpret.scalars import Kernel


def emit_on_tensors(op: ir.Op, code: Compiler, scalar_kernel: Kernel | None) -> None:
    """A scalar operand serves every element."""
    make = _runner if scalar_kernel else _shared_runner  # a given kernel may hold on to its op
    run = make(ArrayKernel.of(op, scalar_kernel), ir.types_of(op._results))
    machine = code.bind("machine", code.machine)
    code.give(f"{code.bind('elementwise', run)}({machine}, {code.join(op._operands)})")


def _broadcast(values: Sequence[Any], types: Sequence[ir.Type]) -> list[Tensor]:
    shape, *others = {value.shape: None for value in values if isinstance(value, Tensor)}
    if others:
        raise UndefinedBehavior(
            f"has operands of different shapes: {list(shape)} and {list(others[0])}"
        )
    return [
        value if isinstance(value, Tensor) else Tensor.full(value, type, shape)
        for value, type in zip(values, types, strict=True)
    ]


def _runner(compute: ArrayKernel, types: Sequence[Any]) -> Callable[..., Any]:
    widest = max(compute.outputs, key=width_of)
    widens = widest not in compute.inputs
    static = types[0].shape if len(types) == 1 and isinstance(types[0], ir.TensorType) else None

    def run(machine: Machine, *values: Any) -> Any:
        operands: Sequence[Tensor] = values
        for value in values:
            if type(value) is not Tensor or value.shape != values[0].shape:
                operands = _broadcast(values, compute.inputs)
                break
        if widens:
            require_room(machine, operands[0].shape, widest)
        results = compute(machine, operands)
        if results[0].shape != static:
            results = list(map(fitting, results, types))
        return results[0] if len(results) == 1 else results

    return run


_shared_runner = lru_cache(maxsize=1024)(_runner)
