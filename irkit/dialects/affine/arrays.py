"""Affine maps on whole arrays of indices."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from irkit import ir
from irkit.dialects import affine
from irkit.dialects.affine.semantics import lane_kernel
from irkit.interpret.tensors import Tensor
from irkit.interpret.tensors.bodies import lifts
from irkit.interpret.tensors.kernels import ArrayKernel
from irkit.interpret.tensors.spaces import evaluate

if TYPE_CHECKING:
    from collections.abc import Sequence

    from irkit.interpret.machine import Machine
    from irkit.interpret.tensors.bodies import Compute


def _bound(expr: ir.AffineExpr, largest: int) -> int:
    """No part of the expression is larger than this, if no input is larger than `largest`."""
    if isinstance(expr, ir.AffineBinary):
        lhs, rhs = _bound(expr.lhs, largest), _bound(expr.rhs, largest)
        return lhs * rhs if expr.operator == "*" else lhs + rhs
    return max(abs(expr.value) if isinstance(expr, ir.AffineConstant) else largest, 1)


@lifts(affine.Apply)
def apply(op: affine.Apply) -> Compute | None:
    one_by_one, dims = ArrayKernel.of(op, lane_kernel(op)), op.map.dims

    def compute(machine: Machine, operands: Sequence[Tensor]) -> list[Tensor]:
        arrays = [operand.data for operand in operands]
        largest = max([max(int(x.max()), -int(x.min())) for x in arrays])
        if _bound(op.expr, largest) >> 63 or any(x.poison is not None for x in operands):
            return one_by_one(machine, operands)
        found = evaluate(op.expr, arrays[:dims], arrays[dims:]) + np.zeros_like(arrays[0])
        machine.charge_array(found.size)
        return [Tensor(found, ir.index)]

    return compute if op.inputs else None
