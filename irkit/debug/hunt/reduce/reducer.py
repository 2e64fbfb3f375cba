"""Tries each edit on many ops at once, and then on fewer and fewer; then sizes and numbers."""

from __future__ import annotations

from contextlib import suppress
from functools import partial
from operator import is_
from typing import TYPE_CHECKING, Literal, TypeVar

from irkit import ir
from irkit.debug.hunt.reduce import numbers
from irkit.debug.hunt.reduce.edits import erase_unused, unreferenced_symbols
from irkit.debug.hunt.reduce.progress import Progress
from irkit.debug.hunt.reduce.report import FILE
from irkit.debug.hunt.reduce.shapes import resizings
from irkit.debug.hunt.reduce.signatures import early_returns, late_starts
from irkit.debug.hunt.reduce.trial import Draft
from irkit.debug.tools.compilers import read, read_foreign
from irkit.define.verifier import find_faults
from irkit.ir import journal
from irkit.ir.bulk import deep_recursion
from irkit.ir.symbols import symbol_name

if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from irkit.debug.hunt.reduce.edits import Edit
    from irkit.debug.hunt.reduce.faults import Fault
    from irkit.debug.hunt.reduce.report import Report
    from irkit.debug.hunt.reduce.trial import Change, Trial

Item = TypeVar("Item")


def _edit_each(edit: Edit, ops: Sequence[ir.Op], draft: Draft) -> None:
    for op in ops:
        if draft.module.contains(draft.copies[op]):
            edit(draft.copies[op])


def _step_each(step: numbers.Step, slots: Sequence[tuple[ir.Op, str]], draft: Draft) -> None:
    for op, key in slots:
        if (new := numbers.plainer_attribute(step, op.attributes[key])) is not op.attributes[key]:
            draft.copies[op].set_attribute(key, new)


class Reducer:
    """First the module alone shrinks, so that the user's predicate holds for what they get.

    The pipeline, the arguments and the entry's parameters then shrink with it for the report.
    """

    def __init__(self, fault: Fault, tell: Callable[[Progress], object]) -> None:
        self._fault, self._listener = fault, tell
        self._best, self._size = fault.start, fault.start.size()
        self._original_ops, self._tries = self._size.ops, 1
        self._result: Trial | None = None
        """The end of the first stage."""
        self._is_strict = False
        self._refused: set[int] = set()
        """Different edits often come to the same trial."""
        self._tried_symbols: set[str | None] = set()
        """Those that have had their turn in this round of edits."""

    def run(self) -> tuple[ir.Op, Report | None]:
        """An interrupt ends the search, and gives the smallest module so far."""
        state: Literal["Reduced", "Interrupted"] = "Reduced"
        try:
            self._stage()
            self._result = self._best
            if self._fault.compiler is not None:
                self._stage()
        except KeyboardInterrupt:
            state = "Interrupted"
        report = self._fault.report(self._as_filed())
        self._tell(state, report)
        return (self._result or self._best).module.clone(), report

    def _as_filed(self) -> Trial:
        """Read from its own text, so that the report's errors quote the lines that it shows."""
        if self._fault.compiler is not None:
            with suppress(ir.Error):
                module = read_foreign(ir.Source(str(self._best.module), FILE))
                return self._fault.seen_in(self._best._replace(module=module)) or self._best
        return self._best

    def _tell(
        self, state: Literal["Reducing", "Reduced", "Interrupted"], report: Report | None = None
    ) -> None:
        module = (self._result or self._best).module
        ops = len(module.walk()) if self._result else self._size.ops
        self._listener(Progress(module, ops, self._original_ops, self._tries, state, report))

    def _is_confirmed(self, trial: Trial) -> bool:
        with suppress(ir.Error):
            return self._fault.confirms(trial, is_as_given=self._result is None)
        return False

    def _stage(self) -> None:
        """If the quick test has let it slip to another fault, start again with the slow one."""
        start, self._is_strict = self._best, False
        self._shrink()
        if self._best is not start and not self._is_confirmed(self._best):
            self._best, self._size, self._is_strict = start, start.size(), True
            self._shrink()

    def _shrink(self) -> None:
        size, fault = None, self._fault
        while size != self._size:
            size = self._size
            self._tried_symbols.clear()
            if self._result is not None:
                self._shorten_pipeline()
            self._drop_symbols()
            self._each(partial(resizings, is_coarse=True))
            for select, edit in fault.edits:
                self._drop_symbols()
                self._sweep(select, partial(_edit_each, edit))
            if fault.is_seen_by_running:
                self._each(early_returns)
                if self._result is not None or not fault.has_fixed_inputs:
                    self._each(late_starts)
            if size[:3] == self._size[:3]:  # numbers wait for the ops that are going anyway
                self._shrink_numbers()

    def _shrink_numbers(self) -> None:
        steps = *numbers.SCALAR_STEPS[:2], *numbers.ARRAY_STEPS, *numbers.SCALAR_STEPS[2:]
        self._each(partial(resizings, is_coarse=False))
        for step in steps:
            self._sweep(numbers.number_slots, partial(_step_each, step))
            if self._result is not None and self._fault.is_seen_by_running:
                for position in range(len(self._best.arguments or ())):
                    while self._try(self._with_plainer_argument(step, position)):
                        pass

    def _with_plainer_argument(self, step: numbers.Step, position: int) -> Trial:
        arguments = list(self._best.arguments or ())
        arguments[position] = numbers.plainer_argument(step, arguments[position])
        return self._best._replace(arguments=tuple(arguments))

    def _shorten_pipeline(self) -> None:
        """Leave out the passes before the one at fault, or else start from what they give."""
        batch = len(self._best.passes) - 1
        while batch > 0:
            start = 0
            while start + batch < len(passes := self._best.passes):
                if not self._try(
                    self._best._replace(passes=passes[:start] + passes[start + batch :])
                ):
                    start += batch
            batch //= 2
        compiler, best = self._fault.compiler, self._best
        assert compiler is not None
        for done in reversed(range(1, len(best.passes))):
            with suppress(ir.Error):
                module = read(compiler[best.passes[:done]](best.module))
                if self._try(best._replace(module=module, passes=best.passes[done:])):
                    return

    def _drop_symbols(self) -> None:
        """At once, since every try would copy and compile the functions that nothing calls."""
        fresh = set(map(symbol_name, unreferenced_symbols(self._best.module))) - self._tried_symbols
        self._tried_symbols |= fresh

        def select(module: ir.Op) -> list[ir.Op]:
            return [op for op in unreferenced_symbols(module) if symbol_name(op) in fresh]

        if fresh:
            self._sweep(select, partial(_edit_each, erase_unused), frees_symbols=False)

    def _sweep(
        self,
        select: Callable[[ir.Op], list[Item]],
        change: Callable[[list[Item], Draft], None],
        frees_symbols: bool = True,
    ) -> None:
        """Give up on a size of batch once it has failed all the way through."""
        items = select(self._best.module)
        batch = len(items)
        while batch and items:
            start = 0
            while start < len(items):
                if self._try(self._changed(partial(change, items[start : start + batch]))):
                    if frees_symbols:
                        self._drop_symbols()
                    items = select(self._best.module)
                else:
                    start += batch
            batch = min(batch // 2, len(items))

    def _each(self, changes_of: Callable[[Trial], Sequence[Change]]) -> None:
        changes, position = changes_of(self._best), 0
        while position < len(changes):
            if self._try(self._changed(changes[position])):
                changes = changes_of(self._best)
            else:
                position += 1

    def _changed(self, change: Change) -> Trial | None:
        """A changed copy of the best trial, if it is valid."""
        with deep_recursion():
            draft, changes = Draft(self._best), journal.Journal()
            before = list(draft.values.values())
            try:
                with journal.recording(changes):
                    change(draft)
            except (ir.Error, ir.Invalid):  # there is no such type, or no such value
                return None
            if not changes and all(map(is_, before, draft.values.values())):
                return None
            return None if find_faults(draft.module) else draft.finish()

    def _is_allowed(self, trial: Trial) -> bool:
        if self._result is not None or not self._fault.has_fixed_inputs:
            return True
        old, new = self._best, trial
        is_same_call = ir.types_of(old.parameters) == ir.types_of(new.parameters)
        return is_same_call and old.key("") == new.key("")

    def _try(self, trial: Trial | None) -> bool:
        if trial is None or not self._is_allowed(trial):
            return False
        with deep_recursion():
            if (size := trial.size()) >= self._size:
                return False
            if (key := trial.key(text := str(trial.module))) in self._refused:
                return False
        self._tries += 1
        try:
            if size[:-1] == self._size[:-1] and not all(
                x.is_registered for x in trial.module.walk()
            ):
                read(text)  # an op that is kept as text does not follow a change of type
            seen = self._fault.seen_in(trial)
        except ir.Error:  # such as a run that has become undefined, or has lost its function
            seen = None
        if seen is None or (self._is_strict and not self._is_confirmed(seen)):
            self._refused.add(key)
        else:
            self._best, self._size = seen, size
        self._tell("Reducing")
        return self._best is seen
