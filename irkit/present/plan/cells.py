"""Arrow's values as text. Python's own types cannot hold them all, so few are converted."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from irkit.present.plan.literals import date_text, moment_text
from irkit.present.plan.phrases import printable, quoted

if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

_WIDTH = 60
_DIGITS = {"s": 0, "ms": 3, "us": 6, "ns": 9}
_DAY = 86_400_000
"""In milliseconds."""


def _endless(ticks: int, type: Any) -> str | None:
    """DuckDB keeps the ends of a type's range for these."""
    return "-" * (ticks < 0) + "infinity" if abs(ticks) == 2 ** (type.bit_width - 1) - 1 else None


def _span(ticks: int, digits: int) -> str:
    return "-" * (ticks < 0) + moment_text(abs(ticks), digits, has_date=False)


def _listed(brackets: str, items: Iterable[Iterator[str]]) -> Iterator[str]:
    yield brackets[0]
    for position, item in enumerate(items):
        yield ", " * bool(position)
        yield from item
    yield brackets[1]


def _entry(key: Iterable[str], value: Any) -> Iterator[str]:
    yield from key
    yield ": "
    yield from _pieces(value)


def _plain(scalar: Any, is_nested: bool) -> str:
    from pyarrow import types

    type = scalar.type
    if types.is_timestamp(type):
        moment = moment_text(scalar.value, _DIGITS[type.unit], has_date=True)
        return _endless(scalar.value, type) or moment + "+00" * bool(type.tz)
    if types.is_date(type):
        days = scalar.value if types.is_date32(type) else scalar.value // _DAY
        return _endless(scalar.value, type) or date_text(days)
    if types.is_time(type) or types.is_duration(type):
        return _span(scalar.value, _DIGITS[type.unit])
    try:
        value = scalar.as_py()
    except UnicodeDecodeError:
        value = scalar.as_buffer().to_pybytes()
    if types.is_interval(type):
        parts = [
            f"{n} {unit}{'s' * (n != 1)}"
            for unit, n in zip(("month", "day"), value[:2], strict=True)
            if n
        ]
        return " ".join(parts + [_span(value[2], 9)] * bool(value[2] or not parts))
    if types.is_decimal(type):
        return f"{value:f}"
    value = value[: 2 * _WIDTH] if isinstance(value, str | bytes) else value
    return quoted(value) if is_nested and isinstance(value, str) else str(value)


def _pieces(scalar: Any, is_nested: bool = True) -> Iterator[str]:
    import pyarrow

    if not scalar.is_valid:
        yield "NULL"
    elif isinstance(scalar, pyarrow.MapScalar):
        yield from _listed("{}", (_entry(_pieces(pair[0]), pair[1]) for pair in scalar.values))
    elif isinstance(scalar, pyarrow.ListScalar):
        yield from _listed("[]", map(_pieces, scalar.values))
    elif isinstance(scalar, pyarrow.StructScalar):
        fields = enumerate(scalar.type)
        yield from _listed("{}", (_entry([field.name], scalar[i]) for i, field in fields))
    elif isinstance(scalar, pyarrow.DictionaryScalar | pyarrow.UnionScalar):
        yield from _pieces(scalar.value, is_nested)
    else:
        try:
            yield _plain(scalar, is_nested)
        except (ArithmeticError, ValueError, TypeError, LookupError, NotImplementedError):
            yield f"<{scalar.type}>"


def cell_text(scalar: Any) -> str | None:
    """None is NULL. Of a long list, only as much is read as is shown."""
    if not scalar.is_valid:
        return None
    text = ""
    for piece in _pieces(scalar, is_nested=False):
        if len(text := text + piece) > _WIDTH:
            break
    return printable(text, _WIDTH)
