"""Operators and their columns."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from irkit.present.plan.phrases import Phrase

if TYPE_CHECKING:
    from collections.abc import Sequence

    from irkit import ir
    from irkit.dialects import substrait as ops


@dataclass(eq=False, repr=False)
class Column:
    """One object stands for a column in every operator that passes it on unchanged."""

    index: int
    origin: Operator
    name: str | None = None
    value: ir.Value | None = None
    """The expression that computes it."""
    sources: Sequence[Column] = ()
    nested_names: Sequence[str] = ()
    """Those of the structs in it, depth first."""
    label: Phrase = field(default_factory=Phrase)
    """How expressions refer to it."""

    def __repr__(self) -> str:
        return f"<column {self.label}>"


class Clause(NamedTuple):
    """One line about an operator."""

    phrase: Phrase
    essence: str
    """What a diff compares: the text, less what merely follows from other operators."""


@dataclass(eq=False, repr=False)
class Operator:
    """A relation with the emits above it, or the head of a tree.

    A relation that is used twice gives two operators, each with columns of its own.
    """

    index: int
    op: ops.Relation | ops.PlanRelation
    emits: Sequence[ops.Emit] = ()
    """The innermost first."""
    inputs: list[Operator] = field(default_factory=list)
    subqueries: dict[ir.Op, Operator] = field(default_factory=dict)
    subquery_number: int | None = None
    """Of the topmost operator of a subquery."""
    rows: dict[ir.Value, list[Column]] = field(default_factory=dict)
    """The columns of each row that its expressions see, those of outer queries among them."""
    stored: list[Column] = field(default_factory=list)
    """The columns of the table that it reads."""
    computed: list[Column] = field(default_factory=list)
    """Its output before the emits."""
    columns: list[Column] = field(default_factory=list)
    table: str = ""
    alias: str = ""
    """The plan's own, or one such as `nation#2`, which no query can have for another table."""
    name: str = ""
    clauses: list[Clause] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    @property
    def relation(self) -> ops.RelationValue:
        """What it gives."""
        last = self.emits[-1] if self.emits else self.op
        return last.results[0] if last.results else self.inputs[0].relation

    @property
    def has_own_alias(self) -> bool:
        return bool(self.alias) and self.alias.rpartition("#")[0] != self.table

    @property
    def replaces_columns(self) -> bool:
        return any(emit.implied for emit in self.emits)

    def __repr__(self) -> str:
        return f"<{self.name} operator>"


@dataclass(eq=False, repr=False)
class PlanTree:
    plan: ops.Plan
    roots: list[Operator] = field(default_factory=list)
    operators: list[Operator] = field(default_factory=list)
    """By index, which is from top to bottom."""
    columns: list[Column] = field(default_factory=list)
    """By index. Each comes after its sources."""
    warnings: list[str] = field(default_factory=list)
    """Those that concern no one operator."""

    def __post_init__(self) -> None:
        # Read now, since the plan may be edited before the tree is shown.
        self.producer, self.version = self.plan.producer, self.plan.version
