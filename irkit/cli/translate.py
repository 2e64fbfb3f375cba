"""`irkit-translate`: converts between MLIR and other formats, with `mlir-translate`'s flags."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irkit import ir
from irkit.cli.arguments import Flag, Usage, parse_flags, run_command
from irkit.cli.parts import SHARED_FLAGS, process_parts
from irkit.formats import plan_encoding
from irkit.formats.files import read_source
from irkit.ir.strings import to_bytes
from irkit.text.read.file import parse_module

if TYPE_CHECKING:
    from collections.abc import Callable, Sequence


def _mlir_to_llvm_ir(source: ir.Source, usage: Usage) -> str:
    from irkit.formats.llvm_ir import to_llvm_ir

    allowed = usage.is_set("allow-unregistered-dialect")
    return to_llvm_ir(parse_module(source, allow_unregistered=allowed, strict=True))


_PROTOBUF_FORMAT = Flag(
    "substrait-protobuf-format",
    "text, binary, json or pretty-json; by default what the plan's suffix says, or else text",
    "FORMAT",
)


def _encoding(usage: Usage, path: str | None) -> str:
    return usage.flags.get(_PROTOBUF_FORMAT.name) or plan_encoding(path or "-")


def _protobuf_to_substrait(source: ir.Source, usage: Usage) -> str:
    from irkit.formats.substrait import import_plan

    module = import_plan(
        to_bytes(source.text),
        _encoding(usage, usage.input),
        source.name,
        only_version=usage.is_set("protobuf-to-substrait-plan-version"),
        first_line=source.first_line,
    )
    return f"{module}\n"


def _substrait_to_protobuf(source: ir.Source, usage: Usage) -> str:
    from irkit.formats.substrait import export_plan

    data = export_plan(parse_module(source), _encoding(usage, usage.flags.get("o")))
    return data.decode("utf-8", "surrogateescape")


def _substrait_to_sql(source: ir.Source, usage: Usage) -> str:
    """From a plan's file if its suffix or a flag gives an encoding, and otherwise from IR."""
    from irkit.formats.substrait import import_plan
    from irkit.formats.substrait.sql import to_sql

    encoding = usage.flags.get(_PROTOBUF_FORMAT.name) or plan_encoding(usage.input or "-", "")
    if not encoding:
        return f"{to_sql(parse_module(source))};\n"
    module = import_plan(to_bytes(source.text), encoding, source.name, first_line=source.first_line)
    return f"{to_sql(module)};\n"


_NO_IMPLICIT_MODULE = Flag("no-implicit-module", "accepted, and has no effect")


def _serialize_spirv(source: ir.Source, usage: Usage) -> str:
    from irkit.formats.spirv import serialize

    return serialize(parse_module(source)).data.decode("utf-8", "surrogateescape")


def _deserialize_spirv(source: ir.Source, usage: Usage) -> str:
    from irkit.formats.spirv import deserialize

    return f"{deserialize(to_bytes(source.text), source.name).module}\n"


def _spirv_round_trip(source: ir.Source, usage: Usage) -> str:
    return _deserialize_spirv(ir.Source(_serialize_spirv(source, usage), source.name), usage)


TRANSLATIONS: dict[Flag, Callable[[ir.Source, Usage], str]] = {
    Flag("mlir-to-llvmir", "translate the llvm dialect to LLVM IR"): _mlir_to_llvm_ir,
    Flag("protobuf-to-substrait", "import a Substrait plan"): _protobuf_to_substrait,
    Flag("protobuf-to-substrait-plan-version", "import only its version"): _protobuf_to_substrait,
    Flag("substrait-to-protobuf", "export a Substrait plan"): _substrait_to_protobuf,
    Flag("substrait-to-sql", "write a Substrait plan as SQL"): _substrait_to_sql,
    Flag("serialize-spirv", "write a spirv.module as a SPIR-V binary"): _serialize_spirv,
    Flag("deserialize-spirv", "read a SPIR-V binary"): _deserialize_spirv,
    Flag("test-spirv-roundtrip", "write a SPIR-V binary and read it back"): _spirv_round_trip,
}


def _run(arguments: Sequence[str]) -> int:
    synopsis = "irkit-translate --TRANSLATION [FILE] [FLAGS]"
    usage = parse_flags(
        arguments, [*TRANSLATIONS, _PROTOBUF_FORMAT, _NO_IMPLICIT_MODULE, *SHARED_FLAGS], synopsis
    )
    if usage.others:
        raise ir.Error(f"unknown flag '{usage.others[0]}': --help lists the flags")
    chosen = [translate for flag, translate in TRANSLATIONS.items() if usage.is_set(flag.name)]
    if len(chosen) != 1:
        choices = ", ".join([f"--{flag.name}" for flag in TRANSLATIONS])
        raise ir.Error(f"expected one translation, out of: {choices}")
    return process_parts(read_source(usage.input), usage, lambda part: chosen[0](part, usage))


def main(arguments: Sequence[str] | None = None) -> int:
    return run_command(_run, arguments)
