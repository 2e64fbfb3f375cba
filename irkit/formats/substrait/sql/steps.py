"""The named steps of a query, and how they are put together."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, NamedTuple

from irkit.formats.substrait.sql.terms import Term, identifier, indented

if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Sequence

    from irkit import ir

_WIDTH = 88


class Column(NamedTuple):
    name: str
    term: Term
    """What the step's SELECT computes it from."""

    @property
    def item(self) -> str:
        text, name = self.term.exact.text, identifier(self.name)
        table, _, last = text.partition(".")
        is_named = text == name or (last == name and table.isidentifier())
        return text if is_named else f"{text} AS {name}"

    def seen_from(self, table: str = "") -> Term:
        """How a later step refers to it."""
        text = f"{table}.{identifier(self.name)}" if table else identifier(self.name)
        return Term(text, self.term.type, fields=self.term.fields)

    @property
    def passed_on(self) -> Column:
        return Column(self.name, self.seen_from())


class Key(NamedTuple):
    """A column that orders the rows of a step."""

    column: Column
    direction: str


class Choice(NamedTuple):
    """A place where the plan may leave its rows to the engine."""

    op: ir.Op
    reason: str
    probe: str = ""
    """A query on the step's inputs, which gives a row if there is a choice. Empty if there is."""


@dataclass(eq=False)
class Step:
    name: str
    op: ir.Op
    columns: Sequence[Column] = ()
    rest: str = ""
    """The clauses after SELECT's list; or the whole query, if it is not `is_select`."""
    is_select: bool = True
    all_of: tuple[str, Sequence[Column]] | None = None
    """A `*` that stands for these columns, if they are the first."""
    order: Sequence[Key] = ()
    """A key whose column is not among `columns` is selected after them."""
    needs: list[Step] = field(default_factory=list)
    outer_rows: set[ir.Value] = field(default_factory=set)
    """The rows of outer queries that it depends on."""
    is_volatile: bool = False
    choices: list[Choice] = field(default_factory=list)
    refusal: ir.Diagnostic | None = None

    @property
    def hidden(self) -> list[Column]:
        names = {column.name for column in self.columns} if self.order else set()
        keys = {key.column.name: key.column for key in self.order}
        return [column for name, column in keys.items() if name not in names]

    @property
    def passed_order(self) -> list[Key]:
        return [Key(key.column.passed_on, key.direction) for key in self.order]

    def order_by(self, table: str = "") -> str:
        keys = [f"{key.column.seen_from(table).text} {key.direction}" for key in self.order]
        return clause("ORDER BY", keys)

    def picking(self, columns: Sequence[Column], op: ir.Op) -> Step:
        return replace(self, columns=columns, op=op)

    @property
    def query(self) -> str:
        if not self.is_select:
            return self.rest
        columns, items = [*self.columns, *self.hidden], list[str]()
        if self.all_of and (first := list(self.all_of[1])) and columns[: len(first)] == first:
            columns, items = columns[len(first) :], [self.all_of[0]]
        items += [column.item for column in columns]
        return (clause("SELECT", items or ["NULL AS nothing"]) + self.rest).lstrip()


def clause(word: str, items: Sequence[str], separator: str = ",") -> str:
    """On a line of its own, or on several if it is long. Nothing, without items."""
    if not items:
        return ""
    line = f"{separator} ".join(items)
    if len(items) == 1 or (len(word) + len(line) < _WIDTH and "\n" not in line):
        return f"\n{word} {line}"
    if not separator.startswith(","):
        return f"\n{word} " + f"\n {separator} ".join(items)
    lines, is_short = list[str](), False
    for item in items:  # names share lines, and each expression has its own
        was_short, is_short = is_short, " " not in item
        if was_short and is_short and len(lines[-1]) + len(item) < _WIDTH - 8:
            lines[-1] += f", {item}"
        else:
            lines.append(item)
    return f"\n{word}\n" + indented(",\n".join(lines))


def in_order(
    last: Iterable[Step], is_wanted: Callable[[Step], bool] = lambda _: True
) -> list[Step]:
    """These steps and all that they need, each after its needs. The search ends at the unwanted."""
    found, seen = list[Step](), set[Step]()
    pending = [(step, False) for step in reversed(list(last))]
    while pending:
        step, is_ready = pending.pop()
        if is_ready:
            found.append(step)
        elif step not in seen and is_wanted(step):
            seen.add(step)
            pending += [(step, True), *[(need, False) for need in reversed(step.needs)]]
    return found


def with_steps(steps: Sequence[Step], query: str) -> str:
    """A volatile step is computed once, however often it is read."""
    named = [
        f"{step.name} AS {'MATERIALIZED ' * step.is_volatile}(\n{indented(step.query)}\n)"
        for step in steps
    ]
    return "WITH " + ",\n".join(named) + f"\n{query}" if named else query
