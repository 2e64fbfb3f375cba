"""Functions, global variables, aliases and indirect functions."""

from __future__ import annotations

from functools import singledispatch

from irkit import ir
from irkit.dialects import llvm
from irkit.formats.llvm_ir.attributes import (
    convention,
    function_attributes,
    parameter_attributes,
    passed_through,
)
from irkit.formats.llvm_ir.bodies import Body
from irkit.formats.llvm_ir.errors import misplaced
from irkit.formats.llvm_ir.initializers import initial_value
from irkit.formats.llvm_ir.spelling import address_space, alignment, identifier, spaced, symbol
from irkit.formats.llvm_ir.writer import Writer
from irkit.ir.strings import quote


@singledispatch
def definition(op: ir.Op, writer: Writer) -> str:
    """The text for an op at the top of a module."""
    if writer.constant(op) is None:
        raise misplaced(op, "a module")
    return ""


def _linkage(op: llvm.GlobalValue) -> str:
    linkage = "" if op.linkage == "external" else op.linkage
    is_local = linkage in ("private", "internal")
    return spaced(linkage, op.dso_local and "dso_local", not is_local and op.linker_visibility)


def _comdat(op: llvm.InComdat) -> str:
    reference = op.comdat
    return (
        f"comdat({identifier('$', (reference.root, *reference.nested)[-1])})" if reference else ""
    )


def _setting(keyword: str, text: object) -> str:
    value = text.value if isinstance(text, ir.StringAttr) else text
    return f"{keyword} {quote(value)}" if isinstance(value, str) and value else ""


@definition.register
def _comdats(op: llvm.Comdat, writer: Writer) -> str:
    selectors = [child for child in op.children() if isinstance(child, llvm.ComdatSelector)]
    return "\n".join([f"{identifier('$', s.sym_name)} = comdat {s.comdat}" for s in selectors])


def _contents(op: llvm.Global, writer: Writer) -> str | None:
    """The type and the initial value. None if another module defines the variable."""
    if op.linkage == "extern_weak":
        return None
    if not op.initializer.is_empty:
        return initial_value(op.initializer, writer)
    if op.value is None and op.linkage == "external":
        return None
    unset = llvm.ZeroAttr() if op.linkage == "common" else llvm.UndefAttr()
    return writer.constants.typed(unset if op.value is None else op.value, op.global_type)


@definition.register
def _variable(op: llvm.Global, writer: Writer) -> str:
    contents = _contents(op, writer)
    head = spaced(
        f"{symbol(op.sym_name)} =",
        contents is None and op.linkage == "external" and "external",
        _linkage(op),
        op.is_thread_local and "thread_local",
        op.unnamed_addr,
        address_space(op.addr_space),
        op.externally_initialized and "externally_initialized",
        "constant" if op.constant else "global",
        contents or writer.types[op.global_type],
    )
    settings = [head, _setting("section", op.section), _comdat(op), alignment(op.alignment, "")]
    return spaced(
        ", ".join(filter(None, settings)), *passed_through(op.target_specific_attrs or ())
    )


@definition.register
def _alias(op: llvm.Alias, writer: Writer) -> str:
    type, target = (
        op.initializer.entry.terminator.operands[0].type,
        initial_value(op.initializer, writer),
    )
    address = target.removeprefix(f"{writer.types[type]} ")
    # LLVM takes these expressions here without a type before them.
    is_bare = address.startswith(("getelementptr", "bitcast", "addrspacecast", "inttoptr"))
    head = spaced(_linkage(op), op.is_thread_local and "thread_local", op.unnamed_addr, "alias")
    aliasee = address if is_bare else target
    return f"{symbol(op.sym_name)} = {head} {writer.types[op.alias_type]}, {aliasee}"


@definition.register
def _indirect_function(op: llvm.IFunc, writer: Writer) -> str:
    head = spaced(_linkage(op), op.unnamed_addr, "ifunc", writer.types[op.i_func_type])
    resolver = f"{writer.types[op.resolver_type]} {symbol(op.resolver)}"
    return f"{symbol(op.sym_name)} = {head}, {resolver}"


def _kernel_sizes(op: llvm.Func) -> list[str]:
    """What an OpenCL kernel asks of its launch."""
    nodes = []
    for key in "reqd_work_group_size", "work_group_size_hint", "intel_reqd_sub_group_size":
        if (given := getattr(op, key)) is not None:
            sizes = [given] if isinstance(given, int) else given
            nodes.append(f"!{key} !{{{', '.join([f'i32 {size}' for size in sizes])}}}")
    return nodes


def _signature(op: llvm.Func, writer: Writer) -> str:
    type, types = op.function_type, writer.types
    names = [writer.names[argument] for argument in op.body.arguments] or [""] * len(type.inputs)
    parameters = [
        spaced(types[input], parameter_attributes(op.arg_attrs, i, types), names[i])
        for i, input in enumerate(type.inputs)
    ]
    return spaced(
        parameter_attributes(op.res_attrs, 0, types),
        types[type.result],
        f"{symbol(op.sym_name)}({', '.join(parameters + ['...'] * type.is_variadic)})",
    )


@definition.register
def _function(op: llvm.Func, writer: Writer) -> str:
    writer.names = {}
    body, bounds = Body(op.body, writer).text(), op.vscale_range
    personality = op.personality and f"personality ptr {writer.declared(op.personality)}"
    header = spaced(
        _linkage(op),
        convention(op.convention),
        _signature(op, writer),
        op.unnamed_addr,
        *function_attributes(op),
        bounds and f"vscale_range({bounds.least.value}, {bounds.most.value})",
        *passed_through(getattr(op, "passthrough", None) or ()),
        _setting("section", op.attributes.get("section")),
        _comdat(op),
        alignment(getattr(op, "alignment", None), before=""),
        _setting("gc", op.attributes.get("garbageCollector")),
        body and personality,
    )
    if not body:
        return spaced("declare", *_kernel_sizes(op), header)
    return spaced("define", header, *_kernel_sizes(op), f"{{\n{body}\n}}")
