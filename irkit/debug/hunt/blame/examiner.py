"""Holds the IR of any step against the input."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from irkit import ir
from irkit.debug.hunt.blame.judges import Runs, Verdict, ask, not_checked
from irkit.debug.tools.compilers import Passes, read, read_foreign
from irkit.interpret.running import find_entry

if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

MAX_STEPS = 10_000_000


class Criteria(NamedTuple):
    entry: str = "main"
    args: Sequence[Any] = ()
    lower_with: Passes | None = None
    check: Callable[[ir.Op], object] | None = None
    seed: int = 0
    tolerance: float = 0.0
    max_steps: int | None = None


class Unjudgeable(ir.Error):
    """The input fails the user's own check."""


class Examiner:
    """Making one raises if the input gives nothing to hold other IR against."""

    def __init__(self, original: ir.Op | str, criteria: Criteria) -> None:
        entry, arguments, self._lower, check, seed, tolerance, max_steps = criteria
        lowered = read(self._lower(original) if self._lower else original)
        self._judge: Callable[[ir.Op], Verdict]
        if check is None:
            if isinstance(original, str):
                original = read_foreign(ir.Source(original, "<input>"), verify=False)
            signature = find_entry(original, entry).signature
            steps = max_steps or MAX_STEPS
            self._judge = Runs(
                lowered,
                entry,
                signature,
                arguments,
                seed=seed,
                tolerance=tolerance,
                max_steps=steps,
            )
            return
        self._judge = partial(ask, check)
        if (verdict := self._judge(lowered.clone())).status == "wrong":
            raise Unjudgeable("the input itself fails the check", *verdict.diagnostics)

    def __call__(self, state: ir.Op | str) -> Verdict:
        """IR that is not valid is not checked, and neither is IR that `lower_with` fails on."""
        try:
            module = read(self._lower(state) if self._lower else state)
        except ir.Error as error:
            return not_checked(error)
        return self._judge(module)
