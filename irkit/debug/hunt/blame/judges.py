"""Deciding whether IR still means what the input did."""

from __future__ import annotations

from itertools import islice
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from irkit import ir
from irkit.debug.hunt.blame.behavior import Behavior, Difference, Observer, differences
from irkit.debug.hunt.blame.samples import sample_arguments
from irkit.interpret import AssertionFailed, BudgetExceeded, RunError, Unsupported
from irkit.interpret.running import MAX_STEPS

if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

MAX_DIFFERENCES = 100
_SHORT_RUN = 100_000
"""The steps that a run gets first. A made-up argument may well be the bound of a loop."""
_SLOWDOWN = 100
"""Passes may make a run take this many times the steps before it counts as never ending."""
_STEPS_PER_ELEMENT = 64
"""What loops may take for an element that the input computes on whole arrays."""


class Case(NamedTuple):
    """Arguments on which the input is defined, and what it does."""

    arguments: tuple[Any, ...]
    expected: Behavior
    max_steps: int

    @property
    def steps_as_loops(self) -> int:
        return self.expected.array_work * _STEPS_PER_ELEMENT


class Verdict(NamedTuple):
    status: Literal["right", "wrong", "not checked"]
    diagnostics: Sequence[ir.Diagnostic] = ()
    case: Case | None = None
    actual: Behavior | None = None
    differences: Sequence[Difference] = ()


RIGHT = Verdict("right")


def not_checked(error: ir.Error) -> Verdict:
    return Verdict("not checked", error.diagnostics[:1])


class Runs:
    """Judges by running. It raises the input's error if no run of that is defined."""

    def __init__(
        self,
        module: ir.Op,
        entry: str,
        signature: ir.FunctionType,
        arguments: Sequence[Any],
        *,
        seed: int,
        tolerance: float,
        max_steps: int,
    ) -> None:
        self._entry, self._signature, self._tolerance = entry, signature, tolerance
        given, observe = tuple(arguments), Observer(module, entry, signature)
        tried = [given] if given else list(sample_arguments(signature.inputs, seed))
        cases = [_case(observe, each, min(_SHORT_RUN, max_steps)) for each in tried]
        if not any(map(_is_defined, cases)):
            long = [case for case in cases if isinstance(case.expected.error, BudgetExceeded)]
            cases[:0] = [_case(observe, case.arguments, max_steps) for case in long[:1]]
        self.cases = list(filter(_is_defined, cases))
        if not self.cases:
            assert cases[0].expected.error is not None
            raise cases[0].expected.error

    def __call__(self, module: ir.Op) -> Verdict:
        try:
            observe = Observer(module, self._entry, self._signature)
            for case in self.cases:
                steps = case.max_steps * _SLOWDOWN + min(case.steps_as_loops, MAX_STEPS)
                actual = observe(case.arguments, steps)
                if (verdict := self._judge(case, actual)) is not RIGHT:
                    if verdict.status == "wrong":
                        self.cases = [case]  # what is left to find is the step that breaks this one
                    return verdict
        except ir.Error as error:
            return not_checked(error)
        return RIGHT

    def _judge(self, case: Case, actual: Behavior) -> Verdict:
        is_too_long = isinstance(actual.error, BudgetExceeded) and case.steps_as_loops > MAX_STEPS
        if actual.error and (is_too_long or _says_nothing(actual.error)):
            return not_checked(actual.error)
        found = list(islice(differences(case.expected, actual, self._tolerance), MAX_DIFFERENCES))
        diagnostics = actual.error.diagnostics if actual.error else []
        return Verdict("wrong", diagnostics, case, actual, found) if found else RIGHT


def _case(observe: Observer, arguments: tuple[Any, ...], max_steps: int) -> Case:
    behavior = observe(arguments, max_steps)
    if isinstance(behavior.error, Unsupported):
        raise behavior.error
    return Case(arguments, behavior, max_steps)


def _is_defined(case: Case) -> bool:
    return case.expected.error is None or isinstance(case.expected.error, AssertionFailed)


def _says_nothing(error: RunError) -> bool:
    """A pass may rightly trade values for buffers, so running out of memory is no fault of its."""
    is_out_of_memory = isinstance(error, BudgetExceeded) and "memory" in error.args[0]
    return is_out_of_memory or isinstance(error, Unsupported)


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
