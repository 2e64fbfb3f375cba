"""Holds the IR of any step against the input."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

from irkit import ir
from irkit.debug.hunt.blame.behavior import Observer, Subject
from irkit.debug.hunt.blame.judges import Runs, Verdict, ask, not_checked
from irkit.debug.tools.compilers import read, read_foreign
from irkit.interpret.running import find_entry
from irkit.interpret.variables import shared_variables

if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from irkit.debug.hunt.blame.behavior import Runner
    from irkit.debug.hunt.blame.rows import Rows
    from irkit.formats.substrait.engine import Engine

    State = ir.Op | str
    Lowering = Callable[[State], State]


class Criteria(NamedTuple):
    entry: str = "main"
    args: Sequence[Any] = ()
    lower_with: Lowering | None = None
    check: Callable[[ir.Op], object] | None = None
    seed: int = 0
    tolerance: float = 0.0
    max_steps: int | None = None
    runner: Runner | None = None
    is_index_narrow: bool = False
    may_compile: bool = False
    """Whether IR that is too long to interpret may run unchecked."""
    engine: Engine | None = None
    """For a Substrait plan: it has the tables to run it on."""


class Unjudgeable(ir.Error):
    """The input fails the user's own check, or is a plan with no one right answer."""


def _subject(original: State, criteria: Criteria) -> Subject:
    if isinstance(original, str):
        original = read_foreign(ir.Source(original, "<input>"), verify=False)
    try:
        signature = find_entry(original, criteria.entry).signature
    except ir.Error:
        if criteria.runner is None:
            raise
        signature = None
    variables = shared_variables(original)
    return Subject(criteria.entry, signature, variables, criteria.runner, criteria.may_compile)


def _rows_of(plan: ir.Op, engine: Engine, tolerance: float) -> Rows:
    from irkit.debug.hunt.blame.rows import Rows

    try:
        return Rows(plan, engine, tolerance)
    except ir.Error as error:
        raise Unjudgeable(*error.diagnostics) from None


class Examiner:
    """Making one raises if the input gives nothing to hold other IR against."""

    def __init__(self, original: State, criteria: Criteria, start: State | None = None) -> None:
        """`start` stands in for an input that cannot be run."""
        self.criteria = criteria
        self.runs: Runs | None = None
        self.rows: Rows | None = None
        module, text = self._read(original if start is None else start, criteria.lower_with)
        if criteria.check is None and criteria.engine is not None:
            self.rows = _rows_of(module, criteria.engine, criteria.tolerance)
        elif criteria.check is None:
            subject = _subject(original, criteria)
            self.runs = Runs(
                Observer(module, subject, text),
                subject,
                criteria.args,
                seed=criteria.seed,
                tolerance=criteria.tolerance,
                max_steps=criteria.max_steps,
                is_index_narrow=criteria.is_index_narrow,
            )
        elif (verdict := ask(criteria.check, module.clone())).status == "wrong":
            raise Unjudgeable("the input itself fails the check", *verdict.diagnostics)

    def _read(self, state: State, lower: Lowering | None) -> tuple[ir.Op, str | None]:
        if not isinstance(state := lower(state) if lower else state, str):
            return read(state), None
        try:
            return read(state), state
        except ir.Error:
            if self.criteria.runner is None:
                raise
            return read("module {}"), state  # which leaves it all to the runner

    @property
    def case_count(self) -> int:
        return len(self.runs.cases.kept) if self.runs else 0

    def __call__(self, state: State, lower: Lowering | None = None) -> Verdict:
        """IR that is not valid is not checked, and neither is IR that the lowering fails on."""
        try:
            module, text = self._read(state, lower or self.criteria.lower_with)
        except ir.Error as error:
            return not_checked(error)
        if self.runs is not None:
            return self.runs(module, text)
        if self.rows is not None:
            return self.rows(module)
        assert self.criteria.check is not None
        return ask(self.criteria.check, module)
