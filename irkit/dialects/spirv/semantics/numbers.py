"""Arithmetic on one element. A result that SPIR-V leaves undefined is poison."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

from irkit import ir
from irkit.dialects import spirv
from irkit.dialects.arith import semantics as arith
from irkit.dialects.math import semantics as maths
from irkit.dialects.spirv.counterparts import RELATIONS, ROUNDING_MODES
from irkit.interpret.scalars import Unsigned, kernel, scalar, scalars, share_scalars
from irkit.interpret.semantics import elementwise, emits

if TYPE_CHECKING:
    from collections.abc import Callable

    from irkit.interpret.compiler import Compiler

_SAME_AS = {
    "arith": """IAdd:addi ISub:subi IMul:muli UDiv:divui SDiv:divsi UMod:remui FAdd:addf FSub:subf
        FMul:mulf FDiv:divf FRem:remf FNegate:negf BitwiseAnd:andi BitwiseOr:ori BitwiseXor:xori
        ShiftLeftLogical:shli ShiftRightLogical:shrui ShiftRightArithmetic:shrsi Select:select
        LogicalNotEqual:xori SConvert:extsi UConvert:extui ConvertSToF:sitofp ConvertUToF:uitofp
        ConvertFToS:fptosi ConvertFToU:fptoui GL.SMax:maxsi GL.SMin:minsi GL.UMax:maxui
        GL.UMin:minui GL.FMax:maxnumf GL.FMin:minnumf GL.NMax:maxnumf GL.NMin:minnumf
        CL.s_max:maxsi CL.s_min:minsi CL.u_max:maxui CL.u_min:minui CL.fmax:maxnumf
        CL.fmin:minnumf""",
    "math": """BitCount:ctpop IsNan:isnan IsInf:isinf IsFinite:isfinite GL.FAbs:absf GL.SAbs:absi
        GL.InverseSqrt:rsqrt GL.Pow:powf CL.fabs:absf CL.s_abs:absi CL.pow:powf
        CL.rint:roundeven""",
}

for _name in (*[f"GL.{name}" for name in spirv.GL], *[f"CL.{name}" for name in spirv.CL]):
    if _function := scalars.get(f"math.{_name[3:].lower()}"):
        scalar(f"spirv.{_name}")(_function)
share_scalars("spirv", _SAME_AS)
scalar(spirv.SRem)(arith.strict_remsi)


def _comparison(compare: Callable[..., Any], predicate: str) -> Callable[[Any, Any], Any]:
    return lambda a, b: compare(a, b, predicate=predicate)


for _short, _long in RELATIONS.items():
    for _order in ("",) if _short in ("eq", "ne") else "su":
        scalar(f"spirv.{_order.upper() or 'I'}{_long}")(_comparison(arith.cmpi, _order + _short))
    scalar(f"spirv.FOrd{_long}")(_comparison(arith.cmpf, "o" + _short))
    scalar(f"spirv.FUnord{_long}")(_comparison(arith.cmpf, "u" + _short))
scalar(spirv.LogicalEqual)(_comparison(arith.cmpi, "eq"))
scalar(spirv.Ordered)(_comparison(arith.cmpf, "ord"))
scalar(spirv.Unordered)(_comparison(arith.cmpf, "uno"))


@scalar(spirv.SMod)
def signed_modulus(a: int, b: int | None, *, width: int) -> int:
    return a % arith.signed_divisor(a, b, width)


@scalar(spirv.FMod)
def float_modulus(x: float, y: float) -> float:
    return x % y if y else math.nan


@scalar(spirv.SNegate)
def negate(a: int) -> int:
    return -a


@scalar(spirv.Not, spirv.LogicalNot)
def invert(a: int) -> int:
    return ~a


@scalar(spirv.LogicalAnd)
def both(p: int | None, q: int | None) -> int | None:
    """An undefined operand is still true or false, so the other may settle it."""
    return 0 if 0 in (p, q) else p and q


@scalar(spirv.LogicalOr)
def either(p: int | None, q: int | None) -> int | None:
    return -1 if p or q else None if None in (p, q) else 0


@emits(spirv.FConvert)
def convert_float(op: spirv.FConvert, code: Compiler) -> None:
    decoration = getattr(op.attributes.get("fp_rounding_mode"), "case", None)
    mode = next((name for name, case in ROUNDING_MODES.items() if case == decoration), None)
    source, target = ir.element_type(op.value.type), ir.element_type(op.result.type)
    fields = (("rounding", mode),)
    elementwise(op, code, kernel(arith.resize_float, (source,), (target,), fields=fields))


@scalar(spirv.BitReverse)
def reverse_bits(a: Unsigned, *, width: int) -> int:
    return sum([(a >> bit & 1) << width - 1 - bit for bit in range(width)])


@scalar(spirv.BitFieldInsert)
def insert_field(a: int, new: int, offset: Unsigned, count: Unsigned, *, width: int) -> int | None:
    if offset + count > width:
        return None
    mask = (1 << count) - 1 << offset
    return a & ~mask | new << offset & mask


@scalar(spirv.BitFieldUExtract)
def unsigned_field(a: int, offset: Unsigned, count: Unsigned, *, width: int) -> int | None:
    return None if offset + count > width else (a >> offset) % (1 << count)


@scalar(spirv.BitFieldSExtract)
def signed_field(a: int, offset: Unsigned, count: Unsigned, *, width: int) -> int | None:
    field = unsigned_field(a, offset, count, width=width)
    return field and field - (field >> count - 1 << count)


@scalar("spirv.GL.FindUMsb")
def highest_bit(a: Unsigned) -> int:
    return a.bit_length() - 1


@scalar("spirv.GL.FindSMsb")
def highest_unlike_sign(a: int) -> int:
    return max(a, ~a).bit_length() - 1


@scalar("spirv.GL.FindILsb")
def lowest_bit(a: int) -> int:
    return (a & -a).bit_length() - 1


@scalar("spirv.GL.SSign")
def sign(a: int) -> int:
    return (a > 0) - (a < 0)


@scalar("spirv.GL.FSign")
def float_sign(x: float) -> float:
    return float((x > 0) - (x < 0))


@scalar("spirv.GL.Fract")
def fraction(x: float) -> float:
    return x % 1


@scalar("spirv.GL.SClamp")
def clamp(a: int, low: int, high: int) -> int | None:
    return None if low > high else min(max(a, low), high)


@scalar("spirv.GL.UClamp")
def unsigned_clamp(a: Unsigned, low: Unsigned, high: Unsigned) -> int | None:
    return clamp(a, low, high)


scalar("spirv.GL.FClamp")(maths.clampf)


@scalar(spirv.FMix, "spirv.CL.mix")
def mix(x: float, y: float, share: float) -> float:
    return x * (1 - share) + y * share


@scalar("spirv.GL.Step")
def step(edge: float, x: float) -> float:
    return float(not x < edge)
