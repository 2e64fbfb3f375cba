"""What the layout of damaged text says: where ops and regions begin, and which braces are lost."""

from __future__ import annotations

import re
from typing import NamedTuple

from irkit.text.read.scanner import NAME, SPACE, STRING, SUFFIX

_MAX_LOST = 20
"""More are no slips."""

_CODE = rf"(?:{STRING}|[^/\n]|/(?!/))*+"
_RESULTS = rf"%{SUFFIX}(?:[ ,:]|\d|%{SUFFIX})*+"
_STARTS_OP = re.compile(
    rf'{_RESULTS}(?:=\s*["A-Za-z_]|"?\w+\.\w)|"?[A-Za-z_]\w*+\.[\w$.]++"?+(?! *[=,])'
    rf"|{STRING}\(|(?:return|module)\b(?! *=)|call +@"
).match
DEFINES_BY_OP = re.compile(rf"{_RESULTS}(?:= *)?[A-Za-z_]\w*+\.\w").match
"""Results and the name of an op, even with no `=` between them."""
_STARTS_OTHER = re.compile(rf"\^{SUFFIX}(?:\([^\n]*\))? *:|[#!]{SUFFIX} *=|\{{-#|\Z").match
_MAY_START = re.compile(rf"[%^]|{NAME}(?![(<\[]| *[=,:])(?![^\n@]*\{{\s*\n)|\w+ +@").match
"""A bare word before a region, such as `case 2 {`, is more of the op above."""
_STARTS_INLINE = re.compile(rf"[%^]|{NAME} +[%@^]|{STRING}\(|return\b(?! *[=,])").match
ENTRY = re.compile(rf"[\s,(<](?:{NAME}|{STRING}) *= *[^%\s]")
_LINE = re.compile(rf"^[ \t]*+(?=[^\s/])({_CODE})", re.MULTILINE)
_code = re.compile(_CODE).match
_skip = re.compile(SPACE).match


def code_end(text: str, at: int) -> int:
    """Where the space and comments before a token begin."""
    while at > 0:
        start = text.rfind("\n", 0, at) + 1
        if code := _code(text, start, at)[0].rstrip():  # type: ignore[index]
            return start + len(code)
        at = start - 1
    return 0


def starts_statement(text: str, at: int, indent: int) -> bool:
    """Whether the line that starts here is no part of an op above it, which has this indent."""
    if _STARTS_OP(text, at) or _STARTS_OTHER(text, at):
        return True
    is_aligned = at - text.rfind("\n", 0, at) - 1 <= indent
    return is_aligned and bool(_MAY_START(text, at)) and text[code_end(text, at) - 1] not in ",(["


def opens_region(text: str, at: int) -> bool:
    """Whether there is a brace here that holds ops, not attributes."""
    if not text.startswith("{", at):
        return False
    inside = _skip(text, at + 1).end()  # type: ignore[union-attr]
    if "\n" not in text[at:inside]:
        return bool(_STARTS_INLINE(text, inside))
    return text.startswith("}", inside) or starts_statement(text, inside, len(text))


class LostBrace(NamedTuple):
    brace: str
    before: int
    """The offset of the token that it should precede."""
    partner: int


class _Open:
    def __init__(self, indent: int, column: int, brace: int) -> None:
        self.indent = indent
        """Of the op, which is not that of the brace's line if the op has several."""
        self.column = column
        self.brace = brace
        self.is_indented = False


def _ends_region(line: str) -> bool:
    """As `return }` does, and attributes that lack their `{` do not."""
    return line[-1] == "}" and line.count("}") > line.count("{") and not ENTRY.search(line)


def lost_braces(text: str) -> list[LostBrace]:
    """Those that indentation calls for, if they are just what keeps the braces from matching."""
    lost: list[LostBrace] = []
    opened: list[_Open] = []
    statements: list[tuple[int, int | None]] = []
    """For each level of indentation, its indent and where the first statement in it starts."""
    indent = surplus = 0
    for line in _LINE.finditer(text):
        at, code = line.start(1), line[1].rstrip()
        column, closes, is_label = at - line.start(), code[0] == "}", code[0] == "^"
        while (
            opened
            and opened[-1].is_indented
            and column < opened[-1].indent + (not (closes or is_label))
        ):
            lost.append(LostBrace("}", at, opened.pop().brace))
            indent = column
        inner = None
        while statements and statements[-1][0] > column and (closes or _STARTS_OP(text, at)):
            inner = statements.pop()[1]
        is_unopened = not opened or opened[-1].indent < column != opened[-1].column
        if closes and is_unopened and (inner or indent == column):
            lost.append(LostBrace("{", inner or at, at))
        elif opened and (closes or _ends_region(code)):
            opened.pop()
        elif opened and column > opened[-1].indent:
            opened[-1].is_indented = True
        if closes or _STARTS_OP(text, at):
            indent = column
        if is_label and not (opened and opened[-1].indent >= column):
            column += 1  # a label stands at the indent of the op that it is in
        if (is_label or starts_statement(text, at, column)) and (
            not statements or statements[-1][0] < column
        ):
            statements.append((column, at if statements else None))
        if code[-1] == "{":
            opened.append(_Open(indent, column, at + len(code) - 1))
        surplus += (code[-1] == "{") - closes
    lost += [LostBrace("}", len(text), left.brace) for left in opened[::-1] if left.is_indented]
    lacking = sum(1 if each.brace == "}" else -1 for each in lost)
    if not lacking and any(each.before == each.partner for each in lost):
        return []  # a `}` that is indented too far
    is_explained = lacking in (surplus, text.count("{") - text.count("}"))
    return lost if is_explained and len(lost) <= _MAX_LOST else []


def with_braces(text: str, lost: list[LostBrace]) -> str:
    """Each takes the place of white space, so that no offset moves."""
    parts, done = [], 0
    for before in sorted({each.before for each in lost}):
        braces = "".join([each.brace for each in lost if each.before == before])
        start = code_end(text, before)
        gap = re.sub(r"[^\n]", " ", text[start:before])
        if before < len(text):
            braces = braces[: len(gap)]
        rest = gap[: max(len(gap) - len(braces), 0)]
        parts += [text[done:start], braces + rest if "{" in braces else rest + braces]
        done = before
    return "".join([*parts, text[done:]])
