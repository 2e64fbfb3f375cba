"""Writes an elementwise op out in a hot loop, from the scalar function that defines it.

The function is traced on terms. Its kernel is still called for poison, for NaNs, and wherever
tracing gives no expression, so only the common case is stated here.
"""

from __future__ import annotations

from contextlib import nullcontext
from functools import partial
from typing import TYPE_CHECKING

from irkit import ir
from irkit.define.enums import promises_of
from irkit.interpret.numbers import signed_bounds, width_of
from irkit.interpret.scalars import (
    BROKEN_BY,
    fields_of,
    fit,
    inlined,
    kernel_of,
    keyword_values,
    scalars,
)
from irkit.interpret.terms import Term, bounds_of, lies_in, spelled, ways_through
from irkit.interpret.views import Reading, View, operand_views, views_of

if TYPE_CHECKING:
    from collections.abc import Sequence

    from irkit.interpret.compiler import Compiler

_WIDEST = 128
_EXACT = 1 << 53
"""Integers up to this are exact as doubles."""


def _read(code: Compiler, value: ir.Value, view: View) -> Term | int:
    term, mask = code.term(value), (1 << width_of(value.type)) - 1
    return term & mask if view.reading is Reading.UNSIGNED and not lies_in(term, 0, mask) else term


def emit_inline(op: ir.Op, code: Compiler) -> bool:
    """False, with no line added, if the op has to call its kernel."""
    function, inputs = scalars.find(op.name), ir.types_of(op.operands)
    if function is None or function not in inlined or len(op.results) != 1:
        return False
    result, flags = op.results[0], promises_of(op)
    call = code.call(kernel_of(op), *op.operands)
    if max(map(width_of, [*inputs, result.type])) > _WIDEST or flags & BROKEN_BY.keys():
        return False
    views, returned = operand_views(function, len(inputs)), views_of(function)["return"]
    operands = [_read(code, *pair) for pair in zip(op.operands, views, strict=True)]
    is_exact = isinstance(inputs[0], ir.FloatType) or lies_in(operands[0], -_EXACT, _EXACT)
    if isinstance(result.type, ir.FloatType) and returned.reading is Reading.NUMBER:
        if result.type not in (ir.f32, ir.f64) or not is_exact:
            return False
    keywords = keyword_values(function, inputs, [result.type], fields_of(op, function))
    ways = ways_through(partial(function, **keywords), operands) or []
    plain = [(way.conditions, way.result) for way in ways if way.result is not None]
    if not plain:
        return False

    pairs = zip(op.operands, views, strict=True)
    numbers = [value for value, view in pairs if view.reading is not Reading.UNTOUCHED]
    poison = code.is_poison(numbers)
    branches: list[tuple[str, Term | int | None]] = [(poison, None)] if poison else []
    branches += [(" and ".join(conditions), term) for conditions, term in plain]
    branches += [("", None)] * (len(plain) < len(ways))
    for position, (test, term) in enumerate(branches):
        is_last = position == len(branches) - 1
        header = "else" if is_last else f"elif {test}" if position else f"if {test}"
        with code.block(header) if len(branches) > 1 else nullcontext():
            if term is None:
                code.give(call)
            else:
                _give(code, term, returned, call)
    if signed_bounds(result.type) and len(plain) == len(ways) and len(numbers) == len(views):
        _note_facts(code, [term for _, term in plain], is_defined=not poison)
    return True


def _broken_flags(code: Compiler, term: Term | int) -> list[str]:
    """Tests, one of which holds if `nsw` or `nuw` is broken."""
    op, name = code.op, code[code.op.results[0]]
    flags, (low, high) = promises_of(op), signed_bounds(op.results[0].type) or (0, 0)
    if not flags & {"nsw", "nuw"}:
        return []
    low, unsigned = (0, op.operands) if "nuw" in flags else (low, ())
    signs = [f"{code[x]} < 0" for x in unsigned if not lies_in(code.term(x), 0, 1 << _WIDEST)]
    return signs + [f"not {low} <= {name} <= {high}"] * (not lies_in(term, low, high))


def _give(code: Compiler, term: Term | int, returned: View, call: str) -> None:
    result = code.op.results[0]
    name, doubts = code[result], _broken_flags(code, term)
    if returned.reading is Reading.UNTOUCHED:
        code.give(spelled(term))
    elif isinstance(result.type, ir.FloatType):
        if result.type is ir.f32:
            cell = code.bind("single", code.machine.single)
            code.add(f"{cell}[0] = {spelled(term)}; {name} = {cell}[0]")
        else:
            is_float = isinstance(code.op.operands[0].type, ir.FloatType)
            code.give(spelled(term) if is_float else f"float({spelled(term)})")
        doubts = [f"{name} != {name}"]
    else:
        code.give(spelled(term))
        if not doubts and not lies_in(term, *signed_bounds(result.type) or (0, -1)):
            fit(code, name, result.type, returned, [])
    if doubts:
        code.add(f"if {' or '.join(doubts)}: {name} = {call}")


def _note_facts(code: Compiler, terms: Sequence[Term | int], is_defined: bool) -> None:
    result = code.op.results[0]
    if all(lies_in(term, *signed_bounds(result.type) or (0, -1)) for term in terms):
        ends = [end for term in terms for end in bounds_of(term) or ()]
        code.facts.bounds[code[result]] = min(ends), max(ends)
    if is_defined and not any(_broken_flags(code, term) for term in terms):
        code.facts.defined.add(code[result])
