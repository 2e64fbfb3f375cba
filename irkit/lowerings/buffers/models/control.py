"""Conditionals, loops and branches. An op and its terminators change in one step."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from irkit import ir
from irkit.define import Branch, integer_of
from irkit.dialects import affine, scf, tensor
from irkit.dialects.arith.sizes import known
from irkit.lowerings.buffers.analysis.flow import arguments_of
from irkit.lowerings.buffers.interface import Access, Accesses, Carried, is_tensor
from irkit.lowerings.buffers.models.views import copy_into_slice
from irkit.lowerings.buffers.tables import accesses, layouts, lowerings
from irkit.rewrite import Declined, Rewrite

if TYPE_CHECKING:
    from irkit.lowerings.buffers.analysis.flow import Flow
    from irkit.lowerings.buffers.buffer_types import BufferTypes
    from irkit.lowerings.buffers.rewriter import BufferRewriter

_Edge = tuple[ir.Op, int, Sequence[ir.Value]]
"""An op passes its operands, from a position on, to these results or block arguments."""


def _edges(op: ir.Op) -> list[_Edge]:
    if isinstance(op, scf.For):
        end = op.body.entry.terminator
        return [
            (end, 0, op.carried),
            (op, 3, op.carried),
            (end, 0, op.results),
            (op, 3, op.results),
        ]
    if isinstance(op, scf.While):
        end, before, after = op.after.entry.terminator, op.before.arguments, op.after.arguments
        return [(op.test, 1, after), (end, 0, before), (op, 0, before), (op.test, 1, op.results)]
    ends = (block.last for region in op.regions for block in region)
    return [(end, 0, op.results) for end in ends if isinstance(end, scf.Yield)]


@layouts.add
def passed_layout(
    op: scf.RunsOnce | scf.For | scf.While, value: ir.Value, types: BufferTypes
) -> ir.Type:
    edges = [edge for edge in _edges(op) if edge[2] and edge[2][0].owner is value.owner]
    return types.merge(value, [op.operands[first + to.index(value)] for op, first, to in edges])


@lowerings.add
def pass_buffers(op: scf.RunsOnce | scf.For | scf.While, rewriter: BufferRewriter) -> None:
    """The op's results, its regions' arguments and what they yield become buffers."""
    entering = [value for region in op.regions for value in region.arguments]
    types = {x: rewriter.types.of(x) for x in (*entering, *op.results) if is_tensor(x)}
    if isinstance(op, scf.For | scf.While):  # one terminator feeds both, so they must agree
        again = op.carried if isinstance(op, scf.For) else op.after.arguments
        pairs = zip(op.results, again, strict=True)
        types |= {result: types[argument] for result, argument in pairs if result in types}
    for value, type in types.items():
        rewriter.retype(value, type)
    for sender, first, receivers in _edges(op):
        wanted = {i: types[x] for i, x in enumerate(receivers, first) if x in types}
        rewriter.pass_buffers(sender, wanted)


@accesses.add
def conditional(op: scf.RunsOnce, flow: Flow) -> Accesses:
    return Accesses(regions="once")


@accesses.add
def yielded(op: scf.Yield | scf.Condition, flow: Flow) -> Accesses:
    results = op.parent.results if isinstance(op.parent, scf.RunsOnce) else ()
    return Accesses({i: Access(aliases=[x]) for i, x in enumerate(results)})


def _at(values: Sequence[ir.Value], position: int) -> ir.Value | None:
    return values[position] if position < len(values) and is_tensor(values[position]) else None


def _carried(end: ir.Op, first: int, arguments: Sequence[ir.Value]) -> list[Carried]:
    assert end.parent is not None
    return [
        Carried(end, first + i, _at(arguments, i), _at(end.parent.results, i))
        for i, value in enumerate(end.operands[first:])
        if is_tensor(value)
    ]


@accesses.add
def counted_loop(op: scf.For, flow: Flow) -> Accesses:
    lower, upper = integer_of(op.lower), integer_of(op.upper)
    is_entered = lower is not None and upper is not None and lower < upper
    is_entered = is_entered and not (op.is_unsigned and (lower or 0) < 0)
    inits = {
        position: Access(argument in flow.reader or not is_entered, True, [result], is_whole=False)
        for position, (argument, result) in enumerate(zip(op.carried, op.results, strict=True), 3)
    }
    return Accesses(inits, carried=_carried(op.body.entry.terminator, 0, op.carried))


@accesses.add
def while_loop(op: scf.While, flow: Flow) -> Accesses:
    inits = {
        i: Access(writes=True, aliases=list(filter(None, [_at(op.results, i)])), is_whole=False)
        for i in range(len(op.inits))
    }
    carried = _carried(op.test, 1, op.before.arguments)
    carried += _carried(op.after.entry.terminator, 0, op.after.arguments)
    return Accesses(inits, carried=carried)


# Parallel loops


def _has_one_trip(op: scf.Forall) -> bool:
    bounds = [list(map(known, each)) for each in zip(*op.bounds, strict=True)]
    return all(
        isinstance(lower, int) and isinstance(upper, int) and isinstance(step, int)
        and lower + step >= upper
        for lower, upper, step in bounds
    )  # fmt: skip


@accesses.add
def parallel_loop(op: scf.Forall, flow: Flow) -> Accesses:
    results = enumerate(op.results, len(op.operands) - len(op.results))
    shared = {position: Access(writes=True, aliases=[result]) for position, result in results}
    return Accesses(shared, regions="once" if _has_one_trip(op) else "parallel")


@accesses.add
def parallel_nest(op: scf.Parallel | affine.Parallel, flow: Flow) -> Accesses | None:
    has_tensors = any(map(is_tensor, [*op.results, *arguments_of(op)]))
    return None if has_tensors else Accesses(regions="parallel")


@accesses.add
def parallel_updates(op: scf.InParallel, flow: Flow) -> Accesses:
    return Accesses(regions="once")


@layouts.add
def shared_layout(op: scf.Forall, value: ir.Value, types: BufferTypes) -> ir.Type:
    return types.of(op.shared[value.index - (0 if value.op else len(op.static_lowers))])  # type: ignore[no-any-return]


@lowerings.add
def share_buffers(op: scf.Forall, rewriter: BufferRewriter) -> Rewrite:
    """The trips of a forall copy their parts into its shared buffers, and it has no results."""
    block, rank = op.body.entry, len(op.static_lowers)
    updates, flow = block.terminator.children(), rewriter.types.flow
    for update in updates:
        if not isinstance(update, tensor.ParallelInsertSlice) or not flow.is_known(update):
            return Declined(f"'{update.name}' in its terminator stays on tensors")
    buffers = [rewriter.buffer(value) for value in op.shared]
    with rewriter.at(block.first or block):
        for argument, buffer in zip(block.arguments[rank:], buffers, strict=True):
            argument.replace_uses(rewriter.as_tensor(buffer, argument.type))
    block.erase_arguments(range(rank, len(block.arguments)))
    with rewriter.at(block.terminator):
        for update in updates:
            assert isinstance(update, tensor.Insertion)
            copy_into_slice(update, rewriter)
            update.erase()
    lowers, uppers = (op.dynamic_lowers, op.static_lowers), (op.dynamic_uppers, op.static_uppers)
    steps = op.dynamic_steps, op.static_steps
    new = scf.Forall(*lowers, *uppers, *steps, (), op.body.take(), op.mapping)
    rewriter.insert(new.with_attributes(op.extra_attributes))
    return buffers


# Branches


def _forwarded_at(op: Branch) -> list[tuple[int, ir.Value]]:
    """The position of each tensor operand, and the block argument that it goes to."""
    arguments = [x for block in op.successors for x in block.arguments if is_tensor(x)]
    positions = [i for i, value in enumerate(op.operands) if is_tensor(value)]
    return list(zip(positions, arguments, strict=False))


@accesses.add
def branch(op: Branch, flow: Flow) -> Accesses | None:
    # The blocks' arguments change along with those of the function, or not at all.
    if not isinstance(op.parent, scf.ExecuteRegion) and not flow.options.has_boundaries:
        return None
    return Accesses({i: Access(aliases=[argument]) for i, argument in _forwarded_at(op)})


@lowerings.add
def branch_with_buffers(op: Branch, rewriter: BufferRewriter) -> None:
    """The arguments of a block become buffers, in all branches to it."""
    for block in op.successors:
        types = {x: rewriter.types.of(x) for x in block.arguments if is_tensor(x)}
        passed = {
            user: {i: types[x] for i, x in _forwarded_at(user) if x in types}
            for user in block.users
            if isinstance(user, Branch)
        }
        for argument, type in types.items():
            rewriter.retype(argument, type)
        for user, wanted in passed.items():
            rewriter.pass_buffers(user, wanted)
