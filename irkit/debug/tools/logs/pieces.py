"""The text of one op in a dump, left where it lies in the log."""

from __future__ import annotations

import re
from collections import Counter
from functools import cached_property, lru_cache
from typing import NamedTuple

from irkit.debug.diffing.outline import SYMBOL
from irkit.debug.diffing.printed import ALIAS, DEFINITIONS, Aliases, unqualified
from irkit.text.read.scanner import STRING

MODULE = "builtin.module"

_HEAD = re.compile(rf'( *)"?([\w.]*)"?{SYMBOL}?')
_OP = re.compile(
    r'\n ++(?:%[^=\n]*+= "?([\w.]+)|"?(\w++\.[\w.]++|return|call|call_indirect|module)(?![\w=]| =))'
)
_FUNCTION = re.compile(rf'\n ++"?[\w.]+"?{SYMBOL}[^\n]*\{{$', re.MULTILINE)
_FULL_NAMES = {"module": MODULE, "unrealized_conversion_cast": "builtin.unrealized_conversion_cast"}
_WORD = re.compile(r"(?<![\w%^#])[@!]?[\w$.]++")
_MARK = re.compile(r"@|[if]?[0-9]")
_PARENTHESES = rf'(?:{STRING}|[^()"\n]|\((?:{STRING}|[^()"\n]|\(INNER\))*+\))*+'
_LOCATION = re.compile(
    r" loc\("
    + _PARENTHESES.replace("INNER", _PARENTHESES.replace("INNER", _PARENTHESES)).replace(
        "INNER", r"[^()\n]*+"
    )
    + r"\)"
)


class Kind(NamedTuple):
    """What a dump says of its op."""

    name: str
    symbol: str

    def __str__(self) -> str:
        return f"`{self.name}{f' @{self.symbol}' * bool(self.symbol)}`"


Slot = tuple[Kind, int]
"""Among the ops in one that passes run on: a kind, and how many of that kind come before."""


def full_name(written: str) -> str:
    return _FULL_NAMES.get(written, written)


def heads_of(names: set[str]) -> re.Pattern[str]:
    """Finds the first lines of nested ops of these names."""
    spelled = "|".join(map(re.escape, sorted({*names, MODULE, "module"})))
    return re.compile(rf'\n( ++"?(?:{spelled})"?)(?=[ (\n])')


def end_of_op(text: str, start: int, limit: int) -> int:
    """Its regions close at its own indentation, and a long attribute goes on in further lines."""
    head = _HEAD.match(text, start)
    closing, at = f"\n{head[1] if head else ''}}}", start
    while (end := text.find("\n", at + 1, limit)) >= 0:
        last = text[max(at, end - 40) : end].rstrip()[-1:]
        if last == "{":
            if (at := text.find(closing, end, limit)) < 0:
                return limit
        elif (last and last in "[,(<") or text.startswith("]", end + 1):
            at = end
        else:
            return end
    return limit


class Context:
    """What the pieces of one dump share."""

    def __init__(self, heads: re.Pattern[str], above: str = "", below: str = "") -> None:
        """`above` and `below` are what surrounds the op: aliases, and resources."""
        self.heads, self.above, self.below = heads, above, below

    @cached_property
    def definitions(self) -> dict[str, str]:
        return dict(DEFINITIONS.findall(self.above + self.below))

    @cached_property
    def aliases(self) -> Aliases:
        aliases = Aliases()
        for name, text in self.definitions.items():
            if not text.startswith("loc("):
                aliases.define(name, text, longest=1 << 22)
        return aliases

    def written_out(self, text: str) -> str:
        """Without locations or aliases."""
        text = _LOCATION.sub("", text) if " loc(" in text else text
        return self.aliases.inline(text) if self.above else text


@lru_cache(maxsize=64)
def _mentions(wanted: str, definitions: str) -> re.Pattern[str]:
    """Takes the rest of a line from the text, or from an alias for something that holds it."""
    holders: set[str] = set()
    for name, text in DEFINITIONS.findall(definitions):
        if wanted in text or not holders.isdisjoint(ALIAS.findall(text)):
            holders.add(name)
    aliases = [rf"{re.escape(name)}(?![\w$.<-])" for name in sorted(holders)]
    return re.compile(f"(?:{'|'.join([re.escape(wanted), *aliases])}).*()")


class Piece:
    _found = "", 0

    def __init__(self, log: str, start: int, end: int, context: Context) -> None:
        self.log, self.start, self.end, self.context = log, start, end, context
        head = _HEAD.match(log, start)
        assert head is not None
        self.indent, self.written_name = head[1], head[2]
        self.kind = Kind(full_name(head[2]), (head[3] or head[4] or "").strip('"'))

    @property
    def text(self) -> str:
        return self.log[self.start : self.end]

    @cached_property
    def slots(self) -> dict[Slot, Piece]:
        """The outermost ops in it that a pass may run on."""
        slots: dict[Slot, Piece] = {}
        seen, at = Counter[Kind](), self.start
        while head := self.context.heads.search(self.log, at, self.end):
            at = end_of_op(self.log, head.start(1), self.end)
            piece = Piece(self.log, head.start(1), at, self.context)
            slots[piece.kind, seen[piece.kind]] = piece
            seen[piece.kind] += 1
        return slots

    def at(self, path: tuple[Slot, ...]) -> Piece | None:
        inner = self.slots.get(path[0]) if path else None
        return inner.at(path[1:]) if inner else None if path else self

    @cached_property
    def words(self) -> frozenset[str]:
        """What tells it from other ops of its kind, even after a pass."""
        return frozenset(_WORD.findall(unqualified(self.context.written_out(self.text))))

    @cached_property
    def marks(self) -> frozenset[str]:
        """Those of its `words` that passes seldom change: symbols, numbers and types."""
        return frozenset([word for word in self.words if _MARK.match(word)])

    @cached_property
    def tally(self) -> Counter[str]:
        """How many ops of each name are inside it, and under `@name` the functions."""
        tally = Counter[str]()
        for (assigned, plain), count in Counter(
            _OP.findall(self.log, self.start, self.end)
        ).items():
            name = full_name(assigned or plain)
            tally[name if "." in name else f"func.{name}"] += count
        symbols = _FUNCTION.findall(self.log, self.start, self.end)
        tally.update(["@" + (custom or generic).strip('"') for custom, generic in symbols])
        return tally

    def named(self, symbol: str) -> list[Piece]:
        """The outermost ops inside it that have this name and a body."""
        if symbol not in self._named:
            log, found, at = self.log, list[Piece](), self.start
            while (at := log.find(symbol, at, self.end)) >= 0:
                start = log.rfind("\n", self.start, at)
                head = _FUNCTION.match(log, start, self.end) if start >= 0 else None
                if head and (head[1] or head[2]).strip('"') == symbol:
                    at = end_of_op(log, start + 1, self.end)
                    found.append(Piece(log, start + 1, at, self.context))
                elif (at := log.find("\n", at, self.end)) < 0:
                    break
            self._named[symbol] = found
        return self._named[symbol]

    @cached_property
    def _named(self) -> dict[str, list[Piece]]:
        return {}

    def lines_with(self, wanted: str) -> int:
        """With aliases taken for what they stand for, since only some dumps use them."""
        if self._found[0] != wanted:  # many states of the module share a piece
            self._found = wanted, self._count_lines(wanted)
        return self._found[1]

    def _count_lines(self, wanted: str) -> int:
        around, start = self.context.above + self.context.below, self.start
        if wanted not in around:
            around, start = "", self.log.find(wanted, start, self.end)
        return 0 if start < 0 else len(_mentions(wanted, around).findall(self.log, start, self.end))

    def essence(self) -> str:
        return essence_of(self.context.written_out(self.text))


def essence_of(written_out: str) -> str:
    """What is left of IR however it was printed."""
    return "".join(unqualified(written_out).split()).replace(MODULE, "module")
