"""Lays ops, blocks and regions out as lines."""

from __future__ import annotations

from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple

from irkit import ir
from irkit.define.signatures import forget_provisional
from irkit.define.verifier import find_faults
from irkit.ir.attributes import spell_entries
from irkit.ir.bulk import deep_recursion
from irkit.ir.op import UNKNOWN_PROPERTIES
from irkit.ir.strings import quote
from irkit.support.errands import finish
from irkit.text.syntax import templates
from irkit.text.write import naming
from irkit.text.write.aliases import LateSpelling
from irkit.text.write.printer import LOCATION, REGION, Printer, PrintOptions, RegionStyle

if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    _Form = tuple[Callable[..., None], Callable[..., str] | None, str, str, str]
    """An op class's `_check`, `format`, name, dialect, and name without that."""

_OP_LOCATION = "\x04"


class Listing(NamedTuple):
    lines: list[str]
    owners: list[ir.Op | ir.Block | None]
    """For each line, the op or block that it is part of; None for aliases and resources."""


def _predecessors(region: ir.Region) -> dict[ir.Block, list[ir.Block]]:
    found: dict[ir.Block, list[ir.Block]] = {}
    for block in region:
        for successor in block._last._successors if block._last else ():
            found.setdefault(successor, []).append(block)
    return found


class Layout(Printer):
    def __init__(self, names: naming.Names, options: PrintOptions) -> None:
        super().__init__(names, options)
        self.has_locations = options.debug_info
        self._forms: dict[type[ir.Op], _Form] = {}
        self.lines: list[str] = []
        self.owners: list[ir.Op | ir.Block | None] = []
        self.mentions: list[str | ir.Location] = []
        """Text with markers, and op locations, in the order in which MLIR hands out aliases."""
        self.locations: dict[int, list[ir.Location]] = {}
        """For each line, the locations that its markers stand for."""

    def _generic(self, op: ir.Op) -> tuple[str, str]:
        """The text, and what it mentions."""
        text = f"{quote(op.name)}({self.values(op._operands)})"
        if op._successors:
            text += f"[{self.values(op._successors)}]"
        attributes, declared = op.generic_attributes(), op.declaration.attribute_keys
        if UNKNOWN_PROPERTIES in attributes:
            text += f" <{attributes[UNKNOWN_PROPERTIES].asm}>"
        elif properties := [entry for entry in attributes.items() if entry[0] in declared]:
            text += f" <{{{spell_entries(properties)}}}>"
        if op._regions:
            text += (
                f" ({', '.join([self.region(region, empty_block=True) for region in op._regions])})"
            )
        if others := [
            entry for entry in attributes.items() if entry[0] and entry[0] not in declared
        ]:
            text += f" {{{spell_entries(others)}}}"
        signature = self.signature(op._operands, op._results)
        text += " : " + signature
        if "\x01" not in text:
            return text, ""
        return text, signature + spell_entries(entry for entry in attributes.items() if entry[0])

    def _results(self, results: Sequence[ir.Value]) -> str:
        groups = groupby(self.names[result].partition("#")[0] for result in results)
        sizes = [(name, len(list(members))) for name, members in groups]
        return ", ".join([f"{name}:{size}" if size > 1 else name for name, size in sizes])

    def _form_of(self, cls: type[ir.Op]) -> _Form:
        is_custom = cls.is_registered and cls.declaration.has_custom_form
        format = cls.format if is_custom and not self.options.generic else None
        dialect, _, short_name = cls.name.rpartition(".")
        self._forms[cls] = cls._check, format, cls.name, dialect, short_name
        return self._forms[cls]

    def op(self, op: ir.Op, indent: str, dialect: str) -> None:
        """An op that breaks its declaration is printed in generic form, which hides nothing."""
        form = self._forms.get(type(op)) or self._form_of(type(op))
        check, format, name, own_dialect, short_name = form
        text = mentioned = None
        if format is not None:
            try:
                check(op, False)
                text = format(op, self)
            except Exception as error:
                if not isinstance(error, ir.Invalid) and not find_faults(op):
                    raise  # the fault is in `format`, not in the op
                self.pending_regions.clear()
                self.pending_locations.clear()
            if dialect == own_dialect:
                name = short_name
        elif template := templates.template_of(op):  # with one, there is no generic form to print
            name, text = "", templates.fill(template, op, self)
        if text is None:
            name, (text, mentioned) = "", self._generic(op)
        if len(results := op._results) == 1:
            text = f"{indent}{self.names[results[0]]} = {name}{text}"
        elif results:
            text = f"{indent}{self._results(results)} = {name}{text}"
        else:
            text = f"{indent}{name}{text}"
        if self.has_locations:
            text += " " + _OP_LOCATION
            self.pending_locations.append(op.location)
            self.mentions += self.pending_locations[-1], *self.unshown_locations
            self.unshown_locations.clear()
        if self.pending_regions or self.pending_locations or "\n" in text:
            self._spread(op, text, indent, mentioned is None)
        else:
            self.lines.append(text)
            self.owners.append(op)
            if mentioned is None and "\x01" in text:
                mentioned = text
        if mentioned:
            self.mentions.append(mentioned)

    def _spread(self, owner: ir.Op | ir.Block, text: str, indent: str, mention: bool) -> None:
        """Lay out text that has several lines, regions or locations in it."""
        regions, self.pending_regions = self.pending_regions[::-1], []
        locations, self.pending_locations = self.pending_locations[::-1], []
        margin = ""  # the first line has its own
        for piece in text.split(REGION):
            for line in piece.split("\n"):
                if locations:
                    count = line.count(LOCATION)
                    here = [locations.pop() for _ in range(count + line.count(_OP_LOCATION))]
                    self.locations[len(self.lines)] = here
                    self.mentions += [location.asm for location in here[:count]]
                self.lines.append(margin + line)
                self.owners.append(owner)
                margin = indent
            if mention and "\x01" in piece:
                self.mentions.append(piece)
            if regions:
                margin = indent + (style := regions.pop())[-1]
                self._region(style, margin, owner.default_dialect)  # type: ignore[union-attr]

    def _region(self, style: RegionStyle, indent: str, dialect: str) -> None:
        region, entry_arguments, implicit_terminator, empty_block, _ = style
        block, inner = region._first, indent + "  "
        predecessors = _predecessors(region) if block and (block._next or block._users) else {}
        while block is not None:
            op, last = block._first, block._last
            if block._prev or (entry_arguments and block._arguments) or (empty_block and not op):
                has_comment = block._prev or block in predecessors
                comment = self._comment(predecessors.get(block, [])) if has_comment else ""
                self.label(block, indent, comment)
            is_implied = implicit_terminator and last and last.is_terminator and not last._operands
            end = last if is_implied and last and not last.extra_attributes else None
            while op is not end and op is not None:
                self.op(op, inner, dialect)
                op = op._next
            block = block._next

    def _comment(self, predecessors: list[ir.Block]) -> str:
        if not predecessors:
            return "  // no predecessors"
        count = "pred" if len(predecessors) == 1 else f"{len(predecessors)} preds"
        return f"  // {count}: {self.values(predecessors)}"

    def label(self, block: ir.Block, indent: str, comment: str) -> None:
        arguments = ", ".join([self.argument(argument) for argument in block._arguments])
        text = f"{self.names[block]}({arguments}):" if arguments else f"{self.names[block]}:"
        self._spread(block, indent + text + comment, indent, mention=True)


def finish_lines(layout: Layout, late: LateSpelling) -> list[str]:
    lines = layout.lines
    for number, locations in layout.locations.items():
        for location in locations:
            if LOCATION in lines[number]:
                lines[number] = lines[number].replace(LOCATION, late.in_full(location), 1)
            else:
                lines[number] = lines[number].replace(
                    _OP_LOCATION, f"loc({late.location(location)})"
                )
    return [late.fill(line) if "\x01" in line else line for line in lines]


def dialect_around(op: ir.Op) -> str:
    return "builtin" if op.parent is None else op.parent.default_dialect


def lay_out(
    op: ir.Op, options: PrintOptions, names: naming.Names | None = None, as_file: bool = False
) -> Listing:
    """The lines of an op. One inside another has no aliases or resources, unless `as_file`."""
    with deep_recursion():
        if names is None:
            names = naming.number(naming.scope_of(op), options.generic)
        layout, late = Layout(names, options), LateSpelling(options)
        layout.op(op, "", dialect_around(op))
        forget_provisional()
        if options.local_scope or (op.parent is not None and not as_file):
            return Listing(finish_lines(layout, late), layout.owners)
        late.meet(layout.mentions)
        finish(late.choosing_aliases())
        above, lines = list(late.definitions(early=True)), finish_lines(layout, late)
        below = list(late.definitions(early=False))
        below += late.trailer(op._source.resources if op._source else {})
        owners = [*[None] * len(above), *layout.owners, *[None] * len(below)]
        return Listing(above + lines + below, owners)
