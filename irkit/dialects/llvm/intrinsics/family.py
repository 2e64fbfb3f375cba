"""Declares intrinsics that differ only in name."""

from __future__ import annotations

from typing import TypeVar, cast

from irkit import ir

Family = TypeVar("Family", bound=ir.Op)

CALL_TYPES = "attr-dict `:` functional-type(operands, results)"


def members(family: type[Family], names: str, example: str) -> dict[str, type[Family]]:
    """An op `llvm.intr.<name>` for each name. In the `example`, `OP` stands for its full name."""
    table = {}
    for name in names.split():
        full_name = f"llvm.intr.{name}"
        doc = f"LLVM's `llvm.{name}`. {family.__doc__}\n\n{example.replace('OP', full_name)}"
        class_name = "".join(map(str.capitalize, name.split(".")))
        body = {"__doc__": doc, "__module__": family.__module__}
        table[name] = cast("type[Family]", type(class_name, (family,), body, name=full_name))
    return table
