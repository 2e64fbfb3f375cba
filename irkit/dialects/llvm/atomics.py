"""Atomic updates and fences."""

from __future__ import annotations

from irkit import ir
from irkit.define import (
    AnyVector,
    Derived,
    IntEnum,
    Invalid,
    Op,
    SameType,
    SignlessInteger,
    Value,
    attribute,
    kinds,
    operand,
    returns,
    signature_only,
)
from irkit.dialects.llvm import types
from irkit.dialects.llvm.attributes import Ordering
from irkit.dialects.llvm.constraints import (
    Float,
    Pointer,
    Struct,
)
from irkit.dialects.llvm.memory import SYNC_SCOPE, Access, can_be_atomic

_UNORDERED = ("not_atomic", "unordered")
_Updatable = (
    Float
    | Pointer
    | SignlessInteger
    | AnyVector.where(
        "LLVM dialect-compatible fixed-length vector type", lambda type: not any(type.scalable)
    )
)
_Update = IntEnum(
    """xchg add sub _and nand _or _xor max min umax umin fadd fsub fmax fmin uinc_wrap udec_wrap
    usub_cond usub_sat fmaximum fminimum"""
)


class AtomicRMW(Access, name="llvm.atomicrmw"):
    """Combines a value with what is at an address, in one step, and gives what was there.

    %old = llvm.atomicrmw add %p, %a monotonic : !llvm.ptr, i32
    """

    bin_op: str = attribute(_Update)
    address: Value = operand(Pointer, key="ptr")
    value: Value = operand(_Updatable, key="val")
    ordering: str = attribute(Ordering)
    result: Value = returns(_Updatable, key="res")
    syntax = f"""(`volatile` $is_volatile^)? $bin_op $address `,` $value {SYNC_SCOPE} $ordering
        attr-dict `:` type($address) `,` type($value)"""
    rules = (SameType("value", "result", summary="result #0 and operand #1 have the same type"),)

    @signature_only
    def verify(self) -> None:
        type = self.value.type
        if self.bin_op.startswith("f"):
            if not types.is_float(ir.element_type(type)):
                what = "type for vector element" if types.is_vector(type) else "type"
                raise Invalid(f"expected LLVM IR floating point {what}")
        elif self.bin_op == "xchg":
            if not can_be_atomic(type):
                raise Invalid("unexpected LLVM IR type for 'xchg' bin_op")
        elif type not in (ir.i8, ir.i16, ir.i32, ir.i64):
            raise Invalid("expected LLVM IR integer type")
        if self.ordering in _UNORDERED:
            raise Invalid("expected at least 'monotonic' ordering")


class CmpXchg(Access, name="llvm.cmpxchg"):
    """Stores `value` if the address holds `expected`. Gives the old value and whether it stored.

    %r = llvm.cmpxchg %p, %a, %b acq_rel monotonic : !llvm.ptr, i32
    """

    address: Value = operand(Pointer, key="ptr")
    expected: Value = operand(SignlessInteger | Pointer, key="cmp")
    value: Value = operand(SignlessInteger | Pointer, key="val")
    success_ordering: str = attribute(Ordering)
    failure_ordering: str = attribute(Ordering)
    weak: bool = attribute(kinds.Unit, default=False, kw_only=True)
    result: Value = returns(Struct, key="res")
    syntax = f"""(`weak` $weak^)? (`volatile` $is_volatile^)? $address `,` $expected `,` $value
        {SYNC_SCOPE} $success_ordering $failure_ordering attr-dict
        `:` type($address) `,` type($value)"""
    rules = (
        SameType("value", "expected", summary="operand #1 and operand #2 have the same type"),
        Derived(
            "result",
            "value",
            lambda type: types.StructType((type, ir.i1)),
            "result #0 has an LLVM struct type consisting of the type of operand #2 and a bool",
        ),
    )

    @signature_only
    def verify(self) -> None:
        if not can_be_atomic(self.value.type):
            raise Invalid("unexpected LLVM IR type")
        if self.success_ordering in _UNORDERED or self.failure_ordering in _UNORDERED:
            raise Invalid("ordering must be at least 'monotonic'")
        if self.failure_ordering in ("release", "acq_rel"):
            raise Invalid("failure ordering cannot be 'release' or 'acq_rel'")


class Fence(Op, name="llvm.fence"):
    """Orders the accesses before it against those after it.

    llvm.fence seq_cst
    """

    ordering: str = attribute(Ordering)
    syncscope: str | None = attribute(kinds.String, default=None)
    syntax = f"{SYNC_SCOPE} $ordering attr-dict"

    @signature_only
    def verify(self) -> None:
        if self.ordering in (*_UNORDERED, "monotonic"):
            raise Invalid("can be given only acquire, release, acq_rel, and seq_cst orderings")
