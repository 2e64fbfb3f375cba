"""The flags and predicates that arithmetic ops carry."""

from irkit import ir
from irkit.define import Flags, IntEnum, Promises


class FastMathAttr(Promises, name="arith.fastmath"):
    cases = ("reassoc", "nnan", "ninf", "nsz", "arcp", "contract", "afn")
    mlir_name = "::mlir::arith::FastMathFlags"
    everything = "fast"
    separator = ","


class OverflowAttr(Promises, name="arith.overflow"):
    cases = ("nsw", "nuw")
    mlir_name = "::mlir::arith::IntegerOverflowFlags"


FastMath = Flags(FastMathAttr, "Floating point fast math flags")
Overflow = Flags(OverflowAttr, "Integer overflow arith flags")
IntegerPredicate = IntEnum("eq ne slt sle sgt sge ult ule ugt uge")
FloatPredicate = IntEnum("false oeq ogt oge olt ole one ord ueq ugt uge ult ule une uno true")
RoundingMode = IntEnum(
    "to_nearest_even downward upward toward_zero to_nearest_away",
    "Floating point rounding mode",
    ir.i32,
)
AtomicKind = IntEnum(
    "addf addi andi assign maximumf maxnumf maxs maxu minimumf minnumf mins minu mulf muli ori xori"
)
