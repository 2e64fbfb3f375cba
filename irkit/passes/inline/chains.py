"""Keeps a long chain of calls linear.

Inlining callees first copies the end of a chain once for each link. So once a body is large, the
links above it wait, and are all expanded from the top. Each round of `canonicalize` that this
saves would have moved the constants, so their order is worked out here. Only a
constant that a fold across a call makes or drops can end up elsewhere than it would have.
"""

from __future__ import annotations

from collections import OrderedDict
from typing import TYPE_CHECKING

from irkit.rewrite.constants import ConstantPool, constant_key, hoist_constant

if TYPE_CHECKING:
    from collections.abc import Hashable, Iterable, Iterator, Mapping

    from irkit import ir

LONG, LARGE = 32, 64
"""A function may wait above a chain of so many calls, if a callee has so many ops."""


class Constants:
    """The order of a function's constants. It can be reversed in constant time."""

    def __init__(self, keys: Iterable[Hashable] = ()) -> None:
        self._keys, self._is_reversed = OrderedDict.fromkeys(keys), False

    @classmethod
    def of(cls, function: ir.Op) -> Constants:
        return cls([constant_key(op) for op in function.regions[0].entry if op.is_constant])

    def __len__(self) -> int:
        return len(self._keys)

    def __iter__(self) -> Iterator[Hashable]:
        return reversed(self._keys) if self._is_reversed else iter(self._keys)

    def _put(self, keys: Iterable[Hashable], at_end: bool) -> None:
        for key in keys:
            self._keys[key] = None
            self._keys.move_to_end(key, last=at_end != self._is_reversed)

    def _new(self, parts: Iterable[Constants]) -> list[Hashable]:
        return list(dict.fromkeys([k for part in parts for k in part if k not in self._keys]))

    @classmethod
    def after_inlining(cls, function: ir.Op, calls: Mapping[ir.Op, Constants]) -> Constants:
        """Those at the very top stay, and each later one is moved in front. Uses up `calls`."""
        parts, staying = [cls.of(function)], 1
        first = next(op for op in function.regions[0].entry if not op.is_constant)
        for call, constants in calls.items():
            parts.append(constants)
            staying += call is first
        at = max(range(len(parts)), key=lambda position: len(parts[position]))
        whole = parts[at]
        earlier = list(dict.fromkeys([key for part in parts[:at] for key in part]))
        whole._put(reversed(earlier), at_end=False)
        if at < staying:
            whole._put(whole._new(parts[at + 1 : staying]), at_end=True)
            whole._put(whole._new(parts[staying:]), at_end=False)
        else:
            whole._put(whole._new(parts[at + 1 :]), at_end=True)
            whole._is_reversed = not whole._is_reversed
            whole._put(dict.fromkeys([k for part in parts[:staying] for k in part]), at_end=True)
        return whole

    def arrange(self, function: ir.Op) -> None:
        entry, pool = function.regions[0].entry, ConstantPool(function)
        kept = [op for op in function.walk() if op.is_constant and pool.adopt(op)]
        by_key: dict[Hashable, ir.Op] = {constant_key(op): op for op in kept if op.block is entry}
        for key in reversed(list(self)):
            if (op := by_key.get(key)) is not None and op is not entry.first:
                hoist_constant(op, entry)
