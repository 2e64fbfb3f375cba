"""Lays the tree out from top to bottom. A lone input goes straight below; several branch off."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, NamedTuple

from irkit.present.plan.phrases import Phrase, Token, muted, printable
from irkit.support.wording import count

if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from irkit.present.plan.model import Operator, PlanTree
    from irkit.present.plan.samples import Sample

WIDTH = 100
_NARROWEST = 40
_WORD = re.compile(r"[^ ]+ *| +")
_ONWARD = str.maketrans("├└", "│ ")


class Place(NamedTuple):
    operator: Operator
    rails: str = ""
    """For each level to its left, one of `│`, `├`, `└` and a space."""
    follows: bool = False
    """Its consumer is straight above it."""
    in_subquery: bool = False

    @property
    def onward(self) -> str:
        """The rails of what comes under its first line."""
        return self.rails.translate(_ONWARD)

    @property
    def has_branches(self) -> bool:
        return bool(self.operator.inputs or self.operator.subqueries)


def places(tree: PlanTree) -> list[Place]:
    """One for each of `tree.operators`."""
    found, pending = [], [Place(root) for root in reversed(tree.roots)]
    while pending:
        found.append(place := pending.pop())
        inputs, queries = place.operator.inputs, [*place.operator.subqueries.values()]
        below = [Place(each, place.onward + "├", False, True) for each in queries]
        if len(inputs) == 1:
            below.append(Place(inputs[0], place.onward, True, place.in_subquery))
        elif below := below + [
            Place(i, place.onward + "├", False, place.in_subquery) for i in inputs
        ]:
            below[-1] = below[-1]._replace(rails=place.onward + "└")
        pending += reversed(below)
    return found


def title(tree: PlanTree) -> str:
    version = ".".join(map(str, tree.version)) if tree.version and any(tree.version) else ""
    operators = count(len(tree.operators) - len(tree.roots), "operator")
    return " · ".join(
        filter(None, [printable(tree.producer), version and f"spec {version}", operators])
    )


def _wrapped(phrase: Phrase, width: int) -> Iterator[list[Token]]:
    """A line ends only after a space, and never inside a name or a string."""
    line, word, used = list[Token](), list[Token](), 0
    pieces = [
        token._replace(text=piece)
        for token in phrase.tokens
        for piece in (_WORD.findall(token.text) if token.style == "warning" else [token.text])
    ]
    for piece in pieces:
        word.append(piece)
        if piece.text.endswith(" ") or piece is pieces[-1]:
            length = sum(len(token.text) for token in word)
            if used + length > width and line:
                yield line
                line, used = [Token("", "  ")], 2
            line, word, used = line + word, [], used + length
    yield line


def _warning(text: str) -> Phrase:
    return Phrase(Token("warning", f"warning: {text}"))


def lines_of(place: Place, sample: Sample | None = None, width: int = WIDTH) -> list[Phrase]:
    operator, rows = place.operator, sample.row_count if sample else None
    lead = "".join([rail + ("─ " if rail in "├└" else "  ") for rail in place.rails])
    under = "".join([rail + "  " for rail in place.onward])
    lines = []
    if number := operator.subquery_number:
        lines.append(Phrase(muted(lead.replace("─", "╌")), Token("label", f"subquery {number}")))
        lead = under
    name = Phrase(Token("strong", operator.name), Token("warning", "†" * operator.replaces_columns))
    hanging = under + ("│" if place.has_branches else "").ljust(len(str(name)) + 2)
    phrases = [clause.phrase for clause in operator.clauses] or [Phrase()]
    if rows is not None:
        phrases[0] = Phrase(phrases[0], "  " * bool(phrases[0]), muted(f"[{count(rows, 'row')}]"))
    room = max(width - len(hanging), _NARROWEST)
    phrases += map(_warning, operator.warnings)
    phrases += (
        [Phrase(Token("warning", f"no rows: {sample.refusal}"))]
        if sample and sample.refusal
        else []
    )
    body = [line for phrase in phrases for line in _wrapped(phrase, room)]
    lines.append(Phrase(muted(lead), name, "  ", *body[0]))
    return lines + [Phrase(muted(hanging), *line) for line in body[1:]]


def tree_lines(tree: PlanTree, samples: Sequence[Sample] = (), width: int = WIDTH) -> list[Phrase]:
    lines = [
        line
        for index, place in enumerate(places(tree))
        for line in lines_of(place, samples[index] if samples else None, width)
    ]
    lines += [Phrase(*line) for text in tree.warnings for line in _wrapped(_warning(text), width)]
    return lines or [Phrase(muted("The plan has no relations."))]


def as_text(lines: Sequence[Phrase]) -> str:
    return "\n".join([str(line).rstrip() for line in lines])
