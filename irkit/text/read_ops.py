"""Reads ops, blocks and regions."""

from __future__ import annotations

import re
from collections import defaultdict
from typing import TYPE_CHECKING

from irkit import ir
from irkit.ir import links, registry
from irkit.ir.bulk import MAX_NESTING
from irkit.ir.op import unknown_op_class
from irkit.ir.strings import unquote
from irkit.text import line_shapes
from irkit.text.parser import Argument, Parser
from irkit.text.read_generic import read_generic
from irkit.text.scanner import NAME, SPACE, STRING, SUFFIX, token
from irkit.text.suggestions import advise_on_op

if TYPE_CHECKING:
    from collections.abc import Sequence

MAX_ERRORS = 100
"""After this many syntax errors the rest of the text is not read."""

_RESULT = token(rf"(%{SUFFIX}){SPACE}(?::{SPACE}([0-9]{{1,9}}))?")
_ONE_RESULT = token(rf"(%{SUFFIX}) =")
_OP_NAME = token(f"(?:({NAME})|({STRING}))")
_NESTING = re.compile(rf"{STRING}|//[^\n]*|[{{}}]|\n{SPACE}")
_OP_START = re.compile(
    rf'[}}^]|%[^=\n()]*=|[#!]{SUFFIX} *=|"?\w+\.\w|(?:return|call|func|module)\b|\Z'
)
_new = object.__new__

ResultGroup = tuple[str, int, int]
"""A name, how many results it stands for, and its offset."""


class OpReader(Parser):
    def __init__(self, source: ir.Source, allow_unregistered: bool) -> None:
        super().__init__(source)
        self.allow_unregistered = allow_unregistered
        self.default_dialect = "builtin"
        self.errors: list[ir.Diagnostic] = []
        self.unread: list[ir.Op] = []
        """Stand-ins for the ops that did not parse."""
        self._shapes: dict[str, dict[str, line_shapes.Shape | None]] = defaultdict(dict)

    def region(self, arguments: Sequence[Argument] = ()) -> ir.Region:
        self.expect("{", "to begin a region")
        region = ir.Region()
        if not arguments and self.accept("}"):
            return region
        self.descend()
        reading, mark = (self.custom_op, self.op_offset), self.scopes.enter()
        try:
            self._blocks(region, arguments)
        finally:
            self.depth -= 1
            self.custom_op, self.op_offset = reading
            self.scopes.leave(mark)
        return region

    def _blocks(self, region: ir.Region, arguments: Sequence[Argument]) -> None:
        if arguments and self.peek("^"):
            raise self.error("invalid block name in region with named arguments")
        block = self._labelled_block() if self.peek("^") else ir.Block()
        self._add_arguments(block, arguments, are_declared=True)
        while True:
            links.link(block, region, None)
            self._ops(block)
            if self.accept("}"):
                return
            block = self._labelled_block()

    def _add_arguments(
        self, block: ir.Block, arguments: Sequence[Argument], are_declared: bool
    ) -> None:
        define = self.scopes.define_argument if are_declared else self.scopes.define
        added = []
        for name, offset, type, location in arguments:
            argument: ir.BlockArgument = ir.BlockArgument(type, block)
            argument._source, argument._offset = self.source, offset
            if location is not None:
                self.locate(argument, location)
            define(name, offset, argument)
            added.append(argument)
        block._arguments += tuple(added)

    def _labelled_block(self) -> ir.Block:
        block = self.scopes.define_block(self.block_name())
        if self.peek("("):
            self._add_arguments(block, self.bracketed("(", self.argument, ")"), are_declared=False)
        self.expect(":", "after block name")
        return block

    def _ops(self, block: ir.Block) -> None:
        """Read up to the next label or the end of the region. This is the parser's hot loop."""
        text, source, shapes = self.text, self.source, self._shapes[self.default_dialect]
        values, undefined = self.scopes.values, self.scopes.undefined
        whole_line, split_at_values = line_shapes.whole_line, line_shapes.split_at_values
        while True:
            start = self.pos
            if (line := whole_line(text, start)) is None:
                if text.startswith(("}", "^"), start):
                    return
                self.op_into(block)
                continue
            items = split_at_values(line[1])
            key = "%".join(items[::2])
            if (shape := shapes.get(key)) is None:
                self.merges_repeated_names, late = False, len(self.late_locations)
                op = self.op_into(block)
                is_whole = op and self.pos == line.end() and late == len(self.late_locations)
                # Most shapes that occur once never occur again, so wait for a second.
                shapes[key] = (
                    line_shapes.learn(op, items, start, self.merges_repeated_names)
                    if op and is_whole and key in shapes
                    else None
                )
                continue
            cls, picks, result_types, attributes, name_offset, needs_distinct_names = shape
            operands: tuple[ir.Value, ...] = ()
            for item, type in picks:
                if (value := values.get(items[item])) is None or value._type is not type:
                    break
                operands += (value,)
            name = items[1] if result_types else ""
            if (
                len(operands) != len(picks)
                or name in values
                or "#" in name
                or (undefined and name in undefined)
                or (needs_distinct_names and len(set(operands)) != len(operands))
            ):
                self.op_into(block)
                continue
            op = _new(cls)
            op._initialize(operands, result_types, attributes, (), ())
            op._source, op._offset = source, start + len(name) + name_offset
            if name:
                values[name] = result = op._results[0]
                result.name = name
            links.link(op, block, None)
            self.pos = line.end()

    def op_into(self, block: ir.Block) -> ir.Op | None:
        """Read one op. After an error, note it, skip the op and return None."""
        start, depth, dialect = self.pos, self.depth, self.default_dialect
        groups: list[ResultGroup] = []
        try:
            self._results(groups)
            op = self._op()
            self._bind(op, groups)
        except ir.Error as error:
            is_final = self.at_end or len(self.errors) >= MAX_ERRORS or self.depth > MAX_NESTING
            if isinstance(error, ir.Invalid):
                error = self.error(error.message, self.op_offset)
            if is_final or isinstance(error, GiveUp):
                raise GiveUp(*error.diagnostics) from None
            self.errors += error.diagnostics
            self.depth, self.default_dialect, self.custom_op = depth, dialect, ""
            self._skip(start, block, groups)
            return None
        links.link(op, block, None)
        return op

    def _results(self, groups: list[ResultGroup]) -> None:
        if found := self.match(_ONE_RESULT):
            groups.append((found[1], 1, found.start()))
            return
        while self.peek("%") if not groups else self.accept(","):
            if not (found := self.match(_RESULT)):
                raise self.unexpected("expected valid ssa identifier")
            if found[2] and not int(found[2]):
                raise self.error(
                    "expected named operation to have at least 1 result", found.start(2)
                )
            groups.append((found[1], int(found[2] or 1), found.start()))
        if groups:
            self.expect("=", "after SSA name")

    def _op(self) -> ir.Op:
        self.op_offset = start = self.pos
        self.custom_op = ""
        if not (found := self.match(_OP_NAME)):
            if self.peek('"'):
                self.string()
            raise self.unexpected("expected operation name in quotes")
        if found[1]:
            cls, dialect = self._custom_class(found[1]), self.default_dialect
            self.custom_op, self.default_dialect = cls.name, cls.default_dialect
            op = cls.parse(self)
            self.custom_op, self.default_dialect = "", dialect
        else:
            op = read_generic(self, self._generic_class(unquote(found[2])))
        op._source, op._offset = self.source, start
        if self.text.startswith("loc", self.pos):
            self.locate(op, self.trailing_location())
        return op

    def _custom_class(self, written: str) -> type[ir.Op]:
        name = written if "." in written else f"{self.default_dialect}.{written}"
        if (cls := registry.find_op(name)) is None:
            dialect, also = (
                registry.dialect_of(name),
                f" (tried '{name}' as well)" * (name != written),
            )
            message = f"custom op '{written}' is unknown{also}"
            if not registry.load_dialect(dialect):
                message = f"Dialect `{dialect}' not found for custom op '{written}' {also}"
            advice = advise_on_op(written) or "an op of an unknown dialect must be in generic form"
            raise self.error(message, self.op_offset, advice)
        if not cls.declaration.has_custom_form:
            raise self.error(f"custom op '{name}' has no custom assembly form", self.op_offset)
        return cls

    def _generic_class(self, name: str) -> type[ir.Op]:
        if cls := registry.find_op(name):
            return cls
        if not name or "\0" in name:
            message = (
                "null character not allowed in operation name"
                if name
                else "empty operation name is invalid"
            )
            raise self.error(message, self.op_offset)
        dialect = registry.dialect_of(name)
        if "." in name and dialect in registry.shipped_dialects():
            message = (
                f"unregistered operation '{name}' found in dialect ('{dialect}') "
                "that does not allow unknown operations"
            )
        elif self.allow_unregistered:
            return unknown_op_class(name)
        else:
            message = (
                "operation being parsed with an unregistered dialect. If this is intended, "
                "please use -allow-unregistered-dialect with the MLIR tool used"
            )
        raise self.error(message, self.op_offset, advise_on_op(name))

    def _bind(self, op: ir.Op, groups: list[ResultGroup]) -> None:
        results = op._results
        if len(groups) == 1 == len(results) == groups[0][1]:
            self.scopes.define(groups[0][0], groups[0][2], results[0])
            return
        if groups and not results:
            raise self.error("cannot name an operation with no results", groups[0][2])
        if groups and (count := sum(group[1] for group in groups)) != len(results):
            message = f"operation defines {len(results)} results but was provided {count} to bind"
            raise self.error(message, groups[0][2])
        remaining = iter(results)
        for name, count, offset in groups:
            for number in range(count):
                self.scopes.define(f"{name}#{number}" if number else name, offset, next(remaining))

    def _skip(self, start: int, block: ir.Block, groups: list[ResultGroup]) -> None:
        """Move past an op that did not parse, and let its results pass for anything."""
        depth, failed_at, self.pos = 0, self.pos, len(self.text)
        for found in _NESTING.finditer(self.text, start):
            depth += (found[0] == "{") - (found[0] == "}")
            if depth < 0 and found.start() > start:
                self.pos = found.start()
                break
            if depth <= 0 and found[0][0] == "\n" and found.end() >= failed_at:
                if _OP_START.match(self.text, found.end()):
                    self.pos = found.end()
                    break
        stand_in = unknown_op_class("").create()
        stand_in._source, stand_in._offset = self.source, start
        links.link(stand_in, block, None)
        self.unread.append(stand_in)
        for name, count, offset in groups:
            for number in range(min(count, MAX_ERRORS)):
                result = ir.Value(ir.NoneType(), stand_in)
                self.scopes.untyped.add(result)
                if (full := f"{name}#{number}" if number else name) not in self.scopes.values:
                    self.scopes.define(full, offset, result)
        if self.at_end and len(self.scopes.blocks) > 1:
            raise GiveUp


class GiveUp(ir.Error):
    """An error after which reading cannot go on."""
