"""Branches, constructs and calls."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Any

from irkit import ir
from irkit.define import Function
from irkit.dialects import spirv
from irkit.dialects.cf.semantics import switch
from irkit.dialects.ub.semantics import unreachable
from irkit.interpret.casts import convert
from irkit.interpret.errors import Unsupported
from irkit.interpret.semantics import branch, computes, emits, function_named, leave, nothing

if TYPE_CHECKING:
    from collections.abc import Callable

    from irkit.interpret.compiler import Compiler
    from irkit.interpret.machine import Machine

emits(spirv.Branch, spirv.BranchConditional)(branch)
emits(spirv.Switch)(switch)
emits(spirv.Merge)(leave)
emits(spirv.MemoryBarrier, spirv.AssumeTrue)(nothing)
computes(spirv.Unreachable)(unreachable)


@emits(spirv.GeneralOp)
def general(op: spirv.GeneralOp, code: Compiler) -> None:
    if not op.form.is_debug_info:
        raise Unsupported(f"is {op.instruction}, which irkit cannot run")
    if op.results:
        code.give("None")


class _Returned(Exception):
    """Carries a result out of the constructs that a return stands in."""


@emits(spirv.Selection, spirv.Loop)
def construct(op: spirv.Construct, code: Compiler) -> None:
    code.region(op.body, op.results)


@emits(spirv.Return, spirv.ReturnValue)
def leave_function(op: ir.Op, code: Compiler) -> None:
    if isinstance(op.parent, Function):
        given, wanted = ir.types_of(op.operands), op.parent.signature.results
        if len(given) != len(wanted):
            raise Unsupported("returns a different number of values than its function does")
        if given == wanted:
            code.leave(op.operands)
        else:  # the function itself has not been lowered
            cast = partial(convert, code.machine, source=given[0], target=wanted[0])
            code.leave([f"{code.bind('cast', cast)}({code[op.operands[0]]})"])
    elif op.enclosing(spirv.Func):
        code.add(f"raise {code.bind('returned', _Returned)}({code.join(op.operands) or None})")
    else:
        raise Unsupported("returns from inside a construct, but not from a spirv.func")


def callable_for(function: Function, machine: Machine) -> Callable[..., Any]:
    name, memory = machine.function_name(function, len(function.signature.results)), machine.memory

    def call(*arguments: Any) -> Any:
        height = len(memory.stack)
        try:
            return machine.scope[name](*arguments)
        except _Returned as returned:
            memory.unwind(height)
            return returned.args[0]

    return call


@emits(spirv.FunctionCall)
def call(op: spirv.FunctionCall, code: Compiler) -> None:
    callee = callable_for(function_named(op, op.callee, code), code.machine)
    code.give(f"{code.bind('callee', callee)}({code.join(op.arguments)})")
