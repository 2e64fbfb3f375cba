"""Leaves out the users that are in no module yet, such as a clone or an op that was just built.

Making one edits nothing, so it must not change what a view says.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from irkit import ir
from irkit.ir.seals import outermost

if TYPE_CHECKING:
    from collections.abc import Iterator


def placed_users(used: ir.Value | ir.Block) -> Iterator[ir.Op]:
    home = used if isinstance(used, ir.Block) else used.block
    is_placed = {home: True}
    for user in used.users:
        if (block := user.block) not in is_placed:
            is_placed[block] = outermost(user) is outermost(used)
        if is_placed[block]:
            yield user
