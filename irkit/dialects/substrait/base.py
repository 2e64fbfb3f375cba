"""What all ops share: fields that are carried along, and faults that can be tolerated."""

from __future__ import annotations

from abc import abstractmethod
from functools import partial
from itertools import count, repeat
from operator import itemgetter
from typing import TYPE_CHECKING, ClassVar, NamedTuple

from irkit import ir
from irkit.define import (
    ImplicitTerminator,
    Pure,
    ReturnLike,
    attribute,
    kinds,
    returns,
    runs_last,
    variadic,
)
from irkit.define.inference import quote_types
from irkit.dialects.substrait import types
from irkit.dialects.substrait.attributes import AdvancedExtension
from irkit.dialects.substrait.syntax import Extension, Rel

if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

RelationValue = ir.Value[types.RelationType]

UNREPEATABLE = ir.ALLOCATE
"""The effect of an op that may give another result each time: it can be dropped, not merged."""


class SubstraitOp(ir.Op):
    carried: ir.DictionaryAttr | None = attribute(kinds.Dictionary, default=None, kw_only=True)
    """The fields of its message that the op has no place for. Export merges them back."""
    nonconforming: bool = attribute(kinds.Unit, default=False, kw_only=True)
    """Turns its `faults` from errors into warnings."""

    default_dialect = "substrait"

    def faults(self) -> Iterator[ir.Invalid]:
        """The ways in which the op breaks the spec, yet still can be read."""
        yield from ()

    def symbol_faults(self, symbols: ir.SymbolTables) -> Iterator[ir.Invalid]:
        yield from ()

    def all_faults(self, symbols: ir.SymbolTables) -> Iterator[ir.Invalid]:
        yield from self.faults()
        yield from self.symbol_faults(symbols)

    def refuse(self, faults: Iterator[ir.Invalid]) -> None:
        if not self.nonconforming and (fault := next(faults, None)):
            raise fault

    @runs_last
    def verify(self) -> None:
        if not self.regions:
            self.refuse(self.faults())

    @runs_last
    def verify_regions(self) -> None:
        self.refuse(self.faults())


class SymbolUser(SubstraitOp):
    def verify_symbols(self, symbols: ir.SymbolTables) -> None:
        self.refuse(self.symbol_faults(symbols))


class Yield(Pure, ReturnLike, name="substrait.yield"):
    """Ends a region, and gives what the region computes."""

    values: Sequence[ir.Value] = variadic(default=())
    syntax = "attr-dict ($values^ `:` custom<SubstraitTypes>(type($values)))?"


class Yielding(ImplicitTerminator):
    terminator = "substrait.yield"


def yielded(region: ir.Region) -> tuple[ir.Value, ...]:
    """What a region computes; nothing, if it is absent."""
    return () if region.is_empty else region.entry.terminator.operands


def check_yields_one(region: ir.Region, name: str) -> ir.Value:
    if len(values := yielded(region)) != 1:
        raise ir.Invalid(f"must have '{name}' region yielding one value (yields {len(values)})")
    return values[0]


def check_yields_relation(region: ir.Region, name: str) -> None:
    if not isinstance(type := check_yields_one(region, name).type, types.RelationType):
        raise ir.Invalid(f"must have '{name}' region yielding a relation (yields '{type}')")


def is_boolean(type: ir.Type) -> bool:
    return types.bare(type) is types.boolean or types.is_opaque(type)


class Computed(SubstraitOp, Pure):
    detached: int | None = attribute(kinds.Int64, default=None, kw_only=True)
    """Its ordinal, where the plan keeps it apart from the tree to limit nesting."""

    has_recursive_effects = True


class Expression(Computed):
    result: ir.Value = returns()


class Column(NamedTuple):
    """A column of a relation, and where it comes from."""

    type: ir.Type
    source: ir.Value | None = None
    """The relation that it passes through from, or the expression that computes it."""
    position: int | None = None
    """Which column of `source`, if that is a relation."""
    name: str | None = None
    """For a column that starts here."""


def columns_of(relation: RelationValue, nullable: bool = False) -> list[Column]:
    fields = relation.type.fields
    fields = tuple(map(types.nullable, fields)) if nullable else fields
    # With no Python call for each column: a chain of n joins has about n² of them.
    parts = zip(fields, repeat(relation), count(), repeat(None))
    return list(map(partial(tuple.__new__, Column), parts))


def column_types(columns: Sequence[Column]) -> tuple[ir.Type, ...]:
    return tuple(map(itemgetter(0), columns))


def computed_by(region: ir.Region) -> list[Column]:
    return [Column(value.type, value) for value in yielded(region)]


class Relation(Computed, Yielding):
    """Gives a table. Its regions compute expressions from a row, which is their argument."""

    result: RelationValue = returns(Rel)
    advanced_extension: AdvancedExtension | None = attribute(Extension, default=None, kw_only=True)

    conditions: ClassVar[tuple[str, ...]] = ()
    """The regions that yield one boolean."""
    scalars: ClassVar[tuple[str, ...]] = ()
    """The regions that yield one value and see no row."""

    @abstractmethod
    def columns(self) -> list[Column]:
        """Its output, as the spec derives it from the inputs and regions."""

    def row_columns(self, region: str) -> list[list[Column]]:
        """The columns of each argument of the region that has this field name."""
        if region in self.scalars:
            return []
        return [[column for input in self.operands for column in columns_of(input)]]

    def row_types(self, region: str) -> tuple[ir.Type, ...]:
        return tuple([types.StructType(column_types(row)) for row in self.row_columns(region)])

    def retype(self) -> None:
        """Infer the type of the result again, after a change to the inputs or regions."""
        self.result.set_type(types.RelationType(column_types(self.columns())))

    def check_arguments(self, region: str, wanted: str, found: str) -> None:
        if wanted != found:
            raise ir.Invalid(
                f"must have '{region}' region taking {wanted or 'nothing'} as argument "
                f"(takes {found or 'no arguments'})"
            )

    def check_result(self, inferred: Sequence[ir.Type], declared: Sequence[ir.Type]) -> None:
        if not types.are_alike(inferred, declared):
            raise ir.Invalid(
                f"inferred type(s) '{types.RelationType(tuple(inferred))}' are incompatible with "
                f"return type(s) of operation '{self.result.type}'"
            )

    def _check_columns(self) -> None:
        inferred = column_types(self.columns())
        if inferred != self.result.type.fields:
            self.check_result(inferred, self.result.type.fields)

    def verify(self) -> None:
        if not self.regions:
            self._check_columns()

    def verify_regions(self) -> None:
        for field, region in zip(self.declaration.with_role("region"), self.regions, strict=True):
            if region.is_empty:
                continue
            if (wanted := self.row_types(field.name)) != (found := ir.types_of(region.arguments)):
                self.check_arguments(field.name, quote_types(wanted), quote_types(found))
            if field.name in self.conditions or field.name in self.scalars:
                check_yields_one(region, field.name)
        self._check_columns()

    def faults(self) -> Iterator[ir.Invalid]:
        for name in self.conditions:
            for value in yielded(getattr(self, name)):
                if not is_boolean(value.type):
                    message = f"must have '{name}' region yielding 'si1' (yields '{value.type}')"
                    yield ir.Invalid(message)
