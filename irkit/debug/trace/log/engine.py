"""A trace made of text that a tool printed. It has the shape of a native one, without rewrites."""

from __future__ import annotations

import copy
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property, partial
from typing import TYPE_CHECKING, NoReturn, Self, cast

from irkit import ir
from irkit.debug import progress
from irkit.debug.diffing.descent import finding_parents
from irkit.debug.diffing.diff import Diff, Lens, Row
from irkit.debug.diffing.matching import Matching
from irkit.debug.diffing.outline import Node, Outline
from irkit.debug.diffing.pauses import feeding
from irkit.debug.tools.tool import Tool
from irkit.debug.trace.census import Census
from irkit.debug.trace.journal.engine import run_from
from irkit.debug.trace.lineage import UNCHANGED, Relative
from irkit.debug.trace.log.export import export_step
from irkit.debug.trace.log.snapshot import Snapshot, full_name
from irkit.debug.trace.protocol import Step, Trace
from irkit.ir.bulk import building
from irkit.ir.locations import program_line
from irkit.support.errands import Errand, finish

if TYPE_CHECKING:
    from collections.abc import Collection, Mapping, Sequence

    from irkit.debug.trace.lineage import Family
    from irkit.debug.trace.protocol import Peek
    from irkit.support.errands import Work

_CHARACTERS_IN_A_LINE = 60
_LARGEST_HEAD = 1 / 3
"""Beyond this part of the text, it pays to compare all of it."""
_TEXT_FOLLOWED_AHEAD = 8_000_000
"""Characters. More would take too much memory."""


def _missing(when: str) -> NoReturn:
    raise ir.Error(f"the log does not hold the IR {when}")


_FILE_AND_LINE = re.compile(r'"([^"]*)":([0-9]+)')


def _match(earlier: Snapshot, later: Snapshot) -> Work[Matching]:
    outlines = (yield from earlier.reading_outline()), (yield from later.reading_outline())
    return (yield from Matching.finding(*outlines))


class TextPass(Step):
    is_printed = True
    title = ""
    """The name of the pass's class."""
    run_alone: Callable[[], Tool] | None = None

    def __init__(
        self, name: str, spelling: str, earlier: Snapshot | None, later: Snapshot | None
    ) -> None:
        self.name, self.spelling = name, spelling
        self.earlier, self.later = earlier, later
        self.equation = ""
        """What ran, or what the log lacks."""
        self.seconds: float | None = None
        self.diagnostics: list[ir.Diagnostic] = []
        """The errors, warnings and remarks of the tool."""
        self.failed = False

    @property
    def has_before(self) -> bool:  # type: ignore[override]
        return self.earlier is not None

    @property
    def has_after(self) -> bool:  # type: ignore[override]
        return self.later is not None

    @property
    def size(self) -> int:  # type: ignore[override]
        return max([side.size for side in (self.earlier, self.later) if side], default=0)

    def _side(self, snapshot: Snapshot | None, when: str) -> Snapshot:
        return snapshot or _missing(f"{when} '{self.name}'")

    @property
    def text(self) -> str:
        """The IR after this pass, as the tool printed it."""
        return self._side(self.later, "after").source.text

    @property
    def before_text(self) -> str:
        return self._side(self.earlier, "before").source.text

    @property
    def module(self) -> ir.Op:
        """The IR after this pass. Each access gives a new copy, which is free to edit."""
        return self._side(self.later, "after").module()

    @property
    def before(self) -> ir.Op:
        return self._side(self.earlier, "before").module()

    @cached_property
    def pairing(self) -> Errand[Matching] | None:
        if self.earlier is None or self.later is None:
            return None
        return Errand(partial(_match, self.earlier, self.later))

    @cached_property
    def matching(self) -> Matching | None:
        with building():
            return self.pairing.result() if self.pairing else None

    @cached_property
    def diff(self) -> Diff:
        """If only one side is known, that side, with no line marked."""
        with building():
            return finish(self._diffing_all())

    def _diffing_all(self) -> Work[Diff]:
        if "diff" in vars(self):
            return self.diff
        if self.pairing is not None:
            yield from self.pairing.turns()
            self.diff = yield from self.pairing.result().diffing()
        elif side := self.later or self.earlier:
            self.diff = yield from self._unmarked((yield from side.reading_outline()))
        else:
            self.diff = Diff()
        return self.diff

    def _unmarked(self, outline: Outline) -> Work[Diff]:
        diff, pairs = Diff(), zip(outline.rows, outline.owners, strict=False)
        rows = (Row(" ", row, node.id if self.later else ~node.id) for row, node in pairs)
        yield from feeding(diff.extend, rows)
        return diff

    def diffing(self, lens: Lens) -> Work[Diff]:
        """A lens with `max_lines` has only the start of long texts compared."""
        part = _CHARACTERS_IN_A_LINE * (lens.max_lines or self.size) / max(self.size, 1)
        is_all = part > _LARGEST_HEAD or "diff" in vars(self)
        earlier, later = self.earlier, self.later
        if lens.function is not None and not is_all:
            if later and later.share_of(lens.function) > 1 - _LARGEST_HEAD:
                return (yield from self.diffing(lens._replace(function=None))).within(lens.function)
            if (quick := (yield from self._diffing_function(lens.function))) is not None:
                return quick.within(lens.function)
            is_all = True
        if lens.is_whole and later and self.outcome == "no change":
            outlining = later.reading_outline() if is_all else later.outlining_head(part)
            diff = yield from self._unmarked((yield from outlining))
            diff.is_cut = not is_all
            return diff.within(lens.function)
        if is_all:
            return (yield from self._diffing_all()).within(lens.function)
        if not (earlier and later):
            side = self._side(later or earlier, "around")
            diff = yield from self._unmarked((yield from side.outlining_head(part)))
        elif self.text.startswith(self.before_text[: int(part * len(self.before_text))]):
            diff = Diff()
        else:
            old = yield from earlier.outlining_head(part)
            matching = yield from Matching.finding(old, (yield from later.outlining_head(part)))
            diff = yield from matching.diffing_heads()
        diff.is_cut = True
        return diff

    def _diffing_function(self, function: str) -> Work[Diff | None]:
        """Without reading the others, if that can be done."""
        new = (yield from self.later.outlining_function(function)) if self.later else None
        if new is None:
            return None
        if self.earlier is None or self.outcome_in(function) == "no change":
            return (yield from self._unmarked(new))
        if (old := (yield from self.earlier.outlining_function(function))) is None:
            return None
        return (yield from (yield from Matching.finding(old, new)).diffing())

    def lacks(self, word: str) -> bool:
        texts = [side.source.text for side in (self.earlier, self.later) if side]
        # A row may have the name `%0_old`, or the digest of a resource.
        return not any(word in text or "\n{-#" in text for text in ["old", *texts])

    def to_filecheck(self) -> str:
        return export_step(self)

    @contextmanager
    def peek(self, is_after: bool) -> Iterator[Peek]:
        side = self.later if is_after and self.later else self._side(self.earlier, "before")
        module = side.module()
        ops: dict[int | None, ir.Op] = {None: module}
        for op in module.walk()[1:]:
            node = side.node_of(op)
            kept = node if side is self.later else self.matching and self.matching.later.get(node)
            ops.setdefault(kept.id if isinstance(kept, Node) else ~node.id, op)
        yield ops, None

    def earlier_names(self, ops: Iterable[ir.Op]) -> dict[ir.Value, str]:
        if self.earlier is None or self.matching is None:
            return {}
        name_of, names = finish(self.matching.naming()), {}
        for value in [value for op in ops for value in op.results]:
            if value.op and value.name:
                group, mark, number = value.name.partition("#")
                names[value] = name_of((self.earlier.node_of(value.op), group)) + mark + number
        return names

    @cached_property
    def alone(self) -> Tool | None:  # type: ignore[override]
        return self.run_alone() if self.run_alone else None

    def _of_sides(
        self, function: str | None, measure: Callable[[Snapshot], int]
    ) -> tuple[int | None, int | None]:
        before, after = (
            measure(x.within(function)) if x else None for x in (self.earlier, self.later)
        )
        return before, after

    def lines_with(self, text: str, function: str | None = None) -> tuple[int | None, int | None]:
        return self._of_sides(function, lambda side: side.lines_with(text))

    def op_counts(self, function: str | None = None) -> tuple[int | None, int | None]:
        return self._of_sides(function, lambda side: side.counted.dialects.total())

    def prepare_counts(self, function: str | None) -> Iterator[None]:
        for side in filter(None, (self.earlier, self.later)):
            side.within(function).counted  # noqa: B018 - it is kept
            yield

    def census(self, function: str | None = None) -> Census | None:
        return self.later.within(function).census() if self.later else None

    @cached_property
    def changed(self) -> bool:
        """True also where the log lacks the IR to compare with."""
        if self.earlier is None or self.later is None:
            return True
        old, new = self.earlier.outline.rows, self.later.outline.rows
        if len(old) != len(new) or old == new:
            return old != new
        return bool(self.diff_through(Lens(max_lines=400)).hunks() or self.diff.hunks())

    @property
    def outcome(self) -> str:
        """A word or two for a list of passes; nothing if that would take long to find out."""
        return "changed" if self.changed else "no change"

    def outcome_in(self, function: str) -> str:
        if self.outcome == "no change" or self.earlier is None or self.later is None:
            return self.outcome
        is_same = self.earlier.within(function).is_same(self.later.within(function))
        return "no change" if is_same else "changed"

    def __repr__(self) -> str:
        outcome = "failed" if self.failed else self.outcome
        return f"{self.spelling}: {outcome}" if outcome else self.spelling


class TextTrace(Trace):
    passes: list[TextPass]

    def __init__(self, start: Snapshot | None) -> None:
        self._start = start
        self.passes = []
        self.error = None
        self._ancestry = self
        self._parents: dict[int, Mapping[int, Collection[int]]] = {}

    def with_split(self, index: int, parts: Sequence[Step]) -> Self:
        split = copy.copy(self)
        split.passes = [
            *self.passes[:index],
            *cast("list[TextPass]", parts),
            *self.passes[index + 1 :],
        ]
        split._ancestry, split._parents = split, {}
        return split

    @property
    def input(self) -> ir.Op:
        return (self._start or _missing("before the first pass")).module()

    def rerun(self, pipeline: str, after: Step | None = None) -> Trace:
        return run_from(self, pipeline, after)

    def pipeline(self, first: int = 0) -> str:
        return super().pipeline(sum([run.inside is None for run in self.passes[:first]]))

    def input_census(self, function: str | None = None) -> Census | None:
        return self._start.within(function).census() if self._start else None

    def _stage(self, stage: int) -> Snapshot | None:
        return self.passes[stage - 1].later if stage else self._start

    def following(self, stage: int) -> Work[Mapping[int, Collection[int]] | None]:
        progress.report("Following ops", stage - 1, len(self.passes))
        yield from self._follow(stage)
        return self._parents.get(stage)

    def _follow(self, stage: int) -> Work[None]:
        run, previous = self.passes[stage - 1], self._stage(stage - 1)
        if stage in self._parents or previous is None or run.later is None:
            return
        if previous.is_same(run.later):
            self._parents[stage] = UNCHANGED
            return
        # The log may skip passes, or this one may have run those before it.
        own = run.pairing if self.precedes(stage - 1) else None
        pairing = own or Errand(partial(_match, previous, run.later))
        yield from pairing.turns()
        self._parents[stage] = yield from finding_parents(pairing.result())

    def advice(self) -> str:
        """What would tell more of lineage."""
        last = next((run.later for run in reversed(self.passes) if run.later), None)
        sides = filter(None, [self.passes[0].earlier or self.passes[0].later, last])
        if any(" loc(" in side.source.text for side in sides):
            return ""
        return "Without locations, an op is lost once it is lowered. Add --mlir-print-debuginfo."

    def work_ahead(self) -> Iterator[object]:
        for run in self.passes:
            yield from run.prepare_counts(None)
        room = _TEXT_FOLLOWED_AHEAD
        for stage, run in enumerate(self.passes, 1):
            if run.size > room:
                return
            yield from self._follow(stage)
            yield (room := room - run.size * (self._parents.get(stage) is not UNCHANGED))

    def _relatives(self, stage: int, ops: Collection[int]) -> list[Relative]:
        while self._parents.get(stage) is UNCHANGED:  # reading each would take long
            stage -= 1
        snapshot = self._stage(stage)
        assert snapshot is not None
        outline = snapshot.outline
        nodes = [outline.nodes[id] for id in sorted(ops)]
        places = [_FILE_AND_LINE.search(node.location) for node in nodes]
        lines = [program_line(*place.groups()) if place else "" for place in places]
        return [
            Relative(full_name(x), outline.rows[x.rows[0]].strip(), x.id, line)
            for x, line in zip(nodes, lines, strict=True)
        ]

    def ids(self, stage: int) -> Collection[int]:
        snapshot = self._stage(stage)
        return range(len(snapshot.outline.nodes) if snapshot else 0)

    def names(self, stage: int, ops: Collection[int]) -> list[str]:
        return [op.name for op in self._relatives(stage, ops)]

    def describing(self, family: Family) -> Work[dict[int, list[Relative]]]:
        described = {}
        for stage, ops in family.items():
            described[stage] = self._relatives(stage, ops)
            yield
        return described

    def precedes(self, index: int) -> bool:
        """Whether a pass starts from the stage before it, which a log may have dumped twice."""
        stage, earlier = self._stage(index), self.passes[index].earlier
        return bool(stage and earlier and (stage is earlier or stage.is_same(earlier)))

    def _find(self, op: ir.Op) -> tuple[int, int] | None:
        stages = [(n, self._stage(n)) for n in range(len(self.passes) + 1)]
        for stage, snapshot in stages + list(enumerate([run.earlier for run in self.passes])):
            if snapshot and op._source and vars(snapshot).get("source") is op._source:
                if snapshot is not self._stage(stage) and not self.precedes(stage):
                    return None
                return (stage, snapshot.node_of(op).id) if snapshot.outline.owners else None
        return None

    def _find_row(self, index: int, owner: int) -> tuple[int, int] | None:
        if owner >= 0:
            return index + 1, owner
        return (index, ~owner) if self.precedes(index) else None
