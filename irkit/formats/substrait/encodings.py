"""Messages from and to bytes: binary, JSON and text."""

from __future__ import annotations

import json
from base64 import b64decode
from typing import TYPE_CHECKING, Any

from google.protobuf import any_pb2, json_format, text_format, wrappers_pb2
from google.protobuf.message import DecodeError

from irkit import ir
from irkit.dialects.substrait.newer_fields import UNKNOWN_FIELDS, UNKNOWN_JSON, json_names
from irkit.formats.substrait import newer_json
from irkit.formats.substrait.descriptors import message_class
from irkit.formats.substrait.tree import MAX_DEPTH, Tree, fill
from irkit.text.read.suggestions import describe_character

if TYPE_CHECKING:
    from collections.abc import Iterator

ENCODINGS = "binary", "json", "pretty-json", "text"

# Protobuf converts the messages whose modules are imported.
_WELL_KNOWN = (wrappers_pb2,)
_NOT_KNOWN = TypeError, KeyError, DecodeError, json_format.Error


def file_error(
    name: str | None, message: str, line: int | None = None, column: int | None = None
) -> ir.Error:
    diagnostic = ir.Diagnostic(message)
    diagnostic.file, diagnostic.line, diagnostic.column = name, line, column
    return ir.Error(diagnostic)


def too_deep(name: str | None) -> ir.Error:
    return file_error(name, f"the plan is nested too deeply: more than {MAX_DEPTH} messages")


def is_json(data: bytes) -> bool:
    """Whether it is an object in braces, in any of JSON's encodings."""
    code = data.strip(b" \t\r\n\0\xef\xbb\xbf\xfe\xff")
    return code.startswith(b"{") and code.endswith(b"}")


def _pack(fields: Tree) -> Tree:
    """An `Any` keeps its JSON, which only the descriptor of its type could turn into bytes."""
    if "@type" not in fields:
        return fields
    return {"typeUrl": fields.pop("@type"), "json": json.dumps(fields, ensure_ascii=False)}


def _parse_fields(fields: Tree, message: Any) -> None:
    try:
        json_format.ParseDict(fields, message, max_recursion_depth=MAX_DEPTH)
    except json_format.ParseError:
        message.Clear()
        newer_json.set_aside(fields, message.DESCRIPTOR)
        json_format.ParseDict(fields, message, max_recursion_depth=MAX_DEPTH)
        if [field.name for field, _ in message.ListFields()] == [UNKNOWN_JSON]:
            raise  # with none of a plan's fields, it is no plan of any version


def _read_json(data: bytes, message: Any, name: str) -> None:
    try:
        fields = json.loads(data, object_hook=_pack)
    except json.JSONDecodeError as error:
        ends_early = not error.doc[error.pos :].strip() or error.msg.startswith("Unterminated")
        cause = "the file is truncated" if ends_early else "the file is not valid JSON"
        rest = error.doc[error.pos : error.pos + 20].partition("\n")[0].strip()
        detail = error.msg if ends_early else f"{error.msg.removesuffix(' at')}, at {rest!r}"
        fault = file_error(name, f"{cause}: {detail}", error.lineno, error.colno)
        if not " " <= (found := error.doc[error.pos : error.pos + 1] or " ") <= "~":
            fault.diagnostics[0].suggest(describe_character(found))
        raise fault from None
    except ValueError as error:
        raise file_error(name, f"the file is not valid JSON: {error}") from None
    if not isinstance(fields, dict):
        raise file_error(name, "not a Substrait plan: the JSON is not an object")
    try:
        _parse_fields(fields, message)
    except (SystemError, UnicodeError):  # protobuf's C code, on a key that it cannot encode
        raise file_error(name, "the JSON holds half of a UTF-16 surrogate pair") from None
    except (json_format.ParseError, TypeError, OverflowError) as error:
        if "too deep" in str(error):
            raise too_deep(name) from None
        cause = str(error).partition("\n")[0].rpartition(" field: ")[2].rstrip(".")
        raise file_error(name, f"not a Substrait plan that irkit knows: {cause}") from None


def _read_text(data: bytes, message: Any, name: str, first_line: int) -> None:
    try:
        text_format.Parse(data.decode("utf-8-sig"), message)
    except UnicodeDecodeError:
        raise file_error(name, "not a Substrait plan in text format: it is not UTF-8") from None
    except ValueError as error:  # protobuf checks the range of an enum's number only as it sets it
        raise file_error(name, f"not a Substrait plan in text format: {error!s:.300}") from None
    except text_format.ParseError as error:
        details: Any = error
        line, cause = details.GetLine(), str(error).partition(" : ")[2] or str(error)
        if is_json(data):
            raise file_error(name, "the file is JSON, not protobuf's text format") from None
        is_open = data.count(b"{") > data.count(b"}")
        problem = "the file is truncated" if is_open else "not a Substrait plan in text format"
        place = line and line + first_line - 1, details.GetColumn()
        raise file_error(name, f"{problem}: {cause:.300}", *place) from None


def _varint(data: memoryview, position: int) -> tuple[int, int]:
    value = 0
    for shift, byte in enumerate(data[position : position + 10]):
        value |= (byte & 0x7F) << 7 * shift
        if byte < 0x80:
            return value, position + shift + 1
    raise DecodeError("the file is truncated")


def _merge_by_field(data: memoryview, message: Any, depth: int) -> None:
    """For what protobuf refuses: it stops at 100 levels, and never says what is wrong."""
    if depth > MAX_DEPTH:
        raise RecursionError
    end = 0
    while (start := end) < len(data):
        tag, body = _varint(data, start)
        field, wire = message.DESCRIPTOR.fields_by_number.get(tag >> 3), tag & 7
        if not depth and not (field and wire == 2):
            raise DecodeError("not a Substrait plan in binary protobuf")
        size, body = _varint(data, body) if wire in (0, 2) else (0, body)
        if (end := body + {0: 0, 1: 8, 5: 4}.get(wire, size)) > len(data):
            raise DecodeError("the file is corrupt" if depth else "the file is truncated")
        if wire == 2 and field and field.message_type:
            held = getattr(message, field.name)
            child = held.add() if field.is_repeated else held
            child.SetInParent()
            _merge_by_field(data[body:end], child, depth + 1)
            continue
        try:
            message.MergeFromString(bytes(data[start:end]))
        except DecodeError:
            raise DecodeError("the file is corrupt") from None


def _read_binary(data: bytes, message: Any, name: str) -> None:
    try:
        message.ParseFromString(data)
    except DecodeError:
        message.Clear()
        try:
            _merge_by_field(memoryview(data), message, 0)
        except DecodeError as error:
            cause = "the file is JSON, not binary" if is_json(data) else str(error)
            raise file_error(name, cause) from None


def decode(data: bytes, encoding: str, kind: str, name: str, first_line: int = 1) -> Any:
    message = message_class(kind)()
    if not data.strip():
        raise file_error(name, "the file is empty")
    if encoding == "binary":
        _read_binary(data, message, name)
    elif encoding == "text":
        _read_text(data, message, name, first_line)
    else:
        _read_json(data, message, name)
    if not message.ListFields():
        raise file_error(name, "not a Substrait plan: it has none of a plan's fields")
    return message


def _nested(tree: Any) -> Iterator[Tree]:
    pending = [tree]
    while pending:
        if isinstance(item := pending.pop(), dict):
            yield item
            pending += item.values()
        elif isinstance(item, list):
            pending += item


def _pack_as_bytes(packed: Tree) -> None:
    try:
        fields = {"@type": packed["type_url"], **json.loads(packed.pop("json"))}
        packed["value"] = json_format.ParseDict(fields, any_pb2.Any()).value
    except (*_NOT_KNOWN, ValueError):
        raise ir.Error(
            f"the plan holds a '{packed.get('type_url')}' as JSON, and protobuf does not know "
            "that message: save the plan as JSON, or import the message's Python module"
        ) from None


def _unpack(packed: Tree) -> None:
    """Give an `Any` its usual JSON form, if its JSON or its descriptor is at hand."""
    try:
        if "json" in packed:
            fields = {"@type": packed["typeUrl"], **json.loads(packed["json"])}
        else:
            fields = json_format.MessageToDict(
                any_pb2.Any(type_url=packed["typeUrl"], value=b64decode(packed.get("value", "")))
            )
    except (*_NOT_KNOWN, ValueError):
        return
    packed.clear()
    packed.update(fields)


def _cannot_keep(what: str) -> ir.Error:
    advice = "the pass 'substrait-drop-newer-fields' drops them"
    return ir.Error(ir.Diagnostic(f"the plan has {what}").suggest(advice))


def encode(tree: Tree, encoding: str, kind: str, join_names: str) -> bytes:
    as_json = encoding.endswith("json")
    for inner in _nested(tree):
        if UNKNOWN_FIELDS in inner and encoding != "binary":
            raise _cannot_keep("fields that are newer than irkit: only binary keeps them")
        if UNKNOWN_JSON in inner and not as_json:
            names = json_names(inner[UNKNOWN_JSON])
            raise _cannot_keep(f"fields that are newer than irkit ({names}): only JSON keeps them")
        if inner.get("json") and not as_json:
            _pack_as_bytes(inner)
    message = message_class(kind, join_names)()
    fill(message, tree)
    if encoding == "binary":
        return bytes(message.SerializeToString())
    if not as_json:
        return str(text_format.MessageToString(message)).encode()
    fields = json_format.MessageToDict(message)
    for inner in list(_nested(fields)):
        if "typeUrl" in inner:
            _unpack(inner)
        else:
            newer_json.put_back(inner)
    layout: Any = {"separators": (",", ":")} if encoding == "json" else {"indent": 2}
    text = json.dumps(fields, ensure_ascii=False, **layout) + "\n"
    return text.encode(errors="backslashreplace")  # a newer field may hold half a surrogate pair
