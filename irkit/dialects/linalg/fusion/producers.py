"""An elementwise op moves into the body of the op that uses its result."""

from __future__ import annotations

from irkit import ir
from irkit.define import effects_of
from irkit.dialects import affine, linalg
from irkit.dialects.linalg.building import Port, can_run_on, ports_of, rewired
from irkit.dialects.linalg.maps import is_permutation, projected_loops
from irkit.rewrite import Decline, Declined, PatternSet, Rewrite, Rewriter, asked, explain, leave

patterns = PatternSet()


def _loops_of_producer(producer: linalg.Generic, fused: Port) -> ir.AffineMap:
    """The map from the consumer's loops to the producer's, if the two can be fused."""
    if sum(len(result.uses) for result in producer.results) != 1:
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
    # The consumer's ops move, since along a chain it is the producer that grows.
    for inner in op.body.entry:
        block.insert(inner)
    also = [yielded[spare.index(port)] for port in kept]
    block.terminator.set_operands([*also, *block.terminator.operands])
    inputs[position : position + 1] = taken
    new = rewriter.insert(rewired(producer.body, inputs, [*kept, *inits], op.iterator_types))
    op.replace_with(new.results[len(kept) :])
    producer.erase()
    return None


def _name_obstacle(op: linalg.Generic, producer: linalg.Generic) -> None:
    users = (user for result in producer.results for user in result.users)
    if user := next((user for user in users if user is not op), None):
        leave(op, "its producer, {producer}, is also used by {user}", producer=producer, user=user)
    else:
        leave(op, "it cannot take in its producer, {producer}", producer=producer)


@patterns.add
def fuse_producer(op: linalg.Generic, rewriter: Rewriter) -> Rewrite:
    """generic { g } ins(generic { f } ins(a)) -> generic { g(f(x)) } ins(a)"""
    reasons = []
    for position, value in enumerate(op.inputs):
        if isinstance(producer := value.op, linalg.Generic):
            try:
                return _fuse(op, position, producer, rewriter)
            except Decline as refusal:
                reasons.append(f"for input #{position}, {refusal}")
                if op in asked():
                    _name_obstacle(op, producer)
    return Declined("; ".join(reasons) or "no input comes from a `linalg.generic`")
