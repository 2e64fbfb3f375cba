"""The rewriter of a conversion, which keeps old and new types apart with casts."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irkit import ir
from irkit.define import Branch, SingleBlock, constant_of
from irkit.ir import journal
from irkit.rewrite.casts import Casts
from irkit.rewrite.patterns import Decline
from irkit.rewrite.rewriter import Rewriter

if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from irkit.rewrite.legality import TypeConverter


def _allows_one_block(op: ir.Op) -> bool:
    regions = op.declaration.with_role("region") if op.is_registered else ()
    return isinstance(op, SingleBlock) or any(field.blocks != "any" for field in regions)


class ConversionRewriter(Rewriter):
    """A pattern reads `operands`, and may replace its root with values of converted types.

    There is no rollback, so a pattern declines before it changes anything. The casts made for it
    do not count, and go again if nothing comes to use them.
    """

    can_legalize: Callable[[ir.Op], bool]
    """Whether an op is legal, or has patterns and types that convert. The driver sets it."""
    frees_erased_ops = False
    """Whether no pattern reads the results of an op that an earlier step erased."""

    def __init__(self, root: ir.Op, types: TypeConverter | None) -> None:
        super().__init__(root)
        self.types = types
        self.casts = Casts()
        self.followed: set[object] = set()
        self.replaced: dict[ir.Value, ir.Value] = {}
        """What has become of the values that the driver follows."""
        self.entailed: list[ir.Op] = []
        """A pattern adds the ops that its change leaves invalid. They join its step."""
        self._kept_types: set[ir.Type] = set()

    def start_at(self, root: ir.Op) -> None:
        Rewriter.start_at(self, root)
        self._operands: Sequence[ir.Value] | None = None

    def type(self, type: ir.Type) -> ir.Type:
        """The converted type. If there is none, the pattern declines."""
        if type in self._kept_types:
            return type
        converted = type if self.types is None else self.types.convert(type)
        if converted is None:
            raise Decline(f"the type '{type}' cannot be converted")
        if converted is type:
            self._kept_types.add(type)
        return converted

    @property
    def operands(self) -> Sequence[ir.Value]:
        """The root's operands, with converted types."""
        if self._operands is None:
            values: Sequence[ir.Value] = self.root._operands
            for value in values:
                if value._type not in self._kept_types or value.owner in self.casts.keys:
                    types = [self.type(value._type) for value in values]
                    values = list(map(self.casts.request, values, types))
                    break
            self._operands = values
        return self._operands

    @property
    def result_types(self) -> Sequence[ir.Type]:
        """The root's result types, converted."""
        return [self.type(result._type) for result in self.root._results]

    def converted(self, value: ir.Value) -> ir.Value:
        """One of `operands`, or any other value, with its converted type."""
        self.operands  # noqa: B018 - their casts come first, as in MLIR
        return self.cast(value, self.type(value._type))

    def cast(self, value: ir.Value, type: ir.Type) -> ir.Value:
        """`value` as `type`: itself, what it was cast from, or a cast."""
        return self.casts.request(value, type)

    def constant_of(self, value: ir.Value) -> ir.Attribute | None:
        """The attribute that a value equals, even if its constant is converted already."""
        while (op := value.op) is not None and op in self.casts.keys:
            value = self.casts.keys[op][0]
        return constant_of(value)

    def replace_value(self, old: ir.Value, new: ir.Value) -> None:
        """Hand `old`'s uses to `new`, through a cast if their types differ."""
        if old in self.followed:
            self.replaced[old] = new
            self.followed.add(new)
        if old._users:
            old.replace_uses(new if new._type is old._type else self.casts.get(new, old._type))

    def _replace(self, op: ir.Op, values: Sequence[ir.Value]) -> None:
        if len(values) != len(op._results):
            raise ValueError(
                f"'{op.name}' has {len(op._results)} results, but got {len(values)} values"
            )
        for position, result in enumerate(op._results):
            self.replace_value(result, values[position])
        op.erase()

    def expand_arguments(
        self, block: ir.Block, types: Sequence[Sequence[ir.Type]]
    ) -> list[Sequence[ir.Value]]:
        """Give a block new arguments, of `types[i]` for its `i`th, and return them so grouped.

        Where the types are not the argument's own, the caller is left to replace its uses.
        """
        groups: list[Sequence[ir.Value]] = []
        for old, parts in zip(block._arguments, types, strict=True):
            if len(parts) == 1 and parts[0] is old._type:
                groups.append((old,))
                continue
            name = old.name if len(parts) == 1 else None
            groups.append(new := [ir.BlockArgument(type, block, name) for type in parts])
            for argument in new:
                argument.locate_at(old)
        if (arguments := tuple([new for group in groups for new in group])) != block._arguments:
            journal.assign(block, "_arguments", arguments)
        return groups

    def convert_arguments(self, block: ir.Block) -> None:
        """Give a block's arguments their converted types, and cast what branches pass to them."""
        arguments = block._arguments
        types = [self.type(argument._type) for argument in arguments]
        if tuple(types) == ir.types_of(arguments):
            return
        groups = self.expand_arguments(block, [(type,) for type in types])
        for old, (new,) in zip(arguments, groups, strict=True):
            if new is not old:
                self.replace_value(old, new)
        for branch, position in block.incoming:
            if branch is not self.root and isinstance(branch, Branch):
                passed = branch.forwarded(position)
                branch.forward(position, list(map(self.casts.get, passed, types)))

    def split_block(self) -> ir.Block:
        """Start a new block at the root and return it. Ops then go at the end of the one before."""
        block, parent = self.root.block, self.root.parent
        assert block is not None and block.region is not None and parent is not None
        if _allows_one_block(parent):
            raise Decline(f"it needs branches, but '{parent.name}' may hold only one block")
        if block.arguments:
            self.go_to(block)
            return block.split(self.root)
        # Ops are converted in order, so moving those before the root moves each only once.
        head = block.region.insert(ir.Block(), block)
        while (first := block.first) is not None and first is not self.root:
            head.insert(first)
        for branch in list(block._users):
            branch.set_successors([head if to is block else to for to in branch._successors])
        self.go_to(head)
        return block

    def _finish_step(self, changes: journal.Journal, start: int) -> None:
        if self.casts.keys:
            self.casts.tidy(journal.read(changes, start))
