"""Calls, inline assembly and landing pads."""

from __future__ import annotations

from collections.abc import Sequence

from irkit import ir
from irkit.dialects import llvm
from irkit.formats.llvm_ir.attributes import convention, function_attributes, parameter_attributes
from irkit.formats.llvm_ir.errors import unsupported
from irkit.formats.llvm_ir.initializers import constant_behind
from irkit.formats.llvm_ir.instructions import fast_math
from irkit.formats.llvm_ir.spelling import address_space, spaced, symbol
from irkit.formats.llvm_ir.writer import Writer, instruction
from irkit.ir.strings import quote

_VARIADIC_INTRINSICS = {
    "llvm.experimental.stackmap": 2,
    "llvm.experimental.patchpoint.void": 4,
    "llvm.experimental.guard": 1,
    "llvm.fake.use": 0,
    "llvm.localescape": 0,
}
"""How many fixed parameters each has."""


def _arguments(
    values: Sequence[ir.Value], given: Sequence[ir.DictionaryAttr] | None, writer: Writer
) -> list[str]:
    types = writer.types
    return [
        spaced(types[value.type], parameter_attributes(given, i, types), writer.names[value])
        for i, value in enumerate(values)
    ]


def bundles(op: ir.Op, writer: Writer) -> str:
    if not isinstance(op, llvm.Bundled) or not op.bundle_tags:
        return ""
    pairs = zip(op.bundle_tags, op.bundles, strict=True)
    return f"[ {', '.join([f'{tag.asm}({writer.listed(values)})' for tag, values in pairs])} ]"


def _tail(kind: str) -> str:
    return "" if kind == "none" else kind


def _call_site(op: llvm.Call | llvm.Invoke, writer: Writer) -> str:
    target, type = op.target, op.var_callee_type
    pointer = None if isinstance(target, str) else target.type
    arguments = _arguments(op.call_arguments, op.arg_attrs, writer)
    if type and isinstance(op, llvm.Call) and op.tail_call == "musttail":
        caller = op.enclosing(llvm.Func)
        arguments += ["..."] * bool(caller and caller.function_type.is_variadic)
    callee = writer.declared(target) if isinstance(target, str) else writer.names[target]
    return spaced(
        convention(op.convention),
        parameter_attributes(op.res_attrs, 0, writer.types),
        isinstance(pointer, llvm.PointerType) and address_space(pointer.address_space),
        writer.types[type] if type else writer.result_type(op),
        f"{callee}({', '.join(arguments)})",
        *function_attributes(op),
        bundles(op, writer),
    )


@instruction.register
def _call(op: llvm.Call, writer: Writer) -> str:
    return spaced(_tail(op.tail_call), "call", fast_math(op), _call_site(op, writer))


@instruction.register
def _invoke(op: llvm.Invoke, writer: Writer) -> str:
    normal, unwind = writer.targets
    return f"invoke {_call_site(op, writer)} to {normal} unwind {unwind}"


@instruction.register
def _call_by_name(op: llvm.CallIntrinsic, writer: Writer) -> str:
    """LLVM declares the intrinsic when it reads the call, and completes its name."""
    type = writer.result_type(op)
    if (fixed := _VARIADIC_INTRINSICS.get(op.intrin)) is not None:
        type = writer.types[llvm.FunctionType(llvm.void, ir.types_of(op.arguments[:fixed]), True)]
    arguments = ", ".join(_arguments(op.arguments, op.arg_attrs, writer))
    returned = parameter_attributes(op.res_attrs, 0, writer.types)
    call = f"{symbol(op.intrin)}({arguments})"
    return spaced("call", fast_math(op), returned, type, call, bundles(op, writer))


def _element_type(given: ir.Attribute) -> ir.DictionaryAttr:
    if not isinstance(given, ir.DictionaryAttr) or given.mapping.keys() - {"elementtype"}:
        raise unsupported(f"the operand attribute {given}")
    return ir.DictionaryAttr.of({f"llvm.{key}": value for key, value in given.mapping.items()})


@instruction.register
def _assembly(op: llvm.InlineAsm, writer: Writer) -> str:
    given = [_element_type(entry) for entry in op.operand_attrs or ()]
    arguments = ", ".join(_arguments(op.arguments, given, writer))
    return spaced(
        _tail(op.tail_call_kind),
        f"call {writer.result_type(op)} asm",
        op.has_side_effects and "sideeffect",
        op.is_align_stack and "alignstack",
        op.asm_dialect == "intel" and "inteldialect",
        f"{quote(op.asm_string)}, {quote(op.constraints)}({arguments})",
    )


@instruction.register
def _landing_pad(op: llvm.LandingPad, writer: Writer) -> str:
    clauses = [
        f"{'filter' if isinstance(clause.type, llvm.ArrayType) else 'catch'} "
        + writer.constants.typed(constant_behind(clause, writer), clause.type)
        for clause in op.clauses
    ]
    return spaced("landingpad", writer.result_type(op), op.cleanup and "cleanup", *clauses)
