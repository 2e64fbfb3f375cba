from __future__ import annotations

from typing import Self

from irkit import ir
from irkit.define import ConstantLike, Terminator, Value, attribute, kinds, returns


class PoisonAttr(ir.Attribute, name="ub.poison"):
    """The constant that `ub.poison` produces."""


poison = PoisonAttr()
_PoisonValue = kinds.Kind("PoisonAttrInterface instance", (PoisonAttr, ir.OpaqueAttr))


class Poison(ConstantLike, name="ub.poison"):
    """A value that is harmless to carry, but undefined to branch on or to address with.

    %r = ub.poison : i32
    """

    value: ir.Attribute = attribute(_PoisonValue, default=poison)
    result: Value = returns()
    syntax = "attr-dict (`<` $value^ `>`)? `:` type($result)"

    @classmethod
    def materialize(cls, value: ir.Attribute, type: ir.Type) -> Self | None:
        return cls(result_types=[type]) if value is poison else None


class Unreachable(Terminator, name="ub.unreachable"):
    """Ends a block that the program promises never to run.

    ub.unreachable
    """

    syntax = "attr-dict"
