"""Pads and concatenations that merge, or whose types can say more than they do."""

from __future__ import annotations

from irkit import ir
from irkit.define.slices import Mixed
from irkit.dialects import affine, tensor
from irkit.dialects.arith.sizes import Size, known, known_unless_negative
from irkit.dialects.tensor.matching import as_type, before_forgetting
from irkit.dialects.tensor.types import keeps_static_sizes, ranked
from irkit.ir.shaped import compatible_sizes
from irkit.rewrite import Decline, Declined, Rewrite, Rewriter, simplify
from irkit.text import split_indices


@simplify.add
def concat_alone(op: tensor.Concat, rewriter: Rewriter) -> Rewrite:
    """concat(t) -> cast(t)"""
    return as_type(op.inputs[0], op.result.type) if len(op.inputs) == 1 else None


@simplify.add
def share_concat_sizes(op: tensor.Concat, rewriter: Rewriter) -> Rewrite:
    """A size that one input gives is cast onto the others, and onto the result."""
    inferred, inputs = tensor.concatenated_type(op.dim, op.inputs), []
    for value in op.inputs:
        shape = list(inferred.shape)
        shape[op.dim] = ranked(value).shape[op.dim]
        type = ranked(value).replace(shape=tuple(shape))
        inputs.append(value if type is value.type else rewriter.emit(tensor.Cast.of(value, type)))
    op.set_operands(inputs)
    type = ranked(op.result)
    if (shape := list(map(max, inferred.shape, type.shape))) == list(type.shape):
        return None
    new = tensor.Concat(op.dim, inputs, result_types=[type.replace(shape=tuple(shape))])
    return as_type(new.result, type)


def _padded(
    op: tensor.Pad, source: ir.Value, low: Mixed, high: Mixed, type: ir.TensorType
) -> ir.Value:
    """A pad with the same border, and with every static size that it or `type` gives."""
    inferred = tensor.padded_type(ranked(source), split_indices(low)[1], split_indices(high)[1])
    if not compatible_sizes(inferred.shape, type.shape):
        raise Decline("the static sizes disagree")
    refined = type.replace(shape=tuple(map(max, inferred.shape, type.shape)))
    new = op.of(source, low, high, op.body.take(), refined, op.nofold)
    return as_type(new.result, type)


@simplify.add
def pad_by_nothing(op: tensor.Pad, rewriter: Rewriter) -> Rewrite:
    """pad(t, 0, 0) -> cast(t)"""
    if any(known(edge) != 0 for edge in (*op.mixed_low, *op.mixed_high)):
        return None
    return Declined("it is marked nofold") if op.nofold else as_type(op.source, op.result.type)


@simplify.add
def pad_before_cast(op: tensor.Pad, rewriter: Rewriter) -> Rewrite:
    """pad(cast(t)) -> cast(pad(t)), if the cast only forgets"""
    if (source := before_forgetting(op.source)) is op.source:
        return None
    return _padded(op, source, op.mixed_low, op.mixed_high, op.result.type)


@simplify.add
def cast_pad(op: tensor.Cast, rewriter: Rewriter) -> Rewrite:
    """cast(pad(t) to a static size) -> pad(t) of that size"""
    pad = op.source.op
    if not isinstance(pad, tensor.Pad):
        return None
    if not keeps_static_sizes(op.source.type, op.result.type):
        return Declined("the cast forgets a size")
    if not op.source.has_one_use:
        return Declined("the padded tensor has other uses")
    rewriter.replace(op, _padded(pad, pad.source, pad.mixed_low, pad.mixed_high, op.result.type))
    pad.erase()
    return None


@simplify.add
def inline_constant_padding(op: tensor.Pad, rewriter: Rewriter) -> Rewrite:
    """pad(t, constant 1, constant 2) -> cast(pad(t, 1, 2)), if that makes a size static"""
    low, high = known_unless_negative(op.mixed_low), known_unless_negative(op.mixed_high)
    inferred = tensor.padded_type(ranked(op.source), split_indices(low)[1], split_indices(high)[1])
    if keeps_static_sizes(inferred, ranked(op.result).replace(encoding=None)):
        return None
    return _padded(op, op.source, low, high, op.result.type)


def _sum(a: Size, b: Size, rewriter: Rewriter) -> Size:
    terms = [known(a), known(b)]
    values = [term for term in terms if not isinstance(term, int)]
    constant = sum(term for term in terms if isinstance(term, int))
    if not values or (len(values) == 1 and not constant):
        return values[0] if values else constant
    total = sum(map(ir.AffineSymbol, range(len(values))), ir.AffineConstant(constant))
    return rewriter.emit(affine.Apply(ir.AffineMap(0, len(values), (total,)), values))


@simplify.add
def pad_once(op: tensor.Pad, rewriter: Rewriter) -> Rewrite:
    """pad(pad(t) with x) with x -> pad(t) with x"""
    inner = op.source.op
    if not isinstance(inner, tensor.Pad):
        return None
    if op.nofold or inner.nofold:
        return Declined("one is marked nofold")
    if op.padding_value is None or op.padding_value is not inner.padding_value:
        return Declined("the borders are not known to be one value")
    high, low = (
        [_sum(a, b, rewriter) for a, b in zip(ours, theirs, strict=True)]
        for ours, theirs in ((op.mixed_high, inner.mixed_high), (op.mixed_low, inner.mixed_low))
    )
    return op.of(inner.source, low, high, op.padding_value, op.result.type)
