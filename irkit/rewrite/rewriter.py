"""What a pattern builds with."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, TypeVar

from irkit import ir
from irkit.ir import journal
from irkit.rewrite.folding import materialize, try_folds
from irkit.rewrite.patterns import Decline, Declined, Pattern
from irkit.rewrite.steps import explained, mark

if TYPE_CHECKING:
    from collections.abc import Iterator

OpT = TypeVar("OpT", bound=ir.Op)


class Rewriter:
    """Inserts ops before `root`, unless told otherwise, and gives them its location.

    Changes made without it, such as `op.erase()` or `op.lhs = x`, are recorded just the same.
    """

    def __init__(self, root: ir.Op) -> None:
        self.start_at(root)
        self.outcome: Any = None
        """What the last pattern returned."""
        self.step_id = 0
        """Ops and blocks with a higher id were made by the current step."""

    def start_at(self, root: ir.Op) -> None:
        self.root = root
        self.block = root._parent
        self.anchor: ir.Op | None = root
        """The op that new ones go before; None is the end of `block`."""

    def go_to(self, place: ir.Op | ir.Block) -> None:
        """From now on, insert before an op or at the end of a block."""
        self.block, self.anchor = (
            (place, None) if isinstance(place, ir.Block) else (place._parent, place)
        )

    @contextmanager
    def at(self, place: ir.Op | ir.Block) -> Iterator[None]:
        """Like `go_to`, for the length of a `with`."""
        block, anchor = self.block, self.anchor
        self.go_to(place)
        try:
            yield
        finally:
            self.block, self.anchor = block, anchor

    def insert(self, op: OpT) -> OpT:
        if op._source is None and op._location is None:
            op.locate_at(self.root)
        if op._regions:
            self._locate_inside(op)
        block = self.block if self.anchor is None else self.anchor._parent
        if block is None:
            raise ValueError("the op to insert before is gone: erase it last, or call go_to")
        return block.insert(op, self.anchor)

    def _locate_inside(self, op: ir.Op) -> None:
        """A body that was only moved is not entered, since it may be large and move often."""
        pending = [op]
        while pending:
            for region in pending.pop()._regions:
                for inner in [x for block in region if block.id > self.step_id for x in block]:
                    if inner._source is None and inner._location is None:
                        inner.locate_at(self.root)
                    pending.append(inner)

    def emit(self, op: ir.Op) -> ir.Value:
        """Insert an op, and return its only result."""
        (result,) = self.insert(op)._results
        return result

    def emit_folded(self, op: ir.Op) -> ir.Value:
        """Like `emit`, but if the op folds, what it folds to takes its place."""
        result = self.emit(op)
        while (fold := try_folds(op)) and fold.results is None:
            pass
        values = materialize(op, fold.results) if fold and fold.results else None
        if values is None:
            return result
        op.erase()
        return self._placed(values)[0]

    def _placed(self, values: Sequence[ir.Value]) -> Sequence[ir.Value]:
        """Insert the ops behind these values, and behind their operands, that are in no block."""
        for value in values:
            if (op := value.op) is not None and op._parent is None:
                self._placed(op._operands)
                self.insert(op)
        return values

    def replace(self, op: ir.Op, new: ir.Op | ir.Value | Sequence[ir.Value]) -> None:
        """Replace an op with values, or with another op. Whatever is in no block is inserted."""
        if isinstance(new, ir.Op):
            if new._parent is None:
                self._placed(new._operands)
                self.insert(new)
            values: Sequence[ir.Value] = new._results
        elif isinstance(new, ir.Value):
            values = self._placed((new,))
        elif isinstance(new, Sequence):
            values = self._placed(new)
        else:
            raise TypeError(f"an op is replaced by values or by another op, not by {new!r}")
        if self.anchor is op:
            self.block, self.anchor = op._parent, op._next
        self._replace(op, values)

    def _replace(self, op: ir.Op, values: Sequence[ir.Value]) -> None:
        op.replace_with(values)

    def inline_block(self, block: ir.Block, arguments: Sequence[ir.Value] = ()) -> None:
        """Move a block's ops to the insertion point, with `arguments` for its own, and erase it."""
        for argument, value in zip(block.arguments, arguments, strict=True):
            argument.replace_uses(value)
        for op in block:
            self.insert(op)
        block.erase()

    def inline_body(
        self, block: ir.Block, arguments: Sequence[ir.Value] = ()
    ) -> Sequence[ir.Value]:
        """Like `inline_block`, but drop the terminator and return what it passed on."""
        end = block.terminator
        self.inline_block(block, arguments)
        end.erase()
        return end.operands

    def inline_region(self, region: ir.Region, before: ir.Block) -> None:
        """Move a region's blocks in front of a block."""
        assert before.region is not None
        for block in region:
            before.region.insert(block, before)

    def apply(self, pattern: Pattern, op: ir.Op, changes: journal.Journal) -> Declined | None:
        """Try a pattern as one step. None means that it applied."""
        is_changed = self.apply_first((pattern,), op, changes)
        return self.outcome if type(self.outcome) is Declined else None if is_changed else NO_MATCH

    def apply_first(
        self, patterns: Sequence[Pattern], op: ir.Op, changes: journal.Journal
    ) -> Pattern | None:
        """Try patterns until one changes something, which is one step."""
        start, self.step_id = len(changes), journal.next_id()
        self.start_at(op)
        for pattern in patterns:
            try:
                try:
                    self.outcome = outcome = pattern.function(op, self)
                except Decline as refusal:
                    self.outcome = outcome = Declined(str(refusal))
                if not (outcome is None or outcome is op or type(outcome) is Declined):
                    self.replace(op, outcome)
                if len(changes) > start:
                    self._finish_step(changes, start)
                    mark(start, pattern, op)
                    return pattern
            except Exception as error:
                mark(start, pattern, op, even_if_empty=True)
                error.add_note(f"in the pattern `{pattern.name}`, on '{op.name}'")
                raise
            if explained.get():  # by a pattern that then did not apply
                explained.set(None)
            if self.anchor is not op:
                self.start_at(op)
        return None

    def apply_fold(
        self, pattern: Pattern, op: ir.Op, values: Sequence[ir.Value], changes: journal.Journal
    ) -> None:
        start = len(changes)
        self.start_at(op)
        self.replace(op, values)
        self._finish_step(changes, start)
        mark(start, pattern, op)

    def _finish_step(self, changes: journal.Journal, start: int) -> None:
        """For a driver that has tidying to do within the step."""


NO_MATCH = Declined("it gave no reason, but irkit.why_not finds the test that failed")
