"""Constraints on operand and result types, with the summaries that MLIR gives them."""

from irkit import ir
from irkit.define import I1, Constraint, SignlessInteger, exactly, instance_of
from irkit.dialects.llvm import types


def vector_of(element: Constraint) -> Constraint:
    return Constraint(
        f"LLVM dialect-compatible vector of {element.summary}",
        lambda t: types.is_vector(t) and element.accepts(ir.element_type(t)),
    )


def _is_loadable(type: ir.Type) -> bool:
    if isinstance(type, types.TargetType):
        return type.supports_memory
    return Primitive.accepts(type) and not (isinstance(type, types.StructType) and type.is_opaque)


def _is_outwardly_compatible(type: ir.Type) -> bool:
    """Operands are checked at the top level only, so a struct may hold foreign types."""
    if isinstance(type, ir.VectorType):
        return type.rank == 1
    return isinstance(type, types.LLVMType) or types.is_compatible(type)


Compatible = Constraint("LLVM dialect-compatible type", _is_outwardly_compatible)
Primitive = Compatible.where(
    "primitive LLVM type", lambda t: not isinstance(t, types.VoidType | types.FunctionType)
)
Loadable = Constraint("LLVM type with size", _is_loadable)
Float = Constraint("floating point LLVM type", types.is_float)
Pointer = instance_of(types.PointerType, "LLVM pointer type")
DefaultPointer = exactly(types.ptr, "LLVM pointer in address space 0")
Vector = Constraint("LLVM dialect-compatible vector type", types.is_vector)
Struct = instance_of(types.StructType, "LLVM structure type")
Aggregate = Constraint(
    "LLVM aggregate type", lambda t: isinstance(t, types.StructType | types.ArrayType)
)
NonAggregate = Compatible.where(
    "LLVM-compatible non-aggregate type", lambda t: not Aggregate.accepts(t)
)
Mask = vector_of(I1)
Bools = I1 | Mask
Integers = SignlessInteger | vector_of(SignlessInteger)
Floats = Float | vector_of(Float)
Pointers = Pointer | vector_of(Pointer)
