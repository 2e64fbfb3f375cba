"""The complex ops that the body of a structured op can run on whole arrays."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from irkit import ir
from irkit.define.enums import promises_of
from irkit.dialects import complex as ops
from irkit.interpret.tensors import Tensor
from irkit.interpret.tensors.bodies import lifts
from irkit.interpret.tensors.numbers import Array, dtype_for
from irkit.interpret.tensors.values import any_poison

if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from irkit.interpret.machine import Machine
    from irkit.interpret.tensors.bodies import Compute

# Part by part, since NumPy's own product may be fused.
_PARTS: dict[type[ir.Op], Callable[..., tuple[Array, ...]]] = {
    ops.Create: lambda x, y: (x, y),
    ops.Re: lambda z: (z.real,),
    ops.Im: lambda z: (z.imag,),
    ops.Neg: lambda z: (-z.real, -z.imag),
    ops.Conj: lambda z: (z.real, -z.imag),
    ops.Add: lambda z, w: (z.real + w.real, z.imag + w.imag),
    ops.Sub: lambda z, w: (z.real - w.real, z.imag - w.imag),
    ops.Mul: lambda z, w: (z.real * w.real - z.imag * w.imag, z.real * w.imag + z.imag * w.real),
}


@lifts(*_PARTS)
def by_parts(op: ir.Op) -> Compute | None:
    result, formula = op.results[0].type, _PARTS[type(op)]
    if ops.part_type(result) not in (ir.f32, ir.f64) or promises_of(op) & {"nnan", "ninf"}:
        return None
    only_moves = isinstance(op, ops.Create | ops.Re | ops.Im)

    def compute(machine: Machine, operands: Sequence[Tensor]) -> list[Tensor]:
        with np.errstate(all="ignore"):
            parts = formula(*[operand.data for operand in operands])
        if not only_moves:
            parts = tuple([np.where(part != part, np.nan, part) for part in parts])
        data = np.asarray(parts[0])
        if len(parts) == 2:
            data = np.empty(np.broadcast_shapes(*map(np.shape, parts)), dtype_for(result))
            data.real, data.imag = parts
        machine.charge_array(data.size, per_step=32)
        return [Tensor(data, result, any_poison([operand.poison for operand in operands]))]

    return compute
