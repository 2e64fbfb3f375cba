"""Calling a function of a module."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

from irkit import ir
from irkit.define import Function
from irkit.define.symbols import AroundMain
from irkit.interpret.boundary import Boundary
from irkit.interpret.casts import convert_all, convert_results, field_count
from irkit.interpret.numpy_values import Mismatch
from irkit.interpret.reuse import machine_for
from irkit.ir import registry
from irkit.ir.symbols import symbol_name
from irkit.ir.tables import Table

if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from irkit.interpret.machine import Machine

MAX_STEPS = 100_000_000
MAX_MEMORY = 1 << 30


class Result(NamedTuple):
    values: tuple[Any, ...]
    """What the function returned. Poison is None, or a masked element of an array."""
    output: str
    """What it printed."""


class Launch(NamedTuple):
    """How to start an entry that takes its inputs some other way than as arguments."""

    signature: ir.FunctionType
    start: Callable[[Machine, Sequence[Any]], Any]


launchers: Table[str, Callable[[Any, Sequence[Any]], Launch | None]] = registry.semantics_table()
"""By the name of a function op, or of an attribute on one. Each gets it and the arguments."""


def _launch_of(function: Function, args: Sequence[Any]) -> Launch:
    def call(machine: Machine, arguments: Sequence[Any]) -> Any:
        name = machine.function_name(function, len(function.signature.results))
        return machine.scope[name](*arguments)

    keys = [key for key in (*function.attributes, function.name) if "." in key]
    launcher = next(filter(None, map(launchers.find, keys)), None)
    launch = (launcher and launcher(function, args)) or Launch(function.signature, call)
    module = function.parent or function
    lists = [op for op in module.children() if isinstance(op, AroundMain)]

    def start(machine: Machine, arguments: Sequence[Any]) -> Any:
        _call_each(machine, module, [name for op in lists for name in op.before_main()])
        returned = launch.start(machine, arguments)
        _call_each(machine, module, [name for op in lists for name in op.after_main()])
        return returned

    return Launch(launch.signature, start) if lists else launch


def run(
    module: ir.Op,
    entry: str = "main",
    *args: Any,
    max_steps: int = MAX_STEPS,
    max_memory: int = MAX_MEMORY,
    signature: ir.FunctionType | None = None,
    write: Callable[[str], object] | None = None,
) -> Result:
    """Call a function of a verified module. Memrefs and vectors are NumPy arrays.

    `signature` is the function's type before it was lowered: with it, the same arguments and
    results serve at every level. `write` receives the output as it comes, in place of `.output`.
    """
    with machine_for(module, max_steps, max_memory, write) as machine:
        return run_on(Boundary(machine), find_entry(module, entry), args, signature)


def run_on(
    boundary: Boundary,
    function: Function,
    args: Sequence[Any],
    signature: ir.FunctionType | None,
    launch: Launch | None = None,
) -> Result:
    """A `launch` takes the place of interpreting the function."""
    machine, launch = boundary.machine, launch or _launch_of(function, args)
    outer = signature or launch.signature
    if len(args) != len(outer.inputs):
        count = len(outer.inputs)
        raise _misuse(function, f"takes {count} argument{'s' * (count != 1)}, but got {len(args)}")
    values = machine.supervise(function, lambda: _call(boundary, function, launch, outer, args))
    return Result(values, machine.output.getvalue())


def _call(
    boundary: Boundary,
    function: Function,
    launch: Launch,
    outer: ir.FunctionType,
    args: Sequence[Any],
) -> tuple[Any, ...]:
    machine = boundary.machine
    try:
        arguments = boundary.take_all(args, outer.inputs)
    except Mismatch as mismatch:
        raise _misuse(function, str(mismatch)) from None
    arguments = _lower_arguments(machine, arguments, outer.inputs, launch.signature.inputs)
    types = launch.signature.results
    try:
        returned = launch.start(machine, arguments)
    finally:
        boundary.write_back()
    values = [returned] if len(types) == 1 else returned or ()
    values = convert_results(machine, values, types, outer.results)
    return tuple(map(boundary.give, values, outer.results))


def _call_each(machine: Machine, module: ir.Op, names: Sequence[str]) -> None:
    for name in names:
        function = find_entry(module, name)
        if function.signature.inputs:
            raise _misuse(function, "runs around the entry point, so it cannot take arguments")
        machine.scope[machine.function_name(function, len(function.signature.results))]()


def find_entry(module: ir.Op, entry: str) -> Function:
    if not isinstance(entry, str):
        raise TypeError(f"the entry is a function's name, not {entry!r}; arguments come after it")
    name = entry.removeprefix("@")
    functions, pending = [], [module]
    for op in pending:
        if isinstance(op, Function):
            functions.append(op)
        elif op.is_symbol_table:
            pending += op.children()
    for function in functions:
        if symbol_name(function) == name:
            return function
    names = [
        f"@{symbol_name(function)}" for function in functions if not function.regions[0].is_empty
    ]
    listed = ", ".join(names[:10]) + ", ..." * (len(names) > 10)
    raise ir.Error(f"there is no function @{name} to run; the module defines {listed or 'none'}")


def _misuse(function: Function, message: str) -> ir.Error:
    return ir.Error(ir.Diagnostic.at(function, f"@{symbol_name(function)}: {message}"))


def _lower_arguments(
    machine: Machine, values: list[Any], outer: Sequence[ir.Type], actual: Sequence[ir.Type]
) -> list[Any]:
    if len(outer) == len(actual) or sum(map(field_count, outer)) != len(actual):
        return convert_all(machine, values, outer, actual)
    lowered: list[Any] = []
    for value, type in zip(values, outer, strict=True):
        fields = actual[len(lowered) : len(lowered) + field_count(type)]
        lowered += convert_all(machine, [value], [type], fields)
    return lowered
