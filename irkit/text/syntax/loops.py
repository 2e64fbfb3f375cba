"""The syntax that loops share: `(%x = %init, ...)`, the values carried between iterations."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irkit import ir

if TYPE_CHECKING:
    from collections.abc import Sequence

    from irkit.text.read.parser import Argument, Parser, Use
    from irkit.text.write.printer import Printer

Assignment = tuple["Argument", "Use"]


def parse_assignments(parser: Parser) -> list[Assignment]:
    """The arguments have no type yet; `bind_assignments` gives them one."""

    def assignment() -> Assignment:
        argument = parser.argument(ir.none)
        parser.expect("=")
        return argument, parser.operand()

    return parser.bracketed("(", assignment, ")")


def bind_assignments(
    parser: Parser, assignments: Sequence[Assignment], types: Sequence[ir.Type]
) -> tuple[list[Argument], list[ir.Value]]:
    """The region's arguments, and their initial values."""
    if len(assignments) != len(types):
        message = "mismatch in number of loop-carried values and defined values"
        raise parser.op_error(message, parser.op_offset)
    pairs = list(zip(assignments, types, strict=True))
    arguments = [argument.typed(type) for (argument, _), type in pairs]
    return arguments, [parser.resolve(use, type) for (_, use), type in pairs]


def format_assignments(
    printer: Printer, arguments: Sequence[ir.Value], values: Sequence[ir.Value]
) -> str:
    names, pairs = printer.names, zip(arguments, values)  # noqa: B905 - lengths are tested below
    texts = [f"{names[a]} = {names[v]}" for a, v in pairs if a._type is v._type]
    if not len(texts) == len(arguments) == len(values):
        raise ir.Invalid("region arguments do not match their initial values")
    return f"({', '.join(texts)})"
