"""Reads diagnostics and crash reports out of what a tool wrote to standard error."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, cast

from irkit import ir

if TYPE_CHECKING:
    from collections.abc import Mapping

    from irkit.ir.diagnostics import Severity

MAX_MESSAGES = 200

_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
_HEADLINE = re.compile(
    r"^(?:(\S.{0,500}?):([0-9]{1,9})(?::([0-9]{1,9}))?: |loc\(.{0,2000}?\): )?"
    r"(error|warning|remark|note): (.*?(?:: \n.*)?)\r?$",
    re.MULTILINE,
)
_QUOTE = re.compile(r"\n(.*)\n( *\^)")
_CAUSE = re.compile(r"^.{0,1000}?(?:Assertion |LLVM ERROR|UNREACHABLE|terminate called).*", re.M)
_FRAME = re.compile(r"^ *#?[0-9]+ +(?:\S+ +)?0x[0-9a-f]+ +([^\s(].*?)(?: \(/.*)?$", re.MULTILINE)
_PARAMETERS = re.compile(r"(?<=\w)\(.*\)")
_HANDLER = re.compile(r"llvm::sys::|SignalHandler|abort|raise|pthread_kill|__assert|__restore_rt")


def read_messages(text: str, sources: Mapping[str, ir.Source]) -> list[ir.Diagnostic]:
    messages: list[ir.Diagnostic] = []
    text = _COLOUR.sub("", text)
    for found in _HEADLINE.finditer(text):
        file, line, column, severity, words = found.groups()
        message = ir.Diagnostic(words.replace("\n", ""), severity=cast("Severity", severity))
        if file and int(line) and not words.startswith("see current operation"):
            message.file, message.line, message.column = file, int(line), int(column or 1)
            if (source := sources.get(file)) and int(line) <= source.position(len(source.text))[0]:
                message.source, message.file = source, source.name
            elif (quoted := _QUOTE.match(text, found.end())) and len(quoted[2]) == message.column:
                message.source = ir.Source(quoted[1], file, first_line=message.line)
        if severity == "note" and messages:
            messages[-1].notes.append(message)
        elif len(messages) < MAX_MESSAGES:
            messages.append(message)
        else:
            break
    return messages


def last_words(text: str) -> str:
    said = _COLOUR.sub("", text).partition("===------")[0]  # a report of times may follow
    return "\n".join(said.strip().splitlines()[-3:])


def describe_crash(headline: str, text: str) -> ir.Diagnostic:
    """With the failed assertion, the tool's own errors and the innermost frames as notes."""
    crash = ir.Diagnostic(headline)
    causes = [found[0].strip() for found in _CAUSE.finditer(text)]
    causes += [said.headline() for said in read_messages(text, {}) if said.severity == "error"]
    frames = [
        _PARAMETERS.sub("", frame) for frame in _FRAME.findall(text) if not _HANDLER.search(frame)
    ]
    for note in causes[:3] + [f"in {frame}" for frame in frames[:3]] or [last_words(text)]:
        crash.suggest(note)
    return crash
