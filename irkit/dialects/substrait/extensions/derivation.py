"""Matches types against an extension file's patterns, and works out the types that they derive."""

from __future__ import annotations

import operator
from typing import TYPE_CHECKING, Any

from irkit import ir
from irkit.dialects import substrait as ops
from irkit.dialects.substrait import types
from irkit.dialects.substrait.extensions.patterns import BUILTIN, CLASSES

if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from irkit.dialects.substrait.extensions.patterns import Pattern

_NAMES: dict[object, str] = {type: name for name, type in BUILTIN.items()}
_NAMES |= {cls: name for name, (cls, _) in CLASSES.items()}
_RETIRED = "time", "timestamp", "timestamp_tz"
_MICROSECONDS = 6
_LONGEST_TYPE = 100_000
_OPERATORS: dict[str, Callable[..., Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": lambda a, b: abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1),
    "=": operator.eq,
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    ">": operator.gt,
    "<=": operator.le,
    ">=": operator.ge,
    "and": lambda a, b: bool(a and b),
    "or": lambda a, b: bool(a or b),
    "min": lambda *values: min(values),
    "max": lambda *values: max(values),
    "integer_parameter": int,
}


def _taken_apart(type: ir.Type) -> tuple[str, Sequence[Any]]:
    """Its name and its parameters. A retired type counts as its successor."""
    type = types.bare(type)
    name = _NAMES.get(type) or _NAMES.get(type.__class__, "")
    if name in _RETIRED:
        return f"precision_{name}", [_MICROSECONDS]
    if isinstance(type, types.FuncType):
        return name, [*types.members(type.parameters), type.result]
    if name not in CLASSES or name == "struct":
        return name or type.asm, types.members(type)
    values = [getattr(type, field) for field in type._fields]
    return name, [_MICROSECONDS if value is None else value for value in values]


def are_same(left: Any, right: Any) -> bool:
    """Of two numbers, or of two types but for nullability and variation, as far as is known."""
    if not isinstance(left, ir.Type) or not isinstance(right, ir.Type):
        return bool(left == right)
    if left is right or types.is_opaque(left) or types.is_opaque(right):
        return True
    (name, parts), (other, others) = _taken_apart(left), _taken_apart(right)
    return name == other and len(parts) == len(others) and all(map(are_same, parts, others))


class Bindings:
    """What the variables of a signature stand for in one call."""

    def __init__(self, plan: ops.Plan) -> None:
        self.plan = plan
        self.values: dict[str, Any] = {}

    def match(self, pattern: Pattern, given: Any) -> bool:
        """`given` is a type, or a number among a type's parameters."""
        is_type = isinstance(given, ir.Type)
        if is_type and types.is_opaque(given):
            return True
        if pattern.kind in ("any", "variable"):
            first = self.values.setdefault(pattern.name, given)
            return pattern.name == "any" or are_same(first, given)
        if pattern.kind == "user":
            return is_type and self._user_name(types.bare(given)) == pattern.name
        if pattern.kind != "type":
            return self.evaluate(pattern) in (None, given)
        name, parts = _taken_apart(given) if is_type else ("", ())
        if pattern.name in _RETIRED:
            return (name, parts) == (f"precision_{pattern.name}", [_MICROSECONDS])
        fits = len(parts) == len(pattern.parts) and all(map(self.match, pattern.parts, parts))
        return name == pattern.name and (fits or not pattern.parts)

    def _user_name(self, type: ir.Type) -> str | None:
        if not isinstance(type, types.UserDefinedType):
            return None
        declaration = self.plan.lookup(type.declaration.root, ops.ExtensionType)
        return f"u!{declaration.declared_name.lower()}" if declaration else None

    def evaluate(self, pattern: Pattern) -> Any:
        """A type or a number. None if it needs what the call does not give, or is out of range."""
        try:
            return self._value(pattern, self.values)
        except (ArithmeticError, LookupError, TypeError, RecursionError, ir.Invalid):
            return None

    def _value(self, pattern: Pattern, values: dict[str, Any]) -> Any:
        kind, name, parts, is_nullable = pattern
        if kind == "number":
            return int(name)
        if kind == "let":
            value = self._value(parts[0], values)
            # Each line can double the size of a number or of a type.
            size = len(types.spell_short(value)) if isinstance(value, ir.Type) else abs(value) >> 47
            if size > _LONGEST_TYPE:
                raise OverflowError
            return self._value(parts[1], values | {name: value})
        if kind == "operator" and name == "if":
            return self._value(parts[1 if self._value(parts[0], values) else 2], values)
        found = [self._value(part, values) for part in parts]
        if kind == "operator":
            return _OPERATORS[name](*found)
        value = values[name] if kind in ("any", "variable") else self._built(name, found)
        return types.nullable(value) if is_nullable else value

    def _built(self, name: str, parts: list[Any]) -> ir.Type:
        if name.startswith("u!") and not parts:
            declared = [op for op in self.plan.children() if isinstance(op, ops.ExtensionType)]
            symbols = [ir.SymbolRefAttr(op.sym_name) for op in declared]
            return {self._user_name(t): t for t in map(types.UserDefinedType, symbols)}[name]
        if name in BUILTIN:
            return BUILTIN[name]
        holds_types = name in ("list", "map", "struct", "func")
        if not all(isinstance(part, ir.Type) if holds_types else part >= 0 for part in parts):
            raise TypeError
        if name == "func":
            return types.FuncType(types.StructType(tuple(parts[:-1])), parts[-1])
        return types.StructType(tuple(parts)) if name == "struct" else CLASSES[name][0](*parts)
