"""Ops that compute indices."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Self

from irkit import ir
from irkit.define import (
    Derived,
    Index,
    IndexLike,
    Invalid,
    Pure,
    Value,
    attribute,
    kinds,
    operand,
    returns,
    signature_only,
    variadic,
    variadic_returns,
)
from irkit.dialects.affine.applied import (
    AppliedMap,
    CountedMap,
    format_call,
    parse_inputs,
    verify_input_count,
)
from irkit.dialects.affine.validity import Role, Roles
from irkit.text import Directive, Parser, Printer
from irkit.text.syntax.index_lists import merge_indices, split_indices


class MapEvaluation(Pure):
    """Evaluates `map` at `inputs`, which are its dimensions and then its symbols."""

    map: ir.AffineMap = attribute(CountedMap)
    inputs: Sequence[Value] = variadic(Index)
    result: Value = returns(Index)

    @property
    def applied(self) -> AppliedMap:
        return AppliedMap(self.map, self.inputs)

    @signature_only
    def verify(self) -> None:
        verify_input_count(self.map, self.inputs)

    def format(self, printer: Printer) -> str:
        text = f" {format_call(printer, self.map, self.inputs)}{printer.attr_dict(self, ['map'])}"
        return text if self.result.type is ir.index else f"{text} : {self.result.type.asm}"


def _parse_map(parser: Parser) -> ir.AffineMap:
    map = CountedMap.parse(parser)
    assert isinstance(map, ir.AffineMap)
    return map


class _SingleValued(MapEvaluation):
    @signature_only
    def verify(self) -> None:
        for value in self.inputs:
            if value.type is not self.result.type:
                raise Invalid("requires the same type for all operands and results", culprit=value)
        if len(self.map.results) != 1:
            raise Invalid("mapping must produce one value")


class Apply(_SingleValued, name="affine.apply"):
    """Evaluates a map with one result: on indices, or elementwise on vectors or tensors of them.

    %r = affine.apply affine_map<(d0)[s0] -> (d0 floordiv 4 + s0)>(%i)[%j]
    """

    inputs: Sequence[Value] = variadic(IndexLike)
    result: Value = returns(IndexLike)
    rules = (Derived("result", "inputs", lambda types: types[0] if types else ir.index),)

    @property
    def expr(self) -> ir.AffineExpr:
        return self.map.results[0]

    def verify(self) -> None:
        # Values that are neither are allowed, since this op is also used outside affine loops.
        if self.map.symbols:
            roles = Roles.at(self)
            for value in self.applied.symbols:
                if roles.of(value) is Role.DIMENSION:
                    message = "dimensional operand cannot be used as a symbol"
                    raise Invalid(message, culprit=value, bare=True)

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        map = _parse_map(parser)
        dims, symbols = parse_inputs(parser)
        attributes = parser.attr_dict({"map": map})
        type = parser.type() if parser.accept(":") else ir.index
        inputs = parser.resolve_all(dims + symbols, type)
        if (len(dims), len(symbols)) != (map.dims, map.symbols):
            raise parser.op_error("dimension or symbol index mismatch", parser.op_offset)
        return cls.create(inputs, [type] * len(map.results), attributes)


class Extremum(MapEvaluation):
    """Picks one of the map's results."""

    @signature_only
    def verify(self) -> None:
        if not self.map.results:
            raise Invalid("affine map expect at least one result")

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        map = _parse_map(parser)
        dims, symbols = parse_inputs(parser)
        attributes = parser.attr_dict({"map": map})
        return cls.create(parser.resolve_all(dims + symbols, ir.index), [ir.index], attributes)


class Min(Extremum, name="affine.min"):
    """The least of a map's results, such as the size of a tile that may be cut short.

    %r = affine.min affine_map<(d0)[s0] -> (32, s0 - d0)>(%i)[%j]
    """


class Max(Extremum, name="affine.max"):
    """The greatest of a map's results.

    %r = affine.max affine_map<(d0) -> (0, d0 - 1)>(%i)
    """


class _Flag(kinds.Kind):
    """A keyword in the custom form. The generic form writes it as `unit` or `false`."""

    def stores(self, attribute: ir.Attribute) -> bool:
        return attribute in (ir.unit, ir.true, ir.false)

    def wrap(self, value: bool) -> ir.Attribute:
        return ir.unit if value else ir.false

    def unwrap(self, attribute: ir.Attribute) -> bool:
        return attribute is not ir.false


class Disjoint(Directive):
    @staticmethod
    def parse(parser: Parser) -> bool:
        return parser.accept("disjoint")

    @staticmethod
    def format(printer: Printer, is_disjoint: bool) -> str:
        return "disjoint " * is_disjoint


class _Basis(ir.Op):
    dynamic_basis: Sequence[Value] = variadic(Index)
    static_basis: Sequence[int] = attribute(kinds.Dense64)

    @property
    def basis(self) -> list[Value | int]:
        """The size of each axis, outermost first. That of the outermost may be left out."""
        return merge_indices(self.dynamic_basis, self.static_basis)

    @basis.setter
    def basis(self, sizes: Sequence[Value | int]) -> None:
        self.dynamic_basis, self.static_basis = split_indices(sizes)

    @property
    def _axes(self) -> int:
        """Each operand and result is a coordinate, except for the sizes and the linear index."""
        return len(self.operands) + len(self.results) - len(self.dynamic_basis) - 1

    @property
    def has_outer_bound(self) -> bool:
        return self._axes == len(self.static_basis)

    def _verify_basis(self, wrong_length: str) -> None:
        if self._axes - len(self.static_basis) not in (0, 1):
            raise Invalid(wrong_length)
        if self.static_basis.count(ir.DYNAMIC) != len(self.dynamic_basis):
            raise Invalid(
                "mismatch between dynamic and static basis (kDynamic marker but no corresponding "
                "dynamic basis entry) -- this can only happen due to an incorrect fold/rewrite"
            )


class _FromLinear(Pure):
    linear_index: Value = operand(Index)


class _FromCoordinates(Pure):
    multi_index: Sequence[Value] = variadic(Index)


class DelinearizeIndex(_Basis, _FromLinear, name="affine.delinearize_index"):
    """Splits a position in a row-major array into its coordinates.

    %y0, %x0 = affine.delinearize_index %i into (4, %j) : index, index
    """

    multi_index: Sequence[Value] = variadic_returns(Index)
    syntax = """$linear_index `into` custom<DynamicIndexList>($dynamic_basis, $static_basis, "()")
        attr-dict `:` type($multi_index)"""

    @signature_only
    def verify(self) -> None:
        self._verify_basis(
            "should return an index for each basis element and up to one extra index"
        )
        if any(size <= 0 and size != ir.DYNAMIC for size in self.static_basis):
            raise Invalid("no basis element may be statically non-positive")


class LinearizeIndex(_Basis, _FromCoordinates, name="affine.linearize_index"):
    """The row-major position of some coordinates. `disjoint` promises that each is within bounds.

    %r = affine.linearize_index disjoint [%i, %j] by (4, 8) : index
    """

    disjoint: bool = attribute(_Flag("unit property"), default=False)
    linear_index: Value = returns(Index)
    syntax = """custom<Disjoint>($disjoint) `` `[` $multi_index `]` `by`
        custom<DynamicIndexList>($dynamic_basis, $static_basis, "()")
        attr-dict `:` type($linear_index)"""

    @signature_only
    def verify(self) -> None:
        self._verify_basis(
            "should be passed a basis element for each index except possibly the first"
        )
