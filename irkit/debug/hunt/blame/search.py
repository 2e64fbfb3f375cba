"""Goes through a trace for the first pass at fault."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from irkit import ir
from irkit.debug.hunt.blame.examiner import Examiner, Unjudgeable
from irkit.debug.hunt.blame.narrowing import (
    Counters,
    invalidating_rewrites,
    raising_rewrites,
    wrong_rewrites,
)
from irkit.debug.hunt.blame.report import Blame
from irkit.debug.hunt.blame.survey import Fault, Survey
from irkit.debug.trace.log.engine import TextPass
from irkit.debug.trace.log.snapshot import Snapshot
from irkit.debug.trace.protocol import Step, Trace
from irkit.define.verifier import find_faults
from irkit.interpret import RunError, UndefinedBehavior, Unsupported

if TYPE_CHECKING:
    from collections.abc import Sequence

    from irkit.debug.hunt.blame.examiner import Criteria, State
    from irkit.debug.tools.tool import Outcome

_NARROW_INDEX = re.compile(r"index-bitwidth=(16|32)")
_WHOLE_DUMPS = (
    "--mlir-print-ir-before-all --mlir-print-ir-after-all "
    "--mlir-print-ir-module-scope --mlir-disable-threading"
)


def find_blame(original: State, trace: Trace, criteria: Criteria) -> Blame:
    """Its kind is "right" only if the IR after every pass was judged, and is right."""
    found = Blame("not checked", trace, entry=criteria.entry)
    passes = trace.passes[:-1] if trace.error else trace.passes
    criteria = criteria._replace(is_index_narrow=_narrows_index(passes), may_compile=True)
    try:
        examine, first = _examiner(original, passes, criteria)
    except (RunError, Unjudgeable) as error:
        found.diagnostics = error.diagnostics
        if isinstance(error, UndefinedBehavior):
            found.kind = "undefined"
        elif isinstance(error, Unsupported) and error.op and not criteria.lower_with:
            error.diagnostics[0].suggest("give lower_with a pipeline that lowers it, or a runner")
        return _failure(found) if trace.error else found
    except ir.Error:
        if trace.error is None:
            raise
        return _failure(found)  # finding that needs no function to run
    survey = Survey(passes, examine, first)
    if (fault := survey.fault()) and not (trace.error and fault.verdict.status == "rounding"):
        found.unchecked = survey.doubts(fault.number)
        found.evidence, found.compiled = survey.relied_on, survey.compiled(fault.number)
        return _narrowed(found, fault, examine)
    if trace.error:
        return _failure(found)
    unrun = [ir.Diagnostic("the IR that it was given cannot be run")]
    found.unchecked = {n: unrun for n in range(first) if passes[n].inside is None} | survey.doubts()
    found.evidence, found.compiled = survey.evidence(), survey.compiled()
    found.diagnostics = next((why[1:] for why in found.unchecked.values() if why[1:]), ())
    if examine.runs and not any(case.is_telling for case in examine.runs.cases.kept):
        stop = examine.runs.cases.kept[0].expected.error
        found.diagnostics = stop.diagnostics if stop else ()
        found.evidence = ["Every case stops at an assertion, or gives only poison."]
    elif not found.unchecked:
        found.kind = "right"
    return found


def judged_input(trace: Trace) -> State:
    """The input of a trace that is already made. No verdict may rest on IR that is guessed."""
    for run in trace.passes:
        if run.inside is None and not (run.has_before and run.has_after and run.is_exact):
            if not (trace.error and run is trace.passes[-1] and run.has_before):
                error = ir.Diagnostic(f"the log does not hold all the IR around '{run.name}'")
                raise ir.Error(error.suggest(f"make it with {_WHOLE_DUMPS}"))
    is_printed = trace.passes and trace.passes[0].is_printed
    return trace.passes[0].before_text if is_printed else trace.input


def _narrows_index(passes: Sequence[Step]) -> bool:
    """The width of an index is the target's to choose, and a shader has 32 bits."""
    if any(_NARROW_INDEX.search(run.spelling) for run in passes):
        return True
    return any(run.lines_with("spirv.")[1] for run in passes[-1:])


def _examiner(original: State, passes: Sequence[Step], criteria: Criteria) -> tuple[Examiner, int]:
    """With the first pass that it can judge. That is a later one if the input cannot be run."""
    try:
        return Examiner(original, criteria), 0
    except Unsupported as error:
        if error.op is None:
            raise
        lacking = {error.op.name}
        for index, run in enumerate(passes):
            is_new = run.inside is None and run.changed
            if is_new and not any(run.lines_with(name)[1] for name in lacking):
                try:
                    return Examiner(original, criteria, run.state), index + 1
                except Unsupported as again:
                    lacking |= {again.op.name} if again.op else set()
                except ir.Error:
                    continue
        raise


def _narrowed(found: Blame, fault: Fault, examine: Examiner) -> Blame:
    index, verdict, lower = fault
    found.step = run = found.trace.passes[index]
    is_rounding = verdict.status == "rounding"
    found.kind = "check" if examine.criteria.check else "rounding" if is_rounding else "result"
    found.diagnostics, found.differences = verdict.diagnostics, verdict.differences
    if verdict.case is not None:
        found.args, found.expected, _ = verdict.case
        found.actual = verdict.actual

    def is_wrong(state: State) -> bool | None:
        status = examine(state, lower).status
        return None if status == "not checked" else status in ("wrong", verdict.status)

    start = found.trace.passes[0]
    if start.is_printed and start.has_before and is_wrong(start.before_text):
        found.kind, found.step = "tool", None
        return found
    found.pass_index = index
    if lower is None and index - 1 in found.unchecked and is_wrong(run.before_text) is None:
        return found  # there is no state known to be right to start from
    if run.is_printed and run.alone is None:
        return found
    if run.alone is None:
        found.suspects = wrong_rewrites(run, is_wrong)
        return _at_rewrite(found, run)
    counters = Counters(run)
    found.suspects = counters.narrow(lambda each: None if each.failed else is_wrong(each.output))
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
    if len(found.suspects) != 1 or found.kind not in ("result", "rounding", "check"):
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
