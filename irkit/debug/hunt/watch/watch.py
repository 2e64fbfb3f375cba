"""A run to look through: each op's values, in the trips that are picked."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from irkit import ir
from irkit.debug.hunt.watch.contents import Contents, describe, oddities_in, shaped, to_python
from irkit.debug.hunt.watch.history import History
from irkit.debug.hunt.watch.oddities import find_oddities
from irkit.debug.hunt.watch.recording import Recording, Trip
from irkit.debug.hunt.watch.sites import Nesting, Site, defined_by, may_run_on_arrays, sites_of
from irkit.define import Function
from irkit.define.symbols import Call
from irkit.interpret import RunError
from irkit.ir.symbols import symbol_name
from irkit.support import hooks
from irkit.support.wording import count
from irkit.text.write import naming

if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence

    from irkit.debug.hunt.watch.program import Program

Fate = Literal["ran", "on arrays", "elsewhere", "never"]
"""`elsewhere` is for what ran, but not in the trips that are picked."""
_SHOWN_VALUES = 40


class Reading(NamedTuple):
    site: Site
    text: str
    is_odd: bool
    is_array: bool


class Round(NamedTuple):
    """Which of a block's trips is on show."""

    block: ir.Block
    number: int
    total: int

    @property
    def noun(self) -> str:
        return "call" if self.block.is_entry and isinstance(self.block.parent, Function) else "trip"

    def __str__(self) -> str:
        return f"{self.noun} {self.number + 1:,} of {self.total:,}"


class Watch:
    def __init__(
        self,
        program: Program,
        source: ir.Source | None = None,
        copies: Mapping[Any, Any] | None = None,
    ) -> None:
        """`source` is the text of the module, if it was given so. Otherwise `copies` may lead from
        the caller's values to the program's."""
        self._program, self.module, self.source = program, program.module, source
        self.entry = symbol_name(program.function)
        self._copies = copies or {}
        self._nesting, self._picks = Nesting(), dict[ir.Block, int]()
        self._recording = recording = Recording(self._nesting, {})
        outcome = program.run(recording)
        recording.finish()
        self.error = outcome if isinstance(outcome, RunError) else None
        """What stopped the run, if it did not return."""
        self.values = () if isinstance(outcome, RunError) else outcome.values
        self.output = outcome.output
        self.oddities = find_oddities(recording.oddities)
        self._odd_sites = {oddity.site for oddity in self.oddities}
        if self.error and self.error.op and (trip := self._latest(self.error.op)):
            trip.attach()
            self.pick(trip.path())

    def _latest(self, op: ir.Op) -> Trip | None:
        tallies = [self._recording.tallies.get(x.block) for x in (op, *op.ancestors()) if x.block]
        return next((tally.latest for tally in tallies if tally and tally.latest), None)

    # Every value of a name

    def __getitem__(self, key: str | tuple[str, str] | ir.Value) -> Sequence[Any]:
        """The values that it took, in order. A name may follow its function's: `["@f", "%x"]`."""
        site, recording = Site.of(self._find(key)), self._recording
        tally = recording.tallies.get(site.block)
        if tally is None or not tally.total:
            if self.fate(site.owner) == "on arrays":
                raise KeyError(f"{key} is in a body that ran on whole arrays; see its op's results")
            return []
        number = recording.numbers.get(site)
        raws = [trip.values[number] for trip in tally.kept if number in trip.values]
        is_lost = any(isinstance(raw, Contents) and raw.tensor is None for raw in raws)
        if len(tally.kept) == tally.total and not is_lost and not self._may_overlap(site):
            return [to_python(raw, site.value.type) for raw in raws]
        history = History(self._program, site)
        return list(history) if history.is_whole else history

    def _may_overlap(self, site: Site) -> bool:
        """In a recursion, trips that start later end sooner."""
        function = _function_of(site.op)
        calls = self._recording.root.counts.get(function.regions[0].entry, 0)
        return calls > 1 and any(isinstance(op, Call) for op in function.walk())

    @cached_property
    def _definitions(self) -> list[ir.Value]:
        return [value for op in self.module.walk() for value in defined_by(op)]

    @cached_property
    def names(self) -> Mapping[Any, str]:
        """As in the listing."""
        if self.source is None:
            return naming.number(naming.scope_of(self.module))
        return {value: value.name or "" for value in self._definitions}

    @cached_property
    def _by_name(self) -> dict[str, list[ir.Value]]:
        """The names in the listing, and after them those that the module was written with."""
        listed: dict[str, list[ir.Value]] = {}
        written: dict[str, list[ir.Value]] = {}
        for value in self._definitions:
            listed.setdefault(self.names[value], []).append(value)
            written.setdefault(value.name or "", []).append(value)
        return written | listed

    def _find(self, key: str | tuple[str, str] | ir.Value) -> ir.Value:
        if isinstance(key, ir.Value):
            value: ir.Value = self._copies.get(key, key)
            if self.module not in (Site.of(value).op, *Site.of(value).op.ancestors()):
                raise KeyError("the value is not from the module that was watched")
            return value
        function, name = key if isinstance(key, tuple) and len(key) == 2 else (None, key)
        if not isinstance(name, str) or not isinstance(function, str | None):
            raise TypeError(f'expected a value or its name, such as "%sum", not {key!r}')
        name = "%" + name.removeprefix("%")
        found = self._by_name.get(name, [])
        home = function.removeprefix("@") if function else self.entry
        near = [x for x in found if symbol_name(_function_of(Site.of(x).op)) == home]
        found = near if near or function else found
        if not found:
            raise KeyError(f"there is no value {name}{f' in @{home}' if function else ''}")
        if len(found) > 1:
            advice = "give the value itself" if near else f'name the function: ["@f", "{name}"]'
            raise KeyError(f"{count(len(found), 'value')} are called {name}; {advice}")
        return found[0]

    # The trips on show

    def pick(self, picks: Mapping[ir.Block, int]) -> None:
        """Show these trips of these blocks, with the calls that lead to them and that they make.

        If those were not kept, the program runs again.
        """
        self._settle(picks)
        if trip := self._trip(next(iter(picks), None)):
            linked = self._calls_from(trip) | trip.path()
            if any(self._picks.get(block, 0) != number for block, number in linked.items()):
                self._settle(linked)

    def _calls_from(self, start: Trip) -> dict[ir.Block, int]:
        """The first call of each function within a trip, as far as its picked trips are kept."""
        calls: dict[ir.Block, int] = {}
        for trip in (pending := [start]):
            for block, number in trip.calls.items():
                if block not in calls:
                    calls[block] = number
                    pending += filter(None, [self._recording.root.inner.get((block, number))])
            pending += filter(None, [self._inner(trip, block) for block in trip.counts])
        return calls

    def _inner(self, outer: Trip, block: ir.Block) -> Trip | None:
        last = outer.counts.get(block, 0) - 1
        return outer.inner.get((block, min(self._picks.get(block, 0), last)))

    def _settle(self, picks: Mapping[ir.Block, int]) -> None:
        self._picks |= picks
        while not self._has_picked(self._recording.root):
            tried = dict(self._picks)
            self._record()
            if self._has_picked(self._recording.root) or self._picks == tried:
                break  # or else a loop turned out shorter than its pick

    def _record(self, wanted: Site | None = None) -> None:
        recording = Recording(self._nesting, self._picks, wanted)
        self._program.run(recording)
        recording.finish()
        self._recording = recording

    def _has_picked(self, root: Trip) -> bool:
        pending, has_all = [root], True
        for outer in pending:
            for block, total in outer.counts.items():
                number = min(self._picks.get(block, 0), total - 1)
                trip = outer.inner.get((block, number))
                if trip and (trip.is_kept or not self._recording.tallies[block].has_arrays):
                    pending.append(trip)
                else:
                    has_all, self._picks[block] = False, number
        if not has_all:  # a new run keeps exactly the trips that are picked
            self._picks |= {trip.block: trip.number for trip in pending if trip.block}
        return has_all

    def _trip(self, block: ir.Block | None) -> Trip | None:
        blocks = []
        while block is not None and block in self._recording.tallies:
            blocks.append(block)
            block = self._nesting.outer(block)
        trip = self._recording.root if blocks else None
        for block in reversed(blocks):
            trip = trip and self._inner(trip, block)
        return trip

    def rounds(self, block: ir.Block | None) -> list[Round]:
        """Of the block and those around it that ran more than once, outermost first."""
        while block is not None and self._trip(block) is None:
            block = self._nesting.outer(block)
        trip, rounds = self._trip(block), []
        while trip and trip.block and trip.outer:
            if (total := trip.outer.counts[trip.block]) > 1:
                rounds.append(Round(trip.block, trip.number, total))
            trip = trip.outer
        return rounds[::-1]

    def fate(self, owner: ir.Op | ir.Block) -> Fate:
        if isinstance(owner, Function) and not owner.regions[0].is_empty:
            owner = owner.regions[0].entry
        block = owner if isinstance(owner, ir.Block) else owner.block
        holder = block.parent if block else None
        if block is None or holder is None or holder.is_symbol_table:
            return "ran"  # a declaration has no reason to be dim
        tally = self._recording.tallies.get(block)
        if tally is None or not tally.total:
            around = (
                self.fate(holder)
                if block.is_entry and not isinstance(holder, Function)
                else "never"
            )
            is_body = around in ("ran", "elsewhere") and may_run_on_arrays(block)
            return "on arrays" if is_body or around == "on arrays" else "never"
        if isinstance(owner, ir.Op) and owner.prev and self.error:
            if not self._recording.has_finished(owner.prev):
                return "never"
        return "ran" if self._trip(block) else "elsewhere"

    def readings(self, owner: ir.Op | ir.Block) -> list[Reading]:
        trip = self._trip(owner if isinstance(owner, ir.Block) else owner.block)
        found = []
        for site in sites_of(owner) if trip else ():
            if trip and (number := self._recording.numbers.get(site)) in trip.values:
                raw = shaped(trip.values[number], site.value.type)
                is_array = isinstance(raw, Contents)
                kinds = raw.summary.counts if is_array else oddities_in(raw)
                is_odd = bool(kinds) and site in self._odd_sites
                found.append(Reading(site, describe(raw, site.value.type), is_odd, is_array))
        return found

    def contents(self, site: Site) -> Contents | None:
        """An array of the trips on show, with its elements."""
        for is_last_try in False, True:
            trip, number = self._trip(site.block), self._recording.numbers.get(site, -1)
            raw = shaped(trip.values.get(number), site.value.type) if trip else None
            if not isinstance(raw, Contents) or raw.tensor is not None or is_last_try:
                break
            self._picks |= trip.path() if trip else {}
            self._record(site)
        return raw if isinstance(raw, Contents) and raw.tensor is not None else None

    @property
    def headline(self) -> str:
        if self.error:
            return f"@{self.entry} stopped: {self.error.diagnostics[0].message}"
        return f"@{self.entry} returned"

    def __repr__(self) -> str:
        lines = [self.headline]
        for value in self._definitions:
            if len(lines) > _SHOWN_VALUES:
                return "\n".join([*lines, "..."])
            readings = [x for x in self.readings(value.owner) if x.site.value is value]
            lines += [f"{self.names[value]} = {reading.text}" for reading in readings]
        return "\n".join(lines)

    def _repr_mimebundle_(self, **_: object) -> Any:
        return hooks.views().watch_view(self)._repr_mimebundle_()


def _function_of(op: ir.Op) -> ir.Op:
    return next((x for x in (op, *op.ancestors()) if isinstance(x, Function)), op)
