"""Calling a compiled function."""

from __future__ import annotations

import time
from typing import TYPE_CHECKING, Any

from irkit import ir
from irkit.debug.native.linking import link, slots
from irkit.debug.native.lowering import lowered
from irkit.debug.native.memory import SharedMemory
from irkit.debug.native.process import Session, session, warm_up
from irkit.interpret.boundary import Boundary
from irkit.interpret.errors import Unsupported, located
from irkit.interpret.machine import Machine
from irkit.interpret.running import MAX_MEMORY, Launch, Result, find_entry, run_on
from irkit.interpret.runtime import external

if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from irkit.define import Function

TIMEOUT = 60.0
_NO_LIMIT = 1 << 62


class NativeProgram:
    """Making one lowers the function, or raises `Unsupported`."""

    def __init__(self, function: Function) -> None:
        warm_up()
        self._function = function
        if function.regions[0].is_empty:
            with located(function):
                raise Unsupported("has no body to compile")
        entry = lowered(function)
        self._signature = entry.signature
        try:
            self._linked = link(entry)
        except ir.Error as error:
            raise Unsupported(*error.diagnostics) from None

    def boundary(self, max_memory: int, write: Callable[[str], object] | None = None) -> Boundary:
        machine = Machine(_NO_LIMIT, max_memory, write)
        machine.memory = SharedMemory(max_memory, self._linked.frame_size)
        return Boundary(machine)

    def run_on(
        self,
        boundary: Boundary,
        args: Sequence[Any],
        signature: ir.FunctionType | None,
        timeout: float,
    ) -> Result:
        """The boundary is one that this program made."""
        deadline = time.monotonic() + timeout
        with located(self._function), session(self._linked.text, timeout) as run:
            launch = Launch(self._signature, lambda *given: self._call(run, deadline, *given))
            outer = signature or self._function.signature
            return run_on(boundary, self._function, args, outer, launch)

    def _call(self, run: Session, deadline: float, machine: Machine, values: Sequence[Any]) -> Any:
        memory = machine.memory
        assert isinstance(memory, SharedMemory)
        if memory.twins:
            raise Unsupported("has arguments that overlap and are not laid out as their types say")

        def store(types: Sequence[ir.Type], values: Sequence[Any]) -> None:
            for (address, type), value in zip(slots(types), values, strict=True):
                memory.store(address, type, value)

        def load(types: Sequence[ir.Type]) -> list[Any]:
            return [memory.load(*slot) for slot in slots(types)]

        def resume(message: object) -> int | None:
            number, frame = run.ask(message)
            memory.put_frame(frame)
            return None if number is None else int(number)

        store(self._signature.inputs, values)
        memory.fetch = lambda address, size: run.ask((address, size))
        number = resume((memory.arguments(), deadline - time.monotonic(), memory.budget))
        while number is not None:
            call, callee, inputs, results = self._linked.callbacks[number]
            with memory.handed_over(), located(call):
                result = external(machine, callee)(*load(inputs))
                store(results, [result][: len(results)])
            number = resume(memory.writes())
        memory.take_back()
        return next(iter(load(self._signature.results)), None)


def run_natively(
    module: ir.Op,
    entry: str = "main",
    *args: Any,
    timeout: float = TIMEOUT,
    max_memory: int = MAX_MEMORY,
    signature: ir.FunctionType | None = None,
    write: Callable[[str], object] | None = None,
) -> Result:
    """Like `interpret.run`, but nothing checks for undefined behavior."""
    program = NativeProgram(find_entry(module, entry))
    return program.run_on(program.boundary(max_memory, write), args, signature, timeout)
