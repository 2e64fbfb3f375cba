"""Deciding whether IR still means what the input did."""

from __future__ import annotations

from itertools import islice
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from irkit import ir
from irkit.debug.hunt.blame.behavior import Behavior, Observer
from irkit.debug.hunt.blame.cases import Case, Cases, blocks_run, is_out_of_memory
from irkit.debug.hunt.blame.coverage import Reach, reach_of
from irkit.debug.hunt.blame.differences import (
    MAX_DIFFERENCES,
    NO_SLACK,
    Difference,
    Slack,
    differences,
)
from irkit.debug.hunt.blame.leeway import Leeway
from irkit.debug.hunt.blame.samples import Sampler
from irkit.interpret import BudgetExceeded, RunError, Unsupported
from irkit.interpret.running import MAX_STEPS

if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from irkit.debug.hunt.blame.behavior import Subject

_SLOWDOWN = 100
"""Passes may make a run take this many times the steps before it counts as never ending."""


class Verdict(NamedTuple):
    status: Literal["right", "rounding", "wrong", "not checked"]
    diagnostics: Sequence[ir.Diagnostic] = ()
    case: Case | None = None
    actual: Behavior | None = None
    differences: Sequence[Difference] = ()
    reach: Reach | None = None
    """Unless it is wrong, was not run by irkit, or was put to one case only."""
    is_external: bool = False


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

    def reach_of_input(self) -> Reach:
        return reach_of(self._input.module, self.cases.reached, self._input.coverage.compiled)

    def __call__(self, module: ir.Op, text: str | None = None) -> Verdict:
        observe, reached = Observer(module, self._subject, text), set[ir.Block]()
        worst, is_external = RIGHT, False
        known = [self.only] if self.only else list(self.cases.kept)
        suggested = () if self.only else self.cases.suggested_by(module)
        try:
            for cases in known, suggested:
                for case in cases:
                    steps = case.max_steps * _SLOWDOWN + min(case.steps_as_loops, MAX_STEPS)
                    actual = observe(case.arguments, min(steps, 10 * MAX_STEPS))
                    verdict, blocks = self._judge(case, actual), blocks_run(observe, actual)
                    if cases is suggested:
                        self.cases.offer(case, verdict is not RIGHT or not blocks <= reached)
                    if verdict.status in ("wrong", "not checked"):
                        return verdict
                    reached |= blocks
                    worst, is_external = verdict if worst is RIGHT else worst, actual.is_external
        except ir.Error as error:
            return not_checked(error)
        is_wanted = not is_external and self.only is None
        reach = reach_of(module, reached, observe.coverage.compiled) if is_wanted else None
        return worst._replace(reach=reach, is_external=is_external)

    def _may_spin(self, case: Case) -> bool:
        """A made-up bound may be huge where the input does nothing in the loop, and skips it."""
        types = self._subject.signature.inputs if self._subject.signature else ()
        indices = (x for x, type in zip(case.arguments, types, strict=False) if type is ir.index)
        return self.cases.are_made_up and any(abs(x) > case.max_steps for x in indices)

    def _judge(self, case: Case, actual: Behavior) -> Verdict:
        if isinstance(actual.error, BudgetExceeded) and self._may_spin(case):
            return RIGHT
        is_too_long = isinstance(actual.error, BudgetExceeded) and case.steps_as_loops > MAX_STEPS
        # A pass may rightly trade values for buffers, so lack of memory is no fault of its.
        says_nothing = is_out_of_memory(actual) or isinstance(actual.error, Unsupported)
        if actual.error and (is_too_long or says_nothing):
            return not_checked(actual.error)

        def beyond(slack: Slack) -> list[Difference]:
            found = differences(case.expected, actual, self._tolerance, slack)
            return list(islice(found, MAX_DIFFERENCES))

        if not beyond(NO_SLACK) or not (found := beyond(self._leeway.slack(case, is_wide=False))):
            return RIGHT
        worse = beyond(self._leeway.slack(case, is_wide=True))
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
