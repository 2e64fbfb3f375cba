"""The values of one call, before and after the step on show, beside the lines of its diff."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

from irkit import ir
from irkit.debug.hunt.blame.samples import Recipe, Sampler
from irkit.debug.hunt.watch.contents import spell
from irkit.debug.hunt.watch.pairing import Side
from irkit.debug.hunt.watch.program import Program
from irkit.debug.hunt.watch.watch import Watch
from irkit.define import Function
from irkit.interpret.running import find_entry
from irkit.ir.symbols import symbol_name
from irkit.support.wording import shorten
from irkit_widgets.watch.asides import annotate
from irkit_widgets.watch.inspector import Inspected, oddity_label, turn

if TYPE_CHECKING:
    from collections.abc import Sequence

    from irkit.debug.diffing.diff import Diff
    from irkit.debug.trace.protocol import Step, Trace
    from irkit_widgets.base.diff_rows import DiffRows
    from irkit_widgets.base.rows import Row
    from irkit_widgets.watch.asides import Owner

_INDEX = 3
"""As a bound it gives a loop some trips, and as a position it lies within a dynamic size."""
_MAX_STEPS = 10_000_000
"""Both sides run on each move, and a step may have made the program endless."""


class Call(NamedTuple):
    entry: str
    args: Sequence[Any]
    signature: ir.FunctionType

    @classmethod
    def of(cls, trace: Trace, entry: str | None, args: Sequence[Any]) -> Call:
        """With no entry, `main` or else the last function. With no arguments, small random ones."""
        module = trace.input
        if entry is None:
            bodies = [x for x in module.walk() if isinstance(x, Function) and x.regions[0].blocks]
            names = [symbol_name(function) or "" for function in bodies]
            entry = names[-1] if names and "main" not in names else "main"
        signature = find_entry(module, entry).signature
        if not args:
            samples = Sampler(signature.inputs, 0, False)(Recipe("small"))
            args = [
                _INDEX if t is ir.index else x
                for x, t in zip(samples, signature.inputs, strict=True)
            ]
        return cls(entry.removeprefix("@"), args, signature)

    def __str__(self) -> str:
        shapes = [getattr(x, "shape", ()) for x in self.args]
        words = [
            f"<{'x'.join(map(str, shape))}>" if shape else spell(x)
            for x, shape in zip(self.args, shapes, strict=True)
        ]
        return f"@{self.entry}({shorten(', '.join(words), 80)})"


class _Run(NamedTuple):
    side: Side
    watch: Watch

    def owners(self, diff: Diff, index: int) -> list[Owner]:
        """The op or block that a line starts, and a block whose label is left out after it."""
        sign, text, owner = diff[index]
        other = "-" if sign == "+" else "+" if sign == "-" else None
        below = next((diff[i] for i in range(index + 1, len(diff)) if diff[i].sign != other), None)
        inner = self.side.ops.get(below.owner) if below and below.owner is not None else None
        if text.lstrip().startswith("^"):
            return [inner.block] if inner and inner.block else []
        op = None if owner is None else self.side.ops.get(owner)
        if op is None or op.parent is None:
            return []
        above = diff[index - 1] if index else None
        goes_on = text.lstrip().startswith("}") or (above and above[::2] == (sign, owner))
        found: list[Owner] = [] if goes_on else [op]
        if text.endswith("{") and below and not below.text.lstrip().startswith("^"):
            if inner and inner.parent is op and inner.block:
                found.append(inner.block)
            elif not goes_on and op.regions and op.regions[0].blocks:  # its ops are folded away
                found.append(op.regions[0].entry)
        return found


def _asides(row: Row) -> str:
    return "".join([text for style, text in row.spans if style.startswith("aside")])


class StepValues:
    def __init__(self, step: Step, call: Call) -> None:
        self.step, self.call = step, call
        self._runs: dict[bool, _Run] = {}
        self._notes: dict[bool, str] = {}
        self._oddity = -1
        self.row: int | None = None
        self._chosen: tuple[Diff, int] | None = None
        for is_after in False, True:
            try:
                side = Side(step, is_after)
                side.module.verify()
                watch = Watch(
                    Program(side.module, call.entry, call.args, call.signature, _MAX_STEPS)
                )
                self._runs[is_after] = _Run(side, watch)
                self._notes[is_after] = watch.headline if watch.error else ""
            except ir.Error as error:
                self._notes[is_after] = f"it cannot run: {error.diagnostics[0].message}"

    def beside(self, row: Row, diff: Diff, index: int) -> Row:
        """A line that stays shows both values, if they differ."""
        sides = {"-": [False], "+": [True], " ": [False, True]}[diff[index].sign]
        runs = [self._runs[side] for side in sides if side in self._runs]
        rows = [annotate(row, x.watch, x.owners(diff, index), x.side.name) for x in runs] or [row]
        old, new = _asides(rows[0]), _asides(rows[-1])
        if old == new or not (old and new):
            return rows[-1]
        asides = rows[-1].spans[len(row.spans) :]
        return row._replace(spans=[*row.spans, *asides, ("aside warning", f"  was {old}")])

    def choose(self, rows: DiffRows, row: int) -> None:
        self._chosen, self.row = rows.place(row), row

    def _inspected(self) -> list[tuple[_Run, Inspected]]:
        """The side that the chosen line is of, and then the other, if the op is there too."""
        if self._chosen is None:
            return []
        diff, index = self._chosen
        found = []
        for is_after in sorted(self._runs, reverse=diff[index].sign != "-"):
            run = self._runs[is_after]
            owners = run.owners(diff, index)
            near = (run.side.ops.get(diff[i].owner) for i in range(index, len(diff)))
            around = next((op.block for op in near if op), None)
            found.append((run, Inspected(run.watch, owners, around)))
        return found

    def pick(self, position: int, number: int, is_relative: bool) -> None:
        for run, inspected in self._inspected():
            run.watch.pick(inspected.picks(position, number, is_relative))

    def next_oddity(self, step: int) -> int | None:
        """Go to the trips of the next NaN, infinity or poison. Gives the `owner` of its op."""
        if (run := self._runs.get(True)) is None or not (oddities := run.watch.oddities):
            return None
        self._oddity = turn(self._oddity, step, len(oddities))
        site, _, picks = oddities[self._oddity]
        run.watch.pick(picks)
        return next((owner for owner, op in run.side.ops.items() if op is site.op), None)

    def choose_odd(self, rows: DiffRows, owner: int) -> None:
        """If the diff has the op. The side before the step goes to the same trips."""
        self._chosen, self.row = None, rows.row_of(owner)
        if self.row is not None:
            self.choose(rows, self.row)
            for position, trip in enumerate(self._inspected()[0][1].rounds):
                for run, inspected in self._inspected()[1:]:
                    run.watch.pick(inspected.picks(position, trip.number, False))

    def _odd_label(self) -> str:
        run = self._runs.get(True)
        label = oddity_label(run.watch.oddities, self._oddity) if run else ""
        if run and self._oddity >= 0 and self.row is None:
            label += (
                f": {run.side.name(run.watch.oddities[self._oddity].site.value)}, not in this diff"
            )
        return label

    def read_map(self, *request: Any) -> dict[str, Any] | None:
        return next((inspected.read_map(*request) for _, inspected in self._inspected()), None)

    def describe(self) -> dict[str, Any]:
        inspected: dict[str, Any] = {"rounds": [], "arrays": []}
        for run, chosen in self._inspected()[:1]:
            inspected = chosen.describe(run.side.name, lambda x: x.parent.name if x.parent else "")
        notes = [
            f"{'After' if is_after else 'Before'} this step, {shorten(note, 200)}"
            for is_after, note in self._notes.items()
            if note
        ]
        line = self._chosen[1] if self._chosen else None
        return {
            "call": str(self.call),
            "notes": notes,
            "inspected": inspected,
            "line": line,
            "oddity": self._odd_label(),
        }
