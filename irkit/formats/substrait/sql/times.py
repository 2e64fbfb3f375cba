"""Dates and times. A timestamp with a zone is taken apart in UTC, unless the call names a zone."""

from __future__ import annotations

from irkit import ir
from irkit.dialects.substrait import types
from irkit.formats.substrait.sql.calls import Call, Function, fill, named, template
from irkit.formats.substrait.sql.terms import Binding, Term, Untranslatable
from irkit.formats.substrait.sql.values import (
    DATE,
    INTEGERS,
    INTERVAL,
    TIMESTAMP,
    converted,
    digits,
    family,
)

FAMILIES = {"DATE", "TIME", "TIMESTAMP", "TIMESTAMPTZ", "INTERVAL"}
_UTC = Term("'UTC'")
_ZONED = types.TimestampTzType()

_COMPONENTS = {
    "YEAR": "year({0})",
    "ISO_YEAR": "isoyear({0})",
    "HOUR": "hour({0})",
    "MINUTE": "minute({0})",
    "SECOND": "second({0})",
    "MILLISECOND": "(millisecond({0}) % 1000)",
    "MICROSECOND": "(microsecond({0}) % 1000)",
    "SUBSECOND": "(microsecond({0}) % 1000000)",
    "UNIX_TIME": "(epoch_us(date_trunc('second', {0:_}::TIMESTAMP)) // 1000000)",
}
_ORDINALS = {
    "QUARTER": "quarter({0})",
    "MONTH": "month({0})",
    "DAY": "day({0})",
    "DAY_OF_YEAR": "dayofyear({0})",
    "MONDAY_DAY_OF_WEEK": "isodow({0})",
    "SUNDAY_DAY_OF_WEEK": "(dayofweek({0}) + 1)",
    "ISO_WEEK": "week({0})",
}
"""From one, unless the call says `ZERO`."""
_PARTS = {
    **{p: f"{p}({{0}})" for p in ("year", "quarter", "month", "week", "day", "hour", "minute")},
    **{p: f"{p}({{0}})" for p in ("second", "millisecond", "microsecond", "isoyear", "isodow")},
    **{p: f"{p}({{0}})" for p in ("decade", "century", "millennium")},
    "dow": "dayofweek({0})",
    "doy": "dayofyear({0})",
    "epoch": "epoch({0})",
}
"""Of `date_part`, which is DataFusion's and DuckDB's own."""
_UNITS = "year", "quarter", "month", "week", "day", "hour", "minute", "second", "millisecond"


def _local(moment: Term, zone: Term = _UTC) -> Term:
    if family(moment.type) != "TIMESTAMPTZ":
        return moment.exact
    type = types.PrecisionTimestampType(digits(moment.type))
    text = f"timezone({zone.text}, {moment.exact.text})"
    return Term(text, type, is_volatile=moment.is_volatile)


def _microseconds(moment: Term) -> Term:
    """DuckDB would round nanoseconds, perhaps into the next day."""
    if family(moment.type) != "TIMESTAMP" or digits(moment.type) <= 6:
        return moment
    pattern = "make_timestamp((epoch_ns({0}) - (epoch_ns({0}) % 1000 + 1000) % 1000) // 1000)"
    return fill(pattern, [moment], TIMESTAMP, Binding.ATOM)


def duration(ticks: Term, type: types.IntervalDayType, producer: str) -> Term:
    """The spec has no such cast. DataFusion adds days to a date by it."""
    unit = {0: "seconds", 3: "milliseconds", 6: "microseconds"}.get(
        6 if type.precision is None else type.precision
    )
    if producer != "datafusion" or unit is None:
        raise Untranslatable("a number is cast to an interval")
    return Term(f"to_{unit}({ticks.text})", type)


def arithmetic(sign: str, call: Call) -> Term:
    left, right, *zone = call.arguments
    if sign == "+" and (family(left.type) == "INTERVAL" or left.type in INTEGERS):
        left, right = right, left
    kinds = family(left.type), family(right.type)
    if zone and kinds != ("TIMESTAMPTZ", "INTERVAL"):
        raise call.refusal("with 3 arguments")
    if kinds[0] == "DATE" and right.type in INTEGERS:
        right = converted(right, types.si32)
    is_fine = digits(left.type) > 6 or digits(right.type) > 6
    if kinds[0].startswith("TIMESTAMP") and kinds[1] == "INTERVAL":
        local = _local(left, *zone)
        moved = Term(f"({_microseconds(local).atom} {sign} {right.exact.atom})", TIMESTAMP)
        if is_fine:
            pattern = "make_timestamp_ns(epoch_ns({0}) + (epoch_ns({1}) % 1000 + 1000) % 1000)"
            fine = types.PrecisionTimestampType(9)
            moved = fill(pattern, [moved, local.repeatable()], fine, Binding.ATOM)
        if kinds[0] == "TIMESTAMP":
            return moved
        zoned = types.PrecisionTimestampTzType(digits(moved.type))
        return fill("timezone({0}, {1})", [*(zone or [_UTC]), moved], zoned, Binding.ATOM)
    if is_fine and kinds[0] == kinds[1] != "TIME":
        pattern = (
            "if((epoch_ns({0}) - epoch_ns({1})) % 1000 <> 0, "
            "error('DuckDB has no interval finer than a microsecond'), {2} - {3})"
        )
        both = [_local(left), _local(right)]
        return fill(pattern, [*both, *map(_microseconds, both)], INTERVAL, Binding.ATOM)
    if is_fine:
        raise call.refusal("on nanoseconds")
    results: dict[tuple[str, str], ir.Type] = {
        ("DATE", "DATE"): types.si64,
        ("DATE", "INTEGER"): DATE,
        ("DATE", "INTERVAL"): TIMESTAMP,
        ("TIMESTAMP", "TIMESTAMP"): INTERVAL,
    }
    type = results.get((kinds[0], family(right.type)), types.unknown)
    left, right = _local(left), _local(right)
    text = f"{left.within(Binding.PRODUCT)} {sign} {right.within(Binding.PRODUCT)}"
    return Term(text, type, Binding.SUM)


def _extract(call: Call) -> Term:
    if not call.words:
        return _date_part(call)
    if call.producer == "duckdb" and call.words[0].lower() in _PARTS:
        pattern = _PARTS[call.word(call.words[0]).lower()]
    elif (component := call.word(*_COMPONENTS, *_ORDINALS)) in _COMPONENTS:
        pattern = _COMPONENTS[component]
    else:  # early plans have no such argument
        is_from_zero = bool(call.words) and call.word("ONE", "ZERO") == "ZERO"
        pattern = f"({_ORDINALS[component]} - 1)" if is_from_zero else _ORDINALS[component]
    moment, *zone = call.take(1, 2)
    moment = _local(moment) if "epoch" in pattern else _local(moment, *zone)
    type = ir.f64 if pattern == _PARTS["epoch"] else types.si64
    return fill(pattern, [_microseconds(moment)], type, Binding.ATOM)


def _unit(call: Call) -> str:
    call.take(2)
    return str(call.constants.get(0, "")).lower().removesuffix("s")


def _date_part(call: Call) -> Term:
    if (part := _unit(call)) not in _PARTS:
        raise call.refusal(f"with {part!a}" if part else "with a part that is computed")
    type = ir.f64 if part == "epoch" else types.si64
    return fill(_PARTS[part], [_microseconds(_local(call.arguments[1]))], type, Binding.ATOM)


def _date_trunc(call: Call) -> Term:
    if (unit := _unit(call)) not in _UNITS:
        raise call.refusal(f"with {unit!a}" if unit else "with a unit that is computed")
    moment = _microseconds(_local(call.arguments[1]))
    return Term(f"date_trunc('{unit}', {moment.text})::TIMESTAMP", TIMESTAMP)


def _leap_year(call: Call) -> Term:
    call.word("IS_LEAP_YEAR")
    text = f"(dayofyear(make_date(year({_local(*call.take(1, 2)).text}), 12, 31)) = 366)"
    return Term(text, types.boolean)


def _assume_timezone(call: Call) -> Term:
    moment, zone, *_ = call.take(2, 3)
    moment = converted(moment, types.PrecisionTimestampType(digits(moment.type)))
    type = types.PrecisionTimestampTzType(digits(moment.type))
    return Term(f"timezone({zone.text}, {moment.text})", type)


NOW = Term("now()", _ZONED)
TODAY = Term("timezone('UTC', now())::DATE", DATE)

FUNCTIONS: dict[str, Function] = {
    "extract": _extract,
    "extract_boolean": _leap_year,
    **named("date_part datepart", _date_part),
    **named("date_trunc datetrunc", _date_trunc),
    "assume_timezone": _assume_timezone,
    "local_timestamp": lambda call: _local(*call.take(2)),
    "make_date": template(DATE, "make_date({0}, {1}, {2})"),
    "to_date": lambda call: converted(call.take(1)[0], DATE),
    **named("now current_timestamp", template(_ZONED, NOW.text)),
    **named("current_date today", template(DATE, TODAY.text)),
}
CLOCKS = {"now", "current_timestamp", "current_date", "today"}
