"""Memory on the heap, on the stack and in globals."""

from __future__ import annotations

import math

from irkit import ir
from irkit.dialects import llvm, memref
from irkit.dialects.llvm import intrinsics
from irkit.interpret.layouts import layout_of
from irkit.ir.elements import NUMBER_TYPES
from irkit.ir.strides import has_identity_layout, multiply_sizes
from irkit.lowerings.llvm.descriptors import ALLOCATED, Descriptor
from irkit.lowerings.llvm.rewriter import LLVMRewriter
from irkit.lowerings.llvm.types import POINTER_BYTES, pointer_into
from irkit.rewrite import Decline, PatternSet, Rewrite

patterns = PatternSet()

_LEAST_ALIGNMENT = 16
"""What `malloc` gives on common machines, so `aligned_alloc` is asked for no less."""
_NEVER_FREED = 0xDEADBEEF
"""The allocated pointer of a global, which shows up in a debugger if it is ever freed."""


class _Dense:
    """Emits the sizes, strides and number of elements of a new row-major memref."""

    def __init__(self, rewriter: LLVMRewriter, type: ir.MemRefType) -> None:
        if not has_identity_layout(type):
            raise Decline("the layout is not the identity")
        rewriter.type(type)
        self.rewriter, self.type, self.element = rewriter, type, rewriter.type(type.element)
        given = iter(rewriter.operands)
        self.sizes = [next(given) if n == ir.DYNAMIC else rewriter.index(n) for n in type.shape]
        self.strides: list[ir.Value] = []
        self.count, known = rewriter.index(1), 1
        for static, size in zip(reversed(type.shape), reversed(self.sizes), strict=True):
            self.strides.insert(0, self.count)
            inner, known = known, _product(known, static)
            if inner == 1:
                self.count = size
            elif known == ir.DYNAMIC:
                self.count = rewriter.emit(llvm.Mul(self.count, size))
            else:
                self.count = rewriter.index(known)

    def bytes(self) -> ir.Value:
        return self.rewriter.size_of(self.element, self.count)

    def describe(self, allocated: ir.Value, aligned: ir.Value) -> ir.Value:
        fields: list[ir.Value | int] = [allocated, aligned, 0, *self.sizes, *self.strides]
        return Descriptor.new(self.rewriter, self.type, fields).value


def _product(a: int, b: int) -> int:
    """Unlike `multiply_sizes`, it is dynamic even where the other factor is zero."""
    return ir.DYNAMIC if ir.DYNAMIC in (a, b) else multiply_sizes(a, b)


def _round_up(rewriter: LLVMRewriter, number: ir.Value, multiple: ir.Value) -> ir.Value:
    emit = rewriter.emit
    bumped = emit(llvm.Add(number, emit(llvm.Sub(multiple, rewriter.index(1)))))
    return emit(llvm.Sub(bumped, emit(llvm.URem(bumped, multiple))))


def _in_space(rewriter: LLVMRewriter, pointer: ir.Value, type: llvm.PointerType) -> ir.Value:
    if pointer.type is type:
        return pointer
    return rewriter.emit(llvm.AddrSpaceCast(pointer, result_types=[type]))


def _allocator(rewriter: LLVMRewriter, function: str) -> str:
    if rewriter.options.generic_allocator:
        return "_mlir_memref_to_llvm_" + ("alloc" if function == "malloc" else function)
    return function


def _allocate(dense: _Dense, function: str, *arguments: ir.Value) -> ir.Value:
    rewriter = dense.rewriter
    (pointer,) = rewriter.call(_allocator(rewriter, function), *arguments, result=llvm.ptr).results
    return _in_space(rewriter, pointer, pointer_into(dense.type))


def _power_of_two_from(number: int) -> int:
    return 1 << max(number - 1, 0).bit_length()


def _alignment(asked: int | None, type: ir.MemRefType) -> int | None:
    """A vector is loaded as if it were aligned to its rows' size, even if less was asked for."""
    if asked and isinstance(type.element, ir.VectorType):
        return max(asked, layout_of(type.element).alignment)
    return asked or None


def _byte_size(type: ir.Type) -> int:
    """The size of a converted element under MLIR's default data layout."""
    match type:
        case ir.VectorType():
            return _power_of_two_from(type.size) * _byte_size(type.element)
        case llvm.ArrayType():
            return type.size * _byte_size(type.element)
        case llvm.StructType():
            return sum(map(_byte_size, type.body))
    return -(-llvm.bit_width(type) // 8) or POINTER_BYTES


@patterns.add(benefit=2)
def lower_aligned_alloc(op: memref.Alloc, rewriter: LLVMRewriter) -> Rewrite:
    """alloc -> aligned_alloc(alignment, the size rounded up to a multiple of that)"""
    if not rewriter.options.aligned_alloc:
        raise Decline("use-aligned-alloc is off")
    dense = _Dense(rewriter, op.result.type)
    size, element_bytes = dense.bytes(), _byte_size(dense.element)
    least = max(_LEAST_ALIGNMENT, _power_of_two_from(element_bytes))
    number = _alignment(op.alignment, dense.type) or least
    alignment = rewriter.index(number)
    if element_bytes * math.prod(n for n in dense.type.shape if n != ir.DYNAMIC) % number:
        size = _round_up(rewriter, size, alignment)
    pointer = _allocate(dense, "aligned_alloc", alignment, size)
    return dense.describe(pointer, pointer)


@patterns.add
def lower_alloc(op: memref.Alloc, rewriter: LLVMRewriter) -> Rewrite:
    """alloc -> p = malloc(size + alignment), and p rounded up to the alignment"""
    dense = _Dense(rewriter, op.result.type)
    size, element = dense.bytes(), dense.type.element
    if number := _alignment(op.alignment, dense.type):
        alignment = rewriter.index(number)
    elif llvm.is_integer(element) or isinstance(element, ir.IndexType | ir.FloatType):
        pointer = _allocate(dense, "malloc", size)
        return dense.describe(pointer, pointer)
    else:
        alignment = rewriter.size_of(dense.element)
    pointer = _allocate(dense, "malloc", rewriter.emit(llvm.Add(size, alignment)))
    address = rewriter.emit(llvm.PtrToInt(pointer, result_types=[rewriter.types.index]))
    aligned = llvm.IntToPtr(_round_up(rewriter, address, alignment), result_types=[pointer.type])
    return dense.describe(pointer, rewriter.emit(aligned))


@patterns.add
def lower_dealloc(op: memref.Dealloc, rewriter: LLVMRewriter) -> Rewrite:
    """dealloc m -> free(m.allocated)"""
    descriptor = Descriptor.of(rewriter, op.memref)
    pointer = _in_space(rewriter, descriptor.pointer(ALLOCATED), llvm.ptr)
    return rewriter.call(_allocator(rewriter, "free"), pointer)


@patterns.add
def lower_alloca(op: memref.Alloca, rewriter: LLVMRewriter) -> Rewrite:
    """memref.alloca -> llvm.alloca, and a descriptor of it"""
    dense = _Dense(rewriter, op.result.type)
    slot = llvm.Alloca(
        dense.count,
        dense.element,
        alignment=_alignment(op.alignment, dense.type),
        result_types=[pointer_into(dense.type)],
    )
    pointer = rewriter.emit(slot)
    return dense.describe(pointer, pointer)


@patterns.add
def lower_alloca_scope(op: memref.AllocaScope, rewriter: LLVMRewriter) -> Rewrite:
    """alloca_scope { body } -> top = stacksave; body; stackrestore top"""
    types, body = rewriter.result_types, op.body.entry
    join = rest = rewriter.split_block()
    top = rewriter.emit(intrinsics.StackSave(result_types=[llvm.ptr]))
    rewriter.insert(llvm.Br(body))
    if types:
        assert rest.region is not None
        rewriter.go_to(join := rest.region.insert(ir.Block(types), rest))
        rewriter.insert(llvm.Br(rest))
    rewriter.inline_region(op.body, join)
    rewriter.go_to(end := body.terminator)
    rewriter.insert(intrinsics.POINTER_MARKER["stackrestore"](top))
    rewriter.replace(end, llvm.Br(join, [rewriter.converted(value) for value in end.operands]))
    return join.arguments if types else ()


def _arrays(type: ir.MemRefType, rewriter: LLVMRewriter) -> ir.Type:
    arrays = rewriter.type(type.element)
    for size in reversed(type.shape):
        arrays = llvm.ArrayType(size, arrays)
    return arrays


@patterns.add
def lower_global(op: memref.Global, rewriter: LLVMRewriter) -> Rewrite:
    """memref.global @g : memref<m x n x T> -> llvm.mlir.global @g : [m x [n x T]]"""
    if not has_identity_layout(op.type):
        raise Decline("the layout is not the identity")
    arrays, value = _arrays(op.type, rewriter), op.initial_value
    space, is_undefined = pointer_into(op.type).address_space, value is ir.unit
    if isinstance(value, ir.DenseElementsAttr) and op.type.rank == 0:
        value = _scalar(value)
    variable = llvm.Global(
        op.sym_name,
        arrays,
        None if is_undefined else value,
        constant=op.constant,
        linkage="external" if op.sym_visibility in (None, "public") else "private",
        alignment=_alignment(op.alignment, op.type),
        addr_space=space,
    )
    if is_undefined:
        with rewriter.at(variable.initializer.insert(ir.Block())):
            rewriter.insert(llvm.Return(rewriter.emit(llvm.Undef(result_types=[arrays]))))
    rewriter.entailed += rewriter.references(op.sym_name)  # so that the module stays valid
    return variable


def _scalar(value: ir.DenseElementsAttr) -> ir.Attribute:
    element = value.type.element
    if not isinstance(element, ir.ComplexType):
        return value.item() if isinstance(element, NUMBER_TYPES) else value
    parts = ir.DenseElementsAttr(ir.TensorType((2,), element.element), value.data[0])
    return ir.ArrayAttr((parts.item(0), parts.item(1)))


@patterns.add
def lower_get_global(op: memref.GetGlobal, rewriter: LLVMRewriter) -> Rewrite:
    """get_global @g -> a descriptor of the address of @g"""
    dense = _Dense(rewriter, type := op.result.type)
    dense.bytes()  # unused, but MLIR emits it
    pointer = pointer_into(type)
    address = rewriter.emit(llvm.AddressOf(op.symbol, result_types=[pointer]))
    first = rewriter.address(address, _arrays(type, rewriter), *[0] * (type.rank + 1))
    marker = llvm.IntToPtr(rewriter.index(_NEVER_FREED, ir.i64), result_types=[pointer])
    if isinstance(variable := rewriter.symbol(op.symbol), memref.Global):
        rewriter.entailed.append(variable)
    return dense.describe(rewriter.emit(marker), first)
