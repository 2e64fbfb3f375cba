"""A pipeline that changes what a program does."""

from __future__ import annotations

import shlex
from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from irkit.debug.hunt.blame.differences import numbers_of
from irkit.debug.hunt.blame.examiner import Examiner
from irkit.debug.hunt.blame.judges import RIGHT
from irkit.debug.hunt.reduce.faults import Fault, Predicate, does_not_hold
from irkit.debug.hunt.reduce.pipelines import Compiler
from irkit.debug.hunt.reduce.report import FILE, Report, spell_argument
from irkit.debug.hunt.reduce.trial import Trial
from irkit.debug.tools.compilers import Passes
from irkit.interpret import UndefinedBehavior, Unsupported

if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from irkit import ir
    from irkit.debug.hunt.blame.behavior import Behavior
    from irkit.debug.hunt.blame.examiner import Criteria
    from irkit.debug.hunt.blame.judges import Verdict
    from irkit.debug.hunt.blame.report import Blame
    from irkit.debug.hunt.reduce.pipelines import Row
    from irkit.debug.tools.tool import Command, Tool

    Blamer = Callable[[ir.Op, str, Sequence[Any], Command | None], Blame]


def judge(examine: Examiner, passes: Passes, module: ir.Op) -> Verdict | None:
    """None for a crash, which is another fault than the one being reduced."""
    try:
        result = passes(module)
    except Exception:
        return None
    return examine(result)


def _has_poison(behavior: Behavior) -> bool:
    return any(x is None or np.ma.is_masked(x) for x in numbers_of(behavior).values())


class _Symptom(NamedTuple):
    status: str
    expected_ending: type
    actual_ending: type
    """A wrong number is not a run that has become undefined or endless."""


def _symptom(verdict: Verdict | None) -> _Symptom | None:
    if verdict is None or verdict.case is None or verdict.actual is None:
        return None
    is_poison = all(x.actual == "poison" for x in verdict.differences)  # undefined once printed
    error = verdict.actual.error
    ending = UndefinedBehavior if is_poison or isinstance(error, UndefinedBehavior) else type(error)
    return _Symptom(verdict.status, type(verdict.case.expected.error), ending)


def is_same_blame(first: Blame, found: Blame) -> bool:
    is_same_pass = (found.kind, found.pass_name) == (first.kind, first.pass_name)
    return is_same_pass and first.pattern in (None, found.pattern)


def _command(tool: Tool | None) -> Command | None:
    return tool.command if tool else None


class ChangesResult(Predicate):
    def __init__(self, passes: Passes, criteria: Criteria, blame: Blamer) -> None:
        self.passes, self.criteria, self.blame = passes, criteria, blame

    def examiner(self, module: ir.Op, args: Sequence[Any]) -> tuple[Examiner, Row]:
        """With the first passes, if it took them to make IR that can be run."""
        criteria = self.criteria._replace(args=args)
        try:
            return Examiner(module, criteria), ()
        except Unsupported as error:
            compiler = Compiler(self.passes, module)
            for count in range(1, len(compiler.passes) if error.op else 0):
                with suppress(Unsupported):
                    lead = compiler.passes[:count]
                    return Examiner(module, criteria, compiler[lead](module)), lead
            raise

    def __call__(self, module: ir.Op) -> bool:
        """It raises the error of an input that is undefined, or that cannot be run."""
        examine, _ = self.examiner(module, self.criteria.args)
        return _symptom(judge(examine, self.passes, module)) is not None

    def fault_in(self, module: ir.Op) -> Fault:
        return _SameWrongResult(self, module)


class _SameWrongResult(Fault):
    """The same pass and pattern go wrong in the same way, on a case that is carried along."""

    compiler: Compiler
    is_seen_by_running = True

    def __init__(self, given: ChangesResult, module: ir.Op) -> None:
        self._given, criteria = given, given.criteria
        self._first = self._blame_as_given(module)
        # Blame's case shows the earliest fault, unless a later pass hides that again.
        for args in [self._first.args] * bool(self._first.args) + [criteria.args]:
            examine, self._lead = given.examiner(module, args)
            if (verdict := judge(examine, given.passes, module)) and verdict.case:
                break
        if verdict is None or verdict.case is None or examine.runs is None:
            raise does_not_hold()
        case = examine.runs.only = verdict.case
        self.compiler = compiler = Compiler(given.passes, module)

        @cache
        def after(row: Row) -> Verdict:
            return judge(examine, compiler[row], module) or RIGHT

        index, status = self._first.pass_index, verdict.status
        is_lined_up = len(self._first.trace.passes) == len(compiler.passes)
        guess = index + 1 if index is not None and is_lined_up else None
        passes = compiler.up_to_fault(lambda row: after(row).status == status, guess)
        at_fault = after(passes)
        self._symptom, self._may_have_poison = _symptom(at_fault), _has_poison(case.expected)
        self.has_fixed_inputs = bool(criteria.args) or not case.arguments
        start = Trial(module, criteria.entry, case.arguments, passes, case.cost, at_fault)
        super().__init__(start, given)

    def _blame_as_given(self, module: ir.Op) -> Blame:
        passes, args = self._given.passes, self._given.criteria.args
        return self._given.blame(module, passes.pipeline, args, _command(passes.tool))

    def _examiner(self, trial: Trial) -> Examiner:
        criteria = self._given.criteria._replace(
            args=trial.arguments or (), max_steps=trial.max_steps
        )
        has_lead = self._lead and trial.passes[: len(self._lead)] == self._lead
        start = self.compiler[self._lead](trial.module) if has_lead else None
        return Examiner(trial.module, criteria, start)

    def seen_in(self, trial: Trial) -> Trial | None:
        if trial.arguments is None:
            return None
        examine = self._examiner(trial)
        assert examine.runs is not None
        expected = examine.runs.cases.kept[0].expected
        if _has_poison(expected) and not self._may_have_poison:
            return None
        is_in_values = self._symptom is not None and self._symptom.actual_ending is type(None)
        if is_in_values and not (expected.error or expected.output or numbers_of(expected)):
            return None  # nothing could differ, so spare the compiler
        verdict = judge(examine, self.compiler[trial.passes], trial.module)
        if verdict is None or verdict.case is None or _symptom(verdict) != self._symptom:
            return None
        if earlier := trial.passes[:-1]:
            before = judge(examine, self.compiler[earlier], trial.module)
            if before is None or before.status in ("wrong", verdict.status):
                return None
        return trial._replace(steps=verdict.case.cost, verdict=verdict)

    def confirms(self, trial: Trial, is_as_given: bool) -> bool:
        if is_as_given:
            if not self._given(trial.module):
                return False
            found = self._blame_as_given(trial.module)
        elif self._first.pattern is None:
            return True
        else:
            tool = _command(self.compiler.tool)
            found = self._given.blame(trial.module, trial.pipeline, trial.arguments or (), tool)
        return is_same_blame(self._first, found)

    def _check(self, trial: Trial) -> str:
        criteria, tool = self._given.criteria, self.compiler.tool
        lower = criteria.lower_with
        options = {
            "tool": tool and shlex.join(tool.command),
            "args": " ".join(map(spell_argument, trial.arguments or ())),
            "lower-with": isinstance(lower, Passes) and lower.pipeline,
            "tolerance": criteria.tolerance,
        }
        words = ["irkit", "blame", FILE, *self.compiler.flags(trial.passes)]
        words += ["-e", trial.entry] * (trial.entry != "main")
        return shlex.join([*words, *[f"--{key}={x}" for key, x in options.items() if x]])

    def report(self, trial: Trial) -> Report:
        assert trial.verdict is not None
        return Report(
            self._first.headline,
            trial.module,
            self.compiler.command(trial.passes, FILE),
            trial.pipeline,
            trial.entry.removeprefix("@"),
            trial.arguments or (),
            trial.verdict.differences,
            "\n".join(map(str, trial.verdict.diagnostics)),
            "" if self._given.criteria.runner else self._check(trial),
        )
