"""The names that MLIR gives to values and blocks when it prints."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import TYPE_CHECKING

from irkit import ir
from irkit.ir.strings import to_bytes
from irkit.text.syntax.templates import template_of

if TYPE_CHECKING:
    from collections.abc import Container, Iterator, Sequence

_UNFIT = re.compile(r"[^\w$.-]", re.ASCII)
_WRITTEN = re.compile(r"%(?!arg[0-9]+$)([^0-9#][^#]*)")
_CONFLICT = re.compile(r"_[0-9]+$")
_FEW = 500
_NUMBERS = [f"%{number}" for number in range(_FEW)]
"""Each function starts again from `%0`, so these serve most values."""


class Names(dict["ir.Value | ir.Block", str]):
    """The spelling of each value's uses (`%0`, `%1#2`) and of each block (`^bb1`)."""

    def __missing__(self, key: ir.Value | ir.Block) -> str:
        return "^INVALIDBLOCK" if isinstance(key, ir.Block) else "<<UNKNOWN SSA VALUE>>"


def _escape(unfit: re.Match[str]) -> str:
    return "_" if unfit[0] == " " else to_bytes(unfit[0]).hex().upper()


@lru_cache(maxsize=1024)
def sanitize(hint: str) -> str:
    if hint.isascii() and (hint.isidentifier() or hint.replace("-", "_").isidentifier()):
        return hint
    hint = _UNFIT.sub(_escape, hint)
    return "_" + hint if hint[0].isdigit() else hint


def _written_hint(value: ir.Value, taken: Container[str]) -> str | None:
    """The name in the source, without the number that a printer added to make it unique."""
    if not (found := _WRITTEN.fullmatch(value.name or "")):
        return None
    stem = _CONFLICT.sub("", found[1])
    return stem if stem in taken else found[1]


def result_hints(op: ir.Op, taken: Container[str] = ()) -> Sequence[str | None]:
    if not op.is_registered:
        return [_written_hint(result, taken) for result in op._results] if template_of(op) else ()
    try:
        return op.result_names()
    except Exception:  # an invalid op must still print
        return ()


def _argument_hints(op: ir.Op) -> list[str]:
    """From last to first."""
    if type(op).argument_names is ir.Op.argument_names:
        return []
    try:
        return [sanitize(hint) for hint in reversed(op.argument_names())]
    except Exception:  # an invalid op must still print
        return []


class _Numbering:
    def __init__(self, names: Names, generic: bool) -> None:
        self.names = names
        self.generic = generic
        self.values = self.arguments = self.conflicts = 0
        self.hintless: set[type[ir.Op]] = set()
        self.taken: dict[str, None] = {}
        """Hinted names in scope. Inner regions come last, so leaving one pops from the end."""

    def run(self, root: ir.Op) -> Iterator[None]:
        self.results(root)
        # Generic names run on from one region to the next, so they must come in MLIR's order.
        order, taken = 1 if self.generic else -1, self.taken
        pending = [(x, self.values, 0, self.conflicts, len(taken)) for x in root._regions[::order]]
        while pending:
            region, values, arguments, conflicts, in_scope = pending.pop()
            # Sibling regions reuse numbers in the custom form.
            if not self.generic:
                self.values, self.arguments, self.conflicts = values, arguments, conflicts
                while len(taken) > in_scope:
                    taken.popitem()
            for inner in self.region(region)[::order]:
                pending.append((inner, self.values, self.arguments, self.conflicts, len(taken)))
            yield

    def unique(self, hint: str) -> str:
        name = hint
        while name in self.taken:
            name = f"{hint}_{self.conflicts}"
            self.conflicts += 1
        self.taken[name] = None
        return "%" + name

    def number(self) -> str:
        self.values += 1
        return f"%{self.values - 1}"

    def hint(self, op: ir.Op) -> str | None:
        """For an op with one result."""
        if self.generic or (type(op).result_names is ir.Op.result_names and op.is_registered):
            self.hintless.add(type(op))
            return None
        return hints[0] if (hints := result_hints(op, self.taken)) else None

    def region(self, region: ir.Region) -> list[ir.Region]:
        """Name what is directly in it, and return the regions in that."""
        names, hintless = self.names, self.hintless
        nested: list[ir.Region] = []
        owner, block, position = region._parent, region._first, 0
        is_foreign = owner is not None and not owner.is_registered and template_of(owner)
        hints = [] if self.generic or owner is None else _argument_hints(owner)
        while block is not None:
            names[block] = f"^bb{position}" if position else "^bb0"
            for argument in block._arguments:
                if hints and not position:
                    names[argument] = self.unique(hints.pop())
                    continue
                if is_foreign and (hint := _written_hint(argument, self.taken)):
                    names[argument] = self.unique(hint)
                    continue
                names[argument] = self.number() if position else self.unique(f"arg{self.arguments}")
                self.arguments += not position
            op = block._first
            while op is not None:
                if len(results := op._results) != 1:
                    if results:
                        self.results(op)
                elif type(op) in hintless or not (hint := self.hint(op)):
                    count = self.values
                    names[results[0]] = _NUMBERS[count] if count < _FEW else f"%{count}"
                    self.values = count + 1
                else:
                    names[results[0]] = self.unique(sanitize(hint))
                if op._regions:
                    nested += op._regions
                op = op._next
            block, position = block._next, position + 1
        return nested

    def results(self, op: ir.Op) -> None:
        """A named result starts a group, which the unnamed ones after it join."""
        hints = () if self.generic else result_hints(op, self.taken)
        starts = [i for i, hint in enumerate(hints[: len(op._results)]) if i and hint is not None]
        for start, end in zip([0, *starts], [*starts, len(op._results)], strict=True):
            if start == end:
                break
            hint = hints[start] if hints else None
            name = self.unique(sanitize(hint)) if hint else self.number()
            for number, result in enumerate(op._results[start:end]):
                self.names[result] = name if end - start == 1 else f"{name}#{number}"


def numbering(root: ir.Op, names: Names, generic: bool = False) -> Iterator[None]:
    """Fills `names`, and pauses after each region."""
    return _Numbering(names, generic).run(root)


def number(root: ir.Op, generic: bool = False) -> Names:
    for _ in numbering(root, names := Names(), generic):
        pass
    return names


def scope_of(op: ir.Op) -> ir.Op:
    """The op from which numbering starts when this one is printed by itself."""
    return next((a for a in (op, *op.ancestors()) if a.is_isolated or a.parent is None), op)
