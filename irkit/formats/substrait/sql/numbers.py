"""Arithmetic, with the types and the rounding that the spec gives it."""

from __future__ import annotations

from functools import partial

from irkit import ir
from irkit.dialects.substrait import types
from irkit.formats.substrait.sql import times
from irkit.formats.substrait.sql.calls import SAME, Call, Function, alike, fill, named, template
from irkit.formats.substrait.sql.terms import Binding, Term, Untranslatable
from irkit.formats.substrait.sql.values import INTEGERS, converted, family

_FLOATS = ir.f32, ir.f64
_NARROW = 18
"""DuckDB does not widen a result beyond this many digits, unless an operand is wider."""


def scale_of(type: ir.Type) -> int | None:
    """None if it is no exact number."""
    return type.scale if isinstance(type, types.DecimalType) else 0 if type in INTEGERS else None


def widened(term: Term) -> Term:
    return converted(term, types.DecimalType(types.MAX_PRECISION, scale_of(term.type) or 0))


def _infix(left: Term, sign: str, right: Term) -> Term:
    binding = Binding.SUM if sign in "+-" else Binding.PRODUCT
    type = left.type if left.type is right.type and family(left.type) != "DECIMAL" else None
    text = f"{left.within(binding)} {sign} {right.within(binding + 1)}"
    return Term(text, type or types.unknown, binding)


def _operands(call: Call) -> tuple[Term, Term]:
    """In the type that the result is computed in, lest it overflow or round before that."""
    left, right = call.take(2)
    scales = scale_of(left.type), scale_of(right.type)
    if call.type in _FLOATS or (call.type in INTEGERS and {left.type, right.type} <= {*INTEGERS}):
        left, right = converted(left, call.type), converted(right, call.type)
    elif isinstance(call.type, types.DecimalType) and None not in scales:
        if call.type.precision >= _NARROW or left.type in INTEGERS:
            left = widened(left)
    return left.exact, right.exact if left.type is not right.type else right


def _arithmetic(sign: str, call: Call) -> Term:
    if any(family(each.type) in times.FAMILIES for each in call.take(2, 3)):
        return times.arithmetic(sign, call)
    left, right = _operands(call)
    return _infix(left, sign, right)


def quotient(dividend: Term, divisor: Term, type: types.DecimalType, producer: str) -> Term:
    """DuckDB divides decimals as floats, so this divides whole numbers. The spec does not say how
    the last digit is rounded: DataFusion cuts it off, and others round half away from zero."""
    scale = type.scale + (producer != "datafusion")
    shift = max(scale_of(divisor.type) or 0, (scale_of(dividend.type) or 0) - scale)
    if scale + shift >= types.MAX_PRECISION:
        raise Untranslatable("the quotient takes more digits than DuckDB has")
    top, bottom = (
        f"({widened(term).atom} * {10**power})::HUGEINT" if power else f"{term.atom}::HUGEINT"
        for term, power in [(dividend, scale + shift), (divisor, shift)]
    )
    unit = f" * 0.{1:0{scale}}" if scale else ""
    return converted(
        Term(f"({top} // {bottom})::DECIMAL(38, 0){unit}", binding=Binding.PRODUCT), type
    )


def _unless_zero(divisor: Term) -> Term:
    return Term(f"nullif({divisor.text}, 0)", divisor.type)


def _divide(call: Call) -> Term:
    left, right = call.take(2)
    is_exact = None not in (scale_of(left.type), scale_of(right.type))
    if not (is_exact and isinstance(call.type, types.DecimalType)):
        left, right = _operands(call)
    is_float = left.type in _FLOATS or right.type in _FLOATS
    if not is_float:
        call.option("on_domain_error", "ERROR", "NULL")  # only a division by zero is outside it
    match call.option("on_division_by_zero", *["IEEE"] * is_float, "ERROR", "NULL"):
        case "NULL":
            right = _unless_zero(right)
        case "IEEE":
            return _infix(left, "/", right)
    if is_exact and isinstance(call.type, types.DecimalType):
        return quotient(left, right, call.type, call.producer)
    return _infix(left, "//", right)  # which truncates only integers


def _modulus(call: Call) -> Term:
    left, right = _operands(call)
    if call.option("on_domain_error", "ERROR", "NULL") == "NULL":
        right = _unless_zero(right)
    remainder = _infix(left, "%", right)
    if call.option("division_type", "TRUNCATE", "FLOOR") == "TRUNCATE":
        return remainder
    pattern = "CASE WHEN sign({0}) = -sign({1}) THEN {0:_} + {1:_} ELSE {0} END"
    remainder = remainder._replace(is_volatile=left.is_volatile or right.is_volatile)
    return fill(pattern, [remainder, right], SAME, Binding.ATOM)


def _bitwise(pattern: str, call: Call) -> Term:
    operands = [
        each._replace(text=f"{each.atom}::HUGEINT", cast="")
        if family(each.type) == "DECIMAL"
        else each
        for each in call.take(2)
    ]
    return fill(pattern, operands, types.unknown, Binding.ATOM)


def _round(call: Call) -> Term:
    call.option("rounding", "TIE_AWAY_FROM_ZERO")
    return template(types.unknown, "round({0:!})", "round({0:!}, {1:_}::INTEGER)")(call)


_REAL = "sqrt cbrt exp sin cos tan cot sinh cosh tanh asin acos atan asinh acosh atanh"

FUNCTIONS: dict[str, Function] = {
    "add": partial(_arithmetic, "+"),
    "add_intervals": partial(_arithmetic, "+"),
    "subtract": partial(_arithmetic, "-"),
    "multiply": partial(_arithmetic, "*"),
    "divide": _divide,
    **named("modulus mod", _modulus),
    **named("negate negative", template(SAME, "-{0:!}", binding=Binding.SUM)),
    "abs": template(SAME, "abs({0:!})"),
    **named("sign signum", template(ir.f64, "if(isnan({0}), 'nan'::DOUBLE, sign({0}))")),
    "round": _round,
    **alike(types.unknown, "ceil floor", "@({0:!})"),
    "trunc": template(types.unknown, "trunc({0:!})", "trunc({0:!}, {1:_}::INTEGER)"),
    "factorial": template(types.unknown, "factorial({0:_}::INTEGER)"),
    **alike(types.unknown, "gcd lcm", "@({0}, {1})"),
    **alike(ir.f64, _REAL + " radians degrees ln log10 log2", "@({0})"),
    **named("power pow", template(ir.f64, "pow({0}, {1})")),
    "atan2": template(ir.f64, "atan2({0}, {1})"),
    "log": template(ir.f64, "log10({0})", "(ln({1}) / ln({0}))"),
    "logb": template(ir.f64, "log10({0})", "(ln({0}) / ln({1}))"),
    "pi": template(ir.f64, "pi()"),
    **named("is_nan isnan", template(types.boolean, "isnan({0})")),
    **named("is_finite isfinite", template(types.boolean, "isfinite({0})")),
    **named("is_infinite isinf", template(types.boolean, "isinf({0})")),
    "iszero": template(types.boolean, "({0:_} = 0)"),
    "nanvl": template(SAME, "if(isnan({0}), {1}, {0})"),
    "bitwise_not": template(SAME, "(~{0:!})"),
    "bitwise_and": partial(_bitwise, "({0:!} & {1:!})"),
    "bitwise_or": partial(_bitwise, "({0:!} | {1:!})"),
    "bitwise_xor": partial(_bitwise, "xor({0:!}, {1:!})"),
    **named(
        "shift_left bitwise_shift_left", template(types.unknown, "({0:_} * (1::HUGEINT << {1:_}))")
    ),
    **named("shift_right bitwise_shift_right", template(types.unknown, "({0:!} >> {1:_})")),
    **named(
        "random rand", lambda call: template(ir.f64, "random()")(call)._replace(is_volatile=True)
    ),
}
