"""Why a pass leaves an op alone: it runs on a scratch copy, and each pattern gets a try."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal, NamedTuple, cast

from irkit import ir
from irkit.debug.diffing.steady_names import SteadyNames
from irkit.debug.hunt.guards import failed_guard
from irkit.debug.hunt.paths import following
from irkit.debug.hunt.routes import evident_target
from irkit.define import is_dead
from irkit.ir import journal
from irkit.ir.bulk import deep_recursion
from irkit.rewrite import folds, steps
from irkit.rewrite.manager import anchors, run_pass
from irkit.rewrite.pipeline import parse_pipeline
from irkit.rewrite.rehearsal import mention, questions, stand_in
from irkit.rewrite.rewriter import NO_MATCH
from irkit.support import hooks
from irkit.support.wording import shorten
from irkit.text.read.suggestions import did_you_mean
from irkit.text.write.layout import lay_out
from irkit.text.write.printer import PrintOptions

if TYPE_CHECKING:
    from collections.abc import Callable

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
    facts: str = ""
    """What the names in a failed test stood for."""


@dataclass(frozen=True, repr=False)
class Explanation:
    op: str
    """The op's first line."""
    attempts: list[Attempt]
    """In the order in which a pass tries them. It stops at the first that applies."""
    notes: list[str]
    """What the passes say apart from their patterns."""
    concerned: dict[str, ir.Op] = field(default_factory=dict)
    """The ops of the same module that the notes name, by the part that each plays."""
    concerned_lines: dict[str, str] = field(default_factory=dict)
    """Their first lines, as they were then."""

    def __repr__(self) -> str:
        lines = [self.op]
        for attempt in self.attempts:
            reason = f": {attempt.reason}" if attempt.reason else ""
            reason += f", where {attempt.facts}" if attempt.facts else ""
            lines.append(f"  {attempt.pattern} in {attempt.pass_name} {attempt.outcome}{reason}")
        return "\n".join(lines + [f"  {note}" for note in self.notes])

    _repr_mimebundle_ = hooks.show


class _Spoiled(BaseException):
    """A pattern has changed the scratch copy, so the next needs a new one."""


def _key(label: steps.Label) -> object:
    """A pass may define its patterns anew on each run."""
    return label.name, label.source


class _Rehearsal:
    """Runs one pass with its drivers idle, again and again until each pattern has had its try."""

    def __init__(self, op: ir.Op, invocation: Invocation) -> None:
        self._original, self._invocation = op, invocation
        self._root = [op, *op.ancestors()][-1]
        self.attempts: dict[object, Attempt] = {}
        self.drives: list[Drive] = []
        self.is_reached = self._was_idle = self._has_spoken = False
        while not self._run(self._drive):
            pass

    def conclude(self) -> None:
        """What a pass does by hand may depend on what its drivers did, so they work this time."""
        outcomes = {attempt.outcome for attempt in self.attempts.values()}
        is_refused = self.is_reached and outcomes <= {"declines"} and not is_dead(self._original)
        is_settled = is_refused and not (self._has_spoken or self._steps_on())
        if self._was_idle and not is_settled and "raises" not in outcomes:
            self._run(None)
        for label in self._steps_on():
            if _key(label) not in self.attempts:
                self._note(label, "applies")

    def _run(self, drive: Callable[[Drive], None] | None) -> bool:
        scratch, self.error = self._root.clone(), cast("ir.Error | None", None)
        self._originals = dict(zip(scratch.walk(), self._root.walk(), strict=True))
        self._op = next(op for op, old in self._originals.items() if old is self._original)
        self._words = dict[ir.Op, steps.Reason | None].fromkeys([self._op, *self._op.ancestors()])
        self._marks, self._changes = list[steps.Mark](), journal.Journal()
        tokens = stand_in.set(drive), steps.marks.set(self._marks), questions.set(self._words)
        try:
            run_pass(scratch, self._invocation, verify=False, changes=self._changes)
        except _Spoiled:
            return False
        except ir.Error as error:
            self.error = error
        except Exception as error:  # a pass that crashes must not hide what the others say
            self.error = ir.Error(f"{type(error).__name__}: {error}")
        finally:
            stand_in.reset(tokens[0])
            steps.marks.reset(tokens[1])
            questions.reset(tokens[2])
            self._has_spoken |= self._words[self._op] is not None
        return True

    def _steps_on(self, op: ir.Op | None = None) -> list[steps.Label]:
        """The steps that have the op as their root, or erase it, or change its types."""
        op = op or self._op

        def alters(change: journal.Change) -> bool:
            kind, subject, slot, _ = change
            if kind == journal.ASSIGN:
                return slot == "_type" and subject.op is op
            return kind == journal.ERASE and subject is op

        return [
            mark.label
            for mark in self._marks
            if mark.root is op
            or any(map(alters, journal.read(self._changes, mark.start, mark.end)))
        ]

    def _note(
        self, label: steps.Label, outcome: Outcome, reason: str = "", line: int = 0, facts: str = ""
    ) -> None:
        name, source = self._invocation.name, (label.source[0], line or label.source[1])
        attempt = Attempt(name, label.name, outcome, reason, label.equation, source, facts)
        self.attempts[_key(label)] = attempt

    def _drive(self, drive: Drive) -> None:
        op, self._was_idle = self._op, True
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
        if _key(pattern) in self.attempts:
            return
        op, changes = self._op, journal.Journal()
        try:
            with journal.recording(changes), following(pattern.function.__code__) as path:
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
            has_reason = refusal is not NO_MATCH and refusal.reason
            reason, facts = (refusal.reason, "") if has_reason else failed_guard(path, op)
            self._note(pattern, "declines", reason, path.last_line, facts)
        if changes:
            raise _Spoiled

    def notes(self, concerned: dict[str, ir.Op]) -> list[str]:
        """Adds the ops that they name to `concerned`."""
        name, op = self._invocation.name, self._original
        notes = [f"{name} fails: {self.error.diagnostics[0].message}"] if self.error else []
        if (
            is_dead(op)
            and self._op.block is None
            and any(drive.target is None for drive in self.drives)
        ):
            notes.append(f"{name} erases it first, since it is unused and has no effects")
        if (word := self._words[self._op]) and self._op.block is not None:
            verb = "then leaves it" if self._steps_on() else "leaves it"
            return [*notes, f"{name} {verb}: {self._quote(word, concerned)}"]
        if self.attempts:
            return notes
        if self.is_reached:
            return [*notes, f"{name} has no fold or pattern for '{op.name}'"]
        if self.drives:
            return [*notes, f"{name} counts this '{op.name}' as legal"]
        return notes or [self._unconsidered(concerned)]

    def _quote(self, word: steps.Reason, concerned: dict[str, ir.Op]) -> str:
        for part, op in word.ops.items():
            if (original := self._originals.get(op)) and original not in concerned.values():
                suffix = f" in {self._invocation.name}" if part in concerned else ""
                concerned[part + suffix] = original
        return word.sentence

    def _unconsidered(self, concerned: dict[str, ir.Op]) -> str:
        """For an op of which the pass said nothing. One around it may have been its concern."""
        name, op, path = self._invocation.name, self._original, self._invocation.path
        if not any(x is op or x.contains(op) for x in anchors(self._root, path)):
            return f"{name} runs only inside '{'/'.join(path)}', and this op is not there"
        for outer, word in list(self._words.items())[1:-1]:
            if labels := self._steps_on(outer):
                return f"{name} applies {labels[-1].name} to the {mention(outer)} around it"
            if word:
                said = self._quote(word, concerned)
                return f"{name} leaves the {mention(outer)} around it: {said}"
        job = self._invocation.definition.equation
        return f"{name} passes over this '{op.name}'" + (f". Its job: {job}" if job else "")


def first_line(op: ir.Op) -> str:
    """With the names that the source gave its values."""
    scope = next((outer for outer in op.ancestors() if outer.is_isolated), op)
    options = PrintOptions(skip_regions=True, local_scope=True, elide_elements_above=16)
    return shorten(lay_out(op, options, SteadyNames(scope).names).lines[0], 400)


def explain(op: ir.Op, pipeline: Pipeline) -> Explanation:
    """Each pass sees the op as it stands, not as the passes before would leave it."""
    with deep_recursion():
        explanation = Explanation(first_line(op), [], [])
        for invocation in pipeline:
            (rehearsal := _Rehearsal(op, invocation)).conclude()
            explanation.attempts.extend(rehearsal.attempts.values())
            explanation.notes.extend(rehearsal.notes(explanation.concerned))
        for part, other in explanation.concerned.items():
            explanation.concerned_lines[part] = first_line(other)
    return explanation


def try_patterns(op: ir.Op, pipeline: Pipeline) -> list[Attempt]:
    """The part of `explain` that takes no full run of a pass."""
    return [tried for each in pipeline for tried in _Rehearsal(op, each).attempts.values()]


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
        return find_leftovers(step.module, [evident_target(step.module)])
    if step.pipeline is None:
        raise ir.Error("only irkit's own patterns say why they decline: see irkit.why_not")
    found = op if isinstance(op, ir.Op) else _named(step.module, op)
    return explain(found, parse_pipeline(step.pipeline))
