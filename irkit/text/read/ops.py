"""Reads ops, blocks and regions."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from irkit import ir
from irkit.ir import links, registry
from irkit.ir.bulk import MAX_NESTING
from irkit.ir.op import unknown_op_class
from irkit.ir.strings import unquote
from irkit.support.caching import cached_property
from irkit.text.read.generic import read_generic
from irkit.text.read.parser import Argument, Parser
from irkit.text.read.scanner import NAME, SPACE, STRING, SUFFIX, GiveUp, token
from irkit.text.read.suggestions import (
    advise_on_op,
    is_mistaken_dialect,
    is_mistaken_op,
    resembles_open_dialect,
)
from irkit.text.read.tolerance import Tolerance

if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from irkit.text.read.recovery import Recovery

MAX_ERRORS = 100
"""After this many syntax errors the rest of the text is not read."""
MAX_UNTYPED_RESULTS = 10_000
"""No list of types bounds `%r:N` on an op whose syntax is not known."""

_RESULT = token(rf"(%{SUFFIX}){SPACE}(?::{SPACE}([0-9]{{1,9}}))?")
_ONE_RESULT = token(rf"(%{SUFFIX}) =")
OP_NAME = token(f"(?:({NAME})|({STRING}))")
OP_START = re.compile(
    rf'[}}^]|%[^=\n()]*=|[#!]{SUFFIX} *=|"?\w+\.\w|(?:return|call|func|module)\b|\Z'
)

_BLOCK_ENDS = "}", "^"

ResultGroup = tuple[str, int, int]
"""A name, how many results it stands for, and its offset."""


def place_implied_terminators(op: ir.Op) -> None:
    for region in op._regions:
        if (block := region._last) and (end := block._last) and end._source is None:
            end.locate_at(op)
            for argument in block._arguments:  # the whole body may be implied
                if argument._source is None:
                    argument.locate_at(op)
            implied = end._prev
            while implied is not None and implied._source is None:
                implied.locate_at(op)
                implied = implied._prev


class OpReader(Parser):
    __slots__ = (
        *("allow_unregistered", "default_dialect", "op_end", "errors", "failures", "misfits"),
        "__dict__",
    )

    def __init__(self, source: ir.Source, allow_unregistered: bool, tolerance: Tolerance) -> None:
        super().__init__(source, tolerance)
        self.allow_unregistered = allow_unregistered
        self.default_dialect = "builtin"
        self.op_end = 0
        """Where the last op that was read in full ends, without its location."""
        self.errors: list[ir.Diagnostic] = []
        self.failures: dict[tuple[int, str], ir.Error] = {}
        """Of ops with regions, by offset and default dialect. To try one again each time that an
        op around it fails would take exponential time."""
        self.misfits: dict[int, ir.Error] = {}
        """Where and why ops failed, so that one inside another that fails is not tried again."""
        self.sound: set[ir.Op] = set()
        """The ops that are known to be valid."""

    @cached_property
    def recovery(self) -> Recovery:
        from irkit.text.read.recovery import Recovery

        return Recovery(self)

    def region(self, arguments: Sequence[Argument] = ()) -> ir.Region:
        self.expect("{", "to begin a region")
        region, scopes, text = ir.Region(), self.scopes, self.text
        if not arguments and text.startswith("}", self.pos):
            self.skip_to(self.pos + 1)
            return region
        self.descend()
        custom_op, op_offset, errors = self.custom_op, self.op_offset, len(self.errors)
        mark = scopes.enter()
        try:
            if not text.startswith("^", self.pos):
                block = ir.Block()
                if arguments:
                    self._add_arguments(block, arguments, scopes.define_argument)
            elif arguments:
                raise self.error("invalid block name in region with named arguments")
            else:
                block = self._labelled_block()
            while True:
                links.link(block, region, None)
                self.ops_into(block, _BLOCK_ENDS)
                if text.startswith("}", self.pos):
                    break
                block = self._labelled_block()
        finally:
            self.depth -= 1
            self.custom_op, self.op_offset = custom_op, op_offset
            undefined = scopes.leave(mark)
        self.skip_to(self.pos + 1)
        if block._prev or block._users:
            scopes.is_in_order = False
        if undefined:
            if errors == len(self.errors):
                raise ir.Error(*undefined)
            self.recovery.note(*undefined)
        return region

    def _add_arguments(
        self,
        block: ir.Block,
        arguments: Sequence[Argument],
        define: Callable[[str, int, ir.BlockArgument], None],
    ) -> None:
        added = []
        for name, offset, type, location in arguments:
            argument: ir.BlockArgument = ir.BlockArgument(type, block)
            argument._source, argument._offset = self.source, offset
            if location is not None:
                self.locate(argument, location)
            define(name, offset, argument)
            added.append(argument)
        block._arguments = tuple(added)

    def _labelled_block(self) -> ir.Block:
        start, depth = self.pos, self.depth
        try:
            block = self.scopes.define_block(self.block_name())
            if self.peek("("):
                arguments = self.bracketed("(", self.argument, ")")
                self._add_arguments(block, arguments, self.scopes.define)
            self.expect(":", "after block name")
        except ir.Error as error:
            self._give_up_if_final(error, depth)
            return self.recovery.skip_label(error, start)
        return block

    def ops_into(self, block: ir.Block, ends: tuple[str, ...]) -> None:
        """Read up to one of `ends`."""
        while not self._is_at(ends):
            self.op_into(block)

    def _is_at(self, ends: tuple[str, ...]) -> bool:
        return self.text.startswith(ends, self.pos) or (
            self.pos == len(self.text) and not self.depth
        )

    def op_into(self, block: ir.Block) -> ir.Op | None:
        """Read one op. After an error, note it, skip the op and return None."""
        start, depth, dialect = self.pos, self.depth, self.default_dialect
        groups: list[ResultGroup] = []
        try:
            if self.failures and (start, dialect) in self.failures:
                raise self.failures[start, dialect]
            self._results(groups)
            op = self._op(sum([group[1] for group in groups]))
            self._bind(op, groups)
        except ir.Error as error:
            if isinstance(error, ir.Invalid):
                error = self.error(error.message, self.op_offset)
            self._give_up_if_final(error, depth)
            self.default_dialect, self.custom_op = dialect, ""
            self.recovery.skip_op(error, start, block)
            return None
        links.link(op, block, None)
        return op

    def _give_up_if_final(self, error: ir.Error, depth: int) -> None:
        """Otherwise go back to the `depth` at which the op or label began."""
        is_too_much = len(self.errors) >= MAX_ERRORS or self.depth > MAX_NESTING
        if is_too_much or isinstance(error, GiveUp) or (self.at_end and depth):
            raise GiveUp(*error.diagnostics) from None
        self.depth = depth

    def _results(self, groups: list[ResultGroup]) -> None:
        if found := self.match(_ONE_RESULT):
            groups.append((found[1], 1, found.start()))
            return
        while self.peek("%") if not groups else self.accept(","):
            if not (found := self.match(_RESULT)):
                raise self.unexpected("expected valid ssa identifier")
            if not found[2] and self.accept(":"):
                raise self.unexpected("expected integer number of results")
            if found[2] and not int(found[2]):
                raise self.error(
                    "expected named operation to have at least 1 result", found.start(2)
                )
            groups.append((found[1], int(found[2] or 1), found.start()))
        if groups:
            self.expect("=", "after SSA name")

    def _op(self, result_count: int) -> ir.Op:
        self.op_offset = start = self.pos
        self.custom_op = ""
        if not (found := self.match(OP_NAME)):
            if self.peek('"'):
                self.string()
            raise self.unexpected("expected operation name in quotes")
        if not found[1]:
            op = read_generic(self, self._generic_class(unquote(found[2])))
        elif cls := self._custom_class(found[1]):
            dialect = self.default_dialect
            self.custom_op, self.default_dialect = cls.name, cls.default_dialect
            op = cls.parse(self)
            self.custom_op, self.default_dialect = "", dialect
        else:
            op = self._kept(self.full_name(found[1]), found[1], result_count)
        return self._placed(op, start)

    def _placed(self, op: ir.Op, start: int) -> ir.Op:
        op._source, op._offset, self.op_end = self.source, start, self.pos
        if op._regions:
            place_implied_terminators(op)
        if self.text.startswith("loc", self.pos):
            self.locate(op, self.trailing_location())
        return op

    def _kept(self, name: str, written: str, result_count: int) -> ir.Op:
        """An op whose syntax is not known. Those inside it may leave out the same prefix."""
        from irkit.text.read.template import read_template

        if result_count > MAX_UNTYPED_RESULTS:
            raise self.error(f"more than {MAX_UNTYPED_RESULTS} results", self.op_offset)
        outer = self.default_dialect
        self.custom_op, self.default_dialect = name, registry.dialect_of(name)
        op = read_template(self, name, written, result_count, outer)
        self.custom_op, self.default_dialect = "", outer
        return op

    def full_name(self, written: str) -> str:
        return written if "." in written else f"{self.default_dialect}.{written}"

    def _custom_class(self, written: str) -> type[ir.Op] | None:
        """None for an op of an unknown dialect, unless it looks like a mistake."""
        name = self.full_name(written)
        if (cls := registry.find_op(name)) is not None:
            if not cls.declaration.has_custom_form:
                raise self.error(f"custom op '{name}' has no custom assembly form", self.op_offset)
            return cls
        dialect, also = registry.dialect_of(name), f" (tried '{name}' as well)" * (name != written)
        if self.is_lenient:
            return None
        if registry.load_dialect(dialect):
            if self._admits_undeclared(name):
                return None
            message = f"custom op '{written}' is unknown{also}"
            raise self.error(message, self.op_offset, advise_on_op(written))
        if is_mistaken_dialect(name):
            advice = advise_on_op(written) or "if this is no mistake, write the op in generic form"
        elif self.allow_unregistered:
            if resembles_open_dialect(name):
                self._warn_of_slip(name)
            return None
        else:
            advice = "--allow-unregistered-dialect keeps ops of unknown dialects as written"
        message = f"Dialect `{dialect}' not found for custom op '{written}' {also}"
        error = self.error(message, self.op_offset, advice)
        known = f"Available dialects: {', '.join(sorted(registry.shipped_dialects()))}"
        error.diagnostics[0].notes.append(
            ir.Diagnostic(known, self.source, self.op_offset, severity="note")
        )
        raise error

    def _admits_undeclared(self, name: str) -> bool:
        """Whether an op that its dialect does not declare is kept."""
        dialect = registry.dialect_of(name)
        if not (self.allow_unregistered and self.tolerance.admits_undeclared(dialect)):
            return False
        if is_mistaken_op(name):
            if dialect not in registry.shipped_dialects() or not registry.is_open(dialect):
                return False
            self._warn_of_slip(name)
        return True

    def _warn_of_slip(self, name: str) -> None:
        if self.would_warn(message := f"'{name}' is kept as an unknown op"):
            self.warn(message, self.op_offset, advise_on_op(name))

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
            if self.is_lenient or self._admits_undeclared(name):
                return unknown_op_class(name)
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
            if count > 1:  # as it is printed, so that lines which use it can be read by shape
                self.scopes.values[name + "#0"] = self.scopes.values[name]
