"""Makes constants, loop bounds and arguments plainer, and says how plain they are."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

import numpy as np

from irkit import ir
from irkit.ir.elements import NUMBER_TYPES, unpack
from irkit.ir.interned import Interned

if TYPE_CHECKING:
    from collections.abc import Iterator

Step = Callable[[Any], Any]

_FRACTION = 1 << 32
"""A number with a fraction weighs more than any whole one of a usual size."""
_weights: WeakKeyDictionary[Interned, int] = WeakKeyDictionary()


def _weight(number: float) -> int:
    if isinstance(number, float) and not (number.is_integer() and abs(number) < _FRACTION):
        return 4 * _FRACTION + len(repr(number))
    return 2 * abs(int(number)) + (str(number)[0] == "-")


def _parts(value: object) -> Iterator[Interned]:
    if isinstance(value, Interned):
        yield value
    elif isinstance(value, tuple):
        for member in value:
            yield from _parts(member)


def fields_of(value: Interned) -> list[Any]:
    return [getattr(value, name) for name in value._fields]


def weight_of_attribute(value: Interned) -> int:
    if (weight := _weights.get(value)) is None:
        if isinstance(value, ir.IntegerAttr | ir.FloatAttr | ir.AffineConstant):
            weight = _weight(value.value)
        else:
            weight = sum(map(weight_of_attribute, _parts(tuple(fields_of(value)))))
        if isinstance(value, ir.RankedType):
            weight += sum([size for size in value.shape if size > 0])
        elif isinstance(value, ir.ElementsAttr) and (dense := as_dense(value)):
            if dense.is_splat:
                weight += _weight(dense.item().value)
            else:
                weight += _weight_of_many(np.array(tuple(dense.data), object))
        _weights[value] = weight
    return weight


def _weight_of_many(numbers: Any) -> int:
    """More than any splat."""
    return (_FRACTION**3) * (int(numbers.size) + int(np.count_nonzero(numbers)))


def as_array(argument: Any) -> Any:
    """A struct is one object, since its members may differ in shape."""
    try:
        return np.asarray(argument)
    except ValueError:
        return np.array(repr(argument), object)


def weight_of_argument(value: Any) -> int:
    numbers = as_array(value)
    if numbers.dtype.kind not in "biuf" or not numbers.size:
        return sum(numbers.shape)
    is_splat = numbers.tobytes() == numbers.flat[:1].tobytes() * numbers.size
    own = _weight(numbers.flat[0].item()) if is_splat else _weight_of_many(numbers)
    return sum(numbers.shape) + own


def as_dense(value: ir.Attribute) -> ir.DenseElementsAttr | None:
    """A constant of numbers, also if they are kept in a resource."""
    if not isinstance(value, ir.ElementsAttr) or not isinstance(value.type.element, NUMBER_TYPES):
        return None
    if isinstance(value, ir.ResourceElementsAttr) and (blob := value.resource.blob):
        data = unpack(blob[4:], value.type.element, value.type.size)
        return ir.DenseElementsAttr(value.type, data) if data else None
    return value if isinstance(value, ir.DenseElementsAttr) and value.data else None


def _whole(step: Callable[[int], int], number: float) -> float:
    return step(int(number)) if isinstance(number, int) or math.isfinite(number) else number


SCALAR_STEPS: list[Step] = [
    lambda _: 0,
    lambda _: 1,
    lambda number: -1 if number < 0 else 2,
    partial(_whole, lambda n: math.isqrt(abs(n)) * (1 if n > 0 else -1) if abs(n) > 64 else n),
    partial(_whole, lambda n: -(-n // 2) if n < 0 else n // 2),
    partial(_whole, lambda n: n - (n > 0) + (n < 0) if abs(n) <= 16 else n),
]


def _cleared(part: Callable[[int], slice], numbers: Any) -> Any:
    places, numbers = np.flatnonzero(numbers), numbers.copy()
    numbers.flat[places[part(len(places))]] = 0
    return numbers


ARRAY_STEPS: list[Step] = [
    lambda numbers: np.full_like(numbers, numbers.max()),
    lambda numbers: np.full_like(numbers, numbers.min()),
    partial(_cleared, lambda count: slice(count // 2, None)),
    partial(_cleared, lambda count: slice(count // 2)),
]
"""Clearing half of what is left finds one element among a million in twenty steps."""


def _scalar(step: Step, value: ir.IntegerAttr | ir.FloatAttr) -> ir.IntegerAttr | ir.FloatAttr:
    if isinstance(value, ir.FloatAttr):
        return ir.FloatAttr.of(value.type, float(step(value.value)))
    return ir.IntegerAttr(value.type, value.type.wrap(step(value.value)))


def _bound(step: Step, expr: ir.AffineExpr) -> ir.AffineExpr:
    return ir.AffineConstant(step(expr.value)) if isinstance(expr, ir.AffineConstant) else expr


def plainer_attribute(step: Step, value: ir.Attribute) -> ir.Attribute:
    """The same if the step makes it no plainer."""
    new, dense = value, as_dense(value)
    if step in ARRAY_STEPS:
        if dense and not dense.is_splat:
            new = dense.replace(data=tuple(step(np.array(tuple(dense.data), object))))
    elif dense and (dense.is_splat or step in SCALAR_STEPS[:2]):
        new = ir.DenseElementsAttr.splat(dense.type, _scalar(step, dense.item()))
    elif isinstance(value, ir.IntegerAttr | ir.FloatAttr):
        new = _scalar(step, value)
    elif isinstance(value, ir.AffineMap):
        new = value.replace(results=tuple([_bound(step, expr) for expr in value.results]))
    return new if weight_of_attribute(new) < weight_of_attribute(value) else value


def number_slots(module: ir.Op) -> list[tuple[ir.Op, str]]:
    """The attributes that hold data or bounds. Other integers may be flags or positions."""

    def is_data(op: ir.Op, value: ir.Attribute) -> bool:
        if isinstance(value, ir.AffineMap):
            return bool(op.regions)
        is_index = isinstance(value, ir.IntegerAttr) and value.type is ir.index
        if isinstance(value, ir.IntegerAttr | ir.FloatAttr):
            return op.is_constant or (is_index and bool(op.regions))
        return isinstance(value, ir.ElementsAttr)

    ops = module.walk()
    return [(op, key) for op in ops for key, value in op.attributes.items() if is_data(op, value)]


def plainer_argument(step: Step, value: Any) -> Any:
    numbers = as_array(value)
    if numbers.dtype.kind not in "biuf" or not numbers.size or isinstance(value, tuple):
        return value
    if step in ARRAY_STEPS:
        return step(numbers) if numbers.ndim else value
    plain = np.full_like(numbers, step(numbers.flat[0].item()))
    return plain if numbers.ndim or isinstance(value, np.ndarray) else plain.item()
