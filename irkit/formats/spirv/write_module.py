"""Writes a `spirv.module`: its symbols, and the sections of the binary in their order."""

from __future__ import annotations

from irkit import ir
from irkit.dialects import spirv
from irkit.dialects.spirv import enums
from irkit.dialects.spirv.long_enums import Capability, Decoration
from irkit.formats.spirv.fields import write_fields
from irkit.formats.spirv.opcodes import Opcode
from irkit.formats.spirv.words import Binary, Encoded, join, number_words, string_words
from irkit.formats.spirv.write_functions import FunctionWriter, blaming
from irkit.formats.spirv.write_globals import GlobalsWriter
from irkit.ir.bulk import deep_recursion
from irkit.ir.symbols import symbol_name

_BUFFERS = ("StorageBuffer", "Uniform", "PushConstant")


class ModuleWriter(GlobalsWriter):
    def __init__(self, module: spirv.Module) -> None:
        super().__init__()
        self.module = module
        self.imports: dict[str, int] = {}
        self._symbol_ops = {symbol_name(op): op for op in module.children()}
        self._symbols: dict[str, int] = {}
        self._blocks: set[ir.Type] = set()

    def instruction_set(self, name: str) -> int:
        if name not in self.imports:
            self.imports[name] = self.new_id()
        return self.imports[name]

    def symbol(self, name: str) -> int:
        if name not in self._symbols:
            if (op := self._symbol_ops.get(name)) is None:
                raise ir.Invalid(f"refers to '{name}', which is not in the module")
            with blaming(op):
                self._symbols[name] = id = self._define_symbol(op)
                self.name(id, name, op)
                self.decorate(id, op)
        return self._symbols[name]

    def _define_symbol(self, op: ir.Op) -> int:
        if isinstance(op, spirv.Func):
            return self.new_id()
        if isinstance(op, spirv.GlobalVariable):
            return self._variable(op)
        if not isinstance(op, spirv.SpecializationConstant):
            raise ir.Invalid("cannot be written to a SPIR-V binary")
        opcode, operands = op.opcode, []
        if isinstance(op, spirv.SpecConstantComposite):
            operands = [self.symbol(part.root) for part in op.constituents]
        elif isinstance(op, spirv.SpecConstantCompositeReplicate):
            operands = [self.symbol(op.constituent.root)]
        elif isinstance(value := op.attributes["default_value"], ir.IntegerAttr | ir.FloatAttr):
            operands = number_words(value)
            if value.type.width == 1:
                opcode = Opcode.SpecConstantTrue if operands.pop() else Opcode.SpecConstantFalse
        return self.define(opcode, self.type(op.value_type), operands, op)

    def _variable(self, op: spirv.GlobalVariable) -> int:
        operands = [enums.StorageClass(op.type.storage_class).number]
        if op.initializer is not None:
            operands.append(self.symbol(op.initializer))
        if op.type.storage_class in _BUFFERS:
            self._mark_as_block(op.type.pointee)
        return self.define(spirv.Variable.opcode, self.type(op.type), operands, op)

    def _mark_as_block(self, type: ir.Type) -> None:
        """A buffer's struct must be a block, which the dialect lets go without saying."""
        while isinstance(type, spirv.ArrayType | spirv.RuntimeArrayType):
            type = type.element
        if isinstance(type, spirv.StructType) and type not in self._blocks:
            self._blocks.add(type)
            if not {"Block", "BufferBlock"}.intersection(dict(type.decorations)):
                self.annotate(self.type(type), [Decoration("Block").number])

    def _entry_point(self, op: spirv.EntryPoint) -> Encoded:
        model, function, *interface = write_fields(op, FunctionWriter(self))
        return Encoded(op.opcode, [model, function, *string_words(op.fn), *interface], [op])

    def write(self) -> Binary:
        module, vce = self.module, self.module.vce
        if vce is None:
            message = "module must have 'vce_triple' attribute to be serializeable"
            raise ir.Invalid(message, bare=True)
        entry_points: list[Encoded] = []
        modes: list[Encoded] = []
        declarations: list[Encoded] = []
        definitions: list[Encoded] = []
        for op in module.children():
            with blaming(op):
                if isinstance(op, spirv.Func):
                    section = declarations if op.body.is_empty else definitions
                    section += FunctionWriter(self).write(op)
                elif isinstance(op, spirv.EntryPoint):
                    entry_points.append(self._entry_point(op))
                elif isinstance(op, spirv.ExecutionMode):
                    modes.append(Encoded(op.opcode, write_fields(op, FunctionWriter(self)), [op]))
                elif (name := symbol_name(op)) is not None:
                    self.symbol(name)
                elif FunctionWriter(self).global_id(op) is None:
                    raise ir.Invalid("cannot be written outside a function")
        instructions = [
            *self._preamble(vce),
            *(entry_points + modes + self.names + self.annotations + self.globals),
            *(declarations + definitions),
        ]
        return join(module, vce.version, self.bound, instructions)

    def _preamble(self, vce: spirv.VCE) -> list[Encoded]:
        addressing = enums.AddressingModel(self.module.addressing_model)
        memory = enums.MemoryModel(self.module.memory_model)
        contents = [
            *[(Opcode.Capability, [Capability(name).number]) for name in vce.capabilities],
            *[(Opcode.Extension, string_words(name)) for name in vce.extensions],
            *[(Opcode.ExtInstImport, [id, *string_words(n)]) for n, id in self.imports.items()],
            (Opcode.MemoryModel, [addressing.number, memory.number]),
        ]
        return [Encoded(opcode, operands, [self.module]) for opcode, operands in contents]


def serialize(root: ir.Op) -> Binary:
    """The little-endian binary of a `spirv.module`, or of the only one inside `root`."""
    root.verify()
    with deep_recursion(), blaming(root):
        modules = [op for op in root.walk() if isinstance(op, spirv.Module)]
        if len(modules) != 1:
            raise ir.Invalid(f"expected one 'spirv.module', but found {len(modules)}", bare=True)
        with blaming(modules[0]):
            return ModuleWriter(modules[0]).write()
