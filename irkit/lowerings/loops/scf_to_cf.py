"""Structured control flow becomes blocks and branches."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irkit import ir
from irkit.define import constant_of
from irkit.dialects import arith, cf, scf
from irkit.lowerings.stepping import counter_may_wrap
from irkit.rewrite import Declined, PatternSet, Rewrite, Rewriter, Target, convert, define_pass

if TYPE_CHECKING:
    from collections.abc import Sequence

patterns = PatternSet()


def _split(op: ir.Op, rewriter: Rewriter) -> ir.Block:
    """Start a new block at `op`, and leave the rewriter at the end of the old one."""
    assert op.block is not None
    rewriter.go_to(op.block)
    return op.block.split(op)


def _replace_terminator(end: ir.Op, branch: ir.Op, rewriter: Rewriter) -> None:
    with rewriter.at(end):
        rewriter.insert(branch)
    end.erase()


def _inline(region: ir.Region, exit: ir.Block, rewriter: Rewriter) -> ir.Block:
    """Put a region's blocks before `exit`, with each yield going there. Returns the first."""
    entry = region.entry
    for block in region:
        if isinstance(end := block.terminator, scf.Yield):
            _replace_terminator(end, cf.Br(exit, end.values), rewriter)
    rewriter.inline_region(region, exit)
    return entry


def _receive(block: ir.Block, op: ir.Op) -> Sequence[ir.Value]:
    """Give a block an argument for each of an op's results."""
    arguments = [block.add_argument(result.type) for result in op.results]
    for argument in arguments:
        argument.locate_at(op)
    return arguments


def _loop_annotations(op: ir.Op) -> dict[str, ir.Attribute]:
    """LLVM expects a loop's annotations on its back edge."""
    return {
        key: value for key, value in op.attributes.items() if value.spell().startswith("#llvm.")
    }


def _step_of(op: scf.For, counter: ir.Value, rewriter: Rewriter) -> ir.Value:
    """It is cut short at the upper bound, if it could carry the counter around."""
    if counter.type is ir.index and constant_of(op.step) is None:
        return op.step  # as in MLIR, whose output for most loops this would change
    if not counter_may_wrap(op, counter.type.width, constant_of):
        return op.step
    return rewriter.emit(arith.MinUI(op.step, rewriter.emit(arith.SubI(op.upper, counter))))


@patterns.add
def lower_for(op: scf.For, rewriter: Rewriter) -> Rewrite:
    """for i = lo to hi step s { body } -> ^test(i): if i < hi { body; goto ^test(i + s) }"""
    exit, test, counter = _split(op, rewriter), op.body.entry, op.counter
    body, end = test.split(test.first), op.body.last.terminator
    rewriter.inline_region(op.body, exit)
    rewriter.insert(cf.Br(test, [op.lower, *op.inits]))
    with rewriter.at(end):
        stepped = rewriter.emit(arith.AddI(counter, _step_of(op, counter, rewriter)))
    back_edge = cf.Br(test, [stepped, *end.operands]).with_attributes(_loop_annotations(op))
    _replace_terminator(end, back_edge, rewriter)
    rewriter.go_to(test)
    goes_on = rewriter.emit(arith.CmpI("ult" if op.is_unsigned else "slt", counter, op.upper))
    rewriter.insert(cf.CondBr(goes_on, body, (), exit, ()))
    return test.arguments[1:]


@patterns.add
def lower_if(op: scf.If, rewriter: Rewriter) -> Rewrite:
    """if c { a } else { b } -> cond_br c, ^a, ^b; both go on to one block"""
    join = rest = _split(op, rewriter)
    if op.results:
        assert rest.region is not None
        join = rest.region.insert(ir.Block(), rest)
        with rewriter.at(join):
            rewriter.insert(cf.Br(rest))
    then = _inline(op.then, join, rewriter)
    otherwise = join if op.otherwise.is_empty else _inline(op.otherwise, join, rewriter)
    rewriter.insert(cf.CondBr(op.condition, then, (), otherwise, ()))
    return _receive(join, op)


@patterns.add
def lower_execute_region(op: scf.ExecuteRegion, rewriter: Rewriter) -> Rewrite:
    """execute_region { blocks } -> the blocks, in line"""
    rest = _split(op, rewriter)
    rewriter.insert(cf.Br(_inline(op.body, rest, rewriter)))
    return _receive(rest, op)


@patterns.add
def lower_index_switch(op: scf.IndexSwitch, rewriter: Rewriter) -> Rewrite:
    """index_switch i { regions } -> switch i, [blocks]"""
    rest = _split(op, rewriter)
    cases = [_inline(region, rest, rewriter) for region in op.case_regions]
    default = _inline(op.default, rest, rewriter)
    # MLIR 22 switches on the low 32 bits, which would take index 2**32 + 1 for case 1.
    flag = rewriter.emit(arith.IndexCast(op.selector, result_types=[ir.i64]))
    numbers = cf.case_values(ir.i64, op.cases)
    rewriter.insert(cf.Switch(flag, default, (), numbers, cases, [()] * len(cases)))
    return _receive(rest, op)


def _test_of(op: scf.While) -> scf.Condition:
    end = op.before.last.terminator
    assert isinstance(end, scf.Condition)
    return end


@patterns.add(benefit=2)
def lower_do_while(op: scf.While, rewriter: Rewriter) -> Rewrite:
    """while { body; condition(c) } do { yield } -> ^body: body; cond_br c, ^body, ^exit"""
    after = op.after.entry
    if after.first is not after.last or after.terminator.operands != after.arguments:
        return Declined("the second region does more than pass its arguments on")
    exit, body, test = _split(op, rewriter), op.before.entry, _test_of(op)
    rewriter.inline_region(op.before, exit)
    rewriter.insert(cf.Br(body, op.inits))
    back_edge = cf.CondBr(test.condition, body, test.values, exit, ())
    _replace_terminator(test, back_edge.with_attributes(_loop_annotations(op)), rewriter)
    return test.values


@patterns.add
def lower_while(op: scf.While, rewriter: Rewriter) -> Rewrite:
    """while { a; condition(c) } do { b } -> ^a: cond_br c, ^b, ^exit; ^b: br ^a"""
    exit, before, after = _split(op, rewriter), op.before.entry, op.after.entry
    test, end = _test_of(op), op.after.last.terminator
    rewriter.inline_region(op.before, exit)
    rewriter.inline_region(op.after, exit)
    rewriter.insert(cf.Br(before, op.inits))
    _replace_terminator(test, cf.CondBr(test.condition, after, test.values, exit, ()), rewriter)
    back_edge = cf.Br(before, end.operands).with_attributes(_loop_annotations(op))
    _replace_terminator(end, back_edge, rewriter)
    return test.values


@patterns.add
def lower_parallel(op: scf.Parallel, rewriter: Rewriter) -> Rewrite:
    """parallel (i, j) { body; reduce } -> for i { for j { body } }, carrying the reductions"""
    carried: Sequence[ir.Value] = op.inits
    loops: list[scf.For] = []
    for bounds in zip(op.lowers, op.uppers, op.steps, strict=True):
        body = ir.Region(ir.Block([ir.index, *ir.types_of(carried)]))
        loop = rewriter.insert(scf.For(*bounds, carried, body))
        if loops:
            rewriter.insert(scf.Yield(loop.results))
        loops.append(loop)
        carried = loop.carried
        rewriter.go_to(body.entry)
    reduce = op.body.entry.terminator
    rewriter.inline_block(op.body.entry, [loop.counter for loop in loops])
    reduced = [
        rewriter.inline_body(region.entry, (so_far, value))[0]
        for region, so_far, value in zip(reduce.regions, carried, reduce.operands, strict=True)
    ]
    reduce.erase()
    rewriter.insert(scf.Yield(reduced))
    return loops[0]


@patterns.add
def lower_forall(op: scf.Forall, rewriter: Rewriter) -> Rewrite:
    """forall (i, j) { body } -> parallel (i, j) { body }"""
    if op.shared:
        return Declined("it has shared tensors, which must be bufferized first")
    if not op.static_uppers:
        return rewriter.inline_body(op.body.entry)
    lowers, uppers, steps = (
        [rewriter.emit(arith.Constant.of(ir.index, b)) if isinstance(b, int) else b for b in bounds]
        for bounds in op.bounds
    )
    _replace_terminator(op.body.entry.terminator, scf.Reduce(), rewriter)
    loop = scf.Parallel(lowers, uppers, steps, (), op.body.take())
    return loop.with_attributes({k: v for k, v in op.attributes.items() if k == "mapping"})


@define_pass("convert-scf-to-cf")
def convert_scf_to_cf(op: ir.Op) -> None:
    """Turn loops and conditionals into blocks and branches."""
    structured = (
        scf.For,
        scf.Forall,
        scf.If,
        scf.IndexSwitch,
        scf.Parallel,
        scf.While,
        scf.ExecuteRegion,
    )
    convert(op, patterns, Target(illegal=structured, others=True), last_first=True)
