"""Writes types and constants, each once, when it is first needed."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from irkit import ir
from irkit.dialects import spirv
from irkit.dialects.spirv import enums
from irkit.dialects.spirv.arguments import with_kinds
from irkit.dialects.spirv.decorations import (
    Decorated,
    decorating_form,
    decoration_operands,
    decorations_of,
    name_of,
)
from irkit.formats.spirv.general import operand_words
from irkit.formats.spirv.opcodes import Opcode
from irkit.formats.spirv.words import MAX_OPERANDS, Encoded, number_words, string_words


def _unsupported(type: ir.Type) -> ir.Invalid:
    return ir.Invalid(f"uses the type '{type}', which cannot be written to a SPIR-V binary")


def _held(type: ir.Type) -> spirv.Decorations:
    if stride := getattr(type, "stride", 0):
        return (("ArrayStride", ir.IntegerAttr(ir.i64, stride)),)
    return type.decorations if isinstance(type, spirv.GeneralType) else ()


def _storage_class(type: ir.Type) -> ir.Attribute | None:
    """None unless it is a pointer."""
    if isinstance(type, spirv.GeneralType) and type.instruction == "OpTypePointer":
        return type.arguments[0]
    return ir.StringAttr(type.storage_class) if isinstance(type, spirv.PointerType) else None


def _comes_ahead(type: ir.Type, storage: ir.Attribute, is_in_struct: bool) -> bool:
    """Whether a pointer is declared ahead of its pointee, as one that closes a cycle must be.
    Otherwise validators take a buffer reference's contents for those of the struct around it."""
    pointee = next(iter(spirv.parts_of(type)), ir.none)
    if storage is ir.StringAttr("PhysicalStorageBuffer") and isinstance(pointee, spirv.StructType):
        if "Block" in dict(pointee.decorations):
            return True
    return is_in_struct and _leads_to_recursion(pointee)


def _leads_to_recursion(type: ir.Type) -> bool:
    if isinstance(type, spirv.StructType):
        return type.is_recursive
    return any(map(_leads_to_recursion, spirv.parts_of(type)))


class GlobalsWriter:
    def __init__(self) -> None:
        self.bound = 1
        self.strings: dict[str, Encoded] = {}
        self.names: list[Encoded] = []
        self.annotations: list[Encoded] = []
        self.globals: list[Encoded] = []
        self.definitions: dict[int, Encoded] = {}
        self._shared: dict[tuple[object, ...], int] = {}
        self._types: dict[ir.Type, int] = {}
        self._constants: dict[tuple[ir.Attribute, ir.Type], int] = {}
        self._open_structs = 0
        self._announced: list[ir.Type] = []
        """Forward pointers, to be defined once the structs around them are."""

    def symbol(self, name: str) -> int:
        raise NotImplementedError

    def argument(self, argument: ir.Attribute) -> int:
        """The id that an argument of a general op or type stands for."""
        match argument:
            case ir.Type():
                return self.type(argument)
            case ir.SymbolRefAttr():
                return self.symbol(argument.root)
            case ir.StringAttr(text):
                if text not in self.strings:
                    words = [self.new_id(), *string_words(text)]
                    self.strings[text] = Encoded(Opcode.String, words, [])
                return self.strings[text].operands[0]
        return self.constant(argument, spirv.type_of_value(argument))

    def new_id(self) -> int:
        self.bound += 1
        return self.bound - 1

    def name(self, id: int, name: str, *ops: ir.Op) -> None:
        self.names.append(Encoded(Opcode.Name, [id, *string_words(name)], list(ops)))

    def annotate(
        self, target: Sequence[int], decorations: Iterable[Decorated], *ops: ir.Op
    ) -> None:
        """The target is an id, or a struct's id and a member's position."""
        for name, value in decorations:
            operands = decoration_operands(name, value)
            words = [*target, *operand_words(operands, self.argument)]
            opcode = decorating_form(operands, is_member=len(target) > 1).opcode
            self.annotations.append(Encoded(opcode, words, list(ops)))

    def decorate(self, id: int | None, op: ir.Op) -> None:
        """Attributes with a dialect's prefix are for passes, and are left out."""
        for key in op.extra_attributes:
            if not (name_of(key) or "." in key or key == "sym_visibility"):
                raise ir.Invalid(f"has the attribute '{key}', which is not a SPIR-V decoration")
        if id is not None:
            self.annotate([id], decorations_of(op), op)
        elif any(decorations_of(op)):
            raise ir.Invalid("has a decoration, but no result to put it on")

    def define(self, opcode: int, type: int | None, operands: Sequence[int], *ops: ir.Op) -> int:
        id = self.new_id()
        self.definitions[id] = Encoded(opcode, [*filter(None, [type]), id, *operands], list(ops))
        self.globals.append(self.definitions[id])
        return id

    def share(
        self, opcode: int, type: int | None, *operands: int, decorations: spirv.Decorations = ()
    ) -> int:
        """Like `define`, but equal definitions are one, as those of `i32` and `ui32` must be."""
        key = opcode, type, operands, decorations
        if key not in self._shared:
            self._shared[key] = id = self.define(opcode, type, operands)
            self.annotate([id], decorations)
        return self._shared[key]

    # Types

    def type(self, type: ir.Type) -> int:
        if type in self._types:
            return self._types[type]
        if (storage := _storage_class(type)) and _comes_ahead(
            type, storage, self._open_structs > 0
        ):
            self._types[type] = id = self.new_id()
            words = operand_words(with_kinds(["StorageClass"], [storage]), self.argument)
            self.globals.append(Encoded(Opcode.TypeForwardPointer, [id, *words], []))
            self._announced.append(type)
            self._define_announced()
        elif isinstance(type, spirv.StructType):
            self._struct(type)
        else:
            opcode, *operands = self._type_words(type)
            if type not in self._types:  # its parts may have led back to it
                self._types[type] = self.share(opcode, None, *operands, decorations=_held(type))
        return self._types[type]

    def _word(self, number: int) -> int:
        return self.constant(ir.IntegerAttr(ir.i32, number), ir.i32)

    def _type_words(self, type: ir.Type) -> Sequence[int]:
        match type:
            case ir.NoneType():
                return [Opcode.TypeVoid]
            case ir.IntegerType(1):
                return [Opcode.TypeBool]
            case ir.IntegerType(width, signedness) if spirv.is_scalar(type):
                return Opcode.TypeInt, width, int(signedness == "s")
            case ir.FloatType("f16" | "f32" | "f64"):
                return Opcode.TypeFloat, type.width
            case ir.FloatType("bf16"):
                return Opcode.TypeFloat, 16, 0
            case ir.VectorType() if spirv.is_composite(type) and not type.is_scalable:
                return Opcode.TypeVector, self.type(type.element), type.size
            case ir.FunctionType(inputs, results):
                return Opcode.TypeFunction, *map(self.type, (results or (ir.none,)) + inputs)
            case spirv.PointerType(pointee, storage_class):
                storage = enums.StorageClass(storage_class).number
                return Opcode.TypePointer, storage, self.type(pointee)
            case spirv.ArrayType(size, element):
                return Opcode.TypeArray, self.type(element), self._word(size)
            case spirv.RuntimeArrayType(element):
                return Opcode.TypeRuntimeArray, self.type(element)
            case spirv.MatrixType(columns, column):
                return Opcode.TypeMatrix, self.type(column), columns
            case spirv.CooperativeMatrixType():
                use = enums.CooperativeMatrixUseKHR(type.use).number
                numbers = map(self._word, [enums.Scope(type.scope).number, *type.shape, use])
                return Opcode.TypeCooperativeMatrixKHR, self.type(type.element), *numbers
            case spirv.ImageType():
                traits = [enum(getattr(type, n)).number for n, enum in spirv.IMAGE_TRAITS.items()]
                return Opcode.TypeImage, self.type(type.element), *traits
            case spirv.SampledImageType(image):
                return Opcode.TypeSampledImage, self.type(image)
            case spirv.GeneralType():
                operands = with_kinds(type.form.operands, type.arguments)
                return type.form.opcode, *operand_words(operands, self.argument)
        raise _unsupported(type)

    def _struct(self, type: spirv.StructType) -> None:
        self._open_structs += 1
        members = [self.type(member) for member in type.members]
        self._open_structs -= 1
        self._types[type] = id = self.define(Opcode.TypeStruct, None, members)
        if type.name:
            self.name(id, type.name)
        self.annotate([id], type.decorations)
        for position, (_, offset, decorations) in enumerate(type.body):
            if offset is not None:
                decorations = (("Offset", ir.IntegerAttr(ir.i64, offset)), *decorations)
            self.annotate([id, position], decorations)
        self._define_announced()

    def _define_announced(self) -> None:
        while self._announced and not self._open_structs:
            pointer = self._announced.pop()
            opcode, *operands = self._type_words(pointer)
            self.globals.append(Encoded(opcode, [self._types[pointer], *operands], []))
            self.annotate([self._types[pointer]], _held(pointer))

    # Constants

    def constant(self, value: ir.Attribute, type: ir.Type) -> int:
        if (value, type) not in self._constants:
            self._constants[value, type] = self._constant(value, type)
        return self._constants[value, type]

    def _constant(self, value: ir.Attribute, type: ir.Type) -> int:
        type_id = self.type(type)
        if isinstance(value, ir.IntegerAttr) and value.type.width == 1:
            return self.share(Opcode.ConstantTrue if value.value else Opcode.ConstantFalse, type_id)
        if isinstance(value, ir.IntegerAttr | ir.FloatAttr):
            return self.share(Opcode.Constant, type_id, *number_words(value))
        if isinstance(value, ir.DenseElementsAttr):
            return self._elements(value, type, 0)
        if not isinstance(value, ir.ArrayAttr) or len(value.items) != spirv.part_count(type):
            raise ir.Invalid(f"has a value that cannot be written as a constant of type '{type}'")
        parts = [self.constant(item, spirv.part_type(type, 0)) for item in value.items]
        return self.share(Opcode.ConstantComposite, type_id, *parts)

    def _elements(self, values: ir.DenseElementsAttr, type: ir.Type, position: int) -> int:
        """The `position`th part that has this type, counting through the whole constant."""
        if not spirv.is_composite(type):
            return self.constant(values.item(position), type)
        count, part = spirv.part_count(type) or 1, spirv.part_type(type, 0)
        if values.data == (0,) and isinstance(type, spirv.ArrayType):
            return self.share(Opcode.ConstantNull, self.type(type))
        if count > MAX_OPERANDS:
            raise ir.Invalid(f"has {count} elements, which is too many for one instruction")
        if values.is_splat:
            parts = [self._elements(values, part, 0)] * count
        else:
            parts = [self._elements(values, part, position * count + i) for i in range(count)]
        return self.share(Opcode.ConstantComposite, self.type(type), *parts)
