"""The custom syntax of an op that nothing has declared, kept as text with holes in it."""

from __future__ import annotations

import enum
from typing import TYPE_CHECKING

from irkit import ir
from irkit.ir.op import UNKNOWN_PROPERTIES

if TYPE_CHECKING:
    from irkit.text.write.printer import Printer

SYMBOLS = "symbols"
"""The attribute that lists the symbols in the text, where passes look for references."""


class UnknownType(ir.Type):
    """The type of a value that only such syntax has mentioned. The first typed use replaces it."""

    def spell(self) -> str:
        return "?"


unknown_type = UnknownType()


class Hole(enum.Enum):
    """Each takes the op's next operand, successor, symbol or region."""

    OPERAND = enum.auto()
    LATE_OPERAND = enum.auto()
    """These follow all other operands, as the `init: %a` of a reduction do."""
    SUCCESSOR = enum.auto()
    SYMBOL = enum.auto()
    REGION = enum.auto()
    REGION_WITH_ARGUMENTS = enum.auto()
    """A region whose arguments the text before it has named."""
    REGION_WITH_SAME_ARGUMENTS = enum.auto()
    """One whose arguments go by the names of those of the region before it."""


Part = str | Hole | int | ir.Attribute
"""A number is an argument of the next region, and an attribute is what an alias stood for."""


class Template(ir.Attribute, weak=True):
    parts: tuple[Part, ...]
    """From the op's name, as it was written, to its end."""

    def spell(self) -> str:
        return "".join([part if isinstance(part, str) else "_" for part in self.parts])


def template_of(op: ir.Op) -> Template | None:
    template = op._attributes.get(UNKNOWN_PROPERTIES)
    return template if isinstance(template, Template) else None


def fill(template: Template, op: ir.Op, printer: Printer) -> str:
    symbols = op._attributes.get(SYMBOLS)
    operands = [printer.value(value) for value in reversed(op._operands)]
    late = template.parts.count(Hole.LATE_OPERAND)
    words = {
        Hole.OPERAND: operands[late:],
        Hole.LATE_OPERAND: operands[:late],
        Hole.SUCCESSOR: [printer.value(block) for block in reversed(op._successors)],
        Hole.SYMBOL: [s.asm for s in reversed(symbols.items)]
        if isinstance(symbols, ir.ArrayAttr)
        else [],
    }
    regions, pieces = list(reversed(op._regions)), []
    try:
        for part in template.parts:
            if isinstance(part, str):
                pieces.append(part)
            elif isinstance(part, int):
                pieces.append(printer.value(regions[-1].arguments[part]))
            elif isinstance(part, ir.Attribute):
                pieces.append(part.asm)
            elif part in words:
                pieces.append(words[part].pop())
            else:
                if part is Hole.REGION_WITH_SAME_ARGUMENTS:
                    named = op._regions[-len(regions) - 1].arguments
                    for position, argument in enumerate(regions[-1].arguments):
                        printer.names[argument] = printer.value(named[position])
                is_labelled = part is Hole.REGION
                pieces.append(printer.region(regions.pop(), is_labelled, empty_block=is_labelled))
        if not regions and not any(words.values()):
            return "".join(pieces)
    except IndexError:
        pass
    message = f"'{op.name}' no longer fits its text: operands can only be replaced"
    raise ir.Error(ir.Diagnostic.at(op, message))
