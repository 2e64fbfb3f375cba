"""Reads alias definitions, `#name = attribute` and `!name = type`."""

from __future__ import annotations

import re

from irkit import ir
from irkit.ir.bulk import MAX_NESTING
from irkit.text.read.ops import MAX_ERRORS, OpReader
from irkit.text.read.scanner import SUFFIX, token

MAX_EXPANSION = 1 << 28
"""How many characters an alias may take from others. Each level of aliases can double its text."""

_NAME = re.compile(f"[#!]{SUFFIX}", re.ASCII)
_DEFINED_NAME = token(f"({_NAME.pattern})")
_NEXT_ITEM = re.compile(rf'\n[ \t]*(?=[#!]{SUFFIX} *=|%|"?\w+\.\w|module\b|\{{-#)|\Z')


class AliasReader:
    def __init__(self, reader: OpReader) -> None:
        self.reader = reader
        self.broken: dict[str, int] = {}
        """Aliases whose definitions did not parse, and where each of those ends."""
        self._causes: set[ir.Diagnostic] = set()
        self._depths: dict[str, int] = {}
        self._lengths: dict[str, int] = {}

    def read(self) -> None:
        """Read one definition. After an error, note it and skip the rest."""
        reader, start = self.reader, self.reader.pos
        if self.broken and self.broken.keys() & self._names(start, self._next_item(start)):
            self._skip(start)
            return
        try:
            self._define()
        except ir.Error as error:
            if len(reader.errors) >= MAX_ERRORS:
                raise
            reader.errors += error.diagnostics
            self._causes.update(error.diagnostics)
            self._skip(start)

    def _names(self, start: int, end: int) -> list[str]:
        return _NAME.findall(self.reader.text, start, end)

    def _next_item(self, start: int) -> int:
        following = _NEXT_ITEM.search(self.reader.text, start)
        assert following is not None
        return following.end()

    def _skip(self, start: int) -> None:
        self.reader.depth, self.reader.pos = 0, self._next_item(start)
        if name := _NAME.match(self.reader.text, start):
            self.broken.setdefault(name[0], self.reader.pos)

    def caused(self, error: ir.Diagnostic) -> bool:
        """Whether the error only says that a broken alias is undefined."""
        name = error.span and _NAME.match(self.reader.text, error.span[0])
        if not name or name[0] not in self.broken or error in self._causes:
            return False
        if error.message.startswith("undefined symbol alias"):
            return name.start() >= self.broken[name[0]]
        return error.message.startswith("operation location")

    def _define(self) -> None:
        reader = self.reader
        start, noun = reader.pos, "type" if reader.peek("!") else "attribute"
        if not (found := reader.match(_DEFINED_NAME)):
            raise reader.error(f"invalid {noun} name")
        if (name := found[1]) in reader.aliases:
            raise reader.error(f"redefinition of {noun} alias id '{name[1:]}'", start)
        if "." in name:
            message = f"{noun} names with a '.' are reserved for dialect-defined names"
            raise reader.error(message, start)
        reader.expect("=", f"in {noun} alias definition")
        value = reader.type() if noun == "type" else reader.attribute()
        self._measure(name, start, is_written_out=value.alias() is None)
        reader.aliases[name] = value

    def _measure(self, name: str, start: int, is_written_out: bool) -> None:
        """Only what the printer writes out at each use makes the text of its users longer."""
        reader = self.reader
        used = self._names(start + len(name), reader.pos)
        depth = 1 + max([self._depths.get(alias, 0) for alias in used], default=0)
        borrowed = sum([self._lengths.get(alias, 0) for alias in used])
        if depth > MAX_NESTING:
            raise reader.error(f"nested more than {MAX_NESTING} levels deep", start)
        if borrowed > MAX_EXPANSION:
            raise reader.error(f"alias expands to more than {MAX_EXPANSION} characters", start)
        self._depths[name] = depth
        if is_written_out:
            self._lengths[name] = borrowed + reader.pos - start
