"""Which code the cases reach, and which they miss although other arguments might reach it."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING, NamedTuple

from irkit import ir
from irkit.define import Branch, Call, Function
from irkit.define.interfaces import Loop
from irkit.interpret.probe import Probe

if TYPE_CHECKING:
    from collections.abc import Collection, Iterable, Iterator, Sequence

    from irkit.interpret.compiler import Compiler

_DEAD_ENDS = "llvm.unreachable", "spirv.Unreachable", "ub.unreachable"
"""A block that ends in one of these is the failure of an assertion."""


class Coverage(Probe):
    def __init__(self) -> None:
        self.reached: set[ir.Block] = set()
        self.compiled: set[ir.Block] = set()
        self._note = self.reached.add

    def entering(self, block: ir.Block, code: Compiler) -> None:
        self.compiled.add(block)
        code.add(f"{code.bind('reach', self._note)}({code.bind('block', block)})")

    def ran_on_arrays(self, block: ir.Block) -> None:
        self.reached.add(block)


class Reach(NamedTuple):
    """Of the ops in the functions that the entry leads to."""

    ran: int
    total: int
    missed: Sequence[ir.Op]
    """Those that did not run, less those that no arguments would run."""


def _blocks_in(op: ir.Op) -> Iterator[ir.Block]:
    return (block for region in op.regions for block in region)


def _fed_by(user: ir.Op, value: ir.Value) -> Iterable[ir.Value]:
    """What may differ if an operand does."""
    if isinstance(user, Branch) and not (len(user.successors) > 1 and value is user.operands[0]):
        ways = (
            zip(user.forwarded(n), b.arguments, strict=False) for n, b in enumerate(user.successors)
        )
        return [target for way in ways for source, target in way if source is value]
    owner = user.parent if user.is_terminator and user.parent else user
    if isinstance(owner, Loop) and (user is not owner or value not in _controls(owner)):
        if carried := owner.carries()[1]:
            return [*owner.results, *carried]
    return [*owner.results, *[x for block in _blocks_in(owner) for x in block.arguments]]


def _controls(op: ir.Op) -> Collection[ir.Value]:
    """The operands that choose whether its regions run, or where it jumps."""
    if op.successors:
        return op.operands[:1] if len(op.successors) > 1 else ()
    inits = op.carries()[0] if isinstance(op, Loop) else ()
    return op.operands[: len(op.operands) - len(inits)]


def _varying(module: ir.Op) -> set[ir.Value]:
    """The values that may depend on the arguments."""
    found: list[ir.Value] = []
    for op in module.walk():
        if isinstance(op, Function) and not op.regions[0].is_empty:
            found += op.regions[0].arguments
        elif isinstance(op, Call) or op.own_effects() & ir.READ:
            found += op.results
    seen = set(found)
    for value in found:
        for user in value.users:
            fresh = set(_fed_by(user, value)) - seen
            seen |= fresh
            found += fresh
    return seen


def _deciders(block: ir.Block, ran: Collection[ir.Block]) -> Iterator[ir.Value]:
    """What was tested, where a run came by the block and did not enter it."""
    if not block.is_entry:
        for jump, _ in block.incoming:
            yield from _controls(jump) if jump.block in ran else ()
    elif (owner := block.parent) is not None and owner.block in ran:
        yield from _controls(owner)
        for other in _blocks_in(owner):  # as in a while loop
            yield from other.ops[-1].operands[:1] if other in ran and other.ops else ()


def _leads_to(block: ir.Block, symbols: ir.SymbolTables) -> Iterator[ir.Block]:
    yield from block.successors
    for op in block.ops:
        yield from _blocks_in(op)
        if isinstance(op, Call) and isinstance(op.target, str):
            callee = symbols.lookup(op, op.target)
            yield from _blocks_in(callee) if callee else ()


def _missed(module: ir.Op, blocks: Sequence[ir.Block], ran: set[ir.Block]) -> list[ir.Block]:
    varying, symbols = _varying(module), ir.SymbolTables()
    missed = [x for x in blocks if x not in ran and not varying.isdisjoint(_deciders(x, ran))]
    seen = ran | set(missed)
    for block in missed:
        fresh = [x for x in dict.fromkeys(_leads_to(block, symbols)) if x not in seen]
        seen.update(fresh)
        missed += fresh
    return missed


def reach_of(module: ir.Op, reached: Collection[ir.Block], compiled: Collection[ir.Block]) -> Reach:
    functions = (op for op in module.walk() if isinstance(op, Function))
    called = [op for op in functions if any(block in reached for block in _blocks_in(op))]
    blocks = [block for function in called for op in function.walk() for block in _blocks_in(op)]
    ran: set[ir.Block] = set()
    for block in blocks:
        is_on_arrays = block.is_entry and block not in compiled
        if block in reached or (is_on_arrays and block.parent and block.parent.block in ran):
            ran.add(block)
    missed = _missed(module, blocks, ran) if len(ran) < len(blocks) else []
    ops = [op for x in missed if x.ops and x.ops[-1].name not in _DEAD_ENDS for op in x.ops]
    return Reach(sum(len(x.ops) for x in ran), sum(len(x.ops) for x in {*blocks, *missed}), ops)


def may_be_missed(module: ir.Op, reached: Collection[ir.Block]) -> bool:
    """Whether the arguments decide on some block that a run was not seen to reach."""
    blocks, varying = {x for op in module.walk() for x in _blocks_in(op)}, _varying(module)
    return any(not varying.isdisjoint(_deciders(x, blocks)) for x in blocks.difference(reached))


def _likeness(op: ir.Op) -> object:
    sources = [
        (x.op.name, tuple(x.op.attributes.values())) if x.op else x.type for x in op.operands
    ]
    return op.name, tuple(op.attributes.items()), tuple(sources), ir.types_of(op.results)


def changed_among(before: Sequence[ir.Op], after: Sequence[ir.Op]) -> list[ir.Op]:
    """The ops that only `before` has, or else those that only `after` has."""
    for ours, theirs in (before, after), (after, before):
        spare = Counter(map(_likeness, ours)) - Counter(map(_likeness, theirs))
        if found := [op for op in ours if spare[_likeness(op)]]:
            return found
    return []
