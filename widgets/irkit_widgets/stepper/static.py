"""A trace's passes, table and search as rows, for notebooks that have no kernel."""

from __future__ import annotations

from heapq import nlargest
from itertools import groupby
from typing import TYPE_CHECKING, Any

from irkit.present.pass_tree import Fold, span_of
from irkit.support.wording import count, shorten
from irkit_widgets.base.rows import Row
from irkit_widgets.base.static import MAX_ROWS, excerpt
from irkit_widgets.stepper.survey import ROWS_IN_SIGHT

if TYPE_CHECKING:
    from collections.abc import Collection, Sequence

    from irkit.debug.trace.protocol import Trace
    from irkit.debug.trace.search import Changes, Table
    from irkit.present.pass_tree import Item
    from irkit_widgets.base.diff_rows import DiffRows
    from irkit_widgets.base.rows import Span
    from irkit_widgets.stepper.survey import Survey

_LONGEST_NAME = 64
_DIFF_ROWS = 60
_MATCHES_SHOWN = 12
_WHOLE_TABLE = 60
_NOTABLE = 20
"""How many rows a longer table shows for their change, and how many for their time."""


def remark(text: str, style: str = "muted") -> Row:
    return Row([(style, text.replace("`", ""))], kind="heading")


def _omitted(number: int, which: str) -> list[Row]:
    return [Row([("", f"{number:,} {which} pass{'es' * (number > 1)}")], "⋯", "fold")][:number]


def _facts(entry: dict[str, Any]) -> list[Span]:
    spans = [entry["outcome"]]
    if growth := entry.get("growth"):
        spans.append(("muted", f"{'-+'[growth > 0]}{count(abs(growth), 'op')}"))
    if not entry["isExact"]:
        spans.append(("warning", "not exact"))
    if "ranOn" in entry:
        spans.append(("muted", f"on {shorten(entry['ranOn'], _LONGEST_NAME)}"))
    said = [span for span in spans if span[1]]
    return [(style, ", " * bool(place) + text) for place, (style, text) in enumerate(said)]


def pass_rows(survey: Survey, current: int) -> list[Row]:
    """Nothing can be unfolded here, so a short trace is all open. A long one is cut."""
    passes = survey.passes
    is_short = len(passes) <= ROWS_IN_SIGHT
    shown = survey.in_sight(current, opens_all=is_short)

    def is_dull(row: tuple[Item, int, bool]) -> tuple[bool, int]:
        item, depth, _ = row
        is_other = isinstance(item, int) and item != current and not is_short
        return is_other and passes[span_of(item).start]["isIdle"], depth

    lines: list[tuple[Span, list[Span], bool]] = []
    for (are_dull, depth), group in groupby(shown, is_dull):
        rows, indent = list(group), "  " * depth
        if are_dull and len(rows) > 1:
            first = span_of(rows[0][0]).start
            summary = survey.summary(range(first, first + len(rows)))
            lines.append((("muted", f"{indent}..."), summary, False))
            continue
        for item, _, is_open in rows:
            if isinstance(item, Fold):
                label = f"{indent}{'+-'[is_open]} {shorten(item.label, _LONGEST_NAME)}"
                lines.append((("strong", label), survey.summary(item.span), False))
                continue
            entry = passes[item]
            name = entry["name"] if is_short else shorten(entry["name"], _LONGEST_NAME)
            lines.append(
                (("muted" * entry["isIdle"], indent + name), _facts(entry), item == current)
            )
    width = max([len(name) for (_, name), _, _ in lines]) + 2
    spans = [span_of(item) for item, _, is_open in shown if not is_open]
    return [
        *_omitted(spans[0].start, "earlier"),
        *[Row([(x[0], x[1].ljust(width)), *rest], "▸" * is_here) for x, rest, is_here in lines],
        *_omitted(len(passes) - spans[-1].stop, "later"),
    ]


def head_rows(trace: Trace, query: str, changes: Changes) -> list[Row]:
    """What the stepper says above its passes."""
    rows = []
    if (total := len(trace.compilations)) > 1:
        which = f"This is compilations[{trace.compilation}] of {total:,}"
        rows.append(remark(f"{which}: {trace.title}" if trace.title else which))
    if query:
        rows.append(Row([("muted", "Lines that hold "), ("found", query)], kind="heading"))
        rows += [*change_rows(changes, _MATCHES_SHOWN), remark("")]
    return rows


def step_rows(shown: dict[str, Any], diff: DiffRows | None) -> list[Row]:
    rows = [Row([], kind="heading"), Row(shown["title"], kind="heading")]
    rows += [remark(shown["equation"])] * bool(shown["equation"])
    rows += [remark(f"Not exact: {doubt}", "warning") for doubt in shown["doubts"]]
    rows += shown["diagnostics"]
    return rows + excerpt(diff, diff.first_match() or 0, _DIFF_ROWS) if diff else rows


def _aligned(lines: Sequence[Sequence[Span]], right: Collection[int]) -> list[Row]:
    widths = [max([len(text) for _, text in column]) for column in zip(*lines, strict=True)]
    pads = [str.rjust if number in right else str.ljust for number in range(len(widths))]
    return [
        Row(
            [
                (x[0], pad(x[1], n) + "  ")
                for x, pad, n in zip(line, pads, widths, strict=True)
                if n
            ],
            kind="line",
        )
        for line in lines
    ]


def _tone(change: float | None) -> str:
    return "added" if (change or 0) > 0 else "removed"


def change_rows(changes: Changes, limit: int = MAX_ROWS) -> list[Row]:
    lines = [
        [
            ("muted", str(number)),
            ("", shorten(step.name, _LONGEST_NAME)),
            (_tone(after - before), f"{before:,} -> {after:,}"),
            ("muted", shorten(step.ran_on, _LONGEST_NAME)),
            ("muted", f"inside {step.inside.name}" if step.inside else ""),
            ("warning", "not exact" * (not step.is_exact)),
        ]
        for step, before, after, number in changes[:limit]
    ]
    rows = [remark(changes.note)] * bool(changes.note) + _aligned(lines, right={0, 2})
    return rows + _omitted(max(len(changes) - limit, 0), "later")


def table_rows(table: Table) -> list[Row]:
    """Of a long table, only the rows that stand out."""

    def spell(number: float | None, form: str) -> str:
        return "" if number is None else format(number, form)

    numbers: Sequence[int] = range(len(table))
    notes = []
    if len(table) > _WHOLE_TABLE:
        measures = [abs(row.change or 0) for row in table], [row.seconds or 0 for row in table]
        tops = [n for x in measures for n in nlargest(_NOTABLE, numbers, x.__getitem__) if x[n]]
        why = "that changed the number of ops most" + " or took longest" * any(measures[1])
        numbers = sorted(set(tops)) or range(_NOTABLE)
        which = f"The {len(numbers)} of {len(table):,} passes {why}"
        which = which if tops else f"The first {_NOTABLE} of {len(table):,} passes"
        notes = [remark(f"{which}. print() shows all.")]
    is_timed = any(row.seconds is not None for row in table)
    heading = "", "pass", "ran on", "ops", "change", "seconds" * is_timed
    lines = [[("strong", text) for text in heading]]
    for number in numbers:
        name, ran_on, ops, change, seconds = table[number]
        lines.append(
            [
                ("muted", str(number)),
                ("", shorten(name, _LONGEST_NAME)),
                ("muted", shorten(ran_on, 44)),
                ("", spell(ops, ",")),
                (_tone(change), spell(change or None, "+,")),
                ("", spell(seconds, ".4f")),
            ]
        )
    return _aligned(lines, right={0, 3, 4, 5}) + notes if table else [remark("no passes")]
