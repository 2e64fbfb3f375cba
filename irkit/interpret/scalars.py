"""The side table of what elementwise ops compute. The interpreter and the constant fold share it.

    @scalar(DivUI)
    def divui(a: Unsigned, b: Unsigned) -> int:
        return a // b

The function gets one element of each operand, and gives the exact result, a tuple of results, or
None for poison. Wrapping, rounding, poison operands and the op's flags are dealt with here.

Integers arrive signed unless annotated `Unsigned`. `Bits` gives or takes the raw bits of any type,
`Any` passes a value through untouched, and `| None` lets poison in.

Keyword-only parameters are filled by name: `width` and `source` are the width and element type of
the first operand, `target` the element type of the first result, and any other name is that field
of the op, with or without `is_` before it.
"""

from __future__ import annotations

import math
import sys
from functools import lru_cache
from typing import TYPE_CHECKING, Any, TypeVar

from irkit import ir
from irkit.define.codegen import Code
from irkit.define.enums import promises_of
from irkit.interpret import numbers
from irkit.interpret.errors import Unsupported
from irkit.interpret.views import Bits, Reading, Unsigned, View, operand_views, views_of
from irkit.ir import registry
from irkit.ir.tables import Table

if TYPE_CHECKING:
    from collections.abc import Callable, Mapping, Sequence

    Kernel = Callable[..., Any]
    Function = TypeVar("Function", bound=Kernel)

__all__ = ["Bits", "Unsigned", "kernel", "kernel_of", "scalar", "scalars", "share_scalars"]

scalars: Table[str, Kernel] = registry.semantics_table()
inlined: set[Kernel] = set()
BROKEN_BY = {"nnan": math.isnan, "ninf": math.isinf}
"""The floats that make an op with a flag give poison."""


def scalar(*classes: type[ir.Op] | str, inline: bool = False) -> Callable[[Function], Function]:
    """Say what ops compute on one element of each operand.

    With `inline`, hot loops hold its arithmetic in place of a call. It must then have no effect,
    and tell its operands apart only by comparing them: not by `is` or by their classes.
    """

    def register(function: Function) -> Function:
        note_scope(function)
        if inline:
            inlined.add(function)
        for cls in classes:
            scalars[name_of(cls)] = function
        return function

    return register


def share_scalars(dialect: str, same_as: Mapping[str, str]) -> None:
    """Give a dialect's ops the functions of others': `{"arith": "add:addi sub:subi"}`."""
    for other_dialect, pairs in same_as.items():
        for name, _, other in (pair.partition(":") for pair in pairs.split()):
            scalar(f"{dialect}.{name}")(scalars[f"{other_dialect}.{other}"])


def name_of(cls: type[ir.Op] | str) -> str:
    return cls if isinstance(cls, str) else cls.name


def note_scope(function: Kernel) -> None:
    """For a decorator: the annotations of a nested function may use names that will be gone."""
    caller = sys._getframe(2)
    if "<locals>" in function.__qualname__ and caller.f_globals is function.__globals__:
        views_of(function, caller.f_locals)


def kernel_of(op: ir.Op, *, trust_flags: bool = False) -> Kernel:
    """What the op computes on one element. `trust_flags` ignores `nsw`, `nnan` and the like."""
    function = scalars.find(op.name)
    if function is None:
        raise Unsupported("has no semantics")
    flags = frozenset[str]() if trust_flags else promises_of(op)
    return kernel(
        function,
        tuple([ir.element_type(value.type) for value in op.operands]),
        tuple([ir.element_type(value.type) for value in op.results]),
        flags,
        fields_of(op, function),
    )


def fields_of(op: ir.Op, function: Kernel) -> tuple[tuple[str, Any], ...]:
    """Those that the function names."""
    pairs = [(name, field) for name in _keywords(function) for field in (name, f"is_{name}")]
    return tuple([(name, getattr(op, field)) for name, field in pairs if hasattr(op, field)])


def keyword_values(
    function: Kernel,
    inputs: Sequence[ir.Type],
    outputs: Sequence[ir.Type],
    fields: Sequence[tuple[str, Any]],
) -> dict[str, Any]:
    known = {"width": numbers.width_of(inputs[0]), "source": inputs[0]} if inputs else {}
    known |= {"target": outputs[0], **dict(fields)}
    return {name: known[name] for name in _keywords(function) if name in known}


def _keywords(function: Kernel) -> tuple[str, ...]:
    code = function.__code__
    return code.co_varnames[code.co_argcount :][: code.co_kwonlyargcount]


@lru_cache(maxsize=4096)
def kernel(
    function: Kernel,
    inputs: tuple[ir.Type, ...],
    outputs: tuple[ir.Type, ...],
    flags: frozenset[str] = frozenset(),
    fields: tuple[tuple[str, Any], ...] = (),
) -> Kernel:
    """A scalar function, specialised to element types."""
    wanted, returned = operand_views(function, len(inputs)), views_of(function)["return"]
    for type, view in (*zip(inputs, wanted, strict=True), *((t, returned) for t in outputs)):
        if view.unbound:
            raise Unsupported(
                f"has semantics annotated with `{view.unbound}`, which is not defined"
            )
        if numbers.is_wide_float(type) and view.reading not in (Reading.BITS, Reading.UNTOUCHED):
            raise Unsupported(f"cannot be computed exactly in '{type}'")

    code = Code()
    names = [f"x{i}" for i in range(len(inputs))]
    known = keyword_values(function, inputs, outputs, fields)
    keywords = [f"{name}={code.bind(name, value)}" for name, value in known.items()]
    poison = ", ".join(["None"] * len(outputs))
    results = [f"r{i}" for i in range(len(outputs))]

    def call(views: Sequence[View] = wanted) -> str:
        arguments = [_view(code, *each) for each in zip(names, inputs, views, strict=True)]
        return f"{code.bind('function', function)}({', '.join(arguments + keywords)})"

    def poison_if(conditions: list[str]) -> None:
        if conditions:
            code.add(f"if {' or '.join(conditions)}: return {poison}")

    with code.block(f"def kernel({', '.join(names)})"):
        strict = [name for name, view in zip(names, wanted, strict=True) if not view.takes_poison]
        poison_if([f"{name} is None" for name in strict])
        code.add(f"{', '.join(results)} = {call()}")
        poison_if(["r0 is None"])
        if "nsw" in flags:
            half = 1 << numbers.width_of(outputs[0]) >> 1
            poison_if([f"not {-half:#x} <= r0 < {half:#x}"])
        if "nuw" in flags:
            unsigned = [view._replace(reading=Reading.UNSIGNED) for view in wanted]
            poison_if([f"{call(unsigned)} >> {numbers.width_of(outputs[0])}"])
        for result, type in zip(results, outputs, strict=True):
            fit(code, result, type, returned, names if isinstance(type, ir.FloatType) else [])
        typed = zip(names + results, inputs + outputs, strict=True)
        floats = [
            n for n, type in typed if isinstance(type, ir.FloatType) and n in strict + results
        ]
        for flag, test in BROKEN_BY.items():
            poison_if([f"{code.bind(flag, test)}({name})" for name in floats if flag in flags])
        code.add(f"return {', '.join(results)}")
    return code.build("kernel")


def _view(code: Code, name: str, type: ir.Type, view: View) -> str:
    if view.reading is Reading.BITS:
        return f"{code.bind('to_bits', numbers.to_bits)}({name}, {code.bind('type', type)})"
    if view.reading is Reading.UNSIGNED:
        masked = f"{name} & {(1 << numbers.width_of(type)) - 1:#x}"
        return f"{name} and {masked}" if view.takes_poison else masked
    return name


def fit(code: Code, name: str, type: ir.Type, view: View, operands: list[str]) -> None:
    """Bring an exact result into its type."""
    if view.reading is Reading.BITS:
        bound = code.bind("type", type)
        code.add(f"{name} = {code.bind('from_bits', numbers.from_bits)}({name}, {bound})")
    elif view.reading is Reading.UNTOUCHED:
        return
    elif isinstance(type, ir.FloatType):
        # The sign of a fresh NaN depends on the host's processor; a run must not.
        fresh = " and ".join([f"{name} != {name}", *(f"{x} == {x}" for x in operands)])
        code.add(f"if {fresh}: {name} = {code.bind('nan', math.nan)}")
        code.add(f"{name} = {code.bind('round', numbers.rounder(type))}({name})")
    elif (width := numbers.width_of(type)) <= 1:
        code.add(f"{name} = -({name} & {width})")
    else:
        half = 1 << width >> 1
        wrapped = f"(({name} + {half:#x}) & {2 * half - 1:#x}) - {half:#x}"
        # Python compares quickest up to 30 bits, and wrapping what fits does no harm.
        high = (1 << 30 if width == 32 else half) - 1
        code.add(f"if {name} > {high:#x} or {name} < {-high:#x}: {name} = {wrapped}")
