"""Finding what a symbol reference names, and where references are."""

from __future__ import annotations

from itertools import islice
from typing import TYPE_CHECKING

from irkit.ir.attributes import ArrayAttr, DictionaryAttr, StringAttr, SymbolRefAttr

if TYPE_CHECKING:
    from collections.abc import Iterator

    from irkit.ir.interned import Attribute
    from irkit.ir.op import Op


def symbol_name(op: Op) -> str | None:
    name = op._attributes.get("sym_name")
    return name.value if isinstance(name, StringAttr) else None


def nearest_symbol_table(op: Op) -> Op | None:
    return next((table for table in (op, *op.ancestors()) if table.is_symbol_table), None)


def symbol_references(op: Op) -> Iterator[SymbolRefAttr]:
    """The references in an op's own attributes."""
    pending: list[Attribute] = list(op._attributes.values())
    while pending:
        attribute = pending.pop()
        if isinstance(attribute, SymbolRefAttr):
            yield attribute
        elif isinstance(attribute, ArrayAttr):
            pending += attribute.items
        elif isinstance(attribute, DictionaryAttr):
            pending += attribute.mapping.values()


class SymbolTables:
    """Looks symbols up, indexing each table once. Make a new one after adding or renaming any."""

    def __init__(self) -> None:
        self._tables: dict[Op, dict[str | None, Op]] = {}

    def lookup_in(self, table: Op, reference: SymbolRefAttr | str) -> Op | None:
        path = (reference,) if isinstance(reference, str) else (reference.root, *reference.nested)
        found: Op | None = table
        for name in path:
            if found is None or not found.is_symbol_table:
                return None
            if found not in self._tables:
                self._tables[found] = {symbol_name(op): op for op in reversed(found.children())}
            found = self._tables[found].get(name)
        return found

    def names_near(self, user: Op) -> list[str]:
        """After a failed `lookup`, some of the names that it might have meant."""
        table = nearest_symbol_table(user)
        known = () if table is None else self._tables.get(table, ())
        return list(filter(None, islice(known, 1000)))

    def lookup(self, user: Op, reference: SymbolRefAttr | str) -> Op | None:
        """What `reference` means where `user` stands."""
        table = nearest_symbol_table(user)
        return table and self.lookup_in(table, reference)
