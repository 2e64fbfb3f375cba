"""`irkit-opt`: reads MLIR, runs passes and prints the result, with the flags of `mlir-opt`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irkit import ir
from irkit.cli.arguments import SPLIT_MARKER, Flag, Usage, parse_flags, run_command
from irkit.cli.parts import SHARED_FLAGS, process_parts
from irkit.formats.files import read_source
from irkit.text.read.file import parse_module

if TYPE_CHECKING:
    from collections.abc import Sequence

    from irkit.rewrite.pipeline import Pipeline

FLAGS = (
    *SHARED_FLAGS,
    Flag("pass-pipeline", "the passes, as in builtin.module(func.func(cse))", "PIPELINE"),
    Flag("verify-each", "verify after each pass (default; =false turns it off)"),
    Flag("mlir-print-op-generic", "print the generic form"),
    Flag("mlir-print-debuginfo", "print locations"),
    Flag("mlir-print-local-scope", "print without aliases"),
    Flag("mlir-print-skip-regions", "print regions as {...}"),
    Flag("mlir-elide-elementsattrs-if-larger", "elide constants with more elements", "N"),
    Flag("mlir-elide-resource-strings-if-larger", "elide resources with longer text", "N"),
    Flag("mlir-print-elementsattrs-with-hex-if-larger", "use hex past N elements; -1 never", "N"),
    Flag("mlir-print-ir-after-all", "print the IR to standard error after each pass"),
    Flag("mlir-print-ir-before-all", "and before each"),
    Flag("mlir-print-ir-after-change", "after only those that change it"),
    Flag("mlir-timing", "print the time of each pass to standard error"),
    Flag("dump-pass-pipeline", "print the passes to standard error"),
    Flag("run-reproducer", "run the passes that the input's mlir_reproducer resource names"),
    Flag("list-passes", "list the passes, each of which is also a flag"),
)


def _print_options(usage: Usage) -> dict[str, object]:
    hex_above = usage.integer("mlir-print-elementsattrs-with-hex-if-larger")
    options: dict[str, object] = {
        "generic": usage.is_set("mlir-print-op-generic"),
        "debug_info": usage.is_set("mlir-print-debuginfo"),
        "local_scope": usage.is_set("mlir-print-local-scope"),
        "skip_regions": usage.is_set("mlir-print-skip-regions"),
        "elide_elements_above": usage.integer("mlir-elide-elementsattrs-if-larger"),
        "elide_resources_above": usage.integer("mlir-elide-resource-strings-if-larger"),
    }
    if hex_above is not None:
        options["hex_elements_above"] = None if hex_above < 0 else hex_above
    return options


def _pipeline(usage: Usage) -> Pipeline | None:
    if not usage.others and "pass-pipeline" not in usage.flags:
        return None
    from irkit.rewrite.pipeline import parse_pipeline, pipeline_from_flags

    from_flags = pipeline_from_flags(usage.others, [flag.name for flag in FLAGS])
    if "pass-pipeline" not in usage.flags:
        return from_flags
    if usage.others:
        raise ir.Error("'-pass-pipeline' option can't be used with individual pass options")
    return parse_pipeline(usage.flags["pass-pipeline"] or "")


def _process(source: ir.Source, pipeline: Pipeline | None, usage: Usage) -> str:
    module = parse_module(
        source, allow_unregistered=usage.is_set("allow-unregistered-dialect"), strict=True
    )
    options = _print_options(usage)
    if pipeline is not None or usage.is_set("run-reproducer") or usage.is_set("dump-pass-pipeline"):
        from irkit.cli.instruments import run_instrumented

        run_instrumented(module, pipeline or [], usage, lambda: module.to_text(**options))
    return module.to_text(**options) + ("\n" if options["local_scope"] else "\n\n")


def _run(arguments: Sequence[str]) -> int:
    usage = parse_flags(arguments, FLAGS, "irkit-opt [FILE] [--PASS[=OPTIONS]]... [FLAGS]")
    if usage.is_set("list-passes"):
        from irkit.rewrite.passes import describe_passes

        print(describe_passes())
        return 0
    pipeline, source = _pipeline(usage), read_source(usage.input)
    return process_parts(source, usage, lambda part: _process(part, pipeline, usage), SPLIT_MARKER)


def main(arguments: Sequence[str] | None = None) -> int:
    return run_command(_run, arguments)
