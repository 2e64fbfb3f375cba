"""The card that says what a name in a listing is."""

from __future__ import annotations

from inspect import cleandoc
from typing import TYPE_CHECKING, Any

from irkit import ir
from irkit.define import Symbol
from irkit.present.placed import placed_users
from irkit.support.wording import count
from irkit_widgets.base.rows import Row, highlight, prose

if TYPE_CHECKING:
    from irkit.present.references import Reference, References, Target
    from irkit_widgets.listing.folded_rows import FoldedRows

_MAX_RESULTS = 8
_ROWS_IN_SIGHT = 30


def documentation(name: str, definition: type[ir.Op], program_line: str = "") -> list[Row]:
    unknown = "irkit does not know this op, so it has not verified it."
    text = cleandoc(definition.__doc__ or "") if definition.is_registered else unknown
    summary, _, example = text.partition("\n\n")
    rows = [Row([("op strong", name)]), Row(prose(" ".join(summary.split())), kind="prose")]
    rows += [Row([("muted", f"from {program_line}")], kind="prose")] * bool(program_line)
    return rows + [Row(highlight(line), kind="example") for line in example.splitlines()]


def _origin(value: ir.Value) -> str:
    owner = value.owner
    if isinstance(owner, ir.Op):
        return f"result{f' {value.index}' * (len(owner.results) > 1)} of {owner.name}"
    holder = owner.parent.name if owner.is_entry and owner.parent else "its block"
    return f"argument {value.index} of {holder}"


def _describe(references: References, text: str, target: Target, first_line: int) -> list[Row]:
    line = references.line_of(target)
    place = "defined outside" if line is None else f"line {first_line + line}"
    if isinstance(target, ir.Value):
        code = f"{references.name(target)} : {target.type}"
        uses = sum([user.operands.count(target) for user in placed_users(target)])
        facts = [_origin(target), place, count(uses, "use")]
        facts += [f"from {target.op.program_line}"] if target.op and target.op.program_line else []
    else:
        code, facts = text if line is None else references.lines[line], [place]
        if isinstance(target, ir.Block):
            edges = sum([user.successors.count(target) for user in placed_users(target)])
            facts.append(count(edges, "predecessor"))
    rows = [Row(highlight(code.strip(" {"))), Row([("muted", " · ".join(facts))], kind="prose")]
    paragraphs = target.documentation() if isinstance(target, Symbol) else ()
    return rows + [Row(prose(paragraph), kind="prose") for paragraph in paragraphs]


def card(references: References, reference: Reference, first_line: int) -> list[Row]:
    first = reference.targets[0]
    if isinstance(first, ir.Op) and not reference.text.startswith("@"):
        return documentation(first.name, type(first), first.program_line)
    targets = reference.targets[:_MAX_RESULTS]
    return [row for t in targets for row in _describe(references, reference.text, t, first_line)]


def explain(
    references: References, rows: FoldedRows, row: int, column: int, first_line: int
) -> dict[str, Any] | None:
    """The card for the name at a place, and the mentions of the same thing nearby."""
    if not (reference := references.at(rows.line_at(row), column)):
        return None
    near = dict.fromkeys(map(rows.line_at, range(row - _ROWS_IN_SIGHT, row + _ROWS_IN_SIGHT)))
    home = references.line_of(reference.targets[0])
    return {
        "at": [row, reference.start, reference.end],
        "card": card(references, reference, first_line),
        "leadsAway": home not in (None, reference.line),
        "mentions": [
            [rows.row_of(other.line), other.start, other.end, other.line == home]
            for other in references.mentions(reference, list(near))
        ],
    }
