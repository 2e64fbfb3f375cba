"""Judges the IR after each pass of a trace, and says what that rests on."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from irkit import ir
from irkit.debug import progress
from irkit.debug.hunt.blame.coverage import changed_among
from irkit.debug.hunt.blame.judges import RIGHT, Verdict
from irkit.debug.tools.compilers import alone
from irkit.support.wording import count, shorten

if TYPE_CHECKING:
    from collections.abc import Collection, Sequence

    from irkit.debug.hunt.blame.examiner import Examiner, Lowering, State
    from irkit.debug.trace.protocol import Step

_MOST_LEFT_OUT = 16
"""Passes to leave out one by one, where the IR between them cannot be run."""
_MOST_LINES = 5
_COMPILED = (
    "was too long to interpret: it ran as compiled code, through irkit's own lowering, "
    "and was not checked for undefined behavior"
)
_UNSEEN = "it ran as compiled code, and may change ops that no case reached: pass args"


class Fault(NamedTuple):
    number: int
    """The index of the pass."""
    verdict: Verdict
    lower: Lowering | None = None
    """The later passes that it took to see the fault."""


def through(steps: Sequence[Step], state: State) -> State:
    for step in steps:
        state = alone(step, state)
    return state


def names_of(steps: Sequence[Step]) -> str:
    return shorten(", ".join(dict.fromkeys([step.name for step in steps])), 120)


class Survey:
    def __init__(self, passes: Sequence[Step], examine: Examiner, first: int = 0) -> None:
        """The IR before pass `first` is what `examine` takes to be right."""
        self._passes, self._examine = passes, examine
        self.indices = [n for n, run in enumerate(passes) if n >= first and run.inside is None]
        """The IR need not be right inside a pass."""
        self._verdicts: dict[int, tuple[int, Verdict]] = {}
        """With how many cases there were."""
        self.relied_on: list[str] = []

    def verdict(self, index: int) -> Verdict:
        return self._verdicts[index][1]

    def _judge(self, index: int, earlier: int | None) -> Verdict:
        run, examine = self._passes[index], self._examine
        progress.report(f"Checking {run.name}", index, len(self._passes))
        if index not in self._verdicts or self._verdicts[index][0] != examine.case_count:
            if earlier == index - 1 and not run.changed:
                self._verdicts[index] = self._verdicts[earlier]
            else:
                verdict = examine(run.state)
                self._verdicts[index] = examine.case_count, verdict
        return self.verdict(index)

    def _first(self, statuses: Collection[str]) -> int | None:
        """A case that a later pass suggests is put to the earlier ones too."""
        while True:
            cases = self._examine.case_count
            pairs = zip([None, *self.indices], self.indices, strict=False)
            found = next((n for m, n in pairs if self._judge(n, m).status in statuses), None)
            if cases == self._examine.case_count:
                return found

    def fault(self) -> Fault | None:
        """The first pass that is wrong, or else the first that rounds otherwise."""
        if (index := self._first(["wrong"])) is None:
            index = self._first(["rounding"])
        if index is None:
            return None
        verdict = self.verdict(index)
        if self._examine.runs is not None:
            self._examine.runs.only = verdict.case
        return self._in_gap(index, verdict) or Fault(index, verdict)

    def _gap_before(self, index: int) -> list[int]:
        gap: list[int] = []
        for earlier in reversed(self.indices[: self.indices.index(index)]):
            if self.verdict(earlier).status != "not checked":
                break
            gap.insert(0, earlier)
        return gap

    def _in_gap(self, index: int, verdict: Verdict) -> Fault | None:
        """A pass whose IR cannot be run is at fault if the later ones are right without it."""
        gap = [n for n in self._gap_before(index) if self._passes[n].changed]
        for position, suspect in reversed(list(enumerate(gap))[-_MOST_LEFT_OUT:]):
            later = [self._passes[n] for n in (*gap[position + 1 :], index)]
            run, lower = self._passes[suspect], partial(through, later)
            before = run.before_text if run.is_printed else run.before
            if self._examine(before, lower).status == "right":
                self.relied_on.append(f"To run its IR, this relied on {names_of(later)}.")
                return Fault(suspect, verdict, lower)
        return None

    def doubts(self, end: int | None = None) -> dict[int, Sequence[ir.Diagnostic]]:
        """The passes before `end` that are not known to be right, and why."""
        runs, doubts = self._examine.runs, {}
        missed = runs.reach_of_input().missed if runs and runs.cases.are_made_up else None
        gap: dict[int, Sequence[ir.Diagnostic]] = {}
        for index in [n for n in self.indices if end is None or n < end]:
            if (verdict := self.verdict(index)).status == "not checked":
                gap[index] = verdict.diagnostics
                continue
            if gap and runs is not None:
                hidden = [self._passes[n] for n in gap]
                later = names_of([*hidden[1:], self._passes[index]])
                self.relied_on.append(f"The IR after {names_of(hidden)} ran through {later}.")
                gap = {}
            if missed is not None and verdict.reach is not None:
                if ops := changed_among(missed, verdict.reach.missed):
                    doubts[index] = _unreached(ops)
                missed = verdict.reach.missed
            elif verdict.is_native and runs and self._passes[index].changed:
                if missed or runs.may_have_missed():
                    doubts[index] = [ir.Diagnostic(_UNSEEN)]
        return dict(sorted((doubts | gap).items()))

    def compiled(self, last: int | None = None) -> list[str]:
        """What ran as compiled code, up to a pass."""
        indices = [n for n in self.indices if last is None or n <= last]
        passes = [self._passes[n] for n in indices if self.verdict(n).is_native]
        lines = [f"The IR after {names_of(passes)} {_COMPILED}."] * bool(passes)
        if self._examine.runs and self._examine.runs.cases.are_native:
            lines.append(f"The input {_COMPILED}. A fault in that lowering would not show.")
        return lines

    def evidence(self) -> list[str]:
        if (runs := self._examine.runs) is None:
            return [rows.evidence if (rows := self._examine.rows) else "The check held after each."]
        cases, lines = runs.cases, list(self.relied_on)
        verdicts = [self.verdict(n) for n in self.indices]
        ran, total, _ = runs.reach_of_input()
        kind = f"{count(len(cases.kept), 'made-up case')}" if cases.are_made_up else "One run"
        parts = [f"{ran:,} of the {count(total, 'op')} that the entry leads to"] * bool(total)
        parts *= not cases.are_native
        if (last := [RIGHT, *verdicts][-1].reach) is not None:
            parts.append(f"{last.ran:,} of {last.total:,} after the last pass")
        lines.insert(0, f"{kind} reached {', and '.join(parts)}." if parts else f"{kind}.")
        if external := sum([verdict.is_external for verdict in verdicts]):
            lines.append(f"The runner ran the IR after {external} of the {len(verdicts)} passes.")
        if left_out := max([0, *[verdict.left_out for verdict in verdicts]]):
            huge = f"{count(left_out, 'case')} with a huge index"
            lines.append(f"After some passes, {huge} did not end, and did not count.")
        if self._examine.criteria.lower_with:
            lines.append("This relied on the passes of lower_with.")
        return lines


def _unreached(ops: Sequence[ir.Op]) -> list[ir.Diagnostic]:
    shown = [op for op in ops if not op.is_terminator] or ops
    message = f"it changes {count(len(shown), 'op')} that no case reached: pass args that do"
    return [
        ir.Diagnostic(message),
        *[
            ir.Diagnostic.at(op, f"'{op.name}' did not run", severity="note")
            for op in shown[:_MOST_LINES]
        ],
    ]
