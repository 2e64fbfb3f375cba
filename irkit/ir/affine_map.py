"""Affine maps and integer sets."""

from __future__ import annotations

from functools import lru_cache
from typing import TYPE_CHECKING

from irkit.ir.affine_expr import AffineConstant, AffineDim, AffineExpr, AffineSymbol, constant_value
from irkit.ir.interned import Attribute
from irkit.support.caching import cached_property

if TYPE_CHECKING:
    from collections.abc import Sequence


@lru_cache(maxsize=64)
def _spell_inputs(dims: int, symbols: int) -> str:
    text = f"({', '.join(f'd{i}' for i in range(dims))})"
    return f"{text}[{', '.join(f's{i}' for i in range(symbols))}]" if symbols else text


class AffineMap(Attribute):
    dims: int
    symbols: int
    results: tuple[AffineExpr, ...]

    @classmethod
    def identity(cls, dims: int) -> AffineMap:
        return cls(dims, 0, tuple(map(AffineDim, range(dims))))

    @classmethod
    def constant(cls, value: int) -> AffineMap:
        return cls(0, 0, (AffineConstant(value),))

    @cached_property
    def inputs(self) -> int:
        return self.dims + self.symbols

    @cached_property
    def is_identity(self) -> bool:
        return self.results == AffineMap.identity(self.dims).results

    @cached_property
    def single_constant(self) -> int | None:
        return constant_value(self.results[0]) if len(self.results) == 1 else None

    def substitute(
        self,
        dims: Sequence[AffineExpr],
        symbols: Sequence[AffineExpr],
        dim_count: int,
        symbol_count: int,
    ) -> AffineMap:
        results = tuple([result.substitute(dims, symbols) for result in self.results])
        return AffineMap(dim_count, symbol_count, results)

    def compose(self, inner: AffineMap) -> AffineMap:
        """The map that applies `inner` first. Its symbols are this map's, then `inner`'s."""
        shifted = [AffineSymbol(self.symbols + i) for i in range(inner.symbols)]
        dims = [result.substitute((), shifted) for result in inner.results]
        return self.substitute(dims, (), inner.dims, self.symbols + inner.symbols)

    def alias(self) -> str:
        return "map"

    def spell_body(self) -> str:
        results = ", ".join([result.spell() for result in self.results])
        return f"{_spell_inputs(self.dims, self.symbols)} -> ({results})"

    @cached_property
    def _in_full(self) -> str:
        return f"affine_map<{self.spell_body()}>"

    def spell(self) -> str:
        return self._in_full


class IntegerSet(Attribute):
    dims: int
    symbols: int
    constraints: tuple[AffineExpr, ...]
    equalities: tuple[bool, ...]
    """For each constraint, whether it is `== 0` rather than `>= 0`."""

    @property
    def inputs(self) -> int:
        return self.dims + self.symbols

    def alias(self) -> str:
        return "set"

    def spell(self) -> str:
        constraints = ", ".join(
            f"{expr.spell()} {'==' if is_equality else '>='} 0"
            for expr, is_equality in zip(self.constraints, self.equalities, strict=True)
        )
        return f"affine_set<{_spell_inputs(self.dims, self.symbols)} : ({constraints})>"
