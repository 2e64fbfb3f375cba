"""What vector ops of several dialects do alike."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from irkit.interpret.errors import UsesPoison
from irkit.interpret.layouts import layout_of
from irkit.interpret.numbers import from_bits

if TYPE_CHECKING:
    from collections.abc import Iterable

    from irkit import ir
    from irkit.interpret.layouts import Lanes
    from irkit.interpret.machine import Machine

    Addresses = list[int | None]
    """One for each lane; None where it is switched off."""


def check_mask(mask: Lanes) -> Lanes:
    if None in mask:
        raise UsesPoison("has poison in its mask")
    return mask


def masked(addresses: Iterable[int | None], mask: Lanes) -> Addresses:
    found = []
    for address, is_on in zip(addresses, check_mask(mask), strict=False):
        if is_on and address is None:
            raise UsesPoison("uses poison as an address")
        found.append(address if is_on else None)
    return found


def consecutive(start: int, type: ir.VectorType) -> range:
    size = layout_of(type.element).size
    return range(start, start + size * type.size, size)


def compressed(start: int, type: ir.VectorType, mask: Lanes) -> Addresses:
    """The lanes that are on lie next to each other."""
    addresses = iter(consecutive(start, type))
    return [next(addresses) if is_on else None for is_on in check_mask(mask)]


def load_lanes(machine: Machine, addresses: Addresses, element: ir.Type, others: Lanes) -> Lanes:
    load = machine.memory.accessors(element)[0]
    return [other if at is None else load(at) for at, other in zip(addresses, others, strict=True)]


def store_lanes(machine: Machine, addresses: Addresses, element: ir.Type, lanes: Lanes) -> None:
    machine.charge(len(lanes))
    store = machine.memory.accessors(element)[1]
    for address, lane in zip(addresses, lanes, strict=True):
        if address is not None:
            store(address, lane)


def shuffle(lanes: Lanes, mask: Iterable[int], row: int = 1) -> Lanes:
    """Pick rows by number. A negative one gives poison."""
    poison = [None] * row
    return [x for i in mask for x in (poison if i < 0 else lanes[i * row : (i + 1) * row])]


def interleave(lhs: Lanes, rhs: Lanes) -> Lanes:
    return [lane for pair in zip(lhs, rhs, strict=True) for lane in pair]


def deinterleave(source: Lanes) -> tuple[Lanes, Lanes]:
    return source[::2], source[1::2]


def window(source: Lanes, start: int | None, count: int) -> Lanes:
    """Some lanes in a row, which are poison if they are not all there."""
    if start is None or not 0 <= start <= len(source) - count:
        return [None] * count
    return source[start : start + count]


def overlay(dest: Lanes, start: int | None, value: Any) -> Lanes:
    """`dest` with a lane or a row of them replaced; poison if they are not all there."""
    lanes = value if isinstance(value, list) else [value]
    if start is None or not 0 <= start <= len(dest) - len(lanes):
        return [None] * len(dest)
    return dest[:start] + lanes + dest[start + len(lanes) :]


def counting(result_type: ir.VectorType) -> Lanes:
    """0, 1, 2, ..., wrapped to the element type."""
    return [from_bits(i, result_type.element) for i in range(result_type.size)]
