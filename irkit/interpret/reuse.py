"""Keeps the compiled code of the last small module, which is often run again on other arguments."""

from __future__ import annotations

from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from irkit.interpret.machine import Machine
from irkit.ir.tables import Table, has_user_entries

if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from irkit import ir

_MOST_OPS = 200
"""Also bounds what is kept alive."""
_idle: list[tuple[list[Any], int, Machine]] = []


def _contents(module: ir.Op) -> list[Any] | None:
    """All that generated code depends on, to be compared by identity. None if it is too much."""
    found: list[Any] = []
    ops = [module]
    for op in ops:
        found += op, op._operands, op._attributes, op._successors, op._results
        found += [value._type for value in op._results]
        for region in op._regions:
            found.append(region)
            for block in region:
                found += block, *block._arguments, *[value._type for value in block._arguments]
                ops += (inside := block.ops)
                found.append(len(inside))
        if len(ops) > _MOST_OPS:
            return None
    return found


def was_just_run(module: ir.Op) -> bool:
    """If so it is still valid, since neither it nor any declaration has changed."""
    return any(entry[:2] == (_contents(module), Table.version) for entry in _idle[:])


@contextmanager
def machine_for(
    module: ir.Op, max_steps: int, max_memory: int, write: Callable[[str], object] | None
) -> Iterator[Machine]:
    """Users' semantics may read anything when they are compiled, so they are compiled each time."""
    is_plain = module.block is None and write is None and not has_user_entries()
    contents = _contents(module) if is_plain else None
    try:
        last, version, machine = _idle.pop()
        is_same = (last, version, machine.memory.budget) == (contents, Table.version, max_memory)
    except IndexError:
        is_same = False
    if is_same:
        machine.restart(max_steps)
    else:
        machine = Machine(max_steps, max_memory, write)
    yield machine
    if contents and machine.can_restart:
        machine.restart(0)  # lets go of the caller's arrays
        _idle[:] = [(contents, Table.version, machine)]
