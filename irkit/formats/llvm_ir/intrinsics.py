"""Turns each `llvm.intr` op into a call, by reading its declaration.

The arguments are the op's operands and required attributes, in the order that its constructor takes
them. The name ends in the types that the intrinsic is overloaded on.
"""

from __future__ import annotations

from functools import cache

from irkit import ir
from irkit.define.fields import Field
from irkit.dialects import llvm
from irkit.dialects.llvm import intrinsics as intr
from irkit.formats.llvm_ir.attributes import parameter_attributes
from irkit.formats.llvm_ir.calls import bundles
from irkit.formats.llvm_ir.instructions import fast_math
from irkit.formats.llvm_ir.spelling import alignment, mangle, spaced, symbol
from irkit.formats.llvm_ir.writer import Writer, instruction
from irkit.ir import registry

_OVERLOADS: dict[str, tuple[type[ir.Op], ...]] = {
    "": (
        *(intr.CoroId, intr.CoroBegin, intr.CoroEnd, intr.CoroFree, intr.CoroPromise),
        *(intr.CoroSave, intr.CoroSuspend, intr.CoroResume),
        *(intr.Assume, intr.Trap, intr.UBSanTrap),
    ),
    "0": (
        *(intr.IsFPClass, intr.WithOverflow, intr.Sincos, intr.IsConstant, intr.TypeIdFor),
        *(intr.IntegerReduction, intr.FloatReduction, intr.Deinterleave),
        *(intr.Prefetch, intr.PointerMarker, intr.VaCopy, intr.CompressStore),
    ),
    "1": (
        *(intr.OrderedReduction, intr.PredicatedIntegerReduction, intr.PredicatedFloatReduction),
        intr.InvariantStart,
    ),
    "2": (intr.InvariantEnd,),
    "0 1": (
        *(intr.FloatWithExponent, intr.PtrMask, intr.VectorInsert),
        *(intr.MaskedStore, intr.MaskedScatter, intr.PredicatedStore),
        *(intr.Annotation, intr.PtrAnnotation, intr.VarAnnotation),
    ),
    "0 2": (intr.Memset, intr.MemsetInline, intr.MatrixStore),
    "0 1 2": (intr.Copy, intr.MemcpyInline, intr.StridedStore),
    "result 0": (
        *(intr.RoundToInteger, intr.ThreeWayComparison, intr.ActiveLaneMask, intr.VectorExtract),
        *(intr.ConstrainedFPExt, intr.ConstrainedRounding, intr.MaskedLoad, intr.MaskedGather),
        *(intr.PredicatedFloatUnary, intr.PredicatedIntegerCast, intr.PredicatedPtrToInt),
        intr.PredicatedLoad,
    ),
    "result 1": (intr.MatrixLoad,),
    "result 0 1": (intr.MatrixMultiply, intr.StridedLoad),
    "members": (intr.Frexp,),
    "result": (intr.VP_FLOAT_UNARY["vp.fneg"], ir.Op),
}
"""The types that end a name: of the result, of its members, or of arguments by position."""

_RENAMED = {"vastart": "va_start", "vaend": "va_end", "vacopy": "va_copy"}
_METADATA = {"roundingmode": "round", "exceptions": "fpexcept"}
_NOT_ARGUMENTS = ("alignment", "bundles")


@cache
def _overloads(cls: type[ir.Op]) -> list[str]:
    by_family = {family: text for text, families in _OVERLOADS.items() for family in families}
    return next(by_family[base] for base in cls.__mro__ if base in by_family).split()


@cache
def _argument_fields(cls: type[ir.Op]) -> list[Field]:
    fields = [
        field
        for field in cls.declaration.fields.values()
        if field.role == "operand" or (field.role == "attribute" and field.is_required)
        if field.name not in _NOT_ARGUMENTS
    ]
    return sorted(fields, key=lambda field: field.kw_only)


def _argument(op: ir.Op, field: Field, writer: Writer) -> tuple[ir.Type, str]:
    given = getattr(op, field.name)
    if field.name in _METADATA:
        return llvm.MetadataType(), f'!"{_METADATA[field.name]}.{given}"'
    if field.role == "attribute":
        number = op.attributes[field.key]
        assert isinstance(number, ir.IntegerAttr | ir.FloatAttr)
        return number.type, writer.constants.spell(number, number.type)
    if not given:  # the lanes that a masked read leaves out may be anything
        return op.results[0].type, "poison"
    value = given if isinstance(given, ir.Value) else given[0]
    return value.type, writer.names[value]


def _name(op: ir.Op, inputs: list[ir.Type]) -> str:
    overloads: list[ir.Type] = []
    for source in _overloads(type(op)):
        if source.isdigit():
            overloads.append(inputs[int(source)])
        elif source == "members" and isinstance(op.results[0].type, llvm.StructType):
            overloads += op.results[0].type.members
        else:
            overloads.append(op.results[0].type)
    stem = op.name.removeprefix("llvm.intr.")
    return ".".join(["llvm", _RENAMED.get(stem, stem), *map(mangle, overloads)])


def _intrinsic(op: ir.Op, writer: Writer) -> str:
    types = writer.types
    arguments = [_argument(op, field, writer) for field in _argument_fields(type(op))]
    inputs = [type for type, _ in arguments]
    name, result = _name(op, inputs), writer.result_type(op)
    if name not in writer.intrinsics:
        parameters = ", ".join([types[type] for type in inputs])
        writer.intrinsics[name] = f"declare {result} {symbol(name)}({parameters})"
    given = getattr(op, "arg_attrs", None)
    aligned = alignment(getattr(op, "alignment", None), before="")
    address = 0 if op.results else 1  # of a masked access: a store has its value first
    spelled = [
        spaced(types[type], parameter_attributes(given, i, types), i == address and aligned, text)
        for i, (type, text) in enumerate(arguments)
    ]
    returned = parameter_attributes(getattr(op, "res_attrs", None), 0, types)
    call = f"{symbol(name)}({', '.join(spelled)})"
    strict = isinstance(op, intr.ConstrainedFPExt | intr.ConstrainedRounding) and "strictfp"
    return spaced("call", fast_math(op), returned, result, call, strict, bundles(op, writer))


for _op_name, _cls in registry.ops.items():
    if _op_name.startswith("llvm.intr.") and _cls not in instruction.registry:
        instruction.register(_cls, _intrinsic)
