"""A map together with the values it is applied to, and the two ways to write the pair."""

from __future__ import annotations

from functools import lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple

from irkit import ir
from irkit.define import kinds
from irkit.text.read.affine import AffineReader

if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from irkit.text import Parser, Printer, Use


class AppliedMap(NamedTuple):
    """A loop bound, or the subscripts of an access."""

    map: ir.AffineMap
    inputs: Sequence[ir.Value] = ()
    """The map's dimensions, then its symbols."""

    @classmethod
    def of(cls, bound: AppliedMap | ir.Value | int) -> AppliedMap:
        if isinstance(bound, int):
            return cls(ir.AffineMap.constant(bound))
        return cls(SYMBOL_IDENTITY, (bound,)) if isinstance(bound, ir.Value) else bound

    @classmethod
    def dimension(cls, value: ir.Value, offset: int = 0) -> AppliedMap:
        """`value + offset`, where the value varies with a loop."""
        return cls(ir.AffineMap(1, 0, (ir.AffineDim(0) + offset,)), (value,))

    @property
    def dims(self) -> Sequence[ir.Value]:
        return self.inputs[: self.map.dims]

    @property
    def symbols(self) -> Sequence[ir.Value]:
        return self.inputs[self.map.dims :]

    @property
    def constant(self) -> int | None:
        return self.map.single_constant

    def with_results(self, results: Iterable[ir.AffineExpr]) -> AppliedMap:
        return AppliedMap(self.map.replace(results=tuple(results)), self.inputs)

    def value_of(self, input: ir.AffineExpr) -> ir.Value:
        """What a dimension or a symbol stands for."""
        assert isinstance(input, ir.AffineDim | ir.AffineSymbol)
        return self.inputs[input.position + self.map.dims * input.is_symbolic]


SYMBOL_IDENTITY = ir.AffineMap(0, 1, (ir.AffineSymbol(0),))


class _CountedMap(kinds.Kind):
    @staticmethod
    def fingerprint(map: Any) -> object:
        return (map.dims, map.symbols, len(map.results)) if type(map) is ir.AffineMap else map


class _Subscripts(_CountedMap):
    def parse(self, parser: Parser) -> ir.Attribute:
        return parse_inline(parser)[0]


CountedMap = _CountedMap(kinds.Map.summary, ir.AffineMap)
"""A map whose op only counts its dimensions, symbols and results."""
Subscripts = _Subscripts(kinds.Map.summary, ir.AffineMap)
"""A `CountedMap` that is written inline."""


def verify_input_count(function: ir.AffineMap | ir.IntegerSet, inputs: Sequence[ir.Value]) -> None:
    if len(inputs) != function.dims + function.symbols:
        what = "affine map" if isinstance(function, ir.AffineMap) else "condition integer set"
        raise ir.Invalid(f"operand count and {what} dimension and symbol count must match")


def parse_inline(parser: Parser, brackets: str = "[]") -> tuple[ir.AffineMap, list[Use]]:
    """`[%i + symbol(%n), %j]`"""
    reader = AffineReader(parser, over_values=True)
    results = parser.bracketed(brackets[0], reader.expr, brackets[1], "in affine map")
    map = ir.AffineMap(len(reader.dims), len(reader.symbols), tuple(results))
    return map, reader.dims + reader.symbols


@lru_cache(maxsize=1024)
def _inline_template(map: ir.AffineMap) -> str:
    dims = [f"{{{i}}}" for i in range(map.dims)]
    symbols = [f"symbol({{{i}}})" for i in range(map.dims, map.inputs)]
    return ", ".join([result.spell(dims, symbols) for result in map.results])


def format_inline(printer: Printer, map: ir.AffineMap, inputs: Sequence[ir.Value]) -> str:
    """`%i + symbol(%n), %j`"""
    verify_input_count(map, inputs)
    return _inline_template(map).format(*[printer.names[value] for value in inputs])


def parse_inputs(parser: Parser) -> tuple[list[Use], list[Use]]:
    """`(%i, %j)[%n]`, which follows a map or a set."""
    return parser.operands("()"), parser.operands("[]") if parser.peek("[") else []


def parse_checked_inputs(parser: Parser, function: ir.AffineMap | ir.IntegerSet) -> list[ir.Value]:
    dims, symbols = parse_inputs(parser)
    inputs = parser.resolve_all(dims + symbols, ir.index)
    what = "affine map" if isinstance(function, ir.AffineMap) else "integer set"
    for kind, given, wanted in ("dim", dims, function.dims), ("symbol", symbols, function.symbols):
        if len(given) != wanted:
            message = f"{kind} operand count and {what} {kind} count must match"
            raise parser.op_error(message, parser.op_offset)
    return inputs


def format_call(
    printer: Printer, function: ir.AffineMap | ir.IntegerSet, inputs: Sequence[ir.Value]
) -> str:
    """`#map(%i, %j)[%n]`"""
    verify_input_count(function, inputs)
    text = f"{function.asm}({printer.values(inputs[: function.dims])})"
    return f"{text}[{printer.values(inputs[function.dims :])}]" if function.symbols else text
