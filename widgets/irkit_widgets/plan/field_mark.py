"""Where a column is in an operator's IR: among the fields of the type of its result."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from irkit.text.read.scanner import STRING

if TYPE_CHECKING:
    from collections.abc import Sequence

    from irkit_widgets.base.rows import Mark

_PUNCTUATION = re.compile(rf"{STRING}|->|[<>,]")


def field_mark(lines: Sequence[str], position: int) -> tuple[int, Mark] | None:
    """A row and its mark. The last op that has a result is the one that gives the columns."""
    rows = [row for row, line in enumerate(lines) if line.startswith("%") and "rel<" in line]
    if not rows:
        return None
    line, depth = lines[rows[-1]], 0
    start = line.rindex("rel<") + len("rel<")
    for found in _PUNCTUATION.finditer(line, start):
        if depth == 0 and found[0] in (",", ">"):
            if position == 0:
                return rows[-1], (start, found.start(), "lit chosen")
            position, start = position - 1, found.end() + 1
        depth += (found[0] == "<") - (found[0] == ">")
    return None
