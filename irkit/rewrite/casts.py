"""The casts that keep old and new types apart during a conversion."""

from __future__ import annotations

from itertools import count
from typing import TYPE_CHECKING

from irkit import ir
from irkit.ir import registry
from irkit.ir.journal import ASSIGN, ERASE, REPLACE, Change

if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

Key = tuple[ir.Value, ir.Type]
Rank = int
"""The `position` of the op that asked for a cast, and in the low bits the order of asking."""

_CAST = "builtin.unrealized_conversion_cast"
_NEVER = 1 << 80
_MANY_ARGUMENTS = 32
_LONGEST_CHAIN = 16
"""How many casts are looked through. In a graph region a chain can be a cycle."""


def uncast(value: ir.Value, wanted: ir.Type) -> ir.Value | None:
    """The nearest value of the wanted type up a chain of casts, which may be `value` itself."""
    for _ in range(_LONGEST_CHAIN):
        if value._type is wanted:
            return value
        cast = value.op
        if (
            cast is None
            or cast.name != _CAST
            or len(cast._operands) != 1
            or len(cast._results) != 1
        ):
            return None
        value = cast._operands[0]
    return None


def _cast_class() -> type[ir.Op]:
    """By name, since dialects lie above this layer."""
    cls = registry.find_op(_CAST)
    assert cls is not None
    return cls


class Casts:
    """One cast for each value and type, right after the value's definition.

    Casts that share a place stand as MLIR leaves them: first those that no pattern has asked for,
    then the others, and in each group the latest first.
    """

    def __init__(self) -> None:
        self.keys: dict[ir.Op, Key] = {}
        self._ops: dict[Key, Sequence[ir.Op]] = {}
        self.requests: dict[Key, Rank] = {}
        """The first request for each. This outlives a cast that is erased as unused."""
        self._last_placed: dict[ir.Block, Key] = {}
        self.position = 0
        """Where the op that is being converted comes in the driver's order."""
        self._serials = count(1)
        self._create = _cast_class().create

    def get(self, value: ir.Value, type: ir.Type) -> ir.Value:
        """`value` as `type`: itself, what it was cast from, or a cast."""
        return uncast(value, type) or self._cast(value, type)

    def request(self, value: ir.Value, type: ir.Type, rank: Rank | None = None) -> ir.Value:
        """Like `get`, for the operand of a pattern."""
        if (found := uncast(value, type)) is not None and found.owner not in self.keys:
            return found
        key = (value, type) if found is None else self.keys[found.owner]  # type: ignore[index]
        rank = rank or self.position << 40 | next(self._serials)
        if rank < self.requests.get(key, _NEVER):
            self.requests[key] = rank
            if key in self._ops:
                self._place(key)
                for user in list(self._ops[key][-1]._results[0]._users):
                    if user in self.keys:
                        self._place(self.keys[user])
        return found or self._cast(value, type)

    def forget_requests(self, kept: int) -> None:
        while len(self.requests) > kept:
            self.requests.popitem()

    def adopt(self, argument: ir.Value, ops: Sequence[ir.Op]) -> None:
        """Treat ops that start a block as a cast of one of its arguments to their last result."""
        key = argument, ops[-1]._results[0]._type
        self._ops[key] = ops
        self.keys.update(dict.fromkeys(ops, key))

    def _cast(self, value: ir.Value, type: ir.Type) -> ir.Value:
        key = value, type
        if (ops := self._ops.get(key)) is None:
            cast = self._create((value,), (type,))
            cast.locate_at(value.op or value)  # type: ignore[arg-type]
            self._ops[key] = ops = (cast,)
            self.keys[cast] = key
            self._place(key)
        return ops[-1]._results[0]

    def _place(self, key: Key) -> None:
        keys, block, definition = self.keys, key[0].block, key[0].op
        assert block is not None, "the value's op is in no block yet"
        before = block._first if definition is None else definition._next
        if definition is None and before not in keys:
            self._last_placed.pop(block, None)
        if (rank := self.requests.get(key)) is not None:
            if definition is None and len(block._arguments) > _MANY_ARGUMENTS:
                before = self._short_cut(block, key) or before
                self._last_placed[block] = key
            while before in keys and self.requests.get(keys[before], _NEVER) >= rank:
                before = before._next
        ops = self._ops[key]
        if before not in ops and (ops[-1]._next is not before or ops[-1]._parent is None):
            for op in ops:
                block.insert(op, before)

    def _short_cut(self, block: ir.Block, key: Key) -> ir.Op | None:
        """The first of the arguments' casts that were asked for, if the last one placed is that."""
        last = self._last_placed.get(block)
        if last is None or last == key or last not in self._ops or last not in self.requests:
            return None
        first = self._ops[last][0]
        is_first = first._prev in self.keys and self.keys[first._prev] not in self.requests
        return first if is_first and first._parent is block else None

    def tidy(self, changes: Iterable[Change]) -> None:
        """Erase the casts that some changes left unused, and redo those of replaced values."""
        keys = self.keys
        suspects: list[ir.Op] = []
        for kind, subject, slot, values in changes:
            if subject in keys:
                suspects.append(subject)
            if kind == REPLACE:
                dropped = (subject,)
            elif kind == ASSIGN and slot == "_operands" and type(values[1]) is tuple:
                dropped = values[0]
            elif kind == ERASE and type(subject) is not ir.Block:
                dropped = subject._operands
            else:
                continue
            for value in dropped:
                if not value._users and value.owner in keys:
                    suspects.append(value.owner)
        while suspects:
            if (key := keys.get(suspects.pop())) is None:
                continue
            last = self._ops[key][-1]
            source, result = last._operands[0], last._results[0]
            if result._users and source is not key[0] and last.name == _CAST:
                rank = self.requests.get(key, _NEVER)
                result.replace_uses(self.request(source, result._type, rank))
            if not result._users:
                for op in reversed(self._ops.pop(key)):
                    del keys[op]
                    op.erase()
                if source.op is not None:
                    suspects.append(source.op)
