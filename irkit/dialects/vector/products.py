"""Ops that multiply vectors and accumulate the products."""

from __future__ import annotations

from typing import Self

from irkit import ir
from irkit.define import (
    AnyFloat,
    Derived,
    Elementwise,
    Invalid,
    Pure,
    Value,
    attribute,
    operand,
    optional,
    returns,
    signature_only,
    vector_of,
)
from irkit.dialects.vector.attributes import CombiningKind, can_combine
from irkit.dialects.vector.masks import Maskable
from irkit.dialects.vector.shapes import (
    RankedVector,
    dims_of,
    mask_for,
    same_element,
    vector_type,
    vector_with,
)
from irkit.ir.attributes import spell_entries
from irkit.text import Parser, Printer

Floats = vector_of(AnyFloat).shared()


class FMA(Pure, Elementwise, name="vector.fma"):
    """`lhs * rhs + acc` on each element, rounded once.

    %r = vector.fma %v, %w, %v : vector<4xf32>
    """

    lhs: Value = operand(Floats)
    rhs: Value = operand(Floats)
    acc: Value = operand(Floats)
    result: Value = returns(Floats)
    syntax = "$lhs `,` $rhs `,` $acc attr-dict `:` type($lhs)"


def outer_type(lhs: ir.VectorType, rhs: ir.Type) -> ir.VectorType:
    return vector_with(dims_of(lhs)[:1] + dims_of(rhs)[:1], lhs.element)


class OuterProduct(Pure, Maskable, name="vector.outerproduct"):
    """Multiplies each element of a vector by a scalar, or by each element of another vector.
    The products are combined with the accumulator if there is one.

    %r = vector.outerproduct %v, %w : vector<4xf32>, vector<4xf32>
    """

    lhs: Value = operand(RankedVector)
    rhs: Value = operand()
    acc: Value | None = optional(RankedVector, default=None)
    kind: str = attribute(CombiningKind, default="add")
    result: Value = returns(RankedVector)
    rules = (
        same_element("lhs", "result", "lhs operand and result"),
        same_element("rhs", "result", "rhs operand and result"),
        Derived("result", ("lhs", "rhs"), outer_type),
    )

    def mask_type(self) -> ir.VectorType:
        return mask_for(self.result)

    @signature_only
    def verify(self) -> None:
        lhs, rhs, result = vector_type(self.lhs), self.rhs.type, vector_type(self.result)
        rank = 2 if isinstance(rhs, ir.VectorType) else 1
        if lhs.rank != 1:
            raise Invalid("expected 1-d vector for operand #1", culprit=self.lhs)
        if isinstance(rhs, ir.VectorType) and rhs.rank != 1:
            raise Invalid("expected 1-d vector for operand #2", culprit=self.rhs)
        if result.rank != rank:
            raise Invalid(f"expected {rank}-d vector result")
        for number, dim in enumerate(dims_of(lhs) + dims_of(rhs), 1):
            if dim.size != result.shape[number - 1]:
                raise Invalid(f"expected #{number} operand dim to match result dim #{number}")
        if isinstance(rhs, ir.VectorType) and lhs.is_scalable and not rhs.is_scalable:
            raise Invalid("expected either both or only #2 operand dim to be scalable")
        if self.acc is not None and self.acc.type is not result:
            raise Invalid("expected operand #3 of same type as result type", culprit=self.acc)
        if not can_combine(self.kind, result.element):
            raise Invalid("unsupported outerproduct type")

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        uses, attributes, lhs = parser.operands(), parser.attr_dict(), parser.colon_type()
        parser.expect(",")
        rhs = parser.type()
        if len(uses) < 2:
            raise parser.op_error("expected at least 2 operands", parser.op_offset)
        if not isinstance(lhs, ir.VectorType):
            raise parser.op_error("expected vector type for operand #1", parser.op_offset)
        result = outer_type(lhs, rhs)
        types = [lhs, rhs, result][: len(uses)]
        return cls.create(parser.resolve_all(uses, types), [result], attributes)

    def format(self, printer: Printer) -> str:
        # Like MLIR, show the attributes only with an accumulator, and then the default kind too.
        attributes = "" if self.acc is None else f" {{{spell_entries(self.attributes.items())}}}"
        return f" {printer.values(self.operands)}{attributes} : {printer.types(self.operands[:2])}"
