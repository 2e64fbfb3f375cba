"""Messages as trees of dictionaries, and the rule by which nothing is lost.

Import takes from a message's `Node` what it has a place for. What is left becomes the op's
`carried` attribute, and export merges that into the message that it builds from the op.
"""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple

from google.protobuf.unknown_fields import UnknownFieldSet

from irkit import ir
from irkit.dialects.substrait import types
from irkit.dialects.substrait.attributes import Implied
from irkit.dialects.substrait.newer_fields import UNKNOWN_FIELDS
from irkit.ir.strings import to_bytes

if TYPE_CHECKING:
    from collections.abc import Collection

Tree = dict[str, Any]

MAX_DEPTH = 1000
"""How deep messages may nest."""

_SHORT_JOINS = {"left_semi": "semi", "left_anti": "anti", "left_single": "single"}
_UI64 = ir.IntegerType(64, "u")


class Omitted(NamedTuple):
    """A field that is absent, and the value for which export is to leave it out again."""

    value: Any


class Node(dict[str, Any]):
    __slots__ = ("descriptor", "is_entered", "path")

    def __init__(self, descriptor: Any, path: str) -> None:
        self.descriptor = descriptor
        self.path = path
        self.is_entered = False
        """Export will make this message again, so only what is left in it needs carrying."""

    def enter(self, key: str) -> Node:
        if isinstance(child := self.get(key), Node):
            child.is_entered = True
            return child
        self[key] = Omitted({})
        return Node(self.descriptor.fields_by_name[key].message_type, f"{self.path}.{key}")

    def enter_each(self, key: str) -> list[Node]:
        children: list[Node] = self.get(key, [])
        for child in children:
            child.is_entered = True
        return children

    def which(self, keys: Collection[str]) -> str | None:
        for key in self:
            if key in keys:
                return key
        return None

    def take_enum(self, key: str) -> str | None:
        """A case that has no name here stays, to be carried."""
        return self.pop(key) if isinstance(self.get(key), str) else None

    def take_nonzero(self, key: str) -> Any:
        """A zero that is written out stays, since export writes none."""
        return self.pop(key) if self.get(key) else 0

    def take_or_imply(self, key: str, value: Any) -> Any:
        found = self.pop(key, None)
        if found is None:
            self[key] = Omitted(value)
        return value if found is None else found

    def wrapped(self, key: str) -> Node:
        """A message that has this one as its only field."""
        wrapper = Node(None, self.path.removesuffix(f".{key}"))
        wrapper[key] = self
        return wrapper

    def leftover(self) -> Tree:
        left: Tree = {}
        for key, value in self.items():
            if type(value) is Node and value.is_entered:
                if value and (inner := value.leftover()):
                    left[key] = inner
            elif type(value) is list and type(value[0]) is Node:
                items: list[Tree] = [item.leftover() if item else {} for item in value]
                if any(items) or not all(item.is_entered for item in value):
                    left[key] = items
            else:
                left[key] = value
        return left


@cache
def enum_cases(enum: Any) -> dict[int, str]:
    prefix = enum.values[0].name.removesuffix("UNSPECIFIED")
    names = {value.number: value.name.removeprefix(prefix).lower() for value in enum.values}
    return {number: _SHORT_JOINS.get(name, name) for number, name in names.items()}


@cache
def _enum_numbers(enum: Any) -> dict[str, int]:
    return {case: number for number, case in enum_cases(enum).items()}


@cache
def _traits(field: Any) -> tuple[str, bool, bool, dict[int, str] | None]:
    cases = field.enum_type and enum_cases(field.enum_type)
    return field.name, field.is_repeated, field.message_type is not None, cases


def to_tree(message: Any, path: str = "") -> Node:
    if len(path) > MAX_DEPTH and path.count(".") >= MAX_DEPTH:
        raise RecursionError
    node, prefix = Node(message.DESCRIPTOR, path), path and path + "."
    fields = message.ListFields()
    for field, value in fields:
        name, is_repeated, is_message, cases = _traits(field)
        if is_message and is_repeated:
            value = [to_tree(item, f"{prefix}{name}[{i}]") for i, item in enumerate(value)]
        elif is_message:
            value = to_tree(value, prefix + name)
        elif is_repeated:
            value = list(value)
        elif cases:
            value = cases.get(value, value)
        node[name] = value
    if UnknownFieldSet(message):
        rest = type(message)()
        rest.CopyFrom(message)
        for field, _ in fields:
            rest.ClearField(field.name)
        node[UNKNOWN_FIELDS] = rest.SerializeToString()
    return node


def fill(message: Any, tree: Tree, depth: int = 0) -> None:
    """Set a message's fields. Children are filled in place, which no limit on nesting stops."""
    if depth > MAX_DEPTH:
        raise RecursionError
    fields = message.DESCRIPTOR.fields_by_name
    for key, value in tree.items():
        if value is None:
            continue
        if key == UNKNOWN_FIELDS:
            message.MergeFromString(value)
            continue
        if key not in fields:
            raise ir.Error(f"a {message.DESCRIPTOR.name} message has no field '{key}'")
        _, is_repeated, is_message, cases = _traits(fields[key])
        try:
            if is_message and is_repeated:
                for item in value:
                    fill(getattr(message, key).add(), item or {}, depth + 1)
            elif is_message:
                getattr(message, key).SetInParent()
                fill(getattr(message, key), value, depth + 1)
            elif is_repeated:
                getattr(message, key).extend(value)
            else:
                numbers = _enum_numbers(fields[key].enum_type) if cases else {}
                setattr(message, key, numbers.get(value, value))
        except (AttributeError, TypeError, ValueError):
            where = f"the field '{key}' of a {message.DESCRIPTOR.name} message"
            raise ir.Error(f"{value!r:.80} is not a valid value for {where}") from None


def bytes_text(data: bytes) -> str:
    return data.decode("utf-8", "surrogateescape")


def to_attribute(value: Any) -> Any:
    match value:
        case dict():
            return ir.DictionaryAttr.of({key: to_attribute(item) for key, item in value.items()})
        case list():
            return ir.ArrayAttr(tuple(map(to_attribute, value)))
        case Omitted(implied):
            return Implied(to_attribute(implied))
        case bool():
            return ir.true if value else ir.false
        case int():
            return ir.IntegerAttr(ir.i64 if value < 1 << 63 else _UI64, value)
        case float():
            return ir.FloatAttr.of(ir.f64, value)
        case bytes():
            return ir.StringAttr(bytes_text(value), types.BinaryType())
    return ir.StringAttr(value)


def from_attribute(attribute: ir.Attribute) -> Any:
    match attribute:
        case ir.DictionaryAttr(entries):
            return {key: from_attribute(item) for key, item in entries}
        case ir.ArrayAttr(items):
            return list(map(from_attribute, items))
        case Implied(value):
            return Omitted(from_attribute(value))
        case ir.IntegerAttr(type, number):
            return bool(number) if type is ir.i1 else number
        case ir.FloatAttr():
            return attribute.value
        case ir.StringAttr(text, string_type):
            return to_bytes(text) if isinstance(string_type, types.BinaryType) else text
    raise ir.Error(f"{attribute} cannot be the value of a field of a message")


def _only_omits(carried: Any) -> bool:
    if isinstance(carried, dict | list) and carried:
        items = carried.values() if isinstance(carried, dict) else filter(None, carried)
        return any(carried) and all(map(_only_omits, items))
    return isinstance(carried, Omitted)


def _without_blanks(tree: Any) -> Any:
    if not isinstance(tree, dict):
        return tree
    return {key: _without_blanks(value) for key, value in tree.items() if value not in (None, [])}


def merged(built: Any, carried: Any) -> Any:
    """What was built from an op, with what the op carries. Neither is changed."""
    if isinstance(carried, Omitted):
        return None if _without_blanks(built) == carried.value else built
    if built is None and _only_omits(carried):
        return None
    if isinstance(carried, dict):
        built = built if isinstance(built, dict) else {}
        return built | {key: merged(built.get(key), value) for key, value in carried.items()}
    if isinstance(carried, list):
        built = built if isinstance(built, list) else []
        extra = [] if _only_omits(carried) else [merged(None, c) for c in carried[len(built) :]]
        return [*map(merged, built, carried), *built[len(carried) :], *extra]
    return carried if built is None or carried else built
