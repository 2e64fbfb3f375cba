"""The enumerations that vector ops carry."""

from irkit import ir
from irkit.define import Enum, EnumAttr, kinds

_FLOAT_KINDS = ("minnumf", "maxnumf", "maximumf", "minimumf")


class CombiningKindAttr(EnumAttr, name="vector.kind"):
    mlir_name = "::mlir::vector::CombiningKind"
    cases = (
        *("add", "mul", "minui", "minsi", "minnumf", "maxui", "maxsi", "maxnumf"),
        *("and", "or", "xor", "maximumf", "minimumf"),
    )


class IteratorTypeAttr(EnumAttr, name="vector.iterator_type"):
    mlir_name = "::mlir::vector::IteratorType"
    cases = ("parallel", "reduction")


class PunctuationAttr(EnumAttr, name="vector.punctuation"):
    mlir_name = "::mlir::vector::PrintPunctuation"
    cases = ("no_punctuation", "newline", "comma", "open", "close")


CombiningKind = Enum(
    CombiningKindAttr, "Kind of combining function for contractions and reductions"
)
IteratorTypes = kinds.ArrayOf(
    Enum(IteratorTypeAttr, "Iterator type"), "Iterator type should be an enum."
)
Punctuation = Enum(PunctuationAttr, "Punctuation for separating vectors or vector elements")


def can_combine(kind: str, type: ir.Type) -> bool:
    """Whether a combining kind applies to scalars of a type."""
    if isinstance(type, ir.FloatType):
        return kind in ("add", "mul", *_FLOAT_KINDS)
    return isinstance(type, ir.IntegerType | ir.IndexType) and kind not in _FLOAT_KINDS
