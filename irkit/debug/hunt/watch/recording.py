"""Records a run as a tree of trips through blocks, of which it keeps a bounded number."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from irkit import ir
from irkit.debug.hunt.watch.contents import Contents, as_tensor, bytes_of, oddities_in
from irkit.debug.hunt.watch.sites import Nesting, Site, is_array, sites_of, works_in_bulk
from irkit.define import Loop
from irkit.define.symbols import Call
from irkit.interpret.layouts import word_count
from irkit.interpret.probe import Probe
from irkit.interpret.tensors.values import Tensor

if TYPE_CHECKING:
    from collections.abc import Mapping

    from irkit.interpret.compiler import Compiler
    from irkit.interpret.memory import Memory

KEPT_BYTES = 32 << 20
"""For trips, and as much again for the elements of arrays."""
_TRIP_BYTES, _WORD_BYTES, _ARRAY_BYTES = 700, 80, 800
_FREE_TRIPS = 4
"""Of each block. A large program would use up the room with hardly a loop in it."""
_BEHIND = 100
"""How many trips before a picked one are kept, so that stepping back needs no new run."""
_LARGE = 1 << 14
"""An array of so many elements is summed up at once, so that no page of rows waits for it."""


class Trip:
    """One run through a block."""

    __slots__ = (
        *("block", "outer", "number", "is_kept", "is_picked"),
        *("values", "counts", "inner", "calls", "caller"),
    )

    def __init__(self, block: ir.Block | None, outer: Trip | None, number: int) -> None:
        self.block, self.outer, self.number = block, outer, number
        self.is_kept = self.is_picked = outer is None
        self.values: dict[int, Any] = {}
        """By the number of the site. Arrays are there only if the trip is kept."""
        self.counts: dict[ir.Block, int] = {}
        """How many trips each inner block has made within this one."""
        self.inner: dict[tuple[ir.Block, int], Trip] = {}
        self.calls: dict[ir.Block, int] = {}
        """The number of its first call of each function, by the function's first block."""
        self.caller: Trip | None = None

    def path(self) -> dict[ir.Block, int]:
        """The picks that lead here, innermost first. It ends where a recursion starts."""
        trip, picks = self, {}
        while trip.outer is not None and trip.block is not None and trip.block not in picks:
            picks[trip.block], trip = trip.number, trip.caller or trip.outer
        return picks

    def attach(self) -> None:
        """Make it reachable from the whole run, with the scalars that it has."""
        trip = self
        while trip.outer is not None and trip.block is not None:
            trip.outer.inner[trip.block, trip.number], trip = trip, trip.outer

    def call(self) -> Trip:
        """The trip of its function's first block."""
        trip = self
        while trip.outer is not None and trip.outer.outer is not None:
            trip = trip.outer
        return trip


class Tally:
    """Of one block."""

    __slots__ = ("block", "cost", "has_arrays", "is_plain", "kept", "latest", "spare", "total")

    def __init__(self, block: ir.Block) -> None:
        self.block, self.cost, self.total, self.has_arrays = block, _TRIP_BYTES, 0, False
        self.kept: list[Trip] = []
        self.latest: Trip | None = None
        self.is_plain = _is_plain(block)
        self.spare: Trip | None = None
        """The latest trip, if nothing else refers to it. To use it again saves making one."""


class Recording(Probe):
    """The picked trips are kept whatever they cost, and so are the elements at `wanted`."""

    def __init__(
        self, nesting: Nesting, picks: Mapping[ir.Block, int], wanted: Site | None = None
    ) -> None:
        self._nesting, self._picks, self._wanted = nesting, dict(picks), wanted
        self.root = Trip(None, None, 0)
        self.tallies: dict[ir.Block, Tally] = {}
        self.numbers: dict[Site, int] = {}
        self._finished: set[int] = set()
        """The ids of the ops that have run to their end, among those that leave no scalar."""
        self.oddities: dict[tuple[Site, str], Trip] = {}
        """Where each site first held NaN, infinity and poison, earliest first."""
        self._room = self._array_room = KEPT_BYTES
        self._variables: dict[ir.Block, tuple[Compiler, str]] = {}
        """What holds each block's trip, and in which function of the generated code."""
        self._sites: list[Site] = []
        self._stack: list[Trip] = []
        """The calls that are under way."""
        self._hooks: tuple[str, ...] = ()

    def finish(self) -> None:
        """Let go of the run's code and memory."""
        self._variables.clear()
        vars(self).pop("_memory", None)

    def has_finished(self, op: ir.Op) -> bool:
        """Whether an op of a block that was entered has ever run to its end."""
        if not _gives_scalar(op):
            return op.id in self._finished
        site = Site.of(op.results[0])
        tally = self.tallies[site.block]
        trips = filter(None, [*tally.kept, tally.latest])
        is_unseen = tally.total > len(tally.kept) + 1
        return is_unseen or any(self.numbers.get(site) in trip.values for trip in trips)

    # While code is generated

    def entering(self, block: ir.Block, code: Compiler) -> None:
        if not self._hooks:
            hooks = self._enter, self._check, self._note_array, self._finished.add, self._return
            self._hooks = tuple([code.bind("watch", hook) for hook in hooks])
            self._memory: Memory = code.machine.memory
        tally, outer = self.tallies.setdefault(block, Tally(block)), self._nesting.outer(block)
        if outer not in self._variables:
            around = code.bind("run", self.root)
        elif self._variables[outer][0] is code:
            around = self._variables[outer][1]
        else:  # an op that is nested so deeply that it has a function of its own
            around = f"{code.bind('tally', self.tallies[outer])}.latest"
        self._variables[block] = code, (trip := code.temporary())
        code.add(f"{trip} = {self._hooks[0]}({code.bind('tally', tally)}, {around})")
        self._add_sites(block, block, code)

    def after(self, op: ir.Op, code: Compiler) -> None:
        assert op.block is not None
        self._add_sites(op, op.block, code)
        if not _gives_scalar(op):
            code.add(f"{self._hooks[3]}({op.id})")
        if isinstance(op, Call):
            code.add(f"{self._hooks[4]}({self._variables[op.block][1]})")

    def _add_sites(self, owner: ir.Op | ir.Block, block: ir.Block, code: Compiler) -> None:
        check, note_array = self._hooks[1:3]
        tally, trip = self.tallies[block], self._variables[block][1]
        for site in sites_of(owner):
            number, name, type = len(self._sites), code[site.value], site.value.type
            self._sites.append(site)
            self.numbers[site] = number
            if is_array(type):
                tally.cost, tally.has_arrays = tally.cost + _ARRAY_BYTES, True
                guard = "" if _is_computed(site) else f"if {trip}.is_kept: "
                code.add(f"{guard}{note_array}({trip}, {number}, {name})")
                continue
            tally.cost += _WORD_BYTES * word_count(type)
            # Written out, since calls would take most of a long loop's time.
            is_usual = f"{name}.__class__ is int"
            if isinstance(type, ir.FloatType):  # the difference is NaN unless it is finite
                is_usual = f"{name}.__class__ is float and not {name} - {name}"
            code.add(f"{trip}.values[{number}] = {name}")
            code.add(f"if not ({is_usual}): {check}({trip}, {number}, {name})")

    # While it runs

    def _enter(self, tally: Tally, outer: Trip) -> Trip:
        block = tally.block
        number = outer.counts.get(block, 0)
        outer.counts[block] = number + 1
        if (trip := tally.spare) is None:
            tally.latest = trip = Trip(block, outer, number)
            tally.spare = trip if tally.is_plain else None
        else:
            trip.outer, trip.number, trip.values = outer, number, {}
        if not tally.total:
            self._room += _FREE_TRIPS * tally.cost
        tally.total += 1
        if outer is self.root:
            self._stack.append(trip)
        if outer.is_kept:
            pick = self._picks.get(block, 0) if outer.is_picked else -1
            trip.is_picked = number == pick
            if trip.is_picked or (self._room > 0 and number >= pick - _BEHIND):
                self._room -= tally.cost
                trip.is_kept, outer.inner[block, number] = True, trip
                tally.kept.append(trip)
                tally.spare = None
        return trip

    def _return(self, trip: Trip) -> None:
        own = trip.call()
        while self._stack[-1] is not own:
            callee = self._stack.pop()
            assert callee.block is not None
            callee.caller = trip
            trip.calls.setdefault(callee.block, callee.number)

    def _check(self, trip: Trip, number: int, raw: Any) -> None:
        for kind in sorted(oddities_in(raw)):
            if (key := (self._sites[number], kind)) not in self.oddities:
                self.oddities[key] = trip
                trip.attach()
                self.tallies[key[0].block].spare = None

    def _note_array(self, trip: Trip, number: int, raw: Any) -> None:
        if not trip.is_kept and isinstance(raw, Tensor) and raw.is_being_written:
            return  # what was written has been checked, and reading it all on each trip is slow
        site = self._sites[number]
        value = as_tensor(self._memory, raw, site.value.type)
        self._check(trip, number, value)
        if not trip.is_kept:
            return
        if isinstance(value, Tensor):
            size, value = bytes_of(value), Contents(value)
            if size <= self._array_room:
                self._array_room -= size
            elif not (trip.is_picked and site == self._wanted):
                self._room -= size >> 5  # summing it up takes time, which has to end too
                value.forget()
            if size > _LARGE:
                value.summary  # noqa: B018
        trip.values[number] = value


def _is_plain(block: ir.Block) -> bool:
    """Whether it is the body of a loop, with no other trips within its own."""
    leads_on = any(op.regions or op.successors or isinstance(op, Call) for op in block)
    is_only_body = isinstance(block.parent, Loop) and len(block.parent.regions) == 1
    return is_only_body and not leads_on


def _gives_scalar(op: ir.Op) -> bool:
    return bool(op.results) and not is_array(op.results[0].type)


def _is_computed(site: Site) -> bool:
    """Whether an array may hold something new, and so is checked on every trip."""
    if isinstance(site.owner, ir.Block) or site.owner.is_constant:
        return False
    if isinstance(site.value.type, ir.BaseTensorType):
        return True
    return not site.is_definition and works_in_bulk(site.owner)
