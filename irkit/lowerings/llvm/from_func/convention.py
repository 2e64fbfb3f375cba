"""How values cross a call.

A memref argument travels as the scalars of its descriptor, and several results travel as a struct.
With bare pointers, a memref whose type says all else travels as one pointer.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from irkit import ir
from irkit.dialects import llvm
from irkit.dialects.memref.types import strided_layout
from irkit.lowerings.llvm.descriptors import (
    ALIGNED,
    ALLOCATED,
    RANK,
    RANKED,
    Descriptor,
    copy_bytes,
    fields_of,
)
from irkit.lowerings.llvm.types import pointer_into
from irkit.rewrite import Decline

if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence

    from irkit.lowerings.llvm.rewriter import LLVMRewriter

_HOLD_TYPES = ("llvm.byval", "llvm.byref", "llvm.sret", "llvm.inalloca")


class Convention:
    def __init__(self, rewriter: LLVMRewriter, function: ir.Op | None) -> None:
        self.rewriter = rewriter
        self.is_bare = rewriter.options.bare_pointers or (
            function is not None and "llvm.bareptr" in function.attributes
        )

    def single_type(self, type: ir.Type) -> ir.Type:
        """The type of a result, or of an argument that is not spread over several."""
        converted = self.rewriter.type(type)
        if not (self.is_bare and isinstance(type, ir.BaseMemRefType)):
            return converted
        if isinstance(type, ir.MemRefType):
            layout = strided_layout(type)
            if ir.DYNAMIC not in (*type.shape, *layout.strides, layout.offset):
                return pointer_into(type)
        raise Decline(f"a bare pointer cannot stand for '{type}', whose layout is dynamic")

    def argument_types(self, type: ir.Type) -> list[ir.Type]:
        whole = self.single_type(type)
        if self.is_bare or not isinstance(type, ir.BaseMemRefType):
            return [whole]
        return [llvm.slot_type(whole, field) for field in fields_of(type)]

    def result_type(self, types: Sequence[ir.Type]) -> ir.Type:
        parts = tuple(map(self.single_type, types))
        return llvm.StructType(parts) if len(parts) > 1 else parts[0] if parts else llvm.void

    def spread(self, type: ir.Type, value: ir.Value) -> list[ir.Value]:
        """The arguments that pass a converted value, which used to have `type`."""
        if not isinstance(type, ir.BaseMemRefType):
            return [value]
        descriptor = Descriptor(self.rewriter, type, value)
        return [descriptor[ALIGNED]] if self.is_bare else descriptor.unpack()

    def gather(self, type: ir.Type, parts: Sequence[ir.Value]) -> ir.Value:
        """Undoes `spread`."""
        if not isinstance(type, ir.BaseMemRefType):
            return parts[0]
        if self.is_bare:
            assert isinstance(type, ir.MemRefType)
            return Descriptor.around(self.rewriter, type, parts[0], parts[0]).value
        return Descriptor.pack(self.rewriter, type, parts).value

    def give_back(self, type: ir.Type, value: ir.Value) -> ir.Value:
        """What a function returns for a converted value, which used to have `type`."""
        if isinstance(type, ir.UnrankedMemRefType):
            return self._move(Descriptor(self.rewriter, type, value), to_heap=True)
        if self.is_bare and isinstance(type, ir.MemRefType):
            return Descriptor(self.rewriter, type, value)[ALLOCATED]
        return value

    def receive(self, type: ir.Type, value: ir.Value) -> ir.Value:
        """Undoes `give_back`."""
        if isinstance(type, ir.UnrankedMemRefType):
            return self._move(Descriptor(self.rewriter, type, value), to_heap=False)
        return self.gather(type, [value]) if self.is_bare else value

    def _move(self, unranked: Descriptor, to_heap: bool) -> ir.Value:
        """What an unranked descriptor points to is on the stack, so it returns by the heap."""
        rewriter, size = self.rewriter, unranked.ranked_bytes()
        if to_heap:
            (copy,) = rewriter.call("malloc", size, result=llvm.ptr).results
        else:
            copy = rewriter.emit(llvm.Alloca(size, ir.i8))
        source = unranked[RANKED]
        copy_bytes(rewriter, copy, source, size)
        if not to_heap:
            rewriter.call("free", source)
        moved = Descriptor.new(rewriter, unranked.type)
        moved[RANK], moved[RANKED] = unranked[RANK], copy
        return moved.value

    def parameter_attributes(
        self, op: ir.Op, counts: Sequence[int], results: int
    ) -> Mapping[str, ir.Attribute]:
        """An op's `arg_attrs` and `res_attrs`, for what still travels as one value.

        `counts` says how many arguments each of the old ones has become.
        """
        found: dict[str, ir.Attribute] = {}
        blank = ir.DictionaryAttr()
        if isinstance(given := op.attributes.get("arg_attrs"), ir.ArrayAttr):
            items: list[ir.Attribute] = []
            for item, count in zip(given.items, counts, strict=False):
                items += [self._with_converted_types(item)] if count == 1 else [blank] * count
            if any(item is not blank for item in items):
                found["arg_attrs"] = ir.ArrayAttr(tuple(items))
        if results == 1 and "res_attrs" in op.attributes:
            found["res_attrs"] = op.attributes["res_attrs"]
        return found

    def _with_converted_types(self, attributes: ir.Attribute) -> ir.Attribute:
        assert isinstance(attributes, ir.DictionaryAttr)
        entries = dict(attributes.mapping)
        for key in _HOLD_TYPES:
            if isinstance(type := entries.get(key), ir.Type):
                entries[key] = self.rewriter.type(type)
        return ir.DictionaryAttr.of(entries)
