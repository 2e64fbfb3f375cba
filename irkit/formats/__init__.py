"""Files that hold IR. A format's code is imported when a file of it is first read or written."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, NamedTuple

from irkit import ir
from irkit.formats.files import read_bytes, read_source, write_bytes
from irkit.ir.strings import to_bytes
from irkit.text.read.file import parse_module

if TYPE_CHECKING:
    from collections.abc import Callable


class Format(NamedTuple):
    read: Callable[[str, bool], ir.Op] | None
    """Takes the path, and whether to verify."""
    write: Callable[[ir.Op], str | bytes]


def _read_mlir(path: str, verify: bool) -> ir.Op:
    return parse_module(read_source(path), verify=verify)


def _write_mlir(module: ir.Op) -> str:
    """Locations are written only if the module was given some, so that none are lost."""
    has_locations = any(op._location is not None for op in module.walk()[1:])
    return module.to_text(debug_info=has_locations) + "\n"


def _write_llvm_ir(module: ir.Op) -> str:
    from irkit.formats.llvm_ir import to_llvm_ir

    module.verify()
    return to_llvm_ir(module)


def _read_spirv(path: str, verify: bool) -> ir.Op:
    from irkit.dialects.builtin import Module
    from irkit.formats.spirv import deserialize

    return Module.create(
        regions=[ir.Region(ir.Block(ops=[deserialize(read_bytes(path), path).module]))]
    )


def _write_spirv(module: ir.Op) -> bytes:
    from irkit.formats.spirv import serialize

    return serialize(module).data


def _substrait(encoding: str) -> Format:
    def read(path: str, verify: bool) -> ir.Op:
        from irkit.formats.substrait import import_plan

        return import_plan(read_bytes(path), encoding, path)  # which is valid as built

    def write(module: ir.Op) -> bytes:
        from irkit.formats.substrait import export_plan

        module.verify()
        return export_plan(module, encoding)

    return Format(read, write)


_PLAN_ENCODINGS = {
    ".json": "pretty-json",
    **dict.fromkeys((".pb", ".binpb", ".substrait"), "binary"),
    **dict.fromkeys((".textpb", ".txtpb", ".pbtxt"), "text"),
}
FORMATS = {
    ".mlir": Format(_read_mlir, _write_mlir),
    ".ll": Format(None, _write_llvm_ir),
    ".spv": Format(_read_spirv, _write_spirv),
    **{suffix: _substrait(encoding) for suffix, encoding in _PLAN_ENCODINGS.items()},
}


def _suffix(path: str) -> str:
    return os.path.splitext(path)[1].lower()


def plan_encoding(path: str, otherwise: str = "text") -> str:
    return _PLAN_ENCODINGS.get(_suffix(path), otherwise)


def read_file(path: str, verify: bool = True) -> ir.Op:
    if (read := FORMATS.get(_suffix(path), FORMATS[".mlir"]).read) is None:
        raise ir.Error(f"cannot read '{path}': irkit only writes {_suffix(path)} files")
    return read(path, verify)


def write_file(module: ir.Op, path: str) -> None:
    if _suffix(path) not in FORMATS:
        raise ir.Error(f"cannot tell the format of '{path}': end it in {' or '.join(FORMATS)}")
    written = FORMATS[_suffix(path)].write(module)
    write_bytes(path, to_bytes(written) if isinstance(written, str) else written)
