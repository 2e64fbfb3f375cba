"""Reads what ids outside functions stand for: constants, variables, strings and the rest."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager

from irkit import ir
from irkit.dialects import spirv
from irkit.dialects.spirv import enums
from irkit.dialects.spirv.arguments import is_inline_constant
from irkit.formats.spirv.general import read_arguments, read_head
from irkit.formats.spirv.opcodes import Opcode
from irkit.formats.spirv.read_constants import Global, checked_size, composite, null, replicated
from irkit.formats.spirv.read_decorations import Decorations
from irkit.formats.spirv.read_types import MAX_DEPTH, TypeReader, claim_name
from irkit.formats.spirv.words import Cursor, look_up
from irkit.ir.symbols import symbol_name

MAX_INLINE_STRING = 256
"""A longer one is a symbol, so that its text is not repeated at each use."""

_TRUTHS: dict[int, ir.Attribute] = {
    **dict.fromkeys([Opcode.ConstantTrue, Opcode.SpecConstantTrue], ir.true),
    **dict.fromkeys([Opcode.ConstantFalse, Opcode.SpecConstantFalse], ir.false),
}
_SPECIALIZED = (Opcode.SpecConstantTrue, Opcode.SpecConstantFalse, spirv.SpecConstant.opcode)
_COMPUTED = (spirv.Undef.opcode, Opcode.SpecConstantOp)
CONSTANTS = (
    *(*_TRUTHS, *_SPECIALIZED, *_COMPUTED, Opcode.Constant, Opcode.ConstantNull),
    *(Opcode.ConstantComposite, spirv.SpecConstantComposite.opcode),
    *(spirv.ConstantCompositeReplicate.opcode, spirv.SpecConstantCompositeReplicate.opcode),
)


class GlobalsReader:
    def __init__(self) -> None:
        self.body = ir.Block()
        self.decorations = Decorations(self.argument)
        self.types = TypeReader(self.decorations, self.integer, self.argument)
        self.globals: dict[int, Global] = {}
        self.strings: dict[int, tuple[str, Cursor]] = {}
        self.instruction_sets: dict[int, str] = {}
        self.sources = defaultdict[ir.Op, list[Cursor]](list)
        self.symbols: dict[int, str] = {}
        self.taken_names: dict[str, int] = {}
        self.undecorated: list[tuple[ir.Op, int]] = []
        """A symbol's decorations wait, since they may name one that comes later."""
        self._repeated_parts = 0
        self._depth = 0
        self._defined: set[int] = set()
        self._promoted: dict[Global, ir.Op] = {}

    def define(self, id: int) -> int:
        if id in self._defined:
            raise ir.Invalid(f"%{id} is defined twice")
        self._defined.add(id)
        return id

    def name(self, id: int, stem: str) -> str:
        if id not in self.symbols:
            wanted = self.types.names.get(id) or f"spirv_{stem}_{id}"
            self.symbols[id] = claim_name(self.taken_names, wanted)
        return self.symbols[id]

    def add(self, op: ir.Op, cursor: Cursor, id: int | None = None) -> ir.Op:
        self.sources[op].append(cursor)
        if id is not None:
            self.undecorated.append((op, id))
        return self.body.insert(op)

    @contextmanager
    def inside(self, constant: Cursor) -> Iterator[None]:
        """While the parts of a constant are worked out."""
        if self._depth > 2 * MAX_DEPTH:
            raise constant.error("the constant is nested too deeply, or is part of itself")
        self._depth += 1
        with constant.blamed():
            yield
        self._depth -= 1

    # What ids mean

    def global_value(self, id: int) -> Global:
        return look_up(self.globals, id, "a value")

    def integer(self, id: int) -> int:
        value = self.global_value(id).value
        if not isinstance(value, ir.IntegerAttr) or value.unsigned >> 32:
            raise ir.Invalid(f"%{id} must be a constant word, and not a specialization constant")
        return value.unsigned

    def symbol(self, id: int) -> str:
        return look_up(self.symbols, id, "a function or a global variable")

    def argument(self, id: int) -> ir.Attribute:
        """What stands for the id in a general op or type."""
        if id in self.types:
            return self.types.get(id)
        if id in self.strings:
            text, cursor = self.strings[id]
            if len(text) <= MAX_INLINE_STRING:
                return ir.StringAttr(text)
        elif id in self.symbols and id not in self.globals:
            return ir.SymbolRefAttr(self.symbols[id])
        else:
            cursor, value = self.global_value(id).cursor, self.global_value(id).value
            if value is not None and is_inline_constant(value):
                return value
        return ir.SymbolRefAttr(self.general_symbol(id, cursor))

    # Instructions without an op

    def general(self, cursor: Cursor) -> ir.Op:
        """Add an instruction, from its first word, as a `spirv.GlobalOp`."""
        form, type_id, id = read_head(cursor := cursor.rewound(), self.instruction_sets)
        arguments = read_arguments(form.operands, cursor, self.argument)
        type = ir.none if type_id is None else self.types.get(type_id)
        name = None if id is None else self.name(id, form.name)
        op = spirv.GlobalOp(form.title, arguments, name, None if type is ir.none else type)
        if id is not None and type_id is not None:
            self.globals.setdefault(id, Global(type, cursor, symbol=op))
        return self.add(op, cursor, id)

    def general_symbol(self, id: int, cursor: Cursor) -> str:
        """The name of a constant or a string, which gets an op if it has none yet."""
        if id not in self.symbols:
            with self.inside(cursor):
                self.general(cursor)
        return self.symbols[id]

    # Constants and variables

    def constant(self, id: int, type: ir.Type, cursor: Cursor) -> Global:
        opcode = cursor.opcode
        if opcode in _COMPUTED:
            computed = Global(type, cursor.fork())
            cursor.rest()
            return computed
        if opcode == Opcode.ConstantNull:
            constant = self._counted(null(type, cursor))
        elif opcode in (*_TRUTHS, *_SPECIALIZED, Opcode.Constant):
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
        cursor.finish()
        is_specialized = any(part.symbol for part in constant.parts or ())
        if opcode in _SPECIALIZED or (is_specialized and constant.is_nameable):
            return Global(type, cursor, symbol=self.promote(constant, id))
        return constant

    def _counted(self, constant: Global) -> Global:
        """Those whose parts take no words in the binary share one limit."""
        self._repeated_parts = checked_size(self._repeated_parts + constant.size, constant.cursor)
        return constant

    def promote(self, constant: Global, id: int | None = None) -> ir.Op:
        """A specialization constant. Without a `spec_id` it is as fixed as any other constant,
        but has a name, which is all that module-level ops can refer to."""
        if constant.symbol is not None:
            return constant.symbol
        if constant in self._promoted and id is None:
            return self._promoted[constant]
        parts = [self.promote(part) for part in constant.parts or ()]
        if id is None:
            name = claim_name(self.taken_names, "spirv_const")
        else:
            name = self.name(id, "spec_const")
        op: ir.Op
        if constant.parts is None:
            op = spirv.SpecConstant(name, constant.value or ir.unit)
        else:
            references = [ir.SymbolRefAttr(symbol_name(part) or "") for part in parts]
            op = spirv.SpecConstantComposite(name, constant.type, references)
        self._promoted[constant] = op
        return self.add(op, constant.cursor, id)

    def variable(self, id: int, type: ir.Type, cursor: Cursor) -> Global:
        storage_class = enums.StorageClass.from_number(cursor.word()).case
        if not isinstance(type, spirv.PointerType) or type.storage_class != storage_class:
            raise ir.Invalid(f"expected a pointer into {storage_class}, but got '{type}'")
        initializer = self._initializer(cursor.word(), storage_class) if cursor.has_more else None
        cursor.finish()
        op = spirv.GlobalVariable(type, self.name(id, "var"), initializer)
        return Global(type, cursor, symbol=self.add(op, cursor, id))

    def _initializer(self, id: int, storage_class: str) -> str | None:
        constant = self.global_value(id)
        if isinstance(constant.symbol, spirv.GlobalVariable):
            raise ir.Invalid("the dialect cannot initialize a variable with another's address")
        if constant.is_nameable and storage_class != "Workgroup":  # that takes only a null
            return symbol_name(self.promote(constant))
        return self.general_symbol(id, constant.cursor)
