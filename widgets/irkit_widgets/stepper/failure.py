"""Which step of a failed trace to hold responsible."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irkit.debug.trace.journal.engine import PassRun
from irkit.define.verifier import find_faults

if TYPE_CHECKING:
    from irkit.debug.trace.protocol import AnyTrace

_MOST_OPS_TO_SEARCH = 5000
"""The search copies and verifies the module about a dozen times."""


def rewrites_at_fault(trace: AnyTrace) -> list[int]:
    """Those of the last pass that raised the trace's error, or made the IR that it is about."""
    if trace.error is None or not isinstance(run := trace.passes[-1], PassRun) or not run.rewrites:
        return []
    from irkit.debug.hunt.blame.narrowing import invalidating_rewrites, raising_rewrites

    suspects, message = raising_rewrites(run, trace.error), run.diagnostics[0].message
    is_searched = not suspects and run.census.dialects.total() <= _MOST_OPS_TO_SEARCH
    if is_searched and message in (fault.message for fault in find_faults(run.module)):
        suspects = invalidating_rewrites(run, message)
    return [suspect.number for suspect in suspects]
