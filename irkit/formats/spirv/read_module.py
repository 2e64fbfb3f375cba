"""Reads a binary's module-level instructions into a `spirv.module`."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

from irkit import ir
from irkit.define.verifier import find_faults
from irkit.dialects import spirv
from irkit.dialects.spirv import enums, long_enums
from irkit.dialects.spirv.grammar.operands import brought_by
from irkit.formats.spirv.general import read_head
from irkit.formats.spirv.opcodes import Opcode
from irkit.formats.spirv.read_functions import FunctionReader
from irkit.formats.spirv.read_globals import CONSTANTS, GlobalsReader
from irkit.formats.spirv.read_types import claim_name
from irkit.formats.spirv.words import HEADER_WORDS, Binary, BinaryError, Cursor, split
from irkit.ir import journal
from irkit.ir.bulk import building

_LAST = (spirv.EntryPoint.opcode, spirv.ExecutionMode.opcode, Opcode.ExecutionModeId)
_COMMENTS = (Opcode.Nop, Opcode.SourceExtension, Opcode.MemberName, Opcode.Line, Opcode.NoLine)
"""These mean nothing to the program, and the dialect has no place for them outside functions."""


class ModuleReader(GlobalsReader):
    def __init__(self) -> None:
        super().__init__()
        self._functions: set[int] = set()
        self._preamble: list[Cursor] = []
        self._capabilities: list[str] = []
        self._extensions: list[str] = []
        self._models: tuple[str, str] | None = None

    def argument(self, id: int) -> ir.Attribute:
        if id in self._functions:  # it may come later
            self.name(id, "fn")
        return super().argument(id)

    def read(self, version: str, instructions: Sequence[Cursor], file: str) -> spirv.Module:
        starts = [each for each in instructions if each.opcode == Opcode.Function]
        self._functions = {id for start in starts for id in start.operands[1:2]}
        functions, last, remaining = [], [], iter(instructions)
        lines = {each.span.stop: each for each in instructions if each.opcode == Opcode.Line}
        for cursor in remaining:
            with cursor.blamed():
                if cursor.opcode == Opcode.Function:
                    functions.append(self._skim_function(cursor, remaining))
                    if line := lines.get(cursor.span.start):  # it lasts into the first block
                        functions[-1].insert(1, line.rewound())
                elif cursor.opcode in _LAST:
                    self._keep_entry_name(cursor.fork())
                    last.append(cursor)
                elif not (_is_comment(cursor) or self.decorations.note(cursor)):
                    self._declaration(cursor)
        if self._models is None:
            raise BinaryError("the binary has no OpMemoryModel", file, HEADER_WORDS)
        for cursors in functions:
            FunctionReader(self).read(cursors)
        for cursor in last:
            with cursor.blamed():
                self._or_general(self._entry_setting, cursor)
        self._keep_workgroup_size()
        for op, id in self.undecorated:
            op.with_attributes(self.decorations.of_op(id))
            self.sources[op] += self.decorations.cursors[id]
        vce = spirv.VCE(version, tuple(self._capabilities), tuple(self._extensions))
        module = spirv.Module(*self._models, ir.Region(self.body), vce)
        self.sources[module] = self._preamble
        return module

    def _skim_function(self, start: Cursor, remaining: Iterator[Cursor]) -> list[Cursor]:
        """Name it and set it aside, since it may call functions that come later."""
        ahead, cursors = start.fork(), [start]
        ahead.word()
        self.name(self.define(ahead.word()), "fn")
        for cursor in remaining:
            cursors.append(cursor)
            if cursor.opcode == Opcode.FunctionEnd:
                return cursors
        raise ir.Invalid("the binary ends inside this function")

    def _or_general(self, read: Callable[[Cursor], object], cursor: Cursor) -> None:
        try:
            read(cursor)
        except ir.Invalid:
            self.general(cursor)

    def _declaration(self, cursor: Cursor) -> None:
        form, _, id = read_head(cursor, self.instruction_sets)
        if id is None:
            self._setting(cursor)
            return
        self.define(id)
        if form.is_type:
            self.types.read(id, cursor)
        elif cursor.opcode == Opcode.String:
            self.strings[id] = cursor.string(), cursor
        elif cursor.opcode == Opcode.ExtInstImport:
            self.instruction_sets[id] = cursor.string()
            self._preamble.append(cursor)
        elif cursor.opcode in (spirv.Variable.opcode, *CONSTANTS):
            self._or_general(self._value, cursor)
        else:
            self.general(cursor)

    def _value(self, cursor: Cursor) -> None:
        type, id = self.types.get(cursor.operands[0]), cursor.operands[1]
        read = self.variable if cursor.opcode == spirv.Variable.opcode else self.constant
        self.globals[id] = read(id, type, cursor)

    def _setting(self, cursor: Cursor) -> None:
        match cursor.opcode:
            case Opcode.Name:
                id = cursor.word()
                self.types.names[id] = cursor.string()
            case Opcode.TypeForwardPointer:
                self.types.announce(cursor.word(), cursor)
            case Opcode.MemoryModel:
                addressing = enums.AddressingModel.from_number(cursor.word())
                self._models = addressing.case, enums.MemoryModel.from_number(cursor.word()).case
                cursor.finish()
                self._preamble.append(cursor)
            case Opcode.Capability | Opcode.Extension:
                self._or_general(self._requirement, cursor)
            case _:
                self.general(cursor)

    def _requirement(self, cursor: Cursor) -> None:
        if cursor.opcode == Opcode.Capability:
            names, name = self._capabilities, long_enums.Capability.from_number(cursor.word()).case
        else:
            names, name = self._extensions, cursor.string()
            if name not in long_enums.Extension.cases:
                raise ir.Invalid(f"unknown extension {name!r}")
        cursor.finish()
        names.append(name)
        self._preamble.append(cursor)

    # Entry points

    def _keep_entry_name(self, cursor: Cursor) -> None:
        """The dialect calls an entry point by its function's name, and the host relies on it."""
        if cursor.opcode == spirv.EntryPoint.opcode:
            _, id, name = cursor.word(), cursor.word(), cursor.string()
            if id in self._functions and id not in self.symbols:
                if name and name not in self.taken_names:
                    self.symbols[id] = claim_name(self.taken_names, name)

    def _entry_setting(self, cursor: Cursor) -> ir.Op:
        if cursor.opcode == spirv.EntryPoint.opcode:
            model = enums.ExecutionModel.from_number(cursor.word()).case
            if (function := self.symbol(cursor.word())) != cursor.string():
                raise ir.Invalid("the entry point is not named after its function")
            interface = [ir.SymbolRefAttr(self.symbol(id)) for id in cursor.rest()]
            return self.add(spirv.EntryPoint(model, function, interface), cursor)
        function = self.symbol(cursor.word())
        mode, values = long_enums.ExecutionMode.from_number(cursor.word()), cursor.rest()
        if "id" in brought_by(mode):
            mode = long_enums.ExecutionMode(mode.case.removesuffix("Id"))
            values = [self.integer(id) for id in values]
        return self.add(spirv.ExecutionMode(function, mode.case, values), cursor)

    def _keep_workgroup_size(self) -> None:
        """A constant that is decorated `WorkgroupSize` overrides `LocalSize`, so it must stay
        unless the two agree."""
        modes = [op for op in self.body if isinstance(op, spirv.ExecutionMode)]
        sizes = {tuple(op.values) for op in modes if op.execution_mode == "LocalSize"}
        for id, constant in list(self.globals.items()):
            if id in self.symbols or "built_in" not in self.decorations.of_op(id):
                continue
            if not isinstance(constant.value, ir.DenseElementsAttr):
                self.general_symbol(id, constant.cursor)
            elif sizes != {constant.value.expanded()}:
                self.promote(constant, id)


def _is_comment(cursor: Cursor) -> bool:
    names_only_a_language = cursor.opcode == Opcode.Source and len(cursor.operands) <= 2
    return names_only_a_language or cursor.opcode in _COMMENTS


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
