"""Highlights once the lines that differ only in their names of values and blocks."""

from __future__ import annotations

import re
from functools import lru_cache
from itertools import accumulate
from typing import TYPE_CHECKING

from irkit_widgets.base.rows import MAX_COLUMNS, highlight

if TYPE_CHECKING:
    from collections.abc import Sequence

    from irkit_widgets.base.rows import Mark, Span

_NAME = re.compile(r"(?<=[%^])(?:([0-9]+)|[A-Za-z_]\w*)")


def _blank(name: re.Match[str]) -> str:
    """As long, and of the same kind to the lexer."""
    return ("0" if name[1] else "a") * len(name[0])


@lru_cache(maxsize=4096)
def _stretches(shape: str, marks: tuple[Mark, ...]) -> list[tuple[str, slice]]:
    spans = highlight(shape, marks)
    ends = accumulate([len(text) for _, text in spans])
    return [(x[0], slice(end - len(x[1]), end)) for x, end in zip(spans, ends, strict=True)]


def highlight_by_shape(line: str, marks: Sequence[Mark] = (), focus: int = 0) -> list[Span]:
    """The same as `highlight`."""
    if len(line) > MAX_COLUMNS:
        return highlight(line, marks, focus)
    return [(style, line[at]) for style, at in _stretches(_NAME.sub(_blank, line), tuple(marks))]
