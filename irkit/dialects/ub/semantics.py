from __future__ import annotations

from typing import TYPE_CHECKING

from irkit import ir
from irkit.dialects import ub
from irkit.interpret.errors import UndefinedBehavior
from irkit.interpret.layouts import filled
from irkit.interpret.semantics import computes, emits

if TYPE_CHECKING:
    from irkit.interpret.compiler import Compiler


@emits(ub.Poison)
def poison(op: ir.Op, code: Compiler) -> None:
    if isinstance(type := op.results[0].type, ir.TensorType) and type.is_static:
        code.machine.memory.require(type.size)
    code.give_constant(filled(type, poison=True))


@computes(ub.Unreachable)
def unreachable() -> None:
    raise UndefinedBehavior("is reached")
