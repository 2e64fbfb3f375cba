"""Whether the last step of a counted loop can wrap around, after which it would never end."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irkit import ir
from irkit.dialects.affine.overflow import MOST_TRIPS

if TYPE_CHECKING:
    from collections.abc import Callable

    from irkit.dialects import scf


def counter_may_wrap(
    loop: scf.For, width: int, constant_of: Callable[[ir.Value], ir.Attribute | None]
) -> bool:
    """For a target that counts in `width` bits."""
    greatest = (1 << width - (not loop.is_unsigned)) - 1
    start, end, step = (
        (known.unsigned if loop.is_unsigned else known.value)
        if isinstance(known, ir.IntegerAttr)
        else None
        for known in map(constant_of, (loop.lower, loop.upper, loop.step))
    )
    if start is not None and end is not None and start >= end:
        return False
    if step is None or step <= 1:
        return step is None
    if end is None:
        return start is None or start + step * MOST_TRIPS > greatest
    last = end - 1 if start is None else end - 1 - (end - 1 - start) % step
    return last + step > greatest
