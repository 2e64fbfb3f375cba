"""Deciding whether IR still means what the input did."""

from __future__ import annotations

from itertools import islice
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from irkit import ir
from irkit.debug.hunt.blame.behavior import Behavior, Observer
from irkit.debug.hunt.blame.cases import Case, Cases, blocks_run
from irkit.debug.hunt.blame.coverage import Reach, may_be_missed, reach_of
from irkit.debug.hunt.blame.differences import (
    MAX_DIFFERENCES,
    NO_SLACK,
    Difference,
    Slack,
    differences,
)
from irkit.debug.hunt.blame.leeway import Leeway
from irkit.debug.hunt.blame.samples import Sampler
from irkit.interpret import BudgetExceeded, RunError, UndefinedBehavior, Unsupported
from irkit.interpret.running import MAX_STEPS

if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from irkit.debug.hunt.blame.behavior import Subject

_SLOWDOWN = 100
"""Passes may make a run take this many times the steps before it counts as never ending."""
_PATIENCE = 20_000_000
"""The steps after which a run starts again as compiled code, if it can."""
_ROUGHLY = 2.0**-10
"""What counts as rounding where the input is too long to try other roundings on."""


class Verdict(NamedTuple):
    status: Literal["right", "rounding", "wrong", "not checked"]
    diagnostics: Sequence[ir.Diagnostic] = ()
    case: Case | None = None
    actual: Behavior | None = None
    differences: Sequence[Difference] = ()
    reach: Reach | None = None
    """Unless it is wrong, was not run by irkit, or was put to one case only."""
    is_external: bool = False
    is_native: bool = False
    left_out: int = 0
    """How many cases did not end, and say nothing by that."""


RIGHT = Verdict("right")


def not_checked(error: ir.Error) -> Verdict:
    return Verdict("not checked", error.diagnostics[:1])


class Runs:
    """Judges by running. It raises the input's error if no run of that is defined."""

    def __init__(
        self,
        observe: Observer,
        subject: Subject,
        arguments: Sequence[Any],
        *,
        seed: int,
        tolerance: float,
        max_steps: int | None,
        is_index_narrow: bool,
    ) -> None:
        self._subject, self._tolerance, self._input = subject, tolerance, observe
        self._leeway = Leeway(observe.module, subject)
        types = subject.signature.inputs if subject.signature else ()
        sampler = Sampler(types, seed, "order" not in self._leeway.freedoms, is_index_narrow)
        self.cases = Cases(observe, tuple(arguments) or sampler, max_steps)
        self.only: Case | None = None
        """Once a case shows a fault, what is left is to find the step that breaks it."""
        self._survives: dict[int, tuple[Case, bool]] = {}

    def reach_of_input(self) -> Reach:
        return reach_of(self._input.module, self.cases.reached, self._input.coverage.compiled)

    def may_have_missed(self) -> bool:
        """Of an input that ran as compiled code, only the start was seen."""
        cases = self.cases
        is_unseen = cases.are_made_up and cases.are_native
        return is_unseen and may_be_missed(self._input.module, cases.reached)

    def __call__(self, module: ir.Op, text: str | None = None) -> Verdict:
        observe, reached = Observer(module, self._subject, text), set[ir.Block]()
        worst, runs, spun = RIGHT, list[Behavior](), list[RunError]()
        known = [self.only] if self.only else list(self.cases.kept)
        suggested = () if self.only else self.cases.suggested_by(module)
        try:
            for cases in known, suggested:
                for case in cases:
                    actual = self._run(observe, case, is_long=any(x.is_native for x in runs))
                    if actual.error and actual.is_out_of_time and self._may_spin(case):
                        spun.append(actual.error)
                        continue
                    verdict, blocks = self._judge(case, actual), blocks_run(observe, actual)
                    if cases is suggested:
                        self.cases.offer(case, verdict is not RIGHT or not blocks <= reached)
                    if verdict.status in ("wrong", "not checked"):
                        return verdict._replace(is_native=actual.is_native)
                    reached |= blocks
                    worst = verdict if worst is RIGHT else worst
                    runs.append(actual._replace(values=(), memory={}))
        except ir.Error as error:
            return not_checked(error)
        if not runs:
            return not_checked(spun[0])
        is_external, is_native = runs[-1].is_external, any(x.is_native for x in runs)
        is_wanted = not (is_external or is_native or self.only)
        reach = reach_of(module, reached, observe.coverage.compiled) if is_wanted else None
        return worst._replace(
            reach=reach, is_external=is_external, is_native=is_native, left_out=len(spun)
        )

    def _run(self, observe: Observer, case: Case, is_long: bool) -> Behavior:
        """`is_long` if another case has had to be compiled."""
        steps = case.max_steps * _SLOWDOWN + min(case.steps_as_loops, MAX_STEPS)
        steps = MAX_STEPS if case.expected.is_native else min(steps, 10 * MAX_STEPS)
        likely = case.expected.steps * _SLOWDOWN + case.steps_as_loops
        if self._subject.may_compile and (likely > _PATIENCE or case.expected.is_native):
            if not is_long:
                if not (actual := observe(case.arguments, _PATIENCE)).is_out_of_time:
                    return actual
            if native := observe.natively(case.arguments):
                if self._can_trust(case, native):
                    return native
                if case.expected.is_native:
                    actual = observe(case.arguments, steps)
                    return native if actual.is_out_of_time else actual
        return observe(case.arguments, steps)

    def _can_trust(self, case: Case, native: Behavior) -> bool:
        """A difference may be the fault of the engine's own lowering, unless the input survives it.

        A crash may be for lack of stack or memory, so the interpreter has to explain it.
        """
        if not case._replace(expected=native).is_defined:
            return False
        if case.expected.is_native or self._judge(case, native) is RIGHT:
            return True
        if id(case) not in self._survives:
            again = self._input.natively(case.arguments)
            self._survives[id(case)] = case, again is not None and self._judge(case, again) is RIGHT
        return self._survives[id(case)][1]

    def _may_spin(self, case: Case) -> bool:
        """A made-up bound may be huge where the input does nothing in the loop, and skips it."""
        types = self._subject.signature.inputs if self._subject.signature else ()
        indices = (x for x, type in zip(case.arguments, types, strict=False) if type is ir.index)
        return self.cases.are_made_up and any(abs(x) > case.max_steps for x in indices)

    def _judge(self, case: Case, actual: Behavior) -> Verdict:
        is_long = case.steps_as_loops > MAX_STEPS or case.expected.is_native
        is_too_long = isinstance(actual.error, BudgetExceeded) and is_long
        # A pass may rightly trade values for buffers, so lack of memory is no fault of its.
        says_nothing = actual.is_out_of_memory or isinstance(actual.error, Unsupported)
        says_nothing |= actual.is_native and isinstance(actual.error, UndefinedBehavior)
        if actual.error and (is_too_long or says_nothing):
            return not_checked(actual.error)

        def beyond(slack: Slack, tolerance: float = 0) -> list[Difference]:
            found = differences(case.expected, actual, max(tolerance, self._tolerance), slack)
            return list(islice(found, MAX_DIFFERENCES))

        if not beyond(NO_SLACK) or not (found := beyond(self._leeway.slack(case, is_wide=False))):
            return RIGHT
        worse = beyond(self._leeway.slack(case, is_wide=True), _ROUGHLY * case.expected.is_native)
        diagnostics = actual.error.diagnostics if actual.error else []
        return Verdict("wrong" if worse else "rounding", diagnostics, case, actual, worse or found)


def ask(check: Callable[[ir.Op], object], module: ir.Op) -> Verdict:
    """Judge by the user's function."""
    try:
        answer = check(module)
    except Unsupported as error:
        return not_checked(error)
    except RunError as error:
        return Verdict("wrong", error.diagnostics)
    if answer is None:
        return not_checked(ir.Error("check gave None"))
    return RIGHT if answer else Verdict("wrong")
