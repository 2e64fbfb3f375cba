"""Special functions, `top_k` and constants."""

from __future__ import annotations

from collections.abc import Sequence

from irkit import ir
from irkit.define import NoEffects, Pure, Value, attribute, kinds, operand, returns
from irkit.dialects.stablehlo.elementwise import Uniform
from irkit.dialects.stablehlo.families import Inferred, element, require, shape, tensor
from irkit.dialects.stablehlo.fields import Floats, Inexact, Integers, Numbers, Tensor
from irkit.dialects.stablehlo.numerics import NamesResults
from irkit.dialects.stablehlo.shapes import Literal


class Unary(Uniform):
    input: Value = operand(Inexact, key="operand")
    result: Value = returns(Tensor)
    syntax = "$input attr-dict `:` type($input) `->` type($result)"


class RealUnary(Unary):
    input: Value = operand(Floats, key="operand")


class Classifying(RealUnary):
    @staticmethod
    def result_element(type: ir.Type) -> ir.Type:
        return ir.i1


class Binary(Uniform):
    lhs: Value = operand(Floats)
    rhs: Value = operand(Tensor)
    result: Value = returns(Tensor)
    syntax = "$lhs `,` $rhs attr-dict `:` type($lhs) `,` type($rhs) `->` type($result)"


class Acos(Unary, name="chlo.acos"):
    """The inverse cosine.

    %r = chlo.acos %u : tensor<4xf32> -> tensor<4xf32>
    """


class Acosh(Unary, name="chlo.acosh"):
    """The inverse hyperbolic cosine.

    %r = chlo.acosh %u : tensor<4xf32> -> tensor<4xf32>
    """


class Asin(Unary, name="chlo.asin"):
    """The inverse sine.

    %r = chlo.asin %u : tensor<4xf32> -> tensor<4xf32>
    """


class Asinh(Unary, name="chlo.asinh"):
    """The inverse hyperbolic sine.

    %r = chlo.asinh %u : tensor<4xf32> -> tensor<4xf32>
    """


class Atan(Unary, name="chlo.atan"):
    """The inverse tangent.

    %r = chlo.atan %u : tensor<4xf32> -> tensor<4xf32>
    """


class Atanh(Unary, name="chlo.atanh"):
    """The inverse hyperbolic tangent.

    %r = chlo.atanh %u : tensor<4xf32> -> tensor<4xf32>
    """


class Conj(Unary, name="chlo.conj"):
    """The complex conjugate.

    %r = chlo.conj %u : tensor<4xf32> -> tensor<4xf32>
    """


class Cosh(Unary, name="chlo.cosh"):
    """The hyperbolic cosine.

    %r = chlo.cosh %u : tensor<4xf32> -> tensor<4xf32>
    """


class Sinh(Unary, name="chlo.sinh"):
    """The hyperbolic sine.

    %r = chlo.sinh %u : tensor<4xf32> -> tensor<4xf32>
    """


class Tan(Unary, name="chlo.tan"):
    """The tangent.

    %r = chlo.tan %u : tensor<4xf32> -> tensor<4xf32>
    """


class BesselI1e(RealUnary, name="chlo.bessel_i1e"):
    """The modified Bessel function of order 1, times exp(-abs(x)).

    %r = chlo.bessel_i1e %u : tensor<4xf32> -> tensor<4xf32>
    """


class Digamma(RealUnary, name="chlo.digamma"):
    """The derivative of `lgamma`.

    %r = chlo.digamma %u : tensor<4xf32> -> tensor<4xf32>
    """


class Erf(RealUnary, name="chlo.erf"):
    """The error function.

    %r = chlo.erf %u : tensor<4xf32> -> tensor<4xf32>
    """


class ErfInv(RealUnary, name="chlo.erf_inv"):
    """The inverse of the error function.

    %r = chlo.erf_inv %u : tensor<4xf32> -> tensor<4xf32>
    """


class Erfc(RealUnary, name="chlo.erfc"):
    """1 - erf(x), accurate for large x.

    %r = chlo.erfc %u : tensor<4xf32> -> tensor<4xf32>
    """


class Lgamma(RealUnary, name="chlo.lgamma"):
    """The logarithm of the magnitude of the gamma function.

    %r = chlo.lgamma %u : tensor<4xf32> -> tensor<4xf32>
    """


class IsInf(Classifying, name="chlo.is_inf"):
    """Whether it is infinite.

    %r = chlo.is_inf %u : tensor<4xf32> -> tensor<4xi1>
    """


class IsNegInf(Classifying, name="chlo.is_neg_inf"):
    """Whether it is minus infinity.

    %r = chlo.is_neg_inf %u : tensor<4xf32> -> tensor<4xi1>
    """


class IsPosInf(Classifying, name="chlo.is_pos_inf"):
    """Whether it is plus infinity.

    %r = chlo.is_pos_inf %u : tensor<4xf32> -> tensor<4xi1>
    """


class NextAfter(Binary, name="chlo.next_after"):
    """The float next to `lhs`, in the direction of `rhs`.

    %r = chlo.next_after %u, %u : tensor<4xf32>, tensor<4xf32> -> tensor<4xf32>
    """


class Polygamma(Binary, name="chlo.polygamma"):
    """Derivative number `lhs` of `digamma`, at `rhs`.

    %r = chlo.polygamma %u, %u : tensor<4xf32>, tensor<4xf32> -> tensor<4xf32>
    """


class Zeta(Binary, name="chlo.zeta"):
    """Hurwitz's zeta function: the sum of (k + rhs) ** -lhs over k from 0.

    %r = chlo.zeta %u, %u : tensor<4xf32>, tensor<4xf32> -> tensor<4xf32>
    """


class Square(Unary, name="chlo.square"):
    """x * x.

    %r = chlo.square %u : tensor<4xf32> -> tensor<4xf32>
    """

    input: Value = operand(Numbers, key="operand")


class MulHi(Binary, name="chlo.mulhi"):
    """The upper half of the full product.

    %r = chlo.mulhi %n, %n : tensor<4xi32>, tensor<4xi32> -> tensor<4xi32>
    """

    lhs: Value = operand(Integers)


class Constant(Literal, name="chlo.constant"):
    """A tensor that is written out.

    %r = chlo.constant dense<[1, 2]> : tensor<2xi32>
    """


class ConstantLike(Pure, Inferred, name="chlo.constant_like"):
    """One number, in the shape of the operand.

    %r = "chlo.constant_like"(%u) {value = 1.0 : f32} : (tensor<4xf32>) -> tensor<4xf32>
    """

    input: Value = operand(Tensor, key="operand")
    value: ir.TypedAttribute = attribute(kinds.TypedValue)
    result: Value = returns(Tensor)

    def infer(self) -> ir.Type:
        return tensor(shape(self.input), self.value.type)


class TopK(NoEffects, Inferred, NamesResults, name="chlo.top_k"):
    """The `k` greatest along the last dimension, and their indices. Of equals the first wins.

    %r:2 = chlo.top_k(%u, k = 2) : tensor<4xf32> -> (tensor<2xf32>, tensor<2xi32>)
    """

    input: Value = operand(Tensor, key="operand")
    k: int = attribute(kinds.Int64)
    values: Value = returns(Tensor)
    indices: Value = returns(Integers)
    syntax = """`(` $input `,` `k` `=` $k `)` attr-dict `:`
        type($input) `->` `(` type($values) `,` type($indices) `)`"""

    def infer(self) -> Sequence[ir.Type]:
        require(sizes := shape(self.input), "expects at least one dimension")
        is_there = self.k >= 0 and (sizes[-1] == ir.DYNAMIC or self.k <= sizes[-1])
        require(is_there, f"cannot take {self.k} elements from the last dimension")
        return [tensor((*sizes[:-1], self.k), type) for type in (element(self.input), ir.i32)]
