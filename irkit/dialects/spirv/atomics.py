"""Barriers and atomic updates."""

from __future__ import annotations

from irkit.define import Derived, Invalid, Value, attribute, operand, returns, signature_only
from irkit.dialects.spirv import enums
from irkit.dialects.spirv.constraints import Float, Integer, Number, Pointer
from irkit.dialects.spirv.instruction import Instruction
from irkit.dialects.spirv.types import PointerType

_Scope, _Semantics = enums.Scope.kind(), enums.MemorySemantics.kind()


def _verify_ordering(semantics: frozenset[str]) -> None:
    if len(semantics & {"Acquire", "Release", "AcquireRelease", "SequentiallyConsistent"}) > 1:
        raise Invalid(
            "expected at most one of these four memory constraints to be set: "
            "`Acquire`, `Release`,`AcquireRelease` or `SequentiallyConsistent`",
            bare=True,
        )


class _Barrier(Instruction):
    execution_scope: str = attribute(_Scope)
    memory_scope: str = attribute(_Scope)
    memory_semantics: frozenset[str] = attribute(_Semantics)
    syntax = "$execution_scope $memory_scope $memory_semantics attr-dict"
    example = "OP <Workgroup> <Device> <Acquire|UniformMemory>"


class ControlBarrier(_Barrier, name="spirv.ControlBarrier"):
    """Waits for the other invocations in a scope, and orders memory accesses."""

    syntax = "$execution_scope `,` $memory_scope `,` $memory_semantics attr-dict"
    example = "OP <Workgroup>, <Workgroup>, <AcquireRelease|WorkgroupMemory>"

    @signature_only
    def verify(self) -> None:
        _verify_ordering(self.memory_semantics)


class ControlBarrierArrive(_Barrier, name="spirv.INTEL.ControlBarrierArrive"):
    """The first half of a control barrier, which does not wait."""


class ControlBarrierWait(_Barrier, name="spirv.INTEL.ControlBarrierWait"):
    """The second half of a control barrier."""


class MemoryBarrier(Instruction, name="spirv.MemoryBarrier"):
    """Orders memory accesses."""

    memory_scope: str = attribute(_Scope)
    memory_semantics: frozenset[str] = attribute(_Semantics)
    syntax = "$memory_scope `,` $memory_semantics attr-dict"
    example = "OP <Device>, <AcquireRelease|UniformMemory>"

    @signature_only
    def verify(self) -> None:
        _verify_ordering(self.memory_semantics)


def _pointees(*names: str) -> tuple[Derived, ...]:
    return tuple(
        Derived(
            name, "pointer", lambda t: t.pointee, f"`{name}` type matches pointee type of `pointer`"
        )
        for name in names
    )


def _example(operands: str, element: str = "i32") -> str:
    type = f"!spirv.ptr<{element}, Workgroup>"
    return f"%q = spirv.Undef : {type}\nOP <Workgroup> <None> {operands} : {type}"


class Atomic(Instruction):
    """Acts on memory in one indivisible step. The result is what was there before."""

    pointer: Value[PointerType] = operand(Pointer)
    memory_scope: str = attribute(_Scope)


class _Ordered(Atomic):
    semantics: frozenset[str] = attribute(_Semantics)

    @signature_only
    def verify(self) -> None:
        _verify_ordering(self.semantics)


class AtomicUnary(_Ordered):
    result: Value = returns(Integer)
    syntax = "$memory_scope $semantics $pointer attr-dict `:` type($pointer)"
    rules = _pointees("result")
    example = _example("%q")


_WITH_VALUE = "$memory_scope $semantics $pointer `,` $value attr-dict `:` type($pointer)"


class AtomicUpdate(_Ordered):
    value: Value = operand(Integer)
    result: Value = returns(Integer)
    syntax = _WITH_VALUE
    rules = _pointees("value", "result")
    example = _example("%q, %a")


class AtomicIIncrement(AtomicUnary, name="spirv.AtomicIIncrement"):
    """Atomically adds 1."""


class AtomicIDecrement(AtomicUnary, name="spirv.AtomicIDecrement"):
    """Atomically subtracts 1."""


class AtomicIAdd(AtomicUpdate, name="spirv.AtomicIAdd"):
    """Atomically adds an integer."""


class AtomicISub(AtomicUpdate, name="spirv.AtomicISub"):
    """Atomically subtracts an integer."""


class AtomicSMin(AtomicUpdate, name="spirv.AtomicSMin"):
    """Atomically keeps the signed minimum."""


class AtomicUMin(AtomicUpdate, name="spirv.AtomicUMin"):
    """Atomically keeps the unsigned minimum."""


class AtomicSMax(AtomicUpdate, name="spirv.AtomicSMax"):
    """Atomically keeps the signed maximum."""


class AtomicUMax(AtomicUpdate, name="spirv.AtomicUMax"):
    """Atomically keeps the unsigned maximum."""


class AtomicAnd(AtomicUpdate, name="spirv.AtomicAnd"):
    """Atomic bitwise and."""


class AtomicOr(AtomicUpdate, name="spirv.AtomicOr"):
    """Atomic bitwise or."""


class AtomicXor(AtomicUpdate, name="spirv.AtomicXor"):
    """Atomic bitwise exclusive or."""


class AtomicFAdd(_Ordered, name="spirv.EXT.AtomicFAdd"):
    """Atomically adds a float."""

    value: Value = operand(Float)
    result: Value = returns(Float)
    syntax = _WITH_VALUE
    rules = _pointees("result", "value")
    example = _example("%q, %x", "f32")


class AtomicExchange(Atomic, name="spirv.AtomicExchange"):
    """Atomically replaces a number."""

    semantics: frozenset[str] = attribute(_Semantics)
    value: Value = operand(Number)
    result: Value = returns(Number)
    syntax = _WITH_VALUE
    rules = _pointees("value", "result")
    example = _example("%q, %a")


class AtomicLoad(AtomicUnary, name="spirv.AtomicLoad"):
    """Atomically reads a number. MLIR 22 lacks it."""

    result: Value = returns(Number)


class AtomicStore(_Ordered, name="spirv.AtomicStore"):
    """Atomically writes a number. MLIR 22 lacks it."""

    value: Value = operand(Number)
    syntax = _WITH_VALUE
    rules = _pointees("value")
    example = _example("%q, %a")


class CompareExchange(Atomic):
    equal_semantics: frozenset[str] = attribute(_Semantics)
    unequal_semantics: frozenset[str] = attribute(_Semantics)
    value: Value = operand(Integer)
    comparator: Value = operand(Integer)
    result: Value = returns(Integer)
    syntax = """$memory_scope $equal_semantics $unequal_semantics
        $pointer `,` $value `,` $comparator attr-dict `:` type($pointer)"""
    rules = _pointees("result", "value", "comparator")
    example = _example("<None> %q, %a, %b")


class AtomicCompareExchange(CompareExchange, name="spirv.AtomicCompareExchange"):
    """Atomically writes `value` if memory holds `comparator`."""


class AtomicCompareExchangeWeak(CompareExchange, name="spirv.AtomicCompareExchangeWeak"):
    """An older name for `spirv.AtomicCompareExchange`."""
