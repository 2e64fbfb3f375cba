"""Pointers, globals and atomics."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from irkit import ir
from irkit.dialects import llvm
from irkit.dialects.arith.semantics import combiner, subf, subi
from irkit.dialects.llvm.semantics.control import intrinsics
from irkit.dialects.llvm.semantics.values import constant_value, innermost
from irkit.interpret import runtime
from irkit.interpret.constants import store_elements
from irkit.interpret.errors import Unsupported, UsesPoison
from irkit.interpret.layouts import dot, has_lanes, layout_of, word_count
from irkit.interpret.numbers import signed
from irkit.interpret.scalars import Unsigned, kernel
from irkit.interpret.semantics import computes, elementwise, emits
from irkit.interpret.variables import Variable, variables

if TYPE_CHECKING:
    from collections.abc import Callable

    from irkit.interpret.compiler import Compiler
    from irkit.interpret.machine import Machine

_BYTES_PER_MEMBER = 200


@computes(llvm.Alloca)
def alloca(machine: Machine, op: ir.Op, size: int, element: ir.Type) -> int:
    return runtime.allocate(machine, size * layout_of(element).size, op, "stack")


@computes("llvm.intr.stacksave")
def stacksave(machine: Machine) -> int:
    return len(machine.memory.stack)


@computes("llvm.intr.stackrestore")
def stackrestore(machine: Machine, ptr: int) -> None:
    machine.memory.unwind(max(ptr, 0))


def _scales(op: llvm.GetElementPtr) -> tuple[int, list[int]]:
    """The bytes that the constant indices add, and those for each unit of the other indices."""
    type: ir.Type = llvm.ArrayType(0, op.element)
    offset, scales = 0, []
    for index in op.indices:
        if isinstance(type, llvm.StructType):
            assert isinstance(index, int)
            at, type = (layout_of(type).members or ())[index]
            offset += at
            continue
        assert isinstance(type, llvm.ArrayType | ir.VectorType)
        type = type.element
        if isinstance(index, int):
            offset += index * layout_of(type).size
        else:
            scales.append(layout_of(type).size)
    return offset, scales


@emits(llvm.GetElementPtr)
def getelementptr(op: llvm.GetElementPtr, code: Compiler) -> None:
    """An address out of bounds is caught when it is used, whatever the flags say."""
    offset, scales = _scales(op)
    if has_lanes(op.result.type):

        def lane(base: Any, *indices: Any) -> int | None:
            if base is None or None in indices:
                return None
            return signed(base + offset + dot(indices, scales), 64)

        elementwise(op, code, lane)
        return
    terms = [f" + {code[i]} * {scale}" for i, scale in zip(op.dynamic_indices, scales, strict=True)]
    address = code[op.base] + "".join(terms) + f" + {offset}" * bool(offset)
    code.give(f"None if {code.is_poison(op.operands) or False} else {address}")


@emits(llvm.Load)
def load(op: llvm.Load, code: Compiler) -> None:
    code.forbid_poison([op.address], "reads through")
    code.give(code.load(code[op.address], op.result.type))


@emits(llvm.Store)
def store(op: llvm.Store, code: Compiler) -> None:
    code.forbid_poison([op.address], "writes through")
    code.store(code[op.address], op.value.type, op.value)


def _length(op: Any) -> ir.Value | int:
    length: ir.Value | int = op.len.value if isinstance(op.len, ir.IntegerAttr) else op.len
    return length


@computes(*intrinsics("memcpy memcpy.inline"), size=_length)
def memcpy(machine: Machine, dst: int, src: int, size: int) -> None:
    runtime.copy_disjoint(machine, dst, src, size)


@computes("llvm.intr.memmove", size=_length)
def memmove(machine: Machine, dst: int, src: int, size: int) -> None:
    runtime.copy_bytes(machine, dst, src, size)


@computes(*intrinsics("memset memset.inline"), size=_length)
def memset(machine: Machine, dst: int, val: int, size: int) -> None:
    runtime.set_bytes(machine, dst, val, size)


@computes(llvm.AddressOf)
def address_of(machine: Machine, op: ir.Op, global_name: str) -> int:
    symbol = machine.symbols.lookup(op, global_name)
    if isinstance(symbol, llvm.Func):
        return machine.function_address(symbol)
    if symbol not in machine.globals:
        if isinstance(symbol, llvm.Global):
            _create(machine, symbol)
        elif isinstance(symbol, llvm.Alias):
            machine.globals[symbol] = machine.scope[machine.function_name(symbol, 1)]()
        else:
            raise Unsupported(f"refers to @{global_name}, which is neither data nor a function")
    return int(machine.globals[symbol])


def _shared_type(op: llvm.Global) -> ir.Type | None:
    is_own = (op.value is not None or not op.initializer.is_empty) and not op.constant
    return op.global_type if is_own and op.linkage not in ("private", "internal") else None


variables[llvm.Global.name] = Variable(
    _shared_type, lambda op, machine: address_of(machine, op, op.sym_name)
)


def _is_undefined(op: llvm.Global) -> bool:
    if op.initializer.is_empty:
        return op.value is None or isinstance(op.value, llvm.UndefAttr)
    return isinstance(op.initializer.entry.first, llvm.Undef) and len(op.initializer.entry.ops) == 2


def _create(machine: Machine, op: llvm.Global) -> None:
    memory, type, value = machine.memory, op.global_type, op.value
    if value is None and op.initializer.is_empty and op.linkage in ("external", "extern_weak"):
        raise Unsupported(f"refers to @{op.sym_name}, which is defined elsewhere")
    # The address is known first, as an initializer may refer to its own global.
    is_undefined = _is_undefined(op)
    address = runtime.allocate(
        machine, layout_of(type).size, op if is_undefined else None, "global"
    )
    machine.globals[op] = address
    if isinstance(value, ir.ElementsAttr) and _is_laid_out_as(value, type):
        store_elements(memory, address, value)
    elif value is not None and not is_undefined:
        memory.require(_BYTES_PER_MEMBER * word_count(type))
        memory.store(address, type, constant_value(value, type))
    elif not is_undefined:
        initial = machine.scope[machine.function_name(op, 1)]()
        memory.store(address, type, initial)
    if op.constant:
        memory.protect(address)


def _is_laid_out_as(value: ir.ElementsAttr, type: ir.Type) -> bool:
    element = value.type.element
    is_dense = value.type.size * layout_of(element).size == layout_of(type).size
    return is_dense and innermost(type) is element and element is not ir.i1


def _nand(a: int, b: int) -> int:
    return ~(a & b)


def _increment(a: Unsigned, limit: Unsigned) -> int:
    return 0 if a >= limit else a + 1


def _decrement(a: Unsigned, limit: Unsigned) -> int:
    return limit if a == 0 or a > limit else a - 1


def _subtract_if_possible(a: Unsigned, b: Unsigned) -> int:
    return a - b if a >= b else a


def _subtract_down_to_zero(a: Unsigned, b: Unsigned) -> int:
    return max(a - b, 0)


_UPDATES: dict[str, Callable[..., Any]] = {
    "sub": subi,
    "fsub": subf,
    "nand": _nand,
    "uinc_wrap": _increment,
    "udec_wrap": _decrement,
    "usub_cond": _subtract_if_possible,
    "usub_sat": _subtract_down_to_zero,
}
KINDS = {
    "xchg": "assign",
    "max": "maxsi",
    "min": "minsi",
    "umax": "maxui",
    "umin": "minui",
    "smax": "maxsi",
    "smin": "minsi",
    "fadd": "addf",
    "fmul": "mulf",
    "fmax": "maxnumf",
    "fmin": "minnumf",
    "fmaximum": "maximumf",
    "fminimum": "minimumf",
}
"""LLVM's names for ways to combine two values, where they are not arith's."""


@computes(llvm.AtomicRMW)
def atomicrmw(
    machine: Machine, bin_op: str, address: int, value: Any | None, value_type: ir.Type
) -> Any:
    element, old = ir.element_type(value_type), machine.memory.load(address, value_type)
    if bin_op in _UPDATES:
        update = kernel(_UPDATES[bin_op], (element, element), (element,))
    else:
        update = combiner(KINDS.get(bin_op, bin_op.lstrip("_")), element)
    new = list(map(update, old, value)) if isinstance(value, list) else update(old, value)
    machine.memory.store(address, value_type, new)
    return old


@computes(llvm.CmpXchg)
def cmpxchg(
    machine: Machine, address: int, expected: int, value: int | None, value_type: ir.Type
) -> tuple[Any, int]:
    old = machine.memory.load(address, value_type)
    if old is None:
        raise UsesPoison("compares with memory that holds poison")
    if old == expected:
        machine.memory.store(address, value_type, value)
    return old, -(old == expected)
