"""Cuts a function short at either end: values become its results, or its arguments."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from irkit import ir
from irkit.debug.hunt.blame.behavior import copy_with_aliasing
from irkit.debug.hunt.reduce.edits import erase_with_inputs, has_plain_type, set_inputs, users_of
from irkit.debug.hunt.reduce.trial import Draft
from irkit.define import Function
from irkit.interpret.running import run

if TYPE_CHECKING:
    from collections.abc import Sequence

    from irkit.debug.hunt.reduce.trial import Change, Trial

_MOST_ELEMENTS = 256
"""A constant that is larger than this reads better in the IR than in a command."""


def _statements(function: ir.Op | None) -> list[ir.Op]:
    """The ops of a function that is one block and that nothing calls, last first."""
    if function is None or not (has_plain_type(function) and function.regions[0].has_one_block):
        return []
    ops = function.children()[::-1]
    return ops if ops and ops[0].is_terminator and not users_of(function) else []


def _end_with(op: ir.Op, values: Sequence[ir.Value]) -> None:
    """Return them straight after the op."""
    function = op.parent
    assert isinstance(function, Function)
    end, *rest = function.children()[::-1]
    inputs = [value.op for value in end.operands if value.op]
    end.set_operands(values)
    signature = ir.FunctionType(function.signature.inputs, ir.types_of(values))
    function.set_attribute("function_type", signature)
    function.set_attribute("res_attrs", None)
    for later in rest[: rest.index(op)] if op is not end else ():
        inputs += [value.op for inner in later.walk() for value in inner.operands if value.op]
        later.erase()
    for each in inputs:
        if each.block is not None and not each.has_recursive_effects and not each.own_effects():
            erase_with_inputs(each)


def _return_early(op: ir.Op, value: ir.Value, draft: Draft) -> None:
    assert value.op is not None
    _end_with(draft.copies[op], [draft.copies[value.op].results[value.index]])


def _return_nothing(op: ir.Op, draft: Draft) -> None:
    _end_with(draft.copies[op], [])


def early_returns(trial: Trial) -> list[Change]:
    """For a result, or for a buffer that an op has written, in place of printing it."""
    moves: list[Change] = []
    for op in _statements(trial.function)[::-1]:
        written = [] if op.results else [x for inner in op.walk() for x in inner.operands]
        if not op.is_terminator:
            written = [x for x in written if isinstance(x.type, ir.BaseMemRefType)]
        for value in dict.fromkeys([*op.results, *written]):
            if value.op and value.op.parent is op.parent and not value.op.is_constant:
                moves.append(partial(_return_early, op, value))
        if op.is_terminator and op.operands:
            moves.append(partial(_return_nothing, op))
    return moves


def _values_at(trial: Trial, op: ir.Op) -> tuple[Any, ...]:
    probe = Draft(trial)
    _end_with(probe.copies[op], probe.copies[op].results)
    arguments = copy_with_aliasing(trial.arguments or ())
    return run(probe.module, trial.entry, *arguments, max_steps=trial.max_steps).values


def _take_as_arguments(trial: Trial, op: ir.Op, draft: Draft) -> None:
    values, copy = _values_at(trial, op), draft.copies[op]
    function = copy.parent
    assert isinstance(function, Function)
    for value in values:
        is_poison = value is None or np.ma.is_masked(value)
        if is_poison or (op.is_constant and np.size(value) > _MOST_ELEMENTS):
            return
    for result, value in zip(copy.results, values, strict=True):
        parameter = function.regions[0].entry.add_argument(result.type)
        result.replace_uses(parameter)
        draft.values[parameter] = value
    set_inputs(function)
    erase_with_inputs(copy)


def late_starts(trial: Trial) -> list[Change]:
    """The entry is given what an op computed."""
    ops = _statements(trial.function) if trial.arguments is not None else []
    return [partial(_take_as_arguments, trial, op) for op in ops if op.is_used]
