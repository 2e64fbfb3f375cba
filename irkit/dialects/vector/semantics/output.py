"""Printing, as `mlir-runner` does it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from irkit import ir
from irkit.dialects import vector
from irkit.interpret.errors import Unsupported, UsesPoison
from irkit.interpret.numbers import is_wide_float, to_bits, width_of
from irkit.interpret.runtime import spell_float
from irkit.interpret.semantics import computes

if TYPE_CHECKING:
    from irkit.interpret.machine import Machine

_PUNCTUATION = {"no_punctuation": "", "newline": "\n", "comma": ", ", "open": "( ", "close": " )"}
_WIDEST = 4096


def _spell_scalar(value: Any, type: ir.Type) -> str:
    if value is None:
        raise UsesPoison("prints poison")
    if is_wide_float(type) or width_of(type) > _WIDEST:
        raise Unsupported(f"cannot print '{type}'")
    if isinstance(type, ir.FloatType):
        return spell_float(value)
    is_signed = isinstance(type, ir.IntegerType) and type.width > 1 and type.signedness != "u"
    return str(value if is_signed else to_bits(value, type))


def _spell(value: Any, type: ir.Type) -> str:
    if not isinstance(type, ir.VectorType):
        return _spell_scalar(value, type)
    rows = [_spell_scalar(lane, type.element) for lane in value]
    for size in reversed(type.shape or (1,)):
        rows = [f"( {', '.join(rows[i : i + size])} )" for i in range(0, len(rows), size)]
    return rows[0]


@computes(vector.Print, type=lambda op: op.source and op.source.type)
def print_(
    machine: Machine, source: Any | None, type: ir.Type | None, punctuation: str, string: str | None
) -> None:
    if string is not None:
        machine.print(string.partition("\0")[0])
    else:
        machine.print(("" if type is None else _spell(source, type)) + _PUNCTUATION[punctuation])
