"""Holds calls against the signatures in extension files."""

from __future__ import annotations

from functools import lru_cache
from itertools import chain, repeat
from typing import TYPE_CHECKING, NamedTuple

from irkit import ir
from irkit.dialects import substrait as ops
from irkit.dialects.substrait import types
from irkit.dialects.substrait.extensions import library
from irkit.dialects.substrait.extensions.derivation import Bindings, are_same
from irkit.support.wording import shorten

if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from irkit.dialects.substrait.extensions.model import Argument, Overload

SUCCEEDING_WORDS = {"time": "pt", "ts": "pts", "tstz": "ptstz"}
"""Of the retired types, in a signature."""
_MOST_SHOWN = 3


class Match(NamedTuple):
    overload: Overload
    type: ir.Type
    """`unknown` if it depends on what the plan does not give."""


@lru_cache(maxsize=1024)
def _normal(signature: str) -> list[str]:
    """Early plans list options too, as `opt`."""
    words = [word for word in signature.lower().split("_") if word not in ("", "opt")]
    return ["any" if w[:-1] == "any" else SUCCEEDING_WORDS.get(w, w) for w in words]


def is_named_by(name: str, overload: Overload) -> bool:
    """A name with no signature stands for all overloads."""
    _, has_signature, signature = name.partition(":")
    return not has_signature or _normal(overload.signature) == _normal(signature)


def _named_overloads(declaration: ops.ExtensionFunction) -> Sequence[Overload]:
    return [
        each for each in declaration.overloads() if is_named_by(declaration.declared_name, each)
    ]


def _candidates(declaration: ops.ExtensionFunction) -> Sequence[Overload]:
    return _named_overloads(declaration) or declaration.overloads()


def _is_constant(value: ir.Value) -> bool:
    op = value.op
    is_built = isinstance(op, ops.Cast | ops.Nested) and all(map(_is_constant, op.operands))
    return is_built or isinstance(op, ops.Literal | ops.Parameter | ops.Opaque)


def _takes(argument: Argument, value: ir.Value, bindings: Bindings, is_discrete: bool) -> bool:
    op = value.op
    if argument.pattern is None:
        options = map(str.upper, argument.options)
        return isinstance(op, ops.EnumArgument) and op.value.upper() in options
    if isinstance(op, ops.TypeArgument) != (argument.kind == "type") or (
        isinstance(op, ops.EnumArgument) or (argument.is_constant and not _is_constant(value))
    ):
        return False
    type = op.value if isinstance(op, ops.TypeArgument) else value.type
    if isinstance(op, ops.Literal) and isinstance(op.value, ir.IntegerAttr):
        bindings.values.setdefault(argument.name.lower(), op.value.value)
    is_exact = types.is_opaque(type) or types.is_nullable(type) == argument.pattern.is_nullable
    return (is_exact or not is_discrete) and bindings.match(argument.pattern, types.required(type))


def _bind(call: ops.FunctionCall, overload: Overload, bindings: Bindings) -> bool:
    values, wanted = call.arguments, overload.arguments
    if (call.phase or "").startswith("intermediate"):
        state = overload.intermediate
        return not state or any(bindings.match(state, value.type) for value in values)
    if len(values) - len(wanted) + 1 not in (overload.repeats or [1]):
        return False
    for position, (value, argument) in enumerate(zip(values, _endless(wanted), strict=False)):
        before = dict(bindings.values)
        if not _takes(argument, value, bindings, overload.nullability == "DISCRETE"):
            return False
        if not overload.is_consistent and len(wanted) - 1 <= position < len(values) - 1:
            bindings.values = before
    return True


def _endless(arguments: Sequence[Argument]) -> Iterator[Argument]:
    return chain(arguments, repeat(arguments[-1]) if arguments else ())


def result_type(call: ops.FunctionCall, overload: Overload, bindings: Bindings) -> ir.Type:
    is_partial = (call.phase or "").endswith("to_intermediate")
    pattern = overload.intermediate if is_partial else overload.result
    if not isinstance(type := pattern and bindings.evaluate(pattern), ir.Type):
        return types.unknown
    if overload.nullability != "MIRROR":
        return type
    is_nullable = any(map(types.may_be_null, ir.types_of(call.arguments)))
    return types.nullable(types.required(type), is_nullable)


def matches(call: ops.FunctionCall, declaration: ops.ExtensionFunction) -> Iterator[Match]:
    """The overloads that take the call's arguments. One of unknown type fits anywhere."""
    plan = declaration.parent
    assert isinstance(plan, ops.Plan)
    for overload in _candidates(declaration):
        if _bind(call, overload, bindings := Bindings(plan)):
            yield Match(overload, result_type(call, overload, bindings))


def _spelled(value: ir.Value) -> str:
    op = value.op
    if isinstance(op, ops.EnumArgument):
        return op.value
    return _short(op.value if isinstance(op, ops.TypeArgument) else value.type)


def _short(type: ir.Type) -> str:
    return shorten(types.spell_short(types.bare(type)), 60)


def _listed(overloads: Sequence[Overload]) -> list[str]:
    more = len(overloads) - _MOST_SHOWN
    return [*map(str, overloads[:_MOST_SHOWN]), *[f"and {more} more"] * (more > 0)]


def declaration_doubts(op: ops.ExtensionFunction) -> Iterator[ir.Invalid]:
    if (address := op.address) is None:
        return
    extension, overloads = library.extension_at(address), op.overloads()
    is_listed = op.plain_name in extension.functions if extension else overloads
    if not is_listed and (extension or library.standard_file(address) == ""):
        advice = f"'{op.plain_name}' is in {overloads[0].urn}" if overloads else None
        yield ir.Invalid("is not among the functions of its extension", advice=advice)
    elif overloads and not _named_overloads(op):
        known = ", ".join([f"{each.name}:{each.signature}" for each in overloads])
        advice = f"'{op.declared_name}' is none of {shorten(known, 200)}"
        yield ir.Invalid("has a signature that its extension does not list", advice=advice)


def _option_doubts(call: ops.FunctionCall, overload: Overload) -> Iterator[ir.Invalid]:
    known = {name.lower(): [v.upper() for v in values] for name, values in overload.options.items()}
    for option in call.options or ():
        name, preference = option.mapping.get("name"), option.mapping.get("preference")
        if not isinstance(name, ir.StringAttr) or name.value.lower() not in known:
            yield ir.Invalid(f"has no option {name}")
        elif isinstance(preference, ir.ArrayAttr):
            for value in preference.items:
                if isinstance(value, ir.StringAttr):
                    if value.value.upper() not in known[name.value.lower()]:
                        yield ir.Invalid(f"has no value {value} for the option {name}")


def call_doubts(call: ops.FunctionCall) -> Iterator[ir.Invalid]:
    """A function that is declared in no extension claims no standard signature."""
    if not (declaration := call.function()) or not (overloads := declaration.overloads()):
        return
    if declaration.address is None and overloads[0].is_standard:
        return
    if not (found := list(matches(call, declaration))):
        given = shorten(", ".join(map(_spelled, call.arguments)), 200)
        advice = "it has " + "; ".join(_listed(_candidates(declaration)))
        yield ir.Invalid(f"has no signature that takes ({given})", advice=advice)
        return
    use = "window" if isinstance(call, ops.Window) else "aggregate" if call.phase else "scalar"
    kinds = {overload.kind for overload, _ in found}
    if use not in kinds and not (use == "window" and "aggregate" in kinds):
        yield ir.Invalid(f"has no {use} form, only {' and '.join(sorted(kinds))}")
    if not call.derived and not any(are_same(type, call.result.type) for _, type in found):
        given, wanted = _short(call.result.type), _short(found[0].type)
        yield ir.Invalid(f"has the type {given}, where the signature gives {wanted}")
    yield from min((list(_option_doubts(call, overload)) for overload, _ in found), key=len)


def describe_function(
    declaration: ops.ExtensionFunction, call: ops.FunctionCall | None = None
) -> list[str]:
    """Paragraphs, with code between backticks: signatures, what it does, and where it is from."""
    fitting = [match.overload for match in matches(call, declaration)] if call else []
    if not (overloads := fitting or _candidates(declaration)):
        where = f"of `{declaration.address}`" if declaration.address else "that defines it"
        return [f"`{declaration.declared_name}`", f"irkit has no extension file {where}."]
    first = overloads[0]
    alike = library.find_overloads(None, first.name) if first.is_standard else ()
    text = next((each.description for each in (first, *alike) if each.description), "")
    signatures = [line if line[:4] == "and " else f"`{line}`" for line in _listed(overloads)]
    prose = [" ".join(paragraph.split()) for paragraph in shorten(text, 700).split("\n")]
    caveat = "" if all(each.is_deterministic for each in overloads) else "Not deterministic."
    return list(filter(None, [*signatures, *prose, caveat, first.urn]))
