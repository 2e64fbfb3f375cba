"""From the pass that is at fault to the rewrite."""

from __future__ import annotations

import re
import traceback
from typing import TYPE_CHECKING, NamedTuple

from irkit.debug import progress
from irkit.define.verifier import find_faults

if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from irkit import ir
    from irkit.debug.tools.tool import Outcome
    from irkit.debug.trace.protocol import Step

_MAX_PROBES = 48
"""States to try in a row that cannot be judged, before all that are left count as suspects."""
_ATTEMPT = re.compile(
    r"begins .*?Action `apply-pattern pattern: (.*?) \((?:%[^=\n]*= )?\"?([\w.]*)"
)
_NAMESPACE = re.compile(r"\(anonymous namespace\)::|\{anonymous\}::|\bmlir::")
_ONE_THREAD = "--mlir-disable-threading"


class Suspect(NamedTuple):
    number: int
    """Its index among the pass's rewrites, or among a tool's attempts at a pattern."""
    pattern: str
    root: str | None


def _middles(low: int, high: int) -> Iterator[int]:
    """The numbers strictly between two, each halving one of the gaps that those before left."""
    gaps = [(low, high)]
    for low, high in gaps:
        if high - low > 1:
            yield (middle := (low + high) // 2)
            gaps += (low, middle), (middle, high)


def bisect(count: int, is_wrong_after: Callable[[int], bool | None]) -> range:
    """The steps from a right state to a wrong one, with none between that can be judged.

    The state before step 0 is right, and the one after the last step is wrong.
    """
    right, wrong, unknown = -1, count - 1, set[int]()
    halvings = count.bit_length()
    while True:
        progress.report("Finding the rewrite", halvings - (wrong - right).bit_length(), halvings)
        fresh = (step for step in _middles(right, wrong) if step not in unknown)
        for _, step in zip(range(_MAX_PROBES), fresh, strict=False):
            if (is_wrong := is_wrong_after(step)) is not None:
                right, wrong = (right, step) if is_wrong else (step, wrong)
                break
            unknown.add(step)
        else:
            return range(right + 1, wrong + 1)


def _rewrites(run: Step, numbers: range) -> list[Suspect]:
    return [Suspect(n, run.rewrites[n].spelling, run.rewrites[n].root) for n in numbers if n >= 0]


def wrong_rewrites(run: Step, is_wrong: Callable[[ir.Op], bool | None]) -> list[Suspect]:
    return _rewrites(run, bisect(len(run.rewrites), lambda n: is_wrong(run.rewrites[n].module)))


def invalidating_rewrites(run: Step, message: str) -> list[Suspect]:
    """IR may be invalid between rewrites, so only the fault that the pass ends with counts."""

    def has_fault_after(number: int) -> bool:
        return any(f.message == message for f in find_faults(run.rewrites[number].module))

    return _rewrites(run, bisect(len(run.rewrites), has_fault_after))


def raising_rewrites(run: Step, error: Exception) -> list[Suspect]:
    """The last rewrite, if the error came out of it."""
    codes = (frame.f_code for frame, _ in traceback.walk_tb(error.__traceback__))
    places = {(code.co_filename, code.co_firstlineno) for code in codes} - {run.source}
    count = len(run.rewrites)
    is_inside = count and run.rewrites[-1].source in places
    return _rewrites(run, range(count - 1, count)) if is_inside else []


class Counters:
    """Runs one pass of a tool with only its first so many attempts at a pattern.

    Folds and the pass's own code run all the same, so they come before the first attempt here.
    """

    def __init__(self, run: Step) -> None:
        assert run.alone is not None
        self._tool, self._text = run.alone.with_flags(_ONE_THREAD), run.before_text

    def run(self, *flags: str) -> Outcome:
        return self._tool.run(self._text, *flags)

    def after(self, attempts: int) -> Outcome:
        counter = f"--mlir-debug-counter=apply-pattern-skip=0,apply-pattern-count={attempts}"
        return self.run(counter)

    def narrow(self, is_wrong: Callable[[Outcome], bool | None]) -> list[Suspect]:
        """None of the attempts if the fault is there without any, or if the tool has no log."""
        log = self.run("--log-actions-to=-")
        attempts = _ATTEMPT.findall(log.output)
        if not is_wrong(self.after(len(attempts))):  # a crash may lose the end of the log
            return []
        states = bisect(len(attempts) + 1, lambda count: is_wrong(self.after(count)))
        return [
            Suspect(n - 1, _NAMESPACE.sub("", attempts[n - 1][0]), attempts[n - 1][1] or None)
            for n in states
            if n
        ]
