"""Takes JSON that a later spec has added past protobuf's parser, in a field of irkit's own."""

from __future__ import annotations

import json
from typing import TYPE_CHECKING, Any

from irkit.dialects.substrait.newer_fields import UNKNOWN_JSON, json_fields

if TYPE_CHECKING:
    from irkit.formats.substrait.tree import Tree

_KEY = "unknownJson"


def _is_newer_case(field: Any, value: Any) -> bool:
    """An enum's new case shares the prefix of the others. Any other word is a mistake."""
    if not (field.enum_type and isinstance(value, str)) or value in field.enum_type.values_by_name:
        return False
    return value.startswith(field.enum_type.values[0].name.removesuffix("UNSPECIFIED"))


def set_aside(fields: Tree, descriptor: Any) -> None:
    pending = [(fields, descriptor)]
    while pending:
        fields, descriptor = pending.pop()
        names, newer = (descriptor.fields_by_camelcase_name, descriptor.fields_by_name), {}
        for key, value in list(fields.items()):
            field = names[0].get(key) or names[1].get(key)
            if field is None or field.name == UNKNOWN_JSON or _is_newer_case(field, value):
                newer[key] = fields.pop(key)
            elif field.message_type and field.message_type.name != "Packed":
                items = value if isinstance(value, list) else [value]
                pending += [(item, field.message_type) for item in items if isinstance(item, dict)]
        if newer:
            fields[_KEY] = json.dumps(newer, default=str)


def put_back(fields: Tree) -> None:
    if _KEY in fields:
        fields.update(json_fields(fields.pop(_KEY)))
