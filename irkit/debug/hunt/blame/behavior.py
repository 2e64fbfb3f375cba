"""What a run of a program shows, and whether another run shows the same."""

from __future__ import annotations

import copy
import math
import re
from itertools import zip_longest
from typing import TYPE_CHECKING, Any, NamedTuple

from irkit import ir
from irkit.interpret import AssertionFailed, RunError
from irkit.interpret.boundary import Boundary
from irkit.interpret.layouts import is_pointer
from irkit.interpret.machine import Machine
from irkit.interpret.numpy_values import dtype_of
from irkit.interpret.running import MAX_MEMORY, find_entry, run_on
from irkit.support.wording import shorten

if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

_ADDRESS = re.compile(r"(?<=base@ = )0x[0-9a-f]+")
_FLOAT = re.compile(r"(-?(?:[0-9]+(?:\.[0-9]*)?(?:e[-+]?[0-9]+)?|\bnan\b))")


class Behavior(NamedTuple):
    values: tuple[Any, ...]
    """What the function returned. Poison is None, or a masked element of an array."""
    output: str
    memory: dict[int, Any]
    """The memref arguments afterwards, by position."""
    error: RunError | None
    """What stopped the run, if it did not return."""
    array_work: int = 0
    """How many elements it computed on whole arrays."""


class Difference(NamedTuple):
    where: str
    expected: str
    actual: str


def _has_tensors(signature: ir.FunctionType) -> bool:
    return any(isinstance(t, ir.TensorType) for t in (*signature.inputs, *signature.results))


def _bufferized(types: Sequence[ir.Type]) -> tuple[ir.Type, ...]:
    return tuple(
        [ir.MemRefType(t.shape, t.element) if isinstance(t, ir.TensorType) else t for t in types]
    )


class Observer:
    """Runs one function on one set of arguments after another, and compiles it once if it can."""

    def __init__(self, module: ir.Op, entry: str, signature: ir.FunctionType) -> None:
        """`signature` is the function's type before any pass."""
        self._function, self._signature = find_entry(module, entry), signature
        self._machine: Machine | None = None

    def __call__(self, arguments: Sequence[Any], max_steps: int) -> Behavior:
        """Run on a copy of the arguments."""
        given, signature = list(copy.deepcopy(arguments)), self._signature
        # A tensor is a value, so what a bufferized function leaves in one does not count.
        shared = {
            position: type
            for position, type in enumerate(signature.inputs[: len(given)])
            if isinstance(type, ir.BaseMemRefType) or is_pointer(type)
        }
        for position, type in shared.items():
            if isinstance(type, ir.BaseMemRefType):
                given[position] = _as_array(given[position], type)
        if not _has_tensors(self._function.signature):
            signature = ir.FunctionType(*map(_bufferized, (signature.inputs, signature.results)))
        boundary = Boundary(self._ready(max_steps))
        try:
            values, output = run_on(boundary, self._function, given, signature)
        except RunError as error:
            return Behavior((), error.output, {}, error, boundary.machine.array_work)
        memory = {position: boundary.afterwards(given[position]) for position in shared}
        return Behavior(values, output, memory, None, boundary.machine.array_work)

    def _ready(self, max_steps: int) -> Machine:
        if self._machine is not None and self._machine.can_restart:
            self._machine.restart(max_steps)
        else:
            self._machine = Machine(max_steps, MAX_MEMORY)
        return self._machine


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


def _allows(expected: Any, actual: Any, tolerance: float) -> bool:
    """Poison may become anything. All NaNs are alike, and the two zeros are not."""
    if expected is None or actual is None:
        return expected is None
    if isinstance(expected, complex):
        parts = (expected.real, actual.real), (expected.imag, actual.imag)
        return all(_allows(*pair, tolerance) for pair in parts)
    if not isinstance(expected, float):
        return bool(expected == actual)
    if math.isnan(expected) or math.isnan(actual):
        return math.isnan(expected) and math.isnan(actual)
    if tolerance:
        return math.isclose(expected, actual, rel_tol=tolerance, abs_tol=tolerance)
    return expected == actual and math.copysign(1, expected) == math.copysign(1, actual)


def _in_values(where: str, expected: Any, actual: Any, tolerance: float) -> Iterator[Difference]:
    if expected is None:
        return
    if (shape := getattr(expected, "shape", None)) != (other := getattr(actual, "shape", None)):
        yield Difference(where, f"shape {shape}", "poison" if actual is None else f"shape {other}")
        return
    if shape is not None:
        expected, actual = expected.tolist(), actual.tolist()
    if isinstance(expected, list | tuple) and actual is not None:
        for position, (a, b) in enumerate(zip(expected, actual, strict=True)):
            yield from _in_values(f"{where}[{position}]", a, b, tolerance)
    elif not _allows(expected, actual, tolerance):
        yield Difference(where, spell(expected), spell(actual))


def _reads_alike(expected: str, actual: str, tolerance: float) -> bool:
    ours, theirs = _FLOAT.split(expected), _FLOAT.split(actual)
    numbers = zip(ours[1::2], theirs[1::2], strict=True)
    return ours[::2] == theirs[::2] and all(
        a == b or ((tolerance or "nan" in a) and _allows(float(a), float(b), tolerance))
        for a, b in numbers
    )


def _in_output(expected: str, actual: str, tolerance: float) -> Iterator[Difference]:
    lines = (_ADDRESS.sub("...", text).splitlines() for text in (expected, actual))
    for number, (a, b) in enumerate(zip_longest(*lines), 1):
        if a != b and (a is None or b is None or not _reads_alike(a, b, tolerance)):
            shown = ("nothing" if line is None else shorten(line, 200) for line in (a, b))
            yield Difference(f"printed line {number}", *shown)


def _ending(behavior: Behavior) -> str:
    return "returns" if behavior.error is None else behavior.error.diagnostics[0].message


def differences(expected: Behavior, actual: Behavior, tolerance: float) -> Iterator[Difference]:
    """Where `actual` shows something that `expected` does not allow."""
    if expected.error or actual.error:
        # Lowered, an assertion prints its message before it stops the program.
        if not all(isinstance(side.error, AssertionFailed) for side in (expected, actual)):
            yield Difference("the run", _ending(expected), _ending(actual))
        else:
            yield from _in_output(expected.output, actual.output[: len(expected.output)], tolerance)
        return
    for position, pair in enumerate(zip(expected.values, actual.values, strict=True)):
        yield from _in_values(f"result {position}", *pair, tolerance)
    yield from _in_output(expected.output, actual.output, tolerance)
    for position, array in expected.memory.items():
        yield from _in_values(f"argument {position}", array, actual.memory[position], tolerance)
