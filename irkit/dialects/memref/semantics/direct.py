"""Loads and stores in a hot loop, through a view of the memory that is opened before the loop.

Opening checks the descriptor against its type and its allocation once. An access that is out of
bounds, meets poison or a NaN, or finds the view closed, is done again in the general way.
"""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING, Any, NamedTuple

from irkit import ir
from irkit.interpret.accessors import FORMATS
from irkit.interpret.errors import UndefinedBehavior, UsesPoison, out_of_bounds
from irkit.interpret.layouts import layout_of
from irkit.interpret.terms import lies_in
from irkit.ir.strides import strides_and_offset

if TYPE_CHECKING:
    from collections.abc import Sequence

    from irkit.interpret.compiler import Compiler, Operand
    from irkit.interpret.layouts import MemRef
    from irkit.interpret.memory import Memory

_FORMATS = {type: format for type, format in FORMATS.items() if type is not ir.f16}
"""A `memoryview` has no `f16` before Python 3.12."""
_READS, _WRITES, _MARKS, _ORIGIN, _LAYOUT = range(5)
"""What `_open` gives. The layout is the sizes and then the strides."""
_CLOSED = memoryview(b"")
"""Each use of a closed view raises, which costs an open one nothing."""
_CLOSED.release()


def checked_address(base: MemRef, indices: Sequence[int], element_size: int) -> int:
    if not all(0 <= index < size for index, size in zip(indices, base.sizes, strict=True)):
        out_of_bounds(indices, base.sizes)
    return base.address(indices, element_size)


def _address(type: ir.Type, base: Any, indices: Sequence[Any]) -> int:
    if base is None or None in indices:
        raise UsesPoison("uses poison")
    return checked_address(base, indices, layout_of(type).size)


def _load(memory: Memory, type: ir.Type, base: Any, *indices: Any) -> Any:
    return memory.load(_address(type, base, indices), type)


def _store(memory: Memory, type: ir.Type, value: Any, base: Any, *indices: Any) -> None:
    memory.store(_address(type, base, indices), type, value)


def _static_layout(type: ir.MemRefType) -> tuple[int, ...]:
    found = strides_and_offset(type)
    return (*type.shape, *(found[0] if found else [ir.DYNAMIC] * type.rank))


def _open(
    memory: Memory, element: ir.Type, static: Sequence[int], base: MemRef | None
) -> tuple[Any, ...]:
    closed = _CLOSED, _CLOSED, None, *[0] * (1 + len(static))
    if base is None or min(base.sizes, default=1) <= 0:
        return closed
    layout, size = base.sizes + base.strides, layout_of(element).size
    if any(ir.DYNAMIC != known != actual for known, actual in zip(static, layout, strict=True)):
        return closed
    reach = [(count - 1) * step for count, step in zip(base.sizes, base.strides, strict=True)]
    before, count = sum([x for x in reach if x < 0]), sum(map(abs, reach)) + 1
    try:
        allocation, low = memory.find(base.address((), size) + before * size, count * size, "uses")
    except UndefinedBehavior:
        return closed
    data, marks = allocation.views(_FORMATS[element], low % size)
    return data, data if allocation.is_plain else _CLOSED, marks, low // size - before, *layout


class _Place(NamedTuple):
    view: str
    marks: str
    tests: list[str]
    """All hold if the position is inside."""
    position: str


def _place(code: Compiler, base: ir.Value, indices: Sequence[Operand], side: int) -> _Place | None:
    type, facts = base.type, code.facts
    if not facts.is_hot or type.element not in _FORMATS or sys.byteorder != "little":
        return None
    if facts.depth_of(code[base], takes_poison=True) == len(facts.loops):
        return None
    static = _static_layout(type)
    opener = f"{code.bind('open', _open)}({code.bind('memory', code.machine.memory)}"
    opening = f"{opener}, {code.bind('element', type.element)}, {static}, {code[base]})"
    opened = code.invariant(opening, takes_poison=True)

    def field(number: int) -> str:
        return code.invariant(f"{opened}[{number}]")

    layout = [field(_LAYOUT + i) if n == ir.DYNAMIC else str(n) for i, n in enumerate(static)]
    tests, steps = [], []
    if poison := code.is_poison(indices):
        tests.append(f"not ({poison})")
    for axis, index in enumerate(indices):
        stride = layout[type.rank + axis]
        if not lies_in(code.term(index), 0, static[axis] - 1):
            tests.append(code.invariant(f"0 <= {code[index]} < {layout[axis]}"))
        steps.append(code[index] if stride == "1" else code.invariant(f"{code[index]} * {stride}"))
    position = field(_ORIGIN)
    for step in sorted(steps, key=facts.depth_of):
        position = code.invariant(f"{position} + {step}")
    return _Place(field(side), field(_MARKS), tests, position)


def emit_direct_load(code: Compiler, base: ir.Value, indices: Sequence[Operand]) -> bool:
    """False, with no line added, unless a view serves."""
    if (place := _place(code, base, indices, _READS)) is None:
        return False
    view, marks, tests, position = place
    name, element = code[code.op.results[0]], base.type.element
    tests.append(f"({marks} is None or not {marks}[{position}])")
    load = code.call(_load, code.machine.memory, element, base, *indices)
    code.add(f"try: {name} = {view}[{position}] if {' and '.join(tests)} else {load}")
    code.add(f"except ValueError: {name} = {load}")
    if element is ir.f32:
        code.add(f"if {name} != {name}: {name} = {load}")
    return True


def emit_direct_store(
    code: Compiler, base: ir.Value, indices: Sequence[Operand], value: ir.Value
) -> bool:
    if (place := _place(code, base, indices, _WRITES)) is None:
        return False
    view, marks, tests, position = place
    name, element = code[value], base.type.element
    store = code.call(_store, code.machine.memory, element, value, base, *indices)
    tests += [f"{name} == {name}"] * (element is ir.f32)
    if poison := code.is_poison([value]):
        tests.append(f"not ({poison})")
    with code.block(f"if {' and '.join(tests) or True}"):
        with code.block("try"):
            code.add(f"{view}[{position}] = {name}")
            code.add(f"if {marks} is not None: {marks}[{position}] = 0")
        code.add(f"except ValueError: {store}")
    code.add(f"else: {store}")
    return True
