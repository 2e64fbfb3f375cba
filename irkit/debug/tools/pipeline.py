"""A pipeline as a tool's flags, and the passes that the tool takes it for."""

from __future__ import annotations

import re
import shlex
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate, groupby
from typing import TYPE_CHECKING, NamedTuple

from irkit import ir
from irkit.rewrite.pipeline import flags_in
from irkit.support.sequences import line_up

if TYPE_CHECKING:
    from irkit.debug.tools.tool import Outcome, Tool

_PIECE = re.compile(r""""[^"]*"|'[^']*'|[\w.-]+|\S""")
_LISTED = re.compile(r"^(?:Pass Manager with .*\n)?([\w.]+\((?:\n(?s:.*?)^\)|.*\)$))", re.MULTILINE)
_MISPLACED = re.compile(r"restricted to '([\w.]+)'(?s:.*?)failed to add `([\w.-]+)`")
_FOR_WHOLE_RUN = ("o", "run-reproducer", "split-input-file", "emit-bytecode", "verify-diagnostics")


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
    if not (flags := flags_in(text)):
        return _read_list(text)
    entries: list[ToolPass] = []
    for word in flags:
        name, _, value = word.lstrip("-").partition("=")
        if word.startswith("-"):
            entries.append(ToolPass(name, value))
        elif entries[-1].options:
            raise ir.Error(f"unexpected '{word}' in the pipeline")
        else:
            entries[-1] = entries[-1]._replace(options=word)
    nested = ("pass-pipeline", "p")
    return [x for e in entries for x in (_read_list(e.options) if e.name in nested else [e])]


def _listing(output: str) -> list[ToolPass] | None:
    """What `--dump-pass-pipeline` wrote, if it can be read."""
    found = _LISTED.search(output)
    try:
        return found and _read_list(found[1])
    except ir.Error:
        return None


def as_flags(passes: Sequence[ToolPass]) -> list[str]:
    """A tool takes any number of plain passes as flags, but nested ones only in one pipeline."""
    if not any(entry.path for entry in passes):
        return [entry.flag for entry in passes]
    top, inner = next(entry.path[0] for entry in passes if entry.path), []
    for path, group in groupby(passes, lambda entry: entry.path[1:]):
        inner.append("(".join([*path, ",".join([x.spelling for x in group])]) + ")" * len(path))
    return [f"--pass-pipeline={top}({','.join(inner)})"]


def _is_one_nest(pipeline: str) -> bool:
    """As in `builtin.module(...)`, which the tool takes as it stands."""
    pieces = _PIECE.findall(pipeline)
    depths = list(accumulate([(piece == "(") - (piece == ")") for piece in pieces]))
    return pieces[:2] in (["builtin.module", "("], ["any", "("]) and all(depths[1:-1])


class Plan:
    def __init__(self, tool: Tool, pipeline: str) -> None:
        self.tool, self._entries = tool, split_pipeline(pipeline)
        self.passes = self._entries
        """With named pipelines opened and other flags left out, once the tool has said."""
        if flags := flags_in(pipeline):
            self.flags = flags
        elif _is_one_nest(pipeline):
            self.flags = [f"--pass-pipeline={pipeline.strip()}"]
        else:
            self.flags = as_flags(self._entries)

    def run(self, text: str, *flags: str) -> Outcome:
        while True:
            outcome = self.tool.run(text, *self.flags, *flags)
            if not (outcome.failed and self._nest(outcome.errors)):
                return outcome

    def _nest(self, errors: str) -> bool:
        """In a list that also has nested passes, nest one that the tool refused at the top."""
        found = _MISPLACED.search(errors, 0, 4000)
        loose = [x for x in self._entries if found and x.name == found[2] and not x.path]
        if not (found and loose) or self.flags != as_flags(self._entries):
            return False
        path = "builtin.module", found[1]
        self._entries = [x._replace(path=path) if x in loose else x for x in self._entries]
        self.flags = as_flags(self._entries)
        return True

    def learn(self, output: str) -> None:
        """A pass keeps the user's spelling, which leaves out the options that have defaults."""
        if listed := _listing(output):
            self.passes = listed
            names = [x.name for x in listed], [x.name for x in self._entries]
            for position, entry in line_up([names]):
                listed[position] = self._entries[entry]

    def positions_of(self, names: Sequence[str]) -> list[tuple[int, int]]:
        """Lines the passes that ran up with `passes`."""
        listed = [entry.name for entry in self.passes]
        if listed[: len(names)] == names:
            return list(zip(range(len(names)), range(len(names)), strict=True))
        return line_up([(list(names), listed)])

    def rest(self, first: int) -> str:
        return shlex.join(as_flags(self.passes[first:]) if first else self.flags)

    @cached_property
    def tool_alone(self) -> Tool:
        """With those of the flags that are no passes, which only the tool can tell."""
        passes = {entry.name for entry in self.passes} if self.passes is not self._entries else ()
        others = [x for x in self._entries if not x.path and x.name not in passes]
        probes = {x: self.tool.run("", "--dump-pass-pipeline", x.flag) for x in others}
        plain = [
            x for x in others if _listing(probes[x].errors) == [] and x.name not in _FOR_WHOLE_RUN
        ]
        return self.tool.with_flags(*[entry.flag for entry in plain])
