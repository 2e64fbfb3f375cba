"""Checks the `llvm.` attributes on a function's arguments and results."""

from __future__ import annotations

from irkit import ir
from irkit.define import Invalid
from irkit.dialects.llvm import types
from irkit.dialects.llvm.metadata import names

_UNIT, _TYPE = (ir.UnitAttr, "a unit"), (ir.Type, "a type")
_NUMBER = ir.IntegerAttr, "an integer"
_POINTER, _INTEGER = (types.PointerType, "pointer"), (ir.IntegerType, "integer")

_RULES = {
    f"llvm.{name}": (holds, applies_to)
    for names, holds, applies_to in [
        ("noalias readonly readnone writeonly nest nocapture nofree nonnull", _UNIT, _POINTER),
        ("sret byval byref elementtype inalloca preallocated", _TYPE, _POINTER),
        ("signext zeroext", _UNIT, _INTEGER),
        ("align dereferenceable dereferenceable_or_null", _NUMBER, _POINTER),
        ("noundef inreg returned", _UNIT, None),
        ("alignstack", _NUMBER, None),
    ]
    for name in names.split()
}
_FOR_ARGUMENTS_ONLY = frozenset(
    f"llvm.{name}"
    for name in names(
        """allocalign allocptr byval byref inalloca nest nocapture nofree preallocated readnone
    readonly returned alignstack sret writeonly"""
    )
)


def check_argument(attributes: ir.DictionaryAttr, type: ir.Type) -> None:
    for key, value in attributes.mapping.items():
        if key not in _RULES:
            continue
        (holder, noun), target = _RULES[key]
        if not isinstance(value, holder):
            raise Invalid(f'"{key}" should be {noun} attribute', bare=True)
        if target and types.is_compatible(type) and not isinstance(type, target[0]):
            raise Invalid(f'"{key}" attribute attached to non-{target[1]} LLVM type', bare=True)


def check_result(attributes: ir.DictionaryAttr, type: ir.Type) -> None:
    for key in attributes.mapping:
        if key in _FOR_ARGUMENTS_ONLY:
            raise Invalid(f'"{key}" is not a valid result attribute', bare=True)
    check_argument(attributes, type)
