"""The casts that keep old and new types apart during a conversion."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from irkit import ir
from irkit.dialects.builtin import UnrealizedConversionCast as Cast
from irkit.ir.journal import ASSIGN, ERASE, Change

if TYPE_CHECKING:
    from collections.abc import Sequence

Key = tuple[ir.Value, ir.Type]

_LONGEST_CHAIN = 16
"""How many casts are looked through. In a graph region a chain can be a cycle."""


def uncast(value: ir.Value, wanted: ir.Type) -> ir.Value | None:
    """The nearest value of the wanted type up a chain of casts, which may be `value` itself."""
    for _ in range(_LONGEST_CHAIN):
        if value._type is wanted:
            return value
        cast = value.owner
        if type(cast) is not Cast or len(cast._operands) != 1 or len(cast._results) != 1:
            return None
        value = cast._operands[0]
    return None


class Casts:
    """One cast for each value and type, right after the value's definition.

    Casts that share a place stand as MLIR leaves them: first those that no pattern has asked for,
    then the others, and in each group the latest first.
    """

    def __init__(self) -> None:
        self.keys: dict[ir.Op, Key] = {}
        self._casts: dict[Key, ir.Op] = {}
        self.requests: dict[Key, int] = {}
        """When a pattern first asked for each. This outlives a cast that is erased as unused."""

    def get(self, value: ir.Value, type: ir.Type) -> ir.Value:
        """`value` as `type`: itself, what it was cast from, or a cast."""
        return uncast(value, type) or self.join((value,), type)

    def request(self, value: ir.Value, type: ir.Type) -> ir.Value:
        """Like `get`, for the operand of a pattern."""
        found = uncast(value, type)
        if found is None:
            self.requests.setdefault((value, type), len(self.requests))
            found = self.join((value,), type)
        elif (key := self.keys.get(cast := found.owner)) and key not in self.requests:  # type: ignore[arg-type]
            assert isinstance(cast, ir.Op)
            self.requests[key] = len(self.requests)
            self._place(cast)
            for user in list(found._users):
                if user in self.keys:
                    self._place(user)
        return found

    def forget_requests(self, kept: int) -> None:
        while len(self.requests) > kept:
            self.requests.popitem()

    def join(self, parts: Sequence[ir.Value], type: ir.Type) -> ir.Value:
        """A cast of one value, or of several arguments of one block."""
        key = parts[0], type
        if (cast := self._casts.get(key)) is None:
            cast = self._casts[key] = Cast.create(parts, (type,))
            self.keys[cast] = key
            cast.locate_at(parts[0].op or parts[0])  # type: ignore[arg-type]
            self._place(cast)
        return cast._results[0]

    def _place(self, cast: ir.Op) -> None:
        keys, source = self.keys, cast._operands[0]
        block, definition = source.block, source.op
        assert block is not None, "the value's op is in no block yet"
        before = block._first if definition is None else definition._next
        if (rank := self.requests.get(keys[cast])) is not None:
            while before in keys and self.requests.get(keys[before], math.inf) >= rank:
                before = before._next
        block.insert(cast, before)

    def tidy(self, changes: Sequence[Change]) -> None:
        """Erase the casts that some changes left unused, or that now lead back where they began."""
        keys = self.keys
        suspects: list[ir.Op] = []
        for kind, subject, slot, values in changes:
            if subject in keys:
                suspects.append(subject)
            if kind == ASSIGN and slot == "_operands":
                dropped = values[0]
            elif kind == ERASE and type(subject) is not ir.Block:
                dropped = subject._operands
            else:
                continue
            for value in dropped:
                if not value._users and value.owner in keys:
                    suspects.append(value.owner)
        while suspects:
            if (cast := suspects.pop()) not in keys:
                continue
            source, result = cast._operands[0], cast._results[0]
            if result._users and len(cast._operands) == 1:
                if (original := uncast(source, result._type)) is not None:
                    result.replace_uses(original)
            if not result._users:
                del self._casts[keys.pop(cast)]
                cast.erase()
                if source.op is not None:
                    suspects.append(source.op)
