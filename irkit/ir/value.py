"""SSA values and their uses."""

from __future__ import annotations

from operator import attrgetter
from typing import TYPE_CHECKING, Any, ClassVar, Generic, TypeVar

from irkit.ir import journal
from irkit.ir.locations import Located
from irkit.ir.operands import replaced
from irkit.ir.users import add_user, add_users, drop_user

if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

    import typing_extensions

    from irkit.ir.block import Block
    from irkit.ir.interned import Type
    from irkit.ir.op import Op
    from irkit.ir.users import Users

    TypeT = typing_extensions.TypeVar("TypeT", bound=Type, default=Any, covariant=True)
else:
    TypeT = TypeVar("TypeT")


class Value(Generic[TypeT]):
    """The result of an op. Annotate a field as `Value[MemRefType]` to say what its `.type` is."""

    __slots__ = ("_type", "_users", "name", "owner")

    def __init__(self, type: TypeT, owner: Op | Block, name: str | None = None) -> None:
        self._type = type
        self._users: Users = ()
        self.owner = owner
        """The op or block that defines it."""
        self.name = name
        """What the source text called it, with the `%`. The stepper and diagnostics use this."""

    if TYPE_CHECKING:

        @property
        def type(self) -> TypeT: ...

    else:
        type = property(attrgetter("_type"))

    def set_type(self, type: Type) -> None:
        journal.assign(self, "_type", type)

    if TYPE_CHECKING:

        @property
        def op(self) -> Op | None:
            """The op that defines it, or None for a block argument."""

    @property
    def block(self) -> Block | None:
        """The block that it is defined in."""
        return self.owner._parent  # type: ignore[return-value]

    @property
    def index(self) -> int:
        """Its position among its op's results, or its block's arguments."""
        return self.owner._results.index(self)  # type: ignore[union-attr]

    @property
    def users(self) -> list[Op]:
        """The ops that use it, each once, oldest use first."""
        return list(self._users)

    @property
    def uses(self) -> list[tuple[Op, int]]:
        """Each use, as the op and the operand's position."""
        return [(op, i) for op in self._users for i, v in enumerate(op._operands) if v is self]

    @property
    def is_used(self) -> bool:
        return bool(self._users)

    @property
    def has_one_use(self) -> bool:
        return len(self._users) == 1 and next(iter(self._users))._operands.count(self) == 1

    def replace_uses(self, new: Value, where: Callable[[Op], bool] | None = None) -> None:
        """Make every user, or those that `where` accepts, use `new` instead."""
        if new is self:
            return
        if where is not None:
            for user in filter(where, list(self._users)):
                journal.assign(user, "_operands", replaced(user._operands, self, new))
                drop_user(self, user)
                add_user(new, user)
            return
        journal.record(journal.REPLACE, self, new, None)
        users, self._users = self._users, ()
        for user in users:
            journal.assign(user, "_operands", replaced(user._operands, self, new))
        add_users(new, users)

    def __repr__(self) -> str:
        return f"<{self.name or 'value'} : {self._type}>"


if not TYPE_CHECKING:
    Value.op = Value.owner  # the slot itself: patterns read it so often that a property would show


class BlockArgument(Value[TypeT], Located):
    __slots__ = ("_location", "_offset", "_source")

    owner: Block
    op: ClassVar[None] = None

    def __init__(self, type: TypeT, owner: Block, name: str | None = None) -> None:
        self._type, self.owner, self.name = type, owner, name
        self._users = ()
        self._source = self._location = None
        self._offset = 0

    @property
    def block(self) -> Block:
        return self.owner

    @property
    def index(self) -> int:
        return self.owner._arguments.index(self)


def types_of(values: Iterable[Value]) -> tuple[Type, ...]:
    return tuple([value._type for value in values])
