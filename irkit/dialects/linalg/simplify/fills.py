"""A tensor that is filled with one value stays so however it is rearranged."""

from __future__ import annotations

from irkit import ir
from irkit.define import constant_of
from irkit.dialects import linalg, tensor
from irkit.dialects.linalg.building import cast_to, evaluate, sizes_of
from irkit.dialects.linalg.maps import element_of
from irkit.rewrite import Declined, Rewrite, Rewriter, simplify


def fill_of(value: ir.Value) -> ir.Value | None:
    """The value of every element, if a `linalg.fill` set them."""
    return value.op.inputs[0] if isinstance(value.op, linalg.Fill) else None


def are_equal(a: ir.Value | None, b: ir.Value | None) -> bool:
    return a is b or (a is not None and b is not None and (constant_of(a) or a) is constant_of(b))


def _before_fill(value: ir.Value) -> ir.Value:
    return value.op.inits[0] if isinstance(value.op, linalg.Fill) else value


@simplify.add
def extract_from_fill(op: tensor.Extract, rewriter: Rewriter) -> Rewrite:
    """fill(x)[i] -> x"""
    return fill_of(op.tensor)


@simplify.add
def fill_instead(op: linalg.Copy | linalg.Transpose | linalg.Pack, rewriter: Rewriter) -> Rewrite:
    """copy(fill(x)) -> fill(x), and likewise for transpose and pack"""
    if (value := fill_of(op.inputs[0])) is None:
        return None
    if value.type is not element_of(op.inits[0]):
        return Declined("the copy converts the elements")
    if isinstance(op, linalg.Pack) and not are_equal(op.padding_value or value, value):
        return Declined("it pads with another value")
    return linalg.Fill.of([value], op.inits)


@simplify.add
def copy_over_fill(op: linalg.Copy, rewriter: Rewriter) -> None:
    """copy outs(fill outs(t)) -> copy outs(t)"""
    op.set_operand(1, _before_fill(op.inits[0]))


@simplify.add
def reshape_before_fill(op: tensor.Regrouping, rewriter: Rewriter) -> Rewrite:
    """reshape(fill outs(t)) -> fill outs(reshape(t))"""
    if (value := fill_of(op.source)) is None:
        return None
    return linalg.Fill.of([value], [rewriter.emit(op.clone({op.source: _before_fill(op.source)}))])


@simplify.add
def concat_before_fill(op: tensor.Concat, rewriter: Rewriter) -> Rewrite:
    """concat(fill(x), fill(x)) -> fill(x)"""
    value = fill_of(op.inputs[0])
    if value is None or not all(are_equal(fill_of(part), value) for part in op.inputs):
        return None
    joined = rewriter.emit(op.clone({part: _before_fill(part) for part in op.inputs}))
    return linalg.Fill.of([value], [joined])


@simplify.add
def pad_fill(op: tensor.Pad, rewriter: Rewriter) -> Rewrite:
    """pad(fill(x)) with x -> fill(x)"""
    if (value := fill_of(op.source)) is None or op.nofold:
        return None
    if not are_equal(op.padding_value, value):
        return Declined("it pads with another value")
    total, type = ir.AffineDim(0) + ir.AffineDim(1) + ir.AffineDim(2), op.result.type
    terms = zip(op.mixed_low, op.mixed_high, sizes_of(op.source, rewriter), strict=True)
    sizes = [
        evaluate(total, parts, rewriter) if size == ir.DYNAMIC else size
        for size, parts in zip(type.shape, terms, strict=True)
    ]
    empty = rewriter.emit(tensor.Empty.of(sizes, type.element, type.encoding))
    return cast_to(rewriter.emit(linalg.Fill.of([value], [empty])), type, rewriter)


def _box(op: tensor.InsertSlice) -> list[range] | None:
    """The indices from the first to the last that an insertion writes, if they are known."""
    lists = op.static_offsets, op.static_sizes, op.static_strides
    if any(ir.DYNAMIC in each for each in lists) or min(op.static_strides, default=1) < 1:
        return None
    return [range(at, at + (size - 1) * step + 1) for at, size, step in zip(*lists, strict=True)]


def _are_apart(a: tensor.InsertSlice, b: tensor.InsertSlice) -> bool:
    pairs = zip(_box(a) or (), _box(b) or (), strict=False)
    return any(x.stop <= y.start or y.stop <= x.start for x, y in pairs)


@simplify.add
def insert_unpadded(op: tensor.InsertSlice, rewriter: Rewriter) -> Rewrite:
    """insert_slice(pad(t) with x) into fill(x) -> insert_slice(t) into fill(x)"""
    pad, under = op.source.op, op.dest
    if not isinstance(pad, tensor.Pad) or pad.nofold:
        return None
    if op.dropped or set(op.static_strides) - {1}:
        return Declined("the insertion is strided, or adds dimensions")
    while isinstance(earlier := under.op, tensor.InsertSlice) and _are_apart(op, earlier):
        under = earlier.dest
    if pad.padding_value is None or not are_equal(fill_of(under), pad.padding_value):
        return Declined("what it overwrites is not known to equal the padding")
    total = ir.AffineDim(0) + ir.AffineDim(1)
    pairs = zip(pad.mixed_low, op.mixed_offsets, strict=True)
    offsets = [evaluate(total, pair, rewriter) for pair in pairs]
    sizes = sizes_of(pad.source, rewriter)
    return tensor.InsertSlice.of(pad.source, op.dest, offsets, sizes, op.mixed_strides)
