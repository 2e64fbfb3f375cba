from __future__ import annotations

from collections.abc import Sequence

from irkit import ir
from irkit.define import (
    AffineScope,
    GraphRegions,
    Invalid,
    IsolatedFromAbove,
    NoRegionArguments,
    NoTerminator,
    Pure,
    SingleBlock,
    Symbol,
    SymbolTable,
    Value,
    attribute,
    kinds,
    region,
    variadic,
    variadic_returns,
)


class Module(
    AffineScope,
    IsolatedFromAbove,
    NoRegionArguments,
    SymbolTable,
    Symbol,
    NoTerminator,
    SingleBlock,
    GraphRegions,
    name="builtin.module",
):
    """The top of a file: a list of functions, globals and other modules.

    module @kernels { func.func private @f() }
    """

    body: ir.Region = region("one", key="bodyRegion")
    sym_name: str | None = attribute(kinds.SymbolName, default=None)
    sym_visibility: str | None = attribute(kinds.String, default=None)
    syntax = "($sym_name^)? attr-dict-with-keyword $body"
    default_dialect = "builtin"

    def verify(self) -> None:
        for key in self.extra_attributes:
            if "." not in key:
                raise Invalid(
                    f"can only contain attributes with dialect-prefixed names, found: '{key}'"
                )


class UnrealizedConversionCast(Pure, name="builtin.unrealized_conversion_cast"):
    """Stands where a partial lowering has changed a value's type but not yet all its users.

    %word = builtin.unrealized_conversion_cast %i : index to i64
    """

    inputs: Sequence[Value] = variadic()
    outputs: Sequence[Value] = variadic_returns()
    syntax = "($inputs^ `:` type($inputs))? `to` type($outputs) attr-dict"

    def verify(self) -> None:
        if not self.outputs:
            raise Invalid("expected at least one result for cast operation")
