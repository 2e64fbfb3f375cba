"""What `import irkit` offers for hunting a fault. Each imports what it needs when first called."""

from __future__ import annotations

import warnings
from collections.abc import Mapping
from contextlib import suppress
from typing import TYPE_CHECKING, Any, TypeGuard

from irkit import ir
from irkit.api import core
from irkit.api.arguments import (
    check_arguments,
    check_pipeline,
    module_and_pipeline,
    text_or_module,
)
from irkit.debug.progress import shown_under_cell
from irkit.present import holds_plan
from irkit.support import hooks

if TYPE_CHECKING:
    from collections.abc import Callable, Collection, Sequence

    from irkit.debug.hunt.blame.behavior import Runner
    from irkit.debug.hunt.blame.report import Blame
    from irkit.debug.hunt.compare import Comparable, Comparison
    from irkit.debug.hunt.leftovers import Leftovers
    from irkit.debug.hunt.reduce.failures import Fails
    from irkit.debug.hunt.reduce.progress import Progress
    from irkit.debug.hunt.reduce.results import ChangesResult
    from irkit.debug.hunt.why_not import Explanation
    from irkit.debug.tools.tool import Command
    from irkit.debug.trace.protocol import Trace
    from irkit.formats.substrait.engine import Engine, Tables

    Predicate = Callable[[ir.Op], object]


def blame(
    module: ir.Op | str | Trace,
    pipeline: str | None = None,
    entry: str = "main",
    args: Sequence[Any] = (),
    tool: Command | None = None,
    *,
    lower_with: str | None = None,
    check: Predicate | None = None,
    tolerance: float = 0.0,
    seed: int = 0,
    max_steps: int | None = None,
    timeout: float = 60,
    runner: Runner | None = None,
    tables: Tables | None = None,
) -> Blame | None:
    """The first step that changes what `entry` does, leaves invalid IR or crashes.

    None means that every pass was checked and is right. With no `args`, edge cases and random ones
    are tried. `lower_with` is a pipeline that takes each step down to IR that irkit can run, and
    `runner(text, entry, args)` gives the results of IR that it cannot. `check` judges a step's
    module in place of running it: true is right, and None not checked. A Substrait plan is judged
    by its rows on `tables`. A trace, such as a log's, stands for both module and pipeline.
    """
    options = {"check": check, "tolerance": tolerance, "seed": seed, "max_steps": max_steps}
    if isinstance(entry, Mapping) or isinstance(args, Mapping):
        raise TypeError("a plan's tables go in `tables=`")
    found = verdict(
        module,
        pipeline,
        entry,
        args,
        tool,
        lower_with,
        timeout,
        runner=runner,
        engine=_engine(tables),
        **options,
    )
    if found.kind != "right":
        return found
    if hooks.current_request():
        hooks.views().announce(found)
    elif found.compiled:
        warnings.warn(" ".join(found.compiled), stacklevel=2)
    return None


def _engine(tables: Tables | None) -> Engine | None:
    if tables is None:
        return None
    from irkit.formats.substrait.engine import Engine

    return Engine(tables)


def verdict(
    module: ir.Op | str | Trace,
    pipeline: str | None,
    entry: str,
    args: Sequence[Any],
    tool: Command | None,
    lower_with: str | None,
    timeout: float,
    **options: Any,
) -> Blame:
    """As `blame`, but a clean verdict is one too, with its evidence."""
    from irkit.debug.hunt.blame.examiner import Criteria
    from irkit.debug.hunt.blame.search import find_blame, judged_input
    from irkit.debug.tools.compilers import Passes, tool_for
    from irkit.debug.trace.protocol import Trace

    trace = None
    if isinstance(module, Trace) and pipeline is None:
        trace, module, pipeline = module, judged_input(module), ""
    module, pipeline = module_and_pipeline(module, pipeline)
    check_arguments(args)
    program = Passes(pipeline, tool_for(tool, timeout)).tool  # a misspelt pass is not to blame
    lower = Passes(lower_with, program) if lower_with else None
    criteria = Criteria(entry, args, lower, **options)
    if criteria.engine is None and criteria.check is None and _may_be_plan(module):
        criteria = criteria._replace(engine=_engine({}))  # which then names the missing table
    with shown_under_cell("Looking for the step at fault"):
        if trace is not None:
            return find_blame(module, trace, criteria)
        if tool is None:
            module = core.verified(module)
            return find_blame(module, core.trace(module, pipeline), criteria)
        return find_blame(module, core.trace(module, pipeline, tool, timeout), criteria)


def reduce(
    module: ir.Op | str,
    still_fails: Predicate | None = None,
    *,
    tool: Command | None = None,
    progress: bool | Callable[[Progress], object] = True,
) -> ir.Op:
    """A smaller valid module for which `still_fails` is true. An `irkit.Error` from it is false.

    A crash reproducer needs none: its pipeline must keep failing as it does, in `tool` if given.
    With `fails` or `changes_result` it ends with a report, which is then also their `.report`.
    """
    from irkit.debug.hunt.reduce import faults
    from irkit.debug.hunt.reduce.progress import ProgressLine
    from irkit.debug.hunt.reduce.reducer import Reducer
    from irkit.debug.tools.compilers import read

    module = text_or_module(module)
    if still_fails is None:
        _, pipeline = module_and_pipeline(module, None)
        if not (still_fails := fails(pipeline, tool))(read(module)):
            still_fails = changes_result(pipeline, tool=tool)
    makers: tuple[object, ...] = fails, changes_result
    if not callable(still_fails) or still_fails in makers:
        raise TypeError(
            "expected a function of a module, "
            "such as irkit.fails(pipeline) or irkit.changes_result(pipeline)"
        )
    if not callable(progress):
        progress = ProgressLine() if progress else lambda _: None
    if not isinstance(still_fails, faults.Predicate):
        still_fails = faults.UsersOwn(still_fails)
    fault = still_fails.fault_in(module := read(module))
    if holds_plan(module):
        from irkit.debug.hunt.reduce.plans import PLAN_EDITS

        fault.edits = PLAN_EDITS
    small, still_fails.report = Reducer(fault, progress).run()
    return small


def fails(
    pipeline: str,
    tool: Command | None = None,
    *,
    message: str = "",
    entry: str = "main",
    args: Sequence[Any] = (),
    timeout: float = 60,
) -> Fails:
    """For `reduce`: the pipeline crashes or reports an error, with `message` in it if given.

    If `entry` is defined at first, it stays so for as long as it is there.
    """
    from irkit.debug.hunt.reduce.failures import Fails
    from irkit.debug.tools.compilers import Passes, tool_for

    check_pipeline(pipeline)
    check_arguments(args)
    return Fails(Passes(pipeline, tool_for(tool, timeout)), message, entry, tuple(args))


def changes_result(
    pipeline: str,
    entry: str = "main",
    args: Sequence[Any] = (),
    tool: Command | None = None,
    *,
    lower_with: str | None = None,
    tolerance: float = 0.0,
    seed: int = 0,
    max_steps: int | None = None,
    timeout: float = 60,
    runner: Runner | None = None,
    tables: Tables | None = None,
) -> ChangesResult:
    """For `reduce`: `entry` is well defined, and does something else after the pipeline.

    With `tables`: a Substrait plan gives other rows on them after the pipeline.
    """
    from irkit.debug.hunt.blame.cases import LONG_RUN
    from irkit.debug.hunt.blame.examiner import Criteria
    from irkit.debug.hunt.reduce.results import ChangesResult
    from irkit.debug.tools.compilers import Passes, tool_for

    check_pipeline(pipeline)
    check_arguments(args)
    program = tool_for(tool, timeout)
    lower = Passes(lower_with, program) if lower_with else None
    options: dict[str, Any] = {"seed": seed, "tolerance": tolerance, "runner": runner}
    options |= {"max_steps": max_steps or LONG_RUN, "engine": _engine(tables)}

    def find(module: ir.Op, passes: str, args: Sequence[Any], tool: Command | None) -> Blame:
        return verdict(module, passes, entry, args, tool, lower_with, timeout, **options)

    criteria = Criteria(entry, tuple(args), lower, **options)
    if tables is None:
        return ChangesResult(Passes(pipeline, program), criteria, find)
    from irkit.debug.hunt.reduce.plans import ChangesRows

    return ChangesRows(Passes(pipeline, program), criteria, find)


def diff(a: Comparable, b: Comparable) -> Comparison:
    """Line up two modules, texts or plans, or two traces at the first pass where they part."""
    from irkit.debug.hunt.compare import compare
    from irkit.debug.trace.protocol import Trace

    a, b = (side if isinstance(side, Trace) else text_or_module(side) for side in (a, b))
    comparison = compare(a, b)
    if _may_be_plan(a) and _may_be_plan(b):
        from irkit.present.plan import plan_tree
        from irkit.present.plan.diff import PlanComparison

        with suppress(ir.Error):  # an invalid or huge plan is still compared as IR
            trees = [plan_tree(core.verified(side)) for side in (a, b)]
            return PlanComparison(comparison.stages, *trees)
    return comparison


def _may_be_plan(side: object) -> TypeGuard[ir.Op | str]:
    if isinstance(side, str):
        return "substrait.plan" in side
    return isinstance(side, ir.Op) and holds_plan(side)


def why_not(op: ir.Op, pipeline: str = "canonicalize") -> Explanation:
    """What each fold and pattern of the passes makes of an op as it stands. Nothing is changed."""
    from irkit.debug.hunt.why_not import explain
    from irkit.rewrite.pipeline import parse_pipeline

    if not isinstance(op, ir.Op):
        raise TypeError(
            f"expected an op of a module, not {type(op).__name__}; "
            "a step of a trace also takes a name, as in step.why_not('%x')"
        )
    check_pipeline(pipeline)
    return explain(op, parse_pipeline(pipeline))


def leftovers(module: ir.Op | str, legal: Collection[str] = ("llvm",)) -> Leftovers:
    """The ops and casts outside the `legal` dialects, and the passes that would take each."""
    from irkit.debug.hunt.leftovers import find_leftovers

    return find_leftovers(core.verified(module), [legal] if isinstance(legal, str) else legal)
