"""A SPIR-V binary: words beside their assembly, linked both ways to the ops of its module."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import traitlets

from irkit import ir
from irkit.support.wording import count, shorten
from irkit_lexers import SpirvLexer
from irkit_widgets.base import static
from irkit_widgets.base.assets import assets
from irkit_widgets.base.rows import MAX_COLUMNS, Row, style_of
from irkit_widgets.base.source_rows import SourceRows, excerpts
from irkit_widgets.base.view import View

if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from irkit.formats.spirv.assembly import Instruction
    from irkit.present.disassembly import Disassembly
    from irkit_widgets.base.rows import Span

_WORDS_IN_A_ROW = 5
_HEX_WIDTH = 9 * _WORDS_IN_A_ROW
_MAX_PARTS = 64
_LEXER = SpirvLexer()


def _hex(words: Iterable[int]) -> str:
    return " ".join([f"{word:08x}" for word in words])


def _styled_parts(instruction: Instruction) -> list[Span]:
    """A span for each part, in the order of the words, as far as there is room."""
    parts = instruction.parts[:_MAX_PARTS]
    texts = [shorten(part.text, MAX_COLUMNS) for part in parts]
    tokens = [next(_LEXER.get_tokens_unprocessed(text))[1] for text in texts]
    styles = list(map(style_of, tokens))
    spans = list(zip(styles, texts, strict=True))
    rest = len(instruction.parts) - len(parts)
    return spans + [("muted", f"… {count(rest, 'more operand')}")] * bool(rest)


def _assembly(instruction: Instruction, indent: int) -> list[Span]:
    """Each span says which part it is, and the opcode starts at column `indent`."""
    parts = [(f"{s} part-{i}", text) for i, (s, text) in enumerate(_styled_parts(instruction))]
    spans = [("", " " * indent * (instruction.opcode is not None))]
    if instruction.result_position:
        result = parts.pop(instruction.result_position)
        spans = [("", " " * (indent - len(f"{result[1]} = "))), result, ("", " = ")]
    return spans + [span for part in parts for span in (part, ("", " "))][:-1]


class _InstructionRows:
    """In a pane each has one row, so the words of a long one are cut short."""

    def __init__(self, disassembly: Disassembly) -> None:
        self.disassembly, self.instructions = disassembly, disassembly.instructions
        self.indent = len(f"%{max(each.result or 0 for each in self.instructions)} = ")
        self._fault = disassembly.error and disassembly.index_at(disassembly.error.offset)

    def __len__(self) -> int:
        return len(self.instructions)

    def __getitem__(self, index: int) -> Row:
        instruction = self.instructions[index]
        words = [(i, word) for i, part in enumerate(instruction.parts) for word in part.words]
        shown = words if len(words) <= _WORDS_IN_A_ROW else words[: _WORDS_IN_A_ROW - 1]
        spans: list[Span] = []
        for position, word in shown:
            spans += (
                (f"hex part-{position}" + " muted" * bool(position), _hex([word])),
                ("hex", " "),
            )
        rest = f"+{len(words) - len(shown)} more" * (shown is not words)
        spans.append(("hex muted", rest.ljust(_HEX_WIDTH + 1 - 9 * len(shown))))
        spans += _assembly(instruction, self.indent)
        return Row(spans, str(instruction.offset), "removed" * (index == self._fault))

    def lines_in(self, rows: range) -> list[str]:
        return [str(self.instructions[row]) for row in rows]

    def in_full(self, index: int) -> Iterator[Row]:
        """With nothing to click, an op's line stands above its instruction, as in `objdump -S`."""
        disassembly, instruction = self.disassembly, self.instructions[index]
        for owner in disassembly.owners(index)[:1]:
            if disassembly.indices(owner)[0] == index:
                line = disassembly.listing.lines[disassembly.lines(owner)[0]].strip()
                yield Row([("muted", f"; {shorten(line, 90)}")])
        words, step = instruction.words, _WORDS_IN_A_ROW
        first, *others = [_hex(words[i : i + step]) for i in range(0, len(words), step)]
        spans = [("", first.ljust(_HEX_WIDTH + 1)), *_assembly(instruction, self.indent)]
        yield Row(spans, str(instruction.offset))
        yield from (Row([("", text)]) for text in others)


def _operands(instruction: Instruction) -> list[list[Span]]:
    """Each part's words, to stand above its text."""
    words = [shorten(_hex(part.words), MAX_COLUMNS) for part in instruction.parts[:_MAX_PARTS]]
    pairs = zip([*words, "…"], _styled_parts(instruction), strict=False)
    return [[("muted", above), below] for above, below in pairs]


class BinaryView(View):
    _esm, _css = assets("binary/view.js")
    requests = (*View.requests, "_choose")

    offset = traitlets.Int(None, allow_none=True, help="The selected instruction's word offset.")
    line = traitlets.Int(None, allow_none=True, help="The selected line of the listing, from 1.")
    _content = traitlets.Dict().tag(sync=True)
    _shown = traitlets.Dict().tag(sync=True)

    def __init__(self, disassembly: Disassembly) -> None:
        super().__init__()
        self.disassembly = disassembly
        self._is_following = False
        self._rows = _InstructionRows(disassembly)
        self._errors = excerpts(disassembly.error.diagnostics if disassembly.error else ())
        listing = SourceRows(disassembly.listing.lines)
        offers = [self._offer("words", self._rows), self._offer("ops", listing)]
        self._content = {"title": self._title(), "diagnostics": self._errors, "offers": offers}
        self._show()
        if disassembly.error:
            self.offset = disassembly.error.offset

    @property
    def instruction(self) -> Instruction | None:
        return None if self._index is None else self.disassembly.instructions[self._index]

    @property
    def op(self) -> ir.Op | None:
        return self._owner if isinstance(self._owner, ir.Op) else None

    @property
    def _index(self) -> int | None:
        return None if self.offset is None else self.disassembly.index_at(self.offset)

    @property
    def _owner(self) -> ir.Op | ir.Block | None:
        return None if self.line is None else self.disassembly.listing.owners[self.line - 1]

    def _choose(self, side: int, row: int) -> None:
        if side:
            self.line = row + 1
        else:
            self.offset = self.disassembly.instructions[row].offset
        self._show()

    @traitlets.validate("offset", "line")
    def _check_place(self, proposal: Any) -> int | None:
        """Any word of an instruction stands for its first."""
        place: int | None = proposal.value
        name, disassembly = proposal.trait.name, self.disassembly
        lines, words = len(disassembly.listing.lines), len(disassembly.data) // 4
        allowed = range(1, lines + 1) if name == "line" else range(words)
        if place is not None and place not in allowed:
            raise traitlets.TraitError(f"{name} must be in {allowed}, but is {place}")
        if place is None or name == "line":
            return place
        return disassembly.instructions[disassembly.index_at(place)].offset

    @traitlets.observe("offset", "line")
    def _follow(self, change: Any) -> None:
        if self._is_following:
            return
        disassembly, self._is_following = self.disassembly, True
        try:
            if change.name == "offset":
                owners = [] if self._index is None else disassembly.owners(self._index)
                self.line = disassembly.lines(owners[0])[0] + 1 if owners else None
            else:
                indices = disassembly.indices(self._owner)
                self.offset = disassembly.instructions[indices[0]].offset if indices else None
        finally:
            self._is_following = False
        self._show()

    def _show(self) -> None:
        disassembly, index = self.disassembly, self._index
        owners = [] if index is None else disassembly.owners(index)
        lines = [line for owner in owners for line in disassembly.lines(owner)]
        self._shown = {
            "sides": [
                {"row": -1 if index is None else index, "lit": disassembly.indices(self._owner)},
                {"row": (self.line or 0) - 1, "lit": lines},
            ],
            "title": self._selection_title(),
            "operands": _operands(self.instruction) if self.instruction else [],
        }

    def _title(self) -> list[Span]:
        disassembly = self.disassembly
        total = sum(each.opcode is not None for each in disassembly.instructions)
        sizes = f" · {count(total, 'instruction')} · {count(len(disassembly.data) // 4, 'word')}"
        return [("op", "SPIR-V"), ("muted", sizes)]

    def _selection_title(self) -> list[Span]:
        instruction, op = self.instruction, self.op
        name = ("op", op.name) if op else ("label", "a block")
        if instruction is None:
            if self._owner is None:
                return [("muted", "Select an instruction or an op to see its counterpart.")]
            return [name, ("muted", " has no instruction of its own")]
        facts = f" · byte {4 * instruction.offset:#x} · "
        if instruction.opcode is not None:
            facts += f"opcode {instruction.opcode} · {count(len(instruction.words), 'word')} · "
        unlinked = "header" if instruction.opcode is None else "no op of its own"
        link = name if self._owner else ("muted", unlinked)
        return [("strong", f"Word {instruction.offset}"), ("muted", facts), link]

    def _static(self, limit: int) -> list[Row]:
        """At most `limit` instructions, among them the selected one."""
        focus, total = self._index or 0, len(self._rows)
        start = focus - 10 if focus >= limit else 0
        end = min(start + limit, total)
        above, below = (
            [Row([("", count(number, "more instruction"))], "⋯", "fold")] * bool(number)
            for number in (start, total - end)
        )
        rows = [row for index in range(start, end) for row in self._rows.in_full(index)]
        return [Row(self._title(), kind="heading"), *self._errors, *above, *rows, *below]

    def fallbacks(self) -> dict[str, str]:
        return static.fallbacks(self._static(static.MAX_ROWS))

    def __repr__(self) -> str:
        return self.fallbacks()["text/plain"]

    def __str__(self) -> str:
        return static.to_text(self._static(len(self._rows)))
