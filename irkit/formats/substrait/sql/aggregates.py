"""The aggregate and window functions that irkit knows."""

from __future__ import annotations

from functools import partial

from irkit import ir
from irkit.dialects.substrait import types
from irkit.formats.substrait.sql.calls import SAME, Call, Function, named
from irkit.formats.substrait.sql.numbers import quotient
from irkit.formats.substrait.sql.terms import Term
from irkit.formats.substrait.sql.values import INTEGERS, STRING, converted

_MORE_DIGITS = 4


def _plain(name: str, type: ir.Type, least: int = 1, most: int | None = None) -> Function:
    def write(call: Call) -> Term:
        arguments = call.take(least, most)
        text = call.over(name, *[each.exact.text for each in arguments])
        if type is SAME:
            return Term(text, arguments[0].type, fields=arguments[0].fields)
        return Term(text, type)

    return write


def _same_names(type: ir.Type, names: str, count: int = 1) -> dict[str, Function]:
    return {name: _plain(name, type, count) for name in names.split()}


def _count(call: Call) -> Term:
    if len(call.arguments) > 1:
        raise call.refusal(f"with {len(call.arguments)} arguments")
    return Term(call.over("count", *[each.text for each in call.arguments] or "*"), types.si64)


def _sum(call: Call) -> Term:
    [value] = call.take(1)
    text = call.over("sum", value.exact.text)
    if isinstance(value.type, types.DecimalType):
        return Term(text, types.DecimalType(types.MAX_PRECISION, value.type.scale))
    if value.type in INTEGERS and types.is_opaque(call.type):
        return converted(Term(text), types.si64)
    return Term(text, ir.f64 if value.type in (ir.f32, ir.f64) else types.unknown)


def _sum0(call: Call) -> Term:
    total = _sum(call)
    return total._replace(text=f"coalesce({total.text}, 0)")


def _average(call: Call) -> Term:
    [value] = call.take(1)
    if call.type in INTEGERS and value.type in INTEGERS:  # the spec truncates it
        total, count = call.over("sum", value.repeatable().text), call.over("count", value.text)
        return Term(f"({total} // {count})")
    if not isinstance(type := value.type, types.DecimalType) or call.type in (ir.f32, ir.f64):
        return Term(call.over("avg", value.exact.text), ir.f64)
    result = call.type
    is_standard = result is types.DecimalType(types.MAX_PRECISION, type.scale) and not call.producer
    if not isinstance(result, types.DecimalType) or (
        result.scale <= type.scale and not is_standard
    ):
        # Isthmus just repeats the argument's type, and DataFusion gives none.
        more = min(_MORE_DIGITS, types.MAX_PRECISION - type.scale)
        result = types.DecimalType(
            min(type.precision + more, types.MAX_PRECISION), type.scale + more
        )
    call.type = result
    rows = Term(call.over("count", value.repeatable().text), types.si64)
    return quotient(_sum(call), rows, result, call.producer)


def _spread(stem: str, call: Call) -> Term:
    ways = "SAMPLE", "POPULATION"
    way = call.word(*ways) if call.words else call.option("distribution", *ways)
    return _plain(f"{stem}_{'samp' if way == 'SAMPLE' else 'pop'}", ir.f64)(call)


def _median(call: Call) -> Term:
    if call.words:
        call.word("EXACT", "APPROXIMATE")
    median = _plain("median", types.unknown)(call)
    return Term(f"trunc({median.text})") if call.type in INTEGERS else median


def _percentile(call: Call) -> Term:
    """DataFusion's, whose sort key is the value itself."""
    value, fraction = call.take(2)
    return Term(call.over("quantile_cont", converted(value, ir.f64).text, fraction.text), ir.f64)


def _any_value(call: Call) -> Term:
    skips_nulls = call.option("ignore_nulls", "TRUE", "FALSE") == "TRUE"
    return _plain("any_value" if skips_nulls else "first", SAME)(call)


def _end(name: str, call: Call) -> Term:
    """DataFusion's `first_value` and `last_value` are aggregates too."""
    [value] = call.take(1)
    skips_nulls = call.option("ignore_nulls", "FALSE", "TRUE") == "TRUE"
    only = f"{value.repeatable().atom} IS NOT NULL" if skips_nulls else ""
    return Term(call.over(name, value.exact.text, only=only), value.type, fields=value.fields)


def _list(call: Call) -> Term:
    listing = _end("list", call)
    return listing._replace(type=types.ListType(types.nullable(listing.type)))


def _distinct_count(call: Call) -> Term:
    """The exact number is an approximation too, and the same in every run."""
    return Term(call.over("count", call.take(1)[0].text, distinct=True), types.si64)


def _navigate(name: str, least: int, most: int, call: Call) -> Term:
    value, *others = call.take(least, most)
    skips_nulls = call.option("ignore_nulls", "FALSE", "TRUE") == "TRUE"
    texts = [value.exact.text, *[each.text for each in others]]
    texts[-1] += " IGNORE NULLS" * skips_nulls
    return Term(call.over(name, *texts), value.type, fields=value.fields)


AGGREGATES: dict[str, Function] = {
    **named("count count_star", _count),
    "sum": _sum,
    "sum0": _sum0,
    **named("avg mean", _average),
    **_same_names(SAME, "min max mode bit_and bit_or bit_xor"),
    **_same_names(types.boolean, "bool_and bool_or"),
    **_same_names(ir.f64, "product stddev_pop stddev_samp var_pop var_samp"),
    **_same_names(ir.f64, "corr covar_pop covar_samp regr_slope regr_intercept regr_r2", 2),
    **_same_names(ir.f64, "regr_avgx regr_avgy regr_sxx regr_sxy regr_syy", 2),
    **named("percentile_cont quantile_cont", _percentile),
    **named("std_dev stddev", partial(_spread, "stddev")),
    **named("variance var var_sample", partial(_spread, "var")),
    "median": _median,
    "any_value": _any_value,
    **named("first first_value", partial(_end, "first")),
    **named("last last_value", partial(_end, "last")),
    "array_agg": _list,
    "string_agg": _plain("string_agg", STRING, 1, 2),
    **named("approx_count_distinct approx_distinct", _distinct_count),
}
RANKINGS: dict[str, Function] = {
    **_same_names(types.si64, "row_number rank dense_rank", 0),
    **_same_names(ir.f64, "percent_rank cume_dist", 0),
    "ntile": _plain("ntile", types.si64),
    **{name: partial(_navigate, name, 1, 3) for name in ("lead", "lag")},
}
"""These have no frame."""
WINDOWS: dict[str, Function] = {
    **AGGREGATES,
    **RANKINGS,
    **{name: partial(_navigate, name, 1, 1) for name in ("first_value", "last_value")},
    "nth_value": partial(_navigate, "nth_value", 2, 2),
}
BY_POSITION = {
    *("any_value", "first", "last", "first_value", "last_value", "nth_value", "mode"),
    *("array_agg", "string_agg", "row_number", "ntile", "lead", "lag"),
}
"""The result depends on the order of rows that the plan does not tell apart."""
