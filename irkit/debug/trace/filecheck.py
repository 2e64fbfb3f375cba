"""Turns a step into a lit test, whose checks do not depend on the names of values."""

from __future__ import annotations

import re
import shlex
from collections import Counter
from typing import TYPE_CHECKING

from irkit import ir
from irkit.debug.diffing.outline import Outline
from irkit.text.read.scanner import STRING, SUFFIX

if TYPE_CHECKING:
    from collections.abc import Iterator


_NAME = re.compile(rf"{STRING}|([%^]){SUFFIX}")
_SPECIAL = re.compile(r"[\[{]{2,}")
_LABEL = re.compile(rf"([^%^]*?@(?:{STRING}|[\w$.-]+)\(?)(.*)")


def _literal(text: str) -> str:
    """`[[` and `{{` start FileCheck's own syntax."""
    return _SPECIAL.sub(lambda found: "{{" + re.escape(found[0]) + "}}", text)


def check_lines(text: str) -> Iterator[str]:
    """A check for each line. A value or block is captured where it is first mentioned."""
    outline, lines = Outline(text), text.split("\n")
    variables: dict[object, str] = {}
    uses = Counter[str]()
    mentions = {node: node.mentions[::-1] for node in outline.nodes}

    def capture(value: tuple[object, str]) -> str:
        sigil, name = value[1][0], value[1][1:]
        if value in variables:
            return f"{sigil}[[{variables[value]}]]"
        stem = re.sub(r"\W", "_", name if name[0].isalpha() else f"v{name}").upper()
        uses[stem] += 1
        variables[value] = stem if uses[stem] == 1 else f"{stem}__{uses[stem]}"
        return f"{sigil}[[{variables[value]}:[^ ,:()]+]]"

    owners = dict(zip(outline.line_numbers, outline.owners, strict=True))
    directive = "CHECK"
    for number, line in enumerate(lines):
        line, node = re.sub(r"\s+// (?:pred:|\d+ preds:|no pred).*", "", line), owners.get(number)
        if not line.strip():
            directive = "CHECK"
            continue
        if node is not None and node.symbol and node.has_regions and "@" in line:
            if outline.line_numbers[node.rows[0]] == number and (head := _LABEL.match(line)):
                # Variables from one function mean nothing in the next.
                variables.clear()
                uses.clear()
                yield f"// {'CHECK-LABEL:':13}{_literal(head[1])}"
                directive, line = "CHECK-SAME", " " * (node.indent + 4) + head[2].lstrip()
        pieces, at = list[str](), 0
        for found in _NAME.finditer(line) if node else ():
            if found[1] and node:
                pieces += _literal(line[at : found.start()]), capture(mentions[node].pop())
                at = found.end()
        yield f"// {directive + ':':13}{''.join(pieces)}{_literal(line[at:])}"
        directive = "CHECK-NEXT"


def lit_test(command: list[str], about: str, given: str, outcome: str | ir.Diagnostic) -> str:
    run = shlex.join(command).replace("%", "%%")
    if isinstance(outcome, str):
        header, checks = f"{run} %s", list(check_lines(outcome))
    else:
        first = outcome.message.partition("\n")[0]
        crashes = re.search(" crashed with (SIG)?", first)
        header = f"not {'--crash ' * bool(crashes and crashes[1])}{run} %s 2>&1"
        checks = [f"// CHECK: {'{{.}}' if crashes else _literal(first)}"]
    lines = [f"// RUN: {header} | FileCheck %s", *([f"// {about}"] if about else [])]
    return "\n".join([*lines, "", *checks, "", given.strip(), ""])
