"""Constants and types as SQL writes them."""

from __future__ import annotations

import struct
from datetime import date, timedelta
from uuid import UUID

from irkit import ir
from irkit.dialects.substrait import attributes as constants
from irkit.dialects.substrait import types
from irkit.ir.strings import to_bytes
from irkit.present.plan.phrases import Binding, Phrase, Token, keyword, printable, quoted

_TYPE_NAMES = {
    types.boolean: "boolean",
    types.si8: "tinyint",
    types.si16: "smallint",
    types.si32: "integer",
    types.si64: "bigint",
    ir.f32: "real",
    ir.f64: "double",
}
_MICROSECONDS, _FINEST = 6, 12
_DAY = 24 * 60 * 60
_DAYS_IN_400_YEARS = 146_097


def type_name(type: ir.Type) -> str:
    """Without its nullability."""
    match type := types.bare(type):
        case types.DecimalType():
            return f"decimal({type.precision},{type.scale})"
        case types.FixedCharType():
            return f"char({type.length})"
        case types.VarCharType():
            return f"varchar({type.length})"
        case types.StructType() | types.ListType() | types.MapType():
            return printable(f"{type.keyword}<{', '.join(map(type_name, types.members(type)))}>")
    return _TYPE_NAMES.get(type) or printable(types.spell_short(type))


def _number(text: str) -> Phrase:
    return Phrase(Token("number", text), binding=Binding.SIGN if text[0] == "-" else Binding.ATOM)


def typed_string(word: str, text: str) -> Phrase:
    return Phrase(keyword(f"{word} "), Token("string", quoted(text)))


def _float(value: float, type: ir.Type) -> str:
    """With the fewest digits that give the same value."""
    for digits in range(1, 10) if type is ir.f32 and abs(value) < 1e38 else ():
        if struct.pack("f", short := float(f"{value:.{digits}g}")) == struct.pack("f", value):
            return repr(short)
    return repr(value)


def _seconds(ticks: int, precision: int) -> tuple[int, str]:
    """The whole seconds, and the fraction with its point."""
    if not 0 <= precision <= _FINEST:
        raise OverflowError
    whole, fraction = divmod(ticks, 10**precision)
    return whole, f".{fraction:0{precision}}".rstrip("0") if fraction else ""


def date_text(days: int) -> str:
    """Also beyond Python's years: the calendar repeats every 400."""
    cycles, days = divmod(days, _DAYS_IN_400_YEARS)
    day = date(1970, 1, 1) + timedelta(days)
    year = day.year + 400 * cycles
    return f"{'-' * (year < 0)}{abs(year):04}-{day.month:02}-{day.day:02}"


def moment_text(ticks: int, precision: int, has_date: bool) -> str:
    seconds, fraction = _seconds(ticks, precision)
    day = ""
    if has_date:
        days, seconds = divmod(seconds, _DAY)
        day = date_text(days) + " "
    return f"{day}{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}{fraction}"


def _interval(value: ir.Attribute) -> Phrase:
    amounts = {unit: str(getattr(value, f"{unit}s", 0)) for unit in ("year", "month", "day")}
    precision = getattr(value, "precision", None)
    precision = _MICROSECONDS if precision is None else precision
    _seconds(0, precision)
    ticks = getattr(value, "seconds", 0) * 10**precision + getattr(value, "subseconds", 0)
    whole, fraction = _seconds(abs(ticks), precision)
    amounts["second"] = f"{'-' * (ticks < 0)}{whole}{fraction}"
    parts = [f"{n} {unit}{'s' * (n != '1')}" for unit, n in amounts.items() if n != "0"]
    return typed_string("INTERVAL", " ".join(parts) or "0 days")


def _temporal(value: ir.Attribute) -> Phrase | None:
    precision = getattr(value, "precision", _MICROSECONDS)
    match value:
        case constants.Date():
            return typed_string("DATE", date_text(value.value))
        case constants.Time() | constants.PrecisionTime():
            return typed_string("TIME", moment_text(value.value, precision, False))
        case constants.Timestamp() | constants.PrecisionTimestamp():
            return typed_string("TIMESTAMP", moment_text(value.value, precision, True))
        case constants.TimestampTz() | constants.PrecisionTimestampTz():
            return typed_string("TIMESTAMPTZ", moment_text(value.value, precision, True) + "+00")
        case constants.IntervalYear() | constants.IntervalDay() | constants.IntervalCompound():
            return _interval(value)
    return None


def _binary(text: str) -> Phrase:
    return Phrase(Token("string", "X" + quoted(to_bytes(text).hex())))


def literal(value: ir.Attribute) -> Phrase:
    match value:
        case ir.IntegerAttr() if value.type is types.boolean:
            return Phrase(keyword("TRUE" if value.value else "FALSE"))
        case ir.IntegerAttr():
            return _number(str(value.value))
        case ir.FloatAttr():
            return _number(_float(value.value, value.type))
        case constants.Decimal():
            return _number(value.text.removesuffix(".0"))
        case ir.StringAttr() if isinstance(value.type, types.BinaryType):
            return _binary(value.value)
        case constants.FixedBinary():
            return _binary(value.value)
        case ir.StringAttr() | constants.FixedChar() | constants.VarChar():
            return Phrase(Token("string", quoted(value.value)))
        case constants.Uuid():
            data = (value.value % 2**128).to_bytes(16, "little")
            return typed_string("UUID", str(UUID(bytes=data)))
        case constants.Null():
            return Phrase(keyword("NULL"))
        case constants.Empty():
            return Phrase("[]" if isinstance(types.bare(value.of), types.ListType) else "{}")
    try:
        spelled = _temporal(value)
    except OverflowError:  # a precision that the spec does not have
        spelled = None
    return spelled or Phrase(Token("label", printable(value.asm)))
