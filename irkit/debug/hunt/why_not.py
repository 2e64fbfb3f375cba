"""Why a pass leaves an op alone: each of its folds and patterns is tried on a scratch copy."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, NamedTuple

from irkit import ir
from irkit.debug.diffing.steady_names import SteadyNames
from irkit.debug.hunt.guards import exit_lines, failed_guard
from irkit.define import is_dead
from irkit.ir import journal
from irkit.ir.bulk import deep_recursion
from irkit.rewrite import folds, steps
from irkit.rewrite.manager import run_pass
from irkit.rewrite.pipeline import parse_pipeline
from irkit.rewrite.rehearsal import stand_in
from irkit.rewrite.rewriter import NO_MATCH
from irkit.support import hooks
from irkit.support.wording import shorten
from irkit.text.read.suggestions import did_you_mean
from irkit.text.write.layout import lay_out
from irkit.text.write.printer import PrintOptions

if TYPE_CHECKING:
    from irkit.debug.hunt.leftovers import Leftovers
    from irkit.debug.trace.protocol import Step
    from irkit.rewrite.patterns import Pattern
    from irkit.rewrite.pipeline import Invocation, Pipeline
    from irkit.rewrite.rehearsal import Drive

Outcome = Literal["applies", "declines", "raises"]


class Attempt(NamedTuple):
    pass_name: str
    pattern: str
    outcome: Outcome
    reason: str
    equation: str
    source: tuple[str, int]
    """The file, and the line from which it returned if that is known."""


@dataclass(frozen=True, repr=False)
class Explanation:
    op: str
    """The op's first line."""
    attempts: list[Attempt]
    """In the order in which a pass tries them. It stops at the first that applies."""
    notes: list[str]

    def __repr__(self) -> str:
        lines = [self.op]
        for attempt in self.attempts:
            reason = f": {attempt.reason}" if attempt.reason else ""
            lines.append(f"  {attempt.pattern} in {attempt.pass_name} {attempt.outcome}{reason}")
        return "\n".join(lines + [f"  {note}" for note in self.notes])

    _repr_mimebundle_ = hooks.show


class _Spoiled(BaseException):
    """A pattern has changed the scratch copy, so the next needs a new one."""


class _Rehearsal:
    """Runs one pass with its drivers idle, again and again until each pattern has had its try."""

    def __init__(self, op: ir.Op, invocation: Invocation) -> None:
        self._original, self._invocation = op, invocation
        self.attempts: dict[steps.Label, Attempt] = {}
        self.drives: list[Drive] = []
        self.is_reached = False
        self.error: ir.Error | None = None
        while not self._run():
            pass

    def _run(self) -> bool:
        root = [self._original, *self._original.ancestors()][-1]
        scratch, marks = root.clone(), list[steps.Mark]()
        self._op = scratch.walk()[root.walk().index(self._original)]
        tokens = stand_in.set(self._drive), steps.marks.set(marks)
        try:
            run_pass(scratch, self._invocation, verify=False)
        except _Spoiled:
            return False
        except ir.Error as error:
            self.error = error
        except Exception as error:  # a pass that crashes must not hide what the others say
            self.error = ir.Error(f"{type(error).__name__}: {error}")
        finally:
            stand_in.reset(tokens[0])
            steps.marks.reset(tokens[1])
        for mark in marks:  # of what the pass does by hand
            if mark.root is self._op and mark.label not in self.attempts:
                self._note(mark.label, "applies")
        return True

    def _note(self, label: steps.Label, outcome: Outcome, reason: str = "", line: int = 0) -> None:
        name, source = self._invocation.name, (label.source[0], line or label.source[1])
        self.attempts[label] = Attempt(name, label.name, outcome, reason, label.equation, source)

    def _drive(self, drive: Drive) -> None:
        op = self._op
        if op not in drive.ops:
            return
        self.drives.append(drive)
        if drive.target is not None and drive.target.is_legal(op):
            return
        self.is_reached = True
        token = stand_in.set(None)  # a pattern may run a driver of its own
        try:
            for fold in () if op.is_constant else folds.matching(type(op)):
                self._try(fold, None)
            for pattern in drive.patterns.matching(type(op)):
                self._try(pattern, drive)
        finally:
            stand_in.reset(token)

    def _try(self, pattern: Pattern, drive: Drive | None) -> None:
        """A fold has no `drive`."""
        if pattern in self.attempts:
            return
        op, changes = self._op, list[journal.Change]()
        try:
            with journal.recording(changes), exit_lines(pattern.function.__code__) as lines:
                if drive is not None:
                    refusal = drive.rewriter.apply(pattern, op, changes)
                else:
                    folded = pattern.function(op)
                    refusal = NO_MATCH if folded in (None, op.results) and not changes else None
        except Exception as error:
            self._note(pattern, "raises", f"{type(error).__name__}: {error}")
            raise _Spoiled from None
        if refusal is None:
            self._note(pattern, "applies")
        else:
            line = lines[-1] if lines else 0
            guard = failed_guard(pattern.source[0], line) if refusal is NO_MATCH else None
            self._note(pattern, "declines", guard or refusal.reason, line)
        if changes:
            raise _Spoiled

    def notes(self) -> list[str]:
        name, op = self._invocation.name, self._original
        notes = [f"{name} fails: {self.error.diagnostics[0].message}"] if self.error else []
        if is_dead(op) and any(drive.target is None for drive in self.drives):
            notes.append(f"{name} erases it first, since it is unused and has no effects")
        if self.attempts:
            return notes
        if self.is_reached:
            return [*notes, f"{name} has no fold or pattern for '{op.name}'"]
        if self.drives:
            return [*notes, f"{name} counts this '{op.name}' as legal"]
        return [*notes, f"{name} tries no pattern on this '{op.name}'"]


def first_line(op: ir.Op) -> str:
    """With the names that the source gave its values."""
    scope = next((outer for outer in op.ancestors() if outer.is_isolated), op)
    options = PrintOptions(skip_regions=True, local_scope=True, elide_elements_above=16)
    return shorten(lay_out(op, options, SteadyNames(scope).names).lines[0], 400)


def explain(op: ir.Op, pipeline: Pipeline) -> Explanation:
    """Each pass sees the op as it stands, not as the passes before would leave it."""
    with deep_recursion():
        rehearsals = [_Rehearsal(op, invocation) for invocation in pipeline]
    attempts = [attempt for each in rehearsals for attempt in each.attempts.values()]
    return Explanation(first_line(op), attempts, [n for each in rehearsals for n in each.notes()])


def _named(module: ir.Op, name: str) -> ir.Op:
    """The first op of that name, or that defines a value of that name."""
    ops = module.walk()[::-1]
    known = {op.name: op for op in ops}
    known |= {r.name.partition("#")[0]: op for op in ops for r in op.results if r.name}
    if name not in known:
        error = ir.Diagnostic(f"no op or value is called '{name}' after this step")
        raise ir.Error(error.suggest(did_you_mean(name, known)))
    return known[name]


def explain_step(step: Step, op: ir.Op | str | None) -> Explanation | Leftovers:
    from irkit.debug.hunt.leftovers import find_leftovers

    if op is None:
        return find_leftovers(step.module, ["llvm"])
    if step.pipeline is None:
        raise ir.Error("only irkit's own patterns say why they decline: see irkit.why_not")
    found = op if isinstance(op, ir.Op) else _named(step.module, op)
    return explain(found, parse_pipeline(step.pipeline))
