"""A whole module: its target, its definitions and what it tells the linker."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from irkit import ir
from irkit.dialects import llvm
from irkit.formats.llvm_ir.attributes import STRING, body_of
from irkit.formats.llvm_ir.data_layout import data_layout
from irkit.formats.llvm_ir.definitions import definition
from irkit.formats.llvm_ir.errors import located, refuse_target_attributes, unsupported
from irkit.formats.llvm_ir.spelling import symbol
from irkit.formats.llvm_ir.writer import Writer
from irkit.ir.bulk import deep_recursion
from irkit.ir.strings import quote

_STRING_LISTS = {
    "llvm.ident": "llvm.ident",
    "llvm.commandline": "llvm.commandline",
    "llvm.dependent_libraries": "llvm.dependent-libraries",
}
_STRUCTOR = "{ i32, ptr, ptr }"
_BEHAVIORS = ("error", "warning", "require", "override", "append", "append_unique", "max", "min")
_FLAG = re.compile(rf"<(\w+), ({STRING.pattern}), (?:({STRING.pattern})|(-?\d+)(?: ?: ?(i\d+))?)>")
_PROFILE = re.compile(r'<\w+, "(CG Profile|ProfileSummary)"')


def _strings(module: ir.Op, key: str) -> list[str]:
    """An attribute that is a string or a list of them, each quoted."""
    given = module.attributes.get(key)
    items = () if given is None else given.items if isinstance(given, ir.ArrayAttr) else (given,)
    strings = [quote(item.value) for item in items if isinstance(item, ir.StringAttr)]
    if len(strings) != len(items):
        raise ir.Invalid(f"expected strings in '{key}'")
    return strings


def _target(module: ir.Op) -> Iterator[str]:
    layouts = _strings(module, "llvm.data_layout")
    if not layouts and (specification := module.attributes.get("dlti.dl_spec")):
        layouts = [quote(data_layout(specification))]
    yield from (f"target datalayout = {layout}" for layout in layouts)
    yield from (f"target triple = {triple}" for triple in _strings(module, "llvm.target_triple"))
    yield from (f"module asm {line}" for line in _strings(module, "llvm.module_asm"))


def _flag_nodes(op: llvm.ModuleFlags) -> Iterator[str]:
    for flag in op.flags:
        if (found := _FLAG.fullmatch(body_of(flag))) and found[1] in _BEHAVIORS:
            behavior, key, text, number, type = found.groups()
            value = f"!{text}" if text else f"{type or 'i64'} {number}"
            yield f"i32 {_BEHAVIORS.index(behavior) + 1}, !{key}, {value}"
        elif not _PROFILE.match(body_of(flag)):
            raise unsupported(f"the flag {flag}")


def _structors(op: llvm.GlobalCtors | llvm.GlobalDtors, writer: Writer) -> Iterator[str]:
    for function, priority, data in zip(op.functions, op.priorities, op.data, strict=True):
        key = writer.constants.typed(data, llvm.ptr)
        yield f"{_STRUCTOR} {{ i32 {priority}, ptr {symbol(function)}, {key} }}"


class _Module:
    def __init__(self, module: ir.Op) -> None:
        self.writer = Writer(module)
        self.target = list(_target(module))
        self.variables: list[str] = []
        self.functions: list[str] = []
        self.structors: dict[str, list[str]] = {}
        self.metadata = {
            name: [f"!{text}" for text in _strings(module, key)]
            for key, name in _STRING_LISTS.items()
        }

    def add(self, op: ir.Op) -> None:
        refuse_target_attributes(op)
        match op:
            case llvm.GlobalCtors() | llvm.GlobalDtors():
                entries = self.structors.setdefault(op.name.replace(".mlir", ""), [])
                entries += _structors(op, self.writer)
            case llvm.LinkerOptions():
                options = ", ".join([f"!{quote(option)}" for option in op.options])
                self.metadata.setdefault("llvm.linker.options", []).append(options)
            case llvm.ModuleFlags():
                self.metadata.setdefault("llvm.module.flags", []).extend(_flag_nodes(op))
            case llvm.Func():
                self.functions.append(definition(op, self.writer))
            case _:
                self.variables.append(definition(op, self.writer))

    def _metadata_lines(self) -> Iterator[str]:
        nodes: list[str] = []
        for name, listed in self.metadata.items():
            if numbers := [f"!{len(nodes) + i}" for i in range(len(listed))]:
                yield f"!{name} = !{{{', '.join(numbers)}}}"
            nodes += listed
        yield from (f"!{number} = !{{{node}}}" for number, node in enumerate(nodes))

    def sections(self) -> Iterator[Iterable[str]]:
        writer = self.writer
        yield self.target
        yield (f"{name} = type {body}" for name, body in writer.types.structs.items())
        yield self.variables
        yield (
            f"@{name} = appending global [{len(entries)} x {_STRUCTOR}] [{', '.join(entries)}]"
            for name, entries in self.structors.items()
            if entries
        )
        yield from ([function] for function in self.functions)
        yield (
            declaration
            for name, declaration in writer.intrinsics.items()
            if writer.symbols.lookup_in(writer.module, name) is None
        )
        yield self._metadata_lines()


def to_llvm_ir(module: ir.Op) -> str:
    """The LLVM IR for a verified module that holds only ops of the llvm dialect."""
    op = module
    try:
        if not (module.is_symbol_table and module.is_isolated):
            raise ir.Invalid("cannot be translated to LLVM IR on its own: pass its module")
        refuse_target_attributes(module)
        with deep_recursion():
            output = _Module(module)
            for op in module.children():
                output.add(op)
    except ir.Invalid as fault:
        raise located(fault, op) from None
    sections = ["\n".join(filter(None, lines)) for lines in output.sections()]
    return "\n".join([f"{section}\n" for section in sections if section])
