"""What a stuck lowering has left, and which registered pass would take each op."""

from __future__ import annotations

from collections import defaultdict
from contextlib import suppress
from typing import TYPE_CHECKING, Any, NamedTuple

from irkit import ir
from irkit.debug.explain import explain, first_line
from irkit.debug.wording import count
from irkit.dialects.builtin import UnrealizedConversionCast
from irkit.ir.bulk import bulk_work
from irkit.rewrite import folds, steps
from irkit.rewrite.manager import run_pass
from irkit.rewrite.passes import pass_names
from irkit.rewrite.patterns import Pattern
from irkit.rewrite.pipeline import parse_pipeline

if TYPE_CHECKING:
    from collections.abc import Collection

    from irkit.rewrite.pipeline import Invocation

_RECONCILE = "reconcile-unrealized-casts"
_CATCH_ALLS = "convert-to-llvm", "canonicalize"
"""Named last, since they take much that a more specific pass does."""


class Leftover(NamedTuple):
    """The ops of one name that the same passes would take."""

    name: str
    ops: list[ir.Op]
    passes: tuple[str, ...]
    reasons: list[str]
    """If no pass would, why."""

    @property
    def example(self) -> str:
        return first_line(self.ops[0])


class Leftovers(list[Leftover]):
    @property
    def headline(self) -> str:
        total = sum(len(entry.ops) for entry in self)
        return f"{count(total, 'op')} left to lower" if total else "Nothing is left to lower"

    def __repr__(self) -> str:
        lines = [self.headline]
        for name, ops, passes, reasons in self:
            lines.append(f"  {len(ops):,} {name}: {', '.join(passes) or 'no pass takes it yet'}")
            lines += [f"      {reason}" for reason in reasons]
        return "\n".join(lines)

    def _repr_mimebundle_(self, **_: object) -> dict[str, Any]:
        from irkit.display import show_leftovers

        return show_leftovers(self)


def _taken(module: ir.Op, invocation: Invocation) -> list[ir.Op]:
    """The ops that a pass's patterns replace, found by running it on a copy."""
    scratch, marks = module.clone(), list[steps.Mark]()
    originals = dict(zip(scratch.walk(), module.walk(), strict=True))
    token = steps.marks.set(marks)
    try:
        with suppress(Exception):  # what it took before it failed still counts
            run_pass(scratch, invocation, verify=False)
    finally:
        steps.marks.reset(token)
    if invocation.name == _RECONCILE:
        touched = set(originals)
    else:
        touched = {
            root
            for _, _, label, root in marks
            if root and isinstance(label, Pattern) and label not in folds.matching(type(root))
        }
    return [originals[op] for op in touched.difference(scratch.walk()) if op in originals]


def _holders(cast: ir.Op, left: Collection[ir.Op]) -> tuple[str, ...]:
    """The ops that are not lowered yet on either side of a cast."""
    sources = [value.op or (value.block and value.block.parent) for value in cast.operands]
    near = [*sources, *(user for result in cast.results for user in result.users)]
    return tuple(sorted({op.name for op in near if op and op in left and op.name != cast.name}))


def _reasons(op: ir.Op, holders: tuple[str, ...], passes: list[Invocation]) -> list[str]:
    if holders:
        return [f"it goes with {_RECONCILE}, after {', '.join(holders)} is lowered"]
    if isinstance(op, UnrealizedConversionCast):
        return ["no cast undoes it: look at the casts next to it, or at how its types were lowered"]
    if not op.is_registered:
        return [f"irkit does not know '{op.name}'"]
    if op.is_terminator and op.parent and op.parent.dialect == op.dialect:
        return [f"it goes when its '{op.parent.name}' does"]
    common = {fold.name for fold in folds.matching(type(op))}
    reasons: dict[str, str] = {}
    for attempt in explain(op, [p for p in passes if p.name != "canonicalize"]).attempts:
        if attempt.outcome != "applies" and attempt.pattern not in common:
            said = f"{attempt.pattern} in {attempt.pass_name} {attempt.outcome}: {attempt.reason}"
            reasons.setdefault(attempt.pattern, said)
    return list(reasons.values()) or ["no registered pass has a pattern for it"]


def find_leftovers(module: ir.Op, legal: Collection[str]) -> Leftovers:
    left = {op: list[str]() for op in module.walk() if op.dialect not in legal}
    left = {op: names for op, names in left.items() if op.name != "builtin.module"}
    names = [name for name in pass_names() if name not in _CATCH_ALLS]
    passes = parse_pipeline(",".join([*names, *_CATCH_ALLS])) if left else []
    groups: dict[tuple[str, tuple[str, ...], tuple[str, ...]], list[ir.Op]] = defaultdict(list)
    with bulk_work():
        for invocation in passes:
            for op in _taken(module, invocation):
                left.get(op, []).append(invocation.name)
        for op, takers in left.items():
            is_cast = isinstance(op, UnrealizedConversionCast)
            if op.is_terminator and not takers and op.parent and op.parent.dialect == op.dialect:
                takers += left.get(op.parent, [])
            holders = _holders(op, left) if is_cast and not takers else ()
            groups[op.name, tuple(takers), holders].append(op)
        return Leftovers(
            Leftover(name, ops, takers, [] if takers else _reasons(ops[0], holders, passes))
            for (name, takers, holders), ops in groups.items()
        )
