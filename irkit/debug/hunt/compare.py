"""Lines up two modules, or two traces pass by pass."""

from __future__ import annotations

import re
from collections import Counter
from difflib import SequenceMatcher
from functools import cached_property
from itertools import zip_longest
from typing import TYPE_CHECKING, NamedTuple

from irkit import ir
from irkit.debug.diffing.diff import Diff
from irkit.debug.diffing.matching import Matching
from irkit.debug.diffing.outline import Outline
from irkit.debug.diffing.steady_names import SteadyNames
from irkit.debug.tools.compilers import read_foreign
from irkit.debug.trace.protocol import Step, Trace
from irkit.ir.bulk import building
from irkit.support import hooks
from irkit.text.write.layout import lay_out
from irkit.text.write.printer import PrintOptions

if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Sequence

    Comparable = ir.Op | str | Trace
    State = Callable[[], ir.Op | str]

_NAME = re.compile(r"[%^][\w$.#-]+")


class _Side(NamedTuple):
    text: str
    origin: int | None = None
    owners: Sequence[object] = ()
    """Of each line, if irkit printed them."""

    @classmethod
    def of(cls, state: ir.Op | str) -> _Side:
        if isinstance(state, str):
            return cls(state)
        names = None if state.parent else SteadyNames(state).names
        lines, owners = lay_out(state, PrintOptions(), names, as_file=True)
        return cls("\n".join(lines), state.origin, owners)

    def outline(self, by_origin: bool) -> Outline:
        outline = Outline(self.text)
        for node in outline.nodes if by_origin else ():
            if isinstance(op := self.owners[outline.line_numbers[node.rows[0]]], ir.Op):
                node.location = str(op.origin)
        return outline


def _diff(a: _Side, b: _Side) -> Diff:
    """Ops are paired by origin if the two are related, and the rest by structure."""
    by_origin = a.origin is not None and a.origin == b.origin and a.text != b.text
    with building():
        return Matching(a.outline(by_origin), b.outline(by_origin)).diff()


def _edits(run: Step) -> Counter[str]:
    """The lines that a pass adds. What it removes may differ just because its inputs did."""
    return Counter([_NAME.sub("%", row.text).strip() for row in run.diff if row.sign == "+"])


class Stage:
    """The two sides at one point. Of traces, either may have no pass there."""

    def __init__(
        self, title: str, states: Sequence[State], runs: Sequence[Step | None] = (None, None)
    ) -> None:
        self.title, self._states = title, states
        self.a, self.b = runs

    def _sides(self) -> list[_Side]:
        with building():
            return [_Side.of(state()) for state in self._states]

    @cached_property
    def diff(self) -> Diff:
        return _diff(*self._sides())

    @cached_property
    def _telling_diff(self) -> Diff:
        """`diff`, unless a glance shows that it marks no line and lacks no contents."""
        if "diff" not in vars(self):
            a, b = self._sides()
            if a.text == b.text and "dense_resource<" not in a.text:
                return Diff()
            self.diff = _diff(a, b)
        return self.diff

    @cached_property
    def has_marks(self) -> bool:
        """Whether `diff` marks any line."""
        return any(row.sign != " " for row in self._telling_diff)

    @property
    def differs(self) -> bool:
        return self._failures[0] != self._failures[1] or self.has_marks

    @property
    def _failures(self) -> list[bool]:
        return [run is not None and run.failed for run in (self.a, self.b)]

    @cached_property
    def rewrite_index(self) -> int | None:
        """The first rewrite at which the two runs of this pass part, if both are irkit's own."""
        if not (self.a and self.b) or self.a.is_printed or self.b.is_printed:
            return None
        pairs = zip_longest(map(repr, self.a.rewrites), map(repr, self.b.rewrites))
        return next((index for index, (a, b) in enumerate(pairs) if a != b), None)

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
                f"{repr(run.rewrites[index])[1:-1] if index < len(run.rewrites) else 'missing'} "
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
        stages = list(enumerate(self.stages))
        if self.stages[0].differs:
            return next((index for index, stage in stages[1:] if stage.acts_differently), 0)
        return next((index for index, stage in stages if stage.differs), None)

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
            if any(stage._telling_diff.lacks_contents for stage in self.stages):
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


def _after(run: Step) -> State:
    return lambda: run.state


def _input(trace: Trace) -> State | None:
    """None for a log that starts after its first pass."""
    if not trace.passes or not (first := trace.passes[0]).is_printed:
        return lambda: trace.input
    return (lambda: first.before_text) if first.has_before else None


def _stages(a: Trace, b: Trace) -> Iterator[Stage]:
    inputs = _input(a), _input(b)
    states = [state if all(inputs) and state else str for state in inputs]
    yield Stage("input", states)
    for runs in _pairs(a.passes, b.passes):
        states = [
            state if run is None or not run.has_after else _after(run)
            for run, state in zip(runs, states, strict=True)
        ]
        title = " / ".join(dict.fromkeys([run.spelling for run in runs if run]))
        only = " (only in b)" if runs[0] is None else " (only in a)" if runs[1] is None else ""
        yield Stage(title + only, states, runs)


def _module(side: ir.Op | str) -> State:
    """Text need not be valid."""
    if isinstance(side, str):
        module = read_foreign(ir.Source(side), verify=False)
        return lambda: module
    return lambda: side


def compare(a: Comparable, b: Comparable) -> Comparison:
    if isinstance(a, Trace) and isinstance(b, Trace):
        return Comparison(list(_stages(a, b)))
    if isinstance(a, ir.Op | str) and isinstance(b, ir.Op | str):
        stage = Stage("", [_module(a), _module(b)])
        stage.diff  # noqa: B018 - now, before either is edited
        return Comparison([stage])
    kinds = f"{type(a).__name__} and {type(b).__name__}"
    raise TypeError(f"expected two modules or texts, or two traces, not {kinds}")
