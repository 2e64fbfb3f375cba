"""Reads a binary's module-level instructions into a `spirv.module`."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence

from irkit import ir
from irkit.define.verifier import find_faults
from irkit.dialects import spirv
from irkit.dialects.spirv import enums, long_enums
from irkit.formats.spirv.decorations import read_attributes
from irkit.formats.spirv.opcodes import COMMENTS, Opcode
from irkit.formats.spirv.read_constants import Global, checked_size, composite, null, replicated
from irkit.formats.spirv.read_functions import FunctionReader
from irkit.formats.spirv.read_types import TYPE_OPCODES, TypeReader, claim_name, look_up
from irkit.formats.spirv.words import HEADER_WORDS, Binary, BinaryError, Cursor, split
from irkit.ir import journal
from irkit.ir.bulk import building
from irkit.ir.symbols import symbol_name

_TRUTHS: dict[int, ir.Attribute] = {
    **dict.fromkeys([Opcode.ConstantTrue, Opcode.SpecConstantTrue], ir.true),
    **dict.fromkeys([Opcode.ConstantFalse, Opcode.SpecConstantFalse], ir.false),
}
_SPECIALIZED = (Opcode.SpecConstantTrue, Opcode.SpecConstantFalse, spirv.SpecConstant.opcode)
_COMPUTED = (spirv.Undef.opcode, Opcode.SpecConstantOp)
_CONSTANTS = (
    *(*_TRUTHS, *_SPECIALIZED, *_COMPUTED, Opcode.Constant, Opcode.ConstantNull),
    *(Opcode.ConstantComposite, spirv.SpecConstantComposite.opcode),
    *(spirv.ConstantCompositeReplicate.opcode, spirv.SpecConstantCompositeReplicate.opcode),
)
_LAST = (spirv.EntryPoint.opcode, spirv.ExecutionMode.opcode, Opcode.ExecutionModeId)


class ModuleReader:
    def __init__(self) -> None:
        self.body = ir.Block()
        self.types = TypeReader(self.integer)
        self.globals: dict[int, Global] = {}
        self.instruction_sets: dict[int, str] = {}
        self.sources = defaultdict[ir.Op, list[Cursor]](list)
        self._repeated_parts = 0
        self._defined: set[int] = set()
        self._symbols: dict[int, str] = {}
        self._taken_names: dict[str, int] = {}
        self._promoted: dict[Global, ir.Op] = {}
        self._preamble: list[Cursor] = []
        self._capabilities: list[str] = []
        self._extensions: list[str] = []
        self._models: tuple[str, str] | None = None

    def new_id(self, cursor: Cursor) -> int:
        if (id := cursor.word()) in self._defined:
            raise ir.Invalid(f"%{id} is defined twice")
        self._defined.add(id)
        return id

    def global_value(self, id: int) -> Global:
        return look_up(self.globals, id, "a value")

    def integer(self, id: int) -> int:
        value = self.global_value(id).value
        if not isinstance(value, ir.IntegerAttr) or value.unsigned >> 32:
            raise ir.Invalid(f"%{id} must be a constant word, and not a specialization constant")
        return value.unsigned

    def symbol(self, id: int) -> str:
        return look_up(self._symbols, id, "a function or a global variable")

    def decorate(self, op: ir.Op, id: int) -> None:
        if decorations := self.types.decorations.get(id):
            op.with_attributes(read_attributes(decorations))
            self.sources[op] += decorations

    def add(self, op: ir.Op, cursor: Cursor, id: int | None = None) -> ir.Op:
        self.sources[op].append(cursor)
        if id is not None:
            self.decorate(op, id)
        return self.body.insert(op)

    def _name(self, id: int, stem: str) -> str:
        if id not in self._symbols:
            wanted = self.types.names.get(id) or f"spirv_{stem}_{id}"
            self._symbols[id] = claim_name(self._taken_names, wanted)
        return self._symbols[id]

    def read(self, version: str, instructions: Sequence[Cursor], file: str) -> spirv.Module:
        functions, last = [], []
        remaining = (cursor for cursor in instructions if cursor.opcode not in COMMENTS)
        for cursor in remaining:
            with cursor.blamed():
                if cursor.opcode == Opcode.Function:
                    functions.append(self._skim_function(cursor, remaining))
                elif cursor.opcode in _LAST:
                    self._keep_entry_name(cursor.fork())
                    last.append(cursor)
                else:
                    self._declaration(cursor)
                    cursor.finish()
        if self._models is None:
            raise BinaryError("the binary has no OpMemoryModel", file, HEADER_WORDS)
        for cursors in functions:
            FunctionReader(self).read(cursors)
        for cursor in last:
            with cursor.blamed():
                self.add(self._entry_setting(cursor), cursor)
        self._keep_workgroup_size()
        vce = spirv.VCE(version, tuple(self._capabilities), tuple(self._extensions))
        module = spirv.Module(*self._models, ir.Region(self.body), vce)
        self.sources[module] = self._preamble
        return module

    def _skim_function(self, start: Cursor, remaining: Iterator[Cursor]) -> list[Cursor]:
        """Name it and set it aside, since it may call functions that come later."""
        ahead, cursors = start.fork(), [start]
        ahead.word()
        self._name(self.new_id(ahead), "fn")
        for cursor in remaining:
            cursors.append(cursor)
            if cursor.opcode == Opcode.FunctionEnd:
                return cursors
        raise ir.Invalid("the binary ends inside this function")

    def _declaration(self, cursor: Cursor) -> None:
        types = self.types
        match cursor.opcode:
            case Opcode.Name:
                id = cursor.word()
                types.names[id] = cursor.string()
            case Opcode.Decorate:
                id = cursor.word()
                types.decorations[id].append(cursor.fork())
                cursor.rest()
            case Opcode.MemberDecorate:
                member = cursor.word(), cursor.word()
                types.member_decorations[member].append(cursor.fork())
                cursor.rest()
            case Opcode.ExtInst if self.is_non_semantic(cursor):
                cursor.rest()
            case spirv.Variable.opcode:
                self._variable(cursor)
            case opcode if opcode in TYPE_OPCODES and opcode != Opcode.TypeForwardPointer:
                types.read(self.new_id(cursor), cursor)
            case opcode if opcode in _CONSTANTS:
                type, id = types.get(cursor.word()), self.new_id(cursor)
                self.globals[id] = self._constant(id, type, cursor)
            case _:
                self._requirement(cursor)
                self._preamble.append(cursor)

    def _requirement(self, cursor: Cursor) -> None:
        match cursor.opcode:
            case Opcode.Capability:
                self._capabilities.append(long_enums.Capability.from_number(cursor.word()).case)
            case Opcode.Extension:
                if (extension := cursor.string()) not in long_enums.Extension.cases:
                    raise ir.Invalid(f"unknown extension {extension!r}")
                self._extensions.append(extension)
            case Opcode.ExtInstImport:
                id = self.new_id(cursor)
                self.instruction_sets[id] = cursor.string()
            case Opcode.MemoryModel:
                addressing = enums.AddressingModel.from_number(cursor.word())
                self._models = addressing.case, enums.MemoryModel.from_number(cursor.word()).case
            case _:
                raise ir.Invalid("the instruction is not supported outside a function")

    def is_non_semantic(self, cursor: Cursor) -> bool:
        """Whether an `OpExtInst` is debug information or the like."""
        sets = [self.instruction_sets.get(id, "") for id in cursor.operands[2:3]]
        return any(name.startswith("NonSemantic.") for name in sets)

    # Constants and variables

    def _constant(self, id: int, type: ir.Type, cursor: Cursor) -> Global:
        opcode = cursor.opcode
        if opcode in _COMPUTED:
            computed = Global(type, cursor.fork())
            cursor.rest()
            return computed
        if opcode == Opcode.ConstantNull:
            return self._counted(null(type, cursor))
        if opcode in (*_TRUTHS, *_SPECIALIZED, Opcode.Constant):
            value = _TRUTHS.get(opcode) or cursor.number(type)
            if spirv.type_of_value(value) is not type:
                raise ir.Invalid(f"expected a boolean type, but got '{type}'")
            constant = Global(type, cursor, value)
        else:
            parts = [self.global_value(part) for part in cursor.rest()]
            if opcode in (Opcode.ConstantComposite, spirv.SpecConstantComposite.opcode):
                constant = composite(type, cursor, parts)
            else:
                constant = self._counted(replicated(type, cursor, parts))
        is_specialized = any(part.symbol for part in constant.parts or ())
        if opcode in _SPECIALIZED or (is_specialized and constant.is_nameable):
            symbol = self._promote(constant, self._name(id, "spec_const"))
            self.decorate(symbol, id)
            return Global(type, cursor, symbol=symbol)
        return constant

    def _counted(self, constant: Global) -> Global:
        """Those whose parts take no words in the binary share one limit."""
        self._repeated_parts = checked_size(self._repeated_parts + constant.size)
        return constant

    def _promote(self, constant: Global, name: str | None = None) -> ir.Op:
        """A specialization constant. Without a `spec_id` it is as fixed as any other constant,
        but has a name, which is all that module-level ops can refer to."""
        if isinstance(constant.symbol, spirv.SpecializationConstant):
            return constant.symbol
        if constant in self._promoted:
            return self._promoted[constant]
        if not constant.is_nameable:
            raise ir.Invalid("only a plain or a specialization constant is supported here")
        parts = [self._promote(part) for part in constant.parts or ()]
        name = name or claim_name(self._taken_names, "spirv_const")
        op: ir.Op
        if constant.parts is None:
            op = spirv.SpecConstant(name, constant.value or ir.unit)
        else:
            references = [ir.SymbolRefAttr(symbol_name(part) or "") for part in parts]
            op = spirv.SpecConstantComposite(name, constant.type, references)
        self._promoted[constant] = op
        return self.add(op, constant.cursor)

    def _variable(self, cursor: Cursor) -> None:
        type, id = self.types.get(cursor.word()), self.new_id(cursor)
        storage_class = enums.StorageClass.from_number(cursor.word()).case
        if not isinstance(type, spirv.PointerType) or type.storage_class != storage_class:
            raise ir.Invalid(f"expected a pointer into {storage_class}, but got '{type}'")
        initializer = self._promote(self.global_value(cursor.word())) if cursor.has_more else None
        op = spirv.GlobalVariable(
            type, self._name(id, "var"), symbol_name(initializer) if initializer else None
        )
        self.globals[id] = Global(type, cursor, symbol=self.add(op, cursor, id))

    # Entry points

    def _keep_entry_name(self, cursor: Cursor) -> None:
        """The dialect calls an entry point by its function's name, and the host relies on it."""
        if cursor.opcode == spirv.EntryPoint.opcode:
            _, id, name = cursor.word(), cursor.word(), cursor.string()
            if id not in self._symbols and name and name not in self._taken_names:
                self._symbols[id] = claim_name(self._taken_names, name)
            if self._symbols.get(id) != name:
                raise ir.Invalid("entry points must pair names with functions one to one")

    def _entry_setting(self, cursor: Cursor) -> ir.Op:
        if cursor.opcode == spirv.EntryPoint.opcode:
            model = enums.ExecutionModel.from_number(cursor.word()).case
            function, _ = self.symbol(cursor.word()), cursor.string()
            interface = [ir.SymbolRefAttr(self.symbol(id)) for id in cursor.rest()]
            return spirv.EntryPoint(model, function, interface)
        function = self.symbol(cursor.word())
        mode, values = long_enums.ExecutionMode.from_number(cursor.word()).case, cursor.rest()
        if cursor.opcode == Opcode.ExecutionModeId:
            mode, values = mode.removesuffix("Id"), [self.integer(id) for id in values]
        return spirv.ExecutionMode(function, mode, values)

    def _keep_workgroup_size(self) -> None:
        """A constant that is decorated `WorkgroupSize` overrides `LocalSize`, so it must stay
        unless the two agree."""
        modes = [op for op in self.body if isinstance(op, spirv.ExecutionMode)]
        sizes = {tuple(op.values) for op in modes if op.execution_mode == "LocalSize"}
        for id, constant in self.globals.items():
            if isinstance(constant.value, ir.DenseElementsAttr) and constant.parts:
                is_built_in = "built_in" in read_attributes(self.types.decorations[id])
                if is_built_in and sizes != {constant.value.expanded()}:
                    self.decorate(self._promote(constant), id)


def _verify(module: ir.Op, sources: dict[ir.Op, list[Cursor]]) -> None:
    if not find_faults(module):
        return
    # A diagnostic has only a location to say which op it is about, so give each op its own.
    ops = module.walk()
    for number, op in enumerate(ops):
        op.location = ir.FileLocation("", number)
    fault = find_faults(module)[0]
    culprit = ops[fault.line or 0]
    cursors = next(sources[op] for op in (culprit, *culprit.ancestors()) if sources.get(op))
    raise cursors[0].error(fault.message)


def deserialize(data: bytes, file: str = "<input>") -> Binary:
    """Read a binary of either byte order. The module that comes of it is valid."""
    version, instructions = split(data, file)
    if version not in enums.Version.cases:
        raise BinaryError(f"SPIR-V {version} is not supported", file, 1)
    with building(), journal.recording(None):
        reader = ModuleReader()
        module = reader.read(version, instructions, file)
        _verify(module, reader.sources)
    spans = {
        op: [c.span for c in reader.sources[op]] for op in module.walk() if op in reader.sources
    }
    return Binary(data, module, spans)
