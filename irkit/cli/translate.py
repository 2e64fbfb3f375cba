"""`irkit-translate`: converts between MLIR and other formats, with `mlir-translate`'s flags."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irkit import ir
from irkit.cli.arguments import Flag, Usage, parse_flags, run_command
from irkit.cli.parts import SHARED_FLAGS, process_parts
from irkit.formats.files import read_source
from irkit.text.read_file import parse_module

if TYPE_CHECKING:
    from collections.abc import Callable, Sequence


def _mlir_to_llvm_ir(source: ir.Source, usage: Usage) -> str:
    from irkit.formats.llvm_ir import to_llvm_ir

    allowed = usage.is_set("allow-unregistered-dialect")
    return to_llvm_ir(parse_module(source, allow_unregistered=allowed))


TRANSLATIONS: dict[Flag, Callable[[ir.Source, Usage], str]] = {
    Flag("mlir-to-llvmir", "translate the llvm dialect to LLVM IR"): _mlir_to_llvm_ir,
}


def _run(arguments: Sequence[str]) -> int:
    synopsis = "irkit-translate --TRANSLATION [FILE] [FLAGS]"
    usage = parse_flags(arguments, [*TRANSLATIONS, *SHARED_FLAGS], synopsis)
    if usage.others:
        raise ir.Error(f"unknown flag '{usage.others[0]}': --help lists the flags")
    chosen = [translate for flag, translate in TRANSLATIONS.items() if usage.is_set(flag.name)]
    if len(chosen) != 1:
        choices = ", ".join([f"--{flag.name}" for flag in TRANSLATIONS])
        raise ir.Error(f"expected one translation, out of: {choices}")
    return process_parts(read_source(usage.input), usage, lambda part: chosen[0](part, usage))


def main(arguments: Sequence[str] | None = None) -> int:
    return run_command(_run, arguments)
