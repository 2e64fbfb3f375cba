"""Lines up two modules, or two traces pass by pass."""

from __future__ import annotations

import re
from collections import Counter
from difflib import SequenceMatcher
from functools import cached_property, partial
from itertools import zip_longest
from typing import TYPE_CHECKING

from irkit import ir
from irkit.debug import progress
from irkit.debug.diffing.pair import Pair
from irkit.debug.tools.compilers import read_foreign
from irkit.debug.trace.protocol import Step, Trace
from irkit.ir.bulk import building
from irkit.support import hooks
from irkit.support.errands import Errand

if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Sequence

    from irkit.debug.diffing.diff import Diff
    from irkit.debug.diffing.pair import State
    from irkit.support.errands import Work

    Comparable = ir.Op | str | Trace

_NAME = re.compile(r"[%^][\w$.#-]+")
_REWRITES_AT_ONCE = 500


def _edits(run: Step) -> Counter[str]:
    """The lines that a pass adds. What it removes may differ just because its inputs did."""
    return Counter([_NAME.sub("%", row.text).strip() for row in run.diff if row.sign == "+"])


class Stage:
    """The two sides at one point. Of traces, either may have no pass there."""

    def __init__(self, title: str, pair: Pair, runs: Sequence[Step | None] = (None, None)) -> None:
        self.title, self.pair = title, pair
        self.a, self.b = runs
        self.parting_rewrite = Errand(self._finding_rewrite)

    @property
    def diff(self) -> Diff:
        with building():
            return self.pair.whole.result()

    @property
    def first_diff(self) -> Diff:
        """As much of `diff` as it takes to tell whether that marks any line."""
        with building():
            return self.pair.first.result()

    @cached_property
    def has_marks(self) -> bool:
        return any(row.sign != " " for row in self.first_diff)

    @property
    def differs(self) -> bool:
        return self._failures[0] != self._failures[1] or self.has_marks

    @property
    def _failures(self) -> list[bool]:
        return [run is not None and run.failed for run in (self.a, self.b)]

    @property
    def rewrite_index(self) -> int | None:
        """The first rewrite at which the two runs of this pass part, if both are irkit's own."""
        return self.parting_rewrite.result()

    def _finding_rewrite(self) -> Work[int | None]:
        if not (self.a and self.b) or self.a.is_printed or self.b.is_printed:
            return None
        made = [map(run.rewrite, range(run.rewrite_count)) for run in (self.a, self.b)]
        for index, (a, b) in enumerate(zip_longest(*made)):
            if repr(a) != repr(b):
                return index
            if not index % _REWRITES_AT_ONCE:
                yield
        return None

    @property
    def acts_differently(self) -> bool:
        """Whether the passes did different things, whatever they were given."""
        changes = [run is not None and run.changed for run in (self.a, self.b)]
        fail_alike = self._failures[0] == self._failures[1]
        if changes[0] != changes[1] or not fail_alike or self.rewrite_index is not None:
            return True
        if not (self.a and self.b and changes[0]) or not (self.a.is_printed or self.b.is_printed):
            return False
        is_alike = all(x.is_printed and x.has_before and x.has_after for x in (self.a, self.b))
        if is_alike and (self.a.before_text, self.a.text) == (self.b.before_text, self.b.text):
            return False
        return _edits(self.a) != _edits(self.b)

    @property
    def notes(self) -> list[str]:
        sides = list(zip("ab", (self.a, self.b), strict=True))
        notes = [
            f"In {side} it fails: {run.diagnostics[0].message}"
            for side, run in sides
            if run and run.failed
        ]
        if (index := self.rewrite_index) is not None:
            made = [
                f"{repr(run.rewrite(index))[1:-1] if index < run.rewrite_count else 'missing'} "
                f"in {side}"
                for side, run in sides
                if run
            ]
            notes.append(f"Rewrite {index + 1:,} is {made[0]}, but {made[1]}.")
        return notes


class Comparison:
    """Lines marked `-` are those of `a`, and `+` those of `b`."""

    def __init__(self, stages: list[Stage]) -> None:
        self.stages = stages
        """The inputs, and then each pair of passes."""

    @cached_property
    def parting(self) -> int | None:
        """The index of the first stage that differs. If the inputs do, of the first pass that acts
        differently on them."""
        inputs_differ = self.stages[0].differs
        for index, stage in enumerate(self.stages[1:], 1):
            progress.report(f"Comparing {stage.title}", index, len(self.stages))
            if stage.acts_differently if inputs_differ else stage.differs:
                return index
        return 0 if inputs_differ else None

    @property
    def stage(self) -> Stage:
        """Where they part, or else the end."""
        return self.stages[-1 if self.parting is None else self.parting]

    @property
    def pass_name(self) -> str | None:
        run = self.stage.b or self.stage.a
        return run.name if run and self.parting is not None else None

    @property
    def diff(self) -> Diff:
        return self.stage.diff

    @property
    def headline(self) -> str:
        if self.parting is None:
            same = "No differences" if len(self.stages) == 1 else "The same after every pass"
            if any(stage.first_diff.lacks_contents for stage in self.stages):
                return f"{same} in the text, but elided constants cannot be compared"
            return same
        if self.parting == 0:
            return "The modules differ" if len(self.stages) == 1 else "The inputs differ"
        given = ", from inputs that differ" * self.stages[0].differs
        return f"They part at {self.stage.title}{given}"

    def __bool__(self) -> bool:
        """Whether there is any difference."""
        return self.parting is not None

    def __repr__(self) -> str:
        heading = [self.headline] if len(self.stages) > 1 or not self else []
        return "\n".join([*heading, *self.stage.notes, str(self.diff)]).rstrip()

    _repr_mimebundle_ = hooks.show


def _pairs(a: Sequence[Step], b: Sequence[Step]) -> Iterator[tuple[Step | None, Step | None]]:
    names = [run.name for run in a], [run.name for run in b]
    for tag, i, j, k, m in SequenceMatcher(None, *names, autojunk=False).get_opcodes():
        if tag == "equal":
            yield from zip(a[i:j], b[k:m], strict=True)
        else:
            yield from [(run, None) for run in a[i:j]] + [(None, run) for run in b[k:m]]


def _unknown(read: Callable[[str], Work[object]]) -> Work[object]:
    return read("")


def _input(trace: Trace) -> State | None:
    """None for a log that starts after its first pass."""
    if not trace.passes:
        return lambda read: read(trace.input)
    return partial(trace.passes[0].reading, False) if trace.passes[0].has_before else None


def _after(run: Step | None, before: State) -> State:
    if run is None or not run.has_after:
        return before
    is_idle = not (run.is_printed or run.changed or before is _unknown)
    return before if is_idle else partial(run.reading, True)


def _stages(a: Trace, b: Trace) -> Iterator[Stage]:
    ours, theirs = _input(a), _input(b)
    pair = Pair(ours, theirs) if ours and theirs else Pair(_unknown, _unknown)
    yield Stage("input", pair)
    for runs in _pairs(a.passes, b.passes):
        states = tuple(map(_after, runs, pair.states))
        pair = pair if states == pair.states else Pair(*states)
        title = " / ".join(dict.fromkeys([run.spelling for run in runs if run]))
        only = " (only in b)" if runs[0] is None else " (only in a)" if runs[1] is None else ""
        yield Stage(title + only, pair, runs)


def _module(side: ir.Op | str) -> State:
    """Text need not be valid."""
    module = read_foreign(ir.Source(side), verify=False) if isinstance(side, str) else side
    return lambda read: read(module)


def compare(a: Comparable, b: Comparable) -> Comparison:
    if isinstance(a, Trace) and isinstance(b, Trace):
        return Comparison(list(_stages(a, b)))
    if isinstance(a, ir.Op | str) and isinstance(b, ir.Op | str):
        stage = Stage("", Pair(_module(a), _module(b)))
        stage.diff  # noqa: B018 - now, before either is edited
        return Comparison([stage])
    kinds = f"{type(a).__name__} and {type(b).__name__}"
    raise TypeError(f"expected two modules or texts, or two traces, not {kinds}")
