"""What the translation of every kind of relation uses."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irkit import ir
from irkit.dialects import substrait as ops
from irkit.formats.substrait.sql.expressions import Expressions
from irkit.formats.substrait.sql.steps import Choice, Column, Step, clause
from irkit.formats.substrait.sql.terms import Binding, Term, identifier, listed

if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from irkit.formats.substrait.sql.translation import Translation


class Builder(Expressions):
    """Fills in one step."""

    def __init__(self, translation: Translation, step: Step) -> None:
        super().__init__(translation, step)
        self._taken: set[str] = set()

    def input(self, relation: ir.Value) -> tuple[Step, str, str]:
        """Its step, what this step calls it, and how FROM lists it."""
        step = self.translation.step(relation)
        if step.refusal:
            raise ir.Error(step.refusal)
        self.step.needs.append(step)
        self.step.outer_rows |= step.outer_rows
        if relation.has_one_use:
            return step, step.name, step.name
        alias = self.translation.names.numbered("again")  # or it might hide another reading
        return step, alias, f"{step.name} AS {alias}"

    def read_from(self, op: ops.Unary) -> tuple[Step, str, str]:
        """Starts a step that passes on the columns of its one input."""
        input, table, source = self.input(op.input)
        self.step.columns = [column.passed_on for column in input.columns]
        self.step.order, self.step.rest = input.passed_order, f"\nFROM {source}"
        self.step.all_of = None if input.hidden else ("*", self.step.columns)
        self.reserve([*input.columns, *input.hidden])
        if any(region.arguments for region in op.regions):
            own = [column.term for column in self.step.columns]
            qualified = [column.seen_from(table) for column in input.columns]
            for region in op.regions:
                self.see(region, (own, qualified))
        return input, table, source

    def reserve(self, columns: Iterable[Column]) -> None:
        self._taken.update([column.name.lower() for column in columns])

    def column(self, name: str, term: Term) -> Column:
        """Under this name, unless the step has it already."""
        while name.lower() in self._taken:
            name = self.translation.names.numbered(name, 2)
        self._taken.add(name.lower())
        return Column(name, term)

    def made_up(self, stem: str, term: Term) -> Column:
        return self.column(self.translation.names.numbered(stem), term)

    def computed(self, value: ir.Value, term: Term, inputs: Sequence[Column]) -> Column:
        """By its name in the plan's result, or else after what it is computed from."""
        if name := self.translation.result_names.get(value):
            return self.column(name, term)
        if isinstance(op := value.op, ops.FieldReference) and op.container in self.rows:
            return self.column(inputs[op.position[0]].name, term)
        return self.made_up(self.translation.noun(value), term)

    def conditions(self, region: ir.Region) -> list[Term]:
        """Split at the outermost `and`, so that a long one gets a line for each term."""
        pending, found = list(ops.yielded(region)), list[Term]()
        while pending:
            term, op = self(value := pending.pop()), value.op
            if isinstance(op, ops.Call) and self.translation.noun(value) == "and":
                pending += op.arguments[::-1]
            else:
                found.append(term)
        return found

    def note_ties(self, source: str, row: Sequence[Column], groups: Sequence[Term] = ()) -> None:
        for op, keys, read in self.ties:
            differing = read or [column.seen_from() for column in row]
            tied = listed([key.exact for key in [*groups, *keys]]) or "NULL"
            probe = (
                f"SELECT 1 FROM {source} GROUP BY row({tied}) "
                f"HAVING count(DISTINCT row({listed(differing) or 'NULL'})) > 1"
            )
            self.step.choices.append(Choice(op, "depends on the order of tied rows", probe))


def where(word: str, conditions: Sequence[Term]) -> str:
    texts = [c.within(Binding.AND) if len(conditions) > 1 else c.text for c in conditions]
    return clause(word, texts, " AND")


def union_all(columns: Sequence[Column], selects: Iterable[tuple[Sequence[Term], str]]) -> str:
    """Of several SELECTs, each given as its terms and its other clauses."""
    return "\nUNION ALL".join(
        [
            clause(
                "SELECT",
                [Column(c.name, t).item for c, t in zip(columns, terms, strict=True)]
                or ["NULL AS nothing"],
            )
            + rest
            for terms, rest in selects
        ]
    ).lstrip()


def column_list(columns: Iterable[Column]) -> str:
    return ", ".join([identifier(column.name) for column in columns])
