"""The two ends of the way from a function to a Vulkan kernel, for which MLIR uses `gpu`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irkit import ir
from irkit.define.effects import effects_of
from irkit.dialects import arith, func, memref, scf, spirv
from irkit.dialects.spirv.availability import TARGET_KEY, Environment, declared_target
from irkit.dialects.spirv.lower_abi import ARGUMENT_KEY, ENTRY_KEY
from irkit.rewrite import Rewriter, define_pass, leave, step

if TYPE_CHECKING:
    from collections.abc import Sequence

TO_VULKAN = (
    "lower-affine,spirv-prepare-kernel,map-memref-spirv-storage-class,convert-math-to-spirv,"
    "convert-vector-to-spirv,convert-arith-to-spirv,convert-scf-to-spirv,"
    "reconcile-unrealized-casts,spirv-wrap-module,spirv-lower-abi-attrs,canonicalize,"
    "spirv-update-vce"
)
"""The whole pipeline."""

_OPTIONAL_NUMBERS = "Int16", "Int64", "Float16", "Float64", "StorageBuffer16BitAccess"
_VULKAN_1_1 = spirv.TargetEnv(spirv.VCE("v1.3", ("Shader", *_OPTIONAL_NUMBERS)), api="Vulkan")
_DEFAULT_WORKGROUP = (64,)


def _fault(op: ir.Op, message: str) -> ir.Error:
    return ir.Error(ir.Diagnostic.at(op, message))


def _find_kernel(module: ir.Op, entry: str) -> func.Func:
    functions = [op for op in module.children() if isinstance(op, func.Func)]
    found = [
        op
        for op in functions
        if (op.sym_name == entry if entry else op.visibility == "public") and not op.body.is_empty
    ]
    if len(found) != 1:
        wanted = f"a function @{entry}" if entry else "one public function, or the option 'entry'"
        raise _fault(module, f"a kernel is made from {wanted}")
    (kernel,) = found
    for other in functions:
        if other is not kernel:
            leave(other, "the kernel is {kernel}", kernel=kernel)
    if kernel.signature.results:
        raise _fault(kernel, "a kernel cannot return values: store them in a memref")
    for type in kernel.signature.inputs:
        if not isinstance(type, ir.MemRefType) and ir.element_type(type) is ir.i1:
            raise _fault(kernel, "a kernel cannot be passed booleans: pass an integer")
    return kernel


def _is_plain_parallel(op: ir.Op) -> bool:
    if not isinstance(op, scf.Parallel):
        return False
    return not op.results or leave(op, "it reduces, so it is neither shared out nor put in order")


def _shared_loop(kernel: func.Func) -> ir.Op | None:
    """The parallel loop that is all that a function does, if invocations can share it out."""
    acting = [op for op in kernel.children() if effects_of(op)]
    if len(acting) != 1 or not _is_plain_parallel(acting[0]) or not kernel.body.has_one_block:
        return None
    return None if any(isinstance(op, memref.Alloc) for op in kernel.walk()) else acting[0]


def _read_built_in(name: str, axes: int, module: ir.Op, rewriter: Rewriter) -> list[ir.Value]:
    type, symbol = spirv.PointerType(ir.VectorType((3,), ir.i32), "Input"), f"__builtin__{name}__"
    if ir.SymbolTables().lookup_in(module, symbol) is None:
        with rewriter.at(module.children()[0]):
            rewriter.insert(spirv.GlobalVariable(type, symbol, built_in=name))
    triple = rewriter.emit(spirv.Load(rewriter.emit(spirv.AddressOf(symbol, result_types=[type]))))
    parts = [rewriter.emit(spirv.CompositeExtract(triple, [axis])) for axis in range(axes)]
    return [rewriter.emit(arith.IndexCast(part, result_types=[ir.index])) for part in parts]


@step
def share_loop(loop: scf.Parallel, module: ir.Op, workgroup: Sequence[int]) -> None:
    """Of n invocations, the kth takes every nth iteration from the kth. x is the last counter."""
    rewriter, lowers, steps = Rewriter(loop), list(loop.lowers), list(loop.steps)
    axes = min(len(lowers), 3)
    ids = _read_built_in("GlobalInvocationId", axes, module, rewriter)
    groups = _read_built_in("NumWorkgroups", axes, module, rewriter)
    for axis in range(axes):
        size = rewriter.emit(arith.Constant(ir.IntegerAttr(ir.index, workgroup[axis])))
        skipped = rewriter.emit(arith.MulI(ids[axis], steps[~axis]))
        lowers[~axis] = rewriter.emit(arith.AddI(lowers[~axis], skipped))
        count = rewriter.emit(arith.MulI(groups[axis], size))
        steps[~axis] = rewriter.emit(arith.MulI(count, steps[~axis]))
    loop.lowers, loop.steps = lowers, steps


@step
def run_in_order(loop: scf.Parallel) -> None:
    """parallel (i, j) { body } -> for i { for j { body } }"""
    rewriter, counters = Rewriter(loop), list[ir.Value]()
    for bounds in zip(loop.lowers, loop.uppers, loop.steps, strict=True):
        body = ir.Block([ir.index], [scf.Yield()])
        rewriter.insert(scf.For(*bounds, (), ir.Region(body)))
        rewriter.go_to(body.terminator)
        counters += body.arguments
    rewriter.inline_body(loop.body.entry, counters)
    loop.erase()


@step
def bind_arguments(kernel: func.Func, module: ir.Op, workgroup: tuple[int, ...]) -> None:
    """Argument i is bound at binding i of descriptor set 0."""
    if declared_target(module) is None:
        module.set_attribute(TARGET_KEY, _VULKAN_1_1)
    kernel.set_attribute(ENTRY_KEY, spirv.EntryPointABI(workgroup))
    bindings = [
        spirv.InterfaceVarABI(0, i, None if isinstance(type, ir.MemRefType) else "StorageBuffer")
        for i, type in enumerate(kernel.signature.inputs)
    ]
    written = kernel.arg_attrs or [ir.DictionaryAttr()] * len(bindings)
    kernel.arg_attrs = [
        ir.DictionaryAttr.of({**others.mapping, ARGUMENT_KEY: binding})
        for others, binding in zip(written, bindings, strict=True)
    ] or None


@define_pass("spirv-prepare-kernel", toward="spirv")
def prepare_kernel(op: ir.Op, *, entry: str = "", workgroup_size: tuple[int, ...] = ()) -> None:
    """Mark a function as a Vulkan kernel, and share out the parallel loop that is its body."""
    kernel = _find_kernel(op, entry)
    loop = _shared_loop(kernel)
    axes = min(len(loop.lowers), 3) if isinstance(loop, scf.Parallel) else 0
    sizes = workgroup_size or _DEFAULT_WORKGROUP[:axes]
    if len(sizes) > 3 or not all(isinstance(size, int) and 0 < size < 1 << 31 for size in sizes):
        raise ir.Error("'workgroup-size' takes up to three positive integers")
    if any(size > 1 for size in sizes[axes:]):
        raise _fault(kernel, "the workgroup has more dimensions than the function's parallel loop")
    workgroup = (*sizes, 1, 1, 1)[:3]
    bind_arguments(kernel, op, workgroup)
    if isinstance(loop, scf.Parallel):
        share_loop(loop, op, workgroup)
    for inner in op.walk("post"):
        if isinstance(inner, scf.Parallel) and _is_plain_parallel(inner):
            run_in_order(inner)


@step
def move_into_module(root: ir.Op, ops: Sequence[ir.Op]) -> None:
    """spirv.func @f -> spirv.module { spirv.func @f }"""
    is_kernel = "Kernel" in Environment(declared_target(root))
    models = ("Physical32", "OpenCL") if is_kernel else ("Logical", "GLSL450")
    module = Rewriter(ops[0]).insert(spirv.Module(*models, ir.Region(ir.Block())))
    for op in ops:
        module.body.entry.insert(op)


@define_pass("spirv-wrap-module", toward="spirv")
def wrap_module(op: ir.Op) -> None:
    """Put what has been lowered into a `spirv.module`. Anything that has not is an error."""
    ops = [child for child in op.children() if not isinstance(child, spirv.Module)]
    left = [inner for child in ops for inner in child.walk() if inner.dialect != "spirv"]
    if left:
        cause = next((o for o in left if o.dialect != "builtin"), left[0])
        raise _fault(cause, f"'{cause.name}' has not been lowered to SPIR-V")
    if ops:
        move_into_module(op, ops)
