"""Fields from a later spec than irkit's protobuf package has. Ops carry them as they came."""

from __future__ import annotations

import json
from typing import TYPE_CHECKING, Any

from irkit import ir
from irkit.rewrite import define_pass, step

if TYPE_CHECKING:
    from collections.abc import Iterator

UNKNOWN_FIELDS = "unknown_fields"
"""The key for the bytes of those that came from a binary plan."""
UNKNOWN_JSON = "unknown_json"
"""The key for the text of a JSON object that holds those from a JSON plan."""


def json_names(text: Any) -> str:
    """The fields under an `UNKNOWN_JSON` key, listed."""
    return ", ".join([f"'{name:.80}'" for name in list(json_fields(text))[:8]])


def json_fields(text: Any) -> dict[str, Any]:
    try:
        fields = json.loads(text)
    except (TypeError, ValueError):
        fields = None
    return fields if isinstance(fields, dict) else {UNKNOWN_JSON: str(text)}


def newer_fields(op: ir.Op, outside: str = "") -> Iterator[tuple[str, ir.Attribute]]:
    pending: list[ir.Attribute] = list(op.attributes.values())
    while pending:
        if isinstance(held := pending.pop(), ir.ArrayAttr):
            pending += held.items
        elif isinstance(held, ir.DictionaryAttr):
            pending += [inner for key, inner in held.entries if key != outside]
            yield from (pair for pair in held.entries if pair[0] in (UNKNOWN_FIELDS, UNKNOWN_JSON))


def may_mean_more(op: ir.Op) -> bool:
    """Whether it has a newer field that is not part of a hint, and so may change what it gives."""
    return "carried" in op.attributes and any(newer_fields(op, outside="hint"))


def newer_field_doubts(op: ir.Op) -> Iterator[ir.Invalid]:
    for key, held in newer_fields(op):
        if key == UNKNOWN_JSON and isinstance(held, ir.StringAttr):
            names = json_names(held.value)
            yield ir.Invalid(f"has JSON that irkit does not know, and only carries: {names}")
        else:
            yield ir.Invalid("has binary fields that irkit does not know, and only carries")


def _without(held: Any) -> Any:
    if isinstance(held, ir.ArrayAttr):
        return ir.ArrayAttr(tuple(map(_without, held.items)))
    if not isinstance(held, ir.DictionaryAttr):
        return held
    kept = [pair for pair in held.entries if pair[0] not in (UNKNOWN_FIELDS, UNKNOWN_JSON)]
    return ir.DictionaryAttr.of({key: _without(inner) for key, inner in kept})


@step
def drop_newer_fields_of(op: ir.Op) -> None:
    """The fields that irkit does not know are dropped."""
    for key, held in op.attributes.items():
        op.set_attribute(key, _without(held))


@define_pass("substrait-drop-newer-fields")
def drop_newer_fields(op: ir.Op) -> None:
    """Drop the fields that are newer than irkit, so that the plan saves in any encoding."""
    for each in op.walk():
        if each.name.startswith("substrait.") and any(newer_fields(each)):
            drop_newer_fields_of(each)
