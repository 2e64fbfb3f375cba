"""Named ops that compute each element of their result by itself."""

from __future__ import annotations

from collections.abc import Sequence
from typing import ClassVar

from irkit import ir
from irkit.define import Invalid, Value, attribute
from irkit.dialects.linalg.attributes import ARITIES, ElementwiseKind
from irkit.dialects.linalg.maps import element_of, projection, shape_of
from irkit.dialects.linalg.named import Casting, LaidOut, Layout, Named, Remappable, example
from irkit.dialects.linalg.scalars import Scalars
from irkit.dialects.linalg.structured import Index
from irkit.text import Parser


class AllParallel(Named):
    """Has a parallel loop for each dimension of its init."""

    @property
    def iterator_types(self) -> Sequence[str]:
        return ("parallel",) * len(shape_of(self._operands[-1]) if self._operands else ())


class Pointwise(AllParallel):
    """Takes operands of any one shape, and scalars."""

    @property
    def indexing_maps(self) -> Sequence[ir.AffineMap]:
        rank = len(self.iterator_types)
        return [projection(rank, range(rank) if shape_of(v) else ()) for v in self._operands]


class Fill(Pointwise, name="linalg.fill"):
    """Sets every element to one value.

    linalg.fill ins(%x : f32) outs(%row : memref<8xf32>)
    """

    arity = 1

    def compute(self, scalars: Scalars, inputs: Sequence[Value], init: Value) -> Value:
        return inputs[0]

    def version_fault(self) -> str | None:
        if len(self._operands) == 2:
            value, init = self._operands
            if element_of(value) is not element_of(init):
                return "the value is not of the element type, to which older versions convert it"
        return super().version_fault()

    def verify(self) -> None:
        if len(self.inputs) != 1 or len(self.inits) != 1:
            raise Invalid("expected op with 1 input and 1 output", bare=True)
        value, element = self.inputs[0].type, element_of(self.inits[0])
        if isinstance(value, ir.BaseTensorType | ir.BaseMemRefType):
            raise Invalid("expected op with scalar input", bare=True)
        if value is not element:
            raise Invalid(
                f"expected fill value type ('{value}') to match output element type ('{element}')"
            )


class Copy(Pointwise, Casting, name="linalg.copy"):
    """The input, converted to the element type of the init.

    linalg.copy ins(%row : memref<8xf32>) outs(%row : memref<8xf32>)
    """

    arity = 1

    def compute(self, scalars: Scalars, inputs: Sequence[Value], init: Value) -> Value:
        return scalars.cast(inputs[0], init.type, self.cast == "cast_unsigned")


class FillRng2D(LaidOut, name="linalg.fill_rng_2d"):
    """Fills a matrix with pseudo-random numbers, given a minimum, a maximum and a seed.

    %one = arith.constant 1.0 : f64
    linalg.fill_rng_2d ins(%one, %one, %a : f64, f64, i32) outs(%m : memref<8x8xf32>)
    """

    layout = Layout(",,->mn")

    def compute(self, scalars: Scalars, inputs: Sequence[Value], init: Value) -> Value:
        (low, high, state), apply, cast = inputs, scalars.apply, scalars.cast

        def constant(number: int, type: ir.Type) -> Value:
            return cast(scalars.constant(ir.i64, number), type)

        offset = constant(2**31 - 1, ir.f64)
        column, row = (cast(scalars.add(Index(dim)), ir.i32) for dim in (1, 0))
        for counter in row, column:  # a step of a linear congruential generator for each
            state = apply("mul", apply("add", counter, state), constant(1103515245, ir.i32))
            state = apply("add", state, constant(12345, ir.i32))
        random = apply("add", offset, cast(state, ir.f64))
        scale = apply("mul", apply("sub", high, low), scalars.constant(ir.f64, 2.3283064e-10))
        return cast(apply("add", apply("mul", random, scale), low), init.type)


class Elementwise(AllParallel, Remappable, name="linalg.elementwise"):
    """Applies the function `kind`. Indexing maps can transpose and broadcast the inputs.

    linalg.elementwise kind=#linalg.elementwise_kind<exp>
        ins(%row : memref<8xf32>) outs(%row : memref<8xf32>)
    """

    kind: str = attribute(ElementwiseKind)

    @property
    def arity(self) -> int:
        return ARITIES[self.kind]

    def default_maps(self) -> Sequence[ir.AffineMap]:
        return [ir.AffineMap.identity(len(self.iterator_types))] * (self.arity + 1)

    def compute(self, scalars: Scalars, inputs: Sequence[Value], init: Value) -> Value:
        return scalars.apply(self.kind, *inputs)

    @classmethod
    def parse_prefix(cls, parser: Parser) -> dict[str, ir.Attribute]:
        parser.expect("kind")
        parser.expect("=")
        if not ElementwiseKind.stores(kind := parser.attribute()):
            raise parser.op_error("expected ElementwiseKind attribute")
        return {"kind": kind, **super().parse_prefix(parser)}

    def format_prefix(self) -> str:
        return f" kind={self.attributes['kind'].asm}{super().format_prefix()}"


class Arithmetic(Pointwise):
    """Applies one scalar function, with no casts."""

    function: ClassVar[str]

    @property
    def arity(self) -> int:
        return ARITIES[self.function]

    def compute(self, scalars: Scalars, inputs: Sequence[Value], init: Value) -> Value:
        return scalars.apply(self.function, *inputs)


def _define(name: str, summary: str, function: str = "") -> type[Arithmetic]:
    types = [f"memref<8x{'i32' if 'unsigned' in name else 'f32'}>"] * (
        ARITIES[function or name] + 1
    )
    types[0] = "memref<8xi1>" if name == "select" else types[0]

    class Member(Arithmetic, name=f"linalg.{name}"):
        __doc__ = f"{summary}, element by element." + example(f"linalg.{name}", types)

    Member.function = function or name
    Member.__name__ = Member.__qualname__ = name.title().replace("_", "")
    return Member


Abs = _define("abs", "The absolute value")
Ceil = _define("ceil", "Rounds up")
Erf = _define("erf", "The error function")
Exp = _define("exp", "The exponential")
Floor = _define("floor", "Rounds down")
Log = _define("log", "The natural logarithm")
Negf = _define("negf", "The negation")
Reciprocal = _define("reciprocal", "`1 / x`")
Round = _define("round", "Rounds to the nearest integer, and ties away from zero")
Rsqrt = _define("rsqrt", "`1 / sqrt(x)`")
Sqrt = _define("sqrt", "The square root")
Square = _define("square", "`x * x`")
Tanh = _define("tanh", "The hyperbolic tangent")
Add = _define("add", "The sum")
Sub = _define("sub", "The difference")
Mul = _define("mul", "The product")
Div = _define("div", "The signed quotient")
DivUnsigned = _define("div_unsigned", "The unsigned quotient")
Max = _define("max", "The signed maximum", "max_signed")
Min = _define("min", "The signed minimum", "min_signed")
Powf = _define("powf", "The first input to the power of the second")
Select = _define("select", "The second input where the first is true, and otherwise the third")
