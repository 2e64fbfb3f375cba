"""What `irkit-opt` and `irkit-translate` share: splitting, checking errors, writing output."""

from __future__ import annotations

import re
import sys
from typing import TYPE_CHECKING

from irkit import ir
from irkit.cli.arguments import SPLIT_MARKER, Flag, Usage
from irkit.formats.files import write_text
from irkit.ir.bulk import deep_recursion

if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

SHARED_FLAGS = (
    Flag("o", "write to this file instead of standard output", "FILE"),
    Flag("split-input-file", f"treat the parts between `{SPLIT_MARKER}` lines as separate files"),
    Flag("output-split-marker", "what to print between those parts", "TEXT"),
    Flag("verify-diagnostics", "check diagnostics against expected-error comments"),
    Flag("allow-unregistered-dialect", "accept ops of unknown dialects"),
    Flag("mlir-disable-threading", "accepted, and has no effect"),
    Flag("mlir-print-op-on-diagnostic", "accepted, and has no effect"),
)


def split_source(source: ir.Source, marker: str) -> Iterator[ir.Source]:
    line = 1
    for text in re.split(f"{re.escape(marker)}(?!-)", source.text):
        yield ir.Source(text, source.name, line)
        line += text.count("\n")


def process_parts(
    source: ir.Source, usage: Usage, process: Callable[[ir.Source], str], default_marker: str = ""
) -> int:
    """Write what `process` gives for each part of the input, and return the exit status."""
    is_split = "split-input-file" in usage.flags
    parts = (
        split_source(source, usage.flags["split-input-file"] or SPLIT_MARKER)
        if is_split
        else [source]
    )
    outputs, failed = [], False
    for part in parts:
        output, diagnostics = "", []
        try:
            with deep_recursion():
                output = process(part)
        except ir.Error as error:
            diagnostics = error.diagnostics
        if "verify-diagnostics" in usage.flags:
            from irkit.cli.expectations import unmet

            diagnostics = unmet(
                part, diagnostics, usage.flags["verify-diagnostics"] == "only-expected"
            )
        for diagnostic in diagnostics:
            print(diagnostic, file=sys.stderr)
        outputs.append(output)
        failed |= bool(diagnostics)
    destination = usage.flags.get("o") or "-"
    if not failed or destination == "-":
        marker = usage.flags.get("output-split-marker", default_marker)
        write_text(destination, (f"{marker}\n" if marker else "").join(outputs))
    return int(failed)
