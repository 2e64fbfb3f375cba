"""The language in which extension files write types: `decimal?<P, S>`, or lines that derive one."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import NamedTuple

from irkit import ir
from irkit.dialects.substrait import types
from irkit.text.read.suggestions import did_you_mean

BUILTIN: dict[str, ir.Type] = {
    "boolean": types.boolean,
    "i8": types.si8,
    "i16": types.si16,
    "i32": types.si32,
    "i64": types.si64,
    "fp32": ir.f32,
    "fp64": ir.f64,
}
CLASSES: dict[str, tuple[type[ir.Type], str]] = {
    "string": (types.StringType, "str"),
    "binary": (types.BinaryType, "vbin"),
    "date": (types.DateType, "date"),
    "time": (types.TimeType, "time"),
    "timestamp": (types.TimestampType, "ts"),
    "timestamp_tz": (types.TimestampTzType, "tstz"),
    "uuid": (types.UuidType, "uuid"),
    "interval_year": (types.IntervalYearType, "iyear"),
    "interval_day": (types.IntervalDayType, "iday"),
    "interval_compound": (types.IntervalCompoundType, "icompound"),
    "fixedchar": (types.FixedCharType, "fchar"),
    "varchar": (types.VarCharType, "vchar"),
    "fixedbinary": (types.FixedBinaryType, "fbin"),
    "decimal": (types.DecimalType, "dec"),
    "precision_time": (types.PrecisionTimeType, "pt"),
    "precision_timestamp": (types.PrecisionTimestampType, "pts"),
    "precision_timestamp_tz": (types.PrecisionTimestampTzType, "ptstz"),
    "list": (types.ListType, "list"),
    "map": (types.MapType, "map"),
    "struct": (types.StructType, "struct"),
    "func": (types.FuncType, "func"),
}
"""Each with its name in a signature such as `add:dec_dec`, which may stand for it here too."""
SHORT_NAMES = {"boolean": "bool"} | {name: short for name, (_, short) in CLASSES.items()}

_NAMES = {name: name for name in (*BUILTIN, *CLASSES)} | {"nstruct": "struct"}
_NAMES |= {short: name for name, short in SHORT_NAMES.items()}
_TOKEN = re.compile(r"(?:[\w$]+\.)?u![\w$]+|[\w$]+|\"[^\"]*\"|->|[<>=!]=|&&|\|\||\S", re.I)
_LEVELS = ("or",), ("and",), ("=", "==", "!=", "<", ">", "<=", ">="), ("+", "-"), ("*", "/")
_SUM = 3
_SYNONYMS = {"&&": "and", "||": "or", "not": "!"}
_FUNCTIONS = "min", "max", "integer_parameter"


class Pattern(NamedTuple):
    kind: str
    """`type`, `any`, `user`, `number`, `variable`, `operator` or `let`."""
    name: str
    parts: tuple[Pattern, ...] = ()
    is_nullable: bool = False

    def variables(self) -> set[str]:
        """Those that it needs a value for."""
        inner = [part.variables() for part in self.parts]
        if self.kind == "let":
            return inner[0] | inner[1] - {self.name}
        return {self.name} if self.kind == "variable" else set().union(*inner)

    @property
    def short_name(self) -> str:
        """As a signature has it."""
        return SHORT_NAMES.get(self.name, self.name) if self.kind in ("type", "user") else "any"


class _Parser:
    def __init__(self, text: str) -> None:
        words = [word.lower() for word in _TOKEN.findall(text) if word != ";"]
        self.words = ["", "", *[_SYNONYMS.get(word, word) for word in reversed(words)]]

    def accept(self, *words: str) -> str:
        return self.words.pop() if self.words[-1] in words else ""

    def fail(self, wanted: str) -> ir.Invalid:
        found = f"'{self.words[-1]:.40}'" if self.words[-1] else "the end"
        return ir.Invalid(f"expected {wanted}, but found {found}")

    def expect(self, word: str) -> None:
        if not self.accept(word):
            raise self.fail(f"'{word}'")

    def program(self) -> Pattern:
        if self.words[-1].isidentifier() and self.words[-2] == "=":
            name, _ = self.words.pop(), self.words.pop()
            return Pattern("let", name, (self.choice(), self.program()))
        last = self.choice()
        if self.words[-1]:
            raise self.fail("the end")
        return last

    def choice(self) -> Pattern:
        is_spelled_out = self.accept("if")
        test = self.binary(0)
        if is_spelled_out:
            self.expect("then")
        elif not self.accept("?"):
            return test
        chosen = self.choice()
        self.expect("else" if is_spelled_out else ":")
        return Pattern("operator", "if", (test, chosen, self.choice()))

    def binary(self, level: int) -> Pattern:
        if level == len(_LEVELS):
            return self.atom()
        left = self.binary(level + 1)
        while sign := self.accept(*_LEVELS[level]):
            left = Pattern("operator", sign, (left, self.binary(level + 1)))
        return left

    def atom(self) -> Pattern:
        if sign := self.accept("-", "!"):
            return Pattern("operator", "-" if sign == "-" else "==", (_ZERO, self.atom()))
        if self.accept("("):
            inner = self.choice()
            self.expect(")")
            return inner
        if not re.match(r"[\w$]", self.words[-1]):
            raise self.fail("a type")
        word = self.words.pop()
        if re.fullmatch("[0-9]{1,18}", word):
            return Pattern("number", word)
        if word in _NAMES or "!" in word or re.fullmatch("any[0-9]?", word):
            return self.type(word)
        if word in _FUNCTIONS and self.accept("("):
            parts = [self.choice()]
            while self.accept(","):
                parts.append(self.choice())
            self.expect(")")
            return Pattern("operator", word, tuple(parts))
        if self.words[-1] == "(":
            raise unknown_word(word, _FUNCTIONS)
        return Pattern("variable", word)

    def type(self, word: str) -> Pattern:
        is_nullable, parts = bool(self.accept("?")), list[Pattern]()
        if self.accept("["):  # a variation, which signatures are not told apart by
            self.atom()
            self.expect("]")
        if self.accept("<"):
            parts = self.function() if word == "func" else self.parameters(word == "nstruct")
            self.expect(">")
        if word not in _NAMES:
            kind = "user" if "!" in word else "any"
            return Pattern(kind, word.rpartition(".")[2], tuple(parts), is_nullable)
        name = _NAMES[word]
        wanted = len(CLASSES[name][0]._fields) if name in CLASSES else 0
        if parts and len(parts) != wanted and name not in ("struct", "func"):
            raise ir.Invalid(f"'{word}' takes {wanted} parameters, not {len(parts)}")
        return Pattern("type", name, tuple(parts), is_nullable)

    def parameters(self, are_named: bool = False) -> list[Pattern]:
        parts = list[Pattern]()
        while not parts or self.accept(","):
            if are_named and self.words[-1]:
                self.words.pop()
                self.accept(":")
            parts.append(self.binary(_SUM))
        return parts

    def function(self) -> list[Pattern]:
        """Its parameters, and then its result."""
        is_enclosed = self.accept("(")
        parts = self.parameters()
        if is_enclosed:
            self.expect(")")
        self.expect("->")
        return [*parts, self.binary(_SUM)]


_ZERO = Pattern("number", "0")


def unknown_word(word: str, known: tuple[str, ...] = tuple(_NAMES)) -> ir.Invalid:
    return ir.Invalid(f"'{word:.40}' is not defined", advice=did_you_mean(word, known))


@lru_cache(maxsize=1024)
def parse_pattern(text: str) -> Pattern:
    """Case does not matter, so all names come out in lower case."""
    return _Parser(text).program()
