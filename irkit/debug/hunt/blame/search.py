"""Goes through a trace for the first pass at fault."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irkit import ir
from irkit.debug import progress
from irkit.debug.hunt.blame.examiner import Examiner, Unjudgeable
from irkit.debug.hunt.blame.judges import RIGHT
from irkit.debug.hunt.blame.narrowing import (
    Counters,
    invalidating_rewrites,
    raising_rewrites,
    wrong_rewrites,
)
from irkit.debug.hunt.blame.report import Blame
from irkit.debug.trace.log.engine import TextPass
from irkit.debug.trace.log.snapshot import Snapshot
from irkit.debug.trace.protocol import Step, Trace
from irkit.define.verifier import find_faults
from irkit.interpret import RunError, UndefinedBehavior, Unsupported

if TYPE_CHECKING:
    from irkit.debug.hunt.blame.examiner import Criteria
    from irkit.debug.tools.tool import Outcome


def find_blame(original: ir.Op | str, trace: Trace, criteria: Criteria) -> Blame | None:
    """None only if the IR after every pass was judged, and is right."""
    try:
        examine = Examiner(original, criteria)
    except (RunError, Unjudgeable) as error:
        found = Blame("not checked", trace, diagnostics=error.diagnostics)
        if isinstance(error, UndefinedBehavior):
            found.kind = "undefined"
        elif isinstance(error, Unsupported) and error.op and not criteria.lower_with:
            error.diagnostics[0].suggest("give lower_with a pipeline that lowers this op")
        return _failure(found) if trace.error else found
    except ir.Error:
        if trace.error is None:
            raise
        return _failure(Blame("error", trace))  # finding that needs no function to run
    found, verdict = Blame("not checked", trace), RIGHT
    for index, run in enumerate(trace.passes):
        progress.report(f"Checking {run.name}", index, len(trace.passes))
        if trace.error and index == len(trace.passes) - 1:
            return _failure(found)
        if run.inside is not None:  # the IR need not be right until the outer pass ends
            continue
        if index == 0 or run.changed or trace.passes[index - 1].inside:
            verdict = examine(run.state)
        if verdict.status == "not checked":
            found.unchecked[index] = verdict.diagnostics
        elif verdict.status == "wrong":
            found.kind, found.pass_index = "check" if criteria.check else "result", index
            found.diagnostics, found.differences = verdict.diagnostics, verdict.differences
            if verdict.case is not None:
                found.args, found.expected, _ = verdict.case
                found.actual = verdict.actual
            return _narrowed(found, run, examine)
    return found if found.unchecked else None


def _narrowed(found: Blame, run: Step, examine: Examiner) -> Blame:
    found.step = run
    if found.pass_index and found.pass_index - 1 in found.unchecked:
        return found  # there is no state known to be right to start from
    if run.is_printed and run.alone is None:
        return found
    if run.alone is None:
        found.suspects = wrong_rewrites(run, examine)
        return _at_rewrite(found, run)
    counters = Counters(run)
    found.suspects = counters.wrong_attempts(examine)
    return _at_attempt(found, run, counters)


def _failure(found: Blame) -> Blame:
    """Blame the pass that ended the trace."""
    error, run = found.trace.error, found.trace.passes[-1]
    assert error is not None
    found.pass_index, found.step = len(found.trace.passes) - 1, run
    found.diagnostics, found.unchecked = run.diagnostics, {}
    if run.alone is not None:
        return _tool_failure(found, run)
    if run.is_printed:
        found.kind = "crash" if " crashed " in run.diagnostics[0].message else "error"
        return found
    if not isinstance(error, ir.Error):
        found.kind, found.suspects = "crash", raising_rewrites(run, error)
    elif suspects := raising_rewrites(run, error):
        found.kind, found.suspects = "error", suspects
    elif (message := run.diagnostics[0].message) in (f.message for f in find_faults(run.module)):
        found.kind, found.suspects = "verifier", invalidating_rewrites(run, message)
    else:
        found.kind = "error"
    return _at_rewrite(found, run)


def _tool_failure(found: Blame, run: Step) -> Blame:
    counters = Counters(run)
    whole = counters.run()

    def first_error(outcome: Outcome) -> str | None:
        return next((d.message for d in outcome.diagnostics() if d.severity == "error"), None)

    if whole.crashed or whole.status is None:
        found.kind = "crash"
    elif whole.failed and not counters.run("--verify-each=false").failed:
        found.kind = "verifier"
    else:
        found.kind = "error"
    # With patterns held back, a conversion that is merely stuck fails in the same words.
    if found.kind != "error" and whole.status is not None:
        found.suspects = counters.narrow(lambda each: first_error(each) == first_error(whole))
    return _at_attempt(found, run, counters)


def _at_rewrite(found: Blame, run: Step) -> Blame:
    if found.suspects:
        found.step = run.rewrites[found.suspects[0].number]
    return found


def _at_attempt(found: Blame, run: Step, counters: Counters) -> Blame:
    """Split the pass around the attempt at fault, so that the stepper can show it by itself."""
    if len(found.suspects) != 1 or found.kind not in ("result", "check"):
        return found
    number, pattern, root = found.suspects[0]
    outcomes = counters.after(number), counters.after(number + 1)
    if any(outcome.failed for outcome in outcomes):
        return found
    before, after = (_Printed(outcome.output) for outcome in outcomes)
    found.step = step = TextPass(run.name, pattern, before, after)
    step.equation = f"Applied to `{root}`, with the folds that follow from it."
    found.split = [
        TextPass(run.name, f"{run.spelling}, at first", _Printed(run.before_text), before),
        step,
        TextPass(run.name, f"{run.spelling}, the rest", after, _Printed(run.text)),
    ]
    return found


class _Printed(Snapshot):
    def __init__(self, text: str) -> None:
        self.source, self.size = ir.Source(text), len(text)
