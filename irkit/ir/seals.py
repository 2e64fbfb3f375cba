"""Tells whether an op has been edited since some moment, with no copy of it or walk through it.

An edit climbs from what it changes to the outermost op, and breaks the seals on its way. Whatever
enters sealed IR breaks the seal too. So what is known to be outside stays outside, and most edits
need not climb. No IR is kept alive here but by a `Seal`.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from irkit.ir.block import Block
    from irkit.ir.op import Op
    from irkit.ir.value import Value

sealed: dict[int, tuple[int, ...]] = {}
"""The ids of the unbroken seals on an object, by its `_key`."""
newest = 0
"""The id of the last seal. Ops and blocks with higher ones, as of a copy, are outside all seals."""
outside: set[int] = set()
"""The keys of what edits have climbed through since the last seal was made."""
_MOST_OUTSIDE = 50_000


def _key(item: object) -> int:
    """An op's or a block's id. Regions and values have none, and go by their addresses."""
    return getattr(item, "id", -id(item))


def outermost(item: Op | Block | Value) -> object:
    """The op, block or region that holds it and that nothing holds."""
    node: Any = item if hasattr(item, "_parent") else item.owner
    while node._parent is not None:
        node = node._parent
    return node


def break_around(edited: Any) -> None:
    sealed.pop(_key(edited), None)
    node, way = edited._parent if hasattr(edited, "_parent") else edited.owner, []
    while node is not None and (key := _key(node)) not in outside:
        sealed.pop(key, None)
        way.append(key)
        node = node._parent
    if len(outside) > _MOST_OUTSIDE:
        outside.clear()
    outside.update(way)  # last, since Ctrl-C may end the climb


class Seal:
    """Covers all the IR around an op too, since its names, uses and symbols depend on that."""

    _keys: tuple[int, ...] = ()

    def __init__(self, op: Op) -> None:
        from irkit.ir.journal import next_id

        global newest
        top, borrowed = outermost(op), set["Value"]()
        if not any(outer.is_isolated for outer in (op, *op.ancestors())):  # a loop's clone, say
            operands = {value for inner in op.walk() for value in inner.operands}
            borrowed = {value for value in operands if outermost(value) is not top}
        self._id = newest = next_id()
        self._parts = top, *borrowed  # or their addresses could be used again
        self._keys = tuple(map(_key, self._parts))
        outside.clear()
        for key in self._keys:
            sealed[key] = *sealed.get(key, ()), self._id

    @property
    def is_broken(self) -> bool:
        return any(self._id not in sealed.get(key, ()) for key in self._keys)

    def __del__(self, sealed: dict[int, tuple[int, ...]] = sealed) -> None:
        """The default outlives the module's globals when Python exits."""
        for key in self._keys:
            if others := tuple([each for each in sealed.pop(key, ()) if each != self._id]):
                sealed[key] = others
