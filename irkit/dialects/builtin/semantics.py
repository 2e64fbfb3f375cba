"""A cast left by a partial lowering converts between the two forms of one value."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from irkit import ir
from irkit.dialects import builtin
from irkit.interpret.casts import convert_all
from irkit.interpret.semantics import emits, forward

if TYPE_CHECKING:
    from irkit.interpret.compiler import Compiler


@emits(builtin.UnrealizedConversionCast)
def cast(op: builtin.UnrealizedConversionCast, code: Compiler) -> None:
    machine, sources, targets = code.machine, ir.types_of(op.inputs), ir.types_of(op.outputs)
    if sources == targets or {sources, targets} == {(ir.index,), (ir.i64,)}:
        forward(op, code)
        return

    def convert(*values: Any) -> Any:
        converted = convert_all(machine, values, sources, targets)
        return converted[0] if len(targets) == 1 else converted

    code.give(f"{code.bind('convert', convert)}({code.join(op.inputs)})")
