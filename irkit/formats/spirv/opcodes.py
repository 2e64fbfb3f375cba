"""Which instruction each opcode is."""

from __future__ import annotations

from enum import IntEnum
from functools import cache

from irkit.dialects import spirv
from irkit.ir import registry


class Opcode(IntEnum):
    """The instructions that are not ops of their own."""

    Nop = 0
    SourceContinued = 2
    Source = 3
    SourceExtension = 4
    Name = 5
    MemberName = 6
    String = 7
    Line = 8
    Extension = 10
    ExtInstImport = 11
    ExtInst = 12
    MemoryModel = 14
    Capability = 17
    TypeVoid = 19
    TypeBool = 20
    TypeInt = 21
    TypeFloat = 22
    TypeVector = 23
    TypeMatrix = 24
    TypeImage = 25
    TypeSampledImage = 27
    TypeArray = 28
    TypeRuntimeArray = 29
    TypeStruct = 30
    TypePointer = 32
    TypeFunction = 33
    TypeForwardPointer = 39
    ConstantTrue = 41
    ConstantFalse = 42
    Constant = 43
    ConstantComposite = 44
    ConstantNull = 46
    SpecConstantTrue = 48
    SpecConstantFalse = 49
    SpecConstantOp = 52
    Function = 54
    FunctionParameter = 55
    FunctionEnd = 56
    InBoundsAccessChain = 66
    Decorate = 71
    MemberDecorate = 72
    CopyObject = 83
    Phi = 245
    LoopMerge = 246
    SelectionMerge = 247
    Label = 248
    NoLine = 317
    ModuleProcessed = 330
    ExecutionModeId = 331
    TypeCooperativeMatrixKHR = 4456


COMMENTS = frozenset(
    [
        *(Opcode.Nop, Opcode.SourceContinued, Opcode.Source, Opcode.SourceExtension),
        *(Opcode.MemberName, Opcode.String, Opcode.Line, Opcode.NoLine, Opcode.ModuleProcessed),
    ]
)
"""These mean nothing to the program, and the dialect has no place for them."""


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
    if opcode in set(Opcode):
        return "Op" + Opcode(opcode).name
    if (cls := op_classes().get(("", opcode))) is None:
        return None
    vendor, _, name = cls.name.removeprefix("spirv.").rpartition(".")
    return f"Op{name}{vendor}"
