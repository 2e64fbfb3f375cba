"""What the list of passes and the chart say, learnt only as it is needed.

In a log it takes reading to tell whether a pass changed the IR, is exact, or grew it. So the rows
in sight are learnt at once, the others while the reader is idle, and the browser is sent the news.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from irkit.present.pass_tree import Fold, pass_tree, span_of, unfolded
from irkit.support.wording import count

if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Sequence

    from irkit.debug.trace.protocol import Trace
    from irkit.present.pass_tree import Item
    from irkit_widgets.base.rows import Span
    from irkit_widgets.stepper.lists import RewriteRows

ROWS_IN_SIGHT = 40
_FEW_PASSES = 100
"""So many are learnt at once."""


def _outcome(rows: RewriteRows, function: str | None) -> Span:
    run = rows.run
    if run.failed or rows.flagged:
        return "error", "✗ failed" if run.failed else "✗ at fault"
    if run.diagnostics:
        return "warning", run.diagnostics[0].severity
    return "muted", run.outcome if function is None else run.outcome_in(function)


class Survey:
    def __init__(self, trace: Trace, lists: Sequence[RewriteRows], function: str | None) -> None:
        """With a function, every count is of that one."""
        self._trace, self._lists, self._function = trace, lists, function
        self.tree = pass_tree(trace.passes)
        self.passes: list[dict[str, Any]] = [
            {"name": rows.run.spelling, "rewrites": len(rows.listed), "seconds": rows.run.seconds}
            for rows in lists
        ]
        """Each is a `Pass` of `view.js`."""
        self._around: dict[int, tuple[Fold, ...]] = {}
        self._folds: dict[Fold, int] = {}
        for item, around in unfolded(self.tree, lambda _: True):
            if isinstance(item, Fold):
                self._folds[item] = len(self._folds)
                continue
            self._around[item], run = around, lists[item].run
            if run.path and not (around and around[-1].ran_on == run.ran_on):
                self.passes[item]["ranOn"] = run.ran_on
        self.functions: dict[str, None] = {}
        self.learnt: set[int] = set()
        self._read: set[int] = set()
        self._untold: set[int] = set()
        self.ahead = self._learn_all()
        """Does a little of the rest for each item."""
        if len(lists) <= _FEW_PASSES:
            self.learn(range(len(lists)))

    def learn(self, indices: Iterable[int]) -> None:
        for index in indices:
            if index not in self.learnt:
                rows = self._lists[index]
                outcome = _outcome(rows, self._function)
                is_idle = outcome[1] == "no change"
                self.passes[index].update(
                    outcome=outcome, isIdle=is_idle, isExact=rows.run.is_exact
                )
                self.learnt.add(index)
                self._untold.add(index)
                self.note_count(index)

    def note_count(self, index: int) -> None:
        """Take in a pass's ops, if they have been counted."""
        run, entry, function = self._lists[index].run, self.passes[index], self._function
        if "growth" in entry or (census := run.census(function)) is None:
            return
        earlier = self._lists[index - 1].run.census if index else self._trace.input_census
        if index in self._read or earlier(function) is not None:
            before = run.op_counts(function)[0]
            entry["growth"] = 0 if before is None else census.dialects.total() - before
        entry["dialects"] = dict(census.dialects)
        self.functions |= dict.fromkeys((run.census() or census).functions)
        self._untold.add(index)

    def count(self, index: int) -> None:
        self._lists[index].run.op_counts(self._function)
        self._read.add(index)
        self.learn([index])
        self.note_count(index)

    def _learn_all(self) -> Iterator[object]:
        for index in range(len(self.passes)):
            if index not in self.learnt:
                self.learn([index])
                yield index
        for index, entry in enumerate(self.passes):
            if "growth" not in entry:
                yield from self._lists[index].run.prepare_counts(self._function)
                self.count(index)
                yield index

    def in_sight(self, current: int, opens_all: bool = False) -> list[tuple[Item, int, bool]]:
        """The rows near a pass, learnt: each with its depth, and whether it is an open fold."""

        def is_open(item: Item) -> bool:
            return isinstance(item, Fold) and (opens_all or current in item.span)

        rows = list(unfolded(self.tree, is_open))
        at = next(number for number, (item, _) in enumerate(rows) if item == current)
        start = max(min(at - ROWS_IN_SIGHT // 2, len(rows) - ROWS_IN_SIGHT), 0)
        if not opens_all:
            above = [(fold, rows[start][1][:depth]) for depth, fold in enumerate(rows[start][1])]
            rows = [*above, *rows[start : start + ROWS_IN_SIGHT]]
        for item, _ in rows:
            if not is_open(item) or len(span_of(item)) <= _FEW_PASSES:
                self.learn(span_of(item))
        return [(item, len(around), is_open(item)) for item, around in rows]

    def summary(self, span: range) -> list[Span]:
        """Of some passes in a row. Until all are learnt, its numbers are the least there may be."""
        runs = [self._lists[index] for index in span]
        known = [self.passes[index] for index in span if index in self.learnt]
        more = "+" * (len(known) < len(span))
        spans = [("muted", f"{len(span):,} passes")]
        if any(rows.run.failed for rows in runs):
            spans.append(("error", ", ✗ failed"))
        elif any(rows.flagged for rows in runs):
            spans.append(("error", ", ✗ at fault"))
        busy = [entry for entry in known if not entry["isIdle"]]
        if changed := sum([bool(entry["outcome"][1]) for entry in busy]):
            spans.append(("muted", f", {changed:,}{more} changed"))
        elif not busy and not more:
            spans.append(("muted", ", no change"))
        if guessed := sum([not entry["isExact"] for entry in known]):
            spans.append(("warning", f", {guessed:,}{more} not exact"))
        if warned := sum([entry["outcome"][1] == "warning" for entry in known]):
            spans.append(("warning", f", {count(warned, 'warning')}"))
        return spans

    def _totals(self) -> dict[str, Any]:
        whole, census = map(self._trace.input_census, (None, self._function))
        return {
            "input": None if census is None else dict(census.dialects),
            "functions": list(dict.fromkeys(whole.functions if whole else ()) | self.functions),
        }

    def _branch(self, item: Item) -> int | dict[str, Any]:
        if not isinstance(item, Fold):
            return item
        return {
            "id": self._folds[item],
            "label": item.label,
            "path": item.path,
            "start": item.span.start,
            "end": item.span.stop,
            "items": list(map(self._branch, item.items)),
        }

    def overview(self) -> dict[str, Any]:
        """All that is known so far."""
        self._untold.clear()
        return self._totals() | {
            "passes": list(map(dict, self.passes)),
            "tree": list(map(self._branch, self.tree)),
            "summaries": [self.summary(fold.span) for fold in self._folds],
        }

    def news(self) -> dict[str, Any] | None:
        """What has been learnt since `overview` or the last news."""
        indices, self._untold = sorted(self._untold), set()
        if not indices:
            return None
        folds = dict.fromkeys([fold for index in indices for fold in self._around[index]])
        return self._totals() | {
            "passes": [(index, dict(self.passes[index])) for index in indices],
            "summaries": [(self._folds[fold], self.summary(fold.span)) for fold in folds],
        }
