"""Takes the types of an unknown op's values from its text, where that is safe.

What the text says is only a claim until the whole file is read. A claim that disagrees with a known
type, or with another claim, is dropped whole, and its values keep the type `?`.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from irkit import ir
from irkit.ir import registry
from irkit.text.syntax.templates import unknown_type

if TYPE_CHECKING:
    from collections.abc import Callable, Collection, Sequence

    from irkit.text.read.parser import Parser

_ENDS_IN_RESULT_TYPES = ("stablehlo", "mhlo", "chlo")
"""Elsewhere a type after a colon is as often an operand's, as in `tt.load %p : !tt.ptr<f32>`."""


class Claim(NamedTuple):
    about: ir.Op | Sequence[ir.Value]
    """An op stands for its operands and results, or for as many of the last as there are types."""
    types: Sequence[ir.Type]

    def pairs(self) -> list[tuple[ir.Value, ir.Type]]:
        about = self.about
        values = (*about._operands, *about._results) if isinstance(about, ir.Op) else about
        return list(zip(reversed(values), reversed(self.types), strict=False))


class Landmarks:
    """Offsets in an op's text, outside its brackets."""

    def __init__(self) -> None:
        self.colons: list[int] = []
        self.arrow = 0
        """The last one."""
        self.ends: set[int] = set()
        """Where its types may stop: at its end, a region, or a last `{...}`."""


def _attempt(
    parser: Parser, start: int, read: Callable[[], list[ir.Type]]
) -> tuple[list[ir.Type], int]:
    """The types at `start` and where they end, or nothing. The parser is left as it was."""
    before = parser.pos, parser.depth, parser.warnings
    parser.warnings = {}
    parser.skip_to(start)
    try:
        return read(), parser.pos
    except ir.Error:
        return [], -1
    finally:
        parser.pos, parser.depth, parser.warnings = before


def _type_list(parser: Parser, start: int) -> tuple[list[ir.Type], int]:
    return _attempt(
        parser, start, lambda: parser.result_types() if parser.peek("(") else parser.types()
    )


def claim_signature(parser: Parser, op: ir.Op, marks: Landmarks) -> None:
    """From `: (A, B) -> C`, `: A -> C`, `-> C {` or, in a few cases, `: C`."""
    if not marks.arrow:
        if marks.colons and op._results:
            _claim_last_types(parser, op, marks)
        return
    text = parser.text
    colon = max([at for at in marks.colons if at < marks.arrow], default=0)
    inputs, end = _type_list(parser, colon + 1) if colon else ([], -1)
    has_inputs = end == marks.arrow
    is_function = has_inputs and text[colon + 1 : end].lstrip().startswith("(")
    results, end = _type_list(parser, marks.arrow + 2)
    if end not in marks.ends or len(results) != len(op._results):
        return
    if is_function and not inputs and len(results) == 1 and "()" not in text[op._offset : colon]:
        return  # the result may be a function, as that of `fir.address_of(@f) : () -> i32` is
    if has_inputs and len(inputs) == len(op._operands):
        parser.claims.append(Claim(op, inputs + results))
    elif not is_function:
        parser.claims.append(Claim(op, results))


def _claim_last_types(parser: Parser, op: ir.Op, marks: Landmarks) -> None:
    colon, count = marks.colons[-1], len(op._results)
    is_literal = op.name.endswith(".constant") and not op._operands and len(marks.colons) == 1
    is_literal = is_literal and parser.text.startswith(" dense", op._offset + len(op.name))
    if not (is_literal or registry.dialect_of(op.name) in _ENDS_IN_RESULT_TYPES):
        return
    types, end = _type_list(parser, colon + 1)
    if end in marks.ends and (len(types) == count or (count == 1 and types)):
        parser.claims.append(Claim(op, types[-count:]))
        for region in op._regions:  # those of a `while`
            if len(region.arguments) == count:
                parser.claims.append(Claim(region.arguments, types[-count:]))


def claim_arguments(parser: Parser, arguments: Sequence[ir.Value], colons: Collection[int]) -> None:
    """Each must have a colon of its own: in `(%a, %b : i32, f32)`, `%b` is no `i32`."""
    if len(colons) == len(arguments):
        read = [_attempt(parser, colon + 1, lambda: [parser.type()]) for colon in colons]
        if all(types and parser.text.startswith((",", ")", "{", "loc("), at) for types, at in read):
            parser.claims.append(Claim(arguments, [types[0] for types, _ in read]))


def settle(claims: Sequence[Claim]) -> None:
    plausible = [
        pairs
        for pairs in map(Claim.pairs, claims)
        if all(value._type is type or value._type is unknown_type for value, type in pairs)
    ]
    claimed: dict[ir.Value, ir.Type] = {}
    disputed = {
        value
        for pairs in plausible
        for value, type in pairs
        if claimed.setdefault(value, type) is not type
    }
    for pairs in plausible:
        if not any(value in disputed for value, _ in pairs):
            for value, type in pairs:
                value._type = type
