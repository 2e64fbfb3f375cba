"""Finds the dumps in a log or a folder of `--mlir-print-ir-*`, reading little but their headers."""

from __future__ import annotations

import codecs
import re
from itertools import pairwise
from typing import TYPE_CHECKING

from irkit import ir
from irkit.debug.diffing.outline import SYMBOL
from irkit.debug.diffing.printed import DEFINITION
from irkit.formats.files import read_bytes

if TYPE_CHECKING:
    from collections.abc import Iterator
    from pathlib import Path

Unit = tuple[str, str]
"""The op that a pass ran on: its name and its symbol."""

MODULE = "builtin.module"

_HEADER = re.compile(
    rb"IR Dump (After|Before) (?:([^\r\n]{1,4000}?) (?://----- //|\*\*\*))?[^\n]*\n?"
)
"""It takes the line even if that is no header, so that no line is searched twice."""
_COLOUR = re.compile(rb"\x1b\[[0-9;]*[mK]")
_TITLE = re.compile(
    r"(?P<title>.*?)(?P<failed> Failed)?"
    r"(?: \((?P<name>[\w.-]*)\)|: (?P<new_name>[\w.-]+)(?:\{(?P<options>.*)\})?)?(?P<late> Failed)?"
    r"""(?: \('(?P<anchor>[^']+)' operation(?:: @"?(?P<symbol>.*?)"?)?\))?"""
)
_AFTER_ROOT = r'(?:"(?=\()|(?= (?:\{|attributes |[a-z_ ]*@)))'
_ROOT = re.compile(rf'^"?(module|func|\w+\.[\w.]+){_AFTER_ROOT}{SYMBOL}?'.encode(), re.MULTILINE)
"""The first line of an op that a pass can run on."""
_WITHIN = re.compile(r"[ \t}^]|$")
_NUMBERS = re.compile(r"(?:[0-9]+_)+")


def full_name(name: str) -> str:
    return MODULE if name == "module" else name


class Dump:
    """One header, and all that was written up to the next."""

    def __init__(self, log: bytes, header: re.Match[bytes], end: int) -> None:
        self.log, self.start, self.end = log, header.end(), end
        self.is_after = header[1] == b"After"
        title = _TITLE.fullmatch(_decode(header[2]))
        assert title is not None
        self.name: str = title["name"] or title["new_name"] or title["title"]
        self.options: str = (title["options"] or "").strip()
        self.failed = bool(title["failed"] or title["late"])
        self.has_module_scope = title["anchor"] is not None
        self.unit: Unit = title["anchor"], title["symbol"] or ""
        if not self.has_module_scope:
            root = _ROOT.search(log, self.start, end)
            name, symbol = (root[1], root[2] or root[3] or b"") if root else (b"", b"")
            self.unit = full_name(_decode(name)), _decode(symbol).strip('"')
        self.is_whole = False
        """Whether the pass ran on the top op."""
        self.differs: bool | None = None
        """From the dump of the same op before it; None if that would take parsing to find out."""

    def _code(self) -> bytes:
        """Up to the last closing brace, since other output may follow."""
        return self.log[self.start : max(self.log.rfind(b"}", self.start, self.end), self.start)]

    def compare_with(self, earlier: Dump) -> None:
        if self.has_module_scope == earlier.has_module_scope and (code := self._code()):
            self.differs = code != earlier._code()

    def _lines(self) -> Iterator[tuple[str, bool]]:
        """Each line, and whether it is IR. Anything may have gone to standard error meanwhile."""
        state = "above"
        for line in _decode(self.log[self.start : self.end]).split("\n"):
            line = line.rstrip()
            is_code, opens = True, line.endswith("{")
            if state == "above" and _ROOT.match(line[:4000].encode("utf-8", "replace")):
                state = "inside" if opens else "below"
            elif state == "inside":
                is_code = bool(_WITHIN.match(line))
                state = "below" if line.startswith("}") and not opens else state
            elif state == "resources" or (state == "below" and line.startswith("{-#")):
                state = "below" if line.startswith("#-}") else "resources"
            else:
                is_code = bool(DEFINITION.match(line))
            yield line, is_code

    def text(self) -> str:
        return "\n".join([line for line, is_code in self._lines() if is_code])

    def other_output(self) -> str:
        return "\n".join([line for line, is_code in self._lines() if not is_code])

    def preamble(self) -> str:
        """For the first dump, what the log has before it."""
        return _decode(self.log[: self.start]).removeprefix("\ufeff")


def _decode(data: bytes) -> str:
    return data.decode("utf-8", "surrogateescape")


def _read(path: Path) -> bytes:
    data = read_bytes(str(path))
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):  # as PowerShell redirects
        data = data.decode("utf-16", "replace").encode()
    data = data.replace("\N{NO-BREAK SPACE}".encode(), b" ")  # as in a log copied from a web page
    data = _COLOUR.sub(b"", data) if b"\x1b" in data else data
    return data if b"\n" in data else data.replace(b"\r", b"\n")


def _dumps_in(log: bytes) -> list[Dump]:
    headers = [header for header in _HEADER.finditer(log) if header[2]]
    ends = [max(log.rfind(b"\n", a.end(), b.start()), a.end()) for a, b in pairwise(headers)]
    return [Dump(log, header, end) for header, end in zip(headers, [*ends, len(log)], strict=False)]


def _dumps_of_log(path: Path) -> list[Dump]:
    dumps = _dumps_in(_read(path))
    modules = [dump for dump in dumps if dump.unit[0] == MODULE]
    # No header says which module is the top one. It has no name, or else is the largest.
    top = max(modules, key=lambda dump: (not dump.unit[1], dump.end - dump.start), default=None)
    for dump in dumps:
        is_anonymous = dump.has_module_scope and (dump.unit[0] == MODULE or not dump.unit[1])
        dump.is_whole = is_anonymous or (top is not None and dump.unit == top.unit)
    return dumps


def _dumps_of_tree(folder: Path) -> list[Dump]:
    """A file's name starts with how many dumps each op around it has had, and then its own."""
    files = [
        (tuple(map(int, found[0].split("_")[:-1])), file)
        for file in folder.rglob("*.mlir")
        if (found := _NUMBERS.match(file.name))
    ]
    top = min([len(file.parts) for _, file in files], default=0)
    files.sort(key=lambda f: (f[0][0], f[1].parent.parts[top - 1 : top], f[0], f[1]))
    dumps = []
    for counts, file in files:
        for dump in _dumps_in(_read(file)):
            dump.is_whole = len(counts) == 1
            dumps.append(dump)
    return dumps


def _compare_neighbours(dumps: list[Dump]) -> None:
    latest: dict[Unit, Dump] = {}
    for previous, dump in pairwise([dumps[0], *dumps]):
        if dump.is_whole != previous.is_whole:
            latest.clear()
        if dump.has_module_scope and dump is not previous:
            if dump.is_after or dump.unit == previous.unit:
                dump.compare_with(previous)
        elif dump.unit in latest:
            dump.compare_with(latest[dump.unit])
        latest[dump.unit] = dump


def find_dumps(path: Path) -> list[Dump]:
    if not (dumps := _dumps_of_tree(path) if path.is_dir() else _dumps_of_log(path)):
        advice = "run the tool with --mlir-print-ir-after-all, and save its standard error"
        raise ir.Error(ir.Diagnostic(f"found no IR dump in '{path}'").suggest(advice))
    _compare_neighbours(dumps)
    return dumps
