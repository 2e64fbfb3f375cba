"""What an op means does not depend on what its annotations or fields are called."""

from __future__ import annotations

from typing import Optional

import pytest

import irkit
from irkit import ir
from irkit.define import ConstantLike, Pure, Value, attribute, kinds, operand, returns
from irkit.dialects.arith.attributes import Overflow
from irkit.interpret import Unsigned, scalar
from irkit.interpret.constant_folding import fold_constants
from irkit.rewrite import folds

Natural = Unsigned
NotUnsigned = NoneSuch = int
Maybe = Optional[int]  # noqa: UP045
Count = int


class Binary(Pure):
    a: Value = operand()
    b: Value = operand()
    out: Value = returns()


class Mix(Binary, name="spelling.mix"):
    wrap: frozenset[str] = attribute(Overflow, default=())


class Number(ConstantLike, name="spelling.number"):
    number: ir.Attribute = attribute(kinds.Kind("a number", ir.IntegerAttr))
    out: Value = returns()


class Row(ir.Type, name="spelling.row"):
    length: Count
    limit: Maybe


def program(a="%x", b="%y", properties=""):
    return f"""func.func @main(%x: i8, %y: i8) -> i8 {{
      %poison = ub.poison : i8
      %six = "spelling.number"() <{{number = 6 : i8}}> : () -> i8
      %r = "spelling.mix"({a}, {b}) {properties} : (i8, i8) -> i8
      return %r : i8
    }}""".replace("      %six", "// " * ("%six" not in (a, b)) + "%six")


def test_aliases_are_resolved():
    Local = Unsigned

    @scalar(Mix)
    def average(a: Natural, b: Local) -> int:
        return (a + b) // 2

    assert irkit.run(program(), "main", 200, 250).values == (225 - 256,)

    @scalar(Mix)
    def signed_average(a: NotUnsigned, b: NoneSuch) -> int:
        return (a + b) // 2

    assert irkit.run(program(), "main", 200, 10).values == (-23,)
    assert irkit.run(program(b="%poison"), "main", 1, 1).values == (None,)


def test_an_annotation_that_cannot_be_resolved_is_refused():
    @scalar(Mix)
    def first(a: Missing, b: int) -> int:  # noqa: F821
        return a

    with pytest.raises(irkit.Error, match="`Missing`, which is not defined"):
        irkit.run(program(), "main", 1, 1)


def test_flags_are_known_by_their_class():
    scalar(Mix)(lambda a, b: a + b)
    flagged = program(properties="<{wrap = #arith.overflow<nsw>}>")
    assert [irkit.run(x, "main", 100, 100).values for x in (program(), flagged)] == [
        (-56,),
        (None,),
    ]


def test_folds_know_constants_and_poison_by_their_interfaces():
    @scalar(Mix)
    def either(a: int, b: Maybe) -> int:
        return a + (b or 0)

    folds.add(root=Mix)(fold_constants)
    assert "constant 12" in str(irkit.apply(program("%six", "%six"), "canonicalize"))
    assert "spelling.mix" in str(irkit.apply(program(b="%poison"), "canonicalize"))
    assert "spelling.mix" not in str(irkit.apply(program(a="%poison"), "canonicalize"))


def test_a_parameter_may_be_annotated_with_an_alias():
    module = irkit.parse("func.func private @f(!spelling.row<3, ?>)")
    assert module.children()[0].signature.inputs == (Row(3, None),)
