"""Mathematical functions become extended instructions: GLSL's in a shader, else OpenCL's."""

from __future__ import annotations

from math import e, log2, log10, nan

from irkit import ir
from irkit.dialects import math, spirv
from irkit.lowerings import near_zero
from irkit.lowerings.spirv.rewriter import SpirvRewriter, lower_to_spirv, width_of, with_element
from irkit.rewrite import Decline, Declined, PatternSet, Rewrite, define_pass

patterns = PatternSet()

_ALIKE = "Acos Acosh Asin Asinh Atan Atanh Ceil Cos Cosh Exp Floor Log Sin Sinh Sqrt Tan Tanh Fma"
_LIBRARY: dict[type[ir.Op], tuple[str | None, str | None]] = {
    **{getattr(math, name): (name, name.lower()) for name in _ALIKE.split()},
    math.AbsF: ("FAbs", "fabs"),
    math.AbsI: ("SAbs", "s_abs"),
    math.Atan2: (None, "atan2"),
    math.Erf: (None, "erf"),
    math.PowF: (None, "pow"),
    math.Round: (None, "round"),
    math.RoundEven: ("RoundEven", "rint"),
    math.Rsqrt: ("InverseSqrt", "rsqrt"),
}


def _function(rewriter: SpirvRewriter, shader: str | None, kernel: str | None) -> type[ir.Op]:
    """The extended instruction to use on the root's operands."""
    kind, type = rewriter.library(shader, kernel), rewriter.numbers()[0].type
    if issubclass(kind, spirv.ShortFloatUnary | spirv.ShortFloatBinary) and width_of(type) > 32:
        raise Decline(f"GLSL has no {shader} of '{type}'")
    if ir.element_type(type) is ir.i1:
        raise Decline("SPIR-V has no arithmetic on booleans")
    return kind


@patterns.add(root=list(_LIBRARY))
def call_library(op: ir.Op, rewriter: SpirvRewriter) -> Rewrite:
    """math.f x -> spirv.GL.F x, or spirv.CL.f x"""
    kind = _function(rewriter, *_LIBRARY[type(op)])
    return rewriter.make(kind, *[rewriter.extended(value, signed=True) for value in op.operands])


@patterns.add
def lower_classification(op: math.IsNaN | math.IsInf | math.IsFinite, to: SpirvRewriter) -> Rewrite:
    """isnan(x) -> IsNan(x), and so on. Only a kernel has IsFinite."""
    (x,) = to.numbers()
    if not isinstance(op, math.IsFinite):
        return to.make(spirv.IsNan if isinstance(op, math.IsNaN) else spirv.IsInf, x)
    if "Kernel" in to.environment:
        return to.make(spirv.IsFinite, x)
    is_special = to.make(spirv.LogicalOr, to.make(spirv.IsNan, x), to.make(spirv.IsInf, x))
    return to.make(spirv.LogicalNot, is_special)


_OPERATIONS: dict[str, type[ir.Op]] = {
    "add": spirv.FAdd,
    "sub": spirv.FSub,
    "mul": spirv.FMul,
    "div": spirv.FDiv,
    "equal": spirv.FOrdEqual,
    "select": spirv.Select,
}


@patterns.add
def lower_near_zero(op: math.Log1p | math.ExpM1, rewriter: SpirvRewriter) -> Rewrite:
    """log1p(x) -> log(1 + x), and expm1(x) -> exp(x) - 1, corrected for rounding unless afn"""
    log, exp = _function(rewriter, "Log", "log"), _function(rewriter, "Exp", "exp")
    kinds, (x,) = {**_OPERATIONS, "log": log, "exp": exp}, rewriter.operands

    def emit(operation: str, *operands: ir.Value) -> ir.Value:
        return rewriter.make(kinds[operation], *operands)

    if "afn" not in op.fastmath:
        formula = near_zero.log1p if isinstance(op, math.Log1p) else near_zero.expm1
        return formula(x, rewriter.filled(1, x.type), emit)
    if isinstance(op, math.Log1p):
        return emit("log", emit("add", rewriter.filled(1, x.type), x))
    return emit("sub", emit("exp", x), rewriter.filled(1, x.type))


@patterns.add(benefit=2)
def lower_log2(op: math.Log2, rewriter: SpirvRewriter) -> Rewrite:
    """log2(x) -> Log2(x), which is exact for a power of two"""
    return rewriter.make(_function(rewriter, "Log2", None), *rewriter.operands)


@patterns.add
def lower_other_logarithm(op: math.Log2 | math.Log10, rewriter: SpirvRewriter) -> Rewrite:
    """log_b(x) -> log(x) * log_b(e)"""
    log, (x,) = _function(rewriter, "Log", "log"), rewriter.operands
    factor = rewriter.filled(log2(e) if isinstance(op, math.Log2) else log10(e), x.type)
    return rewriter.make(spirv.FMul, rewriter.make(log, x), factor)


def _bits_type(type: ir.Type, rewriter: SpirvRewriter) -> ir.Type:
    bits = ir.IntegerType(width_of(type))
    if rewriter.environment.lacks(bits):
        raise Decline(f"it works on the bits, but the target has no '{bits}'")
    return with_element(type, bits)


def _with_sign(size: ir.Value, sign: ir.Value, rewriter: SpirvRewriter) -> ir.Value:
    type = _bits_type(size.type, rewriter)
    top, lanes = 1 << width_of(type) - 1, spirv.length_of(type)
    masks = [rewriter.filled(mask, ir.element_type(type)) for mask in (top, top - 1)]
    sign_mask, size_mask = [rewriter.gathered([mask] * lanes) for mask in masks]
    size_bits, sign_bits = [rewriter.make(spirv.Bitcast, x, to=type) for x in (size, sign)]
    size_bits = rewriter.make(spirv.BitwiseAnd, size_bits, size_mask)
    sign_bits = rewriter.make(spirv.BitwiseAnd, sign_bits, sign_mask)
    joined = rewriter.make(spirv.BitwiseOr, size_bits, sign_bits)
    return rewriter.make(spirv.Bitcast, joined, to=size.type)


@patterns.add
def lower_copysign(op: math.CopySign, rewriter: SpirvRewriter) -> Rewrite:
    """copysign(x, y) -> the top bit of y, and the other bits of x"""
    size, sign = rewriter.numbers()
    return _with_sign(size, sign, rewriter)


@patterns.add(benefit=2)
def expand_round(op: math.Round, rewriter: SpirvRewriter) -> Rewrite:
    """round(x) -> copysign(floor(|x|) + (fraction(|x|) >= 0.5), x)"""
    absolute, (x,) = _function(rewriter, "FAbs", None), rewriter.operands
    _bits_type(x.type, rewriter)
    zero, one, half = [rewriter.filled(number, x.type) for number in (0, 1, 0.5)]
    size = rewriter.make(absolute, x)
    whole = rewriter.make(spirv.GL["Floor"], size)
    goes_up = rewriter.make(
        spirv.FOrdGreaterThanEqual, rewriter.make(spirv.FSub, size, whole), half
    )
    rounded = rewriter.make(spirv.FAdd, whole, rewriter.make(spirv.Select, goes_up, one, zero))
    return _with_sign(rounded, x, rewriter)


@patterns.add(benefit=2)
def expand_power(op: math.PowF, rewriter: SpirvRewriter) -> Rewrite:
    """x ** y -> |x| ** y, negated if x < 0 and y is odd, or NaN if x < 0 and y is not whole"""
    power, (x, y), make = _function(rewriter, "Pow", None), rewriter.operands, rewriter.make
    zero, one, two = [rewriter.filled(number, x.type) for number in (0, 1, 2)]
    is_negative = make(spirv.FOrdLessThan, x, zero)
    is_finite = make(spirv.LogicalNot, make(spirv.IsInf, x))
    is_fraction = make(spirv.FUnordNotEqual, make(spirv.GL["Floor"], y), y)
    is_complex = make(spirv.LogicalAnd, make(spirv.LogicalAnd, is_negative, is_finite), is_fraction)
    size = make(spirv.GL["FAbs"], make(spirv.Select, is_complex, rewriter.filled(nan, x.type), x))
    # MLIR converts y to an integer for this, which is undefined for a large one.
    is_odd = make(spirv.FOrdEqual, make(spirv.GL["FAbs"], make(spirv.FRem, y, two)), one)
    is_minus_zero = make(spirv.FOrdLessThan, make(spirv.FDiv, one, x), zero)
    flips = make(spirv.LogicalAnd, make(spirv.LogicalOr, is_negative, is_minus_zero), is_odd)
    result = make(power, size, y)
    return make(spirv.Select, flips, make(spirv.FNegate, result), result)


@patterns.add
def lower_ctlz(op: math.CountLeadingZeros, rewriter: SpirvRewriter) -> Rewrite:
    """ctlz(x) -> x <= 1 ? 32 - x : 31 - FindUMsb(x), since some drivers get 0 wrong"""
    find, (x,) = _function(rewriter, "FindUMsb", None), rewriter.operands
    if width_of(x.type) != 32 or rewriter.is_widened(op.input.type):
        return Declined("GLSL finds bits only in 32-bit integers")
    one, last, width = [rewriter.filled(number, x.type) for number in (1, 31, 32)]
    usual = rewriter.make(spirv.ISub, last, rewriter.make(find, x))
    small = rewriter.make(spirv.ISub, width, x)
    return rewriter.make(spirv.Select, rewriter.make(spirv.ULessThanEqual, x, one), small, usual)


@define_pass("convert-math-to-spirv", toward="spirv")
def convert_math_to_spirv(op: ir.Op) -> None:
    """Turn the `math` ops that the target's instruction set can express into `spirv` ops."""
    lower_to_spirv(op, patterns)
