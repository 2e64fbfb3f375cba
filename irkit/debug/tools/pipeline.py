"""Splits a pipeline into passes that a tool can run one at a time, knowing none of them."""

from __future__ import annotations

import re
import shlex
from typing import TYPE_CHECKING, NamedTuple

from irkit import ir

if TYPE_CHECKING:
    from irkit.debug.tools.tool import Tool

_PIECE = re.compile(r""""[^"]*"|'[^']*'|[\w.-]+|\S""")
_LISTED = re.compile(r"^(?:Pass Manager with .*\n)?([\w.]+\((?:\n(?s:.*?)^\)|.*\)$))", re.MULTILINE)


class ToolPass(NamedTuple):
    name: str
    options: str = ""
    path: tuple[str, ...] = ()
    """The ops that it is nested in, from the top one down. With none, the tool chooses."""

    @property
    def spelling(self) -> str:
        return f"{self.name}{{{self.options}}}" if self.options else self.name

    @property
    def flag(self) -> str:
        """The argument that makes the tool run this pass alone."""
        if not self.path:
            return f"--{self.name}={self.options}" if self.options else f"--{self.name}"
        return f"--pass-pipeline={'('.join([*self.path, self.spelling])}{')' * len(self.path)}"


def _read_list(text: str) -> list[ToolPass]:
    passes: list[ToolPass] = []
    path: list[str] = []
    braces, start, previous = 0, 0, ","
    for found in _PIECE.finditer(text):
        piece, is_named = found[0], previous not in "(),{}"
        if braces:
            braces += (piece == "{") - (piece == "}")
            if not braces:
                passes[-1] = passes[-1]._replace(options=text[start : found.start()].strip())
        elif piece == "{" and is_named:
            braces, start = 1, found.end()
        elif piece == "(" and is_named:
            if not path and previous not in ("builtin.module", "any"):
                path.append("")
            path.append(passes.pop().name)
        elif piece == ")" and path:
            del path[-2 if path[-2:-1] == [""] else -1 :]
        elif piece[0].isalnum() and previous in "(,":
            passes.append(ToolPass(piece, "", tuple([op or "builtin.module" for op in path])))
        elif piece != ",":
            source = ir.Source(text, "<pipeline>")
            message = f"unexpected '{piece}' in the pipeline"
            raise ir.Error(ir.Diagnostic(message, source, found.start()))
        previous = piece
    if braces or path:
        raise ir.Error(f"missing closing '{'}' if braces else ')'}' in the pipeline")
    return passes


def split_pipeline(text: str) -> list[ToolPass]:
    """The entries of a pipeline, in any of `mlir-opt`'s spellings."""
    if not text.lstrip().startswith("-"):
        return _read_list(text)
    try:
        words = shlex.split(text.replace("\\\n", " "))
    except ValueError as error:
        raise ir.Error(f"cannot read the pipeline: {str(error).lower()}") from None
    entries: list[ToolPass] = []
    for word in words:
        name, _, value = word.lstrip("-").partition("=")
        if word.startswith("-"):
            entries.append(ToolPass(name, value))
        elif entries[-1].options:
            raise ir.Error(f"unexpected '{word}' in the pipeline")
        else:
            entries[-1] = entries[-1]._replace(options=word)
    nested = ("pass-pipeline", "p")
    return [x for e in entries for x in (_read_list(e.options) if e.name in nested else [e])]


def _listed(tool: Tool, entry: ToolPass) -> list[ToolPass] | None:
    """The passes that the tool takes an entry for; None if it will not say."""
    found = _LISTED.search(tool.run("", "--dump-pass-pipeline", entry.flag).errors)
    try:
        return found and _read_list(found[1])
    except ir.Error:
        return None


def plan(tool: Tool, pipeline: str) -> tuple[Tool, list[ToolPass]]:
    """The tool with the flags that are no passes, and the passes, with named pipelines opened."""
    entries, passes, flags = split_pipeline(pipeline), [], []
    listed = {entry: _listed(tool, entry) for entry in dict.fromkeys(entries)}
    for entry in entries:
        inside = listed[entry]
        if inside is None or [found.name for found in inside] == [entry.name]:
            passes.append(entry)
        elif inside:
            passes += inside
        elif not entry.path and entry.name != "mlir-print-local-scope":  # tags need aliases
            flags.append(entry.flag)
    return tool.with_flags(*flags), passes
