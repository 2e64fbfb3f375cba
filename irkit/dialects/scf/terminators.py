"""The ops that end the regions of loops and conditionals."""

from __future__ import annotations

from collections.abc import Sequence

from irkit.define import I1, HasParent, Pure, ReturnLike, Terminator, Value, operand, variadic


class Yield(Pure, ReturnLike, HasParent, name="scf.yield"):
    """Passes values to the next iteration, or out as the enclosing op's results.

    scf.execute_region -> i32 { scf.yield %a : i32 }
    """

    values: Sequence[Value] = variadic(key="results", default=())
    syntax = "attr-dict ($values^ `:` type($values))?"
    parents = ("scf.execute_region", "scf.for", "scf.if", "scf.index_switch", "scf.while")


class Condition(HasParent, Pure, Terminator, name="scf.condition"):
    """Decides whether an `scf.while` goes on. The values go to its body, or become its results.

    scf.while : () -> () { scf.condition(%c) } do { scf.yield }
    """

    condition: Value = operand(I1)
    values: Sequence[Value] = variadic(key="args", default=())
    syntax = "`(` $condition `)` attr-dict ($values^ `:` type($values))?"
    parents = ("scf.while",)
