"""Tells whether an op has been edited since some moment, without a copy of it or a walk through it.

An edit climbs from what it changes to the outermost op, and breaks the seals on its way. It leaves
that way marked, so the next edit nearby need not climb. Objects go by their addresses here, so that
nothing is kept alive.
"""

from __future__ import annotations

from itertools import count
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from irkit.ir.block import Block
    from irkit.ir.op import Op
    from irkit.ir.value import Value

sealed: dict[int, tuple[int, ...]] = {}
"""The numbers of the unbroken seals on each object."""
clear: set[int] = set()
"""Objects with no seal on or around them. That stays true if one moves or if its address is used
again, since whatever enters sealed IR breaks the seal."""

_MOST_CLEAR = 50_000
_next_number = count().__next__


def outermost(item: Op | Block | Value) -> object:
    """The op, block or region that holds it and that nothing holds."""
    node: Any = item if hasattr(item, "_parent") else item.owner
    while node._parent is not None:
        node = node._parent
    return node


def break_around(edited: Any) -> None:
    if len(clear) > _MOST_CLEAR:
        clear.clear()
    sealed.pop(id(edited), None)
    node = edited._parent if hasattr(edited, "_parent") else edited.owner
    way = []
    while node is not None and (address := id(node)) not in clear:
        sealed.pop(address, None)
        way.append(address)
        node = node._parent
    clear.update(way)  # last, since Ctrl-C may end the climb


class Seal:
    """Covers all the IR around an op too, since its names, uses and symbols depend on that."""

    _parts: tuple[object, ...] = ()

    def __init__(self, op: Op) -> None:
        self._number, top = _next_number(), outermost(op)
        borrowed: set[Value] = set()
        if not any(outer.is_isolated for outer in (op, *op.ancestors())):  # a loop's clone, say
            operands = {value for inner in op.walk() for value in inner.operands}
            borrowed = {value for value in operands if outermost(value) is not top}
        self._parts = top, *borrowed
        for address in map(id, self._parts):
            sealed[address] = *sealed.get(address, ()), self._number
        clear.clear()

    @property
    def is_broken(self) -> bool:
        for part in self._parts:  # noqa: SIM110 - a generator costs more than the test
            if self._number not in sealed.get(id(part), ()):
                return True
        return False

    def __del__(self, sealed: dict[int, tuple[int, ...]] = sealed) -> None:
        """The default outlives the module's globals when Python exits."""
        for address in map(id, self._parts):
            if others := tuple([n for n in sealed.pop(address, ()) if n != self._number]):
                sealed[address] = others
