"""Reads the ordinary instructions of a function, each as its own op or else as the general one."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any, TypeVar

from irkit import ir
from irkit.define import Pure
from irkit.dialects import spirv
from irkit.dialects.spirv import grammar
from irkit.dialects.spirv.arguments import OPERAND, computation
from irkit.formats.spirv.fields import Fields, read_fields
from irkit.formats.spirv.general import read_arguments, read_head
from irkit.formats.spirv.opcodes import Opcode, op_classes
from irkit.formats.spirv.read_constants import Global
from irkit.formats.spirv.read_globals import GlobalsReader
from irkit.formats.spirv.words import Cursor
from irkit.ir.symbols import symbol_name

Attributes = Mapping[str, ir.Attribute]
OpT = TypeVar("OpT", bound=ir.Op)

_NOT_IN_FUNCTIONS = (spirv.InModule, spirv.SpecConstantOperation, spirv.ConstantCompositeReplicate)
_INITIALIZERS = (spirv.Constant, spirv.ReferenceOf, spirv.AddressOf)
_SPEC_OPERANDS = (spirv.Constant, spirv.ReferenceOf, spirv.SpecConstantOperation)
_NOT_COMPUTED = (*_SPEC_OPERANDS, spirv.AddressOf, spirv.Undef)


def _signless(type: ir.Type) -> ir.Type:
    element = ir.element_type(type)
    if not isinstance(element, ir.IntegerType):
        return type
    signless = ir.IntegerType(element.width)
    return ir.with_element(type, signless) if isinstance(type, ir.ShapedType) else signless


def _op_class(form: grammar.Form) -> type[spirv.Instruction]:
    cls = op_classes().get((form.instruction_set, form.opcode))
    if cls is None or issubclass(cls, _NOT_IN_FUNCTIONS):
        raise ir.Invalid(f"{form.title} has no op")
    return cls


def _check(op: Any) -> None:
    op._check(True)


class InstructionReader:
    def __init__(self, module: GlobalsReader) -> None:
        self.module = module
        self.type, self.integer, self.symbol = module.types.get, module.integer, module.symbol
        self.block = ir.Block()
        self.values: dict[int, ir.Value] = {}
        self.mentioned: set[int] = set()
        """The ids that extended instructions take, which may be those of void results."""
        self._rebuilt: dict[tuple[ir.Block, Global], ir.Value] = {}

    def add(self, op: OpT, cursor: Cursor) -> OpT:
        self.module.sources[op].append(cursor)
        return self.block.insert(op)

    def _added_since(self, last: ir.Op | None) -> list[ir.Op]:
        """The latest first."""
        ops, op = [], self.block.last
        while op is not None and op is not last:
            ops.append(op)
            op = op.prev
        return ops

    def _attempt(self, read: Callable[[], Sequence[ir.Value]]) -> Sequence[ir.Value] | None:
        """None, with nothing left behind, if the dialect refuses what `read` makes."""
        last, known = self.block.last, len(self._rebuilt)
        try:
            return read()
        except ir.Invalid:
            for op in self._added_since(last):
                op.erase()
            while len(self._rebuilt) > known:
                self._rebuilt.popitem()
            return None

    # Values

    def value(self, id: int) -> ir.Value:
        return self.values.get(id) or self._global(self.module.global_value(id))

    def _global(self, definition: Global) -> ir.Value:
        key = self.block, definition
        if key not in self._rebuilt:
            with self.module.inside(definition.cursor):
                self._rebuilt[key] = self._rebuild(definition)
        return self._rebuilt[key]

    def _rebuild(self, definition: Global) -> ir.Value:
        types, cursor = [definition.type], definition.cursor.fork()
        op: ir.Op
        if definition.value is not None:
            op = spirv.Constant(definition.value, result_types=types)
        elif definition.symbol is not None:
            is_variable = isinstance(definition.symbol, spirv.GlobalVariable)
            cls = spirv.AddressOf if is_variable else spirv.ReferenceOf
            op = cls(symbol_name(definition.symbol) or "", result_types=types)
        elif definition.parts is not None:
            parts = [self._global(part) for part in definition.parts]
            op = spirv.CompositeConstruct(parts, result_types=types)
        elif cursor.opcode == spirv.Undef.opcode:
            op = spirv.Undef(result_types=types)
        elif computed := self._attempt(lambda: self._specialized(types, cursor.fork())):
            return computed[0]
        else:
            name = self.module.general_symbol(cursor.operands[1], cursor)
            op = spirv.ReferenceOf(name, result_types=types)
        return self.add(op, cursor).results[0]

    def _specialized(self, types: Sequence[ir.Type], cursor: Cursor) -> Sequence[ir.Value]:
        """What `spirv.SpecConstantOperation` cannot hold is computed when the shader runs."""
        cls = _op_class(computation(cursor.word()))
        if not issubclass(cls, Pure):
            raise ir.Invalid(f"'{cls.name}' cannot compute a constant")
        op, results = self._build(cls, read_fields(cls, cursor, self), types, cursor)
        is_plain = all(isinstance(value.op, _SPEC_OPERANDS) for value in op.operands)
        if is_plain and isinstance(op, spirv.UsableInSpecConstant) and results[0].op is op:
            return self.add(spirv.SpecConstantOperation.wrapping(op), cursor).results
        return results

    def decorated_copy(self, value: ir.Value, decorations: Attributes, cursor: Cursor) -> ir.Value:
        """For a result that has no op of its own to carry its decorations, such as a phi's."""
        if decorations.keys() <= {"relaxed_precision"}:  # full precision is always right
            return value
        copy = spirv.GeneralOp("OpCopyObject", [OPERAND], [value], result_types=[value.type])
        return self.add(copy.with_attributes(decorations), cursor).results[0]

    # Instructions

    def instruction(self, cursor: Cursor) -> None:
        form, type_id, id = read_head(cursor, self.module.instruction_sets)
        types = [] if type_id is None else [self.type(type_id)]
        if types == [ir.none] and id not in self.mentioned:
            types = []
        decorations, last = self.module.decorations.of_op(id), self.block.last
        results = self._attempt(lambda: self._own_op(form, types, decorations, cursor.fork()))
        if results is None:
            results = self._general(form, types, cursor).with_attributes(decorations).results
        if id is not None:
            self.values.update(zip([self.module.define(id)], results, strict=False))
            for op in self._added_since(last) if decorations else ():
                if decorations.keys() <= op.attributes.keys():
                    self.module.sources[op] += self.module.decorations.cursors[id]

    def _general(self, form: grammar.Form, types: Sequence[ir.Type], cursor: Cursor) -> ir.Op:
        values = []

        def meaning(id: int) -> ir.Attribute:
            if id not in self.values:
                return self.module.argument(id)
            values.append(self.values[id])
            return OPERAND

        arguments = read_arguments(form.operands, cursor, meaning)
        return self.add(spirv.GeneralOp(form.title, arguments, values, result_types=types), cursor)

    def _own_op(
        self,
        form: grammar.Form,
        types: Sequence[ir.Type],
        decorations: Attributes,
        cursor: Cursor,
    ) -> Sequence[ir.Value]:
        is_copy, ids = cursor.opcode == Opcode.CopyObject, cursor.operands[cursor.position :]
        cls = spirv.Bitcast if is_copy else _op_class(form)
        fields = read_fields(cls, cursor, self)
        if cls in (spirv.Bitcast, spirv.CopyLogical) and [fields.operands[0].type] == types:
            return [self.decorated_copy(fields.operands[0], decorations, cursor)]
        if is_copy or not cls.declaration.attribute_keys.isdisjoint(decorations):
            raise ir.Invalid(f"'{cls.name}' would mean something else")
        fields.attributes.update(decorations)
        stored = None
        if cls is spirv.Variable:
            if not all(isinstance(value.op, _INITIALIZERS) for value in fields.operands):
                stored = fields.operands.pop()
        op, results = self._build(cls, fields, types, cursor)
        if stored is not None:
            _check(self.add(spirv.Store(results[0], stored), cursor))
        if form.name.startswith(("Image", "Group")):  # an offset or a lane may have to be constant
            known = [self.module.globals.get(id) for id in ids]
            constants = {self._rebuilt.get((self.block, each)) for each in known if each}
            for read, used in zip(fields.operands, op.operands, strict=True):
                if read in constants and not isinstance(used.op, _NOT_COMPUTED):
                    raise ir.Invalid("an operand would no longer be a constant")
        return results

    def _cast(self, value: ir.Value, type: ir.Type, cursor: Cursor) -> ir.Value:
        if value.type is type:
            return value
        return self.add(spirv.Bitcast(value, result_types=[type]), cursor).result

    def _build(
        self, cls: type[ir.Op], fields: Fields, types: Sequence[ir.Type], cursor: Cursor
    ) -> tuple[ir.Op, Sequence[ir.Value]]:
        """Add an op, and give the values that stand for its results.

        SPIR-V mixes signed and unsigned operands freely, while the dialect wants one type.
        Where that matters, the op is done on signless integers, with casts around it.
        """
        op = self.add(cls.create(fields.operands, types, fields.attributes), cursor)
        with suppress(ir.Invalid):
            _check(op)
            return op, op.results
        op.erase()
        operands = [self._cast(value, _signless(value.type), cursor) for value in fields.operands]
        op = self.add(cls.create(operands, map(_signless, types), fields.attributes), cursor)
        _check(op)
        results = [self._cast(v, type, cursor) for v, type in zip(op.results, types, strict=True)]
        if "non_uniform" in fields.attributes and (cast := self.block.last):
            cast.set_attribute("non_uniform", ir.unit)
        return op, results
