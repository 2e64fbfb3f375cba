"""Names such as `%c66_i8` and `%true`, which say what their value is."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from irkit import ir

if TYPE_CHECKING:
    from collections.abc import Hashable

_TELLING = re.compile(
    r"%(?:(true|false)|(?:c|idx)(-?[0-9]+)(?:_([su]?i[0-9]+))?|cst(-?[0-9]+)_([su]?i[0-9]+))(?:_[0-9]+)*"
)


def is_telling(name: str) -> bool:
    return _TELLING.fullmatch(name) is not None


def gist(constant: ir.Attribute) -> Hashable:
    """What a lowering keeps of a constant, though it may change its type."""
    return str(constant.value) if isinstance(constant, ir.IntegerAttr | ir.FloatAttr) else constant


def lies(name: str, constant: ir.Attribute | None) -> bool:
    """For a value that equals `constant`, or that is not known to equal any."""
    if not (told := _TELLING.fullmatch(name)):
        return False
    if not isinstance(constant, ir.IntegerAttr):
        return True
    if told[1]:
        return constant.type is not ir.i1 or bool(constant.value) != (told[1] == "true")
    type = told[3] or told[5]
    return constant.value != int(told[2] or told[4]) or type not in (None, constant.type.asm)
