"""Arithmetic on one element."""

from __future__ import annotations

import math
from fractions import Fraction
from operator import add, lshift, mul, sub
from typing import TYPE_CHECKING, Any

from irkit import ir
from irkit.dialects import llvm
from irkit.dialects.arith import semantics as arith
from irkit.dialects.llvm.semantics.control import intrinsics
from irkit.dialects.math import semantics as maths
from irkit.interpret.errors import Unsupported
from irkit.interpret.layouts import has_lanes
from irkit.interpret.scalars import Bits, Unsigned, kernel, scalar, scalars, share_scalars
from irkit.interpret.semantics import emits

if TYPE_CHECKING:
    from collections.abc import Callable

    from irkit.interpret.compiler import Compiler

_SAME_AS = {
    "arith": """add:addi sub:subi mul:muli shl:shli udiv:divui sdiv:divsi urem:remui lshr:shrui
        ashr:shrsi and:andi or:ori xor:xori fadd:addf fsub:subf fmul:mulf fdiv:divf frem:remf
        fneg:negf icmp:cmpi fcmp:cmpf select:select sext:extsi zext:extui trunc:trunci
        sitofp:sitofp uitofp:uitofp fptosi:fptosi fptoui:fptoui fpext:extf fptrunc:truncf
        ptrtoint:extui inttoptr:extui addrspacecast:extui intr.ptrmask:andi
        intr.maximum:maximumf intr.minimum:minimumf intr.maxnum:maxnumf intr.minnum:minnumf
        intr.smax:maxsi intr.smin:minsi intr.umax:maxui intr.umin:minui""",
    "math": """intr.fabs:absf intr.pow:powf intr.powi:fpowi intr.rint:roundeven
        intr.nearbyint:roundeven intr.fmuladd:fma""",
}
_SAME_NAME = """acos asin atan atan2 ceil copysign cos cosh ctpop exp exp2 floor fma log log10 log2
    round roundeven sin sinh sqrt tan tanh trunc"""

share_scalars("llvm", _SAME_AS)
for _name in _SAME_NAME.split():
    scalar(f"llvm.intr.{_name}")(scalars[f"math.{_name}"])
scalar(llvm.SRem)(arith.strict_remsi)


@scalar("llvm.intr.abs")
def absolute(a: int, *, width: int, int_min_poison: int) -> int | None:
    return None if int_min_poison and abs(a) >> width - 1 else abs(a)


@scalar("llvm.intr.ctlz")
def ctlz(a: Unsigned, *, width: int, zero_poison: int) -> int | None:
    return None if zero_poison and not a else maths.ctlz(a, width=width)


@scalar("llvm.intr.cttz")
def cttz(a: int, *, width: int, zero_poison: int) -> int | None:
    return None if zero_poison and not a else maths.cttz(a, width=width)


@scalar("llvm.intr.bitreverse")
def bitreverse(a: Unsigned, *, width: int) -> int:
    return int(f"{a:0{width}b}"[::-1], 2)


@scalar("llvm.intr.bswap")
def bswap(a: Unsigned, *, width: int) -> int:
    return int.from_bytes(a.to_bytes((width + 7) // 8, "little"), "big")


@scalar("llvm.intr.fshl")
def fshl(a: Unsigned, b: Unsigned, by: Unsigned, *, width: int) -> int:
    return (a << width | b) << by % width >> width


@scalar("llvm.intr.fshr")
def fshr(a: Unsigned, b: Unsigned, by: Unsigned, *, width: int) -> int:
    return (a << width | b) >> by % width


@scalar("llvm.intr.scmp")
def scmp(a: int, b: int) -> int:
    return (a > b) - (a < b)


@scalar("llvm.intr.ucmp")
def ucmp(a: Unsigned, b: Unsigned) -> int:
    return scmp(a, b)


def _clamped(exact: Callable[[int, int], int], is_signed: bool) -> Callable[..., Any]:
    """A function that gives the exact result, and the nearest one that fits."""

    def compute(a: int, b: int, width: int) -> tuple[int, int]:
        low = -(1 << width - 1) * is_signed
        result = exact(a, b) if is_signed else exact(a % (1 << width), b % (1 << width))
        return result, max(low, min(result, low + (1 << width) - 1))

    return compute


def _saturating(compute: Callable[..., Any], is_shift: bool) -> Callable[..., Any]:
    def saturate(a: int, b: int, *, width: int) -> int | None:
        return None if is_shift and not 0 <= b < width else compute(a, b, width)[1]

    return saturate


def _checked(compute: Callable[..., Any]) -> Callable[..., Any]:
    def check(a: int, b: int, *, width: int) -> tuple[int, bool]:
        exact, nearest = compute(a, b, width)
        return exact, exact != nearest

    return check


_PAIRS: dict[str, Callable[..., Any]] = {"llvm.intr.sincos": maths.sincos}
"""The ops whose two results come as a struct."""

for _stem, _exact in {"add": add, "sub": sub, "mul": mul, "shl": lshift}.items():
    for _sign in "su":
        _compute = _clamped(_exact, _sign == "s")
        if _stem != "mul":
            scalar(f"llvm.intr.{_sign}{_stem}.sat")(_saturating(_compute, _stem == "shl"))
        if _stem != "shl":
            _PAIRS[f"llvm.intr.{_sign}{_stem}.with.overflow"] = _checked(_compute)


def _frexp(x: float) -> tuple[float, int]:
    return math.frexp(x)


_PAIRS["llvm.intr.frexp"] = _frexp


@emits(*_PAIRS)
def pair(op: ir.Op, code: Compiler) -> None:
    struct = op.results[0].type
    if not isinstance(struct, llvm.StructType) or len(struct.members) != 2:
        raise Unsupported("must give a struct of two members")
    inputs, outputs = (
        tuple(map(ir.element_type, types)) for types in (ir.types_of(op.operands), struct.members)
    )
    compute = code.bind("kernel", kernel(_PAIRS[op.name], inputs, outputs))
    if has_lanes(op.operands[0].type):
        code.give(f"tuple(map(list, zip(*map({compute}, {code.join(op.operands)}))))")
    else:
        code.give(f"{compute}({code.join(op.operands)})")


@scalar("llvm.intr.exp10")
def exp10(x: float) -> float:
    return maths.powf(10.0, x)


@scalar("llvm.intr.ldexp")
def ldexp(x: float, power: int) -> float | Fraction:
    if x == 0 or not math.isfinite(x):
        return x
    return Fraction(x) * Fraction(2) ** max(-4096, min(power, 4096))


@scalar(*intrinsics("lrint llrint"))
def lrint(x: float, *, target: ir.IntegerType) -> int | None:
    return arith.fptosi(scalars["math.roundeven"](x), target=target)


@scalar(*intrinsics("lround llround"))
def lround(x: float, *, target: ir.IntegerType) -> int | None:
    return arith.fptosi(scalars["math.round"](x), target=target)


@scalar("llvm.intr.is.fpclass")
def is_fpclass(bits: Bits, *, source: ir.FloatType, bit: int) -> int:
    """The mask's bits are signalling NaN, quiet NaN, then the classes from -inf up to +inf."""
    format = source.format
    size = bits & ~format.sign_bit
    if size > format.infinity:
        return bit >> (size >> format.mantissa_bits - 1 & 1)
    rank = (size > 0) + (size >> format.mantissa_bits > 0) + (size == format.infinity)
    return bit >> (5 - rank if bits & format.sign_bit else 6 + rank)


_ROUNDING = {
    "tonearest": "to_nearest_even",
    "tonearestaway": "to_nearest_away",
    "towardzero": "toward_zero",
}


@scalar("llvm.intr.experimental.constrained.fptrunc")
def constrained_fptrunc(x: float, *, target: ir.FloatType, roundingmode: str) -> float:
    mode = _ROUNDING.get(roundingmode, roundingmode)
    return arith.resize_float(x, target=target, rounding=None if mode == "dynamic" else mode)


scalar("llvm.intr.experimental.constrained.fpext")(arith.resize_float)
