"""One call of a function, as the tables of known functions see it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from string import Formatter
from typing import TYPE_CHECKING

from irkit import ir
from irkit.dialects.substrait import types
from irkit.formats.substrait.sql.terms import Binding, Term, Untranslatable

if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence

_NATIVE_OPTIONS = {
    "overflow": "ERROR",
    "rounding": "TIE_TO_EVEN",
    "on_domain_error": "NAN",
    "on_log_zero": "MINUS_INFINITY",
    "complex_number_result": "NAN",
    "case_sensitivity": "CASE_SENSITIVE",
    "char_set": "UTF8",
    "multiline": "MULTILINE_DISABLED",
    "dotall": "DOTALL_DISABLED",
}
"""What DuckDB does, in the functions that do not choose for themselves."""


@dataclass
class Call:
    name: str
    """Without its signature. It is text from the plan, so it must not reach the SQL."""
    arguments: list[Term]
    type: ir.Type
    """What the plan says that it gives."""
    producer: str
    """`datafusion`, `duckdb` or empty. Their plans use some standard names in their own way."""
    words: Sequence[str] = ()
    """Its enum arguments, in capitals."""
    constants: Mapping[int, str | int] = field(default_factory=dict)
    """By position, the arguments that are literal strings or integers."""
    options: dict[str, list[str]] = field(default_factory=dict)
    over: Callable[..., str] = lambda name, *arguments: f"{name}({', '.join(arguments)})"
    """Writes an aggregate or window function with this call's DISTINCT, FILTER and window."""

    def refusal(self, what: str) -> Untranslatable:
        return Untranslatable(f"irkit has no SQL for {self.name!a} {what}")

    def take(self, least: int, most: int | None = None) -> list[Term]:
        if not least <= len(self.arguments) <= (least if most is None else most):
            raise self.refusal(f"with {len(self.arguments)} arguments")
        return self.arguments

    def option(self, name: str, *supported: str) -> str:
        """The plan's first preference that is supported. Without one, the spec lets us choose."""
        preferences = self.options.pop(name, None) or supported
        if found := next((each for each in preferences if each in supported), None):
            return found
        raise self.refusal(f"with the option {name!a} = {' or '.join(map(ascii, preferences))}")

    def word(self, *supported: str) -> str:
        """Takes the next enum argument."""
        if not self.words:
            raise self.refusal("without its enum argument")
        word, *self.words = self.words
        if word not in supported:
            raise self.refusal(f"with {word!a}")
        return word

    def check_all_heeded(self) -> None:
        for name in list(self.options):
            self.option(name, *[_NATIVE_OPTIONS[name]] if name in _NATIVE_OPTIONS else [])
        if self.words:
            self.word()


Function = Callable[[Call], Term]
SAME = types.part
"""As the type of a result: that of the first argument."""


def fill(pattern: str, arguments: Sequence[Term], type: ir.Type, binding: int) -> Term:
    """In the pattern, `{0}` is an argument as it is, `{0:_}` one as an operand, `{0:!}` one with
    its exact type, and `{*}` all of them."""
    text, seen = "", set[str]()
    for before, key, how, _ in Formatter().parse(pattern):
        text += before
        if key == "*":
            text += ", ".join([each.text for each in arguments])
        elif key is not None:
            term = arguments[int(key)].repeatable() if key in seen else arguments[int(key)]
            text += term.atom if how == "_" else term.exact.atom if how == "!" else term.text
            seen.add(key)
    if type is SAME:
        return Term(text, arguments[0].type, binding, arguments[0].fields)
    return Term(text, type, binding)


def template(type: ir.Type, *patterns: str, binding: int = Binding.ATOM) -> Function:
    """A function with a pattern for each number of arguments. DuckDB gives it this type."""
    by_count = {
        None if "*" in keys else len(keys): pattern
        for pattern in patterns
        for keys in [{key for _, key, _, _ in Formatter().parse(pattern) if key is not None}]
    }

    def write(call: Call) -> Term:
        count = len(call.arguments)
        if (pattern := by_count.get(count) or (by_count.get(None) if count else None)) is None:
            raise call.refusal(f"with {count} arguments")
        return fill(pattern, call.arguments, type, binding)

    return write


def named(names: str, function: Function) -> dict[str, Function]:
    return dict.fromkeys(names.split(), function)


def alike(type: ir.Type, names: str, *patterns: str) -> dict[str, Function]:
    """Functions that DuckDB has under the same name, which `@` stands for."""
    return {n: template(type, *[p.replace("@", n) for p in patterns]) for n in names.split()}
