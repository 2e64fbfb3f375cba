"""An elementwise op moves into the body of the op that uses its result."""

from __future__ import annotations

from itertools import chain, islice
from typing import TYPE_CHECKING

from irkit import ir
from irkit.define import effects_of
from irkit.dialects import affine, linalg
from irkit.dialects.linalg.building import Port, can_run_on, ports_of, rewired
from irkit.dialects.linalg.maps import is_permutation, projected_loops
from irkit.rewrite import Decline, Declined, PatternSet, Rewrite, Rewriter, asked, explain, leave

if TYPE_CHECKING:
    from collections.abc import Iterator

patterns, leftovers = PatternSet(), PatternSet()

LARGE = 32
"""Ops in a body."""


def _body_ops(op: linalg.Generic) -> Iterator[ir.Op]:
    inner = op.body.entry.first
    while inner is not None:
        yield inner
        inner = inner.next


def _dwarfs(op: linalg.Generic, other: linalg.Generic) -> bool:
    """Whether a body is large, and over twice another. Only the shorter is read to its end."""
    pairs = zip(
        islice(_body_ops(op), LARGE, None, 2), chain(_body_ops(other), [None]), strict=False
    )
    return any(theirs is None for _, theirs in pairs)


def is_large(op: ir.Op) -> bool:
    return isinstance(op, linalg.Generic) and any(islice(_body_ops(op), LARGE, None))


def is_used_once(producer: ir.Op) -> bool:
    used = [result for result in producer.results if result.is_used]
    return len(used) == 1 and used[0].has_one_use


def _loops_of_producer(producer: linalg.Generic, fused: Port) -> ir.AffineMap:
    """The map from the consumer's loops to the producer's, if the two can be fused."""
    if not is_used_once(producer):
        raise Decline("the producer has other uses, so it would be computed twice")
    if "reduction" in producer.iterator_types:
        raise Decline("the producer is a reduction")
    written = producer.indexing_maps[producer.tied_positions()[fused.value.index]]
    if not is_permutation(written):
        raise Decline("the producer does not write each element exactly once")
    if effects_of(producer):
        raise Decline("the producer's body touches memory")
    order = projected_loops(written) or []
    return fused.map.replace(
        results=tuple([fused.map.results[order.index(i)] for i in range(len(order))])
    )


def _join_bodies(producer: linalg.Generic, consumer: linalg.Generic) -> ir.Region:
    """Move the ops of one body to the other, but never many to join few."""
    first, second = producer.body.entry, consumer.body.entry
    if _dwarfs(consumer, producer):
        start = second.first
        for inner in first:
            second.insert(inner, start)
        return consumer.body
    for inner in second:
        first.insert(inner)
    return producer.body


def _fuse(
    op: linalg.Generic, position: int, producer: linalg.Generic, rewriter: Rewriter
) -> Rewrite:
    (inputs, inits), count = ports_of(op), len(op.iterator_types)
    fused = inputs[position]
    loops = _loops_of_producer(producer, fused)
    taken, spare = (
        [port._replace(map=port.map.compose(loops)) for port in ports]
        for ports in ports_of(producer)
    )
    # An init of the producer stays if the body reads it, or if nothing else bounds a loop.
    others = [*inputs[:position], *taken, *inputs[position + 1 :], *inits]
    kept = list(spare)
    for port in spare:
        rest = [other for other in kept if other is not port]
        if not port.argument.is_used and can_run_on([*others, *rest], count):
            kept = rest
    if not can_run_on([*others, *kept], count):
        raise Decline("the operands that would be left do not say how far each loop runs")
    if not all(is_permutation(port.map) for port in kept):
        # Its elements are visited repeatedly or not at all, so they must not be written.
        taken, kept = [*taken, *kept], []
    explain("The producer's result is used only here, element by element.", producer=producer)
    block, end = producer.body.entry, producer.body.entry.terminator
    if indices := producer.index_ops:
        with rewriter.at(block.first or block):
            counters = [rewriter.emit(linalg.Index(loop)) for loop in range(count)]
        for index in indices:
            with rewriter.at(index):
                counter = loops.replace(results=(loops.results[index.dim],))
                rewriter.replace(index, affine.Apply(counter, counters))
    yielded = end.operands
    end.erase()
    fused.argument.replace_uses(yielded[fused.value.index])
    body = _join_bodies(producer, op)
    block = body.entry
    also = [yielded[spare.index(port)] for port in kept]
    block.terminator.set_operands([*also, *block.terminator.operands])
    inputs[position : position + 1] = taken
    new = rewriter.insert(rewired(body, inputs, [*kept, *inits], op.iterator_types))
    op.replace_with(new.results[len(kept) :])
    producer.erase()
    return None


def _name_obstacle(op: linalg.Generic, producer: linalg.Generic) -> None:
    users = (user for result in producer.results for user in result.users)
    if user := next((user for user in users if user is not op), None):
        leave(op, "its producer, {producer}, is also used by {user}", producer=producer, user=user)
    else:
        leave(op, "it cannot take in its producer, {producer}", producer=producer)


def _fuse_first(op: linalg.Generic, rewriter: Rewriter, may_wait: bool) -> Rewrite:
    reasons = []
    for position, value in enumerate(op.inputs):
        if isinstance(producer := value.op, linalg.Generic):
            try:
                if may_wait and is_used_once(producer) and _dwarfs(producer, op):
                    raise Decline("the producer is far larger, so it is left until last")
                return _fuse(op, position, producer, rewriter)
            except Decline as refusal:
                reasons.append(f"for input #{position}, {refusal}")
                if op in asked():
                    _name_obstacle(op, producer)
    return Declined("; ".join(reasons) or "no input comes from a `linalg.generic`")


@patterns.add
def fuse_producer(op: linalg.Generic, rewriter: Rewriter) -> Rewrite:
    """generic { g } ins(generic { f } ins(a)) -> generic { g(f(x)) } ins(a)

    Each fusion reads the whole producer, so a long chain is joined in parts of like size.
    """
    return _fuse_first(op, rewriter, may_wait=True)


@leftovers.add(benefit=0)
def fuse_large_producer(op: linalg.Generic, rewriter: Rewriter) -> Rewrite:
    """generic { g } ins(generic { f } ins(a)) -> generic { g(f(x)) } ins(a), for a long f"""
    return _fuse_first(op, rewriter, may_wait=False)
