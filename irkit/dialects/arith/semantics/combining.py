"""The kinds of reduction and of atomic update."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

from irkit import ir
from irkit.dialects.arith.semantics.floats import addf, maximumf, maxnumf, minimumf, minnumf, mulf
from irkit.dialects.arith.semantics.integers import (
    addi,
    andi,
    maxsi,
    maxui,
    minsi,
    minui,
    muli,
    ori,
    xori,
)
from irkit.interpret.numbers import rounder, signed, width_of
from irkit.interpret.scalars import kernel

if TYPE_CHECKING:
    from collections.abc import Callable


def _assign(old: Any | None, new: Any | None) -> Any:
    return new


_COMBINERS: dict[str, Callable[..., Any]] = {
    **{f.__name__: f for f in (addi, addf, muli, mulf, andi, xori, maxsi, maxui, minsi, minui)},
    **{f.__name__: f for f in (maximumf, minimumf, maxnumf, minnumf)},
    "ori": ori,
    "or": ori,
    "and": andi,
    "xor": xori,
    "assign": _assign,
    "maxs": maxsi,
    "maxu": maxui,
    "mins": minsi,
    "minu": minui,
}


def _combining_function(kind: str, type: ir.Type) -> Callable[..., Any]:
    return _COMBINERS.get(kind) or _COMBINERS[kind + "if"[isinstance(type, ir.FloatType)]]


def combiner(kind: str, type: ir.Type) -> Callable[[Any, Any], Any]:
    """The function for a kind of reduction or atomic update, as any dialect spells it."""
    return kernel(_combining_function(kind, type), (type, type), (type,))


def neutral(kind: str, type: ir.Type) -> Any:
    """What a reduction of nothing gives."""
    function, lowest = _combining_function(kind, type), -(1 << width_of(type) >> 1)
    if isinstance(type, ir.FloatType):
        floats: dict[object, float] = {
            mulf: 1.0,
            maximumf: -math.inf,
            minimumf: math.inf,
            addf: 0.0,
        }
        return rounder(type)(floats.get(function, math.nan))
    integers: dict[object, int] = {muli: 1, andi: -1, minui: -1, maxsi: lowest, minsi: ~lowest}
    return signed(integers.get(function, 0), width_of(type))
