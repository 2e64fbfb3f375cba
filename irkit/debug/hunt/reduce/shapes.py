"""Shrinks sizes all through a module at once, since types must go on agreeing."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from irkit import ir
from irkit.debug.hunt.reduce.numbers import as_array, as_dense, fields_of
from irkit.ir.interned import Interned

if TYPE_CHECKING:
    from collections.abc import Iterator

    from irkit.debug.hunt.reduce.trial import Change, Draft, Trial

_SMALL = 16
"""Up to here a size also goes down by ones."""


class Resizing(NamedTuple):
    sizes: dict[int, int]
    """The new for the old."""
    has_bounds: bool
    """Whether indices that equal a size change with it, as the bounds of a loop over it must."""
    keeps_end: bool = False
    """Whether arrays lose their first elements, and not their last."""

    def apply(self, draft: Draft) -> None:
        known: dict[tuple[Interned, bool], Any] = {}
        for op in draft.module.walk():
            for key, value in list(op.attributes.items()):
                has_bounds = self.has_bounds and not key.endswith("SegmentSizes")
                if (new := self._resized(value, has_bounds, known)) is not value:
                    op.set_attribute(key, new)
            for each in _values_of(op):
                if (new := self._resized(each.type, False, known)) is not each.type:
                    each.set_type(new)
        for parameter, given in draft.values.items():
            if isinstance(parameter.type, ir.ShapedType):
                draft.values[parameter] = self._cut(np.asarray(given))
            elif self.has_bounds and parameter.type is ir.index:
                draft.values[parameter] = self.sizes.get(int(given), given)

    def _all(self, sizes: tuple[int, ...]) -> tuple[int, ...]:
        return tuple([self.sizes.get(size, size) for size in sizes])

    def _cut(self, array: Any) -> Any:
        ends = [slice(-n, None) if self.keeps_end else slice(n) for n in self._all(array.shape)]
        return array[(*ends, ...)]

    def _resized(self, value: Any, has_bounds: bool, known: dict[Any, Any]) -> Any:
        if isinstance(value, tuple):
            return tuple([self._resized(member, has_bounds, known) for member in value])
        if not isinstance(value, Interned):
            return value
        if (value, has_bounds) not in known:
            known[value, has_bounds] = self._remade(value, has_bounds, known)
        return known[value, has_bounds]

    def _remade(self, value: Interned, has_bounds: bool, known: dict[Any, Any]) -> Interned:
        if isinstance(value, ir.ElementsAttr):
            return self._elements(value, self._resized(value.type, False, known))
        if isinstance(value, ir.IntegerAttr | ir.AffineConstant):
            is_index = isinstance(value, ir.AffineConstant) or value.type is ir.index
            new = self.sizes.get(value.value) if has_bounds and is_index else None
            return value if new is None else value.replace(value=new)
        if isinstance(value, ir.DenseArrayAttr):
            is_sizes = has_bounds and value.element is ir.i64
            return value.replace(values=self._all(value.values)) if is_sizes else value
        if isinstance(value, ir.StridedLayout):
            return value.replace(strides=self._all(value.strides))
        old = tuple(fields_of(value))
        if (fields := self._resized(old, has_bounds, known)) != old:
            value = type(value)(*fields)
        if isinstance(value, ir.RankedType):
            return value.replace(shape=self._all(value.shape))
        return value

    def _elements(self, value: ir.ElementsAttr, type: ir.RankedType) -> ir.ElementsAttr:
        dense = value if isinstance(value, ir.DenseElementsAttr) else as_dense(value)
        if type is value.type or dense is None or not dense.data:
            return value.replace(type=type)
        if dense.is_splat:
            return dense.replace(type=type)
        places = self._cut(np.arange(dense.type.size).reshape(dense.type.shape))
        data = tuple(dense.data)
        return ir.DenseElementsAttr(type, tuple([data[n] for n in places.ravel().tolist()]))


def _values_of(op: ir.Op) -> list[ir.Value]:
    return [*op.results, *[x for region in op.regions for block in region for x in block.arguments]]


def _sizes_in(trial: Trial) -> list[int]:
    types = {value.type for op in trial.module.walk() for value in _values_of(op)}
    shapes = [type.shape for type in types if isinstance(type, ir.RankedType)]
    shapes += [as_array(x).shape for x in trial.arguments or ()]
    return sorted({size for shape in shapes for size in shape if size > 1}, reverse=True)


def _all_at_once(sizes: list[int]) -> Iterator[dict[int, int]]:
    for most in 1, 2, 4, 8:
        yield {size: most for size in sizes if size > most}


def _one_by_one(sizes: list[int]) -> Iterator[dict[int, int]]:
    """A size may be the product of others, after a reshape, or their sum, after a padding."""
    for size in sizes:
        smaller = 1, 2, size // 8, (size + 1) // 2, size - 1 if size <= _SMALL else size * 3 // 4
        for new in dict.fromkeys([n for n in smaller if 0 < n < size]):
            yield {size: new}
            yield {n: n // size * new for n in sizes if n % size == 0}
            yield {n: n - size + new for n in sizes if n >= size}


def resizings(trial: Trial, is_coarse: bool) -> list[Change]:
    tables = (_all_at_once if is_coarse else _one_by_one)(_sizes_in(trial))
    distinct = {tuple(table.items()): table for table in tables if table}
    ways = (True, False), (False, False), (True, True)
    return [Resizing(table, *way).apply for table in distinct.values() for way in ways]
