"""The places of a trace: which there are, which to open, and what to say at each.

A place is a pass and a position in it, where 0 is the whole pass and 1 its first listed rewrite.
`cursor.js` moves between places. The live stepper and the saved page only show the one it names.
"""

from __future__ import annotations

from bisect import bisect_left
from typing import TYPE_CHECKING, Any

from irkit.debug.trace.compilations import Compilations
from irkit_widgets.stepper.lists import RewriteRows, source_place, why_empty
from irkit_widgets.stepper.survey import Survey

if TYPE_CHECKING:
    from collections.abc import Callable, Mapping, Sequence

    from irkit.debug.trace.protocol import Step, Trace

_MOST_REWRITES_AT_ONCE = 5000
"""A longer pass opens at its first rewrite, since even replaying all of it takes a while."""


class Navigation:
    def __init__(
        self,
        trace: Trace,
        listed: Callable[[Step], Sequence[int]],
        flagged: Mapping[int, Sequence[int | None]],
        function: str | None = None,
    ) -> None:
        """`listed` picks a pass's rewrites, in order, and `flagged` has those at fault by pass."""
        self._trace, self._function = trace, function
        runs: Sequence[Step] = trace.passes
        self.lists = [
            RewriteRows(run, listed(run), flagged.get(number, ()))
            for number, run in enumerate(runs)
        ]
        self.survey = Survey(trace, self.lists, function)
        for number, entry in enumerate(self.survey.passes):
            entry["opening"] = self._opening(number)

    def rewrite_at(self, pass_index: int, position: int) -> int | None:
        return self.lists[pass_index].listed[position - 1] if position else None

    def step_at(self, pass_index: int, position: int) -> Step:
        run, index = self.lists[pass_index].run, self.rewrite_at(pass_index, position)
        return run if index is None else run.rewrite(index)

    def position_of(self, pass_index: int, rewrite_index: int | None) -> int | None:
        """None for a rewrite that is not listed."""
        if rewrite_index is None:
            return 0
        listed = self.lists[pass_index].listed
        below = bisect_left(listed, rewrite_index)
        return below + 1 if rewrite_index in listed[below : below + 1] else None

    def first_place(self) -> tuple[int, int] | None:
        def is_busy(number: int) -> bool:
            self.survey.learn([number])
            return not self.survey.passes[number]["isIdle"]

        failed = [number for number, rows in enumerate(self.lists) if rows.run.failed]
        first = failed[0] if failed else next(filter(is_busy, range(len(self.lists))), 0)
        return (first, self._opening(first)) if self.lists else None

    def overview(self) -> dict[str, Any]:
        """The `Overview` of `view.js`."""
        trace, others = self._trace, self._trace.compilations
        return self.survey.overview() | {
            "hasRewrites": any(rows.run.rewrite_count for rows in self.lists),
            "pipeline": trace.pipeline(),
            "function": self._function,
            # Asking each for its title would read them all.
            "compilations": others.titles if isinstance(others, Compilations) else [],
            "compilation": trace.compilation,
        }

    def _opening(self, pass_index: int) -> int:
        rows = self.lists[pass_index]
        for suspect in rows.flagged:
            if position := self.position_of(pass_index, suspect):
                return position
        is_long = rows.run.rewrite_count > _MOST_REWRITES_AT_ONCE and not rows.run.failed
        return int(bool(rows.listed) and is_long)

    def describe(self, pass_index: int, position: int) -> dict[str, Any]:
        """The `Shown` of `view.js`, but for what comes of the step's diff."""
        rows, index = self.lists[pass_index], self.rewrite_at(pass_index, position)
        step = self.step_at(pass_index, position)
        return {
            "pass": pass_index,
            "position": position,
            "isFlagged": index in rows.flagged,
            "equation": step.reason or step.equation,
            "doubts": list(step.doubts),
            "source": source_place(step),
            "empty": why_empty(step, self._function),
            "diagnostics": rows.diagnostics(index),
        }
