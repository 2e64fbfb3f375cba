"""How a tool sees inside a run. A run without a probe has no line of it in its code."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from irkit import ir
    from irkit.interpret.compiler import Compiler


class Probe:
    """Adds lines to the code that is being generated. A body that runs on whole arrays has none."""

    def entering(self, block: ir.Block, code: Compiler) -> None:
        """The block's arguments are set."""

    def after(self, op: ir.Op, code: Compiler) -> None:
        """The op's results are set. It is not called for a terminator."""

    def ran_on_arrays(self, block: ir.Block) -> None:
        """Called during the run, for a body whose lines it did without."""
