"""Operands and results that a generic op does not need."""

from __future__ import annotations

from irkit import ir
from irkit.define import is_removable
from irkit.dialects import linalg, tensor
from irkit.dialects.linalg.building import (
    Port,
    can_run_on,
    empty_like,
    ports_of,
    require_tensors,
    rewired,
)
from irkit.dialects.linalg.maps import projected_loops
from irkit.rewrite import PatternSet, Rewrite, Rewriter

patterns = PatternSet()


def _overwrites(op: linalg.Structured, position: int) -> bool:
    """Whether every element of an init is sure to be written."""
    if (loops := projected_loops(op.indexing_maps[position])) is None:
        return False
    return all(size > 0 for loop, size in enumerate(op.loop_ranges()) if loop not in loops)


@patterns.add
def forget_init(op: linalg.Generic, rewriter: Rewriter) -> None:
    """An init that is overwritten without being read becomes `tensor.empty`."""
    require_tensors(op)
    for position in op.init_positions():
        init = op.operands[position]
        is_needless = not op.reads(position) and not isinstance(init.op, tensor.Empty)
        is_sparse = str(init.type.encoding).startswith("#sparse_tensor")
        if is_needless and not is_sparse and _overwrites(op, position):
            op.set_operand(position, empty_like(init, rewriter))


def _is_dead(op: linalg.Generic, number: int, argument: ir.Value) -> bool:
    """Whether neither a result nor its init matters to anything else."""
    only_itself = argument.has_one_use and op.yielded[number] is argument
    return not op.results[number].is_used and (only_itself or not argument.is_used)


@patterns.add
def drop_operands(op: linalg.Generic, rewriter: Rewriter) -> Rewrite:
    """Operands that are unused or repeated go, and so do such results."""
    inputs, inits = ports_of(op)
    kept = dict.fromkeys([*inputs, *inits])
    twins: dict[Port, Port] = {}
    seen: dict[object, Port] = {}

    def drop(port: Port, is_unused: bool, key: object) -> None:
        if is_unused and can_run_on([x for x in kept if x is not port], len(op.iterator_types)):
            del kept[port]
        elif key and seen.setdefault(key, port) is not port:
            twins[port] = seen[key]
            del kept[port]

    for port in inputs:
        drop(port, not port.argument.is_used, port[:2])
    for number, port in enumerate(inits if op.results else ()):
        key = None if port.argument.is_used else (*port[:2], op.yielded[number])
        drop(port, _is_dead(op, number, port.argument), key)
    if len(kept) == len(op.operands):
        return None
    for port, twin in twins.items():
        port.argument.replace_uses(twin.argument)
    end, live = op.body.entry.terminator, [port for port in inits if port in kept]
    end.set_operands([end.operands[inits.index(port)] for port in live])
    inputs = [port for port in inputs if port in kept]
    new = rewriter.insert(rewired(op.body, inputs, live, op.iterator_types, op.attributes))
    for result, port in zip(op.results, inits, strict=False):
        if result.is_used:
            result.replace_uses(new.results[live.index(twins.get(port, port))])
    op.erase()
    return None


@patterns.add
def stop_unused_accumulation(op: linalg.Generic, rewriter: Rewriter) -> None:
    """yield f(init) -> yield init, for a result that is not used"""
    arguments = op.body.arguments[len(op.inputs) :]
    for result, argument, value in zip(op.results, arguments, op.yielded, strict=False):
        if result.is_used or not (argument.has_one_use and value.has_one_use):
            continue
        update = argument.users[0]
        if update.results == (value,) and update.parent is op and is_removable(update):
            update.replace_with([argument])
