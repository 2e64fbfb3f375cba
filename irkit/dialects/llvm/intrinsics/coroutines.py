"""Intrinsics from which LLVM builds coroutines."""

from __future__ import annotations

from irkit.define import (
    I1,
    I32,
    Op,
    Value,
    exactly,
    operand,
    returns,
)
from irkit.dialects.llvm import types
from irkit.dialects.llvm.constraints import (
    Compatible,
    Pointer,
)
from irkit.dialects.llvm.intrinsics.family import CALL_TYPES, members

_Token = exactly(types.token, "LLVM token type")


class FrameLayout(Op):
    """Measures the coroutine's frame, in bytes."""

    result: Value = returns(Compatible, key="res")
    syntax = "attr-dict `:` type($result)"


FRAME_LAYOUT = members(FrameLayout, "coro.size coro.align", "%r = OP : i64")


class CoroId(Op, name="llvm.intr.coro.id"):
    """The token that identifies a coroutine.

    %r = llvm.intr.coro.id %a, %p, %p, %p
        : (i32, !llvm.ptr, !llvm.ptr, !llvm.ptr) -> !llvm.token
    """

    align: Value = operand(I32)
    promise: Value = operand(Pointer)
    coroaddr: Value = operand(Pointer)
    fnaddrs: Value = operand(Pointer)
    result: Value = returns(Compatible, key="res")
    syntax = f"$align `,` $promise `,` $coroaddr `,` $fnaddrs {CALL_TYPES}"


class CoroBegin(Op, name="llvm.intr.coro.begin"):
    """Sets up the frame in the given memory, and gives its handle.

    %t = llvm.mlir.none : !llvm.token
    %r = llvm.intr.coro.begin %t, %p : (!llvm.token, !llvm.ptr) -> !llvm.ptr
    """

    token: Value = operand(_Token)
    mem: Value = operand(Pointer)
    result: Value = returns(Compatible, key="res")
    syntax = f"$token `,` $mem {CALL_TYPES}"


class CoroEnd(Op, name="llvm.intr.coro.end"):
    """Marks where the coroutine stops using its frame.

    %t = llvm.mlir.none : !llvm.token
    %r = llvm.intr.coro.end %p, %c, %t : (!llvm.ptr, i1, !llvm.token) -> i1
    """

    handle: Value = operand(Pointer)
    unwind: Value = operand(I1)
    retvals: Value = operand(_Token)
    result: Value = returns(Compatible, key="res")
    syntax = f"$handle `,` $unwind `,` $retvals {CALL_TYPES}"


class CoroFree(Op, name="llvm.intr.coro.free"):
    """The memory to release for a frame, or null.

    %t = llvm.mlir.none : !llvm.token
    %r = llvm.intr.coro.free %t, %p : (!llvm.token, !llvm.ptr) -> !llvm.ptr
    """

    token: Value = operand(_Token)
    handle: Value = operand(Pointer)
    result: Value = returns(Compatible, key="res")
    syntax = f"$token `,` $handle {CALL_TYPES}"


class CoroPromise(Op, name="llvm.intr.coro.promise"):
    """Gets the promise from a handle, or the handle from a promise.

    %r = llvm.intr.coro.promise %p, %a, %c : (!llvm.ptr, i32, i1) -> !llvm.ptr
    """

    handle: Value = operand(Pointer)
    align: Value = operand(I32)
    from_promise: Value = operand(I1)
    result: Value = returns(Pointer, key="res")
    syntax = f"$handle `,` $align `,` $from_promise {CALL_TYPES}"


class CoroSave(Op, name="llvm.intr.coro.save"):
    """Marks the point from which the coroutine may be resumed.

    %r = llvm.intr.coro.save %p : (!llvm.ptr) -> !llvm.token
    """

    handle: Value = operand(Pointer)
    result: Value = returns(Compatible, key="res")
    syntax = f"$handle {CALL_TYPES}"


class CoroSuspend(Op, name="llvm.intr.coro.suspend"):
    """Suspends the coroutine, and tells whether it was resumed or destroyed.

    %t = llvm.mlir.none : !llvm.token
    %r = llvm.intr.coro.suspend %t, %c : i8
    """

    save: Value = operand(_Token)
    final: Value = operand(I1)
    result: Value = returns(Compatible, key="res")
    syntax = "$save `,` $final attr-dict `:` type($result)"


class CoroResume(Op, name="llvm.intr.coro.resume"):
    """Continues a suspended coroutine.

    llvm.intr.coro.resume %p : !llvm.ptr
    """

    handle: Value = operand(Pointer)
    syntax = "$handle attr-dict `:` type($handle)"
