"""A reshape next to a structured op moves to its other side, by splitting the op's loops."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irkit import ir
from irkit.define import effects_of
from irkit.dialects import arith, linalg, tensor
from irkit.dialects.arith.sizes import Size, as_value
from irkit.dialects.linalg.building import (
    cast_to,
    evaluate,
    expanded,
    loop_sizes,
    numbered,
    ports_of,
    require_tensors,
    rewired,
    sizes_of,
    with_operands,
)
from irkit.dialects.linalg.fusion.producers import is_used_once
from irkit.dialects.linalg.maps import projected_loops, projection, shape_of
from irkit.ir.shaped import compatible_sizes
from irkit.rewrite import Decline, Declined, PatternSet, Rewrite, Rewriter

if TYPE_CHECKING:
    from collections.abc import Sequence

patterns = PatternSet()


def _loops(op: linalg.Structured, position: int) -> list[int]:
    return projected_loops(op.indexing_maps[position]) or []


def _require_splittable(op: linalg.Structured, position: int, reshape: tensor.Regrouping) -> None:
    require_tensors(op)
    if any(projected_loops(map) is None for map in op.indexing_maps):
        raise Decline("a dimension of an operand is not one loop")
    if not reshape.reassociation:
        raise Decline("the operand has no dimension to split")
    if any(isinstance(v.type, ir.TensorType) and v.type.encoding for v in op.operands):
        raise Decline("a tensor has an encoding")
    # A reshape's two sides must agree on which sizes are static.
    sizes = dict(zip(_loops(op, position), shape_of(op.operands[position]), strict=True))
    for i, value in enumerate(op.operands):
        pairs = list(zip(_loops(op, i), shape_of(value), strict=True))
        if not compatible_sizes([sizes.get(loop, n) for loop, n in pairs], shape_of(value)):
            raise Decline("the static sizes disagree")


def _split_loops(
    op: linalg.Structured,
    position: int,
    reshape: tensor.Regrouping,
    sizes: Sequence[Size],
    rewriter: Rewriter,
) -> list[ir.Value]:
    """The results of `op`, computed on operands that are split as `reshape` splits one."""
    parts = [[size] for size in loop_sizes(op, rewriter)]
    for loop, group in zip(_loops(op, position), reshape.reassociation, strict=True):
        parts[loop] = [sizes[i] for i in group]
    numbers, (inputs, inits) = numbered(parts), ports_of(op)
    kinds = [kind for kind, part in zip(op.iterator_types, parts, strict=True) for _ in part]
    ports, own_parts = [], []
    for i, port in enumerate([*inputs, *inits]):
        own_parts.append([parts[loop] for loop in _loops(op, i)])
        is_given = i == position and isinstance(reshape, tensor.CollapseShape)
        value = reshape.source if is_given else port.value
        if not is_given and any(len(part) > 1 for part in own_parts[i]):
            value = expanded(value, own_parts[i], rewriter)
        map = projection(len(kinds), [n for loop in _loops(op, i) for n in numbers[loop]])
        ports.append(port._replace(value=value, map=map))
    for index in op.index_ops:
        with rewriter.at(index):
            rest = [rewriter.emit(linalg.Index(n)) for n in numbers[index.dim][1:]]
            total: Size = rewriter.emit(linalg.Index(numbers[index.dim][0]))
            for counter, size in zip(rest, parts[index.dim][1:], strict=True):
                total = _multiply_add(total, size, counter, rewriter)
            rewriter.replace(index, as_value(total, rewriter))
    count = len(inputs)
    if isinstance(op, linalg.Transpose):
        order = [n for i in op.permutation for n in numbered(own_parts[0])[i]]
        new: ir.Op = linalg.Transpose.of([ports[0].value], [ports[1].value], permutation=order)
    elif isinstance(op, linalg.Fill | linalg.Copy):
        new = with_operands(op, [port.value for port in ports])
    else:
        new = rewired(op.body, ports[:count], ports[count:], kinds)
    results = []
    for result, old, own in zip(
        rewriter.insert(new).results, op.results, own_parts[count:], strict=True
    ):
        if len(shape_of(result)) != len(own):
            result = rewriter.emit(tensor.CollapseShape.of(result, numbered(own)))
        results.append(cast_to(result, old.type, rewriter))
    return results


def _multiply_add(outer: Size, size: Size, inner: ir.Value, rewriter: Rewriter) -> Size:
    if isinstance(size, int):
        return evaluate(ir.AffineDim(0) + ir.AffineDim(1) * size, [inner, outer], rewriter)
    product = rewriter.emit(arith.MulI(as_value(outer, rewriter), size))
    return rewriter.emit(arith.AddI(product, inner))


@patterns.add
def expand_before_producer(op: tensor.ExpandShape, rewriter: Rewriter) -> Rewrite:
    """expand_shape(generic(a)) -> generic(expand_shape(a))"""
    if not isinstance(producer := op.source.op, linalg.Structured):
        return None
    if not is_used_once(producer):
        return Declined("the producer has other uses")
    position = producer.tied_positions()[op.source.index]
    _require_splittable(producer, position, op)
    if op.block is not producer.block or effects_of(producer):
        return Declined("the producer cannot move to where the reshape is")
    result = _split_loops(producer, position, op, op.mixed_sizes, rewriter)[op.source.index]
    while isinstance(result.op, tensor.Cast | tensor.CollapseShape):
        result = result.op.source
    rewriter.replace(op, cast_to(result, op.result.type, rewriter))
    producer.erase()
    return None


@patterns.add
def collapse_after_consumer(op: linalg.Structured, rewriter: Rewriter) -> Rewrite:
    """generic(collapse_shape(a)) -> collapse_shape(generic(a))"""
    for position, value in enumerate(op.inputs):
        if isinstance(reshape := value.op, tensor.CollapseShape) and value.has_one_use:
            _require_splittable(op, position, reshape)
            return _split_loops(op, position, reshape, sizes_of(reshape.source, rewriter), rewriter)
    return None
