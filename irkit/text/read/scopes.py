"""Which value or block a name means while parsing, including names used before they are defined."""

from __future__ import annotations

from itertools import islice
from typing import TYPE_CHECKING

from irkit import ir
from irkit.ir.op import unknown_op_class
from irkit.text.read.suggestions import did_you_mean
from irkit.text.syntax.templates import unknown_type

if TYPE_CHECKING:
    from collections.abc import Sequence

    from irkit.text.read.scanner import Scanner

Use = tuple[str, int]
"""A name, and the offset at which it was written."""


class Conflict(ir.Error):
    """A name is defined twice, or used with two types."""


class _Blocks:
    def __init__(self) -> None:
        self.by_name: dict[str, ir.Block] = {}
        self.undefined: dict[str, int] = {}


class Scopes:
    def __init__(self, scanner: Scanner) -> None:
        self.scanner = scanner
        self.values: dict[str, ir.Value] = {}
        """All that is in scope. Inner regions come last, so leaving one pops from the end."""
        self.undefined: dict[str, tuple[ir.Value, int, list[str] | None]] = {}
        self.untyped: set[ir.Value] = set()
        """Results of ops that did not parse, which pass for any type."""
        self.stand_in = unknown_op_class("").create()
        """The owner of values that are used but not yet defined."""
        self.blocks: list[_Blocks | None] = [None]
        self.is_in_order = True
        """Until a region has branches or several blocks, or a use comes before its definition."""
        self._typed_by_use: list[ir.Value] = []

    def _agree(self, value: ir.Value, type: ir.Type) -> bool:
        """A value of unknown type takes the first type that it is used with."""
        if value._type is unknown_type and type is not unknown_type:
            value._type = type
            self._typed_by_use.append(value)
        return value._type is type or type is unknown_type

    def mark(self) -> tuple[int, int]:
        return len(self.undefined), len(self._typed_by_use)

    def roll_back(self, mark: tuple[int, int]) -> None:
        """Forget what the uses since the `mark` have said."""
        while len(self.undefined) > mark[0]:
            self.undefined.popitem()
        while len(self._typed_by_use) > mark[1]:
            self._typed_by_use.pop()._type = unknown_type

    def _error(self, message: str, at: int, note: str, note_at: int) -> ir.Error:
        error = self.scanner.error(message, at)
        error.diagnostics[0].notes.append(
            ir.Diagnostic(note, self.scanner.source, note_at, severity="note")
        )
        return Conflict(*error.diagnostics)

    def _defined_at(self, value: ir.Value) -> int:
        return (value if isinstance(value, ir.BlockArgument) else value.owner)._offset  # type: ignore[union-attr]

    def use(self, use: Use, type: ir.Type) -> ir.Value:
        name, at = use
        if (value := self.values.get(name)) is not None:
            if value in self.untyped:
                return ir.Value(type, value.owner, name)
            prior = self._defined_at(value)
        elif (first := self.values.get(name.partition("#")[0])) is not None:
            if first in self.untyped:
                return ir.Value(type, first.owner, name)
            raise self.scanner.error("reference to invalid result number", at)
        else:
            if name not in self.undefined:
                self.is_in_order = False
                nearby = (
                    None if len(self.undefined) > 16 else list(islice(reversed(self.values), 200))
                )
                self.undefined[name] = ir.Value(type, self.stand_in, name), at, nearby
            value, prior, _ = self.undefined[name]
        if not self._agree(value, type):
            name = name.partition("#")[0]
            message = (
                f"use of value '{name}' expects different type than prior uses: "
                f"'{type}' vs '{value._type}'"
            )
            raise self._error(message, at, "prior use here", prior)
        return value

    def define(self, name: str, at: int, value: ir.Value) -> None:
        if name in self.values:
            message = f"redefinition of SSA value '{name}'"
            raise self._error(
                message, at, "previously defined here", self._defined_at(self.values[name])
            )
        self.values[name] = value
        value.name = name
        if self.undefined and name in self.undefined:
            placeholder, used_at, _ = self.undefined.pop(name)
            if self._agree(value, placeholder._type):
                placeholder.replace_uses(value)
            elif value not in self.untyped:
                base, _, number = name.partition("#")
                message = f"definition of SSA value '{base}#{number or 0}' has type '{value._type}'"
                note = f"previously used here with type '{placeholder._type}'"
                raise self._error(message, at, note, used_at)

    def define_argument(self, name: str, at: int, argument: ir.BlockArgument) -> None:
        """Define an argument that an op's custom form declared before the region."""
        if name in self.values or name in self.undefined:
            prior = (
                self._defined_at(self.values[name])
                if name in self.values
                else self.undefined[name][1]
            )
            message = f"region entry argument '{name}' is already in use"
            raise self._error(message, at, "previously referenced here", prior)
        self.values[name] = argument
        argument.name = name

    def undefined_values(self) -> list[ir.Diagnostic]:
        errors = [
            self.scanner.error(
                "use of undeclared SSA value name", at, did_you_mean(name, nearby or ())
            )
            for name, (_, at, nearby) in self.undefined.items()
        ]
        return [error.diagnostics[0] for error in errors]

    def _current_blocks(self) -> _Blocks:
        blocks = self.blocks[-1] = self.blocks[-1] or _Blocks()
        return blocks

    def block_called(self, name: str) -> ir.Block | None:
        return self._current_blocks().by_name.get(name)

    def refer_to_block(self, use: Use) -> ir.Block:
        name, blocks = use[0], self.blocks[-1] or self._current_blocks()
        if (block := blocks.by_name.get(name)) is None:
            block = blocks.by_name[name] = ir.Block()
            blocks.undefined[name] = use[1]
        return block

    def define_block(self, use: Use) -> ir.Block:
        block, blocks = self.refer_to_block(use), self._current_blocks()
        if blocks.undefined.pop(use[0], None) is None:
            raise self.scanner.error(f"redefinition of block '{use[0]}'", use[1])
        return block

    def enter(self) -> int:
        self.blocks.append(None)
        return len(self.values)

    def leave(self, mark: int) -> Sequence[ir.Diagnostic]:
        """Returns an error for each block that was referred to but never defined."""
        forget = self.values.popitem
        for _ in range(len(self.values) - mark):
            forget()
        blocks = self.blocks.pop()
        if blocks is None or not blocks.undefined:
            return ()
        defined = list(blocks.by_name.keys() - blocks.undefined.keys())[:200]
        errors = [
            self.scanner.error("reference to an undefined block", at, did_you_mean(name, defined))
            for name, at in islice(blocks.undefined.items(), 100)
        ]
        return [error.diagnostics[0] for error in errors]
