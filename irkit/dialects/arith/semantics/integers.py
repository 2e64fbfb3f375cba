"""Constants, integer arithmetic, and selection."""

from __future__ import annotations

import operator
from functools import partial
from typing import TYPE_CHECKING, Any

from irkit import ir
from irkit.define.enums import promises_of
from irkit.dialects import arith
from irkit.interpret.constants import give_value
from irkit.interpret.errors import UndefinedBehavior, UsesPoison
from irkit.interpret.loop_nests import index_maps
from irkit.interpret.scalars import Unsigned, scalar
from irkit.interpret.semantics import elementwise, emits

if TYPE_CHECKING:
    from collections.abc import Callable

    from irkit.interpret.compiler import Compiler
    from irkit.interpret.loop_nests import Applied

ORDERS = {name: getattr(operator, name) for name in ("eq", "ne", "lt", "le", "gt", "ge")}


@emits(arith.Constant)
def constant(op: arith.Constant, code: Compiler) -> None:
    give_value(code, op.value)


@scalar(arith.AddI, inline=True)
def addi(a: int, b: int) -> int:
    return a + b


@scalar(arith.SubI, inline=True)
def subi(a: int, b: int) -> int:
    return a - b


@scalar(arith.MulI, inline=True)
def muli(a: int, b: int) -> int:
    return a * b


def _as_map(function: Callable[..., Any], op: ir.Op) -> list[Applied]:
    if op.results[0].type is not ir.index or "nuw" in promises_of(op):
        return []
    return [(ir.AffineMap(2, 0, (function(ir.AffineDim(0), ir.AffineDim(1)),)), op.operands)]


for _cls, _function in (arith.AddI, addi), (arith.SubI, subi), (arith.MulI, muli):
    index_maps[_cls.name] = partial(_as_map, _function)


def _divisor(b: int | None) -> int:
    if not b:
        raise UsesPoison("divides by poison") if b is None else UndefinedBehavior("divides by zero")
    return b


def signed_divisor(a: int, b: int | None, width: int) -> int:
    if b == -1 and a == -1 << width - 1:
        raise UndefinedBehavior(f"overflows: it divides the smallest {width}-bit integer by -1")
    return _divisor(b)


@scalar(arith.DivUI, inline=True)
def divui(a: Unsigned, b: Unsigned | None, *, exact: bool = False) -> int | None:
    quotient, rest = divmod(a, _divisor(b))
    return None if exact and rest else quotient


@scalar(arith.DivSI, inline=True)
def divsi(a: int, b: int | None, *, width: int, exact: bool = False) -> int | None:
    quotient, rest = divmod(a, signed_divisor(a, b, width))
    return None if exact and rest else quotient + (quotient < 0 and rest != 0)


@scalar(arith.CeilDivUI, inline=True)
def ceildivui(a: Unsigned, b: Unsigned | None) -> int:
    return -(-a // _divisor(b))


@scalar(arith.CeilDivSI, inline=True)
def ceildivsi(a: int, b: int | None, *, width: int) -> int:
    return -(-a // signed_divisor(a, b, width))


@scalar(arith.FloorDivSI, inline=True)
def floordivsi(a: int, b: int | None, *, width: int) -> int:
    return a // signed_divisor(a, b, width)


@scalar(arith.RemUI, inline=True)
def remui(a: Unsigned, b: Unsigned | None) -> int:
    return a % _divisor(b)


@scalar(arith.RemSI, inline=True)
def remsi(a: int, b: int | None) -> int:
    rest = abs(a) % abs(_divisor(b))
    return -rest if a < 0 else rest


def strict_remsi(a: int, b: int | None, *, width: int) -> int:
    """For LLVM and SPIR-V, where the remainder is undefined if the quotient overflows."""
    return remsi(a, signed_divisor(a, b, width))


@scalar(arith.AndI, inline=True)
def andi(a: int, b: int) -> int:
    return a & b


@scalar(arith.OrI, inline=True)
def ori(a: int, b: int, *, disjoint: bool = False) -> int | None:
    return None if disjoint and a & b else a | b


@scalar(arith.XOrI, inline=True)
def xori(a: int, b: int) -> int:
    return a ^ b


@scalar(arith.ShLI, inline=True)
def shli(a: int, by: Unsigned, *, width: int) -> int | None:
    return None if by >= width else a << by


@scalar(arith.ShRSI, inline=True)
def shrsi(a: int, by: Unsigned, *, width: int, exact: bool = False) -> int | None:
    return None if by >= width or (exact and a % (1 << by)) else a >> by


@scalar(arith.ShRUI, inline=True)
def shrui(a: Unsigned, by: Unsigned, *, width: int, exact: bool = False) -> int | None:
    return shrsi(a, by, width=width, exact=exact)


@scalar(arith.MaxSI, inline=True)
def maxsi(a: int, b: int) -> int:
    return a if a > b else b


@scalar(arith.MaxUI, inline=True)
def maxui(a: Unsigned, b: Unsigned) -> int:
    return a if a > b else b


@scalar(arith.MinSI, inline=True)
def minsi(a: int, b: int) -> int:
    return a if a < b else b


@scalar(arith.MinUI, inline=True)
def minui(a: Unsigned, b: Unsigned) -> int:
    return a if a < b else b


@scalar(arith.AddUIExtended)
def addui_extended(a: Unsigned, b: Unsigned, *, width: int) -> tuple[int, int]:
    return a + b, a + b >> width


@scalar(arith.MulSIExtended)
def mulsi_extended(a: int, b: int, *, width: int) -> tuple[int, int]:
    return a * b, a * b >> width


@scalar(arith.MulUIExtended)
def mului_extended(a: Unsigned, b: Unsigned, *, width: int) -> tuple[int, int]:
    return a * b, a * b >> width


@scalar(arith.CmpI, inline=True)
def cmpi(a: int, b: int, *, predicate: str) -> Any:
    if predicate[0] == "u" and a ^ b < 0:
        a, b = b, a  # read as unsigned, a negative number is the larger
    return -ORDERS[predicate[-2:]](a, b)


@scalar(arith.Select, inline=True)
def select(condition: int, a: Any | None, b: Any | None) -> Any:
    return a if condition else b


@emits(arith.Select)
def select_whole(op: arith.Select, code: Compiler) -> None:
    """One condition chooses between tensors that need not have one shape."""
    condition, a, b = op.operands
    if condition.type is ir.i1 and isinstance(a.type, ir.BaseTensorType):
        chosen = f"{code[a]} if {code[condition]} else {code[b]}"
        code.give(f"{code[a]}.poisoned() if {code.is_poison([condition]) or False} else {chosen}")
    else:
        elementwise(op, code)
