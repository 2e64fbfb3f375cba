"""The functions that `import irkit` offers."""

from __future__ import annotations

from irkit import ir
from irkit.text.read_file import parse_module, read_module


def parse(text: str, *, verify: bool = True, name: str = "<input>") -> ir.Op:
    """Read MLIR text into a module. `name` is the file name for locations and messages."""
    return parse_module(ir.Source(text, name), verify=verify)


def diagnose(text: str) -> list[ir.Diagnostic]:
    """Every independent error in the text."""
    return read_module(ir.Source(text))[1]
