"""The one constant fold, for every op that has scalar semantics."""

from __future__ import annotations

from itertools import repeat
from typing import TYPE_CHECKING, Any

from irkit import ir
from irkit.define import constant_of
from irkit.interpret.constants import elements_of
from irkit.interpret.errors import RunError
from irkit.interpret.numbers import to_bits
from irkit.interpret.scalars import kernel_of, scalars
from irkit.interpret.views import operand_views
from irkit.ir.elements import NUMBER_TYPES

if TYPE_CHECKING:
    from collections.abc import Sequence

    from irkit.rewrite.patterns import Folded

_POISON = "ub.poison"


def fold_constants(op: ir.Op) -> Folded:
    """op(c1, c2, ...) -> c"""
    is_open, poison = False, []
    for operand in op._operands:
        source = operand.op
        if source is None or not source.is_constant or (constant := constant_of(operand)) is None:
            is_open = True
        elif constant.mnemonic == _POISON:
            poison.append(constant)
    if (is_open and not poison) or not op._operands or not (function := scalars.find(op.name)):
        return None
    constants = list(map(constant_of, op._operands))
    if poison:
        views = zip(constants, operand_views(function, len(constants)), strict=True)
        spreads = any(constant in poison and not view.takes_poison for constant, view in views)
        return poison[:1] * len(op.results) if spreads else None
    columns = []
    for constant, operand in zip(constants, op.operands, strict=True):
        if getattr(constant, "type", None) is not operand.type:
            return None
        if not (column := elements_of(constant)):
            return None
        columns.append(column)
    count = max(map(len, columns))
    try:
        # A broken promise gives poison, and the plain result is one thing that poison may be.
        compute = kernel_of(op, trust_flags=True)
        rows = list(map(compute, *[c if len(c) == count else repeat(c[0]) for c in columns]))
    except RunError:
        return None
    results = [rows] if len(op.results) == 1 else list(zip(*rows, strict=True))
    folded = [_attribute(r.type, values) for r, values in zip(op.results, results, strict=True)]
    return None if None in folded else [attribute for attribute in folded if attribute is not None]


def _attribute(type: ir.Type, values: Sequence[Any]) -> ir.Attribute | None:
    element = ir.element_type(type)
    if None in values or not isinstance(element, NUMBER_TYPES):
        return None
    if isinstance(element, ir.FloatType):
        data = tuple([to_bits(value, element) for value in values])
        if type is element:
            return ir.FloatAttr(element, data[0])
    else:
        data = tuple(map(element.wrap, values))
        if type is element:
            return ir.IntegerAttr(element, data[0])
    is_static = isinstance(type, ir.VectorType | ir.TensorType) and type.is_static
    return ir.DenseElementsAttr(type, data) if is_static else None  # type: ignore[arg-type]
