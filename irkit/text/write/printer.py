"""The pieces that an op's `format` writes: values, types, attributes and regions."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from irkit import ir
from irkit.ir.attributes import spell_entries
from irkit.ir.elements import HEX_THRESHOLD
from irkit.ir.types import spell_result_types

if TYPE_CHECKING:
    from collections.abc import Collection, Iterable

    from irkit.text.write.naming import Names

REGION = "\x00"
"""Stands in an op's text for the inside of a region, which is laid out afterwards."""
_BRACED_REGION = f"{{{REGION}}}"
LOCATION = "\x03"
"""Stands for the location of a block argument."""
QUIET = "\x05"
"""Goes before the marker of an attribute that uses an alias if it has one, but earns none here."""


class PrintOptions(NamedTuple):
    generic: bool = False
    debug_info: bool = False
    """Print each `loc(...)`."""
    local_scope: bool = False
    """Use no aliases, so that each line stands by itself."""
    elide_elements_above: int | None = None
    """Replace constants that have more elements than this with a placeholder."""
    elide_resources_above: int | None = None
    """Leave out resource blobs whose text is longer than this."""
    hex_elements_above: int | None = HEX_THRESHOLD
    """Write constants that have more elements than this in hex; None never does."""
    skip_regions: bool = False


RegionStyle = tuple[ir.Region, bool, bool, bool, str]
"""The arguments of a call to `Printer.region`."""


class Printer:
    """Text returned by `format` may hold newlines, which are indented to the op's level."""

    def __init__(self, names: Names, options: PrintOptions) -> None:
        self.names = names
        self.options = options
        self.pending_regions: list[RegionStyle] = []
        self.pending_locations: list[ir.Location] = []
        self.unshown_locations: list[ir.Location] = []

    def value(self, value: ir.Value | ir.Block) -> str:
        """The name of a value or of a successor."""
        return self.names[value]

    def values(self, values: Iterable[ir.Value | ir.Block]) -> str:
        if type(values) is tuple and len(values) == 1:
            return self.names[values[0]]
        return ", ".join(map(self.names.__getitem__, values))

    def types(self, values: Iterable[ir.Value]) -> str:
        """The types of values."""
        if type(values) is tuple and len(values) == 1:
            return values[0]._type.asm  # type: ignore[no-any-return]
        return ", ".join([value._type.asm for value in values])

    def signature(self, operands: Iterable[ir.Value], results: Iterable[ir.Value]) -> str:
        return f"({self.types(operands)}) -> {spell_result_types(ir.types_of(results))}"

    def optional_arrow_types(self, results: Collection[ir.Value]) -> str:
        return f" -> {spell_result_types(ir.types_of(results))}" if results else ""

    def attr_dict(self, op: ir.Op, elide: Collection[str] = (), keyword: bool = False) -> str:
        """` {a = 1}`, or nothing. It leaves out `elide`, segment sizes and default values."""
        for key in op._attributes:
            if key not in elide:
                break
        else:
            return ""
        defaults, sizes = op.declaration.default_values, op.declaration.size_keys
        entries = [
            (key, value)
            for key, value in op._attributes.items()
            if key not in elide and key not in sizes and value is not defaults.get(key)
        ]
        return f" {'attributes ' * keyword}{{{spell_entries(entries)}}}" if entries else ""

    def argument(self, argument: ir.BlockArgument, attributes: str = "", typed: bool = True) -> str:
        """`%arg0: i32`, then `attributes`, then the location if debug info is on."""
        text = f"{self.names[argument]}: {argument._type.asm}" if typed else self.names[argument]
        attributes = attributes and attributes.replace("\x01", QUIET + "\x01")
        if not self.options.debug_info:
            return text + attributes
        self.pending_locations.append(argument.location)
        return f"{text}{attributes} {LOCATION}"

    def inner_op(self, op: ir.Op) -> str:
        """An op on the line of the one that holds it, without its results."""
        if self.options.debug_info:
            self.unshown_locations.append(op.location)  # MLIR gives it an alias all the same
        return op.name + op.format(self)

    def region(
        self,
        region: ir.Region,
        entry_arguments: bool = True,
        implicit_terminator: bool = False,
        empty_block: bool = False,
        indent: str = "",
    ) -> str:
        """`{ ... }`.

        `entry_arguments=False` is for syntax that has declared them itself. With
        `implicit_terminator` a last op that has no operands or extra attributes is left out.
        `indent` is for a region that opens on an indented line.
        """
        if self.options.skip_regions:
            return "{...}"
        style = region, entry_arguments, implicit_terminator, empty_block, indent
        self.pending_regions.append(style)
        return _BRACED_REGION
