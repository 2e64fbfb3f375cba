"""Types, constants and conversions, as DuckDB has them."""

from __future__ import annotations

import math
from datetime import date, timedelta
from itertools import islice
from typing import TYPE_CHECKING
from uuid import UUID

from irkit import ir
from irkit.dialects.substrait import attributes as constants
from irkit.dialects.substrait import types
from irkit.dialects.substrait.names import count_names
from irkit.formats.substrait.sql.terms import (
    Binding,
    Names,
    Term,
    Untranslatable,
    identifier,
    string,
)
from irkit.ir.strings import to_bytes

if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

STRING, DATE, TIMESTAMP = types.StringType(), types.DateType(), types.TimestampType()
INTERVAL = types.IntervalCompoundType(6)
INTEGERS: dict[ir.Type, str] = {
    types.si8: "TINYINT",
    types.si16: "SMALLINT",
    types.si32: "INTEGER",
    types.si64: "BIGINT",
}
UNSIGNED: dict[ir.Type, ir.Type] = {
    ir.IntegerType(n, "s"): ir.IntegerType(n, "u") for n in (8, 16, 32, 64)
}
INTEGERS |= {unsigned: "U" + INTEGERS[signed] for signed, unsigned in UNSIGNED.items()}
_PLAIN = INTEGERS | {types.boolean: "BOOLEAN", ir.f32: "FLOAT", ir.f64: "DOUBLE"}
_FAMILIES: dict[type[ir.Type], str] = {
    **dict.fromkeys([types.StringType, types.VarCharType, types.FixedCharType], "VARCHAR"),
    **dict.fromkeys([types.BinaryType, types.FixedBinaryType], "BLOB"),
    **dict.fromkeys([types.TimeType, types.PrecisionTimeType], "TIME"),
    **dict.fromkeys([types.TimestampType, types.PrecisionTimestampType], "TIMESTAMP"),
    **dict.fromkeys([types.TimestampTzType, types.PrecisionTimestampTzType], "TIMESTAMPTZ"),
    **dict.fromkeys([types.IntervalYearType, types.IntervalDayType], "INTERVAL"),
    types.IntervalCompoundType: "INTERVAL",
    types.DateType: "DATE",
    types.UuidType: "UUID",
    types.DecimalType: "DECIMAL",
}
_PRECISE = types.PrecisionTimeType, types.PrecisionTimestampType, types.PrecisionTimestampTzType
_DAY = 24 * 60 * 60
_DAYS_IN_400_YEARS = 146_097


def family(type: ir.Type) -> str:
    """The SQL type without its parameters; empty if it is nested or SQL has none."""
    return _PLAIN.get(type := types.bare(type)) or _FAMILIES.get(type.__class__, "")


def digits(type: ir.Type) -> int:
    """After the seconds."""
    return type.precision if isinstance(type := types.bare(type), _PRECISE) else 6


def field_names(type: ir.Type, wanted: Sequence[str] = ()) -> list[str]:
    """For the structs in a type, depth first: those wanted, as far as SQL allows them."""
    remaining, found = iter(wanted), list[str]()

    def visit(type: ir.Type) -> None:
        names = Names() if isinstance(types.bare(type), types.StructType) else None
        for number, member in enumerate(types.members(type), 1):
            if names:
                found.append(names.take(next(remaining, f"field{number}")))
            visit(member)

    if count_names(type):
        visit(type)
    return found


def members(type: ir.Type, names: Sequence[str]) -> list[tuple[str, ir.Type, Sequence[str]]]:
    """The name, the type and the inner names of each member. Only a struct's have a name."""
    remaining, is_struct = iter(names), isinstance(types.bare(type), types.StructType)
    return [
        (
            next(remaining, "") if is_struct else "",
            member,
            [*islice(remaining, count_names(member))],
        )
        for member in types.members(type)
    ]


def type_name(type: ir.Type, names: Sequence[str] = ()) -> str:
    type = types.bare(type)
    inner = [(name, type_name(*rest)) for name, *rest in members(type, names or field_names(type))]  # type: ignore[arg-type]
    match type:
        case types.DecimalType(precision, scale) if precision:
            return f"DECIMAL({precision}, {scale})"
        case types.StructType() if inner:
            return f"STRUCT({', '.join([f'{identifier(n)} {each}' for n, each in inner])})"
        case types.ListType():
            return f"{inner[0][1]}[]"
        case types.MapType():
            return f"MAP({inner[0][1]}, {inner[1][1]})"
    if family(type) in ("", "DECIMAL") or not 0 <= digits(type) <= 9:
        raise Untranslatable(f"DuckDB has no type for '{types.spell_short(type)}'")
    return family(type) + "_NS" * (digits(type) > 6)


def is_known(type: ir.Type) -> bool:
    return not types.is_opaque(type) and all(map(is_known, types.members(type)))


def field(term: Term, index: int) -> Term:
    parts = members(term.type, term.fields)
    if not isinstance(types.bare(term.type), types.StructType) or not 0 <= index < len(parts):
        raise Untranslatable(f"'{types.spell_short(term.type)}' has no field {index}")
    name, type, names = parts[index]
    text = f"({term.text}).{identifier(name)}"
    return Term(text, types.bare(type), fields=names, is_volatile=term.is_volatile)


def struct(parts: Sequence[Term], names: Sequence[str] = ()) -> Term:
    if not parts:
        raise Untranslatable("SQL has no struct without fields")
    unique = Names()
    names = [unique.take(name) for name in names or [f"field{i + 1}" for i in range(len(parts))]]
    pairs = list(zip(names, parts, strict=True))
    text = ", ".join([f"{string(name)}: {part.exact.text}" for name, part in pairs])
    fields = [each for name, part in pairs for each in (name, *part.fields)]
    return Term(f"{{{text}}}", types.StructType(tuple([p.type for p in parts])), fields=fields)


def renamed(term: Term, names: Sequence[str]) -> Term:
    """DuckDB pairs the fields of structs by name, and Substrait by position."""
    if list(names) == list(term.fields) or len(names) != len(term.fields):
        return term
    old, new = members(term.type, term.fields), members(term.type, names)
    if isinstance(types.bare(term.type), types.ListType):
        element = renamed(Term("element", old[0][1], fields=old[0][2]), names)
        text = f"list_transform({term.text}, lambda element: {element.text})"
    elif isinstance(types.bare(term.type), types.StructType):
        parts = [renamed(field(term.repeatable(), i), each[2]) for i, each in enumerate(new)]
        built = struct(parts, [name for name, _, _ in new])
        text = f"CASE WHEN {term.atom} IS NOT NULL THEN {built.text} END"
    else:
        raise Untranslatable("SQL cannot rename the fields of a struct in a map")
    return term._replace(text=text, binding=Binding.ATOM, fields=names)


def aligned(terms: Sequence[Term]) -> list[Term]:
    """With the same names for the fields of structs that are alike."""
    first = next((term for term in terms if term.fields), None)
    return [
        renamed(term, first.fields)
        if first and types.are_alike([term.type], [first.type])
        else term
        for term in terms
    ]


def converted(term: Term, type: ir.Type, *, or_null: bool = False) -> Term:
    """As it is, if the plan does not say what type it should have."""
    if not is_known(type):
        return term
    type = types.bare(type)
    names = term.fields if len(term.fields) == count_names(type) else field_names(type)
    target = type_name(type, names)
    if is_known(term.type) and type_name(term.type, term.fields) == target:
        return term._replace(type=type)
    if family(term.type) == "TIMESTAMPTZ" and family(type) in ("DATE", "TIME", "TIMESTAMP"):
        term = Term(f"timezone('UTC', {term.text})", is_volatile=term.is_volatile)
    elif family(type) == "TIMESTAMPTZ" and family(term.type) in ("DATE", "TIMESTAMP"):
        naive = converted(term, types.PrecisionTimestampType(digits(type)))
        term = naive._replace(text=f"timezone('UTC', {naive.text})", binding=Binding.ATOM)
    elif target == "TIME_NS" and family(term.type) == "TIMESTAMP" and digits(term.type) <= 6:
        term = converted(term, types.TimeType())
    elif term.cast and family(type) == "VARCHAR":
        term = term.exact
    text = f"TRY_CAST({term.text} AS {target})" if or_null else f"{term.atom}::{target}"
    return Term(text, type, fields=names, is_volatile=term.is_volatile)


def _date(days: int) -> str:
    cycles, days = divmod(days, _DAYS_IN_400_YEARS)
    day = date(1970, 1, 1) + timedelta(days)
    year = day.year + 400 * cycles
    return f"{year:04}-{day:%m-%d}" if year > 0 else f"{1 - year:04}-{day:%m-%d} (BC)"


def _moment(ticks: int, type: ir.Type) -> str:
    seconds, fraction = divmod(ticks, 10 ** digits(type))
    days, seconds = (None, seconds) if family(type) == "TIME" else divmod(seconds, _DAY)
    text = f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}"
    text += f".{fraction:0{digits(type)}}".rstrip("0") if fraction else ""
    return text if days is None else f"{_date(days)} {text}" + "+00" * family(type).endswith("TZ")


def _interval(value: ir.Attribute) -> str:
    months = days = microseconds = 0
    if isinstance(value, constants.IntervalYear | constants.IntervalCompound):
        months = value.years * 12 + value.months
    if isinstance(value, constants.IntervalDay | constants.IntervalCompound):
        precision = 6 if value.precision is None else value.precision
        if not 0 <= precision <= 12 or value.subseconds * 10**6 % 10**precision:
            raise Untranslatable("DuckDB has no interval finer than a microsecond")
        days = value.days
        microseconds = value.seconds * 10**6 + value.subseconds * 10**6 // 10**precision
    amounts = {"months": months, "days": days, "microseconds": microseconds}
    if microseconds % 10**6 == 0:
        amounts["seconds"] = amounts.pop("microseconds") // 10**6
    return " ".join([f"{n} {unit}" for unit, n in amounts.items() if n]) or "0 days"


def _number(value: ir.IntegerAttr | ir.FloatAttr | constants.Decimal, type: ir.Type) -> Term:
    cast = type_name(type)
    if isinstance(value, constants.Decimal):
        text = value.text.removesuffix(".0")
        if isinstance(type, types.DecimalType) and type.precision == type.scale < 38:
            cast = f"DECIMAL({type.precision + 1}, {type.scale})"  # or 0.5 would print as .5
    elif isinstance(value, ir.IntegerAttr):
        is_unsigned = isinstance(type, ir.IntegerType) and cast.startswith("U")
        text = str(value.value % 2**type.width if is_unsigned else value.value)  # type: ignore[attr-defined]
        cast = "" if type is types.si32 and abs(value.value) < 2**31 else cast
    elif type is ir.f32 or not math.isfinite(value.value) or repr(value.value) == "-0.0":
        return Term(f"'{value.value!r}'::{cast}", type)
    else:  # without an exponent, SQL reads a decimal
        text, cast = repr(value.value) + "e0" * ("e" not in repr(value.value)), ""
    return Term(text, type, Binding.SUM if text[0] == "-" else Binding.ATOM, cast=cast)


def _blob(text: str) -> Iterator[str]:
    return (f"\\x{byte:02X}" for byte in to_bytes(text))


def literal(value: ir.Attribute, type: ir.Type) -> Term:
    type = types.bare(type)
    if isinstance(value, constants.Null) and not is_known(type):
        return Term("NULL")
    name = type_name(type)
    match value:
        case constants.Null():
            return Term("NULL", type, fields=field_names(type), cast=name)
        case constants.Empty():
            empty = "[]" if isinstance(type, types.ListType) else "MAP {}"
            return Term(f"({empty})::{name}", type, fields=field_names(type))
        case ir.IntegerAttr() if type is types.boolean:
            return Term("TRUE" if value.value else "FALSE", type)
        case ir.IntegerAttr() | ir.FloatAttr() | constants.Decimal():
            return _number(value, type)
        case ir.StringAttr() | constants.FixedChar() | constants.VarChar() if name == "VARCHAR":
            return Term(string(value.value), type)
        case ir.StringAttr() | constants.FixedBinary():
            text = "".join(_blob(value.value))
        case constants.Uuid():
            text = str(UUID(bytes=(value.value % 2**128).to_bytes(16, "little")))
        case constants.Date():
            text = _date(value.value)
        case (
            constants.Time()
            | constants.Timestamp()
            | constants.TimestampTz()
            | constants.PrecisionTime()
            | constants.PrecisionTimestamp()
            | constants.PrecisionTimestampTz()
        ):
            text = _moment(value.value, type)
        case _:
            text = _interval(value)
    return Term(f"{name} '{text}'", type, Binding.PRODUCT)


def rounded_down(cast: Term, original: Term) -> Term:
    """DuckDB's times have six or nine digits after the seconds, and a cast may ask for others."""
    kept = digits(cast.type)
    if family(original.type) == "DATE" or (
        family(original.type).startswith("TIME") and digits(original.type) <= kept
    ):
        return cast
    if kept not in (0, 3) or family(cast.type) == "TIME":
        raise Untranslatable(f"DuckDB cannot cut a time to {kept} digits after the seconds")
    unit = "millisecond" if kept else "second"
    return cast._replace(text=f"date_trunc('{unit}', {cast.text})", binding=Binding.ATOM)
