"""Operations: the primitive ways to build, read and change them."""

from __future__ import annotations

from contextlib import nullcontext
from typing import TYPE_CHECKING, Any, ClassVar, Literal, NoReturn, Self, TypeVar

from irkit.ir import journal, links
from irkit.ir.bulk import building
from irkit.ir.op_class import OpClass
from irkit.ir.operands import replaced_at
from irkit.ir.storage import Storage
from irkit.ir.users import add_user, drop_user
from irkit.ir.value import Value
from irkit.support import hooks

if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
    from typing import dataclass_transform

    from irkit.define import fields
    from irkit.define.declaration import Declaration
    from irkit.define.rules import Rule
    from irkit.ir.block import Block, Region
    from irkit.ir.interned import Attribute, Type
    from irkit.ir.symbols import SymbolTables
    from irkit.text.read.parser import Parser
    from irkit.text.write.printer import Printer

OpT = TypeVar("OpT", bound="Op")

NO_EFFECT, READ, WRITE, ALLOCATE, FREE = 0, 1, 2, 4, 8
ANY_EFFECT = READ | WRITE | ALLOCATE | FREE

UNKNOWN_PROPERTIES = ""
"""The key under which an unknown op keeps its `<{...}>`. No attribute can have this name."""


class Attributes(dict[str, "Attribute"]):
    """An op's attributes. Ops share these, so they are read-only."""

    __slots__ = ()

    def _refuse(self, *args: object, **named: object) -> NoReturn:
        raise TypeError("attributes are read-only: use op.set_attribute(name, value)")

    __setitem__ = __delitem__ = __ior__ = pop = popitem = clear = update = setdefault = _refuse


NO_ATTRIBUTES = Attributes()
_new = object.__new__


if TYPE_CHECKING:

    @dataclass_transform(
        eq_default=False,
        field_specifiers=(
            fields.operand,
            fields.optional,
            fields.variadic,
            fields.variadic_groups,
            fields.returns,
            fields.optional_returns,
            fields.variadic_returns,
            fields.attribute,
            fields.region,
            fields.variadic_regions,
            fields.successor,
            fields.variadic_successors,
        ),
    )
    class _Declared(Storage): ...

else:
    _Declared = Storage


class Op(_Declared):
    """An operation. Subclass it with `name="dialect.op"` to declare one.

    A subclass without a name is a trait, an interface or a family: see `irkit.define`.
    """

    if TYPE_CHECKING:
        result_types: Sequence[Type] | None = fields.attribute(..., default=None, kw_only=True)

    name: ClassVar[str] = ""
    syntax: ClassVar[str | None] = None
    rules: ClassVar[Sequence[Rule]] = ()
    declaration: ClassVar[Declaration]

    # Traits set these flags, since a flag is quicker to test than `isinstance`.
    is_registered: ClassVar[bool] = True
    is_terminator: ClassVar[bool] = False
    is_isolated: ClassVar[bool] = False
    is_constant: ClassVar[bool] = False
    value_key: ClassVar[str] = ""
    is_commutative: ClassVar[bool] = False
    is_symbol_table: ClassVar[bool] = False
    needs_terminators: ClassVar[bool] = True
    has_graph_regions: ClassVar[bool] = False
    has_recursive_effects: ClassVar[bool] = False
    effects: ClassVar[int] = ANY_EFFECT
    default_dialect: ClassVar[str] = ""
    """The dialect whose ops may drop their prefix directly inside this op."""

    def __init_subclass__(cls, name: str = "") -> None:
        from irkit.define.declaration import declare

        declare(cls, name)

    @classmethod
    def create(
        cls,
        operands: Iterable[Value] = (),
        result_types: Iterable[Type] = (),
        attributes: Mapping[str, Attribute] = NO_ATTRIBUTES,
        regions: Iterable[Region] = (),
        successors: Iterable[Block] = (),
    ) -> Self:
        """Build an op from flat lists, as the generic form spells it. Defaults are filled in."""
        defaults = cls.declaration.default_attributes
        if not attributes:
            attributes = defaults
        elif type(attributes) is not Attributes or not attributes.keys() >= defaults.keys():
            attributes = Attributes(defaults, **attributes)
        self = _new(cls)
        self._initialize(
            tuple(operands), tuple(result_types), attributes, tuple(regions), tuple(successors)
        )
        return self

    # Reading

    @property
    def dialect(self) -> str:
        return self.name.partition(".")[0]

    @property
    def parent(self) -> Op | None:
        """The op whose region holds this one."""
        block = self._parent
        return None if block is None or block._parent is None else block._parent._parent

    @property
    def is_used(self) -> bool:
        for result in self._results:  # noqa: SIM110 - a generator costs more than the test
            if result._users:
                return True
        return False

    @property
    def extra_attributes(self) -> dict[str, Attribute]:
        """The attributes that the op's class does not declare."""
        declared = self.declaration.attribute_keys
        return {key: value for key, value in self._attributes.items() if key not in declared}

    def ancestors(self) -> Iterator[Op]:
        """The enclosing ops, innermost first."""
        op = self.parent
        while op is not None:
            yield op
            op = op.parent

    def enclosing(self, kind: type[OpT]) -> OpT | None:
        return next((op for op in self.ancestors() if isinstance(op, kind)), None)

    def contains(self, other: Op | Value) -> bool:
        """Whether an op is nested in this one, or a value is defined inside it."""
        block = other.block
        while block is not None and (parent := block.parent) is not None:
            if parent is self:
                return True
            block = parent._parent
        return False

    def is_before(self, other: Op) -> bool:
        """Whether this op precedes another in their common block."""
        block = self._parent
        if block is None or block is not other._parent:
            raise ValueError("the ops are not in the same block")
        if not block._is_numbered:
            block._number()
        return self._order < other._order

    def walk(self, order: Literal["pre", "post"] = "pre") -> list[Op]:
        """This op and all nested in it. The list is a snapshot, so a loop over it may edit."""
        if order not in ("pre", "post"):
            raise ValueError(f"the order of a walk is 'pre' or 'post', not {order!r}")
        if not self._regions:
            return [self]
        if order == "pre":
            return links.preorder(self)
        found, pending = list[Op](), [self]  # from last to first in pre-order, and then reversed
        while pending:
            found.append(op := pending.pop())
            if op._regions:
                pending += op.children()
        return found[::-1]

    def children(self) -> list[Op]:
        """The ops directly in this op's regions."""
        found: list[Op] = []
        for region in self._regions:
            block = region._first
            while block is not None:
                op = block._first
                while op is not None:
                    found.append(op)
                    op = op._next
                block = block._next
        return found

    # Changing

    def set_operands(self, operands: Iterable[Value]) -> None:
        """Replace all operands. To resize one variadic field, assign to that field instead."""
        self._retarget("_operands", tuple(operands))

    def set_operand(self, position: int, value: Value) -> None:
        position = range(len(self._operands))[position]
        if (old := self._operands[position]) is not value:
            add_user(value, self)
            journal.assign(self, "_operands", replaced_at(self._operands, position, value))
            if old not in self._operands:
                drop_user(old, self)

    def set_successors(self, successors: Iterable[Block]) -> None:
        self._retarget("_successors", tuple(successors))

    def _retarget(self, slot: str, new: tuple[Value, ...] | tuple[Block, ...]) -> None:
        old = getattr(self, slot)
        if new != old:
            for dropped in set(old).difference(new):
                drop_user(dropped, self)
            for used in new:
                add_user(used, self)
            journal.assign(self, slot, new)

    def set_attribute(self, key: str, value: Attribute | None) -> None:
        """Add or replace an attribute, or remove it if `value` is None."""
        if self._attributes.get(key) is not value:
            others = {k: v for k, v in self._attributes.items() if k != key}
            changed = others if value is None else {**others, key: value}
            journal.assign(self, "_attributes", Attributes(changed))

    def with_attributes(self, attributes: Mapping[str, Attribute]) -> Self:
        """Add attributes and return the op, to finish building it."""
        if attributes:
            journal.assign(self, "_attributes", Attributes(self._attributes, **attributes))
        return self

    def move_before(self, other: Op) -> None:
        assert other._parent is not None, "the other op is in no block"
        other._parent.insert(self, other)

    def move_after(self, other: Op) -> None:
        assert other._parent is not None, "the other op is in no block"
        other._parent.insert(self, other._next)

    def detach(self, kind: int = journal.DETACH) -> Self:
        """Take the op out of its block, to be inserted elsewhere."""
        if self._parent is not None:
            journal.record(kind, self, self._parent, self._next)
            links.unlink(self)
        return self

    def drop_uses(self) -> None:
        """Leave the use lists of all that this op and its nested ops refer to."""
        for op in self.walk() if self._regions else (self,):
            for operand in op._operands:
                drop_user(operand, op)
            for successor in op._successors:
                drop_user(successor, op)

    def erase(self) -> None:
        """Remove the op for good. Its results must be unused."""
        for result in self._results:
            for user in result._users:
                if user is not self and not self.contains(user):
                    raise ValueError(f"cannot erase '{self.name}': '{user.name}' still uses it")
        if self._regions or self._successors:
            self.drop_uses()
        else:
            for operand in self._operands:
                drop_user(operand, self)
        self.detach(journal.ERASE)

    def replace_with(self, values: Sequence[Value]) -> None:
        """Hand the uses of each result to the matching value, and erase the op."""
        if len(values) != len(self._results):
            count = len(self._results)
            raise ValueError(f"'{self.name}' has {count} results, but got {len(values)} values")
        for position, result in enumerate(self._results):
            result.replace_uses(values[position])
        self.erase()

    def clone(self, mapping: dict[Any, Any] | None = None) -> Self:
        """A deep copy. `mapping` redirects values and blocks, and gains each one copied."""
        from irkit.ir.clone import clone_ops

        with building() if self._regions else nullcontext():
            return clone_ops([self], {} if mapping is None else mapping)[0]  # type: ignore[return-value]

    # What a declaration may define

    def verify(self) -> None:
        """Check this op and all in it, and raise `irkit.Error` with every fault.

        A subclass defines `verify` to add a check of its own, which raises `Invalid`. It does not
        replace this method: the declaration collects it, along with those of the bases.
        """
        from irkit.define.verifier import verify

        verify(self)

    def verify_regions(self) -> None:
        """A check that may rely on the nested ops being valid. Collected like `verify`."""

    def verify_symbols(self, symbols: SymbolTables) -> None:
        """A check of the symbols that the op refers to. Collected like `verify`."""

    def own_effects(self) -> int:
        """What the op itself does to memory, for ops whose `effects` depend on their operands."""
        return self.effects

    def is_speculatable(self) -> bool:
        """Whether it is safe to run even where the program would not have run it."""
        return False

    def _check(self, in_context: bool) -> None:
        """Generated for each declared op: see `irkit.define.checks`."""

    def _pass(self, visible: set[Value]) -> Op | None:
        """Generated for each declared op: see `irkit.define.checks`."""
        return self

    def result_names(self) -> Sequence[str | None]:
        """Names to print for the first results, in place of numbers."""
        return ()

    def argument_names(self) -> Sequence[str]:
        """Names to print for the first arguments of its entry blocks, in place of `%arg0`."""
        return ()

    def generic_attributes(self) -> Mapping[str, Attribute]:
        """What the generic form shows, which may include attributes that the op works out."""
        return self._attributes

    if TYPE_CHECKING:

        @classmethod
        def parse(cls, parser: Parser) -> Self:
            """Read what follows the op's name. Generated from `syntax` unless defined."""

        def format(self, printer: Printer) -> str:
            """What follows the op's name. Generated from `syntax` unless defined."""

    # Showing

    def to_text(self, **options: Any) -> str:
        """The assembly. The keywords are those of `irkit.text.PrintOptions`."""
        from irkit.text.write.layout import lay_out
        from irkit.text.write.printer import PrintOptions

        return "\n".join(lay_out(self, PrintOptions(**options)).lines)

    def __str__(self) -> str:
        return self.to_text()

    def __repr__(self) -> str:
        return f"<{self.name} op>"

    _repr_mimebundle_ = hooks.show


unknown_op_classes: dict[str, type[Op]] = {}


def unknown_op_class(name: str) -> type[Op]:
    """The class of ops that nothing has declared. They may do anything, so passes leave them."""
    if name not in unknown_op_classes:
        cls: Callable[..., type[Op]] = OpClass  # type: ignore[assignment]
        unknown_op_classes[name] = cls("UnknownOp", (Op,), {"name": name, "is_registered": False})
    return unknown_op_classes[name]
