"""What ops need of a device: what the grammar says, and the specification's further rules."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache

from irkit import ir
from irkit.dialects import spirv
from irkit.dialects.spirv import availability, grammar
from irkit.dialects.spirv.arguments import OPERAND
from irkit.dialects.spirv.availability import (
    ANYWAY,
    MOVED,
    needs_of_case,
    needs_of_decorations,
    needs_of_operands,
    needs_of_type,
)
from irkit.dialects.spirv.decorations import decorations_of, parameter_decorations
from irkit.dialects.spirv.enum_kinds import Numbered
from irkit.dialects.spirv.grammar import enumerants, extended
from irkit.dialects.spirv.grammar.operands import case_needs
from irkit.dialects.spirv.grammar.tables import Need, need_table

_RULES = need_table(
    """AtomicFAddEXT16: AtomicFloat16AddEXT; AtomicFAddEXT32: AtomicFloat32AddEXT;
    AtomicFAddEXT64: AtomicFloat64AddEXT; AtomicFMinEXT16 AtomicFMaxEXT16: AtomicFloat16MinMaxEXT;
    AtomicFMinEXT32 AtomicFMaxEXT32: AtomicFloat32MinMaxEXT;
    AtomicFMinEXT64 AtomicFMaxEXT64: AtomicFloat64MinMaxEXT; wide-atomic: Int64Atomics;
    ImageRead ImageSparseRead: StorageImageReadWithoutFormat|Kernel;
    ImageWrite: StorageImageWriteWithoutFormat|Kernel;
    packed-dot: DotProductInput4x8BitPacked; dot: DotProductInput4x8Bit|- DotProductInputAll|-;
    variable-pointer: VariablePointersStorageBuffer|- VariablePointers|-;"""
)
_DESCRIPTOR_ARRAYS = [
    (name, ANYWAY)
    for name in spirv.long_enums.Capability.cases
    if name.endswith(("Indexing", "DescriptorArray"))
]
_DESCRIPTORS = ("UniformConstant", "Uniform", "StorageBuffer")
_MOVES = ("Load", "Store", "CopyObject", "FConvert", "SConvert", "UConvert")
_BROADCASTS = ("GroupNonUniformBroadcast", "GroupNonUniformQuadBroadcast")
_PASSING = ("Select", "Function", "Return", "ConstantNull", "Undef", "Ptr", "Branch", "Switch")
"""How the names of the instructions start that treat a pointer as a value like any other."""
_CONSTANTS = (spirv.Constant, spirv.ReferenceOf, spirv.SpecConstantOperation)


@cache
def deducible() -> frozenset[str]:
    """The capabilities and extensions that some rule asks for."""
    tables = [
        *(_RULES, availability.FEATURE_NEEDS, availability.USE_NEEDS),
        *(availability.SCALAR_NEEDS, availability.IMAGE_NEEDS),
        *map(case_needs, enumerants.NEEDS),
    ]
    needs = [need for table in tables for each in table.values() for need in each]
    for title in "", *extended.SETS:
        needs += [need for form in grammar.forms(title) for need in form.needs]
    return frozenset().union(*needs, *_DESCRIPTOR_ARRAYS, ["Vector16"])


def _form_of(op: ir.Op) -> grammar.Form | None:
    if isinstance(op, spirv.General):
        return op.form
    if isinstance(op, spirv.Instruction):
        return grammar.find(op.opcode, op.instruction_set)
    return None


def _needs_of_atomic(op: ir.Op, name: str) -> Iterator[Need]:
    types = ir.types_of(op.results or op.operands[-1:])
    if isinstance(op, spirv.General) and not op.results and op.arguments[-1] is not OPERAND:
        types = (spirv.type_of_value(op.arguments[-1]),)
    for type in types:
        if isinstance(type, ir.FloatType):
            yield from _RULES.get(f"{name}{type.width}", ())
        elif isinstance(type, ir.IntegerType) and type.width == 64:
            yield from _RULES["wide-atomic"]


def _needs_of_instruction(op: ir.Op, name: str) -> Iterator[Need]:
    """Those that depend on the operands, and that the grammar does not give."""
    first = op.operands[0].type if op.operands else None
    if name.startswith("Atomic"):
        yield from _needs_of_atomic(op, name)
    elif isinstance(first, spirv.ImageType):
        if first.format == "Unknown" and first.dim != "SubpassData":
            yield from _RULES.get(name, ())
    elif name.removesuffix("AccSat") in ("SDot", "UDot", "SUDot"):
        yield from _RULES["packed-dot" if isinstance(first, ir.IntegerType) else "dot"]
    elif name in _BROADCASTS and op.operands and not isinstance(op.operands[-1].op, _CONSTANTS):
        if not isinstance(op, spirv.General) or op.arguments[-1] is OPERAND:
            yield ("v1.5",)
    elif _came_with_1_4(op, name):
        yield ("v1.4",)


def _came_with_1_4(op: ir.Op, name: str) -> bool:
    match op:
        case spirv.Select():
            return op.condition.type is ir.i1 and spirv.is_composite(op.result.type)
        case spirv.CopyMemory():
            return op.source_memory_access is not None
        case spirv.UConvert():
            return isinstance(op.parent, spirv.SpecConstantOperation) and not _is_kernel(op)
        case spirv.GlobalOp(instruction="OpSpecConstantOp") if not _is_kernel(op):
            return op.arguments[0] is ir.StringAttr("UConvert")
        case spirv.GeneralOp() if name == "Select":
            return not all(spirv.is_scalar(result.type) for result in op.results)
        case spirv.GeneralOp() if name.startswith("CopyMemory"):
            return [each.kind for each in op.instruction_operands()].count("MemoryAccess") > 1
    return False


def _is_kernel(op: ir.Op) -> bool:
    module = op.enclosing(spirv.Module)
    return module is not None and module.memory_model == "OpenCL"


def _needs_of_variable(op: ir.Op, type: spirv.PointerType) -> Iterator[Need]:
    if type.storage_class in _DESCRIPTORS and not isinstance(type.pointee, spirv.StructType):
        yield from _DESCRIPTOR_ARRAYS if spirv.parts_of(type.pointee) else ()
    if type.storage_class in ("Function", "Private") and "non_writable" in op.attributes:
        yield ("v1.4",)


def _needs_of_value(type: ir.Type, form: grammar.Form | None) -> Iterator[Need]:
    if isinstance(type, spirv.PointerType):
        held = type.pointee if isinstance(type.pointee, spirv.PointerType) else None
        if held or (form and form.name.startswith(_PASSING)):
            if (held or type).storage_class in ("StorageBuffer", "Workgroup"):
                yield from _RULES["variable-pointer"]
        if type.storage_class == "Uniform":  # only its variable knows if it is a BufferBlock
            yield from needs_of_case(spirv.enums.StorageClass("Uniform"))
            return
    is_moved = form is not None and (form.name in _MOVES or form.is_debug_info)
    yield from needs_of_type(type, MOVED * is_moved)


def needs_of(op: ir.Op) -> Iterator[Need]:
    form = _form_of(op)
    if form is not None:
        yield from form.needs
        yield from _needs_of_instruction(op, form.name)
    for attribute in op.attributes.values():
        if isinstance(attribute, Numbered):
            yield from needs_of_case(attribute)
    if isinstance(op, spirv.General):
        yield from needs_of_operands(op.instruction_operands())
    if isinstance(type := op.attributes.get("type"), ir.Type):
        yield from needs_of_type(type)
    if isinstance(op, spirv.Variable):
        yield from _needs_of_variable(op, op.result.type)
    elif isinstance(op, spirv.GlobalVariable):
        yield from _needs_of_variable(op, op.type)
    yield from needs_of_decorations(decorations_of(op))
    types = ir.types_of((*op.operands, *op.results))
    if isinstance(op, spirv.SpecConstant | spirv.GlobalOp):
        types = (op.value_type,)
    elif isinstance(op, spirv.Func):
        types = op.signature.inputs + op.signature.results
        for attributes in op.arg_attrs or ():
            yield from needs_of_decorations(parameter_decorations(attributes))
    for type in types:
        yield from _needs_of_value(type, form)
