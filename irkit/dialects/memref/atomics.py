"""Ops that read, change and write an element in one indivisible step."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Self

from irkit import ir
from irkit.define import (
    AnyFloat,
    Derived,
    HasParent,
    ImplicitTerminator,
    Index,
    Invalid,
    Op,
    Pure,
    ReturnLike,
    SignlessInteger,
    Value,
    attribute,
    memref_of,
    operand,
    region,
    returns,
    signature_only,
    variadic,
)
from irkit.dialects.arith.attributes import AtomicKind
from irkit.dialects.memref.types import ranked
from irkit.text import Parser, Printer

Number = SignlessInteger | AnyFloat

_FLOAT_KINDS = ("addf", "maximumf", "minimumf", "mulf")
_INTEGER_KINDS = ("addi", "andi", "maxs", "maxu", "mins", "minu", "muli", "ori", "xori")


class AtomicRMW(Op, name="memref.atomic_rmw"):
    """Combines an element with a value, and gives what the element was before.

    %old = memref.atomic_rmw addf %x, %row[%i] : (f32, memref<8xf32>) -> f32
    """

    kind: str = attribute(AtomicKind)
    value: Value = operand(Number.shared())
    memref: Value = operand(memref_of(Number))
    indices: Sequence[Value] = variadic(Index, default=())
    result: Value = returns(Number.shared())
    syntax = """$kind $value `,` $memref `[` $indices `]` attr-dict
        `:` `(` type($value) `,` type($memref) `)` `->` type($result)"""
    rules = (
        Derived("value", "memref", ir.element_type, "value type matches element type of memref"),
    )
    effects = ir.READ | ir.WRITE

    @signature_only
    def verify(self) -> None:
        if len(self.indices) != ranked(self.memref).rank:
            raise Invalid("expects the number of subscripts to be equal to memref rank")
        is_float = isinstance(self.value.type, ir.FloatType)
        if self.kind in (_INTEGER_KINDS if is_float else _FLOAT_KINDS):
            wanted = "an integer" if is_float else "a floating-point"
            raise Invalid(f"with kind '{self.kind}' expects {wanted} type", culprit=self.value)


class GenericAtomicRMW(ImplicitTerminator, name="memref.generic_atomic_rmw"):
    """Replaces an element with what the body computes from it. The body may not touch memory.

    %r = memref.generic_atomic_rmw %row[%i] : memref<8xf32> {
    ^bb0(%old: f32):
      memref.atomic_yield %x : f32
    }
    """

    memref: Value = operand(memref_of(Number))
    indices: Sequence[Value] = variadic(Index)
    body: ir.Region = region(key="atomic_body")
    result: Value = returns(Number)
    rules = (
        Derived("result", "memref", ir.element_type, "result type matches element type of memref"),
    )
    terminator = "memref.atomic_yield"
    effects = ir.READ | ir.WRITE

    def verify(self) -> None:
        if self.body.is_empty or len(self.body.arguments) != 1:
            raise Invalid("expected single number of entry block arguments")
        if self.body.arguments[0].type is not self.result.type:
            raise Invalid("expected block argument of the same type result type")
        for op in self.walk("post")[:-1]:
            if op.own_effects():
                message = (
                    f"body of '{self.name}' should contain only operations with no side effects"
                )
                raise Invalid(message, at=op, bare=True)

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        memref, indices = parser.operand(), parser.operands("[]")
        type = parser.colon_type()
        operands = [parser.resolve(memref, type), *parser.resolve_all(indices, ir.index)]
        body = parser.region()
        return cls.create(operands, [ir.element_type(type)], parser.attr_dict(), [body])

    def format(self, printer: Printer) -> str:
        return (
            f" {printer.value(self.memref)}[{printer.values(self.indices)}] : "
            f"{self.memref.type.asm} {printer.region(self.body)}{printer.attr_dict(self)}"
        )


class AtomicYield(HasParent, Pure, ReturnLike, name="memref.atomic_yield"):
    """Gives the new element in a `memref.generic_atomic_rmw`."""

    value: Value = operand(key="result")
    syntax = "$value attr-dict `:` type($value)"
    parents = ("memref.generic_atomic_rmw",)

    def verify(self) -> None:
        parent = self.parent
        if parent is not None and parent.results and parent.results[0].type is not self.value.type:
            raise Invalid(
                f"types mismatch between yield op: '{self.value.type}' "
                f"and its parent: '{parent.results[0].type}'",
                culprit=self.value,
            )
