"""Puts the dump of one function back into the text of its module."""

from __future__ import annotations

import re
import textwrap
from collections import defaultdict
from typing import TYPE_CHECKING

from irkit.debug.diffing.outline import SYMBOL
from irkit.debug.diffing.printed import ALIAS, DEFINITION
from irkit.debug.tools.dump_log import full_name

if TYPE_CHECKING:
    from collections.abc import Iterable

    from irkit.debug.tools.dump_log import Dump, Unit

_NESTED_SYMBOL = re.compile(rf'^( +)"?([\w.]+)"?{SYMBOL}', re.MULTILINE)
_TOP_END = re.compile(r"^\}(?![^\n]*\{$)", re.MULTILINE)
_DEFINITIONS = re.compile(f"^{DEFINITION.pattern}\n?", re.MULTILINE)


def _span(text: str, head: re.Match[str]) -> tuple[int, int]:
    """Of the op that starts there. Its regions close at its own indentation."""
    end, closing = head.start(), f"\n{head[1]}}}"
    while True:
        end = text.find("\n", end + 1)
        if end < 0 or text[end - 1] != "{":
            return head.start(), len(text) if end < 0 else end
        if (end := text.find(closing, end)) < 0:
            return head.start(), len(text)


def _unit(head: re.Match[str]) -> Unit:
    return full_name(head[2]), (head[3] or head[4]).strip('"')


def nested_units(text: str) -> list[Unit]:
    return [_unit(head) for head in _NESTED_SYMBOL.finditer(text)]


def _cut_out(text: str, unit: Unit) -> str | None:
    for mention in re.finditer(rf'[@"]{re.escape(unit[1])}(?![\w$.-])', text):
        head = _NESTED_SYMBOL.match(text, text.rfind("\n", 0, mention.start()) + 1)
        if head and _unit(head) == unit:
            return textwrap.dedent(text[slice(*_span(text, head))])
    return None


def _own_part(dump: Dump, serial: int) -> tuple[list[str], str]:
    """The aliases that an op needs and its text. They are renamed, as each dump numbers its own."""
    text = dump.text()
    defined = dict(_DEFINITIONS.findall(text))
    code = _cut_out(text, dump.unit) if dump.has_module_scope else _DEFINITIONS.sub("", text)
    needed: set[str] = set()

    def rename(alias: re.Match[str]) -> str:
        if alias[0] not in defined:
            return alias[0]
        needed.add(alias[0])
        return f"{alias[0]}_of{serial}"

    code = ALIAS.sub(rename, code or "") if defined else code or ""
    definitions = [
        ALIAS.sub(rename, f"{name} = {defined[name]}")
        for name in reversed(defined)
        if name in needed
    ]
    return definitions[::-1], code.partition("\n{-#")[0].strip("\n")


def _likest(text: str, heads: list[re.Match[str]], code: str) -> re.Match[str]:
    """Functions in different inner modules may share a name, and a header does not say which."""
    if len(heads) == 1:
        return heads[0]
    words = set(code.split())
    return min(heads, key=lambda head: len(words ^ set(text[slice(*_span(text, head))].split())))


def splice(module: str, dumps: Iterable[Dump], first_serial: int = 0) -> str:
    """Each dump replaces the op of its name, or else is added. None may be inside another."""
    heads: dict[Unit, list[re.Match[str]]] = defaultdict(list)
    for head in _NESTED_SYMBOL.finditer(module):
        heads[_unit(head)].append(head)
    top_end = _TOP_END.search(module)
    end = top_end.start() if top_end else len(module)
    aliases: list[str] = []
    edits: list[tuple[int, int, str]] = []
    for serial, dump in enumerate(dumps, first_serial):
        definitions, code = _own_part(dump, serial)
        aliases += definitions
        if code and heads.get(dump.unit):
            head = _likest(module, heads[dump.unit], code)
            edits.append((*_span(module, head), textwrap.indent(code, head[1])))
        elif code:
            edits.append((end, end, textwrap.indent(code, "  ") + "\n"))
    pieces, at = [f"{line}\n" for line in aliases], 0
    for start, stop, code in sorted(edits, key=lambda edit: edit[0]):
        if start >= at:
            pieces += module[at:start], code
            at = stop
    return "".join(pieces) + module[at:]
