"""Calls of scalar, aggregate and window functions."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irkit import ir
from irkit.define import attribute, kinds, optional, variadic
from irkit.dialects.substrait import types
from irkit.dialects.substrait.base import (
    UNREPEATABLE,
    Expression,
    SubstraitOp,
    SymbolUser,
    is_boolean,
)
from irkit.dialects.substrait.plan import ExtensionFunction, Plan
from irkit.dialects.substrait.syntax import Encoding, Keyword, Part, signature, typed
from irkit.text.syntax.language import Directive

if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from irkit.text.read.parser import Parser
    from irkit.text.write.printer import Printer

Phase = Keyword(
    "initial_to_intermediate intermediate_to_intermediate initial_to_result intermediate_to_result"
)
Invocation = Keyword("all distinct")


def function_faults(op: SubstraitOp, name: str, symbols: ir.SymbolTables) -> Iterator[ir.Invalid]:
    if not isinstance(symbols.lookup(op, name), ExtensionFunction):
        reference = ir.SymbolRefAttr(name)
        yield ir.Invalid(f"refers to {reference}, which is not a valid 'extension_function' op")


class SubstraitInvocation(Directive):
    """A phase and an invocation. `initial_to_result` and `all` may go unsaid."""

    @staticmethod
    def parse(parser: Parser) -> tuple[str, str]:
        phase = parser.keyword() if Phase.starts(parser) else "initial_to_result"
        if Invocation.starts(parser):
            return phase, parser.keyword()
        if (word := parser.peek_keyword()) not in (
            None,
            "order_by",
            "where",
            "partition_by",
            "from",
            "to",
        ):
            raise parser.op_error(f"has invalid aggregate invocation type specification: {word}")
        return phase, "all"

    @staticmethod
    def format(printer: Printer, phase: str, invocation: str) -> str:
        if "unspecified" in (phase, invocation):
            return f" {phase} {invocation}"
        return f" {phase}" * (phase != "initial_to_result") + " distinct" * (invocation != "all")


class FunctionCall(Expression, SymbolUser):
    callee: str = attribute(kinds.FlatSymbolRef)
    arguments: Sequence[ir.Value] = variadic(default=())
    sorts: Sequence[ir.Value] = variadic(Part, default=(), kw_only=True)
    phase: str | None = attribute(Phase, default=None, kw_only=True)
    invocation: str | None = attribute(Invocation, default=None, kw_only=True)
    options: Sequence[ir.DictionaryAttr] | None = attribute(
        kinds.DictionaryArray, default=None, kw_only=True
    )
    """Each has a `name` and a list of values as its `preference`."""
    encoding: str | None = attribute(Encoding, default=None, kw_only=True)
    volatile: bool = attribute(kinds.Unit, default=False, kw_only=True)
    """Each call gives another value, whatever its extension file says."""
    derived: bool = attribute(kinds.Unit, default=False, kw_only=True)
    """The plan gives no `output_type`. irkit has worked it out, and export leaves it out again."""

    def function(self) -> ExtensionFunction | None:
        plan = self.enclosing(Plan)
        return plan.lookup(self.callee, ExtensionFunction) if plan else None

    def is_deterministic(self) -> bool:
        """Whether it is known to give the same value for the same arguments."""
        function = self.function()
        overloads = function.overloads() if function else ()
        return bool(overloads) and not self.volatile and all(o.is_deterministic for o in overloads)

    def own_effects(self) -> int:
        return ir.NO_EFFECT if self.is_deterministic() else UNREPEATABLE

    def function_name(self, symbols: ir.SymbolTables) -> str | None:
        """The declared name, such as `add:i32_i32`."""
        declaration = symbols.lookup(self, self.callee)
        return declaration.declared_name if isinstance(declaration, ExtensionFunction) else None

    def faults(self) -> Iterator[ir.Invalid]:
        if self.result.type is types.unknown:
            yield ir.Invalid("has no valid 'output_type'")
        elif self.derived:
            yield ir.Invalid("has no 'output_type' in the plan, only a derived one")

    def symbol_faults(self, symbols: ir.SymbolTables) -> Iterator[ir.Invalid]:
        return function_faults(self, self.callee, symbols)


_CALLEE = "$callee `(` $arguments `)` "
_INVOCATION = " `` custom<SubstraitInvocation>($phase, $invocation)"
_ORDER = " (`order_by` `(` $sorts^ `)`)? "


class Call(FunctionCall, name="substrait.call"):
    """Calls a scalar function or, with `aggregate`, computes a measure.

    substrait.extension_uri @math at "/math.yaml"
    substrait.extension_function @pi at @math["pi"]
    %r = substrait.call @pi() : () -> f64
    """

    filter: ir.Value | None = optional(default=None, kw_only=True)
    syntax = (
        f"{_CALLEE} (`aggregate` {_INVOCATION}^)? {_ORDER}"
        f"(`where` `(` $filter^ `:` {typed('filter')} `)`)?" + signature("arguments")
    )

    @property
    def is_aggregate(self) -> bool:
        return self.phase is not None

    def verify(self) -> None:
        if self.is_aggregate != (self.invocation is not None):
            raise ir.Invalid("must have both 'phase' and 'invocation', or neither")
        if not self.is_aggregate and (self.sorts or self.filter):
            raise ir.Invalid("can have 'order_by' and 'where' only with 'aggregate'")

    def faults(self) -> Iterator[ir.Invalid]:
        yield from super().faults()
        if (filter := self.filter) and not is_boolean(filter.type):
            yield ir.Invalid(f"has a filter of type '{filter.type}'", culprit=filter)


class Window(FunctionCall, name="substrait.window"):
    """Calls a function on the rows around the current one, between two `bound` ops.

    substrait.extension_uri @math at "/math.yaml"
    substrait.extension_function @rank at @math["rank"]
    %first = substrait.bound unbounded
    %r = substrait.window rows @rank() from %first : () -> si64
    """

    phase: str | None = attribute(Phase, kw_only=True)
    invocation: str | None = attribute(Invocation, kw_only=True)
    bounds_type: str | None = attribute(Keyword("rows range"), default=None, kw_only=True)
    partitions: Sequence[ir.Value] = variadic(default=(), kw_only=True)
    lower_bound: ir.Value | None = optional(Part, default=None, kw_only=True)
    upper_bound: ir.Value | None = optional(Part, default=None, kw_only=True)
    syntax = (
        f"($bounds_type^)? {_CALLEE} {_INVOCATION}"
        " (`partition_by` `(` $partitions^ `:` custom<SubstraitTypes>(type($partitions)) `)`)?"
        f"{_ORDER} (`from` $lower_bound^)? (`to` $upper_bound^)?" + signature("arguments")
    )
