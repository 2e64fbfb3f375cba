"""The pieces that an op's `parse` reads: operands, types, attributes, successors and regions."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from irkit import ir
from irkit.text.read.attributes import read_attribute, read_entries, read_location
from irkit.text.read.memory import Meaning, Memory, holds_in_any_text
from irkit.text.read.scanner import SUFFIX, Scanner, Token, token
from irkit.text.read.scopes import Scopes, Use
from irkit.text.read.tolerance import Tolerance
from irkit.text.read.types import read_type

if TYPE_CHECKING:
    import builtins
    from collections.abc import Callable, Sequence

    from irkit.ir.elements import Resource
    from irkit.text.read.signatures import Claim

__all__ = ["Argument", "Parser", "Use"]

TypeT = TypeVar("TypeT", bound=ir.Type)

_MAX_LIKE_WARNINGS = 10
"""More are no slips, but the spelling of another version."""

_new_tuple = tuple.__new__
_OPERAND = token(rf"(%{SUFFIX})(#[0-9]+)?")
_BLOCK = token(rf"(\^{SUFFIX})")
_ALIAS = token(r"(#[\w$-]++)(?![.<])")
_BRACKETS = r"<(?:[^<>\n]++|<[^<>\n]*+>)*+>"
_TYPE = rf"(!?[A-Za-z_][\w$.]*+(?:{_BRACKETS})?+)"
_TYPE_SPELLING = token(rf"{_TYPE}(?!<)")
_plain_argument = re.compile(rf"(%{SUFFIX}) ?: {_TYPE}(?=[,)])", re.ASCII).match
_ATTRIBUTE_SPELLING = token(r"((?:affine_map|array|#[\w$.]++)<(?:->|[^<>\n])*+>)(?! *:)")


class Argument(NamedTuple):
    """A block argument that an op's custom form declares before the region."""

    name: str
    offset: int
    type: ir.Type
    location: ir.Location | Use | None = None

    def typed(self, type: ir.Type) -> Argument:
        return Argument(self.name, self.offset, type, self.location)


class Parser(Scanner):
    __slots__ = (
        *("tolerance", "is_lenient", "warnings", "times_warned", "op_offset", "scopes"),
        *("aliases", "distinct", "resources", "dialect_state", "late_locations", "claims"),
        *("merges_repeated_names", "_is_in_type", "_types", "_attributes", "affine_spellings"),
    )

    def __init__(self, source: ir.Source, tolerance: Tolerance = Tolerance.STRICT) -> None:
        super().__init__(source)
        self.tolerance = tolerance
        self.is_lenient = tolerance is Tolerance.DUMP
        """Whether to keep as text whatever does not parse."""
        self.warnings: dict[str, dict[int, ir.Diagnostic]] = {}
        """By message and offset."""
        self.times_warned = 0
        self.op_offset = 0
        """Where the name of the op that is being read stands."""
        self.scopes = Scopes(self)
        self.aliases: dict[str, ir.Attribute] = {}
        self.distinct: dict[int, ir.DistinctAttr] = {}
        self.resources: dict[str, Resource] = {}
        self.dialect_state: dict[str, Any] = {}
        """For a dialect's own use, under its name, such as the structs that are being defined."""
        self.late_locations: list[tuple[ir.Op | ir.BlockArgument, Use]] = []
        self.claims: list[Claim] = []
        self.merges_repeated_names = False
        """Set by syntax in which `%a, %a` makes a different op than `%a, %b` does."""
        self._is_in_type = False
        self._types: Memory[ir.Type] = Memory("types", tolerance)
        self._attributes: Memory[ir.Attribute] = Memory("attributes", tolerance)
        self.affine_spellings: Memory[Any] = Memory("affine")

    def recall(
        self, spelling: Token, memory: Memory[Meaning], read: Callable[[], Meaning]
    ) -> Meaning:
        """What `read` gives, unless it has read the same `spelling` before."""
        found = spelling.match(self.text, self.pos)
        if found and (meaning := memory.find(found[1])):
            self.pos = found.end()
            return meaning
        meaning = read()
        if found and found.end() == self.pos:
            memory.keep(found[1], meaning, self.holds_in_any_text(found[1]))
        return meaning

    def holds_in_any_text(self, written: str) -> bool:
        return not self.dialect_state and holds_in_any_text(written)

    def would_warn(self, message: str) -> bool:
        return not self.is_lenient and len(self.warnings.get(message, ())) < _MAX_LIKE_WARNINGS

    def warn(self, message: str, at: int, advice: str | None) -> None:
        if self.would_warn(message):
            warning = ir.Diagnostic(message, self.source, at, severity="warning", beyond_mlir=True)
            self.warnings.setdefault(message, {})[at] = warning.suggest(advice)
            self.times_warned += 1

    # Operands

    def operand(self) -> Use:
        """A use of a value, to `resolve` once its type is known."""
        start = self.pos
        if not (found := _OPERAND.match(self.text, start)):
            raise self.unexpected("expected SSA operand")
        self.pos = found.end()
        name, number = found.groups()
        return name if number is None or not number.strip("#0") else name + number, start

    def operands(self, brackets: str = "") -> list[Use]:
        """Any number of operands with commas between, inside `brackets` such as "()" if given."""
        if brackets:
            return self.bracketed(brackets[0], self.operand, brackets[1], "in operand list")
        return self.separated(self.operand) if self.text.startswith("%", self.pos) else []

    def resolve(self, use: Use, type: ir.Type) -> ir.Value:
        value = self.scopes.values.get(use[0])
        return value if value is not None and value._type is type else self.scopes.use(use, type)

    def resolve_all(
        self, uses: Sequence[Use], types: ir.Type | Sequence[ir.Type]
    ) -> list[ir.Value]:
        """Resolve each use with its own type, or all with the same one."""
        if isinstance(types, ir.Type):
            return [self.resolve(use, types) for use in uses]
        if len(uses) != len(types):
            raise self.op_error(
                "number of operands and types do not match: "
                f"got {len(uses)} operands and {len(types)} types",
                uses[0][1] if uses else self.op_offset,
            )
        return list(map(self.resolve, uses, types))

    # Types

    def type(self) -> ir.Type:
        start = self.pos
        spelling = _TYPE_SPELLING.match(self.text, start)
        if spelling and (type := self._types.find(spelling[1])):
            self.pos = spelling.end()
            return type
        self.descend()
        is_inner, self._is_in_type = self._is_in_type, True
        try:
            type = read_type(self)
        except ir.Invalid as fault:
            raise self.error(fault.message, start) from None
        finally:
            self._is_in_type = is_inner
        self.depth -= 1
        # Inside a named struct, a spelling may mean that struct.
        if spelling and spelling.end() == self.pos and not (is_inner and self.dialect_state):
            self._types.keep(spelling[1], type, self.holds_in_any_text(spelling[1]))
        return type

    def types(self) -> list[ir.Type]:
        """One or more types, with commas between."""
        return self.separated(self.type)

    def colon_type(self) -> ir.Type:
        self.expect(":")
        return self.type()

    def result_types(self) -> list[ir.Type]:
        """What follows `->`: one type, or any number in parentheses."""
        return self.bracketed("(", self.type, ")") if self.peek("(") else [self.type()]

    def optional_arrow_types(self) -> list[ir.Type]:
        return self.result_types() if self.accept("->") else []

    def type_of_kind(self, kind: builtins.type[TypeT]) -> TypeT:
        """A type that has to be, say, a `MemRefType`."""
        start, type = self.pos, self.type()
        if not isinstance(type, kind):
            name = kind.mnemonic or "builtin." + kind.__name__.removesuffix("Type").lower()
            message = f"invalid kind of type specified: expected {name}, but found '{type}'"
            raise self.op_error(message, start)
        return type

    def function_type(self) -> ir.FunctionType:
        return self.type_of_kind(ir.FunctionType)

    # Attributes

    def attribute(self, type: ir.Type | None = None) -> ir.Attribute:
        """Any attribute. If `type` is given, no `: type` follows."""
        if type is None:
            return self.recall(_ATTRIBUTE_SPELLING, self._attributes, self._attribute)
        return self._attribute(type)

    def _attribute(self, type: ir.Type | None = None) -> ir.Attribute:
        start = self.pos
        self.descend()
        try:
            attribute = read_attribute(self, type)
        except ir.Invalid as fault:
            raise self.error(fault.message, start) from None
        self.depth -= 1
        return attribute

    def attr_dict(self, into: dict[str, ir.Attribute] | None = None) -> dict[str, ir.Attribute]:
        """An optional `{name = value}`, added to `into` if that is given."""
        entries = {} if into is None else into
        if self.text.startswith("{", self.pos):
            read_entries(self, entries)
        return entries

    def attr_dict_with_keyword(
        self, into: dict[str, ir.Attribute] | None = None
    ) -> dict[str, ir.Attribute]:
        entries = {} if into is None else into
        if self.accept("attributes"):
            read_entries(self, entries)
        return entries

    def trailing_location(self) -> ir.Location | Use | None:
        """An optional `loc(...)`. An alias that the file defines further down comes as a `Use`."""
        if not self.text.startswith("loc", self.pos) or not self.accept("loc"):
            return None
        self.expect("(", "in location")
        alias = _ALIAS.match(self.text, self.pos)
        location: ir.Location | Use
        if alias:
            known = self.aliases.get(alias[1])
            location = known if isinstance(known, ir.Location) else (alias[1], self.pos)
            self.pos = alias.end()
        else:
            location = read_location(self)
        self.expect(")", "in location")
        return location

    def locate(self, target: ir.Op | ir.BlockArgument, location: ir.Location | Use | None) -> None:
        if isinstance(location, tuple):
            self.late_locations.append((target, location))
        else:
            target._location = location

    # Blocks and regions

    def argument(self, type: ir.Type | None = None) -> Argument:
        """`%name: type`, or `%name` alone if the syntax gives the `type` elsewhere."""
        if type is None and (argument := self.plain_argument()):
            return argument
        name, offset = self.operand()
        if "#" in name:
            raise self.error("result number not allowed in argument list", offset)
        if type is None:
            self.expect(":", "and type for SSA operand")
            type = self.type()
        return _new_tuple(Argument, (name, offset, type, self.trailing_location()))

    def plain_argument(self) -> Argument | None:
        """Takes `%name: type` at one go, if a list goes on after it and the type was met before."""
        found = _plain_argument(self.text, start := self.pos)
        if not (found and (type := self._types.find(found[2]))):
            return None
        self.pos = found.end()
        return _new_tuple(Argument, (found[1], start, type, None))

    def block_name(self) -> Use:
        if not (found := self.match(_BLOCK)):
            raise self.unexpected("expected block name")
        return found[1], found.start()

    def successor(self) -> ir.Block:
        return self.scopes.refer_to_block(self.block_name())

    def region(self, arguments: Sequence[Argument] = ()) -> ir.Region:
        """`{ ... }`. The `arguments` become those of its entry block."""
        raise NotImplementedError
