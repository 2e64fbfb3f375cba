"""Which instruction each opcode is."""

from __future__ import annotations

from enum import IntEnum, auto
from functools import cache

from irkit.dialects import spirv
from irkit.dialects.spirv import grammar
from irkit.ir import registry


class Opcode(IntEnum):
    """The instructions that readers and writers treat apart, although they are not ops."""

    @staticmethod
    def _generate_next_value_(name: str, *_: object) -> int:
        return grammar.titled(f"Op{name}").opcode

    Nop = auto()
    Source = auto()
    SourceExtension = auto()
    Name = auto()
    MemberName = auto()
    String = auto()
    Line = auto()
    NoLine = auto()
    Extension = auto()
    ExtInstImport = auto()
    ExtInst = auto()
    MemoryModel = auto()
    Capability = auto()
    ExecutionModeId = auto()
    TypeVoid = auto()
    TypeBool = auto()
    TypeInt = auto()
    TypeFloat = auto()
    TypeVector = auto()
    TypeMatrix = auto()
    TypeImage = auto()
    TypeSampledImage = auto()
    TypeArray = auto()
    TypeRuntimeArray = auto()
    TypeStruct = auto()
    TypePointer = auto()
    TypeFunction = auto()
    TypeForwardPointer = auto()
    TypeCooperativeMatrixKHR = auto()
    ConstantTrue = auto()
    ConstantFalse = auto()
    Constant = auto()
    ConstantComposite = auto()
    ConstantNull = auto()
    SpecConstantTrue = auto()
    SpecConstantFalse = auto()
    SpecConstantOp = auto()
    Function = auto()
    FunctionParameter = auto()
    FunctionEnd = auto()
    InBoundsAccessChain = auto()
    CopyObject = auto()
    Decorate = auto()
    DecorateId = auto()
    DecorateString = auto()
    MemberDecorate = auto()
    MemberDecorateString = auto()
    DecorationGroup = auto()
    GroupDecorate = auto()
    GroupMemberDecorate = auto()
    Phi = auto()
    LoopMerge = auto()
    SelectionMerge = auto()
    Label = auto()


@cache
def op_classes() -> dict[tuple[str, int], type[spirv.Instruction]]:
    """By instruction set, which is empty for the core, and opcode."""
    table = {
        (cls.instruction_set, cls.opcode): cls
        for cls in registry.ops.values()
        if issubclass(cls, spirv.Instruction)
    }
    return {**table, ("", Opcode.InBoundsAccessChain): spirv.AccessChain}


def opcode_name(opcode: int) -> str | None:
    """Its name in the specification, if irkit knows the instruction."""
    return form.title if (form := grammar.find(opcode)) else None
