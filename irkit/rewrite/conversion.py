"""Dialect conversion: rewrites each op that is not legal, once, in one walk."""

from __future__ import annotations

from collections import deque
from typing import TYPE_CHECKING

from irkit import ir
from irkit.ir import journal, links
from irkit.ir.bulk import deep_recursion
from irkit.ir.journal import ERASE, INSERT
from irkit.rewrite.conversion_rewriter import ConversionRewriter
from irkit.rewrite.folding import Fold, first_fold, materialize
from irkit.rewrite.patterns import folds
from irkit.rewrite.regions import ops_in
from irkit.rewrite.rehearsal import Drive, stand_in
from irkit.rewrite.steps import mark, step

if TYPE_CHECKING:
    from collections.abc import Sequence

    from irkit.ir.op import Attributes
    from irkit.rewrite.legality import Target, TypeConverter
    from irkit.rewrite.patterns import Pattern, PatternSet

_MAX_GENERATIONS = 200
"""How long a chain of patterns may get, each rewriting an op that the one before made."""


@step
def undo_folds(op: ir.Op, operands: Sequence[ir.Value], attributes: Attributes) -> None:
    """An op is put back as it was, since its folds ended in a constant that cannot stay."""
    op.set_operands(operands)
    journal.assign(op, "_attributes", attributes)


class _Driver:
    def __init__(
        self,
        rewriter: ConversionRewriter,
        patterns: PatternSet,
        target: Target,
        changes: journal.Journal,
    ) -> None:
        self.rewriter = rewriter
        self.patterns = patterns
        self.target = target
        self.changes = changes
        self.erased: set[int] = set()
        """Ids, here and below, so that an op can be freed as soon as it is converted."""
        self.gone: list[ir.Op] = []
        """The ops without regions that were erased since the changes were last forgotten."""
        self.positions: dict[int, int] = {}
        self.newest = journal.next_id()
        """Ops with a higher id were made by the current step."""
        self.failures: dict[ir.Op, ir.Diagnostic] = {}
        rewriter.can_legalize = self.can_legalize

    def can_legalize(self, op: ir.Op) -> bool:
        if self.target.is_legal(op):
            return True
        types = self.rewriter.types
        return bool(self.patterns.matching(type(op))) and (
            types is None or all(types.convert(v._type) for v in (*op._operands, *op._results))
        )

    def run(self, ops: deque[ir.Op], is_read: bool) -> None:
        # Folds come first, while every operand is still defined by the op that was written.
        early = {op: fold for op in ops if (fold := self.fold(op))}
        self.rewriter.followed.update(*[fold.results or () for fold in early.values()])
        self.positions = {op.id: position for position, op in enumerate(ops)}
        for position in range(len(ops)):
            self.rewriter.casts.position = position
            self.legalize(op := ops.popleft(), early.pop(op, None), ())
            if not is_read:
                self.forget_changes()

    def forget_changes(self) -> None:
        """What is freed at once costs the collector nothing. An op and its results are a cycle."""
        for op in self.gone if self.rewriter.frees_erased_ops else ():
            op._results = ()
        self.gone.clear()
        del self.changes[journal.WIDTH :]

    def fold(self, op: ir.Op) -> Fold | None:
        if op.is_constant or not (own_folds := folds.matching(type(op))):
            return None
        operands, attributes = op._operands, op._attributes
        fold = first_fold(own_folds, op, self.changes)
        if fold is None or fold.results is not None:
            return fold
        for _ in range(_MAX_GENERATIONS):
            if (fold := first_fold(own_folds, op, self.changes)) is None:
                break
            if fold.results is not None:
                if self.folded_values(op, fold) is not None:
                    return fold
                undo_folds(op, operands, attributes)
                break
        return None

    def legalize(self, op: ir.Op, fold: Fold | None, history: tuple[Pattern, ...]) -> None:
        if op.id in self.erased or (verdict := self.target.is_legal(op)):
            return None
        if len(history) > _MAX_GENERATIONS:
            names = ", ".join(sorted({pattern.name for pattern in history[-50:]}))
            message = f"conversion does not end: these keep applying: {names}"
            raise ir.Error(ir.Diagnostic.at(op, message))
        start, declined = len(self.changes), []
        if fold and (values := self.folded_values(op, fold)) is not None:
            self.rewriter.apply_fold(fold.pattern, op, values, self.changes)
            return self.follow(start, op, (*history, fold.pattern))
        casts = self.rewriter.casts
        for pattern in self.patterns.matching(type(op)):
            start, requests = len(self.changes), len(casts.requests)
            if (refusal := self.rewriter.apply(pattern, op, self.changes)) is None:
                self.follow(start, op, (*history, pattern))
                if self.rewriter.entailed:
                    self.legalize_entailed()
                    mark(start, pattern, op)
                return None
            casts.forget_requests(requests)
            declined.append(f"{pattern.name} declined: {refusal.reason}")
        if verdict is False:
            message = f"failed to legalize operation '{op.name}' that was explicitly marked illegal"
            failure = self.failures[op] = ir.Diagnostic.at(op, message)
            for reason in declined or [f"no pattern converts '{op.name}'"]:
                failure.suggest(reason)
        return None

    def legalize_entailed(self) -> None:
        """These are out of turn, but their casts go where they would have gone."""
        casts, ops, self.rewriter.entailed = self.rewriter.casts, self.rewriter.entailed, []
        position = casts.position
        for op in ops:
            casts.position = self.positions.get(op.id, position)
            self.legalize(op, None, ())
        casts.position = position

    def folded_values(self, op: ir.Op, fold: Fold) -> list[ir.Value] | None:
        """What a fold gave, as it stands now. None if it needs a constant that could not stay."""
        assert fold.results is not None
        if (values := materialize(op, fold.results)) is None:
            return None
        for position, value in enumerate(values):
            if isinstance(fold.results[position], ir.Attribute):
                assert value.op is not None
                if not self.can_legalize(value.op):
                    return None
                continue
            while value in self.rewriter.replaced:
                values[position] = value = self.rewriter.replaced[value]
            if value.block is None or value.owner.id in self.erased:
                return None
        return values

    def follow(self, start: int, root: ir.Op, history: tuple[Pattern, ...]) -> None:
        """Legalize what a step made or changed."""
        newest, self.newest = self.newest, journal.next_id()
        erased, is_legal, casts = self.erased, self.target.is_legal, self.rewriter.casts.keys
        made: list[ir.Op] = []
        for kind, subject, _, _ in journal.read(self.changes, start):
            if kind == INSERT:
                if subject.id < newest or type(subject) is ir.Block or subject in casts:
                    continue
                if subject._regions:
                    made += _newer_ops(subject, newest)
                elif not is_legal(subject):
                    made.append(subject)
            elif kind == ERASE:
                if type(subject) is ir.Block or subject._regions:
                    erased.update([op.id for op in ops_in(subject)])
                else:
                    erased.add(subject.id)
                    self.gone.append(subject)
        for op in dict.fromkeys(made) if made else ():
            if not (op.id in erased or op in casts or is_legal(op)):
                self.legalize(op, self.fold(op), history)
        if root.id not in erased and self.target.is_legal(root) is False:
            self.legalize(root, None, history)


def _newer_ops(root: ir.Op, newest: int) -> list[ir.Op]:
    """A new op and the new ops in it, in pre-order. A body that was only moved is not entered."""
    found, pending = [], [root]
    while pending:
        if (op := pending.pop()).id > newest:
            found.append(op)
            pending += reversed(op.children())
    return found


def _blocks_depth_first(region: ir.Region) -> list[ir.Block]:
    """Each block after those that dominate it, and the unreachable ones last."""
    found: dict[ir.Block, None] = {}
    pending = region.blocks[::-1]
    while pending:
        if (block := pending.pop()) not in found:
            found[block] = None
            pending += reversed(block.successors)
    return list(found)


def _definitions_first(root: ir.Op) -> list[ir.Op]:
    """The ops inside `root`, outer ones first, and each after those that define its operands."""
    return links.preorder(root, _blocks_depth_first)[1:]


def convert(
    root: ir.Op,
    patterns: PatternSet,
    target: Target,
    types: TypeConverter | None = None,
    *,
    last_first: bool = False,
    order: Sequence[ir.Op] | None = None,
    rewriter: ConversionRewriter | None = None,
) -> None:
    """Convert the ops inside `root`, outer ones first. An error lists the illegal ops left.

    Patterns that split blocks want `last_first`, so that each split has few ops to move. `order`
    lists the ops to convert outright, and `rewriter` is for patterns that need a subclass.
    """
    changes = journal.active.get()
    changes = [] if changes is None else changes
    is_read = changes is not journal.unread.get()
    with deep_recursion(), journal.recording(changes):
        if order is None:
            order = root.walk("post")[-2::-1] if last_first else _definitions_first(root)
        driver = _Driver(rewriter or ConversionRewriter(root, types), patterns, target, changes)
        if rehearse := stand_in.get():
            rehearse(Drive(order, patterns, driver.rewriter, target))
        else:
            order = deque(target.not_legal(order))
            driver.run(order, is_read)
    left = [failure for op, failure in driver.failures.items() if op.id not in driver.erased]
    for failure in left[1:]:
        failure.beyond_mlir = True
    if left:
        raise ir.Error(*left)
