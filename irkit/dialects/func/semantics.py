"""Calls and returns. A function value is its address."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irkit.dialects import func
from irkit.interpret.semantics import call, emits, function_named, leave

if TYPE_CHECKING:
    from irkit.interpret.compiler import Compiler

emits(func.Call, func.CallIndirect)(call)
emits(func.Return)(leave)


@emits(func.Constant)
def constant(op: func.Constant, code: Compiler) -> None:
    code.give_constant(code.machine.function_address(function_named(op, op.value, code)))
