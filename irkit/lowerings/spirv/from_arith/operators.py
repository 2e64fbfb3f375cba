"""Operators on integers and floats."""

from __future__ import annotations

from irkit import ir
from irkit.define import integer_of
from irkit.dialects import arith, spirv
from irkit.ir import registry
from irkit.lowerings.spirv.rewriter import SpirvRewriter, width_of
from irkit.rewrite import Decline, Declined, PatternSet, Rewrite

patterns = PatternSet()

_INSTRUCTIONS: dict[type[ir.Op], type[ir.Op]] = {
    arith.AddF: spirv.FAdd,
    arith.AddI: spirv.IAdd,
    arith.AndI: spirv.BitwiseAnd,
    arith.DivF: spirv.FDiv,
    arith.DivSI: spirv.SDiv,
    arith.DivUI: spirv.UDiv,
    arith.MulF: spirv.FMul,
    arith.MulI: spirv.IMul,
    arith.NegF: spirv.FNegate,
    arith.OrI: spirv.BitwiseOr,
    arith.RemF: spirv.FRem,
    arith.RemUI: spirv.UMod,
    arith.ShLI: spirv.ShiftLeftLogical,
    arith.ShRSI: spirv.ShiftRightArithmetic,
    arith.ShRUI: spirv.ShiftRightLogical,
    arith.SubF: spirv.FSub,
    arith.SubI: spirv.ISub,
    arith.XOrI: spirv.BitwiseXor,
}
_ON_BOOLS: dict[type[ir.Op], type[ir.Op]] = {
    **dict.fromkeys([arith.AndI, arith.MulI, arith.MinUI, arith.MaxSI], spirv.LogicalAnd),
    **dict.fromkeys([arith.OrI, arith.MaxUI, arith.MinSI], spirv.LogicalOr),
    **dict.fromkeys([arith.XOrI, arith.AddI, arith.SubI], spirv.LogicalNotEqual),
}
_EXTREMA = {
    "maxsi": ("SMax", "s_max"),
    "maxui": ("UMax", "u_max"),
    "minsi": ("SMin", "s_min"),
    "minui": ("UMin", "u_min"),
    **dict.fromkeys(["maximumf", "maxnumf"], ("FMax", "fmax")),
    **dict.fromkeys(["minimumf", "minnumf"], ("FMin", "fmin")),
}
_WRAP_DECORATIONS = {"nsw": "no_signed_wrap", "nuw": "no_unsigned_wrap"}


def _read_operands(op: ir.Op, rewriter: SpirvRewriter) -> list[ir.Value]:
    """An op whose name ends in `si` or `ui` reads whole integers, and so does a shift's amount."""
    operands = list(rewriter.numbers())
    if ir.element_type(operands[0].type) is ir.i1:
        raise Decline("SPIR-V has no arithmetic on booleans")
    if op.name.endswith(("si", "ui")):
        return [rewriter.extended(value, op.name.endswith("si")) for value in op.operands]
    if isinstance(op, arith.ShLI):
        operands[1] = rewriter.extended(op.rhs, signed=False)
    return operands


@patterns.add(root=list(_ON_BOOLS), benefit=2)
def lower_on_bools(op: ir.Op, rewriter: SpirvRewriter) -> Rewrite:
    """op(p, q) : i1 -> p && q, p || q or p != q"""
    if ir.element_type(op.results[0].type) is not ir.i1:
        return Declined("its operands are not booleans")
    return rewriter.make(_ON_BOOLS[type(op)], *rewriter.numbers())


@patterns.add(root=list(_INSTRUCTIONS))
def lower_operator(op: ir.Op, rewriter: SpirvRewriter) -> Rewrite:
    """arith.op x, y -> the instruction that computes the same"""
    operands, decorations = _read_operands(op, rewriter), {}
    # A promise about a narrow integer says nothing of the word that holds it.
    is_whole = not rewriter.is_widened(op.results[0].type)
    if is_whole and "SPV_KHR_no_integer_wrap_decoration" in rewriter.environment:
        decorations = {_WRAP_DECORATIONS[flag]: ir.unit for flag in getattr(op, "overflow", ())}
    return _INSTRUCTIONS[type(op)].create(operands, rewriter.result_types, decorations)


def _lowest_may_leave_rest(lhs: ir.Value, rhs: ir.Value) -> bool:
    """MLIR takes x == |x| to mean x >= 0, which gives the lowest integer's remainder no sign."""
    divides_it = lhs is rhs or (integer_of(rhs) or 0).bit_count() == 1
    return not divides_it and integer_of(lhs) in (None, -1 << width_of(lhs.type) - 1)


@patterns.add
def lower_remsi(op: arith.RemSI, rewriter: SpirvRewriter) -> Rewrite:
    """x % y -> r if x >= 0 else -r, where r = |x| umod |y|

    Vulkan leaves `SRem` undefined for negative operands.
    """
    absolute = rewriter.library("SAbs", "s_abs")
    lhs, rhs = _read_operands(op, rewriter)
    size = rewriter.make(absolute, lhs)
    rest = rewriter.make(spirv.UMod, size, rewriter.make(absolute, rhs))
    if _lowest_may_leave_rest(lhs, rhs):
        is_positive = rewriter.make(spirv.SGreaterThanEqual, lhs, rewriter.filled(0, lhs.type))
    else:
        is_positive = rewriter.make(spirv.IEqual, lhs, size)
    return rewriter.make(spirv.Select, is_positive, rest, rewriter.make(spirv.SNegate, rest))


def extremum(kind: str, lhs: ir.Value, rhs: ir.Value, no_nan: bool, to: SpirvRewriter) -> ir.Value:
    """What the `arith` op called `kind` gives."""
    function, skips_nan = to.library(*_EXTREMA[kind]), kind.endswith("numf")
    result = to.make(function, lhs, rhs)
    if no_nan or kind.endswith("i") or (skips_nan and function in spirv.CL.values()):
        return result
    tests = [to.make(spirv.IsNan, value) for value in (lhs, rhs)]
    for is_nan, value in zip(tests, (rhs, lhs) if skips_nan else (lhs, rhs), strict=True):
        result = to.make(spirv.Select, is_nan, value, result)
    return result


@patterns.add(root=[registry.ops[f"arith.{kind}"] for kind in _EXTREMA])
def lower_extremum(op: ir.Op, rewriter: SpirvRewriter) -> Rewrite:
    """max(x, y) -> the library's, and then the operand that a NaN calls for"""
    kind = op.name.removeprefix("arith.")
    rewriter.library(*_EXTREMA[kind])
    lhs, rhs = _read_operands(op, rewriter)
    return extremum(kind, lhs, rhs, "nnan" in getattr(op, "fastmath", ()), rewriter)


def _halves(kind: type[ir.Op], rewriter: SpirvRewriter) -> tuple[ir.Value, ir.Value]:
    lhs, rhs = rewriter.numbers()
    element = ir.element_type(rewriter.root.operands[0].type)
    if element is ir.i1 or rewriter.is_widened(element):
        raise Decline(f"the target has no arithmetic that overflows where '{element}' does")
    pair = rewriter.make(kind, lhs, rhs, to=spirv.StructType.of(lhs.type, lhs.type))
    return rewriter.part(pair, 0), rewriter.part(pair, 1)


@patterns.add
def lower_extended_sum(op: arith.AddUIExtended, rewriter: SpirvRewriter) -> Rewrite:
    """addui_extended(x, y) -> s, c == 1, where (s, c) = IAddCarry(x, y)"""
    total, carry = _halves(spirv.IAddCarry, rewriter)
    return total, rewriter.make(spirv.IEqual, carry, rewriter.filled(1, carry.type))


@patterns.add
def lower_extended_product(
    op: arith.MulSIExtended | arith.MulUIExtended, rewriter: SpirvRewriter
) -> Rewrite:
    """mul_extended(x, y) -> the two members of MulExtended(x, y)"""
    is_signed = isinstance(op, arith.MulSIExtended)
    return _halves(spirv.SMulExtended if is_signed else spirv.UMulExtended, rewriter)
