"""Fourier transforms, linear algebra and batch normalization, all in double precision."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from irkit import ir
from irkit.dialects import stablehlo as hlo
from irkit.dialects.stablehlo.families import element, without
from irkit.dialects.stablehlo.semantics.running import poisoned, runs
from irkit.interpret.tensors.numbers import Array
from irkit.interpret.tensors.values import Tensor, from_array

if TYPE_CHECKING:
    from irkit.interpret.machine import Machine


def in_doubles(
    machine: Machine, op: ir.Op, function: Callable[..., Any], operands: tuple[Tensor, ...]
) -> list[Tensor]:
    """Poison anywhere spoils every result."""
    machine.charge_array(sum(operand.size for operand in operands), 4)
    with np.errstate(all="ignore"):
        found = function(op, *[x.data.astype(np.result_type(x.data, np.float64)) for x in operands])
    is_spoiled = any(operand.report_poison(machine) for operand in operands)
    pairs = zip(found if isinstance(found, tuple) else [found], op.results, strict=True)
    return [poisoned(from_array(np.asarray(x), element(y)), is_spoiled) for x, y in pairs]


def _formula(cls: type[ir.Op]) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    def register(function: Callable[..., Any]) -> Callable[..., Any]:
        runs(cls)(lambda machine, op, *operands: in_doubles(machine, op, function, operands))
        return function

    return register


@_formula(hlo.Fft)
def fft(op: hlo.Fft, x: Array) -> Any:
    if not x.size or 0 in op.fft_length:
        return np.zeros(op.infer().shape)  # type: ignore[attr-defined]
    lengths = op.fft_length if "R" in op.fft_type else None
    transform = getattr(np.fft, op.fft_type.lower() + "n")
    return transform(x, lengths, range(-len(op.fft_length), 0))


def _adjoint(a: Array) -> Array:
    return np.swapaxes(a, -1, -2).conj()


def factor(a: Array, lower: bool) -> Array:
    """Column by column, so that only a matrix that is not positive definite gives NaN."""
    a, found = a if lower else _adjoint(a), np.zeros_like(a)
    for i in range(a.shape[-1]):
        column = a[..., i:, i : i + 1] - found[..., i:, :i] @ _adjoint(found[..., i : i + 1, :i])
        found[..., i:, i : i + 1] = column / np.sqrt(column[..., :1, :].real)
    found[np.isnan(found).any((-1, -2))] = np.nan
    return found if lower else _adjoint(found)


@runs(hlo.Cholesky)
def cholesky(machine: Machine, op: hlo.Cholesky, a: Tensor) -> Tensor:
    [found] = in_doubles(machine, op, lambda op, a: factor(a, op.lower), (a,))
    if not machine.is_strict:
        return found
    is_above = ~np.tri(a.shape[-1], dtype=bool)
    return poisoned(found, (is_above if op.lower else is_above.T) | np.isnan(found.data))


def substitute(
    a: Array, b: Array, left_side: bool, lower: bool, unit_diagonal: bool, transpose_a: str
) -> Array:
    """`x a = b` is `transpose(a) transpose(x) = transpose(b)`."""
    is_transposed = (transpose_a != "NO_TRANSPOSE") == left_side
    a = a.conj() if transpose_a == "ADJOINT" else a
    a, x = a.swapaxes(-1, -2) if is_transposed else a, b if left_side else b.swapaxes(-1, -2)
    is_lower, size = lower != is_transposed, a.shape[-1]
    for i in range(size) if is_lower else reversed(range(size)):
        row, solved = slice(i, i + 1), slice(i) if is_lower else slice(i + 1, size)
        x[..., row, :] -= a[..., row, solved] @ x[..., solved, :]
        if not unit_diagonal:
            x[..., row, :] /= a[..., row, row]
    return x if left_side else x.swapaxes(-1, -2)


@_formula(hlo.TriangularSolve)
def triangular_solve(op: hlo.TriangularSolve, a: Array, b: Array) -> Array:
    return substitute(a, b, op.left_side, op.lower, op.unit_diagonal, op.transpose_a)


def _across(op: hlo.BatchNorm, x: Array) -> tuple[int, ...]:
    return tuple(without(range(x.ndim), [op.feature_index]))


def _mean(op: hlo.BatchNorm, x: Array) -> Any:
    return x.sum(_across(op, x)) * x.shape[op.feature_index] / np.float64(x.size)


@_formula(hlo.BatchNormInference)
def normalize(op: hlo.BatchNorm, x: Array, *features: Array) -> Any:
    scale, offset, mean, variance = (np.expand_dims(row, _across(op, x)) for row in features)
    return (x - mean) / np.sqrt(variance + op.epsilon) * scale + offset


@_formula(hlo.BatchNormTraining)
def batch_norm_training(op: hlo.BatchNorm, x: Array, scale: Array, offset: Array) -> Any:
    mean = _mean(op, x)
    variance = _mean(op, (x - np.expand_dims(mean, _across(op, x))) ** 2)
    return normalize(op, x, scale, offset, mean, variance), mean, variance


@_formula(hlo.BatchNormGrad)
def batch_norm_grad(
    op: hlo.BatchNorm, x: Array, scale: Array, mean: Array, variance: Array, grad: Array
) -> Any:
    axes, deviation = _across(op, x), np.sqrt(variance + op.epsilon)
    unit = (x - np.expand_dims(mean, axes)) / np.expand_dims(deviation, axes)
    rows = scale / deviation, _mean(op, grad), _mean(op, grad * unit)
    gain, shift, slope = (np.expand_dims(row, axes) for row in rows)
    return gain * (grad - shift - unit * slope), (grad * unit).sum(axes), grad.sum(axes)
