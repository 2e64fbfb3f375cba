"""What a run of a program shows."""

from __future__ import annotations

import copy
from functools import cached_property
from itertools import count
from typing import TYPE_CHECKING, Any, NamedTuple

from irkit import ir
from irkit.debug.hunt.blame.coverage import Coverage
from irkit.interpret import BudgetExceeded, RunError, Unsupported
from irkit.interpret.boundary import Boundary
from irkit.interpret.layouts import is_pointer
from irkit.interpret.machine import Machine
from irkit.interpret.numpy_values import dtype_of
from irkit.interpret.running import MAX_MEMORY, find_entry, run_on
from irkit.interpret.variables import read_variables

if TYPE_CHECKING:
    from collections.abc import Callable, Mapping, Sequence

    from irkit.debug.native import NativeProgram
    from irkit.define import Function

    Runner = Callable[[str, str, tuple[Any, ...]], Any]

_NATIVE_SECONDS = 20
_STEPS_TO_COMPILE = 200
"""Generating the code for an op takes about as long as this many steps."""


class Behavior(NamedTuple):
    values: tuple[Any, ...]
    """What the function returned. Poison is None, or a masked element of an array."""
    output: str
    memory: dict[int | str, Any]
    """The memref arguments afterwards by position, and the public globals by `@name`."""
    error: RunError | None
    """What stopped the run, if it did not return."""
    array_work: int = 0
    """How many elements it computed on whole arrays."""
    steps: int = 0
    is_external: bool = False
    """Whether the user's runner gave it, so that only results and arguments are known."""
    is_native: bool = False
    """Whether it ran as compiled code, where nothing checks for undefined behavior."""

    @property
    def is_out_of_memory(self) -> bool:
        return isinstance(self.error, BudgetExceeded) and "memory" in self.error.args[0]

    @property
    def is_out_of_time(self) -> bool:
        return isinstance(self.error, BudgetExceeded) and not self.is_out_of_memory


class Subject(NamedTuple):
    """How a program was called, and what others could see of it, before any pass."""

    entry: str
    signature: ir.FunctionType | None
    """None if irkit does not know the function's op."""
    variables: Mapping[str, ir.Type] = {}
    runner: Runner | None = None
    may_compile: bool = False


def _has_tensors(signature: ir.FunctionType) -> bool:
    return any(isinstance(t, ir.TensorType) for t in (*signature.inputs, *signature.results))


def _bufferized(types: Sequence[ir.Type]) -> tuple[ir.Type, ...]:
    return tuple(
        [ir.MemRefType(t.shape, t.element) if isinstance(t, ir.TensorType) else t for t in types]
    )


def fitted_to(function: Function, signature: ir.FunctionType) -> ir.FunctionType:
    """The type from before any pass, with memrefs for tensors once the function has none."""
    if _has_tensors(function.signature):
        return signature
    return ir.FunctionType(*map(_bufferized, (signature.inputs, signature.results)))


def _set_up(machine: Machine, shift: bool) -> None:
    machine.clock = count(1.0 + 1e6 * shift, 1.0 + shift).__next__
    if shift:
        machine.memory.allocate(0, "global")


class Observer:
    """Runs one function on one set of arguments after another, and compiles it once if it can."""

    def __init__(self, module: ir.Op, subject: Subject, text: str | None = None) -> None:
        """`text` is what the runner gets, if not the module as irkit prints it."""
        self.module, self._subject, self._text = module, subject, text
        self.coverage = Coverage()
        self._machine: Machine | None = None

    def __call__(self, arguments: Sequence[Any], max_steps: int, shift: bool = False) -> Behavior:
        """Run on a copy of the arguments. `shift` moves the clock and all addresses."""
        runner = self._subject.runner
        try:
            behavior = self._interpret(arguments, max_steps, shift)
        except ir.Error:
            if runner is None:
                raise
            return self._delegate(runner, arguments)
        if runner and isinstance(behavior.error, Unsupported):
            return self._delegate(runner, arguments)
        return behavior

    @cached_property
    def _compiled(self) -> NativeProgram | None:
        if not self._subject.may_compile or self._subject.variables:
            return None
        from irkit.debug.native import NativeProgram

        try:
            return NativeProgram(find_entry(self.module, self._subject.entry))
        except ir.Error:
            return None

    def natively(self, arguments: Sequence[Any], shift: bool = False) -> Behavior | None:
        """None if it cannot be compiled."""
        if (program := self._compiled) is None:
            return None
        function = find_entry(self.module, self._subject.entry)
        signature = fitted_to(function, self._subject.signature or function.signature)
        given, shared = self._copied(arguments)
        _set_up((boundary := program.boundary(MAX_MEMORY)).machine, shift)
        try:
            values, output = program.run_on(boundary, given, signature, _NATIVE_SECONDS)
        except Unsupported:
            return None
        except RunError as stop:
            return Behavior((), stop.output, {}, stop, is_native=True)
        memory: dict[int | str, Any] = {n: boundary.afterwards(given[n]) for n in shared}
        return Behavior(values, output, memory, None, is_native=True)

    def _copied(self, arguments: Sequence[Any]) -> tuple[list[Any], list[int]]:
        """With the positions of those that the caller sees changed. A tensor is only a value."""
        given, signature = copy_with_aliasing(arguments), self._subject.signature
        inputs = dict(enumerate(signature.inputs[: len(given)])) if signature else {}
        for position, type in inputs.items():
            if isinstance(type, ir.BaseMemRefType):
                given[position] = _as_array(given[position], type)
        shared = (n for n, t in inputs.items() if isinstance(t, ir.BaseMemRefType) or is_pointer(t))
        return given, list(shared)

    def _interpret(self, arguments: Sequence[Any], max_steps: int, shift: bool) -> Behavior:
        function = find_entry(self.module, self._subject.entry)
        signature = fitted_to(function, self._subject.signature or function.signature)
        given, shared = self._copied(arguments)
        boundary = Boundary(machine := self._ready(max_steps, shift))
        memory: dict[int | str, Any] = {}
        try:
            (values, output), error = run_on(boundary, function, given, signature), None
            memory |= {position: boundary.afterwards(given[position]) for position in shared}
            variables = read_variables(boundary, self.module, self._subject.variables)
            memory.update(variables.items())
        except RunError as stop:
            values, output, error = (), stop.output, stop
        steps = max_steps - machine.scope["steps"] + machine.memory.used // 64
        if not machine.can_restart:
            steps += _STEPS_TO_COMPILE * len(machine.names)
        return Behavior(values, output, memory, error, machine.array_work, steps)

    def _ready(self, max_steps: int, shift: bool) -> Machine:
        if self._machine is not None and self._machine.can_restart:
            self._machine.restart(max_steps)
        else:
            self._machine = Machine(max_steps, MAX_MEMORY)
            self._machine.probe, self._machine.is_strict = self.coverage, True
        self.coverage.reached.clear()
        _set_up(self._machine, shift)
        return self._machine

    def _delegate(self, runner: Runner, arguments: Sequence[Any]) -> Behavior:
        import numpy

        given, shared = self._copied(arguments)
        self._text = self._text or str(self.module)
        try:
            results = runner(self._text, self._subject.entry, tuple(given))
        except Exception as error:
            raise Unsupported(f"the runner raised {type(error).__name__}: {error}") from error
        if not isinstance(results, tuple | list):
            results = () if results is None else (results,)
        memory: dict[int | str, Any] = {position: given[position] for position in shared}
        values = [numpy.asarray(x) if hasattr(x, "__array__") else x for x in results]
        return Behavior(tuple(values), "", memory, None, is_external=True)


def copy_with_aliasing(arguments: Sequence[Any]) -> list[Any]:
    """Views of one array become views of one copy."""
    copies = list(copy.deepcopy(arguments))
    arrays = {n: x for n, x in enumerate(arguments) if hasattr(x, "__array_interface__") and x.ndim}
    if len(arrays) < 2:
        return copies
    import numpy

    from irkit.interpret.arrays import Loan

    groups: list[list[tuple[int, Loan]]] = []
    loans = [(n, Loan(x, None)) for n, x in arrays.items() if x.dtype != object]
    for n, loan in sorted(loans, key=lambda pair: pair[1].low):
        if not groups or loan.low >= max(other.high for _, other in groups[-1]):
            groups.append([])
        groups[-1].append((n, loan))
    for group in [group for group in groups if len(group) > 1]:
        low, high = group[0][1].low, max(loan.high for _, loan in group)
        room = bytearray(high - low)
        for n, loan in group:
            array = loan.array
            copies[n] = numpy.ndarray(
                array.shape, array.dtype, room, loan.start - low, array.strides
            )
            copies[n][...] = array
    return copies


def _as_array(given: Any, type: ir.BaseMemRefType) -> Any:
    """A list would not show what the program writes. What does not fit is left to the run."""
    import numpy

    if isinstance(given, numpy.ndarray):
        return given
    try:
        return numpy.array(given, dtype_of(ir.element_type(type.element)))
    except (ValueError, TypeError, OverflowError):
        return given


def spell(value: Any) -> str:
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(spell, value))}]"
    return "poison" if value is None else str(value).lower()
