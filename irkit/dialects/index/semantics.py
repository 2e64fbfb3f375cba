"""Each op computes what its counterpart in `arith` does."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irkit import ir
from irkit.dialects import index
from irkit.interpret.scalars import share_scalars
from irkit.interpret.semantics import emits
from irkit.ir.registry import load_part

if TYPE_CHECKING:
    from irkit.interpret.compiler import Compiler

load_part("arith", "semantics")
share_scalars(
    "index",
    {
        "arith": """add:addi sub:subi mul:muli divs:divsi divu:divui ceildivs:ceildivsi
        ceildivu:ceildivui floordivs:floordivsi rems:remsi remu:remui maxs:maxsi maxu:maxui
        mins:minsi minu:minui shl:shli shrs:shrsi shru:shrui and:andi or:ori xor:xori cmp:cmpi
        casts:index_cast castu:index_castui"""
    },
)


@emits(index.Constant, index.BoolConstant)
def constant(op: index.Constant | index.BoolConstant, code: Compiler) -> None:
    code.give_constant(-op.value if isinstance(op, index.BoolConstant) else op.value)


@emits(index.SizeOf)
def sizeof(op: index.SizeOf, code: Compiler) -> None:
    code.give_constant(ir.index.width)
