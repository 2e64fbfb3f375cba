"""The rewriter of a conversion, which keeps old and new types apart with casts."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

from irkit import ir
from irkit.ir import journal, registry
from irkit.rewrite.patterns import Decline
from irkit.rewrite.rewriter import Rewriter

if TYPE_CHECKING:
    from collections.abc import Sequence

    from irkit.rewrite.legality import TypeConverter

CAST = "builtin.unrealized_conversion_cast"


class ConversionRewriter(Rewriter):
    """A pattern reads `operands`, and may replace its root with values of converted types.

    There is no rollback, so a pattern declines before it changes anything. The casts made for it
    do not count, and go again if nothing comes to use them.
    """

    def __init__(self, root: ir.Op, types: TypeConverter | None) -> None:
        super().__init__(root)
        self.types = types
        self.casts: dict[tuple[ir.Value, ir.Type], ir.Op] = {}
        """One for each value and type, placed right after the value's definition."""
        self.replaced: dict[ir.Value, ir.Value] = {}
        self._cast_keys: dict[ir.Op, tuple[ir.Value, ir.Type]] = {}

    def start_at(self, root: ir.Op) -> None:
        super().start_at(root)
        vars(self).pop("operands", None)

    def type(self, type: ir.Type) -> ir.Type:
        """The converted type. If there is none, the pattern declines."""
        converted = type if self.types is None else self.types.convert(type)
        if converted is None:
            raise Decline(f"the type '{type}' cannot be converted")
        return converted

    @cached_property
    def operands(self) -> Sequence[ir.Value]:
        """The root's operands, with converted types."""
        values = self.root._operands
        return list(map(self.cast, values, [self.type(value._type) for value in values]))

    @property
    def result_types(self) -> Sequence[ir.Type]:
        """The root's result types, converted."""
        return [self.type(result._type) for result in self.root._results]

    def converted(self, value: ir.Value) -> ir.Value:
        """One of `operands`, or any other value, with its converted type."""
        if value in self.root._operands:
            return self.operands[self.root._operands.index(value)]
        return self.cast(value, self.type(value._type))

    def cast(self, value: ir.Value, type: ir.Type) -> ir.Value:
        """`value` as `type`: itself, what it was cast from, or a cast."""
        source = value
        while source._type is not type and source.owner in self._cast_keys:
            source = source.owner._operands[0]
        if source._type is type:
            return source
        if (cast := self.casts.get((value, type))) is None:
            cls, block, definition = registry.find_op(CAST), value.block, value.op
            assert cls is not None and block is not None
            cast = self.casts[value, type] = cls.create((value,), (type,))
            self._cast_keys[cast] = value, type
            cast.locate_at(definition or self.root)
            block.insert(cast, block._first if definition is None else definition._next)
        return cast._results[0]

    def replace_value(self, old: ir.Value, new: ir.Value) -> None:
        """Hand `old`'s uses to `new`, through a cast if their types differ."""
        self.replaced[old] = new
        if old._users:
            old.replace_uses(self.cast(new, old._type))

    def _replace(self, op: ir.Op, values: Sequence[ir.Value]) -> None:
        if len(values) != len(op._results):
            raise ValueError(
                f"'{op.name}' has {len(op._results)} results, but got {len(values)} values"
            )
        for result, value in zip(op._results, values, strict=True):
            self.replace_value(result, value)
        op.erase()

    def convert_arguments(self, block: ir.Block) -> None:
        """Give a block's arguments their converted types."""
        types = [self.type(argument._type) for argument in block._arguments]
        for position, (old, type) in enumerate(zip(block._arguments, types, strict=True)):
            if type is not old._type:
                new = block.add_argument(type, position + 1)
                new.locate_at(old)
                self.replace_value(old, new)
                block.erase_arguments([position])

    def _finish_step(self, changes: list[journal.Change], start: int) -> None:
        """Erase the casts that the step left unused, or that now lead back where they began."""
        if not self._cast_keys:
            return
        suspects: list[object] = []
        for kind, subject, slot, values in changes[start:]:
            if kind == journal.ASSIGN and slot == "_operands":
                suspects += [subject, *(value.owner for value in values[0])]
            elif kind == journal.ERASE and isinstance(subject, ir.Op):
                suspects += [value.owner for value in subject._operands]
            elif kind == journal.INSERT:
                suspects.append(subject)
        while suspects:
            cast = suspects.pop()
            if cast in self._cast_keys:
                assert isinstance(cast, ir.Op)
                (source,), (result,) = cast._operands, cast._results
                origin = source.owner._operands[0] if source.owner in self._cast_keys else source
                if origin._type is result._type:
                    self.replace_value(result, origin)
                if not result._users:
                    del self.casts[self._cast_keys.pop(cast)]
                    cast.erase()
                    suspects.append(source.owner)
