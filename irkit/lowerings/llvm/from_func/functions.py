"""Functions, and the wrappers through which C calls them or is called."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irkit import ir
from irkit.dialects import func, llvm
from irkit.dialects.llvm import metadata
from irkit.lowerings.llvm.from_func.convention import Convention
from irkit.lowerings.llvm.rewriter import LLVMRewriter
from irkit.rewrite import PatternSet, Rewrite

if TYPE_CHECKING:
    from collections.abc import Sequence

patterns = PatternSet()

_CONSUMED = ("llvm.linkage", "llvm.readnone", "func.varargs")
_NO_EFFECTS = metadata.classes["memory_effects"](
    (
        "<other = none, argMem = none, inaccessibleMem = none, errnoMem = none, "
        "targetMem0 = none, targetMem1 = none>",
    )
)


def lower_signature(op: func.Func, convention: Convention) -> llvm.FunctionType:
    type = op.function_type
    inputs = [part for given in type.inputs for part in convention.argument_types(given)]
    is_variadic = op.attributes.get("func.varargs") is ir.true
    return llvm.FunctionType(convention.result_type(type.results), tuple(inputs), is_variadic)


def _linkage(op: func.Func) -> str:
    linkage = op.attributes.get("llvm.linkage", llvm.LinkageAttr("external"))
    if not isinstance(linkage, llvm.LinkageAttr):
        message = "Contains llvm.linkage attribute not of type LLVM::LinkageAttr"
        raise ir.Error(ir.Diagnostic.at(op, message))
    return linkage.case


def _inherited(op: func.Func) -> dict[str, ir.Attribute]:
    """The attributes that a function hands to its counterpart, and to its wrapper."""
    kept = {key: value for key, value in op.extra_attributes.items() if key not in _CONSUMED}
    if op.sym_visibility not in (None, "public"):
        kept["sym_visibility"] = op.attributes["sym_visibility"]
    return kept


def _spread_arguments(entry: ir.Block, convention: Convention) -> None:
    """The ops that gather a descriptor count as a cast, so they go if nothing comes to use them."""
    rewriter, arguments = convention.rewriter, entry.arguments
    groups = rewriter.expand_arguments(
        entry, [convention.argument_types(a.type) for a in arguments]
    )
    for old, parts in zip(arguments, groups, strict=True):
        if isinstance(old.type, ir.BaseMemRefType) and old.is_used:
            with rewriter.at(entry.first or entry):
                whole = convention.gather(old.type, parts)
            ops = [whole.op] if whole.op else []
            while (earlier := ops[-1].prev) is not None:
                ops.append(earlier)
            rewriter.casts.adopt(parts[0], ops[::-1])
            rewriter.replace_value(old, whole)
        elif parts[0] is not old:
            rewriter.replace_value(old, parts[0])


@patterns.add
def lower_function(op: func.Func, rewriter: LLVMRewriter) -> Rewrite:
    """func.func @f(memref) -> (a, b) becomes llvm.func @f(the memref's fields) -> {a, b}

    Its returns and the calls to it change in the same step, so that the module stays valid.
    """
    convention, original = Convention(rewriter, op), op.function_type
    type, linkage = lower_signature(op, convention), _linkage(op)
    wants_wrapper = "llvm.emit_c_interface" in op.attributes and not convention.is_bare
    if wants_wrapper and type.is_variadic:
        message = "C interface for variadic functions is not supported yet."
        raise ir.Error(ir.Diagnostic.at(op, message))
    counts = [len(convention.argument_types(given)) for given in original.inputs]
    attributes = _inherited(op)
    attributes.update(convention.parameter_attributes(op, counts, len(original.results)))
    if "llvm.readnone" in op.attributes:
        attributes["memory_effects"] = _NO_EFFECTS
    is_declaration = op.body.is_empty
    rewriter.entailed += rewriter.references(op.sym_name)
    rewriter.entailed += [b.last for b in op.body if isinstance(b.last, func.Return)]
    function = llvm.Func(op.sym_name, type, op.body.take(), linkage=linkage)
    rewriter.insert(function.with_attributes(attributes))
    if not is_declaration:
        _spread_arguments(function.body.entry, convention)
    if wants_wrapper:
        wrapper = rewriter.insert(_declare_for_c(op, function, convention))
        (_call_into_c if is_declaration else _be_called_from_c)(
            function, wrapper, original.inputs, convention
        )
    return ()


def _returns_by_pointer(function: llvm.Func) -> bool:
    return isinstance(function.function_type.result, llvm.StructType)


def _declare_for_c(op: func.Func, function: llvm.Func, convention: Convention) -> llvm.Func:
    """C takes each descriptor by pointer, and first a pointer to any struct that is returned."""
    original, by_pointer = op.function_type, _returns_by_pointer(function)
    inputs = [
        llvm.ptr if isinstance(type, ir.BaseMemRefType) else convention.single_type(type)
        for type in original.inputs
    ]
    result = llvm.void if by_pointer else function.function_type.result
    type = llvm.FunctionType(result, (*[llvm.ptr] * by_pointer, *inputs))
    attributes = _inherited(op)
    attributes.update(convention.parameter_attributes(op, [1] * len(inputs), len(type.results)))
    if by_pointer and isinstance(given := attributes.get("arg_attrs"), ir.ArrayAttr):
        attributes["arg_attrs"] = ir.ArrayAttr((ir.DictionaryAttr(), *given.items))
    return llvm.Func(f"_mlir_ciface_{op.sym_name}", type).with_attributes(attributes)


def _start_body(function: llvm.Func, rewriter: LLVMRewriter) -> list[ir.Value]:
    entry = ir.Block(function.function_type.inputs)
    for argument in entry.arguments:
        argument.locate_at(function)
    rewriter.go_to(function.body.insert(entry))
    return list(entry.arguments)


def _be_called_from_c(
    function: llvm.Func, wrapper: llvm.Func, inputs: Sequence[ir.Type], convention: Convention
) -> None:
    rewriter = convention.rewriter
    given = _start_body(wrapper, rewriter)
    slot = given.pop(0) if _returns_by_pointer(function) else None
    arguments: list[ir.Value] = []
    for type, value in zip(inputs, given, strict=True):
        if isinstance(type, ir.BaseMemRefType):
            value = rewriter.load(value, rewriter.type(type))
        arguments += convention.spread(type, value)
    result = rewriter.insert(llvm.Call.to(function, arguments)).result
    if slot is not None and result is not None:
        rewriter.insert(llvm.Store(result, slot))
    rewriter.insert(llvm.Return(result if slot is None else None))


def _call_into_c(
    function: llvm.Func, external: llvm.Func, inputs: Sequence[ir.Type], convention: Convention
) -> None:
    rewriter, result_type = convention.rewriter, function.function_type.result
    function.linkage = "private"
    given = iter(_start_body(function, rewriter))
    arguments = []
    if by_pointer := _returns_by_pointer(function):
        arguments.append(rewriter.emit(llvm.Alloca(rewriter.index(1), result_type)))
    for type in inputs:
        value = convention.gather(type, [next(given) for _ in convention.argument_types(type)])
        is_memref = isinstance(type, ir.BaseMemRefType)
        arguments.append(rewriter.spill(value, rewriter.index(1)) if is_memref else value)
    result = rewriter.insert(llvm.Call.to(external, arguments)).result
    rewriter.insert(llvm.Return(rewriter.load(arguments[0], result_type) if by_pointer else result))
