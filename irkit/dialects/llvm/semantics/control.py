"""Branches, calls and hints."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irkit.dialects import llvm
from irkit.dialects.cf.semantics import switch
from irkit.dialects.ub.semantics import unreachable
from irkit.interpret.errors import AssertionFailed, UndefinedBehavior
from irkit.interpret.semantics import branch, call, computes, emits, leave, nothing

if TYPE_CHECKING:
    from irkit import ir
    from irkit.interpret.compiler import Compiler


def intrinsics(names: str) -> list[str]:
    return [f"llvm.intr.{name}" for name in names.split()]


emits(llvm.Br, llvm.CondBr)(branch)
emits(llvm.Switch)(switch)
emits(llvm.Return)(leave)
emits(llvm.Call)(call)
computes(llvm.Unreachable)(unreachable)
emits(
    llvm.Fence,
    llvm.BlockTag,
    *intrinsics("""prefetch lifetime.start lifetime.end dbg.value dbg.declare dbg.label
        var.annotation experimental.noalias.scope.decl"""),
)(nothing)


@emits(
    *intrinsics("""expect expect.with.probability ssa.copy annotation ptr.annotation
        launder.invariant.group strip.invariant.group threadlocal.address""")
)
def first_operand(op: ir.Op, code: Compiler) -> None:
    code.give(code[op.operands[0]])


@computes(llvm.intrinsics.Assume)
def assume(cond: int) -> None:
    if not cond:
        raise UndefinedBehavior("assumes something false")


@computes(*intrinsics("trap debugtrap ubsantrap"))
def trap() -> None:
    raise AssertionFailed("stopped the program")
