"""The enumerations that linalg ops carry."""

from functools import lru_cache
from typing import Any

from irkit import ir
from irkit.define import Enum, EnumAttr, kinds


class IteratorTypeAttr(EnumAttr, name="linalg.iterator_type"):
    mlir_name = "::mlir::utils::IteratorType"
    cases = ("parallel", "reduction")


class TypeFnAttr(EnumAttr, name="linalg.type_fn"):
    mlir_name = "::mlir::linalg::TypeFn"
    cases = ("cast_signed", "cast_unsigned")


class UnaryFnAttr(EnumAttr, name="linalg.unary_fn"):
    mlir_name = "::mlir::linalg::UnaryFn"
    cases = (
        *("exp", "log", "abs", "ceil", "floor", "negf", "reciprocal", "round", "sqrt", "rsqrt"),
        *("square", "tanh", "erf"),
    )


class BinaryFnAttr(EnumAttr, name="linalg.binary_fn"):
    mlir_name = "::mlir::linalg::BinaryFn"
    cases = (
        *("add", "sub", "mul", "div", "div_unsigned", "max_signed", "min_signed"),
        *("max_unsigned", "min_unsigned", "powf"),
    )


class TernaryFnAttr(EnumAttr, name="linalg.ternary_fn"):
    mlir_name = "::mlir::linalg::TernaryFn"
    cases = ("select",)


ARITIES = {
    function: arity
    for arity, family in enumerate((UnaryFnAttr, BinaryFnAttr, TernaryFnAttr), 1)
    for function in family.cases
}
"""How many operands each scalar function takes."""


class ElementwiseKindAttr(EnumAttr, name="linalg.elementwise_kind"):
    mlir_name = "::mlir::linalg::ElementwiseKind"
    cases = tuple(ARITIES)


class _Remembered(kinds.ArrayOf):
    """Patterns read an op's maps and loops many times, and few distinct arrays occur."""

    def __init__(self, item: kinds.Kind, summary: str) -> None:
        super().__init__(item, summary)
        self._unwrap = lru_cache(maxsize=1024)(super().unwrap)

    def unwrap(self, attribute: ir.ArrayAttr) -> tuple[Any, ...]:
        return self._unwrap(attribute)


def _numbered(cls: type[EnumAttr]) -> Enum:
    numbers = ", ".join(map(str, range(len(cls.cases))))
    return Enum(cls, f"allowed 32-bit signless integer cases: {numbers}")


TypeFn, ElementwiseKind = _numbered(TypeFnAttr), _numbered(ElementwiseKindAttr)
IteratorTypes = _Remembered(_numbered(IteratorTypeAttr), "Iterator type should be an enum.")
Maps = _Remembered(kinds.Map, "AffineMap array attribute")
