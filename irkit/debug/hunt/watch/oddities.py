"""Tells the NaN, infinity and poison that a run computed from those that it has on purpose."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from irkit import ir
from irkit.debug.hunt.watch.contents import NAN, POISON
from irkit.debug.hunt.watch.sites import Site, is_array
from irkit.define import Elementwise, Function
from irkit.ir.elements import NUMBER_TYPES

if TYPE_CHECKING:
    from collections.abc import Mapping

    from irkit.debug.hunt.watch.recording import Trip


class Oddity(NamedTuple):
    site: Site
    kind: str
    picks: dict[ir.Block, int]
    """The trips in which the site first held it."""


def _inputs(site: Site) -> list[ir.Value]:
    if isinstance(site.owner, ir.Block) and not site.owner.is_entry:
        return [x for branch, _ in site.owner.incoming for x in branch.operands]
    return [*site.op.operands, site.value]  # a memref may have held it before the op


def _is_returned(value: ir.Value) -> bool:
    return any(
        user.is_terminator and not user.successors and isinstance(user.parent, Function)
        for user in value.users
    )


def _is_meant(site: Site, kind: str, meant: set[tuple[ir.Value, str]]) -> bool:
    """A maximum starts from an infinity, and a tensor from poison, until something reads them."""
    owner, type = site.owner, site.value.type
    is_final = not isinstance(type, ir.BaseMemRefType) and _is_returned(site.value)
    if kind == NAN or is_final:
        return False
    if isinstance(owner, ir.Op):
        if owner.is_constant:
            return True
        if isinstance(owner, Elementwise) or isinstance(type, NUMBER_TYPES):
            return False
        if kind == POISON and not any(is_array(x.type) for x in owner.operands) and is_array(type):
            return True
    return any((x, kind) in meant for x in _inputs(site))


def find_oddities(firsts: Mapping[tuple[Site, str], Trip]) -> list[Oddity]:
    """One for each site, in the order of the run."""
    meant: set[tuple[ir.Value, str]] = set()
    found: dict[Site, Oddity] = {}
    for (site, kind), trip in firsts.items():
        if _is_meant(site, kind, meant):
            meant.add((site.value, kind))
        elif site not in found:
            found[site] = Oddity(site, kind, trip.path())
    return list(found.values())
