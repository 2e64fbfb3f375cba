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
from functools import lru_cache
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

from irkit import ir
from irkit.define.codegen import Code
from irkit.interpret import numbers
from irkit.interpret.errors import Unsupported
from irkit.ir import registry

if TYPE_CHECKING:
    from collections.abc import Callable, Mapping

    Kernel = Callable[..., Any]
    Function = TypeVar("Function", bound=Kernel)

Unsigned = Annotated[int, "Unsigned"]
Bits = Annotated[int, "Bits"]

scalars: dict[str, Kernel] = {}
"""By op name, so that an entry outlives a notebook cell that declares the op again."""


def scalar(*classes: type[ir.Op] | str) -> Callable[[Function], Function]:
    """Say what ops compute on one element of each operand."""

    def register(function: Function) -> Function:
        for cls in classes:
            scalars[table_key(cls, function)] = function
        return function

    return register


def share_scalars(dialect: str, same_as: Mapping[str, str]) -> None:
    """Give a dialect's ops the functions of others': `{"arith": "add:addi sub:subi"}`."""
    for other_dialect, pairs in same_as.items():
        for name, _, other in (pair.partition(":") for pair in pairs.split()):
            scalar(f"{dialect}.{name}")(scalars[f"{other_dialect}.{other}"])


def table_key(cls: type[ir.Op] | str, function: object) -> str:
    name = cls if isinstance(cls, str) else cls.name
    if not getattr(function, "__module__", "").startswith("irkit."):
        # Now, or a later import would replace the user's entry.
        registry.load_part(registry.dialect_of(name), "semantics")
    return name


def scalar_function(op: ir.Op) -> Kernel | None:
    registry.load_part(op.dialect, "semantics")
    return scalars.get(op.name)


def kernel_of(op: ir.Op, *, trust_flags: bool = False) -> Kernel:
    """What the op computes on one element. `trust_flags` ignores `nsw`, `nnan` and the like."""
    function = scalar_function(op)
    if function is None:
        raise Unsupported("has no semantics")
    flags: frozenset[str] = frozenset()
    for field in () if trust_flags else ("overflow", "fastmath"):
        if isinstance(found := getattr(op, field, None), frozenset):
            flags |= found
    fields = [
        (name, getattr(op, field))
        for name in _keywords(function)
        for field in (name, f"is_{name}")
        if hasattr(op, field)
    ]
    return kernel(
        function,
        tuple([ir.element_type(value.type) for value in op.operands]),
        tuple([ir.element_type(value.type) for value in op.results]),
        flags,
        tuple(fields),
    )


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
    notes = {name: str(note) for name, note in function.__annotations__.items()}
    parameters = function.__code__.co_varnames[: function.__code__.co_argcount]
    wanted = [notes.get(name, "") for name in parameters] + [""] * len(inputs)
    returned = notes.get("return", "")
    for type, note in (*zip(inputs, wanted, strict=False), *((t, returned) for t in outputs)):
        if numbers.is_wide_float(type) and "Bits" not in note and "Any" not in note:
            raise Unsupported(f"cannot be computed exactly in '{type}'")

    code = Code()
    names = [f"x{i}" for i in range(len(inputs))]
    known = {"width": numbers.width_of(inputs[0]), "source": inputs[0]} if inputs else {}
    known |= {"target": outputs[0], **dict(fields)}
    keywords = [f"{k}={code.bind(k, known[k])}" for k in _keywords(function) if k in known]
    poison = ", ".join(["None"] * len(outputs))
    results = [f"r{i}" for i in range(len(outputs))]

    def call(force: str = "") -> str:
        views = zip(names, inputs, wanted, strict=False)
        arguments = [_view(code, name, type, note + force) for name, type, note in views]
        return f"{code.bind('function', function)}({', '.join(arguments + keywords)})"

    def poison_if(conditions: list[str]) -> None:
        if conditions:
            code.add(f"if {' or '.join(conditions)}: return {poison}")

    with code.block(f"def kernel({', '.join(names)})"):
        strict = [name for name, note in zip(names, wanted, strict=False) if not is_lenient(note)]
        poison_if([f"{name} is None" for name in strict])
        code.add(f"{', '.join(results)} = {call()}")
        poison_if(["r0 is None"])
        if "nsw" in flags:
            half = 1 << numbers.width_of(outputs[0]) >> 1
            poison_if([f"not {-half:#x} <= r0 < {half:#x}"])
        if "nuw" in flags:
            poison_if([f"{call('Unsigned')} >> {numbers.width_of(outputs[0])}"])
        for result, type in zip(results, outputs, strict=True):
            _fit(code, result, type, returned, names if isinstance(type, ir.FloatType) else [])
        typed = zip(names + results, inputs + outputs, strict=True)
        floats = [
            n for n, type in typed if isinstance(type, ir.FloatType) and n in strict + results
        ]
        for flag, test in ("nnan", math.isnan), ("ninf", math.isinf):
            poison_if([f"{code.bind(flag, test)}({name})" for name in floats if flag in flags])
        code.add(f"return {', '.join(results)}")
    return code.build("kernel")


def is_lenient(note: str) -> bool:
    return "None" in note or "Optional" in note


def _view(code: Code, name: str, type: ir.Type, note: str) -> str:
    if "Bits" in note:
        return f"{code.bind('to_bits', numbers.to_bits)}({name}, {code.bind('type', type)})"
    if "Unsigned" in note:
        masked = f"{name} & {(1 << numbers.width_of(type)) - 1:#x}"
        return f"{name} and {masked}" if is_lenient(note) else masked
    return name


def _fit(code: Code, name: str, type: ir.Type, note: str, operands: list[str]) -> None:
    """Bring an exact result into its type."""
    if "Bits" in note:
        bound = code.bind("type", type)
        code.add(f"{name} = {code.bind('from_bits', numbers.from_bits)}({name}, {bound})")
    elif "Any" in note:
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
        code.add(f"if not {-half:#x} <= {name} < {half:#x}: {name} = {wrapped}")
