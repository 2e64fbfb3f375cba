"""The functions that a program may declare and call: those of C, and of MLIR's runner."""

from __future__ import annotations

import math
import re
from functools import partial
from typing import TYPE_CHECKING, Any

from irkit import ir
from irkit.interpret.casts import load_unranked
from irkit.interpret.errors import AssertionFailed, UndefinedBehavior, Unsupported, UsesPoison
from irkit.interpret.layouts import MemRef, dense_strides, layout_of
from irkit.interpret.numbers import from_bits, signed, width_of
from irkit.interpret.scalars import kernel, scalars
from irkit.ir.symbols import symbol_name
from irkit.ir.tables import Table

if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Sequence

    from irkit.define import Function
    from irkit.interpret.allocation import Kind
    from irkit.interpret.machine import Machine

_UNSIGNED = 1 << 64
_BYTES_PER_STEP = 64
_MOST_COPIED_SINGLY = 32


def spell_float(value: float) -> str:
    """As C's `%g` does."""
    return "-nan" if value != value and math.copysign(1, value) < 0 else f"{value:g}"


def copy_bytes(machine: Machine, target: int, source: int, size: int) -> int:
    machine.memory.copy(target, source, size)
    machine.charge(size // _BYTES_PER_STEP)
    return target


def copy_disjoint(machine: Machine, target: int, source: int, size: int) -> int:
    if 0 < abs(target - source) < size:
        raise UndefinedBehavior("copies between ranges that overlap")
    return copy_bytes(machine, target, source, size)


def set_bytes(machine: Machine, target: int, byte: int, size: int) -> int:
    if size:
        machine.memory.require_bytes(target, size, "writes")  # before the bytes are made
        machine.memory.write(target, bytes([byte & 255]) * size)
        machine.charge(size // _BYTES_PER_STEP)
    return target


def copy_elements(machine: Machine, size: int, source: MemRef, target: MemRef) -> None:
    if source.sizes != target.sizes:
        raise UndefinedBehavior(f"copies shape {list(source.sizes)} to {list(target.sizes)}")
    if math.prod(source.sizes) > _MOST_COPIED_SINGLY:
        from irkit.interpret.tensors.buffers import copy_at_once

        if copy_at_once(machine, size, source, target):
            return
    machine.charge(8 * math.prod(source.sizes))
    for to, start in zip(target.addresses(size), source.addresses(size), strict=True):
        machine.memory.copy(to, start, size)


def allocate(machine: Machine, size: int, site: ir.Op | None, kind: Kind = "heap") -> int:
    address = machine.memory.allocate(size, kind, site)
    machine.charge(8 + size // (16 * _BYTES_PER_STEP))
    return address


def _free(machine: Machine, address: int) -> None:
    if address:
        machine.memory.free(address)


def _realloc(machine: Machine, address: int, size: int) -> int:
    moved = allocate(machine, size, machine.caller)
    if address:
        copy_bytes(machine, moved, address, min(size, machine.memory.size_at(address)))
        machine.memory.free(address)
    return moved


def _abort(machine: Machine) -> None:
    raise AssertionFailed("aborted the program")


def _unranked(machine: Machine, *fields: Any) -> MemRef:
    """From a memref, from its rank and descriptor, or from a pointer to those two."""
    if isinstance(fields[0], MemRef):
        return fields[0]
    if len(fields) == 1:
        fields = tuple([machine.memory.load(fields[0] + at, ir.i64) for at in (0, 8)])
    if None in fields or (memref := load_unranked(machine, *fields)) is None:
        raise UsesPoison("passes a memref that is poison")
    return memref


def _printed(
    machine: Machine, element: ir.Type, fields: Sequence[Any]
) -> tuple[MemRef, Iterable[Any]]:
    """A tensor prints as a new memref would, at no address."""
    if isinstance(fields[0], MemRef | int):
        memref = _unranked(machine, *fields)
        machine.charge(8 * math.prod(memref.sizes))
        load = machine.memory.accessors(element)[0]
        return memref, map(load, memref.addresses(layout_of(element).size))
    tensor = fields[0]
    machine.charge(8 * tensor.size)
    if tensor.element is not element:
        is_complex = any(isinstance(t, ir.ComplexType) for t in (tensor.element, element))
        if is_complex or width_of(tensor.element) != width_of(element):
            raise UndefinedBehavior(f"prints elements of '{tensor.element}' as '{element}'")
        tensor = tensor.bitcast(machine, element)
    return MemRef(0, 0, 0, tensor.shape, dense_strides(tensor.shape)), tensor.scalars(machine)


def _print_memref(element: ir.Type, machine: Machine, *fields: Any) -> None:
    memref, values = _printed(machine, element, fields)
    rows = []
    for value in values:
        if value is None or (isinstance(value, tuple) and None in value):
            raise UsesPoison("prints poison")
        if isinstance(value, tuple):
            rows.append(f"({','.join(map(spell_float, value))})")
        elif isinstance(value, float):
            rows.append(spell_float(value))
        else:
            unsigned = value % _UNSIGNED if element is ir.index else value
            rows.append(chr(value & 255) if element is ir.i8 else str(unsigned))
    rank = len(memref.sizes)
    for depth, size in reversed(list(enumerate(memref.sizes if rows else ()))):
        separator = ", " + "\n" * (depth < rank - 1) + " " * (depth + 1)
        rows = [f"[{separator.join(rows[i : i + size])}]" for i in range(0, len(rows), size)]
    data = "".join(rows) if rank and rows else f"[{''.join(rows)}]"
    machine.print(
        f"Unranked Memref base@ = {memref.aligned:#x} rank = {rank} offset = {memref.offset} "
        f"sizes = {list(memref.sizes)} strides = {list(memref.strides)} data = \n{data}\n"
    )


_CONVERSION = re.compile(r"%([-+ #0]*\d{0,4}(?:\.\d{0,4})?)(hh|h|ll|l|z|j|t|)(.?)", re.S)


def _printf(machine: Machine, format: int, *arguments: Any) -> int:
    remaining = iter(arguments)

    def spell(found: re.Match[str]) -> str:
        flags, length, letter = found.groups()
        if letter == "%":
            return letter
        if letter not in tuple("diuxXocsfFeEgG"):
            raise Unsupported(f"calls printf with '{found[0]}', which irkit lacks")
        value: Any = next(remaining, None)
        if not isinstance(value, float if letter in "fFeEgG" else int):
            raise UndefinedBehavior(f"calls printf with no fitting argument for '{found[0]}'")
        if letter == "s":
            value = machine.memory.string(int(value))
        elif letter in "cdiuxXo":
            width = 8 if letter == "c" else {"hh": 8, "h": 16, "": 32}.get(length, 64)
            value = signed(int(value), width) if letter in "di" else value % (1 << width)
        return str(f"%{flags}{letter}" % value)

    text = _CONVERSION.sub(spell, machine.memory.string(format))
    machine.print(text)
    return len(text)


def _printing(spell: Callable[..., str]) -> Callable[..., None]:
    return lambda machine, *values: machine.print(spell(*values))


def _spell_bits(type: ir.Type, value: Any) -> str:
    return spell_float(value if isinstance(value, float) else from_bits(value & 0xFFFF, type))


externals: Table[str, Callable[..., Any]] = Table()
"""By symbol. Each is called with the machine, then the arguments."""

externals |= {
    "malloc": lambda machine, size: allocate(machine, size, machine.caller),
    "calloc": lambda machine, count, size: allocate(machine, count * size, None),
    "aligned_alloc": lambda machine, alignment, size: allocate(machine, size, machine.caller),
    "realloc": _realloc,
    "free": _free,
    "memcpy": copy_disjoint,
    "memmove": copy_bytes,
    "memset": set_bytes,
    "abort": _abort,
    "printf": _printf,
    "puts": lambda machine, text: machine.print(machine.memory.string(text) + "\n"),
    "putchar": _printing(lambda code: chr(code & 255)),
    "rtclock": lambda machine: machine.clock(),
    "memrefCopy": lambda machine, size, source, target: copy_elements(
        machine, size, _unranked(machine, source), _unranked(machine, target)
    ),
    "printString": lambda machine, text: machine.print(machine.memory.string(text)),
    "printI64": _printing(str),
    "printU64": _printing(lambda value: str(value % _UNSIGNED)),
    "printF32": _printing(spell_float),
    "printF64": _printing(spell_float),
    "printF16": _printing(partial(_spell_bits, ir.f16)),
    "printBF16": _printing(partial(_spell_bits, ir.bf16)),
    "printOpen": _printing(lambda: "( "),
    "printClose": _printing(lambda: " )"),
    "printComma": _printing(lambda: ", "),
    "printNewline": _printing(lambda: "\n"),
    "printMemrefC32": partial(_print_memref, ir.ComplexType(ir.f32)),
    "printMemrefC64": partial(_print_memref, ir.ComplexType(ir.f64)),
    **{
        f"printMemref{'Ind' if type is ir.index else type.asm.upper()}": partial(
            _print_memref, type
        )
        for type in (ir.i8, ir.i16, ir.i32, ir.i64, ir.index, ir.f16, ir.bf16, ir.f32, ir.f64)
    },
}

_GENERIC_PREFIX = "_mlir_memref_to_llvm_"
_LIBM_NAMES = {"pow": "powf", "fabs": "absf"}


def from_libm(name: str, signature: ir.FunctionType) -> Callable[..., Any] | None:
    """`sinf` and `sin` compute what `math.sin` does, and so on."""
    if set(signature.inputs + signature.results) not in ({ir.f32}, {ir.f64}):
        return None
    stem = name.removesuffix("f") if ir.f32 in signature.inputs else name
    function = scalars.find(f"math.{_LIBM_NAMES.get(stem, stem)}")
    if function is None or len(signature.results) != 1:
        return None
    compute = kernel(function, signature.inputs, signature.results)
    return lambda machine, *arguments: compute(*arguments)


def external(machine: Machine, declaration: Function) -> Callable[..., Any]:
    symbol, signature = symbol_name(declaration) or "", declaration.signature
    name = symbol.removeprefix("_mlir_ciface_").replace(_GENERIC_PREFIX + "alloc", "malloc")
    function = externals.get(name.removeprefix(_GENERIC_PREFIX)) or from_libm(name, signature)
    if function is None:
        raise Unsupported(f"calls @{symbol}, which has no body and is not one that irkit provides")

    def call(*arguments: Any) -> Any:
        if None in arguments:
            raise UsesPoison(f"passes poison to @{symbol}")
        try:
            result = function(machine, *arguments)
        except (TypeError, IndexError, AttributeError) as error:
            raise Unsupported(f"calls @{symbol}, which is not of type '{signature}'") from error
        if result is None and len(signature.results) == 1:
            return from_bits(0, signature.results[0])
        return result

    return call
