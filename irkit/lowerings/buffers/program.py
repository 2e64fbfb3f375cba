"""What the rewrites of all functions share."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irkit import ir
from irkit.dialects import memref
from irkit.ir.shaped import spell_size
from irkit.lowerings.buffers.analysis.summaries import Summaries
from irkit.lowerings.buffers.names import SymbolNames

if TYPE_CHECKING:
    from irkit.dialects import func
    from irkit.lowerings.buffers.options import Options
    from irkit.rewrite.steps import Reason


class Globals:
    """One constant buffer for each value, in one symbol table."""

    def __init__(self, table: ir.Op, alignment: int | None) -> None:
        self._block, self._names = table.regions[0].entry, SymbolNames(table)
        self._alignment = alignment
        self._known = {
            (op.initial_value, op.type): op
            for op in reversed(table.children())
            if isinstance(op, memref.Global) and op.constant and op.alignment == alignment
        }

    def holding(self, value: ir.Attribute, type: ir.MemRefType, place: ir.Op) -> memref.Global:
        if (value, type) not in self._known:
            shape = "x".join(map(spell_size, type.shape))
            name = self._names.fresh(f"__constant_{shape}x{type.element}")
            made = memref.Global(name, type, value, True, self._alignment, sym_visibility="private")
            made.locate_at(place)
            self._known[value, type] = self._block.insert(made, self._block.first)
        return self._known[value, type]


class Program:
    def __init__(self, options: Options) -> None:
        self.options = options
        self.summaries = Summaries()
        self.calls: dict[ir.Op, list[func.Call]] = {}
        """By the function that they call."""
        self.reasons: dict[ir.Op, Reason] = {}
        """For each `alloc_tensor` that the analysis asked for."""
        self.successors: dict[ir.Op, ir.Op] = {}
        """What stands for an op that has been replaced."""
        self.globals: dict[ir.Op, Globals] = {}
