"""Loops and conditionals become SPIR-V's constructs. Results leave them through variables."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irkit import ir
from irkit.dialects import scf, spirv
from irkit.lowerings.spirv import from_arith, from_func, from_memref
from irkit.lowerings.spirv.rewriter import SpirvRewriter, lower_to_spirv, width_of
from irkit.lowerings.stepping import counter_may_wrap
from irkit.rewrite import Decline, Declined, PatternSet, Rewrite, define_pass

if TYPE_CHECKING:
    from collections.abc import Sequence

patterns = PatternSet()


def _declare_results(rewriter: SpirvRewriter) -> list[ir.Value]:
    """Check that the root can be lowered, and make a variable for each of its results."""
    rewriter.require_function()
    rewriter.checked()
    if any(isinstance(type, spirv.PointerType) for type in rewriter.result_types):
        raise Decline("a variable cannot hold a pointer")
    pointers = [spirv.PointerType(type, "Function") for type in rewriter.result_types]
    return [rewriter.emit(spirv.Variable("Function", result_types=[type])) for type in pointers]


def _store(variables: Sequence[ir.Value], values: Sequence[ir.Value], into: SpirvRewriter) -> None:
    for variable, value in zip(variables, values, strict=True):
        into.insert(spirv.Store(variable, value))


def _open(construct: spirv.Construct, rewriter: SpirvRewriter) -> tuple[ir.Block, ir.Block]:
    """Insert a construct, and give it its first block and its merge block."""
    body = rewriter.insert(construct).body
    entry, merge = body.insert(ir.Block()), body.insert(ir.Block())
    with rewriter.at(merge):
        rewriter.insert(spirv.Merge())
    return entry, merge


def _adopt(region: ir.Region, merge: ir.Block, rewriter: SpirvRewriter) -> list[ir.Value]:
    """Move a region's block in front of `merge`, and drop its terminator to go on from there.

    The result is what that terminator passed on.
    """
    block = region.entry
    rewriter.inline_region(region, merge)
    rewriter.convert_arguments(block)
    passed = [rewriter.converted(value) for value in block.terminator.operands]
    block.terminator.erase()
    rewriter.go_to(block)
    return passed


def _load_results(variables: Sequence[ir.Value], rewriter: SpirvRewriter) -> Rewrite:
    rewriter.go_to(rewriter.root)
    return [rewriter.emit(spirv.Load(variable)) for variable in variables[::-1]][::-1]  # as in MLIR


def _surely_runs(op: scf.For, rewriter: SpirvRewriter) -> bool:
    lower, upper = rewriter.constant_of(op.lower), rewriter.constant_of(op.upper)
    if not (isinstance(lower, ir.IntegerAttr) and isinstance(upper, ir.IntegerAttr)):
        return False
    return lower.unsigned < upper.unsigned if op.is_unsigned else lower.value < upper.value


@patterns.add
def lower_for(op: scf.For, rewriter: SpirvRewriter) -> Rewrite:
    """for i = a to b step s -> a loop whose header tests i < b, and whose body ends with i += s"""
    if width_of(op.counter.type) == 1:
        return Declined("SPIR-V has no arithmetic on booleans")
    variables, inits = _declare_results(rewriter), rewriter.operands[3:]
    lower, upper, step = [rewriter.extended(v, not op.is_unsigned) for v in op.operands[:3]]
    is_whole = not rewriter.is_widened(op.counter.type)
    may_wrap = is_whole and counter_may_wrap(op, width_of(lower.type), rewriter.constant_of)
    if not _surely_runs(op, rewriter):
        _store(variables, inits, rewriter)  # MLIR leaves them undefined after no trips
    entry, merge = _open(loop := spirv.Loop(loop_control=frozenset(), result_types=[]), rewriter)
    header = loop.body.insert(ir.Block(ir.types_of([lower, *inits])), merge)
    body, counter = op.body.entry, header.arguments[0]
    for old, new in zip(body.arguments, header.arguments, strict=True):
        new.name = old.name
        new.locate_at(old)
        rewriter.replace_value(old, new)
    body.erase_arguments(range(len(body.arguments)))
    passed = _adopt(op.body, merge, rewriter)
    _store(variables, passed, rewriter)
    if may_wrap:  # so the last step is cut short
        left = rewriter.make(spirv.ISub, upper, counter)
        step = rewriter.make(spirv.Select, rewriter.make(spirv.ULessThan, step, left), step, left)
    rewriter.insert(spirv.Branch(header, [rewriter.make(spirv.IAdd, counter, step), *passed]))
    rewriter.go_to(entry)
    rewriter.insert(spirv.Branch(header, [lower, *inits]))
    rewriter.go_to(header)
    goes_on = rewriter.make(spirv.ULessThan if op.is_unsigned else spirv.SLessThan, counter, upper)
    rewriter.insert(spirv.BranchConditional(goes_on, body, (), merge, ()))
    return _load_results(variables, rewriter)


@patterns.add
def lower_while(op: scf.While, rewriter: SpirvRewriter) -> Rewrite:
    """while { before } do { after } -> a loop with `before` as its header"""
    variables, before, after = _declare_results(rewriter), op.before.entry, op.after.entry
    entry, merge = _open(spirv.Loop(loop_control=frozenset(), result_types=[]), rewriter)
    condition, *passed = _adopt(op.before, merge, rewriter)
    _store(variables, passed, rewriter)
    again = _adopt(op.after, merge, rewriter)
    rewriter.insert(spirv.Branch(before, again))
    rewriter.go_to(before)
    rewriter.insert(spirv.BranchConditional(condition, after, passed, merge, ()))
    rewriter.go_to(entry)
    rewriter.insert(spirv.Branch(before, rewriter.operands))
    return _load_results(variables, rewriter)


@patterns.add
def lower_if(op: scf.If, rewriter: SpirvRewriter) -> Rewrite:
    """if c { a } else { b } -> a selection that branches on c"""
    variables, arms = _declare_results(rewriter), []
    entry, merge = _open(spirv.Selection(selection_control=frozenset(), result_types=[]), rewriter)
    for region in op.regions:
        arms.append(merge if region.is_empty else region.entry)
        if not region.is_empty:
            _store(variables, _adopt(region, merge, rewriter), rewriter)
            rewriter.insert(spirv.Branch(merge))
    rewriter.go_to(entry)
    rewriter.insert(spirv.BranchConditional(rewriter.operands[0], arms[0], (), arms[1], ()))
    return _load_results(variables, rewriter)


_WITH_CONTENTS = PatternSet(patterns, from_arith.patterns, from_func.patterns, from_memref.patterns)


@define_pass("convert-scf-to-spirv", toward="spirv")
def convert_scf_to_spirv(op: ir.Op) -> None:
    """Turn loops and conditionals into `spirv` ops, and also `arith`, `func` and `memref`."""
    lower_to_spirv(op, _WITH_CONTENTS)
