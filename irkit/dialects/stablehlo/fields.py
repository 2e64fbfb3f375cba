"""What the operands and attributes of StableHLO's ops may be."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from irkit import ir
from irkit.define import (
    I1,
    AnyFloat,
    AnyInteger,
    Constraint,
    Enum,
    Index,
    attribute,
    instance_of,
    kinds,
    tensor_of,
)
from irkit.dialects.stablehlo.attributes import Axes, PrecisionAttr, TokenType, spell
from irkit.text import Parser

_Foreign = instance_of(ir.OpaqueType, "quantized")
_Integer = AnyInteger.where("integer", lambda type: type is not ir.i1)
_Complex = instance_of(ir.ComplexType, "complex")

Tensor = tensor_of(I1 | _Integer | AnyFloat | _Complex | Index | _Foreign).called("a tensor")
Booleans = tensor_of(I1)
Integers = tensor_of(_Integer | Index).called("tensor of integer values")
Bits = tensor_of(AnyInteger).called("tensor of boolean or integer values")
Floats = tensor_of(AnyFloat | _Foreign)
Inexact = tensor_of(AnyFloat | _Complex | _Foreign)
Numbers = tensor_of(_Integer | AnyFloat | _Complex | _Foreign)
Complexes = tensor_of(_Complex)
Token = instance_of(TokenType, "token")
Tuple = instance_of(ir.TupleType, "tuple")


def _of_rank(constraint: Constraint, rank: int) -> Constraint:
    return constraint.where(
        f"{rank}D {constraint.summary.removeprefix('a ')}",
        lambda type: not isinstance(type, ir.TensorType) or type.rank == rank,
    )


Scalar, ScalarBoolean, ScalarInteger = (_of_rank(c, 0) for c in (Tensor, Booleans, Integers))
Sizes = _of_rank(Integers, 1)


class _List(kinds.DenseArray):
    """Until 2024 these were dense tensors, and files that spell them so still load."""

    def stores(self, attribute: ir.Attribute) -> bool:
        if isinstance(attribute, ir.DenseElementsAttr):
            return attribute.type.element is self.element
        return super().stores(attribute)

    def unwrap(self, attribute: Any) -> Axes:
        is_old = isinstance(attribute, ir.DenseElementsAttr)
        return tuple(attribute.expanded() if is_old else attribute.values)

    def format(self, attribute: Any) -> str:
        return spell(self.unwrap(attribute))


class _Pairs(kinds.Kind):
    """A `tensor<Nx2xi64>`, which shows as pairs."""

    def wrap(self, value: Iterable[Iterable[int]]) -> ir.Attribute:
        flat = [number for pair in value for number in pair]
        return ir.DenseElementsAttr.of(ir.TensorType((len(flat) // 2, 2), ir.i64), flat)

    def unwrap(self, attribute: ir.DenseElementsAttr) -> tuple[tuple[int, int], ...]:
        flat = attribute.expanded()
        return tuple(zip(flat[::2], flat[1::2], strict=True))


class _Precisions(kinds.ArrayOf):
    def parse(self, parser: Parser) -> ir.Attribute:
        return self.wrap(parser.bracketed("[", lambda: self.item.parse(parser), "]"))

    def format(self, attribute: ir.ArrayAttr) -> str:
        return f"[{', '.join(self.unwrap(attribute))}]"


class _Float(kinds.Kind):
    def wrap(self, value: float) -> ir.Attribute:
        return ir.FloatAttr(ir.f32, ir.f32.format.encode(value))

    def unwrap(self, attribute: ir.FloatAttr) -> float:
        return attribute.value


Dims, Switches = _List(ir.i64), _List(ir.i1)
Pairs = _Pairs("64-bit integer elements", ir.DenseElementsAttr).requiring(
    "64-bit integer elements of shape Nx2",
    lambda pairs: pairs.type.element is ir.i64 and pairs.type.shape[1:] == (2,),
)
Precisions = _Precisions(Enum(PrecisionAttr, "precision", bare=True), "array of precisions")
Float = _Float("float attribute", ir.FloatAttr)


def record(cls: type[ir.Attribute]) -> kinds.Kind:
    return kinds.Stripped(cls, f"a #{cls.mnemonic} attribute")


def implied(kind: kinds.Kind, default: Any = None, *, kw_only: bool = True) -> Any:
    """An attribute that may be left out, and then reads as `default`."""
    return attribute(kind, default=default, stored=False, kw_only=kw_only)
