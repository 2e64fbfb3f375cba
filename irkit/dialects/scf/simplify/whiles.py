"""Patterns on `scf.while`, most of which use that the condition holds in the body."""

from __future__ import annotations

from irkit import ir
from irkit.dialects import arith, scf
from irkit.dialects.arith.matching import opposite
from irkit.dialects.scf.simplify.editing import only_yields, rebuilt, yielded
from irkit.rewrite import Rewrite, Rewriter, simplify


@simplify.add
def assume_condition(op: scf.While, rewriter: Rewriter) -> None:
    """A condition that is passed to the body is true there."""
    passed = zip(op.test.values, op.after.arguments, strict=True)
    copies = [copy for value, copy in passed if value is op.test.condition and copy.is_used]
    if copies:
        true = rewriter.emit(arith.Constant(ir.true))
        for copy in copies:
            copy.replace_uses(true)


@simplify.add
def assume_comparison(op: scf.While, rewriter: Rewriter) -> None:
    """while x < y { use(x < y, x >= y) } -> while x < y { use(true, false) }"""
    test = op.test.condition.op
    if type(test) is not arith.CmpI:
        return
    outcomes = {test.predicate: True, opposite(test.predicate): False}
    for value, copy in zip(op.test.values, op.after.arguments, strict=True):
        if value not in test.operands:
            continue
        repeated = tuple([copy if operand is value else operand for operand in test.operands])
        for user in reversed(copy.users):
            if (
                type(user) is arith.CmpI
                and user.operands == repeated
                and user.predicate in outcomes
            ):
                rewriter.replace(user, arith.Constant.of(ir.i1, outcomes[user.predicate]))


@simplify.add
def align_arguments(op: scf.While, rewriter: Rewriter) -> Rewrite:
    """A condition that passes on just its region's arguments passes them in their own order."""
    arguments, passed = op.before.arguments, tuple(op.test.values)
    if passed == arguments or len(passed) != len(arguments) or {*passed} != {*arguments}:
        return None
    op.test.values = arguments
    body, old = op.after.entry, op.after.arguments
    copies: dict[ir.Value, ir.Value] = {a: body.add_argument(a.type) for a in arguments}
    for value, copy in zip(passed, old, strict=True):
        copy.replace_uses(copies[value])
    body.erase_arguments(range(len(old)))
    new = rewriter.insert(rebuilt(op, ir.types_of(arguments)))
    results: dict[ir.Value, ir.Value] = dict(zip(arguments, new.results, strict=True))
    return [results[value] for value in passed]


@simplify.add
def move_if_into_body(op: scf.While, rewriter: Rewriter) -> Rewrite:
    """while { if c { A }; condition(c) } do { B } -> while { condition(c) } do { A; B }"""
    test, guard = op.test, op.test.prev
    if type(guard) is not scf.If or guard.condition is not test.condition:
        return None
    if not only_yields(guard.otherwise):
        return None
    moved, body = guard.then.entry, op.after.entry
    nested = [each for child in moved for each in child.walk("post")]
    needed = dict.fromkeys(v for each in nested for v in each.operands if v.block is test.block)
    copies = {value: body.add_argument(value.type) for value in needed}
    for each in nested:
        each.set_operands([copies.get(value, value) for value in each.operands])

    # The body gets what the first branch yields, and the loop's results what the second does.
    taken = dict(zip(guard.results, yielded(guard.then), strict=True))
    for value, copy in zip(test.values, body.arguments, strict=False):
        copy.replace_uses(taken.get(value, copy))
    test.values = [*test.values, *needed]
    with rewriter.at(body.first or body):
        rewriter.inline_body(moved)
    guard.replace_with(yielded(guard.otherwise))
    return rewriter.insert(rebuilt(op, ir.types_of(test.values))).results[: len(op.results)]
