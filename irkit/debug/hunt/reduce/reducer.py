"""Tries each edit on many ops at once, and then on fewer and fewer."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal

from irkit import ir
from irkit.debug.hunt.reduce.edits import EDITS, erase_unused, unreferenced_symbols
from irkit.debug.hunt.reduce.progress import Progress
from irkit.define.verifier import find_faults
from irkit.ir import journal
from irkit.ir.bulk import deep_recursion
from irkit.ir.symbols import symbol_name

if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from irkit.debug.hunt.reduce.edits import Edit, Select


def _size(module: ir.Op) -> tuple[int, int, int]:
    """Every edit that is kept lowers this, so reduction ends."""
    ops = module.walk()
    blocks = [block for op in ops for region in op.regions for block in region]
    wiring = sum(len(op.operands) + len(op.successors) for op in ops)
    wiring += sum(1 + len(block.arguments) for block in blocks)
    return sum(not op.is_constant for op in ops), len(ops), wiring


class Reducer:
    def __init__(
        self, module: ir.Op, holds: Callable[[ir.Op], object], report: Callable[[Progress], object]
    ) -> None:
        self.best, self._holds, self._report = module.clone(), holds, report
        self._size = _size(module)
        self._original_ops, self._tries = self._size[1], 1
        self._refused: set[int] = set()
        """Hashes of text. Different edits often come to the same module."""
        self._tried_symbols: set[str | None] = set()
        """Those that have had their turn in this round of edits."""
        if not holds(module.clone()):
            raise ir.Error("the predicate does not hold for the module that is to be reduced")

    def run(self) -> ir.Op:
        """An interrupt ends the search, and gives the smallest module so far."""
        try:
            size = None
            while size != self._size:
                size = self._size
                self._tried_symbols.clear()
                for select, edit in EDITS:
                    self._drop_symbols()
                    self._sweep(select, edit)
        except KeyboardInterrupt:
            self._tell("Interrupted")
        else:
            self._tell("Reduced")
        return self.best

    def _tell(self, state: Literal["Reducing", "Reduced", "Interrupted"]) -> None:
        self._report(Progress(self.best, self._size[1], self._original_ops, self._tries, state))

    def _drop_symbols(self) -> None:
        """At once, since every try would copy and compile the functions that nothing calls."""
        fresh = set(map(symbol_name, unreferenced_symbols(self.best))) - self._tried_symbols
        self._tried_symbols |= fresh

        def select(module: ir.Op) -> list[ir.Op]:
            return [op for op in unreferenced_symbols(module) if symbol_name(op) in fresh]

        if fresh:
            self._sweep(select, erase_unused, frees_symbols=False)

    def _sweep(self, select: Select, edit: Edit, frees_symbols: bool = True) -> None:
        """Give up on a size of batch once it has failed all the way through."""
        ops = select(self.best)
        batch = len(ops)
        while batch and ops:
            start = 0
            while start < len(ops):
                if self._try(ops[start : start + batch], edit):
                    if frees_symbols:
                        self._drop_symbols()
                    ops = select(self.best)
                else:
                    start += batch
            batch = min(batch // 2, len(ops))

    def _edited(self, ops: Sequence[ir.Op], edit: Edit) -> ir.Op | None:
        """A copy of the best module, if the edits leave it smaller and valid."""
        candidate, changes = self.best.clone(), list[journal.Change]()
        copies = dict(zip(self.best.walk(), candidate.walk(), strict=True))
        with journal.recording(changes):
            for op in ops:
                if candidate.contains(copies[op]):
                    edit(copies[op])
        is_smaller = changes and _size(candidate) < self._size
        return candidate if is_smaller and not find_faults(candidate) else None

    def _try(self, ops: Sequence[ir.Op], edit: Edit) -> bool:
        with deep_recursion():
            candidate = self._edited(ops, edit)
            if candidate is None or (key := hash(str(candidate))) in self._refused:
                return False
            spare = candidate.clone()  # the predicate may edit it
        self._tries += 1
        try:
            is_kept = bool(self._holds(spare))
        except ir.Error:  # such as a run that has become undefined, or has lost its function
            is_kept = False
        if is_kept:
            self.best, self._size = candidate, _size(candidate)
        else:
            self._refused.add(key)
        self._tell("Reducing")
        return is_kept
