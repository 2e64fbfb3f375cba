"""The elementwise ops that add nothing to their family but a name."""

from irkit.define import Commutative
from irkit.dialects.stablehlo.elementwise import (
    Approximate,
    Arithmetic,
    Binary,
    Bitwise,
    Counting,
    Rounding,
    Shift,
    ToReal,
    Unary,
)


class Abs(ToReal, name="stablehlo.abs"):
    """The magnitude.

    %r = stablehlo.abs %u : tensor<4xf32>
    """


class Real(ToReal, name="stablehlo.real"):
    """The real part.

    %r = stablehlo.real %u : tensor<4xf32>
    """


class Imag(ToReal, name="stablehlo.imag"):
    """The imaginary part, which is zero for a real number.

    %r = stablehlo.imag %u : tensor<4xf32>
    """


class Negate(Unary, name="stablehlo.negate"):
    """Zero minus the element. Integers wrap.

    %r = stablehlo.negate %u : tensor<4xf32>
    """


class Sign(Unary, name="stablehlo.sign"):
    """The element over its magnitude. Zeros and NaN stay as they are.

    %r = stablehlo.sign %u : tensor<4xf32>
    """


class Ceil(Rounding, name="stablehlo.ceil"):
    """Rounds up.

    %r = stablehlo.ceil %u : tensor<4xf32>
    """


class Floor(Rounding, name="stablehlo.floor"):
    """Rounds down.

    %r = stablehlo.floor %u : tensor<4xf32>
    """


class RoundNearestAfz(Rounding, name="stablehlo.round_nearest_afz"):
    """Rounds to the nearest integer, and ties away from zero.

    %r = stablehlo.round_nearest_afz %u : tensor<4xf32>
    """


class RoundNearestEven(Rounding, name="stablehlo.round_nearest_even"):
    """Rounds to the nearest integer, and ties to the even one.

    %r = stablehlo.round_nearest_even %u : tensor<4xf32>
    """


class CountLeadingZeros(Counting, name="stablehlo.count_leading_zeros"):
    """How many zero bits stand above the highest one.

    %r = stablehlo.count_leading_zeros %n : tensor<4xi32>
    """


class Popcnt(Counting, name="stablehlo.popcnt"):
    """How many bits are set.

    %r = stablehlo.popcnt %n : tensor<4xi32>
    """


class Cbrt(Approximate, name="stablehlo.cbrt"):
    """The cube root.

    %r = stablehlo.cbrt %u : tensor<4xf32>
    """


class Cosine(Approximate, name="stablehlo.cosine"):
    """The cosine of an angle in radians.

    %r = stablehlo.cosine %u : tensor<4xf32>
    """


class Exponential(Approximate, name="stablehlo.exponential"):
    """e to the power of x.

    %r = stablehlo.exponential %u : tensor<4xf32>
    """


class ExponentialMinusOne(Approximate, name="stablehlo.exponential_minus_one"):
    """exp(x) - 1, accurate near zero.

    %r = stablehlo.exponential_minus_one %u : tensor<4xf32>
    """


class Log(Approximate, name="stablehlo.log"):
    """The natural logarithm.

    %r = stablehlo.log %u : tensor<4xf32>
    """


class LogPlusOne(Approximate, name="stablehlo.log_plus_one"):
    """log(1 + x), accurate near zero.

    %r = stablehlo.log_plus_one %u : tensor<4xf32>
    """


class Logistic(Approximate, name="stablehlo.logistic"):
    """1 / (1 + exp(-x)).

    %r = stablehlo.logistic %u : tensor<4xf32>
    """


class Rsqrt(Approximate, name="stablehlo.rsqrt"):
    """1 / sqrt(x).

    %r = stablehlo.rsqrt %u : tensor<4xf32>
    """


class Sine(Approximate, name="stablehlo.sine"):
    """The sine of an angle in radians.

    %r = stablehlo.sine %u : tensor<4xf32>
    """


class Sqrt(Approximate, name="stablehlo.sqrt"):
    """The square root.

    %r = stablehlo.sqrt %u : tensor<4xf32>
    """


class Tan(Approximate, name="stablehlo.tan"):
    """The tangent of an angle in radians.

    %r = stablehlo.tan %u : tensor<4xf32>
    """


class Tanh(Approximate, name="stablehlo.tanh"):
    """The hyperbolic tangent.

    %r = stablehlo.tanh %u : tensor<4xf32>
    """


class Add(Binary, Commutative, name="stablehlo.add"):
    """The sum. Integers wrap, and booleans are or-ed.

    %r = stablehlo.add %u, %u : tensor<4xf32>
    """


class Multiply(Binary, Commutative, name="stablehlo.multiply"):
    """The product. Integers wrap, and booleans are and-ed.

    %r = stablehlo.multiply %u, %u : tensor<4xf32>
    """


class Maximum(Binary, Commutative, name="stablehlo.maximum"):
    """The greater, or NaN if either is. Complex numbers go by their real parts first.

    %r = stablehlo.maximum %u, %u : tensor<4xf32>
    """


class Minimum(Binary, Commutative, name="stablehlo.minimum"):
    """The lesser, or NaN if either is. Complex numbers go by their real parts first.

    %r = stablehlo.minimum %u, %u : tensor<4xf32>
    """


class Subtract(Arithmetic, name="stablehlo.subtract"):
    """The difference. Integers wrap.

    %r = stablehlo.subtract %u, %u : tensor<4xf32>
    """


class Divide(Arithmetic, name="stablehlo.divide"):
    """The quotient. That of integers is rounded towards zero.

    %r = stablehlo.divide %u, %u : tensor<4xf32>
    """


class Remainder(Arithmetic, name="stablehlo.remainder"):
    """What a division towards zero leaves. It has the sign of `lhs`.

    %r = stablehlo.remainder %u, %u : tensor<4xf32>
    """


class Power(Arithmetic, name="stablehlo.power"):
    """`lhs` to the power of `rhs`.

    %r = stablehlo.power %u, %u : tensor<4xf32>
    """


class And(Bitwise, name="stablehlo.and"):
    """The bits that both have.

    %r = stablehlo.and %n, %n : tensor<4xi32>
    """


class Or(Bitwise, name="stablehlo.or"):
    """The bits that either has.

    %r = stablehlo.or %n, %n : tensor<4xi32>
    """


class Xor(Bitwise, name="stablehlo.xor"):
    """The bits that just one has.

    %r = stablehlo.xor %n, %n : tensor<4xi32>
    """


class ShiftLeft(Shift, name="stablehlo.shift_left"):
    """Shifts zeros in from the right.

    %r = stablehlo.shift_left %n, %n : tensor<4xi32>
    """


class ShiftRightArithmetic(Shift, name="stablehlo.shift_right_arithmetic"):
    """Shifts copies of the top bit in from the left.

    %r = stablehlo.shift_right_arithmetic %n, %n : tensor<4xi32>
    """


class ShiftRightLogical(Shift, name="stablehlo.shift_right_logical"):
    """Shifts zeros in from the left.

    %r = stablehlo.shift_right_logical %n, %n : tensor<4xi32>
    """
