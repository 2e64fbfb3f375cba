"""Reads the report of `--mlir-timing`."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from irkit.support.sequences import line_up

if TYPE_CHECKING:
    from collections.abc import Sequence

Label = tuple[str, bool]
"""The class of a pass, and whether it ran on a module."""

_ROW = re.compile(r"^(?: +([0-9]+\.[0-9]+) \( *[0-9.]+%\))+  ( *)(\S.*)$", re.MULTILINE)
"""With threads there are two columns, and the last is the time on the clock."""


def _in_order_of_ending(report: str) -> list[tuple[Label, float]]:
    ended: list[tuple[Label, float]] = []
    under_way: list[tuple[int, str, float]] = []
    for seconds, indent, title in [*_ROW.findall(report), ("0", "", "")]:
        while under_way and under_way[-1][0] >= len(indent):
            _, name, time = under_way.pop()
            around = [x for _, x, _ in under_way if x.endswith("' Pipeline")]
            ended.append(((name, around[-1:] in ([], ["'builtin.module' Pipeline"])), time))
        under_way.append((len(indent), title.strip(), float(seconds)))
    return ended


def seconds_of(labels: Sequence[Label], output: str) -> dict[int, float]:
    """For these passes, by position, the times in a tool's output. It need not time them all."""
    if (start := output.find("Execution time report")) < 0:
        return {}
    rows = _in_order_of_ending(output[start:].partition("(100.0%)  Total")[0])
    pairs = line_up([(list(labels), [label for label, _ in rows])])
    return {position: rows[row][1] for position, row in pairs}
