"""The slots that hold every op, whatever its class, and how they are first filled."""

from __future__ import annotations

from operator import attrgetter
from typing import TYPE_CHECKING, Any

from irkit.ir import journal
from irkit.ir.locations import Located
from irkit.ir.op_class import OpClass
from irkit.ir.users import add_user
from irkit.ir.value import Value

if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence

    from irkit.ir.block import Block, Region
    from irkit.ir.interned import Attribute, Type
    from irkit.ir.locations import Location
    from irkit.ir.op import Attributes, Op
    from irkit.ir.source import Source

_new = object.__new__


class Storage(Located, metaclass=OpClass):
    """Apart from `Op` so that type checkers do not take these slots for fields."""

    __slots__ = (
        *("_operands", "_results", "_attributes", "_regions", "_successors"),
        *("_parent", "_prev", "_next", "_order"),
        *("_source", "_offset", "_location", "id", "origin"),
    )

    _operands: tuple[Value, ...]
    _results: tuple[Value, ...]
    _attributes: Attributes
    _regions: tuple[Region, ...]
    _successors: tuple[Block, ...]
    _parent: Block | None
    _prev: Op | None
    _next: Op | None
    _order: int
    _source: Source | None
    _offset: int
    _location: Location | None
    id: int
    """Never reused."""
    origin: int
    """The id of the op that this is a clone of, through any number of copies; else its own."""

    def _initialize(
        self: Any,
        operands: tuple[Value, ...],
        result_types: Sequence[Type],
        attributes: Attributes,
        regions: tuple[Region, ...],
        successors: tuple[Block, ...],
        block: Block | None = None,
        source: Source | None = None,
        offset: int = 0,
    ) -> None:
        """The last three are for the parser, which appends the op to a block off the record."""
        self.id = self.origin = journal.next_id()
        self._operands = operands
        self._attributes = attributes
        self._regions = regions
        self._successors = successors
        self._parent, self._source, self._offset = block, source, offset
        self._prev = self._next = self._location = None
        if block is not None:
            self._prev = last = block._last
            if last is None:
                block._first = self
            else:
                last._next = self
            block._last = self
        if not result_types:
            self._results = ()
        elif len(result_types) == 1:  # `Value(...)` written out, which saves a tenth of parsing
            result: Value = _new(Value)
            result._type, result.owner, result.name = result_types[0], self, None
            result._users = ()
            self._results = (result,)
        else:
            self._results = tuple([Value(type, self) for type in result_types])
        for operand in operands:
            if operand._users:
                add_user(operand, self)
            else:
                operand._users = (self,)
        if regions or successors:
            for successor in successors:
                add_user(successor, self)
            for region in regions:
                if region._parent is not None:
                    raise ValueError("the region belongs to another op: pass region.take()")
                region._parent = self

    if TYPE_CHECKING:

        @property
        def operands(self) -> tuple[Value, ...]: ...
        @property
        def results(self) -> tuple[Value, ...]: ...
        @property
        def attributes(self) -> Mapping[str, Attribute]: ...
        @property
        def regions(self) -> tuple[Region, ...]: ...
        @property
        def successors(self) -> tuple[Block, ...]: ...
        @property
        def block(self) -> Block | None: ...
        @property
        def prev(self) -> Op | None: ...
        @property
        def next(self) -> Op | None: ...

    else:
        operands = property(attrgetter("_operands"))
        results = property(attrgetter("_results"))
        attributes = property(attrgetter("_attributes"))
        regions = property(attrgetter("_regions"))
        successors = property(attrgetter("_successors"))
        block = property(attrgetter("_parent"))
        prev = property(attrgetter("_prev"))
        next = property(attrgetter("_next"))
