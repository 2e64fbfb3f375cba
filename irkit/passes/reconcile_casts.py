"""Removes the casts that conversions leave at their borders, once both sides are converted."""

from __future__ import annotations

from collections import defaultdict
from typing import TYPE_CHECKING

from irkit import ir
from irkit.dialects.builtin import UnrealizedConversionCast
from irkit.rewrite import asked, define_pass, leave, step

if TYPE_CHECKING:
    from collections.abc import Iterable

Values = tuple[ir.Value, ...]


@step
def cancel_cast_chain(op: ir.Op, originals: Values) -> None:
    """cast(...cast(x : A to B)... to A) -> x"""
    op.replace_with(originals)


@step
def erase_unused_casts(root: ir.Op, casts: list[ir.Op]) -> None:
    """Casts that only other unused casts need are erased."""
    for cast in casts:
        cast.drop_uses()
    for cast in reversed(casts):
        cast.erase()


def _source(cast: ir.Op) -> ir.Op | None:
    """The cast before this one in a chain."""
    source = cast._operands[0].op if cast._operands else None
    is_link = type(source) is UnrealizedConversionCast and source._results == cast._operands
    return source if is_link else None


def _climb(op: ir.Op) -> Values | None:
    """The nearest values up a chain of casts that have the types of this one's results."""
    wanted, seen = ir.types_of(op.results), set[ir.Op]()
    link: ir.Op | None = op
    while link and link.operands and link not in seen:  # in a graph region it can be a cycle
        if ir.types_of(link.operands) == wanted:
            return None if any(value.op is op for value in link.operands) else link.operands
        seen.add(link)
        link = _source(link)
    return None


def _climb_all(casts: Iterable[ir.Op]) -> dict[ir.Op, Values | None]:
    """What `_climb` gives for each cast outside a cycle, in one walk down each chain."""
    below: dict[ir.Op | None, list[ir.Op]] = {}
    for cast in casts:
        below.setdefault(_source(cast), []).append(cast)
    found: dict[ir.Op, Values | None] = {}
    above: defaultdict[object, list[Values]] = defaultdict(list)
    pending = below.get(None, [])
    while pending:
        cast = pending[-1]
        alike = above[ir.types_of(cast._operands)]
        if cast in found:
            pending.pop()
            alike.pop()
        else:
            alike.append(cast._operands)
            nearest = above[ir.types_of(cast._results)]
            found[cast] = (nearest[-1] or None) if nearest else None
            pending += below.get(cast, ())
    return found


def _explain_kept(cast: ir.Op) -> None:
    users = [user for result in cast.results for user in result.users]
    user = min(users, key=lambda each: type(each) is UnrealizedConversionCast)
    types = ", ".join(map(str, ir.types_of(cast.results)))
    sentence = "{user} needs it, and no value up its chain of casts has the type `{types}`"
    leave(cast, sentence, user=user, types=types)


@define_pass("reconcile-unrealized-casts")
def reconcile_unrealized_casts(op: ir.Op) -> None:
    """Remove chains of casts that end in the types they began with, and casts that are unused."""
    casts: dict[ir.Op, None] = {c: None for c in op.walk() if type(c) is UnrealizedConversionCast}
    found = _climb_all(casts)
    for cast in reversed(list(casts)):
        originals = found.get(cast)
        # Where a use comes before its definition, what was found may be gone by now.
        if cast not in found or any(value.block is None for value in originals or ()):
            originals = _climb(cast)
        if originals is not None:
            cancel_cast_chain(cast, originals)
            del casts[cast]
    needed = [c for c in casts if any(user not in casts for r in c.results for user in r.users)]
    while needed:
        if (cast := needed.pop()) in casts:
            del casts[cast]
            needed += [value.op for value in cast.operands if value.op is not None]
    erase_unused_casts(op, list(casts))
    for kept in asked():
        if type(kept) is UnrealizedConversionCast and kept.block is not None and kept.is_used:
            _explain_kept(kept)
