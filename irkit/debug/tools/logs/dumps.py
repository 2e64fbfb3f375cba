"""Finds the dumps in a log, reading little but their headers."""

from __future__ import annotations

import re
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING

from irkit.debug.diffing.printed import DEFINITION, DEFINITIONS
from irkit.debug.tools.logs.pieces import Context, Kind, Piece, end_of_op, full_name, heads_of

if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

_HEADER = re.compile(r"IR Dump (After|Before) (?:([^\n]{1,4000}?) (//----- //|\*\*\*))?[^\n]*\n?")
"""It takes the line even if that is no header, so that no line is searched twice."""
_TITLE = re.compile(
    r"(?P<title>.*?)(?P<failed> Failed)?"
    r"(?: \((?P<name>[\w.-]*)\)|: (?P<new_name>[\w.-]+)(?:\{(?P<options>.*)\})?)?(?P<late> Failed)?"
    r"""(?: \('(?P<anchor>[^']+)' operation(?:: @"?(?P<symbol>.*?)"?)?\))?"""
)
_ROOT = re.compile(r'^"?(module|func|\w+\.[\w.]+)(?:"\(| |$)', re.MULTILINE)
"""The first line of an op that a pass can run on."""
_BELOW = re.compile(rf"(?:\s*\n{DEFINITION.pattern})*+(?:\s*\n\{{-#(?s:.*?)\n#-\}})?")
_NOISE = re.compile(r"\n(?<![\[(,<]\n)[^ \t\n}^\])>].*")
"""Anything may have gone to standard error meanwhile."""
_DEFINED = re.compile(r"^ *[\w.]+ [\w ]*(@[\w$.-]+).*\{$", re.MULTILINE)
_WRAPPER = re.compile(r"Adaptor|Pipeline Collection")


class Dump:
    """One header, and all that was written up to the next."""

    heads: re.Pattern[str]
    index = 0
    """Its place among the dumps of its compilation."""

    def __init__(self, log: str, start: int, end: int, header: str, is_after: bool = True) -> None:
        self.log, self.start, self.end, self.is_after = log, start, end, is_after
        title = _TITLE.fullmatch(header)
        assert title is not None
        self.title: str = title["title"]
        self.name: str = title["name"] or title["new_name"] or self.title
        self.options: str = " ".join((title["options"] or "").split())
        self.failed = bool(title["failed"] or title["late"])
        self.scope = title["anchor"] and Kind(title["anchor"], title["symbol"] or "")
        """If the whole module is printed whatever the pass ran on, that op."""
        self._root = _ROOT.search(log, start, end)
        self.op_name = title["anchor"] or (full_name(self._root[1]) if self._root else "")
        self.is_wrapper = bool(_WRAPPER.search(self.title))
        """Whether the pass does nothing but run others on nested ops."""

    @classmethod
    def of_output(cls, text: str) -> Dump:
        """What a tool printed in the end, which is no pass of its own."""
        dump = cls(text, 0, len(text), "")
        dump.is_wrapper = dump.looks_whole = True
        return dump

    @property
    def key(self) -> tuple[str, str]:
        return self.name, self.options

    @property
    def has_ir(self) -> bool:
        return self._root is not None

    @cached_property
    def _bounds(self) -> tuple[int, int, int]:
        """Where the op starts and ends, and where its aliases and resources end."""
        start = self._root.start() if self._root else self.end
        end = end_of_op(self.log, start, self.end)
        below = _BELOW.match(self.log, end, self.end)
        return start, end, below.end() if below else end

    @cached_property
    def above(self) -> str:
        found = DEFINITIONS.finditer(self.log, self.start, self._bounds[0])
        return "".join([f"{definition[0]}\n" for definition in found])

    @property
    def below(self) -> str:
        return self.log[self._bounds[1] : self._bounds[2]]

    @cached_property
    def root(self) -> Piece:
        start, end, _ = self._bounds
        context = Context(self.heads, self.above, self.below)
        if not self.has_ir:  # the log was cut here
            return Piece("", 0, 0, context)
        if _NOISE.search(self.log, start, end):
            code = _NOISE.sub("", self.log[start:end])
            return Piece(code, 0, len(code), context)
        return Piece(self.log, start, end, context)

    @property
    def kind(self) -> Kind:
        return self.scope or self.root.kind

    @cached_property
    def looks_whole(self) -> bool:
        """Only an op with no parent is printed with aliases, and with a newline of its own."""
        return bool(self.above or self.below) or self.has_own_newline

    @property
    def has_own_newline(self) -> bool:
        return self.log.startswith("\n\n\n", self._bounds[2])

    @property
    def preamble(self) -> str:
        """For the first dump, what the log has before it."""
        return self.log[: self.start]

    def first_symbols(self) -> str:
        lines = _DEFINED.finditer(self.log, self._bounds[0], self._bounds[1])
        return ", ".join(dict.fromkeys([found[1] for found in islice(lines, 3)]))

    def other_output(self) -> str:
        start, end, after = self._bounds
        noise = (
            "".join(_NOISE.findall(self.log, start, end)) if self.root.log is not self.log else ""
        )
        return f"{self.log[self.start : start]}{noise}\n{self.log[after : self.end]}"


def _is_mlirs(log: str, header: re.Match[str]) -> bool:
    """LLVM's passes have the header that MLIR's once had, but what follows is no op."""
    if header[3] != "***" or log.endswith("// *** ", 0, header.start()):
        return True
    return bool(_ROOT.match(log, header.end()) or DEFINITION.match(log, header.end()))


def dumps_in(log: str) -> Iterator[Dump]:
    headers = [header for header in _HEADER.finditer(log) if header[2]]
    ends = [log.rfind("\n", 0, header.start()) + 1 for header in headers[1:]]
    for header, end in zip(headers, [*ends, len(log)], strict=False):
        if _is_mlirs(log, header):
            start = header.end()
            yield Dump(log, start, max(start, end), header[2], header[1] == "After")


def prepare(dumps: Sequence[Dump]) -> None:
    """Tell each which ops the log's passes run on, so that it can find those inside its own."""
    heads = heads_of({dump.op_name for dump in dumps if dump.op_name})
    for index, dump in enumerate(dumps):
        dump.heads, dump.index = heads, index
