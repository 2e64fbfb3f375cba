"""Reads a whole file: aliases, ops and resources."""

from __future__ import annotations

from irkit import ir
from irkit.define.verifier import find_faults
from irkit.ir import journal, links, registry
from irkit.ir.bulk import bulk_work
from irkit.ir.elements import Resource
from irkit.ir.strings import quote
from irkit.text.read_elements import hex_bytes
from irkit.text.read_ops import OpReader
from irkit.text.scanner import SUFFIX, token

_ALIAS_NAME = token(f"([#!]{SUFFIX})")


def _alias(reader: OpReader) -> None:
    start, noun = reader.pos, "type" if reader.peek("!") else "attribute"
    if not (found := reader.match(_ALIAS_NAME)):
        raise reader.error(f"invalid {noun} name")
    if found[1] in reader.aliases:
        raise reader.error(f"redefinition of {noun} alias id '{found[1][1:]}'", start)
    if "." in found[1]:
        message = f"{noun} names with a '.' are reserved for dialect-defined names"
        raise reader.error(message, start)
    reader.expect("=", f"in {noun} alias definition")
    reader.aliases[found[1]] = reader.type() if noun == "type" else reader.attribute()


def _resources(reader: OpReader) -> None:
    def key() -> str:
        name = reader.string() if reader.peek('"') else reader.keyword()
        reader.expect(":")
        return name

    def entry(section: str, group: str) -> None:
        name, start = key(), reader.pos
        if (section, group) == ("dialect_resources", "builtin"):
            blob = hex_bytes(reader, reader.string(), start)
            reader.resources.setdefault(name, Resource(name)).blob = blob
        else:
            value = quote(reader.string()) if reader.peek('"') else reader.keyword()
            reader.source.resources.setdefault(section, {}).setdefault(group, {})[name] = value

    def group(section: str) -> None:
        name = key()
        reader.bracketed("{", lambda: entry(section, name), "}")

    def section() -> None:
        start, name = reader.pos, key()
        if name not in ("dialect_resources", "external_resources"):
            raise reader.error(f"unknown key '{name}' in file metadata dictionary", start)
        reader.bracketed("{", lambda: group(name), "}")

    reader.bracketed("{-#", section, "#-}")


def _resolve_late_locations(reader: OpReader) -> None:
    for target, (name, at) in reader.late_locations:
        location = reader.aliases.get(name)
        if location is None:
            raise reader.error("operation location alias was never defined", at)
        if not isinstance(location, ir.Location):
            raise reader.error(f"expected location, but found '{location}'", at)
        target._location = location


def _top_level(reader: OpReader) -> ir.Op:
    if reader.peek("ML\xefR") or reader.peek("ML\udcefR"):
        raise reader.error("this is MLIR bytecode: convert it with `mlir-opt FILE -o FILE.mlir`", 0)
    block, mark = ir.Block(), reader.scopes.enter()
    while not reader.at_end:
        if reader.peek(("#", "!")):
            _alias(reader)
        elif reader.peek("{-#"):
            _resources(reader)
        else:
            reader.op_into(block)
    reader.scopes.leave(mark)
    _resolve_late_locations(reader)
    only = block.first
    if only is not None and only is block.last and only.name == "builtin.module":
        links.unlink(only)
        return only
    module_class = registry.find_op("builtin.module")
    assert module_class is not None
    module = module_class.create(regions=[ir.Region(block)])
    module._source = reader.source
    module._location = ir.FileLocation(reader.source.name, 0, 0)
    return module


def read_module(
    source: ir.Source, *, verify: bool = True, allow_unregistered: bool = True
) -> tuple[ir.Op | None, list[ir.Diagnostic]]:
    """The module, unless the text has syntax errors, and every error that was found."""
    reader = OpReader(source, allow_unregistered)
    if reader.peek("\ufeff"):
        reader.skip_to(1)
    module, undefined = None, []
    with bulk_work(), journal.recording(None):
        try:
            module = _top_level(reader)
            undefined = reader.scopes.undefined_values()
        except ir.Error as error:
            reader.errors += error.diagnostics
        # MLIR stops at the first syntax error, but does list every undefined value.
        for later in reader.errors[1:] + (undefined if reader.errors else []):
            later.beyond_mlir = True
        errors = reader.errors + undefined
        unread = [*reader.unread, reader.scopes.stand_in] if errors else []
        faults = find_faults(module, unread) if module is not None and verify else []
    return None if errors else module, errors + faults


def parse_module(
    source: ir.Source, *, verify: bool = True, allow_unregistered: bool = True
) -> ir.Op:
    module, errors = read_module(source, verify=verify, allow_unregistered=allow_unregistered)
    if module is None or errors:
        raise ir.Error(*errors)
    return module
