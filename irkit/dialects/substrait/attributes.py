"""The values of literals, and the attributes that keep a plan's details."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Any, ClassVar

from irkit import ir
from irkit.dialects.substrait import types
from irkit.ir.strings import quote, to_bytes

if TYPE_CHECKING:
    from irkit.text.read.parser import Parser

_DECIMAL = re.compile(r"(-?)([0-9]+)\.([0-9]+)")


class Constant(ir.Attribute):
    """The value of a literal. `layout` is its syntax, with `{}` for each field."""

    layout: ClassVar[str] = "{}"

    @property
    def type(self) -> ir.Type:
        raise NotImplementedError

    def spell_body(self) -> str:
        values = [getattr(self, name) for name in self._fields]
        return f"<{self.layout.format(*[quote(v) if isinstance(v, str) else v for v in values])}>"

    @classmethod
    def parse_body(cls, parser: Parser) -> ir.Attribute:
        return cls(*_read(parser, f"<{cls.layout}>", issubclass(cls, _Text)))


def _read(parser: Parser, layout: str, starts_with_text: bool = False) -> list[Any]:
    values: list[Any] = []
    for piece in re.findall(r"\{\}|\w+|\S", layout):
        if piece != "{}":
            parser.expect(piece)
        else:
            values.append(parser.string() if starts_with_text and not values else parser.integer())
    return values


class _Text(Constant):
    value: str


class FixedChar(_Text, name="substrait.fixed_char"):
    @property
    def type(self) -> ir.Type:
        return types.FixedCharType(len(self.value))


class FixedBinary(_Text, name="substrait.fixed_binary"):
    @property
    def type(self) -> ir.Type:
        return types.FixedBinaryType(len(to_bytes(self.value)))


class VarChar(_Text, name="substrait.var_char"):
    length: int
    layout = "{}, {}"

    @property
    def type(self) -> ir.Type:
        return types.VarCharType(self.length)


class Date(Constant, name="substrait.date"):
    value: int
    """Days since 1970."""
    type: ClassVar[ir.Type] = types.DateType()


class _Microseconds(Constant):
    value: int
    layout = "{}us"


class Time(_Microseconds, name="substrait.time"):
    type: ClassVar[ir.Type] = types.TimeType()


class Timestamp(_Microseconds, name="substrait.timestamp"):
    type: ClassVar[ir.Type] = types.TimestampType()


class TimestampTz(_Microseconds, name="substrait.timestamp_tz"):
    type: ClassVar[ir.Type] = types.TimestampTzType()


class _Ticks(Constant):
    value: int
    precision: int
    layout = "{}, P = {}"


class PrecisionTime(_Ticks, name="substrait.precision_time"):
    @property
    def type(self) -> ir.Type:
        return types.PrecisionTimeType(self.precision)


class PrecisionTimestamp(_Ticks, name="substrait.precision_timestamp"):
    @property
    def type(self) -> ir.Type:
        return types.PrecisionTimestampType(self.precision)


class PrecisionTimestampTz(_Ticks, name="substrait.precision_timestamp_tz"):
    @property
    def type(self) -> ir.Type:
        return types.PrecisionTimestampTzType(self.precision)


class IntervalYear(Constant, name="substrait.interval_year_month"):
    years: int
    months: int
    layout = "{}y {}m"
    type: ClassVar[ir.Type] = types.IntervalYearType()


class IntervalDay(Constant, name="substrait.interval_day_second"):
    """`<9d 8s>`, `<9d 8s 500us>` or `<9d 8s 5, P = 1>`."""

    days: int
    seconds: int
    subseconds: int = 0
    precision: int | None = None
    """None stands for the microseconds of early versions of the spec."""

    @property
    def type(self) -> ir.Type:
        return types.IntervalDayType(self.precision)

    def spell_body(self) -> str:
        if self.precision is not None:
            return f"<{self.days}d {self.seconds}s {self.subseconds}, P = {self.precision}>"
        return f"<{self.days}d {self.seconds}s{f' {self.subseconds}us' * bool(self.subseconds)}>"

    @classmethod
    def parse_body(cls, parser: Parser) -> ir.Attribute:
        values = _read(parser, "<{}d {}s")
        if not parser.peek(">"):
            values.append(parser.integer())
            values += [] if parser.accept("us") else _read(parser, ", P = {}")
        parser.expect(">")
        return cls(*values)


class IntervalCompound(Constant, name="substrait.interval_compound"):
    years: int
    months: int
    days: int
    seconds: int
    subseconds: int
    precision: int
    layout = "{}y {}m {}d {}s {}, P = {}"

    @property
    def type(self) -> ir.Type:
        return types.IntervalCompoundType(self.precision)


class Uuid(Constant, name="substrait.uuid"):
    value: int
    """Its bytes, read as a signed little-endian number, as substrait-mlir does."""
    layout = "{} : i128"
    type: ClassVar[ir.Type] = types.UuidType()

    @classmethod
    def parse_body(cls, parser: Parser) -> ir.Attribute:
        parser.expect("<")
        number = parser.attribute()
        if not isinstance(number, ir.IntegerAttr) or number.type is not ir.IntegerType(128):
            raise ir.Invalid("expected an integer of type 'i128'")
        parser.expect(">")
        return cls(number.value)


def _check_digits(count: int, where: str, limit: int, type: ir.Type) -> None:
    if count > limit:
        raise ir.Invalid(
            f"decimal value has too many digits{where} ({count}). "
            f"Expected <={limit} as per the type '{type}'"
        )


class Decimal(Constant, name="substrait.decimal"):
    unscaled: int
    precision: int
    scale: int

    @property
    def type(self) -> ir.Type:
        return types.DecimalType(self.precision, self.scale)

    @property
    def text(self) -> str:
        whole, fraction = divmod(abs(self.unscaled), 10**self.scale)
        digits = str(fraction).zfill(self.scale).rstrip("0") or "0"
        return f"{'-' * (self.unscaled < 0)}{whole}.{digits}"

    def verify(self) -> None:
        _check_digits(len(str(self.unscaled).lstrip("-0")), "", self.precision, self.type)

    def spell_body(self) -> str:
        return f'<"{self.text}", P = {self.precision}, S = {self.scale}>'

    @classmethod
    def parse_body(cls, parser: Parser) -> ir.Attribute:
        text, precision, scale = _read(parser, "<{}, P = {}, S = {}>", starts_with_text=True)
        type = types.DecimalType(precision, scale)
        if not (found := _DECIMAL.fullmatch(text)):
            raise ir.Invalid(f"'{text}' is not a valid decimal number")
        fraction = found[3].rstrip("0")
        _check_digits(len(fraction), " after the decimal point", scale, type)
        digits = (found[2] + fraction.ljust(scale, "0")).lstrip("0")
        _check_digits(len(digits), "", precision, type)
        return cls(int(found[1] + (digits or "0")), precision, scale)


class _OfType(Constant):
    of: ir.Type

    @property
    def type(self) -> ir.Type:
        return self.of

    def spell_body(self) -> str:
        return f"<{types.spell_short(self.of)}>"

    @classmethod
    def parse_body(cls, parser: Parser) -> ir.Attribute:
        if len(found := types.parse_list(parser)) != 1:
            raise ir.Invalid("expected one type")
        return cls(*found)


class Null(_OfType, name="substrait.null"): ...


class Empty(_OfType, name="substrait.empty"):
    def verify(self) -> None:
        if not isinstance(types.bare(self.of), types.ListType | types.MapType):
            raise ir.Invalid(f"only a list or a map can be empty, not '{self.of}'")


class UserDefined(ir.Attribute, name="substrait.user_defined"):
    """A value of a user-defined type, and the fields of the message that encode it."""

    type: ir.Type
    contents: ir.DictionaryAttr


class Implied(ir.Attribute, name="substrait.implied"):
    """Among an op's `carried` fields: one that the plan leaves out, and what it was read as."""

    value: ir.Attribute


def is_packed(attribute: ir.Attribute) -> bool:
    return isinstance(attribute, ir.StringAttr) and isinstance(attribute.type, types.PackedType)


class AdvancedExtension(ir.Attribute, name="substrait.advanced_extension"):
    optimizations: tuple[ir.StringAttr, ...] = ()
    enhancement: ir.StringAttr | None = None

    def verify(self) -> None:
        if not all(map(is_packed, filter(None, (*self.optimizations, self.enhancement)))):
            raise ir.Invalid("expected strings of type '!substrait.any'")


def type_of_constant(value: ir.Attribute) -> ir.Type | None:
    """None if no literal can have this value."""
    if isinstance(value, Constant | UserDefined):
        return value.type
    allowed: tuple[ir.Type, ...]
    match value:
        case ir.IntegerAttr():
            allowed = types.boolean, types.si8, types.si16, types.si32, types.si64
        case ir.FloatAttr():
            allowed = ir.f32, ir.f64
        case ir.StringAttr():
            allowed = types.StringType(), types.BinaryType()
        case _:
            return None
    return value.type if value.type in allowed else None
