"""Which step of a failed trace to hold responsible."""

from __future__ import annotations

from irkit.debug.trace.protocol import Trace
from irkit.define.verifier import find_faults

_MOST_OPS_TO_SEARCH = 5000
"""The search copies and verifies the module about a dozen times."""


def rewrites_at_fault(trace: Trace) -> list[int]:
    """Those of the last pass that raised the trace's error, or made the IR that it is about."""
    if trace.error is None or not (run := trace.passes[-1]).rewrites:
        return []
    from irkit.debug.hunt.blame.narrowing import invalidating_rewrites, raising_rewrites

    suspects, message = raising_rewrites(run, trace.error), run.diagnostics[0].message
    census = run.census()
    is_searched = not suspects and census and census.dialects.total() <= _MOST_OPS_TO_SEARCH
    if is_searched and message in (fault.message for fault in find_faults(run.module)):
        suspects = invalidating_rewrites(run, message)
    return [suspect.number for suspect in suspects]
