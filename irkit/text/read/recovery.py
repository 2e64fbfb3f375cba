"""Goes on after an op that did not parse, so that each slip is marked once, and where it is.

The op's extent is judged by its lines, since its brackets may be what is wrong. A stand-in takes
its place, its regions are still read, and the names that it declares pass for any type.
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from irkit import ir
from irkit.ir import links, registry
from irkit.ir.op import unknown_op_class
from irkit.ir.strings import unquote
from irkit.text.read.scanner import NAME, SPACE, STRING, SUFFIX, GiveUp
from irkit.text.read.statements import ENTRY, code_end, opens_region, starts_statement
from irkit.text.read.tolerance import Tolerance

if TYPE_CHECKING:
    from irkit.text.read.ops import OpReader

_LANDMARK = re.compile(rf"{STRING}|//[^\r\n]*|[{{}}]|\n{SPACE}")
_HEAD = re.compile(rf'((?:%{SUFFIX}|[\s,:=]|\d)*+)"?({NAME})?')
"""The results and the name of an op, whatever punctuation they lack."""
_VALUE = re.compile(rf"{STRING}|//[^\r\n]*|(%{SUFFIX})")
_SYMBOL = re.compile(rf"[^@\n]*@(?:({NAME})|({STRING}))")
_LABEL = re.compile(rf"\^{SUFFIX}")
_AFTER_DICTIONARY = re.compile(r"\} *[:{>%\w]")
_WANTS_END = re.compile(r"expected '[,)\[\]}>]'")
_skip = re.compile(SPACE).match


def _is_left_open(text: str, start: int, brace: int) -> bool:
    """Whether a `)` is missing before a region. The generic form has its regions in brackets."""
    header = re.sub(STRING, "", text[start:brace]).rstrip()
    return header.count("(") > header.count(")") and not header.endswith("(")


class Recovery:
    def __init__(self, reader: OpReader) -> None:
        self.reader = reader
        self.unread: list[ir.Op] = []
        """Stand-ins for the ops that did not parse, and ops that were read only in part."""
        self._unlabelled: list[ir.Block] = []

    def note(self, *diagnostics: ir.Diagnostic) -> None:
        """The regions of an op that fails after them are read twice, but reported once."""
        errors = self.reader.errors
        known = {(error.line, error.column) for error in errors}
        errors += [error for error in diagnostics if (error.line, error.column) not in known]

    def skip_op(self, error: ir.Error, start: int, block: ir.Block) -> None:
        reader, text = self.reader, self.reader.text
        head = _HEAD.match(text, start)
        assert head is not None
        header, name = head.end(), head[2] or ""
        if (before := block._last) is not None and self._continues(before, start):
            self._distrust(before)
            header = start if any(r._first for r in before._regions) else before._offset
            name = before.name
        first = len(reader.errors)
        self.note(*error.diagnostics)
        noted = reader.errors[first : first + 1]
        stand_in = self._stand_in(start, block)
        if (brace := self._read_past(stand_in, header, name)) is not None:
            reader.failures[start, reader.default_dialect] = error
        if noted:
            reader.errors[first] = self.placed(noted[0], start, reader.pos, brace)
        self._declare(stand_in, start, head.end(1))
        if symbol := _SYMBOL.match(text, min(header, start)):
            spelled = ir.StringAttr(symbol[1] or unquote(symbol[2]))
            stand_in.set_attribute("sym_name", spelled)
        if reader.at_end and reader.depth:
            raise GiveUp

    def skip_label(self, error: ir.Error, start: int) -> ir.Block:
        reader, label = self.reader, _LABEL.match(self.reader.text, start)
        block = reader.scopes.block_called(label[0]) if label else None
        if block is None or block._parent is not None:
            block = ir.Block()
        self._unlabelled.append(block)
        stand_in = self._stand_in(start, block)
        reader.pos = self._next_stop(start, start + 1)
        self.note(*[self.placed(fault, start, reader.pos) for fault in error.diagnostics])
        self._declare(stand_in, start, reader.pos)
        return block

    def placed(
        self, fault: ir.Diagnostic, start: int, end: int, brace: int | None = None
    ) -> ir.Diagnostic:
        """MLIR often points at the token after a slip, or before it, though on another line."""
        reader, text, source = self.reader, self.reader.text, self.reader.source
        if reader.tolerance is Tolerance.STRICT or fault.source is not source:
            return fault
        given = at = source.offset(fault.line or 0, fault.column or 1)
        following = _skip(text, at).end()  # type: ignore[union-attr]
        if brace is not None and at > brace and _is_left_open(text, start, brace):
            at = brace  # the region was taken for the attributes of an argument
        elif fault.span and source.position(fault.span[0])[0] != fault.line:
            at = fault.span[0]
        elif at < start:
            at = start
        elif at >= end > start:
            at = code_end(text, end)
        elif following < end and text[following].isalpha() and not _WANTS_END.search(fault.message):
            at = following if "\n" in text[at:following] else at
        if at == given:
            return fault
        moved = reader.error(fault.message, at).diagnostics[0]
        moved.message, moved.notes = fault.message, fault.notes
        return moved

    def placed_in_op(self, fault: ir.Diagnostic, start: int) -> int:
        """Where to mark why the op that has just been read, from `start`, is kept as text."""
        source, moved = self.reader.source, self.placed(fault, start, self.reader.pos)
        if moved.source is not source or moved.line == source.position(start)[0]:
            return start
        return source.offset(moved.line or 0, moved.column or 1)

    def in_doubt(self) -> set[ir.Op]:
        """The ops whose checks would look at what did not parse."""
        doubted: set[ir.Op | None] = set()
        for block in self._unlabelled:
            doubted.update([source._last for source in block.predecessors])
            doubted.update([block._last, block.parent] if block.is_entry else [block._last])
        for op in self.unread:
            if op not in doubted:
                doubted.update(op.walk())
            owner, after = op.parent, op._next
            if owner is not None and (after is None or after._offset <= op._offset):
                doubted.update([owner, after])  # it may have been the terminator
                doubted.add(owner.parent if owner.is_terminator else None)
        return {op for op in doubted if op is not None}

    def _continues(self, before: ir.Op, start: int) -> bool:
        """Whether the op before ended early, and what failed is the rest of it."""
        text = self.reader.text
        is_alone = "\n" in text[code_end(text, start) : start]
        indent = self.reader.indentation(before._offset)
        return not (is_alone and starts_statement(text, start, indent))

    def _distrust(self, op: ir.Op) -> None:
        self.unread.append(op)
        self.reader.scopes.untyped.update(op._results)

    def _stand_in(self, start: int, block: ir.Block) -> ir.Op:
        stand_in = unknown_op_class("").create()
        stand_in._source, stand_in._offset = self.reader.source, start
        links.link(stand_in, block, None)
        self.unread.append(stand_in)
        return stand_in

    def _declare(self, owner: ir.Op, start: int, end: int) -> None:
        """Define the names in a range of the text that mean nothing yet."""
        scopes = self.reader.scopes
        for found in _VALUE.finditer(self.reader.text, start, end):
            if found[1] and found[1] not in scopes.values:
                scopes.untyped.add(value := ir.Value(ir.NoneType(), owner))
                scopes.define(found[1], found.start(), value)

    def _read_past(self, stand_in: ir.Op, header: int, name: str) -> int | None:
        """Move to the end of an op, and read its regions on the way. Returns its first brace."""
        reader, text, scopes = self.reader, self.reader.text, self.reader.scopes
        start, outer, depth = stand_in._offset, reader.default_dialect, reader.depth
        at, arguments, regions, braces = start, (header, header), [], []
        while opens_region(text, at := self._next_stop(start, at)):
            if "%" in text[header:at]:  # or else it shares those of the region before
                arguments = header, at
            mark, reader.pos = scopes.enter(), at
            reader.default_dialect = self._dialect_inside(name)
            if not text.startswith("^", _skip(text, at + 1).end()):  # type: ignore[union-attr]
                self._declare(stand_in, *arguments)
            try:
                regions.append(reader.region())
            except GiveUp:
                raise
            except ir.Error as error:
                self.note(*error.diagnostics)
            finally:
                scopes.leave(mark)
                reader.default_dialect, reader.depth = outer, depth
            braces.append(at)
            at = header = code_end(text, reader.pos)
        reader.pos = at
        for region in regions:
            region._parent = stand_in
        stand_in._regions = tuple(regions)
        return min(braces, default=None)

    def _dialect_inside(self, name: str) -> str:
        """Of an op whose name is misspelt, the guess that lets `return` and `call` pass."""
        if cls := registry.find_op(self.reader.full_name(name)) or registry.find_op(name):
            return cls.default_dialect
        return "substrait" if name.startswith("substrait.") else "func"

    def _next_stop(self, start: int, at: int) -> int:
        """From `at` in the statement at `start`: the brace of its next region, or else its end."""
        text, indent = self.reader.text, self.reader.indentation(start)
        open_dictionaries = 0
        for found in _LANDMARK.finditer(text, at):
            word, here = found[0][0], found.start()
            if word == "{":
                if opens_region(text, here):
                    return here
                open_dictionaries += 1
            elif word == "}":
                if not open_dictionaries and here > start and not self.closes_entries(at, here):
                    return here
                open_dictionaries = max(open_dictionaries - 1, 0)
            elif word == "\n":
                if text.startswith("}", following := found.end()):
                    if not open_dictionaries or self.reader.indentation(following) < indent:
                        return following
                elif starts_statement(text, following, indent):
                    return following
        return len(text)

    def closes_entries(self, start: int, brace: int) -> bool:
        """Whether it ends a dictionary that lacks its `{`, and not the region around the op."""
        text = self.reader.text
        if "{" in text[text.rfind("\n", 0, start) + 1 : start]:
            return False
        return bool(ENTRY.search(text, start - 1, brace) or _AFTER_DICTIONARY.match(text, brace))
