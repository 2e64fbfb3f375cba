"""The stretches of text that can be folded away: those between braces."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from irkit.support.errands import finish
from irkit.text.read.scanner import STRING

if TYPE_CHECKING:
    from collections.abc import Sequence

    from irkit.support.errands import Work

_BRACE = re.compile(rf"{STRING}|//.*|\{{|\}}")
_LINES_AT_ONCE = 2000


def finding_folds(lines: Sequence[str]) -> Work[dict[int, int]]:
    ends: dict[int, int] = {}
    opened: list[int] = []
    for first in range(0, len(lines), _LINES_AT_ONCE):
        for number, line in enumerate(lines[first : first + _LINES_AT_ONCE], first):
            if "{" in line or "}" in line:
                for token in _BRACE.findall(line):
                    if token == "{":
                        opened.append(number)
                    elif token == "}" and opened and (start := opened.pop()) < number - 1:
                        ends[start] = number
        yield
    return ends


def foldable(lines: Sequence[str]) -> dict[int, int]:
    """From each line that opens a brace to the line that closes it, if any lie between them."""
    return finish(finding_folds(lines))


def outermost(ends: dict[int, int]) -> list[int]:
    """Where the folds start that no other holds."""
    starts: list[int] = []
    for start in sorted(ends):
        if not starts or start >= ends[starts[-1]]:
            starts.append(start)
    return starts


def overview(ends: dict[int, int], lines: Sequence[str]) -> list[int]:
    """The folds that leave one entry for each function: the outermost, but for modules."""
    is_module = re.compile(r'\s*"?(?:builtin\.)?module\b').match
    return outermost({start: end for start, end in ends.items() if not is_module(lines[start])})
