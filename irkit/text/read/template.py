"""Reads custom syntax that no declaration describes, by the habits that MLIR's printers share."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from irkit import ir
from irkit.ir.op import UNKNOWN_PROPERTIES, unknown_op_class
from irkit.ir.strings import quote, unquote
from irkit.text.read.dialect import CLOSERS
from irkit.text.read.parser import Argument
from irkit.text.read.scanner import NAME, SPACE, STRING, SUFFIX
from irkit.text.syntax.templates import SYMBOLS, Hole, Part, Template, unknown_type

if TYPE_CHECKING:
    from irkit.text.read.parser import Parser, Use

_RESULT = rf"%{SUFFIX}(?::[0-9]+)?"
_RESULTS = rf"{_RESULT}(?: *, *{_RESULT})*+ *=\s*"
_DOTTED = r"[A-Za-z_]\w*+\.[\w$.]++"
_LABEL = rf"\^{SUFFIX}(?:\([^\n]*\))? *:"

_STRAY = r'["\x00-\x1f\x7f-\xa0\u2000-\u200f\u2018-\u201f\u2028-\u202f\u3000\ufeff]'
"""An open string, or what comes of pasting: control codes, odd spaces and curly quotes."""

_TOKEN = re.compile(
    rf"(?P<value>%{SUFFIX})|(?P<block>\^{SUFFIX})|(?P<symbol>@(?:{NAME}|{STRING}))"
    rf"|(?P<attribute>[#!][A-Za-z_][\w$-]*+(?![.<])|(?:dense_resource<|distinct\[))"
    rf"|(?P<location>loc\()|(?P<string>{STRING})|(?P<stray>{_STRAY})"
    rf"|(?P<opener>[({{\[])|(?P<closer>[)}}\]])|[#!]?[\w$.]++|.",
    re.ASCII,
)
_STARTS_OP = re.compile(
    rf'{_RESULTS}["A-Za-z_]|{_LABEL}|{STRING}\(|{_DOTTED}(?! *[=,])|[#!]{SUFFIX} *=|\{{-#'
    r"|(?:return|module)\b(?! *=)|call +@",
    re.ASCII,
).match
_STARTS_BARE_OP = re.compile(rf"(?!else\b){NAME}(?![(<\[]| *[=,:])", re.ASCII).match
_STARTS_OP_INLINE = re.compile(
    rf"{_RESULTS}(?:{_DOTTED}|{STRING}\()|{_LABEL}|{STRING}\(|return\b(?! *[=,}}])", re.ASCII
).match
_OP_WITH_OPERANDS = re.compile(rf"{_DOTTED} *[%@^]", re.ASCII).match
_DECLARED = re.compile(rf"%[^0-9]|%{SUFFIX} *[:=]").match
_CODE = re.compile(rf"(?:{STRING}|[^/\n]|/(?!/))*+").match
_skip = re.compile(SPACE).match


class _Reader:
    def __init__(self, parser: Parser, written: str) -> None:
        self.parser, self.text, self.start = parser, parser.text, parser.op_offset
        self.parts: list[Part | Use] = [written]
        self.end = self.start + len(written)
        """Where the last token ended."""
        self.indent = self._column_of_code(self.start)
        self.openers: list[int] = []
        self.regions: list[ir.Region] = []
        self.successors: list[ir.Block] = []
        self.symbols: list[ir.Attribute] = []
        self.locations: dict[str, ir.Location | Use | None] = {}
        self.unsettled: list[tuple[int, Use]] = []
        """The parts that name what is not in scope: a region's arguments, or later values."""

    def _column_of_code(self, at: int) -> int:
        """The indentation of the line that an offset is in."""
        near = self.text[max(at - 4000, 0) : at].rpartition("\n")[2]
        return len(near) - len(near.lstrip())

    def _is_over(self, gap: str) -> bool:
        text, at = self.text, self.parser.pos
        if at >= len(text) or (text[at] == "}" and not self.openers):
            return True
        if self.openers or text[self.end - 1] in ",=:" or text.endswith("->", 0, self.end):
            return False
        if text.startswith("loc(", at):
            return True
        if "\n" not in gap:
            return bool(gap and text[at] != "^" and _STARTS_OP_INLINE(text, at))
        is_aligned = self._column_of_code(at) <= self.indent
        return bool(_STARTS_OP(text, at) or (is_aligned and _STARTS_BARE_OP(text, at)))

    def _opens_region(self) -> bool:
        """Whether the brace here holds ops, not attributes or other syntax."""
        text, brace = self.text, self.parser.pos
        inside = _skip(text, brace + 1).end()  # type: ignore[union-attr]
        if "\n" in text[brace:inside]:
            starts = _STARTS_OP(text, inside) or _STARTS_BARE_OP(text, inside)
            return bool(starts or text.startswith("}", inside))
        if text.startswith("}", inside):
            return bool(self.unsettled)
        return bool(_STARTS_OP_INLINE(text, inside) or _OP_WITH_OPERANDS(text, inside))

    def read(self) -> None:
        parser, text = self.parser, self.text
        while not self._is_over(gap := text[self.end : parser.pos]):
            if "\n" in gap:
                gap = "\n" + " " * max(self._column_of_code(parser.pos) - self.indent, 0)
            elif "\r" in gap:  # the next op would pass for more of this one
                raise parser.op_error(
                    "has a line that ends in a bare CR: use LF or CRLF", self.start
                )
            found = _TOKEN.match(text, parser.pos)
            assert found is not None
            if found.lastgroup == "location" and gap == " " and text[self.end - 1] not in "=,":
                self._argument_location()
            else:
                self.parts.append(gap)
                self.parts.append(self._part(found))
            self.end = self._end_of_code(found.start())
        if self.openers:
            opener = self.openers[-1]
            raise parser.op_error(f"has a '{text[opener]}' that is never closed", opener)

    def _end_of_code(self, start: int) -> int:
        """Where the space and comments begin that the parser has just skipped."""
        end = self.parser.pos
        while True:
            line_start = max(self.text.rfind("\n", start, end) + 1, start)
            if code := _CODE(self.text, line_start, end)[0].rstrip(" \t\r"):  # type: ignore[index]
                return line_start + len(code)
            end = line_start - 1

    def _argument_location(self) -> None:
        location = self.parser.trailing_location()
        for _, (name, _) in self.unsettled[-1:]:
            self.locations[name] = location

    def _part(self, found: re.Match[str]) -> Part | Use:
        parser, kind, word = self.parser, found.lastgroup, found[0]
        if kind == "value":
            use = parser.operand()
            if use[0].partition("#")[0] not in parser.scopes.values:
                self.unsettled.append((len(self.parts), use))
            return use
        if kind == "block":
            self.successors.append(parser.successor())
            return Hole.SUCCESSOR
        if kind == "symbol":
            self.symbols.append(parser.attribute())
            return Hole.SYMBOL
        if kind == "attribute":
            return parser.type() if word[0] == "!" else self._attribute(word)
        if kind == "stray":
            raise parser.error("expected '\"' in string literal")
        if word == "{" and self._opens_region():
            return self._region()
        if kind in ("opener", "location"):
            self.openers.append(found.end() - 1)
        elif kind == "closer" and (
            not self.openers or CLOSERS[self.text[self.openers.pop()]] != word
        ):
            raise parser.op_error(f"has an unbalanced '{word}'")
        parser.skip_to(found.end())
        return quote(unquote(word)) if kind == "string" and not word.isprintable() else word

    def _attribute(self, word: str) -> ir.Attribute | str:
        """An alias, or an attribute whose spelling depends on the rest of the file."""
        parser, start, depth = self.parser, self.parser.pos, self.parser.depth
        try:
            return parser.attribute()
        except ir.Error:
            if word[0] == "#" and not parser.is_lenient:
                raise
        parser.depth, word = depth, word.rstrip("<[")
        parser.skip_to(start + len(word))
        return word

    def _region(self) -> Hole:
        parser, text = self.parser, self.text
        has_label = text.startswith("^", _skip(text, parser.pos + 1).end())  # type: ignore[union-attr]
        arguments: dict[str, Argument] = {}
        numbers: dict[str, int] = {}
        for position, (name, at) in () if has_label else self.unsettled:
            if name not in numbers and "#" not in name and _DECLARED(text, at):
                numbers[name] = len(numbers)
                arguments[name] = Argument(name, at, unknown_type, self.locations.get(name))
            self.parts[position] = numbers.get(name, self.parts[position])
        self.unsettled.clear()
        self.regions.append(parser.region(list(arguments.values())))
        return Hole.REGION_WITH_ARGUMENTS if arguments else Hole.REGION

    def finish(self, name: str, result_count: int) -> ir.Op:
        operands, parts, run = [], list[Part](), list[str]()
        for part in self.parts:
            if isinstance(part, str):
                run.append(part)
                continue
            if isinstance(part, tuple):
                operands.append(self.parser.scopes.use(part, unknown_type))
            parts += "".join(run), Hole.OPERAND if isinstance(part, tuple) else part
            run.clear()
        attributes: dict[str, ir.Attribute] = {UNKNOWN_PROPERTIES: Template((*parts, "".join(run)))}
        if self.symbols:
            attributes[SYMBOLS] = ir.ArrayAttr(tuple(self.symbols))
        results = [unknown_type] * result_count
        return unknown_op_class(name).create(
            operands, results, attributes, self.regions, self.successors
        )


def read_template(parser: Parser, name: str, written: str, result_count: int) -> ir.Op:
    """Read what follows the name of an op, which was `written` with or without its prefix."""
    reader = _Reader(parser, written)
    reader.read()
    return reader.finish(name, result_count)
