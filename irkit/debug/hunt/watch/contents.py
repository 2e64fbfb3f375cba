"""What a tensor, memref or vector held at one moment, and how values read."""

from __future__ import annotations

import math
from functools import cached_property
from itertools import repeat
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from irkit import ir
from irkit.interpret import RunError
from irkit.interpret.layouts import MemRef, is_pointer, member_types
from irkit.interpret.numpy_values import plain
from irkit.interpret.tensors.buffers import read_memory
from irkit.interpret.tensors.exchange import give_tensor
from irkit.interpret.tensors.values import Tensor
from irkit.support.wording import shorten

if TYPE_CHECKING:
    from irkit.interpret.memory import Memory
    from irkit.interpret.tensors.numbers import Array

NAN, INFINITY, POISON = "NaN", "infinity", "poison"
_SPELLED_OUT = 4
"""An array with no more elements than this shows them all."""
_LONGEST = 120
_SINGLES = {ir.f16: np.float16, ir.f32: np.float32, ir.bf16: np.float32}


class Unreadable(NamedTuple):
    """Stands for what has no value in Python, such as a memref that has been freed."""

    reason: str


def _distinct(array: Array) -> Array:
    """Without the copies that a broadcast makes."""
    return array[(*[slice(None if step else 1) for step in array.strides], ...)]


def as_tensor(memory: Memory, raw: Any, type: ir.Type) -> Any:
    """A tensor that later writes leave alone. Anything that is no array is given back."""
    try:
        if isinstance(raw, Tensor):
            return raw.part(())
        if isinstance(raw, MemRef) and isinstance(type, ir.BaseMemRefType):
            memory.require(math.prod(raw.sizes))
            return read_memory(memory, raw, type.element)
    except RunError as error:
        return Unreadable(error.diagnostics[0].message)
    return raw


def bytes_of(tensor: Tensor) -> int:
    """What holding it keeps alive, which for a slice is the whole array."""
    arrays = [array for array in (tensor.data, tensor.poison) if array is not None]
    return sum([getattr(array.base, "nbytes", array.nbytes) for array in arrays])


def oddities_in(raw: Any) -> set[str]:
    """Which of NaN, infinity and poison a value holds."""
    if isinstance(raw, float):
        return {NAN} if raw != raw else {INFINITY} if raw - raw else set()
    if isinstance(raw, Tensor):
        data, marks = _distinct(raw.data), raw.poison
        found = {POISON} if marks is not None and _distinct(marks).any() else set()
        if data.dtype.kind in "fc" and not np.isfinite(data).all():
            data = raw.data[marks == 0] if found else data
            tests = (NAN, np.isnan), (INFINITY, np.isinf)
            found |= {kind for kind, test in tests if test(data).any()}
        return found
    if type(raw) in (list, tuple):
        return {kind for x in raw if type(x) is not int for kind in oddities_in(x)}
    return {POISON} if raw is None else set()


class Summary(NamedTuple):
    low: Any
    """Of the finite elements; None if there are none, or they have no order."""
    high: Any
    counts: dict[str, int]
    """How many elements are NaN, infinite and poison, for those that occur."""


class Contents:
    def __init__(self, tensor: Tensor) -> None:
        self.tensor: Tensor | None = tensor
        self.shape, self.element = tensor.shape, tensor.element

    def forget(self) -> None:
        """Keep only the summary."""
        if self.summary and math.prod(self.shape) > _SPELLED_OUT:
            self.tensor = None

    def array(self, index: tuple[Any, ...] = ()) -> Array:
        """Poison is masked."""
        assert self.tensor is not None
        array: Array = give_tensor(self.tensor.part(index))
        return array

    @cached_property
    def summary(self) -> Summary:
        assert self.tensor is not None
        parts = [x for x in (self.tensor.data, self.tensor.poison) if x is not None]
        steps = zip(*[part.strides for part in parts], strict=True)
        distinct = self.tensor.part(tuple([slice(None if any(each) else 1) for each in steps]))
        try:
            array = give_tensor(distinct)
        except RunError:
            return Summary(None, None, {})
        numbers = np.ma.compressed(array) if distinct.poison is not None else array.ravel()
        counts = {NAN: 0, INFINITY: 0, POISON: array.size - numbers.size}
        if numbers.dtype.kind in "fc" and not (is_finite := np.isfinite(numbers)).all():
            counts |= {NAN: np.isnan(numbers).sum(), INFINITY: np.isinf(numbers).sum()}
            numbers = numbers[is_finite]
        copies = self.tensor.size // max(distinct.size, 1)
        counts = {kind: int(number) * copies for kind, number in counts.items() if number}
        if not numbers.size or numbers.dtype.kind == "c":
            return Summary(None, None, counts)
        return Summary(numbers.min(), numbers.max(), counts)

    def __str__(self) -> str:
        low, high, counts = self.summary
        if math.prod(self.shape) <= _SPELLED_OUT and (low is not None or counts):
            return spell(self.array(), self.element)
        words = []
        if low is not None:
            ends = [_brief(end) for end in (low, high)]
            words.append(f"{'all ' * (not counts)}{ends[0]}" if low == high else " … ".join(ends))
        words += [f"{number:,} {kind}" for kind, number in counts.items()]
        return f"<{'x'.join(map(str, self.shape))}> {', '.join(words)}".rstrip()


def _brief(number: Any) -> str:
    return f"{number:.4g}" if isinstance(number, np.floating) else spell(number)


def to_python(raw: Any, type: ir.Type) -> Any:
    """As `irkit.run` would return it."""
    raw = shaped(raw, type)
    if isinstance(raw, Contents):
        try:
            return raw.array()
        except RunError as error:
            return Unreadable(error.diagnostics[0].message)
    if raw is None or isinstance(raw, Unreadable):
        return raw
    if isinstance(raw, tuple) and (members := member_types(type)) is not None:
        parts = tuple(map(to_python, raw, members))
        if isinstance(type, ir.ComplexType) and isinstance(type.element, ir.FloatType):
            return None if None in parts else complex(*parts)
        return parts
    return plain(raw, type)


def shaped(raw: Any, type: ir.Type) -> Any:
    """`Contents` for whatever has a shape. Anything else is given back."""
    if isinstance(raw, list) and isinstance(type, ir.VectorType):
        raw = Tensor.of(raw, type.element, type.shape)
    return Contents(raw) if isinstance(raw, Tensor) else raw


def spell(value: Any, type: ir.Type | None = None) -> str:
    """For what `to_python` gives. A float has just the digits that its type needs."""
    if isinstance(value, Unreadable):
        return f"<{value.reason}>"
    if isinstance(value, np.ndarray):
        return spell(value.tolist(), type and ir.element_type(type))
    if isinstance(value, list):
        return f"[{', '.join([spell(x, type) for x in value])}]"
    if isinstance(value, tuple):
        members = (member_types(type) if type else None) or repeat(None)
        return f"({', '.join(map(spell, value, members))})"
    if value is None:
        return POISON
    if type is not None and is_pointer(type) and isinstance(value, int):
        return hex(value)
    if isinstance(value, float) and type in _SINGLES:
        value = _SINGLES[type](value)
    return str(value).lower().replace("nan", NAN)


def describe(raw: Any, type: ir.Type) -> str:
    """A scalar as it is, and an array in a few words."""
    raw = shaped(raw, type)
    text = str(raw) if isinstance(raw, Contents) else spell(to_python(raw, type), type)
    return shorten(text, _LONGEST)
