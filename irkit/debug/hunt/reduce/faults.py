"""What a candidate must keep of the fault that the input shows."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING

from irkit import ir
from irkit.debug.hunt.blame.examiner import Criteria, Examiner
from irkit.debug.hunt.reduce.edits import EDITS, Edit, Select
from irkit.debug.hunt.reduce.trial import Trial
from irkit.interpret import BudgetExceeded, UndefinedBehavior

if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any

    from irkit.debug.hunt.blame.cases import Case
    from irkit.debug.hunt.reduce.pipelines import Compiler
    from irkit.debug.hunt.reduce.report import Report

_LONGEST_GUARDED_RUN = 1_000_000


def does_not_hold() -> ir.Error:
    return ir.Error("the predicate does not hold for the module that is to be reduced")


class Fault:
    """One that only a function of the user's can tell. Others know more."""

    compiler: Compiler | None = None
    edits: Sequence[tuple[Select, Edit]] = EDITS
    is_seen_by_running = False
    has_fixed_inputs = False
    """Whether the user's arguments hold the entry to the parameters that it has."""

    def __init__(self, start: Trial, shows: Callable[[ir.Op], object]) -> None:
        self.start, self._shows = start, shows

    def seen_in(self, trial: Trial) -> Trial | None:
        """The trial, with what was learnt of it. An `ir.Error` means None."""
        defined = still_defined(trial)
        return defined if defined and self._shows(trial.module.clone()) else None

    def confirms(self, trial: Trial, is_as_given: bool) -> bool:
        """A second opinion that is too slow to ask of every candidate."""
        return True

    def report(self, trial: Trial) -> Report | None:
        return None


class Predicate:
    """A function of a module, which can also tell `reduce` one fault from another."""

    report: Report | None = None
    """Of the last reduction that it served."""

    def __call__(self, module: ir.Op) -> bool:
        raise NotImplementedError

    def fault_in(self, module: ir.Op) -> Fault:
        raise NotImplementedError


class UsersOwn(Predicate):
    def __init__(
        self, shows: Callable[[ir.Op], object], entry: str = "main", args: Sequence[Any] = ()
    ) -> None:
        self._shows, self._entry, self._args = shows, entry, args

    def __call__(self, module: ir.Op) -> bool:
        return bool(self._shows(module))

    def fault_in(self, module: ir.Op) -> Fault:
        if not self(module.clone()):
            raise does_not_hold()
        return Fault(first_trial(module, self._entry, self._args), self)


def _cases(module: ir.Op, entry: str, args: Sequence[Any], max_steps: int) -> list[Case]:
    runs = Examiner(module, Criteria(entry, args, max_steps=max_steps)).runs
    assert runs is not None
    return runs.cases.kept


def first_trial(module: ir.Op, entry: str, args: Sequence[Any] = ()) -> Trial:
    """With arguments on which the entry is defined, if irkit finds any."""
    with suppress(ir.Error):
        cases = _cases(module, entry, args, _LONGEST_GUARDED_RUN)
        case = max(cases, key=lambda case: (case.is_telling, case.expected.steps))
        return Trial(module, entry, case.arguments, steps=case.cost)
    return Trial(module, entry)


def still_defined(trial: Trial) -> Trial | None:
    """None if its run has become undefined or endless. It may well lose its entry."""
    if trial.arguments is None:
        return trial
    try:
        [case] = _cases(trial.module, trial.entry, trial.arguments, trial.max_steps)
    except (UndefinedBehavior, BudgetExceeded):
        return None
    except ir.Error:
        return trial if trial.function else trial._replace(arguments=None)
    return trial._replace(steps=case.cost)
