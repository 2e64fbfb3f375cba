"""Reads a function as a flat graph of blocks, whose phis become block arguments."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

from irkit import ir
from irkit.dialects import spirv
from irkit.dialects.cf.ops import case_values
from irkit.dialects.spirv import enums
from irkit.dialects.spirv.constraints import Integer
from irkit.formats.spirv.general import read_arguments, read_head
from irkit.formats.spirv.opcodes import Opcode
from irkit.formats.spirv.read_globals import GlobalsReader
from irkit.formats.spirv.read_instructions import InstructionReader
from irkit.formats.spirv.structure import Header, nest_constructs
from irkit.formats.spirv.words import Cursor, look_up

_BRANCHES = (spirv.Branch.opcode, spirv.BranchConditional.opcode, spirv.Switch.opcode)


class FunctionReader(InstructionReader):
    def __init__(self, module: GlobalsReader) -> None:
        super().__init__(module)
        self.body = ir.Region()
        self._is_open = False
        self._blocks: dict[int, ir.Block] = {}
        self._phis = defaultdict[ir.Block, list[dict[int, int]]](list)
        self._endings: list[tuple[int, Cursor]] = []
        self._merges: list[tuple[ir.Block, Cursor]] = []
        self._early: list[Cursor] = []
        """Debug information that stands before the block that it is about."""
        self._label = 0

    # Blocks

    def _in_block(self, cursor: Cursor) -> None:
        match cursor.opcode:
            case Opcode.Nop:
                pass
            case Opcode.Label:
                if self._is_open:
                    raise ir.Invalid("the block before this one has no terminator")
                self._label = self.module.define(cursor.word())
                self.block = self.body.insert(ir.Block() if self._blocks else self.block)
                self._blocks[self._label], self._is_open = self.block, True
                for early in self._early:
                    with early.blamed():
                        self.instruction(early)
                self._early.clear()
            case _ if not self._is_open:
                if not read_head(cursor.fork(), self.module.instruction_sets).form.is_debug_info:
                    raise ir.Invalid("expected a label")
                self._early.append(cursor)
            case Opcode.Phi:
                type, id = self.type(cursor.word()), self.module.define(cursor.word())
                value, decorations = (
                    self.block.add_argument(type),
                    self.module.decorations.of_op(id),
                )
                self.values[id] = self.decorated_copy(value, decorations, cursor)
                pairs = cursor.rest()
                self._phis[self.block].append(dict(zip(pairs[1::2], pairs[::2], strict=False)))
            case Opcode.LoopMerge | Opcode.SelectionMerge:
                self._merges.append((self.block, cursor))
            case opcode if opcode in _BRANCHES:  # it may pass values that are yet to be read
                self._endings.append((self._label, cursor))
                self._is_open = False
            case _:
                self.instruction(cursor)
                self._is_open = not (self.block.last and self.block.last.is_terminator)

    def _target(self, cursor: Cursor) -> ir.Block:
        return look_up(self._blocks, cursor.word(), "a block of this function")

    def _edge(self, cursor: Cursor) -> tuple[ir.Block, list[ir.Value]]:
        block = self._target(cursor)
        if not all(self._label in phi for phi in self._phis[block]):
            raise ir.Invalid("a phi in the target has no value for this branch")
        return block, [self.value(phi[self._label]) for phi in self._phis[block]]

    def _branch(self, cursor: Cursor) -> ir.Op:
        if cursor.opcode == spirv.Branch.opcode:
            return spirv.Branch(*self._edge(cursor))
        selector, first = self.value(cursor.word()), self._edge(cursor)
        if cursor.opcode == spirv.BranchConditional.opcode:
            second = self._edge(cursor)
            return spirv.BranchConditional(selector, *first, *second, cursor.rest() or None)
        if not Integer.accepts(selector.type):
            raise ir.Invalid(f"cannot switch on a '{selector.type}'")
        numbers, edges = [], []
        while cursor.has_more:
            numbers.append(int(cursor.number(selector.type).value))
            edges.append(self._edge(cursor))
        blocks, arguments = [block for block, _ in edges], [values for _, values in edges]
        return spirv.Switch(
            selector, *first, case_values(selector.type, numbers), blocks, arguments
        )

    def _header(self, cursor: Cursor) -> Header:
        merge, is_loop = self._target(cursor), cursor.opcode == Opcode.LoopMerge
        continue_target = self._target(cursor) if is_loop else None
        enum = enums.LoopControl if is_loop else enums.SelectionControl
        control = enum.from_number(cursor.fork().word())
        _, *numbers = read_arguments([enum.__name__], cursor, self.module.argument)
        attributes: dict[str, ir.Attribute] = {enum.mnemonic.removeprefix("spirv."): control}
        if numbers:
            attributes[spirv.LOOP_HINT_KEY] = ir.ArrayAttr(tuple(numbers))
        return Header(merge, continue_target, attributes, cursor)

    def _connect(self) -> None:
        for label, cursor in self._endings:
            self._label, self.block = label, self._blocks[label]
            with cursor.blamed():
                self.add(self._branch(cursor), cursor)
                cursor.finish()
        headers = {}
        for block, cursor in self._merges:
            with cursor.blamed():
                headers[block] = self._header(cursor)
        for op, cursor in nest_constructs(self.body, headers):
            self.module.sources[op].append(cursor)

    # The whole

    def _parameter(self, cursor: Cursor) -> ir.DictionaryAttr:
        """Add an argument, and give its attributes."""
        type, id = self.type(cursor.word()), self.module.define(cursor.word())
        self.values[id] = self.block.add_argument(type)
        return self.module.decorations.of_parameter(id, type)

    def read(self, cursors: Sequence[Cursor]) -> None:
        start, *contents, end = cursors
        parameters: dict[Cursor, ir.DictionaryAttr] = {}
        with start.blamed():
            _, id = start.word(), start.word()
            control, signature = (
                enums.FunctionControl.from_number(start.word()),
                self.type(start.word()),
            )
            if not isinstance(signature, ir.FunctionType):
                raise ir.Invalid(f"expected a function type, but got '{signature}'")
        function = spirv.Func(self.symbol(id), signature, control.flags, self.body)
        extended = [each for each in contents if each.opcode == Opcode.ExtInst]
        self.mentioned = {word for each in extended for word in each.operands[4:]}
        for cursor in contents:
            with cursor.blamed():
                if cursor.opcode == Opcode.FunctionParameter and not self._blocks:
                    parameters[cursor] = self._parameter(cursor)
                else:
                    self._in_block(cursor)
        if self._is_open:
            raise end.error("the last block has no terminator")
        if self._blocks:
            self._connect()
        if any(each.entries for each in parameters.values()):
            function.arg_attrs = list(parameters.values())
        self.module.add(function, start, id)
        self.module.sources[function] += *parameters, end
