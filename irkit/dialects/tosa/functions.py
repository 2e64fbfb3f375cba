"""The elementwise ops that differ only in what they compute."""

from irkit.define import Commutative
from irkit.dialects.tosa.elementwise import Activation, Binary, Circular, Comparison, Logical, Unary
from irkit.dialects.tosa.families import WithNanMode


class Abs(Unary, name="tosa.abs"):
    """The magnitude."""


class BitwiseNot(Unary, name="tosa.bitwise_not"):
    """Flips every bit."""


class Ceil(Unary, name="tosa.ceil"):
    """Rounds up to a whole number."""


class Floor(Unary, name="tosa.floor"):
    """Rounds down to a whole number."""


class Clz(Unary, name="tosa.clz"):
    """Counts the zero bits above the highest one."""


class Exp(Unary, name="tosa.exp"):
    """e to the power of the operand."""


class Log(Unary, name="tosa.log"):
    """The natural logarithm."""


class Reciprocal(Unary, name="tosa.reciprocal"):
    """1 / x."""


class Rsqrt(Unary, name="tosa.rsqrt"):
    """1 / sqrt(x)."""


class Cos(Circular, name="tosa.cos"):
    """The cosine of an angle in radians."""


class Sin(Circular, name="tosa.sin"):
    """The sine of an angle in radians."""


class Erf(Activation, name="tosa.erf"):
    """The error function."""


class Sigmoid(Activation, name="tosa.sigmoid"):
    """1 / (1 + exp(-x))."""


class Tanh(Activation, name="tosa.tanh"):
    """The hyperbolic tangent."""


class Add(Binary, Commutative, name="tosa.add"):
    """The sum. Integers may not overflow."""


class Sub(Binary, name="tosa.sub"):
    """The difference. Integers may not overflow."""


class Pow(Binary, name="tosa.pow"):
    """`input1` to the power of `input2`."""


class Maximum(WithNanMode, Binary, Commutative, name="tosa.maximum"):
    """The greater operand."""


class Minimum(WithNanMode, Binary, Commutative, name="tosa.minimum"):
    """The lesser operand."""


class BitwiseAnd(Binary, Commutative, name="tosa.bitwise_and"):
    """The bits that are set in both operands."""


class BitwiseOr(Binary, Commutative, name="tosa.bitwise_or"):
    """The bits that are set in either operand."""


class BitwiseXor(Binary, Commutative, name="tosa.bitwise_xor"):
    """The bits in which the operands differ."""


class LogicalLeftShift(Binary, name="tosa.logical_left_shift"):
    """Shifts zeros in from the right."""


class LogicalRightShift(Binary, name="tosa.logical_right_shift"):
    """Shifts zeros in from the left."""


class LogicalAnd(Logical, name="tosa.logical_and"):
    """True where both operands are."""


class LogicalOr(Logical, name="tosa.logical_or"):
    """True where either operand is."""


class LogicalXor(Logical, name="tosa.logical_xor"):
    """True where the operands differ."""


class Greater(Comparison, name="tosa.greater"):
    """Whether `input1 > input2`."""


class GreaterEqual(Comparison, name="tosa.greater_equal"):
    """Whether `input1 >= input2`."""
