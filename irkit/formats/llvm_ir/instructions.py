"""The instructions other than calls."""

from __future__ import annotations

from collections.abc import Callable

from irkit import ir
from irkit.dialects import llvm
from irkit.formats.llvm_ir.errors import unsupported
from irkit.formats.llvm_ir.spelling import address_space, alignment, spaced, spell_integer
from irkit.formats.llvm_ir.writer import Writer, instruction
from irkit.ir.strings import quote

_UNIT_FLAGS = {"is_exact": "exact", "is_disjoint": "disjoint", "is_non_negative": "nneg"}


def _holds_floats(type: ir.Type) -> bool:
    while isinstance(type, llvm.ArrayType):
        type = type.element
    if isinstance(type, llvm.StructType) and type.name is None and len(set(type.body)) == 1:
        type = type.body[0]
    return llvm.is_float(ir.element_type(type))


def fast_math(op: ir.Op) -> str:
    """LLVM allows these flags only where there are floats."""
    flags = op.attributes.get("fastmathFlags")
    if not isinstance(flags, llvm.FastMathAttr) or not flags.flags or not op.results:
        return ""
    if not isinstance(op, llvm.FCmp) and not _holds_floats(op.results[0].type):
        return ""
    return flags.spell_body()[1:-1].replace(",", "")


def opcode(op: ir.Op) -> str:
    """The op's name, which is also LLVM's, and its flags."""
    name = op.name.removeprefix("llvm.")
    if op.attributes == op.declaration.default_attributes:
        return name
    overflow = sorted(op.overflow, reverse=True) if isinstance(op, llvm.MayOverflow) else ()
    flags = [word for field, word in _UNIT_FLAGS.items() if getattr(op, field, False)]
    return spaced(name, *overflow, *flags, fast_math(op))


def address_parts(
    op: llvm.GetElementPtr, writer: Writer, typed: Callable[[ir.Value], str]
) -> tuple[str, str]:
    """The opcode and the operands, for the instruction and for the constant expression."""
    indices = [f"i32 {i}" if isinstance(i, int) else typed(i) for i in op.indices]
    operands = ", ".join([writer.types[op.element], typed(op.base), *indices])
    flags = op.no_wrap
    bounds = "inbounds" if "inbounds" in flags else "nusw" * ("nusw" in flags)
    return spaced("getelementptr", bounds, "nuw" in flags and "nuw"), operands


@instruction.register
def _binary(op: llvm.IntegerBinary | llvm.FloatBinary, writer: Writer) -> str:
    return f"{opcode(op)} {writer.typed(op.lhs)}, {writer.names[op.rhs]}"


@instruction.register
def _comparison(op: llvm.ICmp | llvm.FCmp, writer: Writer) -> str:
    return f"{opcode(op)} {op.predicate.lstrip('_')} {writer.typed(op.lhs)}, {writer.names[op.rhs]}"


@instruction.register(llvm.FNeg)
@instruction.register(llvm.Freeze)
@instruction.register(llvm.Select)
@instruction.register(llvm.ExtractElement)
@instruction.register(llvm.InsertElement)
@instruction.register(llvm.Resume)
@instruction.register(llvm.Unreachable)
def _operands_in_order(op: ir.Op, writer: Writer) -> str:
    return spaced(opcode(op), writer.listed(op.operands))


@instruction.register
def _conversion(op: llvm.Conversion, writer: Writer) -> str:
    return f"{opcode(op)} {writer.typed(op.value)} to {writer.result_type(op)}"


@instruction.register
def _member(op: llvm.ExtractValue | llvm.InsertValue, writer: Writer) -> str:
    if not (position := op.position):
        raise unsupported("an empty position")
    name = op.name.removeprefix("llvm.")
    return f"{name} {writer.listed(op.operands)}, {', '.join(map(str, position))}"


@instruction.register
def _shuffle(op: llvm.ShuffleVector, writer: Writer) -> str:
    for lane in op.mask:
        if not -1 <= lane < 2 * op.v1.type.size:
            raise unsupported(f"the mask index {lane}")
    lanes = ", ".join([f"i32 {'poison' if lane < 0 else lane}" for lane in op.mask])
    mask = f"<{lanes}>" if any(op.mask) else "zeroinitializer"
    type = writer.types[ir.with_element(op.result.type, ir.i32)]
    return f"shufflevector {writer.listed(op.operands)}, {type} {mask}"


@instruction.register
def _alloca(op: llvm.Alloca, writer: Writer) -> str:
    assert isinstance(op.result.type, llvm.PointerType)
    space = address_space(op.result.type.address_space)
    head = spaced("alloca", op.inalloca and "inalloca", writer.types[op.element])
    return f"{head}, {writer.typed(op.size)}{alignment(op.alignment)}{space and ', '}{space}"


@instruction.register
def _address(op: llvm.GetElementPtr, writer: Writer) -> str:
    return " ".join(address_parts(op, writer, writer.typed))


def _ordered(scope: str | None, *orderings: str) -> str:
    return spaced(scope and f"syncscope({quote(scope)})", *orderings)


@instruction.register
def _transfer(op: llvm.Load | llvm.Store, writer: Writer) -> str:
    is_atomic = op.ordering != "not_atomic"
    text = spaced(
        "load" if op.results else "store",
        is_atomic and "atomic",
        op.is_volatile and "volatile",
        op.results and f"{writer.result_type(op)},",
        writer.listed(op.operands),
        is_atomic and _ordered(op.syncscope, op.ordering),
    )
    return text + alignment(op.alignment) + ", !nontemporal !{i32 1}" * op.nontemporal


@instruction.register
def _update(op: llvm.AtomicRMW, writer: Writer) -> str:
    head = spaced("atomicrmw", op.is_volatile and "volatile", op.bin_op.lstrip("_"))
    ordering = _ordered(op.syncscope, op.ordering)
    return f"{head} {writer.listed(op.operands)} {ordering}{alignment(op.alignment)}"


@instruction.register
def _exchange(op: llvm.CmpXchg, writer: Writer) -> str:
    head = spaced("cmpxchg", op.weak and "weak", op.is_volatile and "volatile")
    orderings = _ordered(op.syncscope, op.success_ordering, op.failure_ordering)
    return f"{head} {writer.listed(op.operands)} {orderings}{alignment(op.alignment)}"


@instruction.register
def _fence(op: llvm.Fence, writer: Writer) -> str:
    return f"fence {_ordered(op.syncscope, op.ordering)}"


@instruction.register
def _va_arg(op: llvm.VaArg, writer: Writer) -> str:
    return f"va_arg {writer.typed(op.arguments)}, {writer.result_type(op)}"


@instruction.register
def _return(op: llvm.Return, writer: Writer) -> str:
    return f"ret {writer.listed(op.operands) or 'void'}"


@instruction.register
def _jump(op: llvm.Br, writer: Writer) -> str:
    return f"br {writer.targets[0]}"


@instruction.register
def _fork(op: llvm.CondBr, writer: Writer) -> str:
    return f"br {writer.typed(op.condition)}, {', '.join(writer.targets)}"


@instruction.register
def _switch(op: llvm.Switch, writer: Writer) -> str:
    type, (default, *targets) = op.flag.type, writer.targets
    assert isinstance(type, ir.IntegerType)
    numbers = op.case_values.expanded() if op.case_values else ()
    if len(set(numbers)) != len(numbers):
        raise unsupported("two cases with one value")
    cases = [
        f"    {writer.types[type]} {spell_integer(number, type)}, {target}\n"
        for number, target in zip(numbers, targets, strict=True)
    ]
    return f"switch {writer.typed(op.flag)}, {default} [\n{''.join(cases)}  ]"


@instruction.register
def _indirect_jump(op: llvm.IndirectBr, writer: Writer) -> str:
    return f"indirectbr {writer.typed(op.address)}, [{', '.join(writer.targets)}]"


@instruction.register(llvm.BlockTag)
@instruction.register(llvm.intrinsics.DbgValue)
@instruction.register(llvm.intrinsics.DbgDeclare)
@instruction.register(llvm.intrinsics.DbgLabel)
@instruction.register(llvm.intrinsics.NoAliasScopeDecl)
def _nothing(op: ir.Op, writer: Writer) -> str:
    return ""
