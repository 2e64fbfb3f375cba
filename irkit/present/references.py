"""What each name in a module's text stands for, worked out only for the lines asked about."""

from __future__ import annotations

import re
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from irkit import ir
from irkit.debug.diffing.piecemeal import laying_out
from irkit.debug.diffing.printed import DEFINITION
from irkit.ir.strings import quote
from irkit.ir.symbols import SymbolTables, symbol_name
from irkit.text.read.scanner import STRING
from irkit.text.write import naming

if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from irkit.support.errands import Work
    from irkit.text.write.layout import Listing
    from irkit.text.write.printer import PrintOptions

_SYMBOL = rf"@(?:{STRING}|[\w$.-]+)"
_NAME = re.compile(
    rf"%[\w$.-]+(?:#\d+|:\d+(?= *[,=]))?|{_SYMBOL}(?:::{_SYMBOL})*|{STRING}|//.*|[\^#!]?[\w$.-]+"
)
_COLUMNS = 2000
"""How much of a line is searched for names, since a constant can take megabytes."""

Target = ir.Value | ir.Block | ir.Op | str
"""A string is an alias."""


class Reference(NamedTuple):
    line: int
    start: int
    end: int
    text: str
    targets: tuple[Target, ...]
    """Several for `%0:2`."""


class References:
    """Lines count from 0. A subclass says how its text relates to the ops."""

    def __init__(self, root: ir.Op, lines: Sequence[str]) -> None:
        self.root, self.lines = root, lines
        self._symbols = SymbolTables()

    def _start(self, owner: ir.Op | ir.Block) -> int | None:
        """Its first line, unless the syntax leaves it out."""
        raise NotImplementedError

    def op_at(self, line: int) -> ir.Op | None:
        raise NotImplementedError

    def name(self, named: ir.Value | ir.Block) -> str:
        raise NotImplementedError

    def _labelled(self, line: int) -> ir.Block | None:
        """The block whose label is on a line."""
        raise NotImplementedError

    def _ops_near(self, line: int) -> list[ir.Op]:
        """The ops that may have text on a line, likeliest first."""
        raise NotImplementedError

    @cached_property
    def walked(self) -> list[ir.Op]:
        """All ops, in the order of the text."""
        return self.root.walk()

    @cached_property
    def ops(self) -> dict[int, ir.Op]:
        return {op.id: op for op in self.walked}

    @cached_property
    def _aliases(self) -> dict[str, int]:
        starts = ((n, line) for n, line in enumerate(self.lines) if line.startswith(("#", "!")))
        return {found[1]: n for n, line in starts if (found := DEFINITION.match(line))}

    def shows(self, op: ir.Op) -> bool:
        """Whether it is in the text. An op's syntax may imply those inside it."""
        return self._start(op) is not None

    def line_of(self, target: Target) -> int | None:
        """Where it is defined, or None if that is outside the text."""
        if isinstance(target, str):
            return self._aliases.get(target)
        owner: ir.Op | ir.Block | None = target.owner if isinstance(target, ir.Value) else target
        while owner is not None and (line := self._start(owner)) is None:
            owner = owner.parent
        return None if owner is None else line

    def starting_on(self, line: int) -> list[ir.Op | ir.Block]:
        """The ops, and the blocks with some op in sight, whose `line_of` this is."""
        found: list[ir.Op | ir.Block] = [*filter(None, [self._labelled(line)])]
        for op in dict.fromkeys(self._ops_near(line)):
            if self._start(op) == line:
                blocks = [x for region in op.regions for x in region if self._start(x) is None]
                found += [op, *blocks] if op.parent else [op]
        return [x for x in found if isinstance(x, ir.Op) or (x.first and self.shows(x.first))]

    def on_line(self, line: int, only: str = "") -> Iterator[Reference]:
        """The names that mean something, or those of them that start with `only`."""
        for found in _NAME.finditer(self.lines[line], 0, _COLUMNS):
            if found[0].startswith(only) and (targets := self._resolve(found[0], line)):
                yield Reference(line, *found.span(), found[0], targets)

    def at(self, line: int, column: int) -> Reference | None:
        return next(
            (found for found in self.on_line(line) if found.start <= column < found.end), None
        )

    def mentions(self, reference: Reference, lines: Sequence[int]) -> Iterator[Reference]:
        """The names on some lines that mean the same."""
        stem = re.split(r"(?<=.)[#:]", reference.text)[0]
        for line in lines:
            if stem in self.lines[line][:_COLUMNS]:
                for other in self.on_line(line, stem):
                    if not set(other.targets).isdisjoint(reference.targets):
                        yield other

    def _resolve(self, text: str, line: int) -> tuple[Target, ...]:
        if text[0] in "#!":
            return (text,) if text in self._aliases else ()
        for op in self._ops_near(line):
            if targets := self._resolve_in(op, text, line):
                return targets
        return ()

    def _resolve_in(self, op: ir.Op, text: str, line: int) -> tuple[Target, ...]:
        if text[0] == "@":
            return self._symbol(op, text, line)
        if text[0] not in "%^":
            is_name = text in (op.name, quote(op.name), op.name.partition(".")[2])
            return (op,) if is_name and self.line_of(op) in (line - 1, line) else ()
        if ":" in text:
            group = text.partition(":")[0]
            return tuple(v for v in op.results if self.name(v).partition("#")[0] == group)
        wanted = text.removesuffix("#0")
        for named in self._named_by(op, line):
            if self.name(named).removesuffix("#0") == wanted:
                return (named,)
        return ()

    def _named_by(self, op: ir.Op, line: int) -> Iterator[ir.Value | ir.Block]:
        # Sibling regions reuse names, so only a block that this line opens counts.
        if block := self._labelled(line):
            yield block
            yield from block.arguments
        yield from op.operands
        yield from op.results
        yield from op.successors
        for entry in [region.entry for region in op.regions if not region.is_empty]:
            first = self._start(entry.first) if entry.first else None
            if self._start(entry) is None and (first is None or first >= line):
                yield from entry.arguments
                if entry.first and first is None:  # `vector.mask` prints its op within its line
                    yield from entry.first.operands

    def _symbol(self, op: ir.Op, text: str, line: int) -> tuple[Target, ...]:
        names = [name[1:].strip('"') for name in re.findall(_SYMBOL, text)]
        if symbol_name(op) == names[0] and self.line_of(op) == line:
            return (op,)
        found = self._symbols.lookup(op, names[0])
        for name in names[1:]:
            found = found and self._symbols.lookup_in(found, name)
        return (found,) if found else ()


class Printed(References):
    """An op as irkit prints it."""

    def __init__(self, root: ir.Op, names: naming.Names, listing: Listing) -> None:
        super().__init__(root, listing.lines)
        self._names, self._owners = names, listing.owners
        self._starts = dict(zip(self._owners[::-1], range(len(self.lines))[::-1], strict=True))

    @classmethod
    def printing(cls, root: ir.Op, options: PrintOptions) -> Work[Printed]:
        names = naming.Names()
        yield from naming.numbering(naming.scope_of(root), names, options.generic)
        listing = yield from laying_out(root, options, names)
        yield
        return cls(root, names, listing)

    def _start(self, owner: ir.Op | ir.Block) -> int | None:
        return self._starts.get(owner)

    def op_at(self, line: int) -> ir.Op | None:
        owner = self._owners[line]
        return owner.parent if isinstance(owner, ir.Block) else owner

    def name(self, named: ir.Value | ir.Block) -> str:
        return self._names[named]

    def _labelled(self, line: int) -> ir.Block | None:
        return owner if isinstance(owner := self._owners[line], ir.Block) else None

    def _ops_near(self, line: int) -> list[ir.Op]:
        return [op] if (op := self.op_at(line)) else []
