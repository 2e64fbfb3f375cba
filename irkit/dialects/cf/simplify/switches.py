"""Patterns on `cf.switch`."""

from __future__ import annotations

from irkit import ir
from irkit.define import integer_of
from irkit.dialects import cf
from irkit.dialects.cf.ops import case_values
from irkit.dialects.cf.simplify.edges import (
    Destination,
    destination,
    only_edge_into,
    past_empty_blocks,
)
from irkit.rewrite import Rewrite, Rewriter, simplify

Cases = list[tuple[int, Destination]]


def _numbers(op: cf.Switch) -> tuple[int, ...]:
    return () if op.case_values is None else op.case_values.expanded()


def _cases(op: cf.Switch) -> Cases:
    rows = zip(_numbers(op), op.case_dests, op.case_arguments, strict=True)
    return [(number, Destination(block, tuple(values))) for number, block, values in rows]


def _switch(op: cf.Switch, default: Destination, cases: Cases) -> ir.Op | None:
    """A switch on the same flag, or None if it would be no different."""
    if default == destination(op, 0) and cases == _cases(op):
        return None
    numbers = case_values(op.flag.type, [number for number, _ in cases])
    blocks, arguments = [to.block for _, to in cases], [to.arguments for _, to in cases]
    return cf.Switch(op.flag, *default, numbers, blocks, arguments)


def _jump_for(op: cf.Switch, flag: int) -> ir.Op:
    return cf.Br(*next((to for number, to in _cases(op) if number == flag), destination(op, 0)))


@simplify.add
def take_only_edge(op: cf.Switch, rewriter: Rewriter) -> Rewrite:
    """switch x [default: ^a] -> br ^a"""
    return None if op.case_dests else cf.Br(*destination(op, 0))


@simplify.add
def drop_default_cases(op: cf.Switch, rewriter: Rewriter) -> Rewrite:
    """switch x [default: ^a, 1: ^a, 2: ^b] -> switch x [default: ^a, 2: ^b]"""
    default = destination(op, 0)
    return _switch(op, default, [(number, to) for number, to in _cases(op) if to != default])


@simplify.add
def take_known_case_edge(op: cf.Switch, rewriter: Rewriter) -> Rewrite:
    """switch 1 [default: ^a, 1: ^b] -> br ^b"""
    flag = integer_of(op.flag)
    return None if flag is None else _jump_for(op, flag)


@simplify.add
def skip_empty_cases(op: cf.Switch, rewriter: Rewriter) -> Rewrite:
    """switch x [1: ^a]; ^a: br ^b -> switch x [1: ^b]"""
    cases = [(number, past_empty_blocks(to)) for number, to in _cases(op)]
    return _switch(op, past_empty_blocks(destination(op, 0)), cases)


@simplify.add
def repeat_earlier_case(op: cf.Switch, rewriter: Rewriter) -> Rewrite:
    """After a switch on the same flag, only the cases that can lead here are left."""
    earlier, position = only_edge_into(op.block) or (None, 0)
    if type(earlier) is not cf.Switch or earlier.flag is not op.flag or earlier is op:
        return None
    if position:
        return _jump_for(op, _numbers(earlier)[position - 1])
    excluded = set(_numbers(earlier))
    return _switch(op, destination(op, 0), [case for case in _cases(op) if case[0] not in excluded])
