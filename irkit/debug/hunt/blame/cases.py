"""Chooses the arguments to run on: by what they reach, within a budget that fits the program."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from irkit.debug.hunt.blame.differences import numbers_of
from irkit.debug.hunt.blame.samples import STANDARD, constants_in, hinted
from irkit.interpret import AssertionFailed, RunError, Unsupported
from irkit.interpret.running import MAX_STEPS

if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from irkit import ir
    from irkit.debug.hunt.blame.behavior import Behavior, Observer
    from irkit.debug.hunt.blame.samples import Recipe, Sampler

_SHORT_RUN = 100_000
"""The steps that a run gets first. A made-up argument may well be the bound of a loop."""
LONG_RUN = 10_000_000
_BUDGET = 1_000_000
"""The steps of all cases together, past which one is kept only for what it reaches."""
_FEWEST_CASES = 2
_MOST_CASES = 96
_MOST_HINTS = 256
_COST_OF_A_RUN = 1000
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

    @property
    def cost(self) -> int:
        elements = sum([getattr(argument, "size", 0) for argument in self.arguments])
        return _COST_OF_A_RUN + self.expected.steps + 4 * self.expected.array_work + elements

    @property
    def is_defined(self) -> bool:
        return self.expected.error is None or isinstance(self.expected.error, AssertionFailed)

    @property
    def is_telling(self) -> bool:
        """Whether it returns, and with more than poison."""
        if self.expected.error is not None:
            return False
        shown = [x for x in numbers_of(self.expected).values() if x is None or np.size(x)]
        is_poison = [x is None or np.ma.getmaskarray(x).all() for x in shown]
        return bool(self.expected.output) or not is_poison or not all(is_poison)


def blocks_run(observe: Observer, behavior: Behavior) -> set[ir.Block]:
    """Of a run that stops early, only the block that does nothing more than stop it counts."""
    if behavior.error is None:
        return observe.coverage.reached
    op = behavior.error.op
    is_last = op is not None and (op.next is None or op.next.is_terminator)
    return {op.block} if is_last and op and op.block else set()


class Cases:
    """Making one raises the input's error if no run of it is defined."""

    def __init__(
        self, observe: Observer, given: Sequence[Any] | Sampler, max_steps: int | None
    ) -> None:
        self._observe, self._max_steps = observe, max_steps
        self.kept: list[Case] = []
        self.reached: set[ir.Block] = set()
        self._constants: set[float] = set()
        self._tried: set[Recipe] = set(STANDARD)
        self._first_error: RunError | None = None
        self._limit = min(_SHORT_RUN, max_steps or _SHORT_RUN)
        self._sample = given if callable(given) and given.types else None
        if self._sample is None:
            self._choose(iter([() if callable(given) else tuple(given)]))
        else:
            tried = zip(STANDARD, self._choose(map(self._sample, STANDARD)), strict=False)
            edges = {id(arguments): arguments for x, arguments in tried if x.kind == "edge"}
            self.kept.sort(key=lambda case: id(case.arguments) not in edges)  # the plainest first
            for case in self.suggested_by(observe.module):
                self.offer(case, self._reaches_more(case))
        if not self.kept:
            assert self._first_error is not None
            raise self._first_error

    @property
    def are_made_up(self) -> bool:
        return self._sample is not None

    def _run(self, arguments: tuple[Any, ...], max_steps: int) -> Case:
        behavior = self._observe(arguments, max_steps)
        if isinstance(behavior.error, Unsupported):
            raise behavior.error
        if self._first_error is None or max_steps > self._limit:
            self._first_error = behavior.error
        return Case(arguments, behavior, max_steps)

    def _keep(self, case: Case) -> None:
        self.kept.append(case)
        self._limit = max(self._limit, min(4 * case.expected.steps, self._max_steps or LONG_RUN))

    def _is_short_of_cases(self) -> bool:
        return sum([case.is_telling for case in self.kept[:_MOST_CASES]]) < _FEWEST_CASES

    def _has_room_for(self, cost: int) -> bool:
        spent = sum([case.cost for case in self.kept])
        return len(self.kept) < _MOST_CASES and spent + cost <= _BUDGET

    def _reaches_more(self, case: Case) -> bool:
        return not blocks_run(self._observe, case.expected) <= self.reached

    def offer(self, case: Case, is_new: bool) -> None:
        """For the case that the input last ran. `is_new` if it runs ops that no other does."""
        if is_new or self._has_room_for(case.cost) or self._is_short_of_cases():
            self._keep(case)
            self.reached |= blocks_run(self._observe, case.expected)

    def _try(self, arguments: tuple[Any, ...], max_steps: int) -> Case:
        if (case := self._run(arguments, max_steps)).is_defined:
            self.offer(case, self._reaches_more(case))
        return case

    def _choose(self, candidates: Iterator[tuple[Any, ...]]) -> list[tuple[Any, ...]]:
        """Gives those that it tried."""
        tried, long, spent = [], list[tuple[tuple[Any, ...], set["ir.Block"]]](), 0
        for arguments in candidates:
            tried.append(arguments)
            spent += (case := self._try(arguments, self._limit)).cost
            if case.expected.is_out_of_time:
                long.append((arguments, set(self._observe.coverage.reached)))
            if spent > _BUDGET and (long or not self._is_short_of_cases()):
                break
        tries = 0
        for arguments, reached in long:
            if tries < _FEWEST_CASES and (self._is_short_of_cases() or not reached <= self.reached):
                tries += 1 + (not self._try(arguments, self._max_steps or LONG_RUN).is_defined)
        if long and not self.kept and self._max_steps is None:
            if self._try(long[0][0], MAX_STEPS).expected.is_out_of_time:
                self._compile([arguments for arguments, _ in long])
        return tried

    def _compile(self, long: Sequence[tuple[Any, ...]]) -> None:
        """For an input that is too long to interpret. Only its start is known to be defined."""
        self.reached |= self._observe.coverage.reached
        for arguments in long[:_FEWEST_CASES]:
            behavior = self._observe.natively(arguments)
            if behavior is None or not (case := Case(arguments, behavior, MAX_STEPS)).is_defined:
                return
            self.kept.append(case)

    @property
    def are_native(self) -> bool:
        return any(case.expected.is_native for case in self.kept)

    def suggested_by(self, module: ir.Op) -> Iterator[Case]:
        """Defined cases from the constants that are new. The input has just run each."""
        if self._sample is None:
            return
        fresh = [n for n in constants_in(module) if n not in self._constants]
        self._constants.update(fresh)
        recipes = [
            x for x in dict.fromkeys(hinted(self._sample.types, fresh)) if x not in self._tried
        ]
        spent = 0
        for recipe in recipes[:_MOST_HINTS]:
            self._tried.add(recipe)
            try:
                case = self._run(self._sample(recipe), self._limit)
            except Unsupported:  # too large, or a path with an op that cannot be run
                continue
            if case.is_defined:
                yield case
            if (spent := spent + case.cost) > _BUDGET:
                return
