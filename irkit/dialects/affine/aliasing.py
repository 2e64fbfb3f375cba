"""Whether two memrefs may share memory.

Callers outside the module are trusted to pass buffers that overlap neither one another nor a
global. For callers inside it, that is checked.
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


def buffer_of(value: ir.Value) -> ir.Value:
    """The memref that a view or a cast is of, through any number of them."""
    seen = {value}  # a graph region may hold a cycle
    while (op := value.op) is not None and op.name in _VIEWS and op.operands[0] not in seen:
        seen.add(value := op.operands[0])
    return value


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
        """For two memrefs of one function."""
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
