"""The ops, blocks and uses of printed IR, read from its layout alone.

It knows no dialect and refuses nothing, so a dump that is invalid, cut short or from another
version of MLIR can still be compared with the one before.
"""

from __future__ import annotations

import hashlib
import re
from collections import defaultdict
from typing import TYPE_CHECKING

from irkit.debug.diffing.printed import (
    DEFINITION,
    Aliases,
    split_locations,
    split_resources,
    unqualified,
)
from irkit.ir.bulk import MAX_NESTING
from irkit.support.errands import finish
from irkit.text.read.scanner import STRING, SUFFIX

if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from irkit.support.errands import Work

Value = tuple["Node", str]
"""A value or block: what defines it, and its name there."""

SYMBOL = rf"(?:[\w ]*@({STRING}|[\w$.-]+)|\(\) <\{{[^\n]*?\bsym_name = ({STRING}))"
"""Matches after the name of an op that defines a symbol, in custom or generic form."""

_UNQUOTED_NAME = re.compile(rf"([%^]{SUFFIX})")
_NAME = re.compile(rf"{STRING}|([%^]{SUFFIX})")
_HEAD = re.compile(rf'\s*(%[^=]*= )?"?([\w$.^-]*)"?{SYMBOL}?')
_COMMENT = re.compile(r"(?<!\s)\s++// (?:pred:|[0-9]+ preds:|no predecessors).*")
_RESOURCE_USE = re.compile(rf"dense_resource<({STRING}|[\w$.-]+)>")
_SECTION = re.compile(r"\s*(dialect|external)_resources:")
_BLOB = re.compile(rf'\s*({STRING}|[\w$.-]+): (?=")')
_OPEN_ATTRIBUTE = re.compile(r"[#!][\w.]+<[^<>]*\[$")
_NO_NODE = re.compile(r"\n(?= *+[}\n])")
_GOES_ON = re.compile(r"\n(?: *+[)\]]|( *+)(?![\n^])[^\n]*+(?<!\{)\n++\1 )")
_FIRST_OP = re.compile(r"^(?![#!\n])", re.MULTILINE)
_LONGEST_BLOB = 80
AT_ONCE = 500
"""How many lines or nodes are dealt with between two pauses."""


class Node:
    """An op, or the label of a block."""

    def __init__(self, id: int, parent: Node | None, line: str) -> None:
        head = _HEAD.match(line)
        assert head is not None
        self.id, self.parent = id, parent
        self.indent = len(line) - len(line.lstrip())
        self.is_label = head[2].startswith("^")
        self.name: str = "^" if self.is_label else head[2]
        self.symbol: str | None = None if head[1] else (head[3] or head[4] or "").strip('"')
        self.scope: Node | None = parent and (parent if parent.symbol else parent.scope)
        """The function that it is in."""
        self.region = parent.rows[-1] if parent else -1
        """The row that opens the region that it is in."""
        self.rows: list[int] = []
        self.has_regions = False
        self.defines: list[str] = _split(line if self.is_label else head[1] or "")[1::2]
        self.mentions: list[Value] = []
        """For each name in its rows, in order, what the name means."""
        self.shape = ""
        """Its rows without their names."""
        self.location = ""
        """With its aliases written out. Empty if it is unknown."""

    @property
    def is_leaf(self) -> bool:
        """Whether it only defines a value, as a constant does."""
        return len(self.mentions) == len(self.defines) == 1 and not self.is_label

    @property
    def operands(self) -> list[Value]:
        return [value for value in self.mentions if value[0] is not self]


def _split(line: str) -> list[str]:
    """The odd items are the names of values and blocks."""
    if '"' not in line:
        return _UNQUOTED_NAME.split(line)
    items, at = list[str](), 0
    for found in _NAME.finditer(line):
        if found[1]:
            items += line[at : found.start()], found[1]
            at = found.end()
    return [*items, line[at:]]


Scope = tuple[dict[str, Node], "Scope | None"]
"""The names of a region, and the scope around it."""


def _find(name: str, scope: Scope | None) -> Node | None:
    while scope is not None:
        names, scope = scope
        if name in names:
            return names[name]
    return None


class Outline:
    def __init__(self, text: str) -> None:
        finish(self._fill(text))

    @classmethod
    def reading(cls, text: str) -> Work[Outline]:
        yield from (outline := cls.__new__(cls))._fill(text)
        return outline

    def _fill(self, text: str) -> Work[None]:
        self.rows: list[str] = []
        """The lines, with aliases written out and locations left off."""
        self.owners: list[Node] = []
        self.line_numbers: list[int] = []
        """For each row, its line in the text, from 0."""
        self.nodes: list[Node] = []
        self._aliases, self._locations = Aliases(), Aliases()
        self._uses: list[tuple[Node, list[str], Scope]] = []
        code, resources = split_resources(text)
        body, long_aliases = yield from self._split(code)
        yield from self._read(body)
        self.op_rows = len(self.rows)
        """How many rows the ops have. The rest are long aliases and resources."""
        for number, line in long_aliases:
            self._add_extra(number, line)
        blobs = self._read_resources(resources, code.count("\n") + 1)
        self.lacks_contents = not blobs.issuperset(_RESOURCE_USE.findall(code))
        """Whether it names a constant whose elements it does not hold."""
        for node, names, scope in self._uses:
            if not node.id % AT_ONCE:
                yield
            node.mentions += [(_find(name, scope) or node, name) for name in names]
        del self._uses

    def _split(self, text: str) -> Work[tuple[list[tuple[int, str]], list[tuple[int, str]]]]:
        """The lines of the ops, and the aliases that are too long to write out."""
        body: list[tuple[int, str]] = []
        long_aliases = []
        for number, line in _lines(text):
            if not number % AT_ONCE:
                yield
            if not (found := DEFINITION.match(line)):
                body.append((number, line))
            elif found[2].startswith("loc("):
                self._locations.define(found[1], found[2][4:-1], longest=4000)
                self._aliases.define(found[1], f"loc({self._locations.inline(found[1])})")
            elif not self._aliases.define(found[1], found[2]):
                long_aliases.append((number, line))
        return body, long_aliases

    def _read(self, body: list[tuple[int, str]]) -> Work[None]:
        inside: list[tuple[Node, Scope]] = []
        scope: Scope = {}, None
        node: Node | None = None
        shapes: dict[Node, list[str]] = defaultdict(list)
        for number, written in body:
            if not number % AT_ONCE:
                yield
            line, location = split_locations(
                _COMMENT.sub("", written) if "//" in written else written
            )
            line, code = self._aliases.inline(line.rstrip()), line.lstrip()
            if code.startswith("}") and inside:
                node, scope = inside.pop()
            elif node is None or node.is_label or not _continues(node, written, code):
                node = Node(len(self.nodes), inside[-1][0] if inside else None, line)
                self.nodes.append(node)
                for name in node.defines:
                    scope[0][name] = node
            self._add_row(node, number, line, location)
            items = _split(line.lstrip())
            names = items[1::2]
            shapes[node].append("%".join(items[::2]))
            if line.endswith("{") and len(inside) < MAX_NESTING:
                inside.append((node, scope))
                arguments = [name for name in names if _is_argument(name, line, scope)]
                node.has_regions = True
                node.defines += arguments
                scope = dict.fromkeys(arguments, node), scope
                self._uses.append((node, names, scope))
                scope, node = ({}, scope), None
            else:
                self._uses.append((node, names, scope))
        for node, parts in shapes.items():
            if not node.id % AT_ONCE:
                yield
            node.shape = unqualified("".join(parts))

    def _read_resources(self, text: str, first_line: int) -> set[str]:
        """Each blob of a dialect is one more row. The settings of tools are no part of the IR."""
        keys, is_ir = set(), True
        for number, line in enumerate(text.split("\n"), first_line):
            if section := _SECTION.match(line):
                is_ir = section[1] == "dialect"
            elif is_ir and (entry := _BLOB.match(line)):
                self._add_extra(
                    number,
                    f"{{-# {entry[1]}: {_fingerprint(line[entry.end() :].rstrip(', '))} #-}}",
                )
                keys.add(entry[1])
        return keys

    def _add_extra(self, number: int, row: str) -> None:
        self.nodes.append(node := Node(len(self.nodes), None, row))
        node.shape = row
        self._add_row(node, number, row, "")

    def _add_row(self, node: Node, number: int, line: str, location: str) -> None:
        node.rows.append(len(self.rows))
        if location and (location := self._locations.inline(location)) != "unknown":
            node.location = "" if "#loc" in location else location  # too long, or not defined
        self.rows.append(line)
        self.owners.append(node)
        self.line_numbers.append(number)

    def renaming(self, name_of: Callable[[Value], str]) -> Work[list[str]]:
        """The rows, with other names for values and blocks."""
        rows = list(self.rows)
        for node in self.nodes:
            if not node.id % AT_ONCE:
                yield
            names = list(map(name_of, node.mentions))
            if names == [name for _, name in node.mentions]:
                continue
            names.reverse()
            for row in node.rows:
                items = _split(rows[row])
                items[1::2] = [names.pop() for _ in range(len(items) // 2)]
                rows[row] = "".join(items)
        return rows


def nodes_before(text: str, end: int) -> int | None:
    """The id of the op whose line starts at `end`; None if only an outline can tell."""
    first = _FIRST_OP.search(text, 0, end)
    start = first.start() if first else end
    if not text.endswith("{", start, text.find("\n", start)) or _GOES_ON.search(text, start, end):
        return None
    return text.count("\n", start, end) - len(_NO_NODE.findall(text, start, end))


def _lines(text: str) -> Iterator[tuple[int, str]]:
    """Those that are not blank. An attribute that is printed over several counts as one."""
    lines = enumerate(text.split("\n"))
    for number, line in lines:
        line = line.rstrip()
        if line.endswith("[") and _OPEN_ATTRIBUTE.search(line[-200:]):
            for _, more in lines:
                line += more.strip()
                if more.lstrip().startswith("]"):
                    break
        if line:
            yield number, line


def _fingerprint(blob: str) -> str:
    if len(blob) <= _LONGEST_BLOB:
        return blob
    digest = hashlib.sha256(blob.encode("utf-8", "surrogateescape")).hexdigest()
    return f'{blob[:24]}..." (sha256 {digest[:24]})'


def _continues(node: Node, line: str, code: str) -> bool:
    return code[:1] in ")]" or (not code.startswith("^") and line[: node.indent + 1].isspace())


def _is_argument(name: str, line: str, scope: Scope) -> bool:
    """Whether a name on a line that opens a region is declared there."""
    is_named = name[0] == "%" and not name[1].isdigit()
    return is_named and (f"{name}: " in line or not _find(name, scope))
