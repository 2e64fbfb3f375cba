"""The first lines of a large op, on show under the cell while all of it is printed.

The cell goes on only after that, since its next statement may edit the op.
"""

from __future__ import annotations

from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any

from IPython.display import DisplayHandle

from irkit.ir.bulk import deep_recursion
from irkit.present.numbering import LazyNames
from irkit.support.hooks import current_request
from irkit.text.write.aliases import LateSpelling
from irkit.text.write.layout import Layout, dialect_around, finish_lines
from irkit.text.write.printer import PrintOptions
from irkit_widgets.base import static
from irkit_widgets.base.rows import Row, highlight

if TYPE_CHECKING:
    from collections.abc import Iterator

    from irkit import ir

OPTIONS = PrintOptions(local_scope=True, elide_elements_above=100)
"""Aliases, and so line numbers, depend on all the text."""
_LINES = 24
_SLOW_OPS = 20_000


class _Enough(Exception):
    pass


class _Head(Layout):
    def op(self, op: ir.Op, indent: str, dialect: str) -> None:
        if len(self.lines) >= _LINES:
            raise _Enough
        super().op(op, indent, dialect)


def first_lines(root: ir.Op) -> list[str]:
    layout = _Head(LazyNames(root), OPTIONS)
    with deep_recursion(), suppress(_Enough):
        layout.op(root, "", dialect_around(root))
    return finish_lines(layout, LateSpelling(OPTIONS))[:_LINES]


def _is_slow_to_print(root: ir.Op) -> bool:
    """It stops counting as soon as it knows."""
    holders, size = [root], 0
    for holder in holders:
        for block in (block for region in holder.regions for block in region):
            op = block.first
            while op is not None:
                if (size := size + 1) >= _SLOW_OPS:
                    return True
                if op.regions:
                    holders.append(op)
                op = op.next
    return False


def preview(root: ir.Op) -> dict[str, str] | None:
    if not _is_slow_to_print(root):
        return None
    heading = [("op", root.name), ("muted", " · printing; aliases and line numbers are to come")]
    rows = [Row(highlight(line)) for line in first_lines(root)]
    return static.fallbacks([Row(heading, kind="heading"), *rows])


@contextmanager
def previewing(root: ir.Op) -> Iterator[None]:
    """Only editors name the cell. Batch runs do not, so their outputs have no trace of it."""
    if "cellId" not in current_request().get("metadata", ()) or not (shown := preview(root)):
        yield
        return
    handle: Any = DisplayHandle()  # type: ignore[no-untyped-call]
    handle.display(shown, raw=True)
    try:
        yield
    finally:
        handle.update({"text/plain": ""}, raw=True)
