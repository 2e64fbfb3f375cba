"""What blame found."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

from irkit.debug.hunt.blame.behavior import spell
from irkit.debug.hunt.blame.differences import MAX_DIFFERENCES
from irkit.support import hooks
from irkit.support.wording import count, shorten

if TYPE_CHECKING:
    from collections.abc import Sequence

    from irkit import ir
    from irkit.debug.diffing.diff import Diff
    from irkit.debug.hunt.blame.behavior import Behavior
    from irkit.debug.hunt.blame.differences import Difference
    from irkit.debug.hunt.blame.first_difference import FirstDifference
    from irkit.debug.hunt.blame.narrowing import Suspect
    from irkit.debug.trace.protocol import Step, Trace

Kind = Literal[
    "result",
    "rounding",
    "check",
    "verifier",
    "crash",
    "error",
    "tool",
    "undefined",
    "not checked",
    "right",
]

_DEEDS = {
    "result": "changes the result",
    "rounding": "changes how the result is rounded",
    "check": "fails the check",
    "verifier": "leaves invalid IR",
    "crash": "crashes",
    "error": "fails",
}
_NO_PASS = {
    "right": "Every pass is right",
    "tool": "The tool changes the result with no pass at all, as it reads or prints the input",
    "undefined": "The input has undefined behavior, so no pass can be blamed",
}
SHOWN_DIFFERENCES = 8
_SHOWN_LINES = 40
_SHOWN_PASSES = 10


@dataclass(repr=False, eq=False)
class Blame:
    """The first step at fault, or why there is no telling: then `pass_name` is None."""

    kind: Kind
    trace: Trace
    pass_index: int | None = None
    diagnostics: Sequence[ir.Diagnostic] = ()
    unchecked: dict[int, Sequence[ir.Diagnostic]] = field(default_factory=dict)
    """The passes whose IR could not be judged, by index, and why."""
    suspects: Sequence[Suspect] = ()
    """The rewrite at fault; several if the IR between them cannot be judged."""
    step: Step | None = None
    """That rewrite, or else the pass."""
    split: Sequence[Step] = ()
    """A tool's pass in three parts, of which the middle one is the pattern."""
    args: tuple[Any, ...] = ()
    expected: Behavior | None = None
    actual: Behavior | None = None
    differences: Sequence[Difference] = ()
    entry: str = "main"
    evidence: Sequence[str] = ()
    """What was run, and what that relied on."""
    compiled: Sequence[str] = ()
    """What ran as compiled code, and so was not checked for undefined behavior."""

    @property
    def pass_name(self) -> str | None:
        return None if self.pass_index is None else self.trace.passes[self.pass_index].name

    @property
    def pattern(self) -> str | None:
        names = {suspect.pattern for suspect in self.suspects}
        return names.pop() if len(names) == 1 else None

    @property
    def diff(self) -> Diff | None:
        return self.step.diff if self.step else None

    @cached_property
    def first_difference(self) -> FirstDifference | None:
        """The earliest value that differs across `step`, if irkit can run both sides."""
        from irkit.debug.hunt.blame.first_difference import find_first_difference

        return find_first_difference(self)

    @property
    def headline(self) -> str:
        if self.kind in _NO_PASS:
            return _NO_PASS[self.kind]
        if self.pass_index is None:
            if not self.unchecked:
                return "Not checked: the input gives nothing to compare with"
            return f"Not checked: {len(self.unchecked)} of the {len(self.trace.passes)} passes"
        culprit = f"{self.pattern} in {self.pass_name}" if self.pattern else self.pass_name
        return f"{culprit} {_DEEDS[self.kind]}"

    @property
    def details(self) -> list[str]:
        """Sentences on where the fault is, and on what was left unchecked."""
        lines = []
        if self.pass_index is not None:
            lines.append(self._place(self.pass_index))
        if self.args:
            lines.append(f"Arguments: {', '.join([shorten(spell(a), 120) for a in self.args])}")
        lines += [*self.evidence, *self.compiled]
        for index, (reason, *_) in list(self.unchecked.items())[:_SHOWN_PASSES]:
            lines.append(f"Not checked after {self.trace.passes[index].name}: {reason.message}")
        if self.pass_index is not None and self.pass_index - 1 in self.unchecked:
            lines.append("The fault may lie in a pass that was not checked.")
        return lines

    def _place(self, index: int) -> str:
        place = f"Pass {index + 1}"
        noun = "rewrite" if self.trace.passes[index].rewrites else "pattern attempt"
        if len(self.suspects) == 1:
            number, _, root = self.suspects[0]
            return f"{place}, {noun} {number + 1:,}{f', on {root}' if root else ''}"
        if not self.suspects:
            return f"{place}, not narrowed to a pattern"
        first, last = self.suspects[0].number + 1, self.suspects[-1].number + 1
        names = ", ".join(dict.fromkeys([suspect.pattern for suspect in self.suspects]))
        return (
            f"{place}, one of {noun}s {first:,} to {last:,} ({shorten(names, 200)}): "
            "the IR between them cannot be checked"
        )

    @property
    def table(self) -> list[tuple[str, str, str]]:
        """The first differences under a heading, and how many more there are, padded to align."""
        if not self.differences:
            return []
        rows = [("", "expected", "got"), *self.differences[:SHOWN_DIFFERENCES]]
        if (more := len(self.differences) - SHOWN_DIFFERENCES) > 0:
            is_cut = len(self.differences) == MAX_DIFFERENCES
            rows.append((f"{'at least ' * is_cut}{count(more, 'more difference')}", "", ""))
        widths = [max(map(len, column)) + 3 for column in zip(*rows, strict=True)]
        return [(a.ljust(widths[0]), b.ljust(widths[1]), c) for a, b, c in rows]

    @property
    def summary(self) -> str:
        rows = ["".join(row).rstrip() for row in self.table]
        return "\n".join([self.headline, *self.details, *rows, *map(str, self.diagnostics)])

    def __repr__(self) -> str:
        lines = str(self.diff or "").splitlines()
        if len(lines) > _SHOWN_LINES:
            lines[_SHOWN_LINES:] = [f"  ... {count(len(lines) - _SHOWN_LINES, 'more line')}"]
        return "\n".join([self.summary, "", *lines]).rstrip()

    _repr_mimebundle_ = hooks.show
