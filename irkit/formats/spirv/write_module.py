"""Writes a `spirv.module`: its symbols, and the sections of the binary in their order."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable

from irkit import ir
from irkit.dialects import spirv
from irkit.dialects.spirv import enums
from irkit.dialects.spirv.long_enums import Capability
from irkit.formats.spirv.fields import write_fields
from irkit.formats.spirv.general import operand_words
from irkit.formats.spirv.opcodes import Opcode
from irkit.formats.spirv.read_types import MAX_DEPTH
from irkit.formats.spirv.words import Binary, Encoded, join, number_words, string_words
from irkit.formats.spirv.write_functions import FunctionWriter, blaming
from irkit.formats.spirv.write_globals import GlobalsWriter
from irkit.ir.bulk import deep_recursion
from irkit.ir.symbols import symbol_name, symbol_references

_BUFFERS = ("StorageBuffer", "Uniform", "PushConstant")
_SECTIONS = {
    "OpCapability": "capabilities",
    "OpExtension": "extensions",
    "OpSamplerImageAddressingModeNV": "models",
    "OpEntryPoint": "entry points",
    **dict.fromkeys(["OpExecutionMode", "OpExecutionModeId"], "modes"),
    **dict.fromkeys(["OpString", "OpSource", "OpSourceContinued", "OpSourceExtension"], "sources"),
    "OpModuleProcessed": "history",
}
"""Where general instructions go, unless among the types and constants."""


class ModuleWriter(GlobalsWriter):
    def __init__(self, module: spirv.Module) -> None:
        super().__init__()
        self.module = module
        self.imports: dict[str, int] = {}
        self._symbol_ops = {symbol_name(op): op for op in module.children()}
        self._symbols: dict[str, int] = {}
        self._blocks: set[ir.Type] = set()
        self._sections = defaultdict[str, list[Encoded]](list)
        self._late = {name for name, op in self._symbol_ops.items() if isinstance(op, spirv.Func)}
        """What is not defined until the functions are."""
        self._chain = 0

    def instruction_set(self, name: str) -> int:
        if name not in self.imports:
            self.imports[name] = self.new_id()
        return self.imports[name]

    def symbol(self, name: str) -> int:
        if name not in self._symbols:
            if (op := self._symbol_ops.get(name)) is None:
                raise ir.Invalid(f"refers to '{name}', which is not in the module")
            with blaming(op):
                if (chain := self._chain) > 2 * MAX_DEPTH:
                    raise ir.Invalid("is defined through too many symbols that come later")
                self._chain = chain + 1
                if isinstance(op, spirv.GlobalOp):
                    self._symbols[name] = id = self.new_id()
                    self._global(op, id)
                else:
                    self._symbols[name] = id = self._define_symbol(op)
                    self.decorate(id, op)
                self._chain = chain
                if not (isinstance(op, spirv.GlobalOp) and name.startswith("spirv_")):
                    self.name(id, name, op)
        return self._symbols[name]

    def general(
        self, op: spirv.General, type: ir.Type, id: int | None, id_of: Callable[[ir.Attribute], int]
    ) -> Encoded:
        form, words = op.form, operand_words(op.instruction_operands(), id_of)
        if form.instruction_set:
            words[:0] = self.instruction_set(form.instruction_set), form.opcode
        if id is not None:
            words[:0] = [self.type(type), id] if form.has_type else [id]
        self.decorate(id, op)
        return Encoded(Opcode.ExtInst if form.instruction_set else form.opcode, words, [op])

    def _global(self, op: spirv.GlobalOp, id: int | None) -> None:
        encoded = self.general(op, op.value_type, id, self.argument)
        if op.form.is_non_semantic and any(s.root in self._late for s in symbol_references(op)):
            self._late.add(op.sym_name)
            self._sections["reflection"].append(encoded)
        elif op.instruction in _SECTIONS:
            self._sections[_SECTIONS[op.instruction]].append(encoded)
        else:
            self.globals.append(encoded)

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
                self.annotate([self.type(type)], [("Block", None)])

    def _entry_point(self, op: spirv.EntryPoint) -> Encoded:
        model, function, *interface = write_fields(op, FunctionWriter(self))
        return Encoded(op.opcode, [model, function, *string_words(op.fn), *interface], [op])

    def write(self) -> Binary:
        module, vce = self.module, self.module.vce
        if vce is None:
            message = "module must have 'vce_triple' attribute to be serializeable"
            raise ir.Invalid(message, bare=True)
        sections = self._sections
        for op in module.children():
            with blaming(op):
                if isinstance(op, spirv.Func):
                    section = sections["declarations" if op.body.is_empty else "definitions"]
                    section += FunctionWriter(self).write(op)
                elif isinstance(op, spirv.EntryPoint):
                    sections["entry points"].append(self._entry_point(op))
                elif isinstance(op, spirv.ExecutionMode):
                    words = write_fields(op, FunctionWriter(self))
                    sections["modes"].append(Encoded(op.opcode, words, [op]))
                elif (name := symbol_name(op)) is not None:
                    self.symbol(name)
                elif isinstance(op, spirv.GlobalOp):
                    self._global(op, None)
                elif FunctionWriter(self).global_id(op) is None:
                    raise ir.Invalid("cannot be written outside a function")
        instructions = [
            *self._preamble(vce),
            *(sections["entry points"] + sections["modes"]),
            *(*self.strings.values(), *sections["sources"], *self.names, *sections["history"]),
            *(self.annotations + self.globals),
            *(sections["declarations"] + sections["definitions"] + sections["reflection"]),
        ]
        return join(module, vce.version, self.bound, instructions)

    def _preamble(self, vce: spirv.VCE) -> list[Encoded]:
        def own(opcode: int, *operands: int) -> Encoded:
            return Encoded(opcode, list(operands), [self.module])

        addressing = enums.AddressingModel(self.module.addressing_model)
        memory = enums.MemoryModel(self.module.memory_model)
        return [
            *[own(Opcode.Capability, Capability(name).number) for name in vce.capabilities],
            *self._sections["capabilities"],
            *[own(Opcode.Extension, *string_words(name)) for name in vce.extensions],
            *self._sections["extensions"],
            *[own(Opcode.ExtInstImport, id, *string_words(n)) for n, id in self.imports.items()],
            own(Opcode.MemoryModel, addressing.number, memory.number),
            *self._sections["models"],
        ]


def serialize(root: ir.Op) -> Binary:
    """The little-endian binary of a `spirv.module`, or of the only one inside `root`."""
    root.verify()
    with deep_recursion(), blaming(root):
        modules = [op for op in root.walk() if isinstance(op, spirv.Module)]
        if len(modules) != 1:
            raise ir.Invalid(f"expected one 'spirv.module', but found {len(modules)}", bare=True)
        with blaming(modules[0]):
            return ModuleWriter(modules[0]).write()
