"""Arithmetic and elementary functions. Those with several values give the principal one."""

from __future__ import annotations

from irkit.dialects.complex.families import Binary, Comparison, ToFloat, Unary


class Equal(Comparison, name="complex.eq"):
    """Whether both parts are equal, which a NaN never is.

    %r = complex.eq %z_1, %z_2 : complex<f32>
    """


class NotEqual(Comparison, name="complex.neq"):
    """Whether either part differs, as a NaN always does.

    %r = complex.neq %z_1, %z_2 : complex<f32>
    """


class Re(ToFloat, name="complex.re"):
    """The real part.

    %r = complex.re %z_1 : complex<f32>
    """


class Im(ToFloat, name="complex.im"):
    """The imaginary part.

    %r = complex.im %z_1 : complex<f32>
    """


class Abs(ToFloat, name="complex.abs"):
    """The distance from zero.

    %r = complex.abs %z_1 : complex<f32>
    """


class Angle(ToFloat, name="complex.angle"):
    """The angle from the positive real axis, from -pi to pi.

    %r = complex.angle %z_1 : complex<f32>
    """


class Add(Binary, name="complex.add"):
    """The sum.

    %r = complex.add %z_1, %z_2 : complex<f32>
    """


class Sub(Binary, name="complex.sub"):
    """The difference.

    %r = complex.sub %z_1, %z_2 : complex<f32>
    """


class Mul(Binary, name="complex.mul"):
    """(ac - bd) + (ad + bc)i, with each product rounded.

    %r = complex.mul %z_1, %z_2 : complex<f32>
    """


class Div(Binary, name="complex.div"):
    """The quotient.

    %r = complex.div %z_1, %z_2 : complex<f32>
    """


class Pow(Binary, name="complex.pow"):
    """exp(w * log(z)), and 1 if w is zero.

    %r = complex.pow %z_1, %z_2 : complex<f32>
    """


class Atan2(Binary, name="complex.atan2"):
    """-i * log((w + i * z) / sqrt(z * z + w * w))

    %r = complex.atan2 %z_1, %z_2 : complex<f32>
    """


class Neg(Unary, name="complex.neg"):
    """Flips the sign of both parts.

    %r = complex.neg %z_1 : complex<f32>
    """


class Conj(Unary, name="complex.conj"):
    """Flips the sign of the imaginary part.

    %r = complex.conj %z_1 : complex<f32>
    """


class Sign(Unary, name="complex.sign"):
    """z / abs(z), and zero for zero.

    %r = complex.sign %z_1 : complex<f32>
    """


class Sqrt(Unary, name="complex.sqrt"):
    """The square root whose real part is not negative.

    %r = complex.sqrt %z_1 : complex<f32>
    """


class Rsqrt(Unary, name="complex.rsqrt"):
    """1 / sqrt(z)

    %r = complex.rsqrt %z_1 : complex<f32>
    """


class Exp(Unary, name="complex.exp"):
    """e to the power of z.

    %r = complex.exp %z_1 : complex<f32>
    """


class Expm1(Unary, name="complex.expm1"):
    """exp(z) - 1, accurate near zero.

    %r = complex.expm1 %z_1 : complex<f32>
    """


class Log(Unary, name="complex.log"):
    """The natural logarithm.

    %r = complex.log %z_1 : complex<f32>
    """


class Log1p(Unary, name="complex.log1p"):
    """log(1 + z), accurate near zero.

    %r = complex.log1p %z_1 : complex<f32>
    """


class Sin(Unary, name="complex.sin"):
    """The sine.

    %r = complex.sin %z_1 : complex<f32>
    """


class Cos(Unary, name="complex.cos"):
    """The cosine.

    %r = complex.cos %z_1 : complex<f32>
    """


class Tan(Unary, name="complex.tan"):
    """The tangent.

    %r = complex.tan %z_1 : complex<f32>
    """


class Tanh(Unary, name="complex.tanh"):
    """The hyperbolic tangent.

    %r = complex.tanh %z_1 : complex<f32>
    """
