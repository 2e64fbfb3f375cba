"""Whether two memrefs may share memory.

What callers inside the module pass is checked. What others pass cannot be, so a pass that needs
a parameter to be apart from another buffer writes that down as a `memref.distinct_objects`.
"""

from __future__ import annotations

from collections import defaultdict
from functools import cached_property

from irkit import ir
from irkit.dialects import func, memref
from irkit.ir.strides import has_identity_layout, strides_and_offset
from irkit.ir.symbols import symbol_references

_VIEWS = {
    f"memref.{name}"
    for name in (
        *("assume_alignment", "cast", "collapse_shape", "expand_shape", "memory_space_cast"),
        *(
            "extract_strided_metadata",
            "reinterpret_cast",
            "reshape",
            "subview",
            "transpose",
            "view",
        ),
    )
}


_UNBOUNDED_VIEWS = {"memref.extract_strided_metadata", "memref.reinterpret_cast"}
"""These may reach elements that their source lacks."""


def _sources_of(value: ir.Value) -> list[ir.Value]:
    """A memref, then the one that it is a view or a cast of, and so on."""
    found = {value: None}  # a graph region may hold a cycle
    while (op := value.op) is not None:
        is_promise = isinstance(op, memref.DistinctObjects)
        if not (is_promise or op.name in _VIEWS):
            break
        if (value := op.operands[value.index if is_promise else 0]) in found:
            break
        found[value] = None
    return list(found)


def buffer_of(value: ir.Value) -> ir.Value:
    return _sources_of(value)[-1]


def _wholes_of(value: ir.Value) -> list[ir.Value]:
    """Those of its sources that have all of its elements."""
    sources = _sources_of(value)
    ends = [i for i, view in enumerate(sources, 1) if view.op and view.op.name in _UNBOUNDED_VIEWS]
    return sources[: min(ends, default=None)]


def are_promised_apart(a: ir.Value, b: ir.Value) -> bool:
    promised: dict[ir.Op | None, ir.Value] = {
        whole.op: whole for whole in _wholes_of(a) if isinstance(whole.op, memref.DistinctObjects)
    }
    return any(promised.get(whole.op, whole) is not whole for whole in _wholes_of(b))


def whole_outside(value: ir.Value, loop: ir.Op) -> ir.Value | None:
    """The smallest memref that has all of a memref's elements, and can be named before a loop."""
    for whole in _wholes_of(value):
        if not loop.contains(whole) or isinstance(whole.op, memref.GetGlobal):
            return whole if isinstance(whole.type, ir.MemRefType) else None
    return None


def depends_on_callers(a: ir.Value, b: ir.Value) -> bool:
    """For two memrefs that nothing in the module makes overlap."""
    buffers = buffer_of(a), buffer_of(b)
    return any(map(_function_of, buffers)) and not any(map(is_allocation, buffers))


def is_allocation(buffer: ir.Value) -> bool:
    return isinstance(buffer.op, memref.Alloc | memref.Alloca)


def has_distinct_elements(type: ir.MemRefType) -> bool:
    """Whether different subscripts are known to name different places."""
    if has_identity_layout(type):
        return True
    layout = strides_and_offset(type)
    if layout is None or ir.DYNAMIC in layout[0]:
        return False
    reach = 0.0
    for stride, size in sorted(zip(map(abs, layout[0]), type.shape, strict=True)):
        if stride <= reach and size != 1:
            return False
        reach += float("inf") if size == ir.DYNAMIC else stride * (size - 1)
    return True


def _function_of(buffer: ir.Value) -> func.Func | None:
    """The function that a value is a parameter of."""
    block = buffer.owner
    is_parameter = isinstance(block, ir.Block) and block.is_entry
    return block.parent if is_parameter and isinstance(block.parent, func.Func) else None


class Aliases:
    def __init__(self, inside: ir.Op) -> None:
        self._module = [inside, *inside.ancestors()][-1]

    @cached_property
    def _mentions(self) -> dict[str, list[ir.Op]]:
        """The ops that refer to each name, in any symbol table."""
        mentions = defaultdict(list)
        for op in self._module.walk():
            for reference in symbol_references(op):
                mentions[(reference.root, *reference.nested)[-1]].append(op)
        return mentions

    def may_overlap(self, a: ir.Value, b: ir.Value) -> bool:
        """For two memrefs of one function, as the module itself calls it."""
        pending, seen = [(a, b)], set()
        while pending:
            buffers = buffer_of(pending[-1][0]), buffer_of(pending.pop()[1])
            if buffers not in seen:
                seen.add(buffers)
                if (passed := self._passed_by_callers(*buffers)) is None:
                    return True
                pending += passed
        return False

    def _passed_by_callers(
        self, a: ir.Value, b: ir.Value
    ) -> list[tuple[ir.Value, ir.Value]] | None:
        """The pairs that must be apart for these buffers to be. None if nothing would prove it."""
        if a is b or not all(
            is_allocation(buffer) or _function_of(buffer) or isinstance(buffer.op, memref.GetGlobal)
            for buffer in (a, b)
        ):
            return None
        if is_allocation(a) or is_allocation(b):
            return []
        if (function := _function_of(a) or _function_of(b)) is None:
            assert isinstance(a.op, memref.GetGlobal) and isinstance(b.op, memref.GetGlobal)
            return None if a.op.symbol == b.op.symbol else []
        calls = self._mentions.get(function.sym_name, [])
        for call in calls:
            if not (
                isinstance(call, func.Call) and len(call.operands) == len(function.body.arguments)
            ):
                return None
        return [
            (
                call.operands[a.index] if _function_of(a) else a,
                call.operands[b.index] if _function_of(b) else b,
            )
            for call in calls
        ]
