"""Sums and other folds of whole arrays."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np

from irkit import ir
from irkit.interpret.tensors.numbers import NATIVE_FLOATS, wrap
from irkit.interpret.tensors.values import Tensor, any_poison, spread

if TYPE_CHECKING:
    from collections.abc import Collection

    from irkit.interpret.machine import Machine
    from irkit.interpret.tensors.kernels import ArrayKernel
    from irkit.interpret.tensors.numbers import Array

_LONG_ROW = 256
"""From this length on, a call of NumPy for each row costs little."""
_PRODUCTS_PER_STEP = 4096
_PRODUCT = "bmk,bkn->bmn"


def is_reorderable(kernel: ArrayKernel) -> bool:
    return kernel.form is not None and kernel.form.is_associative and not kernel.flags


def _ordered_ufunc(kernel: ArrayKernel) -> np.ufunc | None:
    return kernel.form.ufunc if kernel.form and kernel.outputs[0] in NATIVE_FLOATS else None


def folds_quickly(kernel: ArrayKernel) -> bool:
    """Whether `fold` does better than to call the kernel for each row."""
    return is_reorderable(kernel) or _ordered_ufunc(kernel) is not None


def fold(machine: Machine, kernel: ArrayKernel, total: Tensor, rows: Tensor) -> Tensor:
    """`kernel(total, row)` for each row in turn, with the rounding that this order gives."""
    if not rows.size:
        return total
    if is_reorderable(kernel):
        while (half := rows.shape[0] // 2) > 0:
            if rows.shape[0] % 2:
                [total] = kernel(machine, [total, rows.part((-1,))])
            halves = [rows.part((slice(start, start + half),)) for start in (0, half)]
            [rows] = kernel(machine, halves)
    elif ufunc := _ordered_ufunc(kernel):
        machine.charge_array(rows.size)
        with np.errstate(all="ignore"):
            found = _accumulate(ufunc, total.data, rows.data)
        # A sum or product that has once left the finite numbers does not come back.
        if not kernel.flags or np.isfinite(found).all():
            marks = None if rows.poison is None else np.asarray(rows.poison.max(0))
            return Tensor(found, total.element, any_poison([total.poison, marks]))
    for number in range(rows.shape[0]):
        [total] = kernel(machine, [total, rows.part((number,))])
    return total


def _accumulate(ufunc: np.ufunc, start: Array, rows: Array) -> Array:
    """`ufunc.reduce` would go pairwise."""
    start = spread(start, rows.shape[1:])
    if start.size < _LONG_ROW:
        total = ufunc.accumulate(np.concatenate([start[None], rows]))[-1, ...].copy()
    else:
        total = start.copy()
        for row in rows:
            ufunc(total, row, out=total)
    if (is_nan := np.isnan(total)).any():
        total[is_nan & ~np.isnan(start) & ~np.isnan(rows).any(0)] = np.nan
    return total


def contract(machine: Machine, lhs: Tensor, rhs: Tensor, axes: Collection[int]) -> Tensor:
    """The sums over `axes` of the products of two tensors of one rank that broadcast together.

    The axes stay, with size 1. Integers are exact, and floats are summed in the order of BLAS.
    """
    shape = np.broadcast_shapes(lhs.shape, rhs.shape)
    summed, kept = sorted(axes), [axis for axis in range(len(shape)) if axis not in axes]
    left = [axis for axis in kept if rhs.shape[axis] == 1]
    right = [axis for axis in kept if lhs.shape[axis] == 1 and axis not in left]
    batch = [axis for axis in kept if axis not in left + right]

    def matrices(tensor: Tensor, rows: list[int], columns: list[int], absent: list[int]) -> Tensor:
        whole = tensor.broadcast([1 if axis in absent else n for axis, n in enumerate(shape)])
        counts = [math.prod([shape[axis] for axis in group]) for group in (batch, rows, columns)]
        return whole.moved(lambda x: x.transpose(batch + rows + columns + absent).reshape(counts))

    a, b = matrices(lhs, left, summed, right), matrices(rhs, summed, right, left)
    order = batch + left + right + summed
    sizes = [1 if axis in axes else shape[axis] for axis in order]
    sums = matrix_product(machine, a, b)
    return sums.moved(lambda x: x.reshape(sizes).transpose(np.argsort(order)))


def matrix_product(machine: Machine, lhs: Tensor, rhs: Tensor) -> Tensor:
    """Of shapes (batch, m, k) and (batch, k, n), with sums as `contract` takes them."""
    machine.charge_array(lhs.size * rhs.shape[2], _PRODUCTS_PER_STEP)
    data, summed = _product(machine, lhs.data, rhs.data, lhs.element), ((lhs, 2), (rhs, 1))
    if lhs.poison is rhs.poison is None:
        return Tensor(data, lhs.element)
    marks = [x.poison.max(axis, keepdims=True) for x, axis in summed if x.poison is not None]
    return Tensor(data, lhs.element, any_poison(marks))


def _product(machine: Machine, a: Array, b: Array, element: ir.Type) -> Array:
    if a.dtype.kind != "i":
        with np.errstate(all="ignore"):
            is_outer = a.shape[-1] == 1  # which `@` does not give to BLAS
            found: Array = np.einsum(_PRODUCT, a, b) if is_outer else _for_blas(a) @ _for_blas(b)
            least = np.minimum.reduce(found, None, initial=0)  # a NaN if there is one
        return np.where(np.isnan(found), np.nan, found) if least != least else found
    bound = a.shape[-1] * math.prod([max(int(x.max()), -int(x.min())) for x in (a, b)])
    if bound < 1 << 53:  # so every partial sum is exact as a float
        dtype = np.float32 if bound < 1 << 24 else np.float64
        return wrap((a.astype(dtype) @ b.astype(dtype)).astype(np.int64), element)
    machine.charge_array(a.size * b.shape[-1])
    return wrap(np.einsum(_PRODUCT, a, b), element)


def _for_blas(matrices: Array) -> Array:
    """It reads a transposed matrix where it lies."""
    return (
        matrices if matrices.swapaxes(1, 2).flags.c_contiguous else np.ascontiguousarray(matrices)
    )
