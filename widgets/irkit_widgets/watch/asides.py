"""What is said beside a line about the ops and blocks that start on it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irkit import ir
from irkit_widgets.base.rows import Row

if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from irkit.debug.hunt.watch.watch import Reading, Watch
    from irkit_widgets.base.rows import Span

    Owner = ir.Op | ir.Block

_MOST_READINGS = 12


def readings_of(watch: Watch, owners: Sequence[Owner]) -> list[Reading]:
    """A loop's counter comes before its results."""
    in_order = sorted(owners, key=lambda owner: isinstance(owner, ir.Op))
    return [reading for owner in in_order for reading in watch.readings(owner)]


def annotate(
    row: Row, watch: Watch, owners: Sequence[Owner], name: Callable[[ir.Value], str]
) -> Row:
    """The row with its values, or dimmed if it never ran."""
    if not owners:
        return row
    if (fate := watch.fate(owners[0])) == "never":
        return row._replace(kind=f"{row.kind} unreached".lstrip())
    parts: list[Span] = []
    blocks = [owner for owner in owners if isinstance(owner, ir.Block)]
    for block in blocks:
        parts += [("trip", str(each)) for each in watch.rounds(block) if each.block is block]
    readings = readings_of(watch, owners)
    for site, text, is_odd, _ in readings[:_MOST_READINGS]:
        is_plain = len(readings) == 1 and site.is_definition and isinstance(site.owner, ir.Op)
        label = "" if is_plain else f"{name(site.value)} {'=' if site.is_definition else 'holds'} "
        parts.append(("error strong" if is_odd else "reading", label + text))
    if len(readings) > _MOST_READINGS:
        parts.append(("muted", f"and {len(readings) - _MOST_READINGS:,} more"))
    if any(watch.fate(block) == "on arrays" for block in blocks):
        parts.append(("muted", "body ran on whole arrays"))
    if fate == "elsewhere":
        parts.append(("muted", "not in this trip"))
    if watch.error and watch.error.op in owners:
        parts.append(("error strong", "✗ stopped here"))
    spans = [(f"aside {style}", "  " * bool(n) + text) for n, (style, text) in enumerate(parts)]
    return row._replace(spans=[*row.spans, *spans])
