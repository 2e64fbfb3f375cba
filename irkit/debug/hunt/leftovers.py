"""What a stuck lowering has left, and which registered pass would take each op."""

from __future__ import annotations

from collections import defaultdict
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from irkit import ir
from irkit.debug.hunt.routes import is_sideways, leads_to
from irkit.debug.hunt.why_not import first_line, try_patterns
from irkit.define import Function
from irkit.dialects.builtin import UnrealizedConversionCast
from irkit.ir import journal, types_of
from irkit.ir.bulk import deep_recursion
from irkit.rewrite import folds, simplify, steps
from irkit.rewrite.manager import run_pass
from irkit.rewrite.passes import pass_names
from irkit.rewrite.patterns import Pattern
from irkit.rewrite.pipeline import parse_pipeline
from irkit.support import hooks
from irkit.support.wording import count

if TYPE_CHECKING:
    from collections.abc import Collection, Iterator

    from irkit.rewrite.pipeline import Invocation, Pipeline

_RECONCILE = "reconcile-unrealized-casts"
_CATCH_ALL = "convert-to-llvm"
"""Named last, since it takes much that a more specific pass does."""
_TIDY = "canonicalize"
"""Named only for an op that no lowering takes."""

Kind = tuple[str, tuple[ir.Type, ...], tuple[ir.Type, ...], frozenset[str]]
"""An op's name and types, and for a cast what holds it in place. Passes treat these alike."""


class Leftover(NamedTuple):
    """Ops of one name, and the passes that would take them."""

    name: str
    ops: list[ir.Op]
    passes: tuple[str, ...]
    reasons: list[str]
    """If no pass would, why."""
    example: str
    """The first line of the first op, as it was then."""


class Leftovers(list[Leftover]):
    @property
    def headline(self) -> str:
        total = sum(len(entry.ops) for entry in self)
        return f"{count(total, 'op')} left to lower" if total else "Nothing is left to lower"

    def __repr__(self) -> str:
        lines = [self.headline]
        for name, ops, passes, reasons, _ in self:
            lines.append(f"  {len(ops):,} {name}: {', '.join(passes) or 'no pass takes it yet'}")
            lines += [f"      {reason}" for reason in reasons]
        return "\n".join(lines)

    _repr_mimebundle_ = hooks.show


def _is_generic(label: steps.Label, op: ir.Op) -> bool:
    return label in folds.matching(type(op)) or label in simplify.matching(type(op))


def _taken(module: ir.Op, invocation: Invocation) -> dict[ir.Op, list[ir.Op]]:
    """The ops that a pass's own patterns replace, and with what, found by running it on a copy."""
    scratch, marks, changes = module.clone(), list[steps.Mark](), journal.Journal()
    originals, newest = dict(zip(scratch.walk(), module.walk(), strict=True)), journal.next_id()
    token = steps.marks.set(marks)
    try:
        with suppress(Exception):  # what it took before it failed still counts
            run_pass(scratch, invocation, verify=False, changes=changes)
    finally:
        steps.marks.reset(token)
    gone = set(originals).difference(scratch.walk())
    if invocation.name in (_RECONCILE, _TIDY):
        return {originals[op]: [] for op in gone}
    taken: dict[ir.Op, list[ir.Op]] = {}
    for start, end, label, root, _ in marks:
        if root and root in gone and isinstance(label, Pattern) and not _is_generic(label, root):
            made = (
                x for kind, x, _, _ in journal.read(changes, start, end) if kind == journal.INSERT
            )
            ops = [new for new in made if isinstance(new, ir.Op) and new.id > newest]
            taken.setdefault(originals[root], []).extend(ops)
    return taken


def _neighbours(cast: ir.Op) -> Iterator[ir.Op | None]:
    for result in cast.results:
        yield from result.users
    for value in cast.operands:
        if (block := value.block) is None or value.op is not None:
            yield value.op
        else:
            yield from [block.parent] if block.is_entry else [op for op, _ in block.incoming]


def _holders(left: Collection[ir.Op]) -> dict[ir.Op, frozenset[str]]:
    """For each cast, the names of the ops that are not lowered yet at the ends of its chain."""
    holders: dict[ir.Op, frozenset[str]] = {}
    for cast in left:
        if isinstance(cast, UnrealizedConversionCast) and cast not in holders:
            chain, names = list[ir.Op]([cast]), set[str]()
            holders[cast] = frozenset()
            for near in (op for link in chain for op in _neighbours(link) if op and op in left):
                if not isinstance(near, UnrealizedConversionCast):
                    names.add(near.name)
                elif near not in holders:
                    holders[near] = frozenset()
                    chain.append(near)
            holders.update(dict.fromkeys(chain, frozenset(names)))
    return holders


def _sample(module: ir.Op, kinds: dict[ir.Op, Kind]) -> tuple[ir.Op, dict[ir.Op, Kind]]:
    """A copy in which only enough functions keep their bodies to have an op of each kind."""
    sample = module.clone()
    copies = zip(module.walk(), sample.walk(), strict=True)
    kinds, seen = {copy: kinds[op] for op, copy in copies if op in kinds}, set[Kind]()
    for function in [op for op in sample.walk() if isinstance(op, Function)]:
        inside = {kinds[op] for op in function.walk() if op in kinds}
        for block in function.regions[0] if inside <= seen else ():
            block.erase()
        seen |= inside
    return sample, {op: kinds[op] for op in sample.walk() if op in kinds}


def _takers(
    sample: ir.Op, kinds: dict[ir.Op, Kind], passes: Pipeline, legal: Collection[str]
) -> dict[Kind, list[str]]:
    """A pass that only rewords an op is named if none lowers it, and `canonicalize` after that."""
    ranks: dict[Kind, dict[str, int]] = {kind: {} for kind in kinds.values()}
    for invocation in passes:
        name = invocation.name
        for op, made in _taken(sample, invocation).items():
            if not all(leads_to(new.dialect, legal) for new in made):
                continue
            rank = 2 if name == _TIDY else int(is_sideways(op, made))
            if rank == 1 and any(new.name == op.name for new in made):
                continue
            # A terminator goes with the op that it ends.
            for each in op, *filter(_ends_its_kin, op.children()):
                if each in kinds and not (kinds[each][3] and name in (_RECONCILE, _TIDY)):
                    ranks[kinds[each]].setdefault(name, rank)
    return {
        kind: [name for name, rank in ranked.items() if rank == min(ranked.values())]
        for kind, ranked in ranks.items()
    }


def _ends_its_kin(op: ir.Op) -> bool:
    return op.is_terminator and op.parent is not None and op.parent.dialect == op.dialect


def _reasons(op: ir.Op, holders: Collection[str], passes: Pipeline) -> list[str]:
    if holders:
        return [f"it goes with {_RECONCILE} after these: {', '.join(sorted(holders))}"]
    if isinstance(op, UnrealizedConversionCast):
        return ["the ops on both sides are lowered, but to types that do not agree"]
    if not op.is_registered:
        return [f"irkit does not know '{op.name}'"]
    if _ends_its_kin(op) and op.parent:
        return [f"it goes when its '{op.parent.name}' does"]
    generic = {p.name for p in (*folds.matching(type(op)), *simplify.matching(type(op)))}
    reasons: dict[str, str] = {}
    for attempt in try_patterns(op, passes):
        if attempt.outcome != "applies" and attempt.pattern not in generic:
            said = f"{attempt.pattern} in {attempt.pass_name} {attempt.outcome}: {attempt.reason}"
            reasons.setdefault(attempt.pattern, said)
    return list(reasons.values()) or ["no registered pass takes it toward the target"]


def find_leftovers(module: ir.Op, legal: Collection[str]) -> Leftovers:
    ops = (op for op in module.walk() if op.dialect not in legal and op.name != "builtin.module")
    if not (left := dict.fromkeys(ops)):
        return Leftovers()
    names = [name for name in pass_names() if name not in (_CATCH_ALL, _TIDY)]
    every, holders = parse_pipeline(",".join([*names, _CATCH_ALL, _TIDY])), _holders(left)
    passes = [x for x in every if not x.definition.toward or leads_to(x.definition.toward, legal)]
    kinds = {
        op: (op.name, types_of(op.operands), types_of(op.results), holders.get(op, frozenset()))
        for op in left
    }
    groups: dict[tuple[str, tuple[str, ...]], list[ir.Op]] = defaultdict(list)
    with deep_recursion():
        sample, sampled = _sample(module, kinds)
        takers, examples = (
            _takers(sample, sampled, passes, legal),
            {k: op for op, k in sampled.items()},
        )
        for op, kind in kinds.items():
            groups[op.name, tuple(takers[kind])].append(op)
        found = Leftovers()
        for (name, taken_by), group in groups.items():
            held = {holder for op in group for holder in holders.get(op, ())}
            reasons = [] if taken_by else _reasons(examples[kinds[group[0]]], held, passes)
            found.append(Leftover(name, group, taken_by, reasons, first_line(group[0])))
    return found
