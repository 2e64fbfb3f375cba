"""`one-shot-bufferize`: analyse all functions, insert the copies, then rewrite op by op."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irkit import ir
from irkit.define import Elementwise, Function, effects_of
from irkit.define.interfaces import ParallelUpdate
from irkit.dialects import bufferization, func
from irkit.ir import journal
from irkit.lowerings.buffers import models, tables  # noqa: F401 - `models` fills the tables
from irkit.lowerings.buffers.analysis.decisions import Decisions, refusal
from irkit.lowerings.buffers.analysis.flow import Flow, Use, touches_tensors
from irkit.lowerings.buffers.analysis.order import Order
from irkit.lowerings.buffers.buffer_types import BufferTypes
from irkit.lowerings.buffers.copies import insert_copies
from irkit.lowerings.buffers.interface import is_tensor
from irkit.lowerings.buffers.options import DYNAMIC, IDENTITY, INFERRED, Options, one_of
from irkit.lowerings.buffers.program import Program
from irkit.lowerings.buffers.rewriter import BufferRewriter
from irkit.passes.inline.call_graph import callees_first, own_ops
from irkit.rewrite import Declined, asked, define_pass, leave, step
from irkit.rewrite.rehearsal import Drive, stand_in

if TYPE_CHECKING:
    from collections.abc import Collection

    from irkit.ir.journal import Journal


def _function_groups(root: ir.Op, program: Program) -> list[list[Function]]:
    """The functions that call one another, each group after those that it calls."""
    callees: dict[Function, dict[Function, None]] = {}
    for function in root.walk():
        if isinstance(function, func.Func) and program.options.admits(function):
            callees[function] = {}
            for op in own_ops(function):
                if isinstance(op, func.Call):
                    callees[function][program.summaries.callee_of(op)] = None
    for op in root.walk() if callees else ():
        if isinstance(op, func.Call):
            program.calls.setdefault(program.summaries.callee_of(op), []).append(op)
    groups = list(callees_first(callees))
    for group in groups:
        if len(group) > 1 or group[0] in callees[group[0]]:
            program.summaries.recursive.update(group)
    return groups


def _analyse(root: ir.Op, program: Program, unanalysed: Collection[str] | None) -> list[Decisions]:
    """`unanalysed` names the functions that copy before each write; None is everything."""
    groups, found = _function_groups(root, program), []
    functions = {function for group in groups for function in group}

    def decide(unit: ir.Op) -> Decisions:
        flow = Flow(Order(unit, functions), program.options, program.summaries)
        is_named = isinstance(unit, func.Func) and unit.sym_name in (unanalysed or ())
        return Decisions(flow, always_copies=unanalysed is None or is_named)

    for group in groups:
        found += (decided := [decide(function) for function in group])
        for function, decisions in zip(group, decided, strict=True):
            assert isinstance(function, func.Func)
            program.summaries.add(function, decisions)
    return found if root in functions else [*found, decide(root)]


@step
def annotate_decisions(op: ir.Op, decisions: Decisions) -> None:
    """Each op says which of its operands are in place."""
    words = [
        "none" if not is_tensor(value) else "false" if Use(op, i) in decisions.copied else "true"
        for i, value in enumerate(op.operands)
    ]
    op.set_attribute("__inplace_operands_attr__", ir.ArrayAttr(tuple(map(ir.StringAttr, words))))


def _rewrite(
    decisions: Decisions, program: Program, units: Collection[ir.Op], changes: Journal
) -> dict[ir.Op, str]:
    """The ops that are left on tensors, each with the reason if a pattern gave one."""
    flow, root = decisions.flow, decisions.flow.order.root
    order = Order(root, units)
    rewriter = BufferRewriter(root, BufferTypes(flow, order), program)
    pending = [op for op in order.end if isinstance(op, ir.Op) and op is not root]
    pending = [op for op in pending if touches_tensors(op) and program.options.admits(op)]
    for op in filter(asked().__contains__, pending):
        if not flow.is_known(op):
            leave(op, "it is not Bufferizable, so nothing says how it uses its tensors")
    if rehearse := stand_in.get():
        rehearse(Drive([op for op in pending if flow.is_known(op)], tables.lowerings, rewriter))
        return {}
    left: dict[ir.Op, str] = {}
    for op in pending:  # which grows, since a pattern may make simpler ops on tensors
        if op.block is None or not touches_tensors(op):
            continue
        start, newest = len(changes), journal.next_id()
        patterns = tables.lowerings.matching(type(op)) if flow.is_known(op) else ()
        if not rewriter.apply_first(patterns, op, changes):
            is_declined = patterns and isinstance(rewriter.outcome, Declined)
            left[op] = rewriter.outcome.reason if is_declined else ""
            continue
        inserted = (x for kind, x, _, _ in journal.read(changes, start) if kind == journal.INSERT)
        made = [new for new in inserted if isinstance(new, ir.Op) and new.id > newest]
        made = [new for new in made if not isinstance(new, bufferization.Border)]
        pending += filter(touches_tensors, made)
        if made and op.block is None:
            program.successors[op] = made[-1]
    if isinstance(root, func.Func) and flow.is_known(root):
        if not rewriter.apply_first(tables.lowerings.matching(func.Func), root, changes):
            left[root] = rewriter.outcome.reason if isinstance(rewriter.outcome, Declined) else ""
    return {op: why for op, why in left.items() if op is root or root.contains(op)}


def _check_complete(left: dict[ir.Op, str]) -> None:
    for op, reason in left.items():
        if isinstance(op, bufferization.Border | ParallelUpdate) or not touches_tensors(op):
            continue
        if op.is_used or effects_of(op) != ir.NO_EFFECT or reason:
            advice = f"'{op.name}' is not Bufferizable; allow-unknown-ops leaves it on tensors"
            if isinstance(op, Elementwise):
                advice = "run convert-elementwise-to-linalg first"
            raise refusal(op, "op was not bufferized", None, reason or advice)


@define_pass("one-shot-bufferize")
def one_shot_bufferize(
    root: ir.Op,
    *,
    allow_return_allocs_from_loops: bool = False,
    allow_unknown_ops: bool = False,
    analysis_heuristic: str = "bottom-up",
    buffer_alignment: int = 64,
    bufferize_function_boundaries: bool = False,
    check_parallel_regions: bool = True,
    copy_before_write: bool = False,
    dialect_filter: tuple[str, ...] = (),
    function_boundary_type_conversion: str = INFERRED,
    no_analysis_func_filter: tuple[str, ...] = (),
    test_analysis_only: bool = False,
    unknown_type_conversion: str = DYNAMIC,
) -> None:
    """Give each tensor a buffer, and update it in place wherever no later read would notice."""
    if buffer_alignment < 0 or buffer_alignment.bit_count() > 1:
        raise ir.Error(f"'buffer-alignment' must be 0 or a power of two, not {buffer_alignment}")
    if copy_before_write and test_analysis_only:
        raise ir.Error("'copy-before-write' cannot be used with 'test-analysis-only'")
    if not bufferize_function_boundaries:
        if no_analysis_func_filter:
            raise ir.Error("'no-analysis-func-filter' requires 'bufferize-function-boundaries'")
    elif dialect_filter and "func" not in dialect_filter:
        raise ir.Error("'bufferize-function-boundaries' needs 'func' in the 'dialect-filter'")
    elif isinstance(root, func.Func):
        raise ir.Error("'bufferize-function-boundaries' changes calls too, so it runs on a module")
    boundary, unknown = function_boundary_type_conversion, unknown_type_conversion
    heuristic = one_of("analysis-heuristic", analysis_heuristic, "bottom-up", "top-down")
    options = Options(
        bufferize_function_boundaries,
        one_of("function-boundary-type-conversion", boundary, INFERRED, IDENTITY, DYNAMIC),
        one_of("unknown-type-conversion", unknown, IDENTITY, DYNAMIC),
        buffer_alignment or None,
        dialect_filter,
        heuristic == "top-down",
        check_parallel_regions,
        allow_return_allocs_from_loops,
    )
    for op in asked():
        if not (touches_tensors(op) or isinstance(op, Function)):
            leave(op, "it takes and gives no tensor")
        elif exclusion := options.exclusion(op):
            leave(op, exclusion)
    program, changes = Program(options), journal.active.get()
    changes = [] if changes is None else changes
    with journal.recording(changes):
        units = _analyse(root, program, None if copy_before_write else no_analysis_func_filter)
        if test_analysis_only:
            for decisions in units:
                for op in decisions.flow.ops:
                    if any(map(is_tensor, op.operands)):
                        annotate_decisions(op, decisions)
                    else:
                        leave(op, "test-analysis-only just annotates the ops that take tensors")
            return
        for decisions in units:
            if decisions.copied:
                types = BufferTypes(decisions.flow, decisions.flow.order)
                program.reasons |= insert_copies(decisions, types)
        left, roots = dict[ir.Op, str](), {decisions.flow.order.root for decisions in units}
        for decisions in units:
            left |= _rewrite(decisions, program, roots, changes)
    _check_complete({op: why for op, why in left.items() if why or not allow_unknown_ops})
