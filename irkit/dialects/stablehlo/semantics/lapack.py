"""The LAPACK routines that JAX calls on a processor to solve linear systems."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from irkit import ir
from irkit.dialects import stablehlo as hlo
from irkit.dialects.stablehlo.semantics.calls import built_in
from irkit.dialects.stablehlo.semantics.numerics import factor, in_doubles, substitute
from irkit.dialects.stablehlo.semantics.running import emit_call
from irkit.interpret.errors import Unsupported
from irkit.interpret.tensors.numbers import Array

if TYPE_CHECKING:
    from irkit.interpret.compiler import Compiler

_TRANSPOSES = {"N": "NO_TRANSPOSE", "T": "TRANSPOSE", "C": "ADJOINT"}
_MISFIT = "does not have the operands, results and settings that JAX gives this routine"


def _letter(op: ir.Op, name: str) -> str:
    for config in map(op.attributes.get, ("mhlo.backend_config", "backend_config")):
        code = config.mapping.get(name) if isinstance(config, ir.DictionaryAttr) else None
        if isinstance(code, ir.IntegerAttr):
            return chr(code.value % 128)
    raise Unsupported(_MISFIT)


def _potrf(op: ir.Op, a: Array) -> tuple[Array, ...]:
    found = factor(a, _letter(op, "uplo") == "L")
    return found, np.asarray(np.isnan(found).any((-1, -2)))


def _trsm(op: ir.Op, a: Array, b: Array) -> Array:
    side, triangle, diagonal, transpose = (
        _letter(op, n) for n in ("side", "uplo", "diag", "trans_x")
    )
    return substitute(a, b, side == "L", triangle == "L", diagonal == "U", _TRANSPOSES[transpose])


def _getrf(op: ir.Op, a: Array) -> tuple[Array, ...]:
    """Both factors in one matrix, the rows that were swapped in, and the first zero pivot."""
    batch, count = a.shape[:-2], min(a.shape[-2:])
    pivots, singular = np.zeros((*batch, count), int), np.zeros(batch, int)
    for at in np.ndindex(batch):
        matrix = a[at]
        for i in range(count):
            row = i + int(np.argmax(abs(matrix[i:, i].real) + abs(matrix[i:, i].imag)))
            matrix[[i, row]], pivots[(*at, i)] = matrix[[row, i]], row + 1
            if matrix[i, i] == 0:
                singular[at] = singular[at] or i + 1
                continue
            matrix[i + 1 :, i] /= matrix[i, i]
            matrix[i + 1 :, i + 1 :] -= np.outer(matrix[i + 1 :, i], matrix[i, i + 1 :])
    return a, pivots, singular


def _routine(name: str, function: Callable[..., Any]) -> None:
    def run(machine: Any, op: ir.Op, *operands: Any) -> Any:
        try:
            return in_doubles(machine, op, function, operands)
        except (TypeError, ValueError, LookupError):  # no verifier has seen a custom call's shapes
            raise Unsupported(_MISFIT) from None

    def emit(op: hlo.CustomCall, code: Compiler) -> None:
        emit_call(op, code, run)

    for precision in "sdcz":
        built_in[f"lapack_{precision}{name}_ffi"] = emit


_routine("potrf", _potrf)
_routine("trsm", _trsm)
_routine("getrf", _getrf)
