"""A call that can be made again and again, so that one run need not keep all that it sees."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import count
from typing import TYPE_CHECKING, Any

from irkit import ir
from irkit.debug.hunt.blame.behavior import copy_with_aliasing, fitted_to
from irkit.interpret import RunError
from irkit.interpret.boundary import Boundary
from irkit.interpret.machine import Machine
from irkit.interpret.running import MAX_MEMORY, MAX_STEPS, find_entry, run_on

if TYPE_CHECKING:
    from collections.abc import Sequence

    from irkit.interpret import Result
    from irkit.interpret.probe import Probe


@dataclass
class Program:
    module: ir.Op
    entry: str
    args: Sequence[Any]
    signature: ir.FunctionType | None = None
    """The entry's type before any pass."""
    max_steps: int = MAX_STEPS
    max_memory: int = MAX_MEMORY

    def __post_init__(self) -> None:
        self.function = find_entry(self.module, self.entry)
        self.args = copy_with_aliasing(self.args)
        self.signature = self.signature and fitted_to(self.function, self.signature)

    def run(self, probe: Probe) -> Result | RunError:
        machine = Machine(self.max_steps, self.max_memory)
        machine.probe, machine.clock = probe, count(1.0).__next__  # every run must be the same
        args = copy_with_aliasing(self.args)
        try:
            return run_on(Boundary(machine), self.function, args, self.signature)
        except RunError as error:
            return error
        finally:
            machine.memory.clear()  # generated code and its machine refer to each other
