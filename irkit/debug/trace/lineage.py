"""Where an op came from and what it became, pass by pass."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple, Protocol

from irkit.debug.diffing.descent import OneOf
from irkit.support.wording import shorten

if TYPE_CHECKING:
    from collections.abc import Collection, Mapping, Sequence

    from irkit.support.errands import Work

_MOST_SHOWN = 6


class Relative(NamedTuple):
    name: str
    text: str
    """The op's first line."""
    id: int
    program_line: str = ""


class Generation(NamedTuple):
    after: str
    """The pass that left these ops, or `input`."""
    ops: list[Relative]
    stage: int
    maybe: Sequence[Relative] = ()
    """Ops that share a location with its kin, of which the log does not tell which are meant."""

    def lines(self) -> list[tuple[int | None, str]]:
        """The ids and text of the first few ops, and a comment if that is not all or is none."""
        lines: list[tuple[int | None, str]] = [(op.id, op.text) for op in self.ops[:_MOST_SHOWN]]
        if (more := len(self.ops) - _MOST_SHOWN) > 0:
            lines.append((None, f"// and {more:,} more"))
        places = dict.fromkeys([op.program_line for op in self.ops[:_MOST_SHOWN]])
        lines += [(None, f"// from {place}") for place in places if place and not self.stage]
        if self.maybe:
            names = shorten(", ".join(dict.fromkeys([op.name for op in self.maybe])), 100)
            lines.append(
                (
                    None,
                    f"// {'and ' * bool(lines)}perhaps some of {len(self.maybe):,} more: {names}",
                )
            )
        return lines or [(None, "// gone")]


Place = tuple[int, int | None]
"""The index of a pass, and of a rewrite in it if that is known."""


class Fate(NamedTuple):
    made: Place | None = None
    erased: Place | None = None


Family = dict[int, set[int]]
"""Some ops of each of some stages."""


UNCHANGED: Mapping[int, Collection[int]] = {}
"""As the parents of a stage: each op is the one of the same number in the stage before."""


class Ancestry(Protocol):
    """Stage 0 is the input, and stage `n` follows `n` passes. Ops go by numbers."""

    def following(self, stage: int) -> Work[Mapping[int, Collection[int]] | None]:
        """For each op of a stage, those of the stage before; None if either is not known."""

    def ids(self, stage: int) -> Collection[int]:
        """All the ops of a stage; none if it is not known."""

    def precedes(self, index: int) -> bool:
        """Whether a pass starts from the stage before it."""

    def names(self, stage: int, ops: Collection[int]) -> list[str]:
        """In the order of the text."""

    def describing(self, family: Family) -> Work[dict[int, list[Relative]]]: ...

    def advice(self) -> str: ...


class Lineage(list[Generation]):
    """An op's ancestors, the op and its descendants, at each stage."""

    advice = ""
    """Why it may be cut short, and which flag would mend that."""

    @property
    def came_from(self) -> list[Relative]:
        """The earliest ancestors."""
        return next(each.ops for each in self if each.ops)

    @property
    def became(self) -> list[Relative]:
        """What is left of it at the end of the trace."""
        return self[-1].ops

    def turns(self) -> list[Generation]:
        """Without the passes that left the same kinds of op."""
        return [
            self[i]
            for i in _changes([[op.name for op in (*each.ops, *each.maybe)] for each in self])
        ]

    def table(self) -> list[tuple[str, str]]:
        """A pass and an op on each row."""
        rows: list[tuple[str, str]] = []
        for turn in self.turns():
            rows += [("" if row else turn.after, x) for row, (_, x) in enumerate(turn.lines())]
        return [(after, "// lost" if self.advice and x == "// gone" else x) for after, x in rows]

    def __repr__(self) -> str:
        rows = self.table()
        width = max([len(after) for after, _ in rows], default=0)
        lines = [f"{after:{width}}  {shorten(text, 120)}" for after, text in rows]
        return "\n".join([*lines, *filter(None, [self.advice])])


def _changes(names: list[list[str]]) -> list[int]:
    return [i for i, each in enumerate(names) if i == 0 or each != names[i - 1]]


class Kin(NamedTuple):
    sure: Family
    maybe: Family


def _ancestors(
    parents: Mapping[int, Collection[int]], sure: set[int], choices: set[frozenset[int]]
) -> tuple[set[int], set[frozenset[int]]]:
    """Of each of the `choices`, at least one op is an ancestor."""
    groups = {id(group): group for x in sure if (group := parents.get(x))}.values()
    earlier = set[int]().union(*[group for group in groups if not isinstance(group, OneOf)])
    left = {frozenset(group) for group in groups if isinstance(group, OneOf)}
    for choice in choices:
        each = [parents.get(x, ()) for x in choice]
        common = set(each[0]).intersection(*[() if isinstance(x, OneOf) else x for x in each])
        earlier |= common
        left.add(frozenset[int]().union(*each) if not common else frozenset())
    return earlier, {choice for choice in left if choice and choice.isdisjoint(earlier)}


def _descendants(
    parents: Mapping[int, Collection[int]], sure: set[int], maybe: set[int]
) -> tuple[set[int], set[int]]:
    either, later = sure | maybe, (set[int](), set[int]())
    for child, group in parents.items():
        if not either.isdisjoint(group):
            is_sure = (
                sure.issuperset(group) if isinstance(group, OneOf) else not sure.isdisjoint(group)
            )
            later[not is_sure].add(child)
    return later


def finding_family(ancestry: Ancestry, passes: int, stage: int, op: int) -> Work[Kin]:
    sure, maybe, choices = {stage: {op}}, {stage: set[int]()}, set[frozenset[int]]()
    for later in range(stage, 0, -1):
        ops = sure[later]
        if (parents := (yield from ancestry.following(later))) is not UNCHANGED:
            ops, choices = _ancestors(parents or {}, ops, choices)
        if not ops and not choices:
            break
        sure[later - 1], maybe[later - 1] = ops, set[int]().union(*choices)
    for later in range(stage + 1, passes + 1):
        kin = sure[later - 1], maybe[later - 1]
        if not any(kin) or (parents := (yield from ancestry.following(later))) is None:
            break
        sure[later], maybe[later] = kin if parents is UNCHANGED else _descendants(parents, *kin)
        yield
    return Kin(dict(sorted(sure.items())), maybe)


def at_turns(ancestry: Ancestry, kin: Kin) -> Kin:
    """The stages of `Lineage.turns`, found without printing the others."""
    stages = list(kin.sure)
    names = [[name for x in kin for name in ancestry.names(stage, x[stage])] for stage in stages]
    return Kin(*({stages[i]: x[stages[i]] for i in _changes(names)} for x in kin))


def describing(ancestry: Ancestry, passes: Sequence[str], kin: Kin) -> Work[Lineage]:
    names, ops = ["input", *passes], (yield from ancestry.describing(kin.sure))
    maybe = (yield from ancestry.describing(kin.maybe)) if any(kin.maybe.values()) else {}
    lineage = Lineage(Generation(names[n], ops[n], n, maybe.get(n, ())) for n in kin.sure)
    lineage.advice = ancestry.advice()
    return lineage
