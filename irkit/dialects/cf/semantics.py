from __future__ import annotations

from typing import TYPE_CHECKING

from irkit.dialects import cf
from irkit.interpret.constants import value_of
from irkit.interpret.errors import AssertionFailed
from irkit.interpret.numbers import signed, width_of
from irkit.interpret.semantics import branch, computes, emits

if TYPE_CHECKING:
    from irkit.interpret.compiler import Compiler

emits(cf.Br, cf.CondBr)(branch)


@emits(cf.Switch)
def switch(op: cf.Multiway, code: Compiler) -> None:
    cases = [] if op.case_values is None else value_of(op.case_values)
    for position in code.switch(op.flag, [signed(case, width_of(op.flag.type)) for case in cases]):
        code.jump(op.successors[position], op.forwarded(position))


@computes(cf.Assert)
def check(condition: int, message: str) -> None:
    if not condition:
        raise AssertionFailed(f"failed: {message}")
