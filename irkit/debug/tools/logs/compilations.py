"""Splits a log to which several runs of a compiler have written."""

from __future__ import annotations

from itertools import pairwise
from typing import TYPE_CHECKING

from irkit.debug.tools.logs.pieces import MODULE

if TYPE_CHECKING:
    from collections.abc import Sequence

    from irkit.debug.tools.logs.dumps import Dump

PIPELINE_LISTING = "Pass Manager with "
"""How `--dump-pass-pipeline` starts, which a tool writes before each run."""


def distance(a: frozenset[str], b: frozenset[str]) -> float:
    return len(a ^ b) / max(len(a | b), 1)


def _symbols(words: frozenset[str]) -> set[str]:
    return {word for word in words if word[0] == "@"}


def _is_whole(dump: Dump, has_marks: bool) -> bool:
    return bool(dump.scope) or (dump.looks_whole if has_marks else dump.op_name == MODULE)


def _starts_over(first: Dump, previous: Dump, dump: Dump, has_marks: bool) -> bool:
    """The first pass has come round again, and on other IR than the last pass left."""
    if (dump.key, dump.is_after, dump.op_name) != (first.key, first.is_after, first.op_name):
        return False
    if not (first.has_ir and previous.has_ir and dump.has_ir and _is_whole(previous, has_marks)):
        return False
    old, last, new = first.root.words, previous.root.words, dump.root.words
    if _symbols(new) and _symbols(last) and _symbols(new).isdisjoint(_symbols(last)):
        return True
    return _is_whole(dump, has_marks) and 0.15 < distance(last, new) > distance(old, new)


def split(dumps: Sequence[Dump], is_listed: bool = False) -> list[list[Dump]]:
    """`is_listed` says that each run starts with the listing of its pipeline."""
    runs = [[dumps[0]]]
    has_marks = not is_listed and any(x.looks_whole for x in dumps if x.op_name == MODULE)
    for previous, dump in pairwise(dumps):
        if is_listed:
            is_new = PIPELINE_LISTING in previous.other_output()
        else:
            is_new = _starts_over(runs[-1][0], previous, dump, has_marks)
        if is_new:
            runs.append([])
        runs[-1].append(dump)
    return runs
