"""Fourier transforms, by Stockham's algorithm: one nest for each prime factor of a length."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from irkit import ir
from irkit.dialects import stablehlo
from irkit.dialects.linalg.maps import element_of, shape_of
from irkit.lowerings.linalg.rewriter import patterns, tensor_type, whole
from irkit.lowerings.linalg.shaping import sliced
from irkit.rewrite import Rewrite

if TYPE_CHECKING:
    from irkit.lowerings.linalg.rewriter import LinalgRewriter
    from irkit.lowerings.linalg.scalars import Scalar


def _merge(
    rewriter: LinalgRewriter, source: ir.Value, axis: int, done: int, factor: int, sign: int
) -> ir.Value:
    """From transforms of length `done`, interleaved, to those that are `factor` times as long."""
    type = tensor_type(source)
    length = done * factor
    count = type.shape[axis] // length

    def body(_: Scalar, total: Scalar) -> Scalar:
        *at, term = rewriter.counters(range(type.rank + 1))
        frequency, which = at[axis] / count, at[axis] % count
        at[axis] = (frequency % done * factor + term) * count + which
        angle = (frequency * term % length).to(ir.f64) * (sign * math.tau / length)
        turn = angle.apply("cos").with_imaginary(angle.apply("sin")).to(type.element)
        return total + rewriter.element(source, at) * turn

    terms, zero = rewriter.extent([factor], type.rank), rewriter.constant(type.element, 0)
    return rewriter.nest([type], [terms], body, [zero])[0]


def _transform(rewriter: LinalgRewriter, source: ir.Value, axis: int, sign: int) -> ir.Value:
    done, factor = 1, 2
    while (left := shape_of(source)[axis] // done) > 1:
        while left % factor:
            factor += 1
        source = _merge(rewriter, source, axis, done, factor, sign)
        done *= factor
    return source


def _mirrored(rewriter: LinalgRewriter, half: ir.Value, shape: tuple[int, ...]) -> ir.Value:
    """The whole spectrum of a real signal, whose second half is the conjugate of its first."""

    def body() -> Scalar:
        *at, last = rewriter.counters(range(len(shape)))
        element = rewriter.element(half, [*at, last.min(shape[-1] - last)])
        return (last > shape[-1] // 2).choose(element.apply("conj"), element)

    return rewriter.compute([], body, tensor_type(half).replace(shape=shape))


@patterns.add
def lower_fft(op: stablehlo.Fft, rewriter: LinalgRewriter) -> Rewrite:
    """fft(a) -> a generic for each prime factor of each length"""
    [value], type = op.operands, tensor_type(op.result)
    *others, last = range(type.rank - len(op.fft_length), type.rank)
    if op.fft_type in ("FFT", "RFFT"):
        value = rewriter.converted_to(value, element_of(value), type.element)
        value = sliced(rewriter, _transform(rewriter, value, last, -1), type.shape)
        for axis in others:
            value = _transform(rewriter, value, axis, -1)
        return value
    for axis in others:
        value = _transform(rewriter, value, axis, 1)
    if op.fft_type == "IRFFT":
        value = _mirrored(rewriter, value, type.shape)
    value, scale = _transform(rewriter, value, last, 1), 1 / math.prod(op.fft_length)
    return rewriter.compute([whole(value)], lambda x: x.to(type.element) * scale)
