"""Reads custom syntax that no declaration describes, by the habits that MLIR's printers share."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from irkit import ir
from irkit.ir import registry
from irkit.ir.op import UNKNOWN_PROPERTIES, unknown_op_class
from irkit.ir.strings import quote, unquote
from irkit.text.read.dialect import CLOSERS
from irkit.text.read.parser import Argument
from irkit.text.read.scanner import NAME, SPACE, STRING, SUFFIX
from irkit.text.read.signatures import Landmarks, claim_arguments, claim_signature
from irkit.text.read.statements import DEFINES_BY_OP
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
    rf"|(?P<opener>[({{\[])|(?P<closer>[)}}\]])|[#!]?[\w$.]++|->|.",
    re.ASCII,
)
_STARTS_OP = re.compile(
    rf'{_RESULTS}["A-Za-z_]|{_LABEL}|{STRING}\(|{_DOTTED}(?! *[=,])|[#!]{SUFFIX} *=|\{{-#'
    r"|(?:return|module)\b(?! *=)|call +@",
    re.ASCII,
).match
_UNCLOSED_LABEL = re.compile(rf"\^{SUFFIX}\(%{SUFFIX}:").match
_STARTS_BARE_OP = re.compile(rf"(?!else\b){NAME}(?![(<\[]| *[=,:])", re.ASCII).match
_STARTS_OP_INLINE = re.compile(
    rf"{_RESULTS}(?:{_DOTTED}|{STRING}\()|{_LABEL}|{STRING}\(\s*[%)]|return\b(?! *[=,}}])", re.ASCII
).match
_OP_WITH_OPERANDS = re.compile(rf"{_DOTTED} *[%@^]", re.ASCII).match
_DECLARED = re.compile(rf"%[^0-9]|%{SUFFIX} *[:=]").match
_KEYWORD_AND_BRACE = re.compile(rf"({NAME}) *\{{", re.ASCII).match
_SUBSCRIPTS = re.compile(rf"(?:\w+ %{SUFFIX}\[[^\n]*+\s++)++\}}", re.ASCII).match
"""Lines such as `ro %a[%i for %n] : T`, which list operands."""
_SIGNATURE = re.compile(rf" +(public |private |nested )?@(?:{NAME}|{STRING}) *\(", re.ASCII).match
_COLON = re.compile(rf"%{SUFFIX} *:").match
_CODE = re.compile(rf"(?:{STRING}|[^/\n]|/(?!/))*+").match
_REGIONS = Hole.REGION, Hole.REGION_WITH_ARGUMENTS, Hole.REGION_WITH_SAME_ARGUMENTS
_skip = re.compile(SPACE).match


class _Reader:
    def __init__(self, parser: Parser, written: str, outer_dialect: str) -> None:
        self.parser, self.text, self.start = parser, parser.text, parser.op_offset
        self.outer_dialect = outer_dialect
        self.parts: list[Part | Use] = [written]
        self.end = self.start + len(written)
        """Where the last token ended."""
        self.indent = self.parser.indentation(self.start)
        self.openers: list[int] = []
        self.regions: list[ir.Region] = []
        self.successors: list[ir.Block] = []
        self.symbols: list[ir.Attribute] = []
        self.locations: dict[str, ir.Location | Use | None] = {}
        self.unsettled: list[tuple[int, Use]] = []
        """The parts that name what is not in scope: a region's arguments, or later values."""
        self.marks = Landmarks()
        self.brace = 0
        """Where the last `{` outside brackets stands."""

    def _is_over(self, gap: str) -> bool:
        text, at = self.text, self.parser.pos
        if at >= len(text) or (text[at] == "}" and not self.openers):
            return True
        if "\n" in gap and self._is_cut_short():
            return True
        if self.openers or text[self.end - 1] in ",=:" or text.endswith("->", 0, self.end):
            return False
        if text.startswith("loc(", at):
            return True
        if "\n" not in gap:
            return bool(gap and text[at] != "^" and _STARTS_OP_INLINE(text, at))
        if (keyword := _KEYWORD_AND_BRACE(text, at)) and self._introduces_region(keyword[1]):
            self.marks.ends.add(at)
            return False
        if text.startswith("reducer", at):
            self.marks.ends.add(at)
        is_aligned = self.parser.indentation(at) <= self.indent
        return bool(_STARTS_OP(text, at) or (is_aligned and _STARTS_BARE_OP(text, at)))

    def _is_cut_short(self) -> bool:
        """Whether this line is plainly no part of the op, though a slip may leave that open."""
        at = self.parser.pos
        if self.parser.is_lenient:
            return False
        if self.text[at] == "}":
            return bool(self.openers) and self.parser.indentation(at) < self.indent
        is_aligned = self.parser.indentation(at) == self.indent
        return is_aligned and bool(DEFINES_BY_OP(self.text, at))

    def _introduces_region(self, word: str) -> bool:
        """Whether `word {` at the start of a line is more of this op, and not the next one."""
        if "." in word or word == "module":
            return False
        outer = self.outer_dialect
        is_no_op = not registry.is_open(outer) and not registry.find_op(f"{outer}.{word}")
        return is_no_op or word in ("cond", "do") or bool(self.unsettled and not self.regions)

    def _opens_region(self) -> bool:
        """Whether the brace here holds ops, not attributes or other syntax."""
        text, brace = self.text, self.parser.pos
        inside = _skip(text, brace + 1).end()  # type: ignore[union-attr]
        if "\n" in text[brace:inside]:
            starts = _STARTS_OP(text, inside) or _STARTS_BARE_OP(text, inside)
            starts = starts or _UNCLOSED_LABEL(text, inside)
            return bool((starts and not _SUBSCRIPTS(text, inside)) or text.startswith("}", inside))
        if text.startswith("}", inside):
            return bool(self.unsettled)
        return bool(_STARTS_OP_INLINE(text, inside) or _OP_WITH_OPERANDS(text, inside))

    def read(self) -> None:
        parser, text = self.parser, self.text
        while not self._is_over(gap := text[self.end : parser.pos]):
            if "\n" in gap:
                gap = "\n" + " " * max(self.parser.indentation(parser.pos) - self.indent, 0)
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
        self.marks.ends.add(parser.pos)
        if self.brace and text[self.end - 1] == "}":
            self.marks.ends.add(self.brace)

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
            self.marks.ends.add(found.start())
            return self._region()
        if not self.openers:
            self._mark(word, found.start())
        if kind in ("opener", "location"):
            self.openers.append(found.end() - 1)
        elif kind == "closer" and (
            not self.openers or CLOSERS[self.text[self.openers.pop()]] != word
        ):
            raise parser.op_error(f"has an unbalanced '{word}'")
        parser.skip_to(found.end())
        return quote(unquote(word)) if kind == "string" and not word.isprintable() else word

    def _mark(self, word: str, at: int) -> None:
        if word == ":":
            self.marks.colons.append(at)
        elif word == "->":
            self.marks.arrow = at
        elif word == "{":
            self.brace = at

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
        declared = {} if has_label else self._declared()
        arguments = [
            Argument(name, at, unknown_type, self.locations.get(name))
            for name, at in declared.items()
        ]
        follows_do = self.parts[-2] == "do"
        self.regions.append(region := parser.region(arguments))
        numbers = {argument.name: number for number, argument in enumerate(region.arguments)}
        for position, (name, _) in self.unsettled:
            self.parts[position] = numbers.get(name, self.parts[position])
        self.unsettled.clear()
        if arguments:
            colons = [found.end() - 1 for at in declared.values() if (found := _COLON(text, at))]
            claim_arguments(parser, region.arguments, colons)
            return Hole.REGION_WITH_ARGUMENTS
        if not has_label and self._share_arguments(follows_do):
            return Hole.REGION_WITH_SAME_ARGUMENTS
        return Hole.REGION

    def _declared(self) -> dict[str, int]:
        """The names of the next region's arguments, in order, and where they stand."""
        uses = [use for _, use in self.unsettled]
        if "reducer" in self.parts:  # `reducer(%a0, %b0) (%a1, %b1)` takes a0, a1, b0, b1
            uses = uses[::2] + uses[1::2]
        declared: dict[str, int] = {}
        for name, at in uses:
            if "#" not in name and _DECLARED(self.text, at):
                declared.setdefault(name, at)
        return declared

    def _share_arguments(self, follows_do: bool) -> bool:
        """In `while(%i = %a) cond {...} do {...}` both regions have an `%i`."""
        scopes, block = self.parser.scopes, self.regions[-1]._first
        if block is None or len(self.regions) < 2:
            return False
        named = [(argument.name or "", argument._offset) for argument in self.regions[-2].arguments]
        # Names that a label declared stand after the brace of their region, and end with it.
        last = next(part for part in reversed(self.parts) if part in _REGIONS)
        if last is Hole.REGION or not (follows_do or any(n in scopes.undefined for n, _ in named)):
            return False
        mark = scopes.enter()
        try:
            for name, at in named:
                argument: ir.BlockArgument = ir.BlockArgument(unknown_type, block)
                argument._source, argument._offset = self.parser.source, at
                block._arguments += (argument,)
                scopes.define(name, at, argument)
        finally:
            scopes.leave(mark)
        return True

    def _is_declaration(self, written: str) -> bool:
        """In `vm.import @f(%a : i32)`, a function with no body, `%a` is no use."""
        found = _SIGNATURE(self.text, self.start + len(written))
        if not found or self.regions or not (found[1] or not self.parser.scopes.values):
            return False
        return all(_COLON(self.text, part[1]) for part in self.parts if isinstance(part, tuple))

    def finish(self, name: str, written: str, result_count: int) -> ir.Op:
        operands: dict[Hole, list[ir.Value]] = {Hole.OPERAND: [], Hole.LATE_OPERAND: []}
        parts, run = list[Part](), list[str]()
        is_declaration = not result_count and self._is_declaration(written)
        for part in self.parts:
            if isinstance(part, tuple) and is_declaration:
                part = part[0]
            if isinstance(part, str):
                run.append(part)
                continue
            parts.append(before := "".join(run))
            run.clear()
            if isinstance(part, tuple):
                value = self.parser.scopes.use(part, unknown_type)
                is_late = before == " init: " and name.endswith("hlo.reduce")
                operands[part := Hole.LATE_OPERAND if is_late else Hole.OPERAND].append(value)
            parts.append(part)
        attributes: dict[str, ir.Attribute] = {UNKNOWN_PROPERTIES: Template((*parts, "".join(run)))}
        if self.symbols:
            attributes[SYMBOLS] = ir.ArrayAttr(tuple(self.symbols))
        results = [unknown_type] * result_count
        used = operands[Hole.OPERAND] + operands[Hole.LATE_OPERAND]
        op = unknown_op_class(name).create(used, results, attributes, self.regions, self.successors)
        op._offset = self.start
        claim_signature(self.parser, op, self.marks)
        return op


def read_template(
    parser: Parser, name: str, written: str, result_count: int, outer_dialect: str
) -> ir.Op:
    """Read what follows the name of an op, which was `written` with or without its prefix."""
    reader = _Reader(parser, written, outer_dialect)
    reader.read()
    return reader.finish(name, written, result_count)
