"""A pass of a log, and the IR around it."""

from __future__ import annotations

from collections import Counter
from functools import cached_property
from typing import TYPE_CHECKING

from irkit import ir
from irkit.debug.trace.census import Census
from irkit.debug.trace.log.engine import TextPass
from irkit.debug.trace.log.snapshot import Snapshot
from irkit.support.wording import count

if TYPE_CHECKING:
    from irkit.debug.tools.logs.passes import Pass
    from irkit.debug.tools.logs.states import Part, State

_QUICK = 1_000_000
"""Characters of IR that may be read through without being asked to."""


class _Parts(Snapshot):
    """Ops that are counted and compared where they lie in the log."""

    _found = "", 0

    def __init__(self, parts: list[Part], is_small: bool) -> None:
        self._parts, self.is_small = parts, is_small

    @property
    def parts(self) -> list[Part]:
        return self._parts

    @cached_property
    def counted(self) -> Census:
        tally = sum([part.tally() for part in self.parts], Counter[str]())
        functions = [name[1:] for name in tally if name[0] == "@"]
        return Census.of_names(Counter({x: n for x, n in tally.items() if x[0] != "@"}), functions)

    def census(self) -> Census | None:
        return self.counted if self.is_small or "counted" in vars(self) else None

    def lines_with(self, text: str) -> int:
        if self._found[0] != text:  # the pass before and the pass after both ask
            self._found = (
                text,
                sum([x.total(lambda piece: piece.lines_with(text)) for x in self.parts]),
            )
        return self._found[1]

    def is_same(self, other: Snapshot) -> bool:
        if not isinstance(other, _Parts):
            return super().is_same(other)
        pairs = zip(self.parts, other.parts, strict=False)
        return len(self.parts) == len(other.parts) and all(a.is_same(b, 1 << 62) for a, b in pairs)

    def _cut_out(self, function: str) -> Snapshot:
        return _Parts([x for part in self.parts for x in part.named(function)], self.is_small)


class Assembled(_Parts):
    def __init__(self, state: State, name: str, is_small: bool) -> None:
        self.state, self._name, self.is_small = state, name, is_small

    @property
    def parts(self) -> list[Part]:
        return [self.state.part]

    @cached_property
    def size(self) -> int:  # type: ignore[override]
        return self.state.part.total(lambda piece: piece.end - piece.start)

    @cached_property
    def source(self) -> ir.Source:  # type: ignore[override]
        return ir.Source(self.state.text(), self._name)


class DumpedPass(TextPass):
    earlier: Assembled | None
    later: Assembled | None

    def __init__(self, run: Pass, earlier: Assembled | None, later: Assembled | None) -> None:
        dump = run.dump
        spelling = f"{dump.name}{{{dump.options}}}" if dump.options else dump.name
        super().__init__(dump.name, spelling, earlier, later)
        self._run, self.title = run, dump.title
        self.path = tuple([kind.name for kind, _ in run.visits[0].place.path])
        self.ran_on = self._ran_on()
        self.equation = self.describe()

    def _ran_on(self) -> str:
        kinds = [visit.place.kind for visit in self._run.visits]
        if not self.path:
            return kinds[0].name
        if len(kinds) == 1:
            return str(kinds[0]).strip("`")
        return ", ".join([f"{n:,} {name}" for name, n in Counter(x.name for x in kinds).items()])

    def describe(self) -> str:
        sentences, visits = [], self._run.visits
        if self.path:
            names = " and ".join(dict.fromkeys([f"`{x.place.kind.name}`" for x in visits]))
            where = visits[0].place.kind if len(visits) == 1 else count(len(visits), f"{names} op")
            sentences.append(f"On {where}.")
        if self.earlier is None or self.later is None:
            missing, shown = ("after", "before") if self.earlier else ("before", "after")
            sentences.append(
                f"The log lacks the IR {missing} this pass, so this is the IR {shown} it."
            )
        return " ".join(sentences)

    @cached_property
    def doubts(self) -> list[str]:  # type: ignore[override]
        if self.later is None:
            return ["The log ends before this pass does. Add --mlir-print-ir-after-all."]
        doubts = list(self.later.state.doubts())
        if self.inside and self._run.visits[0].after and not self._run.visits[0].after.dump:
            doubts.append(
                f"This IR may hold some of the work of {self.inside.name}, which ran this pass. "
                "Add --mlir-print-ir-after-all."
            )
        return doubts

    def _is_idle(self, patience: int) -> bool | None:
        assert self.earlier is not None and self.later is not None
        is_same = self.earlier.state.part.is_same(self.later.state.part, patience)
        if is_same is False and self.later.is_small and self.size < _QUICK // 20:
            if self.earlier.counted == self.later.counted:  # it may only be numbered differently
                return not self.diff.hunks()
        return is_same

    @cached_property
    def changed(self) -> bool:
        return self.earlier is None or self.later is None or not self._is_idle(1 << 62)

    @cached_property
    def outcome(self) -> str:
        if self.earlier is None or self.later is None or (idle := self._is_idle(_QUICK)) is None:
            return ""
        return "no change" if idle else "changed"
