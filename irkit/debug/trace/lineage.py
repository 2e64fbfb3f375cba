"""Where an op came from and what it became, pass by pass."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple, Protocol

from irkit.support.wording import shorten

if TYPE_CHECKING:
    from collections.abc import Collection, Mapping, Sequence

_MOST_SHOWN = 6


class Relative(NamedTuple):
    name: str
    text: str
    """The op's first line."""
    id: int


class Generation(NamedTuple):
    after: str
    """The pass that left these ops, or `input`."""
    ops: list[Relative]
    stage: int

    def lines(self) -> list[tuple[int | None, str]]:
        """The ids and text of the first few ops, and a comment if that is not all or is none."""
        lines: list[tuple[int | None, str]] = [(op.id, op.text) for op in self.ops[:_MOST_SHOWN]]
        if (more := len(self.ops) - _MOST_SHOWN) > 0:
            lines.append((None, f"// and {more:,} more"))
        return lines or [(None, "// gone")]


Place = tuple[int, int | None]
"""The index of a pass, and of a rewrite in it if that is known."""


class Fate(NamedTuple):
    made: Place | None = None
    erased: Place | None = None


Family = dict[int, set[int]]
"""Some ops of each of some stages."""


class Ancestry(Protocol):
    """Stage 0 is the input, and stage `n` follows `n` passes. Ops go by numbers."""

    def parents(self, stage: int) -> Mapping[int, Collection[int]] | None:
        """For each op of a stage, those of the stage before; None if either is not known."""

    def names(self, stage: int, ops: Collection[int]) -> list[str]:
        """In the order of the text."""

    def describe(self, family: Family) -> dict[int, list[Relative]]: ...


class Lineage(list[Generation]):
    """An op's ancestors, the op and its descendants, at each stage."""

    @property
    def came_from(self) -> list[Relative]:
        """The earliest ancestors."""
        return self[0].ops

    @property
    def became(self) -> list[Relative]:
        """What is left of it at the end of the trace."""
        return self[-1].ops

    def turns(self) -> list[Generation]:
        """Without the passes that left the same kinds of op."""
        return [self[i] for i in _changes([[op.name for op in each.ops] for each in self])]

    def table(self) -> list[tuple[str, str]]:
        """A pass and an op on each row."""
        rows: list[tuple[str, str]] = []
        for turn in self.turns():
            rows += [("" if row else turn.after, x) for row, (_, x) in enumerate(turn.lines())]
        return rows

    def __repr__(self) -> str:
        rows = self.table()
        width = max([len(after) for after, _ in rows], default=0)
        return "\n".join([f"{after:{width}}  {shorten(text, 120)}" for after, text in rows])


def _changes(names: list[list[str]]) -> list[int]:
    return [i for i, each in enumerate(names) if i == 0 or each != names[i - 1]]


def family_of(ancestry: Ancestry, passes: int, stage: int, op: int) -> Family:
    family = {stage: {op}}
    for later in range(stage, 0, -1):
        parents = ancestry.parents(later) or {}
        groups = {id(group): group for x in family[later] if (group := parents.get(x))}
        if not groups:
            break
        family[later - 1] = set().union(*groups.values())
    for later in range(stage + 1, passes + 1):
        if not (ops := family[later - 1]) or (known := ancestry.parents(later)) is None:
            break
        family[later] = {child for child, group in known.items() if not ops.isdisjoint(group)}
    return dict(sorted(family.items()))


def at_turns(ancestry: Ancestry, family: Family) -> Family:
    """The stages of `Lineage.turns`, found without printing the others."""
    stages = list(family.items())
    return dict(stages[i] for i in _changes([ancestry.names(*stage) for stage in stages]))


def describe(ancestry: Ancestry, passes: Sequence[str], family: Family) -> Lineage:
    names, ops = ["input", *passes], ancestry.describe(family)
    return Lineage(Generation(names[stage], ops[stage], stage) for stage in family)
