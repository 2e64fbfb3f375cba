"""The earliest value that differs across a step."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from irkit import ir
from irkit.debug.hunt.watch.contents import Unreadable, describe, to_python
from irkit.debug.hunt.watch.pairing import Pairing, Side
from irkit.debug.hunt.watch.program import Program
from irkit.debug.hunt.watch.streams import Stream, Streams, fingerprint
from irkit.interpret.running import find_entry

if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from irkit.debug.hunt.blame.report import Blame
    from irkit.debug.hunt.watch.sites import Site
    from irkit.interpret.tensors.numbers import Array

_MAX_STEPS = 10_000_000
_MOST_ELEMENTS = 1 << 22
"""Of one site's arrays together. Reading a tensor on each trip that writes to it is slow."""
_ROUNDING = 64
"""So many units in the last place are a small difference, which counts if there is no other."""


def _differing(expected: Any, actual: Any, slack: float = 0) -> Array:
    """For each element. Poison may become anything, all NaNs are alike, and the zeros are not."""
    old, new = (np.ma.masked if x is None else np.ma.asanyarray(x) for x in (expected, actual))
    a, b = np.asarray(old.data), np.asarray(new.data)
    if a.shape != b.shape:
        return np.array(expected is not None)
    with np.errstate(all="ignore"):
        differs = a != b
        if a.dtype.kind in "fc" and b.dtype.kind in "fc":
            if slack:
                scale = np.abs(a[np.isfinite(a)]).max(initial=0)
                differs = differs & ~(np.abs(a - b) <= slack * scale)
            else:
                differs = differs | (np.signbit(a.real) != np.signbit(b.real))
            differs = differs & ~(np.isnan(a) & np.isnan(b))
    return np.asarray((differs | np.ma.getmaskarray(new)) & ~np.ma.getmaskarray(old))


@dataclass(repr=False, eq=False)
class FirstDifference:
    sides: tuple[Side, Side]
    sites: tuple[Site, Site]
    raws: tuple[Any, Any]
    """Both values, as the interpreter holds them."""
    occurrence: int
    """How many values the op had given before this one."""

    @property
    def before(self) -> ir.Op:
        """For a block's argument, the op that holds the block."""
        return self.sites[0].op

    @property
    def after(self) -> ir.Op:
        return self.sites[1].op

    @cached_property
    def expected(self) -> Any:
        return to_python(self.raws[0], self.sites[0].value.type)

    @cached_property
    def actual(self) -> Any:
        return to_python(self.raws[1], self.sites[1].value.type)

    @cached_property
    def differs(self) -> Array:
        """Which elements do. It has no dimensions for scalars, or if the shapes differ."""
        if isinstance(self.expected, Unreadable) or isinstance(self.actual, Unreadable):
            return np.array(not isinstance(self.expected, Unreadable))
        return _differing(self.expected, self.actual)

    @property
    def is_small(self) -> bool:
        element = ir.element_type(self.sites[0].value.type)
        if not isinstance(element, ir.FloatType) or isinstance(self.actual, Unreadable):
            return False
        slack = min(_ROUNDING * 2.0**-element.format.precision, 1 / 32)
        return not _differing(self.expected, self.actual, slack).any()

    @property
    def lines(self) -> list[str]:
        """The first line of each op, in the names of the step's diff."""
        return [side.line(site.op) for side, site in zip(self.sides, self.sites, strict=True)]

    @property
    def texts(self) -> list[str]:
        return [describe(raw, x.value.type) for raw, x in zip(self.raws, self.sites, strict=True)]

    def __repr__(self) -> str:
        expected, actual = self.texts
        before, after = (
            f"an argument of {site.op.name}" if isinstance(site.owner, ir.Block) else site.op.name
            for site in self.sites
        )
        return f"<{before} gave {expected}; {after} gives {actual}>"


def _prints(stream: Stream) -> list[int]:
    return list(map(fingerprint, stream.values))


def _mismatches(old: Stream, new: Stream) -> Iterator[tuple[int, int]]:
    """Positions in both. A loop that was reordered, unrolled or hoisted from gives no new value."""
    if not old.values or (old.count, old.digest) == (new.count, new.digest):
        return
    olds, news = _prints(old), _prints(new)
    if new.count == 1:  # it now stands for every trip
        news *= len(olds)
    elif old.count < new.count:  # a loop may now carry it, and then the last value is the one
        if set(olds) <= set(news) or len(news) < new.count:
            return
        if old.count == 1:
            yield 0, len(news) - 1
    known = set() if old.count == new.count or new.count == 1 else set(olds)
    for position, (a, b) in enumerate(zip(olds, news, strict=False)):
        if a != b and b not in known:
            yield position, min(position, len(new.values) - 1)


def _record(programs: Sequence[Program], pairs: Sequence[tuple[Site, Site]]) -> list[Streams]:
    sides = [Streams([pair[side] for pair in pairs], 0, _MOST_ELEMENTS) for side in (0, 1)]
    for program, streams in zip(programs, sides, strict=True):
        program.run(streams)
    return sides


def _earliest(programs: Sequence[Program], pairing: Pairing) -> FirstDifference | None:
    olds, news = _record(programs, pairs := pairing.sites())
    pairs = [(a, b) for a, b in pairs if olds.of[a].digest != news.of[b].digest]
    if pairs and (olds.is_full or news.is_full):  # now all the room goes to those that differ
        del olds, news
        olds, news = _record(programs, pairs)
    best, rank = None, (2, 0)
    for a, b in pairs:
        old, new = olds.of[a], news.of[b]
        if old.count != new.count and isinstance(a.owner, ir.Block):
            continue  # a loop's counter says nothing once the loop is unrolled
        # Trips may not line up where their loops have changed, so such a difference is unsure.
        is_unsure = 1 not in (old.count, new.count) and not (
            old.count == new.count and pairing.is_in_step(a, b)
        )
        for i, j in _mismatches(old, new):
            if (0, old.times[i]) >= rank:
                break
            found = FirstDifference(pairing.sides, (a, b), (old.values[i], new.values[j]), i)
            if found.differs.any():
                is_weak = is_unsure or found.is_small
                if (int(is_weak), old.times[i]) < rank:
                    best, rank = found, (int(is_weak), old.times[i])
                if is_unsure:
                    break
    return best


def find_first_difference(found: Blame) -> FirstDifference | None:
    if found.step is None or found.expected is None:
        return None
    try:
        signature = find_entry(found.trace.input, found.entry).signature
        pairing = Pairing(found.step)
        sides = pairing.before, pairing.after
        for side in sides:
            side.verify()
        programs = [Program(x, found.entry, found.args, signature, _MAX_STEPS) for x in sides]
        return _earliest(programs, pairing)
    except ir.Error:  # irkit cannot run the step by itself
        return None
