"""Which notebook cell is running, so that running it again can take back what it defined."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

if TYPE_CHECKING:
    from collections.abc import Callable
    from types import FrameType


class Cell:
    def __init__(self) -> None:
        self.id: str | None = None
        """Editors name their cells, and batch runners do not."""
        self.classes: dict[str, type] = {}
        """By name, those that it has defined and that other cells may have built on."""
        self.earlier_classes: dict[str, type] = {}
        """Those of its earlier runs that this one has not defined yet."""


class Cells:
    """Follows a shell's cells, from the middle of the one that is running."""

    def __init__(self, shell: Any, forget: Callable[[Cell], None]) -> None:
        self.running: Cell | None = Cell()
        self._by_id: dict[str, Cell] = {}
        self._outer: list[Cell | None] = []
        """A magic such as `%%capture` runs a cell within a cell."""
        self._forget = forget
        shell.events.register("pre_run_cell", self._begin)
        shell.events.register("post_run_cell", self._end)

    def _begin(self, info: Any) -> None:
        self._outer.append(self.running)
        if info.cell_id in self._by_id:
            self.running = self._by_id[info.cell_id]
            self.running.earlier_classes |= self.running.classes
            self.running.classes = {}
            self._forget(self.running)
        elif info.cell_id or self.running is None:
            self.running = Cell()
            self.running.id = info.cell_id

    def _end(self, result: Any) -> None:
        if result is None:  # the cell was cancelled
            name = None
        elif (name := result.info.cell_id) and self.running is None:
            self._begin(result.info)  # IPython does not announce a cell that is empty
        elif name and self.running is not None:
            self.running.id, self._by_id[name] = name, self.running
        if self._outer or name or result is None or result.info.store_history:
            self.running = self._outer.pop() if self._outer else None


_followed: WeakKeyDictionary[object, Cells] = WeakKeyDictionary()


def cell_of(frame: FrameType, forget: Callable[[Cell], None]) -> Cell | None:
    """The running cell, if the frame's code is a notebook's. `forget` hears when it runs again."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if shell is None or frame.f_globals is not shell.user_global_ns:
        return None
    if shell not in _followed:
        _followed[shell] = Cells(shell, forget)
    return _followed[shell].running
