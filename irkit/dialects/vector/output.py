"""Printing at run time."""

from __future__ import annotations

from irkit import ir
from irkit.define import Constraint, Holds, Op, Value, attribute, kinds, optional
from irkit.dialects.vector.attributes import Punctuation

Printable = Constraint(
    "", lambda type: isinstance(type, ir.VectorType | ir.IntegerType | ir.IndexType | ir.FloatType)
)


class Print(Op, name="vector.print"):
    """Writes a scalar, a vector, a string or a punctuation mark to the standard output.

    vector.print %v : vector<4xf32>
    """

    source: Value | None = optional(Printable, default=None)
    punctuation: str = attribute(Punctuation, default="newline")
    string: str | None = attribute(kinds.String, key="stringLiteral", default=None)
    rules = (
        Holds(
            "`source` or `punctuation` are not set when printing strings",
            lambda op: op.string is None or (op.source is None and op.punctuation == "newline"),
        ),
    )
    syntax = """($source^ `:` type($source))?
        oilist(`str` $string | `punctuation` $punctuation) attr-dict"""
    effects = ir.WRITE
