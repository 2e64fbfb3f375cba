"""Constraints on the types of operands and results. Their summaries are MLIR's words."""

from __future__ import annotations

import builtins
from typing import TYPE_CHECKING, NamedTuple

from irkit import ir

if TYPE_CHECKING:
    from collections.abc import Callable


class Constraint(NamedTuple):
    summary: str
    """Completes "operand #0 must be ..."."""
    accepts: Callable[[ir.Type], bool]
    exact: ir.Type | None = None
    """The only type it accepts, which the syntax then need not spell."""
    variable: str | None = None
    """Fields whose constraints share a variable must have the same type."""
    kind: type[ir.Type] | None = None
    """The class of every type it accepts, where the parser should refuse any other."""

    def __or__(self, other: Constraint) -> Constraint:
        return Constraint(
            f"{self.summary} or {other.summary}", lambda t: self.accepts(t) or other.accepts(t)
        )

    def called(self, summary: str) -> Constraint:
        return self._replace(summary=summary)

    def where(self, summary: str, test: Callable[..., bool]) -> Constraint:
        """A narrower constraint. `test` sees only types that this one accepts."""
        return Constraint(summary, lambda t: self.accepts(t) and test(t), kind=self.kind)

    def shared(self, variable: str = "T") -> Constraint:
        return self._replace(variable=variable)


def _parsed_as(kind: type[ir.Type]) -> type[ir.Type] | None:
    concrete = ir.VectorType, ir.MemRefType, ir.FunctionType, ir.IndexType, ir.IntegerType
    return kind if kind in concrete else None


def exactly(type: ir.Type, summary: str | None = None) -> Constraint:
    return Constraint(
        summary or str(type), lambda t: t is type, type, kind=_parsed_as(builtins.type(type))
    )


def instance_of(kind: type[ir.Type], summary: str) -> Constraint:
    return Constraint(summary, lambda t: isinstance(t, kind), kind=_parsed_as(kind))


def _container(kind: type[ir.ShapedType], noun: str, element: Constraint) -> Constraint:
    return Constraint(
        f"{noun} of {element.summary} values",
        lambda t: isinstance(t, kind) and element.accepts(t.element),
        kind=_parsed_as(kind),
    )


def vector_of(element: Constraint) -> Constraint:
    """A vector of any rank, 0 included."""
    return _container(ir.VectorType, "vector", element)


def tensor_of(element: Constraint) -> Constraint:
    return _container(ir.BaseTensorType, "tensor", element)


def memref_of(element: Constraint) -> Constraint:
    """A ranked memref."""
    return _container(ir.MemRefType, "memref", element)


def like(element: Constraint, summary: str) -> Constraint:
    """A scalar, or a vector or tensor of such scalars."""
    return (element | vector_of(element) | tensor_of(element)).called(summary)


AnyType = Constraint("any type", lambda _: True)
T = AnyType.shared()

Index = exactly(ir.index)
I1, I8, I16, I32, I64 = (
    exactly(type, f"{type.width}-bit signless integer")
    for type in (ir.i1, ir.i8, ir.i16, ir.i32, ir.i64)
)
AnyInteger = instance_of(ir.IntegerType, "integer")
SignlessInteger = AnyInteger.where("signless integer", lambda t: not t.signedness)
SignlessIntegerOrIndex = SignlessInteger | Index
AnyFloat = instance_of(ir.FloatType, "floating-point")
AnyFunction = instance_of(ir.FunctionType, "function type")

BoolLike = like(I1, "bool-like")
IndexLike = like(Index, "index-like")
SignlessIntegerLike = like(SignlessIntegerOrIndex, "signless-integer-like")
FloatLike = like(AnyFloat, "floating-point-like")

AnyShaped = _container(ir.ShapedType, "shaped", AnyType)
AnyVector = vector_of(AnyType)
AnyTensor = tensor_of(AnyType)
RankedTensor = _container(ir.TensorType, "ranked tensor", AnyType)
AnyMemRef = memref_of(AnyType)
RankedOrUnrankedMemRef = _container(ir.BaseMemRefType, "ranked or unranked memref", AnyType)
